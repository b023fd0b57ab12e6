"""Every suite's properties hold of the reference, and the suites are as large as promised."""

from collections import Counter
from functools import cache, partial

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ridgeline.course.paths import Course
from ridgeline.freeze.draw import identity, is_valid, plain_arguments
from ridgeline.freeze.properties import Reference, apply_property
from ridgeline.freeze.suite import load_suite
from support import CHECKOUT, SETS, exam_of

ITERATIVE_FITS = {"ridge_gradient_descent", "lasso_coordinate_descent", "elastic_net"}


@cache
def suite_of(set_name):
    return load_suite(Course(CHECKOUT).problem_set(set_name))


every_question = pytest.mark.parametrize(
    ("set_name", "name"), [(each, name) for each in SETS for name in suite_of(each).questions]
)


@every_question
def test_properties_hold_of_the_reference(set_name, name):
    question = suite_of(set_name).questions[name]
    reference, applied = Reference(question), Counter()

    def check(drawn):
        arguments = plain_arguments(question, drawn)
        assume(is_valid(question, arguments))
        for claim in question.properties:
            verdict, calls = apply_property(
                reference, claim, arguments, may_call=partial(is_valid, question)
            )
            assert verdict is not False, f"{claim.__name__} is false"
            applied[claim] += bool(verdict and calls)

    def run(strategy, count):
        settings(max_examples=count)(given(strategy)(check))()

    def unapplied():
        return [claim.__name__ for claim in question.properties if not applied[claim]]

    run(question.inputs, 15)
    if question.small is not None:
        run(question.small, 5)
    # Freezing tries every edge. Here they serve the properties that apply to special inputs only.
    for edge in question.edges.values():
        if unapplied():
            run(st.just(edge) if isinstance(edge, tuple) else edge, 3)

    assert question.properties
    assert unapplied() == []


@every_question
def test_there_are_enough_different_cases(set_name, name):
    function = exam_of(set_name).functions[name]
    for frozen in (function.public, function.hidden):
        different = {identity(case.arguments) for case in frozen.cases}
        assert len(different) >= (20 if name in ITERATIVE_FITS else 50)


def test_there_are_thirty_five_functions():
    assert sum(len(suite_of(each).questions) for each in SETS) == 35


def test_there_are_enough_named_mistakes():
    named = {(mistake.of, mistake.name) for each in SETS for mistake in suite_of(each).mistakes}
    assert len(named) >= 150
    assert {function for function, _ in named} == {q for s in SETS for q in suite_of(s).code}
