"""Deals unmarked answers out to markers, and merges what they bring back."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.common.files import unused_path, write_whole
from ridgeline.gradebook.marking.log import Edit, RubricItem
from ridgeline.gradebook.marking.shares import hand_out, handed_out
from ridgeline.marking.gradebook_store import GradebookStore
from ridgeline.marking.model import AnswerGroup, MarkingStore
from ridgeline.marking.share_file import SUFFIX, open_share, pack_share


class Merged(NamedTuple):
    """What one share brought that was new."""

    path: Path
    answers: int
    gone: int  # of those, the ones that no student's answer matches any more
    rubric: list[Edit]


class Conflict(NamedTuple):
    question: str
    answer: int | None  # its number on the page; None for the rubric
    versions: list[tuple[Edit, float | None]]  # each with the points that it comes to


def deal(
    store: GradebookStore,
    markers: Sequence[str],
    questions: Sequence[str],
    folder: Path,
    names: bool,
) -> dict[str, tuple[int, Path]]:
    """Gives each share's size and file. Answers that are marked, or out already, stay."""
    if not all(each.strip() for each in markers) or len(set(markers)) < len(markers):
        raise UserError("Give each marker a name, and no name twice.")
    hands: dict[str, dict[str, dict[str, AnswerGroup]]] = {}
    free = [(name, group) for name, group in _unmarked(store, questions) if not group.out_with]
    for (name, group), marker in zip(free, cycle(markers)):
        hands.setdefault(marker, {}).setdefault(name, {})[group.id] = group
        hand_out(store.book, store.set_name, name, group.id, marker)
    if not hands:
        raise UserError(
            "Every answer is marked or already shared out. To deal a marker's answers again, "
            f"run `ridgeline share-marking {store.set_name} MARKER --recall` first."
        )
    shares = {}
    for marker, hand in hands.items():
        own = [replace(store.questions[name], groups=groups) for name, groups in hand.items()]
        stem = re.sub(r"[^\w-]+", "_", f"{store.set_name}-{marker}")[:80]
        path = unused_path(folder / f"{stem}{SUFFIX}")  # an earlier one may hold someone's marks
        write_whole(path, pack_share(store, marker, own, names=names))
        shares[marker] = sum(map(len, hand.values())), path
    return shares


def recall(store: GradebookStore, markers: Sequence[str], questions: Sequence[str]) -> Counter[str]:
    """Their unmarked answers can then be dealt again. Their files can still be merged."""
    out = [(name, group) for name, group in _unmarked(store, questions) if group.out_with]
    held = Counter(group.out_with for _, group in out)
    for marker in markers:
        if marker not in held:
            holders = ", ".join(sorted(held)) or "nobody"
            raise UserError(f"{marker} holds no unmarked answer. Some are with: {holders}.")
    for name, group in out:
        if group.out_with in markers:
            hand_out(store.book, store.set_name, name, group.id, "")
    return held


def _unmarked(store: GradebookStore, names: Sequence[str]) -> list[tuple[str, AnswerGroup]]:
    for name in names:
        if name not in store.questions:
            raise UserError(
                f"{store.set_name} has no written question {name!r}. "
                f"Choose one of: {', '.join(store.questions)}."
            )
    chosen = [each for each in store.questions.values() if each.name in names or not names]
    return [(each.name, group) for each in chosen for group in store.unmarked(each)]


def merge(store: GradebookStore, path: Path) -> Merged:
    present = {(each.name, id) for each in store.questions.values() for id in each.groups}
    known = present | handed_out(store.book, store.set_name).keys()
    with open_share(path) as share:
        if share.set_name != store.set_name:
            raise UserError(
                f"{path} is a share of {share.set_name}, not {store.set_name}. "
                f"Run `ridgeline merge-marking {share.set_name}` on it. Nothing was merged."
            )
        if known.isdisjoint((q.name, id) for q in share.questions.values() for id in q.groups):
            raise UserError(
                f"{path} has no answer from this gradebook. Merge it in the course that "
                "it came from. Nothing was merged."
            )
        last = {(e.question, e.subject): e for e in store.log.add(share.log.edits.values())}
    rubric = {place: each for place, each in last.items() if isinstance(each.value, RubricItem)}
    answers = last.keys() - rubric.keys()
    return Merged(path, len(answers), len(answers - present), list(rubric.values()))


def conflicts(store: MarkingStore) -> Iterator[Conflict]:
    for question in store.questions.values():
        rubric = store.rubric(question)
        places: dict[str, int | None] = dict.fromkeys(rubric.items)
        places |= {id: number for number, id in enumerate(question.groups, 1)}
        for subject, number in places.items():
            if len(edits := store.log.versions(question.name, subject)) > 1:
                points = [
                    e.value.points
                    if isinstance(e.value, RubricItem)
                    else rubric.score(e.value).points
                    for e in edits
                ]
                yield Conflict(question.name, number, list(zip(edits, points)))


def left_to_mark(store: MarkingStore) -> dict[str, Counter[str]]:
    """By question, how many answers are with each marker. The marker "" is nobody."""
    return {
        name: Counter(group.out_with for group in store.unmarked(question))
        for name, question in store.questions.items()
    }
