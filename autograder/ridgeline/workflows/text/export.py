"""Tells the TA what an export changes, who is not in it, and what to do about them."""

from collections import Counter
from collections.abc import Iterator

from ridgeline.common.text import counted
from ridgeline.exports.columns import GradeColumn
from ridgeline.exports.rows import Filling, LeftOut, Omission
from ridgeline.exports.term import is_settled
from ridgeline.gradebook.grades import Grade, GradeStatus
from ridgeline.gradebook.pending import Pending, Reason
from ridgeline.reports.sentences import Listing, pending_text, strangers, who
from ridgeline.workflows.export import Request, Upload

# The other reasons carry their own remedy.
_REMEDIES = {
    Omission.NO_SUBMISSION: "To give a grade, use `ridgeline override`. "
    "If they are in a group, say so with `ridgeline group {set} STUDENT...`.",
    Omission.NO_ROW: "If they have not left the course, join each to a row with "
    "`ridgeline link ROW WORK`.",
    Omission.UNREADABLE: "`ridgeline show STUDENT` says why. Grade a mended file, "
    "or use `ridgeline override`.",
    Omission.GRADER_FAULT: "The failure is Ridgeline's. Run `ridgeline grade {set} PATH` again.",
    Omission.EXCUSED_THERE: "To export a grade, lift that there and download the sheet again.",
    Omission.EXCUSED: "Exempt them on the platform: its sheet has no way to say so.",
    Omission.NOT_ASSIGNED: "Assign it to them, or post the anonymous assignment, and download "
    "the sheet again.",
    Omission.LOCKED: "Unlock it in Moodle's gradebook, and download the worksheet again.",
    Omission.GROUP_DIFFERS: "Give all one grade, as `ridgeline override --group` does. Or switch "
    "on Assign Grades to Each Student Individually in Canvas, and grade a new download.",
    Omission.GROUP_UNKNOWN: "Name the members with `ridgeline group {set} STUDENT...`, and use "
    "`ridgeline override --group` if it is meant for all.",
    Omission.NO_MEMBERS: "Say whose it is with `ridgeline group {set} WORK STUDENT...`, or with "
    "`ridgeline link STUDENT WORK` if it is one student's.",
    Reason.LATE_BY_UNKNOWN_DAYS: "List them in a sheet with the columns student and days late, "
    "and run `ridgeline days-late {set} --sheet FILE`.",
    Reason.UNMARKED: "Mark them (`ridgeline import-marks {set} FILE` takes a CSV), "
    "or add --automatic to export the automatic marks alone.",
}


def scale_question(maximum: float, column: GradeColumn) -> str:
    return (
        f"These grades are out of {maximum:g}, and {column.title!r} is out of {column.maximum:g}."
    )


def export_lists(request: Request, upload: Upload) -> list[Listing]:
    filling, lists = upload.filling, []

    def section(title: str, names: list[str], remedy: str = "") -> None:
        if names:
            keys = [upload.keys[name] for name in names if name in upload.keys]
            remedy = remedy.format(set=request.set_name)
            lists.append(Listing(title, names, keys if len(keys) == len(names) else [], remedy))

    for reason, (names, unmarked) in _left_out(filling).items():
        if isinstance(reason, Omission):
            title, remedy = reason.value, _REMEDIES[reason]
        else:
            title = "; ".join(pending_text(each).removesuffix(": ") for each in reason)
            remedy = _REMEDIES.get(reason[0].reason, "")
        if unmarked:
            counts = ", ".join(f"{name} ({count:,})" for name, count in unmarked.most_common())
            remedy = f"Waiting for a mark: {counts}. {remedy}".strip()
        if reason is Omission.NO_SUBMISSION and Omission.NO_ROW in filling.left_out:
            remedy = f"First look for theirs among the {Omission.NO_ROW.value}. {remedy}"
        section(f"Left out, {title}", names, remedy)
    section("Changed from the sheet's grade", filling.changed)
    section(
        "Graded, though Moodle shows a draft",
        filling.drafts,
        "If a draft should not count, use `ridgeline override`.",
    )
    section(
        "Over the sheet's maximum",
        filling.over_maximum,
        "Moodle skips such a grade, and Brightspace may cap it. Raise the maximum, or use --scale.",
    )
    section(
        "Graded by an earlier suite",
        [who(each) for _, each in filling.exported if each.stale],
        "`ridgeline regrade {set}` shows what would change.",
    )
    section(
        "Not in the feedback zip",
        [who(each) for each in upload.without_feedback],
        "Their work came in a quiz or outside the platform's download, or others would see what "
        "is theirs alone, or their Moodle group's number is also another participant's. "
        "Send them their pages from the feedback folder of `ridgeline grade`.",
    )
    return lists


def _left_out(filling: Filling) -> dict[LeftOut, tuple[list[str], Counter[str]]]:
    """The unmarked are together, whatever their questions, with a count for each question."""
    joined: dict[LeftOut, tuple[list[str], Counter[str]]] = {}
    for reason, names in filling.left_out.items():
        questions: tuple[str, ...] = ()
        if not isinstance(reason, Omission):
            questions = next((p.about for p in reason if p.reason is Reason.UNMARKED), ())
            reason = tuple(Pending(p.reason) if p.reason is Reason.UNMARKED else p for p in reason)
        students, unmarked = joined.setdefault(reason, ([], Counter()))
        students[:] = sorted(students + names) if students else names
        unmarked.update(dict.fromkeys(questions, len(names)))
    return joined


def term_warnings(name: str, grades: list[Grade]) -> Iterator[str]:
    if count := sum(not is_settled(each) for each in grades):
        yield f"{name}: {count} not final, so left empty. The notes column says why."
    if (count := len(strangers(grades))) and any(
        each.status is GradeStatus.MISSING for each in grades
    ):
        yield (
            f"{name}: {counted(count, 'submission')} with nobody on the roster. A student who "
            "shows as missing may own one. `ridgeline roster` lists both."
        )
