import csv
import io
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ridgeline.common.errors import UserError
from ridgeline.sheets.cells import read_number, safe_cell, show_number
from ridgeline.sheets.decisions import read_extensions
from ridgeline.times import read_time


@given(st.text('=+-@＝ \t\r\n,;"a1', max_size=8), st.sampled_from(",;\t"))
def test_no_text_starts_a_formula_whichever_separator_the_spreadsheet_uses(text, separator):
    saved = io.StringIO()
    csv.writer(saved).writerow(["first", safe_cell(text)])
    for row in csv.reader(io.StringIO(saved.getvalue()), delimiter=separator):
        assert not [cell for cell in row if cell.strip().startswith(tuple("=+-@＝"))]


@pytest.mark.parametrize("text", ["Öne-Two, Sample", "sample@example.edu", "00123", "O'Sample"])
def test_ordinary_text_is_left_alone(text):
    assert safe_cell(text) == text


def test_numbers():
    assert [read_number(each) for each in ("2,5", " 2.50 ", "-1", ".5")] == [2.5, 2.5, -1, 0.5]
    assert [read_number(each) for each in ("1.5E+00", "1,0E+02", "１．５")] == [1.5, 100, 1.5]
    assert {read_number(each) for each in ("", "nan", "inf", "1e3", "1,000.5", "EX")} == {None}
    assert [show_number(each) for each in (0, 100, 17.5, 2 / 3)] == ["0", "100", "17.5", "0.67"]
    assert show_number(17.5, ",") == "17,5"


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, 4 March 2031, 9:26 PM",
        "Tuesday, March 4, 2031, 9:26\u202fPM",
        "Dienstag, 4. März 2031, 21:26",
        "mardi 4 mars 2031, 21:26",
        "martes, 4 de marzo de 2031, 21:26",
        "terça-feira, 4 mar. 2031, 21:26",
        "2031-03-04 21:26",
        "04.03.2031 21:26",
        "4.3.31 21:26",
        "2031-03-04-21-26-00",
        "04 March 2031 926 PM",
        "4 mars 2031 à 21h26",
        "terça-feira, 4 de março de 2031 às 21:26",
        "Τρίτη, 4 Μαρτίου 2031, 9:26 μμ",
        "antradienis, 2031 kovo 4, 21:26",
        "вторник, 4 марта 2031, 21:26",
        "tiistai, 4. maaliskuuta 2031, 21.26",
        "4 Mart 2031 Salı, 9:26 ÖS",
        "asteartea, 2031(e)ko martxoaren 4(e)an, 21:26(e)tan",
        "الثلاثاء، ٤ مارس ٢٠٣١، ٩:٢٦ م",
        "2031年 03月 4日(火曜日) 21:26",
        "화요일, 4 3월 2031, 9:26 오후 까지 연장되었습니다.",
    ],
)
def test_times(text):
    assert read_time(text) == datetime(2031, 3, 4, 21, 26)


def test_the_weekday_tells_whose_month_it_is():
    assert read_time("wtorek, 4 listopada 2031, 21:26").month == 11  # Polish
    assert read_time("subota, 4. listopada 2031., 21:26").month == 10  # Croatian


def test_a_time_keeps_its_offset():
    assert read_time("2031-03-04T15:56:07.5-05:30") == datetime(2031, 3, 4, 21, 26, 7, 500_000, UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2031 21:26", "which is the day"),
        ("2031-03-04", "time of day"),
        ("4 March 21:26", "the year"),
        ("4 March 2031 21:26 CST", "CST"),
        ("4 listopada 2031 21:26", "different months"),
        ("4 March 2031 9:26 nachm", "before or after noon"),
        ("4 March 2574 21:26", "Gregorian"),
        ("31-03-04 21:26", "which is the day"),
        ("30 February 2031 21:26", "not a date"),
        ("soon", "not a date"),
    ],
)
def test_no_time_is_guessed(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_time(text)


def test_an_hour_is_not_taken_for_an_extensions_year(tmp_path):
    def until(text):
        (tmp_path / "a.csv").write_text(f"student,until\nann,{text}\n")
        return next(read_extensions(tmp_path / "a.csv")).value

    assert until("7-Mar-31") == until("7 March 2031 (Friday)") == "2031-03-07 23:59:59"
    for text in "March 7 11pm", "3/13 5 pm", "7 March 12 noon":
        with pytest.raises(UserError, match="lacks the year"):
            until(text)
