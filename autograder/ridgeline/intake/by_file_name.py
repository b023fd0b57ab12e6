"""Platforms that put who and when into each file's or folder's name."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ridgeline.intake.attempts import Attempt, Items, is_folder, named_files
from ridgeline.intake.canvas_names import Reading, readings
from ridgeline.intake.containers import Container, Member, MemberKind
from ridgeline.intake.plain import names_a_set, people_among
from ridgeline.intake.unpack import may_hold_work
from ridgeline.platforms import Platform
from ridgeline.times import read_time

# A date such as 2031_3_4 in a name, as otter's zips have, would pass for Canvas's ids.
_DATED = re.compile(r"[^_]*_20\d\d_[01]?\d_[0-3]?\d[._T]")
_LONGEST_COURSE_CODE = 7  # a person's two names, which Canvas runs together, are usually longer
_USUAL_SHORTEST_ID = 4  # in digits
_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>[0-9]+))?_assignsubmission_(?:file|onlinetext|[a-z]+)_?(?P<file>.*)",
    re.DOTALL,
)
# The word before the stamp is "attempt" in the course's language.
_BLACKBOARD = re.compile(
    r"(?P<who>.+?_.+?)_[^\W\d_]+_(?P<stamp>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.DOTALL
)
_RECEIPT_NAME = re.compile(r"[^:：]*[:：]\s*(.*?)\s*\(([^()]+)\)\s*")
_BRIGHTSPACE = re.compile(r"(?P<user>[0-9]+)-[0-9]+ ?- (?P<rest>.+)", re.DOTALL)
_BRIGHTSPACE_TIME = re.compile(
    r" ?- (?P<time>(?:[^-]{0,30}?\b\d{4}|\d{4}-\d\d-\d\d)\b[^-]{0,20}?"
    r"\s\d\d?[_.:h]?\d\d[^-\d]{0,8}?)"
    r"(?: ?- (?P<file>.+))?\Z",
    re.DOTALL,
)
_BRIGHTSPACE_ID = re.compile(r"(?P<id>\S+) - (?P<name>.+)", re.DOTALL)


def _time(text: str) -> datetime | None:
    with suppress(ValueError):
        return read_time(text)
    return None


def take_canvas(items: Items, set_name: str) -> list[Attempt]:
    """Plain names can look like Canvas's, so it takes most of the download to tell."""
    found = _likeliest(
        {
            top: possible
            for top, entries in items.items()
            if (possible := readings(top)) and not _DATED.match(top)
            if possible[0].name == possible[0].name.lower() and not is_folder(entries)
        }
    )
    by_user = defaultdict(list)
    for each in found.values():
        by_user[each.user].append(each)
    one_name = len({each.name for each in found.values()}) == 1
    false = {u for u, own in by_user.items() if _is_not_one_canvas_user(own, set_name, one_name)}
    found = {top: each for top, each in found.items() if each.user not in false}
    others = sum(may_hold_work(top) or is_folder(items[top]) for top in items if top not in found)
    if len(found) < others:
        return []
    return [
        Attempt(
            Platform.CANVAS,
            f"{'anon' if each.anonymous else each.name}_{each.user}",
            each.name,
            {"anonymous" if each.anonymous else "canvas": each.user},
            late=each.late,
            order=int(each.attachment or 0),
            files=named_files(items.pop(top), each.file),
        )
        for top, each in found.items()
    ]


def _likeliest(possible: dict[str, list[Reading]]) -> dict[str, Reading]:
    """A group's number is shorter than any sure user id. A roster has the last word, later."""
    sure = [own[0].user for own in possible.values() if len(own) == 1]
    shortest = min(map(len, sure), default=_USUAL_SHORTEST_ID)

    def choose(first: Reading, *others: Reading) -> Reading:
        if others and not first.quiz and len(first.user) < min(shortest, len(others[0].user)):
            return others[0]
        return first

    return {top: choose(*own) for top, own in possible.items()}


def _is_not_one_canvas_user(own: list[Reading], set_name: str, one_name: bool) -> bool:
    """In cs_229_1001_ann.ipynb and cs_229_1002_bob.ipynb, the would-be user is the course."""
    if len({each.name for each in own}) > 1:
        return True
    name = own[0].name
    if not one_name or (len(name) > _LONGEST_COURSE_CODE and not names_a_set(name, set_name)):
        return False
    files = [Path(each.file) for each in own]
    notebooks, scripts = ([f.stem for f in files if f.suffix == end] for end in (".ipynb", ".py"))
    return len(people_among(notebooks or scripts, set_name)) > 1


