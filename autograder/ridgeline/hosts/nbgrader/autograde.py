"""Takes Ridgeline's assignments over from `nbgrader autograde`, and leaves it all the others.

It is an exporter, where a preprocessor might be expected, because nbgrader hands a preprocessor
only those notebooks that it could parse.
"""

import glob
import weakref
from collections.abc import Collection
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode, v4
from nbgrader.api import Gradebook
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import AssignLatePenalties, CheckCellMetadata, SaveAutoGrades

from ridgeline.batch.grader import Grader
from ridgeline.checker.exam.doubts import at_stake, holding
from ridgeline.checker.exam.file import load_exam
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Result, Status
from ridgeline.common.errors import GraderFault, UserError
from ridgeline.hosts.folder import grade_folder, remarks
from ridgeline.hosts.nbgrader.cells import graded_notebook
from ridgeline.hosts.nbgrader.settings import Ridgeline, cases_file
from ridgeline.sandbox.choose import NoConfinement, choose_launcher

_DEFAULT_EXCHANGE = "/usr/local/share/nbgrader/exchange"


class Exporter(NotebookExporter):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        autograde: Any = self.parent
        self._course = autograde.coursedir
        self._graders: dict[str, Grader] = {}
        settings = Ridgeline(parent=self)
        for name in settings.sets:
            if fnmatchcase(name, self._course.assignment_id):
                self._graders[name] = self._grader(name, name not in settings.unconfined)
                # nbgrader would pass over `hw (1).ipynb` or a script. The folder is what is graded.
                submitted = self._course.submitted_directory
                for folder in glob.glob(self._folder(submitted, self._course.student_id, name)):
                    autograde.assignments[folder] = [str(Path(folder, f"{name}.ipynb"))]

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        about = resources["nbgrader"]
        name, student = about["assignment"], about["student"]
        if name not in self._graders:
            return super().from_filename(filename, resources, **options)
        path = Path(filename)
        resources["output_extension"] = ".ipynb"
        if path.parent == Path(self._folder(self._course.autograded_directory, student, name)):
            # This is nbgrader's second pass, in which it would execute what the first one wrote.
            return path.read_text(encoding="utf-8"), resources
        return nbformat.writes(self._grade(self._graders[name], path.parent, resources)), resources

    def _folder(self, step: str, student: str, name: str) -> str:
        return str(self._course.format_path(step, student, name))

    def _grader(self, name: str, sandbox: bool) -> Grader:
        course = self._course
        root = Path(course.root)
        cases = cases_file(root, name)
        steps = ("source", "submitted", "autograded", "feedback", "solution")
        private = [root / getattr(course, f"{step}_directory") for step in steps]
        private.append(Path(self.config.Exchange.get("root", _DEFAULT_EXCHANGE)))
        try:
            exam = load_exam(cases.read_bytes(), str(cases))
            grader = Grader(exam, choose_launcher(exam, [root, cases, *private], sandbox=sandbox))
        except (UserError, OSError) as error:
            refused = isinstance(error, NoConfinement)
            remedy = "That option belongs to" if refused else "Restore it with"
            self.log.error("%s\n%s `ridgeline export nbgrader %s`.", error, remedy, name)
            raise NbGraderException(str(error)) from error
        weakref.finalize(self, grader.close)
        return grader

    def _grade(self, grader: Grader, folder: Path, resources: Any) -> NotebookNode:
        exam, student = grader.exam, resources["nbgrader"]["student"]
        with Gradebook(self._course.db_url, self._course.course_id) as gradebook:
            _flag(gradebook, exam, student)  # first, so that it stays flagged if grading fails
            tagged = _released_cells(gradebook, exam)
        result, submitted = grade_folder(grader, folder)
        if result.status is Status.GRADER_FAULT:  # nbgrader lists it, and tries again next time
            raise GraderFault(f"{student} was NOT GRADED. {result.reason}")
        source = Path(self._folder(self._course.source_directory, ".", exam.name))
        lesson = nbformat.read(source / f"{exam.name}.ipynb", 4)
        exam = replace(exam, lesson="\n".join(cell.source for cell in lesson.cells))
        notebook = graded_notebook(exam, result, submitted, tagged, lesson)
        if result.status is Status.UNREADABLE:
            self.log.error("%s was NOT GRADED. %s", student, result.reason)
            return notebook
        for step in (CheckCellMetadata, SaveAutoGrades, AssignLatePenalties):
            step(parent=self).preprocess(notebook, resources)
        if doubted := _doubted(result):
            self.log.warning("%s: %s", student, remarks(result))
            with Gradebook(self._course.db_url, self._course.course_id) as gradebook:
                _flag(gradebook, exam, student, doubted)
        return notebook


def _doubted(result: Result) -> set[str]:
    """The questions to flag: those at stake that lost points, or all if there are none."""
    questions, doubted = result.questions, set[str]()
    lost_points = {name for name, each in questions.items() if each.points != each.max_points}
    for doubt in holding(result):
        doubted |= lost_points.intersection(at_stake(doubt, questions)) or set(questions)
    return doubted


def _flag(gradebook: Gradebook, exam: Exam, student: str, only: Collection[str] = ()) -> None:
    """Take the scores away, and ask for manual grading."""
    for grade in gradebook.find_submission_notebook(exam.name, exam.name, student).grades:
        if not only or grade.name in only:
            grade.auto_score, grade.needs_manual_grade = None, True
    gradebook.db.commit()


def _released_cells(gradebook: Gradebook, exam: Exam) -> dict[str, NotebookNode]:
    released = gradebook.find_notebook(exam.name, exam.name)
    points = {cell.name: cell.max_score for cell in released.grade_cells}
    if points != {name: each.points for name, each in exam.questions.items()}:
        raise UserError(
            f"The questions or points of {exam.name} differ from those in nbgrader's database. "
            f"Export the set again, and run `nbgrader generate_assignment {exam.name} --force`."
        )
    answers = {cell.name for cell in released.solution_cells}
    cells = {}
    for cell in released.source_cells:
        tag = {
            "schema_version": 3,
            "grade_id": cell.name,
            "grade": cell.name in points,
            "solution": cell.name in answers,
            "locked": cell.locked,
            "checksum": cell.checksum,
        } | ({"points": points[cell.name]} if cell.name in points else {})
        make = v4.new_code_cell if cell.cell_type == "code" else v4.new_markdown_cell
        cells[cell.name] = make(cell.source, metadata={"nbgrader": tag})
    return cells
