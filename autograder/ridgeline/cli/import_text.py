"""What `new --from` prints."""

from collections.abc import Iterator

from ridgeline.common.text import counted, printable
from ridgeline.workflows.import_set import Imported


def report(name: str, made: Imported) -> Iterator[str]:
    tested, marked = sum(made.tested.values()), sum(made.marked.values())
    yield f"Made the set {name}, worth {_points(tested + marked)}:"
    yield from (f"  {path}" for path in made.paths)
    yield f"Tests grade {counted(len(made.tested), 'question')}, for {_points(tested)}."
    if made.marked:
        yield f"A marker grades {counted(len(made.marked), 'question')}, for {_points(marked)}."
    if made.left:
        left = _points(sum(each.points for each in made.left))
        yield f"These tests could not be carried, which leaves {left} for the marker:"
    for each in made.left:
        yield printable(f"  Cell {each.cell}, {_points(each.points)}: {each.reason}.")
    yield from ["Also:"] * bool(made.notes)
    yield from (printable(f"  {note}") for note in made.notes)
    yield "The solution passes every test that was carried, and the blank notebook earns nothing."
    yield f"Next: read the lesson, and then ridgeline release {name} --out release"
    yield (
        f"`ridgeline audit {name}` finds wrong answers that these tests let through. It seldom "
        "passes at first, and a failed audit holds back the release: see docs/hosts.md."
    )


def _points(points: float) -> str:
    return counted(round(points, 4), "point")
