"""An open SQLite file. Every statement in this package must run on SQLite 3.31."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from ridgeline.common.errors import UserError

_WAIT_SECONDS = 120  # for another command's write


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.db = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
        # Or each statement with a trigger copies its pages to a temporary file.
        self.db.execute("PRAGMA temp_store = MEMORY")

    def value(self, query: str, *arguments: object) -> Any:
        """The first column of the first row, or None."""
        row = self.db.execute(query, arguments).fetchone()
        return row and row[0]

    def insert(
        self,
        table: str,
        on_conflict: Literal["ABORT", "IGNORE", "REPLACE"] = "ABORT",
        /,
        **row: object,
    ) -> int:
        """Gives the new row's id."""
        columns, marks = ", ".join(row), ", ".join("?" * len(row))
        query = f"INSERT OR {on_conflict} INTO {table} ({columns}) VALUES ({marks})"
        return self.db.execute(query, tuple(row.values())).lastrowid or 0

    def run_script(self, script: str) -> None:
        """Unlike `executescript`, this stays inside the open transaction."""
        for statement in script.split(";"):
            self.db.execute(statement)

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing; with `write=False`, one steady view. An inner one joins the outer."""
        if self.db.in_transaction:
            yield
            return
        try:
            self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield
            self.db.commit()
        finally:
            self.db.rollback()


def check_output(path: Path) -> None:
    """Call it with no database open, since closing a file drops this process's locks on it."""
    if path.is_file():
        with path.open("rb") as file:
            if file.read(16) == b"SQLite format 3\0":
                raise UserError(
                    f"{path} is a database, and would be lost. Give --out another file."
                )


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
