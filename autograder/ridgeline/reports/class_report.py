"""The class report: one page, with no script and nothing to fetch."""

import re
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ridgeline.checker.exam.results import Status
from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.common.text import printable
from ridgeline.course.paths import Course
from ridgeline.gradebook.groups import counted_submissions
from ridgeline.gradebook.people.students import students
from ridgeline.gradebook.runs import load_result
from ridgeline.gradebook.sets import graded_set
from ridgeline.reports import class_statistics as figures
from ridgeline.reports.folder import open_up_to_date
from ridgeline.sheets.cells import show_number

_OMITTED = {Status.UNREADABLE: "unreadable", Status.GRADER_FAULT: "with a grader fault"}


def write_class_report(course: Course, set_name: str, path: Path) -> None:
    with open_up_to_date(course) as book, book.transaction(write=False):
        title = graded_set(book, set_name).title
        everyone, counted = students(book, set_name), counted_submissions(book, set_name)
        handed_in = {each.id: each for each in counted.values()}  # a group's counts once
        results = [
            (everyone[each.student].key, load_result(book, each.run)) for each in handed_in.values()
        ]
    papers = [(key, result) for key, result in results if result.status is Status.GRADED]
    if not papers:
        raise UserError(
            f"No submission to {set_name} has a score yet, so there is nothing to report. "
            f"Run `ridgeline grade {set_name} PATH`, and see what it lists."
        )
    omitted = Counter(_OMITTED[each.status] for _, each in results if each.status in _OMITTED)
    omitted["with no submission"] = len(everyone.keys() - counted.keys())
    write_whole(
        path, class_report(title, sorted(papers, key=lambda each: each[0]), +omitted).encode()
    )


def class_report(title: str, papers: Sequence[figures.Paper], omitted: Mapping[str, int]) -> str:
    """`omitted` counts, by reason, the students who are in none of the figures."""
    questions = figures.questions(papers)
    named, unnamed = figures.wrong_answers(papers)
    scores = [result.total or 0.0 for _, result in papers]
    maximum = sum(question.max_points for question in questions)
    environment = Environment(
        loader=PackageLoader("ridgeline.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": show_number,
        "percent": _percent,
        "without_docstring": _without_docstring,
    }
    return environment.get_template("class_report.html").render(
        title=title,
        size=len(papers),
        omitted=omitted,
        maximum=maximum,
        mean=statistics.fmean(scores),
        quartiles=statistics.quantiles(scores, method="inclusive") if scores[1:] else scores * 3,
        bins=figures.histogram(scores, maximum),
        questions=questions,
        named=named,
        unnamed=unnamed,
        least_for_discrimination=figures.LEAST_FOR_DISCRIMINATION,
    )


def _without_docstring(code: str) -> str:
    """It is the stub's, and pushes the student's own lines out of sight."""
    return re.sub(r'(?s)\A(def [^"]*?:\n) +""".*?"""\n', r"\1", code)


def _percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"
