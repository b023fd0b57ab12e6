"""Writes the suite: each test cell as a function that brings along what it needs."""

import ast
import re
import sys
import textwrap
from collections.abc import Collection
from fractions import Fraction
from importlib.util import find_spec

from ridgeline.checker.notebook.usage import Usage, root
from ridgeline.importing.flow import Step, body_of
from ridgeline.importing.model import Cell, Kind
from ridgeline.importing.modules import copied
from ridgeline.importing.questions import Plan, Question
from ridgeline.importing.tools import HELPERS

_AT_THE_TOP = {"np": "import numpy as np", "pd": "import pandas as pd"}
_READS = re.compile(r"""\b(?:pd\.read_\w+|np\.(?:load|loadtxt|genfromtxt))\('data/""")
# In the grader these would look at the test's own process, and might pass whatever the answer.
_OUT_OF_REACH = {
    r"\b(?:mock|patch|monkeypatch|settrace)\b": "it patches the student's surroundings",
    r"(?<![\w.])(?:globals|locals|vars|dir|eval|exec|get_ipython)\(|\b(?:In|Out|env)\[": (
        "it looks into the notebook itself"
    ),
    r"\b(?:getsource\w*|__code__|__globals__)\b": "it reads the student's source",
    r"\b(?:stdout|stderr|redirect_stdout|capture_output)\b": "it compares printed text",
    r"\bunittest\.main|TextTestRunner|\b(?:doctest|ipytest)\.": "it starts a test runner",
    r"\b(?:gca|gcf|get_fignums)\(": "it looks at the current figure",
    r"\bos\.(?:path\.(?:exists|isfile|isdir)|listdir)|(?<![\w.])open\(": "it looks at files",
}


def refuse_what_cannot_cross(plan: Plan) -> None:
    for test in (test for question in plan.answers.values() for test in question.carried):
        code = "\n".join(each.code for each in _steps(plan, test))
        problems = [why for sign, why in _OUT_OF_REACH.items() if re.search(sign, code)]
        if any(each.usage.stores & plan.flow.imported for each in plan.flow.steps[test]):
            problems.append("it patches the student's surroundings")
        problems += [
            f"the grader lacks {name}" for name in libraries(plan, test) if not find_spec(name)
        ]
        test.problem = next(iter(problems), "")


def libraries(plan: Plan, test: Cell) -> list[str]:
    steps = _steps(plan, test)
    names = {name.partition(".")[0] for step in steps for name in step.usage.imports}
    return sorted(names - sys.stdlib_module_names)


def _steps(plan: Plan, test: Cell) -> list[Step]:
    """Those that run in the grader, and not in the student's worker."""
    steps = [*(step for step, _ in plan.flow.needs(test)), *plan.flow.steps[test]]
    return [copied(s, plan.modules) for s in steps if s.cell.kind is not Kind.ANSWER or s.is_import]


def suite_text(plan: Plan, name: str, files: Collection[str]) -> str:
    data = _Data(files)
    functions, listed = list[str](), list[str]()
    for question in plan.questions:
        tests: dict[str, list[str]] = {"public": [], "hidden": []}
        for test in question.carried:
            functions.append(_function(plan, test, data))
            entry = f"{plan.identifier(test, 'test_')}: {number(test.points)}"
            tests["hidden" if test.hidden else "public"].append(entry)
        if not question.carried:
            functions.append(_is_answered(plan, question))
            tests["public"].append(f"{plan.identifier(question.cell, 'has_')}: 0")
        listed.append(_declaration(question, tests))
    code = "\n\n\n".join(functions)
    code = "\n\n\n".join([*(text for n, text in HELPERS.items() if f"{n}(" in code), code])
    tools = [*(tool for tool in ("raises", "replaced") if f"{tool}(" in code), "tested"]
    standard = ["from pathlib import Path"] * bool(data.tables)
    imports = [
        line
        for alias, line in _AT_THE_TOP.items()
        if re.search(rf"\b{alias}\b", code + "".join(data.tables))
    ]
    folder = f'FOLDER = Path(__file__).parents[2] / "assignments" / "{name}"'
    tables = [folder, *(f"{table} = {read}" for read, table in data.tables.items())]
    parts = [standard, imports, [f"from ridgeline.authoring import {', '.join(tools)}"]]
    head = "\n\n".join("\n".join(part) for part in [*parts, tables * bool(data.tables)] if part)
    return f"{head}\n\n\n{code}\n\n\nQUESTIONS = [\n{''.join(listed)}]\n"


def number(points: float) -> str:
    """Such as 2, 0.25 or 1 / 3."""
    share = Fraction(points).limit_denominator(100_000)
    short = f"{points:g}"
    return (
        short if abs(float(short) - points) < 1e-12 else f"{share.numerator} / {share.denominator}"
    )


