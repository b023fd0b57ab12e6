"""`guide`: writes the course guide, with the students' pages apart from the staff's."""

from pathlib import Path

from ridgeline.checker.exam.results import Status
from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.course.git import keep_out_of_git
from ridgeline.course.paths import Course
from ridgeline.freeze.load import freeze_sets, load_exam
from ridgeline.gradebook.grades import graded_submissions
from ridgeline.gradebook.runs import load_question_results
from ridgeline.gradebook.sets import graded_sets
from ridgeline.gradebook.store import Gradebook, gradebook_path
from ridgeline.guide.lesson import read_keys, read_lesson
from ridgeline.guide.pages import MARK, staff_pages, student_pages
from ridgeline.reports.class_statistics import Paper
from ridgeline.workflows.transactions import viewing


def write_guide(course: Course, out: Path) -> tuple[Path, Path]:
    """Gives the students' folder and the staff's. Every page is made before any is written."""
    sets, students, staff = course.sets(), out / "students", out / "staff"
    if not sets:
        raise UserError("This course has no sets. Make one with `ridgeline new SET`.")
    for folder in out, students, staff:
        if folder.is_file():
            raise UserError(f"{folder} is a file. Give --out another folder.")
    freeze_sets(sets)
    exams = {each: load_exam(each) for each in sets}
    lessons = [read_lesson(each, exam) for each, exam in exams.items()]
    keys = {each.name: read_keys(each, exam) for each, exam in exams.items()}
    notation = course.notation.read_text("utf-8-sig") if course.notation.is_file() else ""
    pages = {students / name: page for name, page in student_pages(lessons, notation).items()}
    pages |= {staff / n: page for n, page in staff_pages(lessons, keys, _papers(course)).items()}

    present = [*students.glob("*.html"), *staff.glob("*.html")]
    ours = {path for path in present if MARK.encode() in path.read_bytes()}
    for path in sorted((pages.keys() & present) - ours):
        raise UserError(f"The guide would replace {path}. Move that file, or choose another --out.")
    keep_out_of_git(course, staff)
    for path in ours - pages.keys():  # of a set that has left the course
        path.unlink()
    for path, page in pages.items():
        write_whole(path, page.encode())
    return students, staff


def _papers(course: Course) -> dict[str, list[Paper]]:
    if not gradebook_path(course).exists():
        return {}
    with viewing(course) as book:
        return {name: found for name in graded_sets(book) if (found := _scored(book, name))}


def _scored(book: Gradebook, set_name: str) -> list[Paper]:
    """With no names, since the notes only count. A group's submission counts once."""
    runs = {each.id: each.run for each in graded_submissions(book, set_name).values()}
    results = load_question_results(book, runs.values())
    return [("", result) for result in results if result.status is Status.GRADED]
