"""An author's tests must pass right answers, and notice wrong ones."""

from pathlib import Path

from ridgeline.audit.findings import Findings
from ridgeline.authoring import Mistake, location
from ridgeline.checker.diagnosis.tested import explain_tests
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Outcome
from ridgeline.checker.exam.tested import TestedQuestion
from ridgeline.checker.session.session import Session
from ridgeline.checker.testing.run import in_this_process, run_tests
from ridgeline.checker.worker.clock import Clock
from ridgeline.freeze.suite import Suite
from ridgeline.freeze.tested import first_failure, run_mistake


def check_right_answer(
    path: Path, question: TestedQuestion, session: Session, findings: Findings, public: bool
) -> None:
    for with_public_seed in (False, True)[: 1 + public]:
        results = run_tests(question, session.testing, public=with_public_seed)
        for failed in (each for each in results if not each.passed):
            findings.complain(
                path,
                f"its {question.name} fails the test {failed.test.name}.",
                "If it is wrong, mend it. If it is right, make the test allow for it.",
                "\n".join([first_failure(results), *map(str, session.setup.failures.values())]),
            )
            return


def check_tested_mistake(
    mistake: Mistake, exam: Exam, suite: Suite, clock: Clock, findings: Findings
) -> None:
    findings.mistakes += 1
    question = exam.tested[mistake.of]
    results = run_mistake(mistake, question, suite, clock, public=False)
    result = explain_tests(exam, question, results)
    if result.outcome is Outcome.PASSED or 0 < result.max_points == result.points:
        remedy = f"Give {mistake.of} a test with points that it fails. If it is right, remove it."
        findings.complain(mistake.declared_at, f"{mistake.name} loses no marks.", remedy)
    elif result.mistake != mistake.name:
        findings.complain(
            mistake.declared_at,
            f"{mistake.name} is not recognized, so its hint would not be shown.",
            "Make it finish, and give the same values on each run. If another mistake of "
            f"{mistake.of} fails in the same way, merge the two.",
            first_failure(results),
        )


def check_doing_nothing(
    question: TestedQuestion, suite: Suite, clock: Clock, findings: Findings
) -> None:
    """A test that only forbids something, or that asserts nothing, gives its points away."""
    idle = {name: _idle(suite.solution[name]) for name in question.names}
    results = run_tests(question, in_this_process(suite.solution | idle, clock))
    for result, function in zip(results, suite.tested[question.name].tests):
        if result.share and result.test.points:
            findings.complain(
                location(function),
                f"{result.test.name} gives marks for an answer that does nothing.",
                "Make it assert that a result is right too, or give it 0 points.",
            )


def _idle(right: object) -> object:
    def nothing(*_: object, **__: object) -> None:
        return None

    if isinstance(right, type):
        return type(
            "Idle", (), {name: nothing for name, each in vars(right).items() if callable(each)}
        )
    return nothing if callable(right) else object()
