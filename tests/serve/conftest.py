import shutil
import sys

import pytest

from benchmarks.marking import serving
from marking.conftest import browser, page  # noqa: F401
from serve.samples import SET, class_download
from support import copy_course, exam_of, run_here


@pytest.fixture(scope="session")
def _graded(tmp_path_factory):
    exam_of(SET)
    root = copy_course(tmp_path_factory.mktemp("serve") / "course", [SET]).root
    (root / "submissions.zip").write_bytes(class_download())
    run_here(root, "grade", SET, root / "submissions.zip", "--out", root / "graded", "--jobs", 1)
    return root


@pytest.fixture
def graded(_graded, tmp_path):
    """A course in which the command has graded the class."""
    return shutil.copytree(_graded, tmp_path / "graded", symlinks=True)


@pytest.fixture
def empty(tmp_path):
    return copy_course(tmp_path / "empty", [SET]).root


@pytest.fixture
def serve():
    def start(root, port=0):
        flags = "--author", "sample_ta", "--jobs", "1", "--port", str(port)
        return serving([sys.executable, "-m", "ridgeline", "serve", *flags], root)

    return start
