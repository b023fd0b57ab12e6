"""The real `otter run` and `otter check`."""

import errno
import json
import os
import pickle
import zipfile

import pytest

pytest.importorskip("seccompy", reason="needs Linux")
import seccompy

from hosts.samples import (
    LOOPING,
    MISTAKEN,
    SET,
    assert_no_hidden_case,
    assert_public,
    fill_in,
    forging,
    hint_of,
    host_command,
    marks,
    submission,
    without_ridgeline,
)
from support import copy_course, exam_of, notebook, ridgeline

otter = pytest.importorskip("otter.run")


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("otter")
    course = copy_course(folder / "course")
    done = ridgeline("export", "otter", SET, "--out", folder / "out", cwd=course.root)
    assert done.returncode == 0, done.stderr
    return folder / "out"


def otter_run(out, path, **options):
    zipped = out / f"{SET}-autograder.zip"
    return host_command("otter", "run", "-a", zipped, path, cwd=path.parent, **options)


def graded(out, path):
    done = otter_run(out, path)
    assert done.returncode == 0, done.stderr
    return json.loads((path.parent / "results.json").read_bytes())["tests"], done.stdout


def scores(tests):
    return {test["name"]: test["score"] for test in tests}


@pytest.mark.slow
def test_a_right_script_gets_full_marks(out, tmp_path):
    cells = json.loads(submission())["cells"]
    (tmp_path / "hw.py").write_text("\n\n".join(cell["source"] for cell in cells), "utf-8")
    tests, _ = graded(out, tmp_path / "hw.py")
    assert scores(tests) == exam_of(SET).automatic_points


def test_wrong_and_looping_answers_get_our_marks_and_hints(out, tmp_path, expected):
    ours = expected["wrong_and_looping"]
    (tmp_path / "hw.ipynb").write_bytes(submission(**MISTAKEN, **LOOPING))
    tests, printed = graded(out, tmp_path / "hw.ipynb")
    assert scores(tests) == marks(ours)
    assert {test["name"]: test["max_score"] for test in tests} == exam_of(SET).automatic_points
    for text in (printed, "\n".join(test["output"] for test in tests)):
        assert hint_of(ours) in text
        assert_no_hidden_case(text, ours)


def test_otter_runs_nothing_in_a_forged_zip(out, tmp_path, expected):
    marker = tmp_path / "escaped"
    escape = f"open({str(marker)!r}, 'w').close()"

    class Log:
        def __reduce__(self):
            return open, (str(marker), "w")

    with zipfile.ZipFile(tmp_path / "hw.zip", "w") as archive:
        archive.writestr("hw.ipynb", submission(**forging(marker, out / f"{SET}-autograder.zip")))
        archive.writestr(".OTTER_LOG", pickle.dumps(Log()))
        for module in "ipykernel_launcher.py", "otter/__init__.py", "tests/extra.py":
            archive.writestr(module, escape)
    tests, _ = graded(out, tmp_path / "hw.zip")
    assert scores(tests) == marks(expected["forging"])
    assert not marker.exists()


def test_without_landlock_nothing_is_graded(out, tmp_path):
    def old_docker():  # its profile answers EPERM, where a kernel without Landlock says ENOSYS
        rules = seccompy.Filter()
        rules.errno("landlock_create_ruleset", errno.EPERM)
        rules.load()

    (tmp_path / "hw.ipynb").write_bytes(submission())
    done = otter_run(out, tmp_path / "hw.ipynb", preexec_fn=old_docker)
    assert done.returncode != 0
    assert "NOT GRADED. This kernel lacks Landlock" in done.stderr
    assert not (tmp_path / "results.json").exists()


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (notebook("print('another course')"), r"NOT GRADED\. hw\.ipynb has none of this set's"),
        (submission(predict="def Predict(X, w, b): return X @ w + b"), "NOT FINAL"),
    ],
    ids=["unreadable", "doubted"],
)
def test_work_with_no_final_score_gets_no_results(out, tmp_path, monkeypatch, data, said):
    monkeypatch.setenv("PATH", os.environ["PATH"])  # otter changes it
    (tmp_path / "hw.ipynb").write_bytes(data)
    zipped = out / f"{SET}-autograder.zip"
    with pytest.raises(Exception, match=said):
        otter.main(str(tmp_path / "hw.ipynb"), autograder=str(zipped), output_dir=str(tmp_path))
    assert not (tmp_path / "results.json").exists()


def test_students_get_nothing_private(out):
    assert_public(out / "student")


@pytest.mark.slow
def test_otter_check_names_the_mistake_without_ridgeline(out, tmp_path, expected):
    with zipfile.ZipFile(out / "student" / f"{SET}.zip") as archive:
        archive.extractall(tmp_path)
    path = tmp_path / SET / f"{SET}.ipynb"
    path.write_text(json.dumps(fill_in(path, standardize=MISTAKEN["standardize"])))
    done = host_command(
        "otter", "check", path.name, cwd=path.parent, env=without_ridgeline(tmp_path)
    )
    assert hint_of(expected["wrong_and_looping"]) in " ".join(done.stdout.split()), done.stderr
    assert done.stdout.count("All test cases passed") == len(exam_of(SET).automatic_points) - 1
