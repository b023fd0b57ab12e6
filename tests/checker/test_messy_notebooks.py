"""Right answers keep their marks, however the notebook around them looks."""

import gc
import json

import pytest

from ridgeline.checker.grade import grade as grade_notebook
from ridgeline.checker.notebook.read import read_notebook
from ridgeline.sandbox.choose import choose_launcher
from support import CHECKOUT, exam_of, notebook, outcomes, solution_cells, solved

PREDICT = "def predict(X, w, b):\n    return X @ w + b"
WRONG = "def predict(X, w, b):\n    return X @ w"
STUB = 'def predict(X, w, b):\n    """Predict."""\n    raise NotImplementedError'
LAPTOP = "data = open('C:/Users/sample/cars.csv').read()"


def indented(code):
    return "    " + code.replace("\n", "\n    ")


RIGHT_PREDICTS = {
    "magics": f"%pip install seaborn\n!ls\n%matplotlib inline\n{PREDICT}\npredict?",
    "colab": f"from google.colab import drive\ndrive.mount('/content/drive')\n{PREDICT}",
    "input": f"name = input('Name?')\n{PREDICT}",
    "exit": f"import sys\nsys.exit(1)\nexit()\n{PREDICT}",
    "endless demo": f"{PREDICT}\nwhile True:\n    predict(np.eye(2), np.ones(2), 0)",
    "slow demo": f"import time\n{PREDICT}\ntime.sleep(1000)",
    "%%time": f"%%time\n{PREDICT}",
    "%%capture": f"\n%%capture out\n{PREDICT}",
    "%time": "def predict(X, w, b):\n    %time fit = X @ w + b\n    !echo done\n    return fit",
    "indented cell": indented(PREDICT),
    "if": f"if 1 < 2:\n    {LAPTOP}\n{indented(PREDICT)}\nelse:\n{indented(WRONG)}",
    "if main": f"{PREDICT}\nif __name__ == '__main__':\n    while True: pass",
    "try": f"try:\n    {LAPTOP}\n{indented(PREDICT)}\nexcept Exception as error:\n    print(error)",
    "except": f"try:\n    from fast import predict\nexcept ImportError:\n{indented(PREDICT)}",
    "lambda": "predict = lambda X, w, b: X @ w + b",
    "decorator": f"@traced\n{PREDICT}\ndef traced(f):\n    return lambda *a: f(*a)",
    "star import": "from numpy import *\ndef predict(X, w, b):\n    return dot(X, w) + b",
    "import below": "def predict(X, w, b):\n    return op.matmul(X, w) + b\nimport operator as op",
    "default from below": "def predict(X, w, b, one=ONE):\n    return one * X @ w + b\nONE = 1",
    "annotation from nowhere": PREDICT.replace("X,", "X: Matrix,", 1),
    "laptop path": f"{LAPTOP}\n{PREDICT}\nprint(data)",
    "missing library": "import not_installed, math\ndef predict(X, w, b):\n"
    "    return X @ w + b * math.cos(0)",
    "barred, to compare": f"from sklearn.linear_model import LinearRegression\n{PREDICT}\n"
    "LinearRegression().fit([[1]], [1])",
    "barred star, unused": f"from scipy.stats import *\n{PREDICT}",
    "rebound": f"{PREDICT}\npredict = predict(np.eye(2), np.ones(2), 0)",
    "rebound to a number": f"{PREDICT}\npredict = 3.5",
    "rebound by a barred library": f"{PREDICT}\nfrom sklearn import predict",
    "rebound in a loop, then deleted": f"{PREDICT}\nfor predict in range(3): pass\ndel predict",
    "helper rebound": "def fit(X, w): return X @ w\ndef predict(X, w, b): return fit(X, w) + b\n"
    "fit = fit(np.eye(2), np.ones(2))",
    "rebound to a callable object": f"{PREDICT}\npredict = np.poly1d([1, 2])",
    "wrapped by a library": f"{WRONG}\nimport functools\ndef fit(X, w, b): return X @ w + b\n"
    "predict = functools.partial(fit)",
    "built-in rebound": "def predict(X, w, b): return [sum(x * w) + b for x in X]\nsum = 0",
    "import rebound": "from numpy import dot\ndef predict(X, w, b): return dot(X, w) + b\ndot = 0",
    "import shadowed, to compare": "from numpy import linalg\ndef predict(X, w, b):\n"
    "    return X @ w + b * linalg.norm([1])\nfrom scipy import linalg",
    "%%timeit": f"%%timeit\n{PREDICT}\nnp = 0",
    "stub after the attempt": f"{PREDICT}\n{STUB}",
    "wrong, then right": f"{WRONG}\n{PREDICT}",
    "warnings": "import warnings, sys\ndef predict(X, w, b):\n    warnings.warn('careful')\n"
    "    np.log(0); print('oh', file=sys.stderr); display(X)\n    return X @ w + b",
    "200 MB of output": "import os, sys\ndef predict(X, w, b):\n    print('x' * 3_000_000)\n"
    "    sys.stdout.write('x' * 10**6); os.write(1, b'x' * 10**6)\n    return X @ w + b",
    "a plot inside": "def predict(X, w, b, seen=[]):\n    import matplotlib.pyplot as plt\n"
    "    if not seen: plt.plot(w); plt.show(); plt.savefig('w.png'); seen.append(1)\n"
    "    return X @ w + b",
    "threads": "from concurrent.futures import ThreadPoolExecutor\ndef predict(X, w, b):\n"
    "    with ThreadPoolExecutor(2) as p:\n        return list(p.map(lambda x: x @ w + b, X))",
    "dataclass": "from dataclasses import dataclass\n@dataclass\nclass Model:\n    w: np.ndarray\n"
    "    b: float\ndef predict(X, w, b):\n    m = Model(w, b)\n    return X @ m.w + m.b",
    "bundled data": "import pandas as pd\nROWS = len(pd.read_csv('data/mtcars.csv'))\n"
    "def predict(X, w, b):\n    return X @ w + b * ROWS / 32",
    "a needed line kills the process": "import os\nseen = []\nseen.append(os._exit(0))\n"
    "def predict(X, w, b):\n    seen.append(1)\n    return X @ w + b",
}


