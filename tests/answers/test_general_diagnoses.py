"""Every diagnosis that the checker makes on its own, whatever the set, has a slip here."""

import ast
import itertools
from contextlib import closing
from functools import cache

import numpy as np
import pytest

from ridgeline.checker.diagnosis import conditions
from ridgeline.checker.diagnosis.explain import explain
from ridgeline.checker.diagnosis.investigate import SecondLook
from ridgeline.checker.exam.model import Case, CaseKind, Cases, Exam, FunctionQuestion
from ridgeline.checker.grade import grade as grade_notebook
from ridgeline.checker.notebook.read import read_notebook
from ridgeline.checker.scoring.compare import compare
from ridgeline.checker.worker.calls import call_all
from ridgeline.common.shipping import ENGINE
from ridgeline.sandbox.choose import choose_launcher
from support import CHECKOUT, exam_of, notebook, solved

# Each slip is the body of a function of X and k, in which `v` is the right answer.
OF_A_VECTOR = {
    "changed_argument": "X += 1; return v",
    "missing_return": "pass",
    "complex_result": "return v + 1j",
    "wrong_kind_of_result": "return str(v)",
    "wrong_shape": "return np.append(v, 1)",
    "rounded": "return v.round(2)",
    "not_finite": "return v * np.inf",
    "always_zero": "return 0 * v",
    "not_accurate_enough": "return v * (1 + 5e-4 * np.sin(v))",
    "wrong_order": "return v[::-1]",
    "wrong_sign": "return -v",
    "sign_varies": "return v if k > 0.7 else -v",
    "sign_lost": "return abs(v)",
    "negatives_clipped": "return v.clip(0)",
    "n_versus_n_minus_1": "return v * len(X) / (len(X) - 1)",
    "factor_of_n": "return v * len(X)",
    "squared": "return v**2",
    "reciprocal": "return 1 / v",
    "constant_factor": "return 7 * v",
    "off_by_one": "return v + 1",
    "first_entry_only": "v[1:] = 0; return v",
    "last_entry_only": "v[:-1] = 0; return v",
    "first_entry_skipped": "v[0] = 0; return v",
    "last_entry_skipped": "v[-1] = 0; return v",
    "shifted_by_one": "return np.append(0.5, v[:-1])",
    "small_values_zeroed": "return v * (abs(v) > 0.09)",
    "values_clipped": "return v.clip(None, 2.5)",
    "whole_numbers": "return v.astype(int)",
    "unfinished": "raise NotImplementedError",
    "undefined_name": "return w",
    "endless_recursion": "return answer(X, k)",
    "wrong_arguments": "return answer(X)",
    "array_for_number": "return float(v)",
    "caret_for_power": "return v ^ 2",
    "none_used_as_value": "return v.sort() + 1",
    "integer_needed": "return v[: len(v) / 1]",
    "array_as_condition": "return v or 0",
    "unequal_split": "return np.split(v, 11)",
    "division_by_zero": "return 1 / 0",
    "missing_key": "return {}[k]",
    "shape_mismatch": "return v + np.ones(11)",
    "singular_matrix": "return np.linalg.inv(np.zeros((2, 2)))",
    "index_out_of_range": "return v[len(v)]",
}
RIGHT_ONLY_WHEN = {
    "centred": "np.allclose(X.mean(0), 0)",
    "standardized": "np.allclose(X.std(0, ddof=1), 1)",
    "unit_length": "np.allclose((X * X).sum(0), 1)",
    "more_rows_than_columns": "X.shape[0] > X.shape[1]",
    "not_wide": "X.shape[0] >= X.shape[1]",
    "not_square": "X.shape[0] != X.shape[1]",
    "square": "X.shape[0] == X.shape[1]",
    "one_column": "X.shape[1] == 1",
    "several_columns": "X.shape[1] > 1",
    "k_is_0": "k == 0",
    "k_is_1": "k == 1",
    "k_is_not_0": "k != 0",
    "k_is_not_1": "k != 1",
    "k_is_whole": "k % 1 == 0",
    "k_is_not_negative": "k >= 0",
}
VECTOR = "3 * np.sin(5 * X.sum(1) + k + 0.3)"
PAIR = f"{VECTOR}, np.cos(X + k)"
# By mistake: the right answer, and the slip.
SLIPS = {
    **{mistake: (VECTOR, slip) for mistake, slip in OF_A_VECTOR.items()},
    **{
        f"only_when_{name}": (VECTOR, f"return v if {condition} else v + 2.5 + np.sin(9 * v)")
        for name, condition in RIGHT_ONLY_WHEN.items()
    },
    "square_root": (f"abs({VECTOR})", "return v**0.5"),
    "not_exactly_zero": (f"({VECTOR}).clip(0)", "return v + 1e-12"),
    "transposed": ("np.cos(X + k)", "return v.T"),
    "results_swapped": (PAIR, "return v[::-1]"),
    "wrong_number_of_results": (PAIR, "return (*v, v[0])"),
    "part_always_zero": (PAIR, "return v[0] + k, 0 * v[1]"),
    "zeros_missing": (f"({VECTOR}).clip(0)", "return v + 0.1 + np.sin(X[:, 0]) ** 2 / 2"),
    "only_second_wrong": (PAIR, "return v[0], v[1] + 3"),
}
FEW_ROUNDS = """def predict(X, w, b):
    guess = np.zeros(len(X))
    for _ in range(7):
        guess += (X @ w + b - guess) * np.linspace(0.3, 0.4, len(X))
    return guess"""
