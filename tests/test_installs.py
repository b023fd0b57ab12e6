"""The commands of the README, from a package installed outside the checkout."""

from installs import install, run
from support import CHECKOUT, SETS, exam_of, notebook, read_results, solved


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


def test_the_demo_from_a_git_install(shared, tmp_path):
    said = run(install("git", shared), "demo", cwd=tmp_path).stdout
    assert "report.html" in said
    assert (tmp_path / "ridgeline-demo" / "report.html").is_file()


def test_the_wheel_installs_one_package(installed_wheel):
    (record,) = installed_wheel.parents[1].glob("lib/*/site-packages/ridgeline-*/RECORD")
    tops = {line.partition("/")[0] for line in record.read_text().splitlines()}
    assert tops == {"..", "ridgeline", record.parent.name}
