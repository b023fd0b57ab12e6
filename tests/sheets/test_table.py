import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ridgeline.common.errors import UserError
from ridgeline.sheets.table import MAX_BYTES, read_table


def table_of(path, data):
    path.write_bytes(data)
    return read_table(path, lambda cells: cells.count("id"), "It needs an id.")


@given(
    rows=st.lists(st.lists(st.text('aé,;\t"\n', max_size=4), min_size=3, max_size=3), max_size=4),
    column=st.integers(1, 3),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_filling_a_cell_changes_nothing_else(
    tmp_path, rows, column, separator, quoting, ending, encoding
):
    def saved(value):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending)
        target = ["target", 'x"\ny', "a,;\tb", ""]
        target[column] = value
        others = [["other", *row] for row in rows]
        writer.writerows([["Títle"], [], ["id", "a", "b", "c"], *others, target, *others])
        return text.getvalue().encode(encoding)

    table = table_of(tmp_path / "sheet.csv", saved("3"))
    [target] = [row for row in table.rows if row[0] == "target"]
    assert table.filled(column, {target.start: "17.5"}) == saved("17.5")


def test_a_short_row_is_lengthened_and_a_decimal_comma_is_quoted(tmp_path):
    table = table_of(tmp_path / "sheet.csv", b"id,a,b\r\n1\r\n2,x")
    assert table.filled(2, {1: "1,5", 2: "2"}) == b'id,a,b\r\n1,,"1,5"\r\n2,x,2'


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04rest", "workbook"),
        (b"\x89PNG\0\0\0\xff", "not text"),
        (b"colour,size\nred,1\n", "starts with 'colour,size'. It needs an id"),
        (b"id,points\n1,2,5\n", "line 2 has more cells"),
        (b'id,name\n1,"Sample One\n2,Sample Two\n', "line 2 opens a double quote"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, data, cause):
    with pytest.raises(UserError, match=cause):
        table_of(tmp_path / "sheet.csv", data)


def test_a_missing_or_huge_file_is_refused(tmp_path):
    path = tmp_path / "sheet.csv"
    with pytest.raises(UserError, match="There is no file"):
        read_table(path, len, "")
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(UserError, match="over 50 MB"):
        read_table(path, len, "")
