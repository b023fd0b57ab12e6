"""What a download says of one attempt by one student."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from ridgeline.intake.containers import Member, MemberKind
from ridgeline.platforms import Platform


@dataclass(slots=True)
class Attempt:
    platform: Platform
    label: str  # names the student in the outputs
    name: str = ""  # the person's, where the platform gives it
    ids: dict[str, str] = field(default_factory=dict)  # by kind, as the gradebook has them
    submitted: datetime | None = None
    late: bool = False
    time_damaged: bool = False  # the download has a time for it that cannot be read
    order: int = 0
    group: str | None = None
    files: list[tuple[str, Member]] = field(default_factory=list)  # with the student's own names
    others: list["Attempt"] = field(default_factory=list)  # the same student's, in this download


Items = dict[str, list[Member]]  # what lies in or at each name at the top of a download


def by_top_name(entries: Iterable[Member]) -> Items:
    items: Items = defaultdict(list)
    for entry in entries:
        items[entry.parts[0]].append(entry)
    return dict(items)


def inside(entries: Iterable[Member]) -> list[Member]:
    """The same entries, seen from one folder down."""
    return [each._replace(parts=each.parts[1:]) for each in entries if len(each.parts) > 1]


def is_folder(entries: list[Member]) -> bool:
    return any(len(each.parts) > 1 or each.kind is MemberKind.FOLDER for each in entries)


def named_files(entries: list[Member], own_name: str = "") -> list[tuple[str, Member]]:
    """An item's files, with `own_name` in place of the name that the platform gave the item."""
    return [
        ("/".join(filter(None, (own_name, *each.parts[1:]))) or each.path, each)
        for each in entries
        if each.kind is not MemberKind.FOLDER
    ]
