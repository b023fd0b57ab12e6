"""The one grading flow: the batch, the hosts and a student's own checks all come through here."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

from ..common.errors import GraderFault
from ..common.text import in_words
from .diagnosis.example import first_example
from .diagnosis.explain import explain, refusal
from .exam.model import Cases, Exam, FunctionQuestion
from .exam.results import Diagnosis, Outcome, Place, QuestionResult, Result, Status
from .notebook.read import Notebook
from .scoring.compare import Comparison, compare
from .scoring.short_answers import score_short_answer
from .selection.plan import RunPlan
from .session.process import Launcher
from .session.session import Enough, Session
from .worker.calls import Reply, Stop
from .worker.crashes import Crash

_FIRST_PUBLIC_CASES = 8  # most mistakes show on these, which saves running the rest
_MOST_NOTES = 5

Cause = tuple[Crash, list[Place]]  # the failure that left a name with no value, and its place


class Work(Protocol):
    """A student's answers, ready to run: in a session's worker, or in their own kernel."""

    def missing(self, name: str, points: float) -> QuestionResult | None:
        """The result for an answer that is not there to be graded."""

    def annotate(self, result: QuestionResult, comparison: Comparison) -> QuestionResult:
        """Add to a function's result what only this kind of work knows."""

    def call(self, function: FunctionQuestion, cases: Cases, *, enough: Enough) -> Reply: ...
    def value(self, short_answer: str) -> dict[str, Any]: ...
    def uses(self, function: str) -> Collection[str]: ...
    def stray_global(self, function: FunctionQuestion) -> Diagnosis | None: ...
    def trace(self, crash: Crash) -> list[Place]: ...
    def cause(self, name: str) -> Cause | None: ...


def grade(
    notebook: Notebook, exam: Exam, launcher: Launcher, *, run_everything: bool = False
) -> Result:
    """`run_everything` runs the notebook from top to bottom, not only what the answers need."""
    plan = RunPlan(notebook, exam, run_everything=run_everything)
    try:
        with Session(launcher, plan.program()) as session:
            work = _SessionWork(plan, session)
            hidden = any(function.hidden for function in exam.functions.values())
            grading = _HiddenGrading(exam, work, launcher) if hidden else Grading(exam, work)
            questions = grading.results()
    except GraderFault as fault:
        return faulted(exam, str(fault))
    notes = [
        f"{trace[0].where.capitalize()} cannot be read by Python ({crash}), "
        "so nothing in that cell or block was run."
        for crash, trace in plan.broken_cells()
        if trace
    ]
    faults = [each.message for each in questions.values() if each.outcome is Outcome.GRADER_FAULT]
    status = Status.GRADER_FAULT if faults else Status.GRADED
    return Result(status, faults[0] if faults else "", questions, notes[:_MOST_NOTES])


def faulted(exam: Exam, reason: str) -> Result:
    questions = {
        name: QuestionResult(None, points, Outcome.GRADER_FAULT, reason)
        for name, points in exam.automatic_points.items()
    }
    return Result(Status.GRADER_FAULT, reason, questions)


