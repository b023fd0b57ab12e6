"""Reads out of a lesson what the guide shows: its opening, definitions, formulas and figures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import pairwise, takewhile

from markdown_it.tree import SyntaxTreeNode
from nbformat import NotebookNode

from ridgeline.guide.markup import MARKDOWN, data_address
from ridgeline.release.lesson_run import figures

_TAKE_AWAY = "what to take away"
_VERBATIM = re.compile(r"`[^`]*`|\$[^$]*\$")
_SENTENCE_END = re.compile(r"""(?<!\b[A-Z])[.?!][)"*]* (?=[^a-z])""")
_BOLD = re.compile(r"\*\*(.+?)\*\*")
# A sentence that starts so leans on the one before it.
_LEANING = re.compile(r"(?:It|Its|They|Their|Th(?:is|at|ese|ose|en)|So|But|And|Here|Both)\b")


class Kind(StrEnum):
    SECTION = auto()
    SUBSECTION = auto()
    DEFINITION = auto()
    FORMULA = auto()
    FIGURE = auto()
    TAKE_AWAY = auto()


@dataclass(frozen=True)
class Point:
    kind: Kind
    text: str  # Markdown

    @property
    def terms(self) -> list[str]:
        bold = _BOLD.finditer(_masked(self.text)) if self.kind is Kind.DEFINITION else ()
        return [self.text[slice(*each.span(1))] for each in bold]


def opening(notebook: NotebookNode) -> str:
    """The Markdown between the title and the first section or code cell."""
    cells = takewhile(lambda cell: cell.metadata.ridgeline.role == "lesson", notebook.cells)
    text = "\n\n".join(cell.source for cell in cells)
    return re.split(r"(?m)^## ", re.sub(r"(?m)^# .*", "", text, count=1))[0].strip()


def aims(opening: str) -> list[str]:
    """The items of the opening's first list."""
    lists = [block for block in _blocks(opening) if block.type.endswith("_list")]
    return [_words(item) for each in lists[:1] for item in each.children]


def time_needed(opening: str) -> str:
    """The first clause of the paragraph that starts with "*Time:*"."""
    found = re.search(r"(?m)^\*Time:\*\s*(.+?)(?:[.,;:](?:\s|$)|\n\n|\Z)", opening, re.DOTALL)
    return found[1][0].upper() + found[1][1:] if found else ""


def points(notebook: NotebookNode) -> Iterator[Point]:
    """In the order of a lesson that has been run."""
    closing = False
    for cell in notebook.cells:
        if cell.metadata.ridgeline.role != "lesson":
            continue
        for png in figures(cell.get("outputs", [])):
            yield Point(Kind.FIGURE, f"![A figure from the lesson]({data_address(png)})")
        blocks = _blocks(cell.source) if cell.cell_type == "markdown" else []
        for index, block in enumerate(blocks):
            if block.type == "heading" and block.tag in ("h2", "h3"):
                closing = _words(block).casefold() == _TAKE_AWAY
                yield Point(Kind.SECTION if block.tag == "h2" else Kind.SUBSECTION, _words(block))
            elif closing and block.type.endswith("_list"):
                yield from (Point(Kind.TAKE_AWAY, _words(item)) for item in block.children)
            elif _is_formula(block):
                yield from _formula_points(blocks, index)
            else:
                yield from _prose_points(blocks, index)


def _prose_points(blocks: list[SyntaxTreeNode], index: int) -> Iterator[Point]:
    """Its definitions and images, but not a definition that runs on into a formula."""
    for paragraph in (each for each in blocks[index].walk() if each.type == "paragraph"):
        sentences = _sentences(paragraph)
        if _runs_on(sentences) and any(map(_is_formula, blocks[index + 1 : index + 2])):
            sentences.pop()
        yield from (Point(Kind.DEFINITION, each) for each in sentences if _defines(each))
        for image in (each for each in paragraph.walk() if each.type == "image"):
            yield Point(Kind.FIGURE, f"![{image.content}]({image.attrs['src']})")


def _formula_points(blocks: list[SyntaxTreeNode], index: int) -> Iterator[Point]:
    """A formula, with the words that lead up to it and those that finish its sentence."""
    before, after = _sentences_at(blocks, index - 1), _sentences_at(blocks, index + 1)
    if index > 1 and _is_formula(blocks[index - 2]) and _continues(before):
        before.pop(0)  # it finishes the last formula's sentence
    lead = before[-1:]
    defining = _runs_on(lead) and _defines(lead[0])
    for sentence in reversed(before[:-1]):
        if _defines(sentence) or _defines(lead[0]) or not _leans(lead[0]):
            break
        lead.insert(0, sentence)
    if lead and _defines(lead[0]) and not defining:
        lead = []  # it is a point of its own
    ending = after[:1] if _continues(after) else []
    parts = [" ".join(lead), f"$${blocks[index].content.strip()}$$", *ending]
    yield Point(Kind.DEFINITION if defining else Kind.FORMULA, "\n\n".join(filter(None, parts)))


def _blocks(text: str) -> list[SyntaxTreeNode]:
    return SyntaxTreeNode(MARKDOWN.parse(text)).children


def _is_formula(block: SyntaxTreeNode) -> bool:
    return block.type in ("math_block", "amsmath")


def _words(block: SyntaxTreeNode) -> str:
    inline = (each.content for each in block.walk() if each.type == "inline")
    return " ".join(" ".join(inline).split())


def _sentences_at(blocks: list[SyntaxTreeNode], index: int) -> list[str]:
    found = 0 <= index < len(blocks) and blocks[index].type == "paragraph"
    return _sentences(blocks[index]) if found else []


def _sentences(paragraph: SyntaxTreeNode) -> list[str]:
    text = _words(paragraph)
    cuts = [0, *(each.end() for each in _SENTENCE_END.finditer(_masked(text))), len(text)]
    return [text[start:end].strip() for start, end in pairwise(cuts)]


def _masked(text: str) -> str:
    """With code and mathematics blotted out, since their stars and stops are not prose."""
    return _VERBATIM.sub(lambda found: "#" * len(found[0]), text)


def _defines(sentence: str) -> bool:
    return bool(_BOLD.search(_masked(sentence)))


def _runs_on(sentences: list[str]) -> bool:
    return bool(sentences) and not sentences[-1].rstrip(')"*').endswith((".", "?", "!"))


def _continues(sentences: list[str]) -> bool:
    return bool(sentences) and sentences[0][:1].islower()


def _leans(sentence: str) -> bool:
    return bool(_LEANING.match(sentence)) or len(sentence.split()) < 8
