"""Finds the students in a download, and the attempts of each."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.intake import by_file_name, by_metadata, plain
from ridgeline.intake.attempts import Attempt, Items, by_top_name, inside, is_folder
from ridgeline.intake.containers import (
    Archive,
    BadContainer,
    Container,
    FolderContainer,
    Member,
    OneFile,
    is_closed,
)
from ridgeline.intake.unpack import MOST_STUDENT_BYTES, may_hold_work, read_files
from ridgeline.platforms import Platform

MOST_DOWNLOAD_BYTES = 50 * 2**30  # of notebooks, scripts and zips, unpacked
OUR_FILES = ("grades.csv", "results.jsonl", "feedback")
_MOST_SECTION_DEPTH = 2  # as in sec1/late/
_OTHER_ARCHIVES = (".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar")


@dataclass(frozen=True)
class Context:
    """What helps to read a download."""

    set_name: str
    handouts: Collection[str] = ()  # paths of the files that students were given
    logins: Collection[str] = ()  # on the roster, in lower case
    out: Path | None = None  # where our own files go


@dataclass(frozen=True)
class Files:
    """Reads attempts, in any process."""

    path: Path
    source: Container

    def read(self, attempt: Attempt) -> dict[str, bytes]:
        try:
            return read_files(self.source, attempt.files)
        except BadContainer as error:
            raise _refusal(self.path, error) from error


@dataclass
class Download:
    files: Files
    attempts: list[Attempt] = field(default_factory=list)  # each student's latest, by label
    strays: list[str] = field(default_factory=list)  # files that are no student's
    notes: list[str] = field(default_factory=list)


def read_download(path: Path, context: Context) -> Download:
    source = _source(path)
    try:
        entries = source.entries()
        if isinstance(source, Archive) and any(e.path == "__zip_filename__" for e in entries):
            source.close()
            source = OneFile(path)  # one student's, from otter
            entries = source.entries()
        read = (e.size for e in entries if may_hold_work(e.path) and e.size <= MOST_STUDENT_BYTES)
        if sum(read) > MOST_DOWNLOAD_BYTES:
            raise BadContainer(f"holds over {MOST_DOWNLOAD_BYTES // 2**30} GB of work, unpacked")
        download = Download(Files(path, source))
        _find_attempts(download, _without_outputs(download, entries, context.out), context)
    except BadContainer as error:
        raise _refusal(path, error) from error
    finally:
        if isinstance(source, Archive):
            source.close()
    if not download.attempts:
        raise UserError(
            f"{path} holds no submissions for {context.set_name}. Give the platform's download, "
            "or a folder or zip that holds <student>.ipynb, <student>.py or <student>/."
        )
    return download


def _refusal(path: Path, error: BadContainer) -> UserError:
    return UserError(
        f"{path} {error}. No grade was changed. Download it again, or give a folder that holds "
        "only the submissions."
    )


def _source(path: Path) -> Container:
    if path.is_dir():
        return FolderContainer(path.resolve())
    if not path.is_file():
        raise UserError(f"There is no file or folder {path}. Check the path to the submissions.")
    if path.suffix.lower() in _OTHER_ARCHIVES:
        raise UserError(f"{path} is not a zip. Unpack it, and give the folder.")
    return Archive(path) if path.suffix.lower() == ".zip" else OneFile(path)


def _without_outputs(download: Download, entries: list[Member], out: Path | None) -> list[Member]:
    """Leave out the folder that we write in, and those that earlier commands wrote in."""
    paths = {each.parts for each in entries}
    earlier = {p[:-1] for p in paths if p[-1] == OUR_FILES[0]}
    earlier = {p for p in earlier if all((*p, name) in paths for name in OUR_FILES)}
    working = {e.parts[:n] for e in entries if may_hold_work(e.path) for n in range(len(e.parts))}
    ours = (earlier - working) | {(*p, name) for p in earlier for name in OUR_FILES}
    root = download.files.path.resolve()
    if out and out.resolve().is_relative_to(root):
        own = out.resolve().relative_to(root).parts
        ours |= {own} if own else {(name,) for name in OUR_FILES}
        if own and own in working:
            download.notes.append(f"{out} is where the grades go, so nothing in it was graded.")
    if not ours:
        return entries
    kept = [e for e in entries if ours.isdisjoint(e.parts[:n] for n in range(len(e.parts) + 1))]
    # A folder that only leads to one of ours is no student either.
    leading = {p[:n] for p in ours for n in range(len(p))}
    return [each for each in kept if each.parts not in leading]


def _find_attempts(download: Download, entries: list[Member], context: Context) -> None:
    found = _attempts_in(download, entries, download.files.path.resolve().name, context, depth=0)
    known = ("__MACOSX", "__pycache__", ".ipynb_checkpoints", ".git")
    download.strays = sorted(top for top in download.strays if top not in known)
    download.attempts = _one_each(found)
    download.notes += [
        f"{each.label} was taken for a student's name. If it is not, name the file or its folder "
        "after the student, and give the folder above it."
        for each in download.attempts
        if each.platform is Platform.PLAIN and plain.names_a_set(each.label, context.set_name)
    ]


def _attempts_in(
    download: Download, entries: list[Member], root: str, context: Context, *, depth: int
) -> list[Attempt]:
    source = download.files.source
    items = by_top_name(entries)
    while True:
        found = _take_platforms(items, source, context)
        wrapper = None if found else _wrapper(items, source, context)
        if wrapper is None:
            break
        download.notes.append(f"The submissions were taken from the folder {wrapper}.")
        entries, root = inside(items.pop(wrapper)), wrapper
        download.strays += items
        items = by_top_name(entries)
    found = found or by_metadata.take_nbgrader(
        items, source, context.set_name, root, download.notes
    )
    sections = {
        top: _attempts_in(download, inside(items.pop(top)), top, context, depth=depth + 1)
        for top, own in sorted(items.items())
        if depth < _MOST_SECTION_DEPTH and plain.is_section(top, own, context.set_name)
    }
    found += plain.take_plain(items, context.handouts)
    download.strays += items
    for top in list(sections):
        download.notes.append(f"The folder {top} was taken for part of the class.")
        found += sections.pop(top) if plain.is_batch(top, context.set_name) else []
    # Two sections may each have an Ann.
    uses = Counter(label for own in (found, *sections.values()) for label in {a.label for a in own})
    for top, own in sections.items():
        found += [replace(a, label=f"{a.label} ({top})") if uses[a.label] > 1 else a for a in own]
    if plain.says_late(root, context.set_name):
        return [replace(a, late=True) if a.platform is Platform.PLAIN else a for a in found]
    return found


def _take_platforms(items: Items, source: Container, context: Context) -> list[Attempt]:
    """Each reader takes its own items out of `items`. Canvas's names are the least distinct."""
    return [
        *by_metadata.take_gradescope(items, source),
        *by_file_name.take_moodle(items),
        *by_file_name.take_blackboard(items, source, context.logins, context.set_name),
        *by_file_name.take_brightspace(items),
        *by_file_name.take_canvas(items, context.set_name),
    ]


