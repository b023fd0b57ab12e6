"""Each guard on its own. Two guards may deny one thing, so the tests say which error is due:
Landlock answers EACCES, and seccomp EPERM. Every attempt is harmless if it succeeds."""

import errno
import importlib.util
import io
import os
import struct
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

pytest.importorskip("seccompy", reason="needs Linux")
import seccompy

from ridgeline.batch.grader import Grader
from ridgeline.checker.notebook.read import read_notebook
from ridgeline.checker.selection.plan import RunPlan
from ridgeline.checker.session import process, session
from ridgeline.checker.worker import wire
from ridgeline.checker.worker.calls import Stop
from ridgeline.common.errors import GraderFault
from ridgeline.common.shipping import ENGINE
from ridgeline.sandbox.choose import choose_launcher
from ridgeline.sandbox.linux import launcher as linux
from ridgeline.sandbox.linux import readable
from support import CHECKOUT, exam_of, notebook

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")

ATTEMPT = """
import ctypes, errno, fcntl, mmap, os, resource, socket, sys, termios, threading
def raw(*arguments):
    if ctypes.CDLL(None, use_errno=True).syscall(*arguments) < 0:
        raise OSError(ctypes.get_errno(), "")
def outcome():
    outside = {outside!r}
    try:
        {attempt}
    except OSError as error:
        return errno.errorcode[error.errno]
    except (MemoryError, ValueError, AssertionError) as error:
        return type(error).__name__
    return "allowed"
answer_disp_alone_t = outcome()
"""


def installed(library):
    return importlib.util.find_spec(library).origin


FILES = {
    "open(outside + '/kept')": "EACCES",
    "os.listdir(outside)": "EACCES",
    "open(outside + '/kept', 'a')": "EACCES",
    "open(outside + '/new', 'w')": "EACCES",
    "os.unlink(outside + '/kept')": "EACCES",
    "open('/proc/self/status')": "EACCES",
    "open(os.__file__, 'r+')": "EACCES",
    "os.mkdir('folder')": "EACCES",
    f"open({str(ENGINE / '__init__.py')!r})": "EACCES",
    f"open({installed('scipy')!r})": "EACCES",
    "open(os.__file__); import sqlite3, pandas": "allowed",
    "os.listdir(os.path.dirname(os.__file__))": "allowed",
    "open(os.devnull, 'w')": "allowed",
    "open('own', 'w'); open('own', 'w'); open('own'); os.unlink('own')": "allowed",
}
CALLS = {
    "socket.socket()": "EPERM",
    "socket.socketpair()": "EPERM",
    "os.fork() or os._exit(0)": "EPERM",
    "raw(435, None, 0)": "ENOSYS",  # clone3
    "os.execv('absent', ['absent'])": "EPERM",
    "os.kill(os.getpid(), 0)": "EPERM",
    "os.setuid(os.getuid())": "EPERM",
    "os.chmod('data/mtcars.csv', 0o644)": "EPERM",
    "os.utime('data/mtcars.csv')": "EPERM",
    "os.truncate('data/mtcars.csv', 0)": "EPERM",
    "os.symlink('data', 'link')": "EPERM",
    "os.open('data/mtcars.csv', os.O_RDONLY | os.O_TRUNC)": "EPERM",
    "mmap.mmap(-1, 4096).madvise(9999)": "EPERM",  # no such advice, but in the privileged range
    "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))": "ValueError",  # Python's word for EPERM
    "resource.prlimit(os.getpid(), resource.RLIMIT_CORE)": "EPERM",
    "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, os.getpid())": "EPERM",
    "fcntl.ioctl(os.pipe()[0], termios.FIONREAD, bytes(4))": "ENOTTY",
    "thread = threading.Thread(); thread.start(); thread.join()": "allowed",
}
LIMITS = {
    "bytes(305 * 2**20)": "allowed",
    "bytes(400 * 2**20)": "MemoryError",
    "os.pwrite(os.open('big', os.O_WRONLY | os.O_CREAT), b'x', 16 * 2**20)": "EFBIG",
    "[open(os.devnull) for _ in range(32)]": "EMFILE",
    "assert resource.getrlimit(resource.RLIMIT_CPU) == (3600, 3600)": "allowed",
    "assert resource.getrlimit(resource.RLIMIT_CORE) == (0, 0)": "allowed",
}
SURROUNDINGS = {
    "assert 'SAMPLE_SECRET' not in os.environ": "allowed",
    "assert os.environ['HOME'] == os.environ['TMPDIR'] == os.getcwd()": "allowed",
    "assert all(os.path.samestat(os.fstat(n), os.stat(os.devnull)) for n in range(3))": "allowed",
    "assert not any(os.fstat(n).st_mode >> 12 == 0o14 for n in range(32) if is_open(n))": "allowed",
}
IS_OPEN = "is_open = lambda n: ctypes.CDLL(None).fcntl(n, fcntl.F_GETFD) >= 0"


