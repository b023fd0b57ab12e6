"""Decides, outside the worker, which outputs are right and what they earn."""

import contextlib
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..exam.model import Cases, Exam, FunctionQuestion
from ..worker.calls import Reply, Stop
from ..worker.values import NOT_RUN, Outputs, decoded, is_structured, outline, split
from .structure import Mismatch, paired

MOST_DECIMALS = 8
_ROUNDING_WITNESSES = 12


def align(
    function: FunctionQuestion, actual: Outputs, target: Outputs
) -> tuple[np.ndarray, np.ndarray]:
    """Whether each case has the target's shape, and the actual numbers laid out like the target's.

    Cases of another shape are filled with NaN. Columns whose sign is free take the target's.
    A structured result has the target's shape when all but its floats match.
    """
    if function.structured:
        return _align_structured(actual, target, function.ordered)
    fits = np.array(
        [
            t[0] != "!" and (a == t or outline(a) == outline(t))
            for a, t in zip(actual.forms, target.forms)
        ]
    )
    if fits.all():
        numbers = actual.numbers.astype(float)
    else:
        numbers = np.full(len(target.numbers), np.nan)
        numbers[fits[target.case_of]] = actual.numbers[fits[actual.case_of]]
    free = [function.returns.index(name) for name in function.either_sign]
    for case in np.flatnonzero(fits).tolist() if free else ():
        ours = split(target.forms[case], numbers[target.span(case)])
        for position, theirs in enumerate(target.parts(case)):
            if position in free:
                ours[position] *= np.where((ours[position] * theirs).sum(axis=0) < 0, -1, 1)
    return fits, numbers


def _align_structured(
    actual: Outputs, target: Outputs, ordered: bool
) -> tuple[np.ndarray, np.ndarray]:
    fits, numbers = np.zeros(len(target.forms), bool), np.full(len(target.numbers), np.nan)
    for case, (got, right) in enumerate(zip(actual.forms, target.forms)):
        if not (is_structured(got) and is_structured(right)):
            continue
        if got == right:
            fits[case], numbers[target.span(case)] = True, actual.numbers[actual.span(case)]
        elif np.isfinite(target.numbers[target.span(case)]).all():
            with contextlib.suppress(Mismatch):
                pairs = paired(decoded(target, case), decoded(actual, case), ordered)
                fits[case], numbers[target.span(case)] = True, [pair.got for pair in pairs]
    return fits, numbers


@dataclass(frozen=True, eq=False)
class Comparison:
    function: FunctionQuestion
    cases: Cases
    reply: Reply
    fits: np.ndarray  # by case: the shape is right
    numbers: np.ndarray  # the student's, laid out like the expected ones
    close: np.ndarray  # by number
    right: np.ndarray  # by case
    rounded: bool

    @property
    def passed(self) -> bool:
        return bool(self.right.all()) and not self.reply.changed and not self.reply.stop

    @cached_property
    def ran(self) -> np.ndarray:
        return np.array([form != NOT_RUN for form in self.reply.outputs.forms])

    @cached_property
    def wrong(self) -> list[int]:
        return [] if self.right.all() else np.flatnonzero(~self.right & self.ran).tolist()

    def cases_until_nothing_is_earned(self) -> int | None:
        """How many cases it took to show that the rest cannot matter, if they have."""
        drawn, missed = self.cases.drawn, self.ran & ~self.right
        lost = 2 * np.cumsum(drawn & missed) >= drawn.sum() if drawn.any() else missed
        return int(lost.argmax()) + 1 if lost.any() else None

    @property
    def allowance_used(self) -> float:
        """The largest error, as a share of what is allowed there."""
        error = np.abs(self.numbers - self.cases.expected.numbers)
        return float(np.max(error / np.maximum(self.cases.allowance, 1e-30), initial=0))

    def parts(self, case: int) -> list[np.ndarray]:
        expected = self.cases.expected
        return split(expected.forms[case], self.numbers[expected.span(case)])

    def credit(self, exam: Exam) -> float:
        """The share of the question's points that these outputs earn."""
        if self.reply.stop is Stop.TIME or self.rounded:
            return 0.0
        most = exam.changed_argument_credit if self.reply.changed else 1.0
        if self.right.all() and not self.reply.stop:
            return most
        drawn = np.flatnonzero(self.right & self.cases.drawn).tolist()
        expected = self.cases.expected
        numbers = self.numbers + 0.0  # which makes one answer of -0.0 and 0.0
        answers = {numbers[expected.span(case)].tobytes() for case in drawn}
        forms = {expected.forms[case] for case in drawn if self.function.structured}
        # A constant that happens to be right half the time is still no answer.
        if 2 * len(drawn) > self.cases.drawn.sum() and max(len(answers), len(forms)) > 1:
            return min(most, exam.edge_credit)
        return 0.0


def compare(function: FunctionQuestion, cases: Cases, reply: Reply) -> Comparison:
    expected = cases.expected
    with np.errstate(all="ignore"):
        fits, numbers = align(function, reply.outputs, expected)
        close = np.abs(numbers - expected.numbers) <= cases.allowance
        rounded = False
        for witnesses in _long_numbers(cases):
            # Rounding to many decimals hides inside the allowance, but leaves its own mark.
            seen = witnesses[close[witnesses]]
            if len(seen) >= _ROUNDING_WITNESSES and all(
                (np.round(numbers[each], MOST_DECIMALS) == numbers[each]).all()
                for each in (seen[:2], seen)
            ):
                close[witnesses], rounded = False, True
    right = fits & expected.all_in_case(close)
    return Comparison(function, cases, reply, fits, numbers, close, right, rounded)


@lru_cache(maxsize=128)
def _long_numbers(cases: Cases) -> list[np.ndarray]:
    """For each part of the result, where the right value plainly has more than MOST_DECIMALS."""
    expected = cases.expected
    values = expected.numbers
    long = (np.abs(values - np.round(values, MOST_DECIMALS)) > 1e-9) & (np.abs(values) < 1e3)
    return [np.flatnonzero(long & (expected.part_of == part)) for part in range(4)]
