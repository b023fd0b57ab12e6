"""Deals the statements of solution.py out to the cells of the staff copy."""

import ast
from collections import defaultdict
from collections.abc import Sequence

from ridgeline.checker.exam.model import Exam
from ridgeline.checker.notebook.usage import Usage


def answer_cells(source: str, exam: Exam, order: Sequence[str]) -> dict[str, str]:
    """Each question's code. The first in `order` also has the imports and the private functions.

    A statement that works towards a variable goes with the next one that sets a variable.
    """
    lines = source.split("\n")
    owners = {name: question for question in exam.code for name in exam.names_of(question)}
    variables = owners.keys() & set(exam.variables)
    cells: dict[str, list[str]] = defaultdict(list)
    shared: list[str] = []
    waiting: list[str] = []
    for node in ast.parse(source).body:
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        code, usage = "\n".join(lines[first - 1 : node.end_lineno]), Usage([node])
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
