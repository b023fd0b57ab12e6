"""`serve`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import CourseOption, JobsOption, NoSandboxOption, app, author_or_login
from ridgeline.common.console import say
from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course


@app.command()
def serve(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="The default is the same at every start. 0 takes any."),
    ] = None,
    author: Annotated[
        str | None, typer.Option(help="Whose link to print. The default is your login.")
    ] = None,
    course: CourseOption = Path(),
    jobs: JobsOption = None,
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Grade, review, mark and export in the browser."""
    if sys.platform == "win32":
        raise UserError("Run `ridgeline serve` on Linux or in WSL 2, and open its link here.")
    from ridgeline.web.serve import serve
    from ridgeline.web.site import Site

    def announce(port: int, token: str) -> None:
        say(f"Open this link. It is {owner}'s own, and earlier links still work:")
        say(f"http://127.0.0.1:{port}/{token}/")
        if prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):
            say(f"On this JupyterHub, put this after its host: {prefix}proxy/{port}/{token}/")
        else:
            say(f"From another computer, first run there: ssh -L {port}:127.0.0.1:{port} HOST")
        say("The Staff page makes links for others. Press Ctrl-C here to stop.")

    owner = author_or_login(author)
    serve(Site(Course.find(course), not no_sandbox, jobs), port, owner, announce)
