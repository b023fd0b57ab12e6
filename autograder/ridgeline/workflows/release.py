"""`release`: writes what students get, or the staff copy."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import nbformat

from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.course.paths import ProblemSet
from ridgeline.course.releases import Release, releases
from ridgeline.freeze.load import freeze_sets, load_exam
from ridgeline.release.needs import lesson_images
from ridgeline.release.publish import prepare, publish
from ridgeline.release.solutions import staff_copy


class Released(NamedTuple):
    old: Release  # the set's release before this one
    new: Release
    points: float


def release(sets: Sequence[ProblemSet], out: Path) -> dict[str, Released]:
    """By set. All are tried before any is written."""
    _start(sets, out)
    exams, made = {each: load_exam(each) for each in sets}, {}
    for each, bundle in [(each, prepare(each, exam, out)) for each, exam in exams.items()]:
        old = (releases(each) or [bundle.release])[-1]
        made[each.name] = Released(old, bundle.release, exams[each].points)
        publish(each, bundle, out)
    return made


def release_solutions(sets: Sequence[ProblemSet], out: Path) -> list[list[Path]]:
    _start(sets, out)
    return [_write_solutions(each, out) for each in sets]


def _write_solutions(problem_set: ProblemSet, out: Path) -> list[Path]:
    from ridgeline.guide.pages import solutions_page  # slow to import

    exam = load_exam(problem_set)
    notebook = staff_copy(problem_set, exam)
    page = solutions_page(exam.title, notebook, lesson_images(notebook, problem_set, exam))
    texts = {".ipynb": nbformat.v4.writes(notebook) + "\n", ".html": page}
    paths = [out / f"{exam.name}-solutions{suffix}" for suffix in texts]
    for path, text in zip(paths, texts.values()):
        write_whole(path, text.encode())
    return paths


def _start(sets: Sequence[ProblemSet], out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file. Give --out a folder.")
    freeze_sets(sets)
