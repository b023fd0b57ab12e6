"""Tells the TA what an export wrote, and where to upload it."""

from ridgeline.common.text import counted
from ridgeline.workflows.export import Request, Upload
from ridgeline.workflows.text.export import export_lists


def summary(request: Request, upload: Upload, most_names: int | None = None) -> str:
    filling, platform = upload.filling, request.platform.facts
    lines = []
    if upload.grades:
        grades = counted(len(filling.exported), "grade")
        lines += [
            f"Wrote {upload.grades}: {grades} in {upload.column.title!r}.",
            f"  Upload it at {platform.grades_to}.",
        ]
        if upload.column.maximum is None:
            lines.append("  The sheet gives no maximum, so the points are not scaled.")
    if upload.feedback:
        lines += [f"Wrote {upload.feedback}.", f"  Upload it at {platform.feedback_to}."]
    for each in export_lists(request, upload):
        names, shown = each.lines, each.lines[:most_names]
        lines += ["", f"{each.title} ({len(names)})", *(f"    {name}" for name in shown)]
        if len(shown) < len(names):
            lines.append(f"    and {len(names) - len(shown)} more")
        if each.remedy:
            lines.append(f"  {each.remedy}")
    return "\n".join(lines)
