"""Runs a program's steps in the worker, carrying on past those that fail."""

import builtins
import marshal
import sys
from collections.abc import Callable
from dataclasses import asdict
from types import ModuleType
from typing import Any

import numpy as np

from ...common.text import clipped
from .clock import Clock
from .crashes import Crash
from .program import SETUP_SECONDS, STEP_SECONDS, Program
from .standins import NOTEBOOK_BUILTINS
from .values import flatten, size

_LAST_CHANCE_SECONDS = 0.1  # for each statement, once the set-up has used all its time


class Namespace:
    def __init__(self, program: Program, clock: Clock, announce: Callable[[int], None]) -> None:
        self._program, self._clock, self._announce = program, clock, announce
        main = sys.modules["__main__"] = ModuleType("__main__")
        self.names = vars(main)
        # The cell that imports NumPy is the lesson's, and deleting it is no mistake.
        self.names.update(NOTEBOOK_BUILTINS, np=np)
        self._helpers = {name: _load(name, code) for name, code in program.helpers.items()}
        self._functions: dict[str, tuple[Any, int]] = {}  # name: (its last function, its step)
        self._bound_at: dict[str, int] = {}
        self._failures: dict[int, Crash] = {}
        self._set_aside: dict[int, dict[str, Any]] = {}  # by failed step: its unfinished values
        self._began = clock.now()

    def build(self) -> dict[str, Any]:
        """Run the steps, and report what came of them."""
        self.names.update(self._helpers)
        waiting = list(range(len(self._program.steps)))
        while True:  # a name that is missing may be bound further down
            unmet = [index for index in waiting if self._is_unmet(index)]
            if len(unmet) in (0, len(waiting)) or self._out_of_time:
                break
            waiting = unmet
        for index in unmet:
            self._forget(index)
        self._clock.allow(STEP_SECONDS)
        values = {name: guarded_value(self.names.get(name)) for name in self._program.short_answers}
        self._clock.stop()
        unfinished = {index: list(values) for index, values in self._set_aside.items() if values}
        for index in unfinished:  # a function's own cases will show whether these matter to it
            self._put_back(index)
        for name in (
            self._program.functions & vars(builtins).keys()
        ):  # so that `sum` is the built-in after `sum = 0`
            self.names.pop(name, None)
        self.names.update({name: function for name, (function, _) in self._functions.items()})
        self.names.update(self._helpers)
        return {
            "defined": {name: index for name, (_, index) in self._functions.items()},
            "failures": {index: asdict(crash) for index, crash in self._failures.items()},
            "short_answers": values,
            "unfinished": unfinished,
        }

    @property
    def _out_of_time(self) -> bool:
        return self._clock.now() - self._began > SETUP_SECONDS

    def _still_to_bind(self, index: int) -> list[str]:
        """The step's names that no later step has bound."""
        binds = self._program.steps[index].binds
        return [name for name in binds if self._bound_at.get(name, -1) < index]

    def _is_unmet(self, index: int) -> bool:
        """Run a step, and say whether it stopped for want of a name."""
        step = self._program.steps[index]
        if step.certain and step.binds and not self._still_to_bind(index):
            self._set_aside.pop(index, None)
            return False
        if index in self._failures and not self._has_arrived(self._failures[index].missing, index):
            return True
        self._put_back(index)
        crash = step.code if isinstance(step.code, Crash) else self._run(index, step.code)
        self._failures.pop(index, None)
        if crash:
            self._failures[index] = crash
            self._set_aside[index] = {
                name: self.names.pop(name)
                for name in (step.changes & self.names.keys()) - self._functions.keys()
                if self._bound_at.get(name, -1) < index
            }
        elif step.certain:
            self._bound_at.update(dict.fromkeys(step.binds, index))
        for name in self._program.functions:
            value = self.names.get(name)
            if callable(value) and value is not self._functions.get(name, (None,))[0]:
                self._functions[name] = (value, index)
        if crash and not crash.missing:
            self._forget(index)
        for name in step.changes & self._helpers.keys():  # a correct variable stays correct
            self._helpers[name] = _load(name, self._program.helpers[name])
        self.names.update(self._helpers)
        return bool(crash and crash.missing)

    def _has_arrived(self, name: str, index: int) -> bool:
        """Whether a step can now have a name. What a failed step above owed it, it cannot."""
        steps = self._program.steps
        return name in self.names and not any(
            failed < index and name in steps[failed].changes for failed in self._failures
        )

    def _put_back(self, index: int) -> None:
        for name, value in self._set_aside.pop(index, {}).items():
            self.names.setdefault(name, value)

    def _run(self, index: int, code: bytes) -> Crash | None:
        if self._program.report_each_step:
            self._announce(index)
        hurried = self._out_of_time and not self._program.steps[index].cheap
        try:
            try:
                self._clock.allow(_LAST_CHANCE_SECONDS if hurried else STEP_SECONDS)
                exec(marshal.loads(code), self.names)
            finally:
                self._clock.stop()
        except BaseException as error:
            return Crash.of(error)
        return None

    def _forget(self, index: int) -> None:
        """Unbind a failed step's names, so that nothing falls back on an older value unseen."""
        step = self._program.steps[index]
        for name in self._still_to_bind(index) if step.certain else ():
            if step.defines or name not in self._functions:
                self.names.pop(name, None)
                self._functions.pop(name, None)
                self._set_aside.get(index, {}).pop(name, None)


def _load(name: str, code: bytes) -> Any:
    names: dict[str, Any] = {}
    exec(marshal.loads(code), names)
    return names[name]


def guarded_value(value: Any) -> dict[str, Any]:
    try:
        return read_value(value)
    except BaseException:
        return {"other": "a value that cannot be read"}


def read_value(value: Any) -> dict[str, Any]:
    """The value given for a short answer, as plain data."""
    if value is None or value is ...:
        return {}
    if isinstance(value, list | tuple | np.ndarray) and np.shape(value) == (1,):
        value = value[0]
    if isinstance(value, str):
        return {"text": clipped(value, 100)}
    form, data = flatten(value, largest=1)
    if size(form) == 1:
        return {"number": float(np.frombuffer(data)[0])}
    return {"other": f"a value of type {type(value).__name__}"}
