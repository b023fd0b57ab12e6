import json
import os
import shutil
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.marking import LAPTOP, find_chromium, serving
from marking.samples import CLASS, SET, handed_in
from ridgeline.course.paths import Course
from ridgeline.gradebook.grades import grades
from ridgeline.gradebook.store import open_gradebook
from ridgeline.web.marking_api import MarkingApi
from ridgeline.workflows.marking import open_marking
from support import copy_course, exam_of, run_here


class Office:
    """A course, with the real commands run in this process."""

    def __init__(self, root):
        self.root, self.course = root, Course(root)

    def run(self, *arguments):
        return run_here(self.root, *arguments)

    def grade(self, notebooks):
        (self.root / "class").mkdir(exist_ok=True)
        for student, notebook in notebooks.items():
            (self.root / "class" / f"{student}.ipynb").write_text(json.dumps(notebook))
        self.run("grade", SET, self.root / "class", "--out", self.root / "out", "--jobs", 1)

    def grade_of(self, student):
        with open_gradebook(self.course) as book:
            return next(each for each in grades(book, SET) if each.student.key == student)

    def feedback(self, student):
        return (self.root / "out" / "feedback" / f"{student}.html").read_text(encoding="utf-8")

    @contextmanager
    def api(self, marker="first"):
        with open_marking(self.course, SET) as home:
            yield MarkingApi(home, marker)

    def serving(self, *arguments, cwd=None):
        return serving([sys.executable, "-m", "ridgeline", "mark", *arguments], cwd or self.root)


@pytest.fixture(scope="session")
def _graded(tmp_path_factory):
    exam_of(SET)
    office = Office(copy_course(tmp_path_factory.mktemp("marking") / "course", [SET]).root)
    office.grade({student: handed_in(student) for student in CLASS})
    return office.root


@pytest.fixture
def office(_graded, tmp_path):
    return Office(shutil.copytree(_graded, tmp_path / "course"))


# Not for the session: Playwright's event loop would be left running under other tests.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = find_chromium(playwright)
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(viewport=dict(zip(("width", "height"), LAPTOP))), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors
