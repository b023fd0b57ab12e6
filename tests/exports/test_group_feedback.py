"""A feedback file reaches the right people, in a form that opens, with nobody's private matters."""

import ast
import io
import zipfile
from dataclasses import replace

from exports.platforms import AUTOMATIC, ONE, SET, TWO, Canvas, HandIn, Moodle, Person, work
from support import solved

NINE = Person(9, "Sample", "Nine")
PEOPLE = [ONE, TWO, NINE]


class Named(Canvas):
    """A download with these files, whoever hands in."""

    def __init__(self, files):
        self._files = files

    def files(self, hand_in):
        return self._files


def graded(desk, files):
    platform = Named(files)
    ta = desk(platform, [HandIn(ONE, repr(sorted(files)).encode())])
    return ta, platform, platform.sheet(PEOPLE, maximum=AUTOMATIC)


def feedback(ta, platform):
    with zipfile.ZipFile(ta.feedback(platform)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_members_who_share_an_attachment_get_one_file_that_is_true_of_all(desk):
    names = ["onesample_4001_70_hw.ipynb", "twösample_4003_70_hw.ipynb"]
    files = dict.fromkeys([*names, "ninesample_4009_71_hw.ipynb"], work())
    ta, canvas, sheet = graded(desk, files)
    ta.export(canvas, sheet)
    pages = feedback(ta, canvas)
    assert list(pages) == ["onesample_4001_70_feedback.ipynb", "ninesample_4009_71_feedback.ipynb"]
    assert b"One, Sample" not in pages["onesample_4001_70_feedback.ipynb"]

    ta.run("request", SET, "4001", "--ask", "Mine alone.")
    ta.export(canvas, sheet)
    assert list(feedback(ta, canvas)) == ["ninesample_4009_71_feedback.ipynb"]
    for student in ("4003", "4009"):
        ta.run("override", SET, student, 1, "--reason", f"Private to {student}.")
    assert "Not in the feedback zip (2)" in ta.export(canvas, sheet)
    grades = {ONE: f"{AUTOMATIC:g}", TWO: "1", NINE: "1"}
    assert ta.upload(canvas).read_bytes() == canvas.sheet(PEOPLE, (), grades, AUTOMATIC)
    [page] = feedback(ta, canvas).values()
    assert b"Private to 4009." in page


def test_a_group_that_canvas_grades_as_one(desk):
    files = {"team_3_4001_70_hw.ipynb": work(), "ninesample_4009_71_hw.ipynb": work()}
    ta, canvas, sheet = graded(desk, files)
    ta.export(canvas, sheet)
    # Canvas would take a field of digits in the name for the user's id.
    assert "team-3_4001_70_feedback.ipynb" in feedback(ta, canvas)

    ta.run("override", SET, "4001", 1, "--reason", "Private.")
    assert "would copy to their whole group (1)" in ta.export(canvas, sheet)
    assert list(feedback(ta, canvas)) == ["ninesample_4009_71_feedback.ipynb"]
    ta.run("group", SET, "4001", "4003")
    ta.run("override", SET, "4001", 1, "--group", "--reason", "Agreed with all.")
    assert "3 grades" in ta.export(canvas, sheet)
    assert b"Agreed with all." in feedback(ta, canvas)["team-3_4001_70_feedback.ipynb"]


def test_canvas_feedback_opens_as_a_script_or_a_zip_too(desk):
    script, packed = "\n".join(solved(SET)), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("hw.py", script)
    files = {"onesample_4001_70_hw.py": script, "ninesample_4009_71_hw.zip": packed.getvalue()}
    ta, canvas, sheet = graded(desk, files)
    ta.export(canvas, sheet)
    pages, grade = feedback(ta, canvas), f"{AUTOMATIC:g} / {AUTOMATIC:g}"
    comments = pages["onesample_4001_70_feedback.py"].decode()
    assert f"# {grade}\n" in comments and "<" not in comments and not ast.parse(comments).body
    with zipfile.ZipFile(io.BytesIO(pages["ninesample_4009_71_feedback.zip"])) as archive:
        assert grade in archive.read("feedback.html").decode()


def test_no_moodle_file_bears_the_number_of_a_participant_outside_its_group(desk):
    moodle, member = Moodle(group_id=7701), replace(TWO, group="Team B")
    people = [replace(ONE, group="Team C"), member]
    ta = desk(moodle, [HandIn(member, work())])
    said = ta.export(moodle, moodle.sheet(people, maximum=AUTOMATIC))
    grades = {member: f"{AUTOMATIC:g}"}
    assert ta.upload(moodle).read_bytes() == moodle.sheet(people, (), grades, AUTOMATIC)
    assert "Not in the feedback zip (1)" in said and not ta.feedback(moodle).exists()
