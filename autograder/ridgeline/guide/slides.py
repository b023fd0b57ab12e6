"""Deals a lesson's points into slides."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from ridgeline.guide.outline import Kind, Point

# An estimate is enough: the page fits the size of the type to each slide.
_LINES = 12
_LINE_CHARACTERS = 72
_FORMULA_LINES = 2.4
_LATEX_MARKS = re.compile(r"\\[A-Za-z]+|[$*{}_^`]")


@dataclass
class Slide:
    number: int
    section: str
    subsection: str
    points: list[Point] = field(default_factory=list)


def slides(points: Iterable[Point]) -> list[Slide]:
    """They follow the title slide. A heading with nothing under it has no slide."""
    made: list[Slide] = []
    section = subsection = ""
    room = 0.0
    for point in points:
        if point.kind is Kind.SECTION:
            section, subsection, room = point.text, "", 0
        elif point.kind is Kind.SUBSECTION:
            subsection, room = point.text, 0
        else:
            # A formula with no words of its own belongs with the definition before it.
            follows = point.text.startswith("$$") and room > 0
            if _lines(point) > room and not follows:
                made.append(Slide(len(made) + 2, section, subsection))
                room = _LINES
            made[-1].points.append(point)
            room -= _lines(point)
    return made


def _lines(point: Point) -> float:
    if point.kind is Kind.FIGURE:
        return _LINES
    if point.kind is Kind.TAKE_AWAY:  # they belong on one slide
        return 1
    return 0.6 + sum(
        _FORMULA_LINES
        if part.startswith("$$")
        else math.ceil(len(_LATEX_MARKS.sub("", part)) / _LINE_CHARACTERS)
        for part in point.text.split("\n\n")
    )
