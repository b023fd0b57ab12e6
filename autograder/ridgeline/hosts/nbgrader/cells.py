"""Rebuilds a submission as the notebook that nbgrader scores and shows.

Only the text of the student's cells is kept. Every graded cell, output and piece of metadata is
made here, so nothing that was saved in the submission can earn a mark.
"""

import base64
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from nbformat import NotebookNode, v4

from ridgeline.checker.display import STYLE, question_html, question_text
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import QuestionResult, Result
from ridgeline.checker.notebook.read import Cell, Notebook
from ridgeline.checker.notebook.written import WrittenAnswer, answer_label, find_written
from ridgeline.common.text import printable
from ridgeline.hosts.folder import remarks

_NOT_FOUND = "*No answer was found under this question's heading. Look through the notebook.*"


def answer_id(name: str) -> str:
    """The id of a code cell that the student fills in. A graded cell has its question's name."""
    return f"{name}-answer"


def graded_notebook(
    exam: Exam,
    result: Result,
    submitted: Notebook | None,
    tagged: Mapping[str, NotebookNode],
    source: NotebookNode,
) -> NotebookNode:
    """`tagged` are the cells that nbgrader knows, as released, by their ids."""
    # An unreadable submission keeps these bare, so that a person can enter its scores.
    graded = {name: tagged[name] for name in exam.questions}
    graded |= {name: _test_cell(tagged[name], q) for name, q in result.questions.items()}
    for name, answer in find_written(submitted, exam).items() if submitted else ():
        graded[name] = _written_cell(tagged[name], name, answer)
    commented = {answer_id(name) for name in exam.automatic_points} & tagged.keys()
    lesson = {cell.source for cell in source.cells}

    cells = [v4.new_markdown_cell(_as_code_block(remarks(result)))] if remarks(result) else []
    for cell in submitted.cells if submitted else ():
        claimed = _claimed_id(cell)
        plain = _plain_cell(cell, lesson)
        if claimed in commented:
            commented.remove(claimed)
            plain = _like(tagged[claimed], plain.source)
        if claimed not in graded:
            cells.append(plain)
            continue
        replacement = graded.pop(claimed)
        # Whatever a student typed into a test cell was graded too, so it stays on view.
        if claimed not in exam.written and cell.source != replacement.source:
            cells.append(plain)
        cells.append(replacement)
    return v4.new_notebook(cells=[*cells, *graded.values()], metadata=source.metadata)


def _claimed_id(cell: Cell) -> str:
    """The id in a cell's metadata. It is not trusted, and only places a graded cell."""
    match cell.raw:
        case {"metadata": {"nbgrader": {"grade_id": str(name)}}}:
            return name
    return ""


def _like(model: NotebookNode, source: str) -> NotebookNode:
    make = v4.new_code_cell if model.cell_type == "code" else v4.new_markdown_cell
    return make(source, metadata={"nbgrader": dict(model.metadata.nbgrader)})


def _plain_cell(cell: Cell, lesson: Collection[str]) -> NotebookNode:
    if cell.kind == "code":
        return v4.new_code_cell(printable(cell.source))
    return v4.new_markdown_cell(cell.source if cell.source in lesson else _inert(cell.source))


def _test_cell(model: NotebookNode, question: QuestionResult) -> NotebookNode:
    name = model.metadata.nbgrader.grade_id
    shown = {
        "text/html": f"<style>{STYLE}</style>{question_html(name, question)}",
        "text/plain": question_text(name, question),
    }
    # nbgrader reads the cell's value as its score, and anything but a plain float as full marks.
    score = {"text/plain": repr(float(question.points or 0.0))}
    cell = _like(model, model.source)
    cell.outputs = [v4.new_output("display_data", shown), v4.new_output("execute_result", score)]
    return cell


def _written_cell(model: NotebookNode, name: str, answer: WrittenAnswer) -> NotebookNode:
    stub = model.source.rpartition("\n")[2]
    if replace(answer, text=answer.text.removeprefix(stub)).blank:
        return _like(model, model.source)  # nbgrader knows it by its checksum, and gives it zero
    text = answer.text if answer.found else f"{_NOT_FOUND}\n\n{answer.text}".strip()
    for image in answer.images:
        address = f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}"
        if image.name:
            text = text.replace(f"attachment:{image.name})", f"{address})", 1)
        else:
            text += f"\n\n![A plot from the notebook]({address})"
    return _like(model, f"**{answer_label(name)}**\n\n{_inert(text)}")


def _inert(markdown: str) -> str:
    """nbgrader's pages run any HTML in Markdown. A space spoils a tag, but no formula or code."""
    markdown = re.sub(r"<!-- end of answer: \w+ -->", "", markdown)
    markdown = markdown.replace("attachment:", "attachment-")  # a missing one would stop the page
    return printable(re.sub(r"<(?=[A-Za-z/!?])", "< ", markdown))


def _as_code_block(text: str) -> str:
    return "\n".join(f"    {line}" for line in text.split("\n"))
