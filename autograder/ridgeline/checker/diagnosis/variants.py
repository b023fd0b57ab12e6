"""Finds the variant that an answer behaves as: a helper's mistake, a changed argument, or a pair.

Only the public cases have variants, so the choice among so many says nothing of a hidden case.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import permutations
from typing import Any

import numpy as np

from ..exam.model import Exam, FunctionQuestion
from ..exam.results import Diagnosis
from ..exam.variants import Variants
from ..scoring.compare import Comparison
from ..worker.values import NOT_RUN, outline, split
from .named_mistakes import AGREEMENT, LEAST_CASES
from .shapes import TRANSPOSED, swapped
from .values import SQUARE_ROOT, SQUARED

_TOLERANCE = 2e-5
_MOST_SWAPPED = 3  # parts


@dataclass(frozen=True)
class Change:
    kind: type  # of the arguments that it applies to
    words: str
    apply: Callable[[Any, int], Any]  # to the argument, given the number of rows
    common: bool = False  # enough to be tried together with each mistake


CHANGES = {
    "doubled": Change(float, "twice as large", lambda x, _: 2 * x, common=True),
    "halved": Change(float, "half as large", lambda x, _: x / 2, common=True),
    "times_n": Change(float, "multiplied by the number of rows", lambda x, n: x * n, common=True),
    "times_2n": Change(
        float, "multiplied by twice the number of rows", lambda x, n: x * 2 * n, common=True
    ),
    "over_n": Change(float, "divided by the number of rows", lambda x, n: x / n),
    "over_2n": Change(float, "divided by twice the number of rows", lambda x, n: x / (2 * n)),
    "negated": Change(float, "of the opposite sign", lambda x, _: -x),
    "squared": Change(float, "squared", lambda x, _: x * x),
    "rooted": Change(float, "replaced by its square root", lambda x, _: np.sqrt(x)),
    "always_0": Change(float, "always 0", lambda *_: 0.0),
    "always_1": Change(float, "always 1", lambda *_: 1.0),
    "plus_1": Change(int, "one larger", lambda x, _: x + 1, common=True),
    "minus_1": Change(int, "one smaller", lambda x, _: x - 1, common=True),
    "centred": Change(np.ndarray, "centred first", lambda a, _: a - a.mean(axis=0)),
    "standardized": Change(
        np.ndarray, "standardized first", lambda a, _: (a - a.mean(axis=0)) / a.std(axis=0, ddof=1)
    ),
}


def change_name(parameter: str, change: str) -> str:
    return f"as_if_{parameter}_{change}"


@dataclass(frozen=True)
class Sketch:
    """One function's results on the sample, with each part summed to a single number."""

    sums: np.ndarray  # by case and part
    slack: np.ndarray  # how far the sum of the same result may be from it
    outlines: np.ndarray  # by case

    @classmethod
    def of(cls, function: FunctionQuestion, results: Sequence[list[np.ndarray]]) -> "Sketch":
        sums = np.full((len(results), len(function.returns) or 1), np.nan)
        slack, outlines = np.zeros_like(sums), np.zeros(len(results), np.uint16)
        free = [function.returns.index(name) for name in function.either_sign]
        for case, parts in enumerate(results):
            outlines[case] = _checksum(tuple(part.shape for part in parts))
            if parts and not function.returns:
                parts = [np.concatenate([part.ravel() for part in parts])]
            for position, part in enumerate(parts if len(parts) == sums.shape[1] else []):
                values, weights = part.ravel(), _weights(part.size)
                size = np.abs(values) @ weights
                sums[case, position] = size if position in free else values @ weights
                slack[case, position] = _TOLERANCE * size + 1e-9
        return cls(np.where(np.isfinite(sums), sums, np.nan), slack, outlines)

    def agrees(self, sketches: np.ndarray, outlines: np.ndarray) -> np.ndarray:
        """By variant and case, whether the results are the same."""
        near = np.abs(sketches - self.sums) <= self.slack
        return np.asarray(near.all(axis=-1) & (outlines == self.outlines))


@lru_cache(maxsize=1024)
def _weights(count: int) -> np.ndarray:
    return 2 + np.sin(np.arange(count) ** 2 + 1.0)  # uneven, so that the order counts


@lru_cache(maxsize=1024)
def _checksum(parts: tuple[tuple[int, ...], ...]) -> int:
    form = "".join(("x".join(map(str, shape)) or "n") + "," for shape in parts)
    return zlib.crc32(repr(outline(form or NOT_RUN)).encode()) % 2**16


