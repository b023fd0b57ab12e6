"""Extensions, excusals and days late, from a sheet."""

import pytest

from ridgeline.common.errors import UserError

SET = "least_squares"


def load(desk, command, text):
    return desk.run(f"{command} {SET} --sheet", desk.download({"s.csv": text.encode()}) / "s.csv")


def days(desk):
    return [each.late.days for each in desk.grades().values()]


@pytest.fixture
def late(desk):
    desk.settings(f'timezone = "UTC"\n[late]\npercent_per_day = 10\n[sets.{SET}]\ndue = 2031-03-04')
    names = ["a_LATE_1_7_hw.ipynb", "b_LATE_2_8_hw.ipynb", "c_LATE_3_9_hw.ipynb"]
    assert "--sheet FILE" in desk.grade(dict.fromkeys(names, desk.right))
    return desk


def test_each_kind_is_loaded_and_undone_as_one(late):
    sheet = "Late work\n\nID;Days late;Set\n1;4;\n2;4,2;Least squares\n3;;\n3;9;ridge\n"
    assert "Saved: 2." in load(late, "days-late", sheet)
    assert days(late) == [4, 5, None]
    load(late, "extend", "student,days,until,reason\na_1,1 day,,Ill\nb_2,,7 March 2031,\n")
    assert days(late) == [3, 2, None] and "(Ill)" in late.run("show a_1")
    load(late, "excuse", "student,excused\na_1,no\nc_3,Yes\n")
    assert days(late) == [3, 2, 0]
    late.run("undo")
    late.run("undo")
    assert days(late) == [4, 5, None]

    late.grade({"a_LATE_1_10_hw.ipynb": late.wrong})
    assert "Not applied" in load(late, "days-late", sheet)
    assert days(late) == [None, 5, None]


def test_a_wrong_row_is_named_and_nothing_is_saved(late):
    for command, header, row, cause in [
        ("days-late", "days", "nobody,1", "is nobody"),
        ("days-late", "days", "b_2,soon", "not a number"),
        ("days-late", "days", "b_2,-1", "0 to 1000"),
        ("days-late", "days", "1,2", "differs from .*line 2"),
        ("days-late", "days,set", "b_2,1,rigde", "rigde"),
        ("extend", "days,until", "b_2,,03/04/2031", "which is the day"),
        ("extend", "days,until", "b_2,,2031-01-01", "before the set's due date"),
        ("extend", "days,until", "b_2,1,2031-04-01", "both"),
        ("excuse", "excused", "b_2,maybe", "neither yes nor no"),
        ("excuse", "note", "A Sample Of Names", "is nobody"),
    ]:
        with pytest.raises(UserError, match=f"line 3: .*{cause}.*Nothing was saved"):
            load(late, command, f"student,{header}\na_1,1\n{row}\n")
    assert days(late) == [None, None, None]