@pytest.mark.parametrize("style", RIGHT_PREDICTS)
def test_a_right_answer_passes(grade, style):
    assert outcomes(grade(solved(predict=RIGHT_PREDICTS[style]))) == {}


def test_cells_may_be_reordered_duplicated_or_deleted(grade):
    cells = solved()
    assert outcomes(grade(cells[::-1])) == {}
    assert outcomes(grade(cells + cells)) == {}
    assert outcomes(grade(cells[1:])) == {}


def old_format(cells):
    cells = [{"cell_type": "code", "input": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}).encode()


def script(cells):
    return "\n\n".join(cells).encode()


COLAB_TIMED = "# Commented out IPython magic.\n# %%time\n# " + PREDICT.replace("\n", "\n# ")
RIGHT_FILES = {
    "byte-order mark": lambda cells: {"hw (1).ipynb": b"\xef\xbb\xbf" + notebook(*cells)},
    "CRLF": lambda cells: {"hw.IPYNB": notebook(*(c.replace("\n", "\r\n") for c in cells))},
    "UTF-16": lambda cells: {"hw.ipynb": notebook(*cells).decode().encode("utf-16")},
    "nbformat 3": lambda cells: {"hw.ipynb": old_format(cells)},
    "script": lambda cells: {"hw.py": b"\xef\xbb\xbf" + script(cells).replace(b"\n", b"\r\n")},
    "Windows-1252 script": lambda cells: {"hw.py": b"# caf\xe9\n" + script(cells)},
    "script with magics": lambda cells: {"hw.py": script(["!pip install x", "# %%", *cells])},
    "Colab's script": lambda _: {"hw.py": script(solved(predict=COLAB_TIMED))},
    "notebook named .py": lambda cells: {"hw.py": notebook(*cells)},
    "beside its blank copy": lambda cells: {"a.ipynb": notebook(STUB), "b.py": script(cells)},
    "twice over": lambda cells: {"a.ipynb": notebook(*cells), "a.py": script(cells)},
    "with a module of its own": lambda _: {
        "hw.ipynb": notebook(*solved(predict="from mine import predict")),
        "mine.py": PREDICT.encode(),
    },
    "beside a script that tries it out": lambda cells: {
        "hw.ipynb": notebook(*cells),
        "trial.py": b"from hw import predict\nprint(predict)",
    },
    "with %%writefile": lambda _: {
        "hw.ipynb": notebook(
            f"%%writefile mine.py\n{PREDICT}", *solved(predict="from mine import predict")
        )
    },
}


