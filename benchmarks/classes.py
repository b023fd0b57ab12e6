"""Makes classes of sample notebooks, every one different."""

import ast
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ridgeline.workflows.demo import Edits, edited

Notebook = dict[str, Any]

SLIPS: dict[str, list[Edits]] = {
    "least_squares": [
        {"standardize": ("ddof=1", "ddof=0")},
        {"predict": ("X @ w + b", "X @ w")},
        {"r_squared": ("1 - rss / tss", "rss / tss")},
        {"standard_errors": ("(n - p - 1)", "(n - p)")},
    ],
    "multicollinearity": [
        {"correlation_matrix": ("(len(X) - 1)", "len(X)")},
        {"vif": ("X - X.mean(axis=0)  #", "X  #")},
        {"condition_number": ("_standardized(X)", "X")},
        {"coefficient_variances": ("axis=1", "axis=0")},
    ],
    "subset_selection": [
        {"adjusted_r_squared": ("n - p - 1", "n - p")},
        {"information_criteria": ("2 * (p + 1)", "2 * p")},
        {"best_subset": ("list(min(", "list(max(")},
        {"backward_selection": ("len(kept) > k", "len(kept) > k + 1")},
    ],
    "ridge": [
        {"ridge_closed_form": ("lam * np.eye(X.shape[1])", "lam")},
        {"ridge_cost": ("/ (2 * len(X))", "/ 2 * len(X)")},
        {"ridge_gradient_step": ("alpha * lam / m", "lam / m")},
        {"shrinkage_factors": ("[::-1]", "")},
    ],
    "lasso": [
        {"soft_threshold": ("return 0.0", "return z")},
        {"coordinate_update": ("lam / 2", "lam")},
        {"lasso_coordinate_descent": ("np.abs(w - before)", "(w - before)")},
        {"lambda_max": ("2 * ", "")},
        {"elastic_net": ("column + lam2", "column + 2 * lam2")},
    ],
    "pcr": [
        {"pca": ("(len(X) - 1)\n", "len(X)\n")},
        {"explained_variance": ("np.cumsum(squares)", "squares")},
        {"pcr": (" / X.std(axis=0, ddof=1)\n    return w", "\n    return w")},
    ],
    "pls": [
        {"pls_direction": (" / np.linalg.norm(covariances)", "")},
        {"deflate": (" / (z @ z)", "")},
        {"pls": ("slopes / sd", "slopes")},
    ],
    "model_selection": [
        {"polynomial_features": ("range(1, degree + 1)", "range(degree)")},
        {"bias_variance": ("var(axis=0)", "var(axis=0, ddof=1)")},
        {"ridge_cv": ("X_train.std(axis=0, ddof=1)", "X.std(axis=0, ddof=1)")},
        {"one_standard_error_rule": (" / np.sqrt(len(best))", "")},
    ],
    "capstone": [
        {"clean": (".str.lower()", "")},
        {"TunedModel": ("w / sd, b", "w, b")},
        {"bootstrap_weight": ("y[rows]", "y")},
    ],
}

_FIRST_LINE = "def predict(X, w, b):\n    {}\n\n\ndef unused("
RUNAWAYS: list[Edits] = [
    {"predict": ("def predict(", _FIRST_LINE.format(body))}
    for body in (
        "while True: pass",
        "kept = []\n    while True: kept.append(np.ones(10**6))",
        "while True: print('x' * 10**6, flush=True)",
        "import os; os.kill(os.getpid(), 9)",
        "import os; os._exit(1)",
    )
]


def lesson_class(solved: Notebook, slips: list[Edits], count: int) -> Iterator[Notebook]:
    """A third of them have a mistake."""
    rng = random.Random(count)
    for number in range(count):
        yield edited(solved, rng.choice(slips) if number % 3 == 0 else {})


def restyled(solved: Notebook, alternative: Path) -> Notebook:
    """The notebook with another solution's code in its cells for functions."""
    source = alternative.read_text(encoding="utf-8")
    names = {node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}
    cells = []
    for cell in solved["cells"]:
        tag = cell["metadata"].get("ridgeline", {})
        if tag.get("role") == "answer" and tag["question"] in names:
            cell, source = {**cell, "source": source}, ""
        cells.append(cell)
    return {**solved, "cells": cells}


def padded(solved: Notebook, size: int) -> Notebook:
    """The notebook with its saved plots repeated until it has about `size` bytes."""
    times = size // len(json.dumps(solved)) + 1
    cells = [
        {**cell, "outputs": cell["outputs"] * times} if cell.get("outputs") else cell
        for cell in solved["cells"]
    ]
    return {**solved, "cells": cells}


def signed(notebook: Notebook, student: str) -> Notebook:
    """Every answer's text differs from student to student, so that no cache can help."""
    cells = [
        {**cell, "source": f"{''.join(cell['source'])}\n# {student}"}
        if cell["metadata"].get("ridgeline", {}).get("role") == "answer"
        else cell
        for cell in notebook["cells"]
    ]
    return {**notebook, "cells": cells}


def student_name(number: int) -> str:
    return f"sample_{number:05}"


def write_class(folder: Path, notebooks: Iterable[Notebook]) -> Path:
    folder.mkdir(parents=True)
    for number, notebook in enumerate(notebooks):
        name = student_name(number)
        text = json.dumps(signed(notebook, f"{folder.name} {name}"), indent=1)
        (folder / f"{name}.ipynb").write_text(text, encoding="utf-8")
    return folder
