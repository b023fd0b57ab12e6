"""The benchmark's parts. Each prints its own lines."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks import light_set
from benchmarks.classes import (
    RUNAWAYS,
    SLIPS,
    Notebook,
    lesson_class,
    padded,
    restyled,
    student_name,
    write_class,
)
from benchmarks.marking import time_marking
from benchmarks.pages import time_pages
from benchmarks.peers import run_nbgrader, run_otter
from benchmarks.timing import CHECKOUT, Command, Cost, install, timed, typical
from ridgeline.batch.pool import available_cores
from ridgeline.course.paths import Course
from ridgeline.freeze.load import load_exam
from ridgeline.workflows.demo import edited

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
            for old in (self.handed_in, self.folder / "out"):
                shutil.rmtree(old, ignore_errors=True)
            write_class(self.handed_in, notebooks)
            self.empty_gradebook()
        command: Command = [
            self.ridgeline,
            "grade",
            name,
            self.handed_in,
            "--out",
            self.folder / "out",
        ]
        return timed([*command, *flags], cwd=self.course, memory=memory)

    def empty_gradebook(self) -> None:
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


def peers(bench: Bench) -> None:
    """The same functions and checks in Ridgeline, nbgrader and otter."""
    light_set.add_to_course(bench.course)
    exam = load_exam(Course(bench.course).problem_set(light_set.NAME))
    count = bench.peer_count
    runs = {
        "nbgrader": run_nbgrader(bench.folder / "nbgrader", exam, count),
        "otter": run_otter(bench.folder / "otter", exam, count),
    }
    bench.peer_seconds = min(run.seconds for run in runs.values()) / count
    bench.peer_check_seconds = min(run.check_seconds for run in runs.values())
    bench.grade(light_set.NAME, lesson_class(light_set.notebook(), light_set.SLIPS, count))
    totals = {student: row["total"] for student, row in bench.results().items()}
    for name, run in runs.items():
        if run.totals != totals:
            raise SystemExit(f"{name}'s marks differ from ours, so the work was not the same.")
        say(
            f"{name}, {count} light notebooks",
            f"{run.seconds:.0f} s, {1000 * run.seconds / count:.0f} ms each",
        )
        say(f"{name}, a student's own check", f"{run.check_seconds:.2f} s")
    cost = bench.grade(
        light_set.NAME, lesson_class(light_set.notebook(), light_set.SLIPS, CLASS_SIZE)
    )
    say(f"Ridgeline, {CLASS_SIZE} light notebooks", bench.against_peers(cost))
    _time_check(bench, light_set.NAME, light_set.notebook())


def lessons(bench: Bench) -> None:
    """Each set's full suite on 300 solved lessons with saved plots, a third with mistakes."""
    for name in bench.sets:
        cost = bench.grade(
            name, lesson_class(bench.solved(name), SLIPS[name], CLASS_SIZE), memory=True
        )
        bench.expect_full_marks(2 * CLASS_SIZE // 3)
        say(f"{name}, {CLASS_SIZE} lessons", bench.against_peers(cost))
        say("  the same class again", f"{bench.grade(name, None).seconds:.2f} s")


def styles(bench: Bench) -> None:
    """Classes of loop-style answers, pandas-style answers, and 3 MB notebooks."""
    name = "least_squares"
    solved, alternatives = bench.solved(name), bench.course / "reference" / name / "alternatives"
    for label, notebook in {
        "plain loops": restyled(solved, alternatives / "loops.py"),
        "pandas": restyled(solved, alternatives / "guarded_frames.py"),
        "3 MB each": padded(solved, 3 * 2**20),
    }.items():
        cost = bench.grade(name, [notebook] * CLASS_SIZE, memory=True)
        bench.expect_full_marks(CLASS_SIZE)
        say(f"{name}, {CLASS_SIZE} lessons, {label}", bench.against_peers(cost))


def scale(bench: Bench) -> None:
    """300, 3,000 and 10,000 submissions, with the report, an export and marking."""
    name = "least_squares"
    for count in (CLASS_SIZE, 3000, 10_000):
        cost = bench.grade(name, lesson_class(bench.solved(name), SLIPS[name], count), memory=True)
        bench.expect_full_marks(2 * count // 3)
        say(f"{name}, {count} lessons", bench.against_peers(cost, count))
        sheet = bench.folder / "sheet.csv"
        rows = [f"{student},{row},,{student},A," for row, student in enumerate(bench.results(), 1)]
        sheet.write_text(
            "\n".join(["Student,ID,SIS User ID,SIS Login ID,Section,least_squares (1)", *rows])
        )
        commands: dict[str, Command] = {
            "report": ["report", name, "--out", bench.folder / "report.html"],
            "export": [
                "export",
                "canvas",
                name,
                sheet,
                "--automatic",
                "--out",
                bench.folder / f"upload{count}",
            ],
        }
        for label, command in commands.items():
            say(
                f"  {label}",
                f"{timed([bench.ridgeline, *command], cwd=bench.course).seconds:.2f} s",
            )
        if count == 3000:
            for label, figure in time_marking(bench.ridgeline, bench.course, name).items():
                say(f"  {label}", figure)


def pages(bench: Bench) -> None:
    """The pages of `ridgeline serve`, with 3,000 students."""
    name = "least_squares"
    bench.grade(name, lesson_class(bench.solved(name), SLIPS[name], 3000))
    shutil.rmtree(bench.folder / "out")  # the pages keep no graded folder
    for label, figure in time_pages(bench.ridgeline, bench.course, name, student_name(3)).items():
        say(label, figure)


def commands(bench: Bench) -> None:
    """The short commands, and a student's own check."""
    say("ridgeline --help", f"{typical([bench.ridgeline, '--help'], bench.course):.2f} s")
    say("ridgeline status", f"{typical([bench.ridgeline, 'status'], bench.course):.2f} s")
    for name in bench.sets:
        _time_check(bench, name, bench.solved(name))


def _time_check(bench: Bench, name: str, solved: Notebook) -> None:
    out = bench.folder / "release"
    seconds = timed([bench.ridgeline, "release", name, "--out", out], cwd=bench.course).seconds
    say(f"ridgeline release {name}", f"{seconds:.2f} s")
    (out / name / f"{name}.ipynb").write_text(json.dumps(solved), encoding="utf-8")
    seconds = typical([bench.tools / "python", "check.py"], out / name)
    peer = bench.peer_check_seconds
    say(
        "  python check.py",
        f"{seconds:.2f} s" + (f", {peer / seconds:.1f} times the peer" if peer else ""),
    )


def load(bench: Bench) -> None:
    """1,000 submissions, one in ten a runaway: the others' marks must be those of a quiet run."""
    name, count = "least_squares", 1000
    quiet_class = list(lesson_class(bench.solved(name), SLIPS[name], count))
    bench.grade(name, quiet_class)
    quiet = dict(row for number, row in enumerate(sorted(bench.results().items())) if number % 10)
    noisy_class = [
        each if number % 10 else edited(bench.solved(name), RUNAWAYS[number // 10 % len(RUNAWAYS)])
        for number, each in enumerate(quiet_class)
    ]
    for jobs, busy in (1, False), (8, False), (available_cores(), True):
        spin = [sys.executable, "-c", "while True: pass"]
        spinners = [subprocess.Popen(spin) for _ in range(available_cores() * busy)]
        try:
            cost = bench.grade(name, noisy_class, "--jobs", str(jobs), memory=True)
        finally:
            for spinner in spinners:
                spinner.kill()
                spinner.wait()
        results = bench.results()
        if any(results[student] != row for student, row in quiet.items()):
            raise SystemExit("The load changed someone's marks.")
        label = f"{count} with runaways, {jobs} jobs{', every core busy' * busy}"
        say(label, f"{cost.seconds:.0f} s, {cost.megabytes:.0f} MB, the same marks")


PARTS = {part.__name__: part for part in (peers, lessons, commands, styles, scale, pages, load)}
