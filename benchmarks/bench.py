"""A course and an installed Ridgeline, which the benchmark's parts share."""

import json
import shutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.classes import (
    Notebook,
    write_class,
)
from benchmarks.timing import CHECKOUT, Command, Cost, install, timed

CLASS_SIZE = 300


def say(label: str, figure: str) -> None:
    print(f"{label:<58}{figure}", flush=True)


class Bench:
    def __init__(self, folder: Path, sets: list[str], peer_count: int) -> None:
        self.folder, self.sets, self.peer_count = folder, sets, peer_count
        self.tools = install(folder / "environment", CHECKOUT)
        self.ridgeline = self.tools / "ridgeline"
        self.course, self.handed_in = folder / "course", folder / "class"
        self.peer_seconds: float | None = None  # for each notebook, in the faster peer
        self.peer_check_seconds: float | None = None
        seconds = timed([self.ridgeline, "init", self.course], cwd=folder).seconds
        say("ridgeline init", f"{seconds:.1f} s")
        self.solved = cache(self._solved)

    def _solved(self, name: str) -> Notebook:
        """The lesson, solved and run, with its saved plots."""
        out = self.folder / "solved" / name
        timed([self.ridgeline, "release", name, "--solutions", "--out", out], cwd=self.course)
        return json.loads(max(out.rglob("*.ipynb"), key=lambda p: p.stat().st_size).read_bytes())

    def grade(
        self, name: str, notebooks: Iterable[Notebook] | None, *flags: str, memory: bool = False
    ) -> Cost:
        """Grade new notebooks in an empty gradebook, or (None) the last ones again."""
        if notebooks is not None:
            self.start_again()
            write_class(self.handed_in, notebooks)
        return self.grade_from(name, self.handed_in, *flags, memory=memory)

    def grade_from(self, name: str, path: Path, *flags: str, memory: bool = False) -> Cost:
        command: Command = [self.ridgeline, "grade", name, path, "--out", self.folder / "out"]
        return timed([*command, *flags], cwd=self.course, memory=memory)

    def run(self, *arguments: str | Path) -> float:
        return timed([self.ridgeline, *arguments], cwd=self.course).seconds

    def start_again(self) -> None:
        for old in (self.handed_in, self.folder / "out", self.course / "backups"):
            shutil.rmtree(old, ignore_errors=True)
        for path in self.course.glob("gradebook.sqlite*"):
            path.unlink()

    def results(self) -> dict[str, Any]:
        lines = (self.folder / "out" / "results.jsonl").read_text(encoding="utf-8").splitlines()
        return {row["student"]: row for row in map(json.loads, lines)}

    def expect_full_marks(self, count: int) -> None:
        """A quick run that graded wrongly would prove nothing."""
        rows = self.results().values()
        full = sum(all(q["outcome"] == "passed" for q in row["questions"].values()) for row in rows)
        if full != count or any(row["status"] != "graded" for row in rows):
            raise SystemExit(f"{full} notebooks had full marks, where {count} should have.")

    def against_peers(self, cost: Cost, count: int = CLASS_SIZE) -> str:
        ratio = (
            f", {self.peer_seconds * count / cost.seconds:.0f} times the peer"
            if self.peer_seconds
            else ""
        )
        memory = f", {cost.megabytes:.0f} MB" if cost.megabytes else ""
        return f"{cost.seconds:.2f} s, {1000 * cost.seconds / count:.1f} ms each{ratio}{memory}"
