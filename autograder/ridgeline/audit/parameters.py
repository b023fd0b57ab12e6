"""Every parameter must vary, or an answer that ignores it has full marks."""

import inspect
import re

from ridgeline.audit.findings import Findings
from ridgeline.authoring import QuestionSpec
from ridgeline.checker.exam.model import FunctionQuestion
from ridgeline.checker.worker.arguments import identity
from ridgeline.common.errors import UserError
from ridgeline.freeze.kinds import stored_argument

_EXCUSE = "keep the default"


def check_parameters(function: FunctionQuestion, spec: QuestionSpec, findings: Findings) -> None:
    if not function.points:
        return
    calls = [case.arguments for case in function.graded_cases.cases]
    for position, parameter in enumerate(inspect.signature(spec.solution).parameters.values()):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        name, given = parameter.name, [call[position] for call in calls if len(call) > position]
        if not given and _is_excused(spec, name):
            continue
        if 0 < len(given) < len(calls):
            try:
                given.append(stored_argument(spec, position, parameter.default))
            except UserError:  # a default that no case could hold differs from them all
                continue
        if len({identity([each]) for each in given}) < 2:
            remedy = f"Add a case with another {name}."
            if not given:
                remedy += f' Or end the docstring with "Keep the default of {name}."'
            fault = f"no case of {function.name} varies {name}, so an answer may ignore it."
            findings.complain(spec.declared_at, fault, remedy)


def _is_excused(spec: QuestionSpec, name: str) -> bool:
    """Whether a paragraph of the docstring names it, and tells students to keep the default."""
    paragraphs = [
        " ".join(each.split()) for each in (inspect.getdoc(spec.solution) or "").split("\n\n")
    ]
    return any(_EXCUSE in each.lower() and name in re.findall(r"\w+", each) for each in paragraphs)
