"""An author's slips with `own_number`, when the set is frozen and when it is audited."""

import pytest

from new_sets import ANSWERS, edit, new_set
from ridgeline.audit.findings import Findings
from ridgeline.audit.own_numbers import check_own_numbers
from ridgeline.common.errors import UserError
from ridgeline.freeze.own_numbers import as_graded, freeze_short_answers
from ridgeline.freeze.suite import load_suite

OWN = """
import numpy as np
from reference.demo.solution import root_mean_squared_error
from ridgeline.authoring import own_number

def forecasts(rng):
    return rng.normal(size=9) * rng.uniform(10, 200), rng.normal(size=9)

def error(y, y_hat):
    return root_mean_squared_error(y, y_hat)

QUESTIONS.append(
    own_number("own", points=1, prompt="?", data=forecasts, key=error, within=0.01, decimals=4)
)
"""
KEY = "return root_mean_squared_error(y, y_hat)"


@pytest.fixture
def frozen(tmp_path):
    problem_set = new_set(tmp_path)
    before = (tmp_path / ANSWERS).read_text(encoding="utf-8")

    def freeze(old="", new="", seed="a seed"):
        (tmp_path / ANSWERS).write_text(before + OWN, encoding="utf-8")
        edit(problem_set, ANSWERS, old, new)
        return freeze_short_answers(problem_set, load_suite(problem_set), seed)["own"]

    return freeze


def audited(question):
    findings = Findings()
    check_own_numbers(question, "answers.py", findings)
    return findings


def test_a_sound_question_passes_and_follows_the_seed_but_no_comment(frozen):
    findings = audited(question := frozen())
    assert not findings.complaints and "keys for 1,000 students" in findings.own_keys
    assert frozen(seed="another").own.term != question.own.term
    assert as_graded(frozen(KEY, f"{KEY}  # why")) == as_graded(question)
    assert as_graded(frozen(KEY, f"{KEY} * 2")) != as_graded(question)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (KEY, "return np.argmax(y)", "too alike"),
        ("decimals=4", "decimals=2", "by chance"),
        ("within=0.01", "within=0.0001", "not well defined"),
        (KEY, "return 100 * np.sin(1e12 * y[0])", "not well defined"),
        (KEY, "return y[0] if y[0] < 400 else np.nan", "not well defined"),
        (KEY, "return y[0] if y[0] < 400 else y[9]", "no key for some"),
    ],
)
def test_the_audit_complains(frozen, old, new, fault):
    (complaint,) = audited(frozen(old, new)).complaints
    assert fault in complaint.fault


@pytest.mark.parametrize(
    ("old", "new", "remedy"),
    [
        ("rng.uniform", "np.random.default_rng(0).uniform", "default_rng may give"),
        ("rng.uniform", "np.random.uniform", "other data each time"),
        ("rng.uniform(10, 200)", "root_mean_squared_error(np.ones(2), 0)", "from the reference"),
        ("), rng.normal(size=9)", ")", "return a tuple"),
        (KEY, "return y[99]", "IndexError"),
        (KEY, "return np.inf", "a finite number"),
        ("key=error", "key=lambda y, y_hat: 1", "written with def"),
        ("decimals=4", "decimals=1", "raise within or decimals"),
        ("", OWN.replace('"own"', '"more"'), "one own_number"),
    ],
)
def test_a_slip_is_reported_with_its_line(frozen, old, new, remedy):
    with pytest.raises(UserError, match=rf"answers.py, line \d+.*{remedy}"):
        frozen(old, new)
