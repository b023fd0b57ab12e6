"""Runs a student's function with some of its expressions replaced.

In the code that `install` is given, each expression `e` has become
`_rl_edited(site) if site in _rl_edits else _rl_seen(site, e)`.
"""

import contextlib
import marshal
import sys
from functools import lru_cache
from typing import Any

import numpy as np

from .arguments import fresh

RUNNER = "<edits>"  # what a request calls it; no function of a student's can have this name
# The kinds of value, as `survey` reports them.
OTHER, INTEGER, NUMBER, VECTOR, MATRIX, LIST = 1, 2, 3, 4, 5, 6
_TIGHT_TOLERANCE = 1e-13
_NUMBERS_PER_STEP = 100  # a large array counts for more


class _OutOfSteps(BaseException):
    """Not an Exception, so that `except Exception` in a student's loop lets it through."""


class Runner:
    def __init__(self) -> None:
        self._edits: dict[int, str] = {}
        self._kinds: dict[int, int] = {}
        self._steps_left = sys.maxsize  # a step is one expression evaluated

    def __call__(self, action: str, *arguments: Any) -> Any:
        try:
            return getattr(self, action)(*arguments)
        except (Exception, _OutOfSteps):
            return None
        finally:
            self._edits.clear()
            self._steps_left = sys.maxsize

    def install(self, code: bytes) -> float:
        names = vars(sys.modules["__main__"])
        names.update(_rl_edits=self._edits, _rl_edited=self._edited, _rl_seen=self._seen)
        exec(marshal.loads(code), names)
        return 1.0

    def run(self, name: str, edit: dict[int, str], steps: int, arguments: tuple[Any, ...]) -> Any:
        self._edits.update(edit)
        self._steps_left = steps
        return vars(sys.modules["__main__"])[name](*fresh(arguments))

    def survey(self, name: str, sites: int, steps: int, arguments: tuple[Any, ...]) -> np.ndarray:
        """The steps that a call takes, and then each site's kind, or 0 if it gave no value."""
        self._kinds.clear()
        with contextlib.suppress(Exception):  # what ran before an error may have caused it
            self.run(name, {}, steps, arguments)
        kinds = [self._kinds.get(site, 0) for site in range(sites)]
        return np.array([steps - self._steps_left, *kinds], float)

    def _seen(self, site: int, value: Any) -> Any:
        self._steps_left -= 1 + (
            value.size // _NUMBERS_PER_STEP if type(value) is np.ndarray else 0
        )
        if self._steps_left < 0:
            raise _OutOfSteps
        if site not in self._kinds:
            self._kinds[site] = _kind(value)
        return value

    def _edited(self, site: int) -> Any:
        frame = sys._getframe(1)
        names = {**frame.f_globals, **frame.f_locals, **_FOR_EDITS}
        return self._seen(site, eval(_compiled(self._edits[site]), names))


@lru_cache(maxsize=64)
def _compiled(text: str) -> Any:
    return compile(text, "<edit>", "eval")


def _kind(value: Any) -> int:
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        return INTEGER
    if isinstance(value, float):
        return NUMBER
    if isinstance(value, list):
        return LIST
    return {0: NUMBER, 1: VECTOR, 2: MATRIX}.get(getattr(value, "ndim", -1), OTHER)


def _tighter(tolerance: Any) -> Any:
    return min(tolerance, _TIGHT_TOLERANCE) if isinstance(tolerance, float) else tolerance


def _longer(rounds: Any) -> Any:
    return max(5 * rounds, 1000) if isinstance(rounds, int) else rounds


_FOR_EDITS = {"_np": np, "_tighter": _tighter, "_longer": _longer}
