"""Export: the platform's sheet goes in, a preview follows, and only then the files come out."""

import io

from flask import Response, abort, g, request, send_file

from ridgeline.platforms import Platform
from ridgeline.web.app import render
from ridgeline.web.site import page, pages, take_upload, typed
from ridgeline.workflows import staged_export as staged
from ridgeline.workflows.feedback import zipped_feedback


def _take_sheet() -> None:
    staged.preview(g.set, staged.Choices(take_upload()))


def _staged() -> staged.Staged:
    return staged.load(g.set) or abort(400)


def _preview() -> None:
    scale = {"yes": True, "no": False}.get(typed("scale"))
    sheet, written = _staged().choices.sheet, "automatic" not in request.form
    staged.preview(g.set, staged.Choices(sheet, typed("column") or None, written, scale))


def _confirm() -> None:
    staged.confirm(g.set, _staged().choices, request.form["digest"] or abort(400))


@page("/sets/<set_name>/export", sheet=_take_sheet, preview=_preview, confirm=_confirm)
def export() -> str:
    return render("export.html", staged=staged.load(g.set), platforms=Platform)


@pages.get("/sets/<set_name>/exported")
def exported_file() -> Response:
    path = staged.exported_files(g.set, _staged()).get(request.args["name"]) or abort(404)
    return send_file(path, as_attachment=True)


@pages.get("/sets/<set_name>/feedback.zip")
def all_feedback() -> Response:
    data = io.BytesIO(zipped_feedback(g.course, g.set_name))
    return send_file(data, as_attachment=True, download_name=f"{g.set_name}-feedback-pages.zip")
