"""Deals the statements of solution.py out to the cells of the staff copy."""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence

from ridgeline.checker.exam.model import Exam
from ridgeline.checker.notebook.usage import Usage
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.borrow import needed
from ridgeline.freeze.cut import only


def reference_cells(problem_set: ProblemSet, exam: Exam, order: Sequence[str]) -> dict[str, str]:
    """Each question's code, from the set's own solution.py or from its lender's."""
    lent = {name for names in problem_set.lenders.values() for name in names}
    own = only(exam, exam.code.keys() - lent)
    source = problem_set.solution.read_text(encoding="utf-8-sig")
    if exam.skipped:
        source = _part_for(own, source)
    cells, taken = answer_cells(source, own, order), {*_answers(exam), *_defined(source)}
    for lender, names in problem_set.lenders.items():
        part = only(exam, names)
        source = _part_for(part, lender.solution.read_text(encoding="utf-8-sig"))
        for name in (_defined(source) & taken) - _answers(part):  # such as a private function
            source = re.sub(rf"(?<![\w.]){name}\b", f"{name}_of_{lender.name}", source)
        cells |= answer_cells(source, part, order)
        taken |= _defined(source)
    return cells


def _answers(exam: Exam) -> set[str]:
    return {name for question in exam.code for name in exam.names_of(question)}


def _defined(source: str) -> set[str]:
    body = ast.parse(source).body
    return Usage(node for node in body if not isinstance(node, ast.Import | ast.ImportFrom)).binds


def _part_for(exam: Exam, source: str) -> str:
    """The statements that the exam's answers need."""
    return "\n".join(_code(node, source) for node in needed(ast.parse(source).body, _answers(exam)))


def _code(node: ast.stmt, source: str) -> str:
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
    return "\n".join(source.split("\n")[first - 1 : node.end_lineno])


def answer_cells(source: str, exam: Exam, order: Sequence[str]) -> dict[str, str]:
    """Each question's code. The first in `order` also has the imports and the private functions.

    A statement that works towards a variable goes with the next one that sets a variable.
    """
    owners = {name: question for question in exam.code for name in exam.names_of(question)}
    variables = owners.keys() & set(exam.variables)
    cells: dict[str, list[str]] = defaultdict(list)
    shared: list[str] = []
    waiting: list[str] = []
    for node in ast.parse(source).body:
        code, usage = _code(node, source), Usage([node])
        defines = isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)
        changed = usage.stores | usage.touches if not usage.binds else set()
        if names := sorted(usage.binds & owners.keys() or changed & variables):
            steps, waiting = ([], waiting) if defines else (waiting, [])
            cells[owners[names[0]]].append("\n".join([*steps, code]))
        elif variables and not defines and (waiting or usage.reads & owners.keys()):
            waiting.append(code)
        elif not _says_nothing(node):
            shared.append(code)
    for name in [name for name in order if name in cells][:1]:
        cells[name][:0] = shared
    return {name: "\n\n\n".join(parts) for name, parts in cells.items()}


def _says_nothing(node: ast.stmt) -> bool:
    docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return docstring or ast.unparse(node) == "import numpy as np"
