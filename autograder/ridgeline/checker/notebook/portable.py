"""Makes code that is right on one allowed version of Python or NumPy run on the others."""

import ast
import contextlib
import re
from collections.abc import Iterable, Iterator

from ..worker.crashes import ONE_NUMBER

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


@contextlib.contextmanager
def arrays_as_numbers(calls: Iterable[ast.Call]) -> Iterator[None]:
    """Meanwhile `float`, `int` and `math` take an array of one entry, as NumPy 2.0 allows."""
    changed = []
    for call in calls:
        match call:
            case ast.Call(
                func=ast.Name(id="float" | "int")
                | ast.Attribute(value=ast.Name(id="math"), attr="sqrt" | "log" | "exp" | "fabs"),
                args=[argument],
            ):
                wrapper = ast.copy_location(ast.Name(ONE_NUMBER, ast.Load()), argument)
                call.args = [ast.copy_location(ast.Call(wrapper, [argument], []), argument)]
                changed.append((call, argument))
    try:
        yield
    finally:
        for call, argument in changed:
            call.args = [argument]
