"""Which answer each marker has open, so that markers who work at once are given different ones."""

import time
from collections.abc import Sequence

LASTS_SECONDS = 90  # a browser lets a tab in the background call only once a minute


class Claims:
    def __init__(self) -> None:
        self._open: dict[str, tuple[str, str]] = {}  # a question and an answer group, by marker
        self._heard: dict[str, float] = {}

    def renew(self, marker: str) -> None:
        self._heard[marker] = time.monotonic()

    def take(self, marker: str, question: str, wanted: Sequence[str]) -> tuple[str, list[str]]:
        """Gives the first that is free, if any, and the markers who have the others."""
        self.renew(marker)
        holders = {
            group: other
            for other, (name, group) in self._open.items()
            if other != marker and name == question
            if time.monotonic() - self._heard[other] < LASTS_SECONDS
        }
        free = next((each for each in wanted if each not in holders), "")
        self._open[marker] = question, free
        return free, [holders[each] for each in wanted if each in holders]
