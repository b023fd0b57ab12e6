"""Grades answers on the hidden cases, and sees that one mistake costs once."""

from collections.abc import Collection, Iterable

from ...common.text import clipped, in_words
from ..diagnosis.example import first_example
from ..diagnosis.explain import explain
from ..diagnosis.tested import explain_tests, failing_test
from ..exam.model import Exam, FunctionQuestion, ShortAnswer
from ..exam.own_numbers import LOGIN, OTHER_TERM
from ..exam.results import Doubt, Outcome, QuestionResult
from ..exam.tested import TestedQuestion
from ..scoring.compare import Comparison, compare
from ..scoring.short_answers import own_answer, score_short_answer
from ..session.session import Session
from ..testing.run import TestResult, run_tests
from ..worker.calls import Reply, Stop
from ..worker.crashes import Crash
from .public import Grading, odd_shape_note, run_cases
from .session_work import SessionWork

_FIRST_PUBLIC_CASES = 8  # most mistakes show on these, which saves running the rest


class HiddenGrading(Grading):
    """Scores on the hidden cases, and then finds public ones to show, in a fresh worker."""

    _work: SessionWork

    def __init__(self, exam: Exam, work: SessionWork) -> None:
        super().__init__(exam, work)
        self._session = work.session
        self._failures: list[tuple[QuestionResult, Comparison]] = []
        self._failed_tests: list[tuple[TestedQuestion, QuestionResult, list[TestResult]]] = []

    def results(self, names: Iterable[str]) -> dict[str, QuestionResult]:
        names = list(names)
        functions = [each for each in self._exam.code.values() if each.name in names]
        for function in sorted(functions, key=lambda each: len(each.helpers)):
            self.result(function.name)  # those with helpers go last: they may cost a restart
        results = super().results(names)
        for name, short_answer in self._exam.short_answers.items():
            if name in results and results[name].outcome is not Outcome.PASSED:
                results[name] = self._with_correct_functions(short_answer) or results[name]
            if name in results and short_answer.own:
                self._note_login(short_answer, results[name])
        self._session.restart()  # this worker has seen hidden inputs, and could repeat them
        return results

    def show_failures(self, names: Collection[str]) -> None:
        """Add a public case or test to the results of those of these answers that failed."""
        for result, failure in self._failures:
            if failure.function.name not in names:
                continue
            result.staff_detail = first_example(failure)
            if failure.reply.stop is Stop.TIME:  # show only the line, and save a second wait
                result.trace = self._work.trace(failure.reply.crash or Crash(""))
            elif public := self._public_failure(failure):
                self._illustrate(result, public)
            else:
                result.notes.append(
                    "It passes every public case, so there is no input to show you."
                )
        for question, result, tests in self._failed_tests:
            if question.name in names:
                self._show_public_test(question, result, tests)

    def _show_public_test(
        self, question: TestedQuestion, result: QuestionResult, hidden: list[TestResult]
    ) -> None:
        failed = [each for each in hidden if not each.passed]
        result.staff_detail = failing_test(hidden)
        crash = next((each.crash for each in failed if each.crash), None)
        # Its class may tell of a library or a file that the grader lacks. A doubt quotes it, and
        # matches a bare name only if that is a known one, so no hidden input can ride in it.
        if crash and crash.kind.isidentifier():
            self.shown_crashes[question.name] = Crash(crash.kind)
        if result.outcome is Outcome.TIMED_OUT or all(each.test.hidden for each in failed):
            return
        public = self._work.run_tests(question, public=True)
        self._show_test(question, result, public)
        if not result.example:
            result.notes.append(
                "Its public tests pass on your copy's data, but not on the grader's."
            )

    def _missing(self, name: str) -> QuestionResult | None:
        """A wrong helper may be all that kept a variable from getting its value."""
        missing, question = super()._missing(name), self._exam.tested.get(name)
        crashed = missing and missing.outcome is Outcome.CRASHED
        return None if crashed and question and self._failed_helpers(question) else missing

    def _grade_tested(self, question: TestedQuestion) -> QuestionResult:
        """As for a function, the mark is the better of those with and without correct helpers."""
        tests = self._work.run_tests(question)
        result = explain_tests(self._exam, question, tests)
        if result.outcome is Outcome.PASSED:
            return result
        failed, odd = self._failed_helpers(question), self._odd_helpers(question)
        if failed + odd:
            with self._session_with(failed + odd) as session:
                helped = explain_tests(self._exam, question, run_tests(question, session.testing))
            if helped.outcome is Outcome.PASSED:
                helped.notes, helped.failed_helpers = [_no_cost_note(failed, odd)], failed
                return helped
            if (helped.points or 0) > (result.points or 0):
                result.points, result.properties = helped.points, helped.properties
                result.message = (
                    f"With a correct {in_words(failed + odd)} in place: {helped.message}"
                )
            result.failed_helpers = failed
        self._failed_tests.append((question, result, tests))
        return self._work.with_definition(question.name, result)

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
        """The mark is the better of that with the student's helpers and that with correct ones.

        A wrong helper can be very slow, so then the correct ones are tried first.
        """
        failed, odd = self._failed_helpers(function), self._odd_helpers(function)
        own = None if failed else super()._grade_function(function)
        if own and (not odd or own.outcome in (Outcome.PASSED, Outcome.GRADER_FAULT)):
            return own
        with self._session_with(failed + odd) as session:
            helped = run_cases(session, function)
        if helped.passed:
            result = self._work.annotate(explain(self._exam, helped), helped)
            result.notes.insert(0, _no_cost_note(failed, odd))
        else:
            result = own or super()._grade_function(function)
            if result.points is None or result.outcome is Outcome.PASSED:
                return result
            result.points = max(result.points, function.points * helped.credit(self._exam))
            if _refuses_call(failed, helped.reply.crash) and result.mistake != "wrong_arguments":
                evidence = (
                    f"Its only fault may be in {in_words(failed)}. It could not be tried with a "
                    "correct version, which takes only the stub's parameters."
                )
                self._work.doubts[function.name] = Doubt("failed_function", evidence, function.name)
                result.notes.insert(0, evidence)
            elif failed:
                note = f"It fails with a correct {in_words(failed)} too, so both need mending."
                result.notes.insert(0, note)
        result.failed_helpers = failed
        return result

    def _with_correct_functions(self, short_answer: ShortAnswer) -> QuestionResult | None:
        """The mark for a short answer that is wrong only through the functions that it calls."""
        name, work = short_answer.name, self._work
        behind = work.plan.names_behind(name)
        used = [each for each in self._exam.code if each in behind]
        failed = [each for each in used if self.result(each).outcome is not Outcome.PASSED]
        odd = [each for each in used if each in self._oddly_shaped]
        if not failed + odd:
            return None
        with self._session_with(failed + odd, work.plan.steps_behind(name)) as session:
            value = session.setup.short_answers.get(name, {})
        result = score_short_answer(short_answer, value, work.login())
        if result.outcome is not Outcome.PASSED:
            if not all(self._exam.code[each].source for each in failed):
                evidence = f"It is computed with {in_words(failed)}, which may be its only fault."
                work.doubts[name] = Doubt("failed_function", evidence, name)
            return None
        result.failed_helpers, result.notes = failed, [_no_cost_note(failed, odd)]
        work.doubts.pop(name, None)
        # Code can tell the two runs apart, and a second guess must not be free.
        if work.value(name) and (short_answer.options or not failed):
            evidence = (
                f"It is right only with a correct {in_words(failed + odd)} in place. "
                "The mark stands if the answer is worked out from that result."
            )
            work.doubts[name] = Doubt("second_value", evidence, name)
        return result

    def _note_login(self, short_answer: ShortAnswer, result: QuestionResult) -> None:
        """Say what the data were drawn from, and keep what the gradebook compares."""
        name, typed = short_answer.name, self._work.plan.typed_login
        lost = result.outcome not in (Outcome.PASSED, Outcome.UNATTEMPTED)
        if lost and typed.login and not result.message.startswith(OTHER_TERM):
            drawn = f"Your data are those of the login {clipped(typed.login, 60)}."
            result.notes.append(typed.problem(name) or drawn)
        if lost and typed.problem(name) == OTHER_TERM:  # staff may have changed the seed since
            evidence = "The notebook's own data are those of another term, or of another seed."
            self._work.doubts[name] = Doubt("other_term", evidence, name)
        elif lost and typed.unclear:
            evidence = f"{LOGIN} is computed, or set to several logins. The last typed one counted."
            self._work.doubts[name] = Doubt("unclear_login", evidence, name)
        if short_answer.own and typed.login != short_answer.own.sample_login:
            value = self._work.value(name) if lost else {}
            result.own = own_answer(short_answer, value, typed.login)

    def _session_with(self, correct: list[str], only: Collection[int] = ()) -> Session:
        """Only the verdict of this session may reach the student."""
        sources = {name: self._exam.code[name].source for name in correct}
        kept = {
            name: source
            for question, source in sources.items()
            for name in self._exam.names_of(question)
            if source
        }
        return self._session.with_helpers(kept, only)


def _refuses_call(helpers: list[str], crash: Crash | None) -> bool:
    """The student's own version may have further parameters, or other names for them."""
    return str(crash).startswith(tuple(f"TypeError: {name}() " for name in helpers))


def _no_cost_note(failed: list[str], odd: list[str]) -> str:
    if not failed:
        return f"{odd_shape_note(odd)} It is right with the docstring's, so that costs you nothing."
    return (
        f"It is right once {' and '.join(failed)} is right, so that mistake costs you nothing here."
    )
