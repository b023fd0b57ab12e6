"""The staff copy of a set: solved, run, and saved as a notebook and as HTML."""

import sys
import tempfile
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert import HTMLExporter
from nbformat import NotebookNode

from ridgeline.checker.exam.model import Exam
from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.common.text import counted
from ridgeline.course.paths import ProblemSet
from ridgeline.release.bundle import bundle_files
from ridgeline.release.notebook import build_notebook

_CELL_SECONDS = 300
_WARNING = "**Staff copy. It holds the solutions, so keep it from students.**"


def write_solutions(problem_set: ProblemSet, exam: Exam, out: Path) -> list[Path]:
    notebook = build_notebook(problem_set, exam, solved=True)
    _add_staff_notes(notebook, exam)
    with tempfile.TemporaryDirectory() as folder:
        for name, data in bundle_files(problem_set, exam).items():
            write_whole(Path(folder, name), data)
        _run(notebook, folder, problem_set)
    html, _ = HTMLExporter().from_notebook_node(notebook, {"metadata": {"name": exam.title}})
    texts = {".ipynb": nbformat.v4.writes(notebook) + "\n", ".html": html}
    paths = [out / f"{exam.name}-solutions{suffix}" for suffix in texts]
    for path, text in zip(paths, texts.values()):
        write_whole(path, text.encode())
    return paths


def _add_staff_notes(notebook: NotebookNode, exam: Exam) -> None:
    for cell in notebook.cells:
        tag = cell.metadata.ridgeline
        if tag.role == "answer" and tag.question in exam.written:
            rubric = exam.written[tag.question].rubric.items()
            items = "".join(f"\n- {text} ({counted(points, 'point')})" for text, points in rubric)
            cell.source += f"\n\n**Rubric**\n{items}"
    notebook.cells.insert(0, nbformat.v4.new_markdown_cell(_WARNING, id="staff-copy"))


def _run(notebook: NotebookNode, folder: str, problem_set: ProblemSet) -> None:
    # With no folders to search, "python3" is this Python, which is known to have the libraries.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if sys.platform != "win32":  # no port that the machine's other users could listen on
        manager.transport, manager.ip = "ipc", str(Path(folder, "kernel"))
    client = NotebookClient(notebook, km=manager, timeout=_CELL_SECONDS, record_timing=False)
    try:
        client.execute(cwd=folder, cleanup_kc=True)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        ran = [cell for cell in notebook.cells if cell.get("execution_count")]
        cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
        raise UserError(
            f"{problem_set.lesson} does not run to its end with the reference ({cause}). "
            f"Mend this cell:\n{ran[-1].source if ran else ''}"
        ) from error
