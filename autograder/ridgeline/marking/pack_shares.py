"""Makes the markers' files, all at once, so that each notebook is read only once."""

import hashlib
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path

import msgspec

from ridgeline.batch.pool import run_pool
from ridgeline.checker.exam.model import Exam
from ridgeline.course.paths import Course
from ridgeline.gradebook.database import Database
from ridgeline.gradebook.store import open_gradebook
from ridgeline.marking.gradebook_store import GradebookStore
from ridgeline.marking.model import Block, WrittenQuestion
from ridgeline.marking.reader import Reader, Source
from ridgeline.marking.share_file import start_share

_ANSWERS_TO_A_BATCH = 500  # one batch is read sooner than a process starts

# By answer: the digests of its blocks, and of its notebook's.
_Places = list[tuple[list[bytes], list[bytes]]]


class _NewShare(Database):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._kept: set[bytes] = set()

    def keep(self, digests: list[bytes], blocks: Mapping[bytes, bytes]) -> bytes:
        """Lesson text and plots are the same for most students, so each block is kept once."""
        for digest in digests:
            if digest not in self._kept:
                self._kept.add(digest)
                self.insert("blocks", digest=digest, data=blocks[digest])
        return msgspec.msgpack.encode(digests)


def pack_shares(
    store: GradebookStore, hands: Mapping[str, list[WrittenQuestion]], *, names: bool
) -> Iterator[tuple[str, bytes]]:
    """Each marker's file. Their questions have only their own answer groups."""
    with tempfile.TemporaryDirectory() as folder:
        shares = {}
        with ExitStack() as stack:
            for number, (marker, questions) in enumerate(hands.items()):
                share = shares[marker] = _NewShare(Path(folder, str(number)))
                stack.enter_context(closing(share.db))
                stack.enter_context(share.transaction())
                start_share(share, store, marker, questions)
            _pack_answers(store, hands, shares, names)
        yield from ((marker, share.path.read_bytes()) for marker, share in shares.items())


def _pack_answers(
    store: GradebookStore,
    hands: Mapping[str, list[WrittenQuestion]],
    shares: Mapping[str, _NewShare],
    names: bool,
) -> None:
    dealt = [
        (store.source(question, group), shares[marker], question, group)
        for marker, questions in hands.items()
        for question in questions
        for group in question.groups.values()
    ]
    dealt.sort(key=lambda each: each[0].files)
    size = _ANSWERS_TO_A_BATCH
    batches = [
        (start, [each[0] for each in dealt[start : start + size]])
        for start in range(0, len(dealt), size)
    ]
    read = partial(_read_batch, store.book.course, replace(store.exam), store.lesson)
    done = run_pool(read, batches, fork=False) if batches[1:] else zip(batches, map(read, batches))
    for (start, _), (places, blocks) in done:
        for (answer, notebook), (_, share, question, group) in zip(places, dealt[start:]):
            share.insert(
                "piles",
                question=question.name,
                pile=group.id,
                answer=share.keep(answer, blocks),
                notebook=share.keep(notebook, blocks),
                names=msgspec.json.encode(store.names(question, group) if names else []),
            )


def _read_batch(
    course: Course, exam: Exam, lesson: set[str], batch: tuple[int, list[Source]]
) -> tuple[_Places, dict[bytes, bytes]]:
    """Also gives each block, packed, by its digest."""
    places, blocks = _Places(), dict[bytes, bytes]()

    @lru_cache(1000)
    def pack(block: Block) -> bytes:
        data = msgspec.msgpack.encode(block)
        digest = hashlib.sha256(data).digest()[:12]
        blocks[digest] = zlib.compress(data, 1)
        return digest

    with open_gradebook(course) as book:
        reader = Reader(book, exam)
        for _, (first, *others) in groupby(batch[1], lambda each: (each.files, each.hidden)):
            notebook = [*map(pack, reader.notebook(first, lesson))]
            places += [([*map(pack, reader.answer(each))], notebook) for each in (first, *others)]
    return places, blocks
