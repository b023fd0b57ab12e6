"""Deals unmarked answers out to markers, and merges what they bring back."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, cycle
from pathlib import Path

from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.gradebook.marking.log import Edit, RubricItem
from ridgeline.marking.gradebook_store import GradebookStore
from ridgeline.marking.model import AnswerGroup, MarkingStore, WrittenQuestion
from ridgeline.marking.share_file import SUFFIX, open_share, pack_share
from ridgeline.reports.sentences import listed


def deal(
    home: GradebookStore,
    markers: Sequence[str],
    questions: Sequence[str],
    folder: Path,
    *,
    names: bool,
) -> list[str]:
    """Write a share for each marker. Answers that are marked, or out already, stay as they are."""
    if not all(each.strip() for each in markers) or len(set(markers)) < len(markers):
        raise UserError("Give each marker a name, and no name twice.")
    said = []
    with home.current(write=True):
        hands: dict[str, dict[str, dict[str, AnswerGroup]]] = {marker: {} for marker in markers}
        turns = cycle(markers)
        for topic in _chosen(home, questions):
            for group in home.unmarked(topic):
                if not group.out_with:
                    hands[next(turns)].setdefault(topic.name, {})[group.id] = group
        if not any(hands.values()):
            raise UserError(
                "Every answer is marked or already shared out. To deal a marker's answers again, "
                f"run `ridgeline share-marking {home.set_name} MARKER --recall` first."
            )
        for marker, hand in hands.items():
            if not hand:
                said.append(f"{marker}: nothing is left to mark.")
                continue
            topics = [replace(home.topics[name], groups=groups) for name, groups in hand.items()]
            path = _unused_path(folder, f"{home.set_name}-{marker}")
            write_whole(path, pack_share(home, marker, topics, names=names))
            for topic in topics:
                for group in topic.groups.values():
                    home.hand_out(topic, group, marker)
            said.append(f"{marker}: {_answers(sum(map(len, hand.values())))} in {path}")
    return said


def recall(home: GradebookStore, markers: Sequence[str], questions: Sequence[str]) -> list[str]:
    """Their unmarked answers can then be dealt again. Their files can still be merged."""
    said = []
    with home.current(write=True):
        out = [(t, p) for t in _chosen(home, questions) for p in home.unmarked(t) if p.out_with]
        holders = ", ".join(sorted({group.out_with for _, group in out})) or "nobody"
        for marker in markers:
            held = [(topic, group) for topic, group in out if group.out_with == marker]
            if not held:
                raise UserError(f"{marker} holds no unmarked answer. Some are with: {holders}.")
            for topic, group in held:
                home.hand_out(topic, group, "")
            said.append(f"{marker}: took back {_answers(len(held))}.")
    return said


def _chosen(home: GradebookStore, questions: Sequence[str]) -> list[WrittenQuestion]:
    for name in questions:
        if name not in home.topics:
            raise UserError(
                f"{home.set_name} has no written question {name!r}. "
                f"Choose one of: {', '.join(home.topics)}."
            )
    return [each for each in home.topics.values() if each.name in questions or not questions]


def _unused_path(folder: Path, name: str) -> Path:
    """An earlier share may hold someone's marks."""
    stem = re.sub(r"[^\w-]+", "_", name)[:80]
    paths = (folder / f"{stem}{f'-{number}' * (number > 1)}{SUFFIX}" for number in count(1))
    return next(path for path in paths if not path.exists())


def merge(home: GradebookStore, paths: Sequence[Path]) -> list[str]:
    """Take in all the files, or none."""
    said: list[str] = []
    with home.current(write=True):
        known = home.ever_handed_out().union(*(topic.groups for topic in home.topics.values()))
        for path in paths:
            with open_share(path) as share:
                if share.set_name != home.set_name:
                    raise UserError(
                        f"{path} is a share of {share.set_name}, not {home.set_name}. "
                        f"Run `ridgeline merge-marking {share.set_name}` on it. Nothing was merged."
                    )
                if not any(known.intersection(topic.groups) for topic in share.topics.values()):
                    raise UserError(
                        f"{path} has no answer from this gradebook. Merge it in the course that "
                        "it came from. Nothing was merged."
                    )
                added = home.log.add(share.log.edits.values())
                said += _news(home, path, added)
        for topic in home.topics.values():
            home.changed(topic)
        said += listed(
            f"Conflicts to settle in `ridgeline mark {home.set_name}`", list(_conflicts(home))
        )
        return [*said, "", *progress(home)]


def _news(home: GradebookStore, path: Path, added: list[Edit]) -> Iterator[str]:
    last = {(each.question, each.subject): each for each in added}.values()
    choices = [each for each in last if not isinstance(each.value, RubricItem)]
    yield f"{path}: took in {_answers(len(choices))}." if added else f"{path}: nothing new."
    for each in last:
        if isinstance(each.value, RubricItem):
            yield f"  Rubric of {each.question}, {_version(home, each)}"
    gone = sum(
        each.question not in home.topics or each.subject not in home.topics[each.question].groups
        for each in choices
    )
    if gone:
        yield f"  Kept but not counted, as no student's answer is now the same: {_answers(gone)}."


def _conflicts(home: GradebookStore) -> Iterator[str]:
    for topic in home.topics.values():
        places = dict.fromkeys(home.log.item_ids(topic.name), "rubric")
        places |= {id: f"answer {number}" for number, id in enumerate(topic.groups, 1)}
        for subject, place in places.items():
            if len(versions := home.log.versions(topic.name, subject)) > 1:
                yield f"{topic.name}, {place}: {' | '.join(_version(home, e) for e in versions)}"


def _version(home: GradebookStore, edit: Edit) -> str:
    value, marker = edit.value, edit.marker or "the set"
    if isinstance(value, RubricItem):
        return f"{marker}: {'removed ' * value.removed}{value.points:+g} {value.comment!r}"
    points = home.rubric(home.topics[edit.question]).score(value).points
    said = f" {value.comment!r}" if value.comment else ""
    return f"{marker}: {'no points yet' if points is None else f'{points:g}'}{said}"


def progress(store: MarkingStore) -> Iterator[str]:
    for topic in store.topics.values():
        left = store.unmarked(topic)
        holders = sorted({group.out_with for group in left} - {""})
        out = ", ".join(f"{sum(p.out_with == each for p in left)} with {each}" for each in holders)
        state = f"{_answers(len(left))} to mark" if left else "all marked"
        yield f"{topic.name}: {state}{f' ({out})' if out else ''}."


def _answers(number: int) -> str:
    return f"{number:,} answer{'s' * (number != 1)}"
