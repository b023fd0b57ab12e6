"""The words and the code that a release adds to a lesson."""

from ridgeline.checker.exam import Exam, Reading
from ridgeline.checker.written import points_text


def how_to_work(exam: Exam) -> str:
    barred = f" Do not use {_either(exam.barred)} in them." if exam.barred else ""
    return f"""\
## How to work

Run the cells in order. Write each function in place of its `raise NotImplementedError`, run that
cell, and then run the `check` cell below it. An experiment waits until the functions that it needs
pass. You may add cells and helper functions of your own.{barred}

To write in a text cell, double-click it."""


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


def reading_heading(question: Reading) -> str:
    return f"Question `{question.name}` ({points_text(question.points)})"


def reading_line(question: Reading, solved: bool = False) -> str:
    form = _either(tuple(f'"{each}"' for each in question.options)) or "a number"
    return f"{question.name} = {question.answer if solved else None!r}  # {form}"


def _either(words: tuple[str, ...]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
