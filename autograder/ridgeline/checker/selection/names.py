"""Indexes a notebook's statements by the names that they bind and use."""

import ast
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from ..notebook.statements import Role, Statement
from ..notebook.usage import Usage, root

Index = defaultdict[str, list[int]]  # name: positions of statements, in order
Node = TypeVar("Node")


class Names:
    def __init__(self, statements: Sequence[Statement], answers: Collection[str]) -> None:
        self.statements = statements
        self.binders = self.index(lambda usage: usage.binds)
        for name in answers:  # an untouched stub never replaces an attempt
            attempts = [i for i in self.binders[name] if statements[i].role is not Role.STUB]
            self.binders[name] = attempts or [
                i for i in self.binders[name] if statements[i].starter
            ]

    def index(self, names: Callable[[Usage], Iterable[str]]) -> Index:
        index = defaultdict(list)
        for position, statement in enumerate(self.statements):
            for name in names(statement.usage):
                index[name].append(position)
        return index

    @cached_property
    def users(self) -> Index:
        """The statements that read each name, at once or when a function is called."""
        return self.index(lambda usage: usage.reads | usage.later_reads)

    def bound_by(self, name: str) -> list[Statement]:
        return [self.statements[position] for position in self.binders[name]]

    def is_function(self, name: str) -> bool:
        return any(each.role is Role.DEFINITION for each in self.bound_by(name))

    def is_class(self, name: str) -> bool:
        return any(isinstance(each.node, ast.ClassDef) for each in self.bound_by(name))

    def is_data(self, name: str) -> bool:
        return {each.role for each in self.bound_by(name)} - {Role.STUB} == {Role.OTHER}

    def rebinds_to_value(self, position: int, name: str) -> bool:
        """Whether this is the like of `vif = vif(X)` or `pca = PCA(2)`: no new function."""
        statement = self.statements[position]
        usage, node = statement.usage, statement.node
        if (
            statement.role is not Role.OTHER
            or name not in usage.binds
            or not self.is_function(name)
        ):
            return False
        if name in usage.calls:
            return True
        # A library's object may be callable, but is no answer unless it wraps the student's code.
        return (
            isinstance(node, ast.Assign)
            and isinstance(node.value, ast.Call)
            and not self.is_data(root(node.value))
            and not any(map(self.is_function, usage.reads))
            and not any(isinstance(each, ast.Lambda) for each in ast.walk(node))
        )

    def reachable(self, name: str) -> set[str]:
        """The global names that calling `name` may read."""

        def read_by(each: str) -> Iterable[str]:
            for position in self.binders[each]:
                if not self.rebinds_to_value(position, each):
                    usage = self.statements[position].usage
                    yield from usage.reads | usage.later_reads

        return closure({name}, read_by)


def closure(start: set[Node], neighbours: Callable[[Node], Iterable[Node]]) -> set[Node]:
    found, pending = set(start), list(start)
    while pending:
        fresh = set(neighbours(pending.pop())) - found
        found |= fresh
        pending += fresh
    return found
