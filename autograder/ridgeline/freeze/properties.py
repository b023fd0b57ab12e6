"""Runs each property on the reference, and records the calls that it makes.

The grader later replays the property's code against a student's outputs on the same calls.
"""

import inspect
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np

from ridgeline.authoring import Arguments, QuestionSpec, location
from ridgeline.checker.exam.model import Case, CaseKind, Property
from ridgeline.checker.worker.arguments import fresh, identity, is_unchanged
from ridgeline.checker.worker.clock import Clock
from ridgeline.checker.worker.values import flatten, flatten_structured, rebuild
from ridgeline.common.errors import UserError
from ridgeline.common.text import clipped
from ridgeline.freeze.draw import is_valid, misfit, plain_arguments
from ridgeline.freeze.kinds import may_return_none, needs_structure

MOST_NUMBERS = 10**6
_TRIALS_WITH_NEW_CALLS = 3
_LARGEST_TRIED = 400  # numbers in the input


class NeedsStructure(Exception):
    """The solution gave a result that cannot be read as numbers by position."""


class Reference:
    """The solution's results, each worked out once."""

    def __init__(
        self, question: QuestionSpec, clock: Clock | None = None, structured: bool = False
    ) -> None:
        self.question, self.clock, self.structured = question, clock or Clock(), structured
        self._results: dict[Hashable, tuple[str, bytes]] = {}

    def flat(self, arguments: Arguments) -> tuple[str, bytes]:
        key = identity(arguments)
        if key not in self._results:
            self._results[key] = self._run(arguments)
        return self._results[key]

    def _run(self, arguments: Arguments) -> tuple[str, bytes]:
        question, copies = self.question, fresh(arguments)
        self.clock.allow(question.seconds)
        try:
            result = question.solution(*copies)
            result = list(result) if isinstance(result, Iterator) else result
            if not self.structured and needs_structure(question, arguments, result):
                raise NeedsStructure
            form, data = (flatten_structured if self.structured else flatten)(result, MOST_NUMBERS)
        finally:
            self.clock.stop()
        where = f"{location(question.solution)}: {question.name}"
        if any(
            new is not old and not is_unchanged(new, old) for new, old in zip(copies, arguments)
        ):
            raise UserError(f"{where} changes an argument. Work on a copy.")
        if result is None and not may_return_none(question.solution):
            found, remedy = "None", "Return a value, or add `| None` to the result's annotation"
        elif form.startswith("!") and self.structured:
            found, remedy = form[1:], "Return values of the kinds that docs/authoring.md lists"
        elif form.startswith("!"):
            found, remedy = form[1:], "Return numbers, or annotate the result as what it is"
        elif not np.isfinite(np.frombuffer(data)).all():
            found, remedy = "NaN or infinity", "Return finite numbers"
        else:
            return form, data
        raise UserError(
            f"{where} returned {found} for {_shown(arguments)}. {remedy}, "
            "or keep such inputs out with `valid`."
        )

    def __call__(self, *arguments: Any) -> Any:
        form, data = self.flat(plain_arguments(self.question, arguments))
        return rebuild(form, np.frombuffer(data))


def _shown(arguments: Arguments) -> str:
    return clipped(repr(tuple(fresh(arguments))))


class _Unusable(Exception):
    """The property made a call on which right answers may disagree, or one too many."""


def apply_property(
    reference: Reference,
    prop: Callable[..., Any],
    arguments: Arguments,
    may_call: Callable[[Arguments], bool],
) -> tuple[bool | None, list[Arguments]]:
    """The property's verdict on the reference (None where it does not apply), and its calls."""
    calls: list[Arguments] = []

    def recorded(*given: Any) -> Any:
        calls.append(plain_arguments(reference.question, given))
        if not may_call(calls[-1]):
            raise _Unusable
        return reference(*calls[-1])

    if problem := misfit(prop, 1 + len(arguments)):
        raise UserError(
            f"{location(prop)}: {prop.__name__} cannot be called ({problem}). Make it take the "
            f"function under test, and then the arguments of {reference.question.name}."
        )
    try:
        verdict = prop(recorded, *fresh(arguments))
    except _Unusable:
        return None, []
    if not isinstance(verdict, bool | np.bool_ | None):
        raise UserError(
            f"{location(prop)}: {prop.__name__} returned {verdict!r:.60}. "
            "Return True, False or None, for instance with close(...) or np.all(...)."
        )
    return (None if verdict is None else bool(verdict)), calls


def record_properties(reference: Reference, cases: list[Case]) -> list[Property]:
    """Adds to `cases` the further calls that the properties make."""
    question = reference.question
    positions = {identity(case.arguments): position for position, case in enumerate(cases)}
    starts = [position for position, case in enumerate(cases) if case.size <= _LARGEST_TRIED]
    # Only the first few trials may add cases, so begin with typical inputs, not the tiniest.
    starts = starts[len(starts) // 2 :] + starts[: len(starts) // 2]
    properties = []
    for prop in question.properties:
        text = " ".join((inspect.getdoc(prop) or "").partition("\n\n")[0].split())
        trials, new_trials_left = [], _TRIALS_WITH_NEW_CALLS

        def may_call(call: Arguments) -> bool:
            return identity(call) in positions or (new_trials_left > 0 and is_valid(question, call))  # noqa: B023

        for start in starts:
            verdict, calls = apply_property(reference, prop, cases[start].arguments, may_call)
            if verdict is False:
                raise UserError(
                    f"{location(prop)}: {prop.__name__} is false of the solution, for "
                    f"{_shown(cases[start].arguments)}. Mend the property or the solution."
                )
            if verdict:
                new = {identity(call): call for call in calls if identity(call) not in positions}
                new_trials_left -= bool(new)
                for key, call in new.items():
                    positions[key] = len(cases)
                    cases.append(Case(CaseKind.RELATED, f"a test of: {text}", call))
                trials.append([start, *(positions[identity(call)] for call in calls)])
        if not trials:
            raise UserError(
                f"{location(prop)}: {prop.__name__} applies to none of {question.name}'s cases. "
                "Make it return its verdict, add an edge that it applies to, or make sure that "
                "`valid` accepts its calls."
            )
        properties.append(Property(prop.__name__, text, trials))
    return properties
