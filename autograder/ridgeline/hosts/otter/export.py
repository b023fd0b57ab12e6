"""Writes a set's autograder zip for `otter run`, and its release with tests for `otter check`."""

import json
from pathlib import Path

from ridgeline.checker.exam.file import dump_exam
from ridgeline.checker.exam.model import Exam
from ridgeline.course.paths import ProblemSet
from ridgeline.hosts.bundle import for_host, write_private_zip
from ridgeline.hosts.folder import CASES
from ridgeline.release.publish import prepare, publish

_TEST = """\
from otter.test_files import test_case

OK_FORMAT = False
name = "{name}"
points = {points!r}


@test_case(name="{what}")
def test_public_cases(env):
    from check import require

    require(name, env)
"""


def export_otter(
    problem_set: ProblemSet, exam: Exam, out: Path, *, sandbox: bool = True
) -> tuple[Path, Path]:
    """Gives the autograder, and the zip for students."""
    student = out / "student"
    what = "the form of the answer" if exam.form_only else "public cases"
    tests = {
        f"tests/{name}.py": _TEST.format(name=name, points=points, what=what).encode()
        for name, points in exam.automatic_points.items()
    }
    publish(problem_set, for_host(prepare(problem_set, exam, student), tests), student)
    config = {
        "plugins": [{"ridgeline.hosts.otter.plugin.Ridgeline": {"sandbox": sandbox}}],
        # Each result is shown when grades are published, with no second summary before that.
        "show_hidden": True,
        "force_public_test_summary": False,
    }
    files = {
        "otter_config.json": json.dumps(config, indent=1).encode(),
        CASES: dump_exam(exam),
        "tests/README": b"otter needs this folder. The plugin does the grading.\n",
    }
    autograder = out / f"{exam.name}-autograder.zip"
    write_private_zip(autograder, files)
    return autograder, student / f"{exam.name}.zip"
