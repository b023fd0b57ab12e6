"""Diagnoses from reading a student's code: what it never uses, and what it takes from outside."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import replace

from ..exam.model import FunctionQuestion
from ..exam.results import Diagnosis
from ..notebook.statements import Role, Statement
from ..notebook.usage import Usage
from ..selection.names import Names, closure
from ..selection.plan import RunPlan

_INDIRECT = frozenset({"locals", "vars", "eval", "exec"})  # these may read any variable
_COMPUTING = frozenset(
    """
    collections copy dataclasses functools itertools math matplotlib numba numpy operator pandas
    random scipy sklearn statistics statsmodels time tqdm typing warnings
    """.split()
)


def definitions(
    plan: RunPlan, steps: Mapping[str, int], answer: str, trusted: Collection[str]
) -> dict[str, Statement]:
    """The answer's definition and those that it leads to, in order, except through `trusted`.

    `steps` has the step that gave each function its value, which need not be its last `def`.
    """
    names = plan.names

    def last(name: str) -> list[Statement]:
        if name in steps:
            found = [plan.statement(steps[name])]
        else:
            found = [each for each in names.bound_by(name)[-1:] if each.certain]
        return [each for each in found if each.role is Role.DEFINITION and name not in trusted]

    def read_by(name: str) -> set[str]:
        return {read for each in last(name) for read in each.usage.reads | each.usage.later_reads}

    reached = sorted(closure({answer}, read_by), key=lambda name: (names.binders[name][-1:], name))
    return {name: each for name in reached for each in last(name) if not each.error}


def only_computes(names: Names, answer: str) -> bool:
    """Whether edits of it are safe to run unconfined: it handles no files and no processes."""
    reached = (each for name in names.reachable(answer) for each in names.bound_by(name))
    usages = [each.usage for each in reached if each.role is Role.DEFINITION]
    reads = {name for each in usages for name in each.reads | each.later_reads}
    usages += [each.usage for name in reads for each in names.bound_by(name)]
    modules = {name.partition(".")[0] for each in usages for name in each.imports}
    return modules <= _COMPUTING and reads.isdisjoint({"open", "__import__", *_INDIRECT})


def unread_argument(function: FunctionQuestion, definition: Statement) -> Diagnosis | None:
    node = definition.node
    if not isinstance(node, ast.FunctionDef) or node.decorator_list:
        return None
    if definition.usage.later_reads & _INDIRECT:
        return None
    given = min(len(case.arguments) for case in function.public.cases)
    for parameter in [*node.args.posonlyargs, *node.args.args][:given]:
        if fate := _fate(parameter.arg, node.body):
            hint = f"It {fate}, so the value that it is given makes no difference. Where should it?"
            return Diagnosis("argument_never_read", hint)
    return None


def _fate(name: str, body: list[ast.stmt]) -> str:
    """What becomes of an argument that is never read, in words; empty for any other."""
    for statement in body:
        usage = Usage([statement])
        if name in usage.reads | usage.later_reads:
            return ""
        if name in usage.binds and isinstance(statement, ast.Assign):
            return f"sets its argument {name} before it ever reads it"
    return f"never reads its argument {name}"


def global_in_helper(
    plan: RunPlan, function: FunctionQuestion, steps: Mapping[str, int]
) -> Diagnosis | None:
    """`steps` has the step that defined each of the student's functions that the answer calls."""
    for helper, step in steps.items():
        if found := plan.stray_global(function, step):
            return replace(found, hint=f"Look at {helper}, which it calls. {found.hint}")
    return None
