import shutil

import pytest

from ridgeline.common.errors import UserError
from support import copy_course

RULES = """
timezone = "America/Chicago"
written = false
[late]
percent_per_day = 10
{late}
[sets.least_squares]
due = {due}
"""


def rules(desk, late="", due="2031-03-04T23:59:00"):
    desk.settings(RULES.format(late=late, due=due))


def blackboard(data, **stamps):
    return {f"HW_{who}_attempt_2031-{stamp}_hw.ipynb": data for who, stamp in stamps.items()}


def shares(desk):
    return {name: round(total / desk.full, 6) for name, total in desk.totals().items()}


def test_penalties_are_derived_from_the_settings_and_decisions(desk):
    rules(desk, "grace_minutes = 15\nmost_percent = 50")
    stamps = {
        "a": "03-05-00-14-00",
        "b": "03-05-00-14-01",
        "c": "03-06-00-00-00",
        "d": "04-01-00-00-00",
    }
    desk.grade(blackboard(desk.right, **stamps))
    assert shares(desk) == {"a": 1, "b": 0.9, "c": 0.8, "d": 0.5}
    assert "2 days late" in desk.page("c")

    desk.run("extend least_squares c --days 1 --reason 'In hospital'")
    desk.run("extend least_squares d --until 2031-04-01")
    assert shares(desk) == {"a": 1, "b": 0.9, "c": 1, "d": 1}
    rules(desk, due="2031-03-03")
    assert desk.grades()["b"].late.days == 2
    desk.run("feedback least_squares")
    assert shares(desk) == {"a": 0.8, "b": 0.8, "c": 0.8, "d": 1}

    desk.run("excuse least_squares c --reason 'In hospital'")
    assert desk.totals()["c"] is None and desk.grades()["c"].final
    assert "Excused" in desk.page("c") and "hospital" not in desk.page("c")


def test_days_are_calendar_days_in_the_courses_zone(desk):
    rules(desk, 'percent_of = "earned"', due="2031-11-01T12:00:00")  # the clocks go back that night
    stamps = {
        "a": "2031-11-01 17:00:00 UTC",
        "b": "2031-11-02 18:00:00",
        "c": "2031-11-02 18:00:01",
    }
    desk.grade(
        {f"{who}/ps1/timestamp.txt": stamp.encode() for who, stamp in stamps.items()}
        | {f"{who}/ps1/hw.ipynb": desk.wrong for who in stamps}
    )
    earned = desk.full - desk.predict
    assert desk.totals() == pytest.approx({"a": earned, "b": 0.9 * earned, "c": 0.8 * earned})


def test_a_damaged_timestamp_is_not_taken_for_on_time(desk):
    rules(desk)
    desk.grade({"a/ps1/timestamp.txt": b"2031-03-", "a/ps1/hw.ipynb": desk.right})
    assert not desk.grades()["a"].final
    desk.run("days-late least_squares a 1")
    assert desk.grades()["a"].final and shares(desk) == {"a": 0.9}


def test_a_mended_file_is_held_if_it_may_be_the_later_attempts(desk):
    rules(desk)
    desk.grade(blackboard(desk.wrong, a="03-01-00-00-00") | blackboard(b"{", a="03-06-00-00-00"))
    desk.grade({"a.ipynb": desk.right})
    assert [each.kind for each in desk.grades()["a"].doubts] == ["later_attempt"]


def test_slip_days_go_to_the_earliest_set(desk):
    rules(desk, "slip_days = 3\n[sets.ridge]\ndue = 2031-02-01")
    desk.grade(blackboard(desk.right, a="03-06-12-00-00"))
    assert shares(desk) == {"a": 1}
    desk.grade(blackboard(b"", a="02-03-12-00-00"), "ridge", desk.folder / "ridge")
    assert shares(desk) == {"a": 0.9}
    desk.run("excuse ridge a")
    assert shares(desk) == {"a": 1}


def test_a_set_with_no_penalty_has_no_say_in_where_slip_days_go(desk):
    copy_course(desk.folder / "more", ["lasso"])
    for part in "assignments", "reference", "autograder/suites":
        shutil.copytree(desk.folder / "more" / part, desk.course.root / part, dirs_exist_ok=True)
    rules(desk, "slip_days = 2\n[sets.ridge]\ndue = 2031-02-01\n[sets.lasso]\npercent_per_day = 0")
    desk.grade(blackboard(desk.right, a="03-06-12-00-00"))
    for name in "ridge", "lasso":
        desk.grade(blackboard(b"", a="02-03-12-00-00"), name, desk.folder / name)
        assert shares(desk) == {"a": 0.8}


