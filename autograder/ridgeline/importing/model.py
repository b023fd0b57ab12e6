"""An assignment as cells, whichever tool it was written for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from ridgeline.common.errors import UserError
from ridgeline.course.sections import BEGIN, END

TO_WRITE = "# YOUR CODE HERE"
ENDLESS = "runs out of time"


class Kind(Enum):
    TEXT = auto()
    CODE = auto()
    ANSWER = auto()  # code that the student writes
    TEST = auto()
    WRITTEN = auto()
    TASK = auto()  # a marker judges work that may be anywhere


@dataclass(eq=False)
class Cell:
    kind: Kind
    number: int  # in the notebook, from 1
    shown: str  # all that students may see of it
    source: str = ""  # the code that staff run, with its solution marked; or a model answer
    name: str = ""
    points: float = 0  # a test's, or a marker's
    hidden: bool = False
    problem: str = ""  # why it is not carried as it was
    raises: bool = False  # it does so in the blank notebook, or in the solved one
    alone: bool = False  # its solution cannot be copied, to stand in for a wrong helper
    unread: bool = False  # its value cannot reach a test, such as one that is too large


@dataclass
class Assignment:
    cells: list[Cell]
    tests_share_names: bool  # whether what a test defines is there for later cells
    listed: list[str] = field(default_factory=list)  # files and folders that students get
    private: list[str] = field(default_factory=list)  # those that they must not get
    modules: dict[str, str] = field(default_factory=dict)  # the code of those that students get
    notes: list[str] = field(default_factory=list)


def with_regions(
    source: str, begin: str, end: str, number: int, change: Callable[[str, list[str]], list[str]]
) -> str:
    """`change` gets the first line and the inside of each region, and gives what replaces it."""
    kept: list[str] = []
    region: list[str] = []
    for line in source.split("\n"):
        if begin in line and region:
            raise UserError(f"Cell {number} has {begin} twice with no {end}. Mend that cell.")
        if end in line and not region:
            raise UserError(f"Cell {number} has {end} with no {begin}. Mend that cell.")
        if end in line:
            kept, region = kept + change(region[0], region[1:]), []
        else:
            (region if region or begin in line else kept).append(line)
    if region:
        raise UserError(f"Cell {number} has {begin} with no {end}. Mend that cell.")
    return "\n".join(kept)


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def marked(first: str, inside: list[str]) -> list[str]:
    """A region of a solution, between our own delimiters."""
    return [indent_of(first) + BEGIN, *inside, indent_of(first) + END]
