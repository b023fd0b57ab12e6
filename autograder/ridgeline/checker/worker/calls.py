"""Calls one function on its cases, and records what happened."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np

from .arguments import fresh, is_unchanged
from .clock import Clock, TimeUp
from .crashes import CELL_PREFIX, Crash
from .encoding import LARGEST
from .values import (
    NOT_RUN,
    RAISED,
    Outputs,
    encoding_of,
    flatten,
    flatten_structured,
    is_structured,
)

_REPORT_SECONDS = 0.15


class Stop(StrEnum):
    """Why the remaining cases were not run."""

    TIME = "time"
    MEMORY = "memory"
    DEATH = "death"


@dataclass(frozen=True)
class Reply:
    outputs: Outputs
    changed: dict[int, int] = field(default_factory=dict)  # case: the argument that it changed
    crash: Crash | None = None  # the first, or the one that stopped the run
    crash_case: int | None = None
    stop: Stop | None = None
    time_used: float = 0.0  # the largest share that was used of any time limit
    interim: bool = False  # a slow function's results so far
    plain: bool = True  # its last result was numbers or arrays, and not the like of a dict

    @classmethod
    def without_outputs(cls, count: int, crash: Crash, stop: Stop) -> "Reply":
        return cls(Outputs([NOT_RUN] * count, np.empty(0)), crash=crash, stop=stop)

    def header(self) -> dict[str, Any]:
        return {
            **vars(self),
            "outputs": self.outputs.forms,
            "crash": self.crash and asdict(self.crash),
        }

    @classmethod
    def parse(cls, header: Any, data: bytes, count: int, largest: int = LARGEST) -> "Reply":
        """Rebuild a reply that a worker sent, which may hold anything."""
        outputs = Outputs([str(form) for form in header["outputs"]], np.frombuffer(data))
        if len(outputs.forms) != count or outputs.starts[-1] != len(outputs.numbers):
            raise ValueError("the numbers do not fit their forms")
        for case, form in enumerate(outputs.forms):
            if is_structured(form):
                encoding_of(form, outputs.numbers[outputs.span(case)]).decode(largest, pandas=False)
        changed = {int(case): int(which) for case, which in header["changed"].items()}
        crash_case = None if header["crash_case"] is None else int(header["crash_case"])
        if not all(0 <= case < count for case in (*changed, crash_case or 0)):
            raise ValueError("no such case")
        return cls(
            outputs=outputs,
            changed=changed,
            crash=None if header["crash"] is None else Crash.parse(header["crash"]),
            crash_case=crash_case,
            stop=None if header["stop"] is None else Stop(header["stop"]),
            time_used=float(header["time_used"]),
            interim=bool(header["interim"]),
            plain=bool(header["plain"]),
        )

    def up_to(self, count: int) -> "Reply":
        """As if only the first `count` cases had been run."""
        forms = self.outputs.forms[:count] + [NOT_RUN] * (len(self.outputs.forms) - count)
        outputs = Outputs(forms, self.outputs.numbers[: self.outputs.starts[count]])
        changed = {case: which for case, which in self.changed.items() if case < count}
        if self.crash_case is not None and self.crash_case < count:
            return Reply(outputs, changed, self.crash, self.crash_case)
        return Reply(outputs, changed)


def call_all(
    function: Callable[..., Any],
    inputs: Sequence[tuple[Any, ...] | None],
    *,
    largest: int,
    structured: bool = False,
    limits: Sequence[float] | None = None,
    seconds: float = math.inf,
    clock: Clock | None = None,
    files: tuple[str, ...] = (CELL_PREFIX,),
    report: Callable[[Reply], None] | None = None,
) -> Reply:
    """Call `function` on a fresh copy of each input that is not None.

    `largest` caps the numbers in one result. `limits` holds each call's CPU seconds, and `seconds`
    those of all the calls; they need a running `clock`. `files` are the student's (see `Crash.of`).
    `report` gets the results so far, now and then, when the function is slow. With `structured`,
    the results keep their keys, labels and text.
    """
    clock = clock or Clock()
    read = flatten_structured if structured else flatten
    results = [(NOT_RUN, b"")] * len(inputs)
    changed: dict[int, int] = {}
    crash, crash_case, stop = None, None, None
    time_used, value = 0.0, None
    began = now = reported = clock.now()

    for case, arguments in enumerate(inputs):
        if arguments is None:
            continue
        copies = fresh(arguments)
        limit = limits[case] if limits else math.inf
        try:
            try:
                clock.allow(min(limit, seconds - (now - began)))
                value = function(*copies)
                results[case] = read(value, largest)
            finally:
                late = clock.overrun > 0
                clock.stop()
            if late:
                raise TimeUp
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            results[case] = (RAISED, b"")
            if isinstance(error, TimeUp | MemoryError):
                stop = Stop.TIME if isinstance(error, TimeUp) else Stop.MEMORY
            if stop or crash is None:
                crash, crash_case = Crash.of(error, files), case
            if stop:
                break
        for which, (copy, original) in enumerate(zip(copies, arguments)):
            if copy is not original and not is_unchanged(copy, original):
                changed.setdefault(case, which)
        before, now = now, clock.now()
        if now != before:
            time_used = max(time_used, (now - before) / limit, (now - began) / seconds)
        if report and now - reported > _REPORT_SECONDS:
            reported = now
            report(Reply(Outputs.join(results), changed, crash, crash_case, interim=True))

    outputs = Outputs.join(results)
    plain = not isinstance(value, Iterator) if structured else _is_plain(value)
    return Reply(outputs, changed, crash, crash_case, stop, time_used, plain=plain)


def _is_plain(value: Any) -> bool:
    parts = value if type(value) in (tuple, list) else [value]
    return all(
        type(part) in (np.ndarray, float, int, tuple) or issubclass(type(part), np.generic)
        for part in parts
    )
