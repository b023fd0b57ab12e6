"""`check` and `ready`, in one real kernel."""

import os
import signal
import threading
import time

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from support import solution_cells

START = "%reset -f\nimport numpy as np\nfrom check import check, ready"
RIGHT = solution_cells()


@pytest.fixture(scope="module")
def client(laptop, unzipped):
    client = laptop.client(unzipped, new_notebook(), allow_errors=True)
    with client.setup_kernel(env=laptop.environment, cleanup_kc=True):
        yield client


@pytest.fixture
def run(client):
    """Runs cells, and gives the last one's outputs."""

    def run(*sources):
        for source in sources:
            client.nb.cells = [new_code_cell(source)]
            cell = client.execute_cell(client.nb.cells[0], 0)
        return cell.outputs

    run(START)
    return run


def text(outputs):
    return "".join(
        each.get("text") or each.get("evalue") or each.data["text/plain"] for each in outputs
    )


def test_a_mistake_is_named_and_its_input_can_be_pasted(run, exam):
    (shown,) = run(RIGHT["standardize"].replace("ddof=1", "ddof=0"), "check(standardize)")
    plain = shown.data["text/plain"]
    assert any(hint in plain for hint in exam.functions["standardize"].hints.values())
    assert "✗" in plain and 'class="rl-hint"' in shown.data["text/html"]
    call = plain[plain.index("standardize(\n") : plain.index("Expected:")]
    assert [each.output_type for each in run(call)] == ["execute_result"]
    assert text(run("ready(standardize)")).endswith("standardize (not right yet).\nFalse")


def test_prints_warnings_and_plots_are_silenced_only_during_the_check(run):
    noisy = """
import sys, warnings
import matplotlib.pyplot as plt
drawn = []
def predict(X, w, b):
    print("✓"); sys.stderr.write("!"); warnings.warn("w"); display(X)
    if len(drawn) < 2:
        drawn.append(plt.plot(w))
        len(drawn) == 1 and plt.show()
    return X @ w + b"""
    (shown,) = run(noisy, "check(predict)")
    assert shown.data["text/plain"].startswith("✓ predict: passed")
    printed, plot = run("print('back'); plt.plot([1]); plt.show()")
    assert printed.text == "back\n" and "image/png" in plot.data


def test_a_crash_shows_the_students_lines(run):
    helper = "def product(X, w):\n    return w @ X[:, :0] @ w"
    shown = text(run(helper, "def predict(X, w, b):\n    return product(X, w)", "check(predict)"))
    assert "line 2 of the cell with predict: return product(X, w)" in shown
    assert "line 2 of the cell with product: return w @" in shown and "ValueError" in shown


@pytest.mark.parametrize(
    "code",
    [
        "from scipy.linalg import blas\ndef predict(X, w, b): return blas.dgemv(1, X, w) + b",
        "def predict(X, w, b):\n    import scipy\n    return X @ w + b",
    ],
)
def test_a_barred_library_is_refused_as_the_grader_would(run, code):
    assert "It uses scipy, which is not allowed" in text(run(code, "check(predict)"))
    assert text(run("import scipy", RIGHT["predict"], "ready(predict)")) == "True"
    assert text(run("scipy.__name__")) == "'scipy'"


def test_a_failing_helper_is_blamed(run):
    cells = [RIGHT["normal_equations"], "def predict(X, w, b): return X @ w"]
    assert "It calls predict, which fails too" in text(
        run(*cells, RIGHT["standard_errors"], "check(standard_errors)")
    )


def test_a_notebook_variable_in_place_of_an_argument_is_named(run):
    code = "X_cars = np.ones((3, 2))\ndef predict(X, w, b):\n    return X_cars @ w + b"
    assert "It reads X_cars from the notebook" in text(run(code, "check(predict)"))


