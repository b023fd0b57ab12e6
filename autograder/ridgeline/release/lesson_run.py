"""Runs a lesson in a real kernel, blank and then solved, and keeps the outputs for next time."""

import base64
import hashlib
import io
import os
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from nbformat import NotebookNode
from PIL import Image

from ridgeline.checker.exam.model import Exam
from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.course.paths import ProblemSet
from ridgeline.release.hints import HINTS_FILE
from ridgeline.release.lesson_code import expected_branch
from ridgeline.release.notebook import build_notebook
from ridgeline.student.bundle import CASES, MANIFEST, PICTURES, SKIPPED

if TYPE_CHECKING:
    from nbclient import NotebookClient

_CELL_SECONDS = 300
_RUNS_KEPT = 4  # of each set
_LIBRARIES = ("ridgeline", "numpy", "pandas", "matplotlib", "pillow")
_WIDGET = "application/vnd.jupyter.widget-view+json"

Outputs = dict[str, list[dict[str, Any]]]  # as nbformat has them, by the code cell's id


class LessonRun(msgspec.Struct, frozen=True):
    blank: Outputs
    solved: Outputs
    expected: dict[str, bytes]  # the pictures that a blank notebook lacks, by path in the bundle


def run_lesson(problem_set: ProblemSet, exam: Exam, files: Mapping[str, bytes]) -> LessonRun:
    """`files` are the bundle's, and `exam` is the private one."""
    blank, solved = (build_notebook(problem_set, exam, each) for each in (False, True))
    notebooks = [blank, solved]
    if _shown(blank):  # only the uncut lesson can make them
        notebooks.append(build_notebook(problem_set, exam.with_skipped, solved=True))
    path = problem_set.course.runs / f"{exam.name}-{_digest(exam, files, *notebooks)}.run"
    with suppress(FileNotFoundError, msgspec.DecodeError):  # a damaged one is made again
        return msgspec.msgpack.decode(path.read_bytes(), type=LessonRun)
    run = _run(problem_set, files, *notebooks)
    write_whole(path.with_name(".gitignore"), b"*\n")
    write_whole(path, msgspec.msgpack.encode(run))
    with suppress(FileNotFoundError):  # another command is removing the old ones too
        oldest_first = sorted(path.parent.glob(f"{exam.name}-*.run"), key=os.path.getmtime)
        for old in oldest_first[:-_RUNS_KEPT]:
            old.unlink()
    return run


def figures(outputs: list[dict[str, Any]]) -> list[bytes]:
    """One cell's PNGs."""
    shown = (each.get("data", {}) for each in outputs)
    return [base64.b64decode(forms["image/png"]) for forms in shown if "image/png" in forms]


def _digest(exam: Exam, files: Mapping[str, bytes], *notebooks: NotebookNode) -> str:
    """Of the code and what it can read. An edit to the prose or the hints runs nothing again."""
    cells = [cell for each in notebooks for cell in each.cells if cell.cell_type == "code"]
    code = [(cell.source, cell.metadata.get("tags")) for cell in cells]  # a tag may allow an error
    prose = {f"{exam.name}.ipynb", "README.md", HINTS_FILE, MANIFEST, CASES}
    read = {path: data for path, data in files.items() if path not in prose}
    versions = [version(name) for name in _LIBRARIES]
    parts = [code, read, exam.digest, versions]
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()[:16]


def _run(
    problem_set: ProblemSet,
    files: Mapping[str, bytes],
    blank: NotebookNode,
    solved: NotebookNode,
    uncut: NotebookNode | None = None,
) -> LessonRun:
    # These are slow to import, and a run that was kept needs none of them.
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "bundle")
        for name, data in files.items():
            write_whole(folder / name, data)
        # With no folders to search, "python3" is this Python, which is known to have the libraries.
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        if sys.platform != "win32":  # no port that the machine's other users could listen on
            manager.transport, manager.ip = "ipc", str(Path(scratch, "kernel"))
        # Students will not have the author's start-up files or choice of backend.
        variables = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
        variables["IPYTHONDIR"] = scratch
        client = NotebookClient(blank, km=manager, timeout=_CELL_SECONDS, record_timing=False)
        client.startup_timeout = _CELL_SECONDS  # a first start on Windows can take over a minute
        with client.setup_kernel(cwd=str(folder), env=variables, cleanup_kc=True):
            before = _run_all(client, blank, f"{problem_set.lesson}, with no answers,")
            after = _run_all(client, solved, f"{problem_set.lesson}, with the reference,")
            whole = _run_all(client, uncut, f"{problem_set.lesson}, uncut,") if uncut else {}
    expected = {
        f"{PICTURES}/{cell.id}-{number:02}.png": _smaller(png)
        for cell in blank.cells
        if expected_branch(cell.id) in cell.source
        for number, png in enumerate(figures(after[cell.id]), 1)
        if png not in figures(before[cell.id])
    }
    for cell_id in _shown(blank):
        outputs, start = whole.get(cell_id, []), f"{PICTURES}/{SKIPPED}{cell_id}"
        for number, png in enumerate(figures(outputs), 1):
            expected[f"{start}-{number:02}.png"] = _smaller(png)
        if text := _printed(outputs):
            expected[f"{start}-text.txt"] = text.encode()
    return LessonRun(before, after, expected)


def _shown(notebook: NotebookNode) -> list[str]:
    """The ids of the experiments that were cut, but that a question may be about."""
    tags = (cell.metadata.ridgeline for cell in notebook.cells)
    return [tag.shows for tag in tags if "shows" in tag]


def _printed(outputs: list[dict[str, Any]]) -> str:
    shown = (each.get("data", {"text/plain": each.get("text", "")}) for each in outputs)
    return "\n".join(each.get("text/plain", "") for each in shown if "image/png" not in each)


def _run_all(client: "NotebookClient", notebook: NotebookNode, what: str) -> Outputs:
    from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

    assert client.kc
    client.nb = notebook
    client.kc.execute("%reset -f", silent=True)  # a second kernel would import everything again
    for index, cell in enumerate(notebook.cells):
        try:
            client.execute_cell(cell, index)
        except CellExecutionError as error:
            raise _stopped(what, cell, f"{error.ename}: {error.evalue}") from error
        except CellTimeoutError as error:
            raise _stopped(what, cell, f"a cell took over {_CELL_SECONDS} seconds") from error
        except DeadKernelError as error:
            raise _stopped(what, cell, "the kernel died") from error
        for output in cell.get("outputs", []):  # a slider ends with its kernel, but not its still
            output.get("data", {}).pop(_WIDGET, None)
    return {cell.id: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}


def _stopped(what: str, cell: NotebookNode, cause: str) -> UserError:
    remedy = "Put it under `if ready(...):`" if cause.startswith("NotImplemented") else "Mend it"
    source = cell.source.replace(expected_branch(cell.id), "")
    return UserError(
        f"{what} does not run to its end ({cause.strip(': ')}). "
        f"It stops in this cell. {remedy}:\n{source}"
    )


def _smaller(png: bytes) -> bytes:
    """A plot has few colours, so a palette takes about a third of the room."""
    image, small = Image.open(io.BytesIO(png)).convert("RGBA"), io.BytesIO()
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    on_white.quantize(method=Image.Quantize.MAXCOVERAGE).save(small, "PNG")
    return small.getvalue()
