import json
from dataclasses import replace

import pytest

from new_sets import ANSWERS, SUITE, edit, new_set
from ridgeline.batch import grader
from ridgeline.checker.session.session import Session
from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.freeze.load import load_exam
from ridgeline.gradebook.grades import grades
from ridgeline.gradebook.marking.log import RubricChoice
from ridgeline.gradebook.store import open_gradebook
from ridgeline.gradebook.submissions import mark_exported
from ridgeline.release.notebook import build_notebook
from ridgeline.sandbox.choose import choose_launcher
from ridgeline.web.marking_api import MarkingApi, MarkRequest
from ridgeline.workflows.marking import open_marking
from support import CHECKOUT, exam_of, notebook, read_results, run_here, solved


def with_credit(desk, share):
    return desk.full - desk.predict * (1 - share)


def test_preview_then_apply_and_an_override_survives(desk):
    desk.grade({"ann.ipynb": desk.partial, "bob.ipynb": desk.partial, "cy.zip": b"PK"})
    desk.run("override least_squares bob 0.1 --question predict --reason 'On appeal' --author ta")
    before, page = desk.totals(), desk.page("ann")
    assert before["bob"] == pytest.approx(with_credit(desk, 0) + 0.1)
    desk.credit(0.5)

    preview = desk.run("regrade least_squares")
    assert f"would lose (1):\n  ann: {before['ann']:g} → {with_credit(desk, 0.5):g}" in preview
    assert (desk.totals(), desk.page("ann")) == (before, page)
    assert desk.grades()["ann"].total == before["ann"]

    desk.run("regrade least_squares --apply")
    assert desk.totals() == before | {"ann": with_credit(desk, 0.5)}
    assert f">{with_credit(desk, 0.5):g} / " in desk.page("ann")
    assert "damaged" in read_results(desk.out)["cy"]["reason"]
    assert "On appeal" in desk.page("bob")
    desk.run("override least_squares bob --question predict --clear --reason Withdrawn")
    assert desk.totals()["bob"] == with_credit(desk, 0.5)
    assert "override of predict: 0.1, by ta (On appeal)" in desk.run("show bob")


def test_exported_grades_wait_for_regrade_and_never_lower_holds(desk, monkeypatch):
    files = {"ann.ipynb": desk.partial}
    desk.grade(files)
    before = desk.totals()
    with open_gradebook(desk.course) as book:
        mark_exported(book, [desk.grades()["ann"].submission])
    desk.credit(0.25)
    with monkeypatch.context() as patch:
        patch.setattr(grader, "grade", lambda *_, **__: 1 / 0)
        desk.run("regrade least_squares --apply", code=1)
    assert "would become" in desk.grade(files)
    assert desk.totals() == before and desk.grades()["ann"].stale

    desk.run("regrade least_squares --never-lower --apply")
    assert "suite has changed" not in desk.grade(files)
    assert desk.totals() == before and not desk.grades()["ann"].stale
    desk.credit(0.875)
    desk.run("regrade least_squares --never-lower --apply")
    assert desk.totals() == {"ann": with_credit(desk, 0.875)}


def test_before_any_export_grade_follows_the_suite_and_says_so(desk):
    desk.grade({"ann.ipynb": desk.partial, "bob.ipynb": desk.partial})
    desk.credit(0.25)
    said = desk.grade({"ann.ipynb": desk.partial})
    assert f"ann: {with_credit(desk, 0.75):g} → {with_credit(desk, 0.25):g}" in said
    assert "1 other grade in the gradebook came from an earlier suite" in said
    assert desk.totals() == {"ann": with_credit(desk, 0.25)}
    assert desk.grades()["bob"].total == with_credit(desk, 0.75)
    desk.run("regrade least_squares --never-lower --apply")
    assert desk.totals() == {"ann": with_credit(desk, 0.75)}
    desk.run("review least_squares ann --attempt 1")
    assert desk.totals() == {"ann": with_credit(desk, 0.75)}


