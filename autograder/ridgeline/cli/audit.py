"""`audit`."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import CourseOption, JobsOption, app

SEEDS = 3


@app.command()
def audit(
    name: Annotated[str | None, typer.Argument(metavar="[SET]")] = None,
    seeds: Annotated[
        int, typer.Option(min=1, help="How many seeds to try, the course's own among them.")
    ] = SEEDS,
    course: CourseOption = Path(),
    jobs: JobsOption = None,
) -> None:
    """Show that a set's cases, or every set's, pass right answers and fail wrong ones."""
    from ridgeline.audit import passed, run
    from ridgeline.cli.audit_text import report
    from ridgeline.common.errors import UserError
    from ridgeline.course.paths import Course

    found = Course.find(course)
    sets = [found.problem_set(name)] if name else found.sets()
    if not sets:
        raise UserError("This course has no sets. Make one with `ridgeline new SET`.")
    # Taken first, so that an edit made during the audit does not count as audited.
    stamps = {each.name: passed.audit_stamp(each) for each in sets}
    failed = []
    for problem_set, findings in run.audit(sets, seeds, jobs):
        print(report(problem_set, findings, seeds), flush=True)
        if findings.complaints:
            failed.append(problem_set.name)
            passed.forget_pass(problem_set)
        elif seeds >= SEEDS:
            passed.record_pass(problem_set, stamps[problem_set.name])
    if failed:
        print(f"The audit failed for {', '.join(failed)}.")
        raise typer.Exit(1)
    print(
        "The audit passed." + f" Run it on {SEEDS} seeds to have that recorded." * (seeds < SEEDS)
    )
