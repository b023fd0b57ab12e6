"""`new-term`, `upgrade` and `backup`."""

import difflib
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import CourseOption, app
from ridgeline.common.console import say
from ridgeline.common.errors import UserError
from ridgeline.common.text import in_words
from ridgeline.course.paths import Course


@app.command("new-term")
def new_term(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The term that ends, such as 2030-autumn.")
    ],
    first_due: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"],
            metavar="YYYY-MM-DD",
            help="The new term's first due date. The others keep their distance from it.",
        ),
    ] = None,
    weeks: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=520, help="Or move each by N weeks.")
    ] = None,
    course: CourseOption = Path(),
) -> None:
    """Archive the term that ends, move the due dates, and draw new secrets."""
    from ridgeline.workflows.new_term import new_term

    if first_due and weeks is not None:
        raise UserError("Give --first-due or --weeks, not both.")
    shift = None if weeks is None else timedelta(weeks=weeks)
    done = new_term(Course.find(course), name, first_due.date() if first_due else shift)
    say(f"Archived the course in {done.archive.root}. Commands work there as they did here.")
    if done.had_gradebook:
        say("The gradebook and graded folders moved there. Git ignores terms/, so back it up.")
    say("The new term has an empty gradebook, a new secret seed, and no set released.")
    say("Due dates:" if done.due else "ridgeline.toml has no due dates to move.")
    for set_name, due in done.due.items():
        say(f"  {due:%a %Y-%m-%d %H:%M %Z}  {set_name}")
    say("Next: `ridgeline upgrade` for the starter's changes, then `ridgeline audit`, which draws")
    say("the new cases. Commit those, and release each set again.")


@app.command()
def upgrade(
    also: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SET]...", help="Upgrade these too, though students have them."),
    ] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Change the files.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Show each changed line.")] = False,
    course: CourseOption = Path(),
) -> None:
    """Show what this Ridgeline's starter would bring the course, and apply that."""
    from ridgeline.course.create import set_of
    from ridgeline.course.upgrade import Action
    from ridgeline.reports.sentences import listed
    from ridgeline.workflows.upkeep import upgrade

    plan, aside = upgrade(Course.find(course), also or [], apply=apply)
    for step in plan.steps if diff else ():
        old, new = ((each or b"").decode(errors="replace").splitlines() for each in step[2:])
        say(*difflib.unified_diff(old, new, step.path, step.path, lineterm=""))
    for action in Action:
        say(
            *listed(action.value, [each.path for each in plan.steps if each.action is action], None)
        )
    if plan.own:
        say(f"\nLeft as they are, being your own sets: {in_words(sorted(plan.own))}.")
    if plan.held:
        say(f"\nLeft as they are, since students have them: {in_words(sorted(plan.held))}.")
        say("Name one to upgrade it too, or run this again after `ridgeline new-term`.")
        if any(not set_of(each.path) for each in plan.steps):
            say("Files that the sets share do change. Afterwards, `ridgeline regrade SET` shows")
            say("whether that bears on a grade.")
    if not plan.steps:
        say("There is nothing to change.")
    elif not apply:
        say("\nNothing has changed yet. Add --apply. The files that you edited will be kept.")
    else:
        say(f"\nApplied.{f' The files that you edited are kept in {aside}.' if aside else ''}")
        say("Next: ridgeline audit")


@app.command()
def backup(
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The default is backups/ in the course.")
    ] = None,
    restore: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Put this backup in the gradebook's place.")
    ] = None,
    course: CourseOption = Path(),
) -> None:
    """Copy the gradebook, which is safe while other commands run, or go back to a copy."""
    from ridgeline.workflows import upkeep

    if restore and out:
        raise UserError("Give --out to make a backup, or --restore to go back to one, not both.")
    if restore:
        kept = upkeep.restore(Course.find(course), restore)
        say(f"Restored {restore}." + (f" The gradebook as it was is in {kept}." if kept else ""))
    else:
        path = upkeep.backup(Course.find(course), out)
        say(f"Wrote {path}. It holds students' work and marks. Keep a copy on another disk.")