class Grading:
    """Runs, scores and explains each answer, once. Whatever it runs may be shown to the student."""

    def __init__(self, exam: Exam, work: Work) -> None:
        self._exam, self._work = exam, work
        self._results: dict[str, QuestionResult] = {}

    def results(self) -> dict[str, QuestionResult]:
        return {name: self.result(name) for name in self._exam.automatic_points}

    def result(self, name: str) -> QuestionResult:
        exam, work = self._exam, self._work
        if name not in self._results:
            self._results[name] = work.missing(name, exam.automatic_points[name]) or (
                self._grade_function(exam.functions[name])
                if name in exam.functions
                else score_short_answer(exam.short_answers[name], work.value(name))
            )
        return self._results[name]

    def _grade_function(self, function: FunctionQuestion) -> QuestionResult:
        comparison = _run(self._work, function)
        suspicion = None if comparison.passed else self._work.stray_global(function)
        result = self._work.annotate(explain(self._exam, comparison, suspicion), comparison)
        if result.outcome not in (Outcome.PASSED, Outcome.GRADER_FAULT):
            self._follow_up(result, comparison)
        return result

    def _follow_up(self, result: QuestionResult, failure: Comparison) -> None:
        self._illustrate(result, failure)
        if failed := self._failed_helpers(failure.function):
            # Any other diagnosis may be of the helper's mistake, and send the student astray.
            result.failed_helpers, result.properties = failed, []
            result.mistake = "mend_the_helper_first"
            fail = "fails" if len(failed) == 1 else "fail"
            result.hint = f"It calls {in_words(failed)}, which {fail} too: mend the helper first."

    def _failed_helpers(self, function: FunctionQuestion) -> list[str]:
        """The declared helpers that this answer calls, and that do not pass."""
        used = self._work.uses(function.name) if function.helpers else ()
        helpers = (name for name in function.helpers if name in used)
        return [name for name in helpers if self.result(name).outcome is not Outcome.PASSED]

    def _illustrate(self, result: QuestionResult, failure: Comparison) -> None:
        """Add the smallest failing case, and the lines that crashed on it."""
        result.example = first_example(failure, result.mistake)
        if not (crash := failure.reply.crash):
            return
        result.trace = self._work.trace(crash)
        if result.outcome is Outcome.REFUSED or crash.kind == "TimeUp":
            return
        if not (cause := self._work.cause(crash.missing)):
            result.message += f" The error: {crash}"
            return
        result.message = f"It needs {crash.missing}, which never got its value: {_account(*cause)}"
        result.trace += cause[1]
        if result.mistake == "undefined_name":
            result.mistake = "missing_global"
            result.hint = (
                f"The grader has none of your files or extra libraries. Can you do without "
                f"{crash.missing}, or mend the line that sets it?"
            )


class _HiddenGrading(Grading):
    """Scores on the hidden cases, and then finds public ones to show, in a fresh worker."""

    def __init__(self, exam: Exam, work: "_SessionWork", launcher: Launcher) -> None:
        super().__init__(exam, work)
        self._session, self._launcher = work.session, launcher
        self._failures: list[tuple[QuestionResult, Comparison]] = []

    def results(self) -> dict[str, QuestionResult]:
        for function in sorted(self._exam.functions.values(), key=lambda each: len(each.helpers)):
            self.result(function.name)  # those with helpers go last: they may cost a restart
        results = super().results()
        self._session.restart()  # this worker has seen hidden inputs, and could repeat them
        for result, failure in self._failures:
            result.staff_detail = first_example(failure)
            if failure.reply.stop is Stop.TIME:  # show only the line, and save a second wait
                result.trace = self._work.trace(failure.reply.crash or Crash(""))
            elif public := self._public_failure(failure):
                self._illustrate(result, public)
            else:
                result.notes.append(
                    "It passes every public case, so there is no input to show you."
                )
        return results

    def _follow_up(self, result: QuestionResult, failure: Comparison) -> None:
        self._failures.append((result, failure))

    def _public_failure(self, hidden: Comparison) -> Comparison | None:
        function, cases = hidden.function, hidden.function.public

        def first_failure(reply: Reply) -> int | None:
            return next((case + 1 for case in compare(function, cases, reply).wrong), None)

        count = len(cases.cases)
        for only in range(min(_FIRST_PUBLIC_CASES, count)), range(_FIRST_PUBLIC_CASES, count):
            if only:
                reply = self._session.call(function, cases, only, first_failure)
                comparison = compare(function, cases, reply)
                if not comparison.right[only].all() or (reply.changed and not hidden.wrong):
                    return comparison
        return None

    def _grade_function(self, function: FunctionQuestion) -> QuestionResult:
        """One mistake costs once: the mark is the better of that with the student's helpers and
        that with correct ones. The second is tried first, as a wrong helper can be very slow."""
        if not (failed := self._failed_helpers(function)):
            return super()._grade_function(function)
        self._session.restart()  # a launcher runs one worker at a time
        names = " and ".join(failed)
        helpers = {name: self._exam.functions[name].source for name in failed}
        with Session(self._launcher, replace(self._session.program, helpers=helpers)) as session:
            helped = _run(session, function)
        if helped.passed:
            result = self._work.annotate(explain(self._exam, helped), helped)
            note = f"It is right once {names} is right, so that mistake costs you nothing here."
        else:
            result = super()._grade_function(function)
            if result.points is None or result.outcome is Outcome.PASSED:
                return result
            note = f"It fails with a correct {names} too, so both need mending."
            result.points = max(result.points, function.points * helped.credit(self._exam))
        result.failed_helpers = failed
        result.notes.insert(0, note)
        return result


