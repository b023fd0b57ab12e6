"""Follows a notebook from top to bottom, to find the statements that some code needs."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ridgeline.checker.notebook.statements import CANNOT_PARSE, parse_cell
from ridgeline.checker.notebook.usage import Usage
from ridgeline.importing.model import Cell, Kind
from ridgeline.importing.tools import plain_imports, with_plain_tools

_RANDOM = "the random state"  # a name that no code can have
_BLOCKS = ("body", "handlers", "orelse", "finalbody")


@dataclass(frozen=True, eq=False)
class Step:
    cell: Cell
    node: ast.stmt

    @cached_property
    def usage(self) -> Usage:
        return Usage([self.node])

    @cached_property
    def code(self) -> str:
        return ast.unparse(self.node)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef)

    @property
    def draws(self) -> bool:
        return not self.is_definition and bool(re.search(r"\brandom\.\w+\(", self.code))


def body_of(source: str) -> list[ast.stmt]:
    """Empty if it does not parse. Magics are left out."""
    try:
        return [n for n in parse_cell(source).body if "get_ipython" not in Usage([n]).reads]
    except CANNOT_PARSE:
        return []


def free_names(body: Sequence[ast.AST], bound: set[str] | None = None) -> set[str]:
    """What the code reads before it has set it. `bound` gains what it sets."""
    bound, free, later = set() if bound is None else bound, set[str](), set[str]()
    for node in body:
        whole = isinstance(node, ast.FunctionDef | ast.ClassDef) or not hasattr(node, "body")
        head = [
            c for c in ast.iter_child_nodes(node) if not isinstance(c, ast.stmt | ast.excepthandler)
        ]
        usage = Usage([node] if whole else head)
        free |= usage.reads - bound
        later |= usage.later_reads
        bound |= usage.binds | ({node.name or ""} if isinstance(node, ast.ExceptHandler) else set())
        for block in () if whole else _BLOCKS:
            free |= free_names(getattr(node, block, []), bound)
    return free | later - bound


class Flow:
    def __init__(self, cells: Sequence[Cell], tests_share_names: bool) -> None:
        self._order = {cell: index for index, cell in enumerate(cells)}
        self._shared = tests_share_names
        code = [cell for cell in cells if cell.kind in (Kind.CODE, Kind.ANSWER, Kind.TEST)]
        text = "\n".join(cell.source for cell in code)
        self.steps = {cell: list(_steps(cell, text)) for cell in code}
        every = [step for steps in self.steps.values() for step in steps]
        self.imported = {name for step in every if step.is_import for name in step.usage.binds}
        defined = {name for step in every if step.is_definition for name in step.usage.binds}
        self._unchanging = self.imported | defined
        self._twins = {cell.number for cell in code if cell.hidden}

    def changes(self, step: Step) -> set[str]:
        """The names that it may set, or whose objects it may change."""
        if step.cell.kind is Kind.TEST and re.search(r"\b(assert|raise|del)", step.code):
            return (
                step.usage.binds
                if isinstance(step.node, ast.FunctionDef) or step.is_import
                else set()
            )
        if step.cell.problem:  # it is not run, and most calls change nothing
            return step.usage.binds | step.usage.stores - self._unchanging
        return step.usage.binds | (step.usage.stores | step.usage.touches) - self._unchanging

    def is_after(self, cell: Cell, other: Cell) -> bool:
        return self._order[cell] > self._order[other]

    def needs(self, cell: Cell, only: set[str] | None = None) -> list[tuple[Step, set[str]]]:
        """The earlier statements that a cell needs, in order, each with the names that it gives.

        The search ends at an answer, for that is the student's. `only` replaces the cell's names.
        """
        before = [
            step
            for other, steps in self.steps.items()
            if self.is_after(cell, other) and self._can_use(cell, other)
            for step in steps
        ]
        own = self.steps[cell]
        start = free_names([step.node for step in own]) if only is None else set(only)
        if cell.kind is not Kind.TEST and any(step.draws for step in own):
            start.add(_RANDOM)
        while True:  # a function reads its globals when it is called
            found = self._walk_back(before, set(start))
            given = (step for step, _ in found if step.cell.kind is not Kind.ANSWER)
            later = {name for step in given for name in step.usage.later_reads}
            if later <= start:
                return found[::-1]
            start |= later

    def _can_use(self, cell: Cell, other: Cell) -> bool:
        """Whether `cell` may take statements from the earlier cell `other`."""
        if other.kind is not Kind.TEST:
            return other.kind is Kind.ANSWER or not other.problem
        if not self._shared or other.number == cell.number:
            return False
        if not cell.hidden:
            return not other.hidden
        # A cell with hidden tests is here twice, and its hidden copy includes the public one.
        return other.hidden or other.number not in self._twins

    def _walk_back(self, before: list[Step], wanted: set[str]) -> list[tuple[Step, set[str]]]:
        found = []
        for step in reversed(before):
            students = step.cell.kind is Kind.ANSWER and not step.is_import
            draws = {_RANDOM} if step.draws and not students else set()
            if names := wanted & (self.changes(step) | draws):
                found.append((step, names))
                if students:
                    wanted -= set() if step.cell.problem else names
                    continue
                if step.is_definition or not hasattr(step.node, "body"):
                    wanted -= step.usage.binds
                wanted |= free_names([step.node]) | draws
                if "random.seed(" in step.code:
                    wanted -= draws
        return found


def _steps(cell: Cell, text: str) -> Iterator[Step]:
    for node in body_of(cell.source):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (Step(cell, each) for each in plain_imports(node, text))
        else:
            yield Step(cell, with_plain_tools(node, text) if cell.kind is Kind.TEST else node)
