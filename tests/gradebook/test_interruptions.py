import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest

from ridgeline.common.errors import UserError
from ridgeline.gradebook.store import gradebook_path, open_gradebook
from support import notebook, ridgeline, solved

resource = pytest.importorskip("resource", reason="needs Linux")

COUNT = 16


@pytest.fixture
def arguments(desk):
    files = {f"s{n:02}.ipynb": (desk.right, desk.wrong)[n % 2] + b" " * n for n in range(COUNT)}
    return ["grade", "least_squares", desk.download(files), "--out", desk.out]


def start(desk, arguments):
    command = [sys.executable, "-m", "ridgeline", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, cwd=desk.course.root, start_new_session=True, **pipes)


def wait_for_runs(desk, process, count):
    while process.poll() is None:
        with suppress(sqlite3.Error), closing(sqlite3.connect(gradebook_path(desk.course))) as db:
            if db.execute("SELECT count(*) FROM runs").fetchone()[0] >= count:
                return
        time.sleep(0.003)


def state(desk):
    """All that the gradebook and the folder hold, but for times and the order of runs."""
    with open_gradebook(desk.course) as book:
        assert book.value("PRAGMA integrity_check") == "ok"
        tables = [
            sorted(book.db.execute(query))
            for query in (
                "SELECT * FROM students",
                "SELECT * FROM files JOIN contents USING (digest)",
                "SELECT work, exam, result FROM runs",
                "SELECT student, current, origin, result FROM submissions, runs r WHERE run = r.id",
            )
        ]
    return tables, {p.name: p.read_bytes() for p in desk.out.rglob("*") if p.is_file()}


def test_killed_or_doubled_commands_end_as_one_left_alone(desk, arguments):
    def afresh():
        for path in (*desk.course.root.glob("gradebook.sqlite*"), *desk.out.rglob("*.*")):
            path.unlink()

    desk.run("", *arguments)
    alone = state(desk)

    afresh()
    draw = random.Random(5)
    for runs in (0, *sorted(draw.sample(range(1, COUNT - 4), 2)), COUNT):
        process = start(desk, arguments)
        wait_for_runs(desk, process, runs)
        time.sleep(draw.random() * 0.05)
        with suppress(ProcessLookupError):
            draw.choice([os.kill, os.killpg])(process.pid, signal.SIGKILL)
        process.communicate()
    assert f"{COUNT} had been graded before" in desk.run("", *arguments)
    assert state(desk) == alone

    afresh()
    for process in [start(desk, arguments) for _ in range(2)]:
        said = process.communicate()[0]
        assert process.returncode == 0, said
    assert state(desk) == alone


def test_ctrl_c_ends_cleanly_and_keeps_what_was_graded(desk):
    endless = notebook(*solved(predict="def predict(X, w, b):\n    while True: pass"))
    path = desk.download({"a.ipynb": desk.right, "b.ipynb": endless})
    process = start(desk, ["grade", "least_squares", path, "--out", desk.out, "--jobs", 1])
    wait_for_runs(desk, process, 1)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate()[0].strip().endswith("Stopped. The same command goes on from here.")
    assert process.returncode == 130
    assert "0 were graded now" in desk.grade({"a.ipynb": desk.right})


def test_a_full_disk_gives_a_message_and_loses_nothing(desk):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**21, resource.RLIM_INFINITY))

    desk.grade({"ann.ipynb": desk.right})
    path = desk.download({"bob.ipynb": desk.right + b" " * 2**22})
    arguments = ["grade", "least_squares", path, "--out", desk.out]
    done = ridgeline(*arguments, cwd=desk.course.root, preexec_fn=small_disk)
    assert done.returncode and "disk may be full" in done.stderr and "Traceback" not in done.stderr
    assert {key: each.total for key, each in desk.grades().items()} == {"ann": desk.full}
    desk.run("", *arguments)
    assert desk.totals() == {"bob": desk.full}


def test_a_damaged_or_newer_gradebook_is_left_alone(desk):
    with open_gradebook(desk.course) as book:
        book.db.execute("PRAGMA user_version = 99")
    with pytest.raises(UserError, match="newer Ridgeline"):
        desk.run("roster")
    gradebook_path(desk.course).write_bytes(b"not a database" * 100)
    with pytest.raises(UserError, match="backup"):
        desk.run("roster")
    assert gradebook_path(desk.course).read_bytes() == b"not a database" * 100
