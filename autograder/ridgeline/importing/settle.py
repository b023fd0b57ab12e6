"""Writes the set and tries it, leaving to a marker whatever fails, until nothing does."""

import re
from pathlib import Path

from ridgeline.checker.notebook.usage import Usage
from ridgeline.common.errors import UserError
from ridgeline.common.text import clipped
from ridgeline.course.paths import ProblemSet
from ridgeline.course.sections import BEGIN, END
from ridgeline.importing.apart import apart
from ridgeline.importing.flow import body_of
from ridgeline.importing.model import ENDLESS, Assignment, Cell, Kind
from ridgeline.importing.prove import Faults, prove
from ridgeline.importing.questions import Plan, keep_what_tests_define
from ridgeline.importing.run import run_cells
from ridgeline.importing.suite import refuse_what_cannot_cross
from ridgeline.importing.write import Marked, lesson_code, write_set


def settle(
    assignment: Assignment, files: dict[str, bytes], trial: ProblemSet, others: list[ProblemSet]
) -> tuple[Plan, list[Marked]]:
    """`trial` is where it is written, and `others` are the sets of the course that it will join."""
    keep_what_tests_define(assignment)
    for cell in assignment.cells:
        if cell.kind in (Kind.CODE, Kind.ANSWER) and "check" in Usage(body_of(cell.source)).binds:
            raise UserError(f"Cell {cell.number} sets `check`, which a set needs. Rename it there.")
    order = 1 + max((each.settings.order for each in others), default=0)
    lessons = "\n".join(map(_text, (each.lesson for each in others)))
    ran: list[list[str]] = []
    while True:  # each round gives something up, so it ends
        before = _state(assignment)
        plan = Plan(assignment)
        refuse_what_cannot_cross(plan)
        if _state(assignment) == before and ran != (notebooks := _notebooks(plan)):
            ran = notebooks
            _run(plan, notebooks, files)
        if _state(assignment) != before:
            continue
        if not plan.questions:
            causes = "".join(f" Cell {c.number} {c.problem}." for c in plan.answers if c.problem)
            raise UserError(f"No answer leaves a function or a variable to grade.{causes}")
        marked = write_set(trial, plan, files, order)
        faults = apart(prove, trial, lessons)
        if faults == Faults():
            return plan, marked
        _give_up(assignment, plan, faults, trial.name)
        if _state(assignment) == before:
            found = [*faults.leaks, *faults.tests.values(), *faults.questions.values()]
            raise UserError(f"It could not be released: {'; '.join(found[:3])}. Mend that.")


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace") if path.is_file() else ""


def _state(assignment: Assignment) -> list[object]:
    return [(cell.problem, cell.alone, cell.unread, cell.source) for cell in assignment.cells]


def _cells(plan: Plan) -> list[Cell]:
    return [cell for cell in plan.cells if cell.kind in (Kind.CODE, Kind.ANSWER)]


def _notebooks(plan: Plan) -> list[list[str]]:
    blank, solved = [], []
    for cell in _cells(plan):
        question = plan.answers.get(cell)
        code = question.stub if question else "" if cell.problem == ENDLESS else lesson_code(cell)
        blank.append(code)
        if question and question.names:
            checks = (f"assert {name} is not None, '{name} is None'" for name in question.names)
            code = "\n".join([question.solution, *checks])
        solved.append(code)
    return [blank, solved]


def _run(plan: Plan, notebooks: list[list[str]], files: dict[str, bytes]) -> None:
    blank, solved = apart(run_cells, notebooks, files)
    for index, cell in enumerate(_cells(plan)):
        cell.raises = index in blank or index in solved
        kind, text = solved.get(index, ("", ""))
        if kind == "ModuleNotFoundError":
            raise UserError(
                f"Cell {cell.number} cannot run: {text}. Install that beside Ridgeline, or put it "
                "beside the notebook as one .py file that holds no solution, and try again."
            )
        if "TimeUp" in (kind, blank.get(index, ("",))[0]):
            if cell.kind is Kind.ANSWER and kind != "TimeUp":
                raise UserError(f"The stub in cell {cell.number} never ends. Mend that cell.")
            cell.problem = ENDLESS
        elif kind and (cell.kind is Kind.CODE or plan.answers[cell].names):
            cell.problem = cell.problem or f"raises {kind} ({clipped(text, 100)})"


def _give_up(assignment: Assignment, plan: Plan, faults: Faults, set_name: str) -> None:
    for question in plan.questions:
        cell = question.cell
        for test in question.carried:
            test.problem = faults.tests.get(plan.identifier(test, "test_"), "")
        cell.alone |= question.name in faults.helpers
        cell.problem = faults.questions.get(question.name, "")
        if plan.identifier(cell, "has_") in faults.tests:
            # Later answers may need it, so first try it with a check that does not read it.
            cell.problem = "fails in the grader" if cell.unread else ""
            cell.unread = True
        for name in sorted(set(re.findall(r"\bdef (\w+)", cell.source))):
            leak = f"the code of {name}, from reference/{set_name}/"
            if any(leak in each for each in faults.leaks) and BEGIN in cell.source:
                cell.source = re.sub(rf"(?m)^ *(?:{BEGIN}|{END})$\n?", "", cell.source)
                assignment.notes.append(
                    f"Most of the solution of {name} also stands where students can read it. "
                    "A release will not look for it."
                )
