"""A class as each platform gives it: the download, and the grade sheet."""

import json
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.classes import Notebook, signed, student_name


class Layout(NamedTuple):
    """{n} stands for a student's number, {login} for their login, and {set} for the set."""

    file: str
    header: str
    row: str


LAYOUTS = {
    "canvas": Layout(
        "samplestudent_{n}_9{n}_{set}.ipynb",
        "Student,ID,SIS User ID,SIS Login ID,Section,{set} (1)",
        '"Sample, Student",{n},S{n},{login},A,',
    ),
    "moodle": Layout(
        "Sample {login}_{n}_assignsubmission_file/{set}.ipynb",
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments",
        "Participant {n},Sample {login},{login}@example.edu,Submitted,,100.00,Yes,"
        '"Tuesday, 4 March 2031, 09:26 AM",-,',
    ),
    "blackboard": Layout(
        "HW1_{login}_attempt_2031-03-04-09-26-00_{set}.ipynb",
        "Last Name,First Name,Username,Student ID,{set} [Total Pts: 100 Score] |90417",
        "{login},Sample,{login},{n},",
    ),
    "brightspace": Layout(
        "{n}-88120 - Sample {login} - Mar 4, 2031 926 AM/{set}.ipynb",
        "OrgDefinedId,Username,Last Name,First Name,"
        "{set} Points Grade <Numeric MaxPoints:100>,End-of-Line Indicator",
        "#{n},#{login},{login},Sample,,#",
    ),
}


def write_download(
    folder: Path, platform: str, name: str, notebooks: Iterable[Notebook]
) -> tuple[Path, Path]:
    """Gives the zip and the sheet."""
    layout, download, sheet = LAYOUTS[platform], folder / "download.zip", folder / "sheet.csv"
    rows = [layout.header.format(set=name)]
    with zipfile.ZipFile(download, "w") as archive:
        for number, notebook in enumerate(notebooks):
            login = student_name(number)
            fields = {"n": 10_000 + number, "login": login, "set": name}
            text = json.dumps(signed(notebook, login), indent=1)
            archive.writestr(layout.file.format(**fields), text)
            rows.append(layout.row.format(**fields))
    sheet.write_text("\n".join(rows), encoding="utf-8")
    return download, sheet
