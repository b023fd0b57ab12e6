"""Remembers which sets passed the audit, and what their files were then."""

from pathlib import Path

from ridgeline.audit.equivalents import equivalents_file
from ridgeline.common.files import write_whole
from ridgeline.course.paths import ProblemSet
from ridgeline.course.settings import FORMAT
from ridgeline.freeze.stamp import digest_files, source_stamp


def alternatives(problem_set: ProblemSet) -> list[Path]:
    return sorted(problem_set.reference.glob("alternatives/[!_.]*.py"))


def audit_stamp(problem_set: ProblemSet) -> str:
    """A digest of all that an audit reads, but for the cases, which it may draw itself."""
    settings = problem_set.assignment / "set.toml"
    files = [settings, problem_set.lesson, equivalents_file(problem_set)]
    return source_stamp(problem_set) + digest_files([*files, *alternatives(problem_set)])


def record_pass(problem_set: ProblemSet, stamp: str) -> None:
    path = _record_file(problem_set)
    write_whole(path.with_name(".gitignore"), b"*\n")  # an audit leaves a checkout clean
    write_whole(path, _record(problem_set, stamp))


def forget_pass(problem_set: ProblemSet) -> None:
    _record_file(problem_set).unlink(missing_ok=True)


def audit_state(problem_set: ProblemSet) -> str:
    path = _record_file(problem_set)
    if not path.is_file():
        return "no"
    current = path.read_bytes() == _record(problem_set, audit_stamp(problem_set))
    return "yes" if current else "changed since"


def _record(problem_set: ProblemSet, stamp: str) -> bytes:
    return f"ridgeline-audit {FORMAT} {stamp} {digest_files([problem_set.cases_file])}\n".encode()


def _record_file(problem_set: ProblemSet) -> Path:
    return problem_set.course.root / "autograder" / ".audits" / problem_set.name
