"""Grades many submissions at once, with one grader to a core."""

import contextlib
import gc
import multiprocessing
import multiprocessing.util
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import Any, TypeVar

from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Result, Status
from ridgeline.checker.grade import faulted, grade
from ridgeline.checker.notebook.find import find_answers
from ridgeline.checker.notebook.read import Notebook
from ridgeline.checker.session.process import Launcher
from ridgeline.checker.worker.clock import TimeUp
from ridgeline.common.errors import GraderFault, Unreadable
from ridgeline.common.text import clipped
from ridgeline.sandbox.choose import LauncherFactory

MOST_GRADER_SECONDS = 15.0  # of CPU for one submission, which usually needs 0.01

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# Held while a launcher starts, and for good by a grader that is leaving.
_starting = threading.Lock()


class Grader:
    """Grades one submission after another. Whatever goes wrong, each gets a result."""

    def __init__(self, exam: Exam, make_launcher: LauncherFactory) -> None:
        self.exam = exam
        self._make_launcher = make_launcher
        self._launcher: Launcher | None = None

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def launcher(self) -> Launcher:
        with _starting:
            self._launcher = self._launcher or self._make_launcher()
            return self._launcher

    def grade_files(self, files: Mapping[str, bytes]) -> tuple[Result, Notebook | None]:
        """Grade what one student handed in, by path. Also gives the notebook that was graded."""
        notebook = None
        try:
            with _own_time_limited():
                notebook = find_answers(files, self.exam)
                result = grade(notebook, self.exam, self.launcher)
        except TimeUp:
            self.close()
            notebook = None
            result = Result(
                Status.UNREADABLE,
                f"Reading this code took over {MOST_GRADER_SECONDS:g} s. "
                "Remove generated or pasted code, and hand it in again.",
            )
        except Unreadable as error:
            result = Result(Status.UNREADABLE, clipped(str(error), 1000))
        except Exception as error:  # our own failure is never a student's zero
            result = faulted(self.exam, clipped(f"The grader failed: {error!r}"))
        if result.status is Status.GRADER_FAULT:
            self.close()  # the next student gets a fresh start
        return result, notebook

    def close(self) -> None:
        launcher, self._launcher = self._launcher, None
        if launcher:
            launcher.close()


@contextlib.contextmanager
def _own_time_limited() -> Iterator[None]:
    """The grader reads a student's code too, and no submission may hold up the rest."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        raise TimeUp

    signal.signal(signal.SIGPROF, stop)
    # It repeats, as Python drops an exception that is raised while it collects garbage.
    signal.setitimer(signal.ITIMER_PROF, MOST_GRADER_SECONDS, 0.2)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run_batch(
    task: Callable[[Grader, Item], Answer],
    items: Sequence[Item],
    exam: Exam,
    make_launcher: LauncherFactory,
    jobs: int | None = None,
) -> Iterator[tuple[Item, Answer]]:
    """Run `task` on each item in the graders' processes, and yield the answers as they finish.

    The graders are forked, so call this from the main thread,
    before starting others or opening a database.
    """
    if not items:
        return
    jobs = min(jobs or available_cores(), len(items))
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    stop = context.Semaphore(0)
    pool = ProcessPoolExecutor(
        jobs, context, _start_grader, (task, Grader(exam, make_launcher), stop)
    )
    waiting = iter(items)
    running: dict[Future[Answer], Item] = {}
    # A KeyboardInterrupt inside the pool's own code can break its locks, so Ctrl-C waits for us.
    interrupts: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    try:
        while not interrupts:
            for item in islice(waiting, 4 * jobs - len(running)):
                running[pool.submit(_run_task, item)] = item
            if not running:
                return
            for future in wait(running, 0.1, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
        raise KeyboardInterrupt
    except BrokenProcessPool as error:
        raise GraderFault("A grading process was killed. Run the same command again.") from error
    finally:
        for _ in range(jobs if running else 0):
            stop.release()
        pool.shutdown(cancel_futures=True)
        signal.signal(signal.SIGINT, usual)


_grader: tuple[Callable[[Grader, Any], Any], Grader]


def _start_grader(task: Callable[[Grader, Any], Any], grader: Grader, stop: Any) -> None:
    global _grader
    _grader = task, grader
    gc.freeze()  # or each collection walks the exam and every module again
    gc.set_threshold(20_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides what Ctrl-C means
    multiprocessing.util.Finalize(None, grader.close, exitpriority=0)
    threading.Thread(
        target=_leave_when_unwanted, args=(grader, stop, os.getppid()), daemon=True
    ).start()


def _leave_when_unwanted(grader: Grader, stop: Any, parent: int) -> None:
    while not stop.acquire(timeout=0.2) and os.getppid() == parent:
        pass
    try:
        _starting.acquire()
        grader.close()
    finally:
        os._exit(1)


def _run_task(item: Any) -> Any:
    task, grader = _grader
    return task(grader, item)
