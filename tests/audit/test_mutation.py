import tomllib

import pytest

from ridgeline.audit.equivalents import entry_text
from ridgeline.audit.make_mutants import Key, mutants
from support import CHECKOUT, SETS


def changes(statement):
    return {mutant.key.becomes for mutant in mutants(f"def f(a=1):\n    'Doc.'\n    {statement}")}


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("a + b", {"a - b", "a"}),
        ("a @ b.T", {"a * b.T", "a @ b"}),
        ("a /= b", {"a *= b"}),
        ("-a", {"a"}),
        ("a and b", {"a or b"}),
        ("a[2]", {"a[1]", "a[3]"}),
        ("g(on=True)", {"g(on=False)"}),
        ("a <= b", {"a < b", "a >= b"}),
        ("a.prod(axis=0)", {"a.prod(axis=1)", "a.prod(axis=None)"}),
        ("np.abs(a).max()", {"np.abs(a).min()", "a.max()"}),
        ("[-a for a in b if not a]", {"[a for a in b if not a]", "[-a for a in b if a]"}),
    ],
)
def test_each_kind_of_change_is_made_one_at_a_time(statement, expected):
    assert changes(statement) == expected | {"pass"}


def test_statements_are_reached_inside_every_block():
    source = """
LIMIT = 3
def f():
    for a in b:
        one()
    else:
        two()
    try:
        three()
    except E:
        def inner():
            four()
if __name__ == "__main__":
    five()
"""
    assert {(m.key.function, m.key.statement, m.line) for m in mutants(source)} == {
        ("", "LIMIT = 3", 2),
        ("f", "for a in b:", 4),
        ("f", "one()", 5),
        ("f", "two()", 7),
        ("f", "try:", 8),
        ("f", "three()", 9),
        ("f", "four()", 12),
    }


def test_a_key_survives_edits_elsewhere_and_tells_twins_apart():
    before = {m.key for m in mutants("def f(a):\n    a += b\n    a += b")}
    after = "def g(a):\n    a += b\n\ndef f(a):\n    c = 2\n    a+=b  # why\n    a += (b)"
    assert before < {m.key for m in mutants(after)}
    assert {key.occurrence for key in before} == {1, 2}


def test_the_entry_to_paste_is_valid_toml():
    key = Key("f", "a = 'λ\\n\"'", "pass", 2)
    (entry,) = tomllib.loads(entry_text(key))["equivalent"]
    assert entry == key._asdict() | {"becomes": ["pass"], "reason": ""}


def test_the_starter_sets_mutants_all_compile_and_differ():
    for name in SETS:
        found = mutants((CHECKOUT / "reference" / name / "solution.py").read_text("utf-8"))
        assert len({mutant.source for mutant in found}) == len(found) > 30
        for mutant in found:
            compile(mutant.source, name, "exec")
