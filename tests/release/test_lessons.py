"""Each set's run in a real kernel, and its zip on a machine without Ridgeline."""

import csv
import shutil

import nbformat
import pytest

from ridgeline.release.bundle import bundle_files
from ridgeline.release.lesson_run import figures, run_lesson
from ridgeline.release.notebook import build_notebook
from support import SETS, exam_of, ridgeline, run_here


def outputs(notebook, role):
    cells = [cell for cell in notebook.cells if cell.metadata.ridgeline.role == role]
    return [output for cell in cells for output in cell.get("outputs", [])]


def printed(notebook, stream):
    return "".join(o.text for o in outputs(notebook, "lesson") if o.get("name") == stream)


@pytest.mark.parametrize(
    "name", [*SETS[:2], *(pytest.param(each, marks=pytest.mark.slow) for each in SETS[2:])]
)
def test_a_lesson_runs_blank_and_solved_and_gets_every_mark(name, course, laptop, tmp_path):
    run_here(course.root, "release", name, "--out", tmp_path / "out")
    shutil.unpack_archive(tmp_path / "out" / f"{name}.zip", tmp_path)
    folder, exam, problem_set = tmp_path / name, exam_of(name), course.problem_set(name)
    saved = folder / f"{name}.ipynb"

    blank, solved = nbformat.read(saved, 4), build_notebook(problem_set, exam, solved=True)
    nbformat.validate(blank)
    run = run_lesson(problem_set, exam, bundle_files(problem_set, exam))  # the release's own
    for notebook, shown in (blank, run.blank), (solved, run.solved):
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs = nbformat.from_dict(shown[cell.id])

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

    drawn = sum(len(figures(shown)) for shown in run.blank.values())
    assert len(list(folder.glob("checker/expected/*.png"))) == plots - drawn > 0

    nbformat.write(solved, saved)
    checked = laptop.run(folder, "check.py")
    assert checked.returncode == 0 and "Nothing is left to do." in checked.stdout

    done = ridgeline("grade", name, saved, "--out", tmp_path / "graded", cwd=course.root)
    assert done.returncode == 0, done.stderr
    with (tmp_path / "graded" / "grades.csv").open(encoding="utf-8-sig") as grades:
        (row,) = csv.DictReader(grades)
    assert {each: float(row[each]) for each in exam.automatic_points} == exam.automatic_points
