"""Students: the list and its search, and one student's page with what staff can decide there."""

import io
from functools import partial

from flask import Response, abort, g, request, send_file
from markupsafe import Markup

from ridgeline.common.errors import UserError
from ridgeline.common.files import zipped
from ridgeline.gradebook.decisions import Decision, DecisionKind
from ridgeline.reports.sentences import Listing
from ridgeline.sheets.cells import read_number
from ridgeline.web.app import render
from ridgeline.web.blocks import blocks_html
from ridgeline.web.pages.review import choose, join, saved
from ridgeline.web.site import (
    Note,
    last_derived,
    page,
    pages,
    part_of,
    remembered,
    take_upload,
    typed,
)
from ridgeline.workflows import people
from ridgeline.workflows import student as workflow
from ridgeline.workflows.decide import decide
from ridgeline.workflows.decide_from_sheet import decide_from_sheet
from ridgeline.workflows.overview import overview
from ridgeline.workflows.report import linked_report
from ridgeline.workflows.requests import save_request
from ridgeline.workflows.review import Review
from ridgeline.workflows.uploads import set_folder

_STUDENTS_TO_A_PAGE = 50
_FROM_A_SHEET = DecisionKind.EXTENSION, DecisionKind.EXCUSAL, DecisionKind.DAYS_LATE


def _take_sheet() -> Note:
    path = set_folder(g.set) / take_upload()
    if typed("kind") not in _FROM_A_SHEET:
        count = people.load_roster(g.course, path, g.set_name, groups=False).students
        return Note([f"Students in {path.name}: {count:,}."])
    model = Decision(DecisionKind(typed("kind")), None, "", g.member.name)
    done = decide_from_sheet(g.course, g.set_name, path, model, whole_group=False)
    old = "Not applied, as these days were given before the student handed in again"
    counts = f"Saved: {len(done.saved)}. Unchanged: {done.unchanged}."
    return Note([counts, Listing(old, done.old, done.old)])


@page("/sets/<set_name>/students", sheet=_take_sheet)
def students() -> str:
    standing, state, title = remembered(overview, g.set_name), request.args.get("state"), ""
    rows = [r for r in standing.search(request.args.get("q", "")) if not state or state in r.states]
    if count := request.args.get("count"):
        lists = last_derived(linked_report, g.set_name).lists  # as the Class page counted them
        if count not in lists:
            raise UserError("That count has changed since. Open the Class page again.")
        title, keys = lists[count][0], set(lists[count][1])
        rows = [each for each in rows if each.student.key in keys]
    part = part_of(rows, _STUDENTS_TO_A_PAGE)
    return render("students.html", overview=standing, part=part, found=len(rows), title=title)


def _decide(kind: DecisionKind, value: float | str | None) -> Note:
    question, group = request.form.get("question", ""), "group" in request.form
    decision = Decision(kind, value, typed("reason"), g.member.name, question)
    attempt = _whole("attempt") if typed("attempt") else None
    who = request.args["who"]
    return saved(decide(g.course, g.set_name, who, decision, whole_group=group, attempt=attempt)[1])


def _number(name: str) -> float:
    if (number := read_number(typed(name))) is None:
        raise UserError(f"Give the {name} as a number.")
    return number


def _whole(name: str) -> int:
    if (number := _number(name)) % 1:
        raise UserError(f"Give the {name} as a whole number.")
    return int(number)


def _extend() -> Note:
    if bool(typed("days")) == bool(typed("until")):
        raise UserError("Give a number of days or a new due date, and only one of them.")
    return _decide(DecisionKind.EXTENSION, typed("until") or _number("days"))


def _clear() -> Note:
    if typed("kind") not in workflow.CAN_BE_CLEARED:
        abort(400)
    return _decide(DecisionKind(typed("kind")), None)


def _request(kind: DecisionKind) -> Note:
    decision = Decision(kind, typed("text"), "", g.member.name, typed("question"))
    grade = save_request(g.course, g.set_name, request.args["who"], decision)
    return Note([f"Saved the {kind}.", *saved([grade]).summary])


def _group() -> Note:
    clear = "clear" in request.form
    others = [] if clear else [line.strip() for line in typed("members").splitlines()]
    members = [request.args["who"], *filter(None, others)]
    name = people.group(g.course, g.set_name, members, clear=clear)
    return Note([f"{name}: {'no longer in' if clear else 'now'} a group."])


def _separate() -> Note:
    one, two, _ = people.unlink(g.course, request.args["who"], typed("other"))
    return Note([f"{one} and {two} are two students."], who=one)


@page(
    "/sets/<set_name>/student",
    override=lambda: _decide(DecisionKind.OVERRIDE, _number("points")),
    extend=_extend,
    excuse=lambda: _decide(DecisionKind.EXCUSAL, 1.0),
    days_late=lambda: _decide(DecisionKind.DAYS_LATE, _whole("days")),
    clear=_clear,
    ask=partial(_request, DecisionKind.REQUEST),
    answer=partial(_request, DecisionKind.ANSWER),
    choose=choose,
    group=_group,
    join=join,
    separate=_separate,
)
def student() -> str:
    record = workflow.student_record(g.course, g.set_name, request.args["who"])
    shown = record.shown
    return render(
        "student.html",
        record=record,
        review=shown and Review(shown.grade, shown.grade.doubts, shown.attempts),
        feedback=Markup(record.feedback),
    )


def _files() -> dict[str, bytes]:
    number = request.args.get("attempt", 0, int)
    return workflow.attempt_files(g.course, g.set_name, request.args["who"], number)


@page("/sets/<set_name>/notebook")
def notebook() -> str:
    blocks = workflow.notebook_of(g.set, _files())
    return render("notebook.html", notebook=Markup(blocks_html(blocks, prose_first=False)))


@pages.get("/sets/<set_name>/files.zip")
def files() -> Response:
    data = io.BytesIO(zipped(workflow.handed_in(_files())))
    return send_file(data, as_attachment=True, download_name=f"{g.set_name}-attempt.zip")
