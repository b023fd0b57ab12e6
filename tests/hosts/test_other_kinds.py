"""Tested answers, and results that are not numbers, get our marks in each host."""

import json
import os
import shutil
import sys
import zipfile
from types import SimpleNamespace

import pytest

from hosts.samples import host_command, marks, without_ridgeline
from hosts.test_gradescope import Container
from ridgeline.batch.grader import Grader
from ridgeline.freeze.load import load_exam
from ridgeline.sandbox.choose import choose_launcher
from support import copy_course, notebook, run_here
from testing import capstone_answers as capstone
from values import test_basics as basics

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["capstone", "basics"])
def sample(request, tmp_path_factory):
    """A course, and a right and a wrong notebook with our own results."""
    name = request.param
    course = copy_course(tmp_path_factory.mktemp(name) / "course")
    if name == "basics":
        shutil.copytree(basics.BASICS, course.root, dirs_exist_ok=True)
        files = {"right": notebook(basics.RIGHT), "wrong": notebook(basics.WRONG)}
    else:
        files = {
            "right": capstone.filled_in(**capstone.WITH_SKLEARN),
            "wrong": capstone.filled_in(**capstone.LEAST_SQUARES, **capstone.GLOBAL_STREAM),
        }
    exam = load_exam(course.problem_set(name))
    with Grader(exam, choose_launcher(exam, [course.root])) as grader:
        ours = {who: grader.grade_files({"hw.ipynb": data})[0] for who, data in files.items()}
    assert marks(ours["right"]) == exam.automatic_points != marks(ours["wrong"])
    hint = next(each.hint for each in ours["wrong"].questions.values() if each.mistake)
    ours = {who: marks(result) for who, result in ours.items()}
    return SimpleNamespace(name=name, root=course.root, files=files, ours=ours, hint=hint)


def assert_ours(sample, who, tests):
    assert {test["name"]: test["score"] for test in tests} == sample.ours[who]
    assert (sample.hint in "\n".join(test["output"] for test in tests)) == (who == "wrong")


def test_nbgrader(sample, tmp_path):
    api = pytest.importorskip("nbgrader.api")
    (tmp_path / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "sample"\n')
    run_here(sample.root, "export", "nbgrader", sample.name, "--out", tmp_path)
    for who, data in sample.files.items():
        (folder := tmp_path / "submitted" / who / sample.name).mkdir(parents=True)
        (folder / f"{sample.name}.ipynb").write_bytes(data)
    for step in "generate_assignment", "autograde":
        done = host_command("nbgrader", step, sample.name, cwd=tmp_path)
        assert done.returncode == 0, done.stderr[-3000:]
    with api.Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}", "sample") as gradebook:
        for who, ours in sample.ours.items():
            (graded,) = gradebook.find_submission(sample.name, who).notebooks
            assert {g.name: g.auto_score for g in graded.grades if g.name in ours} == ours


def test_otter(sample, tmp_path):
    pytest.importorskip("otter")
    run_here(sample.root, "export", "otter", sample.name, "--out", tmp_path)
    for who, data in sample.files.items():
        (tmp_path / "hw.ipynb").write_bytes(data)
        zipped = f"{sample.name}-autograder.zip"
        done = host_command("otter", "run", "-a", zipped, "hw.ipynb", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        assert_ours(sample, who, json.loads((tmp_path / "results.json").read_bytes())["tests"])

    with zipfile.ZipFile(tmp_path / "student" / f"{sample.name}.zip") as archive:
        archive.extractall(tmp_path)
    path = tmp_path / sample.name / f"{sample.name}.ipynb"
    saved = json.loads(path.read_bytes())
    if sample.name == "basics":
        saved["cells"] += json.loads(sample.files["wrong"])["cells"]
        path.write_text(json.dumps(saved))
    else:
        path.write_bytes(capstone.filled_in(saved, **capstone.LEAST_SQUARES))
    env = without_ridgeline(tmp_path)
    done = host_command("otter", "check", path.name, cwd=path.parent, env=env)
    assert sample.hint in " ".join(done.stdout.split()), done.stderr


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
def test_gradescope(sample, shared):
    container = Container(shared / f"gradescope-{sample.name}", sample.name, sample.root)
    container.build()
    for who, data in sample.files.items():
        assert_ours(sample, who, container.grade({"hw.ipynb": data})["tests"])
