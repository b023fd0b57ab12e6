"""Brings a course the starter's changes since it was made, and keeps the instructor's own."""

import zipfile
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from ridgeline.common.errors import UserError
from ridgeline.common.files import file_digest, unused_path, write_whole, zipped
from ridgeline.course.create import set_of, starter_files
from ridgeline.course.paths import Course

_FIRST_STARTER = Path(__file__).with_name("starter-0.1.0.zip")  # its courses kept no copy


class Action(Enum):
    ADD = "New"
    REPLACE = "Replaced, as you never edited them"
    REMOVE = "Removed, as you never edited them"
    MERGE = "Merged with your edits"
    SET_ASIDE = "Replaced, as your edits clash with ours"


class Step(NamedTuple):
    path: str
    action: Action
    old: bytes | None
    new: bytes | None


class Upgrade(NamedTuple):
    steps: list[Step]
    held: set[str]  # sets with changes that were left out
    own: set[str]  # the instructor's sets that have the name of one of the starter's
    base: dict[str, bytes]  # the starter as the course will then have taken it


def plan_upgrade(course: Course, leave: Collection[str]) -> Upgrade:
    """The sets in `leave` stay as they are, for a later upgrade."""
    base, starter = _base(course), starter_files()
    present, known = {each.name for each in course.sets()}, set(map(set_of, base))
    upgrade = Upgrade([], set(), set(), dict(base))
    for path in sorted(base.keys() | starter.keys()):
        name, before, after = set_of(path), base.get(path), starter.get(path)
        if _same(before, after):
            continue
        if name in present - known:
            upgrade.own.add(name)
        elif name in leave:
            upgrade.held.add(name)
        else:
            if not name or name in present or name not in known:  # a set that was removed stays so
                upgrade.steps.extend(_step(course.root, path, before, after))
            upgrade.base.pop(path, None)
            upgrade.base.update({} if after is None else {path: after})
    return upgrade


def apply_upgrade(course: Course, upgrade: Upgrade) -> Path | None:
    """Gives the folder that has the edited files as they were, if there are any."""
    edited = [each for each in upgrade.steps if each.action in (Action.MERGE, Action.SET_ASIDE)]
    aside = unused_path(course.root / "before-upgrade")
    for step in edited:
        write_whole(aside / step.path, step.old or b"")
    # A set.toml makes its set exist, so an upgrade that is cut short leaves no half of a new set.
    for step in sorted(upgrade.steps, key=lambda each: each.path.endswith("set.toml")):
        if step.new is None:
            (course.root / step.path).unlink()
        else:
            write_whole(course.root / step.path, step.new)
    write_whole(course.starter_copy, zipped(upgrade.base))
    return aside if edited else None


def _base(course: Course) -> dict[str, bytes]:
    path = course.starter_copy if course.starter_copy.exists() else _FIRST_STARTER
    try:
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except zipfile.BadZipFile as error:
        raise UserError(f"{path} is damaged. Restore it from version control.") from error


def _same(one: bytes | None, other: bytes | None) -> bool:
    """None is a file that is not there."""
    if one is None or other is None:
        return one is other
    return file_digest(one) == file_digest(other)


def _step(root: Path, path: str, before: bytes | None, after: bytes | None) -> Iterator[Step]:
    theirs = (root / path).read_bytes() if (root / path).is_file() else None
    if _same(theirs, after):
        return
    if _same(theirs, before):
        action = (
            Action.ADD if before is None else Action.REMOVE if after is None else Action.REPLACE
        )
        yield Step(path, action, theirs, after)
    elif theirs is not None and after is not None:  # what either side removed stays as it is
        merged = None if before is None else merge_lines(before, theirs, after)
        if not _same(merged, theirs):
            yield Step(path, Action.MERGE if merged else Action.SET_ASIDE, theirs, merged or after)


def merge_lines(base: bytes, one: bytes, other: bytes) -> bytes | None:
    """Both sets of changes, or None if they touch the same or neighbouring lines."""
    lines, *sides = (each.replace(b"\r\n", b"\n").splitlines(True) for each in (base, one, other))
    changes = {
        (start, end, b"".join(side[first:last]))
        for side in sides
        for tag, start, end, first, last in SequenceMatcher(None, lines, side, False).get_opcodes()
        if tag != "equal"
    }
    merged, done = [], -1
    for start, end, text in sorted(changes):
        if start <= done:
            return None
        merged += [*lines[max(done, 0) : start], text]
        done = end
    return b"".join([*merged, *lines[max(done, 0) :]])
