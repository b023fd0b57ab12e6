"""Prints to a console, whatever its encoding."""

import sys
from typing import TextIO

_PLAIN = str.maketrans({"✓": "+", "✗": "x", "○": "o", "…": "...", "−": "-", "ᵀ": "'", "‖": "||"})


def say(text: str = "", stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    try:
        print(text, file=stream)
    except UnicodeEncodeError:
        plain = text.translate(_PLAIN).encode(stream.encoding, "backslashreplace")
        print(plain.decode(stream.encoding), file=stream)


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
