"""Adds to an exam the questions that its set borrows, as their own sets froze them.

So what is hidden in one set is hidden in the other, and a question is mended in one place.
"""

import ast
import textwrap
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ridgeline.checker.exam.model import KINDS, Cases, Exam, ShortAnswer
from ridgeline.checker.notebook.usage import Usage
from ridgeline.checker.selection.names import closure
from ridgeline.common.errors import UserError
from ridgeline.common.text import nearest
from ridgeline.freeze.cut import only, self_contained, taken_by_tests
from ridgeline.freeze.fingerprint import digest


def with_borrowed(exam: Exam, lender: Exam, names: Collection[str]) -> Exam:
    """Both exams are as frozen."""
    require_lent(lender, names)
    for name in sorted(exam.questions.keys() & names):
        raise UserError(f"two questions are called {name}. Leave one out, or rename it.")
    lent = only(lender, names)
    for name, taken in taken_by_tests(lent):
        raise UserError(f"the tests of {name} take {taken}. Borrow {lender.name}.{taken} too.")
    lent = self_contained(lent)
    if lent.own_question and exam.own_question:
        raise UserError(
            f"a set can have one own_number, and {exam.own_question.name} is that one. "
            f"Leave out {lent.own_question.name}."
        )
    lent = _with_properties_apart(lent)
    salted = {name: _with_other_data(each, exam.name) for name, each in lent.short_answers.items()}
    lent = replace(lent, short_answers=salted)
    questions: dict[str, Any] = {kind: getattr(exam, kind) | getattr(lent, kind) for kind in KINDS}
    return replace(
        exam,
        **questions,
        digest=digest((exam.digest, lender.digest, sorted(names))),
        property_source=exam.property_source + lent.property_source,
        barred_in=exam.barred_in | lent.barred_in,
    )


def require_lent(lender: Exam, names: Collection[str]) -> None:
    for name in names:
        if name not in lender.questions:
            remedy = nearest(name, list(lender.questions))
            raise UserError(f"{lender.name} has no question {name!r} of its own. {remedy}")


def needed(body: list[ast.stmt], names: Collection[str]) -> list[ast.stmt]:
    """The statements of a module that define these names, and all that those use."""
    usages = [Usage([node]) for node in body]
    sets = [each.binds or each.stores | each.touches for each in usages]

    def used_by(name: str) -> set[str]:
        setters = (usage for usage, its in zip(usages, sets) if name in its)
        return {used for usage in setters for used in usage.reads | usage.later_reads}

    reached = closure(set(names), used_by)
    return [node for node, its in zip(body, sets) if its & reached]


def _with_properties_apart(lent: Exam) -> Exam:
    """Their code goes inside a function, since two sets may use one name for different things."""
    prefix = f"{lent.name}__"

    def renamed(cases: Cases) -> Cases:
        properties = [replace(each, name=prefix + each.name) for each in cases.properties]
        return replace(cases, properties=properties)

    functions = lent.functions.values()
    every = [cases for each in functions for cases in (each.public, each.graded_cases)]
    names = sorted({each.name for cases in every for each in cases.properties})
    if not names:
        return replace(lent, property_source="")
    code = "\n".join(map(ast.unparse, needed(ast.parse(lent.property_source).body, names)))
    body = textwrap.indent(f"{code}\nreturn {', '.join(names)}", "    ")
    outside = ", ".join(prefix + name for name in names)
    return replace(
        lent,
        functions={
            each.name: replace(each, public=renamed(each.public), hidden=renamed(each.graded_cases))
            for each in functions
        },
        property_source=f"\n\ndef {prefix}():\n{body}\n\n{outside} = {prefix}()\n",
    )


def _with_other_data(question: ShortAnswer, set_name: str) -> ShortAnswer:
    """A student's own number must not be the one that they found for the lending set."""
    if not question.own:
        return question
    term = digest((question.own.term, set_name))[:10]
    return replace(question, own=replace(question.own, term=term))
