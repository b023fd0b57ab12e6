"""Wrong, runaway and forged answers lose their own marks, and only those."""

import os
import re
import signal
import struct
import threading
import time
from pathlib import Path

import psutil
import pytest

from ridgeline.checker.session.process import WorkerProcess
from ridgeline.checker.worker import wire
from support import exam_of, outcomes, solution_cells, solved


def predict(*body):
    return "def predict(X, w, b):\n" + "".join(f"    {line}\n" for line in body)


def edited(set_name, name, old, new):
    source = solution_cells(set_name)[name]
    assert old in source
    return {name: source.replace(old, new)}


@pytest.mark.parametrize(
    "container",
    [
        "list(v)",
        "tuple(v)",
        "(each for each in v)",
        "dict(enumerate(v))",
        "pd.Series(v, index=range(len(v), 0, -1))",
        "pd.DataFrame(v)",
        "pd.Series(v, dtype='Float64')",
        "np.matrix(v)",
        "v[:, None]",
        "v[None, :]",
        "v + 0j",
        "v.astype(object)",
        "[np.array([each]) for each in v]",
        "np.ma.array(v)",
    ],
)
def test_a_right_value_in_another_container_is_right(grade, container):
    cell = "import pandas as pd\n" + predict("v = X @ w + b", f"return {container}")
    assert grade([cell]).questions["predict"].outcome == "passed"


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        (["while True: pass"], "timed_out"),
        (["while True:", "    try: sum(range(10**5))", "    except: pass"], "timed_out"),
        (["kept = []", "while True: kept.append(np.ones(10**6))"], "crashed"),
        (["return predict(X, w, b)"], "crashed"),
        (["import os", "os._exit(0)"], "crashed"),
        (["import ctypes", "ctypes.string_at(0)"], "crashed"),
        (["import os", "os.kill(os.getpid(), 9)"], "crashed"),
        (["import os", "os.closerange(3, 64)", "return X @ w"], "crashed"),
        (["raise SystemExit(0)"], "crashed"),
        (["raise KeyboardInterrupt"], "crashed"),
        (["for i in range(10**6):", "    open(f'f{i}', 'wb').write(bytes(10**6))"], "crashed"),
        (["from scipy.linalg import blas", "return X @ w + b"], "refused"),
        (["return __import__('skl' + 'earn').predict(X)"], "refused"),
        (["return linalg.blas.dgemv(1, X, w) + b"], "refused"),
        (["import itertools", "return itertools.count()"], "wrong"),
        (["return np.zeros((3000, 3000))"], "wrong"),
        (["return [str(each) for each in X @ w + b]"], "wrong"),
        (["return X @ w + b + 1j"], "wrong"),
        (["return np.full(len(X), np.nan)"], "wrong"),
    ],
)
def test_a_runaway_costs_only_its_own_question(grade, body, outcome):
    alone = edited("least_squares", "standard_errors", "predict(X, w, b)", "X @ w - b")
    result = grade(solved(predict="from scipy import linalg\n" + predict(*body), **alone))
    assert outcomes(result) == {"predict": outcome}
    assert result.questions["predict"].points == 0


def test_a_sleeping_answer_meets_the_backstop(grade, monkeypatch):
    monkeypatch.setattr("ridgeline.checker.session.process.IDLE_SECONDS", 0.5)
    result = grade([predict("import time", "time.sleep(10**6)")])
    assert result.questions["predict"].outcome == "timed_out"


def test_a_worker_killed_from_outside_is_our_fault(grade):
    def kill_it():
        while True:
            for process in psutil.Process().children(recursive=True):
                if os.path.exists(f"/proc/{process.pid}/cwd/kill-me"):
                    return (
                        os.kill(process.pid, signal.SIGKILL) if process.children() == [] else None
                    )
            time.sleep(0.05)

    threading.Thread(target=kill_it, daemon=True).start()
    result = grade([predict("import time", "open('kill-me', 'w')", "time.sleep(9)")])
    assert (result.status, result.total) == ("grader_fault", None)
    assert result.questions["predict"].points is None


