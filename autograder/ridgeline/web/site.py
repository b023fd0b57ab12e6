"""What the pages of a served course share: its state, and how a page takes a form."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from flask import Blueprint, abort, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ridgeline.common.errors import GraderFault, UserError
from ridgeline.course.paths import Course
from ridgeline.reports.sentences import Said
from ridgeline.sheets.table import MAX_BYTES
from ridgeline.workflows.overview import Overview, overview
from ridgeline.workflows.text.undo import undo_summary
from ridgeline.workflows.undo import last_command, undo
from ridgeline.workflows.uploads import save_upload

# By the action that takes the file.
MOST_UPLOAD_BYTES = {"download": 4 * 10**9, "sheet": MAX_BYTES}
_QUICK_SUBMISSIONS = 1000  # up to this many, a page may wait for every grade to be derived

Value = TypeVar("Value")
Action = Callable[[], "Note | None"]

pages = Blueprint("pages", __name__)


class Note(NamedTuple):
    """What an action says, at the top of the page that follows it."""

    summary: list[Said]
    link: str = ""  # for the page to offer
    undo: int | None = None  # the id of the command that it made
    who: str = ""  # the student's key, if the action has changed it


@dataclass
class Site:
    course: Course
    sandbox: bool = True
    cores: int | None = None
    notes: dict[str, Note] = field(default_factory=dict)  # by the token that is to see it
    kept: dict[object, tuple[str, Any]] = field(default_factory=dict)  # each with its stamp


def site() -> Site:
    return current_app.config["SITE"]


def remembered(derive: Callable[[Course, str], Value], set_name: str) -> Value:
    """What is derived from a whole class is kept until a grade changes."""
    stamp, value = site().kept.get((derive, set_name), (None, None))
    if stamp != g.glance.stamp:
        value = derive(g.course, set_name)
        site().kept[derive, set_name] = g.glance.stamp, value
    return value  # type: ignore[return-value]


def last_derived(derive: Callable[[Course, str], Value], set_name: str) -> Value:
    kept = site().kept.get((derive, set_name))
    return kept[1] if kept else remembered(derive, set_name)


def overview_if_quick(set_name: str) -> Overview | None:
    """A page that does not get it asks again once it is on the screen."""
    is_kept = site().kept.get((overview, set_name), [None])[0] == g.glance.stamp
    is_small = g.glance.submissions <= _QUICK_SUBMISSIONS or set_name not in g.glance.graded
    return remembered(overview, set_name) if is_kept or is_small else None


def page(rule: str, **actions: Action) -> Callable[[Callable[[], Any]], Callable[[], Any]]:
    """Adds a page. Its forms post to its own address, with `do` naming one of the `actions`."""

    def add(show: Callable[[], Any]) -> Callable[[], Any]:
        def view() -> ResponseReturnValue:
            if request.method == "POST":
                return _act({"undo": _undo, **actions}.get(request.args.get("do", "")), show)
            g.note = site().notes.pop(g.token, None)
            return show()

        pages.add_url_rule(rule, show.__name__, view, methods=["GET", "POST"])
        return show

    return add


def _act(action: Action | None, show: Callable[[], Any]) -> ResponseReturnValue:
    if action is None:
        abort(400)
    before = last_command(g.course)
    try:
        note = action()
    except (UserError, GraderFault, OSError) as error:
        g.problem = str(error)
        return show(), 400  # with what was typed
    if note:
        after = last_command(g.course)
        # The last command may be a marker's, who has an undo of their own.
        is_new = (
            after and after.id > (before.id if before else 0) and not after.name.startswith("mark ")
        )
        site().notes[g.token] = note._replace(undo=after.id if after and is_new else None)
    return redirect(here(**({"who": note.who} if note and note.who else {})), 303)


def _undo() -> Note:
    done = undo(g.course, only=request.form.get("command", 0, int))
    return Note([*undo_summary(*done, redo=False)])


def here(**changes: object) -> str:
    """This page's address, with some arguments changed."""
    kept = {k: v for k, v in request.args.items() if k in ("who", "q", "state", "count", "page")}
    return url_for(request.endpoint or "", **kept | changes)  # type: ignore[arg-type]


def typed(name: str) -> str:
    return request.form.get(name, "").strip()


def take_upload() -> str:
    """Gives its path in the set's folder."""
    file = request.files.get("file")
    if not file or not file.filename:
        raise UserError("Choose a file first.")
    return save_upload(g.set, file.filename, file.stream)


class Part(NamedTuple):
    """One page of a long list."""

    rows: list[Any]
    number: int
    last: int


def part_of(rows: list[Any], size: int) -> Part:
    last = max(1, math.ceil(len(rows) / size))
    number = min(max(request.args.get("page", 1, int), 1), last)
    return Part(rows[(number - 1) * size : number * size], number, last)
