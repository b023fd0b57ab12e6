"""Reads the login from a notebook's text, so that no code of the student's can choose it."""

import ast
import re
from functools import cached_property

from ...common.text import plain_login
from ..exam.model import Exam
from ..exam.own_numbers import LOGIN, NO_LOGIN, OTHER_TERM, Data, draw_data
from .read import Notebook

_LINE = re.compile(rf"(?m)^[ \t]*{LOGIN} *(?:: *str *)?=(?!=)(.{{0,200}})")


class TypedLogin:
    def __init__(self, notebook: Notebook, exam: Exam) -> None:
        self._notebook, self._question = notebook, exam.own_question

    @cached_property
    def _code(self) -> str:
        return "\n".join(cell.source for cell in self._notebook.code_cells)

    @cached_property
    def _typed(self) -> list[str | None]:
        """What each line gives, with None for one that computes it."""
        return [each for each in map(_read, _LINE.findall(self._code)) if each != ""]

    @property
    def login(self) -> str:
        """The last that is typed, or an empty one."""
        return next(filter(None, reversed(self._typed)), "")

    @property
    def unclear(self) -> bool:
        """Whether the student's own kernel may have used another."""
        return None in self._typed or len(set(self._typed)) > 1

    def problem(self, name: str) -> str:
        """Why this notebook cannot have the data for that question, if it needs any."""
        if not (own := self._question and self._question.name == name and self._question.own):
            return ""
        if not self.login:
            return NO_LOGIN
        return OTHER_TERM if "own_data(" in self._code and own.term not in self._code else ""

    def data(self) -> Data:
        """For the worker. Another term's file gets none, or its code would find this term's key."""
        own = self._question.own if self._question else None
        return draw_data(own, self.login) if own and self.login and own.term in self._code else ()


def _read(source: str) -> str | None:
    try:
        return plain_login(ast.literal_eval(source.strip()))
    except (SyntaxError, ValueError, TypeError):
        return None