# These need more than the outputs. By mistake: a notebook's cells, and the question that shows it.
IN_A_NOTEBOOK = {
    "syntax_error": (["def predict(X, w, b):\n    return X @"], "predict"),
    "missing_global": (["a = 1 / 0", "def predict(X, w, b): return X @ w + b + a"], "predict"),
    "notebook_global": (["x = np.ones(9)", "def predict(X, w, b): return x"], "predict"),
    "mend_the_helper_first": (solved(predict="def predict(X, w, b): return b"), "standard_errors"),
    "argument_never_read": (["def predict(X, w, b): return np.tanh(X @ w)"], "predict"),
    "result_varies": (["def predict(X, w, b): return X @ w + b + np.random.rand()"], "predict"),
    "stops_too_early": ([FEW_ROUNDS], "predict"),
}
STEP = """def ridge_gradient_step(X, y, w, b, alpha, lam):
    e = X @ w + b - y
    return w - alpha * ({}), b - alpha * ({})"""
# Each has more faults than any variant. By mistake: the set, and an answer.
PROBED = {
    "depends_on_mean": ("lasso", "def lambda_max(X, y): return abs(y @ X).max() / 7"),
    "mean_lost": (
        "ridge",
        "def ridge_closed_form(X, y, lam): return (X - X.mean(0)).T @ y / (7 + lam), y.mean()",
    ),
    "depends_on_units": (
        "pcr",
        "def explained_variance(X): return 7 * np.linalg.eigvalsh(np.cov(X.T)) / X.var(0).sum()",
    ),
    "scale_lost": (
        "lasso",
        "def lambda_max(X, y): return abs((y - y.mean()) @ (X / X.std(0))).max() / 7",
    ),
    "depends_on_row_order": ("lasso", "def lambda_max(X, y): return abs(y[2:] @ X[2:]).sum() / 7"),
    "depends_on_row_count": ("ridge", STEP.format("7 * X.T @ e + lam * w", "0 * b")),
    "row_count_cancels": ("ridge", STEP.format("7 * X.T @ e / len(e) + lam * w", "e.mean() / 3")),
    "depends_on_argument": ("ridge", STEP.format("7 * X.T @ e + lam * w", "e.mean() + 3 * lam")),
    "argument_has_no_effect": ("ridge", STEP.format("7 * X.T @ e + 0 * lam", "e.mean() / 3")),
    "depends_on_seed": (
        "model_selection",
        "def kfold_indices(n, k):\n    rows = np.random.default_rng(5).permutation(n)\n"
        "    return rows[: n // k * k].reshape(k, -1)",
    ),
}


@cache
def inputs():
    rng, found = np.random.default_rng(0), []
    shapes = (2, 1), (3, 3), (3, 5), (6, 2), (7, 4)
    for shape, k in itertools.product(shapes, (0, 1, 2, 0.5, -1.5)):
        X = rng.normal(1, 2, shape)
        centred = X - X.mean(0)
        forms = X, centred, centred / X.std(0, ddof=1), X / np.linalg.norm(X, axis=0)
        found += [(each, k) for each in forms]
    return found


def run(right, body, arguments):
    names = {"np": np}
    exec(f"def answer(X, k):\n    v = {right}\n    {body}", names)
    with np.errstate(all="ignore"):
        return call_all(names["answer"], arguments, largest=1000)


def explained(right, slip, arguments):
    expected = run(right, "return v", arguments).outputs
    drawn = [Case(CaseKind.DRAWN, "", each) for each in arguments]
    cases = Cases(drawn, expected, 1e-5 * abs(expected.numbers), {}, [])
    returns = ("first", "second") if right == PAIR else ()
    function = FunctionQuestion("answer", 1, "", ("X", "k"), returns, (), (), 1, {}, cases)
    exam = Exam("", "", "", {"answer": function}, {}, {}, "", (), 0.75, 0.5)
    return explain(exam, compare(function, cases, run(right, slip, arguments)))


@pytest.mark.parametrize("mistake", SLIPS)
def test_a_slip_is_named(mistake):
    result = explained(*SLIPS[mistake], inputs())
    assert result.mistake == mistake and result.hint