def take_moodle(items: Items) -> list[Attempt]:
    attempts = []
    for top in list(items):
        if match := _MOODLE.fullmatch(top):
            name, number = match.group("name", "id")
            attempts.append(
                Attempt(
                    Platform.MOODLE,
                    f"{name}_{number}" if number else name,
                    name,
                    {"moodle": number} if number else {"team": name},
                    files=named_files(items.pop(top), match["file"]),
                )
            )
    return attempts


def take_blackboard(
    items: Items, source: Container, logins: Collection[str], set_name: str
) -> list[Attempt]:
    """`logins` are those on the roster, in lower case."""
    found = {}
    for top in items:
        if (match := _BLACKBOARD.fullmatch(top)) and (submitted := _time(match["stamp"])):
            found[top] = match, submitted
    receipts = {
        match["who"]: receipt
        for top, (match, _) in found.items()
        if not match["file"] and (receipt := _receipt(source, items[top][0], match["who"]))
    }
    prefixes = {match["who"] for match, _ in found.values()}
    title, sure = _title(prefixes, receipts, logins, set_name)
    attempts = []
    for top, (match, submitted) in found.items():
        who, entries = match["who"], items.pop(top)
        name, login = receipts.get(who) or ("", who.removeprefix(title))
        files = named_files(entries, match["file"]) if match["file"] else []
        ids = {"login": login} if sure else {"student": login, "prefixed": who}
        attempts.append(Attempt(Platform.BLACKBOARD, login, name, ids, submitted, files=files))
    return attempts


def _receipt(source: Container, entry: Member, who: str) -> tuple[str, str] | None:
    """The first line is "Name: Mara Quill (mquill)". Later lines hold the student's own words."""
    if entry.kind is not MemberKind.FILE or entry.size > 2**20:
        return None
    line = source.read(entry).decode("utf-8-sig", errors="replace").partition("\n")[0]
    match = _RECEIPT_NAME.fullmatch(line[:300])
    return (match[1], match[2]) if match and who.endswith(f"_{match[2]}") else None


def _title(
    prefixes: set[str], receipts: dict[str, tuple[str, str]], logins: Collection[str], set_name: str
) -> tuple[str, bool]:
    """What comes before each username, and whether that is sure. Both may hold underscores."""
    for who, (_, login) in sorted(receipts.items()):
        return who.removesuffix(login), True
    first = min(prefixes, default="")
    titles = [first[: cut.end()] for cut in re.finditer("_(?=.)", first)]
    titles = [title for title in titles if all(who.startswith(title) for who in prefixes)]

    def known(title: str) -> int:
        return sum(who[len(title) :].lower() in logins for who in prefixes)

    if len(titles) < 2 or any(map(known, titles)):
        return max(titles, key=known, default=""), True
    # A lower-case word that all share, as in HW1_sample_01 and HW1_sample_02, is the usernames'.
    while len(titles) > 1 and re.fullmatch("[a-z][a-z.]*_", last := titles[-1][len(titles[-2]) :]):
        if names_a_set(last, set_name):
            break
        titles.pop()
    return titles[-1], False


def take_brightspace(items: Items) -> list[Attempt]:
    attempts = []
    for top in list(items):
        if match := _BRIGHTSPACE.fullmatch(top):
            rest, user = match.group("rest", "user")
            if time := _BRIGHTSPACE_TIME.search(rest):
                name, file = rest[: time.start()], time["file"] or ""
            else:
                name, _, file = rest.partition(" - ")
            ids = {"brightspace": user}
            if found := _BRIGHTSPACE_ID.fullmatch(name):  # some sites put their own id first
                name = found["name"]
                ids["sis" if re.search(r"\d", found["id"]) else "login"] = found["id"]
            attempts.append(
                Attempt(
                    Platform.BRIGHTSPACE,
                    f"{name}_{user}",
                    name,
                    ids,
                    _time(time["time"]) if time else None,
                    files=named_files(items.pop(top), file),
                )
            )
    if attempts:
        items.pop("index.html", None)
    return attempts
