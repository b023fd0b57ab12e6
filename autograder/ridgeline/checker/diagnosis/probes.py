"""Changes an input, and sees whether the result responds as the right one does.

An answer is compared only with itself, so one fault shows whatever others there are.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..exam.model import FunctionQuestion
from ..exam.results import Diagnosis
from .named_mistakes import LEAST_CASES

Arguments = tuple[Any, ...]
Parts = list[np.ndarray]

STILL, MOVED = 1e-5, 1e-3  # changes, as shares of a part's largest entry
_SMALLEST_SCALE = 1e-6


@dataclass(frozen=True)
class Probe:
    name: str
    change: Callable[[Arguments], Arguments]
    # For a part that responds and should not, with {} for its name.
    needless: Diagnosis
    # For a result that should respond and does not.
    lacking: Diagnosis | None = None
    # Applied to each part of the first result, before it is compared with the second.
    convert: Callable[[np.ndarray, Arguments], np.ndarray] = lambda part, _: part


def probe_inputs(function: FunctionQuestion, sample: Sequence[int]) -> list[Arguments]:
    """Every other one has smaller numbers, since too strong a penalty leaves only zeros."""
    inputs = [function.public.cases[case].arguments for case in sample]
    inputs[1::2] = [tuple(a / 50 if type(a) is float else a for a in each) for each in inputs[1::2]]
    return inputs


def nudged(arguments: Arguments) -> Arguments:
    """Nearly the same input. A result that responds to this would respond to any probe."""
    return tuple(a + 1e-12 * np.sin(a) if _is_floats(a) else a for a in arguments)


def _is_floats(argument: Any) -> bool:
    return isinstance(argument, np.ndarray) and argument.dtype == float and argument.ndim in (1, 2)


def probes(function: FunctionQuestion) -> list[Probe]:
    """Those that suit the arguments. A fault that shows on one may show on later ones too."""
    columns = list(zip(*(case.arguments for case in function.public.cases)))
    arrays = [i for i, values in enumerate(columns) if all(map(_is_floats, values))]
    numbers = [i for i, values in enumerate(columns) if {*map(type, values)} == {float}]
    # The data are the arrays that have an entry for each row of the first.
    data = [i for i in arrays if [*map(len, columns[i])] == [*map(len, columns[arrays[0]])]]
    names = function.parameters
    by_rows = data and np.any(function.public.expected.numbers % 1)  # an index may count rows
    return [
        *([_reversing(data)] if by_rows else []),
        *(_centring(i, names[i]) for i in reversed(data)),
        *(each for i in data for each in _scaling(i, names[i], columns[i][0].ndim)),
        *(_doubling(i, names[i]) for i in numbers),
        *([_repeating(data)] if by_rows else []),
        *(_repeating_and_doubling(data, i, names[i]) for i in numbers if by_rows),
    ]


def _at(positions: list[int], change: Callable[[Any], Any], arguments: Arguments) -> Arguments:
    return tuple(change(a) if i in positions else a for i, a in enumerate(arguments))


def _reversing(data: list[int]) -> Probe:
    needless = (
        "Your {} changes when the rows come in reverse order, and it should not. Where does their "
        "order get in? Look for steps taken row by row, rows left out, or a sign left to an SVD."
    )
    change = partial(_at, data, lambda a: a[::-1].copy())
    return Probe("rows reversed", change, Diagnosis("depends_on_row_order", needless))


def _centring(position: int, name: str) -> Probe:
    needless = (
        f"Your {{}} changes when {name} is centred before the call, and it should not. Where does "
        f"the mean of {name} get in? Look at where it is used uncentred, at the axis of each mean, "
        "and at whether an intercept is due, and is fitted free of any penalty."
    )
    lacking = (
        f"Your result stays the same when {name} is centred before the call, and it should not. "
        f"Where is the mean of {name} lost? Should it be taken out at all, or put back afterwards?"
    )
    return Probe(
        f"{name} centred",
        partial(_at, [position], lambda a: a - a.mean(axis=0)),
        Diagnosis("depends_on_mean", needless),
        Diagnosis("mean_lost", lacking),
    )


def _scaling(position: int, name: str, axes: int) -> Iterator[Probe]:
    def per_unit(part: np.ndarray, arguments: Arguments) -> np.ndarray:
        """A part that has a weight for each column, as it should be in the new units."""
        sd = arguments[position].std(axis=0)
        return np.asarray(part * sd if part.size == sd.size > 1 else np.nan)

    def probe(key: str, needless: str, lacking: str) -> Probe:
        lacking += f" If you rescale {name} yourself, does the docstring ask for that?"
        return Probe(
            f"{name} {key}",
            partial(_at, [position], lambda a: a / a.std(axis=0)),
            Diagnosis("depends_on_units", needless),
            Diagnosis("scale_lost", lacking),
        )

    what = f"each column of {name}" if axes == 2 else name
    when = f"when {what} is divided by its standard deviation before the call"
    if axes == 2:
        needless = (
            f"Your {{}} should only change its units {when}, but it does otherwise. Are the "
            "columns standardized where they should be, and is the result taken back again?"
        )
        lacking = f"Your result only changes its units {when}, and it should do more."
        yield replace(probe("in other units", needless, lacking), convert=per_unit)
    needless = (
        f"Your {{}} changes {when}, and it should not. Where should the units of {name} be "
        "divided out?"
    )
    yield probe("scaled", needless, f"Your result stays the same {when}, and it should not.")


def _doubling(position: int, name: str) -> Probe:
    needless = f"Your {{}} changes when {name} is doubled, and it should not. How does it get in?"
    lacking = f"Your result stays the same when {name} is doubled. Where should {name} come in?"
    return Probe(
        f"{name} doubled",
        partial(_at, [position], lambda x: 2 * x),
        Diagnosis("depends_on_argument", needless),
        Diagnosis("argument_has_no_effect", lacking),
    )


def _repeating(data: list[int]) -> Probe:
    needless = (
        "Your {} changes when every row is given twice, and it should not. Where does the number "
        "of rows get in? Look for a sum where a mean is due, or n mixed with n − 1."
    )
    lacking = (
        "Your result stays the same when every row is given twice, and it should not. What makes "
        "the number of rows cancel? Compare with the docstring each term that you divide or "
        "multiply by a count, or by a sum over the rows."
    )
    return Probe(
        "rows repeated",
        partial(_at, data, lambda a: np.concatenate([a, a])),
        Diagnosis("depends_on_row_count", needless),
        Diagnosis("row_count_cancels", lacking),
    )


def _repeating_and_doubling(data: list[int], position: int, name: str) -> Probe:
    """A penalty keeps its weight against twice the rows."""
    repeated, doubled = _repeating(data).change, _doubling(position, name).change
    needless = (
        f"Your {{}} changes when every row is given twice and {name} is doubled, and it should "
        f"not. Is {name} weighed against the rest as in the docstring? Check each sum or mean "
        "over the rows, each divisor and each power."
    )
    return Probe(
        f"rows repeated and {name} doubled",
        lambda arguments: doubled(repeated(arguments)),
        Diagnosis("depends_on_row_count", needless),
    )


def responses(
    function: FunctionQuestion,
    before: Sequence[Parts],
    after: Sequence[Parts],
    inputs: Sequence[Arguments] = (),
    probe: Probe | None = None,
) -> np.ndarray:
    """By case and part, how far the result moved. It is NaN where that cannot be said."""
    found = np.full((len(before), len(function.returns) or 1), np.nan)
    free = [function.returns.index(name) for name in function.either_sign]
    for case, results in enumerate(zip(before, after)):
        first, second = (named_parts(function, each) for each in results)
        for position, (old, new) in enumerate(zip(first, second)):
            old = probe.convert(old, inputs[case]) if probe else old
            if old.shape == new.shape and old.size:
                old, new = (abs(old), abs(new)) if position in free else (old, new)
                scale = max(abs(old).max(), abs(new).max(), _SMALLEST_SCALE)
                found[case, position] = abs(old - new).max() / scale
    return found


def named_parts(function: FunctionQuestion, parts: Parts) -> Parts:
    """A flat array for each of the things that the function returns, or none."""
    if parts and not function.returns:
        return [np.concatenate([part.ravel() for part in parts])]
    return [part.ravel() for part in parts] if len(parts) == len(function.returns) else []


def needless_response(
    function: FunctionQuestion, probe: Probe, right: np.ndarray, got: np.ndarray
) -> Diagnosis | None:
    for name, due, seen in zip(function.part_names, right.T, got.T):
        never_moves = (due < STILL).sum() >= 2 * LEAST_CASES and not (due >= STILL).any()
        if never_moves and ((due < STILL) & (seen > MOVED)).sum() >= LEAST_CASES:
            return replace(probe.needless, hint=probe.needless.hint.format(name))
    return None


def lacking_response(
    probe: Probe, right: np.ndarray, got: np.ndarray, telling: np.ndarray
) -> Diagnosis | None:
    """`telling` marks the cases with fractions in them: zeros and indices often stay by chance."""
    known = ~np.isnan(right)
    still = ((got < STILL) | ~known).all(axis=1)
    shows = still & telling & (right > MOVED).any(axis=1)
    return probe.lacking if shows.sum() >= LEAST_CASES and not (got >= STILL).any() else None
