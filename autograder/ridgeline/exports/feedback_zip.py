"""Packs feedback pages under the names by which a platform gives them to the right student."""

import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable

from ridgeline.gradebook.grades import Grade
from ridgeline.platforms import Platform
from ridgeline.sheets.roster import RosterEntry

# Canvas takes the first two fields of digits as the user and the attachment.
_CANVAS = re.compile(r"[^/]*?(?:(?:^|_)anon_[A-Za-z0-9]+|_\d+)_\d+_")
_MOODLE = re.compile(r"_(\d+)_assignsubmission_")
_BRIGHTSPACE = re.compile(r"(?:^|/)(\d+-\d+ - [^/]+/|\d+-\d+ - .+? - .*?\d{4}.*? - )")


def feedback_zip(
    platform: Platform,
    exported: Iterable[tuple[RosterEntry, Grade]],
    page: Callable[[Grade], str],
) -> tuple[bytes | None, list[Grade]]:
    """The zip, if anyone is in it, and those who cannot be."""
    readers: defaultdict[str | None, list[Grade]] = defaultdict(list)
    for entry, grade in exported:
        if grade.submission and grade.total is not None:
            readers[_file_name(platform, entry, grade)].append(grade)
    without = readers.pop(None, [])
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, group in readers.items():
            # The platform shows one file to a whole group, so it must be true of each member.
            if name is None or len({_own_story(each) for each in group}) > 1:
                without += group
            elif name.endswith(".ipynb"):
                archive.writestr(name, _as_notebook(page(group[0])))
            else:
                archive.writestr(name, page(group[0]))
    return (data.getvalue() if archive.filelist else None), without


def _own_story(grade: Grade) -> tuple[object, ...]:
    decisions = [grade.override, *(each.override for each in grade.questions.values())]
    return grade.total, grade.late, *(each and each.reason for each in decisions)


def _file_name(platform: Platform, entry: RosterEntry, grade: Grade) -> str | None:
    assert grade.submission is not None
    origin = grade.submission.origin
    name = origin.names[0] if origin.names and origin.platform == platform else ""
    if platform is Platform.CANVAS:
        prefix = _CANVAS.match(name.rpartition("/")[2])
        # Canvas shows the file under the name of the student's own, so it must open as one.
        suffix = ".ipynb" if name.lower().endswith(".ipynb") else ".html"
        return f"{_plain(prefix[0])}feedback{suffix}" if prefix else None
    if platform is Platform.MOODLE:
        found = _MOODLE.search(name)
        if entry.group and not found:
            return None  # it goes by the group's id, which only the download has
        who = _plain(entry.group or entry.name).replace("_", " ") or "Participant"
        number = found[1] if found and entry.group else entry.ids["moodle"]
        return f"{who}_{number}_assignsubmission_file_feedback.html"
    folder = _BRIGHTSPACE.search(name)
    return f"{folder[1].replace(chr(92), '')}feedback.html" if folder else None


def _plain(text: str) -> str:
    """Moodle skips a name that starts with a dot or a tilde, and a slash would make a folder."""
    return re.sub(r"[^\w ,'-]", "", text).strip()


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
