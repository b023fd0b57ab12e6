"""What works for the student gets its marks or is held for a person. Wrong work gains nothing."""

import pytest

from ridgeline.batch.grader import Grader
from ridgeline.checker.diagnosis.investigate import SecondLook
from ridgeline.checker.grade import _second_tries
from ridgeline.checker.notebook.read import read_notebook
from ridgeline.checker.selection.plan import RunPlan
from ridgeline.checker.session.session import Session
from ridgeline.course.paths import Course
from ridgeline.freeze.load import load_exam
from ridgeline.release.bundle import build_bundle
from ridgeline.release.notebook import build_notebook
from ridgeline.sandbox.choose import choose_launcher
from support import CHECKOUT, exam_of, notebook, outcomes, solution_cells, solved

ANSWER = "answer_heavy_r_squared"  # -17.42
PREDICT = "def predict(X, w, b):\n    return X @ w + b"


def predict(*body):
    return "\n    ".join(["def predict(X, w, b):", *body])


def held(result):
    return {doubt.question: doubt.kind for doubt in result.doubts}


# Each leaves -17.4 in `v`, by way of a statement that no assignment links to it.
SECOND_DRAW = "np.random.RandomState(1).rand(2)[1]"
UNSEEN = [
    f"np.random.seed(1)\nnp.random.rand()\nv = np.random.rand() / {SECOND_DRAW} * -17.4",
    "from numpy.random import seed, rand\nseed(1)\ndef draw(): return rand()\nprint(draw())\n"
    f"v = draw() / {SECOND_DRAW} * -17.4",
    "import random\nrandom.seed(1)\nfirst = random.random()\n"
    "v = -17.4 * (random.random() != random.Random(1).random())",
    "rng = np.random.default_rng(1)\nprint(rng.random())\n"
    "v = -17.4 * (rng.random() != np.random.default_rng(1).random())",
    "np.savetxt('v.txt', [-17.4])\nv = np.loadtxt('v.txt')",
    "with open('v', 'w') as f:\n    f.write('-17.4')\nv = open('v').read()",
    "def keep(x): np.save('v.npy', x)\nkeep(0)\nkeep(-17.4)\nv = np.load('v.npy')",
    "import pandas as pd\npd.Series([-17.4]).to_csv('v.csv')\nv = pd.read_csv('v.csv').iloc[0, 1]",
    "import logging\nlog = logging.FileHandler('v')\nlog.stream.writelines('-17.4')\nlog.close()\n"
    "v = open('v').read()",
    "import io\nout = io.FileIO('v', 'w')\nprint(end='')\ngetattr(out, 'wri' + 'te')(b'-17.4')\n"
    "v = open('v').read()",
    "ax = []\nfor each in 0, -17.4:\n    ax.append(each)\nv = ax[-1]",
    "fig = {'v': 0}\nfig.update(v=-17.4)\nv = fig['v']",
    "class Search:\n    v = 0\n    def run(self): self.v = -17.4\n"
    "ax = Search()\nax.run()\nv = ax.v",
    "found = [0]\ndef display(values): values.append(-17.4)\ndisplay(found)\nv = found[-1]",
    "pairs = zip([5], [5])\nprint(list(pairs))\nv = len(list(pairs)) - 17.4",
    "def f(x, seen=[]):\n    seen.append(x)\n    return seen[0]\nprint(f(-17.4))\nv = f(0)",
    "errors = []\nfor lam in 1, 2:\n    errors.append(later(lam))\nv = sum(errors)\n"
    "def later(lam): return -5.8 * lam",
    "for lam in 1, 0:\n    1 / lam\nfor lam in [-17.4]:\n    v = lam",
    "d = {'own': -17.4}\nd['library'] = Ridge()\nv = d['own']",
]


@pytest.mark.parametrize("cell", UNSEEN)
def test_a_short_answer_gets_all_that_it_needs(grade, cell):
    result = grade([PREDICT, cell, f"{ANSWER} = v"])
    assert (result.questions[ANSWER].outcome, result.doubts) == ("passed", [])


