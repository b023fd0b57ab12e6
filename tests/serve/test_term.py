"""The real server: a set in Chromium behind jupyter-server-proxy, and a restart in mid-grade."""

import io
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit
from zipfile import ZipFile

import psutil
import pytest
import requests
from playwright.sync_api import expect

from exports.platforms import WRITTEN, HandIn, Person, work
from marking.samples import give
from ridgeline.course.paths import Course
from ridgeline.web.marking_api import MarkingApi
from ridgeline.workflows.marking import open_marking
from serve.samples import KEYS, MARKED_UP, ONE, PAGE, SET, SHEET, TWO, class_download, download
from support import run_here

expect.set_options(timeout=60_000)
PRESSES = {"First": (ONE, 1), "Second": (TWO, 2), "Third": (MARKED_UP, 1)}  # a rubric item for each


def until(condition):
    for _ in range(12_000):
        with suppress(requests.ConnectionError, sqlite3.OperationalError):
            if found := condition():
                return found
        time.sleep(0.01)
    raise AssertionError("It never happened.")


@contextmanager
def jupyter(folder):
    """A Jupyter server under the prefix that a JupyterHub would give it."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": port,
        "ServerApp.base_url": "/user/sample_ta/",
        "ServerApp.allow_root": True,
        "ServerApp.jpserver_extensions": "jupyter_server_proxy=True",
        "IdentityProvider.token": "sample",
    }
    command = [sys.executable, "-m", "jupyter_server", *(f"--{k}={v}" for k, v in settings.items())]
    own = {"JUPYTER_NO_CONFIG": "1", "JUPYTER_RUNTIME_DIR": str(folder), "HOME": str(folder)}
    with subprocess.Popen(command, cwd=folder, env=os.environ | own) as server:
        try:
            yield f"http://127.0.0.1:{port}/user/sample_ta/"
        finally:
            server.kill()


def click(page, text):
    page.get_by_role("button", name=text).or_(page.get_by_role("link", name=text)).click()


def drop(page, name, data):
    page.set_input_files(".drop input", {"name": name, "mimeType": "", "buffer": data})


def on_screen(page):
    expect(page.locator("#answer .answer")).to_be_visible()
    expect(page.locator("#answer")).not_to_have_attribute("data-group", "")
    return next(each for each in PRESSES if each in page.inner_text("#answer"))


def mark_and_move_on(page):
    page.keyboard.press(str(PRESSES[on_screen(page)][1]))
    page.keyboard.press("Enter")


def mark_together(first, second, question):
    """Three answers, and two markers."""
    for each in first, second:
        each.click(f"[data-question={question}]")
        expect(each.locator(f"[data-question={question}]")).to_have_attribute(
            "aria-pressed", "true"
        )
        expect(each.locator("#score")).to_contain_text("–")
        on_screen(each)
    seen = {on_screen(first), on_screen(second)}
    mark_and_move_on(first)
    expect(first.locator("#answer")).to_contain_text(min(PRESSES.keys() - seen))
    assert len(seen) == 2
    mark_and_move_on(second)
    expect(second.locator("#status")).to_have_text("The rest are with sample_ta.")
    mark_and_move_on(first)
    expect(first.locator("#progress")).to_have_text("3 of 3 marked")


def by_commands(root):
    run_here(root, "review", SET, KEYS[TWO], "--file", "hw1-Copy1.ipynb")
    with open_marking(Course(root), SET) as store:
        for question in WRITTEN:
            for person, item in PRESSES.values():
                give(MarkingApi(store, "sample_ta"), KEYS[person], item, question=question)
    (root / "sheet.csv").write_bytes(SHEET)
    run_here(root, "export", "canvas", SET, root / "sheet.csv")
    return {path.name: path.read_bytes() for path in root.glob(f"{SET}-canvas-*")}


def test_a_canvas_download_goes_to_its_upload_behind_jupyters_proxy(
    page, browser, serve, empty, graded, tmp_path
):
    failed, files = [], {}
    page.set_default_timeout(60_000)
    page.on("response", lambda reply: reply.status < 400 or failed.append(reply.url))
    with jupyter(tmp_path) as hub, serve(empty) as (address, _):
        wanted, own = by_commands(graded), urlsplit(address)
        until(lambda: requests.get(f"{hub}api").ok)
        page.goto(f"{hub}proxy/{own.port}{own.path.rstrip('/')}?token=sample")
        click(page, "Staff")
        page.get_by_role("textbox", name="Name").fill("sample_marker")
        click(page, "Make their link")
        expect(page.locator("#link")).to_have_js_property("selectionStart", 0)
        link = until(lambda: (text := page.input_value("#link")).startswith(hub) and text)
        click(page, "Back to the course")
        click(page, "Next: Grade")
        drop(page, "submissions.zip", class_download())
        expect(page.locator("#job")).to_contain_text("2 graded, 1 unreadable, 1 held for review")

        click(page, "Next: Review")
        expect(page.locator(".exhibit pre")).to_contain_text(["return 0.5", "def r_squared"])
        click(page, "Accept what was graded")
        click(page, "Undo")
        click(page, "Grade hw1-Copy1.ipynb instead")
        click(page, "Next: Mark")

        with browser.new_page() as marker:  # through the port itself, as with `ssh -L`
            marker.goto(f"http://localhost:{own.port}/{link.split('/')[-2]}/")
            click(marker, "Mark")
            on_screen(page), on_screen(marker)
            for question in reversed(WRITTEN):
                mark_together(page, marker, question)
        assert page.evaluate("window.ran") is None

        click(page, "All marked: go on")
        drop(page, "sheet.csv", SHEET)
        click(page, "Export 3 grades")
        for name in wanted:
            with page.expect_download() as fetched:
                click(page, f"Download {name}")
            files[fetched.value.suggested_filename] = fetched.value.path().read_bytes()
        assert page.url.startswith(hub) and not failed
    assert len(files) == 2 and files == wanted
    assert len(ZipFile(io.BytesIO(files[f"{SET}-canvas-feedback.zip"])).filelist) == 3
    history = "".join(run_here(empty, "show", key) for key in KEYS.values())
    assert history.count("by sample_marker") == 2 and "hw1-Copy1.ipynb, by sample_ta" in history


def post(address, action, **files):
    return requests.post(f"{address}?do={action}", files=files, headers={"Sec-Fetch-Site": "none"})


def test_grading_outlives_the_server_and_goes_on_after_being_killed(serve, empty):
    def saved_runs():
        with closing(sqlite3.connect(empty / "gradebook.sqlite")) as book:
            return book.execute("SELECT count(*) FROM runs").fetchone()[0]

    size = 40
    data = download(HandIn(Person(n, "Sample", "Many"), work(str(n))) for n in range(size))
    with serve(empty) as (address, server):
        port, grade = urlsplit(address).port, f"{address}{PAGE}grade"
        assert "It goes on if you close" in post(grade, "download", file=("all.zip", data)).text
        (job,) = psutil.Process(server.pid).children()
        until(saved_runs)
        job.send_signal(signal.SIGSTOP)
        server.kill()
    try:
        with serve(empty, port):  # the old link is used throughout
            assert "Grading" in requests.get(grade).text and (saved := saved_runs()) < size
            assert "Wait until it ends" in post(f"{address}{PAGE}regrade", "start").text
            os.killpg(job.pid, signal.SIGKILL)
            until(lambda: "Resume" in requests.get(grade).text)
            post(grade, "again")
    finally:
        with suppress(psutil.Error):
            job.kill()
    with serve(empty, port):
        text = until(lambda: "submissions;" in (text := requests.get(grade).text) and text)
        assert f"{size} submissions; {size} graded." in text
        assert f"{saved} had been graded before" in text and saved_runs() == size

        token = urlsplit(address).path
        for path, length in (
            (f"{token}{PAGE}grade?do=download", 5 * 10**9),
            (f"{token}{PAGE}export?do=sheet", 6 * 10**7),
            (f"/stranger/{PAGE}grade?do=download", 2 * 10**6),
        ):
            with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
                connection.request("POST", path, headers={"Content-Length": str(length)})
                assert connection.getresponse().status == 413  # with none of it sent


@pytest.mark.slow
def test_the_other_jobs_and_every_page_at_a_phones_width(page, serve, graded):
    page.set_viewport_size({"width": 360, "height": 740})
    with serve(graded) as (address, _):
        for place, button, said in (
            ("similar", "Compare the submissions", "to look at"),
            ("regrade", "Preview a regrade", "No grade would change"),
            ("regrade", "Apply this regrade", "Applied"),
            ("release", "Build the release", "Release 1 is ready"),
        ):
            page.goto(f"{address}{PAGE}{place}")
            click(page, button)
            expect(page.locator("#job")).to_contain_text(said, timeout=300_000)
        assert requests.get(f"{address}{PAGE}release.zip").content.startswith(b"PK")
        assert "similar work" in requests.get(f"{address}{PAGE}similar.html").text
        places = "grade", "review", "students", f"student?who={KEYS[TWO]}", "class", "export"
        for place in "", "staff", *(PAGE + each for each in places):
            assert page.goto(address + place).ok
            assert page.evaluate("document.documentElement.scrollWidth") == 360
