"""The pages, through Flask's test client, which opens no socket."""

import io
import re
import stat
import subprocess
import zipfile
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup

pytest.importorskip("fcntl", reason="needs Linux or macOS")

from exports.platforms import WRITTEN, WRONG, Canvas, work
from marking.samples import give
from ridgeline.common.files import write_whole
from ridgeline.course.paths import Course
from ridgeline.marking import claims
from ridgeline.reports.sentences import _PENDING
from ridgeline.web import site
from ridgeline.web.marking_api import MarkingApi
from ridgeline.web.pages.mark import Markers
from ridgeline.web.serve import site_app
from ridgeline.web.wording import without_commands
from ridgeline.workflows import staff
from ridgeline.workflows.marking import open_marking
from ridgeline.workflows.new_term import new_term
from ridgeline.workflows.show import show
from ridgeline.workflows.text.export import _REMEDIES
from serve.samples import KEYS, MARKED_UP, MARKUP, ONE, PAGE, SET, SHEET, TWO
from support import run_here

HERE = "http://localhost:9999"  # not the server's own port, as with `ssh -L`
QUESTION = next(iter(WRITTEN))


class Visitor:
    def __init__(self, app, token):
        self.client, self.token, self.root = app.test_client(), token, f"{HERE}/{token}/"

    def open(self, path, data=None, headers=None, **options):
        method = "GET" if data is None and not options else "POST"
        headers = {"Origin": HERE} if headers is None else headers
        url = urljoin(self.root, path)
        reply = self.client.open(url, method=method, data=data, headers=headers, **options)
        return self.open(urljoin(url, reply.location)) if reply.location else reply

    def read(self, path, status=200, **data):
        reply = self.open(path, data or None)
        assert reply.status_code == status, reply.text
        page = BeautifulSoup(reply.text, "html.parser")
        assert not page.select("[onerror]") and "`ridgeline" not in page.text
        return page

    def text(self, path, selector="main", status=200, **data):
        return " ".join(self.read(path, status, **data).select_one(selector).text.split())

    def drop(self, data, status=200, name="sheet.csv"):
        return self.read(f"{PAGE}export?do=sheet", status, file=(io.BytesIO(data), name))


@pytest.fixture
def visit(graded):
    course = Course(graded)
    markers = Markers(course, SimpleNamespace(stores={}, run=lambda work: work()))
    app = site_app(site.Site(course), markers)
    yield lambda *member: Visitor(app, staff.add_link(course, staff.Member(*member)))
    markers.close()


@pytest.fixture
def ta(visit):
    return visit("sample_ta")


def every_route(visitor):
    for rule in visitor.client.application.url_map.iter_rules():
        path = re.sub("<.*?>", "x", rule.rule.replace("<set_name>", SET))[1:]
        for data in [None] * ("GET" in rule.methods) + [{}] * ("POST" in rule.methods):
            yield path, data


