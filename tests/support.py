"""What many tests share: courses, sample notebooks, and the command."""

import ast
import errno
import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from typer.testing import CliRunner

from ridgeline.cli import commands
from ridgeline.course.create import create_course
from ridgeline.course.paths import Course
from ridgeline.freeze.load import load_exam
from ridgeline.release.student_text import short_answer_line

CHECKOUT = Path(__file__).resolve().parents[1]
SETS = [each.name for each in Course(CHECKOUT).sets()]

if sys.platform == "linux":
    import seccompy

    seccompy.supported()  # loads libc now, which a child that has changed user could not


@cache
def exam_of(set_name):
    return load_exam(Course(CHECKOUT).problem_set(set_name))


def copy_course(folder, only=None):
    """A new course with the checkout's seed and cases, and the lessons that other tests ran."""
    course = create_course(folder, only)
    shutil.copyfile(Course(CHECKOUT).seed_file, course.seed_file)
    shutil.copytree(CHECKOUT / "autograder" / "cases", folder / "autograder" / "cases")
    runs = Path(os.environ["RIDGELINE_TEST_SHARED"], "runs")
    runs.mkdir(exist_ok=True)
    course.runs.symlink_to(runs)
    return course


def ridgeline(*arguments, cwd=None, **options):
    """Run the real command."""
    command = [sys.executable, "-m", "ridgeline", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)


def run_here(course, *arguments, code=0):
    """Run the real command in this process, which is quicker, and give what it printed."""
    arguments = [*map(str, arguments), "--course", str(course)]
    done = CliRunner().invoke(commands, arguments, catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done.output


def solution_cells(set_name="least_squares"):
    """The reference as notebook cells, by the name that each defines."""
    source = (CHECKOUT / "reference" / set_name / "solution.py").read_text(encoding="utf-8")
    body = ast.parse(source).body
    imports = [ast.unparse(node) for node in body if isinstance(node, ast.Import | ast.ImportFrom)]
    cells = {"np": "\n".join(imports)}
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign):
            name = node.targets[0].id if isinstance(node, ast.Assign) else node.name
            cells[name] = f"{cells.get(name, '')}\n{ast.get_source_segment(source, node)}".strip()
    return cells


def short_answer_cells(set_name="least_squares"):
    """As in the staff copy, whose sample login raises no doubt however many students have it."""
    short_answers = exam_of(set_name).short_answers
    return {name: short_answer_line(each, solved=True) for name, each in short_answers.items()}


def solved(set_name="least_squares", **replacements):
    """The cells of a notebook with every automatic question right, but for `replacements`."""
    return list((solution_cells(set_name) | short_answer_cells(set_name) | replacements).values())


def notebook(*cells, metadata=None):
    """A saved notebook. A cell is its code, or a dict as nbformat has it."""
    code = {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": []}
    saved = {
        "cells": [cell if isinstance(cell, dict) else code | {"source": cell} for cell in cells],
        "metadata": metadata or {},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    return json.dumps(saved, indent=1).encode()


def without_landlock():
    """A preexec_fn: the kernel then answers as one built without Landlock does."""
    rules = seccompy.Filter()
    rules.errno("landlock_create_ruleset", errno.ENOSYS)
    rules.load()


def outcomes(result):
    """The questions that did not pass, with their outcomes."""
    assert result.questions, result.reason
    return {name: str(q.outcome) for name, q in result.questions.items() if q.outcome != "passed"}


def read_results(folder):
    lines = (Path(folder) / "results.jsonl").read_text(encoding="utf-8").splitlines()
    return {row["student"]: row for row in map(json.loads, lines)}


def prose(set_name="least_squares", **answers):
    """Cells with these written answers, and the set's others blank."""
    texts = dict.fromkeys(exam_of(set_name).written, "") | answers
    return [
        {"cell_type": "markdown", "metadata": {}, "source": f"Your answer to `{name}`:\n{text}"}
        for name, text in texts.items()
    ]
