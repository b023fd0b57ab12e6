"""Takes written marks from a CSV: a column a question, or a row a mark."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.course.git import keep_out_of_git
from ridgeline.course.paths import Course
from ridgeline.gradebook.decide import give_marks
from ridgeline.gradebook.decisions import EVERYONE, DecisionKind, decision_history
from ridgeline.gradebook.flaws import Remedy
from ridgeline.gradebook.grades import Grade, GradeStatus, grades
from ridgeline.gradebook.groups import groups_of
from ridgeline.gradebook.marking.log import RubricChoice
from ridgeline.gradebook.marking.marks import Mark, Marks
from ridgeline.gradebook.people.finder import Finder
from ridgeline.gradebook.sets import GradedSet, graded_set
from ridgeline.gradebook.store import Gradebook
from ridgeline.sheets.cells import folded, read_number
from ridgeline.sheets.roster import header_likeness, people
from ridgeline.sheets.table import Row, Table, naming, read_table
from ridgeline.workflows.transactions import changing


@dataclass
class Imported:
    saved: int = 0
    unchanged: int = 0
    skipped: dict[str, None] = field(default_factory=dict)  # students who handed nothing in
    old: list[tuple[str, str]] = field(default_factory=list)  # student and question: not applied
    lone_comments: list[str] = field(default_factory=list)  # the places of those with no points
    unmarked: Counter[str] = field(default_factory=Counter)  # afterwards, by question


def import_marks(course: Course, set_name: str, path: Path, marker: str) -> Imported:
    """Save every mark in the file, or none. An empty cell changes nothing."""
    with changing(course, "import-marks", set_name) as book:
        everyone, done = grades(book, set_name), Imported()
        by_id, new = {each.student.id: each for each in everyone}, {}
        table, cells, done.lone_comments = _read_marks(path, Finder(book, set_name), by_id)
        keep_out_of_git(course, path)
        graded = graded_set(book, set_name)
        marks = Marks(book, graded, groups_of(book, set_name))
        decided = _decided_points(book, graded)
        for (student, name), (row, given) in cells.items():
            grade = by_id[student]
            question = grade.questions[name]
            mark, by_staff = question.mark, decided[student, name] | decided[EVERYONE, name]
            old_comments = ("", mark.comment, mark.choice.comment) if mark else ("",)
            if grade.submission is None:
                done.skipped[grade.student.key] = None
            elif question.points == given.extra and given.comment in old_comments:
                done.unchanged += 1
            elif _may_be_old(table, row, given, grade, name, marks, by_staff):
                done.old.append((grade.student.key, name))
            elif mark and _only_comments(given, mark):  # its ticks stay
                new[student, name] = replace(mark.choice, comment=given.comment)
            else:
                new[student, name] = given
        give_marks(book, set_name, everyone, new, marker)
        done.saved = len(new)
        for each in grades(book, set_name):
            if each.status is GradeStatus.GRADED and not each.final:
                done.unmarked.update(each.unmarked.keys())
    return done


def _decided_points(book: Gradebook, graded: GradedSet) -> defaultdict[tuple[int, str], set[float]]:
    """By student and question, what an override or the class's full credit has ever given."""
    most = {each.name: each.points for each in graded.questions}
    found = defaultdict(set)
    for each in decision_history(book, graded.name):
        if each.kind is DecisionKind.OVERRIDE and each.value is not None:
            found[each.student, each.question].add(float(each.value))
        elif each.student == EVERYONE and each.value == Remedy.CREDIT and each.question in most:
            found[EVERYONE, each.question].add(most[each.question])
    return found


def _only_comments(given: RubricChoice, mark: Mark | None) -> bool:
    return bool(mark and given.comment and given.extra == mark.points)


