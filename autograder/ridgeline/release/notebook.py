"""Builds a set's notebook from its lesson.

Every cell has `metadata["ridgeline"]`, with a `role`, and a `question` where it belongs to one:

    lesson   the lesson's own prose or code
    guide    how to check, how to hand in, and what is left out
    setup    the cell for Colab
    prompt   a short or written answer's words
    answer   what the student fills in: a stub, `NAME = None`, or Markdown
    check    `check(...)`
    hints    a function's hints, folded
"""

import re
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any

import jupytext
import yaml
from nbformat import NotebookNode, from_dict

from ridgeline.checker.exam.model import Exam, ShortAnswer, Written
from ridgeline.checker.notebook import prose, written
from ridgeline.checker.notebook.stubs import has_starter_code
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.release import student_text
from ridgeline.release.hints import folded, read_hints
from ridgeline.release.lesson_code import quoted_names, with_expected_picture
from ridgeline.release.lesson_cut import cut_lesson
from ridgeline.release.reference import reference_cells

FORMAT = 1
MAY_RAISE = "raises-exception"  # the tag of a cell at whose error Jupyter's Run All goes on
_PLACEHOLDER = re.compile(r"(?m)^# ?question: *(\S*) *$")

Cell = dict[str, Any]


def build_notebook(problem_set: ProblemSet, exam: Exam, solved: bool = False) -> NotebookNode:
    """`solved` fills in the reference and the model answers, so it needs the private exam."""
    solutions = solution_sources(problem_set, exam) if solved else None
    hints = read_hints(problem_set, exam)
    cells: list[Cell] = []
    used = _asked_text(problem_set, exam, hints) if exam.skipped else ""
    for cell in cut_lesson(lesson_cells(problem_set, exam), problem_set, exam, used):
        name = cell["metadata"]["ridgeline"].get("question")
        cells += _question_cells(name, exam, solutions) if name else [cell]
        if name in hints:
            cells.append(_cell("markdown", folded(name, hints[name]), "hints", name))
    first_code = next(i for i, cell in enumerate(cells) if cell["cell_type"] == "code")
    cells[first_code:first_code] = [
        _cell("markdown", student_text.how_to_work(exam), "guide"),
        _cell("code", student_text.colab_setup(exam), "setup"),
    ]
    cells.append(_cell("markdown", student_text.how_to_hand_in(exam), "guide"))
    _close_written_answers(cells, exam)
    _give_ids(cells)
    for cell in cells if not exam.form_only else ():
        if cell["cell_type"] == "code" and cell["metadata"]["ridgeline"]["role"] == "lesson":
            cell["source"] = with_expected_picture(cell["source"], cell["id"])
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
        "ridgeline": {"format": FORMAT, "set": exam.name},
    }
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return from_dict(notebook)


def solution_sources(problem_set: ProblemSet, exam: Exam) -> dict[str, str]:
    order = _PLACEHOLDER.findall(_lesson_text(problem_set.lesson))
    return reference_cells(problem_set, exam, order)


def _asked_text(problem_set: ProblemSet, exam: Exam, hints: dict[str, list[str]]) -> str:
    """The functions' code, the hints, the keys' code, and the names that the prompts quote."""
    texts = [*solution_sources(problem_set, exam).values(), *chain(*hints.values())]
    texts += [each.own.key_source for each in exam.short_answers.values() if each.own]
    prompts = (getattr(each, "prompt", "") for each in exam.questions.values())
    return "\n".join([*texts, *chain(*map(quoted_names, prompts))])


