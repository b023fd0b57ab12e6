"""`check` and `ready`: the grading flow, on the answers in a live kernel."""

import contextlib
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..checker.display import STYLE, question_html, question_text, verdict
from ..checker.exam.model import Cases, Exam, FunctionQuestion
from ..checker.exam.own_numbers import LOGIN, NO_LOGIN, OTHER_TERM, draw_data
from ..checker.exam.results import Diagnosis, Outcome, Place, QuestionResult
from ..checker.exam.tested import TestedQuestion
from ..checker.grading.public import Grading
from ..checker.scoring.compare import Comparison
from ..checker.session.session import Enough
from ..checker.testing.run import TestResult, in_this_process, run_tests
from ..checker.worker.calls import Reply, call_all
from ..checker.worker.crashes import Crash
from ..checker.worker.namespace import guarded_value
from ..common.console import say
from ..common.text import in_words, plain_login
from .bundle import UnpackedBundle
from .kernel import KernelClock, running_shell, silenced, without_libraries
from .live_code import LiveCode

Names = dict[str, Any]


class Interrupted(KeyboardInterrupt):
    """Stops "Run All", with no traceback through the checker."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class _SeenEnough(Exception):
    """A slow function has been wrong too often to be worth the wait. Holds its reply so far."""


class LiveChecks:
    def __init__(self, folder: UnpackedBundle) -> None:
        self._folder = folder

    def check(self, answer: object) -> None:
        """Check a function, as in `check(vif)`, or a short answer, as in `check("its_name")`."""
        exam, names = self._folder.exam, sys._getframe(1).f_globals
        name = self._question(answer, names)
        if name in exam.automatic_points:
            _show(name, self._grade(name, answer, names))
        elif name in exam.written:
            say("A person marks that one. `python check.py` says whether your answer is found.")
        else:
            calls = [f'"{n}"' if n in exam.variables else n for n in exam.automatic_points]
            say(f"That is not one of this set's questions. Give check one of: {', '.join(calls)}.")

    def ready(self, *functions: object) -> bool:
        """Whether these functions pass their checks. If not, say what is still to do."""
        names = sys._getframe(1).f_globals
        waiting, awkward = [], []
        for function in functions:
            name = self._question(function, names)
            if name not in self._folder.exam.code:
                continue  # the student's own, which has no check to pass
            result = self._grade(name, function, names)
            if result.outcome is not Outcome.PASSED:
                there = callable(function) or name in self._folder.exam.variables
                waiting.append(f"{name} ({verdict(result) if there else 'rerun it'})")
            else:
                awkward += result.notes
        for line in [f"This cell waits for {in_words(waiting)}."] if waiting else awkward:
            say(line)
        return not waiting and not awkward

    def own_data(self, term: str) -> tuple[Any, ...]:
        """Your own data, drawn from `my_login`. Until that is typed, each part is None."""
        question = self._folder.exam.own_question
        if not (question and question.own):
            raise LookupError("This set has no data of your own. Is this line from another set?")
        login = plain_login(sys._getframe(1).f_globals.get(LOGIN))
        if login and term == question.own.term:
            return draw_data(question.own, login)
        say(OTHER_TERM if login else NO_LOGIN)
        return (None,) * len(question.own.variables)  # so that Run All goes on

    def _question(self, answer: object, names: Names) -> str:
        exam = self._folder.exam
        if isinstance(answer, str) and answer in exam.questions:
            return answer
        held = [name for name in exam.automatic_points if name in names and names[name] is answer]
        own_name = str(getattr(answer, "__name__", "")) if callable(answer) else ""
        return held[0] if len(held) == 1 else own_name

    def _grade(self, name: str, answer: object, names: Names) -> QuestionResult:
        """`answer` is the function or value itself, or the question's name."""
        code = LiveCode(names.get(name) if answer is name else answer, names)
        exam = next(part for part, asked in self._folder.exam.parts if name in asked)
        return Grading(exam, _KernelWork(exam, name, code)).result(name)


