import json
import os
import re
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import replace

import nbformat
import pytest

from exports.platforms import (
    AUTOMATIC,
    CLASS,
    FULL,
    NAMESAKE,
    ONE,
    ONE_WRONG,
    PEOPLE,
    SET,
    TWO,
    UNREADABLE,
    Blackboard,
    Brightspace,
    Canvas,
    HandIn,
    Moodle,
    Person,
    work,
)
from ridgeline.course.paths import Course
from ridgeline.gradebook.grades import grades
from ridgeline.gradebook.store import open_gradebook

canvas, moodle, blackboard, brightspace = Canvas(), Moodle(), Blackboard(), Brightspace()
GRADES = {ONE: f"{AUTOMATIC:g}", NAMESAKE: f"{ONE_WRONG:g}", TWO: f"{ONE_WRONG:g}"}


def sheet(platform, grades=None, people=PEOPLE, maximum=AUTOMATIC, **options):
    return platform.sheet(people, CLASS, grades, maximum, **options)


@pytest.mark.parametrize("platform", [canvas, moodle, blackboard], ids=lambda each: each.name)
def test_namesakes_get_their_own_grades(desk, platform):
    ta = desk(platform, CLASS)
    ta.export(platform, sheet(platform))
    assert ta.upload(platform).read_bytes() == sheet(platform, GRADES)


def test_namesakes_with_no_shared_id_wait_until_they_are_linked(desk):
    ta = desk(brightspace, CLASS)
    said = ta.export(brightspace, sheet(brightspace))
    assert ta.upload(brightspace).read_bytes() == sheet(brightspace, {TWO: GRADES[TWO]})
    assert re.search(r"matches no row.*\(2\)\n +Sample One_50401\n +Sample One_50402\n.*link", said)
    assert "First look for theirs" in said
    assert "2 submissions with nobody on the roster" in ta.run("export", "term")
    ta.run("link", NAMESAKE.login, "Sample One_50401")
    ta.run("link", NAMESAKE.login, "Sample One_50401", "--clear")
    ta.run("link", ONE.login, "Sample One_50401")
    ta.run("link", NAMESAKE.login, "Sample One_50402")
    ta.export(brightspace, sheet(brightspace))
    assert ta.upload(brightspace).read_bytes() == sheet(brightspace, GRADES)


def test_moodles_drafts_are_pointed_out(desk):
    ta = desk(moodle, CLASS)
    said = ta.export(moodle, sheet(moodle).replace(b"Submitted", b"Draft (not submitted)", 1))
    assert "Moodle shows a draft (1)\n    Sample One_7701\n" in said


def test_unmarked_work_is_not_exported(desk):
    ta = desk(canvas, CLASS, written=True)
    said = ta.export(canvas, sheet(canvas, maximum=FULL), status=2)
    assert re.search(r"not marked yet.*\(3\)", said) and "--automatic" in said
    assert not ta.upload(canvas).exists() and not ta.feedback(canvas).exists()


def test_a_grader_fault_is_not_a_zero(desk):
    ta = desk(canvas, CLASS)
    with closing(sqlite3.connect("gradebook.sqlite")) as db, db:
        db.execute("UPDATE runs SET summary = replace(summary, 'unreadable', 'grader_fault')")
    assert "grader fault (1)" in ta.export(canvas, sheet(canvas))
    assert ta.upload(canvas).read_bytes() == sheet(canvas, GRADES)


def test_what_the_sheet_already_holds_is_kept_or_reported(desk):
    ta = desk(canvas, CLASS)
    held = {
        ONE: "EX",
        NAMESAKE: f"{ONE_WRONG:.2f}",
        TWO: "3.00",
        UNREADABLE: "4.00",
        PEOPLE[-1]: "5.00",
    }
    said = ta.export(canvas, sheet(canvas, held))
    assert ta.upload(canvas).read_bytes() == sheet(canvas, held | {TWO: GRADES[TWO]})
    assert f"3.00 to {ONE_WRONG:g}" in said and "excused on the platform (1)" in said


def test_a_cell_that_the_platform_would_not_take_is_left_alone(desk):
    ta = desk(canvas, CLASS)
    assert "N/A on the platform" in ta.export(canvas, sheet(canvas, {ONE: "N/A"}))
    assert ta.upload(canvas).read_bytes() == sheet(canvas, GRADES | {ONE: "N/A"})


