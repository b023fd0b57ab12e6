"""`upgrade`, on a course as version 0.1.0 made it."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ridgeline.common.shipping import ENGINE
from ridgeline.course.create import create_course, starter_files
from ridgeline.course.upgrade import merge_lines
from support import ridgeline, run_here


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(ENGINE / "course/starter-0.1.0.zip", tmp_path)
    (tmp_path / "ridgeline.toml").write_text("format = 1\n")
    return tmp_path


def files(root):
    paths = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def change(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))


def test_an_unedited_course_becomes_the_starter_but_only_when_asked(old):
    for path in old.glob("reference/*/*.py"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))  # as git on Windows may
    before = files(old)
    assert "+*Time:*" in run_here(old, "upgrade", "--diff") and files(old) == before
    assert "edited are kept" not in run_here(old, "upgrade", "--apply")
    after = {path: data.replace(b"\r\n", b"\n") for path, data in files(old).items()}
    del after["ridgeline.toml"], after["autograder/starter.zip"]
    assert after == starter_files()
    assert "nothing to change" in run_here(old, "upgrade")


def test_edits_are_merged_or_set_aside_and_removed_sets_stay_removed(old):
    change(old / "assignments/ridge/set.toml", "format = 1", "# Week 5\nformat = 1")
    change(old / "assignments/ridge/lesson.md", "When predictors overlap", "In our course")
    change(old / "reference/ridge/solution.py", "import numpy", "# Ours.\nimport numpy")
    for part in "assignments/pls", "reference/pls":
        shutil.rmtree(old / part)
    before = files(old)
    run_here(old, "upgrade", "--apply")
    after, starter = files(old), starter_files()
    assert (
        after["assignments/ridge/set.toml"] == b"# Week 5\n" + starter["assignments/ridge/set.toml"]
    )
    assert after["assignments/ridge/lesson.md"] == starter["assignments/ridge/lesson.md"]
    for path in "assignments/ridge/set.toml", "assignments/ridge/lesson.md":
        assert after[f"before-upgrade/{path}"] == before[path]
    assert b"# Ours." in after["reference/ridge/solution.py"]
    assert not (old / "assignments/pls").exists()


def test_a_set_that_students_have_waits_until_it_is_named(old):
    record = '{"number": 1, "day": "2031-02-01", "digest": "", "questions": {}}'
    (old / "autograder/releases").mkdir()
    (old / "autograder/releases/lasso.json").write_text(f'{{"format": 1, "releases": [{record}]}}')
    lesson = "assignments/lasso/lesson.md"
    before = files(old)[lesson]
    assert "students have them: lasso" in run_here(old, "upgrade", "--apply")
    assert files(old)[lesson] == before
    run_here(old, "upgrade", "lasso", "--apply")
    assert files(old)[lesson] == starter_files()[lesson]


def test_a_new_course_has_nothing_to_take(tmp_path):
    root = create_course(tmp_path / "course", ["ridge"]).root
    change(root / "assignments/ridge/lesson.md", "Ridge", "Our ridge")
    assert "nothing to change" in run_here(root, "upgrade")
    assert ridgeline("--version").stdout.startswith("ridgeline 0.")


@given(st.integers(0, 9), st.integers(0, 9))
def test_two_changes_merge_unless_they_touch(first, second):
    def text(**changed):
        return "".join(f"{changed.get(f'n{n}', n)}\n" for n in range(10)).encode()

    one, other = {f"n{first}": "one"}, {f"n{second}": "other\nmore"}
    merged = merge_lines(text(), text(**one), text(**other))
    assert merged == (text(**one, **other) if abs(first - second) > 1 else None)
