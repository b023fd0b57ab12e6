import shutil
from pathlib import Path

import pytest

from ridgeline.course.create import create_course
from ridgeline.freeze.load import load_exam

SAMPLE = Path(__file__).parent / "sample"


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    course = create_course(tmp_path_factory.mktemp("sample") / "course", only=[])
    course.seed_file.write_text("a seed for the tests\n", encoding="utf-8")
    shutil.copytree(SAMPLE, course.root, dirs_exist_ok=True)
    return course.problem_set("sample")


@pytest.fixture(scope="session")
def exam(sample):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MPLBACKEND", "module://a_desktop")  # no plot of the course may use it
        return load_exam(sample)
