"""What is found by reading and editing a student's own code, and how it is shown."""

import numpy as np
import pytest

from ridgeline.batch import grader
from ridgeline.checker.diagnosis.example import first_example
from ridgeline.checker.diagnosis.trials import Trials
from ridgeline.checker.display import question_html, question_text
from ridgeline.checker.exam.results import Place
from ridgeline.checker.notebook.read import read_notebook
from ridgeline.checker.scoring.compare import compare
from ridgeline.checker.worker.calls import call_all
from ridgeline.freeze.draw import identity
from ridgeline.student.saved_work import SavedWork
from support import exam_of, notebook, solution_cells

COST = """def squares(w):
    total = 0
    for weight in w:
        total = weight**2
    return total

def ridge_cost(X, y, w, b, lam):
    errors = X @ w + b - y
    return (errors @ errors + lam * squares(w)) / (2 * len(y))"""
AT_FAULT = Place("cell 1, line 4", "total = weight**2")


def cost(grade, *cells):
    return grade(cells, "ridge").questions["ridge_cost"]


def test_the_line_is_shown_and_the_edit_is_not(grade):
    question = cost(grade, COST)
    assert (question.line, question.points, question.mistakes) == (AT_FAULT, 0, [])
    for shown in question_text("ridge_cost", question), question_html("ridge_cost", question):
        assert AT_FAULT.where in shown and AT_FAULT.code in shown and "total +" not in shown


@pytest.mark.parametrize("use", ["import os; os.getcwd()", "False and open('log.txt', 'w')"])
def test_code_that_handles_files_is_never_edited(grade, use):
    assert cost(grade, COST.replace("    total = 0", f"    {use}\n    total = 0")).line is None


def test_nor_is_code_that_reaches_files_through_another_name(grade):
    logs = "def log(b): return False and open('log.txt', 'w')"
    code = COST.replace("    errors = X", "    note(b)\n    errors = X")
    assert cost(grade, logs, "note = log", code).line is None


def test_the_students_own_check_finds_the_line(tmp_path):
    work = SavedWork(tmp_path, read_notebook("hw.ipynb", notebook(COST)), [])
    assert work.grade(exam_of("ridge").for_students()).questions["ridge_cost"].line == AT_FAULT


@pytest.mark.parametrize(
    "code",
    [
        COST.replace("+ b - y", "+ b / 3 - y"),
        "def predict(X, w, b):\n    shift = -1 + b\n    fit = X @ w - 1\n    return fit + shift",
    ],
    ids=["two faults", "two lines that each need mending"],
)
def test_no_line_is_shown_when_one_edit_is_not_enough(grade, code):
    result = grade([code], "ridge" if "ridge" in code else "least_squares")
    assert not any(question.line for question in result.questions.values())


def test_no_line_is_shown_when_either_of_two_could_be_mended(grade):
    code = "def predict(X, w, b):\n    part = X[:, 0] * w[0]\n    rest = X[:, 1:] @ w[1:]\n"
    code += "    rest = rest * 2\n    rest = rest * 1\n    return part + rest + b"
    assert grade([code]).questions["predict"].line is None
    one = grade([code.replace("    rest = rest * 1\n", "")]).questions["predict"]
    assert one.line.code == "rest = rest * 2"


def test_edits_are_tried_on_public_cases_only(grade, monkeypatch):
    sent, ask = [], Trials._ask
    monkeypatch.setattr(Trials, "_ask", lambda *given: sent.extend(given[1]) or ask(*given))
    assert cost(grade, COST).line
    public = {identity(c.arguments) for c in exam_of("ridge").functions["ridge_cost"].public.cases}
    assert {identity(call[-1]) for call in sent if call[0] != "install"} == public


def test_a_failure_of_the_second_look_costs_no_grade(grade, monkeypatch):
    monkeypatch.setattr(grader.SecondLook, "investigate", lambda *_: 1 / 0)
    assert grade([COST], "ridge").total == 0


def test_a_notebook_variable_is_found_in_a_helper(grade):
    code = COST.replace("total = weight**2", "total += weight**2 * len(w) / p")
    question = cost(grade, "p = 30", code)
    assert question.mistake == "notebook_global"
    assert "squares" in question.hint and "reads p " in question.hint


