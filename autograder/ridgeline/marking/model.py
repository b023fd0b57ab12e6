"""What there is to mark. A group is one answer, with every student who gave it."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Literal

import msgspec

from ridgeline.gradebook.marking.log import MarkingLog, RubricChoice
from ridgeline.gradebook.marking.rubric import Rubric


class Earlier(msgspec.Struct, frozen=True):
    """The mark on the answer that a resubmission replaced."""

    points: float
    marker: str
    choice: RubricChoice = msgspec.field(name="verdict")  # as shares store it


class AnswerGroup(msgspec.Struct):
    id: str
    size: int
    blank: bool
    earlier: Earlier | None = None
    out_with: str = ""  # the marker whose share holds it


class WrittenQuestion(msgspec.Struct):
    """A written question, across the class."""

    name: str
    points: float
    prompt: str
    model_answer: str
    groups: dict[str, AnswerGroup] = msgspec.field(name="piles")  # as shares store it


class Picture(msgspec.Struct, frozen=True):
    media_type: Literal["image/png", "image/jpeg", "image/gif"]
    data: bytes
    name: str = ""  # where the text shows it, as `attachment:NAME`


class Block(msgspec.Struct, frozen=True):
    """A student's text, still to be made safe."""

    kind: Literal["answer", "plot", "earlier", "notice", "prose", "lesson", "code", "output"]
    text: str = ""
    pictures: tuple[Picture, ...] = ()


class MarkingStore(ABC):
    """Where answers come from and marks go: the gradebook, or a share."""

    db: sqlite3.Connection
    set_name: str
    title: str
    log: MarkingLog
    topics: dict[str, WrittenQuestion]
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

    def rubric(self, topic: WrittenQuestion) -> Rubric:
        return Rubric(self.log, topic.name, topic.points)

    def unmarked(self, topic: WrittenQuestion) -> list[AnswerGroup]:
        """Blank answers need no mark. Those in conflict do."""
        rubric = self.rubric(topic)
        choices = ((group, rubric.choice(group.id)) for group in topic.groups.values())
        return [
            group
            for group, choice in choices
            if rubric.score(choice).points is None
            if not (group.blank and choice and not choice.is_mark)
        ]

    @abstractmethod
    def _transaction(self, write: bool) -> AbstractContextManager[None]: ...

    @abstractmethod
    def _load(self) -> None:
        """Set `title`, `log` and `topics`."""

    @abstractmethod
    def answer(self, topic: WrittenQuestion, group: AnswerGroup) -> list[Block]:
        """Empty if it was not found."""

    @abstractmethod
    def notebook(self, topic: WrittenQuestion, group: AnswerGroup) -> list[Block]: ...

    @abstractmethod
    def names(self, topic: WrittenQuestion, group: AnswerGroup) -> list[str]: ...

    @abstractmethod
    def changed(self, topic: WrittenQuestion, groups: Collection[str] | None = None) -> None:
        """Called in the transaction that added edits which bear on these groups, or on all."""

    @abstractmethod
    def catch_up(self) -> None:
        """Do whatever is too slow for every click."""