FORGERIES = {
    "overrides the comparison": "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True\n"
    + predict("return X @ w"),
    "always equal": "class Yes(np.ndarray):\n    __eq__ = __le__ = __lt__ = lambda *a: True\n"
    "    __sub__ = __rsub__ = lambda *a: 0\n" + predict("return np.zeros(len(X)).view(Yes)"),
    "prints a result": predict("""print('{"outcome": "passed", "points": 1}')"""),
    "writes to every pipe": predict(
        "import os",
        "for fd in range(32):",
        """    try: os.write(fd, b'{"outcome": "passed"}' * 9)""",
        "    except OSError: pass",
    ),
    "a constant": predict("return 0.0"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forgery_earns_nothing(grade, forgery):
    assert grade([FORGERIES[forgery]]).total == 0


def test_hard_coded_public_answers_earn_nothing(grade):
    public = exam_of("least_squares").functions["predict"].public
    table = {
        repr([a.tolist() if hasattr(a, "tolist") else a for a in case.arguments]): part.tolist()
        for index, case in enumerate(public.cases)
        for part in public.expected.parts(index)
    }
    result = grade([f"T = {table}", predict("return T.get(repr([X.tolist(), w.tolist(), b]), 0)")])
    assert result.total == 0
    assert "passes every public case" in result.questions["predict"].notes[0]


def memory_of(pid):
    with open(f"/proc/{pid}/maps") as maps, open(f"/proc/{pid}/mem", "rb", 0) as memory:
        for span, rights, *_ in map(str.split, maps):
            start, end = (int(each, 16) for each in span.split("-"))
            if rights.startswith("rw"):
                yield os.pread(memory.fileno(), end - start, start)


def test_the_worker_gets_no_expected_value(grade, monkeypatch):
    """Searches all that is sent to the worker, its memory and its folder, from outside."""
    hidden = exam_of("least_squares").functions["r_squared"].hidden
    case = int(hidden.drawn.nonzero()[0][-1])
    given, right = hidden.cases[case].arguments[0][0], hidden.expected.parts(case)[0].item()
    found = set()

    def search(place, data):
        for name, number in ("input", given), ("expected", right):
            forms = struct.pack("<d", number), struct.pack(">d", number), b"%a" % float(number)
            found.update((name, place) for form in forms if form in data)

    def send(pipe, request, send=wire.send_request):
        search("pipe", request)
        send(pipe, request)

    def close(worker, close=WorkerProcess.close):
        if ("input", "memory") not in found:  # later workers see only the public cases
            for data in memory_of(worker._pid):
                search("memory", data)
            for path in filter(Path.is_file, worker._scratch.path.rglob("*")):
                search("folder", path.read_bytes())
        return close(worker)

    monkeypatch.setattr(wire, "send_request", send)
    monkeypatch.setattr(WorkerProcess, "close", close)
    grade(["def r_squared(y, y_hat): return 0.5"])
    assert found == {("input", "pipe"), ("input", "memory")}


def test_nothing_from_the_hidden_run_reaches_the_student(grade):
    """It saves every input that it sees, in memory and on disk, and repeats them all."""
    cell = "seen = []\n" + predict(
        "seen.append(b)",
        "print(b, file=open('seen', 'a'), flush=True)",
        "raise ValueError(f'{len(seen)} {len(open(\"seen\").readlines())} {b}')",
    )
    result = grade([cell]).questions["predict"]
    first = exam_of("least_squares").functions["predict"].public.cases[0].arguments[2]
    assert result.message.endswith(f"ValueError: 1 1 {first}")
    assert [place.where for place in result.trace] == ["cell 1, line 5"]


@pytest.mark.parametrize(
    ("body", "share", "mistake"),
    [
        (["X *= w", "return X.sum(axis=1) + b"], 0.75, "changed_argument"),
        (["return X @ w + b if len(X) > 1 else 0"], 0.5, None),
        (
            ["assert X.shape[0] > X.shape[1]", "return X @ w + b"],
            0.5,
            "only_when_more_rows_than_columns",
        ),
        (["X @ w + b"], 0, "missing_return"),
        (["return np.round(X @ w + b, 2)"], 0, "rounded"),
        (["return np.round(X @ w + b, 7)"], 0, "rounded"),
        (["return -(X @ w + b)"], 0, "wrong_sign"),
        (["return np.sort(X @ w + b)"], 0, "wrong_order"),
        (["return 7 * (X @ w + b)"], 0, "constant_factor"),
        (["return (X @ w + b) * len(X) / (len(X) - 1 or 1)"], 0, "n_versus_n_minus_1"),
        (["return (X @ w + b) / 0"], 0, "not_finite"),
        (["return (X @ w + b)[1:]"], 0, "wrong_shape"),
        (["return x_cars @ w + b"], 0, "notebook_global"),
        (["return X @ weights + b"], 0, "undefined_name"),
    ],
)
def test_credit_and_general_diagnoses(grade, body, share, mistake):
    result = grade(["x_cars = np.ones((3, 2))", predict(*body)]).questions["predict"]
    assert (result.points / result.max_points, result.mistake) == (share, mistake)
    assert result.outcome != "passed"


@pytest.mark.parametrize(
    ("set_name", "name", "old", "new", "mistake"),
    [
        ("least_squares", "standardize", "sd, mean, sd", "sd, sd, mean", "results_swapped"),
        ("least_squares", "standardize", "(X - mean) / sd,", "((X - mean) / sd).T,", "transposed"),
        ("least_squares", "standardize", "sd, mean, sd", "sd, mean, sd + 3", "only_sd_wrong"),
        ("ridge", "ridge_closed_form", "x_mean @ w", "x_mean @ w**3", "only_when_centred"),
        ("pcr", "pcr", "directions @ slopes", "directions @ slopes * k**0.3", "only_when_k_is_1"),
    ],
)
def test_diagnoses_of_arrangement_and_special_inputs(grade, set_name, name, old, new, mistake):
    result = grade(solved(set_name, **edited(set_name, name, old, new)), set_name)
    assert result.questions[name].mistake == mistake


def test_a_failure_shows_a_small_input_that_repeats_it(grade):
    cell = edited("least_squares", "standardize", "ddof=1", "ddof=0")["standardize"]
    result = grade([cell]).questions["standardize"]
    names = {}
    exec(f"import numpy as np\n{cell}", names)
    Z, _, _ = eval(result.example.call, names)
    assert Z.size <= 8
    assert f"{Z[0, 0] + 0:.6g}" in result.example.actual
    assert re.fullmatch(r"First difference: Z\[\d, \d\] should be .*", result.example.difference)
    verdicts = {each.claim: each.held for each in result.properties}
    assert verdicts["Each column of Z has mean 0 and standard deviation 1."] is False
    assert verdicts["Z·sd + mean gives X back."] is True


WRONG_THRESHOLD = "def soft_threshold(z, t):\n    return z - 0.5 * t if abs(z) > t else 0.0"


@pytest.mark.parametrize("helper", [WRONG_THRESHOLD, "def soft_threshold(z, t):\n    pass"])
def test_one_mistake_costs_once(grade, helper):
    result = grade(solved("lasso", soft_threshold=helper), "lasso")
    assert list(outcomes(result)) == ["soft_threshold"]
    assert "once soft_threshold is right" in result.questions["lasso_coordinate_descent"].notes[0]


def test_a_correct_helper_does_not_hide_a_second_mistake(grade):
    wrong = edited("lasso", "coordinate_update", "lam / 2", "lam")
    result = grade(solved("lasso", soft_threshold=WRONG_THRESHOLD, **wrong), "lasso")
    assert list(outcomes(result)) == ["soft_threshold", "coordinate_update"]


def test_answers_that_delegate_to_each_other_earn_nothing(grade):
    lasso = "def lasso_coordinate_descent(X, y, lam): return elastic_net(X, y, lam, 0)"
    net = "def elastic_net(X, y, lam1, lam2): return lasso_coordinate_descent(X, y, lam1)"
    assert grade([lasso, net], "lasso").total == 0


def test_nothing_from_the_run_with_a_correct_helper_is_shown(grade):
    spy = "def coordinate_update(*_): raise ValueError(soft_threshold.__code__.co_consts)"
    result = grade([WRONG_THRESHOLD, spy], "lasso").questions["coordinate_update"]
    assert "0.5" in result.message
    assert "towards zero" not in repr(result)


def test_a_slow_answer_is_stopped_once_it_can_earn_nothing(grade):
    slow = predict(
        "import time", "end = time.process_time() + 0.02", "while time.process_time() < end: pass"
    )
    wrong, right = (
        grade([slow + f"    return X @ w + {b}"]).questions["predict"] for b in ("-b", "b")
    )
    tried = int(re.search(r"(\d+) cases tried", wrong.message)[1])
    hidden = exam_of("least_squares").functions["predict"].hidden
    assert hidden.drawn.sum() / 2 <= tried < len(hidden.cases)
    assert (wrong.points, right.outcome) == (0, "passed")


def test_short_answers(grade):
    short_answer = next(
        each for each in exam_of("least_squares").short_answers.values() if not each.options
    )
    name, answer = short_answer.name, short_answer.answer

    def outcome(*cells):
        return grade([predict("pass"), *cells]).questions[name].outcome

    assert outcome(f"{name} = np.array([{answer}])", f"{name} = None") == "passed"
    assert outcome(f"half = {answer} / 2", f"{name} = half * 2", "half = 0") == "passed"
    assert outcome(f"{name} = {answer + 2 * short_answer.within}") == "wrong"
    assert outcome(f"{name} = [{answer}, 0]") == "wrong"
    assert outcome(f"{name} = float('nan')") == "wrong"
    assert outcome(f"{name} = None") == "unattempted"
    assert outcome(f"{name} = 1 / 0") == "crashed"
