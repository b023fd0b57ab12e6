"""Takes pieces of source out of a course: stubs, and definitions that stand alone."""

import ast
import builtins
import inspect
import linecache
import sys
import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ridgeline.authoring import location
from ridgeline.checker.notebook.usage import Usage
from ridgeline.checker.scoring.literal import literal
from ridgeline.checker.testing.tools import TOOLS
from ridgeline.checker.worker.encoding import Unsupported, encode
from ridgeline.common.errors import UserError

Function = Callable[..., Any]
Definition = ast.FunctionDef | ast.ClassDef

_WIDEST = 100  # columns; more run off the side of a notebook's cell
_COURSE = ("reference", "suites")
_USUAL = frozenset({"numpy", "pandas", *sys.stdlib_module_names})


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
    for used in sorted(_names_in([node.args, node.returns]) - {"np", "pd", *vars(builtins)}):
        raise UserError(
            f"{location(function)}: this line becomes the stub, and a student's notebook has "
            f"no {used}. Write the types and defaults out, with built-in names, np and pd."
        )
    return _blank(node, source)


def stub_in(source: str, name: str) -> str:
    """The stub of a class or a function in a file, after the imports that it needs."""
    body = ast.parse(source).body
    found = [each for each in body if isinstance(each, Definition) and each.name == name]
    blank = _blank(found[-1], source) if found else ""
    used = _names_in([ast.parse(blank)]) - {"np"}
    imports = [
        f"{ast.unparse(each)}\n"
        for each in body
        if isinstance(each, ast.Import | ast.ImportFrom) and Usage([each]).binds & used
    ]
    return "".join(imports) + "\n\n" * bool(imports) + blank


def _names_in(nodes: Iterable[ast.AST | None]) -> set[str]:
    inside = (each for node in nodes if node for each in ast.walk(node))
    return {each.id for each in inside if isinstance(each, ast.Name)}


def _blank(node: Definition, source: str, indent: str = "") -> str:
    """A class keeps its fields and its public methods."""
    lines = [f"{indent}@{ast.unparse(each)}" for each in node.decorator_list]
    inner = f"{indent}    "
    if isinstance(node, ast.FunctionDef):
        lines.append(_signature(node, indent))
        body = [f"{inner}raise NotImplementedError"]
    else:
        bases = ", ".join(map(ast.unparse, [*node.bases, *node.keywords]))
        lines.append(f"{indent}class {node.name}{f'({bases})' * bool(bases)}:")
        methods = [
            "\n" + _blank(each, source, inner).rstrip()
            for each in node.body
            if isinstance(each, ast.FunctionDef)
            and (not each.name.startswith("_") or each.name.endswith("__"))
        ]
        fields = [each for each in node.body if isinstance(each, ast.AnnAssign) and not each.value]
        body = (
            [*(inner + ast.unparse(each) for each in fields), *methods]
            if methods
            else [f"{inner}..."]
        )
    if ast.get_docstring(node):
        lines.append(f"{inner}{ast.get_source_segment(source, node.body[0])}")
    return "\n".join([*lines, *body, ""])


def _signature(node: ast.FunctionDef, indent: str) -> str:
    start, parameters = f"{indent}def {node.name}(", ast.unparse(node.args)
    end = f") -> {ast.unparse(node.returns)}:" if node.returns else "):"
    if len(start + parameters + end) <= _WIDEST:
        return start + parameters + end
    return f"{start}\n{indent}    {parameters}\n{indent}{end}"


def _is_constant(value: Any) -> bool:
    if type(value) in (list, tuple, set, frozenset, dict):
        return all(map(_is_constant, value.items() if isinstance(value, dict) else value))
    return isinstance(value, int | float | str | tuple | None)


def standalone(functions: Iterable[Function]) -> tuple[str, list[Function]]:
    """Source that defines `functions` with all that they use, and every definition in it."""
    copy = Copy()
    for function in functions:
        copy.add(function.__name__, function, location(function))
    return copy.source, copy.definitions


