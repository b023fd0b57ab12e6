"""Splits a cell into top-level statements that can be run, or left out, one by one."""

import __future__

import ast
import hashlib
import marshal
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property, lru_cache

from ...common.text import clipped
from ..worker.crashes import CELL_PREFIX, Crash
from .portable import arrays_as_numbers, with_triple_quoted_f_strings
from .usage import Usage, root

# Magics that run their Python as usual.
_WRAPPING_MAGIC = re.compile(
    r"(?m)^[ \t]*%%(?:time|timeit|capture|prun)\b.*|(?<![^\s=])%(?:time|prun) +(?=[A-Za-z_(\[])"
)
_PYLAB = re.compile(r"(?m)^%pylab\b.*")
_RUN = re.compile(r"(?m)^%run +(?:-i +)?(?:\./)?(?!\d)(\w+)(?:\.py)? *(?:#.*)?$")
_WRITEFILE = re.compile(r"\s*%%(?:write)?file +(\w+)\.py *\n")
_DEFINED = re.compile(r"\s*(?:(?:def|class)\s+(\w+)|(\w+)\s*=\s*lambda\b)")
_BOUND = re.compile(r"\s*(?:(?:from\s+\S+\s+)?import\s(.*)|([\w, ]+)=(?!=))")
_LONGEST_CACHED = 20_000
CANNOT_PARSE = (SyntaxError, ValueError, RecursionError, MemoryError)


class Role(Enum):
    DEFINITION = auto()  # def, class or a named lambda
    STUB = auto()  # a def or a class with an unwritten body, or a variable set to None
    IMPORT = auto()
    OTHER = auto()


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    usage: Usage
    role: Role
    file: str
    guard: ast.expr | None = None  # true when the `if` branch that held it is taken
    error: Crash | None = None  # set when it stands for a line of a cell that does not parse
    starter: bool = False  # working code in an untouched stub, which other answers may need

    @property
    def certain(self) -> bool:
        """Whether it binds its names whenever it succeeds."""
        if self.error and self.role is not Role.DEFINITION:
            return False
        simple = isinstance(self.node, ast.Assign | ast.AnnAssign) or self.role is not Role.OTHER
        return simple and self.guard is None

    @cached_property
    def compiled(self) -> bytes | Crash:
        if self.error:
            return self.error
        node = self.node
        if self.guard:
            node = ast.fix_missing_locations(
                ast.copy_location(ast.If(self.guard, [node], []), node)
            )
        try:
            with warnings.catch_warnings(action="ignore"), arrays_as_numbers(self.usage.call_nodes):
                flags = __future__.annotations.compiler_flag
                return marshal.dumps(compile(ast.Module([node], []), self.file, "exec", flags))
        except CANNOT_PARSE as error:
            return _syntax_crash(error, self.file, self.node.lineno)


@dataclass(frozen=True)
class Code:
    file: str  # the name that tracebacks give it
    statements: tuple[Statement, ...] = ()
    broken: Crash | None = None
    modules: dict[str, str] = field(default_factory=dict)  # written by %%writefile


def read_code(source: str) -> Code:
    # Students' notebooks share most of their cells, so each text is read once.
    return (_read_cached if len(source) <= _LONGEST_CACHED else _read)(source)


def _read(source: str) -> Code:
    digest = hashlib.blake2b(source.encode(errors="replace"), digest_size=8).hexdigest()
    file = f"{CELL_PREFIX}{digest}>"
    if written := _WRITEFILE.match(source):
        return Code(file, modules={written[1]: source[written.end() :]})
    try:
        statements = list(_split(parse_cell(source).body, file, None))
    except CANNOT_PARSE as error:
        crash = _syntax_crash(error, file, 1)
        return Code(file, tuple(_guess_statements(source, file, crash)), crash)
    if source.lstrip().startswith("%%timeit"):  # it keeps no variable, but an answer still counts
        statements = [each for each in statements if each.role is not Role.OTHER]
    return Code(file, tuple(statements))


_read_cached = lru_cache(maxsize=512)(_read)


