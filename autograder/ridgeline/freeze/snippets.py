"""Takes pieces of source out of a course: stubs, and functions that stand alone."""

import ast
import builtins
import inspect
import sys
import textwrap
from collections.abc import Callable, Iterable
from typing import Any

from ridgeline.authoring import location
from ridgeline.checker.exam.close import close
from ridgeline.checker.notebook.usage import Usage
from ridgeline.checker.scoring.literal import literal
from ridgeline.common.errors import UserError

Function = Callable[..., Any]

_WIDEST = 100  # columns; more run off the side of a notebook's cell


def _definition(function: Function) -> tuple[str, ast.FunctionDef]:
    source = textwrap.dedent(inspect.getsource(function))
    node = ast.parse(source).body[0] if source.startswith("def ") else None
    if not isinstance(node, ast.FunctionDef) or function.__closure__:
        raise UserError(
            f"{location(function)}: make {function.__name__} a plain top-level def, "
            "with no decorator, so that it can be copied."
        )
    return source, node


def stub(function: Function) -> str:
    """The signature and the docstring, and nothing else: not even a comment."""
    source, node = _definition(function)
    signature_parts = [node.args, *filter(None, [node.returns])]
    for used in (each for part in signature_parts for each in ast.walk(part)):
        if isinstance(used, ast.Name) and used.id not in {"np", "pd", *vars(builtins)}:
            raise UserError(
                f"{location(function)}: this line becomes the stub, and a student's notebook has "
                f"no {used.id}. Write the types and defaults out, with built-in names, np and pd."
            )
    docstring = ast.get_source_segment(source, node.body[0])
    return f"{_signature(node)}\n    {docstring}\n    raise NotImplementedError\n"


def _signature(node: ast.FunctionDef) -> str:
    start, parameters = f"def {node.name}(", ast.unparse(node.args)
    end = f") -> {ast.unparse(node.returns)}:" if node.returns else "):"
    if len(start + parameters + end) <= _WIDEST:
        return start + parameters + end
    return f"{start}\n    {parameters}\n{end}"


def _is_constant(value: Any) -> bool:
    if type(value) in (list, tuple, set, frozenset, dict):
        return all(map(_is_constant, value.items() if isinstance(value, dict) else value))
    return isinstance(value, int | float | str | tuple | None)


def standalone(functions: Iterable[Function]) -> tuple[str, list[Function]]:
    """Source that defines `functions` with all that they use, and every function in it."""
    pieces: dict[str, str] = {}
    values: dict[str, Any] = {}

    def add(name: str, value: Any, user: Function) -> None:
        if name in values and values[name] is not value:
            raise UserError(f"{location(user)}: two things are called {name}. Rename one.")
        if name in values or (value is close and name == "close"):
            return
        values[name] = value
        package = getattr(value, "__name__" if inspect.ismodule(value) else "__module__", "") or ""
        library = package.partition(".")[0] in {"numpy", "pandas", *sys.stdlib_module_names}
        if inspect.ismodule(value) and library:
            pieces[name] = f"import {value.__name__} as {name}\n"
        elif callable(value) and library:
            pieces[name] = f"from {package} import {value.__name__} as {name}\n"
        elif inspect.isfunction(value) and value.__name__ == name:
            source, node = _definition(value)
            usage = Usage([node])
            for used in sorted((usage.reads | usage.later_reads) & value.__globals__.keys()):
                add(used, value.__globals__[used], value)
            pieces[name] = source
        elif _is_constant(value):
            pieces[name] = f"{name} = {literal(value)}\n"
        else:
            raise UserError(
                f"{location(user)}: {user.__name__} is copied out of the course, so it cannot use "
                f"{name}. Keep to NumPy, pandas, the standard library, constants and functions."
            )

    for function in functions:
        add(function.__name__, function, function)
    source = "\n\n".join(["from __future__ import annotations\n", *pieces.values()])
    return source, [value for value in values.values() if inspect.isfunction(value)]