def test_a_typed_answer_that_a_function_then_sets_has_its_new_value(grade):
    cell = f"{ANSWER} = 0\ndef search():\n    global {ANSWER}\n    {ANSWER} = -17.4\nsearch()"
    assert grade([PREDICT, cell]).questions[ANSWER].outcome == "passed"


def test_a_value_that_is_right_only_if_a_statement_is_skipped_earns_nothing(grade):
    cell = f"np.save('v.npy', -17.4)\nnp.save('v.npy', 3)\n{ANSWER} = np.load('v.npy')"
    assert grade([PREDICT, cell]).questions[ANSWER].outcome == "wrong"


@pytest.mark.parametrize(
    "cell",
    [
        "v = -17.4\nfor n in 1, 0:\n    v /= n",
        "v = -17.4\nfor n in 1, 0:\n    v = n and v or misspelt",
        "found = []\nfor n in 1, 0:\n    found.append(-17.4 / n)\nbest = min(found)\nv = best",
        "found = []\n[found.append(-17.4 / n) for n in (1, 0)]\nv = found[0]",
        "v = 0\ndef search():\n    global v\n    v = -17.4\n    1 / 0\nsearch()",
        "found = []\ndef fill(out):\n    out.append(-17.4)\n    1 / 0\nfill(found)\nv = found[0]",
        "v = -17.4\nwhile v:\n    v = __import__('os')._exit(0)",
    ],
)
def test_a_half_finished_value_is_held_even_if_it_is_right(grade, cell):
    result = grade([PREDICT, cell, f"{ANSWER} = v", "v = -17.4"])
    assert held(result) == {ANSWER: "unfinished_statement"}
    assert result.questions[ANSWER].points == 0
    assert "did not finish: cell 2" in result.questions[ANSWER].message


def test_a_function_over_a_half_finished_value_passes_on_its_cases_or_is_held(grade):
    cells = ["ones = [1]", "for n in 1, 0: ones.append(1 / n)"]
    assert grade([*cells, predict("return X @ w + b * ones[0]")]).total > 0
    result = grade([*cells, predict("return X @ w + b * ones[2]")])
    assert held(result) == {"predict": "unfinished_statement"}


def test_a_search_that_runs_out_of_time_is_held(grade, monkeypatch):
    monkeypatch.setattr("ridgeline.checker.session.process.IDLE_SECONDS", 0.3)
    search = f"import time\n{ANSWER} = -17.4\nwhile True:\n    {ANSWER} += time.sleep(9) or 0"
    result = grade([PREDICT, search])
    assert held(result) == {ANSWER: "unfinished_statement"}
    assert result.questions[ANSWER].outcome == "timed_out"


