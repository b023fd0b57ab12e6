"""A bundle that was released on Windows, in a student's hands there."""

import shutil
import threading

import pytest
from jupyter_client.win_interrupt import send_interrupt
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from support import notebook
from windows.programs import python, staff

NAME = "root_mean_squared_error"
HEAD = f"import time\nimport numpy as np\ndef {NAME}(y, y_hat):\n    "
RIGHT = HEAD + "return np.sqrt(np.mean((y - y_hat) ** 2))  # żółć"
WRONG = HEAD + "return np.mean((y - y_hat) ** 2)"
SHORT_ANSWER = 'answer_better_forecaster = "steady"'


@pytest.fixture(scope="module")
def first(course, home):
    assert "Łódź" in staff(course, "release", "small", "--out", home / "first")
    return home / "first" / "small.zip"


@pytest.fixture
def folder(first, home, request):
    shutil.unpack_archive(first, home / request.node.originalname)
    return home / request.node.originalname / "small"


def test_the_check_and_pytest_tell_right_from_wrong(folder):
    for answer, code, sign in (WRONG, 1, "✗"), (RIGHT, 0, "✓"):
        (folder / "small.ipynb").write_bytes(notebook(answer, SHORT_ANSWER))
        said = python(folder, "check.py", code=code)
        assert f"{sign} {NAME}" in said and f"Hand in: {folder / 'small.ipynb'}" in said
        said = python(folder, "-m", "pytest", "-q", "--tb=no", "-rN", code=code)
        assert ("1 failed, 1 passed" if code else "2 passed") in said


def test_an_update_keeps_the_work_and_names_an_open_file(course, home, folder):
    lesson = course / "assignments/small/lesson.md"
    lesson.write_bytes(lesson.read_bytes().replace(b"five days", b"five whole days"))
    staff(course, "release", "small", "--out", home / "second")
    (mine := folder / "small.ipynb").write_bytes(notebook(RIGHT))
    update = "check.py", "--update", home / "second" / "small.zip"
    with mine.open():
        said = python(folder, *update, code=2)
    assert str(mine) in said and "close it" in said
    assert "to release 2" in python(folder, *update)
    assert "five whole days" in mine.read_text(encoding="utf-8")
    assert f"✓ {NAME}" in python(folder, "check.py")


def test_tested_answers(course, home):
    staff(course, "release", "sample", "--out", home / "tested")
    folder, solution = home / "tested" / "sample", course / "reference/sample/solution.py"
    wrong = solution.read_bytes().replace(b"each / 2", b"each / 3")
    (folder / "sample.py").write_bytes(wrong)
    said = python(folder, "check.py", code=1)
    assert "✓ Line" in said and "✓ plot_points" in said and "✗ halve_all" in said


@pytest.fixture(scope="module")
def client(first, home):
    shutil.unpack_archive(first, home / "live")
    client = NotebookClient(new_notebook(), allow_errors=True, timeout=120, startup_timeout=300)
    with client.setup_kernel(cwd=str(home / "live" / "small"), cleanup_kc=True):
        yield client


def check(client, answer, idle_seconds=1):
    source = (
        "from check import check\nfrom selfcheck.checker.session import process\n"
        f"process.IDLE_SECONDS = {idle_seconds}\n{answer}\ncheck({NAME})"
    )
    client.nb.cells = [new_code_cell(source)]
    return str(client.execute_cell(client.nb.cells[0], 0).outputs)


def test_a_kernel_checks_and_stops_what_never_ends(client):
    assert f"✗ {NAME}" in check(client, WRONG)
    assert "ran out of time" in check(client, HEAD + "while True: pass")
    assert "ran out of time" in check(client, HEAD + "time.sleep(1000)")
    assert f"✓ {NAME}" in check(client, RIGHT)


def test_the_stop_button_ends_a_check(client):
    stop = client.km.provisioner.process.win32_interrupt_event
    check(client, RIGHT)
    threading.Timer(3, send_interrupt, [stop]).start()
    assert "You stopped the check" in check(client, HEAD + "while True: time.sleep(0.1)", 1000)
