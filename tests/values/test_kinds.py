"""What a solution's annotations decide, and what its author is told."""

import numpy as np
import pandas as pd
import pytest

from ridgeline.audit.findings import Findings
from ridgeline.audit.parameters import check_parameters
from ridgeline.authoring import question
from ridgeline.checker.worker.encoding import encode
from ridgeline.common.errors import UserError
from ridgeline.freeze.build import _freeze_question
from ridgeline.freeze.draw import plain_arguments
from ridgeline.freeze.kinds import needs_structure, sorts_rows
from ridgeline.freeze.properties import Reference
from ridgeline.freeze.suite import Suite


def asked(signature):
    names = {"np": np, "pd": pd}
    exec(f"def f{signature}:\n    'A docstring.'", names)
    return question(names["f"], points=1, edges={"one": (1,)})


@pytest.mark.parametrize(
    ("annotation", "result", "structured"),
    [
        ("", (np.ones(2), 1.0), False),
        ("", [[1, 2], [3]], False),
        ("-> float", 1e9, False),
        ("-> int", 3, False),
        ("-> list[int]", [1, 2], False),
        ("-> list[np.ndarray]", [np.ones(2)], False),
        ("-> tuple[np.ndarray, float]", (np.ones(2), 1.0), False),
        ("-> np.ndarray", pd.Series([1.0]), False),
        ("", {"a": 1.0}, True),
        ("", (1.0, pd.DataFrame({"a": [1.0]})), True),
        ("-> int", 10**6, True),
        ("-> bool", True, True),
        ("-> list[int]", [], True),
        ("-> 'list[list[int]]'", [[1]], True),
        ("-> float | None", 1.0, True),
        ("-> np.ndarray", np.array(["a"]), True),
    ],
)
def test_which_results_are_matched_by_structure(annotation, result, structured):
    assert needs_structure(asked(f"(x) {annotation}"), (1,), result) == structured


@pytest.mark.parametrize(("result", "structured"), [(1.5, False), (3, True), ([1.5], True)])
def test_in_a_question_on_lists_only_floats_are_read_by_position(result, structured):
    assert needs_structure(asked("(x: list)"), (encode([1]),), result) == structured


@pytest.mark.parametrize(
    ("annotation", "given", "passed"),
    [
        ("", [1, 2], np.array([1, 2])),
        (": np.ndarray", ["a"], np.array(["a"])),
        (": list[int]", np.array([1, 2]), [1, 2]),
        (": tuple", [1, "a"], (1, "a")),
        (": set[int] | None", [1], {1}),
        (": dict[str, list]", {"a": []}, {"a": []}),
    ],
)
def test_how_an_argument_is_passed(annotation, given, passed):
    (kept,) = plain_arguments(asked(f"(x{annotation})"), (given,))
    assert repr(kept if isinstance(kept, np.ndarray) else kept.decode()) == repr(passed)


@pytest.mark.parametrize(
    ("annotation", "given", "said"),
    [
        ("", pd.DataFrame({"a": ["b"]}), "x of f is a pd.DataFrame.*write `x: pd.DataFrame`"),
        ("", [[1], []], "x of f is a list.*write `x: list`"),
        (": pd.DataFrame", np.eye(2), "is a ndarray, but its annotation says DataFrame"),
        (": list", [len], "holds a value of type builtin_function"),
    ],
)
def test_an_argument_that_cannot_be_passed_is_named(annotation, given, said):
    with pytest.raises(UserError, match=said):
        plain_arguments(asked(f"(x{annotation})"), (given,))


def test_the_order_of_rows_counts_if_the_solution_sorts_them():
    assert sorts_rows(lambda frame: frame.sort_values("a"))
    assert not sorts_rows(lambda frame: frame.groupby("a").sum())


def classify(score, threshold=0.5):
    """Give 1 if the score is above the threshold, and else 0."""
    return int(score > threshold)


def settle(score, tol=1e-9):
    """Give the score, to within tol. Keep the default of tol."""
    return score


@pytest.mark.parametrize(
    ("solution", "last", "noticed"),
    [
        (classify, (0.9,), True),
        (classify, (0.9, 0.5), True),
        (classify, (0.9, 0.95), False),
        (settle, (0.9,), False),
    ],
)
def test_the_audit_notices_a_parameter_that_no_case_varies(solution, last, noticed):
    spec = question(solution, points=1, edges={"low": (0.1,), "high": last})
    frozen = _freeze_question(Suite({spec.name: spec}, [], {}, {}), Reference(spec), "seed", {})
    check_parameters(frozen, spec, findings := Findings())
    faults = [each.fault for each in findings.complaints]
    assert faults == ["no case of classify varies threshold, so an answer may ignore it."] * noticed
