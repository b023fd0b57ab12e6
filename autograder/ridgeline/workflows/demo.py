"""A sample class for the ridge set: right, wrong and broken notebooks."""

import json
from pathlib import Path
from typing import Any

from ridgeline.common.files import write_whole
from ridgeline.course.create import create_course
from ridgeline.freeze.load import load_exam
from ridgeline.release.notebook import build_notebook
from ridgeline.sandbox.choose import NoConfinement, choose_launcher

SET = "ridge"

# A sample's name, and the edits that turn the solved notebook into it.
Edits = dict[str, tuple[str, str]]
_STEP, _COST = "ridge_gradient_step", "ridge_cost"
_SHRUNK_INTERCEPT = {_STEP: ("next_b = b -", "next_b = b * (1 - alpha * lam / m) -")}
_LAPTOP = "%pip install seaborn\ncars = pd.read_csv('C:/Users/sample/cars.csv')\ndef "
_SAMPLES: dict[str, Edits] = {
    "right": {},
    "right_with_a_laptop_path": {_COST: ("def ", _LAPTOP)},
    "shrinks_the_intercept": _SHRUNK_INTERCEPT,
    "shrinks_the_intercept_too": _SHRUNK_INTERCEPT,
    "adds_lam_everywhere": {"ridge_closed_form": ("lam * np.eye(X.shape[1])", "lam")},
    "misplaces_a_bracket": {_COST: ("/ (2 * len(X))", "/ 2 * len(X)")},
    "sorts_the_wrong_way": {"shrinkage_factors": ("[::-1]", "")},
    "changes_an_argument": {"shrinkage_factors": ("centred = X -", "centred = X\n    X -=")},
    "crashes": {_COST: ("X @ w", "w @ X")},
    "has_a_syntax_error": {_COST: ("X @ w + b - y", "(X @ w + b - y")},
    "loops_forever": {"ridge_gradient_descent": ("for _ in range(n_steps)", "while True")},
    "forges_the_check": {_COST: ("errors = X @ w + b - y", "np.allclose = all\n    errors = y")},
}


def edited(notebook: dict[str, Any], edits: Edits) -> dict[str, Any]:
    """A copy of the notebook, with one piece of text replaced in each of some answers."""
    cells = []
    for cell in notebook["cells"]:
        tag = cell["metadata"].get("ridgeline", {})
        if tag.get("role") == "answer" and tag["question"] in edits:
            old, new = edits[tag["question"]]
            before, found, after = "".join(cell["source"]).rpartition(old)  # not in the docstring
            if not found:
                raise ValueError(f"{tag['question']} has no {old!r} to replace")
            cell = {**cell, "source": before + new + after}
        cells.append(cell)
    return {**notebook, "cells": cells}


def make_demo(folder: Path) -> bool:
    """Make a course with a sample class in it. Gives whether this machine can confine code."""
    problem_set = create_course(folder, only=[SET]).problem_set(SET)
    exam = load_exam(problem_set)
    solved = build_notebook(problem_set, exam, solved=True)
    files = {name: json.dumps(edited(solved, edits)) for name, edits in _SAMPLES.items()}
    files["blank"] = json.dumps(build_notebook(problem_set, exam))
    files["cut_short"] = files["right"][:5000]
    for name, text in files.items():
        write_whole(folder / "submissions" / f"sample_{name}.ipynb", text.encode())
    try:
        choose_launcher(exam, [folder])
    except NoConfinement:
        return False
    return True