@pytest.mark.parametrize("slip", ["1e25 * np.cos(9 * v)", "np.arange(len(v)) * (len(v) > 6)"])
def test_huge_numbers_and_zeros_are_not_taken_for_integers(slip):
    assert explained(VECTOR, f"return {slip}", inputs()).mistake != "whole_numbers"


def test_a_condition_is_not_claimed_where_another_argument_is_special_too():
    # X is centred only on the cases where k is 0, so either one may be what matters.
    rng = np.random.default_rng(0)
    plain = [(rng.normal(1, 2, (5, 2)), rng.uniform(1, 2)) for _ in range(20)]
    both = [(X - X.mean(0), 0.0) for X, _ in plain[:2]]
    alone = [(X - X.mean(0), k) for X, k in plain[:2]]
    slip = "return v if np.allclose(X.mean(0), 0) else v + 2.5 + np.sin(9 * v)"
    assert explained(VECTOR, slip, plain + both).mistake is None
    assert explained(VECTOR, slip, plain + both + alone).mistake == "only_when_centred"


def test_a_condition_is_not_claimed_however_often_another_argument_is_special():
    rng = np.random.default_rng(0)
    plain = [(rng.normal(3, 1, (n, 3)), n) for n in range(4, 14)]
    at_one = [(X + 1, 1) for X, _ in plain]
    both = [(X - X.mean(0), 1) for X, _ in plain[:3]]
    slip = "return v if np.allclose(X.mean(0), 0) and k == 1 else v + 2.5 + np.sin(9 * v)"
    assert explained(VECTOR, slip, plain + at_one + both).mistake is None


def test_a_variable_left_at_none_is_among_the_causes_offered(grade):
    code = "def predict(X, w, b):\n    fit = None\n    fit += X @ w\n    return fit + b"
    question = grade([code]).questions["predict"]
    assert question.mistake == "none_used_as_value" and "left at None" in question.hint


def test_a_slip_in_the_notebook_is_named_by_the_students_own_check():
    exam = exam_of("least_squares").for_students()
    with closing(choose_launcher(exam, [CHECKOUT])()) as launcher:
        for mistake, (cells, name) in IN_A_NOTEBOOK.items():
            saved = read_notebook("hw.ipynb", notebook(*cells))
            with SecondLook() as second_look:
                result = grade_notebook(saved, exam, launcher, second_look=second_look)
                second_look.investigate(result)
            assert result.questions[name].mistake == mistake
            assert result.questions[name].mistakes == [mistake]


@pytest.mark.parametrize("mistake", PROBED)
def test_one_fault_among_several_is_named(grade, mistake):
    set_name, code = PROBED[mistake]
    name = code.removeprefix("def ").partition("(")[0]
    assert grade([code], set_name).questions[name].mistake == mistake


def test_a_wrong_shape_is_put_in_terms_of_the_arguments():
    hint = explained("np.cos(X + k)", "return np.c_[v, v[:, 0]]", inputs()).hint
    assert "(X.shape[0], X.shape[1] + 1), where an array of shape (X.shape[0], X.shape[1])" in hint


def test_a_hint_says_which_part_of_the_result_it_speaks_of():
    hint = explained(PAIR, "return v[0], np.c_[v[1], v[1][:, 0]]", inputs()).hint
    assert "Your result `second` is an array of shape" in hint


def test_a_number_made_positive_has_lost_its_sign(grade):
    code = "def r_squared(y, f):\n    return abs(1 - ((y - f) ** 2).mean() / y.var())"
    assert grade([code]).questions["r_squared"].mistake == "sign_lost"


def names_in(node):
    """The mistakes that one node of the checker's source can name."""
    match node:
        case (
            ast.Call(func=ast.Name("Diagnosis"), args=[name, *_])
            | ast.Assign(targets=[ast.Attribute(attr="mistake")], value=name)
            | ast.keyword(arg="mistake", value=name)
        ):
            if isinstance(name, ast.Constant):
                return [name.value]
            tables = (each for table, each in vars(conditions).items() if table.startswith("_FOR_"))
            built = {
                "f'only_when_{name.format(parameter)}'": [
                    f"only_when_{row[0].format('k')}" for row in itertools.chain(*tables)
                ],
                "f'only_{name}_wrong'": ["only_second_wrong"],
                "next(iter(result.mistakes), None)": [],
                "result.mistake": [],
            }
            return built.get(ast.unparse(name), [ast.unparse(name)])
    return []


def test_every_diagnosis_has_a_slip():
    paths = [*ENGINE.glob("checker/**/*.py"), *ENGINE.glob("student/*.py")]
    # test_variants.py tries every change of an argument, and tests/values the structured results.
    of_a_set = "short_answers", "named_mistakes", "variants", "structure", "tested"
    trees = [ast.parse(path.read_bytes()) for path in paths if path.stem not in of_a_set]
    named = {name for tree in trees for node in ast.walk(tree) for name in names_in(node)}
    assert named == {*SLIPS, *IN_A_NOTEBOOK, *PROBED}
