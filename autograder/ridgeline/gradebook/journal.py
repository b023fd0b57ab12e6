"""Records the rows that each command changes, so that commands can be undone, latest first."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ridgeline.common.errors import UserError
from ridgeline.gradebook.database import now
from ridgeline.gradebook.store import Gradebook

MOST_COMMANDS = 100
# Files and runs are only ever added, and the others say what is on disk.
_UNRECORDED = "contents files runs output_files output_rules commands changes sqlite_sequence"


@dataclass
class Command:
    name: str
    id: int = 0  # once it has changed something
    at: str = ""


@contextmanager
def recording(book: Gradebook, command: Command) -> Iterator[None]:
    """A transaction. One command, such as marking, may have many of them."""
    with book.transaction():
        _watch_tables(book)
        yield
        query = "SELECT table_name, old, new FROM changes WHERE command IS NULL"
        if changes := book.db.execute(query).fetchall():
            removed = Counter((table, old) for table, old, _ in changes if old)
            added = Counter((table, new) for table, _, new in changes if new)
            _close(book, command, changed=removed != added)


def _watch_tables(book: Gradebook) -> None:
    """Each row's values are kept as SQL, written by SQLite's own `quote`."""
    book.db.execute("PRAGMA recursive_triggers = ON")  # or REPLACE would delete unseen
    for table in book.columns.keys() - _UNRECORDED.split():
        old, new = (
            " || ',' || ".join(f'quote({row}."{column}")' for column in book.columns[table])
            for row in ("old", "new")
        )
        for event, values in {
            "INSERT": f"new.rowid, NULL, {new}",
            "UPDATE": f"new.rowid, {old}, {new} WHERE {old} != {new}",
            "DELETE": f"old.rowid, {old}, NULL",
        }.items():
            book.db.execute(
                f"""CREATE TEMP TRIGGER IF NOT EXISTS {table}_{event} AFTER {event} ON {table} BEGIN
                    INSERT INTO changes (table_name, row_id, old, new) SELECT '{table}', {values};
                    END"""
            )


def _close(book: Gradebook, command: Command, *, changed: bool) -> None:
    """Rows that were only written again have new row ids, so they join the command before."""
    book.db.execute("DELETE FROM changes WHERE command IN (SELECT id FROM commands WHERE undone)")
    book.db.execute("DELETE FROM commands WHERE undone")
    last = book.value("SELECT max(id) FROM commands") or 0
    if changed and (not last or last != command.id):
        command.id = last = book.insert("commands", name=command.name, at=now())
    book.db.execute("UPDATE changes SET command = ? WHERE command IS NULL", (last,))
    book.db.execute("DELETE FROM commands WHERE id <= ?", (last - MOST_COMMANDS,))
    oldest = book.value("SELECT min(id) FROM commands") or 1
    book.db.execute("DELETE FROM changes WHERE command < ?", (oldest,))


def step(book: Gradebook, *, back: bool) -> Command:
    """Undo the last command, or redo the one last undone. Call it outside `recording`."""
    order = "DESC" if back else "ASC"
    query = f"SELECT name, id, at FROM commands WHERE undone != ? ORDER BY id {order}"
    if not (found := book.db.execute(query, (back,)).fetchone()):
        raise UserError(
            f"There is nothing to undo. The gradebook keeps its last {MOST_COMMANDS} commands."
            if back
            else "There is nothing to redo. An undo can be redone only until the next change."
        )
    command = Command(*found)
    query = f"""SELECT table_name, row_id, {"old" if back else "new"} FROM changes
                WHERE command = ? ORDER BY id {order}"""
    for table, row_id, values in book.db.execute(query, (command.id,)).fetchall():
        book.db.execute(f"DELETE FROM {table} WHERE rowid = ?", (row_id,))
        if values:
            columns = ", ".join(f'"{column}"' for column in book.columns[table])
            book.db.execute(f"INSERT INTO {table} (rowid, {columns}) VALUES ({row_id}, {values})")
    book.db.execute("UPDATE commands SET undone = ? WHERE id = ?", (back, command.id))
    return command
