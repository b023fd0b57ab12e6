"""nbgrader and otter-grader at their best: each alone in its environment, with one long-lived
process to a core, and with no feedback to write."""

import csv
import json
import shutil
import sys
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks import light_set
from benchmarks.classes import lesson_class, signed, student_name, write_class
from benchmarks.timing import Command, install, timed, typical
from ridgeline.batch.pool import available_cores
from ridgeline.checker.exam.model import Exam

LIBRARIES = ("numpy", "matplotlib", "ipykernel")

_OTTER_LOOP = """
import json, sys
from otter.api import grade_submission
totals = {path: grade_submission(path, 'autograder.zip', quiet=True).total for path in sys.argv[2:]}
json.dump(totals, open(sys.argv[1], 'w'))
"""


@dataclass(frozen=True)
class PeerRun:
    seconds: float  # for the class
    totals: dict[str, float]
    check_seconds: float  # for a student's own check


def with_second_try(
    run: Callable[[Path, Exam, int], PeerRun], folder: Path, exam: Exam, count: int
) -> PeerRun:
    """Jupyter frees a kernel's ports before the kernel binds them, so two that start can clash."""
    try:
        return run(folder, exam, count)
    except SystemExit as failure:
        print(
            f"{failure}\nThat run of {folder.name} is not counted. Trying again.", file=sys.stderr
        )
    shutil.rmtree(folder, ignore_errors=True)
    return run(folder, exam, count)


def run_nbgrader(folder: Path, exam: Exam, count: int) -> PeerRun:
    nbgrader = install(folder / "environment", "nbgrader", *LIBRARIES) / "nbgrader"
    tests = [
        light_set.code_cell(
            f"test_{name}",
            "\n".join(f"assert {each}" for each in light_set.assertions(exam, name)),
            nbgrader=_nbgrader_tag(f"test_{name}", grade=True, locked=True, points=1),
        )
        for name in light_set.FUNCTIONS
    ]
    source = light_set.notebook(tests)
    for cell in source["cells"]:
        if "ridgeline" in cell["metadata"]:
            cell["metadata"]["nbgrader"] = _nbgrader_tag(cell["id"], solution=True)
    first = folder / "course0"
    _write(first / "source/hw/hw.ipynb", source)
    timed([nbgrader, "generate_assignment", "hw", "--create"], cwd=first)

    # A course to each core, so that the processes do not wait for one database.
    courses = [folder / f"course{core}" for core in range(available_cores())]
    for course in courses[1:]:
        shutil.copytree(first, course)
    released = json.loads((first / "release/hw/hw.ipynb").read_bytes())
    for ours, theirs in zip(source["cells"], released["cells"]):
        theirs["source"] = ours["source"]
    for number, notebook in enumerate(lesson_class(released, light_set.SLIPS, count)):
        name = student_name(number)
        _write(
            courses[number % len(courses)] / f"submitted/{name}/hw/hw.ipynb", signed(notebook, name)
        )
    commands: list[Command] = [
        [nbgrader, "autograde", "hw", f"--CourseDirectory.root={course}"] for course in courses
    ]
    seconds = timed(*commands, cwd=folder).seconds

    totals: dict[str, float] = {}
    for course in courses:
        timed([nbgrader, "export"], cwd=course)
        with (course / "grades.csv").open() as file:
            totals |= {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    _write(folder / "hw.ipynb", released)
    return PeerRun(seconds, totals, typical([nbgrader, "validate", "hw.ipynb"], folder))


def _nbgrader_tag(name: str, **flags: bool | int) -> dict[str, object]:
    unset = dict.fromkeys(("grade", "locked", "solution"), False)
    return {"schema_version": 3, "grade_id": name, **unset, **flags}


def run_otter(folder: Path, exam: Exam, count: int) -> PeerRun:
    tools = install(folder / "environment", "otter-grader", *LIBRARIES)
    (folder / "tests").mkdir()
    with zipfile.ZipFile(folder / "autograder.zip", "w") as archive:
        archive.writestr("otter_config.json", "{}")
        for name in light_set.FUNCTIONS:
            code = "\n".join(f">>> assert {each}" for each in light_set.assertions(exam, name))
            suite = {"cases": [{"code": code}], "type": "doctest"}
            test = f"OK_FORMAT = True\ntest = {dict(name=name, points=1, suites=[suite])!r}\n"  # noqa: C408
            (folder / "tests" / f"{name}.py").write_text(test)
            archive.writestr(f"tests/{name}.py", test)
    solved = light_set.notebook()
    files = sorted(
        write_class(folder / "class", lesson_class(solved, light_set.SLIPS, count)).iterdir()
    )
    cores = available_cores()
    commands: list[Command] = [
        [tools / "python", "-c", _OTTER_LOOP, f"totals{core}.json", *files[core::cores]]
        for core in range(cores)
    ]
    seconds = timed(*commands, cwd=folder).seconds
    totals = {
        Path(path).stem: total
        for file in folder.glob("totals*.json")
        for path, total in json.loads(file.read_bytes()).items()
    }
    _write(folder / "hw.ipynb", solved)
    return PeerRun(seconds, totals, typical([tools / "otter", "check", "hw.ipynb"], folder))


def _write(path: Path, notebook: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook, indent=1), encoding="utf-8")
