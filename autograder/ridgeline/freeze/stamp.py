"""Tells whether a set's frozen cases were made from its files as they are now."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from ridgeline.course.paths import ProblemSet


def digest_files(paths: Iterable[Path]) -> str:
    """The same on every machine, whatever git did to the line endings."""
    digest = hashlib.sha256()
    for path in paths:
        if path.is_file():
            digest.update(path.name.encode() + b"\0" + path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:32]


def source_stamp(problem_set: ProblemSet) -> str:
    """A digest of all that the cases are made from."""
    shared = sorted(problem_set.suite.parent.glob("_*.py"))
    own = [problem_set.reference / f"{name}.py" for name in ("solution", "mistakes", "answers")]
    code = [problem_set.suite, *shared, *own]
    # Only the data that the code names, so that a new set's data redraws no other set.
    text = b"".join(path.read_bytes() for path in code if path.is_file())
    data = [p for p in sorted(problem_set.course.datasets.glob("*")) if p.stem.encode() in text]
    return digest_files([problem_set.course.seed_file, *code, *data])


def is_frozen(problem_set: ProblemSet) -> bool:
    if not problem_set.cases_file.is_file():
        return False
    with problem_set.cases_file.open("rb") as file:
        return file.readline(200).endswith(f" {source_stamp(problem_set)}\n".encode())
