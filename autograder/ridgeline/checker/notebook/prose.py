"""Tells a student's own prose from the lesson's, which may be that of an earlier release."""

import ast
import hashlib
import re
import warnings
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ..exam.model import Exam
from .read import Cell, as_table

_MOST_COMPARED_LINES = 3000
_MOST_REWORDINGS = 2  # with more, the lesson was rewritten, and may have lost whole passages

# What a release adds to a lesson, from its first words to its last.
_HAND_IN = "## Hand it in"
_ADDED = re.compile(
    rf"(?s)## How to work\n.{{,900}}?double-click it\.|{_HAND_IN}\n.{{,900}}?` in a cell\."
    r"|The questions of the set .{,300}?`pytest`\.|If you are stuck, there are hints in \S+"
    r"|<details>\W{1,6}summary>Hint 1 of .{,9000}?</details>(?:\W{1,6}/details>)*"
    r"|### Question `\w+` \(.{,2000}?(?=\n\w+ =|\Z)"
    r"|# Question `\w+` \([^\n]*(?:\n#[^\n]*)*"
)
_RESUMES = re.compile(r"(?m)^(?:# )?(?:---|##)|\Z")
_SENTENCE = re.compile(r"(?:[^\W\d_]{1,30}[,.;:]? ){4}[^\W\d_]|[^\x00-\x7f]{8}")


class Passage(NamedTuple):
    """A cell, or a part of one, that lies in no answer."""

    cell: Cell
    text: str
    after_end_mark: bool


class _Line(NamedTuple):
    text: str
    own: bool  # it stands where no release puts anything


def cell_id(key: str, count: int = 1) -> str:
    """The id that a release gives to the `count`th cell with this role and text."""
    return hashlib.sha256(f"{count} {key}".encode(errors="replace")).hexdigest()[:12]


def is_as_released(cell: Cell, deleted: str = "") -> bool:
    """A lesson's cell has the digest of its text for an id. Colab moves that to the metadata."""
    ids = cell.raw.get("id"), as_table(cell.raw.get("metadata")).get("id")
    text = deleted + cell.source.strip()
    return any(ids) and any(cell_id(f"{role} {text}") in ids for role in ("lesson", "guide"))


def is_in_lesson(text: str, exam: Exam) -> bool:
    lines = set(map(_words, text.split("\n"))) - {""}
    return bool(lines) and lines <= _lesson_lines(exam.lesson)


def own_prose(passages: Sequence[Passage], exam: Exam) -> str:
    released = [is_as_released(each.cell) for each in passages]
    lines = list(_prose_lines(passages, released))
    known = _lesson_lines(exam.lesson)
    own = {index for index, line in enumerate(lines) if _words(line.text) not in known}
    if own and not any(released) and any(_HAND_IN in each.text for each in passages):
        added = _added_lines(lines, exam.lesson)
        own = {index for index in own if lines[index].own or index in added}
    return "\n".join(lines[index].text for index in sorted(own))


def _prose_lines(passages: Sequence[Passage], released: Sequence[bool]) -> Iterator[_Line]:
    tagged = [bool(each.cell.tag) for each in passages]
    has_tags, ended = any(tagged), False
    for (cell, text, after_end_mark), is_released, has_tag in zip(passages, released, tagged):
        resumes = _RESUMES.search(text) if after_end_mark else None
        start = resumes.start() if resumes else 0
        lesson, hand_in, rest = text[start:].partition(_HAND_IN)
        parts = (text[:start], True), (lesson, ended or has_tags > has_tag), (hand_in + rest, True)
        ended = ended or bool(hand_in)
        for part, own in () if is_released else parts:
            part = _ADDED.sub("", part)
            found = _sentences(part) if cell.kind == "code" else part.split("\n")
            yield from (_Line(line, own) for line in found if _words(line))


def _sentences(code: str) -> Iterator[str]:
    """Sentences in comments or strings, but for those that are indented or head some code."""
    lines = code.split("\n")
    blocks = [list(block) for _, block in groupby(lines, lambda line: line.startswith("#"))]
    for block, below in zip(blocks, [*blocks[1:], [""]]):
        if not (block[0].startswith("#") and below[0].strip()):
            texts = (line.strip("#\"' ") for line in block if not line[:1].isspace())
            yield from (text for text in texts if _SENTENCE.search(text) and not _is_code(text))


def _is_code(line: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(f"{line} pass" if line.endswith(":") else line)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return line.isascii()


def _added_lines(lines: Sequence[_Line], lesson: str) -> set[int]:
    """With no ids to go by: the lines that are added to today's lesson, and reword none of it."""
    prose = re.sub(r"(?ms)^```python.*?^```", "", lesson)
    ours = [words for line in prose.split("\n") if (words := _words(line))]
    theirs = [_words(line.text) for line in lines[:_MOST_COMPARED_LINES]]
    edits = SequenceMatcher(None, ours, theirs).get_opcodes()
    if not ours or sum(edit[0] == "replace" for edit in edits) > _MOST_REWORDINGS:
        return set()
    return {i for kind, _, _, start, end in edits if kind == "insert" for i in range(start, end)}


@lru_cache(8)
def _lesson_lines(lesson: str) -> frozenset[str]:
    return frozenset(map(_words, lesson.split("\n")))


def _words(line: str) -> str:
    return " ".join(re.findall(r"\w+", line))
