"""Turns the results of a question's tests into its outcome, its points and why."""

import ast
import textwrap
from collections.abc import Sequence

from ...common.text import counted
from ..exam.model import Exam
from ..exam.results import Diagnosis, Example, Outcome, PropertyResult, QuestionResult
from ..exam.tested import Failures, TestedQuestion
from ..testing.run import TestResult, failures
from ..worker.calls import Stop
from .errors import error_pattern
from .explain import STOPPED, name_mistakes, refusal

UNTESTED = "It has only hidden tests, which run when it is graded."


def explain_tests(
    exam: Exam, question: TestedQuestion, results: Sequence[TestResult], *, public: bool = False
) -> QuestionResult:
    """Everything but the example and the trace. It holds no text that a test or a student made."""
    points, failed = question.points, [each for each in results if not each.passed]
    if not results:
        return QuestionResult(None, points, Outcome.PASSED, UNTESTED)
    weight = sum(each.test.points for each in results)
    scale = points / sum(test.points for test in question.tests) if weight else 0.0
    claims = [
        PropertyResult(_claim(each, scale if question.hidden else 0), each.passed)
        for each in results
    ]
    if not failed:
        return QuestionResult(points, points, Outcome.PASSED, properties=claims)
    crashes = [each.crash for each in failed if each.crash]
    if barred := [crash.barred for crash in crashes if crash.barred in exam.barred]:
        return QuestionResult(0.0, points, Outcome.REFUSED, refusal(barred[0]))
    earned = round(scale * sum(each.share * each.test.points for each in results), 6)
    message = f"It fails {len(failed)} of {counted(len(results), 'test')}."
    result = QuestionResult(earned, points, Outcome.WRONG, message, properties=claims)
    if stop := next((each.stop for each in failed if each.stop), None):
        result.outcome = Outcome.TIMED_OUT if stop is Stop.TIME else Outcome.CRASHED
        result.message += f" {STOPPED[stop]}"
        return result
    found = _named_mistake(question, failures(results), public)
    if len(crashes) == len(failed):
        result.outcome = Outcome.CRASHED
        found = found or error_pattern(crashes[0])
    name_mistakes(result, [found] if found else [])
    return result


def _claim(result: TestResult, scale: float) -> str:
    points = round(scale * result.test.points, 6)
    if not points or result.passed:
        return result.test.claim
    return f"{result.test.claim} ({result.share * points:g} of {counted(points, 'point')})"


def _named_mistake(question: TestedQuestion, found: Failures, public: bool) -> Diagnosis | None:
    """It fails each of the mistake's tests at the same line, and the first on the same value."""

    def fits(known: Failures) -> bool:
        first = next(iter(known))
        lines = all(name in found and found[name][0] == line for name, (line, _) in known.items())
        return lines and found[first] == known[first]

    mistakes = (question.public if public else question.hidden or question.public).mistakes
    names = [name for name, known in mistakes.items() if fits(known)]
    if len(names) > 1:
        names = [name for name in names if mistakes[name] == found]
    return Diagnosis(names[0], question.hints[names[0]]) if len(names) == 1 else None


def failing_test(results: Sequence[TestResult]) -> Example | None:
    """The first that failed, with its code."""
    for each in results:
        if not each.passed:
            source = each.test.source
            node = ast.parse(source).body[-1]
            assert isinstance(node, ast.FunctionDef)
            first = node.body[bool(ast.get_docstring(node))]
            code = textwrap.dedent("\n".join(source.split("\n")[first.lineno - 1 :])).rstrip()
            return Example(f"the test {each.test.name}", code, "", "", each.account)
    return None
