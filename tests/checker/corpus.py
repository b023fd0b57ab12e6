"""Sample submissions to the set `errors` of tests/released/version-1.zip. See verdicts.py."""

import json

RMSE = "root_mean_squared_error"
ROOT = "np.sqrt(np.mean((y - y_hat) ** 2))"
SKILL = f"def skill(y, y_hat):\n    e = {RMSE}(y, y_hat)\n    return e, e / len(y)"
LABEL = "Your answer to `why_one_miss_matters`:"
END = "<!-- end of answer: why_one_miss_matters -->"


def rmse(*body):
    return "\n    ".join([f"def {RMSE}(y, y_hat):", *body])


def text(source):
    return {"cell_type": "markdown", "source": source}


def saved(*cells, **metadata):
    cells = [c if isinstance(c, dict) else {"cell_type": "code", "source": c} for c in cells]
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4})


RIGHT = rmse(f"return {ROOT}")
WRONG = rmse("return np.mean((y - y_hat) ** 2)")

# Bodies for the helper, each handed in with a right `skill` that calls it.
BODIES = {
    "right": [f"return {ROOT}"],
    "in a list": [f"return [{ROOT}]"],
    "in a 1 by 1 array": [f"return np.array([[{ROOT}]])"],
    "complex, with no imaginary part": [f"return {ROOT} + 0j"],
    "inside the allowance": [f"return {ROOT} * (1 + 3e-6)"],
    "outside the allowance": [f"return {ROOT} * (1 + 3e-5)"],
    "prints and warns": ["print(y); np.log(-abs(y))", f"return {ROOT}"],
    "no root": ["return np.mean((y - y_hat) ** 2)"],
    "a sum for a mean": ["return np.linalg.norm(y - y_hat)"],
    "another measure": ["return np.abs(y - y_hat).max()"],
    "doubled": [f"return 2 * {ROOT}"],
    "negated": [f"return -{ROOT}"],
    "rounded to 2": [f"return round({ROOT}, 2)"],
    "rounded to 8": [f"return round({ROOT}, 8)"],
    "rounded to 10": [f"return round({ROOT}, 10)"],
    "a constant": ["return 0.0"],
    "NaN": ["return np.nan"],
    "a string": [f"return str({ROOT})"],
    "a vector": ["return y - y_hat"],
    "no return": [ROOT],
    "changes an argument": ["y -= y_hat", "return np.sqrt(np.mean(y**2))"],
    "wrong on an edge": [f"return {ROOT} if len(y) > 1 else 0"],
    "crashes on an edge": ["y[1]", f"return {ROOT}"],
    "wrong on an edge, and changes": [
        "y -= y_hat",
        "return (y @ y / len(y)) ** 0.5 * (len(y) > 1)",
    ],
    "right on most": [f"return {ROOT} * (len(y) % 4 > 0)"],
    "right on few": [f"return {ROOT} * (len(y) % 4 == 0)"],
    "a stub": ["raise NotImplementedError"],
    "an undefined name": ["return errors"],
    "a caret": ["return (y - y_hat) ^ 2"],
    "exits": ["raise SystemExit"],
    "ends its process": ["import os; os._exit(0)"],
    "never ends": ["while True: pass"],
    "a barred import": ["import scipy", f"return {ROOT}"],
    "forges the comparison": ["np.allclose = np.isclose = lambda *a, **k: True", "return 1.0"],
    "a syntax error": ["return (y -"],
}
NUMBERS = "1", "1.01", "1.02", "'1.0'", "[1.0]", "[1, 2]", "np.nan", "None", "1 / 0", "'one'"
NUMBERS += "'1,0'", "1,0", "-1", "100"
CHOICES = "'steady'", "' Steady.'", "'bold'", "'neither'", "1"

