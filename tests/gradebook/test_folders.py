"""The graded folders follow the gradebook, whoever changed it and however that ended."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from ridgeline.common.errors import UserError
from ridgeline.gradebook.decisions import Decision, DecisionKind
from ridgeline.workflows import transactions
from ridgeline.workflows.decide import decide
from ridgeline.workflows.grade import grade
from ridgeline.workflows.grade_all import Options

SET = "least_squares"


def test_a_command_that_died_before_its_refresh_is_made_up_for(desk, monkeypatch):
    desk.grade({"ann.ipynb": desk.right})
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(transactions, "refresh_folders", lambda _: 1 / 0)
        desk.run(f"override {SET} ann 3 --reason Appeal")
    assert desk.totals() == {"ann": desk.full}
    desk.run("status")
    assert desk.totals() == {"ann": 3} and "Appeal" in desk.page("ann")


def test_only_the_pages_that_changed_are_written(desk):
    desk.grade({"ann.ipynb": desk.right, "bob.ipynb": desk.wrong})
    for name in "ann", "bob":
        (desk.out / "feedback" / f"{name}.html").write_text("edited")
    desk.run(f"override {SET} ann 3 --reason Appeal")
    assert "Appeal" in desk.page("ann") and desk.page("bob") == "edited"
    desk.run(f"feedback {SET}")
    assert "predict" in desk.page("bob")


def test_a_folder_that_cannot_be_written_hides_no_grade(desk):
    desk.grade({"ann.ipynb": desk.right})
    (desk.out / "grades.csv").unlink()
    (desk.out / "grades.csv").mkdir()
    with pytest.raises(UserError, match="safe in the gradebook"):
        desk.run(f"override {SET} ann 3 --reason Appeal")
    assert "3 / " in desk.run("show ann")
    (desk.out / "grades.csv").rmdir()
    desk.run("status")
    assert desk.totals() == {"ann": 3}


def test_workflows_run_in_a_servers_thread(desk):
    path, problem_set = desk.download({"ann.ipynb": desk.wrong}), desk.course.problem_set(SET)
    appeal = Decision(DecisionKind.OVERRIDE, 3.0, "Appeal", "sample_ta")
    with ThreadPoolExecutor(1) as threads:
        graded = threads.submit(grade, problem_set, path, desk.out, Options(jobs=1)).result()
        assert graded.rows[0][1].total == desk.full - desk.predict
        threads.submit(decide, desk.course, SET, "ann", appeal).result()
    assert desk.totals() == {"ann": 3}
