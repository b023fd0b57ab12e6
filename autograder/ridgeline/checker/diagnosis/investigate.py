"""A second look, after grading, at the answers whose cause is still unknown.

It runs only public cases, in a worker that holds only the student's code, and changes no score.
"""

import contextlib
import re
from collections.abc import Collection
from typing import Self

import numpy as np

from ...common.errors import GraderFault
from ..exam.model import Exam, FunctionQuestion
from ..exam.results import Diagnosis, Outcome, Place, QuestionResult, Result
from ..notebook.statements import Statement
from ..scoring.compare import Comparison
from ..selection.plan import RunPlan
from ..session.session import Session
from ..worker.values import NONE
from .conditions import cases_claimed
from .example import first_example, showing
from .explain import is_vague, name_mistakes
from .named_mistakes import same_results, sample_of
from .probing import Probing
from .reading import definitions, global_in_helper, only_computes, unread_argument
from .search import early_stop, faulty_site
from .trials import GaveUp, Trials
from .variants import behaves_as

_MOST_STEPS = 150_000  # in one call
_REPEATED = 4  # cases
# Code or outputs too odd to follow leave the result as it was.
_NO_FINDING = GaveUp, GraderFault, ArithmeticError, ValueError, LookupError, RecursionError
_VARIES = Diagnosis(
    "result_varies",
    "Two calls with the same input give different results. Does it draw random numbers that "
    "matter to the result, or keep something from one call to the next?",
)
_MENDED = "One small change to the line below makes it right on every public case."


