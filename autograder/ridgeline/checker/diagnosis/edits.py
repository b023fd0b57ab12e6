"""The small edits of one expression, as text. None is ever shown to a student."""

import ast
from collections.abc import Iterator, Sequence

from ..notebook.usage import called_name, edited
from ..worker.edit_runner import INTEGER, LIST, MATRIX, NUMBER, VECTOR

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.MatMult, ast.Pow, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitXor: [ast.Pow],
}
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_CONFUSED = [
    group.split()
    for group in """
    sum mean cumsum, mean median, min max, argmin argmax, minimum maximum, std var, any all,
    zeros ones, zeros_like ones_like, ones eye, floor ceil, eig eigh, inv pinv, dot outer multiply,
    hstack vstack column_stack, cov corrcoef, sort argsort, sqrt square, split array_split,
    abs sign square
    """.split(",")
]
# An option, and the functions that it is often left out of.
_OPTIONS = {
    "axis=0": "sum mean std var min max norm argmin argmax delete cumsum",
    "axis=1": "sum mean std var min max norm argmin argmax delete cumsum",
    "ddof=1": "std var",
    "ddof=0": "cov",
    "rowvar=False": "cov corrcoef",
    "keepdims=True": "sum mean std norm",
    "dtype=float": "array zeros_like ones_like empty_like full",
    "full_matrices=False": "svd",
    "reverse=True": "sorted sort",
}
_ON_FLOATS = ["-{}", "2 * {}", "{} / 2", "abs({})", "{} ** 2", "{} ** 0.5"]
_BY_ROWS = ["{} * {rows}", "{} / {rows}"]
_ON_ARRAYS = [*_ON_FLOATS, *_BY_ROWS, "1.0 * _np.array({})", "{} - _np.mean({}, axis=0)"]
_ON_MATRICES = ["{}.T", "{}[:, ::-1]", "{}.ravel()", "_np.linalg.inv({})"]
_ADDITIONS = {
    INTEGER: ["{} + 1", "{} - 1", "2 * {}", "-{}"],
    NUMBER: [*_ON_FLOATS, *_BY_ROWS, "1 / {}", "1 - {}"],
    VECTOR: [*_ON_ARRAYS, "{}[::-1]", "{}[1:]", "{}[:-1]", "{}[:, None]", "_np.sum({})"],
    LIST: ["{}[::-1]", "{}[1:]", "{}[:-1]", "_np.array({})"],
    MATRIX: [*_ON_ARRAYS, *_ON_MATRICES, "{} / _np.std({}, axis=0, ddof=1)"],
}


def corrections(node: ast.expr, names: Sequence[str], sizes: Sequence[str]) -> Iterator[str]:
    """Edits that change or remove something that is there.

    `names` hold values of the same kind as the node's, and `sizes` are the input's lengths.
    """
    yield from map(ast.unparse, _changed(node))
    match node:
        case ast.Name():
            yield from (name for name in (*names, *sizes) if name != node.id)
        case ast.Constant(value=int() | float()):
            yield from (*names, *sizes)
        case ast.Call(func=ast.Name("len")) | ast.Attribute(attr="size"):
            yield from sizes
    if isinstance(node, ast.Call):
        for option, functions in _OPTIONS.items():
            if called_name(node) in functions.split():
                yield f"{ast.unparse(node)[:-1]}{', ' * bool(node.args or node.keywords)}{option})"


def additions(node: ast.expr, kind: int, rows: str) -> list[str]:
    """Edits that put in a step that was left out."""
    text = f"({ast.unparse(node)})"
    return [each.format(text, text, rows=rows) for each in _ADDITIONS.get(kind, [])]


def _changed(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.BinOp(left, op, right):
            yield from (edited(node, op=other()) for other in _OPERATORS.get(type(op), []))
            yield from (left, right, *_regrouped(node))
            if isinstance(op, ast.Sub | ast.Div | ast.MatMult):
                yield ast.BinOp(right, op, left)
            if isinstance(right, ast.BinOp):
                yield edited(right, left=edited(node, right=right.left))
        case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="T"):
            yield inner
        case ast.Compare(ops=[op]):
            yield from (edited(node, ops=[each()]) for each in _COMPARISONS if each is not type(op))
        case ast.BoolOp(op, values):
            yield edited(node, op=ast.Or() if isinstance(op, ast.And) else ast.And())
            yield from values
        case ast.Constant(value=bool() as flag):
            yield ast.Constant(not flag)
        case ast.Constant(value=int() | float() as x):
            near = dict.fromkeys([x + 1, x - 1, 2 * x, 0, 1, -x, *([x / 2] if x else [])])
            yield from (ast.Constant(each) for each in near if each != x)
        case ast.Subscript(value, ast.Tuple([first, second])):
            yield from (value, edited(node, slice=ast.Tuple([second, first])))
        case ast.Subscript(value, index):
            yield from (value, edited(node, slice=ast.Tuple([ast.Slice(), index])))
        case ast.Call():
            yield from _changed_call(node)


