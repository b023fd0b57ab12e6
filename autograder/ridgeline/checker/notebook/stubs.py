"""Recognizes a stub with starter code in it, as long as the student has not touched it."""

import ast
from dataclasses import replace
from functools import lru_cache

from ..exam.model import Exam
from ..exam.tested import TestedQuestion
from .read import Cell, Notebook
from .statements import CANNOT_PARSE, Role, parse_cell, read_code


def has_starter_code(stub: str) -> bool:
    return any(each.role not in (Role.STUB, Role.IMPORT) for each in read_code(stub).statements)


def with_untouched_stubs(notebook: Notebook, exam: Exam) -> Notebook:
    """In such a stub, no statement counts as an attempt at the question's names."""
    questions = [each for each in exam.tested.values() if has_starter_code(each.stub)]
    if not questions:
        return notebook
    blank_script = frozenset[str]().union(*(_shapes(each.stub) for each in exam.code.values()))
    cells = list(notebook.cells)
    for question in questions:
        stub = _shapes(question.stub)
        untouched = {
            index
            for index, cell in enumerate(cells)
            if cell.kind == "code" and stub <= _shapes(cell.source)
            if _shapes(cell.source) <= (stub if cell.number else blank_script)
        }
        others = (c for i, c in enumerate(cells) if c.kind == "code" and i not in untouched)
        if untouched and not any(_completes(cell, question) for cell in others):
            for index in untouched:
                cells[index] = replace(cells[index], blanks=cells[index].blanks + question.names)
    return replace(notebook, cells=cells)


def _completes(cell: Cell, question: TestedQuestion) -> bool:
    """Whether it works on the stub's variables, or writes only some of its functions."""
    usages = [each.usage for each in cell.code.statements]
    changed = {name for each in usages for name in each.stores | each.touches}
    functions = _defined(question.stub)
    rewritten = functions & _defined(cell.source)
    return bool(changed & set(question.variables)) or set() < rewritten < functions


@lru_cache(maxsize=512)
def _shapes(source: str) -> frozenset[str]:
    """Its statements, whatever the comments and the layout. Imports and strings answer nothing."""
    try:
        return frozenset(ast.dump(node) for node in parse_cell(source).body if not _is_idle(node))
    except CANNOT_PARSE:
        return frozenset([source])


def _is_idle(node: ast.stmt) -> bool:
    text = isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)
    return text or isinstance(node, ast.Import | ast.ImportFrom)


def _defined(source: str) -> set[str]:
    statements = read_code(source).statements
    kept = (each for each in statements if isinstance(each.node, ast.FunctionDef | ast.ClassDef))
    return {name for each in kept for name in each.usage.binds}
