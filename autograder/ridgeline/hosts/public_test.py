"""`require`: a check that fails by raising, as the tests of nbgrader and otter must.

It travels in the student's folder beside `checker` and `student`, and imports only those.
"""

import os
import sys
import textwrap

from ..checker.display import question_text
from ..checker.exam.results import Outcome
from ..common.console import say
from ..student.live import LiveChecks, Names

_WIDTH = 80  # `nbgrader validate` cuts longer lines short


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class PublicTests(LiveChecks):
    def require(self, name: str, names: Names | None = None) -> None:
        """Check one answer on the public cases. It is looked up in `names`, or the caller's."""
        if os.environ.get("NBGRADER_EXECUTION") == "autograde":
            raise CheckFailed(
                "NOT GRADED. nbgrader ran this notebook itself, so it has not read Ridgeline's "
                "lines in nbgrader_config.py. Staff: restore them, and autograde with --force."
            )
        result = self._grade(name, name, sys._getframe(1).f_globals if names is None else names)
        text = "\n".join(map(_wrapped, question_text(name, result, points=False).split("\n")))
        if result.outcome is not Outcome.PASSED:
            raise CheckFailed(text)
        say(text)


def _wrapped(line: str) -> str:
    if line.startswith("    "):  # code and values, which a break would spoil
        return line
    return textwrap.fill(line, _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