def test_an_extension_never_leaves_less_time_than_the_class_has(desk):
    rules(desk)
    desk.grade(blackboard(desk.right, a="03-08-12-00-00", b="03-08-12-00-00"))
    desk.run("extend least_squares a --until 2031-03-06")
    rules(desk, due="2031-03-10")
    assert [each.late.days for each in desk.grades().values()] == [0, 0]


def test_a_rosters_time_is_not_that_of_files_which_came_late_afterwards(desk):
    rules(desk)
    desk.grade({"one_41_7_hw.ipynb": desk.wrong})
    desk.roster("student,submitted\none_41,2031-03-04 12:00\n", "--set", "least_squares")
    desk.grade({"one_LATE_41_9_hw.ipynb": desk.right})
    assert not desk.grades()["one_41"].final
    desk.roster("student,submitted\none_41,2031-03-06 12:00\n", "--set", "least_squares")
    assert shares(desk) == {"one_41": 0.8}


@pytest.mark.parametrize(
    "name",
    ["a_7_assignsubmission_file/hw.ipynb", "a7_question_5_9_hw.ipynb"],
    ids=["Moodle", "quiz"],
)
def test_mending_work_that_has_no_time_does_not_make_it_on_time(desk, name):
    rules(desk)
    desk.grade({name: b"{"})
    desk.grade({"a_7.ipynb": desk.right})
    assert not desk.grades()["a_7"].final
    desk.run("days-late least_squares a_7 1")
    assert desk.grades()["a_7"].final and shares(desk) == {"a_7": 0.9}


def test_canvas_lateness_is_never_invented(desk):
    desk.settings("written = false")
    desk.grade({"one_LATE_41_7_hw.ipynb": desk.right})
    assert desk.grades()["one_41"].final  # penalties are left to the platform
    rules(desk)
    assert "days-late" in desk.run("show one_41")
    desk.run("days-late least_squares 41 3")
    assert shares(desk) == {"one_41": 0.7} and desk.grades()["one_41"].final
    desk.run("extend least_squares 41 --until '2031-03-06 23:59'")
    assert shares(desk) == {"one_41": 0.9}
    desk.grade({"one_LATE_41_9_again.ipynb": desk.right})
    assert not desk.grades()["one_41"].final and "late penalty" in desk.page("one_41")
    desk.run("override least_squares 41 5 --reason Agreed")
    assert "late penalty" not in desk.page("one_41")


def test_moodles_time_comes_from_a_worksheet_as_new_as_the_files(desk):
    def worksheet(day):
        header = "Identifier,Full name,Grade,Last modified (submission),Last modified (grade)"
        row = f'Participant 7,Sample One,,"{day} March 2031, 9:26 PM",-'
        desk.roster(f"{header}\n{row}\n", "--set", "least_squares")

    rules(desk)
    for day, share in ((4, 1), (5, 0.9)):
        desk.grade({f"Sample One_7_assignsubmission_file/{day}.ipynb": desk.right})
        assert "worksheet" in desk.run("show", "Sample One_7")
        worksheet(day)
        assert shares(desk) == {"Sample One_7": share}


ENGLISH = (
    "Identifier,Full name,Status,Allow submissions from,Due date,Cut-off date,Grade,Maximum grade,"
    "Grade can be changed,Last modified (submission),Last modified (grade)",
    "Submitted for grading - Extension granted until: {}",
    "{} March 2031, 11:59 PM",
)
PORTUGUESE = (
    "Identificador,Nome,Estado,Aceitar a partir de,Data limite,Data de fecho,Nota,Nota máxima,"
    "Pode alterar,Última atualização (submissão),Última atualização (avaliação)",
    "Submetido - Prazo prolongado até {}",
    "{} de março de 2031 às 23:59",
)


def moodle_dates(desk, language, **days):
    """By student: the day of their submission, their due date and their extension."""
    header, extended, date = language
    rows = [
        f'P {ord(who)},{who},"{extended.format(date.format(until)) if until else "Sent"}",,'
        f'"{date.format(due)}",,,20,Yes,"{date.format(sent)}",-'
        for who, (sent, due, until) in days.items()
    ]
    desk.roster("\n".join([header, *rows]), "--set", "least_squares")
    return [shares(desk)[f"{who}_{ord(who)}"] for who in days]


