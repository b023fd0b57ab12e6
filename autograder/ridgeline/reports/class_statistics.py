"""What a class's results add up to: the numbers behind the class report."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ridgeline.checker.exam.results import Outcome, QuestionResult, Result
from ridgeline.gradebook.grades import QuestionGrade
from ridgeline.gradebook.marking.log import RubricItem
from ridgeline.gradebook.marking.rubric import Rubric

LEAST_FOR_DISCRIMINATION = 10
MOST_BINS = 21

Paper = tuple[str, Result]  # whose it is, and a result with a score
Answer = tuple[str, QuestionResult]


@dataclass(frozen=True)
class QuestionStatistics:
    name: str
    max_points: float
    mean_points: float
    passed: int
    partly: int
    failed: int
    unattempted: int
    discrimination: float | None

    @property
    def answers(self) -> int:
        return self.passed + self.partly + self.failed + self.unattempted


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
    marked: int
    blank: int
    unmarked: int
    items: list[tuple[RubricItem, int]]  # each with how many of the marked answers have it


@dataclass(frozen=True)
class Bin:
    low: float
    high: float  # not included; equal to `low` for the bin of full marks
    count: int


def histogram(scores: Sequence[float], maximum: float) -> list[Bin]:
    """Bins of a round width, with full marks in a bin of their own."""
    widths = (step * 10**power for power in range(9) for step in (1, 2, 5))
    width = next(each for each in widths if maximum / each < MOST_BINS)
    last = math.ceil(round(maximum / width, 6))
    counts = Counter(
        last if round(score - maximum, 6) >= 0 else int(round(score, 6) // width)
        for score in scores
    )
    return [
        Bin(min(index * width, maximum), min((index + 1) * width, maximum), counts[index])
        for index in range(last + 1)
    ]


def questions(papers: Sequence[Paper]) -> list[QuestionStatistics]:
    totals = [result.total or 0.0 for _, result in papers]
    pairs: dict[str, list[tuple[QuestionResult, float]]] = defaultdict(list)
    for (_, result), total in zip(papers, totals):
        for name, answer in result.questions.items():
            pairs[name].append((answer, total))
    return [_question(name, each) for name, each in pairs.items()]


def _question(name: str, pairs: list[tuple[QuestionResult, float]]) -> QuestionStatistics:
    points = [answer.points or 0.0 for answer, _ in pairs]
    outcomes = Counter(answer.outcome for answer, _ in pairs)
    passed, unattempted = outcomes[Outcome.PASSED], outcomes[Outcome.UNATTEMPTED]
    partly = sum(bool(each.points) and each.outcome is not Outcome.PASSED for each, _ in pairs)
    # Against the other questions only: a question always agrees with a total that includes it.
    rest = [round(total - own, 6) for (_, total), own in zip(pairs, points)]
    telling = len(pairs) >= LEAST_FOR_DISCRIMINATION and len(set(points)) > 1 < len(set(rest))
    return QuestionStatistics(
        name=name,
        max_points=max(answer.max_points for answer, _ in pairs),
        mean_points=statistics.fmean(points),
        passed=passed,
        partly=partly,
        failed=len(pairs) - passed - partly - unattempted,
        unattempted=unattempted,
        discrimination=statistics.correlation(points, rest) if telling else None,
    )


def wrong_answers(papers: Sequence[Paper]) -> tuple[list[Group], list[Group]]:
    """The named mistakes, and the wrong answers with no name, each commonest first."""
    groups: dict[tuple[str, bool, str], list[Answer]] = defaultdict(list)
    for student, result in papers:
        for name, answer in result.questions.items():
            if answer.outcome not in (Outcome.PASSED, Outcome.UNATTEMPTED):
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


def written_statistics(name: str, rubric: Rubric, answers: Sequence[QuestionGrade]) -> Written:
    marks = [each.mark for each in answers if each.mark]
    ticks = Counter(id for mark in marks for id in mark.choice.items)
    items = [
        (item, ticks[id]) for id, item in rubric.items.items() if ticks[id] or not item.removed
    ]
    blank = sum(each.points == 0 and not each.mark for each in answers)
    return Written(name, len(marks), blank, sum(each.points is None for each in answers), items)


def _group(question: str, answers: list[Answer]) -> Group:
    author, sample = min(answers, key=lambda each: len(each[1].code) or math.inf)  # quickest read
    others = [student for student, answer in answers if answer is not sample]
    lost = sum(answer.max_points - (answer.points or 0.0) for _, answer in answers)
    return Group(question, [author, *others], sample, lost)
