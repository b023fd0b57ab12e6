"""A share: one SQLite file with all that another marker needs, which also takes their marks.

It holds no test, no reference code and, unless asked for, no name.
"""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.gradebook.database import Database
from ridgeline.gradebook.marking.log import MarkingLog, RubricItem
from ridgeline.marking.model import AnswerGroup, Block, MarkingStore, WrittenQuestion

FORMAT = 2  # 1 has the same tables, and edits that do not say their format
SUFFIX = ".marking"
_APPLICATION = 0x5249444D  # "RIDM"


_SCHEMA = """
CREATE TABLE marking_entries (
    set_name TEXT NOT NULL, id TEXT NOT NULL, entry BLOB NOT NULL, UNIQUE (set_name, id));
CREATE TABLE cover (data BLOB NOT NULL);
CREATE TABLE piles (
    question TEXT, pile TEXT, answer BLOB, notebook BLOB, names BLOB, PRIMARY KEY (question, pile));
CREATE TABLE blocks (digest BLOB PRIMARY KEY, data BLOB NOT NULL);
"""


class _Cover(msgspec.Struct):
    set_name: str
    title: str
    marker: str
    questions: list[WrittenQuestion] = msgspec.field(name="topics")


def start_share(
    share: Database, store: MarkingStore, marker: str, questions: list[WrittenQuestion]
) -> None:
    """All but the answers. Each of `questions` has only this marker's answer groups."""
    share.run_script(f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT}")
    share.run_script(_SCHEMA)
    cover = _Cover(store.set_name, store.title, marker, questions)
    share.insert("cover", data=msgspec.json.encode(cover))
    groups = {each.name: each.groups for each in questions}
    MarkingLog(share, store.set_name).add(
        each
        for each in store.log.edits.values()
        if each.question in groups
        if isinstance(each.value, RubricItem) or each.subject in groups[each.question]
    )


class ShareStore(MarkingStore):
    marker: str

    def __init__(self, path: Path) -> None:
        self.path, self.database = path, Database(path)

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[None]:
        with _share_errors(self.path), self.database.transaction(write=write):
            yield

    def _load(self) -> None:
        if self.database.value("PRAGMA user_version") > FORMAT:
            raise UserError(f"{self.path} was written by a newer Ridgeline. Upgrade Ridgeline.")
        cover = msgspec.json.decode(self.database.value("SELECT data FROM cover"), type=_Cover)
        self.set_name, self.title, self.marker = cover.set_name, cover.title, cover.marker
        self.log = MarkingLog(self.database, cover.set_name)
        self.questions = {
            question.name: replace(
                question,
                groups={id: replace(group, out_with="") for id, group in question.groups.items()},
            )
            for question in cover.questions
        }

    def take_rubric(self, source: MarkingStore) -> int:
        """Take in the rubric edits that `source` has and this file lacks. Gives their number."""
        if source.set_name != self.set_name:
            raise UserError(
                f"That rubric is of {source.set_name}, and {self.path} is a share of "
                f"{self.set_name}. Ask for the rubric of {self.set_name}."
            )
        with self.current(write=True):
            names = self.questions.keys() & source.questions.keys()
            for name in names:
                if source.log.revision(name) > self.log.revision(name):
                    groups = self.questions[name].groups
                    self.questions[name] = replace(source.questions[name], groups=groups)
            edits = (each for each in source.log.edits.values() if each.question in names)
            if added := self.log.add(e for e in edits if isinstance(e.value, RubricItem)):
                cover = _Cover(self.set_name, self.title, self.marker, [*self.questions.values()])
                self.database.db.execute("UPDATE cover SET data = ?", [msgspec.json.encode(cover)])
        return len(added)

    def _of_group(self, column: str, question: WrittenQuestion, group: AnswerGroup) -> bytes:
        query = f"SELECT {column} FROM piles WHERE question = ? AND pile = ?"
        return self.database.value(query, question.name, group.id)

    def _blocks(self, digests: bytes) -> list[Block]:
        query = "SELECT data FROM blocks WHERE digest = ?"
        return [
            msgspec.msgpack.decode(zlib.decompress(self.database.value(query, digest)), type=Block)
            for digest in msgspec.msgpack.decode(digests, type=list[bytes])
        ]

    def answer(self, question: WrittenQuestion, group: AnswerGroup) -> list[Block]:
        return self._blocks(self._of_group("answer", question, group))

    def notebook(self, question: WrittenQuestion, group: AnswerGroup) -> list[Block]:
        return self._blocks(self._of_group("notebook", question, group))

    def names(self, question: WrittenQuestion, group: AnswerGroup) -> list[str]:
        return msgspec.json.decode(self._of_group("names", question, group), type=list[str])


@contextmanager
def open_share(path: Path) -> Iterator[ShareStore]:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Give the path of a share, as it was sent.")
    # With SQLite's default journal, the one file is complete after every click.
    with _share_errors(path):
        share = ShareStore(path)
    with closing(share.database.db):
        with _share_errors(path):  # before any lock, since it may be our own open gradebook
            if share.database.value("PRAGMA application_id") != _APPLICATION:
                raise UserError(
                    f"{path} is not a share. Give a file that `ridgeline share-marking` wrote."
                )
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
