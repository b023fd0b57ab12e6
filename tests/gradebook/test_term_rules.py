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
