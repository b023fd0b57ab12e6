"""The one thread that marks. SQLite ties an open file to the thread that opened it."""

import math
import queue
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from ridgeline.common.console import say
from ridgeline.common.errors import UserError
from ridgeline.marking.model import MarkingStore

_IDLE_SECONDS = 2  # before feedback is rewritten


class Desk:
    def __init__(self) -> None:
        self.stores: dict[str, MarkingStore] = {}  # those that are open, by set
        self._waiting: queue.Queue[tuple[Callable[[], Any], Future[Any]]] = queue.Queue()

    def run(self, work: Callable[[], Any]) -> Any:
        """Called on a request's thread."""
        result: Future[Any] = Future()
        self._waiting.put((work, result))
        return result.result()

    def work(self) -> None:
        """Does the requests' work in turn, for ever."""
        due = time.monotonic() + _IDLE_SECONDS
        while True:
            with suppress(queue.Empty):
                work, result = self._waiting.get(timeout=_IDLE_SECONDS / 4)
                changes = self._changes()
                try:
                    result.set_result(work())
                except Exception as error:
                    result.set_exception(error)
                if self._changes() != changes:
                    due = time.monotonic() + _IDLE_SECONDS
            if time.monotonic() > due:
                due = math.inf
                try:
                    for store in self.stores.values():
                        store.catch_up()
                except UserError as error:
                    say(f"ridgeline: {error}", stream=sys.stderr)

    def _changes(self) -> int:
        return sum(each.database.db.total_changes for each in self.stores.values())