def parse_cell(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        try:
            return _parse_with_magics(source)
        except SyntaxError:
            if (requoted := with_triple_quoted_f_strings(source)) == source:
                raise
        return _parse_with_magics(requoted)


def _parse_with_magics(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager  # slow, and often needless

    source = _WRAPPING_MAGIC.sub("", source)
    source = _PYLAB.sub("from pylab import *; import numpy as np", source)
    source = _RUN.sub(r"from \1 import *", source)
    # The transformer drops leading blank lines, which would shift the line numbers.
    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
    try:
        python = TransformerManager().transform_cell(source)
    except Exception:  # it gives up on some broken cells; Python then names the error
        return ast.parse(source)
    return ast.parse("\n" * blank_lines + python)


def _syntax_crash(error: BaseException, file: str, line: int) -> Crash:
    if isinstance(error, SyntaxError):
        return Crash(type(error).__name__, clipped(error.msg), ((file, error.lineno or line),))
    text = clipped(str(error)) if isinstance(error, ValueError) else "nested too deeply"
    return Crash("SyntaxError", text, ((file, line),))


def _split(body: list[ast.stmt], file: str, guard: ast.expr | None) -> Iterator[Statement]:
    for node in body:
        if isinstance(node, ast.If):
            # The test is saved under a name of its own, and guards each statement inside.
            name = f"if {file} {node.lineno}"
            test = ast.Assign([ast.Name(name, ast.Store())], ast.UnaryOp(ast.Not(), node.test))
            yield _statement(ast.fix_missing_locations(ast.copy_location(test, node)), file, guard)
            failed = ast.Name(name, ast.Load())
            for branch, taken in (node.body, ast.UnaryOp(ast.Not(), failed)), (node.orelse, failed):
                both = ast.BoolOp(ast.And(), [guard, taken]) if guard else taken
                yield from _split(branch, file, both)
        elif isinstance(node, ast.Try) and _only_shields(node):
            yield from _split([*node.body, *node.orelse, *node.finalbody], file, guard)
        elif isinstance(node, ast.Import) and len(node.names) > 1:
            for alias in node.names:
                yield _statement(ast.copy_location(ast.Import([alias]), node), file, guard)
        elif isinstance(node, ast.ImportFrom) and len(node.names) > 1:
            for alias in node.names:
                single = ast.ImportFrom(node.module, [alias], node.level)
                yield _statement(ast.copy_location(single, node), file, guard)
        else:
            yield _statement(node, file, guard)


def _only_shields(node: ast.Try) -> bool:
    """Whether a `try` round definitions or imports binds nothing on how they fare."""
    roles = {_role(each) for each in node.body}
    handled = [each for handler in node.handlers for each in handler.body]
    chosen = Usage([*handled, *node.orelse]).binds
    return not chosen and (Role.DEFINITION in roles or roles == {Role.IMPORT})


def _statement(node: ast.stmt, file: str, guard: ast.expr | None) -> Statement:
    return Statement(node, Usage([guard, node] if guard else [node]), _role(node), file, guard)


def _role(node: ast.stmt) -> Role:
    match node:
        case ast.FunctionDef() if all(map(_is_filler, node.body)):
            dispatches = any("singledispatch" in ast.unparse(each) for each in node.decorator_list)
            return Role.DEFINITION if dispatches else Role.STUB
        case ast.ClassDef() if _is_unwritten(node):
            return Role.STUB
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return Role.DEFINITION
        case ast.Import() | ast.ImportFrom():
            return Role.IMPORT
        case ast.Assign(targets=[ast.Name()]) | ast.AnnAssign(target=ast.Name(), value=ast.expr()):
            if isinstance(node.value, ast.Lambda):
                return Role.DEFINITION
            return Role.STUB if _is_blank(node.value) else Role.OTHER
    return Role.OTHER


def _is_unwritten(node: ast.ClassDef) -> bool:
    """With no methods, only `...` is a blank: an exception is whole with `pass`."""
    methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
    if node.bases and {each.name for each in methods} <= {"__init__"}:
        return False  # it may inherit all that it needs
    if methods:
        return all(_role(each) is Role.STUB for each in methods)
    last = node.body[-1]
    return isinstance(last, ast.Expr) and _is_blank(last.value)


def _is_blank(value: ast.expr | None) -> bool:
    return value is None or (isinstance(value, ast.Constant) and value.value in (None, ...))


def _is_filler(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Return():
            return _is_blank(node.value)
        case ast.Raise(exc=ast.expr() as raised):
            return root(raised) == "NotImplementedError"
    return False


def _guess_statements(source: str, file: str, crash: Crash) -> Iterator[Statement]:
    """Stand-ins for what a cell that does not parse was meant to define."""
    inside: int | None = None  # the indentation of the def or class that we are in
    for number, line in enumerate(source.split("\n"), 1):
        indent = len(line) - len(line.lstrip())
        if not line.strip() or line.lstrip()[0] == "#" or (inside is not None and indent > inside):
            continue
        defined, bound = _DEFINED.match(line[:200]), _BOUND.match(line[:200])
        inside = indent if defined else None
        if found := defined or bound:
            usage = Usage([])
            usage.binds = set(re.findall(r"\w+", found[1] or found[2] or "")) - {"as"}
            role = Role.DEFINITION if defined else Role.OTHER
            node = ast.Pass(lineno=number, col_offset=0)
            yield Statement(node, usage, role, file, error=crash)
