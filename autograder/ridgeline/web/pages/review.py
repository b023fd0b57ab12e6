"""Review: each doubt beside its evidence, and the buttons that settle it."""

from collections.abc import Sequence

from flask import g, request

from ridgeline.gradebook.grades import Grade
from ridgeline.reports.sentences import headline, who
from ridgeline.web.app import render
from ridgeline.web.site import Note, page, part_of, remembered, site, typed
from ridgeline.workflows import review as workflow
from ridgeline.workflows.evidence import with_evidence
from ridgeline.workflows.grade_all import Options
from ridgeline.workflows.overview import HELD, overview
from ridgeline.workflows.people import link
from ridgeline.workflows.undo import last_command

_STUDENTS_TO_A_PAGE = 10
_MOST_GRADES_SAID = 10


def saved(grades: Sequence[Grade]) -> Note:
    lines = [f"{who(each)}, {headline(g.set_name, each)}" for each in grades]
    if len(lines) > _MOST_GRADES_SAID:
        lines = [f"Saved for {len(lines):,} students."]
    if any(each.submission and each.submission.exported for each in grades):
        lines.append("Export again to send the change.")
    return Note([*lines] or [f"Saved. It applies once {g.set_name} is graded."])


def _accept() -> Note:
    student = request.form.get("who")  # with none, everyone who has that kind of doubt
    return saved(workflow.accept(g.course, g.set_name, student, typed("kind"), "", g.member.name))


def choose() -> Note:
    numbers, file = request.form.getlist("attempt", int), request.form.get("file", "")
    how = "", g.member.name, Options(site().sandbox, jobs=1)
    return saved(workflow.choose(g.set, request.form["who"], numbers, file, *how))


def join() -> Note:
    one, other = request.form["who"], typed("other")
    kept = link(g.course, one, other)
    return Note([f"{one} and {other} are one student, {kept.key}."], who=kept.key)


@page("/sets/<set_name>/review", accept=_accept, choose=choose, join=join)
def review() -> str:
    standing = remembered(overview, g.set_name)
    part = part_of([row for row in standing.rows if HELD in row.states], _STUDENTS_TO_A_PAGE)
    last = last_command(g.course)
    return render(
        "review.html",
        part=part,
        held=with_evidence(g.course, g.set_name, [row.student.id for row in part.rows]),
        kinds=standing.doubts,
        last=last if last and last.name == f"review {g.set_name}" else None,
    )
