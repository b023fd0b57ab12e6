"""Export: the platform's sheet goes in, a preview follows, and only then the files come out."""

import io
import re
from collections import Counter, defaultdict

from flask import Response, abort, g, request, send_file

from ridgeline.gradebook.pending import Pending, Reason
from ridgeline.platforms import Platform
from ridgeline.reports.sentences import Listing, pending_text
from ridgeline.web.app import render
from ridgeline.web.site import page, pages, take_upload, typed
from ridgeline.workflows import staged_export as staged
from ridgeline.workflows.feedback import zipped_feedback

# In a list's title, the questions follow these words, up to any further reason.
_UNMARKED = pending_text(Pending(Reason.UNMARKED)).removesuffix(": ")
_QUESTIONS = re.compile(rf"(?<={_UNMARKED}): ([^;]+)")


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
    last = staged.load(g.set)
    lists = _with_unmarked_joined(last.lists) if last else []
    return render("export.html", staged=last, lists=lists, platforms=Platform)


def _with_unmarked_joined(lists: list[Listing]) -> list[Listing]:
    """An export has a list for each combination of unmarked questions, which is too many."""
    by_title = defaultdict(list)
    for each in lists:
        by_title[_QUESTIONS.sub("", each.title)].append(each)
    shown = []
    for title, alike in by_title.items():
        shown += [_joined(title, alike)] if _UNMARKED in title else alike
    return shown


def _joined(title: str, lists: list[Listing]) -> Listing:
    waiting: Counter[str] = Counter()
    for each in lists:
        for questions in _QUESTIONS.findall(each.title):
            waiting.update(dict.fromkeys(questions.split(", "), len(each.lines)))
    counts = ", ".join(f"{name} ({count:,})" for name, count in waiting.most_common())
    keys = {line: key for each in lists for line, key in zip(each.lines, each.keys)}
    lines = sorted(line for each in lists for line in each.lines)
    linked = [keys[line] for line in lines] if keys.keys() >= set(lines) else []
    return Listing(title, lines, linked, f"Waiting for a mark: {counts}. {lists[0].remedy}")


@pages.get("/sets/<set_name>/exported")
def exported_file() -> Response:
    path = staged.exported_files(g.set, _staged()).get(request.args["name"]) or abort(404)
    return send_file(path, as_attachment=True)


@pages.get("/sets/<set_name>/feedback.zip")
def all_feedback() -> Response:
    data = io.BytesIO(zipped_feedback(g.course, g.set_name))
    return send_file(data, as_attachment=True, download_name=f"{g.set_name}-feedback-pages.zip")
