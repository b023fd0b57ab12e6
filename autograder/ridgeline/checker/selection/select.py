"""Chooses the statements that the answers need. Where a link cannot be seen, it chooses more."""

import ast
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache

from ..notebook.statements import Role, Statement
from ..notebook.usage import SHOWING_ROOTS, called_name, root
from .mutations import Changes
from .names import Names
from .unseen import UnseenLinks

# A name is needed as it stands at some position, or (None) whenever a function runs.
Need = tuple[str, int | None]

_MOST_TRACED = 500  # statements; following more links would take longer than running them all
# Code that uses these may read or bind any name.
_DYNAMIC = frozenset({"exec", "eval", "globals"})
_DYNAMIC_AT_TOP = frozenset({"locals", "vars"})
_NAMESPACES = frozenset({"globals", "locals", "vars", "__main__", "builtins"})
# Library calls that change how later code behaves.
_SETTINGS = frozenset(
    "setrecursionlimit seed seterr set_option filterwarnings simplefilter chdir".split()
)


def everything(names: Names) -> list[int]:
    """Every position but those of stubs that were set aside."""
    return [
        position
        for position, each in enumerate(names.statements)
        if each.role is not Role.STUB
        or all(_holds(names.binders[name], position) for name in each.usage.binds)
    ]


def select(
    names: Names, functions: Iterable[str], values: Iterable[str] = (), *, the_rest: bool = False
) -> list[int]:
    """The positions, in order, of the statements that these functions and values need.

    A function that fails can be tried again with `the_rest`. A wrong value looks like a right one
    to the student's check, so the unseen links to values are followed from the start.
    """
    statements, selection, values = names.statements, _Selection(names), list(values)
    last = max((position for name in values for position in names.binders[name]), default=0)
    selection.add([(name, len(statements)) for name in values], [], unseen_before=last)
    also = [
        position
        for position, each in enumerate(statements)
        if _affects_all(each) or (the_rest and may_have_effects(each))
    ]
    selection.add([(name, None) for name in functions], also)
    return sorted(selection.chosen)


def may_need(names: Names, answer: str, *, is_value: bool) -> set[int]:
    """The statements that one answer depends on, by seen and unseen links.

    Aliases are left out, as they tie a lesson's data to most of its experiments.
    """
    selection, end = _Selection(names, through_aliases=False), len(names.statements)
    last = max(names.binders[answer], default=0) if is_value else end
    selection.add([(answer, end if is_value else None)], [], unseen_before=last)
    return selection.chosen


class _Selection:
    def __init__(self, names: Names, *, through_aliases: bool = True) -> None:
        self._names, self._unseen = names, UnseenLinks(names)
        self._history = _History(names, Changes(names, through_aliases=through_aliases))
        self.chosen: set[int] = set()

    def add(self, needs: list[Need], pending: list[int], unseen_before: int = 0) -> None:
        names, chosen = self._names, self.chosen
        while needs or pending:
            if needs:
                pending += self._history.providers(*needs.pop())
            elif (position := pending.pop()) not in chosen:
                chosen.add(position)
                if len(chosen) > _MOST_TRACED or _is_dynamic(names.statements[position], names):
                    self.chosen = set(everything(names))
                    return
                usage = names.statements[position].usage
                needs += [(name, position) for name in usage.reads]
                needs += [(name, None) for name in usage.later_reads]
                if unseen_before:
                    pending += [i for i in self._unseen.of(position) if i < unseen_before]


class _History:
    """Walks back through what happened to each name, and never over the same stretch twice."""

    def __init__(self, names: Names, changes: Changes) -> None:
        self._names, self._changes = names, changes
        self._events: dict[str, list[int]] = {}
        self._walked: set[Need] = set()

    def providers(self, name: str, before: int | None) -> list[int]:
        """The statements that give `name` the value that it has at a position."""
        names, binders = self._names, self._names.binders[name]
        if name not in self._events:
            self._events[name] = sorted({*binders, *self._changes.changers(name)})
        events = self._events[name]
        if before is None or not binders or binders[0] >= before:  # cells may be out of order
            if not self._first_visit(name, None):
                return []
            return [i for i in events if not names.rebinds_to_value(i, name)]
        providers = []
        for index in reversed(range(bisect_left(events, before))):
            position = events[index]
            if not self._first_visit(name, position):
                break
            providers.append(position)
            statement = names.statements[position]
            if statement.certain and name in statement.usage.binds:
                break
        return providers

    def _first_visit(self, name: str, position: int | None) -> bool:
        fresh = (name, position) not in self._walked
        self._walked.add((name, position))
        return fresh


def _holds(positions: list[int], position: int) -> bool:
    return positions[(at := bisect_left(positions, position)) : at + 1] == [position]


def may_have_effects(statement: Statement) -> bool:
    """False of an import, and of a line that only shows something, which is most of the cost."""
    node = statement.node
    shows = isinstance(node, ast.Expr) and root(node.value) in SHOWING_ROOTS
    return statement.role in (Role.DEFINITION, Role.OTHER) and not shows


def _is_dynamic(statement: Statement, names: Names) -> bool:
    usage = statement.usage
    reads = usage.reads | usage.later_reads
    used = reads & _DYNAMIC | usage.reads & _DYNAMIC_AT_TOP
    return (
        any(not names.binders[name] for name in used)
        or "__main__" in usage.imports
        or {"sys", "__name__"} <= reads  # sys.modules[__name__]
    )


@lru_cache(maxsize=1024)  # the lesson's statements are the same objects for every student
def _affects_all(statement: Statement) -> bool:
    """Whether a statement may matter to code that names nothing it binds."""
    usage, node = statement.usage, statement.node
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        if called_name(node.value) in _SETTINGS:
            return True
    changed = usage.stores | usage.later_stores | usage.touches | usage.later_touches
    return (
        "*" in usage.binds
        or "exec" in changed
        or ("sys" in changed and "__name__" in usage.reads)
        or not changed.isdisjoint(_NAMESPACES)
        or any(source in _NAMESPACES for _, source in usage.shares)
    )