def test_marks_follow_the_answer_and_overrides_the_submission(desk):
    first, *others = exam_of("least_squares").written

    def handed_in(text, *code):
        answers = {first: text} | dict.fromkeys(others, "")
        prose = [
            {"cell_type": "markdown", "source": f"Your answer to `{name}`:\n{answer}"}
            for name, answer in answers.items()
        ]
        return {"ann.ipynb": notebook(*solved(), *code, *prose)}

    desk.grade(handed_in("They curve."))
    ann = desk.grades()["ann"]
    assert list(ann.unmarked) == [first] and not ann.final
    assert first not in read_results(desk.out)["ann"]["questions"]
    marks = f"student,question,points,comment\nann,{first},1,<Yes>\n".encode()
    desk.run("import-marks least_squares", desk.download({"marks.csv": marks}) / "marks.csv")
    assert read_results(desk.out)["ann"]["questions"][first]["points"] == 1
    assert "&lt;Yes&gt;" in desk.page("ann")

    desk.grade(handed_in("They curve.", "x = 1"))
    assert desk.grades()["ann"].final and desk.totals() == {"ann": desk.full + 1}
    desk.run("override least_squares ann 0 --question predict --reason Copied")
    desk.grade(handed_in("They fan out."))
    ann = desk.grades()["ann"]
    assert ann.questions[first].outdated_mark.comment == "<Yes>"
    assert ann.total == desk.full - desk.predict and len(ann.pending) == 2

    desk.settings("written = false")
    desk.run("override least_squares ann --question predict --clear --reason Redone")
    ann = desk.grades()["ann"]
    assert (ann.final, ann.total, ann.max_points) == (True, desk.full, desk.full)


def test_overrides_are_checked_and_can_score_unreadable_work(desk):
    desk.grade({"ann.pdf": b""})
    for arguments, cause in {
        "ann 999 --reason x": "cannot be 999",
        "ann nan --reason x": "cannot be nan",
        "ann 1 --question guess --reason x": "no question 'guess'",
        "ann 1 --reason ' '": "needs a reason",
        "ann --clear --reason x": "no such override",
        "an 1 --reason x": "Do you mean 'ann'",
    }.items():
        with pytest.raises(UserError, match=cause):
            desk.run(f"override least_squares {arguments}")
    desk.run("override least_squares ann 9 --reason 'Marked on paper'")
    assert desk.totals() == {"ann": 9} and desk.grades()["ann"].final


@pytest.fixture
def demo(tmp_path):
    """A small set, with a right and a half-right student whose written answers have full marks."""
    problem_set = new_set(tmp_path / "course")
    saved = json.dumps(build_notebook(problem_set, load_exam(problem_set), solved=True))
    half = saved.replace("errors = y - y_hat", "y -= y_hat; errors = y")
    for name, text in ("ann", saved), ("bob", half):
        write_whole(tmp_path / "in" / f"{name}.ipynb", text.encode())
    run_here(problem_set.course.root, "grade", "demo", tmp_path / "in", "--out", tmp_path / "out")
    with open_marking(problem_set.course, "demo") as store:
        api = MarkingApi(store, "sample_ta")
        asked = api.question(None)
        full = RubricChoice(tuple(item["id"] for item in asked["items"]))
        api.mark(asked["name"], asked["groups"][0]["id"], MarkRequest(full, []))
    return problem_set


def scores(problem_set):
    with open_gradebook(problem_set.course) as book:
        return [(g.total, g.max_points, g.final) for g in grades(book, "demo")]


@pytest.mark.parametrize(("points", "verb"), [(4, "gain"), (1, "lose")])
def test_a_rubrics_new_points_are_previewed_and_applied(demo, points, verb):
    edit(demo, ANSWERS, 'ones.": 2}', f'ones.": {points}}}')
    said = run_here(demo.course.root, "regrade", "demo", "--never-lower")
    assert f"would {verb} (2):\n  ann: 5 → {3 + points}" in said
    assert scores(demo) == [(5, 5, True), (4.5, 5, True)]
    run_here(demo.course.root, "regrade", "demo", "--never-lower", "--apply")
    assert scores(demo) == [(3 + points, 3 + points, True), (2.5 + points, 3 + points, True)]


def test_grading_one_file_says_once_that_a_changed_rubric_came_in(demo, tmp_path):
    def graded():
        one = tmp_path / "in/ann.ipynb"
        return run_here(demo.course.root, "grade", "demo", one, "--out", tmp_path / "a")

    edit(demo, ANSWERS, 'ones.": 2}', 'ones.": 4}')
    assert "The rubric has changed for" in graded()
    assert "rubric" not in graded()


