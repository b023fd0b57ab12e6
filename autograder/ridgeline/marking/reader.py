"""Reads what a marker is shown from the files that the gradebook keeps."""

from functools import lru_cache
from typing import NamedTuple

from ridgeline.checker.exam.model import Exam
from ridgeline.checker.notebook.read import Notebook
from ridgeline.gradebook.people.students import Student
from ridgeline.gradebook.runs import load_files
from ridgeline.gradebook.store import Gradebook
from ridgeline.marking import answer_view
from ridgeline.marking.model import Block


class Source(NamedTuple):
    """Where one answer is."""

    files: str  # their digest
    hidden: list[Student]  # whose names to take out
    question: str
    older: str  # the files with the answer that it replaced, if that had a mark


class Reader:
    def __init__(self, book: Gradebook, exam: Exam) -> None:
        self._book, self._exam = book, exam
        self._open = lru_cache(4)(self._read)
        self._written = lru_cache(4)(lambda files: answer_view.written_in(self._open(files), exam))

    def answer(self, source: Source) -> list[Block]:
        def found_in(files: str) -> list[Block]:
            answer = self._written(files).get(source.question)
            return answer_view.answer_blocks(answer, answer_view.hiding(source.hidden))

        blocks = found_in(source.files)
        if blocks and source.older:
            blocks[1:1] = [Block("earlier", b.text, b.pictures) for b in found_in(source.older)[:1]]
        return blocks

    def notebook(self, source: Source, lesson: set[str]) -> list[Block]:
        hide = answer_view.hiding(source.hidden)
        return answer_view.notebook_blocks(self._open(source.files), lesson, hide)

    def _read(self, files: str) -> Notebook | None:
        return answer_view.open_notebook(load_files(self._book, files), self._exam)
