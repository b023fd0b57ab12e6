"""What the name of a file in Canvas's download may mean. Some names can be read in two ways."""

import re
from typing import NamedTuple

_ID = "[1-9][0-9]{0,17}"
_END = rf"_(?:(?P<attachment>{_ID})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]{{5}}){_END}", re.DOTALL)
_NAMED = re.compile(rf"(?P<name>.*?)_(?P<late>LATE_|late_)?(?P<user>{_ID}){_END}", re.DOTALL)
_NUMBERED = re.compile(rf"(?P<name>.*?_[0-9]+)_(?P<user>{_ID}){_END}", re.DOTALL)
_QUIZ = re.compile(
    rf"(?P<name>[-a-z0-9_]*?)(?P<digits>[0-9]{{1,30}})_question_{_ID}_(?P<attachment>{_ID})_"
    r"(?P<file>.+)",
    re.DOTALL,
)


class Reading(NamedTuple):
    name: str  # of the student, or of a group that is graded as one
    user: str
    attachment: str  # empty for a text or a link
    file: str
    late: bool = False
    anonymous: bool = False
    quiz: bool = False  # whose uploads say nothing of lateness, and take no feedback


def readings(path: str) -> list[Reading]:
    """The plainest first. team_3_41_77_hw.py is user 3's 77_hw.py, or the hw.py of Team_3, by
    user 41. A quiz runs the name into the user's id, and a name may end in digits."""
    name = path.rpartition("/")[2]
    if match := _ANONYMOUS.fullmatch(name):
        return [_reading(match)._replace(anonymous=True)]
    if match := _QUIZ.fullmatch(name):
        who, digits, attachment, file = match.groups()
        cuts = (cut for cut, digit in enumerate(digits) if digit != "0")
        return [Reading(who + digits[:at], digits[at:], attachment, file, quiz=True) for at in cuts]
    if not (match := _NAMED.fullmatch(name)):
        return []
    first, other = _reading(match), _NUMBERED.fullmatch(name)
    if other and other["name"] == f"{first.name}_{first.user}":
        return [first, _reading(other)]
    return [first]


def _reading(match: re.Match[str]) -> Reading:
    parts = match.groupdict("")
    file, late = parts["file"] or parts["entry"], bool(parts.get("late"))
    return Reading(parts.get("name", ""), parts["user"], parts["attachment"], file, late)
