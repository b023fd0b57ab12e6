"""Stops a student's code, from inside its process, when it has used its CPU time.

This gives a quick stop and the line that was running. Code that defeats it meets the grader's own
limit instead (see `session/process.py`).
"""

import _thread
import math
import os
import signal
from time import monotonic, process_time, sleep  # by name, as a student may patch the module

OUT_OF_TIME_EXIT = 97
_STALE = 0.002
_TICK = 0.05
_GRACE = 1.0


class TimeUp(BaseException):
    """Not an Exception, so that `except Exception` in a student's loop lets it through."""


class Clock:
    """Does nothing until `watch` is called, so a live notebook can use it too."""

    def __init__(self) -> None:
        self._deadline = math.inf
        self._cpu, self._read_at = 0.0, -math.inf

    def now(self) -> float:
        """CPU seconds, at most a moment out of date: reading them costs more than most calls."""
        if (wall := monotonic()) - self._read_at > _STALE:
            self._cpu, self._read_at = process_time(), wall
        return self._cpu

    def watch(self) -> None:
        signal.signal(signal.SIGINT, self._interrupt)
        _thread.start_new_thread(self._tick, ())

    def allow(self, seconds: float) -> None:
        self._deadline = self.now() + seconds

    def stop(self) -> None:
        self._deadline = math.inf

    @property
    def overrun(self) -> float:
        return self.now() - self._deadline

    def _interrupt(self, *_: object) -> None:
        if self.overrun > 0:
            raise TimeUp

    def _tick(self) -> None:
        while True:
            sleep(_TICK)
            if self.overrun > _GRACE:  # a bare `except:` is swallowing TimeUp
                os._exit(OUT_OF_TIME_EXIT)
            if self.overrun > 0:
                _thread.interrupt_main()
