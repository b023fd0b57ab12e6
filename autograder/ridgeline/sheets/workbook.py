"""The cells of an .xlsx workbook, as text. Import it only when needed: openpyxl is slow to load."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path
from typing import Any

import openpyxl

from ridgeline.common.errors import UserError

MOST_CELLS = 5_000_000


def read_tabs(path: Path, data: bytes, most_bytes: int) -> dict[str, list[list[str]]]:
    """The rows of each tab that is not hidden, by its title."""
    too_large = UserError(f"{path} is too large a workbook. Save the tab that you need as CSV.")
    tabs: dict[str, list[list[str]]] = {}
    cells = 0
    try:
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).filelist) > most_bytes:
            raise too_large
        with warnings.catch_warnings(action="ignore"):  # of the styles that openpyxl lacks
            for title, row in _rows(data):
                cells += len(row) + 1
                if cells > MOST_CELLS:
                    raise too_large
                tabs.setdefault(title, []).append(row)
    except UserError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise UserError(
            f"{path} is a zip, or a workbook that cannot be read. Save it as .xlsx or CSV (UTF-8)."
        ) from error
    return tabs


def _rows(data: bytes) -> Iterator[tuple[str, list[str]]]:
    results, formulas = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=each).worksheets
        for each in (True, False)
    )
    for shown, typed in zip(results, formulas):
        if shown.sheet_state == "visible":
            for each in (shown, typed):
                each.reset_dimensions()  # some programs state a wrong size
            for cells, sources in zip(shown.iter_rows(), typed.iter_rows(values_only=True)):
                yield shown.title, [_text(*pair).strip() for pair in zip(cells, sources)]


def _text(cell: Any, source: object) -> str:
    value = cell.value
    if value is None:
        # A formula that was never worked out must not pass for an empty cell.
        return str(source) if source is not None and cell.data_type == "n" else ""
    style = cell.number_format.lower()
    if isinstance(value, datetime) and value.time() == time() and "h" not in style:
        return str(value.date())
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in style:
        return f"{100 * value:.15G}%"
    # A spreadsheet keeps 15 digits, and a format such as 00000 keeps an id's leading zeros.
    return f"{value:.15G}".zfill(len(style) if set(style) == {"0"} else 0)
