"""Values survive their encoding, match as they should, and cannot be forged."""

import json
from collections import Counter
from datetime import date, timedelta
from itertools import count

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from ridgeline.checker.scoring.literal import literal
from ridgeline.checker.scoring.structure import Mismatch, paired
from ridgeline.checker.worker.calls import Reply, call_all
from ridgeline.checker.worker.encoding import Unsupported, encode
from ridgeline.checker.worker.values import flatten

FRAME = pd.DataFrame({"n": [1, 2], "x": [0.5, np.nan], "s": ["a", None]}, index=["p", "q"])
TABLES = [
    FRAME,
    FRAME.iloc[:0],
    FRAME[[]],
    FRAME["x"],
    FRAME[["n", "n"]],
    FRAME.set_index(["n", "x"]).iloc[:1],
    FRAME.groupby("n").agg({"x": ["min", "max"]}),
    FRAME.reset_index().astype({"n": "Int64", "index": "category"}),
    pd.Series(pd.to_datetime(["2020-01-02", None])),
    pd.Series([[1], [2.5]], index=[(1, 2), "a"]),
    pd.Series([], dtype=float),
]
keys = st.none() | st.booleans() | st.integers() | st.text(max_size=3) | st.floats(-9, 9)
dtypes = st.sampled_from(["?", "u1", "i8", "f4", "f8", "c16", "U2", "S2"])
arrays = hnp.arrays(dtypes, hnp.array_shapes(min_side=0, max_side=2))
values = st.recursive(
    keys | st.floats() | st.sets(keys | st.tuples(keys), max_size=3) | arrays,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(keys, inner, max_size=3)
    ),
    max_leaves=5,
)
EVERY_KIND = [
    *TABLES[:4],
    {"a": [1, (2.5, None)], 3: {"b"}},
    [np.eye(2), np.array(["a"]), np.array([[1], [2]]), np.array(["2020-01-02"], "M8[D]")],
    [b"a", 1j, date(2020, 1, 2), timedelta(1), frozenset([True])],
]


def read(value):
    return encode(value).decode(pandas=False)


def difference(right, got, **options):
    try:
        pairs = paired(read(right), read(got), **options)
    except Mismatch as mismatch:
        return str(mismatch)
    return next((pair.place for pair in pairs if pair.right != pair.got), None)


@given(values)
def test_a_value_survives_and_pairs_its_floats_in_order(value):
    encoded = encode(value)
    assert encode(encoded.decode()) == encoded
    np.testing.assert_equal(encoded.decode(), value)
    floats = [pair.got for pair in paired(read(value), read(value))]
    assert floats == np.frombuffer(encoded.floats).tolist()


@pytest.mark.parametrize("table", TABLES)
def test_a_table_survives_and_can_be_pasted(table):
    same = pd.testing.assert_frame_equal if table.ndim == 2 else pd.testing.assert_series_equal
    options = {"check_column_type": False} if table.ndim == 2 else {}
    for again in encode(table).decode(), eval(literal(read(table))):
        same(again, table, check_index_type=False, **options)
    floats = [pair.got for pair in paired(read(table), read(table))]
    assert floats == np.frombuffer(encode(table).floats).tolist()


@pytest.mark.parametrize(
    ("right", "got"),
    [
        ({"a": 1.5, "b": 2}, {"b": 2.0, "a": np.float32(1.5)}),
        ({"a": 2, "b": 1}, Counter("baa")),
        ({"a": 2, "b": 1}, pd.Series(list("baa")).value_counts()),
        ([0, 1], range(2)),
        ([0, 1], np.array([[0, 1]])),
        ([0, 1], np.array([[0], [1]])),
        ([("a", 1)], {"a": 1}.items()),
        ([], np.array([])),
        ({1, 2}, [2, 1]),
        (True, np.True_),
        (np.array([[1.0], [2.0]]), np.array([1, 2])),
        (FRAME, FRAME.iloc[::-1, ::-1]),
        (FRAME, FRAME.convert_dtypes()),
        (pd.Series([3.0, 4.0]), [3, 4]),
    ],
)
def test_a_right_value_in_another_container_matches(right, got):
    assert difference(right, got) is None


