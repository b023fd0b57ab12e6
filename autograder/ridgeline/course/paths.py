"""Where a course keeps its files."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.common.text import nearest
from ridgeline.course.settings import SetSettings, read_settings

SETTINGS_FILE = "ridgeline.toml"
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19]")  # control codes that no text file has


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def find(cls, start: Path) -> "Course":
        """The course that holds `start`."""
        start = start.resolve()
        if not start.is_dir():
            raise UserError(f"There is no folder {start}. Give --course a course's folder.")
        for folder in (start, *start.parents):
            if (folder / SETTINGS_FILE).is_file():
                return cls(folder)
        raise UserError(
            f"{start} is not in a course: there is no {SETTINGS_FILE} in or above it. "
            "Go to your course, name it with --course, or make one with `ridgeline init DIR`."
        )

    @property
    def settings_file(self) -> Path:
        return self.root / SETTINGS_FILE

    @property
    def seed_file(self) -> Path:
        return self.root / "autograder" / "seed.txt"

    @property
    def starter_copy(self) -> Path:
        """The starter as this course last took it, to tell the instructor's edits from ours."""
        return self.root / "autograder" / "starter.zip"

    @property
    def terms(self) -> Path:
        """Holds a copy of the course for each term that has ended."""
        return self.root / "terms"

    @property
    def datasets(self) -> Path:
        return self.root / "datasets"

    @property
    def notation(self) -> Path:
        return self.root / "assignments" / "notation.md"

    @property
    def runs(self) -> Path:
        """Where the outputs of the lessons are kept. It can be deleted at any time."""
        return self.root / "autograder" / ".runs"

    def sets(self) -> list["ProblemSet"]:
        """Every set, in teaching order."""
        found = [
            ProblemSet(self, file.parent.name) for file in self.root.glob("assignments/*/set.toml")
        ]
        return sorted(found, key=lambda each: (each.settings.order, each.name))

    def problem_set(self, name: str) -> "ProblemSet":
        sets = {each.name: each for each in self.sets()}
        if name not in sets:
            raise UserError(f"This course has no set {name!r}. Choose one of: {', '.join(sets)}.")
        return sets[name]

    def questions(self, listed: Iterable[str]) -> dict["ProblemSet", list[str]]:
        """By set, the questions that are listed as SET.QUESTION."""
        sets = sorted(file.parent.name for file in self.root.glob("assignments/*/set.toml"))
        found: dict[ProblemSet, list[str]] = {}
        for each in dict.fromkeys(listed):
            set_name, _, name = each.partition(".")
            if not name:
                raise UserError(f"Write {each!r} as SET.QUESTION, as in ridge.ridge_cost.")
            if set_name not in sets:
                raise UserError(f"This course has no set {set_name!r}. {nearest(set_name, sets)}")
            found.setdefault(ProblemSet(self, set_name), []).append(name)
        return found


@dataclass(frozen=True)
class ProblemSet:
    course: Course
    name: str

    @cached_property
    def settings(self) -> SetSettings:
        return read_settings(self.settings_file, SetSettings)

    @property
    def settings_file(self) -> Path:
        return self.assignment / "set.toml"

    @cached_property
    def lenders(self) -> dict["ProblemSet", list[str]]:
        """The sets that this one borrows from, each with the questions that it lends."""
        listed = self.settings.borrow
        try:
            return self.course.questions(listed)
        except UserError as error:
            raise UserError(f"{self.settings_file}, borrow: {error}") from error

    @property
    def assignment(self) -> Path:
        return self.course.root / "assignments" / self.name

    @property
    def lesson(self) -> Path:
        return self.assignment / "lesson.md"

    @property
    def hints(self) -> Path:
        return self.assignment / "hints.toml"

    @property
    def reference(self) -> Path:
        return self.course.root / "reference" / self.name

    @property
    def solution(self) -> Path:
        return self.reference / "solution.py"

    @property
    def suite(self) -> Path:
        return self.course.root / "autograder" / "suites" / f"{self.name}.py"

    @property
    def cases_file(self) -> Path:
        return self.course.root / "autograder" / "cases" / f"{self.name}.cases"

    @property
    def failed_audit(self) -> Path:
        """It exists from an audit that fails until one that passes."""
        return self.course.root / "autograder" / ".audits" / f"{self.name}.failed"

    def how_to_skip(self, question: str) -> str:
        """For an author who has begun to remove a question by hand."""
        return (
            f"To drop {question} from the set, leave its code and its placeholder in place, and "
            f'write skip = ["{question}"] in {self.settings_file}.'
        )

    def lent_files(self) -> dict[str, Path]:
        """Its own helpers and data, by the paths that they have in a set that borrows from it."""
        lent = {f"{self.name}_{path.name}": path for path in _files(self.assignment, "*.py")}
        data = _files(self.assignment, "data/*.*")
        return lent | {f"data/{self.name}_{path.name}": path for path in data}

    @cached_property
    def borrowed_files(self) -> dict[str, Path]:
        """The lenders' files that this lesson names, or that their own private code may open."""
        found = {}
        for lender in self.lenders:
            lesson, solution, suite = (
                path.read_text("utf-8-sig", "replace") if path.is_file() else ""
                for path in (self.lesson, lender.solution, lender.suite)
            )
            for name, path in lender.lent_files().items():
                if name.removesuffix(".py") in lesson:
                    found[name] = path
                if f"data/{path.name}" in solution + suite:
                    found[f"data/{path.name}"] = path
        return found

    def public_files(self) -> dict[str, bytes]:
        """What lies beside the student's notebook, by relative path: helpers and data.

        Text has LF line ends, whatever git checked out.
        """
        modules = _files(self.assignment.parent, "*.py") + _files(self.assignment, "*.py")
        paths = self.borrowed_files | {path.name: path for path in modules}
        paths |= {f"data/{path.name}": path for path in _files(self.assignment, "data/*.*")}
        for name in self.settings.datasets:
            if not (self.course.datasets / name).is_file():
                raise UserError(
                    f"{self.settings_file} lists {name}, which is not in "
                    f"{self.course.datasets}. Add the file or correct the list."
                )
            paths[f"data/{name}"] = self.course.datasets / name
        files = {name: path.read_bytes() for name, path in sorted(paths.items())}
        return {n: d if _BINARY.search(d) else d.replace(b"\r\n", b"\n") for n, d in files.items()}


def _files(folder: Path, pattern: str) -> list[Path]:
    """Without the hidden ones, which Jupyter and macOS leave wherever they have been."""
    return [path for path in folder.glob(pattern) if not path.name.startswith(".")]
