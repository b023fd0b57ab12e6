"""The class as the gradebook has it. Keeps each student's written marks in step with the log."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ridgeline.checker.exam.model import Exam, Written
from ridgeline.checker.notebook.read import Notebook
from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course
from ridgeline.course.policy import read_policy
from ridgeline.freeze.load import load_exam
from ridgeline.gradebook.grades import Grade, GradeStatus, QuestionGrade, grades
from ridgeline.gradebook.marking import log
from ridgeline.gradebook.marking.log import MarkingLog, RubricChoice, new_edit
from ridgeline.gradebook.marking.rubric import Rubric, RubricScore, follow_set
from ridgeline.gradebook.marks import Mark, add_marks, mark_history
from ridgeline.gradebook.runs import load_files, load_summary
from ridgeline.gradebook.sets import QuestionRecord, graded_set
from ridgeline.gradebook.store import Gradebook, open_gradebook, storage_errors
from ridgeline.marking import answer_view
from ridgeline.marking.model import AnswerGroup, Block, Earlier, MarkingStore, WrittenQuestion
from ridgeline.reports.folder import refresh_outputs
from ridgeline.reports.sentences import who

_TABLES = (
    log.TABLE,
    # The group of each student's answer, and the mark that the group last gave it.
    """CREATE TABLE IF NOT EXISTS marking_given (
        set_name TEXT NOT NULL, student INTEGER NOT NULL, question TEXT NOT NULL,
        answer TEXT NOT NULL, pile TEXT NOT NULL, points REAL, comment TEXT NOT NULL,
        in_feedback INTEGER NOT NULL, PRIMARY KEY (set_name, student, question, answer))""",
    """CREATE TABLE IF NOT EXISTS marking_shares (
        set_name TEXT NOT NULL, question TEXT NOT NULL, pile TEXT NOT NULL, marker TEXT NOT NULL,
        PRIMARY KEY (set_name, question, pile))""",
)


@dataclass
class _Holder:
    student: int
    answer: str
    has: RubricScore  # in the gradebook
    given: RubricScore  # by the log, when last they were in step


@dataclass
class _Member(_Holder):
    """One whose answer counts now."""

    grade: Grade
    question: QuestionGrade
    work: str


class GradebookStore(MarkingStore):
    def __init__(self, book: Gradebook, exam: Exam, *, hide_names: bool = True) -> None:
        self.book, self.db, self.set_name = book, book.db, exam.name
        self._exam, self._hide_names = exam, hide_names
        self._members: dict[str, dict[str, list[_Member]]] = {}
        # Marks on replaced or excused work may count again, so they follow the rubric too.
        self._dormant: dict[str, dict[str, list[_Holder]]] = {}
        self._open = lru_cache(4)(self._read)

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[None]:
        with storage_errors(self.book.course), self.book.transaction(write=write):
            yield

    def _load(self) -> None:
        for table in _TABLES:
            self.db.execute(table)
        graded, everyone = graded_set(self.book, self.set_name), grades(self.book, self.set_name)
        self.title, self.log = graded.title, MarkingLog(self.db, self.set_name)
        self.topics = {q.name: self._topic(q, everyone) for q in graded.questions if q.written}
        query = "SELECT question, pile, marker FROM marking_shares WHERE set_name = ?"
        for question, group, marker in self.db.execute(query, (self.set_name,)):
            if question in self.topics and group in self.topics[question].groups:
                self.topics[question].groups[group].out_with = marker
        for topic in self.topics.values():
            self.changed(topic)  # a late student may have a marked answer

    def _topic(self, question: QuestionRecord, everyone: list[Grade]) -> WrittenQuestion:
        name = question.name
        written = self._exam.written.get(name, Written(name, question.points, question.prompt))
        follow_set(self.log, name, written.rubric)
        rubric = Rubric(self.log, name, question.points)
        query = """SELECT student, answer, pile, points, comment FROM marking_given
                   WHERE set_name = ? AND question = ?"""
        given = {
            (student, answer): (group, RubricScore(*score))
            for student, answer, group, *score in self.db.execute(query, (self.set_name, name))
        }
        members = self._members[name] = defaultdict(list)
        for grade in everyone:
            own, submission = grade.questions.get(name), grade.submission
            if not own or not submission or grade.status is GradeStatus.EXCUSED:
                continue
            if own.answer or grade.status is GradeStatus.GRADED:
                answer = own.answer.digest if own.answer else ""
                unplaced = answer or submission.work, RubricScore(None)
                key = grade.student.id, answer
                group, score = given.pop(key, unplaced)
                has = (
                    RubricScore(own.mark.points, own.mark.comment)
                    if own.mark
                    else RubricScore(None)
                )
                members[group].append(_Member(*key, has, score, grade, own, submission.work))
        for group in list(members):
            self._adopt_other_marks(name, group, rubric)
        self._dormant[name] = self._still_ours(name, given)

        groups = []
        for id, inside in members.items():
            answer_found = inside[0].question.answer
            groups.append(AnswerGroup(id, len(inside), bool(answer_found and answer_found.blank)))
            if (old := inside[0].question.outdated_mark) and old.points is not None:
                was, _ = given.get((old.student, old.answer), ("", None))
                choice = rubric.choice(was)
                if not choice or not choice.is_mark:
                    choice = RubricChoice(extra=old.points, comment=old.comment)
                groups[-1].earlier = Earlier(old.points, old.marker, choice)
        groups.sort(
            key=lambda group: (group.blank, -group.size, group.id)
        )  # the order tells no name
        by_id = {group.id: group for group in groups}
        return WrittenQuestion(name, question.points, written.prompt, written.model_answer, by_id)

    def _still_ours(
        self, question: str, given: dict[tuple[int, str], tuple[str, RubricScore]]
    ) -> dict[str, list[_Holder]]:
        """By group, those whose last mark on that answer is the one that the log gave."""
        last = {
            (mark.student, mark.answer): RubricScore(mark.points, mark.comment)
            for mark in (mark_history(self.book, self.set_name) if given else ())
            if mark.question == question
        }
        holders = defaultdict(list)
        for key, (group, score) in given.items():
            if last.get(key) == score:
                holders[group].append(_Holder(*key, score, score))
        return holders

    def _adopt_other_marks(self, question: str, group: str, rubric: Rubric) -> None:
        """Marks that came another way, as from a CSV, enter the log and are not overwritten.

        Students who were marked apart from the rest of their group get a group of their own.
        """
        members = self._members[question]
        expected = rubric.score(rubric.choice(group))
        others: defaultdict[RubricScore, list[_Member]] = defaultdict(list)
        for each in members[group]:
            if each.has.points is not None and each.has not in (each.given, expected):
                others[each.has].append(each)
        for score, moved in others.items():
            mark, own_group = moved[0].question.mark, group
            assert mark is not None
            if len(moved) < len(members[group]):
                own_group = hashlib.sha256(repr((group, mark)).encode()).hexdigest()[:32]
                leaving = set(map(id, moved))
                members[group] = [each for each in members[group] if id(each) not in leaving]
                members[own_group] += moved
            choice = RubricChoice(extra=score.points, comment=score.comment)
            before = self.log.head_ids(question, own_group)
            self.log.add([new_edit(question, own_group, choice, before, mark.marker)])
            for each in moved:
                self._note_given(question, own_group, each, score)

    def changed(self, topic: WrittenQuestion, groups: Collection[str] | None = None) -> None:
        rubric, marks = self.rubric(topic), []
        members, dormant = self._members[topic.name], self._dormant[topic.name]
        for group in members | dormant if groups is None else groups:
            score = rubric.score(rubric.choice(group))
            for each in (*members.get(group, ()), *dormant.get(group, ())):
                if each.has != score:
                    heads = self.log.heads(topic.name, group)
                    last = (self.log.versions(topic.name, group) or heads)[-1:]
                    marker = last[0].marker if last else ""
                    marks.append(Mark(each.student, topic.name, *score, marker, each.answer))
                if (each.has, each.given) != (score, score):
                    self._note_given(topic.name, group, each, score)
        if marks:
            add_marks(self.book, self.set_name, marks)

    def _note_given(self, question: str, group: str, holder: _Holder, score: RubricScore) -> None:
        holder.has = holder.given = score
        self.db.execute(
            "INSERT OR REPLACE INTO marking_given VALUES (?, ?, ?, ?, ?, ?, ?, 0)",
            (self.set_name, holder.student, question, holder.answer, group, *score),
        )

    def catch_up(self) -> None:
        """Rewrite the feedback of those whose marks changed, even before a crash."""
        query = """UPDATE marking_given SET in_feedback = 1
                   WHERE set_name = ? AND NOT in_feedback RETURNING student"""
        with self._transaction(write=True):
            if behind := {row[0] for row in self.db.execute(query, (self.set_name,)).fetchall()}:
                refresh_outputs(self.book, self.set_name, behind)

    def hand_out(self, topic: WrittenQuestion, group: AnswerGroup, marker: str) -> None:
        """With no marker, take it back."""
        group.out_with = marker
        row = self.set_name, topic.name, group.id, marker
        self.db.execute("INSERT OR REPLACE INTO marking_shares VALUES (?, ?, ?, ?)", row)

    def ever_handed_out(self) -> set[str]:
        query = "SELECT pile FROM marking_shares WHERE set_name = ?"
        return {group for (group,) in self.db.execute(query, (self.set_name,))}

    def answer(self, topic: WrittenQuestion, group: AnswerGroup) -> list[Block]:
        first, hide = self._members[topic.name][group.id][0], self._hiding(topic, group)
        blocks = answer_view.answer_blocks(self._open(first.work), self._exam, topic.name, hide)
        if blocks and (old := first.question.outdated_mark):
            query = "SELECT work, run FROM submissions WHERE student = ? AND set_name = ?"
            for work, run in self.db.execute(query, (old.student, self.set_name)).fetchall():
                answer = load_summary(self.book, run).answers.get(topic.name)
                if answer and answer.digest == old.answer:
                    was = answer_view.answer_blocks(self._open(work), self._exam, topic.name, hide)
                    blocks[1:1] = [Block("earlier", each.text, each.pictures) for each in was[:1]]
                    break
        return blocks

    def notebook(self, topic: WrittenQuestion, group: AnswerGroup) -> list[Block]:
        notebook = self._open(self.work(topic, group))
        return answer_view.notebook_blocks(notebook, self._lesson, self._hiding(topic, group))

    def work(self, topic: WrittenQuestion, group: AnswerGroup) -> str:
        """Names the files that stand for the group."""
        return self._members[topic.name][group.id][0].work

    def names(self, topic: WrittenQuestion, group: AnswerGroup) -> list[str]:
        return [who(each.grade) for each in self._members[topic.name][group.id]]

    def _hiding(self, topic: WrittenQuestion, group: AnswerGroup) -> answer_view.Hide:
        work, members = self.work(topic, group), self._members[topic.name][group.id]
        authors = [each.grade.student for each in members if each.work == work]
        return answer_view.hiding(authors if self._hide_names else [])

    def _read(self, work: str) -> Notebook | None:
        return answer_view.open_notebook(load_files(self.book, work), self._exam)

    @cached_property
    def _lesson(self) -> set[str]:
        return answer_view.released_cells(self.book.course.problem_set(self.set_name), self._exam)


@contextmanager
def open_marking(
    course: Course, set_name: str, *, hide_names: bool = True
) -> Iterator[GradebookStore]:
    with open_gradebook(course) as book:
        if not any(each.written for each in graded_set(book, set_name).questions):
            raise UserError(f"{set_name} has no written questions, so there is nothing to mark.")
        if not read_policy(course).counts_written(set_name):
            raise UserError(
                f"{course.settings_file} switches off the written questions of {set_name}. "
                "Set written = true there to mark them."
            )
        home = GradebookStore(book, load_exam(course.problem_set(set_name)), hide_names=hide_names)
        with home.current():
            pass
        try:
            yield home
        finally:
            home.catch_up()
