"""How a short answer is read, checked for its form, and explained when it is wrong."""

from dataclasses import replace

import pytest

from ridgeline.authoring import choice, number
from ridgeline.checker.exam.file import dump_exam, encoded, load_exam
from ridgeline.checker.scoring.short_answers import ambiguity, score_short_answer
from ridgeline.checker.worker.namespace import read_value
from ridgeline.common.errors import UserError
from support import exam_of


def asked(answer, within=0.006, **more):
    return number("x", points=1, prompt="?", answer=answer, within=within, **more)


def letters(**more):
    return choice("x", points=1, prompt="?", options=list("abcd"), answer="d", **more)


def score(question, value):
    return score_short_answer(question, read_value(value))


def shipped(question):
    return replace(exam_of("least_squares"), short_answers={"x": question}).for_students()


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        *((each, -17.4) for each in ("−17.4", "–17,4", " - 17.4 ", "-17.4.", "R² ≈ -17.4")),
        *((each, 13400.5) for each in ("13,400.5", "13.400,5", "13 400,5", "1.34005e4")),
        ("λ = 10", 10),
        ("$0,125$", 0.125),
        (".5", 0.5),
        ("1.250", 1.25),
        ("1,234,567", 1234567),
    ],
)
def test_a_number_with_one_plain_reading_is_read(text, answer):
    assert score(asked(answer), text).outcome == "passed"


@pytest.mark.parametrize("text", ["1 or 2", "1, 2", "1-2", "1,2,3", ".", "nan", "1e999", "not 1"])
def test_other_text_is_no_number(text):
    assert "should be one number" in score(asked(1), text).message


@pytest.mark.parametrize("text", ["d)", "(D)", "d.", "'d'", "Option d", "d) it doubles", "[d]"])
def test_a_choice_is_read(text):
    assert score(letters(), text).outcome == "passed"


@pytest.mark.parametrize(
    ("question", "text", "held"),
    [
        (asked(13400), "13,400", True),
        (asked(0.45), "45%", True),
        (asked(7), "13,400", False),
        (letters(), "d) or b)", True),
        (letters(), "not d", False),
    ],
)
def test_two_readings_earn_nothing_and_are_held_if_one_is_right(question, text, held):
    assert score(question, text).points == 0
    assert bool(ambiguity(question, read_value(text))) == held


def test_the_decimals_asked_for_settle_a_reading():
    assert score(asked(13400, 1, decimals=0), "13,400").outcome == "passed"


@pytest.mark.parametrize("typed", ["−17.4", "-17,4", "-17,4  # as asked"])
def test_a_number_is_read_as_it_is_typed_in_code(grade, typed):
    result = grade(["def predict(X, w, b): return 0", f"answer_heavy_r_squared = {typed}"])
    assert result.questions["answer_heavy_r_squared"].outcome == "passed"


@pytest.mark.parametrize(
    ("value", "mistake"),
    [
        (4.4, "too_few_decimals"),
        ("4", "too_few_decimals"),
        (-4.45, "wrong_sign"),
        (444.85, "percentage"),
        (8.9, "constant_factor"),
        (7.86, "answered_7.8612"),
        (4.5, None),
        (0, None),
    ],
)
def test_a_wrong_number_gets_a_true_reason_or_none(value, mistake):
    result = score(asked(4.4485, wrong={7.8612: "That is for λ = 1."}), value)
    assert (result.points, result.mistake, bool(result.hint)) == (0, mistake, bool(mistake))


def test_a_wrong_choice_gets_the_authors_reason():
    assert score(letters(wrong={"a": "Look again."}), "A)").hint == "Look again."


def test_the_students_copy_tests_the_form_and_holds_nothing_of_the_key():
    one = asked(4.4485, decimals=2, wrong={7.86: "That is for λ = 1."})
    assert encoded(shipped(one)) == encoded(shipped(asked(9.1, 0.1, decimals=2)))
    question = shipped(one).short_answers["x"]
    assert [score(question, v).outcome for v in ("4.4", "4.40", 4.448)] == [
        "wrong",
        "passed",
        "passed",
    ]
    assert "asks for 2 decimals" in score(question, 4.4).message
    assert score(asked(4.4, decimals=2), "4.4").points == 1


def test_the_new_fields_are_stored():
    questions = {"x": asked(1, decimals=2, wrong={2: "No."}), "y": letters(wrong={"a": "No."})}
    exam = replace(exam_of("least_squares"), functions={}, short_answers=questions)
    assert load_exam(dump_exam(exam)).short_answers == questions


@pytest.mark.parametrize(
    ("declare", "remedy"),
    [
        (lambda: asked(4.4485, decimals=1), "raise within or decimals"),
        (lambda: asked(1, decimals=1.5), "whole number"),
        (lambda: asked(1, wrong={1.001: "No."}), "marked wrong"),
        (lambda: asked(1, wrong=[2]), "a dict"),
        (lambda: asked(1, wrong={2: ""}), "a reason"),
        (lambda: letters(wrong={"d": "No."}), "other than the answer"),
    ],
)
def test_an_authors_slip_is_named(declare, remedy):
    with pytest.raises(UserError, match=remedy):
        declare()
