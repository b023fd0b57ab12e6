"""Applies each property to the outputs that the worker sent, to explain a failure."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..exam.model import Exam, Property
from ..exam.results import PropertyResult
from ..scoring.compare import Comparison
from ..worker.arguments import fresh
from ..worker.values import is_structured, rebuild

_MOST_TRIALS = 10


def check_properties(exam: Exam, comparison: Comparison) -> list[PropertyResult]:
    """Each property's verdict. One that the outputs give no way to try is left out."""
    results = []
    for each in comparison.cases.properties:
        held = bool(comparison.right.all()) or _holds(
            exam.property_functions[each.name], each, comparison
        )
        if held is not None:
            results.append(PropertyResult(each.claim, held))
    return results


def _holds(check: Callable[..., Any], recorded: Property, comparison: Comparison) -> bool | None:
    fits, right = comparison.fits.tolist(), comparison.right.tolist()
    if comparison.function.structured:  # a wrong integer or string can be tried too
        fits = list(map(is_structured, comparison.reply.outputs.forms))
    usable = [trial for trial in recorded.trials if all(fits[case] for case in trial[1:])]
    # The reference satisfies the property, so a trial with only right outputs does too.
    doubtful = [trial for trial in usable if not all(right[case] for case in trial[1:])]
    stride = -(-len(doubtful) // _MOST_TRIALS) or 1
    if not all(_replay(check, trial, comparison) for trial in doubtful[::stride]):
        return False
    return True if 2 * len(usable) > len(recorded.trials) else None


def _replay(check: Callable[..., Any], trial: list[int], comparison: Comparison) -> bool:
    """Run the property's code, answering its calls with what the student's function returned."""
    expected, actual = comparison.cases.expected, comparison.reply.outputs
    calls = iter(trial[1:])

    def student(*_: object) -> Any:
        case = next(calls)
        if not comparison.fits[case]:
            return rebuild(actual.forms[case], actual.numbers[actual.span(case)])
        return rebuild(expected.forms[case], comparison.numbers[expected.span(case)])

    try:
        with np.errstate(all="ignore"):
            verdict = check(student, *fresh(comparison.cases.cases[trial[0]].arguments))
    except Exception:
        return False  # values so wrong that the property cannot even be computed
    return verdict is None or bool(verdict)
