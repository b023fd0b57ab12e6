"""What `grade` and `regrade` say when they end."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from ridgeline.common.text import counted, in_words
from ridgeline.gradebook.grades import Grade, GradeStatus
from ridgeline.gradebook.pending import Reason
from ridgeline.platforms import Platform
from ridgeline.reports.sentences import Listing, Said, about, pending_text, roster_gaps
from ridgeline.workflows.grade import Graded
from ridgeline.workflows.regrade import Change, Regraded, grade_text


def grade_summary(graded: Graded, name: str, out: Path | None) -> Iterator[Said]:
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
    if out:
        yield f"Wrote grades.csv, results.jsonl and feedback/ in {out}."
    if graded.removed_pages:
        yield (
            f"Removed {counted(graded.removed_pages, 'page')} of students who are not in this "
            f"download. `ridgeline feedback {name} --out DIR` writes the whole class."
        )
    yield Listing("Notes", [*graded.download.notes, *recorded.notes])
    yield from _suite_changes(graded, name)
    yield from _needs_a_person(graded, name)


def _suite_changes(graded: Graded, name: str) -> Iterator[Said]:
    yield Listing(
        "The suite has changed, and so have these automatic marks, none of them exported yet "
        f"(`ridgeline regrade {name} --never-lower --apply` undoes the losses)",
        graded.recorded.changed,
    )
    yield Listing(
        "The suite has changed, but these grades were exported, so they stay as they were "
        f"until `ridgeline regrade {name} --apply`",
        graded.recorded.held,
    )
    if graded.new_rubrics:
        yield (
            f"\nThe rubric has changed for {in_words(graded.new_rubrics)}. Marks already given "
            "follow it, or wait for a marker. If you have exported this set, export it again."
        )
    if graded.new_points:
        yield (
            f"\nThe points have changed for {in_words(graded.new_points)}. That holds for every "
            "grade. If you have exported this set, export it again."
        )
    if stale := sum(each.stale for each in graded.everyone) - len(graded.recorded.held):
        yield (
            f"\n{counted(stale, 'other grade')} in the gradebook came from an earlier suite. "
            f"`ridgeline regrade {name}` shows what would change."
        )


def _needs_a_person(graded: Graded, name: str) -> Iterator[Said]:
    def having(state: GradeStatus) -> list[tuple[Grade, str]]:
        return [(g, f"{label}: {g.reason}") for label, g in graded.rows if g.status is state]

    faults = [line for _, line in having(GradeStatus.GRADER_FAULT)] + graded.recorded.faults
    yield Listing("The grader failed. Run the same command to try these again", faults)
    yield about("Unreadable, so with no score", having(GradeStatus.UNREADABLE))
    yield Listing("Not graded, as they are no student's work", graded.download.strays)
    yield from roster_gaps(graded.everyone)
    waiting = [(label, each) for label, each in graded.rows if each.status is GradeStatus.GRADED]
    yield about(
        "Not final",
        [
            (each, f"{label}: {pending_text(why)}")
            for label, each in waiting
            for why in each.pending
            if why.reason not in (Reason.UNMARKED, Reason.DOUBT)
        ],
    )
    yield about(
        f"Held by a doubt, and in no export until `ridgeline review {name}` settles it",
        [(g, f"{label}: {doubt.evidence}") for label, g in waiting for doubt in g.doubts],
    )
    if unmarked := sum(len(each.unmarked) for _, each in waiting if each.pending):
        answers = counted(unmarked, "written answer")
        yield f"\nWaiting for a marker: {answers} (`ridgeline mark {name}`)."


def regrade_summary(regraded: Regraded, name: str, applied: bool) -> Iterator[Said]:
    changes = regraded.changes
    will = "" if applied else "would "
    yield f"{name}: {counted(regraded.count, 'submission')} held against the suite as it is now."
    gains = [c for c in changes if not c.kept and c.gain > 0]
    losses = [c for c in changes if c.loses]
    level = [c for c in changes if not c.kept and c.gain == 0]
    kept = [c for c in changes if c.kept]
    for title, some in (
        (f"These {will}gain", gains),
        (f"These {will}lose", losses),
        (f"These {will}have the same total from other points", level),
        (f"These {will}keep the higher grade that they had", kept),
    ):
        keys = [each.before.student.key for each in some]
        yield Listing(title, _change_lines(some), keys, whole=True)
    yield Listing("The grader failed, so these stay as they were", regraded.faults)
    if applied:
        exported = " Export again to send the new grades." if gains or losses else ""
        yield f"\nApplied, and the feedback is up to date.{exported}"
    elif not changes:
        yield "No grade would change."


def _change_lines(changes: Sequence[Change]) -> list[str]:
    def points(value: float | None) -> str:
        return "none" if value is None else f"{value:g}"

    lines = []
    for each in changes:
        moves = [f"{n} {points(old)} → {points(new)}" for n, (old, new) in each.questions.items()]
        total = f"{grade_text(each.before)} → {grade_text(each.after)}"
        lines.append(f"{each.before.student.key}: {total} ({', '.join(moves)})")
    return lines
