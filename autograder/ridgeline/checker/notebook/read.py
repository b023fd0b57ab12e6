"""Reads a notebook or a script into cells."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ...common.errors import Unreadable
from ..exam.results import Doubt
from .scripts import script_blocks
from .statements import Code, Role, Statement, read_code

MOST_FILE_BYTES = 64 * 2**20
MOST_CODE_CHARACTERS = 1_000_000
MOST_CELLS = 10_000
TEXT_DOCUMENTS = (".txt", ".md", ".tex", ".rst")  # of any other, only the name is shown


@dataclass(frozen=True)
class Cell:
    kind: str  # "code", "markdown" or "raw"
    source: str
    number: int  # from 1, counting every kind; 0 in a script
    first_line: int = 1
    raw: dict[str, Any] = field(default_factory=dict)  # the cell as saved, unchecked
    blanks: tuple[str, ...] = ()  # the answers whose untouched stub it holds

    @cached_property
    def code(self) -> Code:
        code = read_code(self.source)
        if not self.blanks:
            return code
        statements = (
            replace(each, role=Role.STUB, starter=True)
            if each.role is not Role.STUB and not each.usage.binds.isdisjoint(self.blanks)
            else each
            for each in code.statements
        )
        return replace(code, statements=tuple(statements))

    @property
    def tag(self) -> dict[str, Any]:
        """What a release says of the cell: its role and question. A student may have changed it."""
        return as_table(as_table(self.raw.get("metadata")).get("ridgeline"))

    def where(self, line: int) -> str:
        if self.number:
            return f"cell {self.number}, line {line}"
        return f"line {self.first_line + line - 1}"


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    metadata: dict[str, Any] = field(default_factory=dict)  # as saved, unchecked
    modules: dict[str, str] = field(default_factory=dict)  # the student's own, beside it
    also_code: frozenset[int] = frozenset()  # the numbers of text cells that are run
    # `find_answers` says what else was handed in, and how it read that.
    others: dict[str, "Notebook"] = field(default_factory=dict)  # by path
    documents: dict[str, bytes] = field(default_factory=dict)  # such as a PDF, by path
    candidates: tuple[str, ...] = ()  # the paths that hold answers, this one's first
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    @cached_property
    def code_cells(self) -> list[Cell]:
        code = (c for c in self.cells if c.kind == "code" or c.number in self.also_code)
        return [cell for cell in code if cell.source.strip()]

    @cached_property
    def statements(self) -> list[Statement]:
        return [each for cell in self.code_cells for each in cell.code.statements]

    @property
    def imports(self) -> set[str]:
        return {name for each in self.statements for name in each.usage.imports}

    def bound(self, *ignored: Role) -> set[str]:
        kept = (each for each in self.statements if each.role not in ignored)
        return {name for each in kept for name in each.usage.binds}


def as_table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def read_notebook(name: str, data: bytes) -> Notebook:
    """Read the file called `name`, or say why it cannot be graded."""
    if len(data) > MOST_FILE_BYTES:
        raise Unreadable(
            f"{name} is over {MOST_FILE_BYTES // 2**20} MB. Clear its outputs and save it again."
        )
    start = data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n")
    if not start and not data[1024:].strip():
        raise Unreadable(f"{name} is empty. Save the work and hand it in again.")
    if start.startswith(b"%PDF"):
        raise Unreadable(f"{name} is a PDF. Hand in the notebook (.ipynb) itself.")
    if name.lower().endswith(".py") and not start.startswith(b"{"):
        notebook = _read_script(name, data)
    else:
        notebook = _read_json(name, data)
    _check_size(name, sum(len(cell.source) for cell in notebook.code_cells), len(notebook.cells))
    return notebook


def _check_size(name: str, characters: int, cells: int) -> None:
    if characters > MOST_CODE_CHARACTERS or cells > MOST_CELLS:
        raise Unreadable(
            f"{name} has over {MOST_CODE_CHARACTERS:,} characters of code or {MOST_CELLS:,} "
            "cells. Remove pasted data and spare cells, and hand it in again."
        )


def _check_merged(name: str, data: bytes) -> None:
    if re.search(rb"(?m)^<{7} ", data) and re.search(rb"(?m)^>{7} ", data):
        raise Unreadable(f"{name} holds merge-conflict markers. Resolve them and hand it in again.")


def _read_json(name: str, data: bytes) -> Notebook:
    try:
        saved = json.loads(data, strict=False)
        if old := "worksheets" in saved:  # nbformat 3 and older
            saved["cells"] = [cell for sheet in saved["worksheets"] for cell in sheet["cells"]]
        _check_size(name, 0, len(saved["cells"]))
        cells = [
            Cell(
                kind=str(cell.get("cell_type")),
                source=_unix(_joined(cell.get("source") or cell.get("input") or "", old)),
                number=number,
                raw=cell,
            )
            for number, cell in enumerate(saved["cells"], 1)
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        _check_merged(name, data)
        raise Unreadable(
            f"{name} is cut short, damaged or not a notebook. "
            "Open it in Jupyter, save it and hand it in again."
        ) from error
    metadata = saved.get("metadata")
    return Notebook(cells, metadata if isinstance(metadata, dict) else {})


def _joined(lines: Any, old: bool) -> str:
    """nbformat 2, and 3 at first, saved lines without their ends."""
    bare = old and isinstance(lines, list) and not lines[0].endswith(("\n", "\r"))
    return ("\n" if bare else "").join(lines)


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def script_text(data: bytes) -> str:
    return _unix(data.decode("utf-8-sig", errors="replace"))


def _read_script(name: str, data: bytes) -> Notebook:
    _check_merged(name, data)
    if b"\0" in data:
        raise Unreadable(f"{name} is not UTF-8 text. Save it as UTF-8 and hand it in again.")
    text = script_text(data)
    _check_size(name, len(text), 0)
    return Notebook([Cell("code", block, 0, line) for line, block in script_blocks(text)])
