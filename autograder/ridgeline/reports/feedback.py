"""One student's feedback, as a page that stands alone. It holds nothing meant for staff."""

from dataclasses import replace
from functools import lru_cache

import msgspec
from markupsafe import Markup

from ridgeline.checker.display import question_html
from ridgeline.checker.exam.results import QuestionResult
from ridgeline.gradebook.grades import Grade
from ridgeline.gradebook.runs import load_packed_result
from ridgeline.gradebook.sets import GradedSet
from ridgeline.gradebook.store import Gradebook
from ridgeline.reports.templates import template


def feedback_page(
    book: Gradebook, graded: GradedSet, grade: Grade, *, as_part: bool = False
) -> str:
    """`as_part` is for showing it inside another page."""
    result = load_packed_result(book, grade.submission.run) if grade.submission else None
    return template("feedback.html").render(
        title=graded.title,
        prompts={each.name: each.prompt for each in graded.questions},
        grade=grade,
        written=result.written if result else {},
        notes=result.notes if result else [],
        blocks={
            name: _block(name, bytes(each), question.points, question.max_points)
            for name, each in (result.questions if result else {}).items()
            if (question := grade.questions.get(name))
        },
        layout="part.html" if as_part else "base.html",
    )


@lru_cache(256)
def _block(name: str, result: bytes, points: float | None, most: float) -> Markup:
    """Most of a class has the same few results, and rendering is most of a page's cost."""
    decoded = msgspec.json.decode(result, type=QuestionResult)
    return Markup(question_html(name, replace(decoded, points=points, max_points=most)))
