"""Every number in a lesson's prose is computed again. `course.prose` says how to add one."""

import importlib

import pytest

from course.prose import GIVEN, Lesson, complaints
from support import SETS


@pytest.mark.parametrize("name", SETS)
def test_the_numbers_in_the_prose_are_right(name):
    lesson = Lesson(name)
    claims = importlib.import_module(f"course.numbers.{name}").claims(lesson)
    found = complaints(lesson.prose, claims)
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("printed", "right", "wrong"),
    [
        ("0.997", 0.9974, 0.9976),
        ("$-5.23$", -5.226, 5.23),
        ("−4", -4.4, -4.6),
        ("95%", 0.947, 0.94),
        ("20,000", 20_000, 20_001),
        ("$20{,}000$", 20_000, 20),
        ("about 3200", 3170, 3140),
        (r"$3.1 \times 10^{-4}$", 3.14e-4, 3.2e-4),
        ("$10^{16}$", 2e16, 1e15),
        ("Eleven", 11, 10),
        ("degree-9", 9, -9),
        ("$w = 2$", 2, 3),
    ],
)
def test_a_number_is_held_to_its_printed_precision(printed, right, wrong):
    prose, quotation = f"It is\n{printed}.", f"is {printed}"
    assert complaints(prose, [(quotation, right)]) == []
    assert "is computed as" in complaints(prose, [(quotation, wrong)])[0]
    assert "no quotation covers" in complaints(prose, [])[0]


def test_only_claims_need_a_quotation():
    prose = (
        "## 3. The L2 norm\n\n*Time:* 90 minutes,\nor 120.\n\n4. See section 6.2, `range(50)` and "
        r"Hoerl (1970). Between 0 and 1, $\frac{1}{2m} x_3^4 + 2\lambda$ is small."
    )
    assert complaints(prose, []) == []
    assert len(complaints(prose + " Add 100 to $5x$.", [])) == 2


def test_a_quotation_must_match_the_prose():
    prose = "Add 100, and get 7 and 8."
    assert complaints(prose, [(prose, GIVEN, [7, 8])]) == []
    assert "2 values" in complaints(prose, [(prose, 7, 8)])[0]
    assert "not in the lesson" in complaints(prose, [("get 9", 9)])[0]
