"""Where a served course keeps uploads, and what came of them. No other user or commit gets that."""

import json
import re
import secrets
import shutil
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, TypeVar

import msgspec

from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.common.text import printable
from ridgeline.course.git import keep_out_of_git
from ridgeline.course.paths import Course, ProblemSet

_MOST_NAME_BYTES = 250

Record = TypeVar("Record")


def served_folder(course: Course) -> Path:
    return course.root / "served"


def make_private(course: Course, folder: Path) -> Path:
    if not folder.is_dir():
        keep_out_of_git(course, folder)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def set_folder(problem_set: ProblemSet) -> Path:
    course = problem_set.course
    folder = make_private(course, served_folder(course)) / problem_set.name
    folder.mkdir(exist_ok=True)
    return folder


def save_upload(problem_set: ProblemSet, name: str, data: IO[bytes]) -> str:
    """Gives its path in the set's folder. It keeps its name, which may be its student's."""
    name = printable(re.split(r"[/\\]", name)[-1])
    if not name.strip(".") or len(name.encode()) > _MOST_NAME_BYTES:
        raise UserError("That file's name is empty or too long. Rename it, and try again.")
    place = f"uploads/{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}/{name}"
    path = set_folder(problem_set) / place
    path.parent.mkdir(parents=True)
    try:
        with path.open("wb") as file:
            shutil.copyfileobj(data, file)
    except OSError as error:
        shutil.rmtree(path.parent)
        raise UserError(
            f"Cannot keep {name}: {error.strerror}. Make room, and try again."
        ) from error
    return place


def save_record(problem_set: ProblemSet, name: str, record: object) -> None:
    # Through `json`, which can write the broken Unicode of a student's file name.
    text = json.dumps(msgspec.to_builtins(record))
    write_whole(set_folder(problem_set) / f"{name}.json", text.encode())


def load_record(problem_set: ProblemSet, name: str, shape: type[Record]) -> Record | None:
    """A record only tells what was last done, so one that cannot be read counts as none."""
    try:
        data = (set_folder(problem_set) / f"{name}.json").read_bytes()
        return msgspec.convert(json.loads(data), shape)
    except (FileNotFoundError, ValueError, msgspec.ValidationError):
        return None
