"""The text of grades.csv and results.jsonl."""

import csv
import io
import json
from dataclasses import asdict
from typing import Any

from ridgeline.checker.exam.results import Outcome
from ridgeline.gradebook.grades import Grade, GradeStatus, QuestionGrade
from ridgeline.sheets.cells import safe_cell, show_number

Rows = list[tuple[str, Grade]]  # each student's label, and grade


def _number(value: float | None) -> str:
    return "" if value is None else show_number(value, digits=6)


def grades_csv(rows: Rows) -> str:
    names = list(dict.fromkeys(name for _, each in rows for name in each.questions))
    penalized = any(each.penalty for _, each in rows)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", *names, *["late_penalty"] * penalized, "total", "status"])
    for label, each in rows:
        points = {name: q.points for name, q in each.questions.items() if each.total is not None}
        numbers = [*map(points.get, names), *[each.penalty] * penalized, each.total]
        writer.writerow([safe_cell(label), *map(_number, numbers), _status(each)])
    return text.getvalue()


def result_line(label: str, grade: Grade) -> str:
    questions = {
        name: _question(each)
        for name, each in grade.questions.items()
        if each.score or each.mark or each.override or each.credited
    }
    line = {"student": label, "status": _status(grade), "total": grade.total}
    evidence = " ".join(each.evidence for each in grade.doubts) or None
    reason = evidence if grade.status is GradeStatus.GRADED else grade.reason
    return json.dumps(line | {"questions": questions, "reason": reason}) + "\n"


def _status(grade: Grade) -> str:
    return "held" if grade.doubts else grade.status


def _question(each: QuestionGrade) -> dict[str, Any]:
    score = each.score
    by_person = Outcome.PASSED if each.points == each.max_points else Outcome.WRONG
    return {
        "points": each.points,
        "max_points": each.max_points,
        "outcome": score.outcome if score else by_person,
        "mistake": score and score.mistake,
        "mistakes": list(score.mistakes or filter(None, [score.mistake])) if score else [],
        "line": asdict(score.line) if score and score.line else None,
    }