def test_a_harmless_notebook_variable_is_not_blamed(grade):
    question = cost(grade, "p = 2", COST.replace("    total = 0", "    total = 0\n    print(p)"))
    assert (question.mistake, question.line.code) == (None, AT_FAULT.code)


def test_a_typed_constant_is_not_taken_for_the_argument_that_is_never_read(grade):
    question = cost(grade, "eps = 1e-12", COST.replace("lam * squares(w)", "eps + np.sin(b)"))
    assert question.mistake == "argument_never_read"


DRAFT = "def predict(X, w, b): return X @ w"
FINAL = "def predict(X, w, b): return X @ w + np.sin(b) + b**3"
CALLER = "def predict(X, w, b): return fit(X, w, b)"


@pytest.mark.parametrize(
    "cells",
    [
        [DRAFT, FINAL.replace("predict", "final"), "predict = final"],
        [f"if True:\n    {FINAL}\nelse:\n    {DRAFT}"],
        [DRAFT.replace("predict", "fit"), FINAL.replace("predict", "final"), "fit = final", CALLER],
    ],
)
def test_a_draft_that_was_not_graded_is_not_diagnosed(grade, cells):
    question = grade(cells).questions["predict"]
    assert (question.mistakes, question.line) == (["only_when_b_is_0"], None)


def test_code_runs_as_it_did_when_it_was_graded(grade):
    assert cost(grade, COST.replace("+ b", "+ float(np.array([b]))")).line == AT_FAULT


def test_an_argument_that_is_set_before_it_is_read(grade):
    question = cost(grade, COST.replace("    errors = X", "    lam = 0.3\n    errors = X"))
    assert question.mistake == "argument_never_read" and "lam" in question.hint


def test_a_lasso_with_a_loose_tolerance_stops_too_early(grade):
    cells = solution_cells("lasso")
    cells["lasso_coordinate_descent"] = cells["lasso_coordinate_descent"].replace(
        "<= tol", "< 1e-3"
    )
    question = grade(list(cells.values()), "lasso").questions["lasso_coordinate_descent"]
    assert question.mistake == "stops_too_early" and question.line.code.endswith("< 1e-3:")


FEW_SWEEPS = """def lasso_coordinate_descent(X, y, lam, tol=1e-10, max_sweeps=10_000):
    w = np.zeros(X.shape[1])
    for _ in range(8):
        b = np.mean(y - X @ w)
        for j, column in enumerate(X.T):
            pull = column @ (y - b - X @ w + column * w[j])
            w[j] = (pull - np.clip(pull, -lam, lam)) / (column @ column)
    return w, b"""


@pytest.mark.parametrize(
    ("cut", "names"),
    [("-lam, lam", ["descent_lam_not_halved"]), ("-lam / 7, lam / 7", [])],
    ids=["a known mistake", "its intercept is not blamed"],
)
def test_a_loop_that_has_not_settled_is_made_to_run_on(grade, cut, names):
    result = grade([FEW_SWEEPS.replace("-lam, lam", cut)], "lasso")
    assert result.questions["lasso_coordinate_descent"].mistakes == [*names, "stops_too_early"]


def test_the_example_of_a_wrong_shape_has_one(grade):
    code = "def predict(X, w, b):\n    return np.resize(np.cos(X @ w + b), {})"
    smallest = len(exam_of("least_squares").functions["predict"].public.cases[0].arguments[0])
    question = grade([code.format(smallest)]).questions["predict"]
    assert question.mistake == "wrong_shape"
    assert question.example.difference.endswith(f"Got an array of shape ({smallest},).")


def test_long_lists_that_differ_in_shape_say_where():
    function = exam_of("model_selection").functions["kfold_indices"]

    def folds(n, k):
        right = np.array_split(np.arange(n), k)
        return [*right[:-1], np.arange(n)] if k > 4 and n % k else right

    reply = call_all(folds, [case.arguments for case in function.public.cases], largest=1000)
    assert (
        "] should have shape" in first_example(compare(function, function.public, reply)).difference
    )


def test_part_marks_state_their_rule(grade):
    changes = "def predict(X, w, b):\n    fit = X @ w + b\n    X[:] = 0\n    return fit"
    assert "changes an argument earns 75%" in grade([changes]).questions["predict"].message
    edge = "def predict(X, w, b):\n    return X @ w + b + (b == 0)"
    assert "more than half" in (message := grade([edge]).questions["predict"].message)
    assert "earns 50%" in message
