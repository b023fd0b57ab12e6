"""`nbgrader export`, with no score where nbgrader would write zero for work never graded."""

from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from ridgeline.hosts.nbgrader.settings import Ridgeline


class CsvExport(CsvExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        super().export(gradebook)
        ungraded = _ungraded(gradebook, Ridgeline(parent=self).sets)
        if not ungraded:
            return
        path = Path(self.to or "grades.csv")
        # nbgrader quotes nothing, so a name may hold commas. These fields keep their places.
        rows = [line.split(",") for line in path.read_text().splitlines()]
        for row in rows:
            if (row[0], row[3]) in ungraded:
                row[-4] = row[-2] = ""  # raw_score and score
                self.log.warning(
                    "%s has no score for %s: it was NOT GRADED, or is held.", row[3], row[0]
                )
        path.write_text("".join(",".join(row) + "\n" for row in rows))


def _ungraded(gradebook: Gradebook, sets: list[str]) -> set[tuple[str, str]]:
    """The submissions with a test cell that neither the grader nor a person has scored."""
    return {
        (assignment.name, submission.student.id)
        for assignment in gradebook.assignments
        if assignment.name in sets
        for submission in assignment.submissions
        if any(
            grade.cell_type == "code" and grade.auto_score is None and grade.manual_score is None
            for notebook in submission.notebooks
            for grade in notebook.grades
        )
    }
