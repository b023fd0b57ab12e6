"""`audit`."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import (
    CourseOption,
    JobsOption,
    app,
)
from ridgeline.common.console import say
from ridgeline.course.paths import Course

SEEDS = 3


@app.command()
def audit(
    name: Annotated[str | None, typer.Argument(metavar="[SET]")] = None,
    seeds: Annotated[
        int, typer.Option(min=1, help="How many seeds to try, the course's own among them.")
    ] = SEEDS,
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Also try the questions that have passed as they are.")
    ] = False,
    course: CourseOption = Path(),
    jobs: JobsOption = None,
) -> None:
    """Show that a set's cases, or every set's, pass right answers and fail wrong ones."""
    from ridgeline.cli.audit_text import report
    from ridgeline.workflows.audit import audit

    failed, enough = [], seeds >= SEEDS
    found = audit(Course.find(course), name, seeds, jobs, record=enough, afresh=afresh)
    for problem_set, findings in found:
        say(report(problem_set, findings, seeds))
        failed += [problem_set.name] if findings.complaints else []
    if failed:
        say(f"The audit failed for {', '.join(failed)}.")
        raise typer.Exit(1)
    say("The audit passed." + f" Run it on {SEEDS} seeds to have that recorded." * (not enough))