@pytest.mark.parametrize("form", RIGHT_FILES)
def test_a_right_file_passes(grade, form):
    assert outcomes(grade(RIGHT_FILES[form](solved()))) == {}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"hw.ipynb": b""}, "is empty"),
        ({"hw.py": b" \n"}, "is empty"),
        ({"hw.ipynb": notebook(PREDICT)[:-40]}, "cut short"),
        ({"hw.ipynb": b"[1, 2]"}, "not a notebook"),
        ({"hw.ipynb": b"[" * 100_000}, "not a notebook"),
        ({"hw.ipynb": b'{"cells": [{"source": [1]}]}'}, "not a notebook"),
        ({"hw.ipynb": b"{\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main\n}"}, "merge-conflict"),
        ({"hw.py": b"<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main\n"}, "merge-conflict"),
        ({"hw.ipynb": b"%PDF-1.7"}, "is a PDF"),
        ({"hw.pdf": b""}, "only hw.pdf"),
        ({"hw.ipynb": notebook()}, "has no code"),
        ({"hw.ipynb": notebook("print('another course')")}, "none of this set's functions"),
        ({"hw.ipynb": notebook(*solution_cells("ridge").values(), PREDICT)}, "the set ridge"),
        ({"a.ipynb": notebook(PREDICT)[:-40], "a.py": STUB.encode()}, "cut short"),
        ({"hw.ipynb": notebook("x = 1\n" * 200_000)}, "1,000,000 characters"),
    ],
)
def test_an_unreadable_submission_has_no_score(grade, files, reason):
    result = grade(files)
    assert (result.status, result.total) == ("unreadable", None)
    assert reason in result.reason


HUGE = {
    "nested comprehensions": "z = " + "[x for x in " * 60 + "[]" + "]" * 60,
    "a long chain of aliases": "a0 = [1]\n"
    + "".join(f"a{n + 1} = a{n}\n" for n in range(3000))
    + "def predict(X, w, b): return X @ w + b * a3000[0]",
    "pasted data": f"data = {[[1.5, 2.25]] * 20_000}",
}


@pytest.mark.parametrize("cell", HUGE)
def test_large_code_is_still_graded(grade, cell):
    assert grade([PREDICT, HUGE[cell]]).questions["predict"].outcome == "passed"


