"""Diagnoses for results that are matched by their structure, and not as numbers by position."""

from collections import Counter

from ..exam.results import Diagnosis
from ..scoring.compare import Comparison
from ..scoring.structure import Mismatch, paired
from ..worker.values import RAISED, decoded, is_structured
from .named_mistakes import spread
from .shapes import MISSING_RETURN

_HINTS = {
    "missing_return": MISSING_RETURN.hint,
    "wrong_kind_of_result": "What it returns is not the kind of value that the docstring asks "
    "for. Print it: is something extra, missing, or nested one level too deep?",
    "wrong_keys": "Its keys are not the right ones. Is one missing, extra, or spelt differently?",
    "wrong_labels": "Its columns or row labels are not the right ones. Print `.columns` and "
    "`.index`: which does the docstring ask for?",
    "wrong_length": "It gives too many items, or too few. Which should be kept, and which not?",
    "wrong_order": "The rows are in another order. Which comes first?",
}


def structure_pattern(comparison: Comparison) -> Diagnosis | None:
    """The kind of difference that most of the wrong cases show."""
    cases = spread(comparison.wrong)
    mistake, count = Counter(mistake_on(comparison, case) for case in cases).most_common(1)[0]
    return Diagnosis(mistake, _HINTS[mistake]) if mistake and 2 * count > len(cases) else None


def mistake_on(comparison: Comparison, case: int) -> str | None:
    actual = comparison.reply.outputs
    if not is_structured(actual.forms[case]):
        return None if actual.forms[case] == RAISED else "wrong_kind_of_result"
    if (got := decoded(actual, case)) is None:
        return "missing_return"
    try:
        paired(decoded(comparison.cases.expected, case), got, comparison.function.ordered)
    except Mismatch as mismatch:
        return mismatch.mistake
    return None
