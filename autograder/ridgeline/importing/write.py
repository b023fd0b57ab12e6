"""Writes a set's files from the plan."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import jupytext
from nbformat import NotebookNode, v4

from ridgeline.checker.exam.model import LIBRARIES
from ridgeline.common.files import write_whole
from ridgeline.course.paths import ProblemSet
from ridgeline.course.sections import LESSON, answer_mark
from ridgeline.course.settings import FORMAT
from ridgeline.importing.flow import Step
from ridgeline.importing.model import ENDLESS, Cell, Kind
from ridgeline.importing.modules import STAR
from ridgeline.importing.questions import Plan, Question
from ridgeline.importing.suite import libraries, number, quoted, suite_text
from ridgeline.importing.tools import TOOL_LIBRARIES
from ridgeline.release.leaks.cases import words
from ridgeline.release.notebook import MAY_RAISE

_TOOL_IMPORT = re.compile(
    rf"(?m)^(?:from|import) (?:{'|'.join(TOOL_LIBRARIES)})\b(?:[^(\n]*\([^)]*\))?.*\n?"
)
_HEADING = re.compile(r"(?m)^#{1,6} .*")
_USUAL = {*LIBRARIES, *sys.stdlib_module_names}


@dataclass(frozen=True)
class Marked:
    """A question for a marker."""

    name: str
    prompt: str
    rubric: dict[str, float]
    model_answer: str
    code: bool


def lesson_code(cell: Cell) -> str:
    return _TOOL_IMPORT.sub("", cell.shown).strip("\n")


def write_set(new: ProblemSet, plan: Plan, files: dict[str, bytes], order: int) -> list[Marked]:
    cells, marked = _lesson(plan)
    shown = words("\n".join([*(cell.shown for cell in plan.cells), *(m.prompt for m in marked)]))
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    title = re.search(r"(?m)^# +(.+)", prose)
    metadata = {"jupytext": {"notebook_metadata_filter": "-all", "main_language": "python"}}
    answers = "".join(_declaration(each, shown) for each in marked)
    texts = {
        new.solution: _solution(plan),
        new.suite: suite_text(plan, new.name, files),
        new.reference / "answers.py": (
            f"from ridgeline.authoring import written\n\nQUESTIONS = [\n{answers}]\n"
        ),
        new.lesson: jupytext.writes(v4.new_notebook(cells=cells, metadata=metadata), "md"),
        new.settings_file: (
            f"format = {FORMAT}\n"
            f"title = {json.dumps(title[1].strip() if title else new.name, ensure_ascii=False)}\n"
            f"order = {order}\n"
            f"libraries = {json.dumps(_libraries(plan, files))}\n"
        ),
    }
    for path, text in texts.items():
        write_whole(path, text.encode(errors="replace"))
    for name, data in files.items():
        write_whole(new.assignment / name, data)
    return marked


def _libraries(plan: Plan, files: dict[str, bytes]) -> list[str]:
    """Students may use whatever the lesson imports."""
    cells = [cell for cell in plan.cells if cell.kind is Kind.CODE and not cell.problem]
    steps = (step for cell in cells for step in plan.flow.steps[cell])
    names = {name.partition(".")[0] for step in steps for name in step.usage.imports}
    return sorted(name for name in names - _USUAL if f"{name}.py" not in files)


def _lesson(plan: Plan) -> tuple[list[NotebookNode], list[Marked]]:
    cells, marked = list[NotebookNode](), list[Marked]()
    for cell in plan.cells:
        question, for_marker = plan.answers.get(cell), None
        if question:
            source = f"# question: {question.name}" if question.names else question.stub
            cells.append(_code(source, raises=not question.names))
            for_marker = _marked_code(plan, question)
        elif cell.kind is Kind.CODE and cell.problem == ENDLESS:
            cells.append(v4.new_markdown_cell(f"````text\n{cell.shown}\n````"))
        elif cell.kind is Kind.CODE and lesson_code(cell).strip():
            cells.append(_code(lesson_code(cell), cell.raises))
        elif cell.kind in (Kind.WRITTEN, Kind.TASK) and cell.points:
            prompt = cell.shown.strip() if cell.kind is Kind.TASK else ""
            prompt = prompt or f"{_take_prompt(cells)}\n\n{cell.shown}".strip()
            for_marker = Marked(
                plan.identifier(cell, "answer_"),
                prompt or "Answer the question above.",
                {"A full answer": cell.points},
                cell.source,
                cell.kind is Kind.TASK,
            )
        elif cell.kind not in (Kind.CODE, Kind.TEST):
            text = cell.shown + "\n\n*Write your answer here.*" * (cell.kind is Kind.WRITTEN)
            cells += [v4.new_markdown_cell(text.strip())] * bool(text.strip())
        if for_marker:
            marked.append(for_marker)
            cells.append(_code(f"# question: {for_marker.name}"))
    if cells[0].cell_type == "markdown":  # at a file's top, --- would open front matter
        cells[0].source = re.sub(r"\A-{3,}", "***", cells[0].source)
    first = next(index for index, cell in enumerate(cells) if cell.cell_type == "code")
    cells.insert(first, _code("from check import check"))
    return cells, marked


def _code(source: str, raises: bool = False) -> NotebookNode:
    return v4.new_code_cell(source, metadata={"tags": [MAY_RAISE]} if raises else {})


def _take_prompt(cells: list[NotebookNode]) -> str:
    """The text just above, from its last heading on, so that the marker has it too."""
    if not cells or cells[-1].cell_type != "markdown" or "```" in cells[-1].source:
        return ""
    text = cells.pop().source
    start = max((found.end() for found in _HEADING.finditer(text)), default=0)
    cells += [v4.new_markdown_cell(text[:start])] * bool(start)
    return str(text[start:].strip())


def _marked_code(plan: Plan, question: Question) -> Marked | None:
    cell, left = question.cell, [test for test in question.tests if test.problem and test.points]
    rubric = {"A full answer": cell.points} if cell.points else {}
    rubric |= {f"It would pass {plan.identifier(test, 'test_')}": test.points for test in left}
    parts = [cell.source, *(f"# {plan.identifier(test, 'test_')}\n{test.source}" for test in left)]
    model = "\n\n".join(f"````python\n{part.strip()}\n````" for part in parts)
    prompt = "These points are for the code that you wrote above."
    return Marked(plan.identifier(cell, "marked_"), prompt, rubric, model, True) if rubric else None


def _declaration(marked: Marked, shown: str) -> str:
    """Sentences that students see too are cut from the model answer, or they count as leaks."""
    pieces = re.split(r"((?<=[.?!])\s)", marked.model_answer)
    kept = ("…" if len(each.split()) >= 8 and words(each) in shown else each for each in pieces)
    rubric = ", ".join(f'"{text}": {number(points)}' for text, points in marked.rubric.items())
    arguments = [
        f'"{marked.name}"',
        f"prompt={_stripped(marked.prompt)}",
        f"rubric={{{rubric}}}",
        f"model_answer={_stripped(''.join(kept).strip() or 'The notebook gave none.')}",
        *["code=True"] * marked.code,
    ]
    return "    written(\n" + "".join(f"        {each},\n" for each in arguments) + "    ),\n"


def _stripped(text: str) -> str:
    return quoted(text) + ".strip()" * ("\n" in quoted(text))


def _solution(plan: Plan) -> str:
    """The answers in the lesson's order, among those of its statements that they need."""
    needed = set(_needed(plan))
    tests = (test for each in plan.questions for test in each.carried if not test.hidden)
    wanted = {name for test in tests for name in libraries(plan, test)}
    wanted -= {name.partition(".")[0] for step in needed for name in step.usage.imports} | _USUAL
    parts = [f"import {name}  # a public test needs it" for name in sorted(wanted)]
    if any(re.search(r"\bdisplay\(", each.solution) for each in plan.questions):
        parts.append("from IPython.display import display")
    lesson: list[str] = []
    for cell, steps in plan.flow.steps.items():
        question = plan.answers.get(cell)
        if question and question.names:
            parts += ["\n".join([LESSON, *lesson])] * bool(lesson)
            parts.append(f"{answer_mark(question.name)}\n{question.solution}")
            lesson = []
        elif not cell.problem and cell.kind is not Kind.TEST:
            lesson += [star[0] for star in STAR.finditer(cell.source) if star[1] in plan.modules]
            lesson += [step.code for step in steps if step in needed]
    return "\n\n\n".join([*parts, *["\n".join([LESSON, *lesson])] * bool(lesson)]) + "\n"


def _needed(plan: Plan) -> Iterator[Step]:
    flow = plan.flow
    for question in plan.questions:
        yield from (step for step, _ in flow.needs(question.cell))
        # A function's globals may be set between it and its tests.
        later = {name for step in flow.steps[question.cell] for name in step.usage.later_reads}
        for test in question.carried:
            yield from (step for step, _ in flow.needs(test, only=later))
