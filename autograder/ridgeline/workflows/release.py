"""`release`: writes what students get, or the staff copy."""

from collections.abc import Sequence
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.load import freeze_sets, load_exam
from ridgeline.release.history import Release, releases
from ridgeline.release.publish import prepare, publish


def release(sets: Sequence[ProblemSet], out: Path) -> dict[str, tuple[Release, Release]]:
    """By set, its release before this and its release now. All are tried before any is written."""
    _start(sets, out)
    made = {}
    for each, bundle in [(each, prepare(each, load_exam(each), out)) for each in sets]:
        made[each.name] = (releases(each) or [bundle.release])[-1], bundle.release
        publish(each, bundle, out)
    return made


def release_solutions(sets: Sequence[ProblemSet], out: Path) -> list[list[Path]]:
    from ridgeline.release.solutions import write_solutions  # slow to import

    _start(sets, out)
    return [write_solutions(each, load_exam(each), out) for each in sets]


def _start(sets: Sequence[ProblemSet], out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file. Give --out a folder.")
    freeze_sets(sets)
