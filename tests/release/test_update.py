"""Mending a released set, and `python check.py --update`."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from ridgeline.checker.notebook.read import read_notebook
from ridgeline.checker.notebook.written import find_written
from ridgeline.course.releases import record, releases
from ridgeline.freeze.load import load_exam
from ridgeline.release.bundle import build_bundle
from support import copy_course, ridgeline, solution_cells

SET = "least_squares"
NOTEBOOK = f"{SET}.ipynb"
NEW_QUESTION = """
QUESTIONS.append(number("answer_cars", points=1, prompt="How many cars?", answer=32, within=0))
"""


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.fixture(scope="module")
def mended(tmp_path_factory):
    """The set after its second release, with the command's output and the zip."""
    course = copy_course(tmp_path_factory.mktemp("mended") / "course", [SET])
    problem_set = course.problem_set(SET)
    record(problem_set, build_bundle(problem_set, load_exam(problem_set)).release)
    edit(problem_set.lesson, "Look at data before", "Always look at data before")
    edit(problem_set.lesson, "## 5.", "```python\n# question: answer_cars\n```\n\n## 5.")
    edit(problem_set.solution, "Give the fitted value", "Give the prediction")
    edit(problem_set.reference / "answers.py", "Describe the clearest", "Name the clearest")
    with (problem_set.reference / "answers.py").open("a") as file:
        file.write(NEW_QUESTION)
    done = ridgeline("release", SET, "--out", "out", cwd=course.root)
    assert done.returncode == 0, done.stderr
    return problem_set, done.stdout, course.root / "out" / f"{SET}.zip"


@pytest.fixture
def update(laptop, folder, mended):
    return lambda source=mended[2]: laptop.run(folder, "check.py", "--update", source)


def sources(notebook):
    return [cell.source for cell in notebook.cells]


def test_a_mended_set_is_a_new_release(mended):
    problem_set, said, _ = mended
    assert [each.number for each in releases(problem_set)] == [1, 2]
    assert "Reworded: predict, what_residuals_show" in said and "notebooks: answer_cars" in said


def test_a_notebook_from_the_first_release_still_grades(mended, complete, exam):
    from ridgeline.batch.grader import Grader
    from ridgeline.sandbox.choose import best_launcher

    new_exam = load_exam(mended[0])
    with Grader(new_exam, best_launcher(new_exam, [])) as grader:
        result, notebook = grader.grade_files({NOTEBOOK: nbformat.writes(complete).encode()})
    assert result.total == sum(exam.automatic_points.values())
    for name, answer in find_written(notebook, new_exam).items():
        assert exam.written[name].model_answer in answer.text


@pytest.mark.parametrize("stripped", [False, True])
def test_an_update_keeps_the_work_and_brings_the_mending(
    stripped, update, folder, complete, laptop, mended, exam
):
    after_predict = sources(complete).index("check(predict)") + 1
    own = [new_markdown_cell("A note of mine."), new_code_cell("mine = 1")]
    complete.cells[after_predict:after_predict] = own
    (imports,) = [cell for cell in complete.cells if "import plots" in cell.source]
    imports.source += "\nimport math"
    for cell in complete.cells if stripped else ():
        cell.metadata = {}
        del cell["id"]
    (folder / NOTEBOOK).write_text(before := nbformat.v4.writes(complete), encoding="utf-8")

    done = update()
    assert done.returncode == 0 and "Reworded, so read again: predict" in done.stdout
    assert (folder / "backup/release-1" / f"{NOTEBOOK}.bak").read_text(encoding="utf-8") == before
    merged = nbformat.read(folder / NOTEBOOK, 4)
    nbformat.validate(merged)
    cells, text = sources(merged), "\n".join(sources(merged))
    assert cells[cells.index("check(predict)") + 1 :][:2] == [cell.source for cell in own]
    assert text.count("import plots") == 1 and imports.source in cells
    assert "Always look at" in text and "Look at data" not in text
    assert "Give the prediction" in text and "answer_cars = None" in text
    assert len(cells) == len(complete.cells) + 3 + 1  # the new question, and the notice
    saved = read_notebook(NOTEBOOK, (folder / NOTEBOOK).read_bytes())
    for name, answer in find_written(saved, load_exam(mended[0])).items():
        assert answer.text == exam.written[name].model_answer

    checked = laptop.run(folder, "check.py")
    assert checked.returncode == 0 and "release 2" in checked.stdout
    assert "Nothing to do" in update().stdout


def test_the_definition_in_force_stays_in_force(update, folder, complete, laptop):
    right = sources(complete).index(solution_cells()["predict"])
    complete.cells.append(complete.cells.pop(right))
    complete.cells.insert(-3, new_code_cell("def predict(X, w, b):\n    return 0"))
    nbformat.write(complete, folder / "renamed.ipynb")
    (folder / NOTEBOOK).unlink()
    assert update().returncode == 0 and not (folder / NOTEBOOK).exists()
    assert laptop.run(folder, "check.py").returncode == 0


def test_a_script_is_updated_from_an_unzipped_folder(update, folder, mended, exam):
    script = folder / f"{SET}.py"
    edit(script, exam.functions["predict"].stub, solution_cells()["predict"] + "\n")
    assert update(mended[2].with_suffix("")).returncode == 0
    text = script.read_text(encoding="utf-8")
    assert solution_cells()["predict"] in text and "Release 2 rewords predict" in text
    assert "answer_cars = None" in text and "Name the clearest" in text


def test_a_failed_update_changes_nothing(update, folder, mended, tmp_path):
    def contents():
        paths = [path for path in folder.rglob("*.*") if path.is_file() and path.suffix != ".pyc"]
        return {path: path.read_bytes() for path in paths}

    (folder / NOTEBOOK).write_text('{"cells": [')
    (tmp_path / "half.zip").write_bytes(mended[2].read_bytes()[:9000])
    other = shutil.copytree(mended[2].with_suffix(""), tmp_path / "other")
    edit(other / "checker/release.json", f'"name": "{SET}"', '"name": "ridge"')
    before = contents()
    for source, message in [
        (mended[2], "cut short"),
        (tmp_path / "half.zip", "not a whole release"),
        (other, "is the set ridge"),
    ]:
        done = update(source)
        assert done.returncode == 2 and message in done.stderr
    assert contents() == before
