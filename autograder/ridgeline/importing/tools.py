"""Replaces nose and pytest, which a grader does not have, with what it has."""

import ast
import contextlib
import importlib
import re
from collections.abc import Iterator
from unittest import TestCase

_NOSE = {
    re.sub(r"[A-Z]", lambda capital: f"_{capital[0].lower()}", name): name
    for name in dir(TestCase)
    if re.fullmatch(r"assert[A-Z]\w+", name) and not name.endswith(("Equals", "Regexp"))
}
_NOSE |= {f"{name}s": method for name, method in _NOSE.items() if name.endswith("equal")}
_NOSE |= {"eq_": "assertEqual", "ok_": "assertTrue", "assert_raises_regexp": "assertRaisesRegex"}
TOOL_LIBRARIES = ("nose", "pytest")


def plain_imports(node: ast.Import | ast.ImportFrom, text: str) -> Iterator[ast.stmt]:
    """A statement for each name. `text` is the notebook's code, to say what a * stands for."""
    module = getattr(node, "module", None) or ""
    for alias in node.names:
        if alias.name == "*":
            names = [name for name in _names_in(module) if re.search(rf"(?<!\.)\b{name}\b", text)]
            yield from plain_imports(ast.ImportFrom(module, [*map(ast.alias, names)], 0), text)
        elif module == "nose.tools" and alias.name in _NOSE:
            yield from ast.parse(
                f"{alias.asname or alias.name} = TestCase().{_NOSE[alias.name]}"
            ).body
        elif (module or alias.name).partition(".")[0] not in (*TOOL_LIBRARIES, "__future__"):
            yield ast.ImportFrom(module, [alias], 0) if module else ast.Import([alias])


def _names_in(module: str) -> list[str]:
    if module == "nose.tools":
        return list(_NOSE)
    with contextlib.suppress(ImportError, ValueError):  # then a test that needs it is not carried
        library = importlib.import_module(module)
        return [n for n in getattr(library, "__all__", dir(library)) if not n.startswith("_")]
    return []


def with_plain_tools(node: ast.stmt, text: str) -> ast.stmt:
    aliases = re.findall(r"(?:import nose\.tools|from nose import tools) as (\w+)", text)
    aliases += ["tools"] * ("from nose import tools" in text)
    nose = "|".join([r"nose\.tools", *aliases])
    code = re.sub(
        rf"(?<![\w.])(?:{nose})\.({'|'.join(_NOSE)})\b",
        lambda found: f"TestCase().{_NOSE[found[1]]}",
        ast.unparse(node),
    )
    return ast.parse(re.sub(r"\bpytest\.(raises|approx)\(", r"\1(", code)).body[0]


# What a suite defines at its top, if one of its tests uses it.
HELPERS = {
    "approx": '''\
def approx(expected, rel=None, abs=None):
    """Equal to all that is near `expected`, as pytest's is."""
    rtol = rel if rel is not None else 1e-6 if abs is None else 0
    atol = 1e-12 if abs is None else abs

    def near(got, right):
        if isinstance(right, dict):
            return got.keys() == right.keys() and all(near(got[key], right[key]) for key in right)
        if np.ndim(right) and np.shape(got) != np.shape(right):
            return False
        gap = np.abs(np.subtract(got, right))
        return bool(np.all(np.equal(got, right) | (gap <= np.maximum(rtol * np.abs(right), atol))))

    class Near:
        __array_ufunc__ = None
        __pandas_priority__ = 5000

        def __eq__(self, got):
            return near(got, expected)

        def __repr__(self):
            return f"about {expected!r}"

    return Near()''',
    "share": '''\
def share(value, points):
    """A test that ends with a number earns that many of its points."""
    if isinstance(value, bool) or not isinstance(value, int | float | np.number) or value < 0:
        return 1
    return value / points''',
    "shown": '''\
def shown(value):
    """As a cell's output shows it."""
    with np.printoptions(legacy="1.25"):
        return repr(value)''',
}
