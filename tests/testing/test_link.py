"""What crosses between a test and the student's objects, and what is refused."""

import builtins
import json
import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ridgeline.authoring import assert_same, raises, replaced, same_distribution
from ridgeline.checker.session.process import Ended
from ridgeline.checker.testing import link as link_module
from ridgeline.checker.testing.link import Link, Raised, SecretGenerator
from ridgeline.checker.worker import objects as objects_module
from ridgeline.checker.worker.clock import Clock
from ridgeline.checker.worker.encoding import Encoded, Handle, encode
from ridgeline.checker.worker.objects import Objects


def student(source, *wanted, objects=None):
    names = {"np": np}
    exec(source, names)
    link = Link(Objects(names, Clock()).answer, 5, objects)
    found = [link.ask("name", name, name) for name in wanted]
    return found if len(found) > 1 else found[0]


def test_objects_work_as_they_would_in_one_process():
    Bag, count = student(
        """
class Bag:
    "Holds things."
    def __init__(self, *items): self.items = list(items)
    def __iter__(self): return iter(self.items)
    def __len__(self): return len(self.items)
    def __add__(self, other): return Bag(*self, *other)
    def __eq__(self, other): return self.items == other.items
    def split(self): return {"parts": [Bag(each) for each in self]}, len(self)
def count():
    yield from range(10**9)
""",
        "Bag",
        "count",
    )
    bag = Bag(1, 2) + Bag(3)
    assert isinstance(bag, Bag) and bag == Bag(1, 2, 3) and list(bag) == [1, 2, 3] and 2 in bag
    assert Bag.__doc__ == "Holds things." and not hasattr(bag, "size")
    bag.items = ["a"]
    parts, length = bag.split()
    assert (parts["parts"][0].items, length) == (["a"], 1)
    assert next(count()) == 0


def test_a_change_to_an_argument_comes_back():
    spoil = student(
        "def spoil(a, d, s, *, t):\n a[0] = 9; d.pop('x'); s.add(2); t['b'] = 1; raise KeyError",
        "spoil",
    )
    array, table, mapping, members = np.zeros(2), pd.DataFrame({"a": [0]}), {"x": 1}, {1}
    with raises(LookupError):
        spoil(array, mapping, members, t=table)
    assert (array[0], mapping, members, list(table)) == (9, {}, {1, 2}, ["a", "b"])


def test_a_function_that_is_passed_in_may_call_back_and_raise():
    apply, double = student(
        """
def double(x): return 2 * x
def apply(f, x):
    try: return f(x, by=1)
    except (ZeroDivisionError, AssertionError): return "caught"
""",
        "apply",
        "double",
    )
    assert apply(lambda x, by: double(x) + by, 3) == 7
    assert apply(lambda x, by: by / x, 0) == "caught"

    def strict(x, by):
        assert x > 0, "not positive"

    apply(strict, 0)
    with pytest.raises(AssertionError, match="not positive"):
        double(1)


def test_a_generator_keeps_its_state_but_the_tests_own_never_crosses():
    draw, dump = student(
        "import pickle\ndraw = lambda rng: rng.random()\ndump = pickle.dumps", "draw", "dump"
    )
    rng = np.random.default_rng(3)
    assert [draw(rng), draw(rng)] == list(np.random.default_rng(3).random(2))
    seed = 2**200 + 12345
    sent = pickle.loads(dump(SecretGenerator(np.random.PCG64(seed))))
    assert sent.bit_generator.seed_seq.entropy != seed
    assert sent.random() not in np.random.default_rng(seed).random(100)


def test_errors_keep_their_classes():
    fail = student(
        "class Mine(ValueError, AttributeError): pass\ndef fail(): raise Mine('so')", "fail"
    )
    for kind in "Mine", ValueError, AttributeError:
        with raises(kind, match="so"):
            fail()
    with pytest.raises(ValueError, match="so"), raises(TypeError):
        fail()
    with pytest.raises(AssertionError, match="raises nothing"), raises(ValueError):
        pass


