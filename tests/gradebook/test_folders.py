"""The graded folders follow the gradebook, whoever changed it and however that ended."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from installs import run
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
    assert "predict" in desk.page("bob") and desk.page("bob-edited") == "edited"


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


def test_typed_marks_and_a_file_of_ones_own_are_never_lost(desk, caplog):
    desk.out.mkdir()
    (desk.out / "grades.csv").write_text("my own notes")
    desk.grade({"ann.ipynb": desk.right})
    assert (desk.out / "grades-edited.csv").read_text() == "my own notes"
    typed = (desk.out / "grades.csv").read_text().replace(",,", ",1,", 1)
    (desk.out / "grades.csv").write_text(typed)
    desk.run(f"override {SET} ann 3 --reason Appeal")
    assert (desk.out / "grades-edited-2.csv").read_text() == typed
    assert "grades-edited-2.csv" in caplog.text and desk.totals() == {"ann": 3}
    desk.run(f"override {SET} ann 4 --reason Appeal")
    assert len(list(desk.out.glob("*.csv"))) == 3


def test_a_folder_out_of_reach_is_refreshed_when_it_is_back(desk):
    desk.grade({"ann.ipynb": desk.right})
    away = desk.out.rename(desk.folder / "away")
    desk.run(f"override {SET} ann 3 --reason Appeal")
    assert "No folder" in desk.run(f"feedback {SET}")
    away.rename(desk.out)
    desk.run("status")
    assert desk.totals() == {"ann": 3}


@pytest.mark.parametrize("around", [False, True], ids=["in the course", "around the course"])
def test_students_records_stay_out_of_git(desk, around):
    top = desk.folder if around else desk.course.root
    (desk.course.root / ".gitignore").write_text("gradebook.sqlite*")  # with no line end
    run("git", "init", cwd=top)
    run("git", "add", "-A", cwd=top)
    week = top / "week [1]"
    (week / "in").mkdir(parents=True)
    (week / "in" / "ann.ipynb").write_bytes(desk.right)
    (week / "class list.csv").write_text("username,name\nann,Sample One\n")
    (week / "marks.txt").write_text("student,why_disp_fades\nann,1\n")
    desk.run(f"grade {SET}", week / "in", "--out", week)
    desk.run("roster", week / "class list.csv")
    desk.run(f"import-marks {SET}", week / "marks.txt")
    desk.run(f"report {SET} --out", week)
    desk.run("export term --out", week)
    (week / "plan.md").write_text("Not a record.")
    new = run("git", "ls-files", "--others", "--exclude-standard", cwd=top).stdout
    assert new.splitlines() == ["week [1]/plan.md"]
