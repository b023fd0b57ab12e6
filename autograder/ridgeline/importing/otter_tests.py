"""Reads an otter question's test cells as plain assertions, and shares out its points."""

import ast
import re
from dataclasses import replace
from typing import Any

import yaml

from ridgeline.checker.notebook import read
from ridgeline.checker.notebook.statements import CANNOT_PARSE, parse_cell
from ridgeline.checker.notebook.usage import SHOWING_ROOTS, called_name, root
from ridgeline.common.errors import UserError
from ridgeline.importing.model import Cell, Kind

_CONFIG = re.compile(
    r"(?is)[^\n]*#\s*BEGIN\s*TEST\s*CONFIG[^\n]*\n(.*?)\n[^\n]*#\s*END\s*TEST\s*CONFIG[^\n]*"
)
_HIDDEN = re.compile(r"(?i)\s*#.*\bhidden\b")
_PREDICATES = set("all allclose any array_equal callable equals isclose isinstance".split())


def settings_in(text: str, number: int) -> dict[str, Any]:
    try:
        return {**(yaml.safe_load(text) or {})}
    except (yaml.YAMLError, TypeError):
        raise UserError(f"The settings in cell {number} are not YAML. Mend that cell.") from None


def read_tests(
    cells: list[read.Cell], name: str, question: dict[str, Any], ok_format: bool
) -> list[Cell]:
    tests, stated = [], []
    for count, cell in enumerate((each for each in cells if each.source.strip()), 1):
        config = _CONFIG.match(cell.source)
        settings = settings_in(config[1], cell.number) if config else {}
        hidden = bool(settings.get("hidden", _HIDDEN.match(cell.source)))
        code = cell.source[config.end() :] if config else cell.source
        test = Cell(
            Kind.TEST, cell.number, "" if hidden else code, code, f"{name}_{count}", hidden=hidden
        )
        try:
            body = parse_cell(code).body
            # A lone function would check nothing, if it were read as an OK test.
            called = not ok_format or [*map(type, body)] == [ast.FunctionDef]
            test.source = _as_called(body) if called else _as_asserted(body, cell)
        except CANNOT_PARSE as error:
            test.problem = str(error)
        tests.append(test)
        stated.append(settings.get("points"))
    try:
        for test, points in zip(tests, _points(question.get("points"), stated), strict=True):
            test.points = float(points)
    except (ValueError, TypeError):
        if tests:
            raise UserError(f"The points of {name} do not fit its tests. Mend them.") from None
    if not question.get("all_or_nothing") or len(tests) < 2:
        return tests
    whole = replace(
        tests[-1],
        name=f"{name}_all",
        shown="",
        source="\n".join(each.source for each in tests),
        points=sum(each.points for each in tests),
        hidden=any(each.hidden for each in tests),
        problem=next((each.problem for each in tests if each.problem), ""),
    )
    return [*(replace(each, points=0) for each in tests if not each.hidden), whole]


def _points(total: Any, stated: list[Any]) -> list[float]:
    if isinstance(total, list):
        return total
    if isinstance(total, dict):
        total = total.get("each", 1) * len(stated)
    given = sum(each or 0 for each in stated)
    if total is None:
        total = given or 1
    if given > total:
        raise ValueError
    return [(total - given) / stated.count(None) if each is None else each for each in stated]


def _as_called(body: list[ast.stmt]) -> str:
    """A test function's parameters are the notebook's names, so its body can stand alone."""
    if not body or not isinstance(function := body[0], ast.FunctionDef):
        raise ValueError("it does not start with its test function")
    if any(isinstance(each, ast.Return) for each in ast.walk(function)):
        return f"{ast.unparse(function)}\n{function.name}({ast.unparse(function.args)})"
    return "\n".join(map(ast.unparse, function.body))


def _as_asserted(body: list[ast.stmt], cell: read.Cell) -> str:
    """An OK test must give the output that is saved under it."""
    outputs = cell.raw.get("outputs", [])
    printed = "".join("".join(each.get("text", "")) for each in outputs).strip()
    value = "".join("".join(each.get("data", {}).get("text/plain", "")) for each in outputs)
    lines = [_silent(node) for node in body]
    match body[-1:]:
        case [ast.Expr(ast.Call(ast.Name("print"), [argument], []))] if printed and not value:
            lines[-1] = f"assert str({ast.unparse(argument)}).strip() == {printed!r}"
        case _ if printed:
            raise ValueError("it compares printed text")
        case [ast.Expr(last)] if value in ("True", "np.True_") and _is_a_claim(last):
            lines[-1] = f"assert {ast.unparse(last)}"
        case [ast.Expr(last)] if value:
            value = re.sub(r"\bnp\.(True|False)_", r"\1", value)
            value = re.sub(r"\bnp\.(?:u?int|float|str_)\d*\(([^()]*)\)", r"\1", value)
            lines[-1] = f"assert shown({ast.unparse(last)}) == {value!r}"
    return "\n".join(lines)


def _is_a_claim(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return called_name(node) in _PREDICATES
    return isinstance(node, ast.Compare | ast.BoolOp | ast.UnaryOp)


def _silent(node: ast.stmt) -> str:
    """A claim must hold even if its output was not saved."""
    code = ast.unparse(node)
    match node:
        case ast.Expr(value) if _is_a_claim(value):
            return f"assert {code}"
        case ast.Expr(ast.Call() as call):
            if not called_name(call).startswith("assert") and root(call) not in SHOWING_ROOTS:
                return f"assert ({code}) in (None, True)"
        case ast.Expr(ast.Name() | ast.Attribute() | ast.Subscript()):
            return f"assert ({code}) in (None, True)"
    return code
