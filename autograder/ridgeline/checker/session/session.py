"""Keeps one student's program running, and replaces its worker whenever that ends."""

import contextlib
import marshal
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

from ...common.errors import GraderFault
from ...common.text import clipped
from ..exam.model import Cases, FunctionQuestion
from ..worker import wire
from ..worker.calls import Reply, Stop
from ..worker.crashes import Crash
from ..worker.encoding import Encoded
from ..worker.objects import CallBack, Request
from ..worker.program import SETUP_SECONDS, STEP_SECONDS, Program
from .process import Ended, Launcher, WorkerProcess

_START_SECONDS = 60.0
_MARGIN_SECONDS = 3.0  # so that the worker's own clock, which knows the line, stops it first
_MOST_SETUP_DEATHS = 8

# Given a slow function's results so far, the number of cases past which there is no need to go.
Enough = Callable[[Reply], int | None]
# Gives the answer to one of a test's requests, as `Objects.answer` does.
Exchange = Callable[[Request, CallBack], Encoded]


@dataclass(frozen=True)
class Setup:
    """What came of running the program's steps."""

    defined: dict[str, int]  # function: the step that defined it
    failures: dict[int, Crash]  # by step
    short_answers: dict[str, dict[str, Any]]
    unfinished: dict[int, set[str]]  # by failed step: the variables that it left half done

    @classmethod
    def parse(cls, header: Any, program: Program) -> "Setup":
        setup = cls(
            {str(name): int(step) for name, step in header["defined"].items()},
            {int(step): Crash.parse(crash) for step, crash in header["failures"].items()},
            {name: _short_answer(header["short_answers"][name]) for name in program.short_answers},
            {int(step): set(map(str, names)) for step, names in header["unfinished"].items()},
        )
        for step in (*setup.defined.values(), *setup.failures):
            _check_step(step, program)
        return setup


def _short_answer(fields: Any) -> dict[str, Any]:
    return {
        kind: float(value) if kind == "number" else clipped(str(value), 100)
        for kind, value in fields.items()
        if kind in ("number", "text", "other")
    }


def _check_step(step: int, program: Program) -> int:
    if not 0 <= step < len(program.steps):
        raise ValueError("no such step")
    return step


def _message(header: Any, data: bytes) -> tuple[str, Encoded]:
    ((kind, text),) = header.items()
    if kind not in ("answer", "call") or not isinstance(text, str):
        raise ValueError("not a message")
    return kind, Encoded(text, data)