def read_parts(form: str, numbers: np.ndarray, right_form: str) -> list[np.ndarray]:
    """A result's parts, cut as the right result is when its shape allows."""
    return split(right_form if outline(form) == outline(right_form) else form, numbers)


def behaves_as(
    exam: Exam, variants: Variants, comparison: Comparison, sample: Sequence[int]
) -> list[Diagnosis]:
    """The mistakes of the simplest variant that fits. `sample` says where its cases are."""
    function, actual = comparison.function, comparison.reply.outputs
    right_forms = comparison.cases.expected.forms
    results = [
        read_parts(actual.forms[case], actual.numbers[actual.span(case)], right_forms[case])
        for case in sample
    ]
    wrong, ran = ~comparison.right[sample], comparison.ran[sample]
    telling = wrong & np.array([_is_telling(parts) for parts in results])
    known = ~np.isnan(variants.sketches).any(axis=-1) & ran
    for slip, undo in _last_slips(function):
        sketch = Sketch.of(function, [undo(parts) for parts in results])
        agrees = sketch.agrees(variants.sketches, variants.outlines) & known
        fits = agrees.sum(axis=1) >= AGREEMENT * known.sum(axis=1)
        fits &= (agrees & telling).sum(axis=1) >= max(LEAST_CASES, wrong.sum() / 3)
        if fits.any():
            score = np.where(fits, agrees.sum(axis=1), 0)
            best = [variants.names[i] for i in np.flatnonzero(score == score.max())]
            found = [_diagnosis(exam, function, name) for name in _simplest(exam, best)]
            return _worded([*found, slip] if slip and found else found)
    return []


def _last_slips(
    function: FunctionQuestion,
) -> Iterator[tuple[Diagnosis | None, Callable[..., Any]]]:
    """What may have happened to a result on its way out, each with a way to undo it."""
    yield None, list
    if len(function.returns) <= _MOST_SWAPPED:
        for order in list(permutations(range(len(function.returns))))[1:]:
            yield swapped(function), partial(_in_order, order)
    yield TRANSPOSED, lambda parts: [part.T for part in parts]
    yield SQUARED, lambda parts: [np.sqrt(part) for part in parts]
    yield SQUARE_ROOT, lambda parts: [part * np.abs(part) for part in parts]


def _in_order(order: tuple[int, ...], parts: list[np.ndarray]) -> list[np.ndarray]:
    return [parts[i] for i in order] if len(parts) == len(order) else []


def _is_telling(parts: list[np.ndarray]) -> bool:
    """Many different mistakes give zeros, or the same small whole number."""
    largest = max(parts, key=np.size, default=np.zeros(1))
    return bool(np.any(largest % 1 > 1e-9)) or len(np.unique(largest)) > 3


def _simplest(exam: Exam, matches: list[tuple[str, ...]]) -> list[str]:
    """What the simplest matches have in common. An author's mistake says more than a change."""
    named = {name for function in exam.functions.values() for name in function.hints}
    ranks = {names: (len(names), len(set(names) - named)) for names in matches}
    for rank in sorted(set(ranks.values())):
        tied = [names for names in matches if ranks[names] == rank]
        if shared := [name for name in tied[0] if all(name in names for names in tied)]:
            return shared
    return []


def _diagnosis(exam: Exam, function: FunctionQuestion, name: str) -> Diagnosis:
    hints = {
        change_name(parameter, key): f"It acts as the right function would if {parameter} were "
        f"{change.words}. Follow {parameter} through your code: where does that happen?"
        for parameter in function.parameters
        for key, change in CHANGES.items()
    }
    for helper in function.helpers:
        for mistake, hint in exam.code[helper].hints.items():
            hints[mistake] = f"Where it does the work of {helper}: {hint}"
    return Diagnosis(name, (hints | function.hints)[name])


def _worded(found: list[Diagnosis]) -> list[Diagnosis]:
    """Two mistakes can cancel, or add up to a third, so the hint claims only the behaviour."""
    if len(found) == 1:
        openings = ["It behaves as if it had this mistake."]
    else:
        openings = [f"({number})" for number in range(1, len(found) + 1)]
        openings[:1] = [
            f"It behaves as if it had {len(found)} mistakes. Read each hint as if the rest "
            "were mended. (1)"
        ]
    return [
        Diagnosis(each.mistake, f"{opening} {each.hint}") for opening, each in zip(openings, found)
    ]
