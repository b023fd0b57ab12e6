"""What `grade` and `regrade` say when they end."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from ridgeline.common.text import counted, in_words
from ridgeline.gradebook.grades import GradeStatus
from ridgeline.gradebook.pending import Reason
from ridgeline.platforms import Platform
from ridgeline.reports.sentences import listed, pending_text, roster_gaps
from ridgeline.workflows.grade import Graded
from ridgeline.workflows.regrade import Change, Regraded, grade_text


def graded_lines(graded: Graded, name: str, out: Path) -> Iterator[str]:
    rows, recorded = graded.rows, graded.recorded
    counts = Counter(each.status for _, each in rows if not each.doubts)
    parts = [f"{counts[state]} {state.replace('_', ' ')}" for state in GradeStatus if counts[state]]
    if held := len(rows) - counts.total():
        parts.append(f"{held} held for review")
    yield f"{name}: {counted(len(rows), 'submission')}; {', '.join(parts)}."
    if platforms := sorted({each.platform for each in graded.download.attempts} - {Platform.PLAIN}):
        yield f"Read as a download from {in_words([each.facts.title for each in platforms])}."
    if totals := [each.total for _, each in rows if each.total is not None]:
        yield f"The mean so far is {fmean(totals):.1f} of {rows[0][1].max_points:g}."
    if unchanged := len(rows) - graded.fresh:
        yield f"{unchanged} had been graded before, and {graded.fresh} were graded now."
    if recorded.replaced:
        yield f"{recorded.replaced} replaced earlier files from the same student."
    yield f"Wrote grades.csv, results.jsonl and feedback/ in {out}."
    if graded.removed_pages:
        yield (
            f"Removed {counted(graded.removed_pages, 'page')} of students who are not in this "
            f"download. `ridgeline feedback {name} --out DIR` writes the whole class."
        )
    yield from listed("Notes", [*graded.download.notes, *recorded.notes])
    yield from _suite_changes(graded, name)
    yield from _needs_a_person(graded, name)


def _suite_changes(graded: Graded, name: str) -> Iterator[str]:
    yield from listed(
        "The suite has changed, and so have these automatic marks, none of them exported yet "
        f"(`ridgeline regrade {name} --never-lower --apply` undoes the losses)",
        graded.recorded.changed,
    )
    yield from listed(
        "The suite has changed, but these grades were exported, so they stay as they were "
        f"until `ridgeline regrade {name} --apply`",
        graded.recorded.held,
    )
    if stale := sum(each.stale for each in graded.everyone) - len(graded.recorded.held):
        yield (
            f"\n{counted(stale, 'other grade')} in the gradebook came from an earlier suite. "
            f"`ridgeline regrade {name}` shows what would change."
        )


def _needs_a_person(graded: Graded, name: str) -> Iterator[str]:
    def having(state: GradeStatus) -> list[str]:
        return [f"{label}: {each.reason}" for label, each in graded.rows if each.status is state]

    faults = having(GradeStatus.GRADER_FAULT) + graded.recorded.faults
    yield from listed("The grader failed. Run the same command to try these again", faults)
    yield from listed("Unreadable, so with no score", having(GradeStatus.UNREADABLE))
    yield from listed("Not graded, as they are no student's work", graded.download.strays)
    yield from roster_gaps(graded.everyone)
    waiting = [(label, each) for label, each in graded.rows if each.status is GradeStatus.GRADED]
    yield from listed(
        "Not final",
        [
            f"{label}: {pending_text(why)}"
            for label, each in waiting
            for why in each.pending
            if why.reason not in (Reason.UNMARKED, Reason.DOUBT)
        ],
    )
    yield from listed(
        f"Held by a doubt, and in no export until `ridgeline review {name}` settles it",
        [f"{label}: {doubt.evidence}" for label, each in waiting for doubt in each.doubts],
    )
    if unmarked := sum(len(each.unmarked) for _, each in waiting if each.pending):
        answers = counted(unmarked, "written answer")
        yield f"\nWaiting for a marker: {answers} (`ridgeline mark {name}`)."


def regraded_lines(regraded: Regraded, name: str, applied: bool, flags: str) -> Iterator[str]:
    changes = regraded.changes
    will = "" if applied else "would "
    yield f"{name}: {counted(regraded.count, 'submission')} held against the suite as it is now."
    gains = [c for c in changes if not c.kept and _gain(c) > 0]
    losses = [c for c in changes if not c.kept and _gain(c) < 0]
    level = [c for c in changes if not c.kept and _gain(c) == 0]
    kept = [c for c in changes if c.kept]
    for title, some in (
        (f"These {will}gain", gains),
        (f"These {will}lose", losses),
        (f"These {will}have the same total from other points", level),
        (f"These {will}keep the higher grade that they had", kept),
    ):
        yield from listed(title, _change_lines(some), most=None)
    yield from listed("The grader failed, so these stay as they were", regraded.faults)
    if applied:
        exported = " Export again to send the new grades." if gains or losses else ""
        yield f"\nApplied, and the feedback is up to date.{exported}"
    elif changes:
        yield f"\nNothing has changed yet. To apply this: ridgeline regrade {name}{flags} --apply"
        if losses:
            yield "With --never-lower, those who would lose keep their grades."
    else:
        yield "No grade would change. With --apply, the gradebook records that."


def _gain(change: Change) -> float:
    before, after = change.before.total, change.after.total
    return (-1 if after is None else after) - (-1 if before is None else before)


def _change_lines(changes: Sequence[Change]) -> list[str]:
    def points(value: float | None) -> str:
        return "none" if value is None else f"{value:g}"

    lines = []
    for each in changes:
        moves = [f"{n} {points(old)} → {points(new)}" for n, (old, new) in each.questions.items()]
        total = f"{grade_text(each.before)} → {grade_text(each.after)}"
        lines.append(f"{each.before.student.key}: {total} ({', '.join(moves)})")
    return lines
