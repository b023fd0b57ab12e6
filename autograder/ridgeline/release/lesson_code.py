"""Reads a lesson's code: where it waits for a student's functions, and what it imports."""

import ast
import re
from collections.abc import Iterator

_MAGIC = re.compile(r"(?m)^( *)(?:%%?|!)[A-Za-z].*")


def with_expected_picture(source: str, cell_id: str) -> str:
    """Give the cell's last `if ready(...)` an `else`. The grader never takes it."""
    waiting = [node for node in _statements(source) if _is_experiment(node)]
    if not waiting:
        return source
    lines, end = source.split("\n"), waiting[-1].end_lineno
    return "\n".join(["\n".join(lines[:end]) + expected_branch(cell_id), *lines[end:]])


def expected_branch(cell_id: str) -> str:
    return (
        "\nelse:\n"
        "    # Until then, show any picture that this cell should draw.\n"
        "    from check import show_expected\n"
        f'    show_expected("{cell_id}")'
    )


def needed_modules(source: str) -> set[str]:
    """What the code imports with no `try` round it, and no `if` other than `if ready(...)`."""
    return {name.partition(".")[0] for name in _imports(_statements(source))}


def _imports(body: list[ast.stmt]) -> Iterator[str]:
    for node in body:
        match node:
            case ast.Import():
                yield from (alias.name for alias in node.names)
            case ast.ImportFrom(module=str(module), level=0):
                yield module
            case ast.FunctionDef() | ast.ClassDef() | ast.For() | ast.With():
                yield from _imports(node.body)
            case ast.If(test=ast.Call(func=ast.Name(id="ready"))):
                yield from _imports(node.body)


def _is_experiment(node: ast.stmt) -> bool:
    match node:
        case ast.If(test=ast.Call(func=ast.Name(id="ready")), orelse=[]):
            return True
    return False


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(_MAGIC.sub(r"\1pass", source)).body
    except SyntaxError:  # running the lesson will name it
        return []
