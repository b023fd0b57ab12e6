"""Takes the skipped questions out of a lesson, with the cells that need them."""

import re
from typing import Any

from ridgeline.checker.exam.model import Exam, ShortAnswer
from ridgeline.checker.notebook import prose
from ridgeline.checker.notebook.usage import Usage
from ridgeline.common.errors import UserError
from ridgeline.common.text import in_words
from ridgeline.course.paths import ProblemSet
from ridgeline.release.lesson_code import HEADING, needs, quoted_names, statements
from ridgeline.student.bundle import SKIPPED

Cell = dict[str, Any]

_TEACHES = re.compile(r"(?m)\*\*|\$\$|!\[|^[#|]")  # a term, formula, image, heading or table
_INTRODUCES = re.compile(r"(?i)\byour\b|\bbelow\b|\bnext cell\b|\bhere (?:is|are)\b|:\s*\Z")
_LEFT_OUT = "*An experiment is left out here, because it needs a question that is not set.*"


def cut_lesson(cells: list[Cell], problem_set: ProblemSet, exam: Exam, used: str) -> list[Cell]:
    """`used` is the text of all that is still asked. A skipped function that it names is
    described in place of its cell."""
    if not exam.skipped:
        return cells
    remains = _remains(cells, problem_set, exam)
    shown = _asked_about(cells, remains, exam)
    if shown and exam.form_only:
        raise UserError(
            f"{problem_set.settings_file}: {shown[min(shown)]} follows an experiment that needs a "
            "skipped question, and an exam shows no results. Skip it too, or take that "
            f"experiment out of {problem_set.lesson}."
        )
    kept: list[Cell] = []
    for index, cell in enumerate(cells):
        name = _question(cell)
        if remains.get(index):
            kept.append(cell | {"source": remains[index]})
        if index in shown:
            kept.append(_results_of(cell))
        elif name in exam.skipped and name in exam.with_skipped.code and _names(used, name):
            kept.append(_text(_contract(name, exam)))
        elif name in exam.skipped or remains.get(index) == "":
            if _drop_section(kept, cells[index + 1 :]):
                continue
            _drop_introduction(kept, name)
            if _is_experiment(cell) and not (kept and kept[-1]["source"] == _LEFT_OUT):
                kept.append(_text(_LEFT_OUT))
        elif index not in remains:
            kept.append(cell)
    return kept


def _remains(cells: list[Cell], problem_set: ProblemSet, exam: Exam) -> dict[int, str]:
    """For each code cell that needs a skipped question, the part of it that others still need."""
    own = [each.own for each in exam.skipped.values() if isinstance(each, ShortAnswer)]
    answers = {name for each in exam.skipped for name in exam.with_skipped.names_of(each)}
    lost = answers | {name for each in own if each for name in each.variables}
    modules: set[str] = set()
    remains = {}
    for index, cell in enumerate(cells):
        if name := _question(cell):
            for missing in sorted(_prompt_names(name, exam) & lost - answers):
                raise UserError(
                    f"{problem_set.settings_file}: {name} asks about {missing}, which the lesson "
                    f"makes with {in_words(list(exam.skipped), 'or')}. Add {name} to skip too."
                )
        elif cell["cell_type"] == "code":
            lines = dict(enumerate(cell["source"].split("\n"), 1))
            above = 0
            for node in statements(cell["source"]):
                usage, last = Usage([node]), node.end_lineno or node.lineno
                if needs([node]) & lost:
                    lost |= (usage.binds | usage.stores) - modules
                    lines = {n: line for n, line in lines.items() if not above < n <= last}
                    remains[index] = "\n".join(lines.values()).strip("\n")
                else:
                    lost -= usage.binds - answers
                    modules |= usage.binds if usage.imports and not usage.reads else set()
                above = last
    wanted: set[str] = set()
    for index, cell in reversed(list(enumerate(cells))):
        wanted |= _prompt_names(_question(cell), exam)
        if cell["cell_type"] == "code":
            body = statements(remains.get(index, str(cell["source"])))
            usage = Usage(body)
            if index in remains and wanted.isdisjoint(usage.binds | usage.stores | usage.touches):
                remains[index] = ""
            else:
                wanted |= needs(body)
    return remains


def _asked_about(cells: list[Cell], remains: dict[int, str], exam: Exam) -> dict[int, str]:
    """The cut experiments that a short or written question follows under the same heading."""
    found, question = {}, ""
    for index, cell in reversed(list(enumerate(cells))):
        if _question(cell) in (*exam.short_answers, *exam.written):
            question = _question(cell)
        elif cell["cell_type"] == "markdown" and HEADING.search(cell["source"]):
            question = ""
        elif question and index in remains and _is_experiment(cell):
            found[index] = question
    return found


def _is_experiment(cell: Cell) -> bool:
    return "ready" in needs(statements(cell["source"]))


def _results_of(experiment: Cell) -> Cell:
    """A cell that shows what the experiment shows with the reference."""
    cell_id = prose.cell_id(f"lesson {experiment['source']}", 1)
    return experiment | {
        "source": f'from check import show_expected\n\nshow_expected("{SKIPPED}{cell_id}")',
        "metadata": {"ridgeline": {"role": "lesson", "shows": cell_id}},
    }


def _contract(name: str, exam: Exam) -> str:
    stub = re.sub(r"\n +raise NotImplementedError", "", exam.with_skipped.code[name].stub.rstrip())
    return (
        f"`{name}` is not set, and earns no points, but other questions build on it. Do its work "
        f"inside those, or write it as a helper of your own. It would do this:\n\n"
        f"```text\n{stub.removeprefix('def ')}\n```"
    )


def _drop_section(kept: list[Cell], below: list[Cell]) -> bool:
    """A whole section goes, if it ends with the cell that is cut and teaches nothing."""
    if not kept or kept[-1]["cell_type"] != "markdown":
        return False
    above, after = kept[-1]["source"], below[0] if below else _text("## The end")
    headings, following = list(HEADING.finditer(above)), HEADING.match(after["source"])
    if not headings or not following or after["cell_type"] != "markdown":
        return False
    start = headings[-1]
    if len(start[0]) < len(following[0]) or _TEACHES.search(above, start.end()):
        return False
    _shorten(kept, above[: start.start()])
    return True


def _drop_introduction(kept: list[Cell], name: str) -> None:
    """The paragraph just above goes too, if it points at the cell and teaches nothing."""
    if not kept or kept[-1]["cell_type"] != "markdown":
        return
    rest, _, last = kept[-1]["source"].rpartition("\n\n")
    points_at_it = _INTRODUCES.search(last) or name in quoted_names(last)
    plain = not _TEACHES.search(last) and "```" not in kept[-1]["source"]
    if points_at_it and plain and last[:1].isupper():
        _shorten(kept, rest)


def _shorten(kept: list[Cell], text: str) -> None:
    kept[-1:] = [kept[-1] | {"source": text.rstrip()}] if text.strip() else []


def _question(cell: Cell) -> str:
    return str(cell["metadata"]["ridgeline"].get("question", ""))


def _prompt_names(name: str, exam: Exam) -> set[str]:
    question = exam.short_answers.get(name) or exam.written.get(name)
    return quoted_names(question.prompt) if question else set()


def _names(text: str, name: str) -> bool:
    return bool(re.search(rf"\b{name}\b", text))


def _text(source: str) -> Cell:
    tag = {"role": "guide"}
    return {"cell_type": "markdown", "metadata": {"ridgeline": tag}, "source": source}
