"""The words and the code that a release adds to a lesson."""

from ridgeline.checker.exam.model import Exam, ShortAnswer
from ridgeline.checker.exam.own_numbers import own_cell
from ridgeline.common.text import counted, in_words
from ridgeline.release.hints import HINTS_FILE

_CHECKS = """\
An experiment waits until the functions that it needs
pass, and shows the picture to expect meanwhile."""
_EXAM_CHECKS = """\
This is an exam, so a check says only whether an answer
runs and has the right form, and never whether it is right. An experiment runs as soon as its
functions have the right form."""


def how_to_work(exam: Exam) -> str:
    barred = f" Do not use {in_words(exam.barred, 'or')} in them." if exam.barred else ""
    barred += "".join(f" {line}" for line in _barred_in_one(exam))
    checks = _EXAM_CHECKS if exam.form_only else _CHECKS
    return f"""\
## How to work

Run the cells in order. Write each function in place of its `raise NotImplementedError`, run that
cell, and then run the `check` cell below it. {checks} You may add cells and \
helper functions of your
own.{barred}

To write in a text cell, double-click it."""


def _barred_in_one(exam: Exam) -> list[str]:
    return [
        f"Do not use {in_words(barred, 'or')} in `{name}`."
        for name, barred in exam.barred_in.items()
        if name not in exam.skipped
    ]


def colab_setup(exam: Exam) -> str:
    return f"""\
# On Google Colab, choose {exam.name}.zip when this cell asks. Anywhere else it does nothing.
import os
import shutil
import sys

if "google.colab" in sys.modules and not os.path.exists("check.py"):
    import google.colab.files

    for uploaded_zip in google.colab.files.upload():
        shutil.unpack_archive(uploaded_zip, "unzipped")
    shutil.copytree("unzipped/{exam.name}", ".", dirs_exist_ok=True)"""


def how_to_hand_in(exam: Exam) -> str:
    return f"""\
## Hand it in

1. Save this notebook.
2. In a terminal in this folder, run `python check.py`. It reads the saved file afresh, as the
   grader will, and lists what is left to do.
3. Hand in the one file `{exam.name}.ipynb`.

On Colab, use *File > Download > Download .ipynb*. To check that file, drag it into Colab's
*Files* pane, in place of the blank one, and run `!python check.py` in a cell."""


def short_answer_heading(question: ShortAnswer) -> str:
    return f"Question `{question.name}` ({counted(question.points, 'point')})"


def short_answer_choices(question: ShortAnswer) -> str:
    options = tuple(f'`"{each}"`' for each in question.options)
    return f"Answer with {in_words(options, 'or')}."


def short_answer_line(question: ShortAnswer, solved: bool = False) -> str:
    if question.own:
        return own_cell(question, question.own.sample_login if solved else None)
    form = in_words([f'"{each}"' for each in question.options], "or") or "a number"
    return f"{question.name} = {question.answer if solved else None!r}  # {form}"


def script_opening(exam: Exam, hinted: bool) -> str:
    more = f"\nIf you are stuck, there are hints in {HINTS_FILE}." * hinted
    more += "".join(f"\n{line}" for line in _barred_in_one(exam))
    return f'''\
"""The questions of the set {exam.name}, for an editor. The lesson is in {exam.name}.ipynb.

Answer here or in the notebook, not in both. Check with `python check.py` or `pytest`.{more}
"""

import numpy as np'''


def readme(exam: Exam, release: int) -> str:
    name = exam.name
    return f"""\
# {exam.title}

This is release {release}. It needs Python 3.11 or newer. In a terminal in this folder:

    python -m pip install -r requirements.txt
    python -m jupyterlab {name}.ipynb

Work through the notebook. Then save it, run `python check.py`, and hand in `{name}.ipynb`.

- **Google Colab.** Upload `{name}.ipynb` and run its first code cell, which asks for `{name}.zip`.
- **An editor.** Answer in `{name}.py` instead, check with `python check.py` or `pytest`, and hand
  in that file.
- **A new release.** Do not unzip it over this folder. Save and close the notebook, then run
  `python check.py --update PATH/TO/{name}.zip`. It keeps your work, and leaves a backup.
"""


REQUIREMENTS = """\
numpy>=2.0
pandas>=2.2
matplotlib>=3.9
jupyterlab>=4
ipywidgets>=8  # for the sliders
pytest  # only if you check with it
"""

CHECK_SCRIPT = '''\
"""Checks your work. Run `python check.py`, or use `check` and `ready` in the notebook."""

import os
import sys
from pathlib import Path

if sys.version_info < (3, 11):
    sys.exit("This needs Python 3.11 or newer, but this Python is " + sys.version.split()[0] + ".")

FOLDER = Path(__file__).resolve().parent
if not (FOLDER / "checker" / "selfcheck").is_dir():
    sys.exit("check.py needs the folder `checker` beside it. Unzip the whole set.")
sys.path.append(str(FOLDER / "checker"))

if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the arrays are small
    try:
        from selfcheck.student.command import main
    except ModuleNotFoundError as error:
        sys.exit(str(error) + ". Run: python -m pip install -r requirements.txt")
    sys.exit(main(FOLDER))

from selfcheck.student.bundle import UnpackedBundle
from selfcheck.student.expected import show_pictures
from selfcheck.student.live import LiveChecks

__all__ = ["check", "own_data", "ready"]
_checks = LiveChecks(UnpackedBundle(FOLDER))
check, own_data, ready = _checks.check, _checks.own_data, _checks.ready


def show_expected(cell_id):
    show_pictures(FOLDER, cell_id)
'''

PYTEST_FILE = '''\
"""The checks of `python check.py`, for pytest. Each test's name shows which file is checked."""

import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parent / "checker"))

from selfcheck.checker.display import question_text
from selfcheck.common.errors import UserError
from selfcheck.student.bundle import UnpackedBundle
from selfcheck.student.saved_work import find_work

FOLDER = UnpackedBundle(Path(__file__).resolve().parent)
try:
    WORK = find_work(FOLDER)
except UserError as error:
    raise pytest.Collector.CollectError(str(error)) from None


@pytest.fixture(scope="module")
def results():
    return WORK.grade(FOLDER.exam).questions


@pytest.mark.parametrize("name", FOLDER.exam.automatic_points)
@pytest.mark.parametrize("file", [WORK.path.name])
def test_answer(file, name, results):
    if results[name].outcome != "passed":
        pytest.fail(question_text(name, results[name], points=False), pytrace=False)
'''
