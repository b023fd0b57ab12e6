"""How a workflow opens the gradebook, so that no graded folder is left saying otherwise."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from ridgeline.common.errors import UserError
from ridgeline.common.text import printable
from ridgeline.course.paths import Course
from ridgeline.course.policy import read_policy
from ridgeline.gradebook.folders import mark_stale
from ridgeline.gradebook.journal import Command, recording
from ridgeline.gradebook.store import Gradebook, open_gradebook
from ridgeline.reports.folder import refresh_folders


@contextmanager
def changing(course: Course, command: str, set_name: str | None = None) -> Iterator[Gradebook]:
    """All or nothing, and then the folders are rewritten. Name the set if only it is changed.

    `command` is what `undo` calls it.
    """
    tied = read_policy(course).late.slip_days  # each set's penalty then depends on the others
    with open_gradebook(course) as book:
        with recording(book, Command(f"{command} {set_name}" if set_name else command)):
            mark_stale(book, None if tied else set_name)
            yield book
        refresh_folders(book)


@contextmanager
def viewing(course: Course) -> Iterator[Gradebook]:
    """One steady view, after the folders have caught up with any edit to ridgeline.toml."""
    read_policy(course)
    with open_gradebook(course) as book:
        try:
            refresh_folders(book)
        except UserError as error:  # a folder that cannot be written hides no grade
            logging.getLogger(__name__).warning("%s", printable(str(error)))
        with book.transaction(write=False):
            yield book
