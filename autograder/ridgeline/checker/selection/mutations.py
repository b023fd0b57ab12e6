"""Finds the statements that may change an object without binding its name."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from ..notebook.statements import Role, Statement
from .names import Index, Names, closure

_IN_STAGES = ast.For | ast.While | ast.With | ast.Try | ast.comprehension


class Changes:
    def __init__(
        self, names: Names, answers: Collection[str] = (), *, through_aliases: bool = True
    ) -> None:
        """A class among the `answers` counts as a function, so trying it out does not change it."""
        self._answers, self._through_aliases = answers, through_aliases
        self._names, self._statements = names, names.statements
        self._stores = names.index(lambda usage: usage.stores)
        self._later_stores = names.index(lambda usage: usage.later_stores)
        self._changeable: dict[str, bool] = {}
        self._of_aliases: dict[str, set[int]] = {}  # the same for all that may share an object

    def changers(self, name: str) -> set[int]:
        if not self._is_changeable(name):
            same = {name, *self._names_for_same_module(name)}
            return self._changers(same, [self._stores], [self._later_stores])
        if name not in self._of_aliases:
            aliases = closure({name}, self._aliases) if self._through_aliases else {name}
            now, later = [self._stores, self._touches], [self._later_stores, self._later_touches]
            self._of_aliases |= dict.fromkeys(aliases, self._changers(aliases, now, later))
        return self._of_aliases[name]

    def _changers(self, aliases: set[str], now: list[Index], later: list[Index]) -> set[int]:
        changers = {i for index in now for each in aliases for i in index[each]}
        writers = {i for index in later for each in aliases for i in index[each]}
        # A function changes it only when something calls that function.
        for carrier in self._dependents(writers):
            changers.update(self._readers[carrier])
        return changers | {i for i in writers if self._statements[i].role is Role.OTHER}

    def _is_changeable(self, name: str) -> bool:
        """Whether a call may change the object. A number, a module or a function it cannot."""
        if name not in self._changeable:
            bound_by = self._names.bound_by(name)
            self._changeable[name] = (
                (self._names.is_data(name) and not all(map(_assigns_constant, bound_by)))
                or (self._names.is_class(name) and name not in self._answers)
                # A comprehension's own variable has no statement that binds it.
                or (not bound_by and name in self._sources)
            )
        return self._changeable[name]

    def _aliases(self, name: str) -> list[str]:
        others = [*self._sources.get(name, ()), *self._sharers.get(name, ())]
        return [other for other in others if self._is_changeable(other) or self._exposes(other)]

    def _exposes(self, function: str) -> bool:
        """Whether a function gives access to a changeable global."""

        def exposed_by(name: str) -> Iterable[str]:
            return self._sources.get(name, ()) if self._names.is_function(name) else ()

        return any(map(self._is_changeable, closure({function}, exposed_by)))

    def _names_for_same_module(self, name: str) -> list[str]:
        packages = {package for each in self._names.bound_by(name) for package in _packages(each)}
        return [other for package in packages for other in self._imported[package]]

    def _dependents(self, positions: Iterable[int]) -> set[str]:
        """The names that these statements bind, and all that are built on those."""

        def bound_at(places: Iterable[int]) -> set[str]:
            return {name for i in places for name in self._statements[i].usage.binds}

        return closure(bound_at(positions), lambda name: bound_at(self._names.users[name]))

    def _changed_by(self, passes: set[tuple[str, str]]) -> set[str]:
        return {argument for function, argument in passes if function in self._changing_functions}

    # Most notebooks' answers need none of these, so each is built on first use.

    @cached_property
    def _changing_functions(self) -> set[str]:
        changing = (i for i, each in enumerate(self._statements) if each.usage.changes_arguments)
        return self._dependents(changing)

    @cached_property
    def _touches(self) -> Index:
        own_methods = {name for each in self._statements for name in each.usage.methods}
        return self._names.index(
            lambda usage: (
                usage.touches
                | {owner for method, owner in usage.harmless_calls if method in own_methods}
                | self._changed_by(usage.passes)
            )
        )

    @cached_property
    def _later_touches(self) -> Index:
        return self._names.index(lambda u: u.later_touches | self._changed_by(u.later_passes))

    @cached_property
    def _readers(self) -> Index:
        return self._names.index(lambda usage: usage.reads)

    @cached_property
    def _sources(self) -> dict[str, set[str]]:
        """For each name, the names whose objects it may share."""
        return _grouped(pair for each in self._statements for pair in each.usage.shares)

    @cached_property
    def _sharers(self) -> dict[str, set[str]]:
        return _grouped((source, name) for name, all_ in self._sources.items() for source in all_)

    @cached_property
    def _imported(self) -> dict[str, set[str]]:
        """For each package, the names that were imported from it."""
        return _grouped(
            (package, name)
            for each in self._statements
            for package in _packages(each)
            for name in each.usage.binds
        )


def left_unfinished(names: Names, statement: Statement) -> frozenset[str]:
    """The variables that cannot be trusted if this statement stops part of the way.

    Unlike `Changes`, it names only what is plainly changed: a false alarm here holds up a grade.
    """
    usage = statement.usage
    if statement.error or statement.role is not Role.OTHER:
        return frozenset()
    changed = set(usage.binds)
    if usage.stores and any(isinstance(node, _IN_STAGES) for node in ast.walk(statement.node)):
        changed |= usage.stores
    for called in usage.calls | usage.touches:
        reached = [each for name in names.reachable(called) for each in names.bound_by(name)]
        changed.update(*(each.usage.later_stores for each in reached))
        if any(each.usage.stores_in_arguments for each in reached):
            changed |= {called, *(argument for to, argument in usage.passes if to == called)}
    return frozenset(name for name in changed if names.is_data(name) or not names.binders[name])


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    groups = defaultdict(set)
    for key, value in pairs:
        groups[key].add(value)
    return dict(groups)


def _packages(statement: Statement) -> list[str]:
    imports = statement.usage.imports if statement.role is Role.IMPORT else ()
    return [module.partition(".")[0] for module in imports]


def _assigns_constant(statement: Statement) -> bool:
    node = statement.node
    return isinstance(node, ast.Assign | ast.AnnAssign) and _is_constant(node.value)


def _is_constant(value: ast.expr | None) -> bool:
    match value:
        case ast.BinOp():
            return _is_constant(value.left) and _is_constant(value.right)
        case ast.UnaryOp():
            return _is_constant(value.operand)
        case ast.Call(func=ast.Name(id="len" | "int" | "float")) | ast.Attribute(attr="eps"):
            return True
    return isinstance(value, ast.Constant)
