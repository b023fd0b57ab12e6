"""`request`: regrade requests."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import AuthorOption, CourseOption, app, author_or_login
from ridgeline.common.console import say
from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course
from ridgeline.gradebook.decisions import Decision, DecisionKind


@app.command()
def request(
    name: Annotated[str | None, typer.Argument(metavar="[SET]")] = None,
    student: Annotated[str | None, typer.Argument(metavar="[STUDENT]")] = None,
    ask: Annotated[str | None, typer.Option(metavar="TEXT", help="What the student asks.")] = None,
    answer: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Your answer. The student sees it.")
    ] = None,
    question: Annotated[str, typer.Option(help="The question that it is about.")] = "",
    author: AuthorOption = None,
    course: CourseOption = Path(),
) -> None:
    """List the open regrade requests, record one, or answer it."""
    from ridgeline.reports.sentences import headline, listed, who
    from ridgeline.workflows.requests import open_requests, save_request

    if ask is None and answer is None:
        lines = [
            f"{each.asked.at[:10]}  {set_name}, {who(grade)}, "
            f"{each.asked.question or 'the whole set'}: {each.asked.value}"
            for set_name, grade, each in open_requests(Course.find(course), name, student)
        ]
        say(*listed("Open requests", lines, None) if lines else ["No request is open."])
        return
    if name is None or student is None or None not in (ask, answer):
        raise UserError("Give a SET and a STUDENT, with either --ask or --answer.")
    kind, text = (DecisionKind.ANSWER, answer) if ask is None else (DecisionKind.REQUEST, ask)
    decision = Decision(kind, text, "", author_or_login(author), question)
    grade = save_request(Course.find(course), name, student, decision)
    say(f"Saved the {kind}. {who(grade)}, {headline(name, grade)}")
    if kind is DecisionKind.ANSWER:
        say("It changes no points: `ridgeline override` does. Export again to send the new page.")