class _KernelWork:
    """One answer in a live kernel, and the helpers that it calls."""

    def __init__(self, exam: Exam, name: str, code: LiveCode) -> None:
        self._exam, self._checked = exam, code
        used = code.uses | (exam.tested[name].needs if name in exam.tested else set())
        helpers = used & exam.code.keys()
        held = {each for question in (name, *helpers) for each in exam.names_of(question)}
        self._code = {each: LiveCode(code.names.get(each), code.names) for each in held}
        self._code[name] = code
        self._awkward: dict[str, str] = {}  # by function: why an experiment cannot use its result

    def missing(self, name: str, points: float) -> QuestionResult | None:
        untouched = self._code[name].is_starter_code(name, self._exam)
        if name in self._exam.variables and not untouched:
            return None
        if not (untouched or callable(self._code[name].answer)):
            message = (
                f"{name} is not a function now. Run the cell that defines it, "
                "and keep that name for the function alone."
            )
        elif untouched or self._code[name].is_stub:
            message = "Write it in the cell above, run that cell, and check again."
        else:
            return None
        return QuestionResult(0.0, points, Outcome.UNATTEMPTED, message)

    def annotate(self, result: QuestionResult, comparison: Comparison) -> QuestionResult:
        if comparison.passed and (note := self._awkward.get(comparison.function.name)):
            result.notes.append(note)
        return result

    def value(self, short_answer: str) -> dict[str, Any]:
        return guarded_value(self._code[short_answer].answer)

    def login(self) -> str:
        return plain_login(self._checked.names.get(LOGIN))

    def uses(self, function: str) -> set[str]:
        needs = self._exam.tested[function].needs if function in self._exam.tested else set()
        return (self._code[function].uses | needs) & self._code.keys()

    def stray_global(self, function: FunctionQuestion) -> Diagnosis | None:
        return self._code[function.name].stray_global(function, self._exam)

    def trace(self, crash: Crash) -> list[Place]:
        return self._checked.trace(crash)

    def cause(self, name: str) -> None:
        """A kernel keeps no record of the cells that failed."""

    def call(self, function: FunctionQuestion, cases: Cases, *, enough: Enough) -> Reply:
        code = self._code[function.name]
        files = tuple(code.files)

        def watched(*arguments: Any) -> Any:
            value = code.answer(*arguments)
            if not function.structured and (kind := _awkward_kind(value)):
                self._awkward[function.name] = (
                    f"{function.name} is right, and earns its marks, but it gives {kind}, which "
                    "the experiments cannot use. Return what its docstring says, to see them."
                )
            return value

        def stop_if_hopeless(so_far: Reply) -> None:
            if needed := enough(so_far):
                raise _SeenEnough(so_far.up_to(needed))

        try:
            with self._as_in_a_worker(function.name, files) as (hidden, clock):
                reply = call_all(
                    watched,
                    [case.arguments for case in cases.cases],
                    largest=cases.largest_result,
                    structured=function.structured,
                    limits=cases.call_limits(function.seconds),
                    seconds=function.seconds,
                    clock=clock,
                    files=files,
                    report=stop_if_hopeless,
                )
        except _SeenEnough as seen:
            (reply,) = seen.args
        return replace(reply, crash=_traced_to_import(reply.crash, hidden))

    def run_tests(self, question: TestedQuestion) -> list[TestResult]:
        files = tuple({file for code in self._code.values() for file in code.files})
        with self._as_in_a_worker(question.name, files) as (hidden, clock):
            testing = in_this_process(self._code[question.name].names, clock, files)
            results = run_tests(question, testing)
        return [replace(each, crash=_traced_to_import(each.crash, hidden)) for each in results]

    @contextlib.contextmanager
    def _as_in_a_worker(
        self, name: str, files: tuple[str, ...]
    ) -> Iterator[tuple[dict[str, str], KernelClock]]:
        """Gives the names that are hidden, each with its barred library, and the clock."""
        code = self._code[name]
        try:
            with (
                silenced(code.names),
                without_libraries(self._exam.barred, code.names) as hidden,
                KernelClock(files) as clock,
            ):
                yield hidden, clock
        except KeyboardInterrupt as interrupt:
            places = code.trace(Crash.of(interrupt, files))[-1:]
            where = "".join(f", at {place.where}: {place.code}" for place in places)
            raise Interrupted(f"You stopped the check of {name}{where}") from None


def _traced_to_import(crash: Crash | None, hidden: dict[str, str]) -> Crash | None:
    return (
        replace(crash, barred=hidden[crash.missing]) if crash and crash.missing in hidden else crash
    )


def _awkward_kind(value: Any) -> str:
    """Grading reads any container by position, but a lesson's cells index and unpack."""
    for each in (value, *value[:8]) if isinstance(value, tuple | list) else (value,):
        if isinstance(each, Mapping):
            return "a dict"
        if isinstance(each, Iterable) and not isinstance(each, Sequence):
            if not hasattr(each, "__array__"):
                return "a generator or the like"
    return ""


def _show(name: str, result: QuestionResult) -> None:
    text = question_text(name, result, points=False)
    if getattr(running_shell(), "kernel", None) is None:
        say(text)
        return
    from IPython.display import publish_display_data

    html = f"<style>{STYLE}</style>{question_html(name, result, points=False)}"
    publish_display_data({"text/plain": text, "text/html": html})
