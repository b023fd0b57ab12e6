"""Each platform's download and grade sheet for a sample class, and a way to read them back."""

import csv
import io
import zipfile
from dataclasses import dataclass
from datetime import datetime

from ridgeline.checker.notebook.written import answer_label, end_mark
from support import exam_of, notebook, solved

SET = "least_squares"
DUE = datetime(2031, 3, 4, 23, 59)
ON_TIME = datetime(2031, 3, 4, 9, 26)
_WRITTEN = {name: each.points for name, each in exam_of(SET).written.items()}
WRITTEN = dict(list(_WRITTEN.items())[:2])  # those that the samples answer
POINTS = exam_of(SET).automatic_points
AUTOMATIC = sum(POINTS.values())
FULL = AUTOMATIC + sum(_WRITTEN.values())


def work(remark="", **replacements):
    """A notebook that is right but for `replacements`, with two written answers filled in."""
    words = dict.fromkeys(_WRITTEN, "") | dict.fromkeys(WRITTEN, f"Because. {remark}")
    texts = [f"{answer_label(name)}\n\n{each}\n\n{end_mark(name)}" for name, each in words.items()]
    prose = [{"cell_type": "markdown", "metadata": {}, "source": text} for text in texts]
    return notebook(*solved(SET, **replacements), *prose)


@dataclass(frozen=True)
class Person:
    number: int
    first: str
    last: str
    group: str = ""

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def login(self):
        return f"sample_{self.number:02}"


@dataclass(frozen=True)
class HandIn:
    person: Person
    data: bytes
    at: datetime = ON_TIME


class Platform:
    separator, encoding, quoting, suffix = ",", "utf-8-sig", csv.QUOTE_MINIMAL, ".csv"
    keeps_every_attempt = False

    def download(self, path, hand_ins):
        latest = {each.person: each for each in hand_ins}.values()
        with zipfile.ZipFile(path, "w") as archive:
            for each in hand_ins if self.keeps_every_attempt else latest:
                for name, data in self.files(each).items():
                    archive.writestr(name, data)
        return path

    def sheet(self, people, hand_ins=(), grades=None, maximum=FULL, title="Least squares"):
        """As downloaded, with `grades` by person."""
        times = {each.person: each.at for each in hand_ins}
        rows = [self.row(p, (grades or {}).get(p, ""), times.get(p), maximum) for p in people]
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.separator, quoting=self.quoting)
        writer.writerows([*self.header(title, maximum), *rows])
        return text.getvalue().encode(self.encoding)


class Canvas(Platform):
    name = "canvas"

    def prefix(self, hand_in):
        person, late = hand_in.person, "LATE_" * (hand_in.at > DUE)
        squashed = (person.group or person.last + person.first).lower().replace(" ", "")
        return (
            f"{squashed}_{late}{4000 + person.number}_{hand_in.at:%m%d%H}{person.number}_".replace(
                "_0", "_"
            )
        )

    def files(self, hand_in):
        return {f"{self.prefix(hand_in)}hw1.ipynb": hand_in.data}

    def feedback_name(self, hand_in):
        return f"{self.prefix(hand_in)}feedback.ipynb"

    def header(self, title, maximum):
        who = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        return [
            [*who, "Quiz 1 (5511)", f"{title} (5512)", "Current Score"],
            ["    Points Possible", "", "", "", "", "10.00", f"{maximum:.2f}", "(read only)"],
        ]

    def row(self, person, grade, at, maximum):
        ids = [4000 + person.number, f"{person.number:05}", person.login]
        return [f"{person.last}, {person.first}", *ids, "A", "7.50", grade, "75.00"]


