"""Runs each property on the reference, and records the calls that it makes.

The grader later replays the property's code against a student's outputs on the same calls.
"""

import inspect
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from ridgeline.authoring import Arguments, QuestionSpec, location
from ridgeline.checker.exam.model import Case, CaseKind, Property
from ridgeline.checker.worker.clock import Clock
from ridgeline.checker.worker.values import flatten, rebuild
from ridgeline.common.errors import UserError
from ridgeline.freeze.draw import identity, is_valid, misfit, plain_arguments

MOST_NUMBERS = 10**6
_TRIALS_WITH_NEW_CALLS = 3
_LARGEST_TRIED = 400  # numbers in the input


class Reference:
    """The solution's results, each worked out once."""

    def __init__(self, question: QuestionSpec, clock: Clock | None = None) -> None:
        self.question, self.clock = question, clock or Clock()
        self._results: dict[Hashable, tuple[str, bytes]] = {}

    def flat(self, arguments: Arguments) -> tuple[str, bytes]:
        key = identity(arguments)
        if key not in self._results:
            copies = tuple(a.copy() if isinstance(a, np.ndarray) else a for a in arguments)
            self.clock.allow(self.question.seconds)
            try:
                form, data = flatten(self.question.solution(*copies), MOST_NUMBERS)
            finally:
                self.clock.stop()
            where = f"{location(self.question.solution)}: {self.question.name}"
            if identity(copies) != key:
                raise UserError(f"{where} changes an argument. Work on a copy.")
            if not data or not np.isfinite(np.frombuffer(data)).all():
                found = form[1:] if form.startswith("!") else "an empty or non-finite result"
                raise UserError(
                    f"{where} returned {found} for {arguments!r:.300}. Return finite numbers, "
                    "or keep such inputs out with `valid`."
                )
            self._results[key] = form, data
        return self._results[key]

    def __call__(self, *arguments: Any) -> Any:
        form, data = self.flat(plain_arguments(self.question, arguments))
        return rebuild(form, np.frombuffer(data))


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
        verdict = prop(recorded, *(a.copy() if isinstance(a, np.ndarray) else a for a in arguments))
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
                    f"{cases[start].arguments!r:.400}. Mend the property or the solution."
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
