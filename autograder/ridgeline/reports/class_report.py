"""The class report: one page, with no script and nothing to fetch."""

import statistics
from collections.abc import Mapping, Sequence

from ridgeline.reports import class_statistics as figures
from ridgeline.reports.templates import template


def class_report(
    title: str,
    papers: Sequence[figures.Paper],
    omitted: Mapping[str, int],
    written: Sequence[figures.Written] = (),
) -> str:
    """`omitted` counts, by reason, the students who are in none of the figures."""
    questions = figures.questions(papers)
    named, unnamed = figures.wrong_answers(papers)
    scores = [result.total or 0.0 for _, result in papers]
    maximum = sum(question.max_points for question in questions)
    return template("class_report.html").render(
        title=title,
        size=len(papers),
        omitted=omitted,
        maximum=maximum,
        mean=statistics.fmean(scores),
        quartiles=statistics.quantiles(scores, method="inclusive") if scores[1:] else scores * 3,
        bins=figures.histogram(scores, maximum),
        questions=questions,
        reteach=figures.to_reteach(named, unnamed),
        written=written,
        unnamed=unnamed,
        least_for_discrimination=figures.LEAST_FOR_DISCRIMINATION,
    )
