"""What an author is told about a test that cannot work, or that proves nothing."""

import pytest

from new_sets import LESSON, MISTAKES, SOLUTION, SUITE, edit, new_set
from ridgeline.audit.findings import Findings
from ridgeline.audit.tested import check_doing_nothing, check_tested_mistake
from ridgeline.checker.worker.clock import Clock
from ridgeline.common.errors import UserError
from ridgeline.freeze.build import freeze
from ridgeline.freeze.suite import load_suite


def with_test(tmp_path, test, audience="public"):
    problem_set = new_set(tmp_path / "course")
    edit(problem_set, SOLUTION, "", "\n\ndef twice(x):\n    return 2 * x\n")
    edit(problem_set, LESSON, "", "\n```python\n# question: twice\n```\n")
    question = f"QUESTIONS = [tested(solution.twice, {audience}={{doubles: 1}})]"
    edit(problem_set, SUITE, "", f"from ridgeline.authoring import tested\n{test}\n{question}\n")
    (problem_set.course.root / MISTAKES).unlink()
    return problem_set


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("def doubles(thrice): pass", "takes thrice, which no question asks for"),
        ("def doubles(twice): assert twice(2) == 5", "left side is 4 and the right side is 5"),
        ("def doubles(twice): return twice(2)", "only a share of its points"),
        ("def doubles(twice): assert twice(2) == solution.twice(2)", "Make it hidden"),
    ],
)
def test_a_slip_is_named_with_its_line(tmp_path, test, message):
    with pytest.raises(UserError, match=rf"(?s)demo.py, line \d+: .*{message}"):
        freeze(with_test(tmp_path, test))


def test_the_audit_finds_a_test_that_proves_nothing(tmp_path):
    problem_set = with_test(tmp_path, "def doubles(twice): twice(2)", "hidden")
    wrong = "@mistake('twice', 'Why?')\ndef squared(x):\n    return x * x\n"
    edit(problem_set, MISTAKES, "", f"from ridgeline.authoring import mistake\n{wrong}")
    exam, suite, findings = freeze(problem_set), load_suite(problem_set), Findings()
    check_doing_nothing(exam.tested["twice"], suite, Clock(), findings)
    check_tested_mistake(suite.mistakes[0], exam, suite, Clock(), findings)
    assert [each.fault for each in findings.complaints] == [
        "doubles gives marks for an answer that does nothing.",
        "squared loses no marks.",
    ]