def _regrouped(node: ast.BinOp) -> Iterator[ast.BinOp]:
    """With brackets that were left out: a / (b - c) for a / b - c."""
    if isinstance(node.left, ast.BinOp):
        for inner in (node.left, *_regrouped(node.left)):
            yield edited(inner, right=edited(node, left=inner.right))


def _changed_call(call: ast.Call) -> Iterator[ast.expr]:
    name, arguments, keywords = called_name(call), call.args, call.keywords
    field = "attr" if isinstance(call.func, ast.Attribute) else "id"
    for other in (each for group in _CONFUSED if name in group for each in group if each != name):
        yield edited(call, func=edited(call.func, **{field: other}))
    yield from arguments[:1]
    if isinstance(call.func, ast.Attribute):
        yield call.func.value
    for dropped in keywords:
        yield edited(call, keywords=[each for each in keywords if each is not dropped])
    for i in range(len(arguments) - 1):
        swapped = [*arguments[:i], arguments[i + 1], arguments[i], *arguments[i + 2 :]]
        yield edited(call, args=swapped)


def assignment_slips(statement: ast.AST) -> list[str]:
    """Edits of a statement's value that stand for = in the place of +=, and the like."""
    match statement:
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            forms = ["{0}", "{0} + ({1})"]
        case ast.AugAssign(target, ast.Add() | ast.Sub(), value):
            forms = ["0", "-({1})", "({1}) - {0}"]
        case ast.AugAssign(target, ast.Mult() | ast.Div(), value):
            forms = ["1", "1 / ({1})"]
        case _:
            return []
    return [each.format(ast.unparse(target), ast.unparse(value)) for each in forms]


def longer_runs(loop: ast.For | ast.While) -> Iterator[tuple[ast.expr, str]]:
    """The expressions that end a loop, each with an edit that makes it end later."""
    if isinstance(loop, ast.While):
        yield from _later(loop.test, stops=False)
    elif isinstance(loop.iter, ast.Call) and called_name(loop.iter) == "range":
        for end in loop.iter.args[:2][-1:]:
            yield end, f"_longer({ast.unparse(end)})"
    for node in ast.walk(loop):
        if isinstance(node, ast.If) and isinstance(node.body[-1], ast.Break | ast.Return):
            yield from _later(node.test, stops=True)
        elif isinstance(node, ast.If | ast.Assign) and _sets_flag(node, loop):
            yield from _later(node.test if isinstance(node, ast.If) else node.value, stops=True)


def _sets_flag(node: ast.If | ast.Assign, loop: ast.For | ast.While) -> bool:
    """Whether this is the like of `if small: done = True` or `done = small`."""
    last = node.body[-1] if isinstance(node, ast.If) else node
    tests = [each.test for each in ast.walk(loop) if isinstance(each, ast.While | ast.If)]
    flags = {ast.unparse(each).removeprefix("not ") for each in tests}
    return isinstance(last, ast.Assign) and ast.unparse(last.targets[0]) in flags


def _later(test: ast.expr, stops: bool) -> Iterator[tuple[ast.expr, str]]:
    """`stops` says whether the loop ends when the test is true, or when it is false."""
    match test:
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() as op], [right]):
            rising = isinstance(op, ast.Lt | ast.LtE)
            limit, tolerance = (left, right) if rising == stops else (right, left)
            yield limit, f"_longer({ast.unparse(limit)})"
            yield tolerance, f"_tighter({ast.unparse(tolerance)})"
        case ast.UnaryOp(ast.Not(), inner):
            yield from _later(inner, not stops)
        case ast.Call(args=[first, second, *_]) if called_name(test) in ("allclose", "isclose"):
            pair = f"{ast.unparse(first)}, {ast.unparse(second)}"
            yield test, f"_np.allclose({pair}, rtol=0, atol=_tighter(1.0))"
        case ast.BoolOp(values=inners) | ast.Call(args=inners):
            for inner in inners:
                yield from _later(inner, stops)
