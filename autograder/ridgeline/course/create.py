"""Makes a course of one's own from the starter course."""

import re
import secrets
from collections.abc import Collection
from functools import cache
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole, zipped
from ridgeline.common.shipping import ENGINE
from ridgeline.course.git import IGNORED
from ridgeline.course.paths import Course
from ridgeline.course.settings import FORMAT

PARTS = ("assignments", "datasets", "reference", "autograder/suites")
_SETTINGS = f"# Marks this folder as a course, and holds its settings.\nformat = {FORMAT}\n"


def starter_course() -> Course:
    """Inside the installed package; an editable install has the checkout instead."""
    return Course(ENGINE / "starter" if (ENGINE / "starter").is_dir() else ENGINE.parents[1])


@cache
def starter_files() -> dict[str, bytes]:
    """By path in a course."""
    root = starter_course().root
    paths = (path for part in PARTS for path in (root / part).rglob("*"))
    wanted = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(wanted)}


@cache
def _packed_starter() -> bytes:
    return zipped(starter_files())


def set_of(path: str) -> str:
    """The set that a file of a course belongs to; empty for one that the sets share."""
    found = re.fullmatch(
        r"(?:assignments|reference)/(\w+)/.+|autograder/suites/([a-z]\w*)\.py", path
    )
    return (found[1] or found[2]) if found else ""


def create_course(folder: Path, only: Collection[str] | None = None) -> Course:
    """Copy the starter course, or `only` some of its sets, and give it a fresh secret seed."""
    if folder.exists() and (not folder.is_dir() or any(p.name != ".git" for p in folder.iterdir())):
        raise UserError(f"{folder} already exists and is not an empty folder. Choose a new name.")
    course, files = Course(folder.resolve()), starter_files()
    for path, data in files.items():
        if only is None or set_of(path) in ("", *only):
            write_whole(folder / path, data)
    write_whole(course.starter_copy, _packed_starter())
    draw_seed(course)
    course.settings_file.write_text(_SETTINGS, encoding="utf-8")
    (folder / ".gitignore").write_text(IGNORED, encoding="utf-8")
    return course


def draw_seed(course: Course) -> None:
    write_whole(course.seed_file, f"{secrets.token_hex(16)}\n".encode())
