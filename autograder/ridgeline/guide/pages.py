"""The guide's pages, and the staff copy's. Each is one file that fetches nothing."""

from collections.abc import Mapping, Sequence
from typing import Any

from nbformat import NotebookNode

from ridgeline.guide.lesson import Keys, Lesson, glossary
from ridgeline.guide.markup import as_html, as_inline_html
from ridgeline.reports.class_statistics import Paper, wrong_answers
from ridgeline.reports.templates import template

MARK = '<meta name="generator" content="Ridgeline guide">'


def student_pages(lessons: Sequence[Lesson], notation: str) -> dict[str, str]:
    """By file name."""
    return {
        "index.html": _page("syllabus", lessons=lessons),
        "glossary.html": _page("glossary", entries=glossary(lessons), notation=notation),
        **{f"{each.name}-slides.html": _page("slides", lesson=each) for each in lessons},
    }


def staff_pages(
    lessons: Sequence[Lesson], keys: Mapping[str, Keys], papers: Mapping[str, Sequence[Paper]]
) -> dict[str, str]:
    """By file name. `papers` has an entry for each set that has been graded."""
    pages = {"index.html": _page("staff", lessons=lessons, papers=papers)}
    for lesson in lessons:
        graded = papers.get(lesson.name, ())
        pages[f"{lesson.name}-notes.html"] = _page(
            "notes",
            lesson=lesson,
            keys=keys[lesson.name],
            size=len(graded),
            commonest=wrong_answers(graded)[0],
        )
    return pages


def solutions_page(title: str, notebook: NotebookNode, images: Mapping[str, bytes]) -> str:
    return _page("solutions", title=title, cells=notebook.cells, images=images)


def _page(name: str, **values: Any) -> str:
    page = template(f"guide/{name}.html")
    return page.render(values, mark=MARK, markdown=as_html, inline=as_inline_html)
