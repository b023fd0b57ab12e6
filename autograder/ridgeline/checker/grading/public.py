"""Grades answers on cases that the student may see."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

from ...common.text import in_words
from ..diagnosis.example import first_example
from ..diagnosis.explain import explain
from ..diagnosis.tested import explain_tests, failing_test
from ..exam.model import Cases, Exam, FunctionQuestion
from ..exam.results import Diagnosis, Outcome, Place, QuestionResult
from ..exam.tested import TestedQuestion
from ..scoring.compare import Comparison, compare
from ..scoring.short_answers import score_short_answer
from ..selection.plan import Cause
from ..session.session import Enough, Session
from ..testing.run import TestResult
from ..worker.calls import Reply
from ..worker.crashes import Crash
from .form import form_result

Coded = FunctionQuestion | TestedQuestion


class Work(Protocol):
    """A student's answers, ready to run: in a session's worker, or in their own kernel."""

    def missing(self, name: str, points: float) -> QuestionResult | None:
        """The result for an answer that is not there to be graded."""

    def annotate(self, result: QuestionResult, comparison: Comparison) -> QuestionResult:
        """Add to a function's result what only this kind of work knows."""

    def call(self, function: FunctionQuestion, cases: Cases, *, enough: Enough) -> Reply: ...
    def run_tests(self, question: TestedQuestion) -> list[TestResult]: ...
    def value(self, short_answer: str) -> dict[str, Any]: ...
    def login(self) -> str: ...
    def uses(self, function: str) -> Collection[str]: ...
    def stray_global(self, function: FunctionQuestion) -> Diagnosis | None: ...
    def trace(self, crash: Crash) -> list[Place]: ...
    def cause(self, name: str) -> Cause | None: ...


class Grading:
    """Runs, scores and explains each answer, once. Whatever it runs may be shown to the student."""

    def __init__(self, exam: Exam, work: Work) -> None:
        self._exam, self._work = exam, work
        self._results: dict[str, QuestionResult] = {}
        self._oddly_shaped: set[str] = set()  # functions that pass, but may trip up a caller
        self.shown_crashes: dict[str, Crash] = {}  # by function

    def results(self, names: Iterable[str]) -> dict[str, QuestionResult]:
        return {name: self.result(name) for name in names}

    def result(self, name: str) -> QuestionResult:
        if name not in self._results:
            self._results[name] = self._missing(name) or self._grade(name)
        return self._results[name]

    def _missing(self, name: str) -> QuestionResult | None:
        points = self._exam.automatic_points[name]
        if missing := self._work.missing(name, points):
            return missing
        if name in self._exam.tested and name in self._exam.variables:
            if not self._work.value(name):
                return QuestionResult(0.0, points, Outcome.UNATTEMPTED, f"{name} has no value.")
        return None

    def _grade(self, name: str) -> QuestionResult:
        exam, work = self._exam, self._work
        if name in exam.functions:
            return self._grade_function(exam.functions[name])
        if name in exam.tested:
            return self._grade_tested(exam.tested[name])
        return score_short_answer(exam.short_answers[name], work.value(name), work.login())

    def _grade_tested(self, question: TestedQuestion) -> QuestionResult:
        tests = self._work.run_tests(question)
        result = explain_tests(self._exam, question, tests)
        if result.outcome is not Outcome.PASSED:
            self._show_test(question, result, tests)
            self._blame_helpers(question, result)
        return result

    def _show_test(
        self, question: TestedQuestion, result: QuestionResult, public: list[TestResult]
    ) -> None:
        result.example = failing_test(public)
        first = next((each for each in public if not each.passed), None)
        if first and first.crash:
            self._show_crash(question.name, result, first.crash)

    def _grade_function(self, function: FunctionQuestion) -> QuestionResult:
        if self._exam.form_only and not function.hidden:
            reply = self._work.call(function, function.public, enough=lambda _: None)
            trace = self._work.trace(reply.crash) if reply.crash else []
            return replace(form_result(function, reply), trace=trace)
        comparison = run_cases(self._work, function)
        reply = comparison.reply
        if comparison.passed and not (
            reply.plain and reply.outputs.forms == comparison.cases.expected.forms
        ):
            self._oddly_shaped.add(function.name)
        suspicion = None if comparison.passed else self._work.stray_global(function)
        result = self._work.annotate(explain(self._exam, comparison, suspicion), comparison)
        if result.outcome not in (Outcome.PASSED, Outcome.GRADER_FAULT):
            self._follow_up(result, comparison)
        return result

    def _follow_up(self, result: QuestionResult, failure: Comparison) -> None:
        self._illustrate(result, failure)
        self._blame_helpers(failure.function, result)

    def _blame_helpers(self, question: Coded, result: QuestionResult) -> None:
        if failed := self._failed_helpers(question):
            # Any other diagnosis may be of the helper's mistake, and send the student astray.
            result.failed_helpers, result.properties = failed, []
            result.mistake = "mend_the_helper_first"
            fail = "fails" if len(failed) == 1 else "fail"
            result.hint = f"It calls {in_words(failed)}, which {fail} too: mend the helper first."
        elif odd := self._odd_helpers(question):
            result.notes.append(f"{odd_shape_note(odd)} Is that the trouble? Mend that first.")

    def _helpers(self, function: Coded) -> list[str]:
        """The declared helpers that this answer calls."""
        used = self._work.uses(function.name) if function.helpers else ()
        return [name for name in function.helpers if name in used]

    def _failed_helpers(self, function: Coded) -> list[str]:
        helpers = self._helpers(function)
        return [name for name in helpers if self.result(name).outcome is not Outcome.PASSED]

    def _odd_helpers(self, function: Coded) -> list[str]:
        return [name for name in self._helpers(function) if name in self._oddly_shaped]

    def _illustrate(self, result: QuestionResult, failure: Comparison) -> None:
        """Add the smallest failing case, and the lines that crashed on it."""
        result.example = first_example(failure, result.mistake)
        if crash := failure.reply.crash:
            self._show_crash(failure.function.name, result, crash)

    def _show_crash(self, name: str, result: QuestionResult, crash: Crash) -> None:
        self.shown_crashes[name] = crash
        result.trace = self._work.trace(crash)
        if result.outcome is Outcome.REFUSED or crash.kind == "TimeUp":
            return
        if not (cause := self._work.cause(crash.missing)):
            result.message += f" The error: {crash}"
            return
        result.message = f"It needs {crash.missing}, which never got its value: {account(*cause)}"
        result.trace += cause[1]
        if result.mistake == "undefined_name":
            result.mistake = "missing_global"
            result.hint = (
                f"The grader has none of your files or extra libraries. Can you do without "
                f"{crash.missing}, or mend the line that sets it?"
            )


def run_cases(work: Work | Session, function: FunctionQuestion) -> Comparison:
    compared = partial(compare, function, function.graded_cases)

    def enough(so_far: Reply) -> int | None:
        return compared(so_far).cases_until_nothing_is_earned()

    return compared(work.call(function, function.graded_cases, enough=enough))


def account(crash: Crash, trace: list[Place]) -> str:
    where = trace[-1].where if trace else "the line that sets it"
    return f"{where} " + ("ran out of time." if crash.kind == "TimeUp" else f"failed. {crash}")


def odd_shape_note(helpers: list[str]) -> str:
    return (
        f"It calls {in_words(helpers)}, whose result has the right numbers, but another shape or "
        "container than the docstring gives, such as a (p, 1) column for (p,)."
    )