class _SessionWork:
    """A saved notebook, running in a session."""

    def __init__(self, plan: RunPlan, session: Session) -> None:
        self._plan, self.session, self._setup = plan, session, session.setup

    def missing(self, name: str, points: float) -> QuestionResult | None:
        if name in self._setup.defined or self.value(name):
            return None
        if not (cause := self.cause(name)):
            if name in self.session.program.short_answers:
                return None
            message = f"{name} is still the stub, or there is no function of that name."
            return QuestionResult(0.0, points, Outcome.UNATTEMPTED, message)
        crash, trace = cause
        if crash.barred:
            return QuestionResult(0.0, points, Outcome.REFUSED, refusal(crash.barred), trace=trace)
        outcome = Outcome.TIMED_OUT if crash.kind == "TimeUp" else Outcome.CRASHED
        message = f"{name} never got its value: {_account(crash, trace)}"
        result = QuestionResult(0.0, points, outcome, message, trace=trace)
        if crash.kind in ("SyntaxError", "IndentationError", "TabError"):
            result.mistake = "syntax_error"
            result.hint = (
                "Python cannot read this cell. Run it, and look at or just above that line."
            )
        return self._version_fault(points, cause) or result

    def annotate(self, result: QuestionResult, comparison: Comparison) -> QuestionResult:
        name, crash = comparison.function.name, comparison.reply.crash
        result.notes += self._plan.redefinitions(name, self._setup.defined[name])
        if comparison.passed:
            return result
        result.code = self._plan.source(self._setup.defined[name])
        cause = self.cause(crash.missing) if crash else None
        return self._version_fault(result.max_points, cause) or result

    def call(self, function: FunctionQuestion, cases: Cases, *, enough: Enough) -> Reply:
        reply = self.session.call(function, cases, enough=enough)
        if reply.crash and (cause := self.cause(reply.crash.missing)):
            return replace(reply, crash=replace(reply.crash, barred=cause[0].barred))
        return reply

    def value(self, short_answer: str) -> dict[str, Any]:
        return self._setup.short_answers.get(short_answer, {})

    def uses(self, function: str) -> Collection[str]:
        return self._plan.names.reachable(function)

    def trace(self, crash: Crash) -> list[Place]:
        return self._plan.trace(crash)

    def stray_global(self, function: FunctionQuestion) -> Diagnosis | None:
        return self._plan.stray_global(function, self._setup.defined[function.name])

    def cause(self, name: str) -> Cause | None:
        return self._plan.cause(name, self._setup.failures)

    def _version_fault(self, points: float, cause: Cause | None) -> QuestionResult | None:
        if not cause or not (version := self._plan.needs_newer_python(*cause)):
            return None
        message = f"This code may need Python {version}. Grade it with that version or a newer one."
        return QuestionResult(None, points, Outcome.GRADER_FAULT, message, trace=cause[1])


def _run(work: Work | Session, function: FunctionQuestion) -> Comparison:
    compared = partial(compare, function, function.graded_cases)

    def enough(so_far: Reply) -> int | None:
        return compared(so_far).cases_until_nothing_is_earned()

    return compared(work.call(function, function.graded_cases, enough=enough))


def _account(crash: Crash, trace: list[Place]) -> str:
    where = trace[-1].where if trace else "the line that sets it"
    return f"{where} " + ("ran out of time." if crash.kind == "TimeUp" else f"failed. {crash}")
