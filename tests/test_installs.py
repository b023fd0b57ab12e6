"""The commands of the README, from a package installed outside the checkout."""

import pytest

from installs import install, run
from support import CHECKOUT, SETS, exam_of, notebook, read_results, solved


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_init_grade_and_demo(shared, tmp_path, kind):
    command = install(kind, shared)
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

    said = run(command, "demo", cwd=tmp_path).stdout
    assert "report.html" in said
    assert (tmp_path / "ridgeline-demo" / "report.html").is_file()


def test_the_wheel_installs_one_package(installed_wheel):
    (record,) = installed_wheel.parents[1].glob("lib/*/site-packages/ridgeline-*/RECORD")
    tops = {line.partition("/")[0] for line in record.read_text().splitlines()}
    assert tops == {"..", "ridgeline", record.parent.name}
