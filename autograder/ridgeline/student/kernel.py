"""Makes a live kernel treat a function as the grader's worker would, for the length of a check."""

import builtins
import contextlib
import ctypes
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

from ..checker.worker.clock import Clock, TimeUp
from ..checker.worker.crashes import BarredImport

_ABSENT = object()
_TICK = 0.05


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
    """No prints, warnings or plots, from code whose globals are `names`."""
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

    def __init__(self) -> None:
        super().__init__()
        self._thread = ctypes.c_ulong(threading.get_ident())
        self._lock = threading.Lock()
        self._finished = threading.Event()

    def __enter__(self) -> "KernelClock":
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self.stop()

    def stop(self) -> None:
        with self._lock:
            super().stop()

    def _watch(self) -> None:
        while not self._finished.wait(_TICK):
            with self._lock:
                if self.overrun > 0:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        self._thread, ctypes.py_object(TimeUp)
                    )
