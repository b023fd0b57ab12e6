"""What there is to mark. An answer group is one answer, with every student who gave it."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Literal

import msgspec

from ridgeline.gradebook.database import Database
from ridgeline.gradebook.marking.log import MarkingLog, RubricChoice
from ridgeline.gradebook.marking.rubric import Rubric
from ridgeline.reports.picture import Picture


class Earlier(msgspec.Struct, frozen=True):
    """The mark on the answer that a resubmission replaced."""

    points: float
    marker: str
    choice: RubricChoice = msgspec.field(name="verdict")  # as shares store it


class Override(msgspec.Struct, frozen=True):
    """Points that staff gave one of the group's students, which count instead of a mark."""

    points: float
    of_total: bool
    author: str
    reason: str


class AnswerGroup(msgspec.Struct):
    id: str
    size: int
    blank: bool
    earlier: Earlier | None = None
    out_with: str = ""  # the marker whose share holds it
    overrides: tuple[Override, ...] = ()


class WrittenQuestion(msgspec.Struct):
    """A written question, across the class."""

    name: str
    points: float
    prompt: str
    model_answer: str
    groups: dict[str, AnswerGroup] = msgspec.field(name="piles")  # as shares store it


class Block(msgspec.Struct, frozen=True):
    """A student's text, still to be made safe."""

    kind: Literal["answer", "plot", "earlier", "notice", "prose", "lesson", "code", "output"]
    text: str = ""
    pictures: tuple[Picture, ...] = ()


class MarkingStore(ABC):
    """Where answers come from and marks go: the gradebook, or a share."""

    database: Database
    set_name: str
    title: str
    log: MarkingLog
    questions: dict[str, WrittenQuestion]
    _generation = ""  # new each time that it is read
    _version: int | None = None

    @contextmanager
    def current(self, *, write: bool = False) -> Iterator[None]:
        """A transaction that starts from whatever other commands have saved."""
        try:
            with self._transaction(write):
                fresh = self._version == self.database.value("PRAGMA data_version")
                fresh = fresh and self.log.is_whole()
                if fresh:
                    yield
            if not fresh:
                with self._transaction(True):
                    self._load()
                    self._version = self.database.value("PRAGMA data_version")
                    self._generation = secrets.token_hex(4)
                    yield
        except BaseException:
            self._version = None  # what is in memory may have been rolled back
            raise

    @property
    def stamp(self) -> str:
        """Changes whenever there is something new to show."""
        return f"{self._generation}-{len(self.log.edits)}"

    def rubric(self, question: WrittenQuestion) -> Rubric:
        return Rubric(self.log, question.name, question.points)

    def unmarked(
        self, question: WrittenQuestion, among: Iterable[str] | None = None
    ) -> list[AnswerGroup]:
        """Blank answers need no mark. Those that are held do."""
        rubric, groups = self.rubric(question), question.groups
        ids = groups if among is None else among
        standing = ((groups[id], rubric.standing(id)) for id in ids if id in groups)
        return [
            group
            for group, version in standing
            if version.points is None and (version.hold or not group.blank)
        ]

    def rubric_is_behind(self, question: WrittenQuestion) -> bool:
        """Whether the set's author has a change that the log has yet to take in."""
        return False

    @abstractmethod
    def _transaction(self, write: bool) -> AbstractContextManager[None]: ...

    @abstractmethod
    def _load(self) -> None:
        """Set `title`, `log` and `questions`."""

    @abstractmethod
    def answer(self, question: WrittenQuestion, group: AnswerGroup) -> list[Block]:
        """Empty if it was not found."""

    @abstractmethod
    def notebook(self, question: WrittenQuestion, group: AnswerGroup) -> list[Block]: ...

    @abstractmethod
    def names(self, question: WrittenQuestion, group: AnswerGroup) -> list[str]: ...

    def catch_up(self) -> None:  # noqa: B027
        """Do whatever is too slow for every click."""
