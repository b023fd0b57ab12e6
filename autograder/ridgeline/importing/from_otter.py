"""Reads an otter master notebook, as `otter assign` does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec
import yaml

from ridgeline.checker.notebook import read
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
from ridgeline.importing.otter_tests import read_tests, settings_in

_BOUNDARY = re.compile(r"(?i)#\s+(begin|end)\s+(question|prompt|solution|tests)")
_CONFIG = re.compile(r"(?i)#\s+assignment\s+config")
_FENCED = re.compile(r"(?ms)^ *```otter *\n(.*?)^ *``` *$")
_IGNORED = re.compile(r"(?i)##\s*ignore\s*##|#\s*ignore")
_SOLUTION_LINE = re.compile(r"# ?SOLUTION")
_TARGET = re.compile(r"\s*[\w.]+(?:\[[^=]*\])*(?:,\s*[\w.]+(?:\[[^=]*\])*)*,?\s*=(?!=)")
_OTTERS_OWN = re.compile(r"(?m)^(?:import otter\b|grader *= *otter\.|grader\.(?:check|export)).*")


class _Tests(msgspec.Struct):
    ok_format: bool = True


class _Config(msgspec.Struct):
    """What the import reads of the assignment's settings. One that is left empty is None."""

    files: list[str] | None = None
    student_files: list[str] | None = None
    autograder_files: list[str] | None = None
    tests: _Tests | None = None
    seed: Any = None
    plugins: Any = None


@dataclass
class _Question:
    number: int
    settings: dict[str, Any]
    blocks: list[tuple[str, read.Cell]] = field(default_factory=list)


def is_otter(cells: list[read.Cell]) -> bool:
    return any(cell.kind == "raw" and _BOUNDARY.match(cell.source) for cell in _unfenced(cells))


def read_otter(cells: list[read.Cell], folder: Path) -> Assignment:
    assignment, inside = Assignment([], False), list[str]()
    question, config = _Question(0, {}), _Config()
    settings: dict[str, Any] = {}
    for cell in _unfenced(cells):
        boundary = _BOUNDARY.match(cell.source.lower()) if cell.kind == "raw" else None
        if _IGNORED.match(cell.source):
            continue
        if cell.kind == "raw" and _CONFIG.match(cell.source):
            settings |= _with_its_file(settings_in(cell.source, cell.number), folder)
            config = _checked(settings, cell.number)
        elif not boundary:
            cell = replace(cell, source=_without_ignored(cell))
            if inside:
                question.blocks.append((inside[-1], cell))
            else:
                assignment.cells.append(_plain(cell))
        elif boundary[1] == "begin" and _may_begin(boundary[2], inside):
            if not inside:
                question = _Question(cell.number, settings_in(cell.source, cell.number))
            inside.append(boundary[2])
        elif boundary[1] == "end" and inside[-1:] == [boundary[2]]:
            if inside.pop() == "question":
                assignment.cells += _question_cells(question, config)
        else:
            raise UserError(f"Cell {cell.number} has {boundary[0].upper()} out of turn. Mend it.")
    if inside:
        raise UserError(f"The question at cell {question.number} has no END QUESTION. Add one.")
    assignment.listed = (config.files or []) + (config.student_files or [])
    assignment.private = config.autograder_files or []
    if config.seed or any("# SEED" in cell.shown for cell in assignment.cells):
        assignment.notes.append("Students get the notebook's own seeds, as the tests need them.")
    if config.plugins:
        assignment.notes.append("Otter's plugins are left out.")
    return assignment


def _may_begin(block: str, inside: list[str]) -> bool:
    """A question stands by itself, and any other block directly inside a question."""
    return not inside if block == "question" else inside == ["question"]


def _checked(settings: dict[str, Any], number: int) -> _Config:
    try:
        return msgspec.convert(settings, _Config)
    except msgspec.ValidationError as error:
        raise UserError(f"A setting in cell {number} is wrong: {error}. Mend that cell.") from None


def _with_its_file(config: dict[str, Any], folder: Path) -> dict[str, Any]:
    if not config.get("config_file"):
        return config
    path = folder / str(config["config_file"])
    try:
        return {**yaml.safe_load(path.read_bytes()), **config}
    except (OSError, yaml.YAMLError, TypeError):
        raise UserError(f"Its config_file, {path}, is missing or not YAML. Mend that.") from None


