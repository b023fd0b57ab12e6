"""Weights, drops and slip days, across the sets of a term."""

import csv

import pytest

from ridgeline.common.errors import UserError

SET = "least_squares"


def term(desk, *columns):
    desk.run("export term --out", desk.folder / "term.csv")
    with (desk.folder / "term.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: [row[each] for each in columns] for row in csv.DictReader(file)}


def test_sets_are_weighted_and_an_excusal_uses_up_no_drop(desk):
    weights = f"written = false\n[sets.{SET}]\nweight = 30\n"
    desk.settings(weights)
    desk.grade({"a.ipynb": desk.right, "b.ipynb": desk.right, "c.ipynb": desk.right})
    desk.grade({"c.ipynb": b""}, "ridge", desk.folder / "ridge")
    desk.run(f"override {SET} b {desk.full / 2} --reason Half")
    desk.run("excuse ridge b")
    with pytest.raises(UserError, match="but not ridge"):
        term(desk)
    desk.settings(f"{weights}[term]\nweight = 10")
    assert term(desk, "total", "possible", "percent") == {
        "a": ["30", "40", "75"],
        "b": ["15", "30", "50"],
        "c": ["", "40", ""],
    }
    desk.settings(f"{weights}[term]\nweight = 10\ndrop_lowest = 1")
    assert term(desk, "percent", "dropped") == {
        "a": ["100", "ridge"],
        "b": ["50", ""],
        "c": ["", ""],
    }
    desk.settings(f"{weights}[term]\nweight = 0")
    assert term(desk, "percent")["c"] == ["100"]


def test_a_groups_folder_has_a_row_only_until_its_members_are_known(desk):
    desk.grade({"Red_5_assignsubmission_file/hw.py": b""})
    header = "Identifier,Full name,Email address,Group,Grade,Last modified (grade)\n"
    desk.roster(f"{header}Participant 7,Sample One,a@example.edu,Blue,,\n", "--set", SET)
    assert len(term(desk)) == 2
    desk.run("link a@example.edu Red_5")
    desk.run(f"feedback {SET} --out", desk.folder / "pages")
    assert list(desk.totals(desk.folder / "pages")) == list(term(desk)) == ["a@example.edu"]
    desk.run("link a@example.edu Red_5 --clear")
    desk.roster(f"{header}Participant 7,Sample One,a@example.edu,Red,,\n", "--set", SET)
    assert list(term(desk)) == ["a@example.edu"]


def test_slip_days_are_shown_as_used_and_left(desk):
    late = "[late]\npercent_per_day = 10\nslip_days = 3"
    desk.settings(f'timezone = "UTC"\n{late}\n[sets.{SET}]\ndue = 2031-03-04')
    desk.grade(dict.fromkeys(["a_LATE_1_7_hw.ipynb", "b_LATE_2_8_hw.ipynb", "c_3_9_hw.ipynb"], b""))
    desk.grade({"a_LATE_1_10_hw.ipynb": b""}, "ridge", desk.folder / "ridge")
    desk.run(f"days-late {SET} a_1 2")
    assert "2 slip days used, 1 left, until the days late in ridge" in desk.run("show a_1")
    desk.run("days-late ridge a_1 5")
    assert "3 slip days used, 0 left\n" in desk.run("roster")
    found = term(desk, "slip_days_used", "slip_days_left")
    assert found == {"a_1": ["3", "0"], "b_2": ["", ""], "c_3": ["0", "3"]}
