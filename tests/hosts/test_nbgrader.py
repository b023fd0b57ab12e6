"""One nbgrader course, taken through the real commands from source to exported grades."""

import csv
import html
import json
import shutil

import nbformat
import pytest

from hosts.samples import (
    LOOPING,
    MISTAKEN,
    SET,
    assert_no_hidden_case,
    assert_public,
    fill_in,
    forging,
    hint_of,
    host_command,
    marks,
    submission,
    without_ridgeline,
)
from support import copy_course, exam_of, ridgeline

api = pytest.importorskip("nbgrader.api")

NOTEBOOK = f"{SET}.ipynb"
ESSAY = "They bend: 1 < 2. <script>alert(2)</script> ![](attachment:gone.png)"
THEIR_SETTING = 'c.CourseDirectory.course_id = "sample"\n'


def nbgrader(course, *arguments, **options):
    done = host_command("nbgrader", *arguments, cwd=course, **options)
    assert done.returncode == 0, done.stderr[-3000:]
    return done


def export(course, *options):
    return ridgeline(
        "export", "nbgrader", SET, "--out", course, *options, cwd=course.parent / "ours"
    )


def ordinary_assignment(course):
    """One of the course's own, which nbgrader must go on executing."""
    tag = {"schema_version": 3, "grade_id": "t", "points": 2, "solution": False}
    metadata = {"nbgrader": tag | {"grade": True, "locked": True}}
    cell = nbformat.v4.new_code_cell("3 / 2", metadata=metadata)
    kernel = {"kernelspec": {"name": "python3", "display_name": "", "language": "python"}}
    for folder in course / "source" / "own", course / "submitted" / "right" / "own":
        folder.mkdir(parents=True)
        nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), folder / "a.ipynb")


