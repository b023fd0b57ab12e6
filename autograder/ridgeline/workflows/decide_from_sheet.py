"""`extend`, `excuse` and `days-late`, for everyone in a sheet."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.course.git import keep_out_of_git
from ridgeline.course.paths import Course
from ridgeline.gradebook.decide import check_decision
from ridgeline.gradebook.decisions import Decision, DecisionKind, add_decision, decisions_in_force
from ridgeline.gradebook.groups import counted_submissions, groups_of
from ridgeline.gradebook.people.finder import Finder
from ridgeline.gradebook.people.students import students
from ridgeline.gradebook.store import Gradebook
from ridgeline.sheets.cells import folded
from ridgeline.sheets.decisions import Given, read_days_late, read_excusals, read_extensions
from ridgeline.sheets.table import naming
from ridgeline.workflows.transactions import changing

_READERS = {
    DecisionKind.EXTENSION: read_extensions,
    DecisionKind.EXCUSAL: read_excusals,
    DecisionKind.DAYS_LATE: read_days_late,
}


@dataclass
class Loaded:
    saved: list[str] = field(default_factory=list)  # students
    unchanged: int = 0
    old: list[str] = field(default_factory=list)  # whose days were given for earlier files


def decide_from_sheet(
    course: Course, set_name: str, path: Path, model: Decision, *, whole_group: bool
) -> Loaded:
    """Save every row, or none. `model` has the kind, the author, and the default reason."""
    course.problem_set(set_name)
    rows = [each for each in _READERS[model.kind](path) if _is_for(course, set_name, each)]
    if not rows:
        raise UserError(f"{path} gives no {model.kind} for {set_name}. Check that it is the file.")
    keep_out_of_git(course, path)
    with changing(course, model.kind, set_name) as book:
        counted, before = counted_submissions(book, set_name), decisions_in_force(book, set_name)
        everyone, done = students(book), Loaded()
        for student, new in _decisions(book, set_name, rows, model, whole_group).items():
            files = counted[student].files_digest if student in counted else ""
            old = before[student].get((new.kind, ""))
            if not old or old.value != new.value:
                add_decision(book, set_name, replace(new, student=student, files_digest=files))
                done.saved.append(everyone[student].key)
            elif new.kind is DecisionKind.DAYS_LATE and old.files_digest not in ("", files):
                done.old.append(everyone[student].key)
            else:
                done.unchanged += 1
    return done


def _is_for(course: Course, set_name: str, row: Given) -> bool:
    """One sheet may serve the whole term, with a column that names each row's set."""
    if not row.set_name or folded(row.set_name) == folded(set_name):
        return True
    if all(folded(row.set_name) != folded(each.name) for each in course.sets()):
        with naming(row.where):
            course.problem_set(row.set_name)
    return False


def _decisions(
    book: Gradebook, set_name: str, rows: list[Given], model: Decision, whole_group: bool
) -> dict[int, Decision]:
    finder, group_of = Finder(book, set_name), groups_of(book, set_name) if whole_group else {}
    members = defaultdict(list)
    for student, group in group_of.items():
        members[group].append(student)
    found: dict[int, tuple[str, Decision]] = {}
    for row in rows:
        with naming(row.where):
            student = finder.find(row.who)
            decision = replace(model, value=row.value, reason=row.reason or model.reason)
            check_decision(book, set_name, decision)
            for each in members[group_of[student]] if student in group_of else [student]:
                where, first = found.setdefault(each, (row.where, decision))
                if first.value != row.value:
                    raise UserError(f"This differs from {where}, for one student. Keep one row.")
    return {student: decision for student, (_, decision) in found.items()}
