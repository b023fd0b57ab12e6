"""Tells the failures that may be the grader's doing, and not the student's. A person decides."""

import re

from ..exam.results import Doubt
from ..exam.versions import installed_versions
from ..selection.plan import Cause, may_be_newer_syntax
from .public import account

_NO_LIBRARY = frozenset({"ModuleNotFoundError", "ImportError"})
_NO_ACCESS = frozenset(
    "FileNotFoundError PermissionError NotADirectoryError OSError URLError gaierror".split()
)
_CUT_SHORT = frozenset({"TimeUp", "MemoryError", ""})  # the last is a process that ended
# Errors that one allowed version of Python, NumPy or pandas raises, and another does not.
_OF_A_VERSION = re.compile(
    r"AttributeError: (module '[\w.]+'|'(DataFrame|Series)' object) has no attribute '\w+'$"
    r"|TypeError: (only 0-dimensional arrays|.*unexpected keyword argument|Invalid value .* dtype)"
    r"|ValueError: (setting an array element with a sequence\.?$|.* is read-only)"
    r"|KeyError: -?\d+$"
)


def doubt_from(question: str, cause: Cause, *, in_call: bool = False) -> Doubt | None:
    """`cause` is of a statement that the answer needs, or else of a call on a public case."""
    crash, trace = cause
    if crash.barred:
        return None
    if crash.kind in _NO_LIBRARY:
        return Doubt(
            "missing_library", _evidence("a library that the grader lacks", cause), question
        )
    if crash.kind in _NO_ACCESS:
        lacks = "a file, a folder or a service that the grader lacks"
        return Doubt("missing_file", _evidence(lacks, cause), question)
    if _OF_A_VERSION.match(str(crash)) or may_be_newer_syntax(crash, trace):
        versions = ", ".join(map(" ".join, installed_versions().items()))
        return Doubt("other_version", _evidence(f"other versions than {versions}", cause), question)
    return unfinished(question, cause) if crash.kind in _CUT_SHORT and not in_call else None


def unfinished(question: str, cause: Cause) -> Doubt:
    evidence = f"It depends on a statement that did not finish: {account(*cause)}"
    return Doubt("unfinished_statement", evidence.rstrip(".") + ".", question)


def _evidence(need: str, cause: Cause) -> str:
    return f"It may need {need}: {account(*cause)}".rstrip(".") + "."