@pytest.mark.parametrize(
    ("right", "got", "said"),
    [
        ({"a": 1.0, "b": 2.0}, {"b": 1.0, "a": 2.0}, "result['a']"),
        ({"a": 1}, {"A": 1}, "result lacks the key 'a', and has the extra key 'A'."),
        ({"a": 1, "b": 2}, (1, 2), "result should be a dict, but is a tuple."),
        ([1, [2]], [1, 2], "result[1] should be a list, but is 2."),
        ([1, 2], {1, 2}, "result should be a list, but is a set."),
        (["a", "b"], "ab", "result should be a list, but is 'ab'."),
        ([], None, "result should be a list, but is None."),
        ([1], [1, 1], "result should have 1 item, but has 2."),
        ({1}, [1, 1], "result has the extra member 1."),
        (10**6, 10**6 + 1, "result should be 1000000, but is 1000001."),
        (1, "1", "result should be 1, but is '1'."),
        (False, None, "result should be False, but is None."),
        (FRAME, FRAME.set_axis(["s", "x", "n"], axis=1), "result.loc['p', 'n'] should be 1"),
        (FRAME, FRAME.fillna({"x": 0}), "result.loc['q', 'x'] should be float('nan')"),
        (FRAME, FRAME.reset_index(drop=True), "result lacks the row labels 'p', 'q'"),
        (FRAME["n"], [1, 2], "result should be a Series, but is a list."),
    ],
)
def test_a_wrong_value_has_a_readable_difference(right, got, said):
    assert difference(right, got).startswith(said)


def test_the_order_of_rows_counts_when_asked():
    assert "in the order ['p', 'q']" in difference(FRAME, FRAME.iloc[::-1], ordered=True)


def test_what_is_endless_huge_or_foreign_is_not_encoded():
    circle = []
    circle.append(circle)
    for value in count(), circle, "a" * 2000, 10**5000, np.empty((10**9, 0)), object():
        with pytest.raises(Unsupported):
            encode(value, 1000)


@pytest.mark.parametrize(
    ("value", "change"),
    [
        ([[1]], lambda value: value[0].append(2)),
        ({"a": 1}, lambda value: value.update(a=2)),
        ({1}, lambda value: value.add(object())),
        (FRAME, lambda value: value.pop("x")),
    ],
)
def test_a_changed_argument_is_noticed(value, change):
    inputs = [(0, encode(value))]
    assert call_all(lambda _, value: change(value), inputs, largest=9).changed == {0: 1}
    assert call_all(lambda _, value: len(value), inputs, largest=9).changed == {}


@given(st.lists(st.integers(-(2**70), 2**70), min_size=1))
def test_a_list_of_integers_is_flattened_as_any_other_sequence(numbers):
    assert flatten(numbers, 1000) == flatten(iter(numbers), 1000)


def parse(text, floats=b"", largest=2000):
    form = f"={len(floats) // 8}:{text}"
    header = call_all(float, [(1,)], largest=9).header() | {"outputs": [form]}
    return Reply.parse(header, floats, 1, largest)


@pytest.mark.parametrize(
    "text",
    [
        "[]",
        '{"a":1}',
        '["pickle","gASVAA=="]',
        '["set",["list"]]',
        '["dict",[1],[]]',
        '["floats","float64",[999999999,0]]',
        '["floats","float64",[-1]]',
        '["array","U999999999",[1],["a"]]',
        '["array","int8",[1],[300]]',
        json.dumps(["array", "str", [200], ["a" * 900] + [""] * 199]),
        '["frame",[0],[null],["a"],["int64"],[["list"]]]',
        '["series",[0],[null],["a"],["period[D]"],[["list",1]]]',
        '["series",[],[null],[],[],[]]',
        '["timedelta",99999999999999999999999999]',
        '["list",' * 99 + "1" + "]" * 99,
        json.dumps("a" * 2000),
    ],
    ids=lambda text: text[:30],
)
def test_a_malformed_or_oversized_reply_is_refused(text):
    with pytest.raises(ValueError):
        parse(text)


@given(values, st.integers(1, 9))
def test_any_reply_past_its_limit_is_refused(value, excess):
    encoded = encode(value)
    with pytest.raises(ValueError):
        parse(encoded.text, encoded.floats, len(encoded.text) - excess)


def lists_in(tree):
    return [tree, *(each for item in tree if isinstance(item, list) for each in lists_in(item))]


forgeries = st.recursive(
    keys | st.sampled_from(["list", "set", "floats", "array", "frame", "object", "str", 10**30]),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)


@settings(max_examples=250)
@given(st.sampled_from(range(len(EVERY_KIND))), st.integers(0, 999), st.integers(0, 9), forgeries)
def test_a_forged_reply_is_refused_or_judged_as_the_value_it_spells(kind, where, position, forgery):
    right = EVERY_KIND[kind]
    encoded = encode(right)
    nodes = lists_in(json.loads(encoded.text))
    node = nodes[where % len(nodes)]
    position %= len(node) + 1
    node[position : position + 1] = [forgery]
    forged = type(encoded)(json.dumps(nodes[0]), encoded.floats)
    try:
        parse(forged.text, forged.floats)
    except ValueError:
        return
    got = forged.decode(pandas=False)
    assert literal(got)
    try:
        pairs = paired(read(right), got)
    except Mismatch:
        return
    assert len(pairs) == len(encoded.floats) // 8
