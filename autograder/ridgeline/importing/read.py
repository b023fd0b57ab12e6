"""Reads a notebook of either tool, with the files beside it."""

import math
import re
from pathlib import Path
from typing import Any, Literal

import msgspec

from ridgeline.checker.notebook.read import Cell, as_table, read_notebook
from ridgeline.common.errors import Unreadable, UserError
from ridgeline.course.sections import BEGIN
from ridgeline.importing.from_nbgrader import is_nbgrader, read_nbgrader
from ridgeline.importing.from_otter import is_otter, read_otter
from ridgeline.importing.model import Assignment, Kind
from ridgeline.importing.modules import with_stars_named
from ridgeline.importing.side_files import side_files

_INSTALLS = re.compile(r"(?m)^( *)([!%](?:pip3?|conda|mamba|apt|apt-get) .*)")


class _Metadata(msgspec.Struct):
    nbgrader: dict[str, Any] = {}
    tags: list[str] = []


class _OutputData(msgspec.Struct):
    text: str | list[str] = msgspec.field(default="", name="text/plain")


class _Output(msgspec.Struct):
    text: str | list[str] = ""
    data: _OutputData = msgspec.field(default_factory=_OutputData)


class _SavedCell(msgspec.Struct):
    """What the import reads of a cell. nbformat's schema would refuse notebooks that work."""

    cell_type: Literal["code", "markdown", "raw", "heading"]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)
    outputs: list[_Output] = []
    attachments: dict[str, dict[str, str | list[str]]] = {}


def read_assignment(path: Path) -> tuple[Assignment, dict[str, bytes]]:
    """Also gives the side files, by their paths in the set."""
    if not path.is_file():
        raise UserError(f"There is no file {path}. Give --from a notebook.")
    try:
        notebook = read_notebook(path.name, path.read_bytes())
    except Unreadable:
        raise UserError(f"{path} cannot be read as a notebook. Save it again in Jupyter.") from None
    language = str(as_table(notebook.metadata.get("kernelspec")).get("language", "python"))
    if not language.lower().startswith("python"):
        raise UserError(f"{path} is in {language}, and Ridgeline grades only Python.")
    folder = path.resolve().parent
    try:
        assignment = _read_cells(notebook.cells, folder)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    if not any(each.kind is Kind.ANSWER and BEGIN in each.source for each in assignment.cells):
        raise UserError(
            f"{path} has no code cell with a solution, and a set needs one. If this is the "
            "students' copy, give the staff's."
        )
    for cell in assignment.cells:
        if cell.kind in (Kind.CODE, Kind.ANSWER) and _INSTALLS.search(cell.source):
            cell.shown, cell.source = (
                _INSTALLS.sub(r"\1pass  # \2", each) for each in (cell.shown, cell.source)
            )
            assignment.notes.append(f"Cell {cell.number} no longer installs a library.")
    files = side_files(assignment, notebook.cells, folder)
    assignment.modules = {n[:-3]: data.decode() for n, data in files.items() if n.endswith(".py")}
    for cell in assignment.cells:
        cell.source = with_stars_named(cell.source, assignment.modules)
    return assignment, files


def _read_cells(cells: list[Cell], folder: Path) -> Assignment:
    for cell in cells:
        try:
            msgspec.convert(cell.raw, _SavedCell)
        except msgspec.ValidationError as error:
            raise UserError(f"Cell {cell.number} is damaged: {error}. Mend that cell.") from None
    if is_otter(cells):
        assignment = read_otter(cells, folder)
    elif is_nbgrader(cells):
        assignment = read_nbgrader(cells, folder)
    else:
        raise UserError(
            "It has neither nbgrader's cell metadata nor otter's raw BEGIN QUESTION cells. "
            "Give the notebook in nbgrader's source folder, or a master notebook of otter 4 "
            "or later."
        )
    for each in assignment.cells:
        if not 0 <= each.points < math.inf:
            raise UserError(f"Cell {each.number} has {each.points:g} points. Give 0 or more.")
    return assignment
