"""A course with a sample class on the ridge set, as Canvas would give it."""

import csv
import io
import json
import textwrap
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations
from pathlib import Path
from typing import Any, Literal

import msgspec

from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.own_numbers import own_cell
from ridgeline.checker.notebook.written import answer_label
from ridgeline.common.files import write_whole, zipped
from ridgeline.course.create import create_course, starter_course
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.freeze.load import load_exam
from ridgeline.release.notebook import build_notebook, solution_sources
from ridgeline.release.student_text import short_answer_line
from ridgeline.sandbox.choose import NoConfinement, choose_launcher

SET = "ridge"
_DATA = Path(__file__).with_name("demo_class.toml")
_FIRST_USER, _FIRST_ATTACHMENT = 4101, 88001

Edits = dict[str, tuple[str, str]]  # by question, a piece of its answer and what replaces it


class Sample(msgspec.Struct, forbid_unknown_fields=True):
    """One student. An answer that is edited starts as the reference's."""

    written: tuple[str, str, str] = ("", "", "")
    edits: Edits = {}
    first_attempt: Edits = {}  # further edits, in an attempt that they later replaced
    second_file: Edits = {}  # further edits, in a notebook beside the first
    copies: str = ""  # whose code they took
    days_late: int = 0
    file: Literal["whole", "cut short", "untouched", "none"] = "whole"


class _Class(msgspec.Struct):
    styles: dict[str, list[str]]
    students: dict[str, Sample]


@dataclass(frozen=True)
class SampleClass:
    download: Path
    sheet: Path  # the grade sheet, which is also the roster
    early_download: Path  # the attempts that were later replaced
    days_late: Path  # for `days-late --sheet`, since Canvas says only LATE


def make_course(folder: Path) -> Course:
    """A demo needs no secret, so it takes the starter's seed and the cases drawn from that."""
    course, starter = create_course(folder, only=[SET]), starter_course()
    write_whole(course.seed_file, starter.seed_file.read_bytes())
    cases = ProblemSet(starter, SET).cases_file.read_bytes()
    write_whole(course.problem_set(SET).cases_file, cases)
    due = date.today() - timedelta(days=7)
    with course.settings_file.open("a", encoding="utf-8") as settings:
        settings.write(f'timezone = "UTC"\n\n[sets.{SET}]\ndue = {due}\npercent_per_day = 10\n')
    return course


def can_confine(course: Course) -> bool:
    try:
        choose_launcher(load_exam(course.problem_set(SET)), [course.root])
    except NoConfinement:
        return False
    return True


def write_sample_class(course: Course, folder: Path) -> SampleClass:
    """Write the class's files in `folder`, for any course with the starter's ridge set."""
    problem_set = course.problem_set(SET)
    exam = load_exam(problem_set)
    data = msgspec.convert(tomllib.loads(_DATA.read_text(encoding="utf-8")), _Class)
    notebooks = _Notebooks(problem_set, exam, data)
    early, latest = {}, {}
    sheet: list[list[object]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{exam.title} (5512)"],
        ["    Points Possible", "", "", "", "", f"{exam.points:.2f}"],
    ]
    late: list[list[object]] = [["student", "days late"]]
    for number, (name, sample) in enumerate(data.students.items()):
        user, attachment = _FIRST_USER + number, _FIRST_ATTACHMENT + 3 * number
        sheet.append([f"Sample, {name}", user, f"S{user}", _login(name), "Sample section", ""])
        who = f"sample{name.lower()}_{'LATE_' * bool(sample.days_late)}{user}"
        if sample.first_attempt:
            early[f"{who}_{attachment}_ridge.ipynb"] = notebooks.saved(name, sample.first_attempt)
        if sample.file != "none":
            latest[f"{who}_{attachment + 1}_ridge.ipynb"] = notebooks.saved(name, {})
        if sample.second_file:
            second = notebooks.saved(name, sample.second_file)
            latest[f"{who}_{attachment + 2}_ridge-Copy1.ipynb"] = second
        if sample.days_late:
            late.append([_login(name), sample.days_late])
    names = "submissions.zip", "gradebook.csv", "submissions-early.zip", "days-late.csv"
    paths = [folder / name for name in names]
    for path, content in zip(paths, (zipped(latest), _csv(sheet), zipped(early), _csv(late))):
        write_whole(path, content)
    return SampleClass(*paths)


class _Notebooks:
    def __init__(self, problem_set: ProblemSet, exam: Exam, data: _Class) -> None:
        self._exam, self._data = exam, data
        self._handout = build_notebook(problem_set, exam)
        self._reference = solution_sources(problem_set, exam)

    def saved(self, name: str, further: Edits) -> bytes:
        sample = self._data.students[name]
        if sample.file == "untouched":
            return json.dumps(self._handout).encode()
        author = sample.copies or name
        edits = self._data.students[author].edits | further
        restyled = self._restyled(author)
        answers = self._reference | {q: code for q, code in restyled.items() if q not in edits}
        for question in self._exam.short_answers.values():
            answers[question.name] = short_answer_line(question, solved=True)
        if own := self._exam.own_question:
            answers[own.name] = own_cell(own, _login(name))
        for topic, text in zip(self._exam.written, sample.written):
            if text:
                answers[topic] = f"**{answer_label(topic)}**\n\n{text}"
        saved = json.dumps(edited(_with_answers(self._handout, answers), edits)).encode()
        return saved[: len(saved) // 3] if sample.file == "cut short" else saved

    def _restyled(self, name: str) -> dict[str, str]:
        """Two functions in a style that is not the reference's.

        No two of the first 40 students share both, or `similar` would take them for copies.
        """
        pairs = list(combinations(self._data.styles, 2))
        style, pair = divmod(list(self._data.students).index(name), len(pairs))
        code = {}
        for function in pairs[pair]:
            heading = self._reference[function].rpartition('"""')[0]
            body = textwrap.indent(self._data.styles[function][style], "    ")
            code[function] = f'{heading}"""\n{body}'
        return code


def edited(notebook: dict[str, Any], edits: Edits) -> dict[str, Any]:
    """A copy of the notebook, with one piece of text replaced in each of some answers."""
    answers = {}
    for cell in notebook["cells"]:
        if (question := _answered_in(cell)) in edits:
            old, new = edits[question]
            before, found, after = "".join(cell["source"]).rpartition(old)  # not in the docstring
            if not found:
                raise ValueError(f"{question} has no {old!r} to replace")
            answers[question] = before + new + after
    return _with_answers(notebook, answers)


def _with_answers(notebook: dict[str, Any], answers: Mapping[str, str]) -> dict[str, Any]:
    cells = [
        {**cell, "source": answers.get(_answered_in(cell), cell["source"])}
        for cell in notebook["cells"]
    ]
    return {**notebook, "cells": cells}


def _answered_in(cell: dict[str, Any]) -> str:
    tag = cell["metadata"].get("ridgeline", {})
    return tag["question"] if tag.get("role") == "answer" else ""


def _login(name: str) -> str:
    return f"sample_{name.lower()}"


def _csv(rows: list[list[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
