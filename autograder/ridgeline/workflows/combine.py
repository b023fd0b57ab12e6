"""`new --questions`: starts a set that borrows other sets' questions."""

import ast
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode, from_dict

from ridgeline.checker.exam.model import Exam
from ridgeline.checker.notebook.usage import Usage
from ridgeline.common.files import write_whole
from ridgeline.course.new_set import create_borrowing_set, unused_set
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.freeze.borrow import needed, require_lent
from ridgeline.freeze.cut import only, taken_by_tests
from ridgeline.freeze.load import frozen_exam, with_loans
from ridgeline.release.lesson_code import HEADING, needs, quoted_names, statements
from ridgeline.release.needs import lesson_images
from ridgeline.release.notebook import lesson_cells


@dataclass(frozen=True)
class _Loan:
    names: list[str]  # the questions and their helpers, in the lesson's order
    cells: list[NotebookNode]
    images: dict[str, bytes]


def combine(course: Course, name: str, questions: Sequence[str]) -> tuple[list[Path], list[str]]:
    """Gives the files written, and the helpers that came along, which are worth no points."""
    new, wanted = unused_set(course, name), course.questions(questions)
    blank = Exam(name, "", "", {}, {}, {}, "", (), 0.0, 0.0)
    loans = {lender: _loan(lender, names) for lender, names in wanted.items()}
    with_loans(blank, {lender: loan.names for lender, loan in loans.items()})

    helpers = [n for lender, loan in loans.items() for n in loan.names if n not in wanted[lender]]
    sections = "\n\n".join(_section(lender, loan) for lender, loan in loans.items())
    code = sections + "".join(lender.solution.read_text("utf-8-sig") for lender in loans)
    lists = {
        "borrow": [f"{lender.name}.{each}" for lender in loans for each in loans[lender].names],
        "datasets": [each for lender in loans for each in lender.settings.datasets if each in code],
        "barred": [each for lender in loans for each in lender.settings.barred],
        "libraries": [each for lender in loans for each in lender.settings.libraries],
    }
    lines = [f"{key} = {json.dumps(list(dict.fromkeys(items)))}" for key, items in lists.items()]
    lines.append(f"points = {{{', '.join(f'{json.dumps(each)} = 0' for each in helpers)}}}")
    for loan in loans.values():
        for path, data in loan.images.items():
            write_whole(new.assignment / path, data)
    return create_borrowing_set(new, "\n".join(lines), sections), helpers


def _loan(lender: ProblemSet, asked: list[str]) -> _Loan:
    """A function or a class needs only its docstring. Any other question brings its section."""
    exam = frozen_exam(lender)
    require_lent(exam, asked)
    cells = from_dict(lesson_cells(lender, with_loans(exam, lender.lenders)))
    wanted, in_section, kept = set(asked), False, []
    for cell in reversed(cells):
        name = cell.metadata.ridgeline.get("question")
        if name in asked and name not in exam.definitions:
            in_section = True
            wanted |= _mentioned(name, exam)
        if name:
            kept.append(cell)
        elif cell.cell_type == "code":
            body = statements(cell.source)
            usage = Usage(body)
            if in_section or wanted & (usage.binds | usage.stores):
                kept.append(cell)
                wanted = wanted - (usage.binds - exam.questions.keys()) | needs(body)
        elif in_section:
            headings = list(HEADING.finditer(cell.source))
            cell.source = cell.source[headings[-1].start() if headings else 0 :]
            kept.append(cell)
            in_section = not headings
    names = _with_helpers(wanted & exam.questions.keys(), lender, exam)
    kept = [c for c in reversed(kept) if c.metadata.ridgeline.get("question", "") in {"", *names}]
    order = [c.metadata.ridgeline.question for c in kept if "question" in c.metadata.ridgeline]
    return _Loan(order, kept, lesson_images(from_dict({"cells": kept}), lender, exam))


def _mentioned(name: str, exam: Exam) -> set[str]:
    """The variables and functions that a short or written question is about."""
    if name in exam.tested:
        return quoted_names(exam.tested[name].stub) | needs(statements(exam.tested[name].stub))
    question = exam.short_answers.get(name) or exam.written[name]
    own = getattr(question, "own", None)
    return quoted_names(question.prompt) | (
        Usage(statements(own.key_source)).binds if own else set()
    )


def _with_helpers(names: set[str], lender: ProblemSet, exam: Exam) -> set[str]:
    """With the declared helpers that their solutions call, their stubs name or their tests take."""
    called = Usage(needed(ast.parse(lender.solution.read_bytes()).body, names)).binds
    helpers = {
        helper
        for name in names & exam.code.keys()
        for helper in exam.code[name].helpers
        if helper in called
        or helper in re.findall(r"\w+", exam.code[name].stub)
        or (name, helper) in taken_by_tests(only(exam, names))
    }
    return names if helpers <= names else _with_helpers(names | helpers, lender, exam)


def _section(lender: ProblemSet, loan: _Loan) -> str:
    parts = [f"## {lender.settings.title}"]
    for cell in loan.cells:
        if cell.cell_type == "code":
            parts.append(f"```python\n{_with_lent_names(cell.source, lender)}\n```")
        else:
            parts.append(re.sub(r"(?m)^##+ (?:\d+\. )?", "### ", cell.source))
    return "\n\n".join(parts)


def _with_lent_names(code: str, lender: ProblemSet) -> str:
    for lent, path in lender.lent_files().items():
        if path.parent == lender.assignment:
            old, new = path.stem, lent.removesuffix(".py")
            code = re.sub(rf"(?m)^( *)import {old}$", rf"\1import {new} as {old}", code)
            code = re.sub(rf"(?m)^( *(?:from|import)) {old} ", rf"\1 {new} ", code)
        else:
            code = code.replace(f"data/{path.name}", lent)
    return code