def test_a_constant_is_not_taken_for_an_argument(run):
    code = "eps = 1e-12\ndef predict(X, w, b):\n    return np.sin(X @ w) + eps"
    assert "from the notebook" not in text(run(code, "check(predict)"))


def test_an_endless_loop_is_stopped(run):
    shown = text(run("def predict(X, w, b):\n    while True: b += 1", "check(predict)"))
    assert "ran out of time" in shown and "while True" in shown


SWALLOWS = "while True:\n        try: {}\n        except: pass"


@pytest.mark.parametrize(
    "body",
    [
        "while True: time.sleep(0.01)",
        "time.sleep(1000)",
        SWALLOWS.format("sum(range(10**5))"),
        SWALLOWS.format("time.sleep(1000)"),
        SWALLOWS.format("inner()"),
        SWALLOWS.format("time.sleep(9)").replace(
            "except: pass", "except BaseException as e: keep(e)"
        ),
    ],
)
def test_a_loop_that_sleeps_or_swallows_exceptions_is_stopped(run, body):
    hurry = "from selfcheck.checker.session import process\nprocess.IDLE_SECONDS = 0.2"
    inner = (
        f"import sys, time\nkeep = [].append\ndef inner():\n    {SWALLOWS.format('time.sleep(9)')}"
    )
    try:
        shown = text(run(hurry, inner, f"def predict(X, w, b):\n    {body}", "check(predict)"))
    finally:
        run("process.IDLE_SECONDS = 10.0")
    assert "predict: ran out of time" in shown
    assert text(run(RIGHT["predict"], "ready(predict), sys.gettrace()")) == "(True, None)"


def test_a_breakpoint_does_not_hold_up_the_check(run):
    code = "def predict(X, w, b):\n    breakpoint()\n    return X @ w + b"
    assert text(run(code, "ready(predict)")) == "True"


def test_a_slow_wrong_answer_is_not_run_on_every_case(run, exam):
    slow = """
import time
calls = []
def predict(X, w, b):
    calls.append(time.process_time())
    while time.process_time() < calls[-1] + 0.02: pass
    return X @ w + b + 1"""
    assert "not right yet" in text(run(slow, "check(predict)"))
    assert int(text(run("len(calls)"))) < len(exam.functions["predict"].public.cases)


def test_a_check_can_be_interrupted(run, client, tmp_path):
    began = tmp_path / "began"

    def interrupt():
        while not began.exists():
            time.sleep(0.02)
        os.kill(client.km.provisioner.pid, signal.SIGINT)

    run(f"import time\ndef predict(X, w, b):\n    open({str(began)!r}, 'w'); time.sleep(60)")
    threading.Thread(target=interrupt, daemon=True).start()
    assert "You stopped the check of predict, at line 3" in text(run("check(predict)"))
    assert text(run("print('alive')")) == "alive\n"


@pytest.mark.parametrize("result", ["dict(Z=Z, mean=m, sd=s)", "(part for part in (Z, m, s))"])
def test_a_right_answer_in_an_odd_container_passes_but_holds_the_experiment(run, result):
    code = (
        f"def standardize(X):\n m, s = X.mean(0), X.std(0, ddof=1)\n Z = (X-m)/s\n return {result}"
    )
    assert text(run(code, "check(standardize)")).startswith("✓ standardize: passed")
    shown = text(run("ready(standardize)"))
    assert "earns its marks" in shown and shown.endswith("False")


def test_a_function_is_known_by_the_name_that_holds_it(run):
    assert text(run("predict = lambda X, w, b: X @ w + b", "check(predict)"))[0] == "✓"
    assert "not a function now" in text(run("predict = np.ones(3)", "check(predict)"))
    assert "not one of this set's questions" in text(run("check(len)"))


def test_a_short_answer_is_checked_for_form_alone(run):
    def verdict(value):
        return text(run(f"answer_disp_alone_t = {value}", "check('answer_disp_alone_t')"))

    assert "answered" in verdict("123.0") and "should be one number" in verdict("[1, 2]")
