"""Tells whether a set's frozen cases were made from its files as they are now."""

import hashlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from ridgeline.common.files import file_digest
from ridgeline.common.shipping import ENGINE
from ridgeline.course.paths import ProblemSet

# Raise it when the variants are derived differently. Older files then gain them, on the same cases.
VERSION = 2


class Stamp(msgspec.Struct):
    files: dict[str, str] = {}  # a digest of each file that the freeze read, by path in the course
    questions: dict[str, tuple[str, str]] = {}  # fingerprints of the inputs, and of the outputs
    version: int = 0


def digests(root: Path, paths: Iterable[Path | str]) -> dict[str, str]:
    """By path in the course. A file that is absent has an empty digest."""
    return {
        path.relative_to(root).as_posix(): file_digest(path.read_bytes()) if path.is_file() else ""
        for path in (root / each for each in paths)
    }


def own_files(problem_set: ProblemSet) -> list[Path]:
    """What every freeze of the set looks for."""
    code = (problem_set.reference / f"{name}.py" for name in ("solution", "mistakes", "answers"))
    return [problem_set.course.seed_file, problem_set.suite, *code]


def read_stamp(problem_set: ProblemSet) -> Stamp:
    """Empty if the file is missing, damaged or of format 1."""
    try:
        with problem_set.cases_file.open("rb") as file:
            return msgspec.json.decode(file.readline().split(b" ", 2)[-1], type=Stamp)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        return Stamp()


def is_frozen(problem_set: ProblemSet) -> bool:
    stamp = read_stamp(problem_set)
    now = digests(problem_set.course.root, [*own_files(problem_set), *stamp.files])
    return stamp.version == VERSION and stamp.files == now


def watch_reads(problem_set: ProblemSet) -> dict[str, str]:
    """A dict that gains each of the course's files as this process first opens or imports it."""
    root = problem_set.course.root
    found = digests(root, own_files(problem_set))
    seen: set[Path] = set()
    installed = [p for p in (ENGINE, sys.prefix, sys.base_prefix) if not root.is_relative_to(p)]

    def note(event: str, details: tuple[Any, ...]) -> None:
        if event == "exec":  # a module with cached bytecode is run without being opened
            name = getattr(details[0], "co_filename", "<")
        elif event == "open" and not isinstance(details[0], int) and not details[2] & os.O_CREAT:
            name = os.fsdecode(details[0])
        else:
            return
        path = Path(os.path.abspath(name))
        if name.startswith("<") or path in seen or not path.is_relative_to(root):
            return
        seen.add(path)
        if {"__pycache__", "site-packages"}.isdisjoint(path.relative_to(root).parts):
            if not any(map(path.is_relative_to, installed)):
                found.update(digests(root, [path]) | found)

    sys.addaudithook(note)
    return found


def format_1_header(problem_set: ProblemSet) -> bytes:
    """The line that a file of format 1 starts with, if it is of the set as it is now."""
    seed, suite, *own = own_files(problem_set)
    code = [p for p in (suite, *sorted(suite.parent.glob("_*.py")), *own) if p.is_file()]
    text = b"".join(map(Path.read_bytes, code))
    data = [p for p in sorted(problem_set.course.datasets.glob("*")) if p.stem.encode() in text]
    digest = hashlib.sha256()
    for path in filter(Path.is_file, [seed, *code, *data]):
        digest.update(path.name.encode() + b"\0" + path.read_bytes().replace(b"\r\n", b"\n"))
    return f"ridgeline-cases 1 {digest.hexdigest()[:32]}\n".encode()
