"""Finds statements that are linked through state that no assignment shows.

That state is the shared random generator, the files, and objects that change as they are used.
"""

import ast
import re
import sys
from collections.abc import Iterable
from functools import cached_property, lru_cache

from ..notebook.statements import Role, Statement
from ..notebook.usage import SHOWING_ROOTS, called_name, root
from .names import Names, closure

_DRAWS = re.compile(r"(.*\.)?(random\.(?!default_rng|RandomState|Random)\w+|sample)")
_SEEDS = re.compile(r"(.*\.)?(seed|set_?state)")
_READS = re.compile(r"(.*\.)?(open|read\w*|load\w*|from(txt|file)|genfromtxt|exists|glob|listdir)")
_WRITES = re.compile(
    r"(?!plt\.)(.*\.)?"
    r"(open|write\w*|save(?!fig)\w*|dump|tofile|to_(csv|json|pickle)|rename|copyfile|close|flush)"
)
# Calls whose result changes as it is used.
_STATEFUL = frozenset(
    """
    iter zip map filter enumerate reversed count cycle chain product combinations permutations
    open StringIO defaultdict default_rng RandomState Random Generator
    """.split()
)
_STATELESS_DECORATORS = frozenset({"jit", "njit", "vectorize", "cache", "lru_cache"})
_KNOWN_MODULES = frozenset({"numpy", "pandas", "matplotlib", *sys.stdlib_module_names})


class UnseenLinks:
    def __init__(self, names: Names) -> None:
        self._names, self._statements = names, names.statements
        self._users_of: dict[str, set[int]] = {}

    def of(self, position: int) -> set[int]:
        """The statements that may affect this one."""
        statement, linked = self._statements[position], set[int]()
        if _draws(statement):
            linked |= self._seeded_draws
        if _calls(statement, _READS):
            linked |= self._writers
        for name in statement.usage.reads | statement.usage.later_reads:
            if name not in self._users_of:
                stateful = self._is_stateful(name)
                self._users_of[name] = (
                    self._with_callers(self._names.users[name]) if stateful else set()
                )
            linked |= self._users_of[name]
        return linked

    @cached_property
    def _seeded_draws(self) -> set[int]:
        """With no seed, one draw is as good as another."""
        if not any(_calls(each, _SEEDS) for each in self._statements):
            return set()
        return self._with_callers(i for i, each in enumerate(self._statements) if _draws(each))

    @cached_property
    def _writers(self) -> set[int]:
        statements = enumerate(self._statements)
        return self._with_callers(i for i, each in statements if _calls(each, _WRITES))

    def _with_callers(self, positions: Iterable[int]) -> set[int]:
        def callers(position: int) -> list[int]:
            statement = self._statements[position]
            bound = () if statement.role is Role.OTHER else statement.usage.binds
            return [user for name in bound for user in self._names.users[name]]

        return closure(set(positions), callers)

    def _is_stateful(self, name: str) -> bool:
        return any(self._binds_state(each.node, name) for each in self._names.bound_by(name))

    def _binds_state(self, node: ast.stmt, name: str) -> bool:
        match node:
            case ast.Import(names=[module]):
                known = module.name.partition(".")[0] in _KNOWN_MODULES
                return not known and name not in SHOWING_ROOTS
            case ast.FunctionDef():
                decorators = {_last_name(each) for each in node.decorator_list}
                mutable = any(isinstance(each, ast.List | ast.Dict) for each in node.args.defaults)
                return mutable or bool(decorators - _STATELESS_DECORATORS)
            case ast.Assign(value=ast.GeneratorExp()):
                return True
            case ast.Assign(value=ast.Call() as call):
                makers = self._names.bound_by(root(call))
                return called_name(call) in _STATEFUL or any(map(_makes_state, makers))
        return False


def _last_name(decorator: ast.expr) -> str:
    return called_name(
        decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
    )


def _draws(statement: Statement) -> bool:
    if statement.role is Role.IMPORT:
        return any(module.endswith("random") for module in statement.usage.imports)
    return _calls(statement, _DRAWS)


@lru_cache(maxsize=4096)  # the lesson's statements are the same objects for every student
def _calls(statement: Statement, pattern: re.Pattern[str]) -> bool:
    return any(map(pattern.fullmatch, statement.usage.called_paths))


@lru_cache(maxsize=1024)
def _makes_state(statement: Statement) -> bool:
    """Whether it defines a class, a generator, or a function that may give one of those."""
    if statement.role is not Role.DEFINITION:
        return False
    kinds = ast.ClassDef | ast.Yield | ast.YieldFrom | ast.FunctionDef
    inside = (each for each in ast.walk(statement.node) if each is not statement.node)
    return isinstance(statement.node, ast.ClassDef) or any(isinstance(n, kinds) for n in inside)