RIGHT_PREDICTS = [
    "from tqdm import tqdm\n" + predict("return [x @ w + b for x in tqdm(X, desc='rows')]"),
    "from tqdm.auto import trange\n" + predict("return [X[i] @ w + b for i in trange(len(X))]"),
    "import tqdm.notebook\n"
    + predict(
        "with tqdm.notebook.tqdm(total=1) as bar:",
        "    bar.update(); bar.set_postfix(b=b); bar.write('')",
        "    return X @ w + b",
    ),
    f"from numba import njit\n@njit\n{PREDICT}",
    f"import numba as nb\n@nb.jit(nopython=True, cache=True)\n{PREDICT}",
    "from numba import njit, prange, float64 as f8\n@njit(f8[:](f8[:, :], f8[:], f8))\n"
    + predict("return np.array([X[i] @ w + f8(b) for i in prange(len(X))], dtype=f8)"),
    "from numba import vectorize\n@vectorize(['f8(f8, f8)'])\ndef add(a, b): return a + b\n"
    + predict("return add(X @ w, b)"),
    predict("breakpoint()", "import pdb; pdb.set_trace()", "return X @ w + b"),
    "from IPython.display import clear_output\n" + predict("clear_output()", "return X @ w + b"),
    predict("return [float(x[None, :] @ w[:, None]) + b for x in X]"),
    "import math\n" + predict("return X @ w + b * math.sqrt(np.ones((1, 1))) * int(np.ones(1))"),
    predict("""print(f"{dict(b=b)["b"]:.2f}", f'{w['x' == 'y']}')""", "return X @ w + b"),
    "from dataclasses import dataclass, InitVar\nfrom typing import ClassVar\n@dataclass\n"
    "class Fit:\n    known: ClassVar[list] = []\n    w: list\n    c: InitVar[float]\n"
    "    def __post_init__(self, c): self.b = c\n" + predict("return X @ w + Fit(w, b).b"),
    "import dataclasses, typing\n"
    + predict(
        "@dataclasses.dataclass",
        "class Fit:",
        "    one: typing.ClassVar[int] = 1",
        "    b: float",
        "return X @ w + Fit(b).b",
    ),
    "from functools import singledispatch\nfrom numpy import ndarray\n@singledispatch\n"
    "def predict(X, w, b):\n    raise NotImplementedError\n"
    "@predict.register\ndef _(X: ndarray, w, b): return X @ w + b\n"
    "@predict.register\ndef _(X: list, w, b): return 0",
    "import functools\n@functools.singledispatch\ndef fit(X, w): return 0\n"
    "fit.register(np.ndarray, np.dot)\n" + predict("return fit(X, w) + b"),
    "np.save('one.npy', 1)\none = np.load('one.npy')\n" + predict("return X @ w + b * one"),
    "xp = np\ntry: import cupy\nexcept ImportError: pass\nelse: xp = cupy\n"
    + predict("return xp.array(X) @ w + b"),
    "def predict(X, w, b):\n\t%time fit = X @ w + b\n\treturn fit",
    "%prun one = np.ones(1)\n" + predict("return X @ w + b * one"),
    " %%time\n" + predict("return X @ w + b"),
    "one=%time np.ones(1)\n" + predict("return X @ w + b * one"),
    predict("return X @ w + b * max([1], key=abs)") + "\nabs = 0",
]


@pytest.mark.parametrize("cell", RIGHT_PREDICTS)
def test_a_right_function_passes_and_its_wrong_twin_does_not(grade, cell):
    result = grade([cell])
    assert (result.questions["predict"].outcome, result.doubts) == ("passed", [])
    twin = cell.replace("@ w + ", "@ w - ").replace(") + b", ") - b").replace("a + b", "a - b")
    wrong = grade([twin])
    assert (wrong.questions["predict"].points, wrong.doubts) == (0, [])


def test_a_script_that_the_notebook_runs_is_one_of_its_modules(grade):
    files = {"hw.ipynb": notebook("%run -i own.py", predict("return dot(X, w) + b"))}
    result = grade(files | {"own.py": b"def dot(X, w): return X @ w"})
    assert (result.questions["predict"].outcome, result.doubts) == ("passed", [])
    assert held(grade(files)) == {"predict": "missing_library"}


@pytest.mark.parametrize(
    ("cell", "kind"),
    [
        ("import yaml\n" + predict("return X @ w + b * yaml.safe_load('1')"), "missing_library"),
        (predict("import torch", "return X @ w + b"), "missing_library"),
        (f"import numba\n@numba.cuda.jit\n{PREDICT}", "missing_library"),
        ("one = np.loadtxt('C:/one.txt')\n" + predict("return X @ w + b * one"), "missing_file"),
        (predict("open('logs/fit.txt', 'w')", "return X @ w + b"), "missing_file"),
        (predict("return np.added_or_removed(X, w) + b"), "other_version"),
        ("import scipy\n" + predict("return scipy.dot(X, w) + b"), None),
        (predict("return float(np.ones(2))"), None),
        (predict("return X @ weights + b"), None),
        (predict("return (X @ w"), None),
        ("import seaborn\ndata = open('C:/cars.csv')\n" + predict("return X @ w"), None),
    ],
)
def test_only_what_may_be_the_graders_doing_is_held(grade, cell, kind):
    result = grade([cell])
    assert result.questions["predict"].points == 0
    assert held(result) == ({"predict": kind} if kind else {})


