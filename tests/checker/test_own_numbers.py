"""A short answer about each student's own data, in the grader and in a kernel."""

import ast
import json
import runpy
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from ridgeline.checker.exam.file import encoded
from ridgeline.checker.exam.model import OwnNumbers
from ridgeline.checker.exam.own_numbers import NO_LOGIN, OTHER_TERM, draw_data, own_cell, with_key
from ridgeline.checker.notebook.read import read_notebook
from ridgeline.checker.scoring.short_answers import score_short_answer
from ridgeline.checker.selection.plan import RunPlan
from ridgeline.checker.worker.values import flatten, rebuild
from ridgeline.course.paths import Course
from ridgeline.release.notebook import build_notebook
from ridgeline.student.live import LiveChecks
from support import CHECKOUT, SETS, exam_of, solution_cells, solved

EXAM = exam_of("least_squares")
QUESTION = EXAM.own_question
NAME, TERM = QUESTION.name, QUESTION.own.term
WORKED = "predict(np.array([[85, 10, 4]]), *normal_equations(X_own, y_own))"


def key(login):
    return round(with_key(QUESTION, login).answer, 4)


def cell(login, answer):
    """The blank cell, with the source of a login and of an answer in it."""
    return own_cell(QUESTION).replace("None", login, 1).replace("None", str(answer), 1)


@pytest.fixture
def mark(grade):
    def run(source, **others):
        result = grade(solved(**{NAME: source}, **others))
        return result.questions[NAME], [each.kind for each in result.doubts]

    return run


@pytest.mark.parametrize(
    "source",
    [
        cell('"ann"', WORKED),
        cell('" A nn "', key("ann")),
        cell('"anm"', key("anm")),
        cell("20417", key("20417")),
        cell("'O\\'Hara'", repr(str(key("o'hara")).replace(".", ","))),
        f'{NAME} = {key("ann")}\nmy_login: str = "ann"',
        cell('"ann"', WORKED).replace("\n\n" + NAME, f"\nown_data('{TERM}')[1][:] = 0\n{NAME}"),
    ],
)
def test_the_key_follows_the_login_as_typed(mark, source):
    result, doubts = mark(source)
    assert (result.points, doubts) == (1, [])


def test_a_classmates_number_is_wrong_and_the_key_is_not_told(mark):
    result, _ = mark(cell('"bob"', key("ann")))
    assert (result.points, result.own.wrong_number) == (0, key("ann"))
    assert "login bob" in result.notes[0]
    assert str(key("bob"))[:5] not in repr(replace(result, own=None))


def test_a_wrong_function_costs_once(mark):
    result, doubts = mark(cell('"ann"', WORKED), predict="def predict(X, w, b): return X @ w")
    assert (result.points, result.failed_helpers, doubts) == (1, ["predict"], [])


@pytest.mark.parametrize("login", ["None", '""', '" "'])
@pytest.mark.parametrize("answer", [WORKED, key("ann")])
def test_an_answer_with_no_login_is_told_so(mark, login, answer):
    result, doubts = mark(cell(login, answer))
    assert (result.points, result.message, doubts) == (0, NO_LOGIN, [])


def test_code_chooses_neither_the_login_nor_the_data(mark):
    changed = cell('"bob"', WORKED).replace("X_own,", 'globals()["my_login"] = "ann"\nX_own,', 1)
    assert mark(changed)[0].own.key == pytest.approx(key("bob"), abs=1e-4)
    assert mark(changed)[0].points == 1
    assert mark(changed.replace(WORKED, str(key("ann"))))[0].points == 0


@pytest.mark.parametrize("login", ['"ann".lower()', '"ann"\nmy_login = "bob"'])
def test_a_login_that_the_kernel_may_have_read_differently_is_held(mark, login):
    result, doubts = mark(cell(login, key("ann")))
    assert (result.points, doubts) == (0, ["unclear_login"])


