"""Tells a Moodle group's folder from a participant's. Both are a name and a number, and a group's
number may be some participant's too."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ridgeline.gradebook.groups import groups_of, set_group
from ridgeline.gradebook.people.ids import owner
from ridgeline.gradebook.people.links import reassign
from ridgeline.gradebook.people.students import name_key
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import current_submissions
from ridgeline.platforms import Platform
from ridgeline.sheets.cells import folded

if TYPE_CHECKING:
    from ridgeline.intake.attempts import Attempt
    from ridgeline.sheets.roster import RosterEntry

# What a folder's name loses. Some versions first escape the name for HTML, so & leaves "amp;".
_LOST = re.compile(r"""amp;|[lg]t;|quot;|#0?39;|[&<>"`|':\\/*?\x00-\x1f]""")
_LABEL = re.compile(r"(?P<name>.*)_(?P<number>\d+)( \(.*\))?", re.DOTALL)
_BLIND = "participant"


def _folder_key(name: str) -> str:
    """The same for a group's name and for its folder's."""
    kept = _LOST.sub("", unicodedata.normalize("NFKC", name)).replace("_", " ")
    return " ".join(kept.casefold().split())


def _by_folder_key(groups: Iterable[str]) -> dict[str, str]:
    """Without those that a folder's name cannot tell apart."""
    keys = {group: _folder_key(group) for group in set(groups)}
    uses = Counter(keys.values())
    return {key: group for group, key in keys.items() if uses[key] == 1}


def moodle_groups(book: Gradebook, set_name: str) -> dict[str, str]:
    """The set's groups that no folder has yet been named after, by `_folder_key`."""
    taken = set(map(_folder_key, _group_records(book, set_name).values()))
    groups = _by_folder_key(groups_of(book, set_name).values())
    return {key: group for key, group in groups.items() if key not in taken}


def _could_be_named(folder: str, name: str) -> bool:
    """Sites differ in which of a person's names they show, and blind marking shows none."""
    if folder == name or not name or folded(folder) in (_BLIND, folded(name)):
        return True
    ours, theirs = (set(map(folded, _folder_key(each).split())) for each in (folder, name))
    return ours <= theirs or theirs <= ours


def _group_ids(book: Gradebook, set_name: str, name: str, label: str) -> dict[str, str]:
    # Earlier releases knew a group by its name alone, and the default group has no number.
    by_name = name == label or owner(book, ("team", name_key(name), set_name))
    return {"team": name_key(name) if by_name else label}


def folder_owner(
    book: Gradebook, set_name: str, attempt: "Attempt", groups: dict[str, str]
) -> tuple[dict[str, str], str | None]:
    """The ids of whoever handed in a folder, and their group if it is a known group's."""
    as_group = _group_ids(book, set_name, attempt.name, attempt.label)
    group = groups.get(_folder_key(attempt.name))
    if group or "team" in attempt.ids or owner(book, ("team", as_group["team"], set_name)):
        return as_group, group
    participant = owner(book, ("moodle", attempt.ids["moodle"], set_name))
    name = book.value("SELECT name FROM students WHERE id = ? AND enrolled", participant) or ""
    seen_before = owner(book, ("student", attempt.label, "")) == participant
    return attempt.ids if seen_before or _could_be_named(attempt.name, name) else as_group, None


def correct_moodle_owners(
    book: Gradebook, set_name: str, entries: Sequence["RosterEntry"]
) -> Sequence["RosterEntry"]:
    """Hold each folder against a worksheet. Gives its entries, with their groups."""
    folders = [
        (each, match["name"], match["number"])
        for each in current_submissions(book, set_name).values()
        if each.origin.platform is Platform.MOODLE
        and (match := _LABEL.fullmatch(each.origin.label))
    ]
    records = _group_records(book, set_name)
    folder_names = {name for _, name, _ in folders}
    entries = _with_groups(entries, folder_names | set(records.values()))
    by_group = any(each.group for each in entries)
    blind = len(folder_names) == 1 < len(folders)
    names = {each.ids.get("moodle"): each.name for each in entries}
    for work, name, number in folders:
        if by_group or not (blind or _could_be_named(name, names.get(number, ""))):
            ids = _group_ids(book, set_name, name, work.origin.label)
            reassign(book, set_name, work, name, ids)
        elif work.student in records and names.get(number) and blind:
            reassign(book, set_name, work, name, {"moodle": number})
    return entries


def _with_groups(entries: Sequence["RosterEntry"], folders: set[str]) -> Sequence["RosterEntry"]:
    """Under a heading in any language, the column of groups is the one that names the folders."""
    if entries[0].may_be_group and not any(each.group for each in entries):
        keys = set(map(_folder_key, folders))
        for place, cells in enumerate(zip(*(each.may_be_group for each in entries))):
            if keys.intersection(map(_folder_key, set(cells))):
                return [replace(each, group=each.may_be_group[place]) for each in entries]
    return entries


def _group_records(book: Gradebook, set_name: str) -> dict[int, str]:
    query = """SELECT student, name FROM ids JOIN students ON student = students.id
               WHERE kind = 'team' AND set_name = ? AND NOT enrolled"""
    return dict(book.db.execute(query, (set_name,)))


def follow_groups(book: Gradebook, set_name: str, members: dict[int, str]) -> None:
    """Take a worksheet's groups, and give each the one folder that has its name. Where names
    leave that open, what staff said with `ridgeline group` stands."""
    groups, before = _by_folder_key(members.values()), groups_of(book, set_name)
    keys = {record: _folder_key(name) for record, name in _group_records(book, set_name).items()}
    uses, listed, by_hand = Counter(keys.values()), set(members.values()), set()
    for record, key in keys.items():
        if key in groups and uses[key] == 1:
            set_group(book, set_name, [record], groups[key])
        elif record in before and _folder_key(before[record]) != key:
            by_hand.add(before[record])
        elif before.get(record) in listed:
            set_group(book, set_name, [record], None)
    for student, group in members.items():
        if before.get(student) not in by_hand:
            set_group(book, set_name, [student], group or None)
