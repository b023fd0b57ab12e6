import csv

import pytest
from bs4 import BeautifulSoup

from exports.platforms import (
    AUTOMATIC,
    CLASS,
    FULL,
    ONE,
    PEOPLE,
    SET,
    TWO,
    WRITTEN,
    Blackboard,
    work,
)

FIRST, SECOND = WRITTEN
blackboard = Blackboard()


@pytest.fixture
def ta(desk):
    ta = desk(blackboard, CLASS, written=True)
    (ta.folder / "roster.xls").write_bytes(blackboard.sheet(PEOPLE))
    ta.run("roster", "roster.xls")
    return ta


def mark(ta, text, status=0):
    (ta.folder / "marks.csv").write_text(text, encoding="utf-8")
    return ta.run("import-marks", SET, "marks.csv", status=status)


def term(ta, *flags):
    ta.run("export", "term", *flags)
    with (ta.folder / "term-grades.csv").open(encoding="utf-8-sig") as file:
        return {row["username"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize(
    "text",
    [
        f"student,{FIRST},{SECOND},{FIRST} comment\nsample_01,0.5,1,Say why.\nsample_02,,,\n",
        f"Marks\n\nStudent ID;{FIRST.upper()};{SECOND};{FIRST}_comment\n1;0,5;1,0;Say why.\n",
        f"login,question,points,comment\nsample_01,{FIRST},.5,Say why.\nSAMPLE_01,{SECOND},1",
    ],
)
def test_marks_reach_the_grade_and_the_feedback(ta, text):
    assert f"Marks saved: 2. Unchanged: 0.\n{FIRST}: 2 still to mark" in mark(ta, text)
    assert "Marks saved: 0. Unchanged: 2." in mark(ta, text)
    assert term(ta)[ONE.login][SET] == f"{AUTOMATIC + 1.5:g}"
    assert "Say why." in (ta.folder / "graded/feedback/sample_01.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "text",
    [
        f"student,{FIRST},{FIRST} comment\nsample_01,1,\nsample_02,,Say why.\nsample_03,,\n",
        f"student,question,points,comment\nsample_01,{FIRST},1,\nsample_02,{FIRST},,Say why.\n",
    ],
)
def test_a_comment_with_no_points_is_listed_as_not_saved(ta, text):
    said = mark(ta, text)
    assert "Marks saved: 1." in said
    assert f"no points beside them (1):\n  marks.csv, line 3: {FIRST}\n" in said


@pytest.mark.parametrize(
    ("last_row", "cause"),
    [
        (f",Sample One,{FIRST},1", "could be 'sample_01' or 'sample_02'"),
        (f"sample_99,,{FIRST},1", "nobody in the gradebook"),
        (f",,{FIRST},1", "nobody in the gradebook"),
        (f"sample_02,Sample Twö,{FIRST},99", "from 0 to"),
        (f"sample_01,,{FIRST},good", "cannot have 'good' points"),
        ("sample_01,,r_squared,1", "no written question 'r_squared'"),
        (f"sample_03,,{FIRST},0", "differently from line 2"),
    ],
)
def test_one_bad_row_saves_nothing(ta, last_row, cause):
    good = f"student,name,question,points\n{TWO.login},,{FIRST},1\n"
    said = mark(ta, good + last_row, status=2)
    assert "line 3" in said and cause in said
    assert "Marks saved: 1." in mark(ta, good)


def test_marks_follow_the_work_when_a_link_is_cleared(ta):
    (ta.folder / "late.ipynb").write_bytes(work("Late."))
    ta.run("grade", SET, "late.ipynb", "--out", "more")
    ta.run("link", "sample_05", "late")
    assert "Marks saved: 2." in mark(ta, f"student,{FIRST},{SECOND}\nlate,1,1\n")
    assert term(ta)["sample_05"][SET] == f"{AUTOMATIC + 2:g}"
    ta.run("link", "sample_05", "late", "--clear")
    rows = term(ta)
    assert (rows["sample_05"][SET], rows[""][SET]) == ("missing", f"{AUTOMATIC + 2:g}")


def test_marks_find_a_student_by_an_earlier_name_for_their_work(ta):
    for name in ("first", "second"):
        (ta.folder / f"{name}.py").write_bytes(b"")
        ta.run("grade", SET, f"{name}.py", "--out", "more")
        ta.run("link", "sample_05", name)
    assert "Marks saved: 1." in mark(ta, f"student,{FIRST}\nfirst,1\n")


def test_the_term_sums_only_what_is_settled(ta):
    mark(ta, f"student,{FIRST},{SECOND}\nsample_01,0,0\n")
    ta.run("excuse", SET, "sample_02")
    rows = term(ta)
    assert [(row[SET], row["total"], row["possible"]) for row in rows.values()] == [
        (f"{AUTOMATIC:g}", f"{AUTOMATIC:g}", f"{FULL:g}"),
        ("excused", "", "0"),
        ("", "", f"{FULL:g}"),
        ("", "", f"{FULL:g}"),
        ("missing", "0", f"{FULL:g}"),
    ]
    assert "not marked yet" in rows[TWO.login]["notes"]
    ta.run("override", SET, TWO.login, FULL / 2, "--reason", "Agreed.")
    rows = term(ta, "--automatic")
    assert rows[ONE.login]["percent"] == "100"
    assert [float(rows[TWO.login][each]) for each in (SET, "possible")] == [
        AUTOMATIC / 2,
        AUTOMATIC,
    ]


def test_a_name_is_no_formula_in_the_term_csv(ta):
    (ta.folder / "roster.csv").write_text("username,name\nsample_01,=1+1\n")
    ta.run("roster", "roster.csv")
    assert term(ta)[ONE.login]["name"] == "'=1+1"


def test_the_report_counts_the_answers_that_are_still_to_mark(ta):
    def counts():
        ta.run("report", SET)
        page = BeautifulSoup((ta.folder / f"{SET}-report.html").read_bytes(), "html.parser")
        return page.select_one("#mistakes h3").text

    mark(ta, f"student,{FIRST}\nsample_01,1\n")
    assert counts() == f"{FIRST} 1 marked, 0 blank, 2 still to mark"
    ta.run("excuse", SET, "sample_02")
    assert counts() == f"{FIRST} 1 marked, 0 blank, 1 still to mark"
    ta.run("override", SET, "sample_03", 1, "--question", FIRST, "--reason", "Said in class.")
    assert counts() == f"{FIRST} 1 marked, 0 blank, 0 still to mark"
