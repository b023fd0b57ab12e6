"""Reads one student's notebooks and scripts, also from zips, within limits."""

import io
import re
from collections.abc import Iterable

from ridgeline.checker.notebook.read import MOST_FILE_BYTES, TEXT_DOCUMENTS
from ridgeline.common.errors import Unreadable
from ridgeline.intake.containers import Archive, BadContainer, Container, Member, MemberKind

MOST_STUDENT_BYTES = 128 * 2**20  # of notebooks, scripts and zips, unpacked
MOST_STUDENT_FILES = 500  # of those kinds
MOST_ZIP_ENTRIES = 50_000
MOST_ZIP_DEPTH = 4
MOST_DOCUMENTS = 20
MOST_TEXT_BYTES = 200_000  # a longer text file is data

# Browsers and mail programs add the second ending.
WORK_ENDING = re.compile(r"\.(?:(?P<code>ipynb|py)(?:\.txt|\.json)?|zip)\Z", re.IGNORECASE)
# What may hold a written answer, unless a release or a host put it there.
_DOCUMENT = re.compile(r"(?i)\.(?:pdf|docx?|odt|rtf|pages|html?|png|jpe?g|heic|txt|md|tex|rst)\Z")
_HANDOUT = re.compile(r"(?i)(?:\A|/)(?:README\.md|(?:requirements|timestamp|license)\.txt)\Z")


def may_hold_work(path: str) -> bool:
    return WORK_ENDING.search(path) is not None


def read_files(source: Container, files: Iterable[tuple[str, Member]]) -> dict[str, bytes]:
    """What `find_answers` needs, by path. Raises Unreadable for a fault of the student's own."""
    reader = _Reader()
    reader.add(source, files, 0)
    if not reader.code and reader.special:
        raise Unreadable(
            f"{min(reader.special)} is a link, or something else that cannot be read as a file. "
            "Hand in the notebook itself."
        )
    if not reader.code:
        return dict.fromkeys(sorted(reader.others)[:5], b"")
    return reader.code | reader.documents


def _read(source: Container, path: str, entry: Member) -> bytes:
    try:
        return source.read(entry)
    except OSError as error:
        raise Unreadable(
            f"{path} cannot be read: {error.strerror}. Mend that, and grade again."
        ) from error


class _Reader:
    def __init__(self) -> None:
        self.code: dict[str, bytes] = {}
        self.documents: dict[str, bytes] = {}
        self.others: list[str] = []
        self.special: list[str] = []
        self._bytes = self._files = self._entries = 0

    def add(self, source: Container, files: Iterable[tuple[str, Member]], depth: int) -> None:
        wanted = []
        for path, entry in sorted(files, key=lambda pair: pair[0]):
            ending = WORK_ENDING.search(path)
            if entry.kind is MemberKind.FILE and ending:
                self._count(path, entry.size, is_code=bool(ending["code"]))
                wanted.append((path, entry, ending))
            elif entry.kind is MemberKind.FILE:
                self.others.append(path)
                self._add_document(source, path, entry)
            elif entry.kind is MemberKind.SPECIAL:
                self.special.append(path)
        for path, entry, ending in wanted:
            data = _read(source, path, entry)
            if not ending["code"]:
                self._add_zip(path, data, depth + 1)
                continue
            path = path[: ending.end("code")]
            while self.code.setdefault(path, data) != data:  # a zip may hold one name twice
                path = f"again/{path}"

    def _add_document(self, source: Container, path: str, entry: Member) -> None:
        """Text is kept. Of a PDF or a picture, the size is enough to send a marker to it."""
        wanted = entry.size and _DOCUMENT.search(path) and not _HANDOUT.search(path)
        if not wanted or len(self.documents) >= MOST_DOCUMENTS:
            return
        if not path.lower().endswith(TEXT_DOCUMENTS):
            self.documents[path] = f"{entry.size:,} bytes".encode()
        elif entry.size <= MOST_TEXT_BYTES:
            self.documents[path] = _read(source, path, entry)

    def _count(self, path: str, size: int, *, is_code: bool) -> None:
        self._bytes += size
        self._files += 1
        if is_code and size > MOST_FILE_BYTES:
            raise Unreadable(
                f"{path} is over {MOST_FILE_BYTES // 2**20} MB. "
                "Clear its outputs and save it again."
            )
        if self._bytes > MOST_STUDENT_BYTES or self._files > MOST_STUDENT_FILES:
            raise Unreadable(
                f"With {path}, the notebooks, scripts and zips pass {MOST_STUDENT_BYTES // 2**20} "
                f"MB unpacked or {MOST_STUDENT_FILES} files. Hand in the notebook alone."
            )

    def _add_zip(self, path: str, data: bytes, depth: int) -> None:
        self.others.append(path)
        try:
            if depth > MOST_ZIP_DEPTH:
                raise BadContainer(f"lies inside {MOST_ZIP_DEPTH} other zips")
            # Counted by the headers' signature, as merely opening a zip builds them all.
            self._entries += data.count(b"PK\x01\x02")
            if self._entries > MOST_ZIP_ENTRIES:
                raise BadContainer(f"holds over {MOST_ZIP_ENTRIES:,} files")
            archive = Archive(io.BytesIO(data))
            self.add(archive, [(f"{path}/{each.path}", each) for each in archive.entries()], depth)
        except BadContainer as error:
            raise Unreadable(f"{path} {error}. Hand in the notebook itself.") from error
