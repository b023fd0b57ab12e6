"""A named mistake must be recognized, and earn nothing unless it is minor. Nor may a constant."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ridgeline.audit.findings import Findings
from ridgeline.authoring import Mistake
from ridgeline.checker.diagnosis.explain import explain
from ridgeline.checker.exam.model import Exam, FunctionQuestion
from ridgeline.checker.exam.results import Outcome
from ridgeline.checker.scoring.compare import Comparison, compare
from ridgeline.checker.session.session import call_options
from ridgeline.checker.worker.calls import Reply, call_all
from ridgeline.checker.worker.clock import Clock
from ridgeline.checker.worker.values import Outputs, is_structured


def check_mistake(mistake: Mistake, exam: Exam, clock: Clock, findings: Findings) -> None:
    findings.mistakes += 1
    function = exam.functions[mistake.of]
    public, hidden = (
        compare(
            function,
            cases,
            call_all(mistake.function, clock=clock, **call_options(function, cases)),
        )
        for cases in (function.public, function.graded_cases)
    )
    _check_recognized(mistake, exam, {"public": public, "hidden": hidden}, findings)
    if not mistake.minor and not hidden.passed and (credit := hidden.credit(exam)):
        drawn = hidden.cases.drawn
        findings.complain(
            mistake.declared_at,
            f"{mistake.name} earns part marks.",
            "If it is only a slip at an edge or a changed argument, add `minor=True` to its "
            f"`@mistake`. Otherwise draw `inputs` for {mistake.of} on which it is nearly always "
            "wrong.",
            f"It is right on {(hidden.right & drawn).sum()} of the {drawn.sum()} drawn hidden "
            f"cases, and earns {credit:.0%}.",
        )


def _check_recognized(
    mistake: Mistake, exam: Exam, comparisons: dict[str, Comparison], findings: Findings
) -> None:
    for audience, comparison in comparisons.items():
        result, reply = explain(exam, comparison), comparison.reply
        if result.outcome is Outcome.PASSED or 0 < result.max_points == result.points:
            fault = f"{mistake.name} loses no marks."
            remedy = f"Give {mistake.of} an edge on which it shows. If it is right, remove it."
        elif result.mistake != mistake.name:
            fault = f"{mistake.name} is not recognized, so its hint would not be shown."
            remedy = _remedy(mistake, reply)
        else:
            continue
        seen = f"On the {audience} cases: {result.message or 'it passes them all.'}"
        named = f" It was taken for {result.mistake}." if result.mistake else ""
        findings.complain(mistake.declared_at, fault, remedy, f"{seen}{named}\n{reply.crash or ''}")
        return


def _remedy(mistake: Mistake, reply: Reply) -> str:
    if reply.stop:
        return "Make it finish quickly, for instance by capping its loop."
    outputs = reply.outputs
    if not (np.isfinite(outputs.numbers).any() or any(map(is_structured, outputs.forms))):
        return "Its numbers are all that identifies it, so make it return some, or remove it."
    return (
        f"If another mistake of {mistake.of} gives the same outputs, merge the two. "
        "Otherwise add small cases on which it gives a finite, wrong result of its own."
    )


def check_constants(
    function: FunctionQuestion, declared_at: str, exam: Exam, findings: Findings
) -> None:
    cases = function.graded_cases
    if not function.points or not function.parameters:
        return
    for guess, outputs in _guesses(cases.expected):
        if compare(function, cases, Reply(outputs)).credit(exam):
            findings.complain(
                declared_at,
                f"{function.name} gives marks for always returning {guess}.",
                "Vary `inputs` and `small`, so that no one result is right on most of them."
                if cases.drawn.any()
                else "Add a case with another result.",
            )
            return


def _guesses(expected: Outputs) -> Iterator[tuple[str, Outputs]]:
    results = Counter(
        (form, expected.numbers[expected.span(case)].tobytes())
        for case, form in enumerate(expected.forms)
    )
    yield "the same result", Outputs.join([results.most_common(1)[0][0]] * len(expected.forms))
    if is_structured(expected.forms[0]):  # its forms hold part of the answer
        return
    for guess, value in ("zeros", 0.0), ("ones", 1.0):
        yield guess, Outputs(expected.forms, np.full(len(expected.numbers), value))
