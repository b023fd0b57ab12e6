"""Applies `skip` and `points` to a frozen exam, so that neither draws any case again."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ridgeline.checker.exam.model import KINDS, Exam, FunctionQuestion, Written
from ridgeline.checker.exam.tested import TestedQuestion
from ridgeline.common.errors import UserError
from ridgeline.common.text import nearest
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.fingerprint import digest


def cut(exam: Exam, problem_set: ProblemSet) -> Exam:
    skip, points = problem_set.settings.skip, problem_set.settings.points
    if not skip and not points:
        return exam
    path, names = problem_set.settings_file, list(exam.questions)
    for key, listed in ("skip", skip), ("points", points):
        for name in listed:
            if name not in names:
                raise UserError(
                    f"{path}, {key}: there is no question {name!r}. {nearest(name, names)}"
                )
    if set(skip) == set(names):
        raise UserError(f"{path} skips every question. Keep at least one.")
    for name in exam.written:
        if points.get(name) == 0 and name not in skip:
            raise UserError(f"{path}: give {name} points above 0, or list it in skip.")
    worth: dict[str, Any] = {
        kind: {name: _worth(each, points.get(name)) for name, each in getattr(exam, kind).items()}
        for kind in KINDS
    }
    exam = only(replace(exam, **worth), set(names) - set(skip))
    for name, taken in taken_by_tests(exam):
        raise UserError(
            f"{path}: the tests of {name} take {taken}. Skip {name} too, or keep {taken} for "
            "0 points."
        )
    graded = sorted(exam.automatic_points.items()), sorted(exam.written)
    return replace(exam, digest=digest((exam.digest, graded)))


def only(exam: Exam, names: Collection[str]) -> Exam:
    """The exam that asks these questions, and skips its others."""
    asked: dict[str, Any] = {
        kind: {name: each for name, each in getattr(exam, kind).items() if name in names}
        for kind in KINDS
    }
    others = {name: each for name, each in exam.questions.items() if name not in names}
    return replace(exam, **asked, skipped=exam.skipped | others)


def taken_by_tests(exam: Exam) -> list[tuple[str, str]]:
    """Each tested question that cannot run without a skipped one, with that one."""
    return [
        (name, helper)
        for name, each in exam.tested.items()
        for helper in each.helpers
        if helper in exam.skipped and not each.needs.isdisjoint(exam.with_skipped.names_of(helper))
    ]


def self_contained(exam: Exam) -> Exam:
    """With no trace of the skipped questions, not even as helpers."""
    functions = {name: _without_skipped(each, exam) for name, each in exam.functions.items()}
    barred_in = {name: each for name, each in exam.barred_in.items() if name in exam.code}
    tested = {name: replace(each, helpers=_asked(each, exam)) for name, each in exam.tested.items()}
    return replace(exam, functions=functions, tested=tested, barred_in=barred_in, skipped={})


def _without_skipped(function: FunctionQuestion, exam: Exam) -> FunctionQuestion:
    gone = [exam.with_skipped.code[name] for name in function.helpers if name in exam.skipped]
    if not gone:
        return function
    mistakes = {name for helper in gone for name in helper.hints}
    if variants := function.public.variants:
        kept = [i for i, names in enumerate(variants.names) if mistakes.isdisjoint(names)]
        variants = replace(
            variants,
            names=[variants.names[i] for i in kept],
            sketches=variants.sketches[kept],
            outlines=variants.outlines[kept],
        )
    public = replace(function.public, variants=variants)
    return replace(function, helpers=_asked(function, exam), public=public)


def _asked(question: FunctionQuestion | TestedQuestion, exam: Exam) -> tuple[str, ...]:
    return tuple(name for name in question.helpers if name not in exam.skipped)


def _worth(question: Any, points: float | None) -> Any:
    if points is None:
        return question
    if not isinstance(question, Written):
        return replace(question, points=points)
    # Rounding the running total keeps the items' sum at the question's points.
    rubric, total, before = {}, 0.0, 0.0
    for comment, each in question.rubric.items():
        total += each
        after = round(total * points / question.points, 2)
        rubric[comment], before = round(after - before, 2), after
    return replace(question, points=before, rubric=rubric)
