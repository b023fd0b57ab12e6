"""The commands of the README, from a package installed outside the checkout."""

from functools import partial

import pytest
from typer.testing import CliRunner

from installs import install, run
from ridgeline.cli import commands
from ridgeline.course import create
from support import CHECKOUT, SETS, exam_of, notebook, read_results, solved


def test_init_draws_cases_of_its_own(tmp_path, monkeypatch):
    one_set = partial(create.create_course, only=["ridge"])
    monkeypatch.setattr(create, "create_course", one_set)
    done = CliRunner().invoke(commands, ["init", str(tmp_path / "course")])
    assert done.exit_code == 0, done.output
    cases = "autograder/cases/ridge.cases"
    assert (tmp_path / "course" / cases).read_bytes() != (CHECKOUT / cases).read_bytes()


def test_the_wheel_holds_the_whole_starter(installed_wheel):
    (starter,) = installed_wheel.parents[1].glob("lib/*/site-packages/ridgeline/starter")
    assert all((starter / path).is_file() for path in create.starter_files())


@pytest.mark.slow
def test_init_and_grade_from_the_wheel(installed_wheel, tmp_path):
    command = installed_wheel
    run(command, "init", "course", cwd=tmp_path)
    course = tmp_path / "course"
    seed = "autograder/seed.txt"
    assert (course / seed).read_text() != (CHECKOUT / seed).read_text()
    for name in SETS:
        (tmp_path / "sample.ipynb").write_bytes(notebook(*solved(name)))
        run(command, "grade", name, tmp_path / "sample.ipynb", "--out", tmp_path / name, cwd=course)
        questions = read_results(tmp_path / name)["sample"]["questions"]
        own = questions.pop(exam_of(name).own_question.name)
        assert own["outcome"] == "wrong"  # it was worked out for another seed
        assert {question["outcome"] for question in questions.values()} == {"passed"}


@pytest.mark.parametrize("kind", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_the_demo(shared, tmp_path, kind):
    said = run(install(kind, shared), "demo", cwd=tmp_path).stdout
    assert "report.html" in said
    assert (tmp_path / "ridgeline-demo" / "report.html").is_file()


def test_the_wheel_installs_one_package(installed_wheel):
    (record,) = installed_wheel.parents[1].glob("lib/*/site-packages/ridgeline-*/RECORD")
    tops = {line.partition("/")[0] for line in record.read_text().splitlines()}
    assert tops == {"..", "ridgeline", record.parent.name}
