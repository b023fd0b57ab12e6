"""`report`: one page on how the class did."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ridgeline.checker.exam.results import Status
from ridgeline.common.errors import UserError
from ridgeline.common.files import file_digest, write_whole
from ridgeline.course.git import keep_out_of_git
from ridgeline.course.paths import Course
from ridgeline.gradebook.database import check_output
from ridgeline.gradebook.grades import graded_submissions, written_grades
from ridgeline.gradebook.people.students import students
from ridgeline.gradebook.runs import load_question_results
from ridgeline.gradebook.sets import graded_set
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission
from ridgeline.reports.class_report import class_report
from ridgeline.reports.class_statistics import Written, written_statistics
from ridgeline.workflows.transactions import viewing

_OMITTED = {Status.UNREADABLE: "unreadable", Status.GRADER_FAULT: "with a grader fault"}


def report(course: Course, set_name: str, path: Path) -> None:
    check_output(path)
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
        # A group's submission counts once, under its author's name if it counts for them.
        authors_last = sorted(counted, key=lambda id: counted[id].student == id)
        by_submission = {counted[id].id: id for id in authors_last}
        owners = {everyone[id].key: id for id in by_submission.values()}
        keys = sorted(owners)
        runs = (counted[owners[key]].run for key in keys)
        results = list(zip(keys, load_question_results(book, runs)))
        papers = [(key, result) for key, result in results if result.status is Status.GRADED]
        written = _written(book, set_name, {key: owners[key] for key, _ in papers}, counted)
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
    left_out = {reason: keys for reason, keys in omitted.items() if keys}
    return class_report(graded.title, papers, left_out, written, link)


def _written(
    book: Gradebook, set_name: str, owners: dict[str, int], counted: dict[int, Submission]
) -> list[Written]:
    by_student, rubrics = written_grades(
        book, set_name, {id: counted[id] for id in owners.values()}
    )
    by_key = {key: by_student[id] for key, id in owners.items()}
    return [
        written_statistics(name, rubric, answers)
        for name, rubric in rubrics.items()
        if (answers := {key: own[name] for key, own in by_key.items() if name in own})
    ]
