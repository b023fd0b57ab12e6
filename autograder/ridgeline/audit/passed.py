"""Remembers which sets failed the audit, and which passed it with what files."""

import json
from collections.abc import Iterable
from pathlib import Path

from ridgeline.audit.equivalents import equivalents_file
from ridgeline.common.files import file_digest, write_whole
from ridgeline.course.paths import ProblemSet
from ridgeline.course.settings import FORMAT
from ridgeline.freeze.stamp import digests, own_files, read_stamp


def alternatives(problem_set: ProblemSet) -> list[Path]:
    return sorted(problem_set.reference.glob("alternatives/[!_.]*.py"))


def audit_stamp(problem_set: ProblemSet) -> str:
    """A digest of the set's own files. The cases are left out, as the audit may freeze them."""
    files = [problem_set.settings_file, problem_set.lesson, equivalents_file(problem_set)]
    files += [path for lender in problem_set.lenders for path in own_files(lender)]
    return _digest(problem_set, [*own_files(problem_set), *files, *alternatives(problem_set)])


def record_pass(problem_set: ProblemSet, stamp: str) -> None:
    _write(_record_file(problem_set), _record(problem_set, stamp))
    problem_set.failed_audit.unlink(missing_ok=True)


def passed_questions(problem_set: ProblemSet) -> dict[str, int]:
    """By each question's key, the number of seeds on which it has passed."""
    path = _record_file(problem_set).with_suffix(".json")
    return json.loads(path.read_bytes()) if path.is_file() else {}


def record_questions(problem_set: ProblemSet, keys: Iterable[str], seeds: int) -> None:
    before = passed_questions(problem_set)
    passed = {key: max(seeds, before.get(key, 0)) for key in keys}
    _write(_record_file(problem_set).with_suffix(".json"), json.dumps(passed).encode())


def record_failure(problem_set: ProblemSet) -> None:
    _write(problem_set.failed_audit, b"")
    _record_file(problem_set).unlink(missing_ok=True)


def audit_state(problem_set: ProblemSet) -> str:
    path = _record_file(problem_set)
    if not path.is_file():
        return "failed" if problem_set.failed_audit.exists() else "no"
    current = path.read_bytes() == _record(problem_set, audit_stamp(problem_set))
    return "yes" if current else "changed since"


def _write(path: Path, data: bytes) -> None:
    write_whole(path.with_name(".gitignore"), b"*\n")  # an audit leaves a checkout clean
    write_whole(path, data)


def _record(problem_set: ProblemSet, stamp: str) -> bytes:
    frozen = _digest(problem_set, [problem_set.cases_file, *read_stamp(problem_set).files])
    return f"ridgeline-audit {FORMAT} {stamp} {frozen}\n".encode()


def _digest(problem_set: ProblemSet, paths: Iterable[Path | str]) -> str:
    return file_digest(ascii(digests(problem_set.course.root, paths)).encode())


def _record_file(problem_set: ProblemSet) -> Path:
    return problem_set.course.root / "autograder" / ".audits" / problem_set.name