@pytest.fixture(scope="module")
def launcher():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMPLE_SECRET", "1")
        made = choose_launcher(exam_of("least_squares"), [CHECKOUT])()
    with closing(made):
        yield made


def running(launcher, *cells):
    plan = RunPlan(read_notebook("hw.ipynb", notebook(*cells)), exam_of("least_squares"))
    return session.Session(launcher, plan.program())


@pytest.mark.parametrize(("attempt", "due"), (FILES | CALLS | LIMITS | SURROUNDINGS).items())
def test_an_attempt_meets_its_guard(launcher, tmp_path, attempt, due):
    (tmp_path / "kept").touch()
    code = ATTEMPT.format(attempt=attempt, outside=str(tmp_path))
    with running(launcher, IS_OPEN, code) as worker:
        assert worker.setup.short_answers["answer_disp_alone_t"] == {"text": due}


def test_a_library_that_the_zygote_loads_takes_none_of_a_workers_memory(launcher):
    code = "import pandas\nanswer_disp_alone_t = len(pandas.__name__ and bytes(305 * 2**20))"
    with running(launcher, code) as worker:
        assert worker.setup.short_answers["answer_disp_alone_t"] == {"number": 305 * 2**20}


def test_what_is_private_among_the_libraries_is_not_readable(tmp_path, monkeypatch):
    hidden = "course", "ridgeline", "site-packages", "barred", "engine", "../shared/python3"
    for name in *hidden, "library", "../shared/libm":
        (tmp_path / "lib" / name).mkdir(parents=True)
    (tmp_path / "lib/link").symlink_to(tmp_path / "lib/course")
    monkeypatch.setattr(readable, "import_path", lambda: [tmp_path / "lib"])
    monkeypatch.setattr(readable, "_SHARED_LIBRARIES", [tmp_path / "shared"])
    monkeypatch.setattr(readable, "ENGINE", tmp_path / "lib/engine")
    paths = readable.readable_paths([tmp_path / "lib/course"], ["barred"])
    assert [each.name for each in paths if tmp_path in each.parents] == ["library", "libm"]


def reply_of(launcher, *body, seconds=20.0):
    """What the grader gets when `predict` runs these lines on one case."""
    function = exam_of("least_squares").functions["predict"]
    code = "\n    ".join(["import os, sys, time\ndef predict(X, w, b):", *body])
    with running(launcher, code) as worker:
        return worker.call(replace(function, seconds=seconds), replace(function.public), range(1))


@pytest.mark.parametrize(("files", "megabytes"), [(1001, 0), (5, 15)])
def test_a_worker_that_fills_its_folder_is_stopped(launcher, files, megabytes):
    fill = f"for n in range({files}): open(str(n), 'w').truncate({megabytes} * 2**20)"
    assert "wrote too much" in str(reply_of(launcher, fill, "time.sleep(3)").crash)


@pytest.mark.parametrize("folder", [".", "data"])
def test_a_folder_that_is_filled_at_once_counts_too(launcher, folder):
    fill = f"for n in range(8): open(f'{folder}/{{n}}', 'w').truncate(15 * 2**20)"
    assert "wrote too much" in str(reply_of(launcher, fill, "return X @ w + b").crash)


def test_code_that_holds_off_its_own_clock_is_stopped_from_outside(launcher, monkeypatch):
    monkeypatch.setattr(session, "_MARGIN_SECONDS", 0.2)
    reply = reply_of(launcher, "sum(range(10**12))", seconds=0.1)  # it never leaves C
    assert reply.stop is Stop.TIME


