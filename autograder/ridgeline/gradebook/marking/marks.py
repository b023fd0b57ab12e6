"""Each student's written marks, as they follow from the markers' log.

A mark is given to an answer group: everyone whose answer has one digest. A student who is marked
apart from the others is moved to an answer group of their own.
"""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ridgeline.gradebook.marking.log import Edit, MarkingLog, RubricChoice
from ridgeline.gradebook.marking.rubric import Rubric
from ridgeline.gradebook.runs import Answer, decode_summary
from ridgeline.gradebook.sets import GradedSet
from ridgeline.gradebook.store import Gradebook


class Mark(NamedTuple):
    points: float
    comment: str
    marker: str
    choice: RubricChoice


class MarkEvent(NamedTuple):
    at: str
    question: str
    points: float | None  # by today's rubric; None if it was taken back
    marker: str


class Work(NamedTuple):
    """One student's files, and what a run found of the written answers in them."""

    student: int
    files_digest: str
    answers: Mapping[str, Answer]

    def digest(self, question: str) -> str:
        return self.answers[question].digest if question in self.answers else ""


class Marks:
    def __init__(self, book: Gradebook, graded: GradedSet, group_of: Mapping[int, str]) -> None:
        self._book, self._set_name, self._group_of = book, graded.name, group_of
        self.log = MarkingLog(book, graded.name)
        self.rubrics = {
            q.name: Rubric(self.log, q.name, q.points) for q in graded.questions if q.written
        }
        query = """SELECT student, question, answer, pile FROM marked_apart
                   WHERE set_name = ? ORDER BY id"""
        self._apart = {row[:3]: row[3] for row in book.db.execute(query, (graded.name,))}

    def answer_group(self, work: Work, question: str) -> str:
        answer = work.digest(question)
        return self._apart.get((work.student, question, answer)) or answer or work.files_digest

    def mark(self, question: str, answer_group: str) -> Mark | None:
        """A blank answer has its 0 with no marking, so a comment on it is a mark too."""
        if not self.log.versions(question, answer_group):
            return None
        rubric = self.rubrics[question]
        version = rubric.standing(answer_group)
        points = version.points
        if points is None and not version.hold and version.choice != RubricChoice():
            points = 0.0 if answer_group in self._blank else None
        if points is None:
            return None
        return Mark(points, rubric.comment(version), version.marker, version.choice)

    @cached_property
    def _blank(self) -> set[str]:
        """The answer groups of blank answers."""
        found = (decode_summary(summary) for runs in self._runs.values() for _, summary in runs)
        blank = {each.digest for run in found for each in run.answers.values() if each.blank}
        return blank | {group for (*_, answer), group in self._apart.items() if answer in blank}

    def earlier_mark(self, student: int, question: str) -> tuple[Mark, str] | None:
        """The latest mark on any answer that the student has given, and that answer's files."""
        for work in reversed(self.works_of(student)):
            if mark := self.mark(question, self.answer_group(work, question)):
                if self.rubrics[question].is_mark(mark.choice):
                    return mark, work.files_digest
        return None

    def has_one_run(self, student: int) -> bool:
        return len(self._runs[self._group_of.get(student, student)]) == 1

    def works_of(self, student: int) -> list[Work]:
        runs = self._runs[self._group_of.get(student, student)]
        return [Work(student, files, decode_summary(summary).answers) for files, summary in runs]

    @cached_property
    def _runs(self) -> defaultdict[int | str, list[tuple[str, bytes]]]:
        """Each one's files and summary, by student or by group, oldest first."""
        query = """SELECT student, work, summary FROM submissions JOIN runs USING (work)
                   WHERE set_name = ? ORDER BY submissions.id, runs.id"""
        found = defaultdict(list)
        for student, files, summary in self._book.db.execute(query, (self._set_name,)):
            found[self._group_of.get(student, student)].append((files, summary))
        return found

    def set_apart(self, question: str, answer: str, students: Collection[int]) -> str:
        """Gives their new answer group."""
        new = secrets.token_hex(16)
        place = {"set_name": self._set_name, "question": question, "answer": answer, "pile": new}
        for student in students:
            self._book.insert("marked_apart", student=student, **place)
            self._apart[student, question, answer] = new
        return new

    def history(self, student: int) -> Iterator[MarkEvent]:
        """Each change of the student's points or marker."""
        query = """SELECT at, question, points, marker FROM marks
                   WHERE set_name = ? AND student = ? ORDER BY id"""
        older = [MarkEvent(*row) for row in self._book.db.execute(query, (self._set_name, student))]
        yield from older  # what a version 1 gradebook recorded
        last = {each.question: each for each in older}
        for edit in self._edits_for(student):
            points = self.rubrics[edit.question].version(edit).points
            event, before = (
                MarkEvent(edit.at, edit.question, points, edit.marker),
                last.get(edit.question),
            )
            is_older = older and event.at <= older[-1].at
            if not is_older and (not before or event[1:] != before[1:]):
                last[edit.question] = event
                yield event

    def comments(self, student: int, question: str) -> set[str]:
        """All that markers have ever written on the student's answers to it."""
        return {
            each.value.comment for each in self._edits_for(student) if each.question == question
        }

    def _edits_for(self, student: int) -> Iterator[Edit]:
        """One who is set apart shares the others' edits only until their own first."""
        own = {
            (question, subject): self.answer_group(work, question)
            for work in self.works_of(student)
            for question in self.rubrics
            for subject in (work.digest(question), self.answer_group(work, question))
        }
        begun = set()
        for edit in self.log.edits.values():
            group = own.get((edit.question, edit.subject))
            if group and isinstance(edit.value, RubricChoice):
                begun.add(edit.subject)
                if edit.subject == group or group not in begun:
                    yield edit
