"""An edit changes only what it touches."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from new_sets import ANSWERS, MISTAKES, SOLUTION, SUITE, edit, new_set
from ridgeline.audit.passed import audit_stamp, audit_state, record_pass
from ridgeline.checker.exam import file
from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.freeze import load
from ridgeline.freeze.build import freeze
from ridgeline.freeze.draw import identity
from ridgeline.freeze.load import freeze_sets, load_exam

RMSE, TOTAL = "root_mean_squared_error", "total"
UTIL, DATA, PLOTS = "reference/demo/util.py", "datasets/top.txt", "assignments/demo/helpers.py"
SECOND = """\
    question(
        solution.total,
        points=1,
        draws=8,
        inputs=generators.map(lambda rng: (rng.uniform(0, util.top(), 3),)),
        helpers=[solution.root_mean_squared_error],
    ),
"""


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    """Two questions, with cases that this machine would not make: see `foreign`."""
    demo = new_set(tmp_path_factory.mktemp("course"))
    edit(demo, SOLUTION, "", '\n\ndef total(y):\n    """Add y up."""\n    return y.sum()\n')
    edit(demo, DATA, "", "9\n")
    edit(demo, PLOTS, "", "WIDTH = 3\n")
    edit(demo, UTIL, "", "from pathlib import Path\n\nSPARE = 1\nSHIFT = 2\n\n\ndef top():\n")
    edit(
        demo,
        UTIL,
        "",
        f"    return SHIFT + int((Path(__file__).parents[2] / {DATA!r}).read_text())",
    )
    edit(demo, SUITE, "import solution", "import solution, util")
    edit(demo, SUITE, "points=2,", "points=2, draws=8,")
    edit(demo, SUITE, "QUESTIONS = [\n", "QUESTIONS = [\n" + SECOND)
    load_exam(demo)
    header = demo.cases_file.read_bytes().partition(b"\n")[0]
    exam = foreign(freeze(demo, "another seed"))
    demo.cases_file.write_bytes(header + b"\n" + file.dump_exam(exam).partition(b"\n")[2])
    edit(demo, SUITE, "", "\n")
    return demo, load_exam(demo)


def foreign(exam):
    """With its other seed, as another Hypothesis would draw it and another BLAS would solve it."""
    for name, question in exam.functions.items():
        right = question.hidden.expected
        nudged = replace(right, numbers=np.nextafter(right.numbers, np.inf))
        exam.functions[name] = replace(question, hidden=replace(question.hidden, expected=nudged))
    return exam


@pytest.fixture
def demo(frozen, tmp_path):
    shutil.copytree(frozen[0].course.root, tmp_path / "course")
    return ProblemSet(Course(tmp_path / "course"), "demo")


def inputs(question):
    cases = [*question.public.cases, *question.hidden.cases]
    return [identity(case.arguments) for case in cases if case.kind != "related"]


def outputs(question):
    return question.hidden.expected.numbers.tobytes()


def changed(view, old, new):
    return {name for name, each in old.functions.items() if view(each) != view(new.functions[name])}


# The edits; the questions that are drawn again; the others that are solved again; whether
# stored runs go stale. Edits that should change nothing share one freeze.
EDITS = {
    "prose, comments, layout and order": (
        [
            (ANSWERS, "You say that", "You say, 17 times, that"),
            (ANSWERS, "Errors are squared", "They are squared"),
            (ANSWERS, "Which forecaster", "Which one"),
            (ANSWERS, "is exactly right", "is right"),
            (SOLUTION, "Return a number.", "Return one number."),
            (SOLUTION, "y - y_hat", "(y -  y_hat)  # signed"),
            (SUITE, "    return close(", "    # Units.\n    return close("),
            (SUITE, SECOND, ""),
            (SUITE, "    ),\n]", f"    ),\n{SECOND}]"),
            (UTIL, "SPARE = 1", "import math\nSPARE = 12"),
            (PLOTS, "3", "3  # inches"),
        ],
        set(),
        set(),
        False,
    ),
    "points": ([(SUITE, "points=2", "points=7")], set(), set(), True),
    "a hint": ([(MISTAKES, "What undoes", "What reverses")], set(), set(), True),
    "a mistake": ([(MISTAKES, "** 2", "** 4")], set(), {RMSE}, True),
    "a solution": ([(SOLUTION, "y.sum()", "2 * y.sum()")], set(), {TOTAL}, True),
    "a property's words": ([(SUITE, "Tripling", "Trebling")], set(), {RMSE}, True),
    "a key": ([(ANSWERS, 'answer="steady"', 'answer="bold"')], set(), set(), True),
    "a written name": ([(ANSWERS, "why_one_miss", "why_a_miss")], set(), set(), True),
    "a public helper": ([(PLOTS, "3", "4")], set(), set(), True),
    "policy": ([("assignments/demo/set.toml", "", "edge_credit = 0.1\n")], set(), set(), True),
    "a strategy": ([(SUITE, "(3, 20)", "(3, 21)")], {RMSE}, set(), True),
    "a module with another name": ([(UTIL, "SHIFT = 2", "SHIFT = 3")], {TOTAL}, set(), True),
    "data": ([(DATA, "9", "8")], {RMSE, TOTAL}, set(), True),
    "the seed": ([("autograder/seed.txt", "a seed", "my seed")], {RMSE, TOTAL}, set(), True),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_changes_only_what_it_touches(frozen, demo, name):
    edits, drawn, solved, stale = EDITS[name]
    for each in edits:
        edit(demo, *each)
    old, new = frozen[1], load_exam(demo)
    assert changed(inputs, old, new) == drawn
    assert changed(outputs, old, new) == drawn | solved
    assert (old.digest != new.digest) == stale


def test_the_freeze_command_draws_everything_again(frozen, demo):
    freeze_sets([demo], force=True)
    assert changed(inputs, frozen[1], load_exam(demo)) == {RMSE, TOTAL}


def test_other_files_and_line_ends_are_no_change(frozen, demo, monkeypatch):
    edit(demo, "autograder/suites/_unused.py", "", "A = 1\n")
    edit(demo, "datasets/demo.csv", "", "a,b\n")
    for name in (SUITE, UTIL, DATA, PLOTS):
        path = demo.course.root / name
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert freeze_sets([demo]) == []
    assert load_exam(demo).digest == frozen[1].digest
    monkeypatch.setattr(load, "RULES", load.RULES + 1)
    assert load_exam(demo).digest != frozen[1].digest


def test_an_optional_file_counts_when_it_goes_and_when_it_comes(demo):
    path = demo.course.root / ANSWERS
    path.rename(path.with_suffix(".off"))
    assert not load_exam(demo).written
    path.with_suffix(".off").rename(path)
    assert load_exam(demo).written


def test_an_edit_during_a_freeze_is_not_taken_as_frozen(demo):
    edit(demo, SUITE, "", "\nutil.Path(util.__file__).write_text('')\n")
    with pytest.raises(UserError, match="changed while it was read"):
        load_exam(demo)


def test_an_audit_is_outdated_by_any_file_that_the_suite_reads(demo):
    record_pass(demo, audit_stamp(demo))
    assert audit_state(demo) == "yes"
    edit(demo, UTIL, "SHIFT = 2", "SHIFT = 3")
    assert audit_state(demo) == "changed since"


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: b"<<<<<<< HEAD\n" + data])
def test_damaged_cases_are_frozen_again(demo, damage):
    demo.cases_file.write_bytes(damage(demo.cases_file.read_bytes()))
    assert set(load_exam(demo).functions) == {RMSE, TOTAL}


def test_newer_cases_are_refused_and_left_alone(demo):
    demo.cases_file.write_bytes(b"ridgeline-cases 3 who knows")
    with pytest.raises(UserError, match=r"demo\.cases was made by a newer Ridgeline\. Upgrade"):
        load_exam(demo)
    assert demo.cases_file.read_bytes() == b"ridgeline-cases 3 who knows"


def test_a_field_can_be_added_without_a_new_format(frozen):
    stored = file.encoded(frozen[1]).replace(b'"model_answer":', b'"a_later_field":')
    exam = file.load_exam(b"ridgeline-cases 2 -\n" + file.zlib.compress(stored))
    assert [(q.points, q.model_answer) for q in exam.written.values()] == [(2, "")]


def test_the_draws_ignore_constants_in_other_local_modules(tmp_path, monkeypatch):
    demo = new_set(tmp_path / "course")
    before = freeze(demo)
    (tmp_path / "many_constants.py").write_text(f"NUMBERS = {list(range(1000, 9000, 7))}")
    monkeypatch.syspath_prepend(tmp_path)
    __import__("many_constants")
    assert not changed(inputs, before, freeze(demo))
    assert not changed(inputs, before, load_exam(demo))
