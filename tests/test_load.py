"""Runaways and a busy machine change nobody else's marks, and leave nothing behind."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from support import copy_course, notebook, read_results, ridgeline, solved

pytest.importorskip("seccompy", reason="needs Linux")

RUNAWAYS = {
    "loops": "while True: pass",
    "hoards": "kept = []\n    while True: kept.append(np.ones(10**6))",
    "floods": "import os\n    for _ in range(9999): os.write(1, bytes(10**5))",
    "dies": "import os\n    os._exit(1)",
}


def write_class(folder, predicts):
    folder.mkdir()
    for name, body in predicts.items():
        cells = solved(predict=f"def predict(X, w, b):\n    {body}  # {name}")
        (folder / f"{name}.ipynb").write_bytes(notebook(*cells))
    return folder


def processes_using(temporary):
    """Each process of ours has the folder in its environment or as its working folder."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if str(temporary) in process.cwd() + str(process.environ()):
                found.append(process)
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.slow
def test_marks_are_those_of_a_quiet_run(tmp_path):
    others = {f"sample_{n}": f"return X @ w + b * {1 + n % 3 // 2}" for n in range(18)}
    runs = {}
    for name, predicts, jobs in ("quiet", others, 1), ("noisy", others | RUNAWAYS, 8):
        course = copy_course(tmp_path / name, only=["least_squares"]).root
        write_class(course / "class", predicts)
        spin = [sys.executable, "-c", "while True: pass"]
        spinners = [subprocess.Popen(spin) for _ in range(2 * (name == "noisy"))]
        try:
            done = ridgeline(
                "grade", "least_squares", "class", "--out", "out", "--jobs", jobs, cwd=course
            )
        finally:
            for spinner in spinners:
                spinner.kill()
                spinner.wait()
        assert done.returncode == 0, done.stderr
        runs[name] = read_results(course / "out")
    assert {name: runs["noisy"][name] for name in others} == runs["quiet"]
    one_lost = runs["quiet"]["sample_2"]["total"]
    assert one_lost < runs["quiet"]["sample_0"]["total"]
    assert {runs["noisy"][name]["total"] for name in RUNAWAYS} == {one_lost}


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_or_scratch_file_is_left(course, tmp_path, ending):
    stays = "import time\n    open('running', 'w')\n    time.sleep(9)" if ending else "return b"
    write_class(course.root / "class", {f"sample_{n}": stays for n in range(6)})
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    command = subprocess.Popen(
        [sys.executable, "-m", "ridgeline", "grade", "least_squares", "class", "--out", "out"],
        cwd=course.root,
        env=os.environ | {"TMPDIR": str(temporary), "HOME": str(temporary / "home")},
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    if ending:
        wait_until(lambda: any(temporary.glob("*/running")))
        assert len(processes_using(temporary)) >= 4
        # Ctrl-C goes to the whole group, and `kill` to the one process.
        (os.killpg if ending == signal.SIGINT else os.kill)(command.pid, ending)
    assert b"Traceback" not in command.communicate()[1]
    wait_until(lambda: not processes_using(temporary))
    assert list(temporary.iterdir()) == []
