"""`ridgeline serve`: a course's pages, for each member of staff who has a link."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import parse_qs

from flask import abort, g, request
from werkzeug.exceptions import NotFound

from ridgeline.common.errors import UserError
from ridgeline.common.files import file_digest
from ridgeline.web import server
from ridgeline.web.app import App, render, templates
from ridgeline.web.desk import Desk
from ridgeline.web.marking_routes import marking_calls
from ridgeline.web.pages import course, export, jobs, review, staff, students  # noqa: F401
from ridgeline.web.pages.mark import Markers
from ridgeline.web.site import MOST_UPLOAD_BYTES, Site, here, overview_if_quick, pages
from ridgeline.web.wording import for_page
from ridgeline.workflows.overview import glance
from ridgeline.workflows.staff import Member, add_link, member_with
from ridgeline.workflows.text import show

templates.globals |= {
    "here": here,
    "overview_if_quick": overview_if_quick,
    "most_upload_bytes": MOST_UPLOAD_BYTES,
    "show_text": show,
}
templates.filters["for_page"] = for_page


def serve(site: Site, port: int | None, owner: str, announce: Callable[[int, str], None]) -> None:
    """`announce` gets the port, and the token of a new link for `owner`."""
    usual = server.usual_port(file_digest(os.fsencode(site.course.root)))
    listener, desk = server.listen(usual if port is None else port), Desk()
    token, markers = add_link(site.course, Member(owner)), Markers(site.course, desk)
    app = site_app(site, markers)
    try:
        ready = partial(announce, listener.getsockname()[1], token)
        server.run(app, listener, desk, ready, partial(_most_bytes, site))
    finally:
        markers.close()


def _most_bytes(site: Site, path: str, query: str) -> int:
    most = MOST_UPLOAD_BYTES.get(parse_qs(query).get("do", [""])[0])
    member = member_with(site.course, path[1:].partition("/")[0]) if most else None
    return (most if most and member and not member.marks_only else 0) + server.MOST_REQUEST_BYTES


def site_app(site: Site, markers: Markers) -> App:
    app = App(partial(member_with, site.course))
    app.config |= {"SITE": site, "MARKERS": markers}
    app.register_blueprint(pages)
    calls = marking_calls(markers.with_api, for_page)
    app.register_blueprint(calls, url_prefix="/sets/<set_name>/mark")

    @app.url_value_preprocessor
    def take_set(endpoint: str | None, values: dict[str, Any] | None) -> None:
        g.set_name = (values or {}).pop("set_name", None)

    @app.url_defaults
    def give_set(endpoint: str, values: dict[str, Any]) -> None:
        if app.url_map.is_endpoint_expecting(endpoint, "set_name"):
            values.setdefault("set_name", g.set_name)

    @app.before_request
    def prepare() -> None:
        g.course, g.set, g.glance, g.note, g.problem = site.course, None, None, None, ""
        if g.member.marks_only and not _is_for_markers():
            abort(403, "Your link is for marking only.")
        if request.blueprint == pages.name:
            g.glance = glance(site.course)
            g.set = g.set_name and site.course.problem_set(g.set_name)

    @app.errorhandler(UserError)
    def explain(error: UserError) -> tuple[str, int]:
        g.problem = str(error)
        with suppress(UserError):
            return render("problem.html"), 400
        g.set = None  # its next step has the same problem
        return render("problem.html"), 400

    app.register_error_handler(FileNotFoundError, lambda error: NotFound())

    return app


def _is_for_markers() -> bool:
    if request.blueprint == "marking":
        return request.endpoint != "marking.names"
    reads = request.method in ("GET", "HEAD")
    return reads and request.endpoint in ("static", "style", "pages.course", "pages.mark")
