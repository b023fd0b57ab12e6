"""Brings the set's own rubric into the log, and each change that its author makes to it."""

import hashlib
from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import product

from msgspec.structs import replace

from ridgeline.gradebook.database import now
from ridgeline.gradebook.marking.log import FORMAT, OWN, Edit, MarkingLog, RubricItem

_ALIKE = 0.6  # the share of its words that an item keeps, to be known wherever it now stands


def follow_set(log: MarkingLog, question: str, rubric: Mapping[str, float]) -> list[Edit]:
    """Gives an edit for each item that is new, changed or removed."""
    return log.add(set_changes(log, question, rubric))


def set_changes(log: MarkingLog, question: str, rubric: Mapping[str, float]) -> list[Edit]:
    last = {edit.subject: (edit.id, item) for edit, item in log.set_edits(question)}
    standing = {item.comment: id for id, (_, item) in last.items() if not item.removed}
    revision = log.revision(question) + 1 if last else 0
    earlier_wording = _match(list(standing), list(rubric))
    wanted = {}
    for comment, points in rubric.items():
        if comment in earlier_wording:
            id = standing[earlier_wording[comment]]
        else:
            id = _own_id(f"{revision} {comment}" if revision else comment)
        wanted[id] = RubricItem(float(points), comment)
    for id in standing.values():
        wanted.setdefault(id, replace(last[id][1], removed=True))
    edits = []
    for id, item in wanted.items():
        if id not in last or last[id][1] != item:
            before = (last[id][0],) if id in last else ()
            edit_id = _own_id(repr((question, item, before or id)))  # the same in every gradebook
            edits.append(Edit(edit_id, question, id, item, before, "", now(), revision, FORMAT))
    return edits


def _match(old: list[str], new: list[str]) -> dict[str, str]:
    """Each new wording's old one. The most alike go first, and the rest in order if they tally."""
    found: dict[str, str] = {}
    for after, before in sorted(product(new, old), key=lambda pair: -_likeness(*pair)):
        if after not in found and before not in found.values():
            if _likeness(after, before) >= _ALIKE:
                found[after] = before
    came = [each for each in new if each not in found]
    went = [each for each in old if each not in found.values()]
    return found | dict(zip(came, went)) if len(came) == len(went) else found


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.split(" "), other.split(" ")).ratio()


def _own_id(text: str) -> str:
    return OWN + hashlib.sha256(text.encode()).hexdigest()[:16]
