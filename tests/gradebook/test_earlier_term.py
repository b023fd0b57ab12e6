"""A course that goes on into another term without `new-term`."""

import csv
from datetime import date, timedelta

import pytest

from exports.platforms import AUTOMATIC, Canvas, HandIn, Person, work
from ridgeline.course.releases import Release, record
from ridgeline.gradebook.store import open_gradebook

SET = "least_squares"


def wait(desk, weeks):
    """Everything on record becomes that much older."""
    with open_gradebook(desk.course) as book:
        for table in "submissions", "decisions":
            earlier = f"strftime('%Y-%m-%dT%H:%M:%S+00:00', at, '-{7 * weeks} days')"
            book.db.execute(f"UPDATE {table} SET at = {earlier}")
        book.db.execute(
            f"""UPDATE decisions SET question = value || ' ' ||
                date(substr(question, -10), '-{7 * weeks} days') WHERE value = 'earlier_term'"""
        )


def due_in(desk, weeks):
    due = date.today() + timedelta(weeks=weeks)
    desk.settings(f'written = false\ntimezone = "UTC"\n[sets.{SET}]\ndue = {due}')


def release(desk):
    record(desk.course.problem_set(SET), Release(2, date.today(), "digest", {}))


def held(desk, name=SET):
    found = desk.grades(name).items()
    return {key for key, grade in found if "earlier_term" in (each.kind for each in grade.doubts)}


def hand_in(desk, *students):
    desk.grade({f"{each}.ipynb": desk.right for each in students})


@pytest.mark.parametrize("edited", [True, False], ids=["due dates edited", "nothing edited"])
def test_a_repeating_students_old_grade_is_exported_only_when_accepted(desk, edited):
    canvas, people = Canvas(), [Person(n, "Sample", f"No{n}") for n in (1, 2, 3)]
    repeater, gone, new = people
    sheet, term = desk.folder / "sheet.csv", desk.folder / "term.csv"
    sheet.write_bytes(canvas.sheet([repeater, new], maximum=AUTOMATIC))

    def grade(*students):
        path = canvas.download(desk.folder / "in.zip", [HandIn(p, work()) for p in students])
        desk.run(f"grade {SET} --jobs 1", path, "--out", desk.out)

    def exported():
        desk.run(f"export canvas {SET}", sheet, "--out", desk.folder)
        desk.run("export term --out", term)
        upload = (desk.folder / f"{SET}-canvas-grades.csv").read_text("utf-8-sig")
        column = {row[3]: row[6] for row in csv.reader(upload.splitlines())}
        rows = csv.DictReader(term.read_text("utf-8-sig").splitlines())
        totals = {row["username"]: row[SET] for row in rows}
        return [(column.get(p.login, ""), totals[p.login]) for p in (repeater, new)]

    due_in(desk, 0)
    grade(repeater, gone)
    due_in(desk, 18) if edited else wait(desk, 18)
    grade(new)
    full = (f"{AUTOMATIC:g}",) * 2
    assert exported() == [("", ""), full]
    desk.run(f"review {SET} --kind earlier_term --accept")
    assert exported() == [full, full]


def test_old_decisions_are_exported_only_when_made_again(desk):
    commands = {"ann": "override {} {} 7 --reason Agreed", "bob": "excuse {} {}"}
    desk.settings("written = false")
    hand_in(desk, *commands)

    def exported():
        desk.run("export term --out", desk.folder / "term.csv")
        rows = csv.DictReader((desk.folder / "term.csv").read_text("utf-8-sig").splitlines())
        return [row[SET] for row in rows if row["student"] in commands]

    for name, command in commands.items():
        desk.run(command.format(SET, name))
    wait(desk, 18)
    hand_in(desk, "cat")
    assert exported() == ["", ""]
    for name, command in commands.items():
        desk.run(command.format(SET, name))
    assert exported() == ["7", "excused"]


def test_an_ordinary_term_holds_nobody(desk):
    due_in(desk, -11)
    hand_in(desk, "ann", "bob", "cat")
    wait(desk, 11)
    due_in(desk, -9)
    release(desk)
    desk.credit(0.5)
    desk.run(f"regrade {SET} --apply --jobs 1")
    desk.grade({"ann.ipynb": desk.partial, "dan.ipynb": desk.right})
    assert not held(desk)


def test_a_distant_due_date_holds_nobody_unless_it_has_moved(desk):
    hand_in(desk, "ann")
    due_in(desk, 14)
    hand_in(desk, "bob")
    assert not held(desk)
    due_in(desk, 30)
    hand_in(desk, "bob")  # the same old file, in a folder that was never emptied
    assert held(desk) == {"bob"}


def test_due_dates_that_are_corrected_after_grading_hold_only_the_old_work(desk):
    due_in(desk, -18)
    hand_in(desk, "ann", "bob")
    wait(desk, 18)
    desk.grade({"bob.ipynb": desk.wrong})
    due_in(desk, 0)
    assert held(desk) == {"ann"}


def test_work_with_no_due_date_on_record_is_held_once_a_later_one_draws_near(desk):
    hand_in(desk, "ann", "bob")
    wait(desk, 18)
    desk.grade({"bob.ipynb": desk.wrong})
    due_in(desk, 200)
    assert not held(desk)
    due_in(desk, 0)
    assert held(desk) == {"ann"}


def test_a_much_later_release_holds_old_work(desk):
    hand_in(desk, "ann")
    wait(desk, 13)
    assert not held(desk)
    release(desk)
    assert held(desk) == {"ann"}


def test_a_new_class_holds_every_set_and_what_was_accepted_for_the_last(desk):
    hand_in(desk, "ann")
    wait(desk, 10)
    desk.grade(
        {"ann.py": b"def ridge_closed_form(X, y, lam):\n    return 0"}, "ridge", desk.folder / "r"
    )
    wait(desk, 4)
    hand_in(desk, "bob")
    assert held(desk) == held(desk, "ridge") == {"ann"}
    desk.run(f"review {SET} ann --accept")
    assert not held(desk)
    wait(desk, 18)
    hand_in(desk, "cat")
    assert held(desk) == {"ann", "bob"}