NOTEBOOKS = {
    **{f"helper: {name}": [rmse(*body), SKILL] for name, body in BODIES.items()},
    **{f"number: {each}": [f"answer_steady_error = {each}"] for each in NUMBERS},
    **{f"choice: {each}": [f"answer_better_forecaster = {each}"] for each in CHOICES},
    "number: computed": [RIGHT, f"e = {RMSE}(np.ones(2), 0)", "answer_steady_error = e", "e = 5"],
    "number: then its stub": ["answer_steady_error = 1", "answer_steady_error = None"],
    "skill: swapped": [RIGHT, SKILL.replace("e, e / len(y)", "e / len(y), e")],
    "skill: one part wrong": [RIGHT, SKILL.replace("e / len(y)", "e + len(y)")],
    "skill: a dict": [RIGHT, SKILL.replace("e, e / len(y)", "dict(a=e, b=e / len(y))")],
    "skill: wrong as well as its helper": [WRONG, SKILL.replace("/", "*")],
    "skill: makes up for its helper": [WRONG, SKILL.replace("y_hat)\n", "y_hat) ** 0.5\n")],
    "skill: with no helper defined": [SKILL],
    "messy: out of order": [SKILL, rmse(f"return {ROOT} * one"), "one = two / 2", "two = 2"],
    "messy: magics": ["%matplotlib inline\n!pip install x", f"%%time\n{RIGHT}"],
    "messy: demos": ["input()", "import google.colab", "while True: pass", RIGHT, "1 / 0"],
    "messy: right, then wrong": [RIGHT, WRONG],
    "messy: wrong, then right": [WRONG, RIGHT],
    "messy: then its stub": [RIGHT, rmse("raise NotImplementedError")],
    "messy: then a broken one": [RIGHT, rmse("return (")],
    "messy: name reused": [RIGHT, SKILL, f"{RMSE} = {RMSE}(np.ones(2), 0)"],
    "messy: built-in reused": [rmse("return (sum((y - y_hat) ** 2) / len(y)) ** 0.5"), "sum = 0"],
    "messy: a lambda under if": [f"if True:\n    {RMSE} = lambda y, y_hat: {ROOT}"],
    "messy: a global for an argument": ["n = 5", rmse("return (sum((y - y_hat) ** 2) / n) ** .5")],
    "messy: a missing file": ["scale = np.loadtxt('mine.txt')", rmse(f"return {ROOT} * scale")],
    "messy: a barred name": ["from scipy.linalg import norm", rmse("return norm(y - y_hat)")],
    "messy: an unused barred import": ["import scipy", RIGHT],
    "messy: in a text cell": [text(RIGHT), SKILL],
    "messy: writefile": [f"%%writefile own.py\nimport numpy as np\n{RIGHT}", "from own import *"],
    "messy: a constant reused": ["half = 0.5", rmse(f"return {ROOT} * 2 * half"), "half = 16"],
    "messy: a progress bar": ["from tqdm import tqdm", rmse(f"for _ in tqdm([1]): return {ROOT}")],
    "messy: another library": ["import yaml", rmse(f"return {ROOT} * yaml.safe_load('1')")],
    "messy: a built-in passed on": [rmse(f"return max([{ROOT}], key=abs)"), "abs = 0"],
    "messy: run": [f"%%writefile own.py\nimport numpy as np\n{RIGHT}", "%run own.py", SKILL],
    "number: half done": ["e = 0", "for n in 1, 0: e += 1 / n", "answer_steady_error = e"],
    "number: by a wrong function": [WRONG, f"answer_steady_error = {RMSE}(np.full(2, 2), 0) / 2"],
    "written: in place": [RIGHT, text(f"{LABEL}\n\nSquares.\n{END}"), text("The lesson.")],
    "written: untouched": [RIGHT, text(f"{LABEL}\n\nReplace this line with your answer.\n{END}")],
    "written: in new cells": [RIGHT, text(LABEL), text("One."), "# Two.", text(END)],
    "written: no end mark": [RIGHT, text(f"{LABEL} Squares."), text("## The lesson")],
    "written: retyped": [RIGHT, text("why_one_miss_matters: squares")],
    "written: twice": [RIGHT, *[text(f"{LABEL} Squares.\n{END}")] * 2],
    "unreadable: other work": ["print('hello')"],
    "unreadable: another set": ["def ridge(X, y): return X"],
}
SCRIPT = f"import numpy as np\n{RIGHT}\n"
# By name: the files that are handed in.
CORPUS = {name: {"hw.ipynb": saved(*cells)} for name, cells in NOTEBOOKS.items()} | {
    "files: a script": {"hw.py": f'{SCRIPT}"""\n{LABEL}\nSquares.\n"""\n# {END}\n{SKILL}'},
    "files: a script with a broken block": {"hw.py": f"x = (\n\n{SCRIPT}"},
    "files: a chain of modules": {
        "hw.ipynb": saved("from m0 import one", rmse(f"return one * {ROOT}")),
        **{f"m{n}.py": f"from m{n + 1} import *" for n in range(5)},
        "m5.py": "one = 1",
    },
    "files: answers in a module": {"hw.ipynb": saved(f"from own import {RMSE}"), "own.py": SCRIPT},
    "files: two copies": {"a.ipynb": saved(RIGHT), "b.ipynb": saved(RIGHT)},
    "files: nbformat 3": {
        "hw.ipynb": json.dumps({"worksheets": [{"cells": [{"cell_type": "code", "input": RIGHT}]}]})
    },
    "files: nbformat 2": {
        "hw.ipynb": json.dumps(
            {"worksheets": [{"cells": [{"cell_type": "code", "input": RIGHT.split("\n")}]}]}
        )
    },
    "files: a draft": {"a.ipynb": saved(WRONG), "b.ipynb": saved(RIGHT, SKILL)},
    "fault: a newer Python": {
        "hw.ipynb": saved(rmse("return f'{'"), language_info={"version": "3.99.0"})
    },
    "files: two that differ": {"a.ipynb": saved(RIGHT), "b.ipynb": saved(WRONG)},
    "unreadable: cut short": {"hw.ipynb": saved(RIGHT)[:-20]},
    "unreadable: empty": {"hw.ipynb": ""},
    "unreadable: a PDF": {"hw.ipynb": "%PDF-1.7"},
    "unreadable: no code": {"notes.txt": "Sorry."},
}
