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
from ridgeline.checker.worker.clock import Clock
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.build import course_seed, freeze
from ridgeline.freeze.load import load_exam, with_surroundings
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
    clock, own_cases = _clock(), number == 0
    if own_cases:
        exam = load_exam(problem_set)
    else:
        seed = f"{course_seed(problem_set)} audit {number}"
        exam = with_surroundings(freeze(problem_set, seed, clock), problem_set)

    suite = load_suite(problem_set)
    with Grader(exam, best_launcher(exam, [problem_set.course.root])) as grader:
        check_solution(problem_set.solution, grader, findings, public=own_cases)
        if findings.complaints:
            return  # nothing else can be compared with a reference that fails
        for path in alternatives(problem_set):
            check_solution(path, grader, findings, public=own_cases)
        for name, question in suite.questions.items():
            check_parameters(exam.functions[name], question, findings)
        for mistake in suite.mistakes:
            if mistake.of in exam.functions:
                check_mistake(mistake, exam, clock, findings)
                check_part_marks(mistake, exam, clock, findings)
        with beside_public_files(problem_set):
            for name, tested in exam.tested.items():
                check_doing_nothing(tested, suite, clock, findings)
                for mistake in (each for each in suite.mistakes if each.of == name):
                    check_tested_mistake(mistake, exam, suite, clock, findings)
        for name, function in exam.functions.items():
            check_constants(function, suite.questions[name].declared_at, exam, findings)
        if own_cases:
            check_mutants(problem_set, grader, findings)
        if own_cases and exam.own_question:
            check_own_numbers(exam.own_question, problem_set.reference / "answers.py", findings)
        check_notebooks(problem_set, grader, findings)
