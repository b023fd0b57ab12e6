"""A saved notebook's answers, running in a session."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ..diagnosis.explain import refusal
from ..exam.model import Cases, FunctionQuestion
from ..exam.results import Diagnosis, Doubt, Outcome, Place, QuestionResult
from ..exam.tested import TestedQuestion
from ..scoring.compare import Comparison
from ..selection.plan import Cause, RunPlan
from ..session.session import Enough, Session
from ..testing.run import TestResult, run_tests
from ..worker.calls import Reply
from ..worker.crashes import Crash
from .doubts import doubt_from, unfinished
from .public import account


class SessionWork:
    def __init__(self, plan: RunPlan, session: Session) -> None:
        self.plan, self.session, self._setup = plan, session, session.setup
        self.doubts: dict[str, Doubt] = {}  # by question

    def missing(self, name: str, points: float) -> QuestionResult | None:
        if any(each.starter for each in self.plan.names.bound_by(name)):
            return QuestionResult(0.0, points, Outcome.UNATTEMPTED, f"{name} is still the stub.")
        if name in self._setup.defined or self.value(name):
            return None
        if (problem := self.plan.typed_login.problem(name)) and self.plan.names.binders[name]:
            return QuestionResult(0.0, points, Outcome.WRONG, problem)
        if name in self.session.program.short_answers and (half_done := self._half_done(name)):
            self.doubts[name] = doubt = unfinished(name, half_done)
            outcome = Outcome.TIMED_OUT if half_done[0].kind == "TimeUp" else Outcome.CRASHED
            return QuestionResult(0.0, points, outcome, doubt.evidence, trace=half_done[1])
        if not (cause := self.cause(name)):
            if name in self.session.program.short_answers:
                return None
            message = f"{name} is still the stub, or there is no function of that name."
            return QuestionResult(0.0, points, Outcome.UNATTEMPTED, message)
        crash, trace = cause
        if crash.barred:
            return QuestionResult(0.0, points, Outcome.REFUSED, refusal(crash.barred), trace=trace)
        outcome = Outcome.TIMED_OUT if crash.kind == "TimeUp" else Outcome.CRASHED
        message = f"{name} never got its value: {account(crash, trace)}"
        result = QuestionResult(0.0, points, outcome, message, trace=trace)
        if crash.kind in ("SyntaxError", "IndentationError", "TabError"):
            result.mistake = "syntax_error"
            result.hint = (
                "Python cannot read this cell. Run it, and look at or just above that line."
            )
        return self._version_fault(points, cause) or result

    def annotate(self, result: QuestionResult, comparison: Comparison) -> QuestionResult:
        name, crash = comparison.function.name, comparison.reply.crash
        result.notes += self.plan.redefinitions(name, self._setup.defined[name])
        if comparison.passed:
            return result
        result.code = self.plan.source(self._setup.defined[name])
        cause = self.cause(crash.missing) if crash else None
        return self._version_fault(result.max_points, cause) or result

    def with_definition(self, name: str, result: QuestionResult) -> QuestionResult:
        if name in self._setup.defined:
            result.notes += self.plan.redefinitions(name, self._setup.defined[name])
            result.code = self.plan.source(self._setup.defined[name])
        return result

    def call(self, function: FunctionQuestion, cases: Cases, *, enough: Enough) -> Reply:
        reply = self.session.call(function, cases, enough=enough)
        return replace(reply, crash=self._traced_to_import(reply.crash))

    def run_tests(self, question: TestedQuestion, *, public: bool = False) -> list[TestResult]:
        results = run_tests(question, self.session.testing, public=public)
        return [replace(each, crash=self._traced_to_import(each.crash)) for each in results]

    def _traced_to_import(self, crash: Crash | None) -> Crash | None:
        """A name may be missing because its library is barred."""
        cause = self.cause(crash.missing) if crash else None
        return replace(crash, barred=cause[0].barred) if crash and cause else crash

    def value(self, short_answer: str) -> dict[str, Any]:
        if short_answer not in self.session.program.short_answers:
            return {}
        typed = self.plan.typed(short_answer)
        return {"text": typed} if typed else self._setup.short_answers.get(short_answer, {})

    def login(self) -> str:
        return self.plan.typed_login.login

    def uses(self, function: str) -> Collection[str]:
        return self.plan.reachable(function)

    def trace(self, crash: Crash) -> list[Place]:
        return self.plan.trace(crash)

    def stray_global(self, function: FunctionQuestion) -> Diagnosis | None:
        return self.plan.stray_global(function, self._setup.defined[function.name])

    def cause(self, name: str) -> Cause | None:
        return self.plan.cause(name, self._setup.failures)

    def doubt(self, name: str, crash: Crash | None) -> Doubt | None:
        """Why a failed answer may be right on the student's machine. `crash` is a public one."""
        failures = self._setup.failures
        if crash and (doubt := doubt_from(name, (crash, self.trace(crash)), in_call=True)):
            return doubt
        is_function = name not in self.session.program.short_answers
        needed = failures.keys() & self.plan.steps_behind(name) if failures else set()
        # Only a missing name shows that a failed `import *` was needed.
        owing = self.plan.failed_steps(crash.missing, failures) if crash else []
        for step in sorted(needed | {step for _, step in owing}):
            cause = self.plan.located(step, failures)
            if is_function and self.plan.calls(step, name):
                continue  # the function made that statement fail, and not the other way round
            if doubt := doubt_from(name, cause):
                return doubt
            if is_function and step in self._setup.unfinished:
                return unfinished(name, cause)
        return None

    def _half_done(self, name: str) -> Cause | None:
        """The failure that left half a value, in this variable or one that it is made from."""
        failures = self._setup.failures
        for link, step in self.plan.failed_steps(name, failures):
            if link in self._setup.unfinished.get(step, ()):
                return self.plan.located(step, failures)
        return None

    def _version_fault(self, points: float, cause: Cause | None) -> QuestionResult | None:
        if not cause or not (version := self.plan.needs_newer_python(*cause)):
            return None
        message = f"This code may need Python {version}. Grade it with that version or a newer one."
        return QuestionResult(None, points, Outcome.GRADER_FAULT, message, trace=cause[1])
