"""Finds the column of a platform's sheet that takes a set's grades, and its maximum."""

import re
from dataclasses import dataclass, replace

from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.platforms import Platform
from ridgeline.sheets.cells import folded, read_number
from ridgeline.sheets.roster import Sheet

_CANVAS = re.compile(r"(?P<title>.+?)\s*\(\d+\)")
_BLACKBOARD = re.compile(r"(?P<title>.+?)\s*(\[(?P<points>[^\[\]]*)\])?\s*\|\s*\d+")
_BRIGHTSPACE = re.compile(r"(?P<title>.+?)\s+Points Grade\s*(<(?P<points>.*)>)?", re.IGNORECASE)
_AMOUNT = re.compile(r"\d+([.,]\d+)?")


@dataclass(frozen=True)
class GradeColumn:
    index: int
    title: str
    maximum: float | None  # None where the sheet does not say
    is_guess: bool = False  # not named by the user, nor called just what the set is


def choose_column(sheet: Sheet, problem_set: ProblemSet, wanted: str | None) -> GradeColumn:
    if sheet.platform is Platform.MOODLE:
        return _moodle_column(sheet)
    columns = (
        _canvas_columns(sheet) if sheet.platform is Platform.CANVAS else _titled_columns(sheet)
    )
    if not columns:
        raise UserError(
            f"{sheet.table.path} has no column that takes points. Create the assignment in "
            f"{sheet.platform.facts.title}, then download the sheet again with its column included."
        )
    if wanted is not None:
        chosen = _called(wanted, columns, sheet)
    else:
        sets = problem_set.course.sets()
        subjects = [_subject(column.title, sets) for column in columns]
        chosen = [each for each, name in zip(columns, subjects) if name == problem_set.name]
        own = (_words(problem_set.name), _words(problem_set.settings.title))
        chosen = [
            replace(each, is_guess=_words(each.title) not in own)
            for each in (columns if subjects == [None] else chosen)
        ]
    if len(chosen) != 1:
        which = f"is called {wanted!r}" if wanted else f"is plainly that of {problem_set.name}"
        titles = "; ".join(sheet.table.header[each.index] for each in chosen or columns)
        raise UserError(
            f"No single column of {sheet.table.path} {which}. "
            f"Give --column the title or the number of one of these: {titles}"
        )
    return chosen[0]


def _called(wanted: str, columns: list[GradeColumn], sheet: Sheet) -> list[GradeColumn]:
    headers = {each: sheet.table.header[each.index] for each in columns}
    return (
        [each for each in columns if wanted.strip() in (each.title, headers[each])]
        or [each for each in columns if _words(wanted) == _words(each.title)]
        or [each for each in columns if _words(wanted) in _words(headers[each])]
    )


def _words(text: str) -> str:
    return " ".join(["", *map(folded, re.findall(r"[^\W_]+", text)), ""])


def _subject(title: str, sets: list[ProblemSet]) -> str | None:
    """The set that a title names. The longest name wins: "Partial least squares" is not
    "least squares"."""
    names = [
        (_words(text), each.name) for each in sets for text in (each.name, each.settings.title)
    ]
    named = [(len(words), name) for words, name in names if words in _words(title)]
    return max(named)[1] if named else None


def _canvas_columns(sheet: Sheet) -> list[GradeColumn]:
    table = sheet.table
    label = table.column("student", "lastname")
    points = next((row for row in table.rows if folded(row[label]) == "pointspossible"), None)
    return [
        GradeColumn(index, match["title"], read_number(points[index]) if points else None)
        for index, title in enumerate(table.header)
        if (match := _CANVAS.fullmatch(title)) and not (points and "read only" in points[index])
    ]


def _titled_columns(sheet: Sheet) -> list[GradeColumn]:
    """Blackboard and Brightspace give the maximum in the column's title."""
    pattern = _BLACKBOARD if sheet.platform is Platform.BLACKBOARD else _BRIGHTSPACE
    columns = []
    for index, title in enumerate(sheet.table.header):
        if match := pattern.fullmatch(title):
            points = match["points"] or ""
            if not re.search(r"\bup to\b|\bText$", points, re.IGNORECASE):  # totals and remarks
                amount = _AMOUNT.search(points)
                columns.append(
                    GradeColumn(index, match["title"], amount and read_number(amount[0]))
                )
    return columns


def _moodle_column(sheet: Sheet) -> GradeColumn:
    table, columns = sheet.table, sheet.worksheet
    grade, maximum = columns.grade, columns.maximum
    if grade is None or maximum is None:
        raise UserError(
            f"{table.path} has no grade column with a maximum. In Moodle, set the assignment's "
            "grade type to Point, and download the grading worksheet again."
        )
    maxima = (read_number(row[maximum]) for row, _ in sheet.students)
    return GradeColumn(grade, table.header[grade], next(filter(None, maxima), None))
