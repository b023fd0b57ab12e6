"""Prints to a console, whatever its encoding and whoever wrote the text."""

import sys
from typing import TextIO

from .text import printable

_PLAIN = str.maketrans(
    {"✓": "+", "✗": "x", "○": "o", "…": "...", "−": "-", "ᵀ": "'", "‖": "||", "→": "->"}
)


def say(*lines: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    for line in map(printable, lines):
        try:
            print(line, file=stream, flush=True)
        except UnicodeEncodeError:
            plain = line.translate(_PLAIN).encode(stream.encoding, "backslashreplace")
            print(plain.decode(stream.encoding), file=stream, flush=True)
