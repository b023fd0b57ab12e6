"""However a suite reaches a value, the fingerprint of its inputs follows."""

import pytest

from ridgeline.freeze.fingerprint import Source, statement_digests

CALL = "Q = question(f, points=1, inputs=x)"
# The suite, and the module suites._h. Each @ is a number that the inputs depend on.
WAYS = {
    "an alias": (f"from suites._h import a as x\n{CALL}", "b = @\ndef a(): return b"),
    "a relative import": (f"from ._h import x\n{CALL}", "x = @"),
    "a star": (f"from suites._h import *\n{CALL}", "x = @"),
    "a dotted import": (f"import suites._h\nx = suites._h.a\n{CALL}", "a = @"),
    "a whole module": (f"from suites import _h\nx = getattr(_h, 'a')\n{CALL}", "a = @"),
    "an inner import": (f"def x():\n from suites._h import a\n return a\n{CALL}", "a = @"),
    "a string": (f"x = importlib.import_module('suites._h').a\n{CALL}", "a = @"),
    "an import's effect": (f"from suites import _h\n{CALL}", "np.random.seed(@)"),
    "an item": (f"x = {{}}\nx['a'] = @\n{CALL}", ""),
    "a method": (f"x = [1, 2, 3]\ny = x.pop(@)\n{CALL}", ""),
    "a shared generator": (f"r = rng()\ny = r.normal(size=@)\nx = r.normal()\n{CALL}", ""),
    "a global": (f"x = 0\ndef g(n):\n global x\n x = n\ny = g(@)\n{CALL}", ""),
    "a second binding": (f"x = @\nx = x + 1\n{CALL}", ""),
    "a decorator": (f"def d(g): return @\n§d\ndef x(): pass\n{CALL}", ""),
    "a class": (f"class x:\n n = @\n{CALL}", ""),
    "unpacking": ("o = dict(draws=@)\nQ = question(f, **o)", ""),
    "a loop": (f"for x in (@, 5): {CALL}", ""),
    "a function": ("def make(x): return question(f, points=1, inputs=x)\nQ = make(@)", ""),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_inputs_are_followed_and_the_points_are_not(way, tmp_path):
    files = ["autograder/suites/s.py", "autograder/suites/_h.py"]
    (tmp_path / files[0]).parent.mkdir(parents=True)
    line = WAYS[way][0].partition("question(")[0].count("\n") + 1

    def fingerprint(number, points):
        for name, text in zip(files, WAYS[way]):
            text = text.replace("@", number).replace("§", "@")
            (tmp_path / name).write_text(text.replace("points=1", f"points={points}"))
        source = Source(tmp_path, files, inputs_only=True)
        return source.reached("suites.s", f"{tmp_path / files[0]}, line {line}")

    assert fingerprint("1", 1) == fingerprint("1", 9) != fingerprint("2", 1)


def test_digests_do_not_depend_on_the_version_of_python():
    source = (
        "def f(x, *, n=None):\n    return f'é{x:{n}.2f} {x!r:>3}' 'z', lambda: x[1:]\nclass C: ..."
    )
    assert statement_digests(source) == ["a7c4910fe6e34ad5", "81ef035f5a02b010"]
