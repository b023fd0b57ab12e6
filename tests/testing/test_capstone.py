"""The capstone, as students answer it. The audit covers its twelve honest methods."""

from dataclasses import replace

import nbformat
import pytest

from release.conftest import laptop  # noqa: F401  (a fixture)
from ridgeline.batch.grader import Grader
from ridgeline.checker.display import question_text
from ridgeline.checker.notebook.read import read_notebook
from ridgeline.checker.selection.plan import RunPlan
from ridgeline.checker.session import plain_launcher
from ridgeline.course.paths import Course
from ridgeline.release.bundle import bundle_files
from ridgeline.sandbox.choose import choose_launcher
from support import CHECKOUT, exam_of, outcomes
from testing.capstone_answers import GLOBAL_STREAM, RIGHT, WITH_SKLEARN, WRONG, filled_in


def slow_but_for(names, *quick):
    return [pytest.param(n, marks=() if n in quick else pytest.mark.slow) for n in names]


@pytest.mark.parametrize(
    "name",
    slow_but_for(
        RIGHT, "every core", "a method added later", "a figure of its own", "a colour bar"
    ),
)
def test_a_right_notebook_gets_every_mark(grade, name):
    result = grade({"hw.ipynb": filled_in(**RIGHT[name])}, "capstone")
    assert not outcomes(result) and not result.doubts


@pytest.mark.parametrize(
    "name", slow_but_for(WRONG, "no labels", "no sample", "axes swapped", "another error")
)
def test_a_wrong_answer_costs_once_and_is_explained(grade, name):
    answers, points, words = WRONG[name]
    (question,) = answers
    result = grade({"hw.ipynb": filled_in(**answers)}, "capstone")
    assert list(outcomes(result)) == [question]
    assert result.questions[question].points == points
    assert words in " ".join(question_text(question, result.questions[question]).split())


@pytest.mark.slow
def test_a_students_checks_agree_with_the_grader(laptop, tmp_path):  # noqa: F811
    files = bundle_files(Course(CHECKOUT).problem_set("capstone"), exam_of("capstone"))
    assert "scikit-learn" in files["requirements.txt"].decode().split()
    files["capstone.ipynb"] = filled_in(**WITH_SKLEARN, **GLOBAL_STREAM)
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    saved = nbformat.read(tmp_path / "capstone.ipynb", 4)
    laptop.run_all(tmp_path, saved)
    checks = [cell for cell in saved.cells if cell.metadata.ridgeline.role == "check"]
    in_kernel = "\n".join(out.data["text/plain"] for cell in checks for out in cell.outputs)
    for said in in_kernel, laptop.run(tmp_path, "check.py").stdout:
        print(said)
        assert "✓ TunedModel" in said and "✗ bootstrap_weight" in said
        assert "not from np.random" in said


def test_grading_runs_none_of_the_lessons_experiments():
    plan = RunPlan(read_notebook("hw.ipynb", filled_in()), exam_of("capstone"))
    bound = {name for step in plan.program().steps for name in step.binds}
    assert "wheat" in bound and bound.isdisjoint({"X_train", "baselines", "model", "resampled"})


@pytest.mark.parametrize("barred", slow_but_for(["sklearn", "scipy"], "sklearn"))
def test_loading_a_library_early_lets_in_none_that_is_barred(barred):
    exam = replace(exam_of("capstone"), barred=(barred,))
    code = WITH_SKLEARN["TunedModel"].replace("return self\n", f"import {barred}; return self\n")
    with Grader(exam, choose_launcher(exam, [CHECKOUT], sandbox=False)) as grader:
        result, _ = grader.grade_files({"hw.ipynb": filled_in(TunedModel=code)})
    assert outcomes(result) == {"TunedModel": "refused"}


def test_only_what_is_installed_is_loaded_early(monkeypatch):
    assert "sklearn.linear_model" in plain_launcher.heavy_modules({"sklearn"})
    monkeypatch.setattr(plain_launcher, "find_spec", lambda name: name == "pandas")
    assert plain_launcher.heavy_modules({"sklearn", "pandas"}) == ["pandas"]
