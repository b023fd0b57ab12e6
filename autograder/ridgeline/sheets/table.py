"""A delimited text file, which can be written back with only some cells changed, or a workbook."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from bs4 import UnicodeDammit

from ridgeline.common.errors import UserError
from ridgeline.common.text import clipped
from ridgeline.sheets.cells import folded

MAX_BYTES = 50_000_000
SEPARATORS = ",;\t|"
TITLE_ROWS = 30
_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

csv.field_size_limit(MAX_BYTES)  # Moodle's worksheet holds whole text submissions


@dataclass(frozen=True)
class Row:
    start: int  # the lines that it takes, as a slice
    stop: int
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def line(self) -> int:
        return self.start + 1


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: list[Row]  # below the header, without the empty ones
    # A workbook has none of these.
    byte_order_mark: bytes = b""
    encoding: str = ""
    separator: str = ""
    lines: Sequence[str] = ()

    @property
    def is_workbook(self) -> bool:
        return not self.lines

    @cached_property
    def headings(self) -> list[str]:
        return [folded(title) for title in self.header]

    def column(self, *headings: str) -> int | None:
        """The first of these folded headings that the table has."""
        return next((self.headings.index(each) for each in headings if each in self.headings), None)

    def where(self, row: Row) -> str:
        return f"{self.path}, {'row' if self.is_workbook else 'line'} {row.line}"

    def filled(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file with `column` replaced in the rows that start at the keys of `values`."""
        lines = list(self.lines)
        separator = re.escape(self.separator)
        cell = rf'(?> *"(?:[^"]|"")*+")?+[^{separator}\r\n]*+'
        pattern = re.compile(rf"((?:{cell}{separator}){{{column}}})({cell})")
        for row in self.rows:
            if row.start not in values:
                continue
            record, value = "".join(lines[row.start : row.stop]), values[row.start]
            body = record.rstrip("\r\n")
            record = body + self.separator * (column + 1 - len(row.cells)) + record[len(body) :]
            match = pattern.match(record)
            assert match is not None
            if match[2].startswith('"') or self.separator in value:
                value = f'"{value}"'
            emptied = [""] * (row.stop - row.start - 1)
            lines[row.start : row.stop] = [match[1] + value + record[match.end() :], *emptied]
        return self.byte_order_mark + "".join(lines).encode(self.encoding)


def read_table(path: Path, likeness: Callable[[list[str]], int], wanted: str) -> Table:
    """The header is the row near the top, under any separator, with the greatest `likeness`.
    `wanted` tells the user what a header should hold, should none score above zero."""
    data = _read_bytes(path)
    if data.startswith(_ZIP):
        return _read_workbook(path, data, likeness, wanted)
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text, encoding = decoded.unicode_markup, decoded.original_encoding
    if not text or not encoding or "\0" in text or not data.endswith(text.encode(encoding)):
        raise UserError(f"{path} is empty or is not text. Save it as CSV (UTF-8).")
    lines = io.StringIO(text, newline="").readlines()
    candidates = [
        (row, separator)
        for separator in SEPARATORS
        for row in islice(_rows(lines[:1000], separator), TITLE_ROWS)
    ]
    header, separator = max(
        candidates,
        key=lambda each: (likeness(each[0].cells), -each[0].start, len(each[0].cells)),
        default=(Row(0, 0, []), ","),
    )
    if not likeness(header.cells):
        raise UserError(
            f"{path} has no header that Ridgeline knows: it starts with "
            f"{clipped(text.strip().partition(chr(10))[0].strip(), 80)!r}. {wanted}"
        )
    rows = [row for row in _rows(lines, separator, header.stop) if row.cells != header.cells]
    mark = data[: len(data) - len(text.encode(encoding))]
    table = Table(path, header.cells, rows, mark, encoding, separator, lines)
    _check_rows(table)
    return table


def _read_workbook(
    path: Path, data: bytes, likeness: Callable[[list[str]], int], wanted: str
) -> Table:
    from ridgeline.sheets.workbook import read_tabs

    tables = {}
    for title, lines in read_tabs(path, data, MAX_BYTES).items():
        rows = [Row(at, at + 1, cells) for at, cells in enumerate(lines) if any(cells)]
        header = max(rows[:TITLE_ROWS], key=lambda row: likeness(row.cells), default=None)
        if header and likeness(header.cells):
            below = [row for row in rows if row.start > header.start and row.cells != header.cells]
            tables[title] = Table(path, header.cells, below)
    if not tables:
        raise UserError(f"{path} has no header that Ridgeline knows, on any tab. {wanted}")
    if len(tables) > 1:
        raise UserError(
            f"{path} lists students on several tabs: {clipped(', '.join(map(repr, tables)))}. "
            "Hide all but one, or save that one by itself."
        )
    return tables.popitem()[1]


@contextmanager
def naming(where: str) -> Iterator[None]:
    """Puts the row in front of any error."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{where}: {error} Nothing was saved.") from error


def _read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Give the path of a CSV or .xlsx file.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is over {MAX_BYTES // 10**6} MB. Check that it is the right file.")
    data = path.read_bytes()
    if data.startswith(_OLD_WORKBOOK):
        raise UserError(
            f"{path} is an .xls workbook, or has a password. Save it as .xlsx or CSV, with none."
        )
    return data


def _rows(lines: list[str], separator: str, first: int = 0) -> Iterator[Row]:
    reader = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True)
    start = first
    for record in reader:
        cells, stop = [cell.strip() for cell in record], first + reader.line_num
        if any(cells):
            yield Row(start, stop, cells)
        start = stop


def _check_rows(table: Table) -> None:
    """Refuse rows whose cells may have slipped into other columns or swallowed other rows."""
    for row in table.rows:
        if any(row.cells[len(table.header) :]):
            raise UserError(
                f"{table.where(row)} has more cells than the header. Put double quotes round any "
                f"value that holds {table.separator!r}, or save the file again from a spreadsheet."
            )
        if row.stop > row.start + 1 and "".join(table.lines[row.start : row.stop]).count('"') % 2:
            raise UserError(
                f"{table.where(row)} opens a double quote and never closes it. Close it."
            )
