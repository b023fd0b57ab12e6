"""Staff: who has a link."""

from flask import g, request

from ridgeline.web.app import render
from ridgeline.web.site import Note, page, typed
from ridgeline.workflows import staff as workflow


def _invite() -> Note:
    member = workflow.Member(typed("name"), marks_only=typed("role") != "staff")
    token = workflow.invite(g.course, member)
    return Note([f"Send this link to {member.name} alone. It is shown only once."], f"../{token}/")


def _revoke() -> Note:
    name = request.form["name"]
    workflow.revoke(g.course, name, but=g.token)
    whose = (
        "Your other links no longer work" if name == g.member.name else f"{name} has no link now"
    )
    return Note([f"{whose}."])


@page("/staff", invite=_invite, revoke=_revoke)
def staff() -> str:
    return render("staff.html", members=workflow.members(g.course))
