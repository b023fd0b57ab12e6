import pytest

from new_sets import new_set
from ridgeline.checker.errors import UserError
from ridgeline.scaffold import create_set
from ridgeline.starter import create_course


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