def _wrapper(items: Items, source: Container, context: Context) -> str | None:
    """The folder that holds the whole class, if there is one."""
    if "submitted" in items and items.keys() & {"source", "release", "nbgrader_config.py"}:
        return "submitted"
    tops = [top for top, entries in items.items() if not plain.is_staff_item(top, entries)]
    if len(tops) != 1 or not is_folder(items[tops[0]]):
        return None
    children = by_top_name(inside(items[tops[0]]))
    if not any(not is_closed(top) for top in children):
        return None
    handed_in = {top: each for top, each in children.items() if top not in context.handouts}
    least = 2 if isinstance(source, Archive) else 3  # zipping a folder wraps it
    if plain.holds_a_class(tops[0], handed_in, context.set_name, least):
        return tops[0]
    return tops[0] if _take_platforms(children, source, context) else None


def _one_each(attempts: list[Attempt]) -> list[Attempt]:
    by_student = defaultdict(list)
    for each in attempts:
        who = each.label if each.platform is Platform.PLAIN or not each.ids else repr(each.ids)
        by_student[each.platform, who].append(each)
    chosen = sorted((_latest(own) for own in by_student.values()), key=_by_label)
    uses: Counter[str] = Counter()
    for each in chosen:
        uses[each.label] += 1
        if uses[each.label] > 1:
            label = f"{each.label} ({each.platform} {uses[each.label]})"
            for attempt in (each, *each.others):
                attempt.label = label
    return chosen


def _by_label(attempt: Attempt) -> tuple[str, bool, str]:
    return attempt.label, attempt.platform is Platform.PLAIN, repr(attempt.ids)


def _latest(parts: list[Attempt]) -> Attempt:
    """The latest attempt, with the others in it. Files of one time are one attempt."""
    timed = all(each.submitted for each in parts)
    by_time = defaultdict(list)
    for each in parts:
        in_late_folder = each.late and each.platform is Platform.PLAIN
        by_time[_time(each) if timed else None, in_late_folder].append(each)
    first = min(parts, key=lambda each: each.label)
    *others, latest = (
        replace(
            first,
            ids={kind: value for each in parts for kind, value in each.ids.items()},
            submitted=own[0].submitted if timed else None,
            late=any(each.late for each in own),
            order=max(each.order for each in own),
            files=[file for each in own for file in each.files],
        )
        for _, own in sorted(by_time.items())
    )
    return replace(latest, others=others)


def _time(attempt: Attempt) -> datetime:
    """For ordering only. One platform's times with no zone are all in the same one."""
    moment = attempt.submitted or datetime.min
    return moment.replace(tzinfo=moment.tzinfo or UTC)
