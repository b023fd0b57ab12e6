"""Tries edits of a student's own code on public cases, in a worker that has seen no other."""

import __future__

import ast
import marshal
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..exam.model import Case, Cases, FunctionQuestion
from ..exam.results import Place
from ..notebook.portable import arrays_as_numbers
from ..notebook.statements import Statement
from ..notebook.usage import root
from ..scoring.compare import Comparison, compare
from ..selection.plan import RunPlan
from ..session.session import Session
from ..worker.calls import Reply
from ..worker.crashes import Crash
from ..worker.edit_runner import RUNNER
from ..worker.values import Outputs

Edit = dict[int, str]  # by site, the expression that takes its place

_MOST_SITES = 600
_SECONDS = 5.0  # only for an edit that makes one step endless: the budgets are in steps


class GaveUp(Exception):
    """The code is too long or too slow for a search, or an edit ended the worker."""


@dataclass(frozen=True)
class Site:
    """An expression that can be edited."""

    node: ast.expr
    parent: ast.AST
    definition: Statement


def _some_cases(cases: Cases, positions: Sequence[int]) -> Cases:
    """These cases alone, in this order. One may come many times."""
    expected = cases.expected
    spans = [expected.span(case) for case in positions]
    outputs = Outputs(
        [expected.forms[case] for case in positions],
        np.concatenate([expected.numbers[span] for span in spans]),
    )
    allowance = np.concatenate([cases.allowance[span] for span in spans])
    return Cases([cases.cases[case] for case in positions], outputs, allowance, {}, [])


class Trials:
    def __init__(
        self, session: Session, function: FunctionQuestion, definitions: Sequence[Statement]
    ) -> None:
        self._session, self.function = session, function
        self.sites: list[Site] = []
        self.definitions = definitions
        self._calls: list[ast.Call] = []
        body = [self._switched(each.node, each) for each in definitions]
        try:
            with warnings.catch_warnings(action="ignore"), arrays_as_numbers(self._calls):
                flags = __future__.annotations.compiler_flag
                code = compile(ast.Module(body, []), "<edits>", "exec", flags)
        except SyntaxError as error:  # such as a `break` outside a loop, which parses
            raise GaveUp from error
        if not self._ask([("install", marshal.dumps(code))]).outputs.numbers.size:
            raise GaveUp

    def place(self, site: int, plan: RunPlan) -> Place | None:
        line = self.sites[site].definition.file, self.sites[site].node.lineno
        return next(iter(plan.trace(Crash("", lines=(line,)))), None)

    def survey(self, case: int, steps: int) -> tuple[int, list[int]]:
        """The steps that the code takes on a case, and the kind of each site's value."""
        arguments = self.function.public.cases[case].arguments
        request = "survey", self.function.name, len(self.sites), steps, arguments
        numbers = self._ask([request]).outputs.numbers
        if len(numbers) != 1 + len(self.sites) or not 0 <= numbers[0] <= steps:
            raise GaveUp
        return int(numbers[0]), np.nan_to_num(numbers[1:]).astype(int).tolist()

    def run(self, edits: Sequence[Edit], positions: Sequence[int], steps: int) -> Comparison:
        """Each edit on each case. A call that fails, or takes more `steps`, gives None."""
        function, public = self.function, self.function.public
        requests = [
            ("run", function.name, edit, steps, public.cases[case].arguments)
            for edit in edits
            for case in positions
        ]
        cases = _some_cases(public, list(positions) * len(edits))
        return compare(function, cases, self._ask(requests, function.structured))

    def outputs(self, edit: Edit, inputs: Sequence[tuple[Any, ...]], steps: int) -> Outputs:
        return self._ask([("run", self.function.name, edit, steps, x) for x in inputs]).outputs

    def passing(self, edits: Sequence[Edit], positions: Sequence[int], steps: int) -> list[Edit]:
        if not edits:
            return []
        right = self.run(edits, positions, steps).right.reshape(len(edits), -1)
        return [edit for edit, passes in zip(edits, right) if passes.all()]

    def _ask(self, requests: list[tuple[Any, ...]], structured: bool = False) -> Reply:
        public = self.function.public
        calls = [_Request(public.cases[0].kind, "", request) for request in requests]
        cases = replace(public, cases=list(calls))
        function = replace(self.function, name=RUNNER, seconds=_SECONDS, structured=structured)
        reply = self._session.call(function, cases)
        if reply.stop:
            raise GaveUp
        return reply

    def _switched(self, node: Any, definition: Statement, parent: ast.AST | None = None) -> Any:
        """A copy of the tree, in which each expression can be switched for an edit."""
        if isinstance(node, list):
            return [self._switched(each, definition, parent) for each in node]
        if not isinstance(node, ast.AST) or _is_left_alone(node):
            return node
        fields = {name: self._switched(x, definition, node) for name, x in ast.iter_fields(node)}
        new: Any = ast.copy_location(type(node)(**fields), node)
        if isinstance(new, ast.Call):
            self._calls.append(new)
        if not (parent and isinstance(node, ast.expr) and _has_a_value(node, parent)):
            return new
        if len(self.sites) == _MOST_SITES:
            raise GaveUp
        self.sites.append(Site(node, parent, definition))
        return _switch(len(self.sites) - 1, new)


class _Request(Case):
    size = 1  # each has the same share of the time


def _is_left_alone(node: ast.AST) -> bool:
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant) or root(node.value) == "print"
    others = ast.pattern | ast.JoinedStr | ast.Assert | ast.Raise | ast.arguments
    return not node._fields or isinstance(node, others)


def _has_a_value(node: ast.expr, parent: ast.AST) -> bool:
    if isinstance(node, ast.Starred | ast.Slice) or node is getattr(parent, "func", None):
        return False
    if isinstance(node, ast.Tuple) and isinstance(parent, ast.Subscript):
        return False
    if isinstance(parent, ast.FunctionDef | ast.ClassDef) or root(node) in ("np", "math"):
        return isinstance(node, ast.Call | ast.Subscript) and not isinstance(
            parent, ast.FunctionDef
        )
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _switch(site: int, node: ast.expr) -> ast.expr:
    at: dict[str, Any] = {"lineno": 1, "col_offset": 0}
    number = ast.Constant(site, **at)

    def name(text: str) -> ast.Name:
        return ast.Name(text, ast.Load(), **at)

    return ast.IfExp(
        ast.Compare(number, [ast.In()], [name("_rl_edits")], **at),
        ast.Call(name("_rl_edited"), [number], [], **at),
        ast.Call(name("_rl_seen"), [number, node], [], **at),
        **at,
    )
