"""The links that admit staff to a served course. Each is a file, named by its token's hash."""

import hashlib
import secrets
from pathlib import Path

import msgspec

from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.course.paths import Course
from ridgeline.workflows.uploads import make_private

FORMAT = 1
MOST_NAME_CHARACTERS = 60


class Member(msgspec.Struct, frozen=True, order=True):
    name: str  # as the history gives it
    marks_only: bool = False
    format: int = FORMAT


def _folder(course: Course) -> Path:
    return course.root / "staff-links"


def _file(course: Course, token: str) -> Path:
    return _folder(course) / f"{hashlib.sha256(token.encode()).hexdigest()}.json"


def _read(path: Path) -> Member | None:
    """A file that is damaged, or is a newer Ridgeline's, admits nobody."""
    try:
        member = msgspec.json.decode(path.read_bytes(), type=Member)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
    return member if member.format <= FORMAT else None


def _links(course: Course) -> dict[Path, Member]:
    return {path: each for path in _folder(course).glob("*.json") if (each := _read(path))}


def member_with(course: Course, token: str) -> Member | None:
    return _read(_file(course, token))


def members(course: Course) -> list[Member]:
    return sorted(set(_links(course).values()))


def add_link(course: Course, member: Member) -> str:
    """Gives the token, which is kept nowhere. The member's other links go on working."""
    if not (0 < len(member.name) <= MOST_NAME_CHARACTERS and member.name.isprintable()):
        raise UserError(f"Give a name of 1 to {MOST_NAME_CHARACTERS} characters, on one line.")
    token = secrets.token_urlsafe(24)
    make_private(course, _folder(course))
    write_whole(_file(course, token), msgspec.json.encode(member))
    return token


def invite(course: Course, member: Member) -> str:
    """As `add_link`, for someone new: the history could not tell two of one name apart."""
    if any(each.name.casefold() == member.name.casefold() for each in members(course)):
        raise UserError(f"{member.name} has a link already. Revoke it, or give another name.")
    return add_link(course, member)


def revoke(course: Course, name: str, *, but: str = "") -> None:
    """Every link in that name, `but` the one with this token."""
    for path, each in _links(course).items():
        if each.name == name and path != _file(course, but):
            path.unlink(missing_ok=True)