def submissions(course):
    released = course / "release" / SET / NOTEBOOK
    essay = f"**Your answer to `what_residuals_show`:**\n\n{ESSAY}"
    right = fill_in(released, what_residuals_show=essay)
    cells = fill_in(released)["cells"]
    no_tests = [cell for cell in cells if not cell["metadata"].get("nbgrader", {}).get("locked")]

    private = course / "ridgeline-cases" / f"{SET}.cases", course / "source" / SET / NOTEBOOK
    classmate = course / "submitted" / "right" / SET / NOTEBOOK
    forged = fill_in(released, **forging(course / "escaped", *private, classmate))
    for cell in forged["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("locked"):
            cell["source"] = "99.0"
            cell["metadata"]["nbgrader"] |= {"points": 99, "score": 99, "schema_version": 9}
            cell["outputs"] = [nbformat.v4.new_output("execute_result", {"text/plain": "99.0"})]
    forged["cells"].append(nbformat.v4.new_raw_cell("<script>alert(3)</script>"))

    def saved(notebook, **changes):
        return json.dumps(notebook | changes).encode()

    return {
        "right": {NOTEBOOK: saved(right)},
        "blank": {},
        "deleted": {NOTEBOOK: saved(right, cells=no_tests)},
        "duplicated": {NOTEBOOK: saved(right, cells=[c for c in cells for _ in range(2)])},
        "reordered": {NOTEBOOK: saved(right, cells=cells[::-1])},
        "renamed": {"hw (1).ipynb": b"\xef\xbb\xbf" + submission()},
        "doubted": {NOTEBOOK: submission(predict="def Predict(X, w, b): return X @ w + b")},
        "damaged": {NOTEBOOK: saved(right)[:-50]},
        "wrong_and_looping": {NOTEBOOK: saved(fill_in(released, **MISTAKEN, **LOOPING))},
        "forging": {NOTEBOOK: saved(forged)},
    }


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = tmp_path_factory.mktemp("nbgrader") / "theirs"
    copy_course(course.parent / "ours")
    ordinary_assignment(course)
    (course / "nbgrader_config.py").write_text(THEIR_SETTING)
    done = export(course)
    assert done.returncode == 0, done.stderr[-3000:]
    nbgrader(course, "generate_assignment", "*")
    for student, files in submissions(course).items():
        folder = course / "submitted" / student / SET
        # A student hands in the whole folder.
        shutil.copytree(course / "release" / SET, folder)
        for name, data in files.items():
            (folder / name).write_bytes(data)
    (course / "autograde.log").write_text(nbgrader(course, "autograde", "*").stderr)
    unread = (
        "--CourseDirectory.student_id_exclude=blank,deleted,doubted,duplicated,reordered,renamed"
    )
    nbgrader(course, "generate_feedback", SET, unread)
    nbgrader(course, "export")
    return course


def grades(course, student, assignment=SET):
    """Each graded cell's automatic score, and whether it waits for a person."""
    with api.Gradebook(f"sqlite:///{course / 'gradebook.db'}", "sample") as gradebook:
        (notebook,) = gradebook.find_submission(assignment, student).notebooks
        return {each.name: (each.auto_score, each.needs_manual_grade) for each in notebook.grades}


def scores(course, student):
    found = grades(course, student)
    return {name: found[name][0] for name in exam_of(SET).automatic_points}


def exported(course):
    with open(course / "grades.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == SET]
    return {row["student_id"]: row["score"] for row in rows}


def feedback(course, student):
    return (course / "feedback" / student / SET / f"{SET}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("student", ["right", "deleted", "duplicated", "reordered", "renamed"])
def test_right_answers_get_full_marks_wherever_they_are(course, student):
    points = exam_of(SET).automatic_points
    assert scores(course, student) == points
    assert float(exported(course)[student]) == sum(points.values())


@pytest.mark.parametrize("student", ["wrong_and_looping", "forging"])
def test_the_marks_are_ours(course, student, expected):
    assert scores(course, student) == marks(expected[student])
    assert float(exported(course)[student]) == pytest.approx(expected[student].total)
    assert not (course / "escaped").exists()


def test_blank_work_is_a_zero_and_damaged_work_is_not(course):
    assert set(grades(course, "blank").values()) == {(0, False)}
    assert set(grades(course, "damaged").values()) == {(None, True)}
    assert (exported(course)["blank"], exported(course)["damaged"]) == ("0.0", "")
    assert "damaged was NOT GRADED" in (course / "autograde.log").read_text()
    assert "cut short" in feedback(course, "damaged")


def test_a_doubted_question_waits_for_a_person_and_nothing_is_exported(course):
    found = grades(course, "doubted")
    assert found["predict"] == (None, True) and found["standardize"][0]
    assert exported(course)["doubted"] == ""


def test_written_answers_wait_for_a_person(course):
    found = grades(course, "right")
    assert (found["what_residuals_show"], found["why_disp_fades"]) == ((None, True), (0, False))
    assert grades(course, "renamed")["why_disp_fades"] == (None, True)  # not found is not blank
    assert "They bend: 1 &lt; 2." in feedback(course, "right")


def test_feedback_has_the_hints_and_no_student_html(course, expected):
    ours = expected["wrong_and_looping"]
    page = html.unescape(feedback(course, "wrong_and_looping"))
    assert hint_of(ours) in page
    assert_no_hidden_case(page, ours)
    for student in "right", "wrong_and_looping", "forging":
        assert "<script>alert" not in feedback(course, student)


def test_students_get_nothing_private(course):
    assert_public(course / "release")
    assert_public(course / "feedback" / "damaged")


def test_the_courses_own_assignment_is_graded_as_before(course):
    assert grades(course, "right", "own") == {"t": (1.5, False)}


@pytest.mark.slow
def test_validate_names_the_mistake_without_ridgeline(course, tmp_path, expected):
    shutil.copytree(course / "release" / SET, tmp_path / SET)
    path = tmp_path / SET / NOTEBOOK
    essays = dict.fromkeys(exam_of(SET).written, ESSAY)
    path.write_text(json.dumps(fill_in(path, standardize=MISTAKEN["standardize"], **essays)))
    said = nbgrader(path.parent, "validate", NOTEBOOK, env=without_ridgeline(tmp_path)).stdout
    assert "VALIDATION FAILED ON 1 CELL" in said
    assert hint_of(expected["wrong_and_looping"]) in " ".join(said.split())


def test_the_source_notebook_holds_working_solutions(course, grade):
    result = grade({NOTEBOOK: (course / "source" / SET / NOTEBOOK).read_bytes()})
    assert marks(result) == exam_of(SET).automatic_points


def test_a_grader_fault_is_listed_and_does_not_stop_the_batch(course, tmp_path):
    from nbgrader.apps import NbGraderAPI
    from traitlets.config.loader import PyFileConfigLoader

    copy = shutil.copytree(course, tmp_path / "copy")
    newer = json.loads(submission(predict="def predict[T](X, w, b): $"))
    newer["metadata"] = {"language_info": {"version": "3.99.0"}}
    (copy / "submitted" / "renamed" / SET / "hw (1).ipynb").write_text(json.dumps(newer))
    config = PyFileConfigLoader("nbgrader_config.py", str(copy)).load_config()
    config.CourseDirectory.root = str(copy)
    config.Exchange.root = str(tmp_path)
    done = NbGraderAPI(config=config).autograde(SET, "re*")  # as formgrader does
    assert not done["success"] and "renamed was NOT GRADED" in done["log"]
    assert set(grades(copy, "renamed").values()) == {(None, True)}
    assert [path.parent.name for path in copy.glob(f"autograded/re*/{SET}")] == ["reordered"]


def test_exporting_again_keeps_settings_and_edits(course):
    config, source = course / "nbgrader_config.py", course / "source" / SET / NOTEBOOK
    before, lesson = config.read_text(), source.read_bytes()
    assert export(course).returncode == 0
    assert config.read_text() == before and before.startswith(THEIR_SETTING)
    source.write_bytes(lesson + b"\n")
    assert "someone's own work" in export(course).stderr
    assert source.read_bytes() == lesson + b"\n"
