"""Lets the roster say whose a Canvas file is, where its name can be read in two ways."""

import re
from collections.abc import Mapping, Sequence

from ridgeline.gradebook.people.links import reassign
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import current_submissions
from ridgeline.intake.canvas_names import Reading, readings
from ridgeline.platforms import Platform
from ridgeline.sheets.cells import folded

_LONGEST_GROUP_NUMBER = 3  # in digits


def is_named_after(squashed: str, name: str) -> bool:
    """Whether Canvas ran the words of `name` together. A quiz drops letters outside ASCII."""
    for spelling in (name, name.encode("ascii", "ignore").decode()):
        rest = folded(squashed)
        for word in sorted(map(folded, re.split(r"[\s,]+", spelling)), key=len, reverse=True):
            rest = rest.replace(word, "", 1)
        if not rest:
            return True
    return False


def canvas_ids(
    book: Gradebook, path: str, label: str, listed: Mapping[str, str]
) -> dict[str, str] | None:
    """The ids of a file's owner, if its name is ambiguous and the roster has a bearing on it.
    `listed` has the names of those who are about to be enrolled, by user id."""
    possible = readings(path)
    if len(possible) < 2:
        return None
    names = {each: listed.get(each.user, _enrolled_name(book, each)) for each in possible}
    known = {each: name for each, name in names.items() if name is not None}
    for each, name in reversed(known.items()):  # the longest name first
        if is_named_after(each.name, name):
            return {"canvas": each.user}
    first, second = possible[:2]
    if first.quiz or not known:
        return None
    if second in known:
        return {"canvas": second.user}
    if known[first] and len(first.user) <= _LONGEST_GROUP_NUMBER:
        return {"team": label}  # perhaps Team_3's, from someone on no roster, so nobody's yet
    return {"canvas": first.user}


def _enrolled_name(book: Gradebook, reading: Reading) -> str | None:
    query = """SELECT name FROM ids JOIN students ON student = students.id
               WHERE kind = 'canvas' AND value = ? AND set_name = '' AND enrolled"""
    return book.value(query, reading.user)


def correct_canvas_owners(
    book: Gradebook, set_names: Sequence[str], listed: Mapping[str, str]
) -> None:
    for set_name in set_names:
        for each in current_submissions(book, set_name).values():
            origin = each.origin
            if origin.platform is Platform.CANVAS and origin.names:
                if ids := canvas_ids(book, origin.names[0], origin.label, listed):
                    reassign(book, set_name, each, "", ids)
