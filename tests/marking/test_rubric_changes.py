"""What an author's change to a rubric, and this release's rules, do to marks already given."""

import dataclasses
from pathlib import Path

import msgspec
import pytest

from marking.samples import FIRST, SET, give, points
from ridgeline.gradebook.database import Database
from ridgeline.gradebook.marking.log import Edit, MarkingLog, RubricChoice, RubricItem
from ridgeline.gradebook.marking.rubric import Hold, Rubric
from ridgeline.gradebook.marking.set_rubric import follow_set
from ridgeline.marking.gradebook_store import GradebookStore
from support import exam_of

BEND, CURE = "Sees the bend in the plot.", "Suggests a square as the cure."


@pytest.fixture
def log():
    database = Database(Path(":memory:"))
    database.run_script("CREATE TABLE marking_entries (set_name, id, entry)")
    log = MarkingLog(database, SET)
    follow_set(log, "q", {BEND: 1, CURE: 2})
    yield log
    database.db.close()


def outcome(log, group, most=3):
    version = Rubric(log, "q", most).standing(group)
    return version.hold or version.points


@pytest.mark.parametrize(
    ("rubric", "ticked", "number"),
    [
        ({CURE: 2, BEND: 1}, 1, 1.5),
        ({"Suggests a log as the cure.": 2, "Sees the curve in the plot.": 1}, 1, 1.5),
        ({"Shape.": 1, "Remedy.": 2}, 1, 1.5),
        ({"Shape.": 2, CURE: 4}, 2, 3),
        ({BEND: 2, CURE: 1}, 2, 1.5),
        ({BEND: 2, CURE: 2}, 2, Hold.RUBRIC),
        ({"Sees the curve in the plot.": 1}, 1, Hold.RUBRIC),
        ({CURE: 2}, Hold.ITEM, Hold.RUBRIC),
        ({BEND: 1, CURE: 1, "Names the cars.": 1}, Hold.RUBRIC, Hold.RUBRIC),
    ],
)
def test_marks_follow_an_authors_change_or_wait_for_a_marker(log, rubric, ticked, number):
    log.write("q", "ticked", RubricChoice((log.item_ids("q")[0],)), "first")
    log.write("q", "number", RubricChoice(extra=1.5), "first")
    follow_set(log, "q", rubric)
    assert not follow_set(log, "q", rubric)
    most = sum(rubric.values())
    assert (outcome(log, "ticked", most), outcome(log, "number", most)) == (ticked, number)
    items = Rubric(log, "q", most).items.values()
    assert {each.comment: each.points for each in items if not each.removed} == rubric
    log.write("q", "number", RubricChoice(extra=1), "first")
    assert outcome(log, "number", most) == 1


def test_a_wording_that_comes_back_is_a_new_item_and_a_markers_edit_is_kept(log):
    bend, cure = log.item_ids("q")
    log.write("q", cure, RubricItem(1.5, CURE), "first")
    follow_set(log, "q", {"Shape.": 1, CURE: 2})
    follow_set(log, "q", {"Shape.": 1, CURE: 2, BEND: 1})
    items = Rubric(log, "q", 4).items
    assert (len(items), items[bend].comment, items[cure].points) == (3, "Shape.", 1.5)


def test_what_version_1_stored_keeps_its_points(log):
    def stored(subject, value):
        edit = msgspec.to_builtins(
            log.new_edit("q", subject, value, log.head_ids("q", subject), "a")
        )
        del edit["format"], edit["revision"]
        log.add([msgspec.convert(edit, Edit)])

    bend, cure = log.item_ids("q")
    stored("long", RubricItem(-1, "Too long."))
    stored(cure, RubricItem(2, CURE, removed=True))
    for choice, then, now in [
        (RubricChoice(("long",)), 0, None),
        (RubricChoice(extra=-0.25), 0, None),
        (RubricChoice((bend,), extra=2), 3, 3),
        (RubricChoice((cure,)), 2, Hold.ITEM),
        (RubricChoice(comment="Later."), None, None),
    ]:
        stored("answer", choice)
        assert outcome(log, "answer") == then
        log.write("q", "answer", choice, "a")
        assert outcome(log, "answer") == now


def test_opening_the_page_does_not_bring_in_a_newer_rubric(office):
    with office.api() as api:
        give(api, "sample_01", 1)
        exam, written = exam_of(SET), exam_of(SET).written[FIRST]
        doubled = dataclasses.replace(written, rubric=dict.fromkeys(written.rubric, 2))
        exam = dataclasses.replace(exam, written=exam.written | {FIRST: doubled})
        store = GradebookStore(api.store.book, exam, lambda _: None, names=False)
        with store.current():
            assert store.rubric_is_behind(store.questions[FIRST])
    assert points(office, "sample_01") == 1