class Session:
    def __init__(self, launcher: Launcher, program: Program) -> None:
        self._launcher = launcher
        self.program = program
        self._worker: WorkerProcess | None = None
        self._setup: Setup | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.restart()

    def restart(self) -> None:
        """Make the next call in a fresh worker."""
        if self._worker:
            self._worker.close()
        self._worker = None

    def instead(self, program: Program) -> "Session":
        """A session of another program. A launcher runs one worker at a time, so this one ends."""
        self.restart()
        return Session(self._launcher, program)

    def with_helpers(self, sources: dict[str, str], only: Collection[int] = ()) -> "Session":
        """A session of the same program, with these functions in place of the student's.

        With `only`, it runs those steps, the imports and the definitions.
        """
        steps = [
            step for i, step in enumerate(self.program.steps) if not only or step.cheap or i in only
        ]
        helpers = {name: _compiled(source) for name, source in sources.items()}
        return self.instead(replace(self.program, steps=steps, helpers=helpers))

    @property
    def setup(self) -> Setup:
        """The report of the first worker, which had seen no case when it wrote it."""
        if self._setup is None:
            self._setup = self._start()
        return self._setup

    def call(
        self,
        function: FunctionQuestion,
        cases: Cases,
        only: range | None = None,
        enough: Enough = lambda _: None,
    ) -> Reply:
        """Run the student's `function` on its cases, or on `only` some of them."""
        count = len(cases.cases)

        def parse(header: Any, data: bytes) -> Reply | None:
            reply = Reply.parse(header, data, count, cases.largest_result)
            if not reply.interim:
                return reply
            if (needed := enough(reply)) is None:
                return None
            self.restart()
            return reply.up_to(needed)

        try:
            request = _request(function, cases, only or range(count))
            reply = self._running().ask(request, function.seconds + _MARGIN_SECONDS, parse)
        except Ended as ended:
            reply = Reply.without_outputs(count, ended.crash, ended.stop)
        except GraderFault:
            self.restart()
            raise
        if reply.stop:
            self.restart()
        return reply

    @contextlib.contextmanager
    def testing(self, seconds: float) -> Iterator[Exchange]:
        """The way to the student's objects, for one test. Any error replaces the worker."""

        def exchange(request: Request, call_back: CallBack) -> Encoded:
            worker, goes_on = self._running(), not request.seconds
            sent: object = request
            while True:
                kind, message = worker.ask(
                    wire.pack_request(sent), seconds + _MARGIN_SECONDS, _message, goes_on=goes_on
                )
                if kind == "answer":
                    return message
                sent, goes_on = call_back(message), True

        try:
            yield exchange
        except BaseException:
            self.restart()
            raise

    def _running(self) -> WorkerProcess:
        if self._worker is None:
            setup = self._start()
            self._setup = self._setup or setup
        if self._worker is None:
            raise Ended(Stop.DEATH, "again and again, before any function was called")
        return self._worker

    def _start(self) -> Setup:
        """Start a worker. A step that ends it is found, and left out of the next attempt."""
        for deaths in range(2 * _MOST_SETUP_DEATHS):
            self.restart()
            program = self.program
            self._worker = worker = self._launcher.start(program.libraries - {*program.barred})
            try:
                said = worker.ask(wire.pack_request(program), _START_SECONDS, lambda said, _: said)
            except Ended as ended:
                said = str(ended)
            if said != "ready":
                self.restart()
                raise GraderFault(f"A worker did not start ({said}).")
            step = None
            try:
                for _ in range(len(program.steps) ** 2 + 1):  # the most that it can announce
                    report = self._next_report(worker)
                    if isinstance(report, Setup):
                        slow = [i for i, c in report.failures.items() if c.kind == "TimeUp"]
                        self._leave_out({i: report.failures[i] for i in slow})
                        return report
                    step = report
            except Ended as ended:
                suspects = [] if step is None else [step]
                if deaths >= _MOST_SETUP_DEATHS:
                    suspects += [i for i, each in enumerate(program.steps) if not each.cheap]
                self._leave_out(dict.fromkeys(suspects, ended.crash))
                self.program = replace(self.program, report_each_step=True)
        self.restart()
        crash = Crash("", "the Python process kept ending")
        return Setup({}, dict.fromkeys(range(len(self.program.steps)), crash), {}, {})

    def _next_report(self, worker: WorkerProcess) -> Setup | int:
        program = self.program
        seconds = STEP_SECONDS if program.report_each_step else SETUP_SECONDS + 2 * STEP_SECONDS
        return worker.ask(
            b"",
            seconds + _MARGIN_SECONDS,
            lambda header, _: (
                _check_step(header, program)
                if program.report_each_step and isinstance(header, int)
                else Setup.parse(header, program)
            ),
        )

    def _leave_out(self, crashes: dict[int, Crash]) -> None:
        if crashes:
            steps = [
                replace(step, code=crashes[index]) if index in crashes else step
                for index, step in enumerate(self.program.steps)
            ]
            self.program = replace(self.program, steps=steps)


@cache
def _compiled(source: str) -> bytes:
    return marshal.dumps(compile(source, "<string>", "exec"))


def call_options(function: FunctionQuestion, cases: Cases, only: range | None = None) -> Any:
    """The keywords for `call_all`. They are all that a worker is told of the cases."""
    inputs = [c.arguments if only is None or i in only else None for i, c in enumerate(cases.cases)]
    limits = {"limits": cases.call_limits(function.seconds), "seconds": function.seconds}
    results = {"largest": cases.largest_result, "structured": function.structured}
    return {"inputs": inputs, **results, **limits}


def _request(function: FunctionQuestion, cases: Cases, only: range) -> bytes:
    if only not in cases.requests:  # it is the same for every student, so it is packed once
        options = call_options(function, cases, only)
        cases.requests[only] = wire.pack_request((function.name, options))
    return cases.requests[only]
