"""What the marking commands say."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ridgeline.common.text import counted
from ridgeline.gradebook.marking.log import Edit, RubricItem
from ridgeline.marking.share_and_merge import Conflict, Merged
from ridgeline.reports.sentences import listed


def progress_lines(left: Mapping[str, Counter[str]]) -> Iterator[str]:
    for name, held in left.items():
        out = ", ".join(f"{held[each]} with {each}" for each in sorted(held) if each)
        state = f"{counted(held.total(), 'answer')} to mark" if held else "all marked"
        yield f"{name}: {state}{f' ({out})' if out else ''}."


def merged_lines(
    merged: Sequence[Merged], conflicts: Sequence[Conflict], name: str
) -> Iterator[str]:
    for each in merged:
        news = f"took in {counted(each.answers, 'answer')}"
        yield f"{each.path}: {news if each.answers or each.rubric else 'nothing new'}."
        yield from (f"  Rubric of {edit.question}, {_version(edit)}" for edit in each.rubric)
        if each.gone:
            gone = counted(each.gone, "answer")
            yield f"  Kept but not counted, as no student's answer is now the same: {gone}."
        if each.rubric_sent:
            yield f"  The file now has the class's rubric: {counted(each.rubric_sent, 'change')}."
        elif each.rubric_sent is None:
            yield "  The file cannot be written, so it keeps the rubric that it had."
    if any(each.rubric for each in merged):
        yield f"For shares that are still out, run `ridgeline share-marking {name} --rubric`."
    yield from listed(
        f"Conflicts to settle in `ridgeline mark {name}`", [*map(_conflict, conflicts)]
    )


def _conflict(conflict: Conflict) -> str:
    place = f"answer {conflict.answer}" if conflict.answer else "rubric"
    versions = " | ".join(_version(*each) for each in conflict.versions)
    held = f", which holds {counted(conflict.held, 'answer')}" if conflict.held else ""
    return f"{conflict.question}, {place}: {versions}{held}"


def _version(edit: Edit, points: float | None = None) -> str:
    value, marker = edit.value, edit.marker or "the set"
    if isinstance(value, RubricItem):
        return f"{marker}: {'removed ' * value.removed}{value.points:+g} {value.comment!r}"
    said = f" {value.comment!r}" if value.comment else ""
    return f"{marker}: {'no points yet' if points is None else f'{points:g}'}{said}"
