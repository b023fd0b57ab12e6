"""Slips that no set names, and that none of the collected answers happens to make."""

import pytest


@pytest.mark.parametrize(
    ("slip", "mistake"),
    [
        ("out[:-1] = 0", "last_entry_only"),
        ("out[0] = 0", "first_entry_skipped"),
        ("out[-1] = 0", "last_entry_skipped"),
        ("out = abs(out)", "sign_lost"),
        ("out = out[: len(out) / 1]", "integer_needed"),
        ("out = out or 0", "array_as_condition"),
        ("out = 1 / 0", "division_by_zero"),
    ],
)
def test_a_slip_is_named(grade, slip, mistake):
    code = f"def predict(X, w, b):\n    out = X @ w + b\n    {slip}\n    return out"
    assert grade([code]).questions["predict"].mistake == mistake


def test_a_number_made_positive_has_lost_its_sign(grade):
    code = "def r_squared(y, f):\n    return abs(1 - ((y - f) ** 2).mean() / y.var())"
    assert grade([code]).questions["r_squared"].mistake == "sign_lost"
