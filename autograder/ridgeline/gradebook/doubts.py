"""The doubts about each student's work: a run's own, and those that only the gradebook can see.

They are derived from the attempts on record, so the order of the downloads cannot hide one.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ridgeline.checker.exam.doubts import at_stake
from ridgeline.common.text import clipped, counted, in_words
from ridgeline.gradebook import earlier_term
from ridgeline.gradebook.decisions import DecisionKind, InForce
from ridgeline.gradebook.lateness import Lateness
from ridgeline.gradebook.own_numbers import Classmates
from ridgeline.gradebook.people.students import Student
from ridgeline.gradebook.runs import Summary, load_summary
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission, current_submissions, submissions_of
from ridgeline.intake.plain import likeness, people_inside
from ridgeline.intake.unpack import may_hold_work
from ridgeline.platforms import Platform

ATTEMPT_KINDS = ("fewer_answers", "later_attempt", "which_attempt")  # a choice settles these


class OpenDoubt(NamedTuple):
    kind: str
    evidence: str
    questions: tuple[str, ...] = ()  # those that could gain; none if it bears on the whole grade
    subject: str = ""  # tells it from others of its kind: a question, a name or a files digest

    @property
    def key(self) -> str:
        return f"{self.kind} {self.subject}"


class Doubts:
    def __init__(
        self,
        book: Gradebook,
        set_name: str,
        everyone: Mapping[int, Student],
        group_of: Mapping[int, str],
    ) -> None:
        self._book, self._set_name = book, set_name
        self._everyone, self._group_of = everyone, group_of
        self.earlier_term = earlier_term.EarlierTerm(book, set_name)
        self._classmates = Classmates(book, set_name, everyone, group_of)
        self._members = defaultdict(list)
        for student, group in group_of.items():
            self._members[group].append(student)

    def attempts(self, student: int) -> list[Submission]:
        """The student's, or their group's, in the order in which they are numbered from 1."""
        group = self._group_of.get(student)
        members = [student] if group is None else self._members[group]
        found = (
            each for one in members for each in submissions_of(self._book, one, self._set_name)
        )
        distinct: dict[object, Submission] = {}
        for each in sorted(found, key=lambda each: each.id):
            distinct.setdefault(each.attempt, each)
        return list(distinct.values())

    def unsettled(
        self, student: int, counts: Submission, summary: Summary, late: Lateness, decisions: InForce
    ) -> list[OpenDoubt]:
        """Those that staff have not accepted for these files, whether or not they matter."""
        found = [
            OpenDoubt(each.kind, each.evidence, at_stake(each, summary.questions), each.question)
            for each in summary.doubts
        ]
        found += self._about_attempts(student, counts, summary, late)
        found += self._about_names(counts, summary)
        found += self._about_own_numbers(student, summary, decisions)
        found += _about_days_late(counts, late, decisions)
        if old := self.earlier_term.doubt(counts, decisions):
            found.append(OpenDoubt(earlier_term.KIND, old[0], subject=old[1]))
        accepted = {
            key
            for (kind, key), each in decisions.items()
            if kind is DecisionKind.ACCEPTANCE and each.files_digest == counts.files_digest
        }
        return [each for each in found if each.key not in accepted]

    def _about_attempts(
        self, student: int, counts: Submission, ours: Summary, late: Lateness
    ) -> Iterator[OpenDoubt]:
        for number, other in enumerate(self.attempts(student), 1):
            if other.files_digest != counts.files_digest:
                theirs = load_summary(self._book, other.run)
                if found := _against(counts, ours, other, theirs, late):
                    names = clipped(", ".join(other.origin.names[:3]) or "no files")
                    evidence = f"Attempt {number} ({names}) {found.evidence}"
                    yield found._replace(evidence=evidence, subject=other.files_digest)

    def _about_own_numbers(
        self, student: int, summary: Summary, decisions: InForce
    ) -> Iterator[OpenDoubt]:
        for name, own in summary.own.items():
            # This one names no question, as it holds full marks too.
            if evidence := self._classmates.about_login(student, own):
                if (DecisionKind.OVERRIDE, name) not in decisions:
                    yield OpenDoubt("classmates_login", f"{name}: {evidence}", subject=name)
            if evidence := self._classmates.about_number(student, own):
                yield OpenDoubt("classmates_number", f"{name}: {evidence}", (name,), name)

    def _about_names(self, counts: Submission, summary: Summary) -> Iterator[OpenDoubt]:
        origin, student = counts.origin, self._everyone[counts.student]
        if origin.platform is not Platform.PLAIN:
            return
        people = people_inside(summary.candidates, f"{self._set_name} {origin.label}")
        if len(people) > 1 and not student.enrolled:
            evidence = (
                f"{origin.label} was taken for one student, but holds work named "
                f"{clipped(in_words(sorted(people)))}. If those are students, grade it by itself."
            )
            yield OpenDoubt("several_students", evidence)
        for other in self._alike[likeness(origin.label)]:
            alike = self._everyone[other.student]
            if alike.id != student.id and not (alike.enrolled and student.enrolled):
                if load_summary(self._book, other.run).marks != summary.marks:
                    evidence = (
                        f"{student.key} and {alike.key} were graded as two students. If they are "
                        "one, `ridgeline link` them."
                    )
                    yield OpenDoubt("alike_names", evidence, subject=other.origin.label)

    @cached_property
    def _alike(self) -> defaultdict[str, list[Submission]]:
        """Plainly named submissions, by what their names have in common."""
        alike = defaultdict(list)
        for each in current_submissions(self._book, self._set_name).values():
            if each.origin.platform is Platform.PLAIN:
                alike[likeness(each.origin.label)].append(each)
        return alike


def _against(
    counts: Submission, ours: Summary, other: Submission, theirs: Summary, late: Lateness
) -> OpenDoubt | None:
    """Why `other` might count instead. The evidence continues its name."""
    earlier, later = counts.origin.is_later_than(other.origin), other.is_after(counts)
    has_code = any(map(may_hold_work, other.origin.names))
    if theirs.has_work:
        linked = other.student == counts.student and other.origin.label != counts.origin.label
        if (later or (linked and not earlier)) and theirs.marks != ours.marks:
            return OpenDoubt("which_attempt", "differs, and may be the later one.")
        if dropped := sorted(theirs.answered - ours.answered):
            evidence = f"answers {in_words(dropped)}, and the one that counts does not."
            return OpenDoubt("fewer_answers", evidence, tuple(dropped))
    elif later and theirs.reason and has_code and theirs.other_work is None:
        evidence = f"came later, but cannot be read. {theirs.reason}"
        # A file that staff mended may be this attempt's, and so be later than it was taken to be.
        may_be_late = late.due and counts.origin.platform is not other.origin.platform
        return OpenDoubt("later_attempt", evidence, () if may_be_late else tuple(ours.questions))
    elif later and late.percent and counts.origin.platform.facts.has_worksheet:
        return OpenDoubt("later_attempt", "has no work, but the penalty may come from its time.")
    elif (other.origin.names and not has_code) or theirs.has_loose_prose:
        if blank := [name for name, each in ours.answers.items() if each.blank]:
            evidence = f"has no code to grade, but may answer {in_words(blank)}."
            return OpenDoubt("fewer_answers", evidence, tuple(blank))
    return None


def _about_days_late(counts: Submission, late: Lateness, decisions: InForce) -> Iterator[OpenDoubt]:
    given = decisions.get((DecisionKind.DAYS_LATE, ""))
    if given and given.files_digest not in ("", counts.files_digest) and late.days is not None:
        if late.days < (days := float(given.value or 0)):
            evidence = (
                f"Other files were {counted(days, 'day')} late, and these count as {late.days}. "
                "If they are later than that, say so with `ridgeline days-late`."
            )
            yield OpenDoubt("days_late", evidence)
