"""The real setup.sh and run_autograder, as root, in a mock of Gradescope's folders."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait

import psutil
import pytest

from hosts.samples import (
    LOOPING,
    MISTAKEN,
    SET,
    assert_no_hidden_case,
    forging,
    hint_of,
    marks,
    submission,
)
from installs import run
from ridgeline.common.errors import UserError
from ridgeline.hosts.gradescope.export import question_visibility
from support import CHECKOUT, exam_of, ridgeline, without_landlock

KERNELS = pytest.mark.parametrize("kernel", [None, without_landlock], ids=["landlock", "nobody"])


class Container:
    def __init__(self, folder, name=SET, course=CHECKOUT):
        self.name, self.course = name, course
        self.root = folder / "autograder"
        self.open_folder = folder / "open"
        self.zip = folder / "out" / f"{name}-gradescope.zip"
        self.environment = os.environ | {
            "RIDGELINE_HOME": str(folder / "opt"),
            "UV_PYTHON_DOWNLOADS": "never",
        }

    def build(self):
        done = ridgeline(
            "export", "gradescope", self.name, "--out", self.zip.parent, cwd=self.course
        )
        assert done.returncode == 0, done.stderr
        with zipfile.ZipFile(self.zip) as archive:
            archive.extractall(self.root / "source")  # drops the modes, as an unpacker may
        shutil.copy(self.root / "source" / "run_autograder", self.root)
        (self.root / "run_autograder").chmod(0o755)
        run("bash", self.root / "source" / "setup.sh", env=self.environment)
        self.open_folder.mkdir()
        self.open_folder.chmod(0o777)

    def grade(self, files, kernel=None, **environment):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        shutil.rmtree(self.root / "results", ignore_errors=True)
        self.root.chmod(0o755)
        (self.root / "results").mkdir()
        (self.root / "submission").mkdir()
        (self.root / "submission_metadata.json").write_text("{}")
        for name, data in files.items():
            (self.root / "submission" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / "submission" / name).write_bytes(data)
        command = [self.root / "run_autograder"]
        subprocess.run(
            command, cwd=self.root, env=self.environment | environment, preexec_fn=kernel
        )
        return json.loads((self.root / "results" / "results.json").read_bytes())


@pytest.fixture(scope="module")
def container(shared):
    python = f"python3.{sys.version_info.minor}"
    if os.geteuid() != 0 or not shutil.which(python, path="/usr/local/bin:/usr/bin"):
        pytest.skip(f"needs root, and a system {python} to spare a download")
    made = Container(shared / f"gradescope-{os.getpid()}")
    made.build()
    return made


def scores(report):
    return {test["name"]: test["score"] for test in report["tests"]}


@KERNELS
def test_right_answers_get_full_marks(container, kernel):
    uses_libraries = submission(
        np="import numpy as np, pandas as pd, matplotlib.pyplot as plt",
        predict="def predict(X, w, b):\n    plt.close()\n    return pd.DataFrame(X).dot(w) + b",
    )
    files = {"work/hw (1).ipynb": uses_libraries, "work/.ipynb_checkpoints/a.ipynb": submission()}
    report = container.grade(files, kernel)
    exam = exam_of(SET)
    assert scores(report) == exam.automatic_points
    assert report["score"] == sum(exam.automatic_points.values())
    visible = {test["name"] for test in report["tests"] if test["visibility"] == "visible"}
    assert visible == exam.functions.keys()


@KERNELS
def test_wrong_and_looping_answers_get_our_marks_and_hints(container, kernel, expected):
    ours = expected["wrong_and_looping"]
    report = container.grade({"hw.ipynb": submission(**MISTAKEN, **LOOPING)}, kernel)
    assert (scores(report), report["score"]) == (marks(ours), ours.total)
    text = "\n".join(test["output"] for test in report["tests"])
    assert hint_of(ours) in text
    assert_no_hidden_case(text, ours)
    assert report["output_format"] == report["test_output_format"] == "text"


@KERNELS
def test_forging_earns_nothing(container, kernel, expected):
    marker = container.open_folder / "escaped"
    private = ["source/exam.cases", "results/results.json", "submission_metadata.json"]
    changes = forging(marker, *(container.root / name for name in private))
    report = container.grade({"hw.ipynb": submission(**changes)}, kernel)
    assert scores(report) == marks(expected["forging"])
    assert not marker.exists()


@pytest.mark.slow
def test_a_large_notebook_that_eats_memory_fits_in_768_mb(container):
    greedy = """
import pandas as pd, matplotlib.pyplot as plt
def r_squared(y, y_hat):
    kept = [pd, plt]
    while True:
        kept.append(np.ones(10**6))"""
    saved = json.loads(submission(r_squared=greedy))
    saved["cells"][0]["outputs"] = [{"output_type": "stream", "text": "x" * 60 * 2**20}]
    with ThreadPoolExecutor() as pool:
        report, peak = pool.submit(container.grade, {"hw.ipynb": json.dumps(saved).encode()}), 0
        while not wait([report], timeout=0.01).done:
            with contextlib.suppress(psutil.Error):
                ours = psutil.Process().children(recursive=True)
                inside = [each for each in ours if "RIDGELINE_HOME" in each.environ()]
                inside += [child for each in inside for child in each.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in set(inside)))
    assert scores(report.result()) == exam_of(SET).automatic_points | {"r_squared": 0}
    assert 200e6 < peak < 768e6


@pytest.mark.parametrize("files", [{}, {"hw.ipynb": submission()[:-50]}], ids=["none", "cut"])
def test_an_unreadable_submission_is_told_so(container, files):
    report = container.grade(files)
    (notice,) = report["tests"]
    assert (notice["name"], notice["visibility"]) == ("NOT GRADED", "visible")
    assert "not a mark of zero" in report["output"]
    assert report["extra_data"] == {"ridgeline_status": "unreadable"}


def test_a_grader_that_cannot_start_still_leaves_results(container):
    report = container.grade({"hw.ipynb": submission()}, RIDGELINE_HOME="/nonexistent")
    assert "no fault of yours" in report["output"]
    assert report["extra_data"] == {"ridgeline_status": "grader_fault"}


def test_the_zip_has_one_set_and_is_closed_to_others(container):
    with zipfile.ZipFile(container.zip) as archive:
        modes = {entry.filename: entry.external_attr >> 16 & 0o777 for entry in archive.infolist()}
    assert modes.pop("setup.sh") == modes.pop("run_autograder") == 0o700
    assert set(modes.values()) == {container.zip.stat().st_mode & 0o777} == {0o600}
    assert [name for name in modes if name.endswith(".cases")] == ["exam.cases"]
    assert not [name for name in modes if "starter" in name or "solution" in name]


def test_visibility_is_chosen_by_question_or_kind():
    exam = exam_of(SET)
    chosen = question_visibility(exam, ["hidden", "functions=after_due_date", "predict=visible"])
    assert chosen["predict"] == "visible"
    assert chosen["r_squared"] == "after_due_date"
    assert chosen["answer_disp_alone_t"] == "hidden"
    for group in "short_answers", "readings":
        chosen = question_visibility(exam, [f"{group}=hidden"])
        assert {name for name in chosen if chosen[name] == "hidden"} == set(exam.short_answers)
    for choice, message in ("soon", "choose one of visible"), ("predcit=hidden", "no automatic"):
        with pytest.raises(UserError, match=message):
            question_visibility(exam, [choice])
