"""Reads a lesson's code: where it waits for a student's functions, and what it imports."""

import ast
import re
from collections.abc import Iterator

from ridgeline.checker.notebook.usage import Usage

HEADING = re.compile(r"(?m)^##+ ")  # of a section, and not the title
_MAGIC = re.compile(r"(?m)^( *)(?:%%?|!)[A-Za-z].*")


def with_expected_picture(source: str, cell_id: str) -> str:
    """Give the cell's last `if ready(...)` an `else`. The grader never takes it."""
    waiting = [node for node in statements(source) if _is_experiment(node)]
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
    return {name.partition(".")[0] for name in _imports(statements(source))}


def needs(body: list[ast.stmt]) -> set[str]:
    """The names that the code reads before it has set them itself."""
    found, bound = set[str](), set[str]()
    for node in body:
        usage = Usage([node])
        match node:
            case ast.If() | ast.While():
                reads = Usage([node.test]).reads | needs(node.body) | needs(node.orelse)
            case ast.For():
                reads = Usage([node.iter]).reads | needs(node.body) - Usage([node.target]).binds
            case _:
                reads = usage.reads | usage.later_reads
        found |= reads - bound
        bound |= usage.binds
    return found


def quoted_names(text: str) -> set[str]:
    """The names in the `code` of some Markdown."""
    return {name for code in re.findall(r"`([^`]+)`", text) for name in re.findall(r"\w+", code)}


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


def without_magics(source: str) -> str:
    """Each line of IPython's own becomes `pass`, so that the others keep their numbers."""
    return _MAGIC.sub(r"\1pass", source)


def statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(without_magics(source)).body
    except SyntaxError:  # running the lesson will name it
        return []
