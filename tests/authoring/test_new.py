import pytest

from new_sets import ANSWERS, SUITE, edit, new_set
from ridgeline.checker.exam.file import dump_exam, load_exam
from ridgeline.common.errors import UserError
from ridgeline.course.create import create_course
from ridgeline.course.new_set import create_set
from ridgeline.freeze.build import freeze


@pytest.mark.parametrize("name", ["", "Logit", "week-8", "8th", "../up", "class", "_inputs", "a\n"])
def test_a_name_that_cannot_be_imported_is_refused(name, tmp_path):
    course = create_course(tmp_path, only=[])
    with pytest.raises(UserError, match="as in logistic_regression"):
        create_set(course, name)
    assert not course.sets()


def test_nothing_is_overwritten_or_half_made(tmp_path):
    course = create_course(tmp_path, only=[])
    draft = tmp_path / "autograder" / "suites" / "demo.py"
    draft.write_text("my draft")
    with pytest.raises(UserError, match=r"demo\.py already exists"):
        create_set(course, "demo")
    assert draft.read_text() == "my draft"
    assert not (tmp_path / "reference" / "demo").exists()


def test_a_new_set_comes_last_under_a_readable_title(tmp_path):
    course = new_set(tmp_path).course
    create_set(course, "another_one")
    assert [each.settings.title for each in course.sets()] == ["Demo", "Another one"]


def test_numpy_numbers_serve_as_points_and_seconds(tmp_path):
    demo = new_set(tmp_path)
    edit(demo, SUITE, "points=2", "points=np.int64(2), seconds=np.float32(3), draws=4")
    edit(demo, ANSWERS, "from ridgeline", "import numpy as np\nfrom ridgeline")
    edit(demo, ANSWERS, ": 2}", ": np.int64(2)}")
    exam = load_exam(dump_exam(freeze(demo)))
    assert [each.seconds for each in exam.functions.values()] == [3]
    assert [each.points for each in exam.written.values()] == [2]
