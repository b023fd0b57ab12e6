"""The pages whose work runs in a process of its own, and the class report."""

from typing import Any

from flask import Response, abort, g, request, send_file
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from msgspec.structs import replace

from ridgeline.course.releases import record_file
from ridgeline.web.app import render
from ridgeline.web.site import page, pages, remembered, site, take_upload, typed
from ridgeline.workflows import jobs
from ridgeline.workflows.report import linked_report

# It is a page of its own, full of students' text, so it gets an origin of its own too.
_SIMILAR_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'; sandbox"


def _start(kind: jobs.Kind, **details: Any) -> None:
    jobs.start(g.set, jobs.Task(kind, g.member.name, site().sandbox, site().cores, **details))


def _again() -> None:
    if not (job := jobs.last_job(g.set, _kind())):
        abort(400)
    jobs.start(g.set, replace(job.task, author=g.member.name, sandbox=site().sandbox))


def _kind() -> str:
    return request.path.rpartition("/")[2]


def _job_page(**values: object) -> str:
    job, busy = jobs.last_job(g.set, _kind()), jobs.running(g.set)
    return render(f"{_kind()}.html", job=job, busy=busy, **values)


@pages.get("/sets/<set_name>/progress")
def progress() -> ResponseReturnValue:
    """Has no content once the set is free."""
    kind = jobs.running(g.set)
    return render("progress.html", job=jobs.last_job(g.set, kind)) if kind else ("", 204)


@page(
    "/sets/<set_name>/grade", download=lambda: _start("grade", upload=take_upload()), again=_again
)
def grade() -> str:
    return _job_page()


def _regrade() -> None:
    _start("regrade", apply="apply" in request.form, never_lower="never_lower" in request.form)


@page("/sets/<set_name>/regrade", start=_regrade, again=_again)
def regrade() -> str:
    return _job_page()


def _compare() -> None:
    _start("similar", against=typed("against") if typed("against") in _terms() else "")


def _terms() -> list[str]:
    return sorted(each.name for each in g.course.terms.glob("[!_]*/"))


@page("/sets/<set_name>/similar", start=_compare, again=_again)
def similar() -> str:
    return _job_page(terms=_terms())


@pages.get("/sets/<set_name>/similar.html")
def similar_file() -> Response:
    response = send_file(jobs.similar_page(g.set), as_attachment="save" in request.args)
    response.headers["Content-Security-Policy"] = _SIMILAR_POLICY
    return response


@page("/sets/<set_name>/release", start=lambda: _start("release"), again=_again)
def release() -> str:
    built, record = jobs.release_zip(g.set), record_file(g.set)
    # A command may have made a later release since.
    is_latest = (
        built.exists() and record.exists() and built.stat().st_mtime >= record.stat().st_mtime
    )
    return _job_page(is_latest=is_latest)


@pages.get("/sets/<set_name>/release.zip")
def release_file() -> Response:
    return send_file(jobs.release_zip(g.set), as_attachment=True)


@page("/sets/<set_name>/class")
def report() -> str:
    return render("report.html", report=Markup(remembered(linked_report, g.set_name).html))
