"""The class's written answers as the gradebook has them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from ridgeline.checker.exam.model import Exam, Written
from ridgeline.gradebook.folders import mark_stale
from ridgeline.gradebook.grades import Grade, GradeStatus, grades
from ridgeline.gradebook.journal import Command, recording
from ridgeline.gradebook.marking.log import MarkingLog, last_edit
from ridgeline.gradebook.marking.set_rubric import follow_set, set_changes
from ridgeline.gradebook.marking.shares import handed_out
from ridgeline.gradebook.people.students import Student
from ridgeline.gradebook.sets import QuestionRecord, graded_set
from ridgeline.gradebook.store import Gradebook, storage_errors
from ridgeline.marking import answer_view
from ridgeline.marking.model import (
    AnswerGroup,
    Block,
    Earlier,
    MarkingStore,
    Override,
    WrittenQuestion,
)
from ridgeline.marking.reader import Reader, Source
from ridgeline.reports.sentences import who


class GradebookStore(MarkingStore):
    def __init__(
        self, book: Gradebook, exam: Exam, refresh: Callable[[Gradebook], object], *, names: bool
    ) -> None:
        """`refresh` rewrites the graded folders. Without `names`, the texts have none."""
        self.database = self.book = book
        self.set_name, self.exam, self._refresh, self._names = exam.name, exam, refresh, names
        self._members: dict[str, dict[str, list[Grade]]] = {}  # by question and answer group
        self.command = Command(f"mark {exam.name}")
        self._reader = Reader(book, exam)

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[None]:
        book = self.book
        transaction = recording(book, self.command) if write else book.transaction(write=False)
        with storage_errors(book.course), transaction:
            before = last_edit(book)
            yield
            if last_edit(book) != before:  # who holds an answer shows in no folder
                mark_stale(book, self.set_name)

    def catch_up(self) -> None:
        with storage_errors(self.book.course):
            self._refresh(self.book)

    def _load(self) -> None:
        graded = graded_set(self.book, self.set_name)
        self.title, self.log = graded.title, MarkingLog(self.book, self.set_name)
        for each in self.exam.written.values():
            if not self.log.set_edits(each.name):  # version 1 brought it in when marking began
                follow_set(self.log, each.name, each.rubric)
        everyone = [each for each in grades(self.book, self.set_name) if each.submission]
        everyone += [other for each in everyone for other in each.beaten]
        self.questions = {
            q.name: self._question(q, everyone) for q in graded.questions if q.written
        }
        for (name, id), marker in handed_out(self.book, self.set_name).items():
            if name in self.questions and id in self.questions[name].groups:
                self.questions[name].groups[id].out_with = marker

    def _question(self, record: QuestionRecord, everyone: list[Grade]) -> WrittenQuestion:
        name = record.name
        members = self._members[name] = defaultdict(list)
        for grade in everyone:
            if (own := grade.questions.get(name)) and grade.status is not GradeStatus.EXCUSED:
                if own.answer or grade.status is GradeStatus.GRADED:
                    members[own.answer_group].append(grade)
        groups = []
        for id, inside in members.items():
            first = inside[0].questions[name]
            old = first.outdated_mark
            earlier = Earlier(old.points, old.marker, old.choice) if old else None
            blank = bool(first.answer and first.answer.blank)
            overrides = tuple(self._overrides(name, inside))
            groups.append(AnswerGroup(id, len(inside), blank, earlier, overrides=overrides))
        groups.sort(key=lambda each: (each.blank, -each.size, each.id))  # the order tells no name
        written = self.exam.written.get(name, Written(name, record.points, record.prompt))
        by_id = {each.id: each for each in groups}
        return WrittenQuestion(name, record.points, written.prompt, written.model_answer, by_id)

    def _overrides(self, question: str, members: list[Grade]) -> Iterator[Override]:
        for grade in members:
            if decision := grade.override or grade.questions[question].override:
                points = float(decision.value or 0)
                reason = answer_view.hiding(self._hidden([grade]))(decision.reason)
                yield Override(points, not decision.question, decision.author, reason)

    def rubric_is_behind(self, question: WrittenQuestion) -> bool:
        written = self.exam.written.get(question.name)
        return bool(written and set_changes(self.log, written.name, written.rubric))

    def source(self, question: WrittenQuestion, group: AnswerGroup) -> Source:
        members = self._members[question.name][group.id]
        older = members[0].questions[question.name].outdated_files
        return Source(_files(members[0]), self._hidden(members), question.name, older)

    def answer(self, question: WrittenQuestion, group: AnswerGroup) -> list[Block]:
        return self._reader.answer(self.source(question, group))

    def notebook(self, question: WrittenQuestion, group: AnswerGroup) -> list[Block]:
        return self._reader.notebook(self.source(question, group), self.lesson)

    def names(self, question: WrittenQuestion, group: AnswerGroup) -> list[str]:
        return [who(each) for each in self._members[question.name][group.id]]

    def _hidden(self, members: list[Grade]) -> list[Student]:
        """The authors of the files that are shown, which are the first member's."""
        shown = _files(members[0])
        return [each.student for each in members if _files(each) == shown and not self._names]

    @cached_property
    def lesson(self) -> set[str]:
        return answer_view.released_cells(self.book.course.problem_set(self.set_name), self.exam)


def _files(grade: Grade) -> str:
    assert grade.submission is not None
    return grade.submission.files_digest
