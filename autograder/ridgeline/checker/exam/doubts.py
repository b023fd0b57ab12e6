"""Which points a doubt bears on. The gradebook and the hosts hold a grade by this rule."""

from collections.abc import Collection, Iterable

from .results import Doubt, Result

FILES_DIFFER = "files_differ"


def at_stake(doubt: Doubt, questions: Iterable[str]) -> tuple[str, ...]:
    """The questions that could gain by another reading; none if it could lower the grade too."""
    if doubt.question:
        return (doubt.question,)
    return () if doubt.kind == FILES_DIFFER else tuple(questions)


def could_change(stake: Collection[str], undecided: Collection[str]) -> bool:
    """`undecided` are the questions with neither full marks nor an override."""
    return not stake or any(name in undecided for name in stake)


def holding(result: Result, unseen: Collection[str] = ()) -> list[Doubt]:
    """The doubts that matter. Whether an `unseen` question has full marks must not show."""
    questions = result.questions
    undecided = [n for n, q in questions.items() if q.points != q.max_points or n in unseen]
    return [each for each in result.doubts if could_change(at_stake(each, questions), undecided)]
