import csv
import io
from datetime import datetime

import pytest

from ridgeline.common.errors import UserError
from ridgeline.sheets.roster import RosterEntry, read_roster

WHEN = datetime(2031, 3, 4, 21, 26)
SHEETS = {
    "canvas": (
        "Student|ID|SIS User ID|SIS Login ID|Section|HW1 (5512)|Current Score\n"
        "|||||Manual Posting|\n"
        "    Points Possible|||||20.00|(read only)\n"
        "Öne, Sample|4021|00123|sample_01|A|17.50|87.5",
        RosterEntry(
            "canvas", "Öne, Sample", {"canvas": "4021", "sis": "00123", "login": "sample_01"}
        ),
    ),
    "canvas with split names": (
        "LastName|FirstName|ID|Section|HW1 (5512)\nPoints Possible||||20\nÖne|Sample|4021|A|",
        RosterEntry("canvas", "Sample Öne", {"canvas": "4021"}),
    ),
    "moodle": (
        "Identifier|Full name|Email address|Status|Group|Grade|Maximum grade|Grade can be changed|"
        "Last modified (submission)|Last modified (grade)\n"
        "Participant 7731|Sample Öne|s1@example.edu|Submitted|Team A||20.00|Yes|"
        "Tuesday, 4 March 2031, 9:26 PM|-",
        RosterEntry(
            "moodle", "Sample Öne", {"moodle": "7731", "email": "s1@example.edu"}, WHEN, "Team A"
        ),
    ),
    "moodle in German": (
        "ID|Vollständiger Name|Status|Bewertung|Bestwertung|Bewertung kann geändert werden|"
        "Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)\n"
        "Teilnehmer/in7731|Sample Öne|Abgegeben||20,00|Ja|Dienstag, 4. März 2031, 21:26|-",
        RosterEntry("moodle", "Sample Öne", {"moodle": "7731"}, WHEN),
    ),
    "blackboard": (
        "Last Name|First Name|Username|Student ID|Last Access|HW1 [Total Pts: 20 Score] ¦90417\n"
        "Öne|Sample|sample_01|00123|2031-03-04 21:26:05|Needs Grading",
        RosterEntry("blackboard", "Sample Öne", {"login": "sample_01", "sis": "00123"}),
    ),
    "brightspace": (
        "OrgDefinedId|Username|Last Name|First Name|HW1 Points Grade|End-of-Line Indicator\n"
        "#00123|#sample_01|Öne|Sample||#",
        RosterEntry("brightspace", "Sample Öne", {"login": "sample_01", "sis": "00123"}),
    ),
    "plain": (
        "Student ID|Name|E-mail\n00123|Sample Öne|s1@example.edu",
        RosterEntry("plain", "Sample Öne", {"sis": "00123", "email": "s1@example.edu"}),
    ),
}
SAVINGS = {
    "clean": {},
    "semicolons": {"separator": ";", "encoding": "cp1252"},
    "byte-order mark": {"encoding": "utf-8-sig"},
    "utf-16 with tabs": {"separator": "\t", "encoding": "utf-16"},
    "title rows": {"before": "Student list, spring\n\n,,\n"},
    "separator hint": {"separator": ";", "before": "sep=;\n"},
    "footer": {"after": "\n,,\nTotal,\nExported on 4 March 2031\n"},
    "capitals": {"case": str.upper},
}


def save(path, sheet, separator=",", encoding="utf-8", before="", after="", case=str):
    header, *rows = [[c.replace("¦", "|") for c in line.split("|")] for line in sheet.split("\n")]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([map(case, header), *rows])
    path.write_bytes((before + text.getvalue() + after).encode(encoding))
    return path


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("kind", SHEETS)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, kind, saving):
    sheet, entry = SHEETS[kind]
    assert read_roster(save(tmp_path / "roster.csv", sheet, **SAVINGS[saving])) == [entry]


def test_ids_lose_only_what_spreadsheets_add(tmp_path):
    roster = read_roster(save(tmp_path / "roster.csv", 'id\n="007"\n\'008\n9.0\n010'))
    assert [entry.ids["sis"] for entry in roster] == ["007", "008", "9", "010"]


def test_two_students_may_share_a_name(tmp_path):
    roster = read_roster(save(tmp_path / "roster.csv", "id|name\n1|Sample One\n2|Sample One"))
    assert [entry.ids for entry in roster] == [{"sis": "1"}, {"sis": "2"}]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("name\nSample One", "names but no ids"),
        ("id|name", "no students"),
        ("id|name\n1|Sample One\n|Sample Two", "line 3 has no id for 'Sample Two'"),
        ("id|name\n1|Sample One\n1|Sample Two", "line 3 has the id '1', and so has line 2"),
        ("id|name\n1.23457E+11|Sample One", "rounded an id"),
        ("id|submitted\n1|03/04/2031 10:00", "line 2: the time of submission"),
    ],
)
def test_an_unclear_roster_names_the_cause(tmp_path, sheet, cause):
    with pytest.raises(UserError, match=cause):
        read_roster(save(tmp_path / "roster.csv", sheet))


def test_a_student_whose_login_is_sum_is_no_row_of_totals(tmp_path):
    sheet = "Username|Name|Points\nsum|Sample Um|2\nsample_02|Sample Öne|1\nSum||3\nMean|1.5|"
    roster = read_roster(save(tmp_path / "roster.csv", sheet))
    assert [entry.name for entry in roster] == ["Sample Um", "Sample Öne"]


def test_a_student_named_sum_is_no_row_of_totals(tmp_path):
    sheet = "Last Name|First Name|Username\nSum|Sample|sample_01\nÖne|Sample|sample_02\nSum|2|"
    roster = read_roster(save(tmp_path / "roster.csv", sheet))
    assert [entry.name for entry in roster] == ["Sample Sum", "Sample Öne"]
