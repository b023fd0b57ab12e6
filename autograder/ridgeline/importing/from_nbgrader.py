"""Reads an nbgrader source notebook, as nbgrader's own preprocessors do."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from ridgeline.checker.notebook import read
from ridgeline.checker.notebook.statements import CANNOT_PARSE, parse_cell
from ridgeline.checker.notebook.usage import SHOWING_ROOTS, called_name, root
from ridgeline.common.errors import UserError
from ridgeline.course.sections import BEGIN, END
from ridgeline.importing.model import (
    TO_WRITE,
    Assignment,
    Cell,
    Kind,
    indent_of,
    marked,
    with_regions,
)

Marks = dict[str, tuple[str, str]]

_REGIONS = {"solution": "SOLUTION", "test": "HIDDEN TESTS", "mark_scheme": "MARK SCHEME"}
_AUTOTEST = re.compile(r"(?m)^\s*#.*\bAUTOTEST\b")
_MEANT_HIDDEN = re.compile(r"(?im)^\s*#+\s*BEGIN\s+HID")


def is_nbgrader(cells: list[read.Cell]) -> bool:
    return any("nbgrader" in cell.raw.get("metadata", {}) for cell in cells)


def read_nbgrader(cells: list[read.Cell], folder: Path) -> Assignment:
    marks = _delimiters(folder)
    made = [each for cell in cells for each in _cells(cell, marks)]
    notes = [
        f"Students can read all of cell {number}, as its delimiter is not {marks['test'][0]}."
        for number in sorted({each.number for each in made if _MEANT_HIDDEN.search(each.shown)})
    ]
    return Assignment(made, True, notes=notes)


def _delimiters(folder: Path) -> Marks:
    """A course may have set its own. Its configuration is read, and never run."""
    files = (each / "nbgrader_config.py" for each in (folder, *folder.parents))
    config = next((each.read_text("utf-8", "replace") for each in files if each.is_file()), "")

    def delimiter(side: str, region: str) -> str:
        found = re.search(rf"""(?m)^[\w.]+\.{side}_{region}_delimeter *= *u?(["'])(.+)\1""", config)
        return found[2] if found else f"{side.upper()} {_REGIONS[region]}"

    return {region: (delimiter("begin", region), delimiter("end", region)) for region in _REGIONS}


def _cells(cell: read.Cell, marks: Marks) -> Iterator[Cell]:
    grading, number = cell.raw.get("metadata", {}).get("nbgrader", {}), cell.number
    name, graded = str(grading.get("grade_id", "")), grading.get("grade") or grading.get("task")
    try:
        points = float(grading.get("points") or 0) if graded else 0
    except (ValueError, TypeError):
        raise UserError(f"The points of cell {number} are no number. Mend that cell.") from None

    def without(text: str, *regions: str) -> str:
        for region in regions:
            text = with_regions(text, *marks[region], number, lambda *_: [])
        return text

    def unmarked(text: str) -> str:
        for pair in marks.values():
            text = with_regions(text, *pair, number, lambda _, inside: inside)
        return text

    visible, whole = without(cell.source, "test", "mark_scheme"), unmarked(cell.source)
    has_region = marks["solution"][0] in visible
    is_answer = has_region or grading.get("solution")
    if cell.kind != "code":
        shown = "" if is_answer and not has_region else without(visible, "solution")
        if cell.kind == "raw" and shown.strip():
            shown = f"````text\n{shown}\n````"
        kind = Kind.TASK if grading.get("task") else Kind.WRITTEN
        model = "" if whole == shown else whole
        yield Cell(kind if graded or is_answer else Kind.TEXT, number, shown, model, name, points)
    elif is_answer:
        stub, solution = TO_WRITE, f"{BEGIN}\n{visible}\n{END}"
        if has_region:
            stub = with_regions(visible, *marks["solution"], number, _blank)
            solution = with_regions(visible, *marks["solution"], number, marked)
        yield Cell(Kind.ANSWER, number, stub, solution, name, points)
    elif grading.get("task"):
        yield Cell(Kind.ANSWER, number, visible, visible, name, points)
    elif graded or visible != cell.source:
        problem = "nbgrader writes its AUTOTEST lines" if _AUTOTEST.search(whole) else ""
        if hidden := whole != visible:  # the points are for the whole cell
            yield Cell(Kind.TEST if graded else Kind.CODE, number, visible, visible, name)
            name += "_hidden"
        source = _with_part_marks(whole, points)
        yield Cell(Kind.TEST, number, visible, source, name, points, hidden, problem)
    else:
        yield Cell(Kind.CODE, number, visible, visible)


def _blank(first: str, _: list[str]) -> list[str]:
    indent = indent_of(first)
    return [indent + TO_WRITE, *[f"{indent}raise NotImplementedError"] * bool(indent)]


def _with_part_marks(source: str, points: float) -> str:
    """A test cell that ends with a number earns that many points."""
    try:
        *steps, last = parse_cell(source).body
    except CANNOT_PARSE:
        return source
    if not points or not isinstance(last, ast.Expr) or source.rstrip().endswith(";"):
        return source
    value = last.value
    asserts = isinstance(value, ast.Call) and called_name(value).startswith("assert")
    if asserts or root(value) in SHOWING_ROOTS or isinstance(getattr(value, "value", 0), str):
        return source
    return "\n".join([*map(ast.unparse, steps), f"return share({ast.unparse(value)}, {points:g})"])
