from datetime import date, datetime

import openpyxl
import pytest

from ridgeline.common.errors import UserError
from ridgeline.sheets.decisions import read_days_late, read_extensions
from ridgeline.sheets.roster import read_roster


def saved(path, styles=(), **tabs):
    book = openpyxl.Workbook()
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        tab.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            tab.append(row)
        for cell, style in styles:
            tab[cell].number_format = style
    book.save(path / "sheet.xlsx")
    return path / "sheet.xlsx"


def test_a_workbook_gives_what_its_csv_does(tmp_path):
    when = datetime(2031, 3, 4, 21, 26)
    rows = [["Section 1"], [], ["ID", "Name", "Submitted"], [42, "Sample Ö", when], [7.0, "B"]]
    path = saved(tmp_path, [("A4", "00000")], notes=[["Read me"]], hidden=rows[:4], roster=rows)
    (tmp_path / "r.csv").write_text(f"ID,Name,Submitted\n00042,Sample Ö,{when}\n7,B,\n", "utf-8")
    assert read_roster(path) == read_roster(tmp_path / "r.csv")


def test_a_bare_date_is_the_days_end_and_a_time_is_kept(tmp_path):
    rows = [["student", "until"], ["a", date(2031, 3, 7)], ["b", datetime(2031, 3, 7)]]
    found = [each.value for each in read_extensions(saved(tmp_path, days=rows))]
    assert found == ["2031-03-07 23:59:59", "2031-03-07 00:00:00"]


@pytest.mark.parametrize(
    ("row", "style", "cause"),
    [
        (["a", "=1+1"], "General", r"row 2: '=1\+1' is not a number"),
        (["a", 0.5], "0%", "row 2: '50%' is not a number"),
        ([12345678901234567890, 1], "General", "rounded an id"),
    ],
)
def test_a_cell_is_not_misread(tmp_path, row, style, cause):
    with pytest.raises(UserError, match=cause):
        list(read_days_late(saved(tmp_path, [("B2", style)], late=[["student", "days"], row])))


def test_an_unclear_or_huge_workbook_is_refused(tmp_path, monkeypatch):
    rows = [["id"], [1]]
    with pytest.raises(UserError, match="several tabs: 'one', 'two'"):
        read_roster(saved(tmp_path, one=rows, two=rows))
    with pytest.raises(UserError, match="no header"):
        read_roster(saved(tmp_path))
    monkeypatch.setattr("ridgeline.sheets.workbook.MOST_CELLS", 3)
    with pytest.raises(UserError, match="too large"):
        read_roster(saved(tmp_path, one=rows))
