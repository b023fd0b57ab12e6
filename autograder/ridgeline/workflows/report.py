"""`report`: one page on how the class did."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ridgeline.checker.exam.results import Status
from ridgeline.common.errors import UserError
from ridgeline.common.files import file_digest, write_whole
from ridgeline.course.git import keep_out_of_git
from ridgeline.course.paths import Course
from ridgeline.gradebook.grades import graded_submissions, grades
from ridgeline.gradebook.marking.marks import Marks
from ridgeline.gradebook.people.students import students
from ridgeline.gradebook.runs import load_result
from ridgeline.gradebook.sets import GradedSet, graded_set
from ridgeline.gradebook.store import Gradebook
from ridgeline.reports.class_report import class_report
from ridgeline.reports.class_statistics import Written, written_statistics
from ridgeline.workflows.transactions import viewing

_OMITTED = {Status.UNREADABLE: "unreadable", Status.GRADER_FAULT: "with a grader fault"}


def report(course: Course, set_name: str, path: Path) -> None:
    page = _page(course, set_name, None)
    keep_out_of_git(course, path)
    write_whole(path, page.encode())


class LinkedReport(NamedTuple):
    html: str  # to go inside another page
    lists: dict[str, tuple[str, list[str]]]  # a title and students' keys, for each count


def linked_report(course: Course, set_name: str) -> LinkedReport:
    """Each count is a link to `students?count=ID`."""
    lists = {}

    def link(title: str, keys: list[str]) -> str:
        id = file_digest(ascii((title, keys)).encode())
        lists[id] = title, keys
        return f"students?count={id}"

    return LinkedReport(_page(course, set_name, link), lists)


def _page(course: Course, set_name: str, link: Callable[[str, list[str]], str] | None) -> str:
    with viewing(course) as book:
        graded = graded_set(book, set_name)
        everyone, counted = students(book, set_name), graded_submissions(book, set_name)
        handed_in = {each.id: each for each in counted.values()}  # a group's counts once
        results = [
            (everyone[each.student].key, load_result(book, each.run)) for each in handed_in.values()
        ]
        written = _written(book, graded, [each.student for each in handed_in.values()])
    papers = [(key, result) for key, result in results if result.status is Status.GRADED]
    if not papers:
        raise UserError(
            f"No submission to {set_name} has a score yet, so there is nothing to report. "
            f"Run `ridgeline grade {set_name} PATH`, and see what it lists."
        )
    omitted = {
        reason: [key for key, result in results if result.status is status]
        for status, reason in _OMITTED.items()
    }
    omitted["with no submission"] = [each.key for id, each in everyone.items() if id not in counted]
    papers.sort(key=lambda each: each[0])
    left_out = {reason: keys for reason, keys in omitted.items() if keys}
    return class_report(graded.title, papers, left_out, written, link)


def _written(book: Gradebook, graded: GradedSet, authors: list[int]) -> list[Written]:
    scored = [each for each in grades(book, graded.name, only=authors) if each.total is not None]
    return [
        written_statistics(name, rubric, answers)
        for name, rubric in Marks(book, graded, {}).rubrics.items()
        if (answers := {g.student.key: g.questions[name] for g in scored if name in g.questions})
    ]
