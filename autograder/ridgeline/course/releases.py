"""The course's record of a set's releases. It is quick to import, for `ridgeline status`."""

from datetime import date
from pathlib import Path

import msgspec

from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.course.paths import ProblemSet

FORMAT = 1


class Release(msgspec.Struct, frozen=True):
    number: int  # from 1
    day: date
    digest: str  # of what students get, apart from the number
    questions: dict[str, str]  # a digest of each stub or prompt


class _Record(msgspec.Struct):
    format: int
    releases: list[Release]


def record_file(problem_set: ProblemSet) -> Path:
    return problem_set.course.root / "autograder" / "releases" / f"{problem_set.name}.json"


def releases(problem_set: ProblemSet) -> list[Release]:
    """Oldest first; empty for a set that was never released."""
    path = record_file(problem_set)
    if not path.is_file():
        return []
    try:
        record = msgspec.json.decode(path.read_bytes(), type=_Record)
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged ({error}). Restore it from version control.") from error
    if record.format > FORMAT:
        raise UserError(f"{path} was written by a newer Ridgeline. Upgrade Ridgeline.")
    return record.releases


def release_for(problem_set: ProblemSet, digest: str, questions: dict[str, str]) -> Release:
    """The last release if it had these contents, or else the next, which is not yet recorded."""
    earlier = releases(problem_set)
    if earlier and earlier[-1].digest == digest:
        return earlier[-1]
    return Release(earlier[-1].number + 1 if earlier else 1, date.today(), digest, questions)


def record(problem_set: ProblemSet, release: Release) -> None:
    earlier = releases(problem_set)
    if release not in earlier:
        text = msgspec.json.format(msgspec.json.encode(_Record(FORMAT, [*earlier, release])))
        write_whole(record_file(problem_set), text + b"\n")
