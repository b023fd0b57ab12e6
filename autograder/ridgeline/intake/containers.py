"""Lists and reads a folder, a zip or one file, all in the same way."""

import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple, Protocol

MOST_ENTRIES = 1_000_000

# Never looked into. They are listed, so that a folder with nothing else is still a student.
# The last is the checker, which comes back when a whole release folder is handed in.
_CLOSED_FOLDERS = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "selfcheck"}
_LITTER = re.compile(r"\._.*|\.~.*|~\$.*|\.DS_Store|Thumbs\.db|desktop\.ini", re.DOTALL)
_UTF8_FLAG = 0x800


class MemberKind(Enum):
    FILE = "file"
    FOLDER = "folder"
    SPECIAL = "special"  # a link, a pipe or a device, which is never followed or read


class Member(NamedTuple):
    parts: tuple[str, ...]
    kind: MemberKind
    size: int
    handle: str | int  # how its source finds it

    @property
    def path(self) -> str:
        return "/".join(self.parts)


class BadContainer(Exception):
    """A zip or a folder that cannot be used. The text follows its name: "is damaged"."""


class Container(Protocol):
    def entries(self) -> list[Member]: ...

    def read(self, entry: Member) -> bytes: ...


def is_closed(folder: str) -> bool:
    return folder in _CLOSED_FOLDERS or folder.startswith(".")


def _text(name: str) -> str:
    """A name in another encoding keeps its odd bytes, spelled out."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _kind(mode: int) -> MemberKind:
    if stat.S_ISREG(mode):
        return MemberKind.FILE
    return MemberKind.FOLDER if stat.S_ISDIR(mode) else MemberKind.SPECIAL


class FolderContainer:
    def __init__(self, root: Path) -> None:
        self._root = root

    def entries(self) -> list[Member]:
        found: list[Member] = []
        waiting: list[tuple[tuple[str, ...], str]] = [((), str(self._root))]
        while waiting:
            parts, folder = waiting.pop()
            try:
                with os.scandir(folder) as listing:
                    children = [_entry(parts, e) for e in listing if not _LITTER.fullmatch(e.name)]
            except OSError:
                if not parts:
                    raise
                children = [Member((*parts, "*"), MemberKind.SPECIAL, 0, folder)]
            found += children
            if len(found) > MOST_ENTRIES:
                raise BadContainer(f"holds over {MOST_ENTRIES:,} files")
            waiting += [
                (each.parts, str(each.handle))
                for each in children
                if each.kind is MemberKind.FOLDER and not is_closed(each.parts[-1])
            ]
        return found

    def read(self, entry: Member) -> bytes:
        def no_links(path: str, flags: int) -> int:  # it may have been swapped since it was listed
            return os.open(
                path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
            )

        with open(str(entry.handle), "rb", opener=no_links) as file:
            return file.read(entry.size) if stat.S_ISREG(os.fstat(file.fileno()).st_mode) else b""


def _entry(parents: tuple[str, ...], found: os.DirEntry[str]) -> Member:
    status = found.stat(follow_symlinks=False)
    return Member((*parents, _text(found.name)), _kind(status.st_mode), status.st_size, found.path)


class OneFile(FolderContainer):
    def entries(self) -> list[Member]:
        real = self._root.resolve()
        return [Member((_text(self._root.name),), MemberKind.FILE, real.stat().st_size, str(real))]


class Archive:
    """A zip. Each process opens it for itself, since a forked copy would share its position."""

    def __init__(self, file: Path | IO[bytes]) -> None:
        self._file = file

    @cached_property
    def _zip(self) -> zipfile.ZipFile:
        with _zip_errors():
            return zipfile.ZipFile(self._file)

    def close(self) -> None:
        if opened := self.__dict__.pop("_zip", None):
            opened.close()

    def entries(self) -> list[Member]:
        members = self._zip.infolist()
        if len(members) > MOST_ENTRIES:
            raise BadContainer(f"holds over {MOST_ENTRIES:,} files")
        found = []
        for index, member in enumerate(members):
            name = _member_name(member)
            parts = tuple(part for part in name.split("/") if part not in ("", "."))
            if ".." in parts or re.match("/[^/]|//|[A-Za-z]:/", name):
                raise BadContainer(f"has a path that leads out of it: {name}")
            closed = next((i for i, part in enumerate(parts[:-1], 1) if is_closed(part)), 0)
            if closed or (parts and name.endswith("/")):
                found.append(Member(parts[: closed or None], MemberKind.FOLDER, 0, -1))
            elif parts and not _LITTER.fullmatch(parts[-1]):
                link = stat.S_ISLNK(member.external_attr >> 16)
                kind = MemberKind.SPECIAL if link else MemberKind.FILE
                found.append(Member(parts, kind, member.file_size, index))
        return list(dict.fromkeys(found))

    def read(self, entry: Member) -> bytes:
        member = self._zip.infolist()[int(entry.handle)]
        # Python unpacks the other methods with no bound, whatever size the zip declares.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadContainer("is packed by a method other than the usual one, Deflate")
        if member.flag_bits & 1:
            raise BadContainer("is locked with a password")
        with _zip_errors(), self._zip.open(member) as file:
            return file.read(entry.size + 1)


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


@contextmanager
def _zip_errors() -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError) as error:
        raise BadContainer("is damaged, cut short or not a zip") from error
