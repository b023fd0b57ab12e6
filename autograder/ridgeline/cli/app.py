"""The command groups, and the options that several commands share."""

import getpass
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ridgeline.checker import RULES
from ridgeline.cli.roles import ByRole
from ridgeline.common.console import say
from ridgeline.common.errors import UserError


class NameOrPath(str):
    """The `parser` of an argument that may be a path, and so must keep its bytes."""


def _storable(value: object) -> object:
    """Bytes that are not UTF-8 are spelled out in text, as they are in a download's names."""
    if isinstance(value, list):
        return list(map(_storable, value))
    if type(value) is str:
        return value.encode(errors="surrogateescape").decode(errors="backslashreplace")
    return value


class _Commands(typer.Typer):
    def command(self, *names: Any, **options: Any) -> Callable[[Any], Any]:
        register = super().command(*names, **options)

        def add(function: Callable[..., None]) -> Callable[..., None]:
            @wraps(function)
            def run(**given: object) -> None:
                function(**{name: _storable(value) for name, value in given.items()})

            register(run)
            return function

        return add


app = _Commands(
    cls=ByRole,
    help="Release, grade and mark problem sets on linear regression.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
export = _Commands(
    help="Write grades for a learning platform, or a set for another grader.", no_args_is_help=True
)
app.add_typer(export, name="export")

SetArgument = Annotated[str, typer.Argument(metavar="SET", help="The problem set's name.")]
CourseOption = Annotated[
    Path, typer.Option("--course", metavar="DIR", help="The course, if you are not in it.")
]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", min=1, help="How many cores to use. The default is all.")
]
NoSandboxOption = Annotated[
    bool, typer.Option("--no-sandbox", help="Run students' code unconfined, with your own rights.")
]
StudentArgument = Annotated[
    str, typer.Argument(metavar="STUDENT", help="A name, or any id that the gradebook has.")
]
AuthorOption = Annotated[
    str | None, typer.Option("--author", help="Who decided. The default is your login.")
]


def author_or_login(author: str | None) -> str:
    try:
        return author or getpass.getuser()
    except (KeyError, OSError) as error:
        raise UserError("This account has no login name. Give yours with --author.") from error


def _say_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"ridgeline {version('ridgeline')}, with version {RULES} of the rules of grading")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_say_version, is_eager=True, help="Say which this is."),
    ] = False,
) -> None:
    pass
