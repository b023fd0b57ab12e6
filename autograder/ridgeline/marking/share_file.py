"""A share: one SQLite file with all that another marker needs, which also takes their marks.

It holds no test, no reference code and, unless asked for, no name.
"""

import hashlib
import sqlite3
import zlib
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.gradebook.marking import log
from ridgeline.gradebook.marking.log import MarkingLog, RubricItem
from ridgeline.marking.model import AnswerGroup, Block, MarkingStore, WrittenQuestion

FORMAT = 1
SUFFIX = ".marking"
_APPLICATION = 0x5249444D  # "RIDM"
_TABLES = (
    log.TABLE,
    "CREATE TABLE cover (data BLOB NOT NULL)",
    """CREATE TABLE piles (
        question TEXT, pile TEXT, answer BLOB, notebook BLOB, names BLOB,
        PRIMARY KEY (question, pile))""",
    # Lesson text and plots are the same for most students, so each block is kept once.
    "CREATE TABLE blocks (digest BLOB PRIMARY KEY, data BLOB NOT NULL)",
)


class _Cover(msgspec.Struct):
    set_name: str
    title: str
    marker: str
    topics: list[WrittenQuestion]


def pack_share(
    store: MarkingStore, marker: str, topics: list[WrittenQuestion], *, names: bool
) -> bytes:
    """The file for `topics`, each of which has only this marker's groups."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"PRAGMA application_id = {_APPLICATION}")
        db.execute(f"PRAGMA user_version = {FORMAT}")
        for table in _TABLES:
            db.execute(table)
        cover = _Cover(store.set_name, store.title, marker, topics)
        db.execute("INSERT INTO cover VALUES (?)", (msgspec.json.encode(cover),))
        groups = {topic.name: topic.groups for topic in topics}
        MarkingLog(db, store.set_name).add(
            each
            for each in store.log.edits.values()
            if each.question in groups
            if isinstance(each.value, RubricItem) or each.subject in groups[each.question]
        )
        digests: dict[Block, bytes] = {}

        def keep(blocks: list[Block]) -> bytes:
            for block in blocks:
                if block not in digests:
                    data = msgspec.msgpack.encode(block)
                    digests[block] = hashlib.sha256(data).digest()[:12]
                    row = digests[block], zlib.compress(data, 1)
                    db.execute("INSERT INTO blocks VALUES (?, ?)", row)
            return msgspec.msgpack.encode([digests[block] for block in blocks])

        for topic in topics:
            for group in topic.groups.values():
                blocks = keep(store.answer(topic, group)), keep(store.notebook(topic, group))
                who = msgspec.json.encode(store.names(topic, group) if names else [])
                query = "INSERT INTO piles VALUES (?, ?, ?, ?, ?)"
                db.execute(query, (topic.name, group.id, *blocks, who))
        db.commit()
        return db.serialize()


class ShareStore(MarkingStore):
    marker: str

    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self.path, self.db = path, db

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[None]:
        with _share_errors(self.path):
            try:
                self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield
                self.db.commit()
            finally:
                self.db.rollback()

    def _load(self) -> None:
        if self._value("PRAGMA application_id") != _APPLICATION:
            raise UserError(
                f"{self.path} is not a share. Give a file that `ridgeline share-marking` wrote."
            )
        if self._value("PRAGMA user_version") > FORMAT:
            raise UserError(f"{self.path} was written by a newer Ridgeline. Upgrade Ridgeline.")
        cover = msgspec.json.decode(self._value("SELECT data FROM cover"), type=_Cover)
        self.set_name, self.title, self.marker = cover.set_name, cover.title, cover.marker
        self.log = MarkingLog(self.db, cover.set_name)
        self.topics = {
            topic.name: replace(
                topic,
                groups={id: replace(group, out_with="") for id, group in topic.groups.items()},
            )
            for topic in cover.topics
        }

    def _value(self, query: str, *arguments: object) -> Any:
        return self.db.execute(query, arguments).fetchone()[0]

    def _of_group(self, column: str, topic: WrittenQuestion, group: AnswerGroup) -> bytes:
        query = f"SELECT {column} FROM piles WHERE question = ? AND pile = ?"
        return self._value(query, topic.name, group.id)

    def _blocks(self, digests: bytes) -> list[Block]:
        query = "SELECT data FROM blocks WHERE digest = ?"
        return [
            msgspec.msgpack.decode(zlib.decompress(self._value(query, digest)), type=Block)
            for digest in msgspec.msgpack.decode(digests, type=list[bytes])
        ]

    def answer(self, topic: WrittenQuestion, group: AnswerGroup) -> list[Block]:
        return self._blocks(self._of_group("answer", topic, group))

    def notebook(self, topic: WrittenQuestion, group: AnswerGroup) -> list[Block]:
        return self._blocks(self._of_group("notebook", topic, group))

    def names(self, topic: WrittenQuestion, group: AnswerGroup) -> list[str]:
        return msgspec.json.decode(self._of_group("names", topic, group), type=list[str])

    def changed(self, topic: WrittenQuestion, groups: Collection[str] | None = None) -> None:
        """The edits are all that a share keeps."""

    def catch_up(self) -> None:
        """A share has no feedback to rewrite."""


@contextmanager
def open_share(path: Path) -> Iterator[ShareStore]:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Give the path of a share, as it was sent.")
    # With SQLite's default journal, the one file is complete after every click.
    with _share_errors(path):
        db = sqlite3.connect(path, timeout=30, isolation_level=None)
    with closing(db):
        share = ShareStore(path, db)
        with share.current():
            pass
        yield share


@contextmanager
def _share_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, msgspec.DecodeError, zlib.error) as error:
        remedy = "It is damaged, or is not a share. Get a fresh copy."
        if isinstance(error, sqlite3.OperationalError):
            remedy = "Copy it to a folder where you may write, on a disk with room."
        raise UserError(f"Cannot use {path}: {error}. {remedy}") from error
