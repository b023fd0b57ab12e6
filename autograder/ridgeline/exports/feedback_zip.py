"""Packs feedback pages under the names by which a platform gives them to the right student."""

import html
import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ridgeline.common.files import zipped
from ridgeline.exports.canvas_groups import Sharing, is_personal
from ridgeline.exports.grades import in_own_points
from ridgeline.gradebook.grades import Grade
from ridgeline.platforms import Platform
from ridgeline.sheets.roster import RosterEntry

_MOODLE = re.compile(r"([^/]*)_(\d+)_assignsubmission_")
_BRIGHTSPACE = re.compile(r"(?:^|/)(\d+-\d+ ?- [^/]+/|\d+-\d+ ?- .+? ?- [^/]*?\d{4}\b.*? ?- )")


class Delivery(NamedTuple):
    name: str | None  # None if no name is sure to reach the right people, and only them
    readers: Sequence[Grade]  # everyone to whom the platform shows the file
    shared: bool = False  # by a group, some of whom may be unknown


def feedback_zip(
    deliveries: Mapping[int, Delivery], exported: Sequence[Grade], page: Callable[[Grade], str]
) -> tuple[bytes | None, list[Grade]]:
    """The zip, if anyone is in it, and those who cannot be. `deliveries` are by student."""
    data, without, served = io.BytesIO(), [], set[int]()
    with zipfile.ZipFile(data, "w") as archive:
        for grade in exported:
            if not grade.submission or grade.total is None or grade.student.id in served:
                continue
            name, readers, shared = deliveries.get(grade.student.id, Delivery(None, ()))
            if name is None or (shared and not _is_true_of_all(readers)):
                without.append(grade)
                continue
            if shared:
                grade = replace(grade, student=replace(grade.student, name="Your group"))
            text = page(in_own_points(grade))
            member = zipfile.ZipInfo(name, (2000, 1, 1, 0, 0, 0))  # equal grades give equal bytes
            archive.writestr(member, _in_form_of(name, text), zipfile.ZIP_DEFLATED, 1)
            served.update(each.student.id for each in readers)
    return (data.getvalue() if archive.filelist else None), without


def _is_true_of_all(readers: Sequence[Grade]) -> bool:
    if len(readers) == 1:
        return not (is_personal(readers[0]) or readers[0].requests)
    return len(set(map(_own_story, readers))) == 1


def _own_story(grade: Grade) -> tuple[object, ...]:
    questions = grade.questions.values()
    decisions = [grade.override, *(each.override for each in questions)]
    marks = ((each.points, each.mark and each.mark.comment) for each in questions)
    late = grade.late if grade.late.days else None
    reasons = (each and each.reason for each in decisions)
    requests = ((each.asked.value, each.answer and each.answer.value) for each in grade.requests)
    return grade.total, grade.final, late, *marks, *reasons, *requests


def deliveries(
    platform: Platform,
    rows: Sequence[tuple[RosterEntry, Grade]],
    everyone: Mapping[int, Grade],
    sharings: Mapping[int, Sharing],
) -> dict[int, Delivery]:
    """How each student's feedback can reach them. `rows` are all of the sheet's."""
    if platform is Platform.CANVAS:
        return {student: _on_canvas(each) for student, each in sharings.items()}
    if platform is Platform.MOODLE:
        return dict(_on_moodle(rows, everyone))
    readers = defaultdict(list)
    for _, grade in rows:
        if folder := _BRIGHTSPACE.search(_first_name(grade, platform)):
            readers[folder[1].replace("\\", "")].append(grade)
    return {
        each.student.id: Delivery(f"{folder}feedback.html", group, len(group) > 1)
        for folder, group in readers.items()
        for each in group
    }


def _on_canvas(sharing: Sharing) -> Delivery:
    file, name = sharing.file, None
    if file.attachment and not file.quiz:
        # Canvas takes the first two fields of digits for the user and the attachment.
        who = re.sub(r"(^|_)(?=\d+(_|$))", "-", _plain(file.name))
        fields = [who, "LATE" * file.late, "anon" * file.anonymous, file.user, file.attachment]
        # It shows the feedback under the name of the student's own file, so it must open as one.
        kind = file.file.lower().rpartition(".")[2]
        ending = f"feedback.{kind if kind in ('ipynb', 'py', 'zip') else 'html'}"
        name = "_".join(filter(None, [*fields, ending]))
    return Delivery(name, sharing.members, sharing.as_one or len(sharing.members) > 1)


def _on_moodle(
    rows: Sequence[tuple[RosterEntry, Grade]], everyone: Mapping[int, Grade]
) -> Iterator[tuple[int, Delivery]]:
    """For group work, newer versions take a file's number for a group's, and older ones for a
    participant's. So it must lead to nobody else either way."""
    by_group = any(entry.group for entry, _ in rows) or any(
        each.student.is_group and each.group for each in everyone.values()
    )
    participants = {entry.ids.get("moodle"): grade for entry, grade in rows}
    members = defaultdict(list)
    for _, grade in rows:
        members[grade.submission and grade.submission.id].append(grade)
    for entry, grade in rows:
        found = _MOODLE.search(_first_name(grade, Platform.MOODLE))
        if not by_group and "moodle" in entry.ids:
            yield grade.student.id, Delivery(_moodle_name(entry.name, entry.ids["moodle"]), [grade])
        elif found and grade.submission:
            if participants.get(found[2], grade).submission == grade.submission:
                group = members[grade.submission.id]
                yield grade.student.id, Delivery(_moodle_name(*found.groups()), group, True)


def _moodle_name(name: str, number: str) -> str:
    who = _plain(name).replace("_", " ") or "Participant"
    return f"{who}_{number}_assignsubmission_file_feedback.html"


def _first_name(grade: Grade, platform: Platform) -> str:
    origin = grade.submission and grade.submission.origin
    return origin.names[0] if origin and origin.names and origin.platform is platform else ""


def _plain(text: str) -> str:
    """Moodle skips a name that starts with a dot or a tilde, and a slash would make a folder."""
    return re.sub(r"[^\w ,'-]", "", text).strip()


def _in_form_of(name: str, page: str) -> str | bytes:
    if name.endswith(".ipynb"):
        return _as_notebook(page)
    if name.endswith(".py"):
        return _as_comments(page)
    return zipped({"feedback.html": page.encode()}) if name.endswith(".zip") else page


def _as_comments(page: str) -> str:
    text = re.sub(r"(?m)^ +<", "<", page.partition("<body>")[2])
    text = re.sub(r'<span class="rl-points">(.*?)</span>', r"[\1] ", text)
    text = re.sub(r"</t[dh]>", "  ", re.sub(r"</(p|h\d|tr|li|pre|summary)>|<br>", "\n", text))
    lines = html.unescape(re.sub(r"<[^>]*>", "", text)).splitlines()
    return "".join(f"# {line.rstrip()}\n" for line in lines if line.strip())


def _as_notebook(page: str) -> str:
    # Until a notebook is trusted, Jupyter drops style sheets and shows the title as text.
    page = re.sub("<title>.*?</title>", "", page, count=1)
    page = page.replace('class="rl-points"', 'style="float:right"')
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": page}}
    cell: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "source": "# Your feedback is below. Do not run this cell: that would clear it.",
        "outputs": [output],
    }
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": [cell]})
