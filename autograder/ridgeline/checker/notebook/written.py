"""Finds the written answers in a notebook or a script.

A question starts at its heading and ends at a hidden comment, and all that a student puts between
the two is the answer. Both marks are text, so they outlive cell metadata and exports.
An answer is blank only if the student has no prose of their own outside the marks either.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from ...common.text import counted
from ..exam.model import Exam, Written
from .prose import Passage, is_as_released, is_in_lesson, own_prose
from .read import TEXT_DOCUMENTS, Cell, Notebook, script_text
from .saved_outputs import (
    MOST_IMAGES,
    Image,
    attachments,
    printed_text,
    saved_plots,
    take_pasted_images,
)

PLACEHOLDER = "Replace this line with your answer."
READS_CODE = "A marker also reads your code for this. There is no need to copy it here."
_NBGRADER_STUB = "YOUR ANSWER HERE"
MOST_CHARACTERS = 20_000
_MOST_CELLS = 40  # in one answer
_MOST_CELLS_TO_PLOT = 6

_GAP = r"[^\w\n]{0,12}"
_LABEL_END = r"\b(?:[`*:]{0,6} ?\([\d.]{1,8} points?\))?[`*:]{0,6}"
_PLACEHOLDER = re.compile(rf"([*_]?){re.escape(PLACEHOLDER[:-1])}\.?\1")
_SCRIPT_SYNTAX = re.compile(r"(?m)^# ?%%.*|^# In\[.*|^#(?: |$)|^r?(?:\"{3}|'{3})|(?:\"{3}|'{3})$")
# With no end mark to go by, these show that the lesson has resumed.
_LESSON = re.compile(r"(?m)^(?:(?:# |\"{3})?(?:## |### Question)|if ready\(|check\(|def \w)")
_HEADING = re.compile(r'(?m)^(?:# |"{3})?#{3,} .*')


def heading(question: Written) -> str:
    return f"Written question `{question.name}` ({counted(question.points, 'point')})"


def answer_label(name: str) -> str:
    return f"Your answer to `{name}`:"


def end_mark(name: str) -> str:
    return f"<!-- end of answer: {name} -->"


@dataclass(frozen=True)
class WrittenAnswer:
    text: str  # Markdown, and a student's: make it safe before showing it
    images: tuple[Image, ...]
    found: bool
    digest: str  # equal for equal answers; of the whole notebook when none was found
    elsewhere: bool = False  # not found, and `text` is the student's prose from outside the marks

    @property
    def given(self) -> bool:
        return self.found and not self.blank

    @property
    def blank(self) -> bool:
        """Found, and empty. One that was not found may be anywhere in the notebook."""
        return self.found and not self.text and not any(each.in_answer for each in self.images)


@dataclass(slots=True)
class _Piece:
    """A cell, or the part of one that follows a mark."""

    cell: Cell
    text: str
    starts: str = ""  # the question whose heading or label came just before
    ends: str = ""


def find_written(notebook: Notebook, exam: Exam) -> dict[str, WrittenAnswer]:
    if not exam.written:
        return {}
    answers, passages = _between_marks(notebook, exam)
    if all(each.given for each in answers.values()):
        return answers
    beside = []
    for other in notebook.others.values():
        theirs, outside = _between_marks(other, exam)
        given = {
            n: each for n, each in theirs.items() if each.given and each.text != _NBGRADER_STUB
        }
        answers |= {name: each for name, each in given.items() if not answers[name].given}
        beside.append(own_prose(outside, exam))
    beside += [document_text(path, data) for path, data in notebook.documents.items()]
    beside = list(filter(None, beside))
    images = [image for each in passages for image in attachments(each.cell)]
    text = "\n\n".join(dict.fromkeys(filter(None, [own_prose(passages, exam), *beside])))
    text = take_pasted_images(text, images)
    for name, answer in answers.items():
        if answer.blank and text:
            shown, digest = tuple(images[:MOST_IMAGES]), _digest(f"elsewhere: {text}", images)
            answers[name] = WrittenAnswer(_cut_short(text), shown, False, digest, elsewhere=True)
        elif not answer.found and beside:
            answers[name] = replace(answer, digest=_digest("".join([answer.digest, *beside]), []))
    return answers


def document_text(path: str, data: bytes) -> str:
    """Of a document that is not text, `data` is its size, which tells two of them apart."""
    if path.lower().endswith(TEXT_DOCUMENTS):
        return script_text(data).strip()
    return f"*Also handed in: `{path}` ({script_text(data[:30])}). Open it from the download.*"


def _between_marks(
    notebook: Notebook, exam: Exam
) -> tuple[dict[str, WrittenAnswer], list[Passage]]:
    """Each answer, and all that lies in none."""
    cells = notebook.cells
    if cells and not cells[0].number:  # a script's blocks may cut through an answer
        cells = [replace(cells[0], source="\n".join(cell.source for cell in cells))]
    names = tuple(exam.written)
    pieces = [piece for cell in cells for piece in _cut(cell, names)]
    outside = [piece.text for piece in pieces]
    answers = {
        name: _answer(each, pieces, cells, exam, outside) for name, each in exam.written.items()
    }
    return answers, [
        Passage(piece.cell, text, bool(piece.ends))
        for piece, text in zip(pieces, outside)
        if piece.cell.number not in notebook.also_code
    ]


def _cut(cell: Cell, names: tuple[str, ...]) -> Iterator[_Piece]:
    tag = cell.tag
    tagged = tag.get("role") in ("prompt", "answer") and tag.get("question") in names
    position, starts, ends = 0, tag["question"] if tagged else "", ""
    for mark in _marks(cell.source, names):
        if position or mark.start():
            yield _Piece(cell, cell.source[position : mark.start()], starts, ends)
        position, starts, ends = mark.end(), mark[1] or "", mark[2] or ""
    yield _Piece(cell, cell.source[position:], starts, ends)


@lru_cache(maxsize=256)  # most cells are the lesson's, and the same for every student
def _marks(text: str, names: tuple[str, ...]) -> list[re.Match[str]]:
    if not any(name in text for name in names):
        return []
    either = "|".join(names)
    marks = (
        rf"(?m)^{_GAP}(?i:written question|(?:your |my )?answer (?:to|for)){_GAP}({either})"
        rf"{_LABEL_END}|<!-- end of answer: ({either}) -->"
    )
    return list(re.finditer(marks, text))


def _answer(
    question: Written, pieces: list[_Piece], cells: list[Cell], exam: Exam, outside: list[str]
) -> WrittenAnswer:
    """`outside` has each piece's text, and loses what belongs to this answer."""
    if not any(piece.starts == question.name for piece in pieces):
        pieces = [_retyped(piece, question) for piece in pieces]
    starts = [i for i, piece in enumerate(pieces) if piece.starts == question.name]
    if not starts:
        return _not_found(cells)
    whole, own = [], []
    for start in starts[:_MOST_CELLS]:
        region, closed = _region(pieces, start)
        whole += region
        for index, piece in enumerate(region if closed else _before_lesson(region, exam), start):
            own.append(piece)
            outside[index] = pieces[index].text[len(piece.text) :]
    # Marks are stored under the digest of the whole region, so no lesson's text can move it.
    text, images = _contents(whole, question)
    digest = _digest(text, images)
    if own != whole:
        text, images = _contents(own, question)
    if question.prompt.endswith(READS_CODE):
        code = _code_above(pieces[: starts[0]], exam)
        if not (code or text or images):  # it may be anywhere, so it is never taken for blank
            return _not_found(cells)
        text = f"{code}\n\n{text}".strip()
        digest = _digest(digest + code.encode(errors="replace").hex(), [])  # indentation counts
    images += _plot_above(pieces[max(starts[0] - _MOST_CELLS_TO_PLOT, 0) : starts[0]])
    return WrittenAnswer(_cut_short(text), tuple(images), True, digest)


