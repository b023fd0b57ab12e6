import json
import shutil

import pytest

from new_sets import edit, new_set
from ridgeline.batch.grader import Grader
from ridgeline.checker.exam.file import encoded
from ridgeline.common.errors import UserError
from ridgeline.freeze.load import load_exam
from ridgeline.release.bundle import bundle_files
from ridgeline.release.leaks.scan import find_leaks
from ridgeline.release.notebook import build_notebook
from ridgeline.sandbox.choose import choose_launcher
from ridgeline.workflows.combine import combine
from support import exam_of, outcomes, run_here, solution_cells

ASKED = "ridge.why_errors_differ,lasso.coordinate_update,ridge.answer_own_ridge_error"


@pytest.fixture(scope="module")
def mix(starter):
    printed = run_here(starter.root, "new", "mix", "--questions", ASKED)
    assert "ridge_closed_form, ridge_cost and soft_threshold" in printed
    problem_set = starter.problem_set("mix")
    yield problem_set, load_exam(problem_set)
    shutil.rmtree(problem_set.assignment)


def test_questions_come_with_their_helpers_hints_and_data(mix):
    problem_set, exam = mix
    assert [name for name, points in exam.automatic_points.items() if points] == [
        "coordinate_update",
        "answer_own_ridge_error",
    ]
    files = bundle_files(problem_set, exam)
    assert {"ridge_plots.py", "data/mtcars.csv", "data/ridge_mtcars_standardized.csv"} <= {*files}
    assert "data/gasoline.csv" not in files and "coordinate_update" in files["hints.md"].decode()
    assert exam.own_question.own.term != exam_of("ridge").own_question.own.term


def test_the_solved_lesson_passes_and_a_mistake_is_named(mix):
    problem_set, exam = mix
    saved = json.dumps(build_notebook(problem_set, exam, solved=True))
    with Grader(exam, choose_launcher(exam, [problem_set.course.root])) as grader:
        right, _ = grader.grade_files({"mix.ipynb": saved.encode()})
        wrong, _ = grader.grade_files({"mix.ipynb": saved.replace("lam / 2", "lam").encode()})
    assert not outcomes(right) and right.questions["ridge_cost"].properties
    named = wrong.questions["coordinate_update"].mistake
    assert named in exam_of("lasso").functions["coordinate_update"].hints


def test_what_the_lender_hides_stays_hidden(mix):
    problem_set, exam = mix
    ours, theirs = (each.functions["coordinate_update"] for each in (exam, exam_of("lasso")))
    assert encoded(ours.hidden.cases) == encoded(theirs.hidden.cases)
    assert encoded(ours.public.cases) == encoded(theirs.public.cases)
    note = solution_cells("lasso")["coordinate_update"].encode()
    assert "the code of coordinate_update" in find_leaks({"a.md": note}, problem_set, exam)[0]


@pytest.mark.parametrize(
    "questions, message",
    [
        (["ridge.ridge_cots"], "Did you mean ridge_cost"),
        (["rigde.ridge_cost"], "Did you mean ridge"),
        (["ridge_cost"], "as SET.QUESTION"),
        (["ridge.answer_own_ridge_error", "lasso.answer_own_lasso_size"], "one own_number"),
    ],
)
def test_a_slip_is_named_and_nothing_is_written(starter, questions, message):
    with pytest.raises(UserError, match=message):
        combine(starter, "slip", questions)
    assert not list(starter.root.rglob("slip*"))


def test_a_set_with_its_own_questions_follows_its_lender(tmp_path):
    demo = new_set(tmp_path)
    suite = "autograder/suites/demo.py"
    edit(demo, suite, "points=2", 'points=2, draws=12, barred=["statistics"]')
    combine(demo.course, "quiz", ["demo.root_mean_squared_error"])
    quiz = demo.course.problem_set("quiz")
    edit(
        quiz, "reference/quiz/solution.py", "", 'def twice(x):\n    "Double x."\n    return 2 * x\n'
    )
    own = "[question(solution.twice, points=1, edges={'one': (1.5,), 'two': (2.5,)})]"
    edit(quiz, "autograder/suites/quiz.py", "[]", own)
    edit(quiz, "assignments/quiz/lesson.md", "", "\n```python\n# question: twice\n```\n")
    before = load_exam(quiz)
    assert "Do not use statistics in `root_mean" in bundle_files(quiz, before)["quiz.py"].decode()
    edit(demo, suite, "points=2", "points=3")
    after = load_exam(quiz)
    assert after.automatic_points == {"twice": 1, "root_mean_squared_error": 3}
    assert after.digest != before.digest
