"""Tells work of an earlier term, in a course that went on without `new-term`."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import cached_property

from ridgeline.course.paths import ProblemSet
from ridgeline.course.policy import read_policy
from ridgeline.course.releases import releases
from ridgeline.gradebook.decisions import DecisionKind, InForce
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission

KIND = "earlier_term"
_TERM_GAP = timedelta(weeks=8)  # more than a deadline slips, and less than a quarter
_RELEASE_GAP = timedelta(weeks=12)  # a set may be mended long after it was graded
_HEAD_START = timedelta(weeks=1)  # some of a class may be graded before the rest
_CLASS_SIZE = 5


class EarlierTerm:
    def __init__(self, book: Gradebook, set_name: str) -> None:
        self._due = due_day(book, set_name)
        self._releases = releases(ProblemSet(book.course, set_name))
        self._book = book

    @cached_property
    def _last_graded(self) -> date:
        return _day(self._book.value("SELECT max(at) FROM submissions") or str(date.min))

    @cached_property
    def _new_class(self) -> date | None:
        last = None
        while day := _next_class(self._book, last):
            last = day
        return last

    def doubt(self, counts: Submission, decisions: InForce) -> tuple[str, str] | None:
        """The evidence and the subject. An acceptance lasts only until the next term."""
        graded = _day(counts.at)
        accepted = [
            _day(each.at)
            for (kind, _), each in decisions.items()
            if kind is DecisionKind.ACCEPTANCE
            and (each.value, each.files_digest) == (KIND, counts.files_digest)
        ]
        for sign, day in self._signs(max([graded, *accepted]), counts.origin.due):
            evidence = (
                f"This work was first graded on {graded}, and {sign} {day}, so it may be from an "
                "earlier term. If it is, leave it held, or override the total."
            )
            return evidence, str(day)
        return None

    def old_decisions(self, counts: Submission | None, decisions: InForce) -> Iterator[str]:
        """The kinds of those that seem to be an earlier term's."""
        if total := decisions.get((DecisionKind.OVERRIDE, "")):
            if any(self._signs(_day(total.at), counts.origin.due if counts else None)):
                yield total.kind
        # These may be given months ahead of a set, so only a new class dates them.
        for kind in DecisionKind.EXCUSAL, DecisionKind.EXTENSION:
            given = decisions.get((kind, ""))
            if given and self._new_class and self._new_class - _day(given.at) > _HEAD_START:
                yield kind

    def _signs(self, graded: date, due_then: date | None) -> Iterator[tuple[str, date]]:
        if self._new_class and self._new_class - graded > _HEAD_START:
            yield "a new class came on", self._new_class
        if self._due and self._due - max(graded, due_then or graded) > _TERM_GAP:
            # With no date to compare, a distant one may have been this work's all along.
            if due_then or self._last_graded > max(graded + _TERM_GAP, self._due - _TERM_GAP):
                yield "the set has since become due on", self._due
        if self._releases and self._releases[-1].day - graded > _RELEASE_GAP:
            yield "the set was released again on", self._releases[-1].day


def due_day(book: Gradebook, set_name: str) -> date | None:
    due = read_policy(book.course).due(set_name)
    return due.date() if due else None


def _next_class(book: Gradebook, last: date | None) -> date | None:
    """The day when students with no work on record began on a set that was graded long before."""
    since = str(last - _HEAD_START) if last else ""
    query = "SELECT min(at), set_name FROM submissions GROUP BY student HAVING min(at) >= ?"
    arrivals = Counter((_day(at), name) for at, name in book.db.execute(query, (since,)))
    if not arrivals or (not last and max(arrivals)[0] - min(arrivals)[0] <= _TERM_GAP):
        return None  # everyone began in one term
    query = """SELECT set_name, min(at), count(DISTINCT student) FROM submissions
               WHERE at >= ? GROUP BY set_name"""
    sets = {name: (_day(at), size) for name, at, size in book.db.execute(query, (since,))}
    for (day, name), newcomers in sorted(arrivals.items()):
        first_graded, size = sets[name]
        if day - first_graded > _TERM_GAP and newcomers >= min(_CLASS_SIZE, size / 3):
            return day
    return None


def _day(at: str) -> date:
    return datetime.fromisoformat(at).date()
