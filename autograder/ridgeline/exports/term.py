"""The whole term's grades in one CSV."""

import csv
import io

from ridgeline.gradebook.grades import Grade, GradeStatus
from ridgeline.gradebook.people.students import students
from ridgeline.gradebook.store import Gradebook
from ridgeline.reports.sentences import pending_text
from ridgeline.sheets.cells import safe_cell, show_number

_IDS = {"sis": "student_id", "login": "username", "email": "email"}


def term_csv(book: Gradebook, term: dict[str, dict[int, Grade]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        ["student", "name", *_IDS.values(), *term, "total", "possible", "percent", "notes"]
    )
    for student in students(book).values():
        grades = [each[student.id] for each in term.values()]
        who = [student.key, student.name, *(student.ids.get(kind, "") for kind in _IDS)]
        unsettled = [(name, each) for name, each in zip(term, grades) if not is_settled(each)]
        notes = [f"{name}: {pending_text(why)}" for name, each in unsettled for why in each.pending]
        writer.writerow(
            [
                *map(safe_cell, who),
                *map(_cell, grades),
                *_sums(grades),
                safe_cell(" | ".join(notes)),
            ]
        )
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def is_settled(grade: Grade) -> bool:
    return grade.final or grade.status is GradeStatus.MISSING


def _cell(grade: Grade) -> str:
    if grade.status in (GradeStatus.MISSING, GradeStatus.EXCUSED):
        return grade.status.value
    return show_number(grade.total or 0) if grade.final else ""


def _sums(grades: list[Grade]) -> list[str]:
    """An excused set counts for nothing and a missing one as zero. An open one stops the sum."""
    owed = [each for each in grades if each.status is not GradeStatus.EXCUSED]
    total = sum(each.total or 0 for each in owed)
    possible = sum(each.max_points for each in owed)
    if not all(map(is_settled, grades)) or not possible:
        return ["", show_number(possible), ""]
    return [show_number(each) for each in (total, possible, 100 * total / possible)]
