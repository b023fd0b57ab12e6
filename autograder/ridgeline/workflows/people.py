"""`roster`, `link` and `group`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ridgeline.common.errors import UserError
from ridgeline.course.git import keep_out_of_git
from ridgeline.course.paths import Course
from ridgeline.gradebook.grades import Grade, grades, slip_days
from ridgeline.gradebook.groups import set_group
from ridgeline.gradebook.lateness import SlipDays
from ridgeline.gradebook.people import links
from ridgeline.gradebook.people.matching import enrol
from ridgeline.gradebook.people.students import Directory, Student, students
from ridgeline.gradebook.sets import graded_sets
from ridgeline.sheets.roster import read_roster
from ridgeline.workflows.transactions import changing, viewing


class Enrolled(NamedTuple):
    students: int
    unused_times: bool  # the sheet has times of submission, but no set was named


def load_roster(course: Course, sheet: Path, set_name: str, *, groups: bool) -> Enrolled:
    if set_name:
        course.problem_set(set_name)
    entries = read_roster(sheet)
    keep_out_of_git(course, sheet)
    with changing(course, "roster") as book:
        count = len(set(enrol(book, entries, set_name, groups=groups)))
    return Enrolled(count, not set_name and any(each.submitted for each in entries))


def everyone(course: Course) -> tuple[list[Student], dict[str, list[Grade]]]:
    """The students, and each graded set's grades."""
    with viewing(course) as book:
        return list(students(book).values()), {n: grades(book, n) for n in graded_sets(book)}


def link(course: Course, first: str, second: str) -> Student:
    with changing(course, "link") as book:
        one, other = map(Directory(book).find, (first, second))
        return one if one.id == other.id else links.link_by_hand(book, one, other)


def unlink(course: Course, first: str, second: str) -> tuple[str, str, bool]:
    """Gives both keys, and whether they were one student until now."""
    with changing(course, "link") as book:
        one, other = map(Directory(book).find, (first, second))
        if one.id != other.id:
            return one.key, other.key, False
        return one.key, links.unlink(book, one, (first, second)), True


def group(course: Course, set_name: str, members: Sequence[str], *, clear: bool) -> str:
    """Gives the group's name."""
    course.problem_set(set_name)
    with changing(course, "group", set_name) as book:
        keys = {each.id: each.key for each in map(Directory(book, set_name).find, members)}
        if len(keys) < 2 and not clear:
            raise UserError("A group needs two or more students. Name them all.")
        name = ", ".join(sorted(keys.values()))
        set_group(book, set_name, keys, None if clear else name)
    return name


def slip_days_of(course: Course, only: Sequence[int] | None = None) -> dict[int, SlipDays]:
    with viewing(course) as book:
        return slip_days(book, only)
