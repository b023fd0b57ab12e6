"""`review`: the grades that a doubt holds, and the ways to settle one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from ridgeline.checker.notebook.find import CHOICE
from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.freeze.load import load_exam
from ridgeline.gradebook import runs
from ridgeline.gradebook.decide import accept_doubts, choose_attempt
from ridgeline.gradebook.doubts import Doubts, OpenDoubt
from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.groups import groups_of
from ridgeline.gradebook.people.students import Directory, students
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Origin
from ridgeline.platforms import Platform
from ridgeline.workflows.grade_all import CachedGrader, Options, grade_all
from ridgeline.workflows.show import Candidate, candidates
from ridgeline.workflows.transactions import changing, viewing


class Choice(NamedTuple):
    """Another reading of a student's work, as `choose` takes it."""

    purpose: str
    attempts: tuple[int, ...] = ()
    file: str = ""


@dataclass(frozen=True)
class Review:
    grade: Grade
    doubts: list[OpenDoubt]
    attempts: list[Candidate]

    def choices(self, attempt: Candidate) -> Iterator[Choice]:
        partial = {each.subject for each in self.doubts if each.kind == "fewer_answers"}
        counts = next((each.number for each in self.attempts if each.counts), 0)
        if not attempt.counts and attempt.points is not None:
            yield Choice("make it count", (attempt.number,))
        if attempt.submission.files_digest in partial:
            yield Choice("join the two", (counts, attempt.number))
        for path in attempt.files[1:] if attempt.counts else ():
            yield Choice("grade the other file", file=path)


def review(course: Course, set_name: str, typed: str | None = None, kind: str = "") -> list[Review]:
    """Everyone who is held, or one student whether held or not. `kind` leaves out other doubts."""
    with viewing(course) as book:
        return _reviews(book, set_name, typed, kind)


def accept(
    course: Course, set_name: str, typed: str | None, kind: str, reason: str, author: str
) -> list[Grade]:
    """Let the reading that was graded stand. Gives the grades that this reached."""
    if typed is None and not kind:
        raise UserError("Say what to accept: give a STUDENT, or a --kind for the whole class.")
    with changing(course, "review", set_name) as book:
        held = [each for each in _reviews(book, set_name, typed, kind) if each.doubts]
        if not held:
            raise UserError(f"There is no such doubt to accept. See `ridgeline review {set_name}`.")
        reached = {
            member
            for each in held
            for member in accept_doubts(book, set_name, each.grade, each.doubts, reason, author)
        }
        return grades(book, set_name, only=reached)


def choose(
    problem_set: ProblemSet,
    typed: str,
    numbers: Sequence[int],
    file: str,
    reason: str,
    author: str,
    options: Options,
) -> list[Grade]:
    """Make an attempt count, or several as one, and perhaps one `file` in it.

    With no `numbers`, the attempt is the one that counts now. Gives the grades that this reached.
    The class keeps its points and rubrics, whatever the author has changed since.
    """
    course, name = problem_set.course, problem_set.name
    with viewing(course) as book:
        (found,) = _reviews(book, name, typed, "")
        parts = _numbered(found, numbers)
        files = _files(book, parts, file) if file or len(parts) > 1 else None
    exam, grader, last = load_exam(problem_set), CachedGrader(course), parts[-1].submission
    if files is None:
        (saved,) = grade_all(course, grader.stored, [last.files_digest], exam, [], options)
    else:
        (saved,) = grade_all(course, grader.given, [files], exam, [], options)
    with changing(course, "review", name) as book:
        graded = runs.load_summary(book, saved.run).candidates
        if file and files and graded[:1] != (files[CHOICE].decode(),):
            raise UserError(
                f"{file} is not one of the files that hold answers: {', '.join(graded)}."
            )
        origin = last.origin
        if files is not None:
            names = tuple(path for path in (*graded[:1], *files) if path != CHOICE)
            names = _as_downloaded(origin, names[:1] if file else names)
            origin = replace(origin, names=tuple(dict.fromkeys(names))[:20])
        chosen = replace(last, files_digest=saved.files_digest, origin=origin)
        # Only `regrade` changes what was exported, or a score that it has kept for this suite.
        is_current = last.exam_digest == exam.digest and parts[-1].points is not None
        if files is not None or not (last.exported or is_current):
            chosen = replace(chosen, run=saved.run, exam_digest=exam.digest, exported=False)
        what = " and ".join(f"attempt {each.number}" for each in parts) + f", {file}" * bool(file)
        reached = choose_attempt(book, name, found.grade, chosen, what, reason, author)
        return grades(book, name, only=reached)


def _as_downloaded(origin: Origin, paths: tuple[str, ...]) -> tuple[str, ...]:
    """The first must be a name that the platform gave, since feedback is sent back under it."""
    if origin.platform is Platform.PLAIN or not (origin.names and paths):
        return paths
    same = [name for name in origin.names if name.endswith(paths[0])]
    return (min(same, key=len), *paths[1:]) if same else (origin.names[0], *paths)


def _reviews(book: Gradebook, set_name: str, typed: str | None, kind: str) -> list[Review]:
    only = None if typed is None else [Directory(book, set_name).find(typed).id]
    return reviews_of(book, set_name, only, kind)


def reviews_of(
    book: Gradebook, set_name: str, only: list[int] | None, kind: str = ""
) -> list[Review]:
    record = Doubts(book, set_name, students(book, set_name), groups_of(book, set_name))
    found = []
    for grade in grades(book, set_name, only=only):
        doubts = [each for each in grade.doubts if kind in ("", each.kind)]
        if doubts or only:
            attempts = candidates(book, grade, record.attempts(grade.student.id))
            found.append(Review(grade, doubts, attempts))
    return found


def _numbered(found: Review, numbers: Sequence[int]) -> list[Candidate]:
    """Earliest first."""
    key, attempts = found.grade.student.key, found.attempts
    if not attempts:
        raise UserError(f"{key} has handed in nothing, so there is nothing to choose.")
    for number in numbers:
        if not 1 <= number <= len(attempts):
            raise UserError(f"{key} has no attempt {number}. Give 1 to {len(attempts)}.")
    parts = [each for each in attempts if (each.number in numbers if numbers else each.counts)]
    return sorted(parts, key=lambda a: sum(a.submission.is_after(b.submission) for b in parts))


def _files(book: Gradebook, parts: Sequence[Candidate], file: str) -> dict[str, bytes]:
    """The attempts' files together. Of two with one name, the later stays."""
    files: dict[str, bytes] = {}
    for each in parts:
        files |= runs.load_files(book, each.submission.files_digest)
    files.pop(CHOICE, None)
    if file:
        paths = [file] if file in files else [p for p in files if p.endswith(f"/{file}")]
        if len(paths) != 1:
            raise UserError(f"{file} does not name one file. Give one of: {', '.join(files)}.")
        files[CHOICE] = paths[0].encode()
    return files
