"""What a person must see to settle a doubt: the two files, the cell, or the other student."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ridgeline.checker.notebook.find import SUFFIXES
from ridgeline.checker.notebook.read import Cell, read_notebook
from ridgeline.common.errors import Unreadable
from ridgeline.common.text import clipped
from ridgeline.course.paths import Course
from ridgeline.gradebook.doubts import ATTEMPT_KINDS, OpenDoubt
from ridgeline.gradebook.people.students import Student, students
from ridgeline.gradebook.runs import load_files, load_summary
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission, current_submissions
from ridgeline.workflows.review import Review, reviews_of
from ridgeline.workflows.transactions import viewing

_MOST_CELLS = 6
_MOST_CHARACTERS = 3000
_FILE_KINDS = ("files_differ", "draft_differs", "damaged_file", "several_students")
_DEFINED = re.compile(r"(?m)^\W{0,12}(?:def +(\w+)|(\w{4,}) *=)")


class Exhibit(NamedTuple):
    title: str
    cells: list[Cell]  # those that bear on the doubt
    note: str = ""


@dataclass(frozen=True)
class Evidence:
    doubt: OpenDoubt
    exhibits: list[Exhibit]  # what was graded comes first
    namesake: Student | None = None  # who may be the same person


def with_evidence(
    course: Course, set_name: str, only: list[int]
) -> list[tuple[Review, list[Evidence]]]:
    with viewing(course) as book:
        return [
            (each, [_evidence(book, set_name, each, doubt) for doubt in each.doubts])
            for each in reviews_of(book, set_name, only)
        ]


def _evidence(book: Gradebook, set_name: str, review: Review, doubt: OpenDoubt) -> Evidence:
    ours = review.grade.submission
    assert ours is not None
    graded, *others = _files(book, ours)
    graded, namesake = graded._replace(title=f"Graded: {graded.title}"), None
    if doubt.kind in _FILE_KINDS:
        others = [each for each in others if each.title in doubt.evidence] or others
    elif doubt.kind in ATTEMPT_KINDS:
        others = [
            _files(book, each.submission, f"Attempt {each.number}: ")[0]
            for each in review.attempts
            if each.submission.files_digest == doubt.subject
        ]
    elif doubt.kind == "alike_names":
        everyone = current_submissions(book, set_name).values()
        theirs = next(each for each in everyone if each.origin.label == doubt.subject)
        namesake = students(book)[theirs.student]
        others = _files(book, theirs, f"{namesake.key}: ")[:1]
    else:
        cited = _cited(graded.cells, doubt)
        return Evidence(doubt, [_only(graded, cited)] if cited else [])
    return Evidence(doubt, _differences([graded, *others[:2]]), namesake)


def _files(book: Gradebook, submission: Submission, whose: str = "") -> list[Exhibit]:
    """Each notebook and script, whole, the graded one first. There is always one exhibit."""
    files, summary = load_files(book, submission.files_digest), load_summary(book, submission.run)
    found = []
    for path in dict.fromkeys([*summary.candidates, *sorted(files)]):
        if path in files and path.lower().endswith(SUFFIXES):
            try:
                found.append(Exhibit(whose + path, read_notebook(path, files[path]).cells))
            except Unreadable as error:
                found.append(Exhibit(whose + path, [], str(error)))
    return found or [Exhibit(whose + ", ".join(submission.origin.names[:3]), [], summary.reason)]


def _differences(exhibits: list[Exhibit]) -> list[Exhibit]:
    """Of each, the cells that another lacks. Beside a damaged file, that would be all of them."""
    texts = [{cell.source.strip() for cell in each.cells} for each in exhibits if each.cells]
    shared = set.intersection(*texts) if texts else set()
    return [_only(e, (c for c in e.cells if c.source.strip() not in shared)) for e in exhibits]


def _cited(cells: list[Cell], doubt: OpenDoubt) -> list[Cell]:
    """The cells that the evidence names by number, or that define something that it names."""
    numbers = {int(each) for each in re.findall(r"cell (\d{1,5})", doubt.evidence)}
    words = {*re.findall(r"\w+", doubt.evidence), doubt.subject}
    return [
        cell
        for cell in cells
        if cell.number in numbers or words & {a or b for a, b in _DEFINED.findall(cell.source)}
    ]


def _only(exhibit: Exhibit, cells: Iterable[Cell]) -> Exhibit:
    kept = [each for each in cells if each.source.strip()]
    short = [
        Cell(c.kind, clipped(c.source, _MOST_CHARACTERS), c.number) for c in kept[:_MOST_CELLS]
    ]
    more = f"And {len(kept) - len(short)} more." if len(kept) > len(short) else ""
    return Exhibit(exhibit.title, short, exhibit.note or more)