def lesson_cells(problem_set: ProblemSet, exam: Exam) -> list[Cell]:
    """As written, with each placeholder tagged. A skipped question need not have one."""
    path = problem_set.lesson
    text = _lesson_text(path)
    try:
        as_written = jupytext.reads(text, "md").cells
    except yaml.YAMLError as error:
        raise UserError(
            f"{path} opens with ---, but what follows is not YAML. For a rule there, write ***."
        ) from error
    questions = exam.questions
    cells = [
        _may_raise(_cell(each.cell_type, each.source, "lesson"), MAY_RAISE in _tags(each))
        for each in as_written
    ]
    placed = {}
    for cell in cells:
        if found := _PLACEHOLDER.fullmatch(cell["source"].strip()):
            cell["metadata"]["ridgeline"]["question"] = found[1]
            placed[found[1]] = cell["cell_type"] == "code"

    seen = set()
    for found in _PLACEHOLDER.finditer(text):
        name, line = found[1], text.count("\n", 0, found.start()) + 1
        if name not in questions and name not in exam.skipped:
            remedy = f"there is no question {name!r}. Choose one of: {', '.join(questions)}."
            remedy += f" {problem_set.how_to_skip(name)}"
        elif name in seen:
            remedy = f"{name} already has a placeholder. Remove one of them."
        elif not placed.get(name):
            remedy = "give this placeholder a ```python cell of its own, with nothing else in it."
        else:
            seen.add(name)
            continue
        raise UserError(f"{path}, line {line}: {remedy}")
    for name in questions:
        if name not in seen:
            raise UserError(
                f"{path} has no placeholder for {name}. "
                f"Add a ```python cell that holds the one line `# question: {name}`. "
                f"{problem_set.how_to_skip(name)}"
            )
    return cells


def _lesson_text(path: Path) -> str:
    if not path.is_file():
        raise UserError(f"{path} is missing. Write the lesson there.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def _question_cells(name: str, exam: Exam, solutions: dict[str, str] | None) -> list[Cell]:
    if name in exam.written:
        return _written_cells(exam.written[name], solutions is not None)
    if name in exam.short_answers:
        return _short_answer_cells(exam.short_answers[name], solutions is not None)
    code = exam.code[name].stub.rstrip() if solutions is None else solutions[name]
    check = f'check("{name}")' if name in exam.variables else f"check({name})"
    cells = _cell("code", code, "answer", name), _cell("code", check, "check", name)
    return [_may_raise(each, solutions is None and has_starter_code(code)) for each in cells]


def _tags(cell: Cell) -> list[str]:
    return cell["metadata"].get("tags", [])


def _may_raise(cell: Cell, may: bool) -> Cell:
    return cell | {"metadata": cell["metadata"] | {"tags": [MAY_RAISE]}} if may else cell


def _short_answer_cells(question: ShortAnswer, solved: bool) -> list[Cell]:
    name = question.name
    prompt = f"### {student_text.short_answer_heading(question)}\n\n{question.prompt}"
    if question.options:
        prompt += f"\n\n{student_text.short_answer_choices(question)}"
    return [
        _cell("markdown", prompt, "prompt", name),
        _cell("code", student_text.short_answer_line(question, solved), "answer", name),
        _cell("code", f'check("{name}")', "check", name),
    ]


def _written_cells(question: Written, solved: bool) -> list[Cell]:
    name = question.name
    answer = question.model_answer if solved else f"*{written.PLACEHOLDER}*"
    return [
        _cell("markdown", f"### {written.heading(question)}\n\n{question.prompt}", "prompt", name),
        _cell("markdown", f"**{written.answer_label(name)}**\n\n{answer}", "answer", name),
    ]


def _close_written_answers(cells: list[Cell], exam: Exam) -> None:
    """The end mark hides in the next cell, so any cell that a student adds falls before it."""
    for index in reversed(range(len(cells))):
        tag = cells[index]["metadata"]["ridgeline"]
        if tag["role"] == "answer" and tag["question"] in exam.written:
            if cells[index + 1]["cell_type"] != "markdown":
                cells.insert(index + 1, _cell("markdown", "", "lesson"))
            after = cells[index + 1]
            rule = "" if after["source"].startswith("#") else "---\n\n"  # shows the lesson resume
            after["source"] = (
                f"{written.end_mark(tag['question'])}\n\n{rule}{after['source']}".strip()
            )


def _give_ids(cells: list[Cell]) -> None:
    """A cell keeps its id from one release to the next, unless it is the lesson's and changes."""
    seen: Counter[str] = Counter()
    for cell in cells:
        tag = cell["metadata"]["ridgeline"]
        key = f"{tag['role']} {tag.get('question') or cell['source']}"
        seen[key] += 1
        cell["id"] = prose.cell_id(key, seen[key])


def _cell(kind: str, source: str, role: str, question: str | None = None) -> Cell:
    tag = {"role": role} | ({"question": question} if question else {})
    cell: Cell = {"cell_type": kind, "metadata": {"ridgeline": tag}, "source": source}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})