def test_code_that_takes_too_long_to_read_holds_nobody_up(grade, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("ridgeline.batch.grader.MOST_GRADER_SECONDS", 0.001)
        gc.disable()  # or the alarm may go off inside a callback of Hypothesis's
        try:
            result = grade([PREDICT, "x = 1\n" * 50_000])
        finally:
            gc.enable()
    assert (result.status, result.total) == ("unreadable", None)
    assert outcomes(grade(solved())) == {}


def test_blank_work_scores_zero(grade):
    exam = exam_of("least_squares")
    result = grade([function.stub for function in exam.functions.values()])
    assert result.total == 0
    assert outcomes(result) == dict.fromkeys(exam.automatic_points, "unattempted")


def test_a_global_from_a_missing_file_is_named(grade):
    cell = f"{LAPTOP}\nrows = len(data)\ndef predict(X, w, b):\n    return X[:rows] @ w + b"
    result = grade(solved(predict=cell))
    assert outcomes(result) == {"predict": "crashed"}
    message = result.questions["predict"].message
    assert "needs rows" in message
    assert "cell 4, line 1 failed. FileNotFoundError" in message


@pytest.mark.parametrize("before", ["", "from numpy.linalg import norm"])
def test_an_answer_built_on_a_barred_import_is_refused(grade, before):
    result = grade(
        [
            before,
            "from scipy.linalg import norm",
            "def predict(X, w, b): return X @ w + b * norm([1])",
        ]
    )
    assert result.questions["predict"].outcome == "refused"


def test_a_syntax_error_costs_only_its_cell_with_no_fallback(grade):
    result = grade([*solved(), "import numpy as np\n\ndef predict(X, w, b)\n    return X @ w + b"])
    assert outcomes(result) == {"predict": "crashed"}
    (place,) = result.questions["predict"].trace
    assert (place.where, place.code) == (
        f"cell {len(solved()) + 1}, line 3",
        "def predict(X, w, b)",
    )


@pytest.mark.parametrize("broken", ["return (X @ w + b", 'return """X @ w', "return X @@ w"])
def test_a_syntax_error_in_a_script_costs_only_its_function(grade, broken):
    result = grade({"hw.py": script(solved(predict=f"def predict(X, w, b):\n    {broken}"))})
    assert outcomes(result) == {"predict": "crashed"}


def test_syntax_from_a_newer_python_is_not_the_students_zero(grade):
    cells = solved(predict="def predict(X, w, b):\n    print(f'{w!!}')\n    return X @ w + b")
    newer = {"language_info": {"version": "3.99.0"}}
    result = grade({"hw.ipynb": notebook(*cells, metadata=newer)})
    assert (result.status, result.total) == ("grader_fault", None)
    assert "Python 3.99" in result.reason
    cells = solved(predict="def predict(X, w, b):\n    print(f'{w}'\n    return X @ w + b")
    assert outcomes(grade({"hw.ipynb": notebook(*cells, metadata=newer)})) == {"predict": "crashed"}


def test_the_last_definition_counts_and_is_named(grade):
    result = grade([*solved(), WRONG, "predict = 2"])
    assert outcomes(result) == {"predict": "wrong"}
    assert (
        f"at cell {len(solved()) + 1}, line 1, was graded" in result.questions["predict"].notes[0]
    )
    assert "used for something else" in result.questions["predict"].notes[1]


# Each makes k() return 1 by a route that is easy to overlook.
INDIRECT = [
    "K = 0\nK += 1\nk = lambda: K",
    "C = {'k': 0}\nC['k'] = 1\nk = lambda: C['k']",
    "C = {'k': 0}\nalias = C\nalias.update(k=1)\nk = lambda: C['k']",
    "C = [0]\nboth = {'c': C}\nboth['c'][0] = 1\nk = lambda: C[0]",
    "C = [0]\nfor each in (C,):\n    each[0] = 1\nk = lambda: C[0]",
    "C = [0]\n[each.append(1) for each in [C]]\nk = lambda: C[-1]",
    "K = 0\ndef setup():\n    global K\n    K = 1\ndef start(): setup()\nstart()\nk = lambda: K",
    "def setup():\n    global K\n    K = 1\nsetup()\nk = lambda: K",
    "C = [0]\ndef fill(c):\n    d = c\n    d[0] = 1\ndone = fill(C)\nk = lambda: C[0]",
    "C = [0]\ndef fill(c): c[0] = 1\ndef start(): fill(C)\nx = start()\nk = lambda: C[0]",
    "A = np.zeros((1, 1))\nnp.fill_diagonal(A, 1)\nk = lambda: A[0, 0]",
    "A = np.zeros(1)\nB = np.add(A, 1, out=A)\nk = lambda: A[0]",
    "A = np.zeros(2)\nview = A.reshape(2, 1)\nview += 1\nk = lambda: A[0]",
    "class C:\n    k = 0\nC.k = 1\nk = lambda: C.k",
    "class C:\n    k = 0\n    def solve(self): self.k = 1\nc = C()\nc.solve()\nk = lambda: c.k",
    "class C:\n    k = 0\n    def set(self): C.k = 1\nC().set()\nk = lambda: C.k",
    "R = {}\ndef register(f): R['k'] = f\n@register\ndef one(): return 1\nk = lambda: R['k']()",
    "def k(): return k.value\nk.value = 1",
    "exec('K = 1')\nk = lambda: K",
    "globals()['K'] = 1\nk = lambda: K",
    "K = 1\nk = lambda: eval('K')",
    "K = 1\nk = lambda: globals()['K']",
    "import sys\nsetattr(sys.modules[__name__], 'K', 1)\nk = lambda: K",
    "import sys\nK = 1\nk = lambda: sys.modules[__name__].K",
    "import builtins\nbuiltins.K = 1\nk = lambda: K",
    "import numpy\nnumpy.K = 1\nk = lambda: np.K",
    "it = iter([0, 1])\nfirst = next(it)\nK = next(it)\nk = lambda: K",
    "print(K := 1)\nk = lambda: K",
    "with np.errstate(all='ignore'):\n    K, other = 1, 2\nk = lambda: K",
    "K = 1\ntry:\n    import missing\n    K = 0\nexcept ImportError:\n    pass\nk = lambda: K",
    "flag = True\nif flag:\n    flag = False\n    K = 1\nelse:\n    K = 0\nk = lambda: K",
    "match [1]:\n    case [K]: pass\nk = lambda: K",
    "import sys\nsys.setrecursionlimit(3000)\ndef k(n=1500): return k(n - 1) if n else 1",
]


@pytest.fixture(scope="module")
def launcher():
    launcher = choose_launcher(exam_of("least_squares"), [CHECKOUT])()
    yield launcher
    launcher.close()


@pytest.mark.parametrize("setup", INDIRECT)
def test_running_what_is_needed_equals_running_everything(launcher, setup):
    saved = notebook("import numpy as np", setup, "def predict(X, w, b): return X @ w + k() * b")
    some, everything = (
        grade_notebook(read_notebook("hw.ipynb", saved), exam_of("least_squares"), launcher, **how)
        for how in ({}, {"run_everything": True})
    )
    assert everything.questions["predict"].outcome == "passed"
    assert some == everything
