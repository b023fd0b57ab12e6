"""The text of one spreadsheet cell: keeping it harmless, and reading numbers."""

import re
import unicodedata

# Spreadsheets also take the full-width forms as the start of a formula.
_FORMULA_START = "=+-@＝＋－＠"
# A spreadsheet that splits on another separator than ours starts a new cell after any of these.
_AFTER_BREAK = re.compile(rf"(^|[,;\t\r\n])(?=[\s\"]{{0,20}}[{re.escape(_FORMULA_START)}])")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([Ee][+-]\d\d)?", re.ASCII)


def safe_cell(text: str) -> str:
    """`text` as a cell that no spreadsheet takes for a formula. Write numbers without it."""
    text = "".join(c if c.isprintable() else " " for c in text).strip()
    return _AFTER_BREAK.sub(r"\1'", text)


def folded(text: str) -> str:
    """Letters and digits only, without case or accents, for comparing headings and names."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())


def read_number(text: str) -> float | None:
    """Points are never in the thousands, so a comma is a decimal comma."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def show_number(value: float, decimal_mark: str = ".", digits: int = 2) -> str:
    return f"{value:.{digits}f}".rstrip("0").rstrip(".").replace(".", decimal_mark)