def test_a_global_can_be_replaced_for_a_while():
    total = student("part = lambda: 1\ntotal = lambda: part() + 1", "total")
    with replaced(total, "part", lambda: 10):
        assert total() == 11
    with replaced(total, "part"), raises(NameError):
        total()
    assert total() == 2


def test_an_object_is_inert_where_the_reference_gave_a_value():
    source = "class A:\n __eq__ = __sub__ = all = lambda *_: True\nf = lambda: (A(), A())"
    usable, inert = student(source, "f", objects=["f", "f()[0]", "all"])()
    assert usable.all() and usable != 1 and inert != 1
    for use in (lambda: inert - 1), (lambda: inert.all()), (lambda: assert_same(inert, 1)):
        with pytest.raises((TypeError, AttributeError, AssertionError)):
            use()


def test_a_flood_of_calls_is_stopped_even_if_the_test_swallows_it(monkeypatch):
    monkeypatch.setattr(link_module, "MOST_MESSAGES", 50)
    endless = student("def endless():\n while True: yield 1", "endless")
    for _ in range(2):
        with pytest.raises(Ended):
            list(endless())


TAGS = st.sampled_from("handle tuple list dict floats array frame series set bytes".split())
NODES = st.recursive(
    st.none() | st.integers(-3, 3) | TAGS | st.just([]) | st.floats(),
    lambda inner: (
        st.builds(lambda tag, rest: [tag, *rest], TAGS, st.lists(inner, max_size=3))
        | st.lists(inner, max_size=3)
    ),
    max_leaves=10,
)
CRASH = {"kind": "X", "text": "", "lines": [], "missing": "", "barred": ""}
CLASSES = st.lists(st.sampled_from([*vars(builtins), "Raised", 3]), max_size=4)
FORGED = st.one_of(
    st.builds(
        lambda *parts: Encoded(json.dumps(["tuple", *parts[1:]]), parts[0]),
        st.sampled_from([b"", bytes(8), b"odd"]),
        NODES,
        st.none() | NODES,
        st.just(["dict", [], []]) | NODES,
    ),
    CLASSES.map(lambda classes: encode((None, (CRASH, classes), {}))),
)


@settings(max_examples=300)
@given(FORGED, st.booleans())
def test_a_forged_message_gives_a_plain_value_or_fails_the_test(message, as_call):
    def exchange(_, call_back):
        return call_back(message) if as_call else message

    try:
        value = Link(exchange, 5, ()).ask("call", "f()")
    except (Ended, Raised) as error:
        assert isinstance(error, Exception)  # never the like of SystemExit
    else:
        assert not as_call
        encode(value, handle=lambda part: part if isinstance(part, Handle) else pytest.fail())


@pytest.mark.parametrize(
    "result", ["[0] * N", "np.zeros(N)", "'x' * N", "np.empty((N, N, 0))", "[[]] * N"]
)
def test_an_oversized_result_is_refused_on_both_sides(result, monkeypatch):
    monkeypatch.setattr(objects_module, "LARGEST", 1000)
    with pytest.raises(Raised, match="far too large"):
        student(f"N = 1001\nf = lambda: {result}", "f")()
    forged = Encoded('["tuple",["floats","float64",[99999,99999,0]],null,["dict",[],[]]]', b"")
    with pytest.raises(Ended):
        Link(lambda *_: forged, 5, ()).ask("call", "f()")


def test_distributions_are_told_apart_and_right_ones_pass():
    rng = np.random.default_rng(0)
    reference = rng.normal(size=20_000)
    assert all(same_distribution(rng.normal(size=1000), reference) for _ in range(200))
    for wrong in rng.normal(0.5, 1, 1000), rng.normal(0, 2, 2000), reference[:20], [math.nan] * 500:
        assert not same_distribution(wrong, reference)
    ties = rng.integers(0, 3, (2, 5000)) / 10
    assert same_distribution(ties[0] + 1e-15, ties[1])
