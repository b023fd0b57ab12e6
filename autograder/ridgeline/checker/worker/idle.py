"""Ends an unconfined worker whose student's code sleeps or is blocked.

The grader sees that only on Linux, and only while it is itself alive.
"""

import _thread
import os
import sys
import traceback
from time import process_time, sleep  # by name, as a student may patch the module
from types import FrameType

from .clock import OUT_OF_TIME_EXIT
from .imitation import is_students

_TICK = 0.1
_TRICKLE = 0.005  # of a core: more than a sleeper uses, and less than a busy machine gives


def leave_when_idle(seconds: float) -> None:
    _thread.start_new_thread(_watch, (_thread.get_ident(), seconds))


def _watch(thread: int, seconds: float) -> None:
    watched, cpu, idle = None, 0.0, 0.0
    while idle <= seconds:
        sleep(_TICK)
        idle += _TICK
        call = _students_call(thread)
        if call is None or call is not watched or process_time() - cpu > _TRICKLE * seconds:
            watched, cpu, idle = call, process_time(), 0.0
    os._exit(OUT_OF_TIME_EXIT)


def _students_call(thread: int) -> FrameType | None:
    """The outermost frame of their code."""
    frames = [frame for frame, _ in traceback.walk_stack(sys._current_frames()[thread])]
    return next((each for each in reversed(frames) if is_students(each.f_code.co_filename)), None)
