"""The committed cases are those of the sets as they stand."""

import subprocess

import pytest

from ridgeline.course.paths import Course
from ridgeline.freeze.stamp import is_frozen
from support import CHECKOUT, SETS


@pytest.mark.skipif(not (CHECKOUT / ".git").exists(), reason="not a git checkout")
@pytest.mark.parametrize("name", SETS)
def test_the_cases_in_git_are_current(name):
    # Other tests freeze a stale set again, so the file on disk would prove nothing.
    staged = subprocess.check_output(
        ["git", "show", f":autograder/cases/{name}.cases"], cwd=CHECKOUT
    )
    problem_set = Course(CHECKOUT).problem_set(name)
    assert is_frozen(problem_set) and staged == problem_set.cases_file.read_bytes(), (
        "Run `ridgeline audit`, which freezes what has changed, and git add."
    )
