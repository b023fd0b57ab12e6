"""Chooses the statements that the answers need. Where a link cannot be seen, it chooses more."""

import ast
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from .statements import Role, Statement
from .usage import called_name

# Code that uses these may read or bind any name.
_DYNAMIC = frozenset({"exec", "eval", "globals"})
_DYNAMIC_AT_TOP = frozenset({"locals", "vars"})
_NAMESPACES = frozenset({"globals", "locals", "vars", "__main__", "builtins"})
# Library calls that change how later code behaves.
_SETTINGS = frozenset(
    ["setrecursionlimit", "seed", "seterr", "set_option", "filterwarnings", "simplefilter", "chdir"]
)


class Selector:
    def __init__(self, statements: Sequence[Statement], answers: Collection[str]) -> None:
        self.statements = statements
        self._answers = answers
        self.binders = self._index(lambda each: each.usage.binds)
        for name in answers:  # an untouched stub never replaces an attempt
            attempts = [i for i in self.binders[name] if statements[i].role is not Role.STUB]
            self.binders[name] = attempts
        self._events: dict[str, list[int]] = {}
        self._changeable: dict[str, bool] = {}

    def _index(self, names: Callable[[Statement], Iterable[str]]) -> defaultdict[str, list[int]]:
        index = defaultdict(list)
        for position, statement in enumerate(self.statements):
            for name in names(statement):
                index[name].append(position)
        return index

    def everything(self) -> list[int]:
        return [
            position
            for position, each in enumerate(self.statements)
            if each.role is not Role.STUB or not each.usage.binds.intersection(self._answers)
        ]

    def select(self, functions: Iterable[str], values: Iterable[str] = ()) -> list[int]:
        """The positions, in order, of the statements that these functions and values need."""
        end = len(self.statements)
        # A name is needed as it stands at some position, or (None) whenever a function runs.
        needs: list[tuple[str, int | None]] = [(name, None) for name in functions]
        needs += [(name, end) for name in values]
        pending = [i for i, each in enumerate(self.statements) if _affects_all(each)]
        chosen: set[int] = set()
        walked: set[tuple[str, int | None]] = set()
        while needs or pending:
            if needs:
                pending += self._providers(*needs.pop(), walked)
            elif (position := pending.pop()) not in chosen:
                chosen.add(position)
                usage = self.statements[position].usage
                if self._is_dynamic(position):
                    return self.everything()
                needs += [(name, position) for name in usage.reads]
                needs += [(name, None) for name in usage.later_reads]
        return sorted(chosen)

    def reachable(self, name: str) -> set[str]:
        """The global names that calling `name` may read."""
        return _closure(
            {name},
            lambda each: [
                read
                for position in self.binders[each]
                if not self.rebinds_to_value(position, each)
                for usage in [self.statements[position].usage]
                for read in usage.later_reads | usage.reads
            ],
        )

    def is_function(self, name: str) -> bool:
        return any(self.statements[i].role is Role.DEFINITION for i in self.binders[name])

    def is_data(self, name: str) -> bool:
        return {self.statements[i].role for i in self.binders[name]} - {Role.STUB} == {Role.OTHER}

    def rebinds_to_value(self, position: int, name: str) -> bool:
        """Whether this is the like of `vif = vif(X)`, which defines no new function."""
        statement = self.statements[position]
        return (
            statement.role is Role.OTHER
            and name in statement.usage.calls & statement.usage.binds
            and self.is_function(name)
        )

    def _is_dynamic(self, position: int) -> bool:
        usage = self.statements[position].usage
        used = (usage.reads | usage.later_reads) & _DYNAMIC | usage.reads & _DYNAMIC_AT_TOP
        return (
            any(not self.binders[name] for name in used)
            or "__main__" in usage.imports
            or {"sys", "__name__"} <= usage.reads | usage.later_reads  # sys.modules[__name__]
        )

    def _providers(
        self, name: str, before: int | None, walked: set[tuple[str, int | None]]
    ) -> list[int]:
        """The statements that give `name` the value that it has at a position."""
        if (name, None) in walked and (before is None or not self.is_function(name)):
            return []
        events = self._events_of(name)
        binders = self.binders[name]
        if before is None or not binders or binders[0] >= before:  # cells may be out of order
            walked.add((name, None))
            return [i for i in events if not self.rebinds_to_value(i, name)]
        providers = []
        for index in range(bisect_left(events, before) - 1, -1, -1):
            position = events[index]
            if (name, position) in walked:
                break
            walked.add((name, position))
            providers.append(position)
            statement = self.statements[position]
            if statement.certain and name in statement.usage.binds:
                break
        return providers

    def _events_of(self, name: str) -> list[int]:
        """Every statement that may bind `name` or change its object."""
        if name not in self._events:
            self._events[name] = sorted({*self.binders[name], *self._changers(name)})
        return self._events[name]

    def _changers(self, name: str) -> set[int]:
        bound_by = [self.statements[i] for i in self.binders[name]]
        if self._is_changeable(name):
            names = _closure({name}, self._sharing)
            now, later = [self._stores, self._touches], [self._later_stores, self._later_touches]
        else:  # calling a module's function, or a function, does not change it
            names = {name, *self._names_for_same_module(bound_by)}
            now, later = [self._stores], [self._later_stores]
        changers = {i for index in now for each in names for i in index[each]}
        writers = {i for index in later for each in names for i in index[each]}
        # A function changes it only when something calls that function.
        for carrier in self._dependents(writers):
            changers.update(self._readers[carrier])
        return changers | {i for i in writers if self.statements[i].role is Role.OTHER}

    def _sharing(self, name: str) -> list[str]:
        pairs = (pair for i in self._sharers[name] for pair in self.statements[i].usage.shares)
        others = [
            alias if source == name else source
            for alias, source in pairs
            if name in (alias, source)
        ]
        return [other for other in others if self._is_changeable(other) or self._exposes(other)]

    def _is_changeable(self, name: str) -> bool:
        """Whether a call may change the object. A number, a module or a function it cannot."""
        if name not in self._changeable:
            nodes = [self.statements[i].node for i in self.binders[name]]
            variable = self.is_data(name) and not all(map(_assigns_constant, nodes))
            self._changeable[name] = (
                variable
                or any(isinstance(node, ast.ClassDef) for node in nodes)
                or (not nodes and name in self._aliases)  # a comprehension's own variable
            )
        return self._changeable[name]

    def _exposes(self, function: str) -> bool:
        """Whether a function gives access to a changeable global."""
        exposed = _closure(
            {function}, lambda name: self._aliases.get(name, []) if self.is_function(name) else []
        )
        return any(map(self._is_changeable, exposed))

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        """For each name, the names whose objects it may share."""
        aliases = defaultdict(list)
        for statement in self.statements:
            for alias, source in statement.usage.shares:
                aliases[alias].append(source)
        return dict(aliases)

    def _names_for_same_module(self, bound_by: list[Statement]) -> list[str]:
        return [
            name
            for each in bound_by
            for package in _packages(each)
            for position in self._importers[package]
            for name in self.statements[position].usage.binds
        ]

    def _dependents(self, positions: Iterable[int]) -> set[str]:
        """The names that these statements bind, and all that are built on those."""
        return _closure(
            {name for i in positions for name in self.statements[i].usage.binds},
            lambda each: [
                name for i in self._users[each] for name in self.statements[i].usage.binds
            ],
        )

    @cached_property
    def _changing_functions(self) -> set[str]:
        return self._dependents(
            i for i, each in enumerate(self.statements) if each.usage.changes_arguments
        )

    def _changed_by(self, passes: set[tuple[str, str]]) -> set[str]:
        return {argument for function, argument in passes if function in self._changing_functions}

    @cached_property
    def _touches(self) -> defaultdict[str, list[int]]:
        own_methods = {name for each in self.statements for name in each.usage.methods}
        return self._index(
            lambda each: (
                each.usage.touches
                | {owner for method, owner in each.usage.harmless_calls if method in own_methods}
                | self._changed_by(each.usage.passes)
            )
        )

    @cached_property
    def _stores(self) -> defaultdict[str, list[int]]:
        return self._index(lambda each: each.usage.stores)

    @cached_property
    def _later_stores(self) -> defaultdict[str, list[int]]:
        return self._index(lambda each: each.usage.later_stores)

    @cached_property
    def _later_touches(self) -> defaultdict[str, list[int]]:
        return self._index(
            lambda each: each.usage.later_touches | self._changed_by(each.usage.later_passes)
        )

    @cached_property
    def _readers(self) -> defaultdict[str, list[int]]:
        return self._index(lambda each: each.usage.reads)

    @cached_property
    def _users(self) -> defaultdict[str, list[int]]:
        return self._index(lambda each: each.usage.reads | each.usage.later_reads)

    @cached_property
    def _sharers(self) -> defaultdict[str, list[int]]:
        return self._index(lambda each: {name for pair in each.usage.shares for name in pair})

    @cached_property
    def _importers(self) -> defaultdict[str, list[int]]:
        return self._index(_packages)


def _assigns_constant(node: ast.stmt) -> bool:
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


def _packages(statement: Statement) -> list[str]:
    imports = statement.usage.imports if statement.role is Role.IMPORT else ()
    return [module.partition(".")[0] for module in imports]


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


def _closure(start: set[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found, pending = set(start), list(start)
    while pending:
        fresh = set(neighbours(pending.pop())) - found
        found |= fresh
        pending += fresh
    return found
