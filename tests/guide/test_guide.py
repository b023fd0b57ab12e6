"""`ridgeline guide`."""

import json
import os
import re
import shutil

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

from benchmarks.marking import find_chromium
from new_sets import LESSON, edit, new_set
from ridgeline.common.errors import UserError
from ridgeline.course.new_set import create_set
from ridgeline.course.paths import Course
from ridgeline.freeze.load import load_exam
from ridgeline.release.notebook import build_notebook
from support import run_here

PROSE = r"""
## Terms

Take `a**b**c`, e.g. twice. A **forecast** of $x. Y$ is a guess, as R. Sample
says. It may miss. The **miss** is the difference:

$$m = y - \hat y,$$

where $y$ is the truth. That is all.

Misses can cancel. So we square them:

$$m^2$$

![A map](map.svg)

## What to take away

- Large misses count most.
"""


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    demo = new_set(tmp_path_factory.mktemp("guide"))
    edit(demo, LESSON, "", PROSE + f"- {'A long point. ' * 12}\n" * 5)
    edit(demo, LESSON, "hides.\n", "hides.\n\n*Time:* about an\nhour. Take a break.\n")
    (demo.assignment / "map.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    create_set(demo.course, "later")
    edit(demo, "assignments/later/lesson.md", "", "\n**Forecasts** are defined again.\n")
    run_here(demo.course.root, "guide", "--out", demo.course.root / "guide")
    return demo.course.root


@pytest.fixture
def demo(written, tmp_path):
    return Course(shutil.copytree(written, tmp_path / "course")).problem_set("demo")


def write(demo):
    run_here(demo.course.root, "guide", "--out", demo.course.root / "guide")


def texts(root, name, selector):
    page = BeautifulSoup((root / "guide" / name).read_bytes(), "html.parser")
    return [" ".join(each.text.split()) for each in page.select(selector)]


def test_the_pages_are_made_from_the_lesson(written):
    assert texts(written, "students/index.html", "tr")[1] == "1 Demo About an hour 5 Slides"
    assert texts(written, "students/glossary.html", "dd") == [
        "A forecast of x.Y is a guess, as R. Sample says. Demo, slide 3",
        "The miss is the difference: m=y−y^, where y is the truth. Demo, slide 3",
    ]
    assert "Misses can cancel. So we square them: m2" in texts(
        written, "students/demo-slides.html", ".formula"
    )


def test_only_staff_see_the_keys(written):
    secrets = ["np.sqrt(np.mean(errors**2))", "a single miss of 6", "outweigh", "no_root", "Key:"]
    (notes,) = texts(written, "staff/demo-notes.html", "main")
    assert all(each in notes for each in secrets) and "For staff only" in notes
    for path in (written / "guide" / "students").iterdir():
        page = path.read_text(encoding="utf-8")
        assert not any(each in page for each in [*secrets, "staff/"])


def test_every_link_leads_somewhere_and_nothing_is_fetched(written):
    for path in written.glob("guide/*/*.html"):
        page = path.read_text(encoding="utf-8")
        assert not re.search(r'src="(?!data:)|<link|url\(', page)
        for file, anchor in re.findall(r'href="([^"#]*)#?([^"]*)"', page):
            target = (path.parent / (file or path.name)).read_text(encoding="utf-8")
            assert not anchor or f'id="{anchor}"' in target


def test_a_graded_set_has_its_mistakes_by_count(demo):
    right = json.dumps(build_notebook(demo, load_exam(demo), solved=True))
    wrong = right.replace("np.sqrt(", "abs(")
    (folder := demo.course.root / "class").mkdir()
    for number, text in enumerate([right, wrong, wrong]):
        (folder / f"sample_{number}.ipynb").write_text(text)
    run_here(demo.course.root, "grade", "demo", folder, "--out", folder.parent / "out", "--jobs", 1)
    write(demo)
    (row,) = texts(demo.course.root, "staff/demo-notes.html", "#commonest tr:has(td)")
    assert row.startswith("no_root in root_mean_squared_error") and row.endswith(" 2")


def test_only_the_guides_own_pages_are_replaced_or_removed(demo):
    students = demo.course.root / "guide" / "students"
    shutil.rmtree(demo.assignment.with_name("later"))
    (students / "mine.html").write_text("mine")
    write(demo)
    assert (students / "mine.html").exists() and not (students / "later-slides.html").exists()
    (students / "index.html").write_text("mine")
    with pytest.raises(UserError, match="would replace"):
        write(demo)


def test_a_leak_stops_the_guide(demo):
    edit(demo, LESSON, "", f"\n{load_exam(demo).written['why_one_miss_matters'].model_answer}\n")
    with pytest.raises(UserError, match=r"lesson.md holds .* model answer"):
        write(demo)


def test_slides_turn_by_keyboard_fit_and_print_one_to_a_page(written):
    with sync_playwright() as playwright:
        if (path := find_chromium(playwright)) is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
        page = playwright.chromium.launch(executable_path=path).new_page()
        page.goto((written / "guide/students/demo-slides.html").as_uri() + "#2")
        last = page.locator(".slide").count()
        for key, number in ("ArrowRight", 3), ("ArrowLeft", 2), ("End", last), ("Space", last):
            page.keyboard.press(key)
            assert page.evaluate("scrollY / innerHeight") == number - 1
        overflow = "all => all.map(each => each.scrollHeight - each.clientHeight)"
        assert max(page.eval_on_selector_all(".points", overflow)) <= 1
        assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == last
