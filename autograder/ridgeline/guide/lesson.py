"""All that the guide knows of one set, and the glossary of several."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from ridgeline.checker.exam.model import Exam, FunctionQuestion, ShortAnswer, Written
from ridgeline.checker.exam.tested import TestedQuestion
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.guide import outline
from ridgeline.guide.slides import Slide, slides
from ridgeline.release.hints import read_hints
from ridgeline.release.leaks.scan import find_leaks
from ridgeline.release.needs import lesson_images
from ridgeline.release.notebook import solution_sources
from ridgeline.release.solutions import solved_lesson


@dataclass(frozen=True)
class Question:
    name: str
    points: float
    kind: str


@dataclass(frozen=True)
class Lesson:
    """What students may see. Their pages are given nothing else."""

    name: str
    title: str
    opening: str
    aims: list[str]
    time: str
    questions: list[Question]  # in the lesson's order
    slides: list[Slide]
    images: dict[str, bytes]

    @property
    def points(self) -> float:
        return sum(each.points for each in self.questions)

    @property
    def sections(self) -> list[tuple[str, list[Slide]]]:
        return [(name, list(run)) for name, run in groupby(self.slides, lambda each: each.section)]


@dataclass(frozen=True)
class Keys:
    """What only staff may see."""

    exam: Exam
    code: dict[str, str]
    hints: dict[str, list[str]]


@dataclass(frozen=True)
class Entry:
    term: str
    definition: str
    lesson: Lesson
    slide: int

    @property
    def letter(self) -> str:
        return _key(self.term)[:1].upper()


_KINDS = {
    FunctionQuestion: "Function",
    TestedQuestion: "Tested answer",
    ShortAnswer: "Short answer",
    Written: "Written",
}


def read_lesson(problem_set: ProblemSet, exam: Exam) -> Lesson:
    notebook = solved_lesson(problem_set, exam)
    _require_no_leaks(problem_set, exam)
    tags = (cell.metadata.ridgeline for cell in notebook.cells)
    in_order = (exam.questions[tag.question] for tag in tags if tag.role == "answer")
    opening = outline.opening(notebook)
    return Lesson(
        name=exam.name,
        title=exam.title,
        opening=opening,
        aims=outline.aims(opening),
        time=outline.time_needed(opening),
        questions=[Question(each.name, each.points, _KINDS[type(each)]) for each in in_order],
        slides=[] if exam.form_only else slides(outline.points(notebook)),  # they show its results
        images=lesson_images(notebook, problem_set, exam),
    )


def read_keys(problem_set: ProblemSet, exam: Exam) -> Keys:
    return Keys(exam, solution_sources(problem_set, exam), read_hints(problem_set, exam))


def glossary(lessons: Iterable[Lesson]) -> list[Entry]:
    """In alphabetical order, each term from the lesson that first defines it."""
    entries: dict[str, Entry] = {}
    for lesson in lessons:
        for slide in lesson.slides:
            for point in slide.points:
                for term in point.terms:
                    entries.setdefault(_key(term), Entry(term, point.text, lesson, slide.number))
    return [entries[key] for key in sorted(entries)]


def _key(term: str) -> str:
    """The same for "Score", "scores" and "the scores"."""
    words = " ".join(re.findall(r"[^\W_]+", term.casefold()))
    return words.removeprefix("the ").removesuffix("s")


def _require_no_leaks(problem_set: ProblemSet, exam: Exam) -> None:
    paths = [path for path in (problem_set.lesson, problem_set.course.notation) if path.is_file()]
    if leaks := find_leaks({str(path): path.read_bytes() for path in paths}, problem_set, exam):
        raise UserError(
            f"The guide was not written, because {leaks[0]}, which students must not get. "
            "Take it out, and try again."
        )
