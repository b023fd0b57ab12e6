"""The pool of processes, one to a core, in which submissions are graded and sets audited."""

import gc
import multiprocessing
import multiprocessing.util
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from ridgeline.batch.grader import Grader, close_graders, open_graders
from ridgeline.checker.exam.model import Exam
from ridgeline.common.errors import GraderFault
from ridgeline.sandbox.choose import LauncherFactory

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_task: Callable[[Any], Any]  # set in each of the pool's processes


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run_batch(
    task: Callable[[Grader, Item], Answer],
    items: Sequence[Item],
    exam: Exam,
    make_launcher: LauncherFactory,
    jobs: int | None = None,
) -> Iterator[tuple[Item, Answer]]:
    """As `run_pool`, with a grader in each process."""
    # A copy of the exam has none of its cached functions, which cannot be pickled.
    return run_pool(partial(task, Grader(replace(exam), make_launcher)), items, jobs)


def run_pool(
    task: Callable[[Item], Answer],
    items: Sequence[Item],
    jobs: int | None = None,
    *,
    fork: bool = True,
) -> Generator[tuple[Item, Answer], None, None]:
    """Run `task`, which must be picklable, on each item, and yield the answers as they finish.

    The main thread forks, which is quicker, so it must have no other thread or database open, or
    else pass `fork=False`. Any other thread, such as a server's, starts new programs and leaves
    signals alone.
    """
    if not items:
        return
    jobs = min(jobs or available_cores(), len(items))
    if sys.platform == "win32":
        jobs = min(jobs, 61)  # the most that ProcessPoolExecutor takes there
    main = threading.current_thread() is threading.main_thread()
    fork = fork and main and sys.platform == "linux"
    context = multiprocessing.get_context("fork" if fork else "spawn")
    stop = context.Semaphore(0)
    started = context.Value("i", 0) if jobs == available_cores() else None
    pool = ProcessPoolExecutor(jobs, context, _start, (task, stop, started))
    waiting = iter(items)
    running: dict[Future[Answer], Item] = {}
    # A KeyboardInterrupt inside the pool's own code can break its locks, so it is raised below.
    interrupts: list[int] = []
    if main:
        usual = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    try:
        while not interrupts:
            for item in islice(waiting, 4 * jobs - len(running)):
                running[pool.submit(_run, item)] = item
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
        if main:
            signal.signal(signal.SIGINT, usual)


def _start(task: Callable[[Any], Any], stop: Any, started: Any) -> None:
    global _task
    _task = task
    if started and sys.platform == "linux":
        # A grader and its worker take turns, and waking each other across cores is slow.
        with started.get_lock():
            os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[started.value]])
            started.value += 1
    open_graders.clear()  # any that a fork inherited are the parent's to close
    gc.freeze()  # or each collection walks the exam and every module again
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides what Ctrl-C means
    multiprocessing.util.Finalize(None, close_graders, exitpriority=0)
    watched = stop, multiprocessing.parent_process(), os.getppid()
    threading.Thread(target=_leave_when_unwanted, args=watched, daemon=True).start()


def _leave_when_unwanted(stop: Any, parent: Any, parent_id: int) -> None:
    while not stop.acquire(timeout=0.2) and os.getppid() == parent_id and parent.is_alive():
        pass
    try:
        close_graders()
    finally:
        os._exit(1)


def _run(item: Any) -> Any:
    return _task(item)
