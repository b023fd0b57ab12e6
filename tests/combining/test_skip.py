import pytest

from new_sets import SUITE, edit, new_set
from ridgeline.batch.grader import Grader
from ridgeline.checker.exam.file import dump_exam, encoded, load_exam
from ridgeline.common.errors import UserError
from ridgeline.freeze.suite import load_suite
from ridgeline.release.bundle import bundle_files
from ridgeline.release.lesson_cut import cut_lesson
from ridgeline.release.notebook import build_notebook, lesson_cells
from ridgeline.sandbox.choose import choose_launcher
from ridgeline.student.bundle import CASES
from support import CHECKOUT, exam_of, notebook, outcomes, solved


def test_a_set_without_the_new_keys_is_stored_as_before():
    stored = encoded(exam_of("ridge"))
    assert not any(b'"%s":' % key in stored for key in (b"skipped", b"barred_in", b"form_only"))


def test_a_skipped_question_leaves_the_bundle_and_no_case_is_drawn_again(with_settings):
    skip = ["ridge_gradient_step", "answer_own_ridge_error", "why_prior_fades"]
    ridge, exam = with_settings(f"skip = {skip}")
    assert set(exam_of("ridge").questions) - set(exam.questions) == set(skip)
    assert exam.digest != exam_of("ridge").digest
    assert ridge.cases_file.read_bytes() == (CHECKOUT / "autograder/cases/ridge.cases").read_bytes()

    files = bundle_files(ridge, exam)
    lesson = files["ridge.ipynb"].decode()
    assert "ready(ridge_gradient_step" not in lesson and "def ridge_gradient_step" not in lesson
    assert "Data of your own" not in lesson and "why_prior_fades" not in lesson
    assert "<code>ridge_gradient_step" not in lesson + files["hints.md"].decode()
    assert "b becomes b - alpha·mean(e)" in lesson  # the descent's docstring names the step
    assert lesson.count('show_expected(\\"skipped-') == 1  # a short answer follows that picture
    descent = load_exam(files[CASES]).functions["ridge_gradient_descent"]
    assert descent.helpers == ("ridge_cost",)
    gone = exam.skipped["ridge_gradient_step"].hints.keys()
    assert all(gone.isdisjoint(names) for names in descent.public.variants.names)


def test_a_wrong_helper_that_is_skipped_still_costs_nothing(with_settings, starter):
    _, exam = with_settings('skip = ["ridge_gradient_step"]\npoints = { ridge_cost = 7 }')
    wrong = "def ridge_gradient_step(X, y, w, b, alpha, lam):\n    return w, b"
    with Grader(load_exam(dump_exam(exam)), choose_launcher(exam, [starter.root])) as grader:
        work = notebook(*solved("ridge", ridge_gradient_step=wrong))
        result, _ = grader.grade_files({"hw.ipynb": work})
    assert not outcomes(result) and "ridge_gradient_step" not in result.questions
    assert result.questions["ridge_cost"].points == 7


def test_a_rubric_scales_to_the_new_points(with_settings):
    question = with_settings("points = { why_errors_differ = 2 }")[1].written["why_errors_differ"]
    assert (question.points, list(question.rubric.values())) == (2, [0.67, 0.66, 0.67])


@pytest.mark.parametrize(
    "lines, message",
    [
        (
            'skip = ["ridge_cots"]',
            "skip: there is no question 'ridge_cots'. Did you mean ridge_cost",
        ),
        ("points = { Ridge_Cost = 1 }", "points: .* Did you mean ridge_cost"),
        ("points = { ridge_cost = -1 }", ">= 0"),
        ("points = { why_prior_fades = 0 }", "or list it in skip"),
        (f"skip = {list(exam_of('ridge').questions)}", "skips every question"),
    ],
)
def test_a_slip_in_the_settings_is_named(with_settings, lines, message):
    with pytest.raises(UserError, match=message):
        with_settings(lines)


def test_a_short_answer_that_loses_its_variable_is_named(with_settings):
    problem_set, exam = with_settings('skip = ["polynomial_features"]', "model_selection")
    with pytest.raises(UserError, match="Add answer_degree_where_variance_leads to skip too"):
        build_notebook(problem_set, exam)


def test_cells_go_with_the_variables_that_they_need(with_settings):
    ridge, exam = with_settings('skip = ["ridge_cost"]')
    code = [
        "import math\ndata = 1\nif ready(ridge_cost):\n    import math\n    n = cost = 1",
        "def report():\n    return cost",
        "unused = 2\nprint(report())",
        "for n in range(3):\n    print(math.sqrt(n), data)",
        "cost = 0\nprint(cost)",
    ]
    tag = {"ridgeline": {"role": "lesson"}}
    cells = [{"cell_type": "code", "metadata": tag, "source": each} for each in code]
    prose = "A **term** is kept.\n\nNow try your function:"
    cells.insert(2, {"cell_type": "markdown", "metadata": tag, "source": prose})
    kept = [cell["source"] for cell in cut_lesson(cells, ridge, exam, "")]
    assert kept == ["import math\ndata = 1", "A **term** is kept.", *code[3:]]


def test_removing_a_question_by_hand_points_at_skip(tmp_path):
    demo = new_set(tmp_path)
    with pytest.raises(UserError, match=r'write skip = \["root_mean_squared_error"\]'):
        lesson_cells(demo, exam_of("ridge"))  # which lacks the question of a placeholder
    edit(demo, SUITE, "QUESTIONS = [", "QUESTIONS = []\n(dropped,) = [")
    with pytest.raises(UserError, match=r'write skip = \["root_mean_squared_error"\]'):
        load_suite(demo)
