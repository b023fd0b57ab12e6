"""Verdicts change only with `RULES`, since stored runs and students' bundles go by that number."""

import json

import pytest

from checker.verdicts import RECORD, record, verdicts
from ridgeline.checker import RULES


def test_the_verdicts_are_those_recorded_under_this_number():
    recorded = json.loads(RECORD.read_bytes())
    remedy = "Raise RULES if a verdict has changed, and run: python -m tests.checker.verdicts"
    assert verdicts() == recorded["verdicts"], remedy
    assert recorded["rules"] == RULES, remedy


def test_only_a_higher_number_lets_a_recorded_verdict_change(tmp_path):
    path = tmp_path / "verdicts.json"
    record(path, 2, {"old": 1})
    record(path, 2, {"old": 1, "new": 1})
    for rules, found in (2, {"old": 0, "new": 1}), (2, {"new": 1}), (1, {"old": 1, "new": 1}):
        with pytest.raises(SystemExit, match="Raise RULES"):
            record(path, rules, found)
    assert json.loads(path.read_bytes()) == {"rules": 2, "verdicts": {"old": 1, "new": 1}}
    record(path, 3, {"old": 0})
    assert json.loads(path.read_bytes()) == {"rules": 3, "verdicts": {"old": 0}}
