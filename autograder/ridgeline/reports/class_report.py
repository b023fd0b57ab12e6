"""The class report: one page, with no script and nothing to fetch."""

import statistics
from collections.abc import Callable, Mapping, Sequence

from ridgeline.reports import class_statistics as figures
from ridgeline.reports.templates import template

_MOST_GROUPS_SERVED = 20  # of one question's wrong answers with no name


def class_report(
    title: str,
    papers: Sequence[figures.Paper],
    omitted: Mapping[str, list[str]],
    written: Sequence[figures.Written] = (),
    link: Callable[[str, list[str]], str] | None = None,
) -> str:
    """`omitted` has, by reason, the students who are in none of the figures.

    `link` gives the address of a titled list of students, and makes this a part of a served page.
    """
    questions = figures.questions(papers)
    named, unnamed = figures.wrong_answers(papers)
    scores = [result.total or 0.0 for _, result in papers]
    maximum = sum(question.max_points for question in questions)
    return template("class_report.html").render(
        layout="part.html" if link else "base.html",
        link=link,
        most_groups=_MOST_GROUPS_SERVED if link else None,
        title=title,
        size=len(papers),
        omitted=omitted,
        maximum=maximum,
        mean=statistics.fmean(scores),
        quartiles=statistics.quantiles(scores, method="inclusive") if scores[1:] else scores * 3,
        bins=figures.histogram(scores, maximum, [student for student, _ in papers]),
        questions=questions,
        reteach=figures.to_reteach(named, unnamed),
        written=written,
        unnamed=unnamed,
        least_for_discrimination=figures.LEAST_FOR_DISCRIMINATION,
    )
