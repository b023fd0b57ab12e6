"""Tries a written set as a release will, and says which tests and questions do not hold."""

import re
from dataclasses import dataclass, field, replace

import nbformat

from ridgeline.batch.grader import Grader
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Outcome, QuestionResult, Status
from ridgeline.checker.worker.clock import Clock
from ridgeline.common.errors import GraderFault, UserError
from ridgeline.common.text import clipped
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.build import build_exam, course_seed
from ridgeline.freeze.load import with_surroundings
from ridgeline.freeze.suite import Suite, beside_public_files, load_suite
from ridgeline.freeze.tested import freeze_question, helper_source
from ridgeline.release.bundle import bundle_files
from ridgeline.release.leaks.code import PrivateCode
from ridgeline.release.leaks.scan import find_leaks
from ridgeline.release.lesson_run import run_lesson
from ridgeline.release.notebook import build_notebook
from ridgeline.sandbox.choose import best_launcher


@dataclass
class Faults:
    tests: dict[str, str] = field(default_factory=dict)  # each with its reason
    questions: dict[str, str] = field(default_factory=dict)
    helpers: list[str] = field(default_factory=list)  # those that cannot be copied
    leaks: list[str] = field(default_factory=list)


def prove(problem_set: ProblemSet, other_lessons: str) -> Faults:
    """Call it through `apart`, as it runs the notebook's code in this process."""
    clock, faults = Clock(), Faults()
    clock.watch()
    suite, seed = load_suite(problem_set), course_seed(problem_set)
    _freeze_each_test(problem_set, suite, seed, clock, faults)
    if faults.tests or faults.helpers:
        return faults
    suite = load_suite(problem_set)  # the tests may have changed the solution's objects
    exam = with_surroundings(build_exam(problem_set, suite, seed, clock, {}), problem_set)
    files = bundle_files(problem_set, exam)
    solved = nbformat.v4.writes(build_notebook(problem_set, exam, solved=True)).encode()
    with Grader(exam, best_launcher(exam, [problem_set.course.root])) as grader:
        for name in f"{exam.name}.ipynb", f"{exam.name}.py":
            for question, result in _grade(grader, name, files[name]).items():
                if result.outcome is not Outcome.UNATTEMPTED:
                    faults.questions[question] = "cannot be told from its stub"
        for each in exam, exam.for_students():
            grader.exam = each
            _note_failures(each, _grade(grader, "solved.ipynb", solved), faults)
    faults.leaks = find_leaks(files, problem_set, exam)
    own = f"reference/{exam.name}/"
    faults.leaks += [e for e in PrivateCode(problem_set.course).in_text(other_lessons) if own in e]
    if faults == Faults():
        run_lesson(problem_set, exam, files)
    return faults


def _freeze_each_test(
    problem_set: ProblemSet, suite: Suite, seed: str, clock: Clock, faults: Faults
) -> None:
    for name in suite.tested:
        try:
            helper_source(suite, name)
        except UserError:
            faults.helpers.append(name)
    if faults.helpers:
        return
    source = problem_set.solution.read_text(encoding="utf-8")
    with beside_public_files(problem_set):
        for spec in suite.tested.values():
            for test, points in spec.tests.items():
                only, hidden = {test: points}, test in spec.hidden
                alone = replace(spec, public={} if hidden else only, hidden=only if hidden else {})
                try:
                    freeze_question(alone, suite, source, seed, clock)
                except (UserError, GraderFault) as error:
                    faults.tests[test.__name__] = f"the solution fails it here ({_gist(error)})"


def _gist(error: Exception) -> str:
    text = re.sub(r"^.*?, line \d+: (?:the solution fails .*\n)?", "", str(error))
    return clipped(" ".join(text.split()), 160)


def _grade(grader: Grader, name: str, data: bytes) -> dict[str, QuestionResult]:
    result, _ = grader.grade_files({name: data})
    if result.status is not Status.GRADED:
        raise UserError(f"Its notebook cannot be graded: {result.reason}")
    return result.questions


def _note_failures(exam: Exam, results: dict[str, QuestionResult], faults: Faults) -> None:
    for name, result in results.items():
        if result.outcome is not Outcome.PASSED and not result.properties:
            faults.questions[name] = f"fails in the grader ({clipped(result.message, 160)})"
        for test, found in zip(exam.tested[name].tests, result.properties):
            if not found.held:
                faults.tests[test.name] = "the solution passes it only in the same process"
