"""What an export adds to an nbgrader course, outside the folder that students get."""

from pathlib import Path

from traitlets import List, Unicode
from traitlets.config import Configurable


class Ridgeline(Configurable):
    sets = List(Unicode(), help="The assignments that Ridgeline grades.").tag(config=True)
    unconfined = List(Unicode(), help="Those exported with --no-sandbox.").tag(config=True)


def cases_file(course: Path, name: str) -> Path:
    """Not under source/, whose files nbgrader copies into the release and the feedback."""
    return course / "ridgeline-cases" / f"{name}.cases"
