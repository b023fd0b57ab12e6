"""Hints, expected pictures, and what running a lesson refuses, on a small set."""

import json
import shutil

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from new_sets import LESSON, edit, new_set
from ridgeline.audit.passed import audit_stamp, record_failure, record_pass
from ridgeline.checker.notebook.read import read_notebook
from ridgeline.checker.notebook.written import find_written
from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course
from ridgeline.freeze.load import load_exam
from ridgeline.release import lesson_run
from ridgeline.release.bundle import build_bundle, bundle_files
from ridgeline.release.notebook import build_notebook
from ridgeline.release.publish import prepare, publish
from ridgeline.student.bundle import UnpackedBundle
from ridgeline.student.expected import LABEL
from ridgeline.student.update import update
from support import run_here

HINTS, RMSE = "assignments/demo/hints.toml", "root_mean_squared_error"
DRAWING = f"""
```python
from IPython.display import display
from PIL import Image

display(Image.new("RGB", (4, 4), "blue"))
if ready({RMSE}):
    print("printed", {RMSE}(temperatures, temperatures))
    display(Image.new("RGB", (8, 8), "red"))
after = 1
```
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    demo = new_set(tmp_path_factory.mktemp("help"))
    edit(demo, LESSON, "", DRAWING)
    run_here(demo.course.root, "release", "--all", "--out", demo.course.root / "out")
    return demo.course.root


@pytest.fixture
def demo(released, tmp_path):
    return Course(shutil.copytree(released, tmp_path / "course")).problem_set("demo")


def release(demo):
    return prepare(demo, load_exam(demo), demo.course.root / "again")


def test_a_waiting_cell_shows_its_picture_and_nothing_else(demo, laptop):
    folder = demo.course.root / "out" / "demo"
    blank = nbformat.read(folder / "demo.ipynb", 4)
    laptop.run_all(folder, blank)
    (cell,) = [cell for cell in blank.cells if "after = 1" in cell.source]
    _always, waiting, label, picture = cell.outputs
    assert "waits" in waiting.text and LABEL in label.data["text/markdown"]
    (shipped,) = folder.glob("checker/expected/*")
    assert lesson_run.figures([picture]) == [shipped.read_bytes()]


def test_the_grader_can_run_the_whole_notebook(demo):
    from ridgeline.batch.grader import Grader
    from ridgeline.sandbox.choose import best_launcher

    exam = load_exam(demo)
    solved = build_notebook(demo, exam, solved=True)
    solved.cells.append(nbformat.v4.new_code_cell("answer_better_forecaster = eval('\"steady\"')"))
    with Grader(exam, best_launcher(exam, [])) as grader:
        result, _ = grader.grade_files({"demo.ipynb": json.dumps(solved).encode()})
    assert result.total == sum(exam.automatic_points.values())


def test_only_an_edit_to_code_runs_the_lesson_again(demo, monkeypatch):
    other = lesson_run.LessonRun({}, {}, {"checker/expected/other.png": b"other bytes"})
    monkeypatch.setattr(lesson_run, "_run", lambda *_: other)
    edit(demo, LESSON, "Here are five", "There are five")
    edit(demo, HINTS, "Read the name", "Say the name")
    assert "checker/expected/other.png" not in release(demo).files
    edit(demo, LESSON, "after = 1", "after = 2")
    assert "checker/expected/other.png" in release(demo).files

    edit(demo, LESSON, "after = 2", "after = 1")
    before = release(demo)
    for path in demo.course.runs.glob("*.run"):
        path.write_bytes(path.read_bytes()[:20])
    after = release(demo)
    assert after.files != before.files and after.release == before.release


def test_a_run_is_kept_while_another_command_reads_and_removes_runs(demo, monkeypatch):
    exam, made = load_exam(demo), lesson_run.LessonRun({}, {}, {})
    monkeypatch.setattr(lesson_run, "_run", lambda *_: made)
    (path,) = demo.course.runs.glob("*.run")
    path.write_bytes(b"damaged")
    path.with_name("demo-gone.run").symlink_to("nowhere")  # listed, and then not there
    with path.open("rb") as reader:
        assert lesson_run.run_lesson(demo, exam, bundle_files(demo, exam)) == made
        assert reader.read() == b"damaged" != path.read_bytes()


def test_a_cell_that_may_no_longer_raise_is_run_again(demo, monkeypatch):
    exam, runs = load_exam(demo), [lesson_run.LessonRun({}, {}, {})] * 2
    monkeypatch.setattr(lesson_run, "_run", lambda *_: runs.pop())
    tag = ' tags=["raises-exception"]'
    for old, new in ("", f"\n```python{tag}\n1 / 0\n```\n"), (tag, ""):
        edit(demo, LESSON, old, new)
        lesson_run.run_lesson(demo, exam, {})
    assert not runs


@pytest.mark.parametrize(
    ("opening", "message"), [(b"Caf\xe9\n", "not UTF-8"), (b"---\nRead: this: first\n---\n", "---")]
)
def test_a_lesson_that_cannot_be_read_is_named(demo, opening, message):
    demo.lesson.write_bytes(opening + demo.lesson.read_bytes())
    with pytest.raises(UserError, match=rf"lesson\.md.*{message}"):
        bundle_files(demo, load_exam(demo))


def test_what_jupyter_and_macos_leave_beside_the_data_is_not_shipped(demo):
    before = demo.public_files()
    (demo.assignment / "data" / ".ipynb_checkpoints").mkdir(parents=True)
    for name in "data/.DS_Store", "._plots.py", "data/a.csv":
        (demo.assignment / name).write_bytes(b"1")
    assert demo.public_files() == before | {"data/a.csv": b"1"}
    assert list(demo.lent_files()) == ["data/demo_a.csv"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (f"{RMSE}(1, 2)", rf"(?s)no answers, .*NotImplementedError.*if ready.*\n{RMSE}\(1, 2\)"),
        (f"if ready({RMSE}):\n    1 / 0", r"(?s)the reference, .*ZeroDivisionError.*1 / 0$"),
    ],
)
def test_a_lesson_that_raises_is_refused(demo, code, message):
    edit(demo, LESSON, "", f"\n```python\n{code}\n```\n")
    with pytest.raises(UserError, match=message):
        release(demo)


def test_a_set_is_refused_from_a_failed_audit_until_a_pass(demo):
    record_failure(demo)
    with pytest.raises(UserError, match="its last audit failed"):
        release(demo)
    record_pass(demo, audit_stamp(demo))
    assert release(demo).release.number == 1


@pytest.mark.parametrize("address", ["gone.png", "../demo/a.png", "lesson.md", "attachment:b.png"])
def test_an_image_is_shipped_or_refused(demo, address):
    (demo.assignment / "a.png").write_bytes(b"a")
    (demo.assignment / "my map.png").write_bytes(b"map")
    shown = '![](./a.png) <img src="my%20map.png"> ![](https://example.org/c.png) `![](d.png)`'
    edit(demo, LESSON, "", f"\n{shown}\n")
    files = bundle_files(demo, load_exam(demo))
    assert (files["a.png"], files["my map.png"]) == (b"a", b"map")
    edit(demo, LESSON, "", f"\n![]({address})\n")
    with pytest.raises(UserError, match=f"shows the image {address}"):
        release(demo)


def test_the_requirements_are_the_unconditional_imports(demo):
    code = f"%time 1\nimport os, yaml\nif ready({RMSE}):\n    import scipy.stats\n"
    code += "if False:\n    import sklearn\ntry:\n    import flask\nexcept ImportError:\n    pass"
    edit(demo, LESSON, "", f"\n```python\n{code}\n```\n")
    listed = bundle_files(demo, load_exam(demo))["requirements.txt"].decode().splitlines()
    assert listed[0].startswith("numpy") and listed[6:] == ["pillow", "PyYAML", "scipy"]


def test_hints_open_in_turn_and_are_no_part_of_an_answer(demo):
    exam = load_exam(demo)
    notebook = build_notebook(demo, exam)
    (cell,) = [cell for cell in notebook.cells if cell.metadata.ridgeline.role == "hints"]
    page = BeautifulSoup(MarkdownIt().render(cell.source), "html.parser")
    assert page.select_one("details > details > p > code").text == "(n,)"
    files = bundle_files(demo, exam)
    assert cell.source in files["hints.md"].decode() and b"hints.md" in files["demo.py"]
    for each in notebook.cells:
        each.metadata = {}
    saved = read_notebook("demo.ipynb", json.dumps(notebook).encode())
    assert [answer.blank for answer in find_written(saved, exam).values()] == [True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('rmse = ["A"]', "there is no function 'rmse'"),
        (f'{RMSE} = "A"', "needs a list of hints"),
        (f'{RMSE} = ["$\\beta$"]', "single quotes"),
        (f"{RMSE} = [", "Correct the file"),
        (
            f'{RMSE} = ["errors = y - y_hat; return float(np.sqrt(np.mean(errors**2)))"]',
            f"hints.md holds the code of {RMSE}",
        ),
    ],
)
def test_a_slip_or_a_leak_in_the_hints_is_named(demo, text, message):
    demo.hints.write_text(text)
    with pytest.raises(UserError, match=message):
        release(demo)


def test_an_update_brings_the_new_hints_and_keeps_the_pictures(demo):
    folder, out = demo.course.root / "out" / "demo", demo.course.root / "again"
    edit(demo, "out/demo/demo.ipynb", "raise NotImplementedError", "return 17")
    edit(demo, HINTS, "Read the name", "Say the name")
    publish(demo, release(demo), out)
    assert build_bundle(demo, load_exam(demo)).release.number == 2
    update(UnpackedBundle(folder), out / "demo.zip")
    text = (folder / "demo.ipynb").read_text(encoding="utf-8")
    assert "return 17" in text and text.count("Say the name") == 1 and "Read the name" not in text
    assert len(list(folder.glob("checker/expected/*.png"))) == 1
