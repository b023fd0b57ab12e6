"""What every host does with the folder that holds one submission."""

from pathlib import Path

from ridgeline.batch import Grader
from ridgeline.checker.errors import Unreadable
from ridgeline.checker.notebook import MOST_FILE_BYTES, Notebook
from ridgeline.checker.results import Result, Status
from ridgeline.checker.submission import SUFFIXES
from ridgeline.checker.text import printable

CASES = "exam.cases"

_REMEDIES = {
    Status.UNREADABLE: "This is not a mark of zero: nothing could be graded.",
    Status.GRADER_FAULT: "This is no fault of yours, and the score is not your mark. "
    "Tell the course staff.",
}


def grade_folder(grader: Grader, folder: Path) -> tuple[Result, Notebook | None]:
    try:
        files = _read_folder(folder)
    except (Unreadable, OSError) as error:
        status = Status.UNREADABLE if isinstance(error, Unreadable) else Status.GRADER_FAULT
        return Result(status, printable(str(error))), None
    return grader.grade_files(files)


def remarks(result: Result) -> str:
    """What the student is told about the submission as a whole."""
    lines = list(result.notes)
    if result.status is not Status.GRADED:
        lines[:0] = [f"NOT GRADED. {result.reason}", _REMEDIES[result.status]]
    return printable("\n".join(lines))


def _read_folder(folder: Path) -> dict[str, bytes]:
    files = {}
    room = 2 * MOST_FILE_BYTES
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        litter = any(part.startswith(".") or part == "__MACOSX" for part in name.parts)
        if litter or "selfcheck" in name.parts or path.is_symlink() or not path.is_file():
            continue
        wanted = path.suffix.lower() in SUFFIXES
        room -= path.stat().st_size * wanted
        if room < 0:
            raise Unreadable(
                "The files are too large. Clear the outputs, and hand in one notebook."
            )
        files[name.as_posix()] = path.read_bytes() if wanted else b""
    return files
