"""What every host does with the folder that holds one submission."""

from collections.abc import Collection
from pathlib import Path

from ridgeline.batch.grader import Grader
from ridgeline.checker.exam.doubts import holding
from ridgeline.checker.exam.results import Result, Status
from ridgeline.checker.notebook.read import Notebook
from ridgeline.common.errors import Unreadable
from ridgeline.common.text import printable
from ridgeline.intake.containers import BadContainer, FolderContainer
from ridgeline.intake.unpack import read_files

CASES = "exam.cases"

_HELD = "NOT FINAL. A person must look at this work before its score counts."
_REMEDIES = {
    Status.UNREADABLE: "This is not a mark of zero: nothing could be graded.",
    Status.GRADER_FAULT: "This is no fault of yours, and the score is not your mark. "
    "Tell the course staff.",
}


def grade_folder(grader: Grader, folder: Path) -> tuple[Result, Notebook | None]:
    try:
        files = _read_folder(folder)
    except Unreadable as error:
        return Result(Status.UNREADABLE, str(error)), None
    except BadContainer as error:
        return Result(Status.UNREADABLE, f"The folder {error}. Hand in the notebook alone."), None
    except OSError as error:
        return Result(Status.GRADER_FAULT, str(error)), None
    return grader.grade_files(files)


def remarks(result: Result, unseen: Collection[str] = ()) -> str:
    """What the student is told about the submission as a whole."""
    lines = list(result.notes)
    if result.status is not Status.GRADED:
        lines[:0] = [f"NOT GRADED. {result.reason}", _REMEDIES[result.status]]
    elif doubts := holding(result, unseen):
        lines[:0] = [_HELD, *(each.evidence for each in doubts)]
    return printable("\n".join(lines))


def _read_folder(folder: Path) -> dict[str, bytes]:
    container = FolderContainer(folder)
    return read_files(container, [(each.path, each) for each in container.entries()])
