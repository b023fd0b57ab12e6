"""A term on each platform, from download to upload, through the real commands."""

import csv
import re
import zipfile
from datetime import timedelta

import pytest

from exports.platforms import (
    AUTOMATIC,
    DUE,
    FULL,
    ON_TIME,
    PLATFORMS,
    POINTS,
    SET,
    WRITTEN,
    WRONG,
    HandIn,
    Person,
    work,
)
from support import copy_course, ridgeline

NAMES = ["Prompt", "Agaín", "Late", "Extended", "Overridden", "Regraded", "Broken", "Absent"]
PEOPLE = [Person(number, "Sample", last) for number, last in enumerate(NAMES, 1)]
PROMPT, AGAIN, LATE, EXTENDED, OVERRIDDEN, REGRADED, BROKEN, ABSENT = PEOPLE
RULES = f"""format = 1
timezone = "America/Chicago"
[late]
percent_per_day = 10
[sets.{SET}]
due = "{DUE}"
"""
CHANGES_ARGUMENT = """def r_squared(y, y_hat):
    value = float(1 - np.sum((y - y_hat) ** 2) / np.sum((y - y.mean()) ** 2))
    y_hat[:] = y_hat + 1
    return value"""


@pytest.mark.parametrize(
    "platform",
    [*PLATFORMS[:2], *(pytest.param(each, marks=pytest.mark.slow) for each in PLATFORMS[2:])],
    ids=lambda each: each.name,
)
def test_a_term(platform, tmp_path):
    course = copy_course(tmp_path / "course", [SET])
    course.settings_file.write_text(RULES)
    sheet = tmp_path / f"sheet{platform.suffix}"
    on_platform = {BROKEN: "12.00"}

    def run(*arguments):
        done = ridgeline(*arguments, cwd=course.root)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def grade():
        run("grade", SET, platform.download(tmp_path / "download.zip", hand_ins), "--out", "graded")

    def export(expected, *flags):
        """The file to upload must be the download, to the byte, with these grades in it."""
        sheet.write_bytes(platform.sheet(PEOPLE, hand_ins, on_platform))
        said = run("export", platform.name, SET, sheet, *flags)
        on_platform.update({person: f"{points:g}" for person, points in expected.items()})
        upload = tmp_path / f"{SET}-{platform.name}-grades{platform.suffix}"
        assert upload.read_bytes() == platform.sheet(PEOPLE, hand_ins, on_platform)
        return said

    hand_ins = [
        HandIn(PROMPT, work()),
        HandIn(AGAIN, work(r_squared=WRONG)),
        HandIn(OVERRIDDEN, work("Mine.", r_squared=WRONG)),
        HandIn(REGRADED, work(r_squared=CHANGES_ARGUMENT)),
        HandIn(BROKEN, work()[:200]),
    ]
    grade()
    worth = POINTS["r_squared"]
    lost = {PROMPT: 0, AGAIN: worth, OVERRIDDEN: worth, REGRADED: worth / 4}
    said = export({p: AUTOMATIC - each for p, each in lost.items()}, "--automatic", "--no-scale")
    assert re.search(r"unreadable \(1\)\n.*broken", said, re.IGNORECASE)
    assert re.search(r"no submission \(3\)(\n.*){3}", said)[0].count("Sample") == 3

    hand_ins += [
        HandIn(AGAIN, work(), ON_TIME + timedelta(hours=5)),
        HandIn(LATE, work(), DUE + timedelta(days=1, hours=3)),
        HandIn(EXTENDED, work(), DUE + timedelta(days=1, hours=3)),
    ]
    grade()
    if platform.name == "canvas":  # it says LATE, but not by how much
        run("days-late", SET, LATE.login, 2)
        run("days-late", SET, EXTENDED.login, 2)
    run("extend", SET, EXTENDED.name, "--days", 3)
    run("override", SET, OVERRIDDEN.name, 1, "--question", "r_squared", "--reason", "A good try.")
    with (tmp_path / "marks.csv").open("w", newline="", encoding="utf-8") as file:
        marks = [[person.name, *WRITTEN.values()] for person in PEOPLE[:6]]
        csv.writer(file).writerows([["name", *WRITTEN], *marks])
    run("import-marks", SET, tmp_path / "marks.csv")
    with (course.problem_set(SET).assignment / "set.toml").open("a") as file:
        file.write("changed_argument_credit = 0.9\n")
    assert "would gain (1)" in run("regrade", SET)
    run("regrade", SET, "--apply")

    lost |= {AGAIN: 0, LATE: FULL / 5, EXTENDED: 0, OVERRIDDEN: worth - 1, REGRADED: worth / 10}
    totals = {person: AUTOMATIC + sum(WRITTEN.values()) - each for person, each in lost.items()}
    export(totals)

    feedback = tmp_path / f"{SET}-{platform.name}-feedback.zip"
    assert feedback.exists() == (platform.name != "blackboard")
    for person, total in totals.items() if feedback.exists() else ():
        latest = [each for each in hand_ins if each.person == person][-1]
        with zipfile.ZipFile(feedback) as archive:
            assert len(archive.namelist()) == len(totals)
            assert (
                f">{total:g} / {FULL:g}<" in archive.read(platform.feedback_name(latest)).decode()
            )
    with (course.root / "graded" / "grades.csv").open(encoding="utf-8-sig") as file:
        in_folder = [float(row["total"]) for row in csv.DictReader(file) if row["total"]]
    assert sorted(in_folder) == pytest.approx(sorted(totals.values()))

    run("export", "term")
    with (course.root / "term-grades.csv").open(encoding="utf-8-sig") as file:
        term = list(csv.DictReader(file))
    expected = {person: f"{total:g}" for person, total in totals.items()}
    for person, cell in (expected | {BROKEN: "", ABSENT: "missing"}).items():
        assert [row[SET] for row in term if person.last in row["name"]] == [cell]
