"""Releases a set: builds its bundle, scans it, tries it, writes it and records it."""

import tempfile
from pathlib import Path

import nbformat

from ridgeline.batch.grader import Grader
from ridgeline.checker.display import question_text
from ridgeline.checker.exam.file import load_exam
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Outcome, Status
from ridgeline.common.errors import GraderFault, UserError
from ridgeline.common.files import file_digest, write_whole, zipped
from ridgeline.course.paths import ProblemSet
from ridgeline.course.releases import record
from ridgeline.release.bundle import Bundle, build_bundle
from ridgeline.release.leaks.scan import require_no_leaks
from ridgeline.release.lesson_run import run_lesson
from ridgeline.release.notebook import build_notebook
from ridgeline.sandbox.choose import best_launcher
from ridgeline.student.bundle import CASES, MANIFEST, UnpackedBundle

_LITTER = {"__pycache__", ".pytest_cache", ".ipynb_checkpoints", ".DS_Store"}


def prepare(problem_set: ProblemSet, exam: Exam, out: Path) -> Bundle:
    """The bundle, once it is known to be fit to write in `out`."""
    if problem_set.failed_audit.exists():
        raise UserError(
            f"{exam.name} was not released, because its last audit failed. "
            f"Mend what `ridgeline audit {exam.name}` lists, until it passes. "
            f"To release it with those faults, delete {problem_set.failed_audit}."
        )
    bundle = build_bundle(problem_set, exam)
    _require_no_work_in(out / exam.name)
    require_no_leaks(bundle.files, problem_set, exam)
    solved = nbformat.v4.writes(build_notebook(problem_set, exam, solved=True)).encode()
    blank = {name: bundle.files[name] for name in (f"{exam.name}.ipynb", f"{exam.name}.py")}
    with Grader(exam, best_launcher(exam, [problem_set.course.root])) as grader:
        for each in (exam, load_exam(bundle.files[CASES])):
            grader.exam = each
            _require(grader, "solved.ipynb", solved, Outcome.PASSED)
        for name, data in blank.items():
            _require(grader, name, data, Outcome.UNATTEMPTED)
    return bundle.changed(run_lesson(problem_set, exam, bundle.files).expected)


def publish(problem_set: ProblemSet, bundle: Bundle, out: Path) -> None:
    name = problem_set.name
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".partial-") as scratch:
        fresh = Path(scratch) / name
        for path, data in bundle.files.items():
            (fresh / path).parent.mkdir(parents=True, exist_ok=True)
            (fresh / path).write_bytes(data)
        record(problem_set, bundle.release)  # first, so that no two contents share a number
        if (out / name).exists():
            (out / name).rename(Path(scratch, ".old"))  # whole, even if one of its files is open
        fresh.rename(out / name)
    inside = {f"{name}/{path}": data for path, data in bundle.files.items()}
    write_whole(out / f"{name}.zip", zipped(inside))


def _require(grader: Grader, name: str, data: bytes, outcome: Outcome) -> None:
    result, _ = grader.grade_files({name: data})
    if result.status is not Status.GRADED:
        raise GraderFault(f"{grader.exam.name} was not released: {result.reason}")
    for question, found in result.questions.items():
        if found.outcome is not outcome:
            cause = (
                "the reference does not pass in the lesson's notebook. Mend the solution, or the "
                "lesson's cell that it depends on"
                if outcome is Outcome.PASSED
                else f"the blank {name} already has an answer. Remove it from the lesson"
            )
            raise UserError(
                f"{grader.exam.name} was not released: {cause}.\n{question_text(question, found)}"
            )


def _require_no_work_in(folder: Path) -> None:
    """Only an untouched release may be replaced."""
    if not folder.exists():
        return
    known = UnpackedBundle(folder).manifest.files if (folder / MANIFEST).is_file() else {}
    for path in sorted(folder.rglob("*")) if folder.is_dir() else [folder]:
        name = path.relative_to(folder)
        if path.is_file() and name.as_posix() != MANIFEST and _LITTER.isdisjoint(name.parts):
            if known.get(name.as_posix()) != file_digest(path.read_bytes()):
                raise UserError(
                    f"Releasing would replace {folder}, but {path} is someone's own work. "
                    "Move or delete that folder, or choose another --out."
                )