class Copy:
    """Gathers values of a course as source, each after what it uses."""

    def __init__(self, solution: Mapping[str, Any] | None = None) -> None:
        """With the globals of a `solution`, its classes and its libraries can be used too."""
        self._home = solution or {}
        imported = {_package(each).partition(".")[0] for each in self._home.values()}
        self._tools = TOOLS if solution else {"close": TOOLS["close"]}  # what the copy is run with
        self._libraries = _USUAL | imported - {"", *_COURSE}
        self._pieces: dict[str, str] = {}
        self._values: dict[str, Any] = {}

    @property
    def source(self) -> str:
        return "\n\n".join(["from __future__ import annotations\n", *self._pieces.values()])

    @property
    def names(self) -> set[str]:
        return set(self._values)

    @property
    def definitions(self) -> list[Function]:
        return [each for each in self._values.values() if _is_the_courses(each) and callable(each)]

    def add(self, name: str, value: Any, user: str) -> None:
        """`user` is the place to blame."""
        if name in self._values and self._values[name] is not value:
            raise UserError(f"{user}: two things are called {name}. Rename one.")
        if name in self._values or (name in self._tools and value is self._tools[name]):
            return
        self._values[name] = value
        package = _package(value)
        library = package.partition(".")[0] in self._libraries
        if inspect.ismodule(value) and library:
            self._pieces[name] = f"import {value.__name__} as {name}\n"
        elif callable(value) and library and hasattr(value, "__name__"):
            self._pieces[name] = f"from {package} import {value.__name__} as {name}\n"
        elif inspect.isfunction(value) and value.__name__ == name:
            self._add_definition(name, *_definition(value), value.__globals__, location(value))
        elif inspect.isclass(value) and self._home.get(name) is value and _is_the_courses(value):
            self._add_definition(name, *_class_in(self._home, name), self._home, user)
        elif _is_constant(value):
            self._pieces[name] = f"{name} = {literal(value)}\n"
        elif text := _data(value):
            self._pieces[name] = (
                f"import numpy as np\n{'import pandas as pd' * ('pd.' in text)}\n{name} = {text}\n"
            )
        else:
            raise UserError(
                f"{user}: this is copied out of the course, so it cannot use {name}. Keep to "
                "NumPy, pandas, the standard library, constants and functions."
            )

    def _add_definition(
        self, name: str, source: str, node: Definition, names: Mapping[str, Any], place: str
    ) -> None:
        usage = Usage([node])
        for used in sorted((usage.reads | usage.later_reads) & names.keys()):
            if inspect.ismodule(names[used]) and _is_the_courses(names[used]):
                self._add_members(used, names[used], node, place)
            else:
                self.add(used, names[used], place)
        self._pieces[name] = source

    def _add_members(self, name: str, module: Any, node: Definition, place: str) -> None:
        """For the like of `solution.fit`."""
        members = {
            each.attr
            for each in ast.walk(node)
            if isinstance(each, ast.Attribute) and getattr(each.value, "id", "") == name
        }
        self._pieces.setdefault(name, f"class {name}: ...\n")
        for member in sorted(members):
            self.add(member, getattr(module, member), place)
            self._pieces[f"{name}.{member}"] = f"{name}.{member} = {member}\n"


def _package(value: Any) -> str:
    return getattr(value, "__name__" if inspect.ismodule(value) else "__module__", "") or ""


def _is_the_courses(value: Any) -> bool:
    return _package(value).partition(".")[0] in _COURSE


def _class_in(names: Mapping[str, Any], name: str) -> tuple[str, ast.ClassDef]:
    linecache.checkcache(names["__file__"])
    lines = linecache.getlines(names["__file__"])
    body = ast.parse("".join(lines)).body
    node = [each for each in body if isinstance(each, ast.ClassDef) and each.name == name][-1]
    first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
    return "".join(lines[first - 1 : node.end_lineno]), node


def _data(value: Any) -> str:
    """An array, a table or a container of those, as Python. Empty for anything else."""

    def refuse(_: object) -> None:
        raise Unsupported

    try:
        return literal(encode(value, handle=refuse).decode(pandas=False))
    except Unsupported:
        return ""
