"""Finds the file that holds a student's answers, and grades it in a clean process."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ..checker.diagnosis.investigate import SecondLook
from ..checker.exam.model import Exam
from ..checker.exam.results import Result
from ..checker.grade import grade
from ..checker.notebook.find import SUFFIXES, find_answers, own_modules
from ..checker.notebook.misplaced import with_text_cells
from ..checker.notebook.read import Notebook, read_notebook
from ..checker.notebook.written import find_written
from ..checker.selection.plan import RunPlan
from ..checker.session.plain_launcher import PlainLauncher
from ..common.errors import Unreadable, UserError
from ..common.files import file_digest
from ..common.text import in_words
from .bundle import UnpackedBundle


@dataclass(frozen=True)
class SavedWork:
    path: Path
    notebook: Notebook
    rivals: list[Path]  # other files that hold answers too

    def grade(self, exam: Exam) -> Result:
        with closing(PlainLauncher(exam.files)) as launcher, SecondLook() as second_look:
            result = grade(self.notebook, exam, launcher, second_look=second_look)
            if not exam.form_only:
                second_look.investigate(result)
        return result


def find_work(folder: UnpackedBundle, named: Path | None = None) -> SavedWork:
    """The file `named`, or else the one file in the folder that holds answers."""
    started = started_files(folder)
    helpers = {name for each in started.values() for name in each.imports}
    mains = [path for path in started if path.suffix != ".py" or path.stem not in helpers]
    if named is None and len(mains) > 1:
        commands = "".join(f'\n    python check.py "{path.name}"' for path in mains)
        raise UserError(
            f"{in_words([path.name for path in mains])} each hold answers, and only one can be "
            f"handed in. Move the others out of this folder, or name the one that counts:{commands}"
        )
    path = named or (mains[0] if mains else folder.path / f"{folder.exam.name}.ipynb")
    if not path.is_file():
        raise UserError(f"There is no file {path}. Name your notebook: python check.py FILE")
    notebook = _with_modules(path, folder.exam)
    return SavedWork(path, notebook, [each for each in mains if not each.samefile(path)])


def started_files(folder: UnpackedBundle) -> dict[Path, Notebook]:
    """The folder's notebooks and scripts that hold an answer, and the set's own if damaged."""
    started = {}
    for path in sorted(folder.path.iterdir()):
        if path.suffix.lower() not in SUFFIXES or path.name[0] == "." or not path.is_file():
            continue
        data = path.read_bytes()
        if file_digest(data) == folder.manifest.files.get(path.name):
            continue
        try:
            notebook = read_notebook(path.name, data)
        except Unreadable:
            if path.stem == folder.exam.name and data.strip():
                started[path] = Notebook([])
        else:
            if answered(notebook, folder.exam):
                started[path] = notebook
    return started


def answered(notebook: Notebook, exam: Exam) -> set[str]:
    """The questions that have an attempt."""
    attempts = RunPlan(with_text_cells(notebook, exam), exam).names.binders
    written = find_written(notebook, exam)
    return {name for name in exam.automatic_points if attempts[name]} | {
        name for name, answer in written.items() if answer.given
    }


def _with_modules(path: Path, exam: Exam) -> Notebook:
    """The work in `path`, with the student's own modules from beside it."""
    files = {path.name: path.read_bytes()}

    def read(name: str) -> Notebook | None:
        module = path.with_name(f"{name}.py")
        if module.name in exam.files or not module.is_file():
            return None
        files[module.name] = data = module.read_bytes()
        return read_notebook(module.name, data) if data.strip() else None

    own_modules(find_answers(files, exam), read)
    return find_answers(files, exam)
