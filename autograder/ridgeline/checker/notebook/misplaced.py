"""Looks for the answers that seem to be missing: in a text cell, in comments, by another name."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches

from ...common.text import clipped
from ..exam.model import Exam
from ..exam.results import Doubt
from .prose import is_as_released
from .read import Notebook
from .statements import Role

_LEAST_LIKENESS = 0.85  # a slip or two in a name of ordinary length


def with_text_cells(notebook: Notebook, exam: Exam) -> Notebook:
    """One key turns a cell to Markdown or raw. It is still code if it holds the only attempt."""
    missing = _unattempted(notebook, exam)
    if not missing:
        return notebook
    defines = re.compile(rf"(?m)^(?:def |class )?(?:{'|'.join(missing)}) *[(=:]")
    turned = [
        cell
        for cell in notebook.cells
        if cell.kind != "code" and defines.search(cell.source) and not cell.code.broken
        if any(s.role is not Role.STUB and s.usage.binds & missing for s in cell.code.statements)
    ]
    if not turned:
        return notebook
    notes = [
        f"Cell {c.number} is a {clipped(c.kind, 20)} cell, but was run as code." for c in turned
    ]
    return replace(notebook, also_code=frozenset(c.number for c in turned), notes=tuple(notes[:5]))


def misplaced_answers(notebook: Notebook, exam: Exam) -> Iterator[Doubt]:
    for name in sorted(_unattempted(notebook, exam)):
        if other := _other_name(notebook, exam, name):
            evidence = f"{name} has no answer, but {clipped(other, 80)} may be meant for it."
            yield Doubt("other_name", evidence, name)
        elif line := _line_not_run(notebook, exam, name):
            evidence = f"{name} has an answer only in comments or in text, at {line}"
            yield Doubt("not_code", evidence, name)


def _unattempted(notebook: Notebook, exam: Exam) -> set[str]:
    return exam.automatic_points.keys() - notebook.bound(Role.STUB)


def _other_name(notebook: Notebook, exam: Exam, name: str) -> str:
    """A name that is nearly the question's, or a function with the deleted stub's parameters."""
    function = exam.functions.get(name)
    role = Role.DEFINITION if name in exam.definitions else Role.OTHER
    cells = notebook.code_cells
    if any(name in cell.blanks for cell in cells):  # then it could only be in a cell of their own
        cells = [cell for cell in cells if not cell.tag]
    own = {
        each: statement.node
        for cell in cells
        for statement in cell.code.statements
        if statement.role is role
        for each in sorted(statement.usage.binds - exam.automatic_points.keys())
    }
    spelt = {_letters(each): each for each in own}
    if close := get_close_matches(_letters(name), spelt, 1, _LEAST_LIKENESS):
        return spelt[close[0]]
    if function and name not in notebook.bound():
        helpers = {
            each for statement in notebook.statements for each in statement.usage.later_reads
        }
        for each, node in own.items():
            if isinstance(node, ast.FunctionDef) and each not in helpers:
                if tuple(argument.arg for argument in node.args.args) == function.parameters:
                    return each
    return ""


def _letters(name: str) -> str:
    return name.casefold().replace("_", "").removeprefix("answer")


def _line_not_run(notebook: Notebook, exam: Exam, name: str) -> str:
    """The place and the text of a line that would give the answer its value."""
    function = exam.functions.get(name)
    gives = r"return\b" if function else rf"{name} *="
    giving = re.compile(rf"[#>`\s]*{gives} *(?!None\b|\.\.\.)[^\s=#]")
    for cell in notebook.cells:
        if name in cell.blanks or is_as_released(cell):
            continue
        inside = not function
        for number, line in enumerate(cell.source.split("\n") if name in cell.source else (), 1):
            if function and (defined := re.match(r"[#>` ]*def (\w+)", line)):
                nested = inside and re.match(r"(?:# ?)? {2}", line)
                inside = defined[1] == name or bool(nested)
                line = line.rpartition("):")[2]
            if inside and giving.match(line) and not (function and line.strip() in function.stub):
                return f"{cell.where(number)}: {clipped(line.strip(), 100)}"
    return ""
