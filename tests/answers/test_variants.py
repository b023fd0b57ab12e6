"""Mistakes that no author wrote down: a helper's, a changed argument, and two at once."""

import json
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from new_sets import new_set
from ridgeline.checker.diagnosis.explain import explain
from ridgeline.checker.diagnosis.variants import CHANGES
from ridgeline.checker.exam import file
from ridgeline.checker.exam.model import Case, CaseKind, Cases, Exam, FunctionQuestion
from ridgeline.checker.scoring.compare import compare
from ridgeline.checker.worker.calls import call_all
from ridgeline.freeze.build import freeze
from ridgeline.freeze.draw import identity
from ridgeline.freeze.load import load_exam
from ridgeline.freeze.suite import Suite
from ridgeline.freeze.variants import with_variants
from support import exam_of

DESCENT = """def ridge_gradient_descent(X, y, alpha, lam, n_steps):
    w, b, m = np.zeros(X.shape[1]), 0, len(y)
    for i in range(n_steps):
        error = X.dot(w) + b - y
        w = w - alpha * (X.T.dot(error) + 2 * lam * w) / m
        b = b - alpha * np.sum(error) / m
    return w, b"""
DOUBLED = "penalty_gradient_doubled"


@pytest.mark.parametrize(
    ("old", "new", "others"),
    [
        ("", "", []),
        ("return w, b", "return b, w", ["results_swapped"]),
        ("range(n_steps)", "range(1, n_steps)", ["one_step_too_few"]),
        ("np.sum(error) / m", "np.sum(error)", ["intercept_follows_sum"]),
    ],
)
def test_a_helpers_mistake_is_named_in_a_loop_of_the_students_own(grade, old, new, others):
    question = grade([DESCENT.replace(old, new)], "ridge").questions["ridge_gradient_descent"]
    assert sorted(question.mistakes) == sorted([DOUBLED, *others])
    assert question.mistake == question.mistakes[0]
    assert question.hint.startswith("It behaves as if")
    assert exam_of("ridge").functions["ridge_gradient_step"].hints[DOUBLED] in question.hint


def test_a_fault_that_no_variant_has_is_not_taken_for_one(grade):
    code = DESCENT.replace("X.dot(w) + b", "X.dot(w) + b / 3")
    assert grade([code], "ridge").questions["ridge_gradient_descent"].mistakes == []


@pytest.mark.parametrize(("factor", "names"), [("len(X)", ["rss_over_2n"]), ("40", [])])
def test_zeros_alone_do_not_say_how_strong_a_penalty_is(grade, factor, names):
    code = f"""def coordinate_update(X, y, w, j, lam):
    pull, cut = X[:, j] @ (y - X @ w + X[:, j] * w[j]), lam * {factor}
    return (pull - np.clip(pull, -cut, cut)) / (X[:, j] @ X[:, j])"""
    mistakes = grade([code], "lasso").questions["coordinate_update"].mistakes
    assert [name for name in mistakes if not name.startswith("only_when")] == names


def test_hidden_cases_have_no_variants():
    assert not any(each.hidden.variants for each in exam_of("ridge").functions.values())


def answer(X, t, j):
    return np.sin(X + t) + np.cos(j * X) + 3


@cache
def small_exam():
    rng = np.random.default_rng(0)
    inputs = [(rng.normal(1, 2, (n, 2)), rng.uniform(2, 3), n % 4 + 2) for n in range(3, 19)]
    expected = call_all(answer, inputs, largest=1000).outputs
    drawn = [Case(CaseKind.DRAWN, "", each) for each in inputs]
    cases = Cases(drawn, expected, 1e-5 * abs(expected.numbers), {}, [])
    function = FunctionQuestion("answer", 1, "", ("X", "t", "j"), (), (), (), 1, {}, cases)
    exam = Exam("", "", "", {"answer": function}, {}, {}, "", (), 0.75, 0.5)
    return with_variants(exam, Suite({"answer": SimpleNamespace(solution=answer)}, [], {}, {}), {})


CALLS = {
    "answer(X, 2 * t, j)": ["as_if_t_doubled"],
    "answer(X, t / 2, j)": ["as_if_t_halved"],
    "answer(X, t * len(X), j)": ["as_if_t_times_n"],
    "answer(X, 2 * t * len(X), j)": ["as_if_t_times_2n"],
    "answer(X, t / len(X), j)": ["as_if_t_over_n"],
    "answer(X, t / len(X) / 2, j)": ["as_if_t_over_2n"],
    "answer(X, -t, j)": ["as_if_t_negated"],
    "answer(X, t**2, j)": ["as_if_t_squared"],
    "answer(X, t**0.5, j)": ["as_if_t_rooted"],
    "answer(X, 0, j)": ["as_if_t_always_0"],
    "answer(X, 1, j)": ["as_if_t_always_1"],
    "answer(X, t, j + 1)": ["as_if_j_plus_1"],
    "answer(X, t, j - 1)": ["as_if_j_minus_1"],
    "answer(X - X.mean(0), t, j)": ["as_if_X_centred"],
    "answer((X - X.mean(0)) / X.std(0, ddof=1), t, j)": ["as_if_X_standardized"],
    "answer(X, -t, j).T": ["as_if_t_negated", "transposed"],
    "answer(X, -t, j) ** 2": ["as_if_t_negated", "squared"],
    "answer(X, -t, j) ** 0.5": ["as_if_t_negated", "square_root"],
    "answer(X, 3 * t, j)": [],
    "answer(X, 2 * t if len(X) < 12 else 3 * t, j)": [],
}


