import itertools
import shlex

import pytest

from ridgeline.gradebook.grades import grades
from ridgeline.gradebook.store import open_gradebook
from support import copy_course, exam_of, notebook, read_results, run_here, solved

SET = "least_squares"


class Desk:
    """A TA's course, with the real commands run in this process."""

    # Its points follow the set's `changed_argument_credit`.
    CHANGES_ARGUMENT = """
def predict(X, w, b):
    result = X @ w + b
    X[:] = 0
    return result
"""

    def __init__(self, folder):
        exam = exam_of(SET)
        self.folder = folder
        self.course = copy_course(folder / "course", [SET, "ridge"])
        self.out = folder / "out"
        self.full = sum(exam.automatic_points.values())
        self.right = notebook(*solved())
        self.wrong = notebook(*solved(predict="def predict(X, w, b):\n    return X @ w"))
        self.partial = notebook(*solved(predict=self.CHANGES_ARGUMENT))
        self.predict = exam.functions["predict"].points
        self._numbers = itertools.count()

    def settings(self, text):
        self.course.settings_file.write_text(f"format = 1\n{text}", encoding="utf-8")

    def credit(self, share):
        """Change the suite's policy, and so what `partial` earns."""
        path = self.course.problem_set(SET).assignment / "set.toml"
        kept = path.read_text().partition("changed_argument_credit")[0]
        path.write_text(f"{kept}changed_argument_credit = {share}\n")

    def download(self, files):
        root = self.folder / f"download{next(self._numbers)}"
        for path, data in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(data)
        return root

    def run(self, command, *more, code=0):
        return run_here(self.course.root, *shlex.split(command), *more, code=code)

    def grade(self, files, name=SET, out=None, code=0):
        path = self.download(files)
        return self.run("grade --jobs 1", name, path, "--out", out or self.out, code=code)

    def roster(self, text, *more):
        return self.run("roster", self.download({"r.csv": text.encode()}) / "r.csv", *more)

    def totals(self, out=None):
        return {name: row["total"] for name, row in read_results(out or self.out).items()}

    def page(self, label):
        return (self.out / "feedback" / f"{label}.html").read_text(encoding="utf-8")

    def grades(self, name=SET):
        with open_gradebook(self.course) as book:
            return {each.student.key: each for each in grades(book, name)}


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
