"""The class as the gradebook has it. Keeps each student's written marks in step with the ledger."""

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
from ridgeline.gradebook.grades import QuestionStanding, Standing, State, standings
from ridgeline.gradebook.marking import log
from ridgeline.gradebook.marking.log import Ledger, Verdict, new_entry
from ridgeline.gradebook.marking.rubric import Rubric, Score, follow_set
from ridgeline.gradebook.marks import Mark, add_marks, mark_history
from ridgeline.gradebook.runs import load_files, load_summary
from ridgeline.gradebook.sets import Question, graded_set
from ridgeline.gradebook.store import Gradebook, open_gradebook, storage_errors
from ridgeline.marking import answer_view
from ridgeline.marking.model import Block, Earlier, Pile, Source, Topic
from ridgeline.reports.folder import refresh_outputs
from ridgeline.reports.sentences import who

_TABLES = (
    log.TABLE,
    # The pile of each student's answer, and the mark that the pile last gave it.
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
    has: Score  # in the gradebook
    given: Score  # by the ledger, when last they were in step


@dataclass
class _Member(_Holder):
    """One whose answer counts now."""

    standing: Standing
    question: QuestionStanding
    work: str


class Home(Source):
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
        graded, everyone = graded_set(self.book, self.set_name), standings(self.book, self.set_name)
        self.title, self.ledger = graded.title, Ledger(self.db, self.set_name)
        self.topics = {q.name: self._topic(q, everyone) for q in graded.questions if q.written}
        query = "SELECT question, pile, marker FROM marking_shares WHERE set_name = ?"
        for question, pile, marker in self.db.execute(query, (self.set_name,)):
            if question in self.topics and pile in self.topics[question].piles:
                self.topics[question].piles[pile].out_with = marker
        for topic in self.topics.values():
            self.changed(topic)  # a late student may have a marked answer

    def _topic(self, question: Question, everyone: list[Standing]) -> Topic:
        name = question.name
        written = self._exam.written.get(name, Written(name, question.points, question.prompt))
        follow_set(self.ledger, name, written.rubric)
        rubric = Rubric(self.ledger, name, question.points)
        query = """SELECT student, answer, pile, points, comment FROM marking_given
                   WHERE set_name = ? AND question = ?"""
        given = {
            (student, answer): (pile, Score(*score))
            for student, answer, pile, *score in self.db.execute(query, (self.set_name, name))
        }
        members = self._members[name] = defaultdict(list)
        for standing in everyone:
            own, submission = standing.questions.get(name), standing.submission
            if not own or not submission or standing.status is State.EXCUSED:
                continue
            if own.answer or standing.status is State.GRADED:
                answer = own.answer.digest if own.answer else ""
                unplaced = answer or submission.work, Score(None)
                key = standing.student.id, answer
                pile, score = given.pop(key, unplaced)
                has = Score(own.mark.points, own.mark.comment) if own.mark else Score(None)
                members[pile].append(_Member(*key, has, score, standing, own, submission.work))
        for pile in list(members):
            self._adopt_other_marks(name, pile, rubric)
        self._dormant[name] = self._still_ours(name, given)

        piles = []
        for id, inside in members.items():
            answer_found = inside[0].question.answer
            piles.append(Pile(id, len(inside), bool(answer_found and answer_found.blank)))
            if (old := inside[0].question.outdated_mark) and old.points is not None:
                was, _ = given.get((old.student, old.answer), ("", None))
                verdict = rubric.verdict(was)
                if not verdict or not verdict.is_mark:
                    verdict = Verdict(extra=old.points, comment=old.comment)
                piles[-1].earlier = Earlier(old.points, old.marker, verdict)
        piles.sort(key=lambda pile: (pile.blank, -pile.size, pile.id))  # the order tells no name
        by_id = {pile.id: pile for pile in piles}
        return Topic(name, question.points, written.prompt, written.model_answer, by_id)

    def _still_ours(
        self, question: str, given: dict[tuple[int, str], tuple[str, Score]]
    ) -> dict[str, list[_Holder]]:
        """By pile, those whose last mark on that answer is the one that the ledger gave."""
        last = {
            (mark.student, mark.answer): Score(mark.points, mark.comment)
            for mark in (mark_history(self.book, self.set_name) if given else ())
            if mark.question == question
        }
        holders = defaultdict(list)
        for key, (pile, score) in given.items():
            if last.get(key) == score:
                holders[pile].append(_Holder(*key, score, score))
        return holders

    def _adopt_other_marks(self, question: str, pile: str, rubric: Rubric) -> None:
        """Marks that came another way, as from a CSV, enter the ledger and are not overwritten.

        Students who were marked apart from the rest of their pile get a pile of their own.
        """
        members = self._members[question]
        expected = rubric.score(rubric.verdict(pile))
        others: defaultdict[Score, list[_Member]] = defaultdict(list)
        for each in members[pile]:
            if each.has.points is not None and each.has not in (each.given, expected):
                others[each.has].append(each)
        for score, moved in others.items():
            mark, own_pile = moved[0].question.mark, pile
            assert mark is not None
            if len(moved) < len(members[pile]):
                own_pile = hashlib.sha256(repr((pile, mark)).encode()).hexdigest()[:32]
                leaving = set(map(id, moved))
                members[pile] = [each for each in members[pile] if id(each) not in leaving]
                members[own_pile] += moved
            verdict = Verdict(extra=score.points, comment=score.comment)
            before = self.ledger.head_ids(question, own_pile)
            self.ledger.add([new_entry(question, own_pile, verdict, before, mark.marker)])
            for each in moved:
                self._note_given(question, own_pile, each, score)

    def changed(self, topic: Topic, piles: Collection[str] | None = None) -> None:
        rubric, marks = self.rubric(topic), []
        members, dormant = self._members[topic.name], self._dormant[topic.name]
        for pile in members | dormant if piles is None else piles:
            score = rubric.score(rubric.verdict(pile))
            for each in (*members.get(pile, ()), *dormant.get(pile, ())):
                if each.has != score:
                    heads = self.ledger.heads(topic.name, pile)
                    last = (self.ledger.versions(topic.name, pile) or heads)[-1:]
                    marker = last[0].marker if last else ""
                    marks.append(Mark(each.student, topic.name, *score, marker, each.answer))
                if (each.has, each.given) != (score, score):
                    self._note_given(topic.name, pile, each, score)
        if marks:
            add_marks(self.book, self.set_name, marks)

    def _note_given(self, question: str, pile: str, holder: _Holder, score: Score) -> None:
        holder.has = holder.given = score
        self.db.execute(
            "INSERT OR REPLACE INTO marking_given VALUES (?, ?, ?, ?, ?, ?, ?, 0)",
            (self.set_name, holder.student, question, holder.answer, pile, *score),
        )

    def catch_up(self) -> None:
        """Rewrite the feedback of those whose marks changed, even before a crash."""
        query = """UPDATE marking_given SET in_feedback = 1
                   WHERE set_name = ? AND NOT in_feedback RETURNING student"""
        with self._transaction(write=True):
            if behind := {row[0] for row in self.db.execute(query, (self.set_name,)).fetchall()}:
                refresh_outputs(self.book, self.set_name, behind)

    def hand_out(self, topic: Topic, pile: Pile, marker: str) -> None:
        """With no marker, take it back."""
        pile.out_with = marker
        row = self.set_name, topic.name, pile.id, marker
        self.db.execute("INSERT OR REPLACE INTO marking_shares VALUES (?, ?, ?, ?)", row)

    def ever_handed_out(self) -> set[str]:
        query = "SELECT pile FROM marking_shares WHERE set_name = ?"
        return {pile for (pile,) in self.db.execute(query, (self.set_name,))}

    def answer(self, topic: Topic, pile: Pile) -> list[Block]:
        first, hide = self._members[topic.name][pile.id][0], self._hiding(topic, pile)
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

    def notebook(self, topic: Topic, pile: Pile) -> list[Block]:
        notebook = self._open(self.work(topic, pile))
        return answer_view.notebook_blocks(notebook, self._lesson, self._hiding(topic, pile))

    def work(self, topic: Topic, pile: Pile) -> str:
        """Names the files that stand for the pile."""
        return self._members[topic.name][pile.id][0].work

    def names(self, topic: Topic, pile: Pile) -> list[str]:
        return [who(each.standing) for each in self._members[topic.name][pile.id]]

    def _hiding(self, topic: Topic, pile: Pile) -> answer_view.Hide:
        work, members = self.work(topic, pile), self._members[topic.name][pile.id]
        authors = [each.standing.student for each in members if each.work == work]
        return answer_view.hiding(authors if self._hide_names else [])

    def _read(self, work: str) -> Notebook | None:
        return answer_view.open_notebook(load_files(self.book, work), self._exam)

    @cached_property
    def _lesson(self) -> set[str]:
        return answer_view.released_cells(self.book.course.problem_set(self.set_name), self._exam)


@contextmanager
def open_home(course: Course, set_name: str, *, hide_names: bool = True) -> Iterator[Home]:
    with open_gradebook(course) as book:
        if not any(each.written for each in graded_set(book, set_name).questions):
            raise UserError(f"{set_name} has no written questions, so there is nothing to mark.")
        if not read_policy(course).counts_written(set_name):
            raise UserError(
                f"{course.settings_file} switches off the written questions of {set_name}. "
                "Set written = true there to mark them."
            )
        home = Home(book, load_exam(course.problem_set(set_name)), hide_names=hide_names)
        with home.current():
            pass
        try:
            yield home
        finally:
            home.catch_up()
