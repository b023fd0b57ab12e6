"""Keeps a student's text harmless and short, and words counts and lists."""

import difflib
import unicodedata
from collections.abc import Sequence


def printable(text: str) -> str:
    """Spell out control characters and broken Unicode, so that a terminal shows them as text."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def clipped(text: str, limit: int = 300) -> str:
    return printable(text if len(text) <= limit else text[:limit] + "…")


def counted(count: float, noun: str) -> str:
    return f"{count:,.10g} {noun}{'s' * (count != 1)}"


def in_words(words: Sequence[str], last: str = "and") -> str:
    """As in "a, b and c"."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def nearest(typed: str, names: Sequence[str]) -> str:
    """The remedy for a name that is not among `names`."""
    near = difflib.get_close_matches(typed.lower(), names, 1)
    return f"Did you mean {near[0]}?" if near else f"Choose one of: {', '.join(names)}."


def plain_login(typed: object) -> str:
    """Without spaces or capitals. It is empty for anything but text or a whole number."""
    if type(typed) not in (str, int):
        return ""
    return "".join(unicodedata.normalize("NFKC", str(typed)).casefold().split())
