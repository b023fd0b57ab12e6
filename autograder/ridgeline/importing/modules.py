"""Copies into a test what it takes from a module of the students', which no test can import."""

import ast
import re

from ridgeline.checker.notebook.usage import Usage
from ridgeline.importing.flow import Flow, Step, body_of
from ridgeline.importing.model import Cell, Kind

STAR = re.compile(r"(?m)^from (\w+) import \*")


def with_stars_named(code: str, modules: dict[str, str]) -> str:
    """The star stays too, since the module may have stars of its own."""

    def named(found: re.Match[str]) -> str:
        names = Usage(body_of(modules.get(found[1], ""))).binds
        public = ", ".join(sorted(name for name in names if name.isidentifier() and name[0] != "_"))
        return f"{found[0]}; from {found[1]} import {public}" if public else found[0]

    return STAR.sub(named, code)


def copied(step: Step, modules: dict[str, str]) -> Step:
    """The copy is made in a function, so that the module's names stay apart from the test's."""
    match step.node:
        case ast.ImportFrom(str(module), [ast.alias(name, alias)]) if module in modules:
            cells = [Cell(Kind.CODE, 0, "", source) for source in (modules[module], name)]
            code = "\n".join(each.code for each, _ in Flow(cells, False).needs(cells[1]))
            head = f"@(lambda make: make())\ndef {alias or name}(): return {name}"
            (function,) = ast.parse(head).body
            assert isinstance(function, ast.FunctionDef)
            function.body[:0] = body_of(code)
            return Step(step.cell, function) if code else step
    return step