def _may_be_old(
    table: Table,
    row: Row,
    given: RubricChoice,
    grade: Grade,
    name: str,
    marks: Marks,
    decided: set[float],
) -> bool:
    """Whether the cell may be for an answer that was replaced, or be one that we wrote."""
    assert grade.submission is not None
    student, answer, points = grade.student.id, grade.questions[name].answer, given.extra
    earlier = [each.answers.get(name) for each in marks.works_of(student)]
    earlier = [each for each in earlier if each != answer]
    if grade.best_of and points in _marks_on_other_answers(grade, name, marks):
        return True  # marking one attempt may have brought another to the fore
    saved = datetime.fromtimestamp(table.path.stat().st_mtime, UTC)
    if earlier and saved < datetime.fromisoformat(grade.submission.at):
        return True
    if table.column("total") is None or table.column("status") is None:
        return False
    # It is a copy of grades.csv, and any cell that was not typed in holds what the grade then was.
    shown: set[float | None] = set()
    if not _only_comments(given, grade.questions[name].mark):
        shown |= decided | {e.points for e in marks.history(student) if e.question == name}
    elif given.comment in marks.comments(student, name):
        return True
    else:  # we write no comments there, so a new one was typed
        shown |= _marks_on_other_answers(grade, name, marks)
    shown |= {0.0 for each in earlier if each and each.blank}
    other_work = any(
        (cell := row[table.column(folded(other))]) and read_number(cell) != round(q.points or 0, 6)
        for other, q in grade.questions.items()
        if not q.written
    )
    return points in shown or (bool(earlier) and other_work)


def _marks_on_other_answers(grade: Grade, name: str, marks: Marks) -> set[float]:
    groups = {marks.answer_group(each, name) for each in marks.works_of(grade.student.id)}
    others = groups - {grade.questions[name].answer_group}
    return {mark.points for group in others if (mark := marks.mark(name, group))}


def _read_marks(
    path: Path, finder: Finder, everyone: dict[int, Grade]
) -> tuple[Table, dict[tuple[int, str], tuple[Row, RubricChoice]], list[str]]:
    """Also gives the places of the comments that have no points."""
    questions = {
        folded(name): name
        for each in list(everyone.values())[:1]
        for name, question in each.questions.items()
        if question.written
    }
    if not questions:
        raise UserError("This set has no written questions, or ridgeline.toml switches them off.")
    wanted = (
        "Its header needs the columns student, question and points, or else student and any of: "
        f"{', '.join(questions.values())}."
    )
    table = read_table(path, header_likeness, wanted)
    rows = people(table)
    entries = {row.start: entry for row, entry in rows}
    marks: dict[tuple[int, str], tuple[Row, RubricChoice]] = {}
    lone_comments = []
    for row, typed, text, comment in _cells(table, [row for row, _ in rows], questions, wanted):
        if not text:
            lone_comments += [f"{table.where(row)}: {typed}"] if comment else []
            continue
        if not (name := questions.get(folded(typed))):
            raise UserError(
                f"{table.where(row)}: there is no written question {typed!r}. "
                f"Choose one of: {', '.join(questions.values())}. No mark was saved."
            )
        with naming(table.where(row)):
            grade = everyone[finder.find(entries[row.start])]
        question, points = grade.questions[name], read_number(text)
        if points is None or not 0 <= points <= question.max_points:
            raise UserError(
                f"{table.where(row)}: {name} cannot have {text!r} points. Give a number from 0 to "
                f"{question.max_points:g}, or leave the cell empty. No mark was saved."
            )
        mark = RubricChoice(extra=points, comment=comment)
        first_row, first = marks.setdefault((grade.student.id, name), (row, mark))
        if first != mark:
            raise UserError(
                f"{table.where(row)} marks {name} for {grade.student.key} differently from "
                f"line {first_row.line}. Keep one of the two. No mark was saved."
            )
    return table, marks, lone_comments


def _cells(
    table: Table, rows: list[Row], questions: dict[str, str], wanted: str
) -> Iterator[tuple[Row, str, str, str]]:
    """Row, question, points and comment, as typed, for each cell that is meant for a mark."""
    which, points = table.column("question"), table.column("points", "mark", "score")
    if which is not None and points is not None:
        comment = table.column("comment", "comments", "feedback")
        yield from ((row, row[which], row[points], row[comment]) for row in rows)
        return
    columns = [(index, key) for index, key in enumerate(table.headings) if key in questions]
    if not columns:
        raise UserError(f"{table.path} has no column of marks. {wanted}")
    for index, key in columns:
        comment = table.column(f"{key}comment")
        yield from ((row, questions[key], row[index], row[comment]) for row in rows)
