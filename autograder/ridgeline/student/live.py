"""`check` and `ready`: the grader's judge, on the functions in a live kernel."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..checker.diagnosis.example import first_example
from ..checker.diagnosis.explain import explain
from ..checker.display import STYLE, question_html, question_text, verdict
from ..checker.exam.model import FunctionQuestion
from ..checker.exam.results import Outcome, QuestionResult
from ..checker.scoring.compare import compare
from ..checker.scoring.short_answers import score_short_answer
from ..checker.worker.calls import Reply, call_all
from ..checker.worker.crashes import Crash
from ..checker.worker.namespace import read_value
from ..common.console import say
from ..common.text import in_words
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
        self._awkward: dict[str, str] = {}  # by function: why an experiment cannot use its result

    def check(self, answer: object) -> None:
        """Check a function, as in `check(vif)`, or a short answer, as in `check("its_name")`."""
        exam, names = self._folder.exam, sys._getframe(1).f_globals
        name = self._question(answer, names)
        if name in exam.functions:
            _show(name, self._judge(name, names.get(name) if answer is name else answer, names))
        elif name in exam.short_answers:
            _show(name, score_short_answer(exam.short_answers[name], read_value(names.get(name))))
        elif name in exam.written:
            say("A person marks that one. `python check.py` says whether your answer is found.")
        else:
            calls = [*exam.functions, *(f'"{each}"' for each in exam.short_answers)]
            say(f"That is not one of this set's questions. Give check one of: {', '.join(calls)}.")

    def ready(self, *functions: object) -> bool:
        """Whether these functions pass their checks. If not, say what is still to do."""
        names = sys._getframe(1).f_globals
        waiting, awkward = [], []
        for function in functions:
            name = self._question(function, names)
            if name not in self._folder.exam.functions:
                continue  # the student's own, which has no check to pass
            result = self._judge(name, names.get(name) if function is name else function, names)
            if result.outcome is not Outcome.PASSED:
                waiting.append(f"{name} ({verdict(result) if callable(function) else 'rerun it'})")
            elif name in self._awkward:
                awkward.append(self._awkward[name])
        for line in [f"This cell waits for {in_words(waiting)}."] if waiting else awkward:
            say(line)
        return not waiting and not awkward

    def _question(self, answer: object, names: Names) -> str:
        exam = self._folder.exam
        if isinstance(answer, str) and answer in {*exam.automatic_points, *exam.written}:
            return answer
        held = [name for name in exam.automatic_points if name in names and names[name] is answer]
        own_name = str(getattr(answer, "__name__", "")) if callable(answer) else ""
        return held[0] if len(held) == 1 else own_name

    def _judge(self, name: str, function: Any, names: Names) -> QuestionResult:
        exam = self._folder.exam
        question = exam.functions[name]
        if not callable(function):
            message = (
                f"{name} is not a function now. Run the cell that defines it, "
                "and keep that name for the function alone."
            )
            return QuestionResult(0.0, question.points, Outcome.UNATTEMPTED, message)
        if getattr(function, "__module__", None) == getattr(function, "__globals__", {}).get(
            "__name__", ""
        ):
            names = function.__globals__  # it may come from the student's own module
        code = LiveCode(function, names)
        if code.is_stub:
            message = "Write it in the cell above, run that cell, and check again."
            return QuestionResult(0.0, question.points, Outcome.UNATTEMPTED, message)

        reply = self._call(question, function, names, code)
        comparison = compare(question, question.public, reply)
        suspicion = None if comparison.passed else code.stray_global(question, exam)
        result = explain(exam, comparison, suspicion)
        if comparison.passed:
            result.notes += [self._awkward[name]] if name in self._awkward else []
            return result
        if result.outcome is not Outcome.REFUSED:
            result.example = first_example(comparison)
        if reply.crash:
            result.trace = code.trace(reply.crash)
            if result.outcome not in (Outcome.REFUSED, Outcome.TIMED_OUT):
                result.message += f" The error: {reply.crash}"
        result.failed_helpers = [
            helper
            for helper in question.helpers
            if helper in code.uses
            and self._judge(helper, names[helper], names).outcome is not Outcome.PASSED
        ]
        if result.failed_helpers:
            fail = "fails" if len(result.failed_helpers) == 1 else "fail"
            note = f"It calls {in_words(result.failed_helpers)}, which {fail} too."
            # Any other diagnosis may be of the helper's mistake, and send the student astray.
            result = replace(result, mistake="mend_the_helper_first", hint=note, properties=[])
        return result

    def _call(
        self, question: FunctionQuestion, function: Callable[..., Any], names: Names, code: LiveCode
    ) -> Reply:
        cases, files = question.public, tuple(code.files)
        self._awkward.pop(question.name, None)

        def watched(*arguments: Any) -> Any:
            value = function(*arguments)
            if kind := _awkward_kind(value):
                self._awkward[question.name] = (
                    f"{question.name} is right, and earns its marks, but it gives {kind}, which "
                    "the experiments cannot use. Return what its docstring says, to see them."
                )
            return value

        def stop_if_hopeless(so_far: Reply) -> None:
            if needed := compare(question, cases, so_far).cases_until_nothing_is_earned():
                raise _SeenEnough(so_far.up_to(needed))

        try:
            with (
                silenced(names),
                without_libraries(self._folder.exam.barred, names) as hidden,
                KernelClock() as clock,
            ):
                reply = call_all(
                    watched,
                    [case.arguments for case in cases.cases],
                    largest=cases.largest_result,
                    limits=cases.call_limits(question.seconds),
                    seconds=question.seconds,
                    clock=clock,
                    files=files,
                    report=stop_if_hopeless,
                )
        except _SeenEnough as enough:
            (reply,) = enough.args
        except KeyboardInterrupt as interrupt:
            places = code.trace(Crash.of(interrupt, files))[-1:]
            where = "".join(f", at {place.where}: {place.code}" for place in places)
            raise Interrupted(f"You stopped the check of {question.name}{where}") from None
        if reply.crash and reply.crash.missing in hidden:
            return replace(reply, crash=replace(reply.crash, barred=hidden[reply.crash.missing]))
        return reply


def _awkward_kind(value: Any) -> str:
    """The judge reads any container by position, but a lesson's cells index and unpack."""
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
