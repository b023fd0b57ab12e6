"""Downloads with no platform: `<student>.ipynb`, `<student>.py`, `<student>.zip`, `<student>/…`."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from ridgeline.checker.notebook.read import TEXT_DOCUMENTS
from ridgeline.intake.attempts import Attempt, Items, by_top_name, inside, is_folder, named_files
from ridgeline.intake.containers import Member, MemberKind, is_closed
from ridgeline.intake.unpack import WORK_ENDING, may_hold_work
from ridgeline.platforms import Platform

_OTHER_ENDING = re.compile(r"(?:\.tar)?\.[A-Za-z0-9]{1,5}\Z")
# What staff keep beside the submissions. Any other file is taken for a student's.
_STAFF_FILE = re.compile(
    r"(?:\..*|readme.*|license|index\.html|.*\.(?:csv|tsv|xlsx?|jsonl?|ya?ml|toml|log|txt|md)"
    r"|gradebook\.sqlite.*)",
    re.IGNORECASE | re.DOTALL,
)
_COPY = re.compile(r"(?i)(?: ?\(\d+\)|[-_ ]+copy ?\d*|[-_ ]+v\d+)+\Z")
_SECTION = re.compile(
    r"(?i)(?:sec|section|tutorial|recitation)(?:[-_ ]*\d{1,3}|[-_ ]+[a-z]\d{0,3})"
)
_CLASS_WORDS = set("submissions submitted download downloads export students uploads".split())
# A folder with only these in its name holds more work by the same class.
_BATCH_WORDS = _CLASS_WORDS | set(
    """late extension extensions extended resubmission resubmissions resubmitted resubmits regrade
    regrades makeup makeups extra emailed email mailed on time ontime""".split()
)
_SET_WORDS = set("hw homework assignment ps pset problem set lab class section batch".split())
_WORK_WORDS = _SET_WORDS | set(
    """answer answers attempt backup check code copy data draft final first fixed helper helpers
    last latest lesson main my new notebook notebooks of old one original plot plots real redo
    revised scratch second solution solutions src submission test tests third try two untitled
    updated utils v version work right wrong good bad correct broken other another""".split()
)


def student_name(top: str, entries: list[Member]) -> str:
    ending = None if is_folder(entries) else WORK_ENDING.search(top) or _OTHER_ENDING.search(top)
    return top[: ending.start()] or top if ending else top


def is_staff_item(top: str, entries: list[Member]) -> bool:
    if is_folder(entries):
        return is_closed(top)
    return not may_hold_work(top) and _STAFF_FILE.fullmatch(top) is not None


def take_plain(items: Items, handouts: Collection[str]) -> list[Attempt]:
    """`handouts` are the paths of the set's own helpers and data, which are nobody's work."""
    attempts = []
    working = {student_name(top, own) for top, own in items.items() if may_hold_work(top)}
    for top, entries in list(items.items()):
        paths = {each.path for each in entries if each.kind is not MemberKind.FOLDER}
        beside_work = top.endswith(TEXT_DOCUMENTS) and student_name(top, entries) in working
        if (is_staff_item(top, entries) and not beside_work) or (
            paths and paths.issubset(handouts)
        ):
            continue
        label = student_name(top, items.pop(top))
        cloned = any(each.parts[1:] == (".git",) for each in entries)
        ids = {"student": label, "repository": label} if cloned else {}
        attempts.append(Attempt(Platform.PLAIN, label, ids=ids, files=named_files(entries, top)))
    return attempts


def holds_a_class(folder: str, children: Items, set_name: str, least: int) -> bool:
    """Whether a lone folder wraps the class, or is one student's. Only names can tell.

    It takes `least` children that are named like people, not like work, or a telling name.
    """
    own, topic = _words(folder), _words(set_name)
    if own & _CLASS_WORDS or names_a_set(folder, set_name):
        return True
    names = _work_names(children)
    if list(names.values()).count(False) == 1 and len(names) < 8:
        return False  # a notebook and its helpers
    count = len(people_among(names, f"{set_name} {folder}"))
    return count >= least or (count > 1 and bool(own & (_SET_WORDS | topic)))


def names_a_set(name: str, set_name: str) -> bool:
    return bool(words := _words(name)) and words <= _SET_WORDS | _words(set_name)


def people_among(names: Iterable[str], topic: str) -> set[str]:
    """Those that look like a person's, not like a piece of work's, with copies counted once."""
    return {
        _COPY.sub("", name)
        for name in names
        if len(name) > 1
        and (re.fullmatch(r"\d{3,}", name) or not _words(name) <= _WORK_WORDS | _words(topic))
    }


def is_section(folder: str, entries: list[Member], set_name: str) -> bool:
    """Whether a folder beside others holds part of the class."""
    if not (_SECTION.fullmatch(folder) or is_batch(folder, set_name)):
        return False
    return bool(people_among(_work_names(by_top_name(inside(entries))), f"{set_name} {folder}"))


def is_batch(folder: str, set_name: str) -> bool:
    """Whether its name is like `late` or `hw1 resubmissions`."""
    words = _words(folder) - _SET_WORDS - _words(set_name) - {"work", "day", "days"}
    return bool(words) and words <= _BATCH_WORDS


def says_late(folder: str, set_name: str) -> bool:
    return is_batch(folder, set_name) and "late" in _words(folder)


def people_inside(paths: Iterable[str], topic: str) -> set[str]:
    """The people after whom the files of one student's folder or zip seem to be named."""
    parts = [WORK_ENDING.sub("", path).split("/") for path in paths]
    differing = (names for names in zip(*parts) if len(set(names)) > 1)
    return people_among(next(differing, ()), topic)


def _work_names(children: Items) -> dict[str, bool]:
    """The name of each child that may hold work, and whether it is a script."""
    return {
        student_name(top, entries): top.lower().endswith(".py")
        for top, entries in children.items()
        if not is_closed(top) and any(may_hold_work(each.path) for each in entries)
    }


def likeness(label: str) -> str:
    """Equal for names that differ only by case, accents, a section or the mark of a copy."""
    name, _, section = label.removesuffix(")").rpartition(" (")
    name = name if _SECTION.fullmatch(section) else label
    letters = unicodedata.normalize("NFKD", _COPY.sub("", name)).casefold()
    return "".join(c for c in letters if not unicodedata.combining(c))


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", name.lower()))
