import re
import subprocess
import sys
from datetime import date

from new_sets import edit, new_set
from ridgeline.audit.passed import audit_stamp, record_pass
from ridgeline.course.new_set import create_set
from ridgeline.course.releases import Release, record
from ridgeline.freeze.load import load_exam
from ridgeline.gradebook.store import gradebook_path
from ridgeline.release.notebook import build_notebook
from support import notebook, ridgeline, run_here

WRITTEN = "why_one_miss_matters"


def rows(table):
    return [re.split(r"  +", line) for line in table.splitlines()]


def test_status_before_anything_is_done_creates_no_gradebook(tmp_path):
    course = new_set(tmp_path).course
    assert rows(run_here(course.root, "status")) == [
        ["Set", "Audited", "Released", "Due", "Graded", "Left to mark"],
        ["demo", "no", "no", "-", "-", "-"],
    ]
    assert not gradebook_path(course).exists()


def test_status_follows_a_set_through_the_term(tmp_path):
    demo = new_set(tmp_path / "course")
    course, exam = demo.course, load_exam(demo)
    create_set(course, "later")
    record_pass(demo, audit_stamp(demo))
    record(demo, Release(2, date(2021, 2, 20), "", {}))
    edit(demo, "ridgeline.toml", "", 'timezone = "Europe/Paris"\n[sets.demo]\ndue = 2031-03-04\n')
    solved, blank = (notebook(*build_notebook(demo, exam, s).cells) for s in (True, False))
    (tmp_path / "in").mkdir()
    for number, work in enumerate([solved, solved, blank, b"{"], 1):
        (tmp_path / "in" / f"sample_0{number}.ipynb").write_bytes(work)
    done = ridgeline("grade", "demo", tmp_path / "in", "--out", tmp_path / "out", cwd=course.root)
    assert done.returncode == 0, done.stderr

    start = ["demo", "yes", "2021-02-20 (release 2)", "2031-03-04 23:59 CET"]
    assert rows(run_here(course.root, "status"))[1:] == [
        [*start, "3 of 4 (1 unreadable)", "2"],
        ["later", "no", "no", "-", "-", "-"],
    ]
    (tmp_path / "marks.csv").write_text(f"student,{WRITTEN}\nsample_01,1\n")
    run_here(course.root, "import-marks", "demo", tmp_path / "marks.csv")

    command = [sys.executable, "-X", "importtime", "-m", "ridgeline", "status"]
    done = subprocess.run(command, cwd=course.root, capture_output=True, text=True, check=True)
    assert rows(done.stdout)[1][-1] == "1"
    assert "ridgeline.workflows.status" in done.stderr
    assert "numpy" not in done.stderr
