"""Each set's zip, on a machine without Ridgeline, in a real kernel."""

import csv
import shutil

import nbformat
import pytest

from ridgeline.course.paths import Course
from ridgeline.release.notebook import build_notebook
from support import CHECKOUT, SETS, copy_course, exam_of, ridgeline


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    course = copy_course(tmp_path_factory.mktemp("all") / "course")
    done = ridgeline("release", "--all", "--out", "out", cwd=course.root)
    assert done.returncode == 0, done.stderr
    return course.root


def outputs(notebook, role):
    cells = [cell for cell in notebook.cells if cell.metadata.ridgeline.role == role]
    return [output for cell in cells for output in cell.get("outputs", [])]


def printed(notebook, stream):
    return "".join(o.text for o in outputs(notebook, "lesson") if o.get("name") == stream)


@pytest.mark.parametrize("name", SETS)
def test_a_lesson_runs_blank_and_solved_and_gets_every_mark(name, released, laptop, tmp_path):
    shutil.unpack_archive(released / "out" / f"{name}.zip", tmp_path)
    folder, exam = tmp_path / name, exam_of(name)
    saved = folder / f"{name}.ipynb"

    blank = nbformat.read(saved, 4)
    nbformat.validate(blank)
    solved = build_notebook(Course(CHECKOUT).problem_set(name), exam, solved=True)
    laptop.run_all(folder, blank, solved)

    verdicts = [output.data["text/plain"] for output in outputs(blank, "check")]
    assert len(verdicts) == len(exam.automatic_points)
    assert all("not attempted" in verdict for verdict in verdicts)
    experiments = sum("if ready(" in cell.source for cell in blank.cells)
    assert printed(blank, "stdout").count("This cell waits for") == experiments > 0
    assert not printed(blank, "stderr") and not outputs(blank, "setup")

    assert all(output.data["text/plain"][0] == "✓" for output in outputs(solved, "check"))
    assert "This cell waits" not in printed(solved, "stdout")
    assert not printed(solved, "stderr")
    plots = sum("image/png" in output.get("data", {}) for output in outputs(solved, "lesson"))
    assert plots >= sum("plots." in cell.source for cell in solved.cells) > 0

    nbformat.write(solved, saved)
    checked = laptop.run(folder, "check.py")
    assert checked.returncode == 0 and "Nothing is left to do." in checked.stdout

    done = ridgeline("grade", name, saved, "--out", tmp_path / "graded", cwd=released)
    assert done.returncode == 0, done.stderr
    with (tmp_path / "graded" / "grades.csv").open(encoding="utf-8-sig") as grades:
        (row,) = csv.DictReader(grades)
    assert {each: float(row[each]) for each in exam.automatic_points} == exam.automatic_points
