"""Each kind of complaint fires, with its place and remedy, on a set that deserves it."""

import re
from contextlib import closing

import pytest

from new_sets import LESSON, MISTAKES, SOLUTION, SUITE, edit, new_set
from ridgeline.audit.check_mutants import Fate, check_mutants
from ridgeline.audit.equivalents import read_equivalents
from ridgeline.audit.findings import Findings
from ridgeline.audit.right_answers import check_notebooks, check_solution
from ridgeline.audit.wrong_answers import check_constants, check_mistake
from ridgeline.batch.grader import Grader
from ridgeline.checker.worker.clock import Clock
from ridgeline.common.errors import UserError
from ridgeline.freeze.build import freeze
from ridgeline.freeze.load import with_surroundings
from ridgeline.freeze.suite import load_suite
from ridgeline.sandbox.choose import best_launcher

EQUIVALENTS = "reference/demo/equivalent_mutants.toml"
NAME = "root_mean_squared_error"
RIGHT = "np.mean((y - y_hat) ** 2) ** 0.5"


@pytest.fixture
def demo(tmp_path):
    problem_set = new_set(tmp_path)
    edit(problem_set, SUITE, "points=2,", "points=2, draws=12,")
    return problem_set


def exam_of(problem_set):
    return with_surroundings(freeze(problem_set), problem_set)


@pytest.fixture(scope="module")
def grader_for(tmp_path_factory):
    """Graders that share one real launcher, to save starting it for each test."""
    problem_set = new_set(tmp_path_factory.mktemp("launcher"))
    with closing(best_launcher(exam_of(problem_set), [problem_set.course.root])()) as launcher:
        yield lambda problem_set: Grader(exam_of(problem_set), lambda: launcher)


def only(findings):
    (complaint,) = findings.complaints
    return f"{complaint.where}: {complaint.fault} {complaint.evidence} {complaint.remedy}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"return {RIGHT} + 0.01", r"loses marks.*should be.*If it is wrong, mend it"),
        (f"return {RIGHT} * (1 + 7e-6)", r"over 50% of the allowance.*70%.*`allowance`"),
        ("from reference.demo import solution", r"loses marks.*reference.*nothing private"),
        ("import sklearn", r"loses marks.*set.toml bars"),
        ("while True: pass", r"loses marks.*Raise the question's `seconds`"),
        (
            f"while len(y) == 1 and time.process_time() < start + 0.3: pass\n    return {RIGHT}",
            r"over 50% of the time limit.*Raise the question's `seconds`",
        ),
        ("", rf"does not define {NAME}.*Write that function"),
    ],
)
def test_an_alternative_that_fails_or_barely_passes(body, expected, demo, grader_for):
    edit(demo, SUITE, "points=2,", "points=2, seconds=0.5,")
    path = demo.reference / "alternatives" / "other.py"
    start = f"import time\ndef {NAME}(y, y_hat):\n    start = time.process_time()\n    "
    path.write_text(start + body if body else "def rmse(): 1")
    findings = Findings()
    check_solution(path, grader_for(demo), findings, public=False)
    assert re.search(rf"(?s)other\.py: .*{expected}", only(findings))


def test_an_alternative_that_fails_only_a_public_case(demo, grader_for):
    grader = grader_for(demo)
    first = float(grader.exam.functions[NAME].public.cases[-1].arguments[0][0])
    path = demo.reference / "alternatives" / "other.py"
    path.write_text(f"def {NAME}(y, y_hat):\n    return {RIGHT} + (y[0] == {first})")
    findings = Findings()
    check_solution(path, grader, findings, public=False)
    assert not findings.complaints
    check_solution(path, grader, findings, public=True)
    assert "loses marks" in only(findings)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ('answer_better_forecaster = "steady"', "the blank notebook earns marks for answer_better"),
        (f"def {NAME}(y, y_hat):\n    return 1", f"with the reference filled in, {NAME} loses"),
    ],
)
def test_a_lesson_that_sets_a_questions_name(cell, expected, demo, grader_for):
    edit(demo, LESSON, "", f"\n```python\n{cell}\n```\n")
    findings = Findings()
    check_notebooks(demo, grader_for(demo), findings)
    assert f"lesson.md: {expected}" in only(findings)