def test_new_points_reach_exported_grades_and_grade_says_so(demo, tmp_path):
    run_here(demo.course.root, "export", "term", "--out", tmp_path)
    edit(demo, SUITE, "points=2", "points=4")
    said = run_here(demo.course.root, "grade", "demo", tmp_path / "in", "--out", tmp_path / "out")
    assert scores(demo) == [(7, 7, True), (6, 7, True)]
    assert "stay as they were" not in said
    assert "points have changed for root_mean_squared_error." in said


def test_choosing_one_students_attempt_leaves_the_class_its_rubric(demo):
    edit(demo, ANSWERS, 'ones.": 2}', 'ones.": 4}')
    run_here(demo.course.root, "review", "demo", "bob", "--attempt", 1)
    assert scores(demo) == [(5, 5, True), (4.5, 5, True)]


def test_an_override_waits_while_it_is_over_a_lowered_maximum(demo):
    root, question = demo.course.root, ("--question", "why_one_miss_matters")
    run_here(root, "override", "demo", "ann", 5, "--reason", "Appeal")
    run_here(root, "override", "demo", "bob", 2, *question, "--reason", "Appeal")
    edit(demo, ANSWERS, 'ones.": 2}', 'ones.": 1}')
    run_here(root, "regrade", "demo", "--apply")
    assert scores(demo) == [(5, 4, False), (4.5, 4, False)]
    run_here(root, "override", "demo", "bob", 1, *question, "--reason", "Appeal")
    assert scores(demo)[1] == (3.5, 4, True)


@pytest.mark.parametrize("settled", ["bob 1", "--everyone", "--everyone --drop"])
def test_never_lower_weighs_no_gain_on_a_question_that_staff_have_settled(demo, settled):
    def run(command):
        run_here(demo.course.root, *command.split())

    edit(demo, ANSWERS, 'answer="steady"', 'answer="bold"')
    run("regrade demo --apply")
    run(f"override demo {settled} --question answer_better_forecaster --reason Misprint")
    before = scores(demo)[1]
    edit(demo, ANSWERS, 'answer="bold"', 'answer="steady"')
    edit(demo, "assignments/demo/set.toml", "", "changed_argument_credit = 0.5\n")
    run("regrade demo --never-lower --apply")
    assert scores(demo)[1] == before


def test_a_class_has_one_maximum_whichever_runs_count(demo, tmp_path):
    edit(demo, SUITE, "points=2", "points=4")
    edit(demo, "assignments/demo/set.toml", "", "changed_argument_credit = 0.25\n")
    added = 'choice("answer_new", points=1, prompt="?", options=["a", "b"], answer="a"),'
    edit(demo, ANSWERS, "QUESTIONS = [", f"QUESTIONS = [{added}")
    run_here(demo.course.root, "grade", "demo", tmp_path / "in/ann.ipynb", "--out", tmp_path / "a")
    assert scores(demo) == [(7, 8, True), (6, 8, False)]
    assert "ridgeline regrade" in run_here(demo.course.root, "show", "bob")
    run_here(demo.course.root, "regrade", "demo", "--never-lower", "--apply")
    assert scores(demo) == [(7, 8, True), (6, 8, True)]


def test_only_a_changed_question_and_what_builds_on_it_run_again(grade, monkeypatch):
    exam = exam_of("least_squares")
    lacks = "def r_squared(y, y_hat):\n    import rare"
    files = {
        "hw.ipynb": notebook(*solved(predict="predict = lambda X, w, b: X @ w", r_squared=lacks))
    }
    earlier, called, call = grade(files), set(), Session.call
    worth_more = replace(exam.functions["normal_equations"], points=9)
    changed = replace(exam, functions=exam.functions | {"normal_equations": worth_more})

    def counted(session, function, *more, **options):
        called.add(function.name)
        return call(session, function, *more, **options)

    with grader.Grader(changed, choose_launcher(changed, [CHECKOUT])) as regrader:
        afresh, _ = regrader.grade_files(files)
        monkeypatch.setattr(Session, "call", counted)
        again, _ = regrader.grade_files(files, earlier)
    assert called == {"normal_equations", "standard_errors", "predict"}  # the last is a helper
    assert again == afresh and again.doubts and again.questions["normal_equations"].points == 9
