"""Faults that Windows, WSL or an old locale bring, as far as Linux can show them."""

import os
import tempfile
import zipfile
from contextlib import closing

import pytest

from ridgeline.checker.grade import grade
from ridgeline.checker.notebook.read import read_notebook
from ridgeline.checker.session import plain_launcher
from ridgeline.common.errors import error_message
from ridgeline.common.files import write_whole
from ridgeline.sandbox import choose
from support import exam_of, notebook, ridgeline, solution_cells, solved

SET = "least_squares"
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_any_name_is_graded_and_shown_under_an_ascii_locale(course):
    with zipfile.ZipFile(course.root / "class.zip", "w") as download:
        download.writestr("Zoë Łęcka.ipynb", notebook(*solved()))
        download.writestr("sample.ipynb", notebook(*solved()))
    options = {"cwd": course.root, "env": os.environ | ASCII, "encoding": "utf-8"}
    done = ridgeline("grade", SET, "class.zip", "--out", "out", **options)
    assert done.returncode == 0, done.stderr
    assert (course.root / "out/feedback/Zoë Łęcka.html").is_file()
    assert "✓ predict" in ridgeline("show", "sample", **options).stdout


def test_a_file_that_cannot_be_replaced_is_named_with_the_remedy(tmp_path, monkeypatch):
    def as_windows_does(partial, path):
        raise PermissionError(13, "Access is denied", str(partial), 5, str(path))

    (sheet := tmp_path / "grades.csv").write_bytes(b"old")
    monkeypatch.setattr(os, "replace", as_windows_does)
    with pytest.raises(PermissionError) as refusal:
        write_whole(sheet, b"new")
    said = error_message(refusal.value)
    assert str(sheet) in said and "close it" in said and ".partial" not in said
    assert list(tmp_path.iterdir()) == [sheet] and sheet.read_bytes() == b"old"


@pytest.mark.parametrize(
    ("first", "outcome"),
    [("time.sleep(5)", "timed_out"), ("while time.process_time() < until: pass", "passed")],
)
def test_an_unconfined_worker_ends_itself_only_if_idle(monkeypatch, first, outcome):
    monkeypatch.setattr(plain_launcher, "IDLE_SECONDS", 0.3)  # the grader's own limit stays
    answer = f"""import time
def predict(X, w, b, calls=[]):
    if not calls:
        calls.append(until := time.process_time() + 0.5)
        {first}
    return X @ w + b"""
    exam, work = exam_of(SET), read_notebook("hw.ipynb", notebook(solution_cells()["np"], answer))
    with closing(plain_launcher.PlainLauncher(exam.files)) as launcher:
        assert grade(work, exam, launcher).questions["predict"].outcome == outcome


def test_closing_a_launcher_ends_its_worker():
    launcher = plain_launcher.PlainLauncher({})
    worker = launcher.start([])
    launcher.close()
    with pytest.raises(ProcessLookupError):
        os.kill(worker._pid, 0)
    worker.close()


def test_landlock_is_not_tried_on_a_windows_drive(tmp_path, monkeypatch):
    device = os.stat(tempfile.gettempdir()).st_dev
    mount = f"81 66 {os.major(device)}:{os.minor(device)} / /mnt/c rw,noatime - "
    monkeypatch.setattr(choose, "_MOUNTS", mounts := tmp_path / "mountinfo")
    mounts.write_text(mount + "ext4 /dev/sdc rw\n")
    choose.choose_launcher(exam_of(SET), [])
    mounts.write_text(mount + r"9p C:\134 rw,dirsync,aname=drvfs;path=C:\;uid=1000,trans=fd")
    with pytest.raises(choose.NoConfinement, match=r"on a Windows drive.*`cd ~`"):
        choose.choose_launcher(exam_of(SET), [])
