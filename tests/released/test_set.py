"""A set, its cases, its release record and its bundle, from version 1."""

import subprocess
import sys

from ridgeline.batch.grader import Grader
from ridgeline.checker.exam.file import load_exam
from ridgeline.course.paths import Course
from ridgeline.freeze import load
from ridgeline.freeze.draw import identity
from ridgeline.sandbox.choose import choose_launcher
from support import read_results, ridgeline, run_here


def check(folder, *arguments):
    command = [sys.executable, "check.py", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_cases_grade_a_notebook_as_a_host_would_use_them(version_1):
    exam = load_exam((version_1 / "course/autograder/cases/errors.cases").read_bytes())
    work = (version_1 / "student/errors.ipynb").read_bytes()
    wrong = work.replace(b"np.sqrt(", b"abs(")
    with Grader(exam, choose_launcher(exam, [version_1])) as grader:
        assert grader.grade_files({"errors.ipynb": work})[0].total == 6
        questions = grader.grade_files({"errors.ipynb": wrong})[0].questions
    assert questions["root_mean_squared_error"].mistake == "no_root"
    assert questions["skill"].points == 2


def test_an_upgrade_keeps_every_case_unless_the_set_has_changed(version_1):
    def inputs(exam):
        halves = [cases for q in exam.functions.values() for cases in (q.public, q.hidden)]
        return [identity(case.arguments) for cases in halves for case in cases.cases]

    errors = Course(version_1 / "course").problem_set("errors")
    stored = errors.cases_file.read_bytes()
    assert inputs(load.load_exam(errors)) == inputs(load_exam(stored))
    assert errors.cases_file.read_bytes().startswith(b"ridgeline-cases 2 ")

    errors.cases_file.write_bytes(stored)
    errors.course.seed_file.write_text("another seed")
    assert inputs(load.load_exam(errors)) != inputs(load_exam(stored))


def test_the_set_passes_the_audit(version_1):
    done = ridgeline("audit", "errors", "--seeds", 1, cwd=version_1 / "course")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_student_moves_to_the_next_release_and_keeps_their_work(version_1):
    course, student = version_1 / "course", version_1 / "student"
    with (course / "assignments/errors/lesson.md").open("a", encoding="utf-8") as lesson:
        lesson.write("\nA closing word.\n")
    assert "release 2" in run_here(course, "release", "errors", "--out", version_1 / "out")

    assert "Moved from release 1 to release 2" in check(
        student, "--update", version_1 / "out/errors.zip"
    )
    saved = (student / "errors.ipynb").read_text(encoding="utf-8")
    assert "My own words." in saved and "A closing word." in saved
    assert "Nothing is left to do." in check(student)
    run_here(course, "grade", "errors", student / "errors.ipynb", "--out", version_1 / "again")
    assert read_results(version_1 / "again")["errors"]["total"] == 6