def _not_found(cells: list[Cell]) -> WrittenAnswer:
    return WrittenAnswer("", (), False, _digest("\n".join(cell.source for cell in cells), []))


def _code_above(pieces: list[_Piece], exam: Exam) -> str:
    """What the student wrote in the code cells since the last text of the lesson's."""
    stubs = {each.stub.strip() for each in exam.code.values()}
    found = []
    for piece in reversed(pieces[-_MOST_CELLS:]):
        cell, code = piece.cell, piece.text.strip()
        released = is_as_released(cell) or is_in_lesson(code, exam)
        if cell.kind == "code" and code and not (released or code in stubs or _is_ours(cell)):
            found.append(f"````python\n{code}\n````{printed_text(cell)}")
        if piece.starts or piece.ends or (released and cell.kind != "code"):
            break
    return "\n\n".join(reversed(found))


def _is_ours(cell: Cell) -> bool:
    """A check, or the cell for Colab."""
    return bool(re.fullmatch(r'check\("?\w+"?\)', cell.source)) or cell.tag.get("role") == "setup"


def _contents(pieces: list[_Piece], question: Written) -> tuple[str, list[Image]]:
    texts: list[str] = []
    images: list[Image] = []
    for piece in pieces:
        text = _PLACEHOLDER.sub("", _without_prompt(_as_prose(piece), question.prompt)).strip()
        if text:
            images += attachments(piece.cell) + saved_plots(piece.cell)
            texts.append(take_pasted_images(text, images))
    # A duplicated cell counts once.
    return "\n\n".join(dict.fromkeys(texts)), list(dict.fromkeys(images))[:MOST_IMAGES]


