"""Makes the markers' files, all at once, so that each notebook is read only once."""

import hashlib
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import msgspec

from ridgeline.gradebook.database import Database
from ridgeline.marking.gradebook_store import GradebookStore
from ridgeline.marking.model import Block, WrittenQuestion
from ridgeline.marking.share_file import start_share

_Packed = tuple[bytes, bytes]  # a block's digest and its data


class _NewShare(Database):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._kept: set[bytes] = set()

    def keep(self, blocks: list[_Packed]) -> bytes:
        """Lesson text and plots are the same for most students, so each block is kept once."""
        for digest, data in blocks:
            if digest not in self._kept:
                self._kept.add(digest)
                self.insert("blocks", digest=digest, data=data)
        return msgspec.msgpack.encode([digest for digest, _ in blocks])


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
    pack = lru_cache(1000)(_pack)
    dealt = [
        (store.source(question, group), shares[marker], question, group)
        for marker, questions in hands.items()
        for question in questions
        for group in question.groups.values()
    ]
    dealt.sort(key=lambda each: each[0])
    for _, from_one_notebook in groupby(dealt, key=lambda each: each[0]):
        notebook: list[_Packed] = []
        for _, share, question, group in from_one_notebook:
            notebook = notebook or [*map(pack, store.notebook(question, group))]
            share.insert(
                "piles",
                question=question.name,
                pile=group.id,
                answer=share.keep([*map(pack, store.answer(question, group))]),
                notebook=share.keep(notebook),
                names=msgspec.json.encode(store.names(question, group) if names else []),
            )


def _pack(block: Block) -> _Packed:
    data = msgspec.msgpack.encode(block)
    return hashlib.sha256(data).digest()[:12], zlib.compress(data, 1)
