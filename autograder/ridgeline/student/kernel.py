"""Makes a live kernel treat a function as the grader's worker would, for the length of a check."""

import builtins
import contextlib
import ctypes
import math
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from ..checker.session import process
from ..checker.worker.clock import Clock, TimeUp
from ..checker.worker.crashes import BarredImport
from ..checker.worker.libraries import ignore

_ABSENT = object()
_TICK = 0.05
# Only a signal ends a sleep. SIGURG does no harm if it comes late, but Windows wakes for no other
# than the stop button's own.
_WAKE = getattr(signal, "SIGURG", signal.SIGINT)


def running_shell() -> Any:
    """IPython's shell, or None. It is never imported just to ask."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


@contextlib.contextmanager
def _swapped(names: dict[str, Any], values: dict[str, Any]) -> Iterator[None]:
    def put(wanted: dict[str, Any]) -> None:
        for name, value in wanted.items():
            if value is _ABSENT:
                names.pop(name, None)
            else:
                names[name] = value

    before = {name: names.get(name, _ABSENT) for name in values}
    try:
        put(values)
        yield
    finally:
        put(before)


@contextlib.contextmanager
def silenced(names: dict[str, Any]) -> Iterator[None]:
    """No prints, warnings, plots or breakpoints, from code whose globals are `names`."""
    with contextlib.ExitStack() as stack:
        if running_shell():
            from IPython.utils.capture import capture_output

            stack.enter_context(capture_output(stdout=False, stderr=False))
        nowhere = stack.enter_context(open(os.devnull, "w", encoding="utf-8"))
        stack.enter_context(contextlib.redirect_stdout(nowhere))
        stack.enter_context(contextlib.redirect_stderr(nowhere))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(np.errstate(all="ignore"))
        if "print" not in names:  # formatting an array can cost more than the fit
            stack.enter_context(_swapped(names, {"print": _skipping_print}))
        stack.enter_context(_swapped(vars(sys), {"breakpointhook": ignore}))
        stack.enter_context(_no_plots())
        yield


def _skipping_print(*values: object, file: Any = None, **options: Any) -> None:
    if file not in (None, sys.stdout, sys.stderr):
        print(*values, file=file, **options)


@contextlib.contextmanager
def _no_plots() -> Iterator[None]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    already_open = set(pyplot.get_fignums()) if pyplot else set()

    def close_new(*_: object, **__: object) -> None:
        if loaded := sys.modules.get("matplotlib.pyplot"):
            for number in set(loaded.get_fignums()) - already_open:
                loaded.close(number)

    try:
        with _swapped(vars(pyplot) if pyplot else {}, {"show": close_new}):
            yield
    finally:
        close_new()


@contextlib.contextmanager
def without_libraries(barred: tuple[str, ...], names: dict[str, Any]) -> Iterator[dict[str, str]]:
    """Refuse to import `barred`, and hide the names that came from them. Gives name: library."""
    real_import = builtins.__import__

    def guarded(name: str, globals: Any = None, *rest: Any, **options: Any) -> Any:
        library = name.partition(".")[0]
        if library in barred and globals is names:
            raise BarredImport(f"{library} is not allowed in graded code", name=library)
        return real_import(name, globals, *rest, **options)

    hidden = {name: _library(value) for name, value in names.items() if _library(value) in barred}
    with (
        _swapped(vars(builtins), {"__import__": guarded}),
        _swapped(names, dict.fromkeys(hidden, _ABSENT)),
    ):
        yield hidden


def _library(value: object) -> str:
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0]
    owner = value if callable(value) else type(value)
    return str(getattr(owner, "__module__", "")).partition(".")[0]


class KernelClock(Clock):
    """Stops code that is out of time, and leaves the kernel's own interrupt key alone."""

    def __init__(self, files: tuple[str, ...]) -> None:
        """`files` are the student's."""
        super().__init__()
        self._files, self._thread = files, threading.get_ident()
        self._idle = 0.0
        self._lock = threading.Lock()
        self._finished = threading.Event()
        self._tracer = sys.gettrace()
        self._handler: Any = None
        self._signal = _WAKE if threading.current_thread() is threading.main_thread() else None

        def raise_again(_: object) -> None:
            self._raise_at_next_line()

        # When an `except` swallows one and drops it, the next line lies outside that `try`.
        self._time_up = type(TimeUp.__name__, (TimeUp,), {"__del__": raise_again})

    def __enter__(self) -> "KernelClock":
        if self._signal:
            self._handler = signal.signal(self._signal, self._raise)
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self.stop()
        sys.settrace(self._tracer)
        if self._signal:
            signal.signal(self._signal, self._handler or signal.SIG_DFL)

    def stop(self) -> None:
        with self._lock:
            super().stop()

    def _watch(self) -> None:
        cpu = self.now()
        while not self._finished.wait(_TICK):
            before, cpu = cpu, self.now()
            self._idle += _TICK if cpu - before < _TICK / 5 else 0
            with self._lock:
                if self._idle > process.IDLE_SECONDS and self.overrun > -math.inf:
                    self.allow(-_TICK)
                if self.overrun > 0 and self._signal:
                    if sys.platform == "win32":
                        signal.raise_signal(self._signal)
                    else:
                        signal.pthread_kill(self._thread, self._signal)
                elif self.overrun > 0:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(self._thread), ctypes.py_object(self._time_up)
                    )

    def _raise(self, number: int, frame: FrameType | None) -> None:
        if self.overrun > 0:
            self._raise_at_next_line()
            raise self._time_up
        if number == signal.SIGINT and callable(self._handler):
            self._handler(number, frame)

    def _raise_at_next_line(self) -> None:
        if self.overrun > 0:
            for frame, _ in traceback.walk_stack(sys._getframe()):
                if frame.f_code.co_filename in self._files:
                    frame.f_trace = self._trace
            sys.settrace(lambda *_: None)

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "line" and self.overrun > 0:
            raise self._time_up
        return self._trace
