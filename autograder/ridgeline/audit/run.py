"""Audits each set on each seed, with the rounds side by side."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache, partial

import pandas  # noqa: F401  (suites read data with it, and here every round inherits it)

from ridgeline.audit.check_mutants import check_mutants
from ridgeline.audit.findings import Findings
from ridgeline.audit.own_numbers import check_own_numbers
from ridgeline.audit.parameters import check_parameters
from ridgeline.audit.part_marks import check_part_marks
from ridgeline.audit.passed import alternatives
from ridgeline.audit.right_answers import check_notebooks, check_solution
from ridgeline.audit.tested import check_doing_nothing, check_tested_mistake
from ridgeline.audit.wrong_answers import check_constants, check_mistake
from ridgeline.batch.grader import Grader
from ridgeline.batch.pool import run_pool
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.worker.clock import Clock
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.build import course_seed, freeze
from ridgeline.freeze.cut import only
from ridgeline.freeze.load import frozen_exam, with_surroundings
from ridgeline.freeze.suite import beside_public_files, load_suite
from ridgeline.sandbox.choose import best_launcher


def audit(
    sets: Sequence[ProblemSet], seeds: int, jobs: int | None = None
) -> Iterator[tuple[ProblemSet, Findings]]:
    """Each set's findings, in order. The first seed is the course's own."""
    rounds = [(each, number) for each in sets for number in range(seeds)]
    found: dict[int, Findings] = {}
    with closing(run_pool(partial(_round, rounds), range(len(rounds)), jobs)) as finished:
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


def _round(rounds: list[tuple[ProblemSet, int]], index: int) -> Findings:
    findings = Findings()
    try:
        with warnings.catch_warnings(action="ignore"):
            _check(*rounds[index], findings)
    except UserError as error:  # it names its own place and remedy
        findings.complain("", str(error), "")
    return findings


def _check(problem_set: ProblemSet, number: int, findings: Findings) -> None:
    frozen = _frozen(problem_set, number)
    exam = with_surroundings(frozen, problem_set)
    # A borrowed answer is tried in the set that lends it, with that set's solutions and mistakes.
    for lender, names in problem_set.lenders.items():
        lent = with_surroundings(_frozen(lender, number), lender)
        with _grader(lent, lender) as grader:
            if not _check_code(lender, exam.code.keys() & names, grader, number, findings):
                return
    with _grader(exam, problem_set) as grader:
        if not _check_code(problem_set, exam.code.keys() & frozen.code, grader, number, findings):
            return
        grader.exam = exam
        if number == 0 and exam.own_question:
            check_own_numbers(exam.own_question, problem_set.reference / "answers.py", findings)
        check_notebooks(problem_set, grader, findings)


def _grader(exam: Exam, problem_set: ProblemSet) -> Grader:
    return Grader(exam, best_launcher(exam, [problem_set.course.root]))


def _frozen(problem_set: ProblemSet, number: int) -> Exam:
    if number == 0:
        return frozen_exam(problem_set)
    return freeze(problem_set, f"{course_seed(problem_set)} audit {number}", _clock())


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
        check_part_marks(mistake, exam, clock, findings)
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
