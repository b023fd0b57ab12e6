"""`similar`."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import CourseOption, NameOrPath, SetArgument, app
from ridgeline.common.console import say
from ridgeline.common.text import counted
from ridgeline.course.paths import Course

_MOST_PRINTED = 20


@app.command()
def similar(
    name: SetArgument,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="TERM",
            parser=NameOrPath,
            help="Compare with an archived term too: a name or folder.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The default is SET-similar.html.")
    ] = None,
    course: CourseOption = Path(),
) -> None:
    """List pairs of submissions that share what is rare in the class. No grade changes."""
    from ridgeline.workflows.similar import similar

    path = out or Path()
    if path.is_dir() or not path.suffix:
        path /= f"{name}-similar.html"
    found = similar(Course.find(course), name, path, against)
    archived = f" and {found.archived:,} archived" if found.archived else ""
    pairs = counted(len(found.pairs), "pair")
    say(f"Compared {counted(found.compared, 'submission')}{archived}: {pairs} to look at.")
    for pair in found.pairs[:_MOST_PRINTED]:
        term = f" ({pair.second.term})" if pair.second.term else ""
        say(f"  {pair.first.label} and {pair.second.label}{term}: {'; '.join(pair.reasons)}")
    if found.unread:
        say(f"{counted(len(found.unread), 'submission')} could not be read. The page names each.")
    say(f"Wrote {path}, with every pair. Likeness is no proof of copying: read both first.")