def test_last_years_file_earns_nothing_and_is_held(mark):
    last_year = replace(QUESTION, own=replace(QUESTION.own, term="0123456789"))
    for source in own_cell(last_year, "ann"), cell('"ann"', WORKED).replace(TERM, "0123456789"):
        result, doubts = mark(source)
        assert (result.points, doubts) == (0, ["other_term"])
        assert [result.message, *result.notes].count(OTHER_TERM) == 1


def test_the_kernel_draws_the_graders_data_and_asks_for_the_login(capsys):
    checks = LiveChecks(SimpleNamespace(exam=EXAM.for_students()))

    def run(source):
        names = {"own_data": checks.own_data, "check": checks.check}
        source = source.replace("from check import own_data", "")
        exec("\n".join([*solution_cells().values(), source, f"check({NAME!r})"]), names)
        return names[NAME], capsys.readouterr().out

    number, said = run(cell('" Ann"', WORKED))
    assert number == pytest.approx(key("ann"), abs=1e-4) and "right form" in said
    for answer in None, 1.2345:
        assert run(cell("None", answer))[1].count(NO_LOGIN) == 2
    assert OTHER_TERM in run(cell('"ann"', None).replace(TERM, "0123456789"))[1]


def test_a_staff_copy_passes_the_students_check_even_if_its_key_ends_in_zero():
    login = next(each for each in map(str, range(1000)) if key(each) == round(key(each), 3))
    typed = own_cell(QUESTION, login).rpartition(" = ")[2].split()[0]
    assert score_short_answer(QUESTION.for_students(), {"text": typed}, login).outcome == "passed"


def test_the_data_are_the_same_in_every_release():
    source = "def data(rng): return rng.normal(size=2), rng.uniform(size=1), rng.permutation(4)"
    drawn = draw_data(OwnNumbers("0123456789", (), source), "zoë")
    assert [each.tolist() for each in drawn] == [
        [-0.580955, 0.750988],
        [0.395026],
        [2.0, 1.0, 0.0, 3.0],
    ]


@pytest.mark.filterwarnings("ignore:the matrix subclass")
@pytest.mark.parametrize("name", SETS)
def test_each_set_keeps_its_key_private_and_other_right_solutions_reach_it(name):
    exam, question = exam_of(name), exam_of(name).own_question
    key_function = question.own.key_source.rpartition("\ndef ")[2].partition("(")[0]
    public = encoded(exam.for_students()).decode(errors="replace")
    assert question.points == 1 and question.own.sample_login not in public
    assert f"def {key_function}(" not in public
    folder = CHECKOUT / "reference" / name
    for path in folder.glob("alternatives/*.py") if exam.functions else ():
        names = {}
        exec(question.own.key_source, names)
        ours, theirs = (runpy.run_path(str(each)) for each in (folder / "solution.py", path))
        names |= {each: shaped_like(ours[each], theirs[each]) for each in exam.functions}
        found = names[key_function](*draw_data(question.own, "ann"))
        assert found == pytest.approx(with_key(question, "ann").answer, abs=question.within / 2), (
            path.name
        )


def shaped_like(reference, alternative):
    """An alternative may give a list, a frame or a column, which its student would allow for."""

    def call(*arguments):
        form, _ = flatten(reference(*arguments), 1000)
        numbers = np.frombuffer(flatten(alternative(*arguments), 1000)[1])
        return (
            numbers.astype(int) if reference.__name__ == "best_subset" else rebuild(form, numbers)
        )

    return call


@pytest.mark.parametrize("name", SETS)
def test_a_worked_answer_runs_none_of_the_lessons_experiments(name):
    exam = exam_of(name)
    saved = build_notebook(Course(CHECKOUT).problem_set(name), exam, solved=True)
    (own,) = (each for each in saved.cells if "own_data(" in each.source)

    def steps():
        notebook = read_notebook("hw.ipynb", json.dumps(saved).encode())
        return len(RunPlan(notebook, exam).program().steps)

    typed = steps()
    # The key's own lines, at the top level, where their names meet the lesson's.
    body = ast.parse(exam.own_question.own.key_source).body[-1].body
    own.source += "\n" + ast.unparse(body).replace("return", f"{exam.own_question.name} =")
    assert typed < steps() <= typed + len(body) + 2
