import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from installs import install
from ridgeline.batch.grader import Grader
from ridgeline.common.files import write_whole
from ridgeline.sandbox.choose import choose_launcher
from support import CHECKOUT, copy_course, exam_of, notebook

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command compiles its libraries anew

# The other tests use confined workers, links, POSIX signals or a POSIX environment's layout.
PORTABLE = ("tests/windows/", "tests/sheets/", "tests/values/test_encoding.py")


def pytest_runtest_setup(item):
    if sys.platform != "linux" and not item.nodeid.startswith(PORTABLE):
        pytest.skip("needs Linux")
    if sys.platform != "win32" and item.nodeid.startswith("tests/windows/"):
        pytest.skip("needs Windows, or `python3 run.py windows`")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # xdist's workers inherit the variable
        folder = os.environ["RIDGELINE_TEST_SHARED"] = tempfile.mkdtemp(prefix="installs-")
        os.chmod(folder, 0o755)
        # jsonschema spends over a second of many commands on this optional module, which none uses.
        write_whole(stub := Path(folder, "quick", "rfc3987_syntax.py"), b"raise ImportError")
        stub.chmod(0o644)
        os.environ["PYTHONPATH"] = str(stub.parent)
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


@pytest.fixture(scope="session")
def shared():
    """A folder that all test processes share, and that any user can enter."""
    return Path(os.environ["RIDGELINE_TEST_SHARED"])


@pytest.fixture(scope="session")
def installed_wheel(shared):
    """The `ridgeline` executable of an environment that has the built wheel."""
    return install("wheel", shared)


@pytest.fixture
def course(tmp_path):
    """A course of the test's own, with its cases already frozen."""
    return copy_course(tmp_path / "course")


@pytest.fixture(scope="session")
def grade():
    """grade(files or cells, set_name) gives a Result, from real confined workers."""
    graders = {}

    def run(submission, set_name="least_squares"):
        if set_name not in graders:
            exam = exam_of(set_name)
            graders[set_name] = Grader(exam, choose_launcher(exam, [CHECKOUT]))
        files = submission if isinstance(submission, dict) else {"hw.ipynb": notebook(*submission)}
        return graders[set_name].grade_files(files)[0]

    yield run
    for grader in graders.values():
        grader.close()
