"""Names the mistake behind a failure. It chooses the hint, never the score."""

from functools import lru_cache

import numpy as np

from ..exam.model import Cases, FunctionQuestion
from ..exam.results import Diagnosis
from ..scoring.compare import Comparison, align, compare
from ..worker.calls import Reply
from ..worker.values import NOT_RUN, RAISED, Outputs

LEAST_CASES = 3  # fewer show no pattern
_MOST_CASES = 24
_SAMPLE = 12
AGREEMENT = 0.9  # a wrong method is often unstable, so a few cases may disagree


def same(actual: np.ndarray, target: np.ndarray) -> bool:
    if actual.squeeze().shape != target.squeeze().shape:
        return False
    error = np.abs(actual.ravel() - target.ravel())
    return bool(np.all(error <= 1e-4 * np.abs(target).max(initial=0) + 1e-9))


def spread(cases: list[int]) -> list[int]:
    """A sample of the cases, from the smallest to the largest."""
    return cases[:: -(-len(cases) // _MOST_CASES) or 1]


def sample_of(cases: list[int], count: int = _SAMPLE) -> list[int]:
    """At most `count` of the cases, evenly spaced."""
    return list(dict.fromkeys(cases[i * len(cases) // count] for i in range(count) if cases))


def named_mistake(comparison: Comparison) -> Diagnosis | None:
    """The set's named mistake whose outputs the student's match, across the cases."""
    function = comparison.function
    scores = {name: _agreement(comparison, name) for name in comparison.cases.mistakes}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    if not ranked or scores[ranked[0]] < AGREEMENT:
        return None
    if len(ranked) > 1 and scores[ranked[1]] == scores[ranked[0]]:
        return None  # a wrong hint is worse than none
    return Diagnosis(ranked[0], function.hints[ranked[0]])


def _agreement(comparison: Comparison, name: str) -> float:
    """Among the cases that either gets wrong, the share on which they give the same result."""
    function, actual = comparison.function, comparison.reply.outputs
    mistake = comparison.cases.mistakes[name]
    shows, comparable, raised = _profile(function, comparison.cases, name)
    telling = comparable & comparison.ran
    contested = (shows | ~comparison.right) & telling
    if (shows & ~comparison.right & telling).sum() < max(AGREEMENT * contested.sum(), 1):
        return 0.0
    same = same_results(function, actual, mistake) & shows & ~comparison.right
    if not (same & contested).any():
        return 0.0  # crashing on the same cases says too little about the cause
    same |= raised & np.array([form == RAISED for form in actual.forms])
    blank = _blank_cases(comparison.cases, name)
    if (shows & comparable & ~blank).any():
        contested &= ~(same & blank)  # a worse mistake of its kind would give those zeros too
    return float(same[contested].mean()) if contested.any() else 0.0


def is_blank(parts: list[np.ndarray]) -> bool:
    """Whether the largest part of a result is all zeros."""
    return bool(parts) and not max(parts, key=np.size).any()


@lru_cache(maxsize=1024)
def _blank_cases(cases: Cases, name: str) -> np.ndarray:
    outputs = cases.mistakes[name]
    measures = bool(np.any(outputs.numbers % 1))  # as an index or a count, 0 says as much as 1
    return np.array([measures and is_blank(outputs.parts(i)) for i in range(len(outputs.forms))])


def same_results(function: FunctionQuestion, actual: Outputs, target: Outputs) -> np.ndarray:
    """By case."""
    fits, numbers = align(function, actual, target)
    scale = np.abs(target.numbers) if function.structured else target.scale
    near = np.abs(numbers - target.numbers) <= 1e-4 * scale + 1e-8
    return np.asarray(fits & target.all_in_case(near))


@lru_cache(maxsize=1024)
def _profile(function: FunctionQuestion, cases: Cases, name: str) -> tuple[np.ndarray, ...]:
    """By case: whether the mistake shows, whether its result can be compared, whether it raised."""
    outputs = cases.mistakes[name]
    shows = ~compare(function, cases, Reply(outputs)).right
    ran = np.array([form != NOT_RUN for form in outputs.forms])
    raised = np.array([form == RAISED for form in outputs.forms])
    return shows, ran & outputs.all_in_case(np.isfinite(outputs.numbers)), raised
