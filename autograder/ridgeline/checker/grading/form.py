"""The only check that an exam's bundle can make: that a function runs, and what form it returns."""

from dataclasses import replace

import numpy as np

from ..diagnosis.explain import refusal
from ..exam.model import Case, CaseKind, Cases, FunctionQuestion
from ..exam.results import Outcome, QuestionResult
from ..worker.calls import Reply
from ..worker.encoding import Table, builtin
from ..worker.values import Outputs, decoded, describe, is_structured, outline

_FORM_ONLY = "This is an exam, so only the form is checked, and not whether the values are right."
_KINDS = {
    "None": type(None),
    "text": str,
    "a dict": dict,
    "a Series or a DataFrame": Table,
    "a set": set | frozenset,
    "a list, a tuple or an array": list | tuple | np.ndarray,
}
_OR = ", or "


def with_forms_only(function: FunctionQuestion) -> FunctionQuestion:
    """Three of its public inputs, and nothing of their results but the form."""
    public, expected = function.public, function.public.expected
    usual = np.flatnonzero(public.drawn).tolist() or [
        i for i, case in enumerate(public.cases) if case.kind is not CaseKind.RELATED
    ]
    chosen = sorted({usual[0], usual[len(usual) // 2], usual[-1]})
    if function.structured:
        # Which of its kinds a case has, such as text or None, may be the very answer.
        kinds = _OR.join(sorted({_kind(expected, i) for i in range(len(public.cases))}))
        # The limit on the size of a result follows the length of its form.
        form = f"=0:{kinds}".ljust(2 ** (public.largest_result // 16).bit_length())
        blank = Outputs([form] * len(chosen), np.empty(0))
    else:
        count = int(np.diff(expected.starts)[chosen].sum())
        blank = Outputs([expected.forms[i] for i in chosen], np.zeros(count))
    cases = [Case(CaseKind.DRAWN, "", public.cases[i].arguments) for i in chosen]
    return replace(function, hints={}, public=Cases(cases, blank, blank.numbers, {}, []))


def form_result(function: FunctionQuestion, reply: Reply) -> QuestionResult:
    """As with a short answer, the right form passes with no points yet."""
    outcome, message = Outcome.PASSED, "It runs, and its result has the right form."
    if reply.crash and reply.crash.barred:
        outcome, message = Outcome.REFUSED, refusal(reply.crash.barred)
    elif reply.stop in ("time", "memory"):
        outcome = Outcome.TIMED_OUT if reply.stop == "time" else Outcome.CRASHED
        message = f"It ran out of {reply.stop}."
    elif reply.crash:
        outcome, message = Outcome.CRASHED, f"It stops with an error: {reply.crash}"
    elif misfit := _misfit(function.public.expected, reply.outputs):
        outcome, message = Outcome.WRONG, misfit
    points = None if outcome is Outcome.PASSED else 0.0
    return QuestionResult(points, function.points, outcome, f"{message.rstrip('.')}. {_FORM_ONLY}")


def _misfit(expected: Outputs, actual: Outputs) -> str:
    for case, (right, got) in enumerate(zip(expected.forms, actual.forms)):
        if is_structured(right):
            wanted, found = right.partition(":")[2].rstrip(), _kind(actual, case)
            if found not in wanted.split(_OR):
                return f"It should give {wanted}, but gives {found}."
        elif got.startswith("!") or outline(got) != outline(right):
            return f"On one input it should give {describe(right)}, but gives {describe(got)}."
    return ""


def _kind(outputs: Outputs, case: int) -> str:
    if not is_structured(outputs.forms[case]):
        return describe(outputs.forms[case])
    value = builtin(decoded(outputs, case))
    named = (words for words, kind in _KINDS.items() if isinstance(value, kind))
    return next(named, "a single value")
