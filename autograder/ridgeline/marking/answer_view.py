"""Takes an answer, or the whole notebook, out of a student's files."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, cast

from ridgeline.checker.exam.model import Exam
from ridgeline.checker.notebook.find import SUFFIXES, find_answers
from ridgeline.checker.notebook.read import Cell, Notebook, read_notebook
from ridgeline.checker.notebook.saved_outputs import (
    Image,
    attachments,
    printed_text,
    saved_plots,
    take_pasted_images,
)
from ridgeline.checker.notebook.written import WrittenAnswer, document_text, find_written
from ridgeline.common.errors import Unreadable, UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.gradebook.people.students import Student, name_key
from ridgeline.marking.model import Block
from ridgeline.reports.picture import Picture

MOST_CHARACTERS = 300_000  # of one notebook
MOST_PICTURES = 100
_END_MARK = re.compile(r"<!-- end of answer: \w+ -->")
_ELSEWHERE = "*Nothing is under the question. This is the student's other prose.*\n\n"
# Whatever follows these is a name, however it is spelled: a signature, or a document's file name.
_NAMING = re.compile(
    r"(?im)(^[#*> ]{0,8}(?:(?:student|full|my|your) )?(?:names?|authors?|student(?: id)?|e-?mail)"
    r"\**:[* ]*|Also handed in: `)(?:[^`\n]{1,300}(?=\.\w{1,8}`)|[^`\n]{1,80}$)"
)
_NAMING_WORDS = ("name", "author", "student", "mail", "also handed in")

Hide = Callable[[str], str]


def open_notebook(files: Mapping[str, bytes], exam: Exam) -> Notebook | None:
    try:
        if len(files) == 1 and (path := min(files)).lower().endswith(SUFFIXES):
            return read_notebook(path, files[path])  # saves parsing all its code
        return find_answers(files, exam)
    except Unreadable:
        return None


def written_in(notebook: Notebook | None, exam: Exam) -> dict[str, WrittenAnswer]:
    try:
        return find_written(notebook, exam) if notebook else {}
    except Exception:  # as in grading, our own failure shows the marker the whole notebook
        return {}


def answer_blocks(answer: WrittenAnswer | None, hide: Hide) -> list[Block]:
    if not answer or not (answer.found or answer.elsewhere):
        return []
    text = _ELSEWHERE * answer.elsewhere + answer.text
    own = _pictures(each for each in answer.images if each.in_answer)
    above = _pictures(each for each in answer.images if not each.in_answer)
    return [Block("answer", hide(text), own), *([Block("plot", "", above)] if above else [])]


def notebook_blocks(notebook: Notebook | None, lesson: Container[str], hide: Hide) -> list[Block]:
    """`lesson` has the released cells, to tell them from the student's own prose."""
    if notebook is None:
        return [Block("notice", "The submission cannot be read as a notebook or a script.")]
    blocks, characters, pictures = [], MOST_CHARACTERS, MOST_PICTURES
    documents = (document_text(*each) for each in notebook.documents.items())
    for cell in (
        *(Cell("markdown", text, 0) for text in documents),
        *notebook.cells,
        *(cell for other in notebook.others.values() for cell in other.cells),
    ):
        whole, images, printed = _contents(cell)
        text = whole if whole in lesson else hide(whole[:characters])
        shown = _pictures(images[:pictures]) if images else ()
        characters, pictures = characters - len(whole) - len(printed), pictures - len(images)
        if cell.kind == "code":
            blocks += [Block("code", text)] if text else []
            blocks += [Block("output", hide(printed), shown)] if printed or shown else []
        elif text:
            blocks.append(Block("lesson" if whole in lesson else "prose", text, shown))
        if characters < 0 or pictures < 0:
            return [*blocks, Block("notice", "Cut short here. The student's file has the rest.")]
    return blocks


def _contents(cell: Cell) -> tuple[str, list[Image], str]:
    """Its text, its pictures and what it printed."""
    saved = cell.raw.get("outputs") or cell.raw.get("attachments")
    images = attachments(cell) + saved_plots(cell) if saved else []
    text = take_pasted_images(_END_MARK.sub("", cell.source), images).strip()
    return text, images, printed_text(cell) if saved else ""


def released_cells(problem_set: ProblemSet, exam: Exam) -> set[str]:
    from ridgeline.release.notebook import build_notebook  # slow to import, and seldom needed

    try:
        cells = build_notebook(problem_set, exam).cells
    except UserError:  # a lesson that is being edited must not stop the marking
        return set()
    return {_END_MARK.sub("", cell.source).strip() for cell in cells}


def _pictures(images: Iterable[Image]) -> tuple[Picture, ...]:
    return tuple(Picture(cast(Any, i.media_type), i.data, _encodable(i.name)) for i in images)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def hiding(students: Sequence[Student]) -> Hide:
    """Takes these students' full names and ids out of a text.

    A lone word, such as Max or a login like "ridge", may be part of the answer. So it goes only
    where it is a folder's name, in quotes or in an address, and a short number never does.
    """
    patterns, needed = set(), set[str]()  # every match holds one of the `needed` texts
    for known in {text for s in students for text in (s.key, s.name, *s.ids.values())}:
        words = [re.escape(word) for word in name_key(known).split()]
        needed.update(map(_folded, (known, *name_key(known).split()[-1:])))
        if len(words) > 1:
            orders = words, [words[-1], *words[:-1]], [words[0], words[-1]]
            gap = r"[\s,_.-]{0,3}" if len(known) > 8 else r"[\s,_.-]{1,3}"  # Al So is not "also"
            patterns |= {gap.join(order) for order in orders} | {re.escape(known)}
        elif known.isalpha():
            patterns.add(rf"(?:(?<=/home/)|(?<=Users[/\\])){re.escape(known)}")
            patterns.add(rf"(?<=[\"']){re.escape(known)}(?=[\"'])|{re.escape(known)}(?=@\w)")
        elif len(known) > 4:
            patterns.add(rf"(?<!\d\.){re.escape(known)}")
    if not students:
        return _encodable
    either = "|".join(sorted(patterns, key=len, reverse=True)) or "(?!)"
    pattern = rf"(?i)(?<![^\W_])(?:{either})(?![^\W_])"

    def hide(text: str) -> str:
        folded = _folded(text)  # a plain search is far quicker, and most texts have no name
        if any(word in folded for word in _NAMING_WORDS):
            text = _NAMING.sub(r"\1[student]", text)
        if any(each in folded for each in needed):
            text = re.sub(pattern, "[student]", text)
        return _encodable(text)

    return hide


def _folded(text: str) -> str:
    """Equal for all texts that a pattern takes for equal in another case, Turkish ones too."""
    return text.upper().casefold().replace("\N{COMBINING DOT ABOVE}", "")
