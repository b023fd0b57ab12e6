"""Reads a function that lives in a kernel: what it uses, and where its lines are."""

import inspect
import linecache
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, MethodType
from typing import Any

from ..checker.exam.model import Exam, FunctionQuestion
from ..checker.exam.results import Diagnosis, Place
from ..checker.notebook.read import Cell, Notebook
from ..checker.notebook.statements import Role, read_code
from ..checker.notebook.stubs import has_starter_code, with_untouched_stubs
from ..checker.selection.plan import RunPlan
from ..checker.worker.crashes import Crash
from ..common.text import clipped
from .kernel import running_shell


class LiveCode:
    def __init__(self, answer: Any, names: dict[str, Any]) -> None:
        home = getattr(answer, "__globals__", {})  # it may come from the student's own module
        at_home = home.get("__name__", "") == getattr(answer, "__module__", None)
        self.answer, self.names = answer, home if at_home else names
        self.uses: set[str] = set()  # the globals that calling it may read
        self.files: dict[str, str] = {}  # the student's files, each with one of its functions
        self._seen: set[int] = set()
        self._follow(answer)

    def _follow(self, value: Any) -> None:
        if id(value) in self._seen:
            return
        self._seen.add(id(value))
        if isinstance(value, FunctionType) and value.__globals__ is self.names:
            self.files.setdefault(value.__code__.co_filename, value.__name__)
            used = self.names.keys() & _global_names(value.__code__)
            self.uses |= used
            linked = [self.names[name] for name in sorted(used)]
        elif isinstance(value, type):
            own = value.__module__ == self.names.get("__name__")
            linked = [*vars(value).values(), *value.__bases__] if own else []
        elif isinstance(value, MethodType):
            linked = [value.__func__, value.__self__]
        else:
            linked = [type(value)]
        if callable(value):  # a decorated function is inside its wrapper
            linked.append(getattr(value, "__wrapped__", None))
            linked += _enclosed(value)
        for each in linked:
            self._follow(each)

    @property
    def _source(self) -> str:
        try:
            return textwrap.dedent(inspect.getsource(self.answer))
        except (OSError, TypeError):
            return ""

    @property
    def is_stub(self) -> bool:
        if isinstance(self.answer, type):  # a kernel keeps the source of its methods alone
            methods = [each for each in vars(self.answer).values() if inspect.isfunction(each)]
            return bool(methods) and all(LiveCode(each, self.names).is_stub for each in methods)
        return [each.role for each in read_code(self._source).statements] == [Role.STUB]

    def is_starter_code(self, name: str, exam: Exam) -> bool:
        """Whether the last cell that was run to set `name` is an untouched stub."""
        if not any(name in q.names and has_starter_code(q.stub) for q in exam.tested.values()):
            return False
        history = [Cell("code", source, 1) for source in self.names.get("_ih", ())]
        cells = with_untouched_stubs(Notebook(history), exam).cells
        setting = [c for c in cells if any(name in s.usage.binds for s in c.code.statements)]
        return bool(setting) and name in setting[-1].blanks

    def trace(self, crash: Crash) -> list[Place]:
        return [
            Place(self._where(file, line), clipped(linecache.getline(file, line).strip(), 200))
            for file, line in crash.lines
        ]

    def _where(self, file: str, line: int) -> str:
        if running_shell() and not Path(file).name.partition(".")[0].isidentifier():
            return f"line {line} of the cell with {self.files.get(file, 'it')}"
        return f"line {line} of {Path(file).name}"

    def stray_global(self, question: FunctionQuestion, exam: Exam) -> Diagnosis | None:
        """Look for one as the grader does, in a notebook made of this function and its globals."""
        values = ((name, self.names[name]) for name in sorted(self.uses))
        data = [
            f"{name} = {1 if type(value) in (int, float) else []}"  # a number may be a constant
            for name, value in values
            if not (callable(value) or inspect.ismodule(value))
        ]
        sources = [*data, self._source]
        plan = RunPlan(Notebook([Cell("code", source, 1) for source in sources]), exam)
        for step, each in enumerate(plan.program().steps):
            if question.name in each.binds:
                return plan.stray_global(question, step)
        return None


def _global_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


def _enclosed(value: Any) -> Iterator[Any]:
    for cell in value.__closure__ or () if isinstance(value, FunctionType) else ():
        try:
            yield cell.cell_contents
        except ValueError:  # not bound yet
            continue
