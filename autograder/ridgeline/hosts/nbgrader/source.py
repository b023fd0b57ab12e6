"""The source notebook: the lesson, with the answers where nbgrader will take them out."""

import ast
from typing import Any

from nbformat import NotebookNode

from ridgeline.checker.exam.model import Exam
from ridgeline.checker.notebook.written import answer_label
from ridgeline.course.paths import ProblemSet
from ridgeline.hosts.nbgrader.cells import answer_id
from ridgeline.release.notebook import build_notebook
from ridgeline.release.student_text import short_answer_line

_HAND_IN = """\
## Hand it in

Save this notebook, and choose *Validate* to try it on the public cases. Then submit it as usual.
It is graded on hidden cases of the same kinds."""
_HAND_IN_EXAM = """\
## Hand it in

Save this notebook, and choose *Validate* to check the form of each answer. That does not say
whether an answer is right. Then submit it as usual."""


def source_notebook(problem_set: ProblemSet, exam: Exam) -> NotebookNode:
    notebook = build_notebook(problem_set, exam, solved=True)
    notebook.cells = [cell for cell in notebook.cells if cell.metadata.ridgeline.role != "setup"]
    for cell in notebook.cells:
        role, name = cell.metadata.ridgeline.role, cell.metadata.ridgeline.get("question")
        if role == "check":
            cell.source = f'from check import require\n\nrequire("{name}")'
            _tag(cell, name, grade=True, locked=True, points=exam.automatic_points[name])
        elif role == "answer" and name in exam.written:
            question = exam.written[name]
            cell.source = f"**{answer_label(name)}**\n\n{_solution(question.model_answer)}"
            _tag(cell, name, grade=True, solution=True, points=question.points)
        elif role == "answer" and name in exam.short_answers:
            cell.source = f"{short_answer_line(exam.short_answers[name])}\n{_solution(cell.source)}"
            _tag(cell, answer_id(name), solution=True)
        elif role == "answer" and name in exam.tested:
            cell.source = f"{exam.tested[name].stub}\n{_solution(cell.source)}"
            _tag(cell, answer_id(name), solution=True)
        elif role == "answer":
            cell.source = _function_cell(exam.functions[name].stub, cell.source)
            _tag(cell, answer_id(name), solution=True)
    last = notebook.cells[-1]  # it may open with the mark that ends a written answer
    last.source = last.source.partition("## ")[0] + (_HAND_IN_EXAM if exam.form_only else _HAND_IN)
    return notebook


def _tag(cell: NotebookNode, grade_id: str, **facts: Any) -> None:
    plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
    cell.metadata.nbgrader = plain | {"grade_id": grade_id} | facts


def _solution(text: str, indent: str = "") -> str:
    return f"{indent}### BEGIN SOLUTION\n{text}\n{indent}### END SOLUTION"


def _function_cell(stub: str, solved: str) -> str:
    """Only the stub's own words lie outside the solution. What preceded the def now follows it."""
    function = ast.parse(solved).body[-1]
    assert isinstance(function, ast.FunctionDef)
    lines = solved.split("\n")
    body = "\n".join(lines[function.body[0].end_lineno :])
    shared = [line for line in lines[: function.lineno - 1] if "from __future__" not in line]
    hidden = "\n\n\n".join([body, "\n".join(shared)]).rstrip()
    head = stub.rstrip().rpartition("\n")[0]
    return f"{head}\n{_solution(hidden, '    ')}"
