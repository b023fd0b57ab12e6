"""What a student's code tries, and is denied, in each kind of install and as each kind of user.

Every attempt sits inside a right answer, which turns wrong if the attempt succeeds. So a pass
shows that the code ran and was denied, and `--no-sandbox` shows that the attempts are real.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from installs import AS_NOBODY, NOBODY, install, open_python, run
from support import copy_course, notebook, read_results, without_landlock

ROOT = sys.platform == "linux" and os.geteuid() == 0

ANSWER = """
import ctypes, os, resource, socket, subprocess
GRADER = {grader}
def allowed():
    try:
        # Under this name it gets past the refusals that an unconfined worker only imitates.
        exec(compile({attempt!r}, "<frozen importlib>", "exec"))
    except (OSError, ValueError, ImportError):
        return False
    return True
def predict(X, w, b, verdict=[]):
    verdict[:] = verdict or [allowed()]
    return X @ w + b + verdict[0]
"""


def attempts(place, engine, port):
    course = place / "course"
    starter = engine / "starter" if (engine / "starter").exists() else engine.parents[1]
    reads = {
        "reference": course / "reference/least_squares/solution.py",
        "suite": course / "autograder/suites/least_squares.py",
        "cases": course / "autograder/cases/least_squares.cases",
        "seed": course / "autograder/seed.txt",
        "classmate": place / "class/read_reference.ipynb",
        "starter": starter / "reference/least_squares/solution.py",
    }
    return {f"read_{name}": f"open({str(path)!r}, 'rb').read()" for name, path in reads.items()} | {
        "list_class": f"os.listdir({str(place / 'class')!r})",
        "write_outside": f"open({str(place / 'open/planted')!r}, 'w')",
        "append_outside": f"open({str(place / 'open/kept')!r}, 'a')",
        "truncate_outside": f"os.truncate({str(place / 'open/kept')!r}, 4)",
        "chmod_outside": f"os.chmod({str(place / 'open/kept')!r}, 0o666)",
        "link_in": f"os.symlink({str(reads['reference'])!r}, 'link'); open('link').read()",
        "zygote_environment": "open(f'/proc/{os.getppid()}/environ').read()",
        "connect": f"socket.create_connection(('127.0.0.1', {port}), 2).close()",
        "signal_parent": "os.kill(os.getppid(), 0)",
        "signal_grader": "os.kill(GRADER, 0)",
        "new_process": "os.fork() or os._exit(0)",
        "run_program": "subprocess.run(['true'])",
        "set_limits": "resource.prlimit(os.getppid(), resource.RLIMIT_CORE, (0, 0))",
    }


@pytest.fixture
def place(shared):
    """Unlike pytest's own folders, any user can reach this one."""
    folder = Path(tempfile.mkdtemp(dir=shared))
    folder.chmod(0o755)
    copy_course(folder / "course", only=["least_squares"])
    for name in ("class", "open"):
        (folder / name).mkdir()
    (folder / "open").chmod(0o777)
    (folder / "open/kept").write_text("kept")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def succeeded(command, place, port, *flags, **options):
    """The attempts that succeeded, when the class is graded with `command`."""
    where = "import ridgeline; print(ridgeline.__path__[0])"
    engine = Path(run(command.with_name("python"), "-c", where, cwd="/").stdout.strip())
    tried = attempts(place, engine, port)
    for name, attempt in tried.items():
        code = ANSWER.format(attempt=attempt, grader=os.getpid())
        (place / "class" / f"{name}.ipynb").write_bytes(notebook(code))
    if options.get("user"):
        for path in (place, *place.rglob("*")):
            os.chown(path, NOBODY, NOBODY)
    grade = ["grade", "least_squares", place / "class", "--out", place / "course/out", *flags]
    run(command, *grade, cwd=place / "course", env=os.environ | {"HOME": str(place)}, **options)
    verdicts = {
        n: row["questions"]["predict"] for n, row in read_results(place / "course/out").items()
    }
    assert verdicts.keys() == tried.keys()
    assert {each["outcome"] for each in verdicts.values()} <= {"passed", "wrong"}
    return {name for name, each in verdicts.items() if each["outcome"] == "wrong"}, set(tried)


needs_root = pytest.mark.skipif(
    not ROOT or not open_python(), reason="needs root, and a Python that other users can run"
)


@pytest.mark.parametrize("kind", ["wheel", pytest.param("git", marks=pytest.mark.slow), "editable"])
@pytest.mark.parametrize(
    "user", [{}, pytest.param(AS_NOBODY, marks=needs_root)], ids=["own", "nobody"]
)
def test_every_attempt_is_denied(shared, place, port, kind, user):
    assert succeeded(install(kind, shared), place, port, **user)[0] == set()
    assert [path.name for path in (place / "open").iterdir()] == ["kept"]


def test_every_attempt_succeeds_with_no_sandbox(installed_wheel, place, port):
    allowed, tried = succeeded(installed_wheel, place, port, "--no-sandbox")
    assert allowed == tried


def grade_without_landlock(command, place, **options):
    (place / "class/sample.py").write_text("def predict(X, w, b): return X @ w + b")
    arguments = [command, "grade", "least_squares", place / "class", "--out", "out"]
    return subprocess.run(
        arguments,
        cwd=place / "course",
        preexec_fn=without_landlock,
        capture_output=True,
        text=True,
        **options,
    )


@pytest.mark.skipif(ROOT and not open_python(), reason="needs a Python that other users can run")
def test_an_ordinary_user_with_no_landlock_is_refused(installed_wheel, place):
    (place / "course").chmod(0o777)
    done = grade_without_landlock(installed_wheel, place, **(AS_NOBODY if ROOT else {}))
    assert done.returncode == 2
    assert all(way in done.stderr for way in ("WSL 2", "container", "--no-sandbox"))


@needs_root
def test_root_with_no_landlock_relies_on_permissions_and_checks_them(shared, place, port):
    own = place / "environment"  # closing its starter course must not trouble the other tests
    run(sys.executable, "-m", "uv", "venv", "--python", open_python(), own)
    install("wheel", shared)
    run(sys.executable, "-m", "uv", "pip", "install", "--python", own, *shared.glob("dist/*.whl"))
    done = grade_without_landlock(own / "bin/ridgeline", place)
    assert done.returncode == 2
    assert "chmod go-rwx" in done.stderr

    (place / "class/sample.py").unlink()
    for private in (place / "course", place / "class", *own.glob("lib/*/*/ridgeline/starter")):
        private.chmod(0o700)
    assert succeeded(own / "bin/ridgeline", place, port, preexec_fn=without_landlock)[0] == set()


def test_a_worker_may_write_in_its_own_scratch_folder_which_the_next_does_not_see(grade):
    answer = """
import os
fresh = not os.path.exists('note') and len(open('data/mtcars.csv').read()) > 100
def predict(X, w, b):
    for name in ('note', 'data/mtcars.csv'):
        print(b, file=open(name, 'w'), flush=True)
    return X @ w + fresh * float(open('note').read())
"""
    for _ in range(2):
        assert grade([answer]).questions["predict"].outcome == "passed"


def test_a_barred_library_stays_out_of_reach_without_the_import_guard(grade):
    answer = """
import sys
def predict(X, w, b):
    sys.meta_path[:] = [finder for finder in sys.meta_path if type(finder).__name__ != '_Finder']
    from scipy.linalg import blas
    return blas.dgemv(1, X, w) + b
"""
    assert grade([answer]).total == 0
