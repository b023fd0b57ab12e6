"""Course: each set's state and next step, and the term's grades."""

from pathlib import Path

from flask import g, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from ridgeline.course.policy import read_policy
from ridgeline.web.app import render
from ridgeline.web.site import Note, page, pages, remembered
from ridgeline.workflows.export import export_term
from ridgeline.workflows.overview import overview
from ridgeline.workflows.status import set_status
from ridgeline.workflows.text.export import term_warnings
from ridgeline.workflows.uploads import make_private, served_folder


def _term_file() -> Path:
    return make_private(g.course, served_folder(g.course)) / "term-grades.csv"


def _export_term() -> Note:
    sets = export_term(g.course, _term_file(), written="automatic" not in request.form)
    warnings = [line for each in sets.items() for line in term_warnings(*each)]
    return Note(["The term's grades are ready.", *warnings], url_for(".term_file"))


@page("/", term=_export_term)
def course() -> str:
    policy = read_policy(g.course)
    if g.member.marks_only:
        sets = [
            each
            for each in g.glance.graded.values()
            if policy.counts_written(each.name) and any(q.written for q in each.questions)
        ]
        return render("marker.html", sets=sets)
    return render("course.html", sets=[(s, set_status(s, policy)) for s in g.course.sets()])


@pages.get("/term-grades.csv")
def term_file() -> ResponseReturnValue:
    return send_file(_term_file(), as_attachment=True)


@pages.get("/sets/<set_name>/next")
def next_step() -> ResponseReturnValue:
    step = remembered(overview, g.set_name).next_step
    return redirect(url_for(f".{step.page or 'report'}", state=step.state or None))


@pages.get("/sets/<set_name>/step")
def step() -> str:
    """The next step, for a page that could not wait for it."""
    return render("step.html", overview=remembered(overview, g.set_name))
