"""`ridgeline release`."""

import os
import re
import zipfile
import zlib
from functools import partial

import nbformat
import pytest

from ridgeline.common.errors import UserError
from ridgeline.course.new_set import create_set
from ridgeline.course.releases import record, releases
from ridgeline.freeze.load import load_exam
from ridgeline.release import bundle
from ridgeline.release.notebook import build_notebook
from ridgeline.release.publish import prepare, publish
from support import copy_course, ridgeline, solution_cells

SET = "least_squares"


@pytest.fixture
def own_set(tmp_path):
    return copy_course(tmp_path / "course", [SET]).problem_set(SET)


def edit_lesson(problem_set, old, new):
    text = problem_set.lesson.read_text(encoding="utf-8")
    assert old in text
    problem_set.lesson.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_the_same_course_gives_the_same_bytes(own_set, tmp_path):
    twin = copy_course(tmp_path / "twin", [SET])
    zips = []
    for hash_seed, course in enumerate([own_set.course, twin]):
        variables = os.environ | {"PYTHONHASHSEED": str(hash_seed), "TZ": f"UTC+{hash_seed}"}
        done = ridgeline("release", SET, "--out", "out", cwd=course.root, env=variables)
        assert "release 1" in done.stdout, done.stderr
        zips.append((course.root / "out" / f"{SET}.zip").read_bytes())
    assert len(set(zips)) == 1

    out = twin.root / "out"
    with zipfile.ZipFile(out / f"{SET}.zip") as archive:
        packed = {name: archive.read(name) for name in archive.namelist()}
    written = [path for path in (out / SET).rglob("*") if path.is_file()]
    assert packed == {path.relative_to(out).as_posix(): path.read_bytes() for path in written}


def crlf(problem_set, _):
    for path in problem_set.course.root.rglob("*.*"):
        if path.suffix in (".py", ".md", ".csv", ".json", ".toml", ".txt"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))


def engine_comment(_, patch):
    files = {path: source + b"# A comment.\n" for path, source in bundle.checker_files().items()}
    patch.setattr(bundle, "checker_files", lambda: files)


def more_data(problem_set, _):
    (problem_set.assignment / "data").mkdir(exist_ok=True)
    (problem_set.assignment / "data/more.csv").write_text("a,b\n")


CHANGES = {
    "another set": (1, lambda own, _: create_set(own.course, "other")),
    "CRLF": (1, crlf),
    "zlib": (1, lambda _, patch: patch.setattr(zlib, "compress", partial(zlib.compress, level=1))),
    "a comment in the engine": (1, engine_comment),
    "the rules": (2, lambda _, patch: patch.setattr(bundle, "RULES", bundle.RULES + 1)),
    "the lesson": (2, lambda own, _: edit_lesson(own, "## 5.", "A word.\n\n## 5.")),
    "the data": (2, more_data),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_number_moves_only_when_students_get_something_else(own_set, change, monkeypatch):
    number, make = CHANGES[change]
    record(own_set, bundle.build_bundle(own_set, load_exam(own_set)).release)
    make(own_set, monkeypatch)
    assert bundle.build_bundle(own_set, load_exam(own_set)).release.number == number


def test_a_binary_file_ships_as_it_is(own_set):
    (own_set.assignment / "data").mkdir(exist_ok=True)
    (own_set.assignment / "data/logo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0")
    assert own_set.public_files()["data/logo.png"] == b"\x89PNG\r\n\x1a\n\0"


def test_a_leak_stops_the_release(own_set):
    edit_lesson(own_set, "## 5.", f"```python\n{solution_cells()['r_squared']}\n```\n\n## 5.")
    done = ridgeline("release", SET, "--out", "out", cwd=own_set.course.root)
    assert done.returncode == 2 and f"{SET}.ipynb holds the code of r_squared" in done.stderr
    assert not (own_set.course.root / "out").exists() and not releases(own_set)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("def predict(X, w, b):\n    return 0", "the reference does not pass"),
        (
            "if answer_disp_alone_t is None:\n    answer_disp_alone_t = 1",
            "already has an answer",
        ),
    ],
)
def test_a_lesson_that_spoils_a_question_stops_the_release(own_set, tmp_path, cell, message):
    edit_lesson(own_set, "## What to take", f"```python\n{cell}\n```\n\n## What to take")
    with pytest.raises(UserError, match=message):
        prepare(own_set, load_exam(own_set), tmp_path / "out")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("# question: predicts", r"lesson.md, line \d+: there is no question 'predicts'"),
        ("# question: standardize", r"line \d+: standardize already has a placeholder"),
        ("# question: predict\nprint(1)", "a ```python cell of its own"),
        ("print(1)", "no placeholder for predict"),
    ],
)
def test_a_slip_in_a_placeholder_is_named(own_set, exam, line, message):
    edit_lesson(own_set, "# question: predict", line)
    with pytest.raises(UserError, match=message):
        build_notebook(own_set, exam)


def test_work_in_the_output_folder_is_never_replaced(own_set, tmp_path):
    exam, out = load_exam(own_set), tmp_path / "out"
    for _ in range(2):  # an untouched release is replaced, and keeps its number
        publish(own_set, prepare(own_set, exam, out), out)
    assert len(releases(own_set)) == 1
    (out / SET / f"{SET}.py").write_text("mine")
    for taken in (out, own_set.assignment.parent):
        with pytest.raises(UserError, match="someone's own work"):
            prepare(own_set, exam, taken)


def test_the_staff_copy_is_run_and_is_no_release(own_set, exam):
    done = ridgeline("release", SET, "--solutions", "--out", "staff", cwd=own_set.course.root)
    assert (done.returncode, done.stderr) == (0, "")
    staff = own_set.course.root / "staff"
    assert sorted(path.suffix for path in staff.iterdir()) == [".html", ".ipynb"]
    notebook = nbformat.read(staff / f"{SET}-solutions.ipynb", 4)
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    page = (staff / f"{SET}-solutions.html").read_text(encoding="utf-8")
    question = exam.written["why_disp_fades"]
    assert question.model_answer[:40] in page and next(iter(question.rubric)) in page
    assert "<math" in page and not re.search(r'<script|<link|src="(?!data:)', page)
    assert "data:image/png" in page and not releases(own_set)
