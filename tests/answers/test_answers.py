"""Answers in many styles, right and wrong, each graded as a submission of its own."""

import tomllib
from pathlib import Path

import pytest

ANSWERS = [
    (path.stem, answer)
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for answer in tomllib.loads(path.read_text(encoding="utf-8"))["answer"]
]


def labelled(right):
    return [
        pytest.param(set_name, answer, id=f"{answer['function']}: {answer['note']}")
        for set_name, answer in ANSWERS
        if answer["right"] is right
    ]


@pytest.mark.parametrize(("set_name", "answer"), labelled(right=True))
def test_a_right_answer_passes(grade, set_name, answer):
    question = grade([answer["code"]], set_name).questions[answer["function"]]
    assert question.outcome == "passed", question.message


@pytest.mark.parametrize(("set_name", "answer"), labelled(right=False))
def test_a_wrong_answer_loses_points_and_is_told_why(grade, set_name, answer):
    question = grade([answer["code"]], set_name).questions[answer["function"]]
    assert question.outcome in ("wrong", "crashed"), question.message
    assert question.points < question.max_points
    if "credit" in answer:
        assert question.points == answer["credit"] * question.max_points
    if "mistake" in answer:
        assert question.mistake == answer["mistake"], question.hint
