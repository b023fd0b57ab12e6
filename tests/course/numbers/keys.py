"""Holds the short answers' keys and listed wrong values to what the data give."""

import pytest

from ridgeline.checker.exam.model import ShortAnswer


def keys_of(questions):
    """Those that are the same for every student."""
    return {q.name: q.answer for q in questions if isinstance(q, ShortAnswer) and q.answer}


def check_wrong(questions, **computed):
    """Each question's wrong values, in the order in which it lists them."""
    for name, values in computed.items():
        (question,) = (each for each in questions if each.name == name)
        assert list(question.wrong) == pytest.approx(list(values), abs=question.within / 5), name
