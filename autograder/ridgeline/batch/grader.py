"""Grades submissions one after another, and turns any failure into a result."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from functools import cached_property
from weakref import WeakSet

from ridgeline.batch.reuse import question_digests, still_holding
from ridgeline.checker.diagnosis.investigate import SecondLook
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Result, Status
from ridgeline.checker.grade import faulted, grade
from ridgeline.checker.notebook.find import find_answers
from ridgeline.checker.notebook.read import Notebook
from ridgeline.checker.session.process import Launcher
from ridgeline.checker.worker.clock import TimeUp
from ridgeline.common.errors import Unreadable
from ridgeline.common.text import clipped
from ridgeline.sandbox.choose import LauncherFactory

MOST_GRADER_SECONDS = 15.0  # of CPU for one submission, which usually needs 0.01

open_graders: WeakSet["Grader"] = WeakSet()  # those of this process that have a launcher
_starting = threading.RLock()  # held while a launcher starts


class Grader:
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
            open_graders.add(self)
            self._launcher = self._launcher or self._make_launcher()
            return self._launcher

    def grade_files(
        self, files: Mapping[str, bytes], earlier: Result | None = None
    ) -> tuple[Result, Notebook | None]:
        """Grade what one student handed in, by path. Also gives the notebook that was graded.

        `earlier` is a run of the same files on another exam, whose unchanged questions are kept.
        """
        with SecondLook() as second_look:
            return self._grade(files, still_holding(earlier, self._digests), second_look)

    def _grade(
        self, files: Mapping[str, bytes], kept: Result, second_look: SecondLook
    ) -> tuple[Result, Notebook | None]:
        notebook = None
        try:
            with _own_time_limited():
                notebook = find_answers(files, self.exam)
                result = grade(
                    notebook, self.exam, self.launcher, kept=kept.questions, second_look=second_look
                )
                result.notes += notebook.notes
                result.doubts += notebook.doubts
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
        elif notebook:
            self._investigate(result, second_look)
            self._complete(result, kept)
        return result, notebook

    @cached_property
    def _digests(self) -> dict[str, str]:
        return question_digests(self.exam)

    def _complete(self, result: Result, kept: Result) -> None:
        for name, question in result.questions.items():
            question.digest = self._digests[name]
        found = result.questions | kept.questions
        result.questions = {name: found[name] for name in self.exam.automatic_points}
        result.doubts = list(dict.fromkeys([*kept.doubts, *result.doubts]))

    def _investigate(self, result: Result, second_look: SecondLook) -> None:
        try:
            with _own_time_limited():
                second_look.investigate(result)
        except (Exception, TimeUp):  # the grade stands without a better hint
            self.close()

    def close(self) -> None:
        launcher, self._launcher = self._launcher, None
        if launcher:
            launcher.close()
        open_graders.discard(self)


def close_graders() -> None:
    """For a process that is about to end: no other thread can start a launcher afterwards."""
    _starting.acquire()
    for grader in list(open_graders):
        grader.close()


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
