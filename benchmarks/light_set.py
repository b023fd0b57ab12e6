"""One small assignment, with the same functions and the same checks in all three tools."""

from pathlib import Path
from typing import Any

from benchmarks.classes import Notebook
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.worker.values import rebuild
from ridgeline.workflows.demo import Edits

NAME = "light"
FUNCTIONS = {
    "normal_equations": "(X, y):\n    {}\n    return np.linalg.solve(X.T @ X, X.T @ y)",
    "ridge": "(X, y):\n    {}\n    return np.linalg.solve(X.T @ X + 2 * np.eye(2), X.T @ y)",
    "gradient": "(X, y):\n    {}\n    return X.T @ (X @ np.ones(2) - y) / len(y)",
    "soft_threshold": "(X, y):\n    {}\n    return np.sign(y) * np.maximum(np.abs(y) - 0.5, 0)",
}
SOURCES = {
    name: f"def {name}" + rest.format('"""See the lesson."""') for name, rest in FUNCTIONS.items()
}
SLIPS: list[Edits] = [{"ridge": ("+ 2 *", "+ 3 *")}, {"gradient": (" / len(y)", "")}]
IMPORTS = "import numpy as np\nimport matplotlib.pyplot as plt"
PLOT = "plt.plot(soft_threshold(None, np.linspace(-2, 2)))\nplt.show()"

_SUITE = f"""\
import numpy as np
from hypothesis import strategies as st
from reference.{NAME} import solution
from ridgeline.authoring import question

generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
inputs = generators.map(lambda rng: (rng.normal(size=(6, 2)), rng.normal(size=6)))
QUESTIONS = [
    question(getattr(solution, name), points=1, inputs=inputs, draws=4)
    for name in {list(FUNCTIONS)}
]
"""


def add_to_course(course: Path) -> None:
    cells = [f"{IMPORTS}\nfrom check import check", *(f"# question: {name}" for name in FUNCTIONS)]
    files = {
        f"assignments/{NAME}/set.toml": 'format = 1\ntitle = "Light"\n',
        f"assignments/{NAME}/lesson.md": "# Light\n\n"
        + "\n\n".join(f"```python\n{cell}\n```" for cell in cells),
        f"reference/{NAME}/solution.py": "\n\n".join(["import numpy as np", *SOURCES.values(), ""]),
        f"autograder/suites/{NAME}.py": _SUITE,
    }
    for name, text in files.items():
        (course / name).parent.mkdir(exist_ok=True)
        (course / name).write_text(text, encoding="utf-8")


def assertions(exam: Exam, name: str) -> list[str]:
    """Our hidden cases for one function, written for the peers."""
    cases = exam.functions[name].graded_cases
    lines = []
    for index, case in enumerate(cases.cases):
        expected = rebuild(
            cases.expected.forms[index], cases.expected.numbers[cases.expected.span(index)]
        )
        arguments = ", ".join(f"np.array({each.tolist()})" for each in case.arguments)
        lines.append(f"np.allclose({name}({arguments}), {expected.tolist()})")
    return lines


def code_cell(identity: str, source: str, **metadata: Any) -> dict[str, Any]:
    cell = {"cell_type": "code", "id": identity, "metadata": metadata, "source": source}
    return cell | {"execution_count": None, "outputs": []}


def notebook(cells: list[dict[str, Any]] | None = None) -> Notebook:
    """The solved notebook, with any further cells before its plot."""
    answers = [
        code_cell(name, source, ridgeline={"role": "answer", "question": name})
        for name, source in SOURCES.items()
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {
        "cells": [code_cell("imports", IMPORTS), *answers, *(cells or []), code_cell("plot", PLOT)],
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