def test_a_locked_grade_is_left_out(desk):
    ta, lock = desk(moodle, CLASS), (b",Yes,", b",No,", 1)
    assert "locked on the platform" in ta.export(moodle, sheet(moodle).replace(*lock))
    assert ta.upload(moodle).read_bytes() == sheet(moodle, GRADES | {ONE: ""}).replace(*lock)


@pytest.mark.parametrize(("platform", "cell"), [(canvas, "EX"), (moodle, "")])
def test_an_excusal(desk, platform, cell):
    ta = desk(platform, CLASS)
    ta.export(platform, sheet(platform))
    ta.run("excuse", SET, TWO.name)
    said = ta.export(platform, sheet(platform))
    assert ta.upload(platform).read_bytes() == sheet(platform, GRADES | {TWO: cell})
    assert ("Exempt them" in said) == (not cell)


@pytest.mark.parametrize("platform", [canvas, moodle, blackboard], ids=lambda each: each.name)
def test_scaling_is_never_assumed(desk, platform):
    ta, download = desk(platform, CLASS), sheet(platform, maximum=10)
    assert re.search("--scale .* --no-scale", ta.export(platform, download, status=2))
    assert not ta.upload(platform).exists()
    assert "Over the sheet's maximum (3)" in ta.export(platform, download, "--no-scale")
    assert ta.upload(platform).read_bytes() == sheet(platform, GRADES, maximum=10)
    ta.export(platform, download, "--scale")
    scaled = {p: f"{round(float(each) * 10 / AUTOMATIC, 2):g}" for p, each in GRADES.items()}
    assert ta.upload(platform).read_bytes() == sheet(platform, scaled, maximum=10)


def test_there_is_no_scaling_to_a_maximum_of_nothing(desk):
    ta = desk(canvas, CLASS)
    assert "no maximum" in ta.export(canvas, sheet(canvas, maximum=0), "--scale", status=2)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_is_asked_whether_to_scale(desk):
    ta = desk(canvas, CLASS)
    (ta.folder / "sheet.csv").write_bytes(sheet(canvas, people=[ONE], maximum=100))
    ours, theirs = os.openpty()
    os.write(ours, b"y\n")
    command = [sys.executable, "-m", "ridgeline", "export", "canvas", SET, "sheet.csv"]
    subprocess.run(command, stdin=theirs, stdout=theirs, check=True, timeout=60)
    assert b"Scale them?" in os.read(ours, 4096)
    os.close(ours), os.close(theirs)
    assert ta.upload(canvas).read_bytes() == sheet(canvas, {ONE: "100"}, [ONE], 100)


def test_an_overridden_total_keeps_its_share_among_automatic_marks(desk):
    ta = desk(canvas, CLASS, written=True)
    ta.run("override", SET, "4001", FULL / 2, "--reason", "Agreed.")
    ta.export(canvas, sheet(canvas, people=[ONE], maximum=100), "--automatic", "--scale")
    assert ta.upload(canvas).read_bytes() == sheet(canvas, {ONE: "50"}, [ONE], 100)
    ta.export(canvas, sheet(canvas, people=[ONE], maximum=100), "--automatic", "--no-scale")
    assert ta.upload(canvas).read_bytes() == sheet(canvas, {ONE: f"{AUTOMATIC / 2:g}"}, [ONE], 100)
    with zipfile.ZipFile(ta.feedback(canvas)) as pages:
        assert f"{FULL / 2:g} / {FULL:g}" in pages.read(pages.namelist()[0]).decode()


def test_the_column_is_found_or_asked_for(desk):
    ta = desk(canvas, CLASS)
    download = sheet(canvas, title="HW 1")
    assert "Quiz 1 (5511); HW 1 (5512)" in ta.export(canvas, download, status=2)
    assert "No single column" in ta.export(canvas, download, "--column", "1", status=2)
    for name in ("hw 1", "5512", "HW 1 (5512)"):
        ta.export(canvas, download, "--column", name)
        assert ta.upload(canvas).read_bytes() == sheet(canvas, GRADES, title="HW 1")


def test_another_sets_column_is_not_taken(desk):
    ta = desk(blackboard, CLASS)
    (ta.folder / "assignments" / "pls").mkdir()
    (ta.folder / "assignments/pls/set.toml").write_text('format=1\ntitle="Partial least squares"')
    assert "--column" in ta.export(
        blackboard, sheet(blackboard, title="Partial least squares"), status=2
    )


@pytest.mark.parametrize("title", ["HW1", "Least squares quiz"])
def test_a_likely_column_is_filled_unless_it_holds_other_grades(desk, title):
    ta = desk(blackboard, CLASS)
    ta.export(blackboard, sheet(blackboard, title=title))
    assert ta.upload(blackboard).read_bytes() == sheet(blackboard, GRADES, title=title)
    taken = sheet(blackboard, {ONE: "1", TWO: "2"}, title=title)
    assert f'--column "{title}"' in ta.export(blackboard, taken, status=2)


