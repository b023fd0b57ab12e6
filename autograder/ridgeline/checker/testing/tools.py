"""What an author's test can call. `ridgeline.authoring` offers these."""

import contextlib
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..exam.close import close
from ..scoring.structure import Mismatch, paired
from ..worker.encoding import Handle, encode
from .link import Raised, Remote, link_of

FALSE_ALARM = 1e-9  # the chance that `same_distribution` says no to a right sample
_LEAST_SAMPLE = 100


def assert_same(actual: Any, expected: Any, *, ordered: bool = False) -> None:
    """Match a value as a function's result is matched, and name the first difference."""

    def handle(part: Any) -> Handle | None:
        return (
            vars(part)["handle"]
            if isinstance(part, Remote)
            else part
            if isinstance(part, Handle)
            else None
        )

    right, got = (
        encode(each, handle=handle).decode(pandas=False, handles=lambda same: same)
        for each in (expected, actual)
    )
    try:
        pairs = paired(right, got, ordered)
    except Mismatch as mismatch:
        raise AssertionError(str(mismatch)) from None
    for pair in pairs:
        if not abs(pair.got - pair.right) <= 1e-5 * pair.scale + 1e-9:
            raise AssertionError(f"{pair.place} should be {pair.right:.8g}, but is {pair.got:.8g}.")


@contextlib.contextmanager
def raises(kind: type[Exception] | str, match: str = "") -> Iterator[None]:
    """The student's code must raise this error. Give one of their own classes by its name."""
    name = kind if isinstance(kind, str) else kind.__name__
    try:
        yield
    except Raised as error:
        if name not in error.classes:
            raise
        if not re.search(match, str(error)):
            raise AssertionError(f"The message of the {name} should match {match!r}.") from None
    else:
        raise AssertionError(f"It should raise {name}, but raises nothing.")


@contextlib.contextmanager
def replaced(function: Any, name: str, *value: Any) -> Iterator[None]:
    """Meanwhile the student's `function` finds `value` under the global `name`, or else nothing."""
    put_back = link_of(function).ask("replace", "replace", function, name, *value)
    try:
        yield
    finally:
        put_back()


def same_distribution(sample: ArrayLike, reference: ArrayLike) -> bool:
    """Whether two samples of independent numbers may come from one distribution.

    By the Dvoretzky–Kiefer–Wolfowitz inequality, which holds for every distribution, it is wrongly
    false less than once in a billion. The larger the samples, the smaller a difference it finds.
    """
    first, second = (np.sort(np.asarray(each, float).ravel()) for each in (sample, reference))
    if min(len(first), len(second)) < _LEAST_SAMPLE or not np.isfinite(first).all():
        return False
    allowed = sum(math.sqrt(math.log(4 / FALSE_ALARM) / (2 * len(x))) for x in (first, second))
    rounding = 1e-9 * np.abs(second).max()  # so that it does not split a tie

    def lead(ahead: np.ndarray, behind: np.ndarray) -> float:
        below = np.searchsorted(behind, ahead + rounding, side="right") / len(behind)
        return float(np.max(np.arange(1, len(ahead) + 1) / len(ahead) - below))

    return max(lead(first, second), lead(second, first)) <= allowed


@dataclass(frozen=True)
class Plot:
    """What one axes shows. Each array has a row for each (x, y)."""

    title: str
    xlabel: str
    ylabel: str
    xscale: str
    yscale: str
    legend: list[str]
    lines: list[np.ndarray]
    points: np.ndarray  # every marker, from `scatter` or from `plot`
    bars: np.ndarray  # the middle and the height of each, from `bar` or `hist`


def drawn(function: Any, /, *arguments: Any, **keywords: Any) -> list[Plot]:
    """Call the student's function, and give what it draws: a Plot for each axes with data."""
    plots = link_of(function).ask("draw", "draw", function, *arguments, **keywords)
    return [Plot(**each) for each in plots]


TOOLS = {
    each.__name__: each for each in (assert_same, close, drawn, raises, replaced, same_distribution)
}
