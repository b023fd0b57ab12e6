"""An export in two steps: a preview that records no grade as exported, and then the export."""

from pathlib import Path

import msgspec

from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.exports.columns import GradeColumn
from ridgeline.gradebook.database import now
from ridgeline.platforms import Platform
from ridgeline.reports.sentences import Listing
from ridgeline.workflows.export import Request, export, platform_of
from ridgeline.workflows.overview import glance
from ridgeline.workflows.text.export import export_lists, scale_question
from ridgeline.workflows.uploads import load_record, save_record, set_folder


class Choices(msgspec.Struct, frozen=True):
    sheet: str  # its path in the set's folder
    column: str | None = None
    written: bool = True
    scale: bool | None = None


class Staged(msgspec.Struct):
    """A set's latest preview or export."""

    choices: Choices
    at: str
    platform: Platform
    stamp: str = ""  # of the gradebook, just afterwards
    problem: str = ""  # what other choices may mend
    asks_to_scale: bool = False  # the problem is that question
    column: str = ""
    count: int = 0  # of the grades that it has
    changed: int = 0  # of those, the ones that replace another in the sheet
    left_out: int = 0
    lists: list[Listing] = []
    digest: str = ""
    files: list[str] = []  # once it is exported: the sheet's name, and then any zip's


class _Unscaled(UserError):
    pass


def _ask(maximum: float, column: GradeColumn) -> bool:
    raise _Unscaled(scale_question(maximum, column))


def preview(problem_set: ProblemSet, choices: Choices) -> None:
    platform = platform_of(set_folder(problem_set) / choices.sheet)
    try:
        staged = _export(problem_set, choices, platform, "")
    except UserError as error:
        asks = isinstance(error, _Unscaled)
        staged = Staged(choices, now(), platform, problem=str(error), asks_to_scale=asks)
    _save(problem_set, staged)


def confirm(problem_set: ProblemSet, choices: Choices, digest: str) -> None:
    """If it would differ from the preview with this digest, it is previewed again instead."""
    platform = platform_of(set_folder(problem_set) / choices.sheet)
    try:
        _save(problem_set, _export(problem_set, choices, platform, digest))
    except UserError:
        preview(problem_set, choices)
        raise


def _export(problem_set: ProblemSet, choices: Choices, platform: Platform, digest: str) -> Staged:
    sheet = set_folder(problem_set) / choices.sheet
    how = choices.column, choices.written, choices.scale
    request = Request(
        platform, problem_set.name, sheet, sheet.parent / "out", *how, not digest, digest
    )
    upload = export(problem_set.course, request, _ask)
    return Staged(
        choices,
        now(),
        platform,
        glance(problem_set.course).stamp,
        column=upload.column.title,
        count=len(upload.filling.exported),
        changed=len(upload.filling.changed),
        left_out=sum(map(len, upload.filling.left_out.values())),
        lists=export_lists(request, upload),
        digest=upload.digest,
        files=[path.name for path in (upload.grades, upload.feedback) if path],
    )


def exported_files(problem_set: ProblemSet, staged: Staged) -> dict[str, Path]:
    folder = (set_folder(problem_set) / staged.choices.sheet).parent / "out"
    return {name: folder / name for name in staged.files}


def _save(problem_set: ProblemSet, staged: Staged) -> None:
    save_record(problem_set, "export", staged)


def load(problem_set: ProblemSet) -> Staged | None:
    return load_record(problem_set, "export", Staged)