def test_a_wrong_sheet_is_refused_and_enrols_nobody(desk):
    ta = desk(moodle, CLASS)
    before = ta.run("roster")
    assert "is from Canvas" in ta.export(moodle, sheet(canvas), status=2)
    assert "Download grading worksheet" in ta.export(moodle, b"id,name\n1,Sample One\n", status=2)
    assert "Nobody in" in ta.export(moodle, sheet(Moodle(first_id=9900)), status=2)
    assert ta.run("roster") == before


def test_a_translated_worksheet_keeps_its_separator_encoding_and_decimal_comma(desk):
    def worksheet(grade):
        return (
            "ID;Vollständiger Name;ID-Nummer;Status;Bewertung;Bestwertung;Bewertung kann geändert "
            "werden;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)\r\n"
            f"Teilnehmer/in7701;Sample One;00123;Abgegeben;{grade};7,50;Ja;"
            "Dienstag, 4. März 2031, 09:26;-\r\n"
        ).encode("cp1252")

    ta = desk(moodle, CLASS)
    ta.export(moodle, worksheet(""), "--scale")
    assert ta.upload(moodle).read_bytes() == worksheet("7,5")


def test_canvas_feedback_opens_as_the_notebook_whose_name_it_is_given(desk):
    ta = desk(canvas, CLASS)
    ta.export(canvas, sheet(canvas))
    with zipfile.ZipFile(ta.feedback(canvas)) as archive:
        assert set(archive.namelist()) == {canvas.feedback_name(each) for each in CLASS[:3]}
        saved = json.loads(archive.read(canvas.feedback_name(CLASS[1])))
    nbformat.validate(saved)
    assert (
        f">{ONE_WRONG:g} / {AUTOMATIC:g}<" in saved["cells"][0]["outputs"][0]["data"]["text/html"]
    )


@pytest.mark.parametrize("platform", [canvas, moodle], ids=lambda each: each.name)
def test_a_groups_grade_reaches_every_member(desk, platform):
    members = [replace(TWO, group="Team A"), Person(9, "Sample", "Nine", "Team A")]
    people, hand_in = [ONE, *members], HandIn(members[0], work())
    ta, download = desk(platform, [hand_in]), platform.sheet(people, maximum=AUTOMATIC)
    if platform is canvas:  # neither its download nor its sheet names the members
        assert "ridgeline group" in ta.export(platform, download)
        ta.run("group", SET, *(each.name for each in members))
    said = ta.export(platform, download)
    grades = dict.fromkeys(members, f"{AUTOMATIC:g}")
    assert ta.upload(platform).read_bytes() == platform.sheet(people, (), grades, AUTOMATIC)
    assert "matches no row" not in said
    with zipfile.ZipFile(ta.feedback(platform)) as archive:
        assert archive.namelist() == [platform.feedback_name(hand_in)]

    ta.run("override", SET, members[1].name, 1, "--reason", "Private.")
    if platform is canvas:  # which would copy the last member's grade to both
        assert "grades as one, whose grades differ" in ta.export(platform, download, status=2)
    else:
        assert "Not in the feedback zip (2)" in ta.export(platform, download)
    assert not ta.feedback(platform).exists()


def test_a_long_list_goes_to_a_file(desk):
    ta = desk(canvas, CLASS)
    absent = [Person(number, "Sample", f"Absent{number}") for number in range(10, 40)]
    assert "and 15 more" in ta.export(canvas, sheet(canvas, people=[ONE, *absent]))
    assert (ta.folder / f"{SET}-canvas-notes.txt").read_text().count("Absent") == 30


def test_the_graded_folder_takes_the_names_of_the_sheet(desk):
    ta = desk(canvas, CLASS)
    ta.export(canvas, sheet(canvas, people=[TWO]))
    [page] = (ta.folder / "graded" / "feedback").glob("*_4003.html")
    assert "Twö, Sample" in page.read_text(encoding="utf-8")


def test_an_export_that_cannot_be_written_locks_no_grade(desk):
    ta = desk(canvas, CLASS)
    (ta.folder / "taken").write_text("a file")
    ta.export(canvas, sheet(canvas), "--out", "taken/below", status=1)
    with open_gradebook(Course(ta.folder)) as book:
        assert not any(each.submission.exported for each in grades(book, SET))
