"""Audits each set on each seed, with the rounds side by side."""

import math
import warnings
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import cache, partial
from importlib import import_module

from ridgeline.audit.check_mutants import check_mutants
from ridgeline.audit.findings import Findings
from ridgeline.audit.own_numbers import check_own_numbers
from ridgeline.audit.parameters import check_parameters
from ridgeline.audit.passed import alternatives
from ridgeline.audit.right_answers import check_notebooks, check_solution
from ridgeline.audit.tested import check_doing_nothing, check_tested_mistake
from ridgeline.audit.unchanged import question_keys, unchanged
from ridgeline.audit.wrong_answers import check_constants, check_mistake
from ridgeline.batch.grader import Grader
from ridgeline.batch.pool import run_pool
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.worker.clock import Clock
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.build import course_seed, freeze
from ridgeline.freeze.cut import only
from ridgeline.freeze.load import freeze_sets, frozen_exam, with_surroundings
from ridgeline.freeze.suite import beside_public_files, load_suite
from ridgeline.sandbox.choose import best_launcher


def audit(
    sets: Sequence[ProblemSet], seeds: int, jobs: int | None = None, *, afresh: bool = True
) -> Iterator[tuple[ProblemSet, Findings]]:
    """Each set's findings, in order. The first seed is the course's own.

    Unless `afresh`, a question that has passed on that many seeds, as it is, is not tried again.
    """
    with ThreadPoolExecutor(1) as meanwhile, suppress(UserError):  # a set's own rounds report it
        meanwhile.submit(import_module, "pandas")  # suites use it, and every round inherits it
        freeze_sets(sets)
    rounds = [(each, number) for each in sets for number in range(seeds)]
    found: dict[int, Findings] = {}
    with closing(
        run_pool(partial(_round, rounds, math.inf if afresh else seeds), range(len(rounds)), jobs)
    ) as finished:
        for index, problem_set in enumerate(sets):
            findings = Findings()
            for wanted in range(index * seeds, (index + 1) * seeds):
                while wanted not in found:
                    found.update([next(finished)])
                findings.include(found[wanted])
            yield problem_set, findings


@cache
def _clock() -> Clock:
    clock = Clock()
    clock.watch()  # starts a thread, so a process does it once
    return clock


def _round(rounds: list[tuple[ProblemSet, int]], enough: float, index: int) -> Findings:
    findings = Findings()
    try:
        with warnings.catch_warnings(action="ignore"):
            _check(*rounds[index], enough, findings)
    except UserError as error:  # it names its own place and remedy
        findings.complain("", str(error), "")
    return findings


def _check(problem_set: ProblemSet, number: int, enough: float, findings: Findings) -> None:
    keys = question_keys(problem_set)
    proven = unchanged(problem_set, keys, enough)
    frozen = _frozen(problem_set, number, proven)
    exam = with_surroundings(frozen, problem_set)
    own = exam.code.keys() & frozen.code
    findings.keys, findings.unchanged = {keys[name] for name in own}, len(own & proven)
    # A borrowed answer is tried in the set that lends it, with that set's solutions and mistakes.
    for lender, names in problem_set.lenders.items():
        lent = with_surroundings(_frozen(lender, number), lender)
        with _grader(lent, lender) as grader:
            if not _check_code(lender, exam.code.keys() & names, grader, number, findings):
                return
    with _grader(exam, problem_set) as grader:
        if not _check_code(problem_set, own - proven, grader, number, findings):
            return
        grader.exam = exam
        if number == 0 and exam.own_question:
            check_own_numbers(exam.own_question, problem_set.reference / "answers.py", findings)
        check_notebooks(problem_set, grader, findings)


def _grader(exam: Exam, problem_set: ProblemSet) -> Grader:
    return Grader(exam, best_launcher(exam, [problem_set.course.root]))


def _frozen(problem_set: ProblemSet, number: int, proven: Collection[str] = ()) -> Exam:
    """The `proven` questions keep the course's own cases."""
    own = frozen_exam(problem_set)
    if number == 0:
        return own
    kept = {name: (each, True) for name, each in own.functions.items() if name in proven}
    seed = f"{course_seed(problem_set)} audit {number}"
    return freeze(problem_set, seed, _clock(), kept)


def _check_code(
    home: ProblemSet, asked: set[str], grader: Grader, number: int, findings: Findings
) -> bool:
    """Whether the reference passes. Nothing else can be compared with one that fails."""
    if not asked:
        return True
    clock, own_cases = _clock(), number == 0
    suite, exam = load_suite(home), grader.exam.with_skipped
    grader.exam, before = only(exam, asked), len(findings.complaints)
    check_solution(home.solution, grader, findings, public=own_cases)
    if len(findings.complaints) > before:
        return False
    for path in alternatives(home):
        check_solution(path, grader, findings, public=own_cases)
    for name, function in grader.exam.functions.items():
        check_parameters(function, suite.questions[name], findings)
    for mistake in (each for each in suite.mistakes if each.of in grader.exam.functions):
        check_mistake(mistake, exam, clock, findings)
    with beside_public_files(home):
        for name, tested in grader.exam.tested.items():
            check_doing_nothing(tested, suite, clock, findings)
            for mistake in (each for each in suite.mistakes if each.of == name):
                check_tested_mistake(mistake, exam, suite, clock, findings)
    for name, function in grader.exam.functions.items():
        check_constants(function, suite.questions[name].declared_at, exam, findings)
    if own_cases:
        grader.exam = only(exam, suite.code)  # any of them may catch a mutant of shared code
        skipped = [name for each in suite.code.keys() - asked for name in suite.names_of(each)]
        check_mutants(home, grader, findings, skipped)
    return True