class Moodle(Platform):
    name = "moodle"

    def __init__(self, first_id=7700, group_id=31):
        self.group_id = group_id
        self.first_id = first_id  # participant numbers differ between assignments

    def folder(self, person):
        who = (
            f"{person.group}_{self.group_id}"
            if person.group
            else f"{person.name}_{self.first_id + person.number}"
        )
        return f"{who}_assignsubmission_file"

    def files(self, hand_in):
        return {f"{self.folder(hand_in.person)}/hw1.ipynb": hand_in.data}

    def feedback_name(self, hand_in):
        return f"{self.folder(hand_in.person)}_feedback.html"

    def header(self, title, maximum):
        who = ["Identifier", "Full name", "Email address", "Status", "Group"]
        times = ["Last modified (submission)", "Last modified (grade)"]
        return [
            [*who, "Grade", "Maximum Grade", "Grade can be changed", *times, "Feedback comments"]
        ]

    def row(self, person, grade, at, maximum):
        who = [f"Participant {self.first_id + person.number}", person.name]
        who += [f"{person.login}@example.edu", "Submitted" if at else "No submission", person.group]
        when = f"{at:%A}, {at.day} {at:%B %Y, %I:%M %p}" if at else "-"
        return [*who, grade, f"{maximum:.2f}", "Yes", when, "-", 'Two lines,\n"quoted"']


class Blackboard(Platform):
    name = "blackboard"
    separator, encoding, quoting, suffix = "\t", "utf-16", csv.QUOTE_ALL, ".xls"
    keeps_every_attempt = True

    def files(self, hand_in):
        person = hand_in.person
        stem = f"HW1_{person.login}_attempt_{hand_in.at:%Y-%m-%d-%H-%M-%S}"
        receipt = f"Name: {person.name} ({person.login})\nAssignment: HW1\n"
        return {f"{stem}.txt": receipt, f"{stem}_hw1.ipynb": hand_in.data}

    def header(self, title, maximum):
        who = ["Last Name", "First Name", "Username", "Student ID", "Last Access"]
        total = "Total [Total Pts: up to 110 Score] |90400"
        return [[*who, total, f"{title} [Total Pts: {maximum:g} Score] |90417"]]

    def row(self, person, grade, at, maximum):
        who = [person.last, person.first, person.login, f"{person.number:05}"]
        return [*who, "2031-03-01 10:00:00", "7.50", grade or ("Needs Grading" if at else "")]


class Brightspace(Platform):
    name = "brightspace"
    keeps_every_attempt = True

    def folder(self, hand_in):
        person, at = hand_in.person, hand_in.at
        when = f"{at:%b} {at.day}, {at.year} {at.hour % 12 or 12}{at:%M %p}"
        return f"{50400 + person.number}-88120 - {person.name} - {when}"

    def files(self, hand_in):
        return {f"{self.folder(hand_in)}/hw1.ipynb": hand_in.data}

    def feedback_name(self, hand_in):
        return f"{self.folder(hand_in)}/feedback.html"

    def header(self, title, maximum):
        who = ["OrgDefinedId", "Username", "Last Name", "First Name"]
        points = f"{title} Points Grade <Numeric MaxPoints:{maximum:g} Weight:10>"
        return [
            [*who, "Quiz 1 Points Grade <Numeric MaxPoints:10>", points, "End-of-Line Indicator"]
        ]

    def row(self, person, grade, at, maximum):
        ids = [f"#{person.number:05}", f"#{person.login}"]
        return [*ids, person.last, person.first, "7.5", grade, "#"]


PLATFORMS = [Canvas(), Moodle(), Blackboard(), Brightspace()]

ONE, NAMESAKE = Person(1, "Sample", "One"), Person(2, "Sample", "One")
TWO, UNREADABLE = Person(3, "Sample", "Twö"), Person(4, "Sample", "Unreadable")
PEOPLE = [ONE, NAMESAKE, TWO, UNREADABLE, Person(5, "Sample", "Absent")]
WRONG = "def r_squared(y, y_hat):\n    return 0.5"
ONE_WRONG = AUTOMATIC - POINTS["r_squared"]
CLASS = [
    HandIn(ONE, work()),
    HandIn(NAMESAKE, work(r_squared=WRONG)),
    HandIn(TWO, work(r_squared=WRONG)),
    HandIn(UNREADABLE, b"{"),
]
