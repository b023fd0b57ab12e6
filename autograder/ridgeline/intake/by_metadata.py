"""Platforms that keep who and when in files of their own: Gradescope and nbgrader."""

import re
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from ridgeline.common.errors import UserError
from ridgeline.intake.attempts import Attempt, Items, by_top_name, inside, is_folder, named_files
from ridgeline.intake.containers import Container, Member, MemberKind, is_closed
from ridgeline.platforms import Platform
from ridgeline.times import read_time

GRADESCOPE_FILE = "submission_metadata.yml"
MOST_METADATA_BYTES = 256 * 2**20


def read_stamp(text: str) -> datetime | None:
    """No zone means UTC. An abbreviation such as CST names several, so the course's zone holds."""
    text, is_local = re.subn(r" ?(?!UTC|GMT)(?<![A-Z])[A-Z]{3,5}$", "", text.strip())
    with suppress(ValueError):
        moment = read_time(text)
        return moment if is_local or moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def take_gradescope(items: Items, source: Container) -> list[Attempt]:
    if GRADESCOPE_FILE not in items:
        return []
    import yaml

    entry = items.pop(GRADESCOPE_FILE)[0]
    try:
        if entry.kind is not MemberKind.FILE or entry.size > MOST_METADATA_BYTES:
            raise ValueError("it is not a file of a likely size")
        # The base loader builds only strings, so ids keep their zeros and Ruby's tags do nothing.
        records = yaml.load(source.read(entry), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        attempts = [
            attempt
            for top, record in records.items()
            if record.get(":submitters")
            for attempt in _submitters(top, record, items.pop(top, []))
        ]
    except (yaml.YAMLError, ValueError, AttributeError, TypeError, RecursionError) as error:
        raise UserError(
            f"{GRADESCOPE_FILE} is damaged, so the submissions have no names. "
            "Export them from Gradescope again."
        ) from error
    # Students type their own numbers, and several may type "none".
    owners = Counter(sid for sid, _ in {(a.ids.get("sis"), a.ids.get("email")) for a in attempts})
    for each in attempts:
        if owners[each.ids.get("sis")] > 1 and "email" in each.ids:
            each.ids, each.label = {"email": each.ids["email"]}, each.ids["email"]
    return attempts


def _submitters(top: str, record: dict[str, Any], entries: list[Member]) -> list[Attempt]:
    attempts = []
    for person in record[":submitters"]:
        name, sid, email = (_scalar(person.get(key, "")) for key in (":name", ":sid", ":email"))
        attempts.append(
            Attempt(
                Platform.GRADESCOPE,
                f"{name}_{sid}" if sid else email or f"{name}_{top}",
                name,
                {kind: value for kind, value in (("sis", sid), ("email", email)) if value},
                read_stamp(record.get(":created_at", "")),
                group=top if len(record[":submitters"]) > 1 else None,
                files=named_files(entries),
            )
        )
    return attempts


def _scalar(text: str) -> str:
    return "" if text in ("~", "null") else text.strip()


def take_nbgrader(
    items: Items, source: Container, set_name: str, root: str, notes: list[str]
) -> list[Attempt]:
    """`<student>/<assignment>/`, where a student's folder may hold the whole term."""
    folders = {top: each for top, each in items.items() if is_folder(each) and not is_closed(top)}
    stamped = sum(any(map(_is_timestamp, entries)) for entries in folders.values())
    if root != "submitted" and (not stamped or stamped * 2 < len(folders)):
        return []
    work = {top: by_top_name(inside(entries)) for top, entries in folders.items()}
    assignments = {name for own in work.values() for name in own if is_folder(own[name])}
    ours = assignments & {set_name} or {
        each.parts[1]
        for entries in folders.values()
        for each in entries
        if each.parts[2:] == (f"{set_name}.ipynb",)
    }
    attempts = []
    for top, entries in folders.items():
        del items[top]
        others = assignments - ours if ours else set()
        kept = [e for e in entries if len(e.parts) > 1 and e.parts[1] not in others]
        if not kept and others & work[top].keys():
            notes.append(f"{top} has handed in other assignments, but not {set_name}.")
            continue
        stamps = list(filter(_is_timestamp, kept))
        submitted = None
        if len(stamps) == 1:
            submitted = read_stamp(source.read(stamps[0]).decode(errors="replace"))
        attempts.append(
            Attempt(
                Platform.NBGRADER,
                top,
                submitted=submitted,
                time_damaged=bool(stamps) and not submitted,
                files=named_files([each for each in kept if each not in stamps]),
            )
        )
    return attempts


def _is_timestamp(entry: Member) -> bool:
    return (
        entry.parts[2:] == ("timestamp.txt",) and entry.kind is MemberKind.FILE and entry.size < 200
    )
