"""The grader's handle on a worker process, with the limits that the worker cannot lift."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import IO, Any, Protocol, TypeVar

from ...common.errors import GraderFault
from ..worker import wire
from ..worker.calls import Stop
from ..worker.clock import OUT_OF_TIME_EXIT
from ..worker.crashes import Crash
from .scratch import Scratch

IDLE_SECONDS = 10.0  # asleep or blocked; waiting for a busy machine's CPU does not count
_MOST_REPLIES = 10_000  # to one request
_WALL_FACTOR = 30
_TICK = 0.1
_OVERFULL = "it wrote too much to disk"
FORGED = "it wrote to the grader's own pipe"

# What parsing a reply raises when the reply is nonsense.
GARBLED = (ValueError, TypeError, LookupError, AttributeError, OverflowError)

Parsed = TypeVar("Parsed")


class Ended(Exception):
    """The student's code ended its worker, or had to be stopped."""

    def __init__(self, stop: Stop, how: str = "", crash: Crash | None = None) -> None:
        super().__init__(how)
        self.stop = stop
        self.crash = crash or (
            Crash("TimeUp") if stop is Stop.TIME else Crash("", f"the Python process ended ({how})")
        )


class WorkerProcess:
    def __init__(
        self,
        pid: int,
        requests: IO[bytes],
        replies: IO[bytes],
        reap: Callable[[], int],
        scratch: Scratch,
        *,
        confined: bool = False,
    ) -> None:
        """`reap` kills the process if need be, and returns its exit code or minus its signal."""
        self._confined = confined
        self._pid, self._requests, self._replies = pid, requests, replies
        self._reap, self._scratch = reap, scratch
        self._seconds: float | None = None  # the limit of the exchange under way
        self._exchanges = 0
        self._killed_for: Exception | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(
        self,
        request: bytes,
        seconds: float,
        parse: Callable[[Any, bytes], Parsed | None],
        *,
        goes_on: bool = False,
    ) -> Parsed:
        """Send a request (or nothing), and read replies until `parse` makes something of one.

        Closes the worker if that does not happen. One that `goes_on` shares the last one's time.
        """
        self._exchanges += not goes_on
        self._seconds = seconds
        try:
            wire.send_request(self._requests, request)
            for _ in range(_MOST_REPLIES):
                if (parsed := parse(*wire.receive_reply(self._replies))) is not None:
                    if not goes_on and self._scratch.is_overfull():  # between two looks
                        self.close()
                        raise Ended(Stop.DEATH, _OVERFULL)
                    return parsed
            raise ValueError("too many replies")
        except (EOFError, OSError):
            raise self._cause_of_end() from None
        except GARBLED:
            self.close()
            raise Ended(Stop.DEATH, FORGED) from None
        finally:
            self._seconds = None

    def close(self) -> int | None:
        with self._lock:  # once it is reaped, its pid may be someone else's
            if self._closed.is_set():
                return None
            self._closed.set()
        try:
            return self._reap()
        finally:
            for pipe in (self._requests, self._replies):
                with contextlib.suppress(OSError):
                    pipe.close()

    def _cause_of_end(self) -> Exception:
        died_unaided = self._confined and not self._killed_for and _dies_soon(self._pid)
        code = self.close()
        if self._killed_for:
            return self._killed_for
        if died_unaided and code == -signal.SIGKILL:  # confined code can send no signal
            return GraderFault("Something else on this machine killed a worker. Is memory short?")
        if code == OUT_OF_TIME_EXIT:
            return Ended(Stop.TIME)
        if code is not None and code < 0:
            return Ended(Stop.DEATH, (signal.strsignal(-code) or "a signal").lower())
        return Ended(Stop.DEATH, f"exit code {code}")

    def _watch(self) -> None:
        exchange, cpu_at_start, wall_at_start, last_cpu, idle = -1, 0.0, 0.0, 0.0, 0.0
        while not self._closed.wait(_TICK):
            seconds = self._seconds
            cpu, state = _progress(self._pid)
            if exchange != self._exchanges:
                exchange, idle = self._exchanges, 0
                cpu_at_start, wall_at_start = cpu, time.monotonic()
                continue
            if seconds is None:
                continue
            idle += _TICK if state in ("S", "Z") and cpu - last_cpu < _TICK / 5 else 0
            last_cpu = cpu
            if cpu - cpu_at_start > seconds or idle > IDLE_SECONDS:
                self._kill(Ended(Stop.TIME))
            elif self._scratch.is_overfull():
                self._kill(Ended(Stop.DEATH, _OVERFULL))
            elif time.monotonic() - wall_at_start > _WALL_FACTOR * seconds:
                self._kill(GraderFault("The machine was too busy to give this answer its time."))

    def _kill(self, reason: Exception) -> None:
        with self._lock, contextlib.suppress(OSError):
            if not self._closed.is_set():
                self._killed_for = self._killed_for or reason
                os.kill(self._pid, getattr(signal, "SIGKILL", signal.SIGTERM))


class Launcher(Protocol):
    """Starts workers, one at a time."""

    def start(self, libraries: Collection[str]) -> WorkerProcess:
        """A fresh worker, for code that will import `libraries`."""

    def close(self) -> None: ...


def _progress(pid: int) -> tuple[float, str]:
    """A process's CPU seconds, and its state: S is asleep, and Z has ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].decode().split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), fields[0]
    except (OSError, IndexError):  # no /proc: count half of the wall time
        return time.monotonic() / 2, "R"


def _dies_soon(pid: int) -> bool:
    """A dying process closes its pipes a moment before it ends."""
    for _ in range(200):
        if _progress(pid)[1] == "Z":
            return True
        time.sleep(0.005)
    return False
