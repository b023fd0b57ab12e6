"""Runs tasks side by side, each in a process that does nothing else."""

import gc
import multiprocessing
import signal
import sys
from collections.abc import Callable, Generator, Sequence
from itertools import islice
from multiprocessing.connection import wait
from typing import Any, TypeVar

from ridgeline.common.errors import GraderFault

Answer = TypeVar("Answer")


def run_apart(tasks: Sequence[Callable[[], Answer]], jobs: int) -> Generator[Answer, None, None]:
    """Yield the tasks' answers in order. Closing the iterator ends those still running."""
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    waiting = enumerate(tasks)
    running: dict[Any, tuple[int, Any]] = {}  # by the pipe that its answer comes down
    answers: dict[int, Answer] = {}
    try:
        for wanted in range(len(tasks)):
            while wanted not in answers:
                for position, task in islice(waiting, jobs - len(running)):
                    ours, theirs = context.Pipe(duplex=False)
                    process = context.Process(target=_answer, args=(task, theirs), daemon=True)
                    process.start()
                    theirs.close()
                    running[ours] = position, process
                for pipe in wait(list(running)):
                    answers[running[pipe][0]] = _receive(pipe)
                    running.pop(pipe)[1].join()
            yield answers.pop(wanted)
    finally:
        for _, process in running.values():
            process.terminate()
            process.join()


def _receive(pipe: Any) -> Any:
    try:
        with pipe:
            answer = pipe.recv()
    except EOFError:
        raise GraderFault("An auditing process ended early. Run the audit again.") from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def _answer(task: Callable[[], Any], pipe: Any) -> None:
    gc.freeze()  # or each collection would copy all that the process inherited
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides what Ctrl-C means
    signal.signal(signal.SIGTERM, _leave)
    try:
        pipe.send(task())
    except (GraderFault, OSError) as error:
        pipe.send(error)


def _leave(*_: object) -> None:
    """Unwind, so that workers are stopped and scratch folders removed."""
    sys.stderr = None  # no traceback
    raise KeyboardInterrupt  # the one exception that `call_all` lets through