def _unfenced(cells: list[read.Cell]) -> Iterator[read.Cell]:
    """Where there are no raw cells, a fenced block in Markdown stands for one."""
    for cell in cells:
        parts = _FENCED.split(cell.source) if cell.kind == "markdown" else [cell.source]
        for index, part in enumerate(parts):
            if part.strip() or len(parts) == 1:
                yield replace(cell, source=part, kind="raw" if index % 2 else cell.kind)


def _without_ignored(cell: read.Cell) -> str:
    source = re.sub(r"(?i)#\s*BEGIN\s*IGNORE", "# BEGIN IGNORE", cell.source)
    source = with_regions(source, "# BEGIN IGNORE", "# END IGNORE", cell.number, lambda *_: [])
    return re.sub(r"(?m)^.*# IGNORE *$\n?", "", source)


def _plain(cell: read.Cell) -> Cell:
    if cell.kind != "code":
        return Cell(Kind.TEXT, cell.number, cell.source)
    stub, solution = _stub_and_solution(cell)
    return Cell(Kind.ANSWER if BEGIN in solution else Kind.CODE, cell.number, stub, solution)


def _question_cells(question: _Question, config: _Config) -> Iterator[Cell]:
    """Its answer's code cells become one, at the place of the last."""
    settings, name = question.settings, str(question.settings.get("name", ""))
    saved = [cell for block, cell in question.blocks if block == "tests"]
    tests = read_tests(saved, name, settings, (config.tests or _Tests()).ok_format)
    points = settings.get("points")
    if not settings.get("manual"):
        points = 0 if tests else 1 if points is None else points
    if not isinstance(points or 0, int | float):
        raise UserError(f"The points at cell {question.number} are no number. Mend that cell.")
    answer = Cell(Kind.WRITTEN, question.number, "", "", name, points or 0)
    cells, model = list[Cell](), list[str]()
    place = 0
    for block, cell in question.blocks:
        tags = cell.raw.get("metadata", {}).get("tags", [])
        if block in ("solution", "prompt") and cell.kind == "code":
            stub, solution = _stub_and_solution(cell)
            answer.kind, answer.number, place = Kind.ANSWER, cell.number, len(cells)
            answer.shown = f"{answer.shown}\n\n{stub}".strip("\n")
            if block == "solution":
                answer.source = f"{answer.source}\n\n{solution}".strip("\n")
        elif block == "solution" and "otter_include" not in tags:
            model.append(cell.source)
        elif block != "tests":
            cells.append(_plain(cell))
    if answer.kind is Kind.WRITTEN:
        answer.source = "\n\n".join(model)
        place = len(cells)
        if not model or any(each.kind is not Kind.TEXT for each in cells):
            answer.kind = Kind.TASK
    if answer.kind is Kind.ANSWER or answer.points or model:
        cells.insert(place, answer)
    yield from cells
    for test in tests:
        yield replace(test, points=0) if settings.get("manual") else test


def _stub_and_solution(cell: read.Cell) -> tuple[str, str]:
    def blank(first: str, _: list[str]) -> list[str]:
        indent = indent_of(first)
        return [] if "NO PROMPT" in first else [f"{indent}{'...  ' * bool(indent)}{TO_WRITE}"]

    source, stub, solution = _OTTERS_OWN.sub("", cell.source), list[str](), list[str]()
    for line in with_regions(source, BEGIN, END, cell.number, blank).split("\n"):
        if line.rstrip().endswith(("# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT")):
            continue
        if _SOLUTION_LINE.search(line):
            target = _TARGET.match(line)
            line = f"{target[0]} ..." if target else f"{indent_of(line)}..."
        stub.append(line)
    source = with_regions(source, "# BEGIN PROMPT", "# END PROMPT", cell.number, lambda *_: [])
    for line in with_regions(source, BEGIN, END, cell.number, marked).split("\n"):
        code, *mark = _SOLUTION_LINE.split(line)
        solution += marked(line, [code.rstrip()]) if mark else [line]
    return "\n".join(stub), re.sub(rf"(?m)^ *{END}\n *{BEGIN}\n", "", "\n".join(solution))
