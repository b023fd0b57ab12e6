"""Credit for a flawed question, or dropping it, holds for the whole class."""

import pytest

from ridgeline.common.errors import UserError

SET = "least_squares"
FLAW = f"override {SET} --everyone --question predict --reason 'A wrong hint.'"


def test_credit_reaches_later_work_but_not_missing_or_unreadable_work(desk):
    desk.settings("written = false")
    desk.roster("student\nann\nbob\ncat\ndan\neve\n")
    desk.grade({"ann.ipynb": desk.wrong, "eve.ipynb": desk.wrong})
    desk.run(f"override {SET} eve 0 --question predict --reason Copied")
    assert "eve" in desk.run(FLAW)
    assert desk.totals()["ann"] == desk.full
    assert "full credit for predict: A wrong hint." in desk.page("ann")
    desk.run("undo")
    assert desk.totals()["ann"] == desk.full - desk.predict
    desk.run("undo --redo")
    desk.grade({"bob.ipynb": desk.wrong, "cat.ipynb": b"\0\1"})
    totals = [each.total for each in desk.grades().values()]
    assert totals == [desk.full, desk.full, None, None, desk.full - desk.predict]


def test_a_dropped_question_leaves_the_maximum_and_holds_an_overridden_total(desk):
    desk.settings("written = false")
    desk.grade({"a_1_7_hw.ipynb": desk.wrong, "b_2_8_hw.ipynb": desk.right})
    desk.run(f"override {SET} b_2 {desk.full} --reason Fine")
    desk.run(f"{FLAW} --drop")
    left, (a, b) = desk.full - desk.predict, desk.grades().values()
    assert (a.total, a.max_points, a.final, b.final) == (left, left, True, False)
    assert "predict is dropped" in desk.page("a_1")

    sheet = desk.folder / "sheet.csv"
    sheet.write_text(f"Student,ID,Section,{SET} (5)\nPoints Possible,,,{desk.full}\nA,1,S,\n")
    with pytest.raises(UserError, match=f"grades are out of {left:g}"):
        desk.run(f"export canvas {SET}", sheet)
    desk.run(f"{FLAW} --clear")
    assert all(g.max_points == desk.full and g.final for g in desk.grades().values())
    for wrong, cause in ("--clear", "no such"), ("a_1", "give neither"), ("--question x", "'x'"):
        with pytest.raises(UserError, match=cause):
            desk.run(f"{FLAW} {wrong}")
