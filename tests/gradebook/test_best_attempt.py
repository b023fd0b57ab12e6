"""With `attempt = "best"`, handing in again never costs a student anything."""

import pytest

from ridgeline.workflows.guide import _papers
from ridgeline.workflows.marking import open_marking
from ridgeline.workflows.report import linked_report, report
from ridgeline.workflows.similar import similar
from support import notebook, prose, solved

SET, WRITTEN = "least_squares", "why_disp_fades"
ON_TIME, DAY_LATE, WEEK_LATE = "03-04-12-00-00", "03-05-12-00-00", "03-11-12-00-00"


def rules(desk, *, attempt="best", written="false", rate=1, more=""):
    desk.settings(
        f'timezone = "UTC"\nattempt = "{attempt}"\nwritten = {written}\n'
        f"[late]\npercent_per_day = {rate}\n{more}\n[sets.{SET}]\ndue = 2031-03-04\n"
    )


def attempt(who, stamp, data):
    return {f"HW_{who}_attempt_2031-{stamp}_hw.ipynb": data}


def test_the_best_total_after_penalties_counts_unless_staff_chose(desk):
    rules(desk, rate=10, attempt="latest")
    desk.grade(attempt("a", ON_TIME, desk.wrong) | attempt("a", WEEK_LATE, desk.right))
    assert desk.totals()["a"] == pytest.approx(0.3 * desk.full)
    rules(desk, rate=10)
    assert "This is attempt 1." in desk.run("show a")
    assert desk.totals()["a"] == desk.full - desk.predict and desk.grades()["a"].final
    desk.run(f"extend {SET} a --days 7")
    assert desk.totals()["a"] == desk.full
    desk.run(f"review {SET} a --attempt 1 --reason Asked")
    assert desk.totals()["a"] == desk.full - desk.predict and desk.grades()["a"].final


def test_the_report_the_guide_and_similar_read_the_attempt_that_counts(desk):
    def pages():
        report(desk.course, SET, desk.out / "report.html")
        pairs = similar(desk.course, SET, desk.out / "similar.html").pairs
        lowest = min(result.total for _, result in _papers(desk.course)[SET])
        shows_the_slip = "predict(X, w, b)" in (desk.out / "report.html").read_text("utf-8")
        return len(pairs), lowest, shows_the_slip

    copied = notebook(*solved(), {"cell_type": "markdown", "source": "", "id": "5f3a9c1e"})
    rules(desk, attempt="latest")
    desk.grade(attempt("a", ON_TIME, copied) | attempt("b", ON_TIME, copied))
    desk.grade(attempt("a", DAY_LATE, desk.wrong) | attempt("c", ON_TIME, desk.right))
    assert pages() == (0, desk.full - desk.predict, True)
    rules(desk)
    assert pages() == (1, desk.full, False)


def test_the_report_has_both_attempts_when_a_groups_members_count_different_ones(desk):
    rules(desk, rate=10)
    desk.grade(attempt("b", "03-01-12-00-00", notebook(*solved()[:1])))
    desk.grade(attempt("a", ON_TIME, desk.wrong) | attempt("a", WEEK_LATE, desk.right))
    desk.run(f"group {SET} a b")
    desk.run(f"extend {SET} b --days 7")
    assert [desk.grades()[each].total for each in "ab"] == [desk.full - desk.predict, desk.full]
    lists = linked_report(desk.course, SET).lists.values()
    assert {key for _, keys in lists for key in keys} == {"a", "b"}


@pytest.mark.parametrize(("mark", "winner"), [(0, 1), (2, 2)])
def test_a_grade_waits_for_the_marks_of_an_attempt_that_could_win(desk, mark, winner):
    def give(points):
        sheet = desk.download({"m.csv": f"student,{WRITTEN}\na,{points}\n".encode()}) / "m.csv"
        desk.run(f"import-marks {SET}", sheet)

    rules(desk, written="true")
    for stamp, text in (ON_TIME, "A draft."), (DAY_LATE, "Better."):
        desk.grade(attempt("a", stamp, notebook(*solved(), *prose(**{WRITTEN: text}))))
        assert not desk.grades()["a"].final
        if stamp == ON_TIME:
            give(1)
    assert f"The highest so far has {desk.full + 1:g}." in desk.page("a")
    give(mark)
    give(mark)  # the same sheet again must not reach the other attempt
    grade = desk.grades()["a"]
    assert grade.final and grade.best_of.number == winner
    assert grade.earned == desk.full + max(mark, 1)
    with open_marking(desk.course, SET) as store, store.current():
        assert len(store.questions[WRITTEN].groups) == 2


def test_unknown_days_hold_a_grade_only_where_they_matter(desk):
    rules(desk, rate=10)
    desk.grade({"a_1_7_hw.ipynb": desk.right, "b_LATE_2_8_hw.ipynb": desk.right})
    desk.grade({"a_LATE_1_9_hw.ipynb": desk.right, "b_LATE_2_10_hw.ipynb": desk.wrong})
    desk.run(f"days-late {SET} a_1 5")
    assert desk.grades()["a_1"].final and desk.totals()["a_1"] == desk.full
    assert "--attempt 1" in desk.run(f"days-late {SET} b_2 3")
    desk.run(f"days-late {SET} b_2 1 --attempt 1")
    assert desk.grades()["b_2"].final and desk.totals()["b_2"] == pytest.approx(0.9 * desk.full)


def test_only_the_attempt_that_counts_spends_slip_days(desk):
    rules(desk, more="slip_days = 7\n[sets.ridge]\ndue = 2031-03-10")
    for who, first in ("a", desk.right), ("b", desk.wrong):
        desk.grade(attempt(who, ON_TIME, first) | attempt(who, WEEK_LATE, desk.right))
    desk.grade(attempt("a", WEEK_LATE, b"") | attempt("b", WEEK_LATE, b""), "ridge")
    assert [each.late.slip_days for each in desk.grades().values()] == [0, 7]
    assert [each.late.slip_days for each in desk.grades("ridge").values()] == [1, 0]


def test_regrade_reaches_every_attempt(desk):
    rules(desk, rate=10)
    desk.grade(attempt("a", ON_TIME, desk.partial) | attempt("a", WEEK_LATE, desk.right))
    desk.credit(0.5)
    assert "lose (1)" in desk.run(f"regrade {SET} --apply --jobs 1")
    assert desk.totals()["a"] == desk.full - desk.predict / 2 and desk.grades()["a"].final


def test_an_earlier_file_with_no_time_is_not_taken_to_be_on_time(desk):
    rules(desk, rate=10)
    desk.grade({"a.ipynb": desk.wrong})
    desk.grade({"a.ipynb": desk.right})
    assert desk.grades()["a"].final
    assert "--attempt 1" in desk.run(f"days-late {SET} a 7")
