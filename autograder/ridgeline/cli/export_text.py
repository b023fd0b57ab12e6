"""Tells the TA what an export wrote, who is not in it, and what to do about them."""

from ridgeline.common.text import counted
from ridgeline.exports.rows import NO_ROW, NO_SUBMISSION
from ridgeline.reports.sentences import who
from ridgeline.workflows.export import Request, Upload

_UPLOAD_GRADES = {
    "canvas": "Grades > Import",
    "moodle": "Upload grading worksheet, before the zip",
    "blackboard": "Work Offline > Upload",
    "brightspace": "Enter Grades > Import, which publishes them",
}
_UPLOAD_FEEDBACK = {
    "canvas": "the assignment's Re-Upload Submissions",
    "moodle": "Upload multiple feedback files in a zip",
    "brightspace": "the assignment's Add Feedback Files",
}
# By the start of the reason. The gradebook's other reasons carry their own remedy.
_REMEDIES = {
    NO_SUBMISSION: "To give a grade, use `ridgeline override`. "
    "If they are in a group, say so with `ridgeline group {set} STUDENT...`.",
    NO_ROW: "If they have not left the course, join each to a row with `ridgeline link ROW WORK`.",
    "unreadable": "`ridgeline show STUDENT` says why. Grade a mended file, "
    "or use `ridgeline override`.",
    "grader fault": "The failure is Ridgeline's. Run `ridgeline grade {set} PATH` again.",
    "not marked yet": "Mark them (`ridgeline import-marks {set} FILE` takes a CSV), "
    "or add --automatic to export the automatic marks alone.",
    "excused on the platform": "To export a grade, lift that there and download the sheet again.",
    "excused": "Exempt them on the platform: its sheet has no way to say so.",
}


def summary(request: Request, upload: Upload, most_names: int | None = None) -> str:
    filling, platform = upload.filling, request.platform
    lines = []
    if upload.grades:
        grades = counted(len(filling.exported), "grade")
        lines += [
            f"Wrote {upload.grades}: {grades} in {upload.column.title!r}.",
            f"  Upload it at {_UPLOAD_GRADES[platform]}.",
        ]
        if upload.column.maximum is None:
            lines.append("  The sheet gives no maximum, so the points are not scaled.")
    if upload.feedback:
        lines += [f"Wrote {upload.feedback}.", f"  Upload it at {_UPLOAD_FEEDBACK[platform]}."]

    def section(title: str, names: list[str], remedy: str = "") -> None:
        if names:
            shown = names[:most_names]
            lines.extend(["", f"{title} ({len(names)})", *(f"    {name}" for name in shown)])
            if len(shown) < len(names):
                lines.append(f"    and {len(names) - len(shown)} more")
            if remedy:
                lines.append(f"  {remedy.format(set=request.set_name)}")

    for reason, names in filling.left_out.items():
        remedy = next((text for start, text in _REMEDIES.items() if reason.startswith(start)), "")
        if reason == NO_SUBMISSION and NO_ROW in filling.left_out:
            remedy = f"First look for theirs among the {NO_ROW}. {remedy}"
        section(f"Left out, {reason}", names, remedy)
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
        "Their work did not come in the platform's download, or their group's grades differ. "
        "Send them their pages from the feedback folder of `ridgeline grade`.",
    )
    return "\n".join(lines)
