"""The whole term's grades in one CSV."""

import csv
import io

from ridgeline.course.policy import read_policy
from ridgeline.exports.weights import part, to_drop, weights
from ridgeline.gradebook.grades import Grade, GradeStatus, slip_days
from ridgeline.gradebook.lateness import SlipDays
from ridgeline.gradebook.people.students import students
from ridgeline.gradebook.store import Gradebook
from ridgeline.reports.sentences import pending_text
from ridgeline.sheets.cells import safe_cell, show_number

_IDS = {"sis": "student_id", "login": "username", "email": "email"}


def term_csv(book: Gradebook, term: dict[str, dict[int, Grade]]) -> bytes:
    policy, text = read_policy(book.course), io.StringIO()
    writer, weight, drops = csv.writer(text), weights(policy, term), policy.term.drop_lowest
    sums = ["total", "possible", "percent", *["dropped"] * bool(drops)]
    slips = slip_days(book)
    days = ["slip_days_used", "slip_days_left"] * bool(slips)
    writer.writerow(["student", "name", *_IDS.values(), *term, *sums, *days, "notes"])
    known = {
        name: {g.group for g in each.values() if g.group and g.student.is_person}
        for name, each in term.items()
    }
    for student in students(book).values():
        grades = {name: each[student.id] for name, each in term.items()}
        if any(not g.student.is_person and g.group in known[name] for name, g in grades.items()):
            continue  # a group's folder, whose grade its members have
        who = [student.key, student.name, *(student.ids.get(kind, "") for kind in _IDS)]
        unsettled = [(name, each) for name, each in grades.items() if not is_settled(each)]
        notes = [f"{name}: {pending_text(why)}" for name, each in unsettled for why in each.pending]
        writer.writerow(
            [
                *map(safe_cell, who),
                *map(_cell, grades.values()),
                *_sums(grades, weight, drops)[: len(sums)],
                *(_days(slips[student.id]) if slips else ()),
                safe_cell(" | ".join(notes)),
            ]
        )
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def is_settled(grade: Grade) -> bool:
    return grade.final or grade.status is GradeStatus.MISSING


def _cell(grade: Grade) -> str:
    if is_settled(grade) and grade.status in (GradeStatus.MISSING, GradeStatus.EXCUSED):
        return grade.status.value
    return show_number(grade.total or 0) if grade.final else ""


def _days(days: SlipDays) -> list[str]:
    return ["", ""] if days.open_set else [str(days.used), str(days.left)]


def _sums(grades: dict[str, Grade], weight: dict[str, float], drops: int) -> list[str]:
    """An excused set counts for nothing and a missing one as zero. An open one stops the sum."""
    parts = {
        name: part(each.total or 0, each.max_points, weight.get(name))
        for name, each in grades.items()
        if not (each.final and each.status is GradeStatus.EXCUSED)
        if each.max_points and weight.get(name) != 0
    }
    is_open = not all(is_settled(grades[name]) for name in parts)
    dropped = to_drop(parts, drops)
    kept = [each for name, each in parts.items() if name not in dropped]
    total, possible = float(sum(e.earned for e in kept)), float(sum(e.possible for e in kept))
    if is_open or not possible:
        return ["", "" if dropped else show_number(possible), "", ""]
    return [*map(show_number, (total, possible, 100 * total / possible)), " ".join(dropped)]
