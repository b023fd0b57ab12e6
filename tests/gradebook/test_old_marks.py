"""A CSV's mark is never given to an answer that its writer has not seen."""

import os
import shutil

import pytest

from support import notebook, prose, solved

SET, WRITTEN = "least_squares", "why_disp_fades"


def hand_in(desk, text, **replacements):
    desk.grade({"ann.ipynb": notebook(*solved(**replacements), *prose(**{WRITTEN: text}))})


def give(desk, points):
    path = desk.download({"m.csv": f"student,{WRITTEN}\nann,{points}\n".encode()}) / "m.csv"
    return desk.run(f"import-marks {SET}", path)


def copy_grades(desk, typed=None):
    header, row = (desk.out / "grades.csv").read_text().splitlines()
    cells = dict(zip(header.split(","), row.split(","))) | ({WRITTEN: typed} if typed else {})
    (desk.folder / "copy.csv").write_text(f"{header}\n{','.join(cells.values())}\n")
    return desk.folder / "copy.csv"


def points(desk):
    return desk.grades()["ann"].questions[WRITTEN].points


@pytest.mark.parametrize(("first", "mark"), [("", None), ("A draft.", 1)])
def test_what_grades_csv_showed_for_an_earlier_answer_is_not_applied(desk, first, mark):
    hand_in(desk, first)
    if mark:
        give(desk, mark)
    copy = copy_grades(desk)
    hand_in(desk, "A new answer.")
    mailed = shutil.copyfile(copy, desk.folder / "mailed.csv")  # so its time tells nothing
    assert f"ann: {WRITTEN}" in desk.run(f"import-marks {SET}", mailed)
    assert points(desk) is None
    assert "Marks saved: 1." in give(desk, mark or 0)


def test_an_old_copy_does_not_take_back_a_later_mark(desk):
    hand_in(desk, "An answer.")
    give(desk, 1)
    copy = copy_grades(desk)
    give(desk, 2)
    desk.run(f"import-marks {SET}", copy)
    assert points(desk) == 2


@pytest.mark.parametrize("sign", ["its time", "its other marks"])
def test_a_mark_typed_before_a_resubmission_is_not_applied(desk, sign):
    wrong = {"predict": "def predict(X, w, b): return X @ w"} if sign == "its other marks" else {}
    hand_in(desk, "A draft.", **wrong)
    copy = copy_grades(desk, typed="1")
    hand_in(desk, "A new answer.")
    os.utime(copy, None if wrong else (0, 0))
    desk.run(f"import-marks {SET}", copy)
    assert points(desk) is None
    desk.run(f"import-marks {SET}", copy_grades(desk, typed="1"))
    assert points(desk) == 1