@pytest.mark.parametrize(
    ("placeholder", "expected"),
    [
        ("1 + 1", "has no placeholder for why_one_miss_matters. Add"),
        ("# question: gone", r"line \d+: there is no question 'gone'. Choose"),
        (f"# question: {NAME}", rf"line \d+: {NAME} already has a placeholder. Remove"),
    ],
)
def test_a_missing_orphaned_or_doubled_placeholder(placeholder, expected, demo, grader_for):
    edit(demo, LESSON, "# question: why_one_miss_matters", placeholder)
    with pytest.raises(UserError, match=expected):
        check_notebooks(demo, grader_for(demo), Findings())


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (RIGHT, "third loses no marks.*an edge on which it shows"),
        ("np.linalg.norm(y - y_hat)", "third is not recognized.*merge the two"),
        ("np.maen(y)", "third is not recognized.*maen.*make it return some"),
    ],
)
def test_a_mistake_that_passes_or_is_not_recognized(body, expected, demo):
    third = f'@mistake(solution.{NAME}, "?")\ndef third(y, y_hat):\n    return {body}\n'
    edit(demo, MISTAKES, "", third)
    exam, (first, _, last), findings = exam_of(demo), load_suite(demo).mistakes, Findings()
    check_mistake(first, exam, Clock(), findings)
    assert not findings.complaints
    check_mistake(last, exam, Clock(), findings)
    assert re.search(rf"(?s)mistakes\.py, line 17: {expected}", only(findings))


@pytest.mark.parametrize(
    ("body", "credit"),
    [
        (f"return {RIGHT} if len(y) > 1 else 0.0", "50%"),
        ("y -= y_hat\n    return np.mean(y**2) ** 0.5", "75%"),
    ],
)
def test_a_mistake_that_earns_part_marks_must_be_minor(body, credit, demo):
    for name, minor in ("slip", True), ("blunder", False):
        mark = f'@mistake(solution.{NAME}, "?", minor={minor})'
        edit(demo, MISTAKES, "", f"{mark}\ndef {name}(y, y_hat):\n    {body}\n")
    exam, findings = exam_of(demo), Findings()
    for each in load_suite(demo).mistakes:
        check_mistake(each, exam, Clock(), findings)
    findings.complaints = [each for each in findings.complaints if "recognized" not in each.fault]
    expected = rf"line \d+: blunder earns part marks.* 12 of the 12 .*{credit}.*`minor=True`"
    assert re.search(expected, only(findings))


@pytest.mark.parametrize(
    ("result", "guess"), [("7.0", "the same result"), ("y * (len(y) == 1)", "zeros")]
)
def test_a_constant_that_earns_marks(result, guess, demo):
    edit(demo, SOLUTION, "float(np.sqrt(np.mean(errors**2)))", result)
    edit(demo, SUITE, "known=", "# known=")
    edit(demo, SUITE, "properties=", "# properties=")
    exam, findings = exam_of(demo), Findings()
    check_constants(exam.functions[NAME], "the suite", exam, findings)
    assert f"marks for always returning {guess}" in only(findings)


def mutation(demo, grader_for):
    findings = Findings()
    check_mutants(demo, grader_for(demo), findings)
    return findings


def test_a_surviving_mutant_is_cured_by_a_case(demo, grader_for):
    rare = "    if y[0] == 123:\n        return np.abs(errors).max()\n"
    edit(demo, SOLUTION, "    return float", f"{rare}    return float")
    faults = [each.fault for each in mutation(demo, grader_for).complaints]
    assert any("becomes `return np.abs(errors).min()`" in fault for fault in faults)
    edit(demo, SUITE, "edges={", 'edges={"rare": ([123.0, 2.0], [120.0, 1.0]), ')
    faults = [each.fault for each in mutation(demo, grader_for).complaints]
    assert not any("np.abs(errors).min()" in fault for fault in faults)


def test_an_equivalent_mutant_is_listed_with_the_entry_offered(demo, grader_for):
    edit(demo, SOLUTION, "    return float", "    errors = errors.copy()\n    return float")
    complaint = only(mutation(demo, grader_for))
    assert "solution.py, line 15: no case notices when `errors = errors.copy()`" in complaint
    edit(demo, EQUIVALENTS, "", complaint[complaint.index("[[equivalent]]") :])
    with pytest.raises(UserError, match="has no reason"):
        read_equivalents(demo)

    edit(demo, EQUIVALENTS, 'reason = ""', 'reason = "Nothing writes into it."')
    edit(demo, SOLUTION, "import numpy", "# A line further down.\nimport numpy")
    findings = mutation(demo, grader_for)
    assert not findings.complaints
    assert findings.mutants[Fate.EQUIVALENT] == 1

    edit(demo, SOLUTION, "    errors = errors.copy()\n", "")
    assert "equivalent_mutants.toml: an entry is stale" in only(mutation(demo, grader_for))

    edit(demo, EQUIVALENTS, "errors.copy()", "y - y_hat")
    assert "listed as equivalent, yet loses marks" in only(mutation(demo, grader_for))


def test_shared_code_is_mutated_and_an_endless_mutant_is_stopped(demo, grader_for):
    shared = "def _drain(items):\n    while items:\n        items.pop()\n    return items\n"
    edit(demo, SOLUTION, "", shared)
    edit(demo, SOLUTION, "y - y_hat", "y - y_hat - len(_drain(list(y)))")
    findings = mutation(demo, grader_for)
    assert findings.mutants[Fate.ENDLESS] == 1
    assert not any(" in _drain" in each.fault for each in findings.complaints)
