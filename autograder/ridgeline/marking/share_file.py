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
from ridgeline.gradebook.marking.log import Item, Ledger
from ridgeline.marking.model import Block, Pile, Source, Topic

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
    topics: list[Topic]


def pack_share(source: Source, marker: str, topics: list[Topic], *, names: bool) -> bytes:
    """The file for `topics`, each of which has only this marker's piles."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"PRAGMA application_id = {_APPLICATION}")
        db.execute(f"PRAGMA user_version = {FORMAT}")
        for table in _TABLES:
            db.execute(table)
        cover = _Cover(source.set_name, source.title, marker, topics)
        db.execute("INSERT INTO cover VALUES (?)", (msgspec.json.encode(cover),))
        piles = {topic.name: topic.piles for topic in topics}
        Ledger(db, source.set_name).add(
            each
            for each in source.ledger.entries.values()
            if each.question in piles
            if isinstance(each.value, Item) or each.subject in piles[each.question]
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
            for pile in topic.piles.values():
                blocks = keep(source.answer(topic, pile)), keep(source.notebook(topic, pile))
                who = msgspec.json.encode(source.names(topic, pile) if names else [])
                query = "INSERT INTO piles VALUES (?, ?, ?, ?, ?)"
                db.execute(query, (topic.name, pile.id, *blocks, who))
        db.commit()
        return db.serialize()


class Share(Source):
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
        self.ledger = Ledger(self.db, cover.set_name)
        self.topics = {
            topic.name: replace(
                topic, piles={id: replace(pile, out_with="") for id, pile in topic.piles.items()}
            )
            for topic in cover.topics
        }

    def _value(self, query: str, *arguments: object) -> Any:
        return self.db.execute(query, arguments).fetchone()[0]

    def _of_pile(self, column: str, topic: Topic, pile: Pile) -> bytes:
        query = f"SELECT {column} FROM piles WHERE question = ? AND pile = ?"
        return self._value(query, topic.name, pile.id)

    def _blocks(self, digests: bytes) -> list[Block]:
        query = "SELECT data FROM blocks WHERE digest = ?"
        return [
            msgspec.msgpack.decode(zlib.decompress(self._value(query, digest)), type=Block)
            for digest in msgspec.msgpack.decode(digests, type=list[bytes])
        ]

    def answer(self, topic: Topic, pile: Pile) -> list[Block]:
        return self._blocks(self._of_pile("answer", topic, pile))

    def notebook(self, topic: Topic, pile: Pile) -> list[Block]:
        return self._blocks(self._of_pile("notebook", topic, pile))

    def names(self, topic: Topic, pile: Pile) -> list[str]:
        return msgspec.json.decode(self._of_pile("names", topic, pile), type=list[str])

    def changed(self, topic: Topic, piles: Collection[str] | None = None) -> None:
        """The entries are all that a share keeps."""

    def catch_up(self) -> None:
        """A share has no feedback to rewrite."""


@contextmanager
def open_share(path: Path) -> Iterator[Share]:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Give the path of a share, as it was sent.")
    # With SQLite's default journal, the one file is complete after every click.
    with _share_errors(path):
        db = sqlite3.connect(path, timeout=30, isolation_level=None)
    with closing(db):
        share = Share(path, db)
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
