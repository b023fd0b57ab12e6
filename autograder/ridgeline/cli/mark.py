"""`mark`, `share-marking` and `merge-marking`."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import CourseOption, NameOrPath, SetArgument, app, author_or_login
from ridgeline.common.console import say
from ridgeline.common.errors import UserError
from ridgeline.common.text import counted
from ridgeline.course.paths import Course


@app.command()
def mark(
    name: Annotated[
        str,
        typer.Argument(
            metavar="SET", parser=NameOrPath, help="The problem set's name, or a share's file."
        ),
    ],
    author: Annotated[
        str | None,
        typer.Option(help="Who is marking. The default is your login, or the share's marker."),
    ] = None,
    names: Annotated[bool, typer.Option("--names", help="Show who wrote each answer.")] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="A fixed port. 0 takes any free one.")
    ] = None,
    rubric: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Bring this newer rubric into the share.")
    ] = None,
    course: CourseOption = Path(),
) -> None:
    """Mark written answers in the browser."""
    from ridgeline.cli.mark_text import progress_lines
    from ridgeline.marking.share_and_merge import left_to_mark
    from ridgeline.marking.share_file import ShareStore, open_share
    from ridgeline.web.marking_api import MarkingApi
    from ridgeline.web.marking_routes import serve_marking
    from ridgeline.workflows.marking import open_marking, take_rubric

    def announce(address: str) -> None:
        say(f"Marking as {marker}. Open this address, and press Ctrl-C here to stop:", address)

    def say_progress() -> None:
        with store.current():
            say(*progress_lines(left_to_mark(store)))

    is_set = name.isidentifier() or not (Path(name).suffix or Path(name).is_file())
    if rubric and is_set:
        raise UserError("--rubric is for a share. Give the share's file in place of the set.")
    if rubric:
        say(f"Took in {counted(take_rubric(Path(name), rubric), 'change')} to the rubric.")
    with (
        open_marking(Course.find(course), name, names=names) if is_set else open_share(Path(name))
    ) as store:
        if isinstance(store, ShareStore) and not store.marker:
            raise UserError(f"{name} is only a rubric. Run `ridgeline mark SHARE --rubric {name}`.")
        away = isinstance(store, ShareStore) and store.marker
        marker = author or away or author_or_login(None)
        say_progress()
        serve_marking(MarkingApi(store, marker, names=names), port, announce)
        say("")
        say_progress()
    if away:
        say(f"Your marks are in {name}. Send that file back to be merged.")


@app.command()
def share_marking(
    name: SetArgument,
    markers: Annotated[
        list[str] | None, typer.Argument(metavar="MARKER...", help="A name for each.")
    ] = None,
    question: Annotated[
        list[str] | None, typer.Option(help="Only this question. It can be repeated.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the files.")] = Path(),
    names: Annotated[bool, typer.Option("--names", help="Put students' names in.")] = False,
    recall: Annotated[
        bool, typer.Option("--recall", help="Take back what these markers have not marked.")
    ] = False,
    rubric: Annotated[
        bool, typer.Option("--rubric", help="Write today's rubric, for shares that are out.")
    ] = False,
    course: CourseOption = Path(),
) -> None:
    """Split the unmarked answers into a file for each marker."""
    from ridgeline.workflows import marking

    if rubric == bool(markers):
        raise UserError("Give either the markers' names or --rubric.")
    if not markers:
        path = marking.share_rubric(Course.find(course), name, out)
        say(f"Send {path} to the markers. Each runs `ridgeline mark FILE --rubric {path.name}`.")
        return
    if recall:
        held = marking.recall(Course.find(course), name, markers, question or [])
        say(*(f"{each}: took back {counted(held[each], 'answer')}." for each in markers))
        return
    shares = marking.share(Course.find(course), name, markers, question or [], out, names)
    say(*(f"{each}: {counted(n, 'answer')} in {path}" for each, (n, path) in shares.items()))
    say(*(f"{each}: nothing is left to mark." for each in markers if each not in shares))
    say("Each marker runs `ridgeline mark FILE`, and sends the same file back.")
    say(f"Then run `ridgeline merge-marking {name} FILE...`.")


@app.command()
def merge_marking(
    name: SetArgument,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Shares, sent back.")],
    course: CourseOption = Path(),
) -> None:
    """Take in other markers' work, and list any conflicts. It is safe to repeat."""
    from ridgeline.cli.mark_text import merged_lines, progress_lines
    from ridgeline.workflows.marking import merge

    merged, conflicts, left = merge(Course.find(course), name, files)
    say(*merged_lines(merged, conflicts, name), "", *progress_lines(left))
