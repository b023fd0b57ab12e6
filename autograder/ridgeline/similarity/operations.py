"""Reads a function as the operations that it does, whatever their spelling or their temporaries."""

import ast
import builtins
from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import accumulate, repeat
from typing import NamedTuple

import numpy as np

from ridgeline.checker.notebook.statements import CANNOT_PARSE, parse_cell

DEPTH = 8  # how far back an operation's inputs are followed
_MOST_TERMS = 8  # of one sum or product, which `a = a * a` would otherwise double again and again
_LIBRARY = {*dir(builtins), *dir(np), *dir(np.linalg)}
_SAME: dict[Hashable, str] = {
    "dot": "MatMult",
    "matmul": "MatMult",
    "transpose": "T",
    "add": "Add",
    "subtract": "Sub",
    "multiply": "Mult",
    "divide": "Div",
    "negative": "USub",
    "power": "Pow",
    "pow": "Pow",
    "absolute": "abs",
    "identity": "eye",
    "asarray": "array",
}


class Operation(NamedTuple):
    function: str
    traits: list[int]  # one for each depth
    node: ast.expr


def operations_in(text: str, functions: Collection[str]) -> Iterator[Operation]:
    """Those of the set's `functions`. Broken code has none, and is compared by its tokens alone."""
    if not any(f"def {name}" in text for name in functions):
        return
    try:
        for node in parse_cell(text).body:
            if isinstance(node, ast.FunctionDef) and node.name in functions:
                yield from _Reader(node, functions).operations
    except CANNOT_PARSE:
        return


def spans(text: str, nodes: Sequence[ast.expr]) -> Iterator[tuple[int, int]]:
    """In characters, where the parser counts lines and bytes."""
    lines = text.encode(errors="replace").splitlines(keepends=True)
    starts = [0, *accumulate(len(line.decode()) for line in lines)]

    def place(line: int, column: int) -> int:
        line = min(line, len(lines)) - 1  # a magic is parsed as other text
        return starts[line] + len(lines[line][:column].decode(errors="ignore"))

    for node in nodes:
        end = place(node.end_lineno or node.lineno, node.end_col_offset or 0)
        yield place(node.lineno, node.col_offset), end


class _Value(NamedTuple):
    name: Hashable
    inputs: Sequence["_Value"]
    hashes: list[int]  # of the name alone, then with its inputs, then with theirs too


def _leaf(name: Hashable) -> _Value:
    return _Value(name, (), [hash(name)] * DEPTH)


class _Reader:
    """A variable stands for the value that it was last given, so a temporary leaves no trace."""

    def __init__(self, function: ast.FunctionDef, functions: Collection[str]) -> None:
        self.operations: list[Operation] = []
        self._function, self._functions = function.name, functions
        parameters = [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]
        self._values = {each.arg: _leaf(f"parameter {at}") for at, each in enumerate(parameters)}
        for statement in function.body:
            self._run(statement)

    def _run(self, node: ast.AST) -> None:
        match node:
            case ast.expr():
                self._value(node)
            case ast.Assign(targets, value):
                result = self._value(value)
                for target in targets:
                    self._assign(target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self._value(value))
            case ast.AugAssign(target, operator, value):
                inputs = [self._value(target), self._value(value)]
                self._assign(target, self._apply(type(operator).__name__, inputs, value))
            case ast.For(target, items, body, otherwise):
                self._assign(target, self._apply("For", [self._value(items)], items))
                for each in body + otherwise:
                    self._run(each)
            case _:
                for child in ast.iter_child_nodes(node):
                    self._run(child)

    def _assign(self, target: ast.expr, value: _Value) -> None:
        match target:
            case ast.Name(name):
                self._values[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                is_spelled_out = value.name == "Tuple" and len(value.inputs) == len(parts)
                for at, part in enumerate(parts):
                    if is_spelled_out:
                        self._assign(part, value.inputs[at])
                    else:
                        self._assign(part, self._apply("Subscript", [value, _leaf(at)], part))
            case _:
                self._apply("Store", [self._value(target), value], target)

    def _value(self, node: ast.expr) -> _Value:
        name: Hashable
        parts: list[ast.expr]
        match node:
            case ast.Name(variable):
                return self._values.get(variable) or _leaf("_")
            case ast.Constant(constant):
                return _leaf("text" if isinstance(constant, str) else constant)
            case ast.BinOp(left, operator, right):
                name, parts = type(operator).__name__, [left, right]
            case ast.UnaryOp(sign, operand):
                name, parts = type(sign).__name__, [operand]
            case ast.Attribute():
                name, parts = self._named(node)
            case ast.Call(function, arguments, keywords):
                name, parts = self._named(function)
                parts += arguments + [k.value for k in sorted(keywords, key=lambda k: k.arg or "")]
            case _:
                name, parts = type(node).__name__, list(_parts(node))
        return self._apply(name, [self._value(each) for each in parts], node)

    def _named(self, node: ast.expr) -> tuple[str, list[ast.expr]]:
        """A function's name and first input, so that `x.f()` is `np.f(x)`."""
        match node:
            case ast.Name(name) if name not in self._values:
                return name if name in _LIBRARY or name in self._functions else "_", []
            case ast.Attribute(owner, name):
                root = owner
                while isinstance(root, ast.Attribute):
                    root = root.value
                is_module = isinstance(root, ast.Name) and root.id not in self._values
                return name, [] if is_module else [owner]
        return "Call", [node]

    def _apply(self, name: Hashable, inputs: list[_Value], node: ast.expr) -> _Value:
        match _SAME.get(name, name), inputs:
            case "len", [array]:
                name, inputs = "Subscript", [self._apply("shape", [array], node), _leaf(0)]
            case ("square", [base]) | ("Pow", [base, _Value(2)]):
                name, inputs = "Mult", [base, base]
            case "Pow", [base, _Value(0.5)]:
                name, inputs = "sqrt", [base]
            case "Div", [_Value(1), _Value(2)]:
                return _leaf(0.5)
            case "range", [_Value(0), end]:
                inputs = [end]
            case _, []:
                return _leaf(name)
            case same, _:
                name = same
        if name in ("Add", "Mult"):  # their terms may come in any order, and in any brackets
            inputs = [term for each in inputs for term in _terms(name, each)]
            levels = map(tuple, map(sorted, zip(*(each.hashes for each in inputs))))
        else:
            levels = map(tuple, zip(*(each.hashes for each in inputs)))
        traits = list(map(hash, zip(repeat(self._function), repeat(name), levels)))
        self.operations.append(Operation(self._function, traits, node))
        return _Value(name, inputs, [hash(name), *traits[:-1]])


def _terms(name: Hashable, value: _Value) -> Sequence[_Value]:
    return value.inputs if value.name == name and 0 < len(value.inputs) < _MOST_TERMS else [value]


def _parts(node: ast.AST) -> Iterator[ast.expr]:
    for child in ast.iter_child_nodes(node):
        yield from [child] if isinstance(child, ast.expr) else _parts(child)
