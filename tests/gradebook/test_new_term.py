import itertools
import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest

from ridgeline.common.errors import UserError
from ridgeline.course.due_dates import moved_settings
from ridgeline.course.paths import Course
from ridgeline.course.releases import Release, record, releases
from ridgeline.freeze.stamp import is_frozen
from ridgeline.gradebook.store import gradebook_path, open_gradebook
from ridgeline.workflows.new_term import new_term
from support import read_results, run_here

SET = "least_squares"
DATES = f"""timezone = "America/Chicago"  # ours
[sets.{SET}]
due = 2030-09-10T17:00:00  # before class
[sets.ridge]
due = 2030-10-01
"""


@pytest.fixture
def autumn(desk):
    desk.settings(DATES)
    record(desk.course.problem_set(SET), Release(1, date.today(), "digest", {}))
    desk.grade({"ann.ipynb": desk.right}, out=desk.course.root / "graded")
    return desk


def files(root):
    return {p.relative_to(root): p.read_bytes() for p in root.rglob("*") if p.is_file()}


def test_the_archive_is_a_whole_course_and_the_live_one_starts_afresh(autumn):
    desk, course = autumn, autumn.course
    desk.grade({"bob.ipynb": desk.wrong})  # into a folder outside the course
    (desk.out / "notes.txt").write_text("mine")
    commands = "status", "show ann", "roster"
    before, seed = [desk.run(each) for each in commands], course.seed_file.read_bytes()
    said = desk.run("new-term 2030-autumn --first-due 2031-01-21")
    assert "Tue 2031-01-21 17:00 CST" in said and "2031-02-11 23:59" in said

    archive = Course(course.terms / "2030-autumn")
    assert [run_here(archive.root, *each.split()) for each in commands] == before
    assert is_frozen(archive.problem_set(SET)) and not is_frozen(course.problem_set(SET))
    assert course.seed_file.read_bytes() != seed == archive.seed_file.read_bytes()
    assert not releases(course.problem_set(SET)) and not gradebook_path(course).exists()
    assert not (course.root / "graded").exists() and list(files(desk.out)) == [Path("notes.txt")]
    assert "/terms\n" in (course.root / ".gitignore").read_text()

    course.seed_file.write_bytes(seed)  # spares a freeze
    desk.grade({"cat.ipynb": desk.right})
    assert list(desk.grades()) == ["cat"]
    run_here(archive.root, "override", SET, "bob", "1", "--reason", "Appeal")
    assert read_results(next(archive.root.glob("graded-out-*")))["bob"]["total"] == 1
    assert list(desk.totals()) == ["cat"]
    said = desk.run(f"similar {SET} --against 2030-autumn --out", desk.folder / "similar.html")
    assert "Compared 1 submission and 2 archived" in said


def test_undo_in_an_archive_writes_nothing_where_the_next_term_does(desk):
    desk.grade({"ann.ipynb": b""})
    desk.grade({"bob.ipynb": b""})
    archive = new_term(desk.course, "2030-autumn", None).archive
    (desk.out / "feedback").mkdir(parents=True)
    run_here(archive.root, "undo")
    assert not files(desk.out)
    assert list(read_results(next(archive.root.glob("graded-out-*")))) == ["ann"]


def test_a_refusal_changes_nothing(autumn):
    course = autumn.course
    (course.terms / "Old").mkdir(parents=True)
    before = files(course.root).keys(), course.seed_file.read_bytes()
    for command, cause in {
        "old --weeks 1": "already exists",
        "../up --weeks 1": "cannot name",
        "'' --weeks 1": "cannot name",
        "_unfinished --weeks 1": "cannot name",
        "a": "--first-due",
        "a --first-due 2030-01-21": "a later day",
        "a --first-due 2031-01-21 --weeks 1": "not both",
    }.items():
        with pytest.raises(UserError, match=cause):
            autumn.run(f"new-term {command}")
    with open_gradebook(course) as book, pytest.raises(UserError, match="Another command"):
        book.value("SELECT count(*) FROM students")
        autumn.run("new-term a --weeks 1")
    assert (files(course.root).keys(), course.seed_file.read_bytes()) == before
    autumn.run("new-term a --weeks 1")
    with pytest.raises(UserError, match="is an archived term"):
        run_here(course.terms / "a", "new-term", "b", "--weeks", "1")


def test_one_that_is_stopped_at_any_step_is_finished_by_the_same_command(autumn, monkeypatch):
    for part in "reference", "datasets", "autograder/suites":  # there is less to copy each time
        shutil.rmtree(autumn.course.root / part)
    before = files(autumn.course.root)
    kept = [p for p in before if p.name not in ("gradebook.sqlite", ".gitignore")]
    left = [-1]

    def stopping(real):
        def step(*arguments, **options):
            left[0] -= 1
            if left[0] == 0:
                raise KeyboardInterrupt
            return real(*arguments, **options)

        return step

    for owner, name in (Path, "replace"), (Path, "rename"), (shutil, "move"):
        monkeypatch.setattr(owner, name, stopping(getattr(owner, name)))
    for steps in itertools.count(1):
        copy = shutil.copytree(autumn.course.root, autumn.folder / str(steps), symlinks=True)
        course = Course(copy)
        left[0] = steps
        try:
            new_term(course, "a", timedelta(weeks=1))
            break
        except KeyboardInterrupt:
            done = new_term(course, "a", timedelta(weeks=1))
        assert done.due["ridge"].date() == date(2030, 10, 8)
        assert all((done.archive.root / p).read_bytes() == before[p] for p in kept)
        with open_gradebook(done.archive) as book:
            assert book.value("SELECT key FROM students") == "ann"
        assert not gradebook_path(course).exists() and not releases(course.problem_set(SET))
        assert course.seed_file.read_bytes() != done.archive.seed_file.read_bytes()
    assert steps > 8


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2030-10-01", "2031-02-04"),
        ("2030-10-01T17:00:00", "2031-02-04T17:00:00"),
        ("2030-10-01T17:00:00-05:00", "2031-02-04T17:00:00-06:00"),
        ("2030-10-01T22:00:00Z", "2031-02-04T17:00:00-06:00"),
        ('"2030-10-01 17:00"', "2031-02-04T17:00:00"),
    ],
)
def test_a_due_date_keeps_its_time_of_day_and_its_comments(course, old, new):
    for place in "[sets.ridge]\r\ndue = @  # why\r\n", "sets = {ridge = {due = @}} # why\n":
        text = f'# Ours\r\ntimezone = "America/Chicago"\r\n{place}'
        course.settings_file.write_bytes(text.replace("@", old).encode("utf-8-sig"))
        assert moved_settings(course, timedelta(weeks=18)).decode() == text.replace("@", new)
