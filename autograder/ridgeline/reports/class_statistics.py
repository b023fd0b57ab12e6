"""What a class's results add up to: the numbers behind the class report."""

import math
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ridgeline.checker.exam.results import Outcome, QuestionResult, Result
from ridgeline.gradebook.grades import QuestionGrade
from ridgeline.gradebook.marking.log import RubricItem
from ridgeline.gradebook.marking.rubric import Rubric

LEAST_FOR_DISCRIMINATION = 10
MOST_BINS = 21
_NOT_WRONG = (Outcome.PASSED, Outcome.UNATTEMPTED)

Paper = tuple[str, Result]  # whose it is, and a result with a score
Answer = tuple[str, QuestionResult]


@dataclass(frozen=True)
class QuestionStatistics:
    name: str
    max_points: float
    mean_points: float
    answers: int
    students: dict[str, list[str]]  # under passed, partly, failed and unattempted
    discrimination: float | None


@dataclass(frozen=True)
class Group:
    """Answers to one question that went wrong in the same way."""

    question: str
    students: list[str]  # the sample's author first
    sample: QuestionResult
    points_lost: float
    alike: bool = True  # false for answers that are each wrong in their own way


@dataclass(frozen=True)
class Written:
    name: str
    states: dict[str, list[str]]  # whose answers are marked, blank, and still to mark
    items: list[tuple[RubricItem, list[str]]]  # each with the students who have it


@dataclass(frozen=True)
class Bin:
    low: float
    high: float  # not included; equal to `low` for the bin of full marks
    students: list[str]

    @property
    def count(self) -> int:
        return len(self.students)


def histogram(scores: Sequence[float], maximum: float, students: Sequence[str]) -> list[Bin]:
    """Bins of a round width, with full marks in a bin of their own."""
    widths = (step * 10**power for power in range(9) for step in (1, 2, 5))
    width = next(each for each in widths if maximum / each < MOST_BINS)
    last = math.ceil(round(maximum / width, 6))
    inside = defaultdict(list)
    for score, student in zip(scores, students, strict=True):
        index = last if round(score - maximum, 6) >= 0 else int(round(score, 6) // width)
        inside[index].append(student)
    return [
        Bin(min(index * width, maximum), min((index + 1) * width, maximum), inside[index])
        for index in range(last + 1)
    ]


def questions(papers: Sequence[Paper]) -> list[QuestionStatistics]:
    totals = {student: result.total or 0.0 for student, result in papers}
    answers: dict[str, list[Answer]] = defaultdict(list)
    for student, result in papers:
        for name, answer in result.questions.items():
            answers[name].append((student, answer))
    return [_question(name, each, totals) for name, each in answers.items()]


def _question(name: str, answers: list[Answer], totals: Mapping[str, float]) -> QuestionStatistics:
    points = [answer.points or 0.0 for _, answer in answers]
    passed, partly, failed, unattempted = (list[str]() for _ in range(4))
    by_outcome = {Outcome.PASSED: passed, Outcome.UNATTEMPTED: unattempted}
    for student, answer in answers:
        by_outcome.get(answer.outcome, partly if answer.points else failed).append(student)
    # Against the other questions only: a question always agrees with a total that includes it.
    rest = [round(totals[student] - own, 6) for (student, _), own in zip(answers, points)]
    telling = len(answers) >= LEAST_FOR_DISCRIMINATION and len(set(points)) > 1 < len(set(rest))
    return QuestionStatistics(
        name=name,
        max_points=max(answer.max_points for _, answer in answers),
        mean_points=statistics.fmean(points),
        answers=len(answers),
        students={"passed": passed, "partly": partly, "failed": failed, "unattempted": unattempted},
        discrimination=statistics.correlation(points, rest) if telling else None,
    )


def wrong_answers(papers: Sequence[Paper]) -> tuple[list[Group], list[Group]]:
    """The named mistakes, and the wrong answers with no name, each commonest first."""
    groups: dict[tuple[str, bool, str], list[Answer]] = defaultdict(list)
    for student, result in papers:
        for name, answer in result.questions.items():
            if answer.outcome not in _NOT_WRONG:
                # Typed answers and crashes have no outputs to compare, but their message tells.
                way = answer.mistake or answer.fingerprint or answer.message
                groups[name, bool(answer.mistake), way].append((student, answer))
    ranked = sorted(
        (_group(key[0], answers) for key, answers in groups.items()),
        key=lambda group: (-len(group.students), -group.points_lost),
    )
    return (
        [group for group in ranked if group.sample.mistake],
        [group for group in ranked if not group.sample.mistake],
    )


def to_reteach(named: Sequence[Group], unnamed: Sequence[Group]) -> list[Group]:
    """Whatever went wrong, commonest first. A question's one-off wrong answers count together."""
    shared = [each for each in unnamed if len(each.students) > 1]
    alone = defaultdict(list)
    for each in unnamed:
        if len(each.students) == 1:
            alone[each.question].append((each.students[0], each.sample))
    various = [replace(_group(name, own), alike=False) for name, own in alone.items() if own[1:]]
    return sorted([*named, *shared, *various], key=lambda g: (-len(g.students), -g.points_lost))


def written_statistics(name: str, rubric: Rubric, answers: Mapping[str, QuestionGrade]) -> Written:
    """`answers` are by student."""
    marks = {student: each.mark for student, each in answers.items() if each.mark}
    ticks = defaultdict(list)
    for student, mark in marks.items():
        for id in mark.choice.items:
            ticks[id].append(student)
    items = [
        (item, ticks[id]) for id, item in rubric.items.items() if ticks[id] or not item.removed
    ]
    states = {
        "marked": list(marks),
        "blank": [who for who, each in answers.items() if each.points == 0 and not each.mark],
        "still to mark": [who for who, each in answers.items() if each.points is None],
    }
    return Written(name, states, items)


def _group(question: str, answers: list[Answer]) -> Group:
    lengths = [len(answer.code) or math.inf for _, answer in answers]
    students, shortest = [student for student, _ in answers], lengths.index(min(lengths))
    author, sample = students.pop(shortest), answers[shortest][1]  # the quickest to read
    lost = sum(answer.max_points - (answer.points or 0.0) for _, answer in answers)
    return Group(question, [author, *students], sample, lost)
