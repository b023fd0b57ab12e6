"""The staff copy of a set: the lesson solved and run, with the rubrics."""

import nbformat
from nbformat import NotebookNode

from ridgeline.checker.exam.model import Exam
from ridgeline.common.text import counted
from ridgeline.course.paths import ProblemSet
from ridgeline.release.bundle import bundle_files
from ridgeline.release.lesson_code import expected_branch
from ridgeline.release.lesson_run import run_lesson
from ridgeline.release.notebook import build_notebook

_WARNING = "**Staff copy. It holds the solutions, so keep it from students.**"


def solved_lesson(problem_set: ProblemSet, exam: Exam) -> NotebookNode:
    """With its outputs."""
    outputs = run_lesson(problem_set, exam, bundle_files(problem_set, exam)).solved
    notebook = build_notebook(problem_set, exam, solved=True)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for count, cell in enumerate(code, 1):
        cell.source = cell.source.replace(expected_branch(cell.id), "")
        cell.execution_count, cell.outputs = count, nbformat.from_dict(outputs[cell.id])
        for output in cell.outputs:
            if output.output_type == "execute_result":
                output.execution_count = count
    return notebook


def staff_copy(problem_set: ProblemSet, exam: Exam) -> NotebookNode:
    notebook = solved_lesson(problem_set, exam)
    for cell in notebook.cells:
        tag = cell.metadata.ridgeline
        if tag.role == "answer" and tag.question in exam.written:
            rubric = exam.written[tag.question].rubric.items()
            items = "".join(f"\n- {text} ({counted(points, 'point')})" for text, points in rubric)
            cell.source += f"\n\n**Rubric**\n{items}"
    warning = {"cell_type": "markdown", "id": "staff-copy", "metadata": {}, "source": _WARNING}
    notebook.cells.insert(0, nbformat.from_dict(warning))
    return notebook
