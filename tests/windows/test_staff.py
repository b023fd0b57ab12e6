"""The staff commands that need no sandbox."""

import csv
import json
import time
import urllib.request

import psutil
import pytest

from support import notebook, read_results
from windows.programs import staff, start

HEAD = "import time\nimport numpy as np\ndef root_mean_squared_error(y, y_hat):\n    "


@pytest.fixture(scope="module")
def demo(home):
    said = staff(home, "demo")
    assert str(home) in said and "37 graded, 1 unreadable, 2 held for review" in said
    return home / "ridgeline-demo"


def test_a_class_is_reviewed_overridden_shown_and_reported(demo):
    assert "files_differ" in staff(demo, "review", "ridge")
    staff(demo, "review", "ridge", "--kind", "files_differ", "--accept")
    staff(demo, "override", "ridge", "samplealder_4102", 7, "--reason", "Odwołanie")
    said = staff(demo, "show", "samplealder_4102")
    assert "✓" in said and "Odwołanie" in said
    assert read_results(demo / "graded")["samplealder_4102"]["total"] == 7
    staff(demo, "report", "ridge", "--out", "sprawozdań.html")
    assert "ridge_closed_form" in (demo / "sprawozdań.html").read_text(encoding="utf-8")


EXPORT = "export canvas ridge gradebook.csv --automatic --no-scale"


def test_a_platforms_sheet_is_filled(demo):
    staff(demo, *EXPORT.split())
    with (demo / "ridge-canvas-grades.csv").open(encoding="utf-8", newline="") as sheet:
        assert sum(row[-1] in ("16", "16.00") for row in csv.reader(sheet)) >= 7


@pytest.mark.parametrize(
    ("command", "file"),
    [
        (EXPORT, "ridge-canvas-grades.csv"),
        (EXPORT, "ridge-canvas-feedback.zip"),
        ("report ridge", "ridge-report.html"),
        ("override ridge samplebeech_4105 3 --reason Appeal", "graded/grades.csv"),
    ],
)
def test_an_open_file_is_named(demo, command, file):
    with (demo / file).open("a"):  # as a spreadsheet does, this lets nobody replace it
        process = start(demo, "-m", "ridgeline", *command.split())
        said = process.communicate()[0]
    assert process.returncode and "close it" in said and (demo / file).name in said
    assert "partial" not in said and not list(demo.rglob("*.partial"))


def test_the_marking_server_serves_its_page_and_an_answer(demo):
    with start(demo, "-m", "ridgeline", "mark", "ridge", "--port", 0) as server:
        try:
            address = next(line for line in server.stdout if line.startswith("http://")).strip()
            get = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            assert b'id="answer"' in get(address).read()
            assert json.load(get(f"{address}question"))["groups"]
        finally:
            server.kill()


def test_a_small_set_passes_its_audit(course):
    assert "small" in staff(course, "audit", "small", "--seeds", 1)


def hand_in(folder, bodies):
    folder.mkdir()
    for name, body in bodies.items():
        (folder / f"{name}.ipynb").write_bytes(notebook(f"{HEAD}{body}  # {name}"))
    return "grade", "small", folder, "--no-sandbox", "--out", folder.with_suffix(".out")


def test_right_endless_and_sleeping_answers_are_graded(course, home):
    bodies = {
        "Zoë Łęcka": "return np.sqrt(np.mean((y - y_hat) ** 2))",
        "loops": "while True: pass",
        "sleeps": "time.sleep(1000)",
    }
    staff(course, *hand_in(home / "class", bodies))
    found = {
        name: row["questions"]["root_mean_squared_error"]["outcome"]
        for name, row in read_results(home / "class.out").items()
    }
    assert found == {"Zoë Łęcka": "passed", "loops": "timed_out", "sleeps": "timed_out"}
    assert (home / "class.out/feedback/Zoë Łęcka.html").is_file()


def test_a_killed_grade_leaves_no_process_or_scratch_folder(course, home, monkeypatch):
    (temporary := home / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    body = "open('running', 'w').close()\n    time.sleep(1000)"
    arguments = hand_in(home / "killed", dict.fromkeys("abcd", body))
    launcher = start(course, "-m", "ridgeline", *arguments, "--jobs", 2)
    while not any(temporary.glob("*/running")):
        assert launcher.poll() is None, launcher.stdout.read()
        time.sleep(0.5)
    grade, *others = psutil.Process(launcher.pid).children(recursive=True)
    assert len(others) >= 3  # two graders and a worker
    grade.kill()
    assert psutil.wait_procs(others, 120)[1] == []
    assert list(temporary.iterdir()) == []
