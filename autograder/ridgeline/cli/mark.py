"""`mark`, `share-marking` and `merge-marking`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import CourseOption, SetArgument, app
from ridgeline.cli.grade import author_or_login, say


@app.command()
def mark(
    name: Annotated[
        str, typer.Argument(metavar="SET", help="The problem set's name, or a share's file.")
    ],
    author: Annotated[
        str | None,
        typer.Option(help="Who is marking. The default is your login, or the share's marker."),
    ] = None,
    names: Annotated[bool, typer.Option("--names", help="Show who wrote each answer.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    course: CourseOption = Path(),
) -> None:
    """Mark written answers in the browser."""
    from ridgeline.course.paths import Course
    from ridgeline.marking.gradebook_store import open_marking
    from ridgeline.marking.share_and_merge import progress
    from ridgeline.marking.share_file import ShareStore, open_share
    from ridgeline.web.marking_api import MarkingApi
    from ridgeline.web.server import serve

    def announce(address: str) -> None:
        say([f"Marking as {marker}. Open this address, and press Ctrl-C here to stop:", address])
        sys.stdout.flush()

    with (
        open_marking(Course.find(course), name, hide_names=not names)
        if name.isidentifier() or not (Path(name).suffix or Path(name).is_file())
        else open_share(Path(name))
    ) as store:
        marker = author or (
            store.marker if isinstance(store, ShareStore) else author_or_login(None)
        )
        say(progress(store))
        serve(MarkingApi(store, marker, names=names), port, announce)
        with store.current():
            say(["", *progress(store)])
        if isinstance(store, ShareStore):
            say([f"Your marks are in {name}. Send that file back to be merged."])


@app.command()
def share_marking(
    name: SetArgument,
    markers: Annotated[list[str], typer.Argument(metavar="MARKER...", help="A name for each.")],
    question: Annotated[
        list[str] | None, typer.Option(help="Only this question. It can be repeated.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the files.")] = Path(),
    names: Annotated[bool, typer.Option("--names", help="Put students' names in.")] = False,
    recall: Annotated[
        bool, typer.Option("--recall", help="Take back what these markers have not marked.")
    ] = False,
    course: CourseOption = Path(),
) -> None:
    """Split the unmarked answers into a file for each marker."""
    from ridgeline.course.paths import Course
    from ridgeline.marking import share_and_merge
    from ridgeline.marking.gradebook_store import open_marking

    with open_marking(Course.find(course), name, hide_names=not names) as home:
        if recall:
            say(share_and_merge.recall(home, markers, question or []))
            return
        say(share_and_merge.deal(home, markers, question or [], out, names=names))
    print("Each marker runs `ridgeline mark FILE`, and sends the same file back.")
    print(f"Then run `ridgeline merge-marking {name} FILE...`.")


@app.command()
def merge_marking(
    name: SetArgument,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Shares, sent back.")],
    course: CourseOption = Path(),
) -> None:
    """Take in other markers' work, and list any conflicts. It is safe to repeat."""
    from ridgeline.course.paths import Course
    from ridgeline.marking.gradebook_store import open_marking
    from ridgeline.marking.share_and_merge import merge

    with open_marking(Course.find(course), name) as home:
        say(merge(home, files))