class SecondLook:
    """Holds a submission's sessions open, as a worker that has run public cases can run more."""

    def __init__(self) -> None:
        self._parts: list[tuple[Exam, RunPlan, Session, Collection[str]]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with contextlib.suppress(GraderFault):  # the launcher has gone, and its worker with it
            for _, _, session, _ in self._parts:
                session.restart()

    def keep(self, exam: Exam, plan: RunPlan, session: Session, names: Collection[str]) -> None:
        """The session of these questions. Its worker, if any, must have seen no hidden case."""
        self._parts.append((exam, plan, session, names))

    def investigate(self, result: Result) -> None:
        """Add to `result` the mistakes and the lines that can be found."""
        questions = result.questions
        for question in questions.values():
            if question.mistake not in question.mistakes:  # it was named by the grading flow
                question.mistakes = [question.mistake] if question.mistake else []
        passed = {name for name, each in questions.items() if each.outcome is Outcome.PASSED}
        for exam, plan, session, names in reversed(self._parts):  # the last may have a worker
            for name in filter(exam.functions.__contains__, names):
                if _is_unexplained(function := exam.functions[name], questions[name]):
                    inquiry = _Inquiry(exam, function, questions[name], plan, session)
                    with np.errstate(all="ignore"), contextlib.suppress(*_NO_FINDING):
                        inquiry.run(passed)
                    session.restart()  # an edit may have changed anything
            session.restart()


def _is_unexplained(function: FunctionQuestion, result: QuestionResult) -> bool:
    # With a failed helper, the fault that is found may be the helper's.
    failed = result.outcome in (Outcome.WRONG, Outcome.CRASHED) and not result.failed_helpers
    return failed and is_vague(function, result.mistake)


class _Inquiry:
    def __init__(
        self,
        exam: Exam,
        function: FunctionQuestion,
        result: QuestionResult,
        plan: RunPlan,
        session: Session,
    ) -> None:
        self._exam, self._function, self._result = exam, function, result
        self._plan, self._session = plan, session

    def run(self, passed: set[str]) -> None:
        function, result = self._function, self._result
        steps = self._session.setup.defined
        code = definitions(self._plan, steps, function.name, passed)
        if function.name not in code or function.name not in steps:
            return
        self._read(code)
        trials = Trials(self._session, function, list(code.values()))
        claimed = cases_claimed(function, function.public, result.hint)
        if claimed and _unedited(trials, claimed).wrong:
            name_mistakes(result, [])  # "it is right when…" is false of a public case

        variants, every = function.public.variants, list(range(len(function.public.cases)))
        sample = (variants and variants.sample) or sample_of(every)
        seen = _unedited(trials, sample)
        if variants and variants.sample:
            if found := behaves_as(self._exam, variants, seen, list(range(len(sample)))):
                self._name(found, seen)
                return
        may_edit = only_computes(self._plan.names, function.name)
        unfinished = seen.reply.outputs.forms.count(NONE)
        too_slow = result.outcome is Outcome.WRONG and 2 * unfinished > len(sample)
        if not too_slow:
            self._rerun(trials, sample, seen, may_edit)
        unknown = is_vague(function, result.mistake) and result.mistake != "notebook_global"
        if variants and variants.sample and unknown and not result.line:
            if probed := Probing(self._exam, trials, variants, may_edit).findings():
                described = [Diagnosis(result.mistake, result.hint)] if result.mistake else []
                name_mistakes(result, probed + described)

    def _rerun(self, trials: Trials, sample: list[int], seen: Comparison, may_edit: bool) -> None:
        function, result, tried = self._function, self._result, sample
        if not seen.wrong:
            tried = list(range(len(function.public.cases)))
            seen = _unedited(trials, tried)
        if not (wrong := [tried[case] for case in seen.wrong]):
            return
        if result.mistake == "wrong_shape":
            self._illustrate(seen)
        if _varies(trials, wrong[:_REPEATED]):
            self._name([_VARIES], seen)
        elif is_vague(function, result.mistake) and may_edit:
            with contextlib.suppress(GaveUp):  # code that is too slow to search can still be probed
                self._search(trials, wrong, sample)

    def _read(self, code: dict[str, Statement]) -> None:
        name, steps = self._function.name, self._session.setup.defined
        helpers = {each: steps[each] for each in code if each in steps and each != name}
        if self._result.mistake != "notebook_global":
            found = global_in_helper(self._plan, self._function, helpers)
            # Code that stops with an error may not have been finished.
            if not found and self._result.outcome is Outcome.WRONG:
                found = unread_argument(self._function, code[name])
            if found:
                name_mistakes(self._result, [found])

    def _search(self, trials: Trials, wrong: list[int], sample: list[int]) -> None:
        result = self._result
        if stop := early_stop(trials, wrong):
            name_mistakes(result, [stop[0]])
            result.line = None if stop[1] is None else trials.place(stop[1], self._plan)
        elif (site := faulty_site(trials, wrong, sample)) is not None:
            result.line = trials.place(site, self._plan)
            if result.mistake == "notebook_global" and not self._reads_data(result.line):
                name_mistakes(result, [])  # it can pass with that variable left as it is
            result.hint = f"{result.hint} {_MENDED}".strip()

    def _reads_data(self, line: Place | None) -> bool:
        return any(map(self._plan.names.is_data, re.findall(r"\w+", line.code if line else "")))

    def _name(self, found: list[Diagnosis], seen: Comparison) -> None:
        name_mistakes(self._result, found)
        self._illustrate(seen)

    def _illustrate(self, seen: Comparison) -> None:
        """Show one of the cases that the diagnosis was made on."""
        if showing(seen, self._result.mistake):
            self._result.example = first_example(seen, self._result.mistake)


def _unedited(trials: Trials, positions: list[int]) -> Comparison:
    return trials.run([{}], positions, _MOST_STEPS)


def _varies(trials: Trials, positions: list[int]) -> bool:
    before = _unedited(trials, positions).reply.outputs
    valued = np.array([not form.startswith("!") for form in before.forms])
    valued &= before.all_in_case(np.isfinite(before.numbers))
    if not valued.any():
        return False
    after = _unedited(trials, positions).reply.outputs
    differs = valued & ~same_results(trials.function, after, before)
    return bool(2 * differs.sum() >= len(positions))
