"""What a student reads on their page, and what the class report says of written answers."""

import json
from datetime import UTC, datetime

import pytest
from bs4 import BeautifulSoup

from new_sets import edit, new_set
from ridgeline.freeze.load import load_exam
from ridgeline.gradebook.marking.log import RubricChoice
from ridgeline.release.notebook import build_notebook
from ridgeline.web.marking_api import MarkingApi, MarkRequest
from ridgeline.workflows.marking import open_marking
from support import run_here

WORDS = "Squares <i>grow</i>, as $e^2$ does."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("feedback")
    demo = new_set(folder / "course")
    exam, root = load_exam(demo), demo.course.root
    (question,) = exam.written.values()
    saved = json.dumps(build_notebook(demo, exam, solved=True)).replace(
        question.model_answer, WORDS
    )
    saved = saved.replace("= 'steady'", "= 'bold'").replace("= y - y_hat", "= y; y -= y_hat")
    (folder / "ann.ipynb").write_text(saved)
    run_here(root, "grade", "demo", folder / "ann.ipynb", "--out", folder)
    (folder / "feedback/ann.html").rename(folder / "unmarked.html")
    with open_marking(demo.course, "demo") as store:
        api = MarkingApi(store, "sample_ta")
        asked = api.question(None)
        choice = RubricChoice((asked["items"][0]["id"],), comment="See **why** $6^2 > 5$. <b>x</b>")
        api.mark(asked["name"], asked["groups"][0]["id"], MarkRequest(choice, []))
    edit(demo, "assignments/demo/set.toml", "", "changed_argument_credit = 0.9\n")
    run_here(root, "regrade", "demo", "--apply")
    run_here(root, "report", "demo", "--out", folder / "report.html")
    return folder


def read(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def test_the_page_has_the_answer_and_sets_the_markers_comment(folder):
    assert read(folder / "unmarked.html").blockquote.text.strip() == WORDS
    page = read(folder / "feedback/ann.html")
    assert "Squares <i>grow</i>" in page.blockquote.text and page.blockquote.math
    comment = page.select_one(".said")
    assert comment.strong.text == "why" and comment.math and not comment.b


def test_the_page_has_its_dates_and_the_question_of_a_wrong_short_answer(folder):
    today, text = datetime.now(UTC).date(), read(folder / "feedback/ann.html").text
    assert f"Graded on {today}, and regraded on {today}" in text
    assert "regraded" not in read(folder / "unmarked.html").text
    assert "The question: Which forecaster" in text
    assert "not right" in text and "yet" not in text


def test_the_report_counts_each_rubric_item(folder):
    (row,) = read(folder / "report.html").select("#mistakes .rubric tbody tr")
    assert " ".join(row.text.split()).startswith("1 (100%) You say that squaring")