def _cut_short(text: str) -> str:
    if len(text) <= MOST_CHARACTERS:
        return text
    return text[:MOST_CHARACTERS] + "\n\n*(Cut short here. The notebook has the rest.)*"


def _retyped(piece: _Piece, question: Written) -> _Piece:
    """With the heading and the label gone, the prompt or the bare name will do."""
    if question.name in piece.text:
        if mark := re.search(rf"(?m)^{_GAP}{question.name}{_LABEL_END}(?: ?=)?", piece.text):
            return _Piece(piece.cell, piece.text[mark.end() :], question.name)
    _, prompt, rest = piece.text.partition(question.prompt or "\0")
    return _Piece(piece.cell, rest, question.name) if prompt else piece


def _region(pieces: list[_Piece], start: int) -> tuple[list[_Piece], bool]:
    """From one heading or label to the next mark, or failing that to where the lesson resumes.

    Also says whether a mark closed it.
    """
    region = [pieces[start]]
    for piece in pieces[start + 1 : start + _MOST_CELLS]:
        if region[0].starts in (piece.starts, piece.ends):
            return region, True
        if piece.starts or piece.ends:
            break
        region.append(piece)
    for index, piece in enumerate(region):
        if index and piece.cell.tag:
            return region[:index], False
        if resumed := _LESSON.search(piece.text):
            if index or not piece.cell.number:
                return [*region[:index], replace(piece, text=piece.text[: resumed.start()])], False
    return region, False


def _before_lesson(region: list[_Piece], exam: Exam) -> list[_Piece]:
    """A region with no end mark, up to the first cell or heading that is surely the lesson's."""
    deleted = f"{end_mark(region[0].starts)}\n\n"
    for index, piece in enumerate(region):
        released = is_as_released(piece.cell) or is_as_released(piece.cell, deleted)
        if index and (released or is_in_lesson(piece.text, exam)):
            return region[:index]
        for found in _HEADING.finditer(piece.text):
            if is_in_lesson(found[0], exam):
                return [*region[:index], replace(piece, text=piece.text[: found.start()])]
    return region


def _as_prose(piece: _Piece) -> str:
    """Words in comments, in a string or loose in a code cell are prose; real code is fenced."""
    cell, text = piece.cell, piece.text
    if cell.kind != "code" or not text.strip():
        return text
    statements = cell.code.statements if cell.number and not piece.starts else ()
    if cell.code.broken or not any(each.usage.reads or each.usage.binds for each in statements):
        return _SCRIPT_SYNTAX.sub("", text.strip()).strip() + printed_text(cell)
    return f"````python\n{text.strip()}\n````{printed_text(cell)}"


def _without_prompt(text: str, prompt: str) -> str:
    """A prompt that was changed is kept, since the answer may have been typed into it."""
    if prompt in text:
        return text.replace(prompt, "", 1)
    if prompt[:20] not in text:
        return text
    return re.sub(r"\s+".join(map(re.escape, prompt.split())), "", text, count=1)


def _plot_above(pieces: list[_Piece]) -> list[Image]:
    for piece in reversed(pieces):
        if plots := saved_plots(piece.cell):
            return [replace(each, in_answer=False) for each in plots]
        if piece.text.lstrip().startswith("## "):
            break
    return []


def _digest(text: str, images: list[Image]) -> str:
    digest = hashlib.sha256(" ".join(text.split()).encode(errors="replace"))
    for image in images:
        digest.update(image.data)
    return digest.hexdigest()[:32]
