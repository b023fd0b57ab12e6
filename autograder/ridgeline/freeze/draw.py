"""Draws a question's inputs from its Hypothesis strategies."""

import contextlib
import inspect
import tempfile
from collections.abc import Hashable, Iterator
from functools import cache
from typing import Any
from unittest import mock

import hypothesis
import numpy as np
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Unsatisfiable
from hypothesis.internal.conjecture.providers import HypothesisProvider

from ridgeline.authoring import Arguments, Function, Inputs, QuestionSpec
from ridgeline.checker.exam.model import Case, CaseKind
from ridgeline.checker.worker.arguments import fresh, identity
from ridgeline.common.errors import UserError
from ridgeline.freeze.kinds import stored_argument

DRAWS_PER_EDGE = 2
_ATTEMPTS_PER_CASE = 40


class _Enough(BaseException):
    """Ends a Hypothesis run early, without its being taken for a failing test."""


@contextlib.contextmanager
def steady_draws() -> Iterator[None]:
    """Make the draws depend on the strategy and the seed alone, and leave no .hypothesis folder.

    Hypothesis mixes in constants from every local module that is imported, and has no setting
    against it.
    """
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(HypothesisProvider, "_maybe_draw_constant", _no_constant, create=True),
    ):
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


def _no_constant(*_: Any, **__: Any) -> None:
    return None


@cache
def misfit(function: Function, count: int) -> str:
    """Why `function` cannot take `count` arguments; empty when it can."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError as error:
        return str(error)
    return ""


def plain_arguments(question: QuestionSpec, arguments: Any) -> Arguments:
    """Arguments as a case keeps them."""
    if not isinstance(arguments, tuple):
        raise UserError(
            f"{question.declared_at}: an input must be a tuple of arguments, even of one, not "
            f"{type(arguments).__name__}. Use st.tuples(...), or return (X,)."
        )
    if problem := misfit(question.solution, len(arguments)):
        raise UserError(
            f"{question.declared_at}: a call gives {question.name} {len(arguments)} argument(s), "
            f"which does not fit its signature ({problem}). Give one for each parameter."
        )
    return tuple(stored_argument(question, *each) for each in enumerate(arguments))


def is_valid(question: QuestionSpec, arguments: Arguments) -> bool:
    if question.valid is None:
        return True
    if problem := misfit(question.valid, len(arguments)):
        raise UserError(
            f"{question.declared_at}: `valid` cannot be called ({problem}). "
            f"Make it take the arguments of {question.name}."
        )
    return bool(question.valid(*fresh(arguments)))


def draw_cases(
    question: QuestionSpec, seed: str, taken: set[Hashable], *, hidden: bool = False
) -> list[Case]:
    """The question's cases, smallest first. No drawn one is in `taken`, which gains them all."""

    def draw(strategy: Inputs, count: int, what: str, avoid: set[Hashable]) -> list[Arguments]:
        found = _draw(question, strategy, count, f"{seed} {question.name} {what}", avoid)
        if len(found) < count:
            raise UserError(
                f"{question.declared_at}: {what} gave only {len(found)} of {count} different, "
                "valid inputs. Widen the strategy, or loosen `valid`."
            )
        return found

    fixed = [
        Case(CaseKind.KNOWN, k.source, plain_arguments(question, k.arguments))
        for k in question.known
    ]
    aimed = []
    for label, edge in [*question.edges.items(), *(question.hidden.items() if hidden else ())]:
        if isinstance(edge, tuple):
            fixed.append(Case(CaseKind.EDGE, label, plain_arguments(question, edge)))
        else:
            drawn = draw(edge, DRAWS_PER_EDGE, f"the edge {label!r}", set())
            aimed += [Case(CaseKind.EDGE, label, each) for each in drawn]
    for case in fixed:
        if not is_valid(question, case.arguments):
            raise UserError(
                f"{question.declared_at}: `valid` rejects the case {case.label!r}, so right "
                "answers may disagree on it. Change the case or leave it out."
            )
    taken.update(identity(case.arguments) for case in fixed)

    if question.inputs is None:
        return sorted([*fixed, *aimed], key=_effort)
    small = (
        draw(question.small, question.draws // 4, "`small`", taken)
        if question.small is not None
        else []
    )
    others = draw(question.inputs, question.draws - len(small), "`inputs`", taken)
    by_hand = [Case(CaseKind.DRAWN, "a small input", each) for each in small]
    rest = [*fixed, *aimed, *(Case(CaseKind.DRAWN, "a random input", each) for each in others)]
    return sorted(by_hand, key=_effort) + sorted(rest, key=_effort)


def _effort(case: Case) -> tuple[int, int]:
    """Fewer numbers first, and then rounder ones."""
    digits = sum(len(repr(np.ravel(argument)[:30].tolist())) for argument in case.arguments)
    return case.size, digits


def _draw(
    question: QuestionSpec, strategy: Inputs, count: int, seed: str, avoid: set[Hashable]
) -> list[Arguments]:
    found: list[Arguments] = []
    calls = 0

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count * _ATTEMPTS_PER_CASE,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        derandomize=False,  # Hypothesis turns this on by itself in CI
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(drawn: Any) -> None:
        nonlocal calls
        calls += 1
        arguments = plain_arguments(question, drawn)
        # The first example is the simplest, and the same for every seed.
        if calls > 1 and identity(arguments) not in avoid and is_valid(question, arguments):
            avoid.add(identity(arguments))
            found.append(arguments)
        if len(found) == count:
            raise _Enough

    with contextlib.suppress(_Enough, Unsatisfiable):
        collect()
    return found
