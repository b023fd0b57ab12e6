"""`new`."""

from pathlib import Path

from ridgeline.cli.app import CourseOption, SetArgument, app


@app.command()
def new(name: SetArgument, course: CourseOption = Path()) -> None:
    """Start a problem set, with one working question of each kind to replace."""
    from ridgeline.course.new_set import create_set
    from ridgeline.course.paths import Course

    found = Course.find(course)
    paths = create_set(found, name)
    print(f"Made the set {name}:")
    for path in paths:
        print(f"  {path.relative_to(found.root)}")
    print("A function takes three edits, in the first three: its solution, question, placeholder.")
    print(f"Next: ridgeline audit {name}")
