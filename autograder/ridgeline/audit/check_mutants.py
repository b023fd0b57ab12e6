"""Every mutant of the reference must lose marks, or be listed as a right answer."""

from collections.abc import Collection
from dataclasses import replace
from enum import StrEnum

from ridgeline.audit.equivalents import entry_text, equivalents_file, read_equivalents
from ridgeline.audit.findings import Findings
from ridgeline.audit.make_mutants import Key, Mutant, mutants
from ridgeline.audit.trial import first_failure, handed_in
from ridgeline.batch.grader import Grader
from ridgeline.checker.exam.model import FunctionQuestion
from ridgeline.checker.exam.tested import TestedQuestion
from ridgeline.checker.scoring.compare import compare
from ridgeline.checker.session.session import Session
from ridgeline.checker.testing.run import run_tests
from ridgeline.checker.worker.calls import Stop
from ridgeline.course.paths import ProblemSet

# A mutant is stopped when it has used this much CPU time, plus a multiple of the reference's.
_SMALLEST_CASE_SECONDS = 0.5
_ALL_CASES_SECONDS = 2.0
_LISTED_SECONDS = 0.1
_SLOWDOWN = 4


class Fate(StrEnum):
    CAUGHT = "caught"
    ENDLESS = "stopped as endless"
    EQUIVALENT = "listed as equivalent"
    SURVIVED = "survived"


def check_mutants(
    problem_set: ProblemSet, grader: Grader, findings: Findings, skipped: Collection[str] = ()
) -> None:
    listed, listing = read_equivalents(problem_set), equivalents_file(problem_set)
    source = problem_set.solution.read_text(encoding="utf-8-sig")
    every, trial = mutants(source), _Trial(grader, source)
    for mutant in (each for each in every if each.key.function not in skipped):
        key = mutant.key
        fate, evidence = trial.run(mutant, key in listed)
        findings.mutants[fate] += 1
        if fate is Fate.SURVIVED:
            findings.complain(
                f"{problem_set.solution}, line {mutant.line}",
                f"no case notices when {_change(key)}.",
                f"Add a case to {problem_set.suite} on which that matters. Or, if the answer "
                f"is still right, add this to {listing}, with your reason:\n{entry_text(key)}",
            )
        elif fate is Fate.CAUGHT and key in listed:
            findings.complain(
                listing,
                f"a mutant is listed as equivalent, yet loses marks: {_change(key)}.",
                "Remove the entry. Or, if the answer is right, keep this input out with `valid`.",
                evidence,
            )
    existing = {mutant.key for mutant in every}
    for key in listed:
        if key not in existing:
            findings.complain(
                listing,
                f"an entry is stale, as the solution has no mutant in which {_change(key)}.",
                "Remove the entry, or bring it up to date.",
            )


def _change(key: Key) -> str:
    change = "is dropped" if key.becomes == "pass" else f"becomes `{key.becomes}`"
    return f"`{key.statement}`{f' in {key.function}' if key.function else ''} {change}"


def _first_failed_test(
    session: Session, question: TestedQuestion, listed: bool
) -> tuple[Fate, str] | None:
    """A test that has no points catches nothing, unless the question has none."""
    for test in (each for each in question.tests if each.points or not question.points):
        (result,) = run_tests(replace(question, tests=(test,)), session.testing)
        if result.stop is Stop.TIME:
            return None if listed else (Fate.ENDLESS, "")
        if not result.passed:
            return Fate.CAUGHT, result.account
    return None


class _Trial:
    """Runs a mutant on one hidden case after another, smallest first, until one fails."""

    def __init__(self, grader: Grader, reference: str) -> None:
        self._grader = grader
        self._margins = {}
        self._hurried = {}
        with handed_in("solution.py", reference.encode(), grader) as session:
            for name, function in grader.exam.functions.items():
                used = session.call(function, function.graded_cases).time_used
                self._margins[name] = _SLOWDOWN * used * function.seconds
                seconds = min(function.seconds, _SMALLEST_CASE_SECONDS + self._margins[name])
                # Cases cache their requests, time limits included, so new limits need a copy.
                cases = replace(function.graded_cases)
                self._hurried[name] = replace(function, seconds=seconds, hidden=cases)

    def run(self, mutant: Mutant, listed: bool) -> tuple[Fate, str]:
        """A question must catch its own mutants. Any may catch those of shared code."""
        exam = self._grader.exam
        owners = [name for name in exam.code if mutant.key.function in exam.names_of(name)]
        with handed_in("mutant.py", mutant.source.encode(), self._grader) as session:
            for name in owners or exam.code:
                if name in exam.tested:
                    verdict = _first_failed_test(session, exam.tested[name], listed)
                elif name not in session.setup.defined:
                    return Fate.CAUGHT, ""
                else:
                    verdict = self._first_failure(session, exam.functions[name], listed)
                if verdict:
                    return verdict
        return Fate.EQUIVALENT if listed else Fate.SURVIVED, ""

    def _first_failure(
        self, session: Session, question: FunctionQuestion, listed: bool
    ) -> tuple[Fate, str] | None:
        # A mutant that is only slow gets no credit for cases that it had no time for.
        left = (_LISTED_SECONDS if listed else _ALL_CASES_SECONDS) + self._margins[question.name]
        for case in range(len(question.graded_cases.cases)):
            function = question if case else self._hurried[question.name]
            cases = function.graded_cases
            reply = session.call(function, cases, range(case, case + 1))
            if reply.stop is Stop.TIME:
                return None if listed else (Fate.ENDLESS, "")
            comparison = compare(function, cases, reply)
            if reply.changed or not comparison.right[case]:
                return Fate.CAUGHT, first_failure(comparison) if listed else ""
            left -= reply.time_used * min(
                function.seconds, cases.call_limits(function.seconds)[case]
            )
            if left < 0:
                break
        return None
