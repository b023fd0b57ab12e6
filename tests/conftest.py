import pytest
from hypothesis import HealthCheck, settings

from ridgeline.batch import Grader
from ridgeline.sandbox.choice import choose_host
from support import CHECKOUT, copy_course, exam_of

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def course(tmp_path):
    """A course of the test's own, with its cases already frozen."""
    return copy_course(tmp_path / "course")


@pytest.fixture(scope="session")
def grade():
    """grade(files or cells, set_name) gives a Result, from real confined workers."""
    from support import notebook

    graders = {}

    def run(submission, set_name="least_squares"):
        if set_name not in graders:
            exam = exam_of(set_name)
            graders[set_name] = Grader(exam, choose_host(exam, [CHECKOUT]))
        files = submission if isinstance(submission, dict) else {"hw.ipynb": notebook(*submission)}
        return graders[set_name].grade_files(files)[0]

    yield run
    for grader in graders.values():
        grader.close()
