"""`ridgeline new`, `audit` and `release`, as an author runs them."""

import shutil
import subprocess
from functools import partial

import pytest

from new_sets import LESSON, MISTAKES, SOLUTION, SUITE, edit, new_set
from ridgeline.audit.passed import audit_stamp, audit_state, record_pass
from ridgeline.audit.unchanged import question_keys, unchanged
from ridgeline.course.create import create_course
from ridgeline.course.new_set import create_set
from ridgeline.course.paths import Course
from support import ridgeline, run_here


def test_a_new_set_passes_as_it_stands_and_releases(tmp_path):
    create_course(tmp_path, only=[])
    assert ridgeline("new", "demo", cwd=tmp_path).returncode == 0
    done = ridgeline("audit", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert done.stderr == "Drawing the cases of demo, for the first time ...\n"
    assert "2 right solutions and 2 named mistakes, on 3 seeds" in done.stdout
    assert "most of the allowance used: 0.0%" in done.stdout
    assert "9 mutants: 9 caught" in done.stdout
    assert audit_state(Course(tmp_path).problem_set("demo")) == "yes"

    demo = Course(tmp_path).problem_set("demo")
    assert unchanged(demo, question_keys(demo), 3) and not unchanged(demo, question_keys(demo), 4)
    assert "1 question unchanged" in run_here(tmp_path, "audit", "--seeds", 1)
    loops = "reference/demo/alternatives/loops.py"
    for name, old, new in (
        (loops, "** 0.5", "** 0.4"),
        (MISTAKES, "    return", "    y = y + 0\n    return"),
        (SOLUTION, "    return float", "    errors = errors.copy()\n    return float"),
    ):
        edit(demo, name, old, new)
        assert not unchanged(demo, question_keys(demo), 1)
        edit(demo, name, new, old)

    git = partial(subprocess.check_output, cwd=tmp_path, text=True)
    git(["git", "init", "-q"])
    assert "audit" not in git(["git", "status", "--short", "--untracked-files"])

    done = ridgeline("release", "demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr


def test_a_failure_is_reported_once_clears_the_record_and_stops_no_other_set(tmp_path):
    demo = new_set(tmp_path)
    create_set(demo.course, "broken")
    edit(demo, "reference/broken/solution.py", "y - y_hat", "y -")
    bare = demo.course.problem_set(create_set(demo.course, "bare")[0].parent.name)
    (bare.reference / "mistakes.py").unlink()
    shutil.rmtree(bare.reference / "alternatives")

    edit(demo, MISTAKES, "np.mean((y - y_hat) ** 2)", "np.mean((y - y_hat) ** 2) ** 0.5")
    edit(demo, "reference/demo/alternatives/loops.py", "** 0.5", "** 0.4")
    edit(demo, SOLUTION, "    return float", "    errors = errors.copy()\n    return float")
    edit(demo, LESSON, "question: why_one", "question: why_two")
    record_pass(demo, audit_stamp(demo))

    done = ridgeline("audit", "--seeds", "2", cwd=tmp_path)
    assert done.returncode == 1
    assert all(line.startswith("Drawing the cases") for line in done.stderr.splitlines())
    for expected in (
        "demo: FAILED, with 4 complaints",
        "  reference/demo/alternatives/loops.py: its root_mean_squared_error loses marks",
        "  reference/demo/mistakes.py, line 9: no_root loses no marks",
        "  reference/demo/solution.py, line 15: no case notices",
        "there is no question 'why_two_miss_matters'",
        "  reference/broken/solution.py, line 14: SyntaxError",
        "bare: passed\n  1 right solution and 0 named mistakes, on 2 seeds",
        "The audit failed for demo, broken.",
    ):
        assert done.stdout.count(expected) == 1, done.stdout
    assert audit_state(demo) == "failed"
    assert audit_state(bare) == "no"  # too few seeds to count


@pytest.mark.parametrize(
    "name",
    [
        SOLUTION,
        SUITE,
        LESSON,
        MISTAKES,
        "assignments/demo/set.toml",
        "reference/demo/alternatives/new.py",
        "reference/demo/equivalent_mutants.toml",
        "autograder/seed.txt",
        "autograder/cases/demo.cases",
    ],
)
def test_a_pass_lapses_when_a_file_changes(name, tmp_path):
    demo = new_set(tmp_path)
    demo.cases_file.parent.mkdir()
    record_pass(demo, audit_stamp(demo))
    assert audit_state(demo) == "yes"
    edit(demo, name, "", "# changed\n")
    assert audit_state(demo) == "changed since"
