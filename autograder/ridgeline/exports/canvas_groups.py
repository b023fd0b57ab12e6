"""Finds who shares one submission on Canvas, and so one feedback file and perhaps one grade."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from ridgeline.gradebook.grades import Grade
from ridgeline.gradebook.people.canvas import is_named_after
from ridgeline.intake.canvas_names import Reading, readings
from ridgeline.platforms import Platform


@dataclass(frozen=True)
class Sharing:
    file: Reading
    members: list[Grade]  # those whom Ridgeline knows of
    as_one: bool  # the download lists one member, under the group's name


def sharings(everyone: Mapping[int, Grade]) -> dict[int, Sharing]:
    """By student, for work that came from Canvas. A group's members have one attachment id."""
    found = {}
    members: defaultdict[object, list[Grade]] = defaultdict(list)
    for student, grade in everyone.items():
        work = grade.submission
        if not work or work.origin.platform is not Platform.CANVAS or not work.origin.names:
            continue
        sender, possible = everyone[work.student].student, readings(work.origin.names[0])
        if possible:
            file = next((r for r in possible if r.user == sender.ids.get("canvas")), possible[0])
            sharers = members[file.attachment or work.id]
            sharers.append(grade)
            as_one = bool(sender.name) and not is_named_after(file.name, sender.name)
            found[student] = Sharing(file, sharers, as_one and not file.quiz)
    return found


def is_personal(grade: Grade) -> bool:
    """Whether the grade rests on something that may hold for this student alone."""
    overridden = grade.override or any(each.override for each in grade.questions.values())
    return bool(overridden or grade.late.slip_days)
