"""Starts long work in a process of its own, which outlives the server, and says how it stands.

The process holds its set's lock for as long as it lives. So a set has one job at a time, and a
job that has not ended, and whose lock is free, was killed.
"""

import fcntl
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, Literal

import msgspec

from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.gradebook.database import now
from ridgeline.reports.sentences import Said
from ridgeline.workflows.uploads import load_record, save_record, set_folder

Kind = Literal["grade", "regrade", "similar", "release"]

_asking = threading.Lock()  # asking takes a set's lock for a moment, which must refuse no job


class Task(msgspec.Struct, frozen=True):
    kind: Kind
    author: str
    sandbox: bool = True
    cores: int | None = None
    upload: str = ""  # the download to grade, in the set's folder
    apply: bool = False  # a regrade
    never_lower: bool = False
    against: str = ""  # an archived term, to compare with


class Job(msgspec.Struct):
    task: Task
    at: str
    state: Literal["running", "stopped", "failed", "done"] = "running"
    done: int = 0
    count: int = 0
    summary: list[Said] = []  # or why it failed


def start(problem_set: ProblemSet, task: Task) -> None:
    folder = set_folder(problem_set)
    with _asking, (folder / "lock").open("a+") as lock:
        if busy := _holder(lock):
            raise UserError(
                f"A job is running for {problem_set.name} ({busy}). Wait until it ends."
            )
        lock.truncate(0)
        lock.write(task.kind)
        lock.flush()
        save(problem_set, Job(task, now()))
        module = "ridgeline.workflows.run_job"
        command = [sys.executable, "-P", "-m", module, problem_set.course.root, problem_set.name]
        with (folder / f"{task.kind}.log").open("w") as log:
            process = subprocess.Popen(
                [*map(str, command), task.kind],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
                start_new_session=True,
            )
    threading.Thread(target=process.wait, daemon=True).start()


def _holder(lock: IO[str]) -> str:
    """The kind of job that has the lock. If none has, the caller now does."""
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.seek(0)
        return lock.read() or "starting"
    return ""


def running(problem_set: ProblemSet) -> str:
    """The kind of the set's running job, if it has one."""
    with _asking, (set_folder(problem_set) / "lock").open("a+") as lock:
        return _holder(lock)


def last_job(problem_set: ProblemSet, kind: str) -> Job | None:
    lives, job = running(problem_set) == kind, load_record(problem_set, kind, Job)
    if job and lives:  # until it has let go, the next could not start
        job.state = "running"
    elif job and job.state == "running":
        job.state = "stopped"
    return job


def save(problem_set: ProblemSet, job: Job) -> None:
    save_record(problem_set, job.task.kind, job)


def similar_page(problem_set: ProblemSet) -> Path:
    return set_folder(problem_set) / "similar.html"


def release_zip(problem_set: ProblemSet) -> Path:
    return set_folder(problem_set) / "release" / f"{problem_set.name}.zip"