def test_a_stranger_another_origin_and_a_revoked_link_get_nothing(ta, visit, graded):
    other = visit("sample_other")
    assert other.open("staff").status_code == 200
    ta.read("staff?do=revoke", name="sample_other")
    for path, data in every_route(ta):
        assert other.open(path, data).status_code == 403
        assert ta.open(f"/{path}", data).status_code == 403
        for headers in (
            {"Origin": "http://localhost:8888"},
            {"Origin": "null"},
            {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
            {"Host": "other.example"},
        ):
            assert ta.open(path, data, headers).status_code == 403
    followed = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert ta.open("staff?do=invite", {"name": "x"}, followed).status_code == 403
    reply = ta.open("", None, followed)
    assert reply.status_code == 200 and "Set-Cookie" not in reply.headers
    assert reply.headers["Referrer-Policy"] == "strict-origin"
    assert "has a link already" in ta.text("staff?do=invite", status=400, name="Sample_TA")

    ta.drop(SHEET, name="../../sheet.csv")
    assert len(list(graded.glob(f"served/{SET}/uploads/*/sheet.csv"))) == 1
    for folder in graded / "served", graded / "staff-links":
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        for path in filter(lambda each: each.is_file(), folder.rglob("*")):
            assert ta.token not in f"{path} {path.read_bytes()}"
    subprocess.run(["git", "init", "-q"], cwd=graded, check=True)
    listed = subprocess.check_output(["git", "status", "--short"], cwd=graded, text=True)
    assert "assignments" in listed and "served" not in listed and "staff-links" not in listed
    assert (new_term(Course(graded), "old", None).archive.root / "served" / SET).is_dir()


def test_a_marker_reaches_only_marking_and_no_name(ta, visit):
    marker = visit("sample_marker", True)
    reached = {p for p, data in every_route(marker) if marker.open(p, data).status_code != 403}
    assert {p for p in reached if not p.startswith(f"{PAGE}mark/")} == {"", "static/x", "style.css"}
    assert marker.open("?do=term", {}).status_code == 403
    ta.drop(SHEET)
    replies = [marker.open(p) for p in ("", f"{PAGE}mark/", f"{PAGE}mark/question")]
    for group in replies[-1].json["groups"]:
        place = f"{QUESTION}/{group['id']}"
        replies += [marker.open(f"{PAGE}mark/answers/{place}{how}") for how in ("", "?whole")]
        assert marker.open(f"{PAGE}mark/names/{place}").status_code == 403
        assert "Sample" in ta.open(f"{PAGE}mark/names/{place}").text
    said = "".join(each.text for each in replies)
    assert "First." in said and not re.search(r"\bOne\b|Sample|sample_0|sample_4", said)


def test_an_answer_is_free_again_once_its_marker_has_gone(ta, visit, monkeypatch):
    first, second, _ = (each["id"] for each in ta.open(f"{PAGE}mark/question").json["groups"])
    marker, path = visit("sample_marker", True), f"{PAGE}mark/claims/{QUESTION}"
    assert ta.open(path, json=[first, second]).json["group"] == first
    assert marker.open(path, json=[first, second]).json == {
        "group": second,
        "others": ["sample_ta"],
    }
    monkeypatch.setattr(claims, "LASTS_SECONDS", 0)
    assert marker.open(path, json=[first, second]).json["group"] == first


def test_a_preview_records_no_export_and_an_export_is_what_was_previewed(ta, graded):
    def exported():
        return show(Course(graded), KEYS[ONE], SET)[1][0].grade.submission.exported

    assert (
        "sheet.csv is not a platform's" in ta.drop(b"student\nann\n", 400).select_one(".bad").text
    )
    ta.drop(SHEET)
    assert "Scale them" in ta.text(f"{PAGE}export?do=preview", automatic="on")
    page = ta.read(f"{PAGE}export?do=preview", automatic="on", scale="no")
    for words in "Export 2 grades", "3.00 to", "held by a doubt", "unreadable", MARKUP:
        assert words in page.text
    assert not exported() and not list(graded.glob("served/**/out/*"))

    ta.read(f"{PAGE}review?do=accept", kind="files_differ")
    old = page.select_one("[name=digest]")["value"]
    page = ta.read(f"{PAGE}export?do=confirm", 400, digest=old)
    assert "changed since that preview" in page.text and not exported()
    new = page.select_one("[name=digest]")["value"]
    assert "3 grades exported" in ta.text(f"{PAGE}export?do=confirm", digest=new) and exported()
    assert ta.open(f"{PAGE}exported?name=../sheet.csv").status_code == 404
    assert "Under Column" in ta.drop(Canvas().sheet([ONE], title="Other")).select_one(".bad").text
    with zipfile.ZipFile(io.BytesIO(ta.open(f"{PAGE}feedback.zip").data)) as pages:
        name = f"{KEYS[ONE]}.html"
        assert pages.read(name) == (graded / "graded" / "feedback" / name).read_bytes()


def test_the_unmarked_are_one_list_whichever_questions_they_wait_for(ta, graded):
    ta.read(f"{PAGE}review?do=accept", kind="files_differ")
    with open_marking(Course(graded), SET) as store:
        give(MarkingApi(store, "sample_ta"), KEYS[ONE], 1, question=QUESTION)
    lists = ta.drop(SHEET).select(".listing")
    (unmarked,) = [each for each in lists if "not marked" in each.summary.text]
    assert [link["href"].partition("who=")[2] for link in unmarked("a")] == sorted(KEYS.values())
    assert all(f"{name} ({2 if name == QUESTION else 3})" in unmarked.p.text for name in WRITTEN)
    assert "tick Automatic marks only" in unmarked.p.text


def test_a_student_is_found_and_each_decision_has_its_author(ta, visit, graded):
    ta.drop(SHEET)
    for words in "three sample", "4003", "SAMPLE_03":
        (link,) = ta.read(f"{PAGE}students?q={words}").select(".students a")
    own = urljoin(PAGE, link["href"])
    assert MARKUP in ta.text(f"{PAGE}notebook?who={KEYS[MARKED_UP]}&attempt=1")
    page = ta.read(f"{own}&do=override", 400, points="99", reason="Typed with care.")
    assert "cannot be 99" in page.text and page.select("[value='Typed with care.']")
    ta.read(f"{own}&do=override", points="1", question="r_squared", reason=MARKUP)
    ta.read(f"{own}&do=extend", days="2")
    assert "regrade request 1" in ta.text(f"{own}&do=ask", text="Why?") + ta.text(f"{PAGE}students")
    ta.read(f"{own}&do=answer", text="Because.")
    command = ta.read(f"{own}&do=excuse", reason="Ill.").select_one("[name=command]")["value"]
    visit("sample_head").read(f"{own}&do=clear", kind="extension")
    assert "nothing was undone" in ta.text(f"{own}&do=undo", status=400, command=command)
    history = run_here(graded, "show", KEYS[MARKED_UP])
    for words in "r_squared: 1", "extension: 2 days", "Why?", "answer: Because.", "excusal":
        assert f"{words}, by sample_ta" in history
    assert "extension cleared, by sample_head" in history


def test_each_count_of_the_report_leads_to_its_students(ta):
    report = ta.read(f"{PAGE}class")
    counts = {a["href"]: int(a.text) for a in report.select(".report a") if a.text.isdigit()}
    for address, count in counts.items():
        assert len(ta.read(PAGE + address).select(".students a")) == count
    students = ta.text(PAGE + report.select_one(".mistakes a")["href"], ".students")
    assert KEYS[TWO] in students and KEYS[ONE] not in students and len(counts) > 1


def test_a_large_courses_page_does_not_wait_for_its_next_step(ta, monkeypatch):
    monkeypatch.setattr(site, "_QUICK_SUBMISSIONS", 0)
    assert "Next: Review" in ta.text(ta.read("").select_one("[data-load]")["data-load"], ".step")
    assert "Next: Review" in ta.text("")
    ta.read(f"{PAGE}review?do=accept", kind="files_differ")
    assert "Next: Mark" in ta.text("")


def test_what_is_missing_or_wrong_is_said_and_is_no_crash(ta, graded):
    assert ta.open(f"{PAGE}similar.html").status_code == 404
    assert "The Students page lists" in ta.text(f"{PAGE}student?who=nobody", status=400)
    (graded / "ridgeline.toml").write_text("format = 1\nunknown = 1")
    assert "ridgeline.toml" in ta.text(f"{PAGE}review", status=400)


@pytest.mark.slow
def test_each_kind_of_doubt_is_shown_with_its_evidence_and_settled(ta, graded, tmp_path):
    def grade(files):
        for name, data in files.items():
            write_whole(tmp_path / "class" / name, data)
        run_here(graded, "grade", SET, tmp_path / "class", "--out", graded / "more", "--jobs", 1)

    renamed = "def r_squard(y, y_hat):\n    return 1"
    grade({"ann.ipynb": work(), "Ann (1).ipynb": work(r_squared=WRONG), "bo.ipynb": work()})
    grade({"bo.ipynb": work(r_squared=""), "cy.ipynb": work(r_squared=renamed)})
    grade({"di/a.ipynb": work(r_squared=WRONG), "di/b.ipynb": b"{"})
    cards = {
        card.a.text: " ".join(card.text.split())
        for card in ta.read(f"{PAGE}review").select(".held")
    }
    assert "Ann (1): " in cards["ann"] and "return 0.5" in cards["ann"]
    assert "Attempt 1: bo.ipynb def r_squared" in cards["bo"] and "Join the two" in cards["bo"]
    assert "def r_squard" in cards["cy"] and cards["di"].count("damaged") > 1
    assert "are one student" in ta.text(f"{PAGE}review?do=join", who="ann", other="Ann (1)")
    ta.read(f"{PAGE}review?do=choose", who="bo", attempt="1")
    assert "choice: attempt 1, by sample_ta" in run_here(graded, "show", "bo")


def test_no_remedy_names_a_command():
    for text in *_PENDING.values(), *_REMEDIES.values():
        assert not re.search("`|--", without_commands(text.replace("{set}", SET))), text