def quoted(text: str) -> str:
    """As a string that can be read and edited."""
    if "\n" not in text and '"' not in text and "\\" not in text and text.isprintable():
        return f'"{text}"'
    quote = next((each for each in ('"""', "'''") if each not in text), "")
    if not quote or not text.replace("\n", "").replace("\t", "").isprintable():
        return repr(text)
    return f"{'r' * (chr(92) in text)}{quote}\n{text}\n{quote}"


def _declaration(question: Question, tests: dict[str, list[str]]) -> str:
    name, *also = (f'"{each}"' for each in question.names.values())
    arguments = [name, *[f"also=[{', '.join(also)}]"] * bool(also)]
    for kind, entries in tests.items():
        lines = "".join(f"            {entry},\n" for entry in entries)
        if entries:
            arguments.append(
                f"{kind}={{\n{lines}        }}" if entries[1:] else f"{kind}={{{entries[0]}}}"
            )
    if question.helpers:
        arguments.append(f"helpers=[{', '.join(map(quoted, question.helpers))}]")
    arguments += [f"stub={quoted(question.stub)}", "seconds=30"]
    return "    tested(\n" + "".join(f"        {each},\n" for each in arguments) + "    ),\n"


def _is_answered(plan: Plan, question: Question) -> str:
    name = plan.identifier(question.cell, "has_")
    if question.cell.unread:
        return f'def {name}():\n    """This check cannot look at the answer."""'
    return (
        f"def {name}({question.name}):\n"
        '    """It has an answer. This check cannot tell whether that is right."""\n'
        f"    assert {question.name} is not None"
    )


def _function(plan: Plan, test: Cell, data: "_Data") -> str:
    parameters, lines, functions = dict[str, None](), list[str](), dict[str, set[str]]()
    for step, names in plan.flow.needs(test):
        if step.cell.kind is not Kind.ANSWER or step.is_import:
            lines.append(copied(step, plan.modules).code)
            continue
        for name in sorted(names):
            graded = plan.answers[step.cell].names[name]
            parameters[graded] = None
            lines += [f"{name} = {graded}"] * (name != graded)
            if isinstance(step.node, ast.FunctionDef):
                functions[name] = step.usage.later_reads
    body = [copied(step, plan.modules).node for step in plan.flow.steps[test]]
    claim = _claim(test.shown)
    own = ast.parse("\n".join(ast.unparse(node) for node in body if not _is_text(node))).body
    lines += map(ast.unparse, _with_replacements(own, functions))
    code = "\n".join(line for line in lines if line not in _AT_THE_TOP.values())
    code = "from unittest import TestCase\n" * ("TestCase()" in code) + code
    head = f"def {plan.identifier(test, 'test_')}({', '.join(parameters)}): pass"
    (function,) = ast.parse(head).body
    assert isinstance(function, ast.FunctionDef)
    function.body = data.visit(ast.parse(f"{claim!r}\n{code}" if claim else code)).body
    return ast.unparse(function)


def _is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _claim(source: str) -> str:
    text = ast.get_docstring(ast.Module(body_of(source), [])) or ""
    return textwrap.shorten(text, 200)


def _with_replacements(body: list[ast.stmt], functions: dict[str, set[str]]) -> list[ast.stmt]:
    """A global that a test deletes or sets must be gone or set for the student's functions too."""
    for index, node in enumerate(body):
        if isinstance(node, ast.Try | ast.With | ast.If | ast.For | ast.While):
            node.body = _with_replacements(node.body, functions)
        if not isinstance(node, ast.Delete | ast.Assign | ast.FunctionDef):
            continue
        deletes, rest = isinstance(node, ast.Delete), body[index + 1 :]
        items = [
            f"replaced({function}, {name!r}{'' if deletes else f', {name}'})"
            for name in sorted(Usage([node]).binds)
            for function in [
                f for f, reads in functions.items() if f != name and (deletes or name in reads)
            ][-1:]
        ]
        if items and rest:
            (block,) = ast.parse(f"with {', '.join(items)}: pass").body
            assert isinstance(block, ast.With)
            block.body = _with_replacements(rest, functions)
            if deletes:  # the test may not have the name, so it is set first
                gone = (f"{name} = None; del {name}" for name in sorted(Usage([node]).binds))
                block.body[:0] = ast.parse("\n".join(gone)).body
            return [*body[:index], *[node] * (not deletes), block]
    return body


class _Data(ast.NodeTransformer):
    """A test can open no file, so the suite reads each at its top."""

    def __init__(self, files: Collection[str]) -> None:
        self._files = files
        self.tables: dict[str, str] = {}  # by the call that reads it

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        path = getattr(node.args[0], "value", None) if node.args else None
        code = ast.unparse(node)
        alone = Usage([node]).reads <= {root(node), "int", "float", "str"}
        if not (_READS.match(code) and isinstance(path, str) and path in self._files and alone):
            return node
        read = code.replace("(", "(FOLDER / ", 1)
        table = self.tables.setdefault(read, f"DATA_{len(self.tables) + 1}")
        return ast.parse(f"{table}.copy()", mode="eval").body
