"""A named mistake must earn nothing, unless its author calls it minor."""

from ridgeline.audit.findings import Findings
from ridgeline.authoring import Mistake
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.scoring.compare import compare
from ridgeline.checker.session.session import call_options
from ridgeline.checker.worker.calls import call_all
from ridgeline.checker.worker.clock import Clock


def check_part_marks(mistake: Mistake, exam: Exam, clock: Clock, findings: Findings) -> None:
    if mistake.minor:
        return
    function = exam.functions[mistake.of]
    cases = function.graded_cases
    # The frozen outputs leave out large cases, and do not say whether an argument changed.
    reply = call_all(mistake.function, clock=clock, **call_options(function, cases))
    comparison = compare(function, cases, reply)
    credit = comparison.credit(exam)
    if not credit or comparison.passed:  # one that passes has a complaint of its own
        return
    right = (comparison.right & cases.drawn).sum()
    findings.complain(
        mistake.declared_at,
        f"{mistake.name} earns part marks.",
        "If it is only a slip at an edge or a changed argument, add `minor=True` to its "
        f"`@mistake`. Otherwise draw `inputs` for {mistake.of} on which it is nearly always wrong.",
        f"It is right on {right} of the {cases.drawn.sum()} drawn hidden cases, "
        f"and earns {credit:.0%}.",
    )