@pytest.mark.parametrize("call", CALLS)
def test_a_changed_argument_is_named(call):
    function = small_exam().functions["answer"]
    inputs = [case.arguments for case in function.public.cases]
    reply = call_all(eval(f"lambda X, t, j: {call}"), inputs, largest=1000)
    assert explain(small_exam(), compare(function, function.public, reply)).mistakes == CALLS[call]


def test_every_change_is_tried():
    assert {names[0].split("_", 3)[3] for names in CALLS.values() if names} == set(CHANGES)


def test_an_older_file_gains_variants_and_keeps_its_inputs(tmp_path):
    demo = new_set(tmp_path / "course")
    load_exam(demo)
    stamp = json.loads(demo.cases_file.read_bytes().partition(b"\n")[0].split(b" ", 2)[2])
    del stamp["version"]
    old = freeze(demo, "another seed")
    demo.cases_file.write_bytes(file.dump_exam(old, json.dumps(stamp).encode()))
    ((before,), (after,)) = old.functions.values(), load_exam(demo).functions.values()
    assert after.public.variants.names and not before.public.variants
    drawn = [[identity(c.arguments) for c in f.hidden.cases] for f in (before, after)]
    assert drawn[0] == drawn[1]


# The set, an answer with two faults, and the names that it gets.
TWO_FAULTS = [
    (
        "least_squares",
        "def standardize(X):\n    return X - X.mean(0), X.mean(0), X.std(0)",
        {"not_scaled"},  # two mistakes in the sd fit equally, so neither is named
    ),
    (
        "least_squares",
        "def standardize(X):\n    return X + 0, X.mean(0), X.var(0) ** 0.5",
        {"x_returned_as_it_is"},
    ),
    (
        "pcr",
        """def pca(X, k):
    spreads, axes = np.linalg.eigh(np.cov(X, rowvar=False))
    return axes[:, :k], spreads[:k]""",
        {"smallest_components", "only_centred"},
    ),
    (
        "pcr",
        """def explained_variance(X):
    spreads = np.linalg.eigvalsh(np.cov(X.T))[::-1]
    return spreads / spreads.sum()""",
        {"not_cumulative", "shares_only_centred"},
    ),
    (
        "pcr",
        """def pcr(X, y, k):
    axes = np.linalg.eigh(X.T @ X)[1][:, -k:]
    return axes @ np.linalg.pinv(X @ axes) @ y, 0""",
        {"fit_on_raw_data"},
    ),
    (
        "lasso",
        """def coordinate_update(X, y, w, j, lam):
    U = X / np.sqrt((X * X).sum(0))
    pull = w[j] + U[:, j] @ (y - U @ w)
    return pull - np.clip(pull, -lam, lam)""",
        {"unit_columns_cut_at_lam"},
    ),
    (
        "lasso",
        """def coordinate_update(X, y, w, j, lam):
    slope = w[j] + X[:, j] @ (y - X @ w) / (X[:, j] @ X[:, j])
    return slope - np.clip(slope, -lam, lam)""",
        {"divides_and_then_cuts_at_lam"},
    ),
    (
        "lasso",
        """def lasso_coordinate_descent(X, y, lam, tol=1e-10, max_sweeps=10_000):
    C, w = X - X.mean(0), np.zeros(X.shape[1])
    for _ in range(max_sweeps):
        old = w.copy()
        for j, column in enumerate(C.T):
            slope = w[j] + column @ (y - C @ w) / (column @ column)
            w[j] = slope - np.clip(slope, -lam, lam)
        if abs(w - old).max() <= tol:
            break
    return w, np.mean(y - X @ w)""",
        {"descent_divides_and_then_cuts_at_lam"},
    ),
]


@pytest.mark.parametrize(("set_name", "code", "names"), TWO_FAULTS, ids=range(len(TWO_FAULTS)))
def test_two_faults_that_often_come_together_are_named(grade, set_name, code, names):
    function = code.removeprefix("def ").partition("(")[0]
    assert set(grade([code], set_name).questions[function].mistakes) == names
