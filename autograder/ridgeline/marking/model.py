"""What there is to mark. A pile is one answer, with every student who gave it."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Literal

import msgspec

from ridgeline.gradebook.marking.log import Ledger, Verdict
from ridgeline.gradebook.marking.rubric import Rubric


class Earlier(msgspec.Struct, frozen=True):
    """The mark on the answer that a resubmission replaced."""

    points: float
    marker: str
    verdict: Verdict


class Pile(msgspec.Struct):
    id: str
    size: int
    blank: bool
    earlier: Earlier | None = None
    out_with: str = ""  # the marker whose share holds it


class Topic(msgspec.Struct):
    """A written question, across the class."""

    name: str
    points: float
    prompt: str
    model_answer: str
    piles: dict[str, Pile]


class Picture(msgspec.Struct, frozen=True):
    media_type: Literal["image/png", "image/jpeg", "image/gif"]
    data: bytes
    name: str = ""  # where the text shows it, as `attachment:NAME`


class Block(msgspec.Struct, frozen=True):
    """A student's text, still to be made safe."""

    kind: Literal["answer", "plot", "earlier", "notice", "prose", "lesson", "code", "output"]
    text: str = ""
    pictures: tuple[Picture, ...] = ()


class Source(ABC):
    """Where answers come from and marks go: the gradebook, or a share."""

    db: sqlite3.Connection
    set_name: str
    title: str
    ledger: Ledger
    topics: dict[str, Topic]
    generation = 0  # counts the times that it was read
    _version: int | None = None

    @contextmanager
    def current(self, *, write: bool = False) -> Iterator[None]:
        """A transaction that starts from whatever other commands have saved."""
        try:
            with self._transaction(write):
                fresh = self._version == self._data_version()
                if fresh:
                    yield
            if not fresh:
                with self._transaction(True):
                    self._load()
                    self._version, self.generation = self._data_version(), self.generation + 1
                    yield
        except BaseException:
            self._version = None  # what is in memory may have been rolled back
            raise

    def _data_version(self) -> int:
        return self.db.execute("PRAGMA data_version").fetchone()[0]

    def rubric(self, topic: Topic) -> Rubric:
        return Rubric(self.ledger, topic.name, topic.points)

    def unmarked(self, topic: Topic) -> list[Pile]:
        """Blank answers need no mark. Those in conflict do."""
        rubric = self.rubric(topic)
        verdicts = ((pile, rubric.verdict(pile.id)) for pile in topic.piles.values())
        return [
            pile
            for pile, verdict in verdicts
            if rubric.score(verdict).points is None
            if not (pile.blank and verdict and not verdict.is_mark)
        ]

    @abstractmethod
    def _transaction(self, write: bool) -> AbstractContextManager[None]: ...

    @abstractmethod
    def _load(self) -> None:
        """Set `title`, `ledger` and `topics`."""

    @abstractmethod
    def answer(self, topic: Topic, pile: Pile) -> list[Block]:
        """Empty if it was not found."""

    @abstractmethod
    def notebook(self, topic: Topic, pile: Pile) -> list[Block]: ...

    @abstractmethod
    def names(self, topic: Topic, pile: Pile) -> list[str]: ...

    @abstractmethod
    def changed(self, topic: Topic, piles: Collection[str] | None = None) -> None:
        """Called in the transaction that added entries which bear on these piles, or on all."""

    @abstractmethod
    def catch_up(self) -> None:
        """Do whatever is too slow for every click."""
