"""Prints to a console, a pipe or a file, whoever wrote the text."""

import io
import shlex
import subprocess
import sys
from typing import TextIO

from .text import printable


def print_utf8() -> None:
    """A pipe would get the locale's encoding, which may lack ✓ or Ł."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # not in a notebook or in IDLE
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def quoted(path: str) -> str:
    """For a command to paste. Windows runs no program whose path is in single quotes."""
    return subprocess.list2cmdline([path]) if sys.platform == "win32" else shlex.quote(path)


def say(*lines: str, stream: TextIO | None = None) -> None:
    print_utf8()
    for line in lines:
        print(printable(line), file=stream, flush=True)
