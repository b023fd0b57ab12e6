"""The commands of the README, from a package installed outside the checkout."""

import pytest
from typer.testing import CliRunner

from installs import run
from new_sets import new_set
from ridgeline.cli import commands
from ridgeline.common.errors import UserError
from ridgeline.course import create
from ridgeline.course.paths import Course
from ridgeline.freeze.load import load_exam
from support import CHECKOUT, SETS, exam_of, notebook, read_results, run_here, solved


def test_a_new_course_draws_its_own_cases_when_a_set_is_first_used(tmp_path, capsys):
    done = CliRunner().invoke(commands, ["init", str(tmp_path)])
    assert done.exit_code == 0, done.output
    assert "least_squares" in run_here(tmp_path, "status")
    assert "Drawing" not in run_here(tmp_path, "upgrade")
    run_here(tmp_path, "new-term", "unused")
    assert not list(tmp_path.rglob("*.cases"))

    ridge = Course(tmp_path).problem_set("ridge")
    exam, starter = load_exam(ridge), exam_of("ridge")
    assert load_exam(ridge).digest == exam.digest
    assert capsys.readouterr().err == "Drawing the cases of ridge, for the first time ...\n"
    assert list(tmp_path.rglob("*.cases")) == [ridge.cases_file]
    for name, function in exam.functions.items():
        theirs = starter.functions[name].hidden.expected
        assert function.hidden.expected.numbers.tobytes() != theirs.numbers.tobytes()


def test_cases_that_cannot_be_saved_name_the_remedy(tmp_path):
    problem_set = new_set(tmp_path)
    problem_set.cases_file.parent.symlink_to("nowhere")  # root can write in a read-only folder
    with pytest.raises(UserError, match=r"cannot be saved in .* Someone who can write there"):
        load_exam(problem_set)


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


def test_the_wheel_installs_one_package(installed_wheel):
    (record,) = installed_wheel.parents[1].glob("lib/*/site-packages/ridgeline-*/RECORD")
    tops = {line.partition("/")[0] for line in record.read_text().splitlines()}
    assert tops == {"..", "ridgeline", record.parent.name}
