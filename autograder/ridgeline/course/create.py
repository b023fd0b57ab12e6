"""Makes a course of one's own from the starter course."""

import secrets
import shutil
from collections.abc import Collection
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.common.shipping import ENGINE
from ridgeline.course.git import IGNORED
from ridgeline.course.paths import Course
from ridgeline.course.settings import FORMAT

_PER_SET = ("assignments", "reference", "autograder/suites")
_SETTINGS = f"# Marks this folder as a course, and holds its settings.\nformat = {FORMAT}\n"


def starter_course() -> Course:
    """Inside the installed package; an editable install has the checkout instead."""
    return Course(ENGINE / "starter" if (ENGINE / "starter").is_dir() else ENGINE.parents[1])


def create_course(folder: Path, only: Collection[str] | None = None) -> Course:
    """Copy the starter course, or `only` some of its sets, and give it a fresh secret seed."""
    if folder.exists() and (not folder.is_dir() or any(p.name != ".git" for p in folder.iterdir())):
        raise UserError(f"{folder} already exists and is not an empty folder. Choose a new name.")
    starter = starter_course()
    unwanted = [s.name for s in starter.sets() if only is not None and s.name not in only]
    ignore = shutil.ignore_patterns("__pycache__", *unwanted, *(f"{name}.py" for name in unwanted))
    for part in ("datasets", *_PER_SET):
        shutil.copytree(
            starter.root / part, folder / part, ignore=ignore, copy_function=shutil.copyfile
        )
    course = Course(folder.resolve())
    course.seed_file.write_text(secrets.token_hex(16) + "\n", encoding="utf-8")
    course.settings_file.write_text(_SETTINGS, encoding="utf-8")
    (folder / ".gitignore").write_text(IGNORED, encoding="utf-8")
    return course
