"""Starts a new problem set, from templates that work as they stand."""

import keyword
import re
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.course.settings import FORMAT

_TEMPLATES = Path(__file__).with_name("templates")
_NAME = re.compile(r"[a-z][a-z0-9_]{0,59}")


def unused_set(course: Course, name: str) -> ProblemSet:
    """Where a new set of this name goes. Nothing is ever overwritten."""
    if not _NAME.fullmatch(name) or keyword.iskeyword(name):
        raise UserError(
            f"{name!r} cannot name a set, because Python imports it. Start with a letter, and use "
            "up to 60 lower-case letters, digits and underscores, as in logistic_regression."
        )
    new = ProblemSet(course, name)
    for path in (new.assignment, new.reference, new.suite):
        if path.exists():
            raise UserError(f"{path} already exists. Choose another name, or remove it first.")
    return new


def create_set(course: Course, name: str) -> list[Path]:
    """Write the new set's files, and say which they are."""
    new = unused_set(course, name)
    paths = {
        "solution.py": new.solution,
        "suite.py": new.suite,
        "lesson.md": new.lesson,
        "hints.toml": new.hints,
        "mistakes.py": new.reference / "mistakes.py",
        "answers.py": new.reference / "answers.py",
        "loops.py": new.reference / "alternatives" / "loops.py",
        "set.toml": new.settings_file,  # last, as it is what makes the set exist
    }
    return _write(new, paths)


def create_borrowing_set(new: ProblemSet, settings: str, sections: str) -> list[Path]:
    """A set with no question of its own yet. `settings` is TOML, and `sections` is Markdown."""
    paths = {
        "borrowing_solution.py": new.solution,
        "borrowing_suite.py": new.suite,
        "borrowing_lesson.md": new.lesson,
        "borrowing_set.toml": new.settings_file,
    }
    return _write(new, paths, settings=settings, sections=sections)


def _write(new: ProblemSet, paths: dict[str, Path], **more: str) -> list[Path]:
    blanks = {
        "name": new.name,
        "title": new.name.replace("_", " ").strip().capitalize(),
        "order": 1 + max((each.settings.order for each in new.course.sets()), default=0),
        "format": FORMAT,
        **more,
    }
    for template, path in paths.items():
        text = (_TEMPLATES / f"{template}.txt").read_text(encoding="utf-8")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(re.sub(r"<<(\w+)>>", lambda at: str(blanks[at[1]]), text), encoding="utf-8")
    return list(paths.values())
