"""A course whose one set is what `ridgeline new` makes, to edit as an author would."""

from ridgeline.course.create import create_course
from ridgeline.course.new_set import create_set

SOLUTION = "reference/demo/solution.py"
MISTAKES = "reference/demo/mistakes.py"
ANSWERS = "reference/demo/answers.py"
SUITE = "autograder/suites/demo.py"
LESSON = "assignments/demo/lesson.md"


def new_set(folder):
    course = create_course(folder, only=[])
    course.seed_file.write_text("a seed for the tests\n", encoding="utf-8")
    create_set(course, "demo")
    return course.problem_set("demo")


def edit(problem_set, name, old, new):
    """Replace the first `old` in one of the course's files. With no `old`, append."""
    path = problem_set.course.root / name
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    assert old in text
    path.write_text(text.replace(old, new, 1) if old else text + new, encoding="utf-8")
