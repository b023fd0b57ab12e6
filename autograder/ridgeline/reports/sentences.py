"""Puts a grade into words, for pages and for the terminal."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

import msgspec

from ridgeline.common.text import counted, printable
from ridgeline.gradebook.decisions import Decision
from ridgeline.gradebook.flaws import Remedy
from ridgeline.gradebook.grades import Grade, GradeStatus, QuestionGrade
from ridgeline.gradebook.lateness import SlipDays
from ridgeline.gradebook.pending import Pending, Reason

MOST_LINES = 30
_PENDING = {
    Reason.NO_SCORE: "{}",
    Reason.UNMARKED: "not marked yet: {}",
    Reason.NEW_QUESTION: "graded before the set had {}: run `ridgeline regrade`",
    Reason.DOUBT: "held by a doubt ({}): see `ridgeline review`",
    Reason.OLD_OVERRIDE: "an override was made for an earlier submission: "
    "make it again, or clear it",
    Reason.OLD_DECISION: "a decision ({}) seems to be from an earlier term: "
    "make it again, or clear it",
    Reason.OTHER_MAXIMUM: "an override was made when there was another maximum: "
    "make it again, or clear it",
    Reason.LATE_BY_UNKNOWN_DAYS: "late, by an unknown number of days: "
    "give them with `ridgeline days-late`, which takes a whole class as --sheet FILE",
    Reason.NO_WORKSHEET_TIME: "no time of submission yet: "
    "`export moodle` or `roster` reads it from the worksheet",
    Reason.NO_TIME: "no readable time of submission: "
    "give the days late, or 0, with `ridgeline days-late`",
    Reason.UNKNOWN_SLIP_DAYS: "slip days depend on the days late in {}",
    Reason.ATTEMPT_LATE: "attempt {0} may be the best, but its days late are unknown: "
    "give them, or 0, with `ridgeline days-late --attempt {0}`",
    Reason.ATTEMPT_STALE: "attempt {} may be the best, but an earlier suite graded it: "
    "run `ridgeline regrade --apply`",
}


class Listing(msgspec.Struct):
    """A titled list in a summary. An empty one is not shown."""

    title: str
    lines: list[str]
    keys: list[str] = []  # the student whom each line is about, where a page can lead to them
    remedy: str = ""
    whole: bool = False  # the terminal does not cut it short


Said = str | Listing


def about(title: str, lines: Sequence[tuple[Grade, str]]) -> Listing:
    return Listing(title, [line for _, line in lines], [each.student.key for each, _ in lines])


def as_lines(summary: Iterable[Said]) -> Iterator[str]:
    for each in summary:
        if isinstance(each, str):
            yield each
        else:
            yield from listed(each.title, each.lines, None if each.whole else MOST_LINES)


def listed(title: str, lines: Sequence[str], most: int | None = MOST_LINES) -> Iterator[str]:
    """A titled list, or nothing. A student's line break cannot fake a line of ours."""
    if lines:
        yield f"\n{title} ({len(lines):,}):"
        yield from ("  " + printable(line).replace("\n", "\\n") for line in lines[:most])
        if most is not None and len(lines) > most:
            yield f"  and {len(lines) - most:,} more"


def roster_gaps(everyone: Sequence[Grade], *, whole: bool = False) -> Iterator[Listing]:
    """Students with no submission, and submissions with no student. Only a roster can tell."""
    missing = [
        each for each in everyone if each.student.enrolled and each.status is GradeStatus.MISSING
    ]
    for title, some in (
        ("On the roster, with no submission", missing),
        (
            "Not on the roster; `ridgeline link STUDENT OTHER` joins two records",
            strangers(everyone),
        ),
    ):
        yield Listing(title, [*map(who, some)], [each.student.key for each in some], whole=whole)


def strangers(everyone: Sequence[Grade]) -> list[Grade]:
    """Those whose work belongs to nobody on the roster, if there is one."""
    groups = {each.group for each in everyone if each.student.enrolled}
    outside = [s for s in everyone if groups and s.submission and not s.student.enrolled]
    return [each for each in outside if not (each.group and each.group in groups)]


def pending_text(pending: Pending) -> str:
    return _PENDING[pending.reason].format(", ".join(pending.about))


def who(grade: Grade) -> str:
    key, name = grade.student.key, grade.student.name
    return key if name in key else f"{key} ({name})"


def headline(set_name: str, grade: Grade) -> str:
    if grade.total is None:
        return f"{set_name}: {grade.status.replace('_', ' ')}. {grade.reason}"
    state = "final" if grade.final else f"not final: {'; '.join(map(pending_text, grade.pending))}"
    return f"{set_name}: {grade.total:g} / {grade.max_points:g} ({state})"


def moment(when: datetime) -> str:
    return f"{when:%Y-%m-%d %H:%M:%S %Z}".strip()


def utc_minute(at: str) -> str:
    """`at` is a time as the gradebook stores it."""
    return f"{at[:16].replace('T', ' ')} UTC"


def late_sentences(grade: Grade) -> list[str]:
    late = grade.late
    if late.days is None:
        waits = late.unknown and not grade.override
        return ["Any late penalty is still to be worked out."] if waits else []
    if not late.days:
        return []
    sentences = [f"Handed in {counted(late.days, 'day')} late."]
    if late.submitted and late.due:
        sentences.append(f"It came at {moment(late.submitted)} and was due at {moment(late.due)}.")
    if late.slip_days:
        sentences.append(f"Slip days cover {late.slip_days}.")
    if grade.penalty:
        sentences.append(
            f"The penalty of {late.percent:g}% takes {grade.penalty:g} from the "
            f"{grade.earned:g} earned."
        )
    return [" ".join(sentences)]


def slip_days_text(days: SlipDays) -> str:
    unsure = f", until the days late in {days.open_set} are settled" if days.open_set else ""
    return f"{counted(days.used, 'slip day')} used, {days.left} left{unsure}"


def attempt_sentences(grade: Grade) -> list[str]:
    if not (best := grade.best_of):
        return []
    rule = f"The best of {best.count} attempts counts, after any penalty."
    if grade.final or best.so_far is None:
        return [f"{rule} This is attempt {best.number}."]
    return [
        f"{rule} The highest so far has {best.so_far:g}. "
        f"This is attempt {best.number}, which could get the most."
    ]


def override_sentence(override: Decision, what: str) -> str:
    return f"Staff set {what} to {override.value:g}: {override.reason}"


def flaw_sentences(grade: Grade) -> list[str]:
    return [
        f"{each.question} is dropped for the whole class: {each.reason}"
        if each.value == Remedy.DROP
        else f"The whole class gets full credit for {each.question}: {each.reason}"
        for each in grade.flaws
    ]


def written_verdict(question: QuestionGrade) -> str:
    if question.credited:
        return "full credit"
    if question.mark or question.override:
        return "marked"
    if question.outdated_mark:
        return "changed since it was marked, so to be marked again"
    return "not marked yet" if question.points is None else "left blank"
