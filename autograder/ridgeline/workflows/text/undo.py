"""What `undo` says that it changed."""

from collections.abc import Iterator, Sequence

from ridgeline.gradebook.grades import Grade
from ridgeline.gradebook.journal import Command
from ridgeline.reports.sentences import Listing, Said, utc_minute, who
from ridgeline.workflows.undo import Difference


def undo_summary(command: Command, changes: Sequence[Difference], *, redo: bool) -> Iterator[Said]:
    yield f"{'Redid' if redo else 'Undid'} `{command.name}`, from {utc_minute(command.at)}."
    lines = [
        f"{each.set_name}, {who(grade)}: {_state(each.before)} → {_state(each.after)}"
        for each in changes
        if _state(each.before) != _state(each.after) and (grade := each.before or each.after)
    ]
    yield Listing("Changed", lines) if lines else "No grade changed."
    if not redo:
        yield "\nWhat was uploaded or sent stays as it is. `ridgeline undo --redo` reverses this."


def _state(grade: Grade | None) -> str:
    if grade is None:
        return "not in the gradebook"
    if grade.total is None:
        return grade.status.replace("_", " ")
    exported = " (exported)" if grade.submission and grade.submission.exported else ""
    return f"{grade.total:g} / {grade.max_points:g}{exported if grade.final else ' (not final)'}"