@pytest.mark.parametrize("language", [ENGLISH, PORTUGUESE], ids=["English", "Portuguese"])
def test_moodles_extensions_and_own_due_dates_count(desk, language):
    rules(desk)
    desk.grade({f"{who}_{ord(who)}_assignsubmission_file/hw.ipynb": desk.right for who in "abcd"})
    days = {"a": (9, 4, 9), "b": (9, 8, None), "c": (9, 4, None), "d": (4, 3, None)}
    assert moodle_dates(desk, language, **days) == [1, 0.9, 0.5, 0.9]
    days |= {"a": (9, 4, None), "b": (9, 8, 10)}
    assert moodle_dates(desk, language, **days) == [0.5, 1, 0.5, 0.9]


def test_what_staff_decided_outlasts_a_worksheet(desk):
    rules(desk)
    desk.grade({f"{who}_{ord(who)}_assignsubmission_file/hw.ipynb": desk.right for who in "ab"})
    desk.run("extend least_squares a --days 1")
    assert moodle_dates(desk, ENGLISH, a=(9, 4, 9), b=(9, 4, 9)) == [0.6, 1]
    desk.run("extend least_squares b --clear")
    assert moodle_dates(desk, ENGLISH, a=(9, 4, 9), b=(9, 4, 9)) == [0.6, 0.5]
    assert moodle_dates(desk, ENGLISH, a=(9, 4, 8), b=(9, 4, 8)) == [0.6, 0.9]


def test_a_groups_new_files_need_a_new_worksheet(desk):
    rules(desk)
    header = "Identifier,Full name,Group,Grade,Last modified (submission),Last modified (grade)"
    desk.grade({"Red_1_assignsubmission_file/hw.ipynb": desk.wrong})
    desk.roster(f"{header}\nParticipant 7,a,Red,,2031-03-04 09:00,-", "--set", "least_squares")
    assert desk.grades()["a_7"].final
    desk.grade({"Red_1_assignsubmission_file/hw.ipynb": desk.right})
    assert not desk.grades()["a_7"].final


def test_a_groups_work_is_as_late_for_the_members_who_did_not_hand_it_in(desk):
    rules(desk)
    desk.grade({"ann.ipynb": desk.right})
    desk.roster("student,submitted\nann,2031-03-06 12:00\nbob,\n", "--set", "least_squares")
    desk.run("group least_squares ann bob")
    assert [each.late.percent for each in desk.grades().values()] == [20, 20]


def test_a_canvas_quiz_does_not_say_that_work_was_on_time(desk):
    rules(desk)
    desk.grade({"one_sample41_question_5_7_hw.ipynb": desk.right})
    assert "days-late" in desk.run("show 41") and not desk.grades()["one_sample_41"].final
    desk.run("days-late least_squares 41 0")
    desk.grade({"one_sample41_question_5_9_hw.ipynb": desk.wrong})
    assert desk.grades()["one_sample_41"].late.days is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[sets.least_squares]\ndue = 2031-03-04T23:59:00", "no time zone"),
        ('timezone = "Mars/Olympus"', "no time zone 'Mars"),
        ('timezone = "UTC"\n[sets.ridge]\ndue = "4/3/2031"', "Cannot read the date"),
        ('timezone = "UTC"\n[sets.ridge]\ndue = 9999-12-31T23:59:00-12:00', "Cannot read the date"),
        ("[sets.rigde]", "no set 'rigde'"),
        ("[late]\npenalty = 10", "unknown field `penalty`"),
    ],
)
def test_a_mistake_in_the_settings_is_named_before_grading(desk, text, cause):
    desk.settings(text)
    with pytest.raises(UserError, match=cause):
        desk.grade({"ann.ipynb": b""})


@pytest.mark.parametrize("command", ["show a", "extend least_squares a --days 1"])
def test_the_next_command_brings_pages_up_to_a_moved_deadline(desk, command):
    rules(desk)
    desk.grade(blackboard(desk.right, a="03-04-00-00-00", b="03-06-00-00-00"))
    assert "2 days late" in desk.page("b")
    rules(desk, due="2031-03-05")
    desk.run(command)
    assert "1 day late" in desk.page("b") and shares(desk) == {"a": 1, "b": 0.9}


def test_a_mended_file_stays_late_and_outlasts_the_damaged_one(desk):
    rules(desk)
    damaged = blackboard(b"{", a="03-06-00-00-00")
    desk.grade(damaged)
    desk.grade({"a.ipynb": desk.right})
    assert shares(desk) == {"a": 0.8}
    assert "a.ipynb was graded in place of these files" in desk.grade(damaged)
    assert shares(desk) == {"a": 0.8}
    desk.grade(blackboard(desk.right, a="03-07-00-00-00"))
    assert shares(desk) == {"a": 0.7}
