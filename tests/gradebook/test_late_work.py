import pytest

from ridgeline.common.errors import UserError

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


def test_slip_days_go_to_the_earliest_set(desk):
    rules(desk, "slip_days = 3\n[sets.ridge]\ndue = 2031-02-01")
    desk.grade(blackboard(desk.right, a="03-06-12-00-00"))
    assert shares(desk) == {"a": 1}
    desk.grade(blackboard(b"", a="02-03-12-00-00"), "ridge", desk.folder / "ridge")
    assert shares(desk) == {"a": 0.9}
    desk.run("excuse ridge a")
    assert shares(desk) == {"a": 1}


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
    assert not desk.grades()["one_41"].final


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


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[sets.least_squares]\ndue = 2031-03-04T23:59:00", "no time zone"),
        ('timezone = "Mars/Olympus"', "no time zone 'Mars"),
        ('timezone = "UTC"\n[sets.ridge]\ndue = "4/3/2031"', "Cannot read the date"),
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
