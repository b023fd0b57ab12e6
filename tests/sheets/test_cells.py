import csv
import io
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ridgeline.sheets.cells import read_number, safe_cell, show_number
from ridgeline.sheets.times import read_time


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
    ],
)
def test_times(text):
    assert read_time(text) == datetime(2031, 3, 4, 21, 26)


def test_a_time_keeps_its_offset():
    assert read_time("2031-03-04T15:56:07.5-05:30") == datetime(2031, 3, 4, 21, 26, 7, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2031 21:26", "which is the day"),
        ("2031-03-04", "time of day"),
        ("4 March 21:26", "the year"),
        ("4 March 2031 21:26 CST", "CST"),
        ("soon", "not a date"),
    ],
)
def test_no_time_is_guessed(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_time(text)
