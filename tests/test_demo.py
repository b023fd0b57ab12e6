"""The demo, from a package installed outside the checkout, and the class that it leaves."""

import csv
import re
import shutil

import pytest

from installs import install, once, run
from ridgeline.course.paths import Course
from ridgeline.workflows.demo import write_sample_class
from support import read_results, run_here


@pytest.fixture(scope="module", params=["wheel", pytest.param("git", marks=pytest.mark.slow)])
def place(request, shared):
    """Where the demo ran, beside the folder of an earlier run."""

    def make(folder):
        (folder / "ridgeline-demo").mkdir(parents=True)
        (folder / "ridgeline-demo" / "report.html").write_text("An earlier run's")
        done = run(install(request.param, shared), "demo", cwd=folder)
        (folder / "said").write_text(done.stderr + done.stdout)

    return once(shared / f"demo-{request.param}", make)


@pytest.fixture(scope="module")
def made(place):
    return place / "ridgeline-demo-2"


def test_it_says_what_to_open_and_spares_an_earlier_run(place, made):
    said = (place / "said").read_text()
    assert "Drawing" not in said
    files, commands = said.partition("These are in")[2].split("To open the pages:")
    names = re.findall(r"[\w/]+\.(?:html|zip|csv)", files)
    assert len(names) == 5 and all((made / name).is_file() for name in names)
    cd, folder, program, serve = commands.split()
    assert (cd, folder, serve) == ("cd", str(made), "serve") and shutil.which(program)
    assert (place / "ridgeline-demo" / "report.html").read_text() == "An earlier run's"


def test_the_class_is_varied(place, made):
    said, results = (place / "said").read_text(), read_results(made / "graded")
    assert "40 submissions; 37 graded, 1 unreadable, 2 held for review" in said
    assert "2 replaced earlier files" in said
    assert re.search(r"1 pair to look at.\n  samplehazel_\d+ and sampleholly_\d+:", said)
    answers = [each for row in results.values() for each in row["questions"].values()]
    assert len({each["mistake"] for each in answers}) > 25
    assert any(each["outcome"] == "wrong" and not each["mistake"] for each in answers)
    assert sum(row["total"] == 16 for row in results.values()) == 7
    own = [row["questions"].get("answer_own_ridge_error", {}) for row in results.values()]
    assert sum(each.get("outcome") == "passed" for each in own) == 38
    assert results["samplebeech_4105"]["total"] == pytest.approx(16 - 2.3)  # a day late


def test_the_course_is_ready_for_review_and_export(made, tmp_path):
    course = shutil.copytree(made, tmp_path / "course")
    sample = write_sample_class(Course(course), tmp_path / "again")
    assert sample.download.read_bytes() == (made / "submissions.zip").read_bytes()
    for kind in "files_differ", "other_name":
        run_here(course, "review", "ridge", "--kind", kind, "--accept")
    run_here(course, "export", "canvas", "ridge", sample.sheet, "--automatic", "--no-scale")
    with (tmp_path / "again" / "ridge-canvas-grades.csv").open() as sheet:
        ungraded = [row[0] for row in csv.reader(sheet) if not row[-1]]
    assert ungraded == ["Sample, Laurel", "Sample, Yew"]
