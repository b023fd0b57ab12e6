"""The benchmark's parts. Each prints its own lines."""

import json
import runpy
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import light_set
from benchmarks.bench import CLASS_SIZE, Bench, say
from benchmarks.classes import (
    RUNAWAYS,
    SLIPS,
    Notebook,
    lesson_class,
    padded,
    restyled,
    student_name,
)
from benchmarks.marking import time_marking
from benchmarks.pages import time_pages
from benchmarks.peers import run_nbgrader, run_otter, with_second_try
from benchmarks.platforms import write_download
from benchmarks.timing import Command, Cost, timed, typical
from ridgeline.batch.pool import available_cores
from ridgeline.checker.worker.arguments import fresh
from ridgeline.course.paths import Course
from ridgeline.freeze.load import load_exam
from ridgeline.workflows.demo import edited


def peers(bench: Bench) -> None:
    """The same functions and checks in Ridgeline, nbgrader and otter."""
    light_set.add_to_course(bench.course)
    exam = load_exam(Course(bench.course).problem_set(light_set.NAME))
    count = bench.peer_count
    runs = {
        "nbgrader": with_second_try(run_nbgrader, bench.folder / "nbgrader", exam, count),
        "otter": with_second_try(run_otter, bench.folder / "otter", exam, count),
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
    notebooks = list(lesson_class(light_set.notebook(), light_set.SLIPS, CLASS_SIZE))
    costs = [bench.grade(light_set.NAME, notebooks) for _ in range(5)]  # one is over in seconds
    cost = Cost(statistics.median(each.seconds for each in costs))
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
        if label == "pandas":
            own = _own_seconds(bench, name, alternatives / "guarded_frames.py")
            over = cost.seconds * available_cores() / CLASS_SIZE / own - 1
            say("  the answers' own CPU time", f"{1000 * own:.0f} ms each; grading adds {over:.0%}")


def _own_seconds(bench: Bench, name: str, answers: Path, rounds: int = 20) -> float:
    """What the functions take on the hidden cases, with every core as busy as in grading."""
    exam, names = load_exam(Course(bench.course).problem_set(name)), runpy.run_path(str(answers))
    with _busy(available_cores() - 1):
        began = time.process_time()
        for function in [*exam.functions.values()] * rounds:
            for case in function.graded_cases.cases:
                names[function.name](*fresh(case.arguments))
        return (time.process_time() - began) / rounds


@contextmanager
def _busy(cores: int) -> Iterator[None]:
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(cores)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def staff(bench: Bench) -> None:
    """Grading, the staff's commands and the pages, with 300 and with 3,000 students."""
    name = "least_squares"
    written = list(load_exam(Course(bench.course).problem_set(name)).written)
    student = student_name(3)
    for count in (CLASS_SIZE, 3000):
        _grade_and_export(bench, name, "canvas", count)
        for command in (
            "status",
            f"show {student}",
            f"review {name}",
            f"report {name}",
            f"override {name} {student} 5 --reason sample",
            "undo",
            f"regrade {name}",
            f"similar {name}",
            "export term --automatic",
            f"share-marking {name} a b --question {written[0]} --question {written[1]}",
            f"merge-marking {name} {name}-a.marking",
            f"share-marking {name} a b --recall",
            "backup",
        ):
            say(f"  {command[:54]}", f"{bench.run(*command.split()):.2f} s")
        for share in bench.course.glob("*.marking"):
            share.unlink()
        for label, figure in time_marking(bench.ridgeline, bench.course, name).items():
            say(f"  {label}", figure)
        shutil.rmtree(bench.folder / "out")  # the pages keep no graded folder
        for label, figure in time_pages(bench.ridgeline, bench.course, name, student).items():
            say(f"  The page {label}", figure)


def exports(bench: Bench) -> None:
    """The other platforms' downloads and exports, with 3,000 students."""
    for platform in ("moodle", "blackboard", "brightspace"):
        _grade_and_export(bench, "least_squares", platform, 3000)


def _grade_and_export(bench: Bench, name: str, platform: str, count: int) -> None:
    notebooks = lesson_class(bench.solved(name), SLIPS[name], count)
    download, sheet = write_download(bench.folder, platform, name, notebooks)
    bench.start_again()
    cost = bench.grade_from(name, download, memory=True)
    bench.expect_full_marks(2 * count // 3)
    say(f"{name}, {count} lessons from {platform}", bench.against_peers(cost, count))
    seconds = bench.run("export", platform, name, sheet, "--automatic", "--no-scale")
    say(f"  export {platform}", f"{seconds:.2f} s")


def audits(bench: Bench) -> None:
    """The audit of every set, and again after one question's edit."""
    say("ridgeline freeze", f"{bench.run('freeze'):.0f} s")
    say("ridgeline audit", f"{bench.run('audit'):.0f} s")
    suite = bench.course / "autograder" / "suites" / "ridge.py"
    text = suite.read_text(encoding="utf-8")
    asked = "solution.ridge_cost,"
    suite.write_text(text.replace(asked, f"{asked} seconds=4,", 1), encoding="utf-8")
    say("  audit ridge, after one question's edit", f"{bench.run('audit', 'ridge'):.1f} s")
    suite.write_text(text, encoding="utf-8")


def commands(bench: Bench) -> None:
    """The short commands, and a student's own check."""
    began = time.perf_counter()
    demo: Command = [bench.ridgeline, "demo"]
    with subprocess.Popen(demo, cwd=bench.folder, stdout=subprocess.PIPE, text=True) as running:
        seen = [(line, time.perf_counter() - began) for line in running.stdout or ()]
    first = next(seconds for line, seconds in seen if "graded." in line)
    say("ridgeline demo", f"{first:.1f} s to its first result, {seen[-1][1]:.1f} s in all")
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
        with _busy(available_cores() * busy):
            cost = bench.grade(name, noisy_class, "--jobs", str(jobs), memory=True)
        results = bench.results()
        if any(results[student] != row for student, row in quiet.items()):
            raise SystemExit("The load changed someone's marks.")
        label = f"{count} with runaways, {jobs} jobs{', every core busy' * busy}"
        say(label, f"{cost.seconds:.0f} s, {cost.megabytes:.0f} MB, the same marks")


PARTS = {
    part.__name__: part for part in (audits, peers, lessons, commands, styles, staff, exports, load)
}
