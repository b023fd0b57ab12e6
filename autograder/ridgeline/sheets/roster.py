"""Who is in a sheet: each platform's own gradebook export, or a plain CSV."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.common.text import clipped
from ridgeline.platforms import Platform
from ridgeline.sheets.cells import folded, read_number
from ridgeline.sheets.table import Row, Table, read_table
from ridgeline.sheets.worksheet import NO_TIME, Worksheet, is_worksheet, time_columns, worksheet
from ridgeline.times import read_time

# The kinds of id, each with its folded headings, best first. "sis" is the institution's student
# number. Two more come from a platform's own sheet only: "canvas", the user id, and "moodle",
# the participant number, which holds for one assignment.
ID_HEADINGS = {
    "student": "student".split(),
    "login": "username sisloginid loginid login netid user userid benutzername anmeldename "
    "nomdutilisateur nombredeusuario gebruikersnaam".split(),
    "sis": "sisuserid orgdefinedid studentid studentnumber studentno idnumber sid matrikelnummer "
    "idnummer numerodidentification numerodeid rosteridentifier id".split(),
    "email": "email emailaddress mail emailadresse adressedecourriel direcciondecorreo".split(),
    "github": "githubusername githublogin github".split(),
    "canvas": "canvasid canvasuserid".split(),
}
_NAME = "name fullname studentname vollstandigername nomcomplet nombrecompleto".split()
_FIRST = "firstname givenname first vorname prenom nombre voornaam".split()
_LAST = "lastname surname familyname last nachname nomdefamille nom apellidos achternaam".split()
_GROUP = "group groupname gruppe groupe grupo gruppo groep".split()
_SUBMITTED = "submitted submittedat submissiontime submissiontimestamp".split()
_KNOWN = {*_NAME, *_FIRST, *_LAST, *(h for each in ID_HEADINGS.values() for h in each)}

BLACKBOARD_COLUMN = re.compile(r"\|\s*\d+$")
HEADER_WANTED = (
    "Give the platform's own gradebook export, or a CSV whose header has a column named "
    "student, id, username or email."
)


@dataclass(frozen=True)
class RosterEntry:
    platform: Platform
    name: str  # as the sheet has it; empty under blind marking
    ids: dict[str, str]  # by kind: see ID_HEADINGS
    submitted: datetime | None = None  # naive when the sheet gives no zone, as Moodle's does not
    group: str = ""
    due: datetime | None = None  # with any extension
    # A translated worksheet's last cells before the grade, since its headings may be unknown.
    may_be_group: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Sheet:
    table: Table
    platform: Platform
    students: list[tuple[Row, RosterEntry]]  # without times, which `timed_entries` adds

    @property
    def worksheet(self) -> Worksheet:
        return worksheet(self.table, [row for row, _ in self.students])


def read_roster(path: Path) -> list[RosterEntry]:
    return timed_entries(read_sheet(path))


def timed_entries(sheet: Sheet) -> list[RosterEntry]:
    table = sheet.table
    moodle = sheet.worksheet if sheet.platform is Platform.MOODLE else None
    column = moodle.submitted if moodle else table.column(*_SUBMITTED)
    entries = []
    for row, entry in sheet.students:
        due = (moodle.extension(table, row) or row[moodle.due]) if moodle else ""
        submitted = _time(table, row, "time of submission", row[column])
        entries.append(replace(entry, submitted=submitted, due=_time(table, row, "due date", due)))
    return entries


def read_sheet(path: Path) -> Sheet:
    table = read_table(path, header_likeness, HEADER_WANTED)
    rows = people(table)
    students = [(row, entry) for row, entry in rows if entry.ids]
    # Canvas has rows for points and for posting, with no id.
    unknown = [
        (row, e.name)
        for row, e in rows
        if e.name and not e.ids and e.platform is not Platform.CANVAS
    ]
    if unknown and not students:
        raise UserError(f"{path} has names but no ids, and names can repeat. {HEADER_WANTED}")
    for row, name in unknown:
        raise UserError(f"{table.where(row)} has no id for {name!r}. Fill one in.")
    if not students:
        raise UserError(f"{path} has a header but no students. Download or save it again.")
    _check_owners(table, students)
    return Sheet(table, students[0][1].platform, students)


def _check_owners(table: Table, students: list[tuple[Row, RosterEntry]]) -> None:
    """A student may be listed twice, as in two sections, but an id has one owner."""
    seen: dict[tuple[str, str], tuple[Row, RosterEntry]] = {}
    for row, entry in students:
        kind = next(kind for kind in ("moodle", "canvas", *ID_HEADINGS) if kind in entry.ids)
        first, owner = seen.setdefault((kind, entry.ids[kind].casefold()), (row, entry))
        if owner != entry:
            raise UserError(
                f"{table.where(row)} has the id {entry.ids[kind]!r}, and so has line {first.line}, "
                "with other details. Give each student an id of their own."
            )


def header_likeness(cells: list[str]) -> int:
    known = len(_KNOWN.intersection(map(folded, cells[:40])))
    return known + 2 * (len(cells) > 5 and bool(time_columns(cells)))


def people(table: Table, *, with_remarks: bool = False) -> list[tuple[Row, RosterEntry]]:
    """Whatever each row says of its student, even if that is nothing."""
    rows = [row for row in table.rows if with_remarks or not _is_remark(table, row)]
    platform, details = _platform(table, rows), []
    columns = {kind: table.column(*headings) for kind, headings in ID_HEADINGS.items()}
    name, first, last = table.column(*_NAME), table.column(*_FIRST), table.column(*_LAST)
    group = table.column(*_GROUP)
    if platform is Platform.CANVAS:
        name = columns.pop("student")
        columns |= {"canvas": table.column("id"), "sis": table.column("sisuserid")}
    elif platform is Platform.MOODLE:
        columns["moodle"] = table.column("identifier") or 0
        if columns["sis"] == columns["moodle"]:  # "ID" in German
            columns["sis"] = None
        if details := worksheet(table, rows).details:
            emails = (at for at in details if _holds_emails(rows, at))
            email = columns["email"] = columns["email"] or next(emails, None)
            # The name comes first unless marking is blind. Then the status does, which repeats.
            if name is None and len(details) > 1 and (email or _mostly_differ(rows, 1)):
                name = 1
    found = []
    for row in rows:
        ids = {kind: _id(table, row, kind, at) for kind, at in columns.items() if row[at]}
        ids = {kind: value for kind, value in ids.items() if value}
        full_name = " ".join((row[name] or f"{row[first]} {row[last]}").split())
        cells = tuple(row[at] for at in details[1:][-2:])
        entry = RosterEntry(platform, full_name, ids, group=row[group], may_be_group=cells)
        found.append((row, entry))
    return found


def _mostly_differ(rows: list[Row], column: int) -> bool:
    """What follows a dash is ignored: in a status, that is how late the work was."""
    return len({row[column].partition(" - ")[0] for row in rows}) > max(len(rows) / 2, 4)


def _holds_emails(rows: list[Row], column: int) -> bool:
    cells = [row[column] for row in rows if row[column]]
    return bool(cells) and all(re.fullmatch(r"\S+@\S+", each) for each in cells)


def _is_remark(table: Table, row: Row) -> bool:
    """A summary, a rule or a line of prose under the table, such as "Exported on 4 March"."""
    first = row.cells[0]
    if folded(first) in ("total", "totals", "sum", "average", "mean", "median"):
        # Sum and Mean are surnames and logins too, but a student's row says more of who they are.
        columns = (table.column(*each) for each in (_NAME, _FIRST, _LAST, *ID_HEADINGS.values()))
        return not any(row[at][:1].isalpha() for at in columns if at)
    return not any(row.cells[1:]) and (len(first.split()) > 3 or not folded(first))


def _platform(table: Table, rows: list[Row]) -> Platform:
    headings = set(table.headings)
    if {"id", "section"} <= headings and headings & {"student", "lastname"}:
        has_columns = any(re.search(r"\(\d+\)$", title) for title in table.header)
        if has_columns or headings & {"sisuserid", "sisloginid"}:
            return Platform.CANVAS
    if "endoflineindicator" in headings or "orgdefinedid" in headings:
        return Platform.BRIGHTSPACE
    if is_worksheet(table, rows):
        return Platform.MOODLE
    if any(map(BLACKBOARD_COLUMN.search, table.header)) or {"username", "lastaccess"} <= headings:
        return Platform.BLACKBOARD
    return Platform.PLAIN


def _id(table: Table, row: Row, kind: str, column: int | None) -> str:
    # Brightspace puts # before an id; ' and ="…" are how people keep leading zeros.
    text = re.sub(r'^="(.*)"$', r"\1", row[column]).lstrip("#'")
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", text)  # as pandas saves a column with a gap in it
    if re.fullmatch(r"\d[.,]\d+E\+\d+", text):
        raise UserError(
            f"{table.where(row)}: a spreadsheet has rounded an id to {text}. "
            "Download the file again, and use it without saving it from the spreadsheet."
        )
    if kind == "moodle":
        return text[len(text.rstrip("0123456789")) :]
    if kind == "canvas" and read_number(text) is None:
        return ""
    return text


def _time(table: Table, row: Row, what: str, text: str) -> datetime | None:
    if text in NO_TIME:
        return None
    try:
        return read_time(text)
    except ValueError as error:
        raise UserError(
            f"{table.where(row)}: the {what} {clipped(text, 100)!r} {error}. Write times as "
            "2031-03-04 21:26, or download the sheet with the platform set to English."
        ) from error
