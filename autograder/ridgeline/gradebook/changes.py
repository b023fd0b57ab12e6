"""What the journal tells of the latest changes."""

from ridgeline.gradebook.journal import Command
from ridgeline.gradebook.store import Gradebook


def last_command(book: Gradebook) -> Command | None:
    query = "SELECT name, id, at FROM commands WHERE NOT undone ORDER BY id DESC"
    found = book.db.execute(query).fetchone()
    return Command(*found) if found else None


def change_stamp(book: Gradebook) -> tuple[object, ...]:
    """Differs after every change to a grade, and is quick to read."""
    query = "SELECT max(id), max(at), sum(undone), (SELECT max(id) FROM changes) FROM commands"
    return book.db.execute(query).fetchone()


def submission_count(book: Gradebook) -> int:
    return book.value("SELECT count(*) FROM submissions")
