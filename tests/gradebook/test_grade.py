import csv
import re

import pytest

from ridgeline.batch import grader
from ridgeline.common.errors import UserError
from ridgeline.gradebook.runs import load_result
from ridgeline.gradebook.store import open_gradebook
from support import exam_of, notebook, read_results, solved


def test_outputs_of_a_messy_class(desk):
    long, hostile = "é" * 124 + "xy", "=<script>&\x1b[2J"
    said = desk.grade(
        {
            "right.ipynb": desk.right,
            "Right/deep/hw (1).ipynb": desk.wrong,
            "torn/a.ipynb": desk.right,
            "torn/b.ipynb": desk.wrong,
            "printed.pdf": b"%PDF",
            "zipped.zip": b"PK",
            f"{hostile}.ipynb": b"",
            f"{long}/hw.ipynb": b"{",
            f"{long}z/hw.ipynb": b"{",
        }
    )
    rows = read_results(desk.out)
    assert {name: row["total"] for name, row in rows.items()} == {
        "right": desk.full,
        "Right": desk.full - desk.predict,
        "torn": desk.full,
    } | dict.fromkeys(["printed", "zipped", hostile, long, f"{long}z"])
    assert rows["right"]["questions"] == {
        name: {"points": points, "max_points": points, "outcome": "passed"}
        | {"mistake": None, "mistakes": [], "line": None}
        for name, points in exam_of("least_squares").automatic_points.items()
    }
    assert rows["Right"]["questions"]["predict"]["mistake"]
    assert (rows["zipped"]["status"], rows["zipped"]["questions"]) == ("unreadable", {})
    assert "torn/a.ipynb and torn/b.ipynb" in rows["torn"]["reason"]
    assert rows["torn"]["reason"] in said and "\x1b" not in said

    table = list(csv.DictReader((desk.out / "grades.csv").read_text("utf-8").splitlines()))
    by_name = {row["student"]: row for row in table}
    assert (by_name["Right"]["predict"], by_name["Right"]["status"]) == ("0", "held")
    assert by_name["zipped"]["total"] == ""
    assert not any(name.startswith("=") for name in by_name)

    assert len(list((desk.out / "feedback").iterdir())) == len(rows)
    assert "<script" not in desk.page(hostile)
    assert "not a zero" in desk.page("printed")
    assert "default-src 'none'" in desk.page("right")


def test_hidden_cases_reach_staff_only(desk):
    desk.grade({"ann.ipynb": desk.wrong})
    with open_gradebook(desk.course) as book:
        result = load_result(book, desk.grades()["ann"].submission.run).questions["predict"]
    secret = result.staff_detail.difference
    assert secret != result.example.difference
    assert secret in desk.run("show ann --hidden")
    assert secret not in desk.run("show ann") + desk.page("ann")
    assert result.example.difference in desk.page("ann")


def test_each_folder_has_the_grades_of_the_students_that_were_pointed_at(desk):
    desk.grade({"ann.ipynb": desk.right, "bob.ipynb": desk.right, "cy.ipynb": b""})
    second = desk.folder / "second"
    assert "1 replaced" in desk.grade({"ann.ipynb": desk.wrong}, out=second)
    assert desk.totals(second) == {"ann": desk.full - desk.predict}
    assert desk.grades()["bob"].total == desk.full
    desk.run("override least_squares bob 1 --reason test")
    assert desk.totals() == {"ann": desk.full - desk.predict, "bob": 1, "cy": None}

    (desk.out / "feedback" / "mine.html").write_text(desk.page("ann"))
    (desk.out / "feedback" / "cy.html").write_text("my own words")
    assert "0 were graded now" in desk.grade({"ann.ipynb": desk.right})
    assert desk.totals() == {"ann": desk.full}
    assert {p.stem for p in (desk.out / "feedback").iterdir()} == {"ann", "cy", "mine"}
    desk.run("feedback least_squares --out", second)
    assert desk.totals(second) == {"ann": desk.full, "bob": 1, "cy": None}


def test_an_older_download_does_not_displace_a_later_attempt(desk):
    desk.grade({"HW_ann_attempt_2031-03-05-10-00-00_hw.ipynb": desk.right})
    said = desk.grade({"HW_ann_attempt_2031-03-04-10-00-00_hw.ipynb": b""})
    assert "holds a later attempt" in said
    assert desk.totals() == {"ann": desk.full}


def test_a_grader_fault_has_no_score_and_is_tried_again(desk, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(grader, "grade", lambda *_: 1 / 0)
        assert "The grader failed" in desk.grade({"ann.ipynb": desk.right}, code=1)
    row = read_results(desk.out)["ann"]
    assert (row["status"], row["total"]) == ("grader_fault", None)
    assert not desk.grades()["ann"].final
    desk.grade({"ann.ipynb": desk.right})
    assert desk.totals() == {"ann": desk.full}


def test_half_a_surrogate_pair_in_an_answer_is_stored_and_shown(desk):
    code = "def predict(X, w, b):\n    raise ValueError(chr(0xD800) + '<b>')  # \ud800"
    desk.grade({"ann.ipynb": notebook(*solved(predict=code))})
    assert desk.totals()["ann"] < desk.full
    assert not re.search("ValueError.{0,20}<b>", desk.page("ann"))


def test_bad_arguments_name_the_cause(desk):
    with pytest.raises(UserError, match="no set 'lsq'"):
        desk.grade({"ann.ipynb": b""}, "lsq")
    with pytest.raises(UserError, match="--out"):
        desk.grade({"ann.ipynb": b""}, out=desk.course.settings_file)
    with pytest.raises(UserError, match="Nothing is graded"):
        desk.run("regrade ridge")
