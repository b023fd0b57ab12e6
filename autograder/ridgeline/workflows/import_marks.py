"""Takes written marks from a CSV: a column a question, or a row a mark."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.gradebook.grades import GradeStatus, grades
from ridgeline.gradebook.marks import Mark, add_marks
from ridgeline.gradebook.people.students import Directory
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import all_submissions
from ridgeline.sheets.cells import folded, read_number
from ridgeline.sheets.roster import RosterEntry, header_likeness, people
from ridgeline.sheets.table import Row, Table, read_table


@dataclass
class Imported:
    saved: int = 0
    unchanged: int = 0
    skipped: list[str] = field(default_factory=list)  # students who handed nothing in
    unmarked: Counter[str] = field(default_factory=Counter)  # afterwards, by question


def import_marks(book: Gradebook, set_name: str, path: Path, marker: str) -> Imported:
    """Save every mark in the file, or none. An empty cell changes nothing."""
    everyone = grades(book, set_name)
    questions = {
        folded(name): name
        for each in everyone[:1]
        for name, question in each.questions.items()
        if question.written
    }
    if not questions:
        raise UserError(
            f"{set_name} has no written questions, or ridgeline.toml switches them off."
        )
    wanted = (
        "Its header needs the columns student, question and points, or else student and any of: "
        f"{', '.join(questions.values())}."
    )
    table = read_table(path, header_likeness, wanted)
    finder, done = _Finder(book, set_name), Imported()
    by_id = {each.student.id: each for each in everyone}
    rows = people(table)
    entries = {row.start: entry for row, entry in rows}
    marks: dict[tuple[int, str], tuple[Row, Mark]] = {}
    for row, name, text, comment in _cells(table, [row for row, _ in rows], questions, wanted):
        grade = by_id[finder.find(table.where(row), entries[row.start])]
        question, points = grade.questions[name], read_number(text)
        if points is None or not 0 <= points <= question.max_points:
            raise UserError(
                f"{table.where(row)}: {name} cannot have {text!r} points. Give a number from 0 to "
                f"{question.max_points:g}, or leave the cell empty. No mark was saved."
            )
        digest = question.answer.digest if question.answer else ""
        mark = Mark(grade.student.id, name, points, comment, marker, digest)
        first_row, first = marks.setdefault((mark.student, name), (row, mark))
        if first != mark:
            raise UserError(
                f"{table.where(row)} marks {name} for {grade.student.key} differently from "
                f"line {first_row.line}. Keep one of the two. No mark was saved."
            )
    new = []
    for _, mark in marks.values():
        grade = by_id[mark.student]
        question = grade.questions[mark.question]
        old_comment = question.mark.comment if question.mark else ""
        if grade.submission is None:
            done.skipped.append(grade.student.key)
        elif question.points == mark.points and mark.comment in ("", old_comment):
            done.unchanged += 1
        else:
            new.append(mark)
    add_marks(book, set_name, new)
    done.saved, done.skipped = len(new), list(dict.fromkeys(done.skipped))
    done.unmarked.update(
        name
        for each in grades(book, set_name)
        for name, question in each.questions.items()
        if question.points is None and each.status is GradeStatus.GRADED and not each.final
    )
    return done


def _cells(
    table: Table, rows: list[Row], questions: dict[str, str], wanted: str
) -> Iterator[tuple[Row, str, str, str]]:
    """Row, question, points as typed, and comment, for each cell that holds a mark."""
    which, points = table.column("question"), table.column("points", "mark", "score")
    if which is not None and points is not None:
        comment = table.column("comment", "comments", "feedback")
        for row in filter(lambda row: row[points], rows):
            if folded(row[which]) not in questions:
                raise UserError(
                    f"{table.where(row)}: there is no written question {row[which]!r}. "
                    f"Choose one of: {', '.join(questions.values())}. No mark was saved."
                )
            yield row, questions[folded(row[which])], row[points], row[comment]
        return
    columns = [(index, key) for index, key in enumerate(table.headings) if key in questions]
    if not columns:
        raise UserError(f"{table.path} has no column of marks. {wanted}")
    for index, key in columns:
        comment = table.column(f"{key}comment")
        yield from ((row, questions[key], row[index], row[comment]) for row in rows if row[index])


class _Finder:
    """By the name that grades.csv gives a student, by any id, or else by their own name."""

    def __init__(self, book: Gradebook, set_name: str) -> None:
        self._directory = Directory(book, set_name, unpadded=True)
        attempts = all_submissions(book, set_name).values()
        self._labels = {each.origin.label: each.student for each in attempts}

    def find(self, where: str, entry: RosterEntry) -> int:
        if entry.ids.get("student") in self._labels:
            return self._labels[entry.ids["student"]]
        texts = list(entry.ids.values()) or [entry.name]
        matches = [self._directory.matches(text) if text else [] for text in texts]
        for found in matches:
            if len(found) == 1:
                return found[0].id
        could_be = " or ".join(sorted(repr(each.key) for each in matches[0]))
        problem = f"could be {could_be}" if could_be else "is nobody in the gradebook"
        raise UserError(
            f"{where}: {texts[0]!r} {problem}. Name the student as grades.csv does, "
            "in a column named student. No mark was saved."
        )
