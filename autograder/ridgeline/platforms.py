"""What Ridgeline knows of each place that a download can come from."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Facts:
    title: str
    account: str = ""  # the kind of id that it assigns itself, which nobody can mistype
    knows_time: bool = False  # so work with no readable time may still be late
    download_has_groups: bool = False
    has_worksheet: bool = False  # its sheet is for one set, and gives the groups and the times
    excusal: str = ""  # what its sheet takes for an excused student
    sheet_from: str = ""  # where its menus offer the grade sheet
    grades_to: str = ""
    feedback_to: str = ""  # empty if it takes no zip of feedback


class Platform(StrEnum):
    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"
    GRADESCOPE = "gradescope"
    NBGRADER = "nbgrader"
    PLAIN = "plain"  # files named after their students, or a CSV of one's own

    @property
    def facts(self) -> Facts:
        return _FACTS[self]


_FACTS = {
    Platform.CANVAS: Facts(
        "Canvas",
        account="canvas",
        excusal="EX",
        sheet_from="Grades > Export",
        grades_to="Grades > Import",
        feedback_to="the assignment's Re-Upload Submissions",
    ),
    Platform.MOODLE: Facts(
        "Moodle",
        account="moodle",
        knows_time=True,
        has_worksheet=True,
        sheet_from="the assignment's Download grading worksheet",
        grades_to="Upload grading worksheet, before the zip",
        feedback_to="Upload multiple feedback files in a zip",
    ),
    Platform.BLACKBOARD: Facts(
        "Blackboard",
        sheet_from="Grade Center > Work Offline > Download",
        grades_to="Work Offline > Upload",
    ),
    Platform.BRIGHTSPACE: Facts(
        "Brightspace",
        account="brightspace",
        knows_time=True,
        sheet_from="Grades > Enter Grades > Export",
        grades_to="Enter Grades > Import, which publishes them",
        feedback_to="the assignment's Add Feedback Files",
    ),
    Platform.GRADESCOPE: Facts("Gradescope", knows_time=True, download_has_groups=True),
    Platform.NBGRADER: Facts("nbgrader"),
    Platform.PLAIN: Facts("plain files"),
}
