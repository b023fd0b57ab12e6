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
from ridgeline.gradebook.marking.log import OWN, Edit, RubricItem
from ridgeline.gradebook.marking.rubric import Hold
from ridgeline.gradebook.marking.shares import hand_out, handed_out
from ridgeline.marking.gradebook_store import GradebookStore
from ridgeline.marking.model import AnswerGroup, MarkingStore
from ridgeline.marking.pack_shares import pack_shares
from ridgeline.marking.share_file import SUFFIX, open_share


class Merged(NamedTuple):
    """What one share brought that was new."""

    path: Path
    answers: int
    gone: int  # of those, the ones that no student's answer matches any more
    rubric: list[Edit]
    rubric_sent: int | None = 0  # the edits put into the file in return; None if it is read-only


class Conflict(NamedTuple):
    question: str
    answer: int | None  # its number on the page; None for the rubric
    versions: list[tuple[Edit, float | None]]  # each with the points that it comes to
    held: int = 0  # the answers that wait for a rubric item to be settled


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
    own = {
        marker: [replace(store.questions[name], groups=groups) for name, groups in hand.items()]
        for marker, hand in hands.items()
    }
    shares = {}
    for marker, data in pack_shares(store, own, names=names):
        stem = re.sub(r"[^\w-]+", "_", f"{store.set_name}-{marker}")[:80]
        shares[marker] = sum(map(len, hands[marker].values())), _write(folder, stem, data)
    return shares


def write_rubric(store: GradebookStore, folder: Path) -> Path:
    """A share with no answers, from which those that are out can take the rubric."""
    questions = [replace(each, groups={}) for each in store.questions.values()]
    ((_, data),) = pack_shares(store, {"": questions}, names=False)
    return _write(folder, f"{store.set_name}-rubric", data)


def _write(folder: Path, stem: str, data: bytes) -> Path:
    path = unused_path(folder / f"{stem}{SUFFIX}")  # an earlier one may hold someone's marks
    write_whole(path, data)
    return path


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
        # The set's own rubric enters only by grading, together with its maximum.
        edits = (each for each in share.log.edits.values() if not each.id.startswith(OWN))
        last = {(each.question, each.subject): each for each in store.log.add(edits)}
    rubric = {place: each for place, each in last.items() if isinstance(each.value, RubricItem)}
    answers = last.keys() - rubric.keys()
    return Merged(path, len(answers), len(answers - present), list(rubric.values()))


def send_rubric(store: GradebookStore, path: Path) -> int | None:
    """Bring a share's rubric up to date, in case its marker goes on with it."""
    try:
        with open_share(path) as share:
            return share.take_rubric(store)
    except UserError:
        return None


def conflicts(store: MarkingStore) -> Iterator[Conflict]:
    for question in store.questions.values():
        rubric, name = store.rubric(question), question.name
        standing = map(rubric.standing, question.groups)
        held = Counter(
            id for each in standing if each.hold is Hold.ITEM for id in each.choice.items
        )
        for id, item in rubric.items.items():
            edits = store.log.versions(name, id)
            if len(edits) > 1 or (item.removed and held[id]):
                yield Conflict(name, None, [(each, None) for each in edits], held[id])
        for number, id in enumerate(question.groups, 1):
            if len(edits := store.log.versions(name, id)) > 1:
                yield Conflict(name, number, [(e, rubric.version(e).points) for e in edits])


def left_to_mark(store: MarkingStore) -> dict[str, Counter[str]]:
    """By question, how many answers are with each marker. The marker "" is nobody."""
    return {
        name: Counter(group.out_with for group in store.unmarked(question))
        for name, question in store.questions.items()
    }
