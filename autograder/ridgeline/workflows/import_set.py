"""`new --from`: makes a set of an nbgrader or otter notebook."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.course.new_set import unused_set
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.importing.model import Kind
from ridgeline.importing.read import read_assignment
from ridgeline.importing.settle import settle


@dataclass(frozen=True)
class Left:
    """A test that was not carried."""

    cell: int
    points: float
    reason: str


@dataclass(frozen=True)
class Imported:
    paths: list[Path]  # from the course's folder
    tested: dict[str, float]  # each question's points
    marked: dict[str, float]  # the notebook's manual questions, and what is left
    left: list[Left]
    notes: list[str]


def import_set(course: Course, name: str, notebook: Path) -> Imported:
    """The set is written and tried elsewhere, and joins the course only when it holds."""
    new = unused_set(course, name)
    assignment, files = read_assignment(notebook)
    with tempfile.TemporaryDirectory() as scratch:
        trial = ProblemSet(_stand_in(course, Path(scratch).resolve()), name)
        try:
            plan, marked = settle(assignment, files, trial, course.sets())
        except UserError as error:
            cause = str(error).replace(f"{trial.course.root}/", "")
            raise UserError(f"{notebook} was not imported. {cause}") from error
        if not marked:
            (trial.reference / "answers.py").unlink()
        written = [*trial.reference.glob("*.py"), trial.suite, *trial.assignment.rglob("*.*")]
        paths = [path.relative_to(trial.course.root) for path in written]
        _move(trial, new)
    notes = [
        f"Cell {cell.number} {cell.problem}."
        for cell in plan.cells
        if cell.problem and cell.kind is not Kind.TEST
    ]
    notes += [
        f"The question at cell {cell.number} has no points, so no marker is asked to read it."
        for cell in plan.cells
        if cell.kind not in (Kind.TEXT, Kind.CODE, Kind.TEST) and not cell.points
        if cell not in plan.answers or not plan.answers[cell].tests
    ]
    notes += [
        f"Other cells use the name {own} too, so cell {question.cell.number} saves it as {graded}."
        for question in plan.questions
        for own, graded in question.names.items()
        if own != graded
    ]
    tests = [cell for cell in plan.cells if cell.kind is Kind.TEST and cell.problem]
    return Imported(
        paths,
        {each.name: sum(test.points for test in each.carried) for each in plan.questions},
        {each.name: sum(each.rubric.values()) for each in marked},
        [Left(c.number, c.points, c.problem) for c in tests if c.points or plan.flow.steps[c]],
        [*assignment.notes, *notes],
    )


def _stand_in(course: Course, folder: Path) -> Course:
    """With all of the course that bears on the release of a new set."""
    stand_in = Course(folder)
    shared = [*course.root.glob("assignments/*.py"), *course.root.glob("reference/**/*.py")]
    for path in (course.settings_file, course.seed_file, *shared):
        if path.is_file():
            target = folder / path.relative_to(course.root)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
    return stand_in


def _move(trial: ProblemSet, new: ProblemSet) -> None:
    litter = shutil.ignore_patterns("__pycache__")
    shutil.copytree(trial.course.runs, new.course.runs, dirs_exist_ok=True)  # spares release a run
    try:
        shutil.copytree(trial.reference, new.reference, ignore=litter)
        new.suite.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(trial.suite, new.suite)
        shutil.copytree(trial.assignment, new.assignment, ignore=litter)
    except BaseException:
        shutil.rmtree(new.assignment, ignore_errors=True)
        shutil.rmtree(new.reference, ignore_errors=True)
        new.suite.unlink(missing_ok=True)
        raise
