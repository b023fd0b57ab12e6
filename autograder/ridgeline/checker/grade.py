"""Grades one notebook. The batch, the student's own check and every host all come through here."""

from dataclasses import replace

from ..common.errors import GraderFault
from .diagnosis.example import first_example
from .diagnosis.explain import explain, refusal
from .exam.model import Exam, FunctionQuestion, ShortAnswer
from .exam.results import Outcome, Place, QuestionResult, Result, Status
from .notebook.read import Notebook
from .scoring.compare import Comparison, compare
from .scoring.short_answers import score_short_answer
from .selection.plan import RunPlan
from .session.process import Launcher
from .session.session import Session
from .worker.calls import Reply, Stop
from .worker.crashes import Crash

_FIRST_PUBLIC_CASES = 8  # most mistakes show on these, which saves running the rest
_MOST_NOTES = 5


def grade(
    notebook: Notebook, exam: Exam, launcher: Launcher, *, run_everything: bool = False
) -> Result:
    """`run_everything` runs the notebook from top to bottom, not only what the answers need."""
    answers = RunPlan(notebook, exam, run_everything=run_everything)
    try:
        with Session(launcher, answers.program()) as session:
            questions = _Grading(exam, answers, session, launcher).questions()
    except GraderFault as fault:
        return faulted(exam, str(fault))
    notes = [
        f"{trace[0].where.capitalize()} cannot be read by Python ({crash}), "
        "so nothing in that cell or block was run."
        for crash, trace in answers.broken_cells()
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


class _Grading:
    def __init__(self, exam: Exam, answers: RunPlan, session: Session, launcher: Launcher) -> None:
        self._exam, self._answers, self._session, self._launcher = exam, answers, session, launcher
        self._setup = session.setup
        self._results: dict[str, QuestionResult] = {}
        self._failed: dict[str, Comparison] = {}

    def questions(self) -> dict[str, QuestionResult]:
        waiting = []
        for function in sorted(self._exam.functions.values(), key=lambda each: len(each.helpers)):
            if self._failed_helpers(function):
                waiting.append(function)
            else:
                self._results[function.name] = self._grade_function(function)
        for function in waiting:
            self._results[function.name] = self._grade_despite_helpers(function)
        if any(function.hidden for function in self._exam.functions.values()):
            self._session.restart()  # this worker has seen hidden inputs, and could repeat them
        for comparison in self._failed.values():
            self._illustrate(comparison)
        for name, short_answer in self._exam.short_answers.items():
            self._results[name] = self._grade_short_answer(short_answer)
        return {name: self._results[name] for name in self._exam.automatic_points}

    def _grade_function(self, function: FunctionQuestion) -> QuestionResult:
        step = self._setup.defined.get(function.name)
        if step is None:
            return self._missing(function.name, function.points)
        cases = function.graded_cases
        reply = _call(self._session, function)
        cause = reply.crash and self._answers.cause(reply.crash.missing, self._setup.failures)
        if reply.crash and cause:
            reply = replace(reply, crash=replace(reply.crash, barred=cause[0].barred))
        comparison = compare(function, cases, reply)
        suspicion = None if comparison.passed else self._answers.stray_global(function, step)
        result = explain(self._exam, comparison, suspicion)
        result.notes += self._answers.redefinitions(function.name, step)
        if not comparison.passed:
            result.code = self._answers.source(step)
            self._failed[function.name] = comparison
            if cause and (fault := self._version_fault(function.points, *cause)):
                del self._failed[function.name]
                return fault
        return result

    def _grade_short_answer(self, short_answer: ShortAnswer) -> QuestionResult:
        value = self._setup.short_answers.get(short_answer.name, {})
        if not value and self._answers.cause(short_answer.name, self._setup.failures):
            return self._missing(short_answer.name, short_answer.points)
        return score_short_answer(short_answer, value)

    def _missing(self, name: str, points: float) -> QuestionResult:
        """The result for a name that the notebook never came to define."""
        cause = self._answers.cause(name, self._setup.failures)
        if cause is None:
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
        return self._version_fault(points, crash, trace) or result

    def _version_fault(
        self, points: float, crash: Crash, trace: list[Place]
    ) -> QuestionResult | None:
        version = self._answers.needs_newer_python(crash, trace)
        if version is None:
            return None
        message = f"This code may need Python {version}. Grade it with that version or a newer one."
        return QuestionResult(None, points, Outcome.GRADER_FAULT, message, trace=trace)

    def _illustrate(self, graded: Comparison) -> None:
        """Add the smallest failing public case, and the lines that crashed on it."""
        function, result = graded.function, self._results[graded.function.name]
        shown: Comparison | None = graded
        if function.hidden:
            result.staff_detail = first_example(graded)
            if graded.reply.stop is Stop.TIME:  # not worth a second wait; a line is no secret
                result.trace = self._answers.trace(graded.reply.crash or Crash(""))
                return
            shown = self._public_failure(function)
        if shown is None:
            result.notes.append("It passes every public case, so there is no input to show you.")
            return
        result.example = first_example(shown)
        if crash := shown.reply.crash:
            result.trace = self._answers.trace(crash)
            self._describe_crash(result, crash)

    def _public_failure(self, function: FunctionQuestion) -> Comparison | None:
        def first_failure(reply: Reply) -> int | None:
            return next(
                (case + 1 for case in compare(function, function.public, reply).wrong), None
            )

        count = len(function.public.cases)
        for only in range(min(_FIRST_PUBLIC_CASES, count)), range(_FIRST_PUBLIC_CASES, count):
            if only:
                reply = self._session.call(function, function.public, only, first_failure)
                comparison = compare(function, function.public, reply)
                wrong_hidden = self._failed[function.name].wrong
                if not comparison.right[only].all() or (reply.changed and not wrong_hidden):
                    return comparison
        return None

    def _describe_crash(self, result: QuestionResult, crash: Crash) -> None:
        cause = self._answers.cause(crash.missing, self._setup.failures)
        if result.outcome is Outcome.REFUSED or crash.kind == "TimeUp":
            return
        if cause is None:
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

    def _failed_helpers(self, function: FunctionQuestion) -> list[str]:
        """The declared helpers that this answer calls, and that have not passed."""
        passed = {name for name, each in self._results.items() if each.outcome is Outcome.PASSED}
        failed = [helper for helper in function.helpers if helper not in passed]
        if not failed or function.name not in self._setup.defined:
            return []
        used = self._answers.names.reachable(function.name)
        return [helper for helper in failed if helper in used]

    def _grade_despite_helpers(self, function: FunctionQuestion) -> QuestionResult:
        """One mistake costs once: the mark is the better of that with the student's helpers and
        that with correct ones. The second is tried first, as a wrong helper can be very slow."""
        failed = self._failed_helpers(function)
        names = " and ".join(failed)
        if not failed or not function.hidden:  # a student's copy has no correct helper to offer
            result = self._grade_function(function)
            if failed and result.outcome is not Outcome.PASSED:
                result.failed_helpers = failed
                result.notes.insert(0, f"It calls {names}, which fails too: mend the helper first.")
            return result

        self._session.restart()
        helpers = {name: self._exam.functions[name].source for name in failed}
        with Session(self._launcher, replace(self._session.program, helpers=helpers)) as session:
            helped = compare(function, function.hidden, _call(session, function))
        points = function.points * helped.credit(self._exam)
        if helped.passed:
            result = explain(self._exam, helped)
            result.notes += self._answers.redefinitions(
                function.name, self._setup.defined[function.name]
            )
            note = f"It is right once {names} is right, so that mistake costs you nothing here."
        else:
            result = self._grade_function(function)
            if result.points is None or result.outcome is Outcome.PASSED:
                return result
            note = f"It fails with a correct {names} too, so both need mending."
            result.points = max(result.points, points)
        result.failed_helpers = failed
        result.notes.insert(0, note)
        return result


def _call(session: Session, function: FunctionQuestion) -> Reply:
    cases = function.graded_cases
    return session.call(
        function,
        cases,
        enough=lambda reply: compare(function, cases, reply).cases_until_nothing_is_earned(),
    )


def _account(crash: Crash, trace: list[Place]) -> str:
    where = trace[-1].where if trace else "the line that sets it"
    return f"{where} " + ("ran out of time." if crash.kind == "TimeUp" else f"failed. {crash}")
