"""Makes code that is right on one allowed version of Python or NumPy run on the others."""

import ast
import pickle
import re

from ..worker.crashes import ONE_NUMBER

WANTING_NUMBERS = frozenset({"float", "int", "math"})
_FIELD = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_F_STRING = re.compile(
    rf"""(?i)\b(f|rf|fr)(["'])((?:\\.|\{{\{{|{_FIELD}|(?!\2)[^{{\n\\])*+)\2""",
)


def with_triple_quoted_f_strings(source: str) -> str:
    """Before Python 3.12, only these may hold their own quote or a line break in a field."""

    def requoted(found: re.Match[str]) -> str:
        prefix, quote, body = found.groups()
        return f"{prefix}{quote * 3}{body}{quote * 3}" if {quote, "\n"} & set(body) else found[0]

    return _F_STRING.sub(requoted, source)


def with_arrays_as_numbers(node: ast.stmt) -> ast.stmt:
    """A copy in which `float`, `int` and `math` take an array of one entry, as NumPy 2.0 allows."""
    node = pickle.loads(pickle.dumps(node))  # several times quicker than deepcopy
    for each in list(ast.walk(node)):
        match each:
            case ast.Call(
                func=ast.Name(id="float" | "int")
                | ast.Attribute(value=ast.Name(id="math"), attr="sqrt" | "log" | "exp" | "fabs"),
                args=[argument],
            ):
                wrapped = ast.Call(ast.Name(ONE_NUMBER, ast.Load()), [argument], [])
                each.args = [ast.copy_location(wrapped, argument)]
                ast.copy_location(wrapped.func, argument)
    return node