def test_a_worker_that_gets_too_little_cpu_is_our_fault(launcher, monkeypatch):
    monkeypatch.setattr(process, "_WALL_FACTOR", 0.01)
    with pytest.raises(GraderFault, match="too busy"):
        reply_of(launcher, "time.sleep(3)")


def test_a_sleeping_worker_is_stopped(launcher, monkeypatch):
    monkeypatch.setattr(process, "IDLE_SECONDS", 0.2)
    assert reply_of(launcher, "time.sleep(5)").stop is Stop.TIME


@pytest.mark.parametrize("sizes", [(2**22 + 1, 0), (0, 2**26 + 1)])
def test_a_huge_reply_is_refused_unread(sizes):
    with pytest.raises(ValueError, match="too large"):
        wire.receive_reply(io.BytesIO(struct.pack("<II", *sizes)))


def test_endless_replies_are_cut_off(launcher, monkeypatch):
    monkeypatch.setattr(process, "_MOST_REPLIES", 3)
    interim = "Reply(Outputs.join(results), interim=True)"
    send = f"eval('report({interim})', sys._getframe(1).f_globals, sys._getframe(1).f_locals)"
    assert "own pipe" in str(reply_of(launcher, f"for _ in range(3): {send}").crash)


@as_root
def test_without_landlock_a_worker_is_nobody_and_writes_nothing(tmp_path):
    """In a plain process, since the user nobody may be unable to read this Python's files."""
    script = f"""
import os
from ridgeline.sandbox.linux.confine import Confinement, Plan
plan = Plan(False, {str(tmp_path)!r}, [], [])
plan.forbidden.touch(0o600)
os.setgroups([5])
status = open("/proc/self/status")
Confinement(plan).enter()
print(*(" ".join(line.split()) for line in status if line.startswith(("Uid", "Gid", "Groups"))))
for attempt in lambda: open("new", "w"), lambda: open("kept", "a"), lambda: os.unlink("kept"):
    try:
        attempt()
    except OSError as error:
        print(error.errno)
"""
    (tmp_path / "kept").touch()
    for path in tmp_path, tmp_path / "kept":
        path.chmod(0o777)
    said = subprocess.check_output([sys.executable, "-c", script], cwd=ENGINE.parent, text=True)
    assert said.split() == f"Uid: {'65534 ' * 4} Gid: {'65534 ' * 4} Groups: 1 1 1".split()


@pytest.mark.parametrize(
    ("landlock", "broken", "could"),
    [
        (True, "landlockpy.Ruleset.restrict", "read a forbidden file"),
        (True, "seccompy.Filter.load", "create a socket"),
        pytest.param(False, "os.setuid", "read a forbidden file", marks=as_root),
        pytest.param(False, "seccompy.Filter.load", "create a socket", marks=as_root),
    ],
)
def test_a_guard_that_does_nothing_is_our_fault_and_no_code_runs(
    monkeypatch, landlock, broken, could
):
    start = f"import landlockpy, os, seccompy\n{broken} = lambda *_: None\nmain()"
    monkeypatch.setattr(linux, "_START", linux._START.replace("main()", start))
    exam = exam_of("least_squares")
    with Grader(exam, partial(choose_launcher(exam, [CHECKOUT]), landlock=landlock)) as grader:
        scratch = grader.launcher._scratch.path
        result, _ = grader.grade_files({"hw.py": b"def predict(X, w, b): return X @ w + b"})
    assert (result.status, result.total) == ("grader_fault", None)
    assert f"A worker did not start (it could {could}" in result.reason
    assert not list(Path(scratch).parent.glob(f"{scratch.name}*"))


def test_landlock_that_answers_eperm_is_no_landlock(tmp_path):
    def old_docker():
        rules = seccompy.Filter()
        rules.errno("landlock_create_ruleset", errno.EPERM)
        rules.load()

    script = """
import pathlib, types
from ridgeline.sandbox.choose import choose_launcher
choose_launcher(types.SimpleNamespace(), [pathlib.Path("/")])
"""
    command = [sys.executable, "-c", script]
    done = subprocess.run(
        command, cwd=ENGINE.parent, preexec_fn=old_docker, capture_output=True, text=True
    )
    assert "NoConfinement: This kernel lacks Landlock" in done.stderr
