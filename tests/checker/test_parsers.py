"""Seeded property tests for what we parse ourselves: replies, and statements."""

import contextlib
import io
import json
import marshal
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from ridgeline.checker.diagnosis.example import first_example
from ridgeline.checker.diagnosis.explain import diagnose, explain
from ridgeline.checker.exam.file import dump_exam, load_exam
from ridgeline.checker.notebook.read import read_notebook
from ridgeline.checker.notebook.statements import read_code
from ridgeline.checker.scoring.compare import compare
from ridgeline.checker.selection.names import Names
from ridgeline.checker.selection.select import select
from ridgeline.checker.session.process import GARBLED
from ridgeline.checker.worker import wire
from ridgeline.checker.worker.calls import Reply, call_all
from ridgeline.checker.worker.values import flatten, outline, rebuild
from ridgeline.common.errors import UserError
from support import exam_of

arrays = hnp.arrays(float, hnp.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=3))
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=8,
)


@given(arrays | st.tuples(arrays, arrays))
def test_a_result_survives_flattening(value):
    form, data = flatten(value, 1000)
    np.testing.assert_equal(rebuild(form, np.frombuffer(data)), value)


@given(hnp.arrays(float, hnp.array_shapes(max_dims=2, max_side=4)))
def test_containers_do_not_change_the_outline(array):
    forms = [flatten(each, 1000) for each in (array, array.tolist(), array[None], list(array))]
    assert len({(outline(form), data) for form, data in forms}) == 1


@settings(max_examples=200)
@given(
    st.sampled_from(["outputs", "changed", "crash", "crash_case", "stop", "time_used"]), anything
)
def test_a_tampered_reply_is_rejected_or_earns_no_more(field, value):
    exam = exam_of("least_squares")
    function = exam.functions["r_squared"]
    cases = function.hidden
    honest = call_all(lambda *_: 0.125, [case.arguments for case in cases.cases], largest=9)
    header = json.loads(json.dumps(honest.header() | {field: value}))
    try:
        reply = Reply.parse(header, honest.outputs.numbers.tobytes(), len(cases.cases))
    except GARBLED:
        return
    assert explain(exam, compare(function, cases, reply)).points == 0


@settings(max_examples=60)
@given(
    st.sampled_from(["standardize", "normal_equations", "r_squared"]),
    arrays | anything | st.lists(arrays, max_size=3),
)
def test_any_result_is_judged_and_explained(name, value):
    exam = exam_of("least_squares")
    function = exam.functions[name]
    reply = call_all(
        lambda *_: value, [case.arguments for case in function.public.cases], largest=99
    )
    comparison = compare(function, function.public, reply)
    assert explain(exam, comparison).points == 0
    assert first_example(comparison).difference
    with np.errstate(all="ignore"):
        assert all(each.hint for each in diagnose(exam, comparison, None))


@pytest.mark.parametrize(
    "form", ["999999999x999999999", "0x999999999x999999999x999999999", "n," * 10**5]
)
def test_a_reply_cannot_claim_a_huge_shape(form):
    header = call_all(float, [(1,)], largest=9).header() | {"outputs": [form]}
    with pytest.raises(GARBLED):
        Reply.parse(header, b"", 1)


@given(st.binary(max_size=40))
def test_noise_on_the_pipe_is_an_error(noise):
    with pytest.raises((EOFError, ValueError)):
        wire.receive_reply(io.BytesIO(struct.pack("<II", len(noise) + 1, 0) + b"\xff" + noise[:-1]))


NAMES = st.sampled_from("abcd")
STATEMENTS = st.builds(
    lambda form, x, y, n: form.format(x=x, y=y, n=n),
    st.sampled_from(
        [
            "{x} = [{n}]",
            "{x} = {y}",
            "{x} = {y} + [{n}]",
            "{x} = {y}.copy()",
            "{x} += [{n}]",
            "{x}[0] = {y}[-1] + {n}",
            "{x}.append({n})",
            "{x}, {y} = {y}, {x}",
            "{x} = [{y}, {x}][0]",
            "{x} = same({y})",
            "{x} = max({x}, {y})",
            "grow({x})",
            "size = grow({x})",
            "print({x}, len({y}))",
            "if len({x}) > 1:\n    {y} = [{n}]\nelse:\n    {y}.append({n})",
            "for each in ({x}, {y}):\n    each.append({n})",
            "def act():\n    global {x}\n    {x} = {y} + [{n}]",
            "def act():\n    {x}.append({n})",
            "def act():\n    return grow({x})",
            "def act(own={x}):\n    own.append({n})",
            "act = {x}.reverse",
            "def get():\n    return {x}",
            "get().append({n})",
            "{x} = get()",
            "act()",
            "act()",
        ]
    ),
    NAMES,
    NAMES,
    st.integers(1, 9),
)
PRELUDE = """
a = [1]
b = [2]
c = [3]
d = [4]
def same(x): return x
def grow(x):
    x.append(0)
    return len(x)
def act(): return 1
def get(): return [0]
"""


@settings(max_examples=400)
@given(st.lists(STATEMENTS, max_size=10), st.booleans())
def test_the_chosen_statements_give_the_same_answer(lines, as_function):
    last = "def answer(): return a" if as_function else "answer = list(a)"
    source = "\n".join([PRELUDE, *lines, last])
    statements = read_code(source).statements
    names = Names(statements, ["answer"])
    chosen = select(names, ["answer"]) if as_function else select(names, [], ["answer"])
    some, everything = {}, {}
    some["print"] = everything["print"] = lambda *_: None
    exec(source, everything)
    for position in chosen:
        exec(marshal.loads(statements[position].compiled), some)
    found, right = some["answer"], everything["answer"]
    assert (found() == right()) if as_function else (found == right)


def test_what_no_answer_needs_is_left_out():
    source = (
        "import numpy as np, pandas as pd\nEPS = 1e-8\ndef f(x): return np.abs(x) + EPS\n"
        "data = pd.read_csv('x')\nprint(f(data), EPS)\nf = f(data)\nplt.plot(np.sin(data))"
    )
    statements = read_code(source).statements
    chosen = select(Names(statements, ["f"]), ["f"])
    assert [statements[position].usage.binds for position in chosen] == [{"np"}, {"EPS"}, {"f"}]


@given(
    st.text(st.sampled_from("def x(:)\n '\"%!#\\=[\t\0é"), max_size=40),
    st.sampled_from(["a.py", "a.ipynb"]),
)
def test_any_text_is_read_or_refused(text, name):
    with contextlib.suppress(UserError):
        cells = read_notebook(name, text.encode()).cells
        assert "\n".join(cell.source for cell in cells) == text
        assert all(each.node.lineno >= 1 for cell in cells for each in cell.code.statements)


def test_a_frozen_exam_survives_storage():
    data = dump_exam(exam_of("least_squares"))
    assert dump_exam(load_exam(data)) == data
    for damaged in (data[:-9], data.replace(b"cases 2", b"cases ?", 1)):
        with pytest.raises(UserError, match="damaged"):
            load_exam(damaged)