def test_a_doubt_tells_nothing_of_a_hidden_case(grade):
    (doubt,) = grade([predict("open(f'no/{b}')")]).doubts
    first = exam_of("least_squares").functions["predict"].public.cases[0].arguments[2]
    assert f"'no/{first}'" in doubt.evidence


def test_a_set_may_allow_more_libraries(course):
    problem_set = course.problem_set("least_squares")
    with (problem_set.assignment / "set.toml").open("a") as settings:
        settings.write('\nlibraries = ["yaml"]\n')
    exam = load_exam(Course(course.root).problem_set("least_squares"))
    assert "yaml" in exam.for_students().libraries
    cell = "import yaml\n" + predict("return X @ w + b * yaml.safe_load('1')")
    with Grader(exam, choose_launcher(exam, [CHECKOUT])) as grader:
        result, _ = grader.grade_files({"hw.py": cell.encode()})
    assert result.questions["predict"].outcome == "passed"


HALVED = predict("return X @ w + 2 * half * b")


@pytest.mark.parametrize(
    "cells",
    [
        ["half = 0.5", HALVED, "half = 16"],
        [HALVED, "half = 0.5", "half = len(range(32)) // 2"],
        ["half = 0.5", HALVED, "for half in 'ab': pass"],
        ["half = 0.5", HALVED, "half *= 2"],
        ["half = 0.5", HALVED, "del half"],
        ["half = [0.5]", HALVED.replace("half", "half[0]"), "half[0] = 16"],
        ["half = 0.5", "def h(): return half", HALVED.replace("half", "h()"), "half = 16"],
        ["from math import e as half", HALVED.replace("2 * half", "np.log(half)"), "half = 3"],
    ],
)
def test_a_variable_that_is_reused_below_costs_nothing(grade, cells):
    result = grade(solved(predict="\n".join(cells)))
    assert outcomes(result) == {}
    assert "The name half is used for something else" in result.questions["predict"].notes[0]
    assert not result.questions["standard_errors"].failed_helpers


@pytest.mark.parametrize(
    "cells", [["half = 0.5", "half = 16", HALVED], ["half = 0.4", HALVED, "half = 16"]]
)
def test_a_variable_that_was_never_right_for_the_function_still_costs(grade, cells):
    assert grade(cells).total == 0


def giving(shaped):
    inner = solution_cells()["normal_equations"].replace("def normal_equations", "def inner")
    return f"{inner}\ndef normal_equations(X, y):\n    w, b = inner(X, y)\n    return {shaped}"


@pytest.mark.parametrize("shaped", ["w[:, None], b", "np.matrix(w).T, b", "dict(w=w, b=b)"])
def test_a_right_helper_of_another_shape_costs_nothing(grade, shaped):
    result = grade(solved(normal_equations=giving(shaped)))
    assert outcomes(result) == {}
    assert "another shape" in result.questions["standard_errors"].notes[0]


def test_a_helper_of_another_shape_hides_no_mistake(grade):
    doubled = solution_cells()["standard_errors"].replace("return ", "return 2 * ")
    result = grade(solved(normal_equations=giving("w[:, None], b"), standard_errors=doubled))
    assert result.questions["standard_errors"].points == 0


@pytest.mark.parametrize(("call", "is_held"), [("(X, y, False)", True), ("(X)", False)])
def test_a_call_that_only_the_students_own_helper_takes_is_held(grade, call, is_held):
    helper = "def normal_equations(X, y, verbose=True): return X[0], 0.0"
    caller = solution_cells()["standard_errors"].replace("equations(X, y)", f"equations{call}")
    result = grade([PREDICT, helper, caller])
    assert held(result) == ({"standard_errors": "failed_function"} if is_held else {})
    assert ("both need mending" in result.questions["standard_errors"].notes[0]) != is_held


