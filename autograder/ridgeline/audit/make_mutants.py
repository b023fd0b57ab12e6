"""Makes the mutants of a solution: copies of it with one small change each."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ridgeline.checker.notebook.usage import edited

_OPERATORS: dict[type, type] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Div,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
    ast.MatMult: ast.Mult,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
}
_COMPARISONS: dict[type, tuple[type, ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_PAIRS = {"min": "max", "argmin": "argmax", "minimum": "maximum", "sum": "mean", "std": "var"}
_COUNTERPARTS = _PAIRS | {second: first for first, second in _PAIRS.items()}
_FORGETTABLE = ("abs", "sqrt")


class Key(NamedTuple):
    """Names a mutant by its text alone, so that edits elsewhere leave the name as it is."""

    function: str  # empty outside any function
    statement: str  # its first line, for a loop or an `if`
    becomes: str
    occurrence: int = 1  # among the function's statements that read the same


@dataclass(frozen=True)
class Mutant:
    key: Key
    line: int
    source: str


def mutants(source: str) -> list[Mutant]:
    module = ast.parse(source)
    found: dict[Key, Mutant] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for function, block, position in _statements(module.body, ""):
        original = block[position]
        text = _heading(original)
        seen[function, text] += 1
        for changed in (*_variants(original), ast.Pass()):
            block[position] = changed
            key = Key(function, text, _heading(changed), seen[function, text])
            if key.becomes != text:
                found.setdefault(key, Mutant(key, original.lineno, ast.unparse(module)))
        block[position] = original
    return list(found.values())


def _statements(block: list[Any], function: str) -> Iterator[tuple[str, list[Any], int]]:
    """All but imports, docstrings and `def` lines, which the student is given."""
    for position, node in enumerate(block):
        is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not (is_definition or is_docstring or isinstance(node, ast.Import | ast.ImportFrom)):
            if isinstance(node, ast.stmt) and (function or not isinstance(node, ast.If)):
                yield function, block, position
            elif not function:
                continue  # such as `if __name__ == "__main__"`
        for name in ("body", "orelse", "handlers", "finalbody", "cases"):
            inside = function or (node.name if is_definition else "")
            yield from _statements(getattr(node, name, []), inside)


def _heading(statement: ast.AST) -> str:
    return ast.unparse(statement).partition("\n")[0]


def _variants(node: Any) -> Iterator[ast.AST]:
    """Copies of `node` with one change, in it or in an expression within it."""
    yield from _changes(node)
    for name, value in ast.iter_fields(node):
        if name == "annotation" or (isinstance(node, ast.keyword) and node.arg == "axis"):
            continue
        children = value if isinstance(value, list) else [value]
        for position, child in enumerate(children):
            if isinstance(child, ast.expr | ast.keyword | ast.comprehension):
                for changed in _variants(child):
                    others = [*children[:position], changed, *children[position + 1 :]]
                    yield edited(node, **{name: others if isinstance(value, list) else changed})


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp) and type(node.op) in _OPERATORS:
        yield edited(node, op=_OPERATORS[type(node.op)]())
    match node:
        case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Div()):
            yield node.left
        case ast.UnaryOp(op=ast.USub() | ast.Not() | ast.Invert()):
            yield node.operand
        case ast.Compare(ops=ops):
            for position, op in enumerate(ops):
                for other in _COMPARISONS[type(op)]:
                    yield edited(node, ops=[*ops[:position], other(), *ops[position + 1 :]])
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
            yield ast.Constant(value - 1)
        case ast.keyword(arg="axis", value=axis):
            yield edited(node, value=ast.Constant(1 if ast.unparse(axis) == "0" else 0))
            yield edited(node, value=ast.Constant(None))
        case ast.Attribute(attr="T"):
            yield node.value
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            if name in _COUNTERPARTS:
                renamed = {"id" if isinstance(node.func, ast.Name) else "attr": _COUNTERPARTS[name]}
                yield edited(node, func=edited(node.func, **renamed))
            if name in _FORGETTABLE and node.args:
                yield node.args[0]
