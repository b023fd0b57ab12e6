"""`feedback`: writes a set's graded folders again, or a new one for the whole class."""

from pathlib import Path

from ridgeline.course.paths import Course
from ridgeline.gradebook.folders import folders_of, forget_sources
from ridgeline.gradebook.grades import grades
from ridgeline.reports.folder import assign_folder, prepare_folder
from ridgeline.workflows.transactions import changing


def feedback(course: Course, set_name: str, out: Path | None) -> list[Path]:
    with changing(course, "feedback", set_name) as book:
        everyone = grades(book, set_name)
        if out:
            prepare_folder(out)
            people = [each for each in everyone if not each.student.is_group]
            listed = [each.student for each in people if each.submission or each.final]
            assign_folder(book, set_name, out, [(s.key, s.id) for s in listed])
        for folder in (folders := folders_of(book, set_name)):
            forget_sources(book, folder)
    return folders