def computed(intercept):
    return f"found = []\nfound.append(predict(np.eye(1), [1], {intercept}))\n{ANSWER} = found[0]"


@pytest.mark.parametrize("body", ["return X @ w", "return X @ weights"])
def test_a_short_answer_from_a_wrong_function_costs_once(grade, body):
    result = grade([predict(body), computed(-18.4)])
    assert (result.total, result.doubts) == (1, [])
    assert "once predict is right" in result.questions[ANSWER].notes[0]
    wrong = grade([predict(body), computed(1234)])
    assert wrong.total == 0 and "1235" not in repr(wrong)


def test_a_second_guess_is_not_free(grade):
    column = predict("return (X @ w + b)[:, None]")
    result = grade([column, f"{ANSWER} = [0, -17.4, 5][predict(np.eye(2), [1, 1], 0).ndim]"])
    assert held(result) == {ANSWER: "second_value"}


def test_a_wrong_value_is_worked_out_again_with_what_was_skipped(grade):
    answer = f"{ANSWER} = -17.4 * (np.get_printoptions()['precision'] == 3)"
    result = grade([PREDICT, "np.set_printoptions(precision=3)", answer])
    assert result.questions[ANSWER].outcome == "passed"
    assert held(result) == {ANSWER: "second_value"}


def test_ordinary_wrong_work_is_not_run_again(grade, complete_lesson):
    exam = exam_of("least_squares")
    cells = [*complete_lesson, predict("return X @ w"), f"{ANSWER} = X_cars.mean()"]
    saved = read_notebook("hw.ipynb", notebook(*cells))
    results = grade(cells).questions
    assert {results["predict"].outcome, results[ANSWER].outcome} == {"wrong"}
    assert not list(_second_tries(saved, exam, RunPlan(saved, exam), results, {}))


@pytest.mark.parametrize(("scale", "outcome"), [(2, "wrong"), (1, "passed")])
def test_a_second_try_is_explained_only_if_it_counts(grade, monkeypatch, scale, outcome):
    started, start = [], Session._start
    monkeypatch.setattr(Session, "_start", lambda self: started.append(self) or start(self))
    monkeypatch.setattr(SecondLook, "investigate", lambda *_: None)
    setting = f"with open('k', 'w') as f:\n    f.write('{scale}')"
    reading = "k = int(open('k').read()) if os.path.exists('k') else 3"
    result = grade(["import os", setting, reading, predict("return k * (X @ w + b)")])
    assert result.questions["predict"].outcome == outcome
    assert (result.questions["predict"].example is None) == (outcome == "passed")
    assert len(started) == 3  # the hidden cases, the public ones, and the second try


def test_a_second_try_that_does_better_but_is_wrong_has_an_example(grade):
    setting = "with open('k', 'w') as f:\n    f.write('2')"
    result = grade([setting, predict("return int(open('k').read()) * (X @ w + b)")])
    assert result.questions["predict"].outcome == "wrong"
    assert result.questions["predict"].example


def test_a_run_records_its_versions_and_only_runs_go_stale(grade, monkeypatch):
    versions = grade([PREDICT]).versions
    assert list(versions) == ["Python", "NumPy", "pandas"]
    problem_set, before = Course(CHECKOUT).problem_set("least_squares"), exam_of("least_squares")
    monkeypatch.setattr("ridgeline.freeze.load.installed_versions", lambda: {"NumPy": "9"})
    after = load_exam(problem_set)
    assert after.digest != before.digest
    assert build_bundle(problem_set, after) == build_bundle(problem_set, before)


@pytest.fixture
def complete_lesson():
    problem_set = Course(CHECKOUT).problem_set("least_squares")
    return build_notebook(problem_set, exam_of("least_squares"), solved=True).cells
