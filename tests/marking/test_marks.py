import shutil

import pytest

from marking.samples import FIRST, SECOND, SET, edit, give, group_of, handed_in, points
from ridgeline.common.errors import UserError
from ridgeline.gradebook.marking.log import RubricChoice
from ridgeline.web.marking_api import MarkRequest
from support import exam_of, read_results


def test_a_mark_reaches_everyone_with_that_answer_and_every_output(office):
    with office.api() as api:
        give(api, "sample_02", 2, comment="<b>Look again.</b>")
        give(api, "sample_02", 1, 2, 3, question=SECOND)
    grade = office.grade_of("sample_03")
    assert grade.final and grade.total == sum(exam_of(SET).automatic_points.values()) + 4
    assert read_results(office.root / "out")["sample_03"]["total"] == grade.total
    assert "&lt;b&gt;Look again." in office.feedback("sample_03")
    assert "Look again.</b> (first)" in office.run("show", "sample_03")
    assert points(office, "sample_01") is None


def test_only_a_decision_is_a_mark_and_it_stays_in_range(office):
    with office.api() as api:
        edit(api, None, -2, "Copied from the prompt.")
        edit(api, None, 0, "See me.")
        for ticks, more, expected in [
            ((3,), {}, None),
            ((4,), {}, None),
            ((), {"extra": -0.25}, None),
            ((3, 4), {"zero": True}, 0),
            ((), {"comment": "Come back to this."}, None),
            ((), {"zero": True}, 0),
            ((1, 3), {}, 0),
            ((1, 2), {"extra": 1}, 2),
            ((), {}, None),
        ]:
            give(api, "sample_01", *ticks, **more)
            assert points(office, "sample_01") == expected


def test_undo_goes_back_through_marks_edits_and_removals(office):
    with office.api() as api:
        give(api, "sample_01", 1, 2)
        edit(api, 1, 0.25, "Sees a bend.")
        edit(api, 2, 1, "Unwanted.", removed=True)
        for expected in 0.25, 1.25, 2:
            assert points(office, "sample_01") == expected
            api.undo()
        assert points(office, "sample_01") is None
        assert api.undo() == {}


def test_marks_survive_a_regrade_and_a_changed_answer_comes_back(office):
    with office.api() as api:
        for student in "sample_01", "sample_02":
            give(api, student, 1)
        with (office.course.problem_set(SET).assignment / "extra.py").open("w") as file:
            file.write("# A new public file changes the exam.\n")
    office.run("regrade", SET, "--apply", "--jobs", 1)
    same = handed_in("sample_01")
    same["cells"].append({"cell_type": "markdown", "metadata": {}, "source": "Thanks!"})
    late = handed_in("sample_02")
    office.grade(
        {"sample_01": same, "sample_02": handed_in("sample_02", "A U."), "sample_08": late}
    )
    with office.api() as api:
        assert group_of(api, "sample_02")["earlier"].points == 1
        assert [points(office, f"sample_0{n}") for n in (1, 2, 3, 8)] == [1, None, 1, 1]
        edit(api, 1, 0.5, "Sees a bend.")
    office.grade({"sample_02": handed_in("sample_02")})  # the first answer again
    assert points(office, "sample_02") == 0.5


def test_marks_from_a_csv_are_shown_and_never_overwritten(office):
    path = office.root / "marks.csv"
    path.write_text(f"student,{FIRST}\nsample_01,0\nsample_03,0.25\n")
    with office.api() as api:
        give(api, "sample_01", 1)
        give(api, "sample_02", 1)
        office.run("import-marks", SET, path, "--author", "sheet")
        edit(api, 1, 1.5, "Sees a bend.")
    with office.api() as api:
        assert [points(office, f"sample_0{n}") for n in (1, 2, 3)] == [0, 1.5, 0.25]
        assert group_of(api, "sample_03")["versions"][0]["marker"] == "sheet"
        give(api, "sample_03", 2)
        assert [points(office, f"sample_0{n}") for n in (2, 3)] == [1.5, 1]
        api.undo()
    assert points(office, "sample_03") == 0.25


def test_only_an_explicit_choice_settles_a_conflict(office):
    with office.api() as first, office.api("second") as second:
        stale = group_of(second, "sample_01")
        give(first, "sample_01", 1)
        request = MarkRequest(RubricChoice(zero=True), stale["seen"], id="0" * 20)
        for _ in range(2):  # as when the first reply is lost
            both = second.mark(FIRST, stale["id"], request)["group"]
        assert [each["marker"] for each in both["versions"]] == ["first", "second"]
        for choice in RubricChoice(comment="Hm."), RubricChoice(extra=1), RubricChoice():
            with pytest.raises(UserError, match="Choose the version"):
                first.mark(FIRST, stale["id"], MarkRequest(choice, both["heads"]))
        assert points(office, "sample_01") is None
        second.undo()
        assert points(office, "sample_01") == 1
        give(second, "sample_01", 1, 2)
        with pytest.raises(UserError, match="Someone else"):
            first.undo()


def test_a_comment_on_a_blank_answer_is_delivered_but_is_no_earlier_mark(office):
    with office.api() as api:
        give(api, "sample_04", comment="Come to office hours.")
    assert points(office, "sample_04") == 0
    assert "Come to office hours." in office.feedback("sample_04")
    office.grade({"sample_04": handed_in("sample_04", "A bend.")})
    assert office.grade_of("sample_04").questions[FIRST].outdated_mark is None


def test_edits_that_leave_the_log_leave_the_page(office):
    with office.api() as api:
        give(api, "sample_01", 1)
        (id,) = give(api, "sample_01", 1, 2)["heads"]
        stamp = api.stamp()
        api.store.book.db.execute("DELETE FROM marking_entries WHERE id = ?", (id,))
        assert api.stamp() != stamp and group_of(api, "sample_01")["points"] == 1
        api.undo()
        assert points(office, "sample_01") is None


def test_there_must_be_something_to_mark(office):
    office.course.settings_file.write_text("format = 1\nwritten = false\n")
    with pytest.raises(UserError, match="switches off"):
        office.run("mark", SET)
    with pytest.raises(UserError, match=f"Choose one of: {SET}"):
        office.run("mark", "least-squares")
    with pytest.raises(UserError, match="There is no file"):
        office.run("mark", "lost.marking")


def test_comments_can_be_added_to_a_copy_of_grades_csv(office):
    def comment(text):
        rows = f"student,{FIRST},total,status,{FIRST} comment\nsample_01,1,,,{text}\n"
        (office.root / "copy.csv").write_text(rows)
        return office.run("import-marks", SET, office.root / "copy.csv")

    with office.api() as api:
        give(api, "sample_01", 1)
    for text in "Say why.", "Say how.":
        assert "Marks saved: 1." in comment(text)
    assert "Unchanged: 1." in comment("Say how.")
    assert "Not applied" in comment("Say why.")
    assert all(each in office.feedback("sample_01") for each in ("+1: Sees", "Say how."))


@pytest.mark.parametrize("who", [("sample_01", 2), ("--everyone",)], ids=["override", "credit"])
def test_an_old_copy_of_grades_csv_does_not_make_a_mark_of_a_decision(office, who):
    decision = "--question", FIRST, "--reason", "A slip."
    office.run("override", SET, *who, *decision)
    copy = shutil.copyfile(office.root / "out" / "grades.csv", office.root / "copy.csv")
    office.run("override", SET, who[0], *decision, "--clear")
    office.run("import-marks", SET, copy)
    assert points(office, "sample_01") is None
