"""`python -m ridgeline.freeze COURSE SET [--redraw]`: freeze one set, keeping what still holds.

It has a process of its own, because it runs the author's code under a clock and an audit hook.
"""

import gc
import io
import sys
from pathlib import Path

import msgspec

from ridgeline.authoring import Function
from ridgeline.checker.exam.file import Damaged, dump_exam, load_exam
from ridgeline.checker.worker.clock import Clock
from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.freeze.build import Kept, build_exam, course_seed
from ridgeline.freeze.fingerprint import Source, digest, module_name
from ridgeline.freeze.stamp import VERSION, Stamp, digests, format_1_header, read_stamp, watch_reads
from ridgeline.freeze.suite import Suite, load_suite
from ridgeline.freeze.variants import with_variants


def refreeze(problem_set: ProblemSet, redraw: bool, clock: Clock) -> None:
    course, path = problem_set.course, problem_set.cases_file
    stamp, old = read_stamp(problem_set), b"" if redraw or not path.exists() else path.read_bytes()
    upgrading = old.startswith(format_1_header(problem_set))
    # The seed is in the fingerprints. Any other file that is not a module may bear on any question.
    data = {
        name: each
        for name, each in stamp.files.items()
        if not module_name(name) and course.root / name != course.seed_file
    }
    try:
        earlier = load_exam(old, str(path)).functions
    except Damaged:
        earlier = {}
    if data != digests(course.root, data):
        earlier = {}

    _ = problem_set.borrowed_files  # reads set.toml and the lesson now, as they bear on no case
    files = watch_reads(problem_set)
    suite, seed = load_suite(problem_set), course_seed(problem_set)
    questions = _fingerprints(problem_set, suite, seed, list(files))
    if files != digests(course.root, list(files)):  # the fingerprints would be of other code
        raise UserError(f"A file of {problem_set.name} changed while it was read. Try again.")
    kept: Kept = {}
    for name in questions.keys() & earlier.keys():
        before = stamp.questions.get(name, ("", ""))
        if upgrading or before[0] == questions[name][0]:
            kept[name] = earlier[name], before == questions[name]
    exam = build_exam(problem_set, suite, seed, clock, kept)
    current = {name: each for name, (each, holds) in kept.items() if holds}
    exam = with_variants(exam, suite, current if stamp.version == VERSION else {})
    # A question that was kept did not run, and so did not open its data again.
    stamp = Stamp((data if kept else {}) | files, questions, VERSION)
    try:
        write_whole(path, dump_exam(exam, msgspec.json.encode(stamp, order="sorted")))
    except OSError as error:
        raise UserError(
            f"The cases of {problem_set.name} cannot be saved in {path.parent}: {error.strerror}. "
            f"Someone who can write there must run `ridgeline audit {problem_set.name}` once."
        ) from error


def _fingerprints(
    problem_set: ProblemSet, suite: Suite, seed: str, files: list[str]
) -> dict[str, tuple[str, str]]:
    """For each question, a digest of what its inputs are made from, and one for its outputs."""
    inputs, whole = (Source(problem_set.course.root, files, inputs_only=x) for x in (True, False))
    home, mistakes = f"suites.{problem_set.name}", f"reference.{problem_set.name}.mistakes"
    found = {}
    for name, question in suite.questions.items():
        wrong = [each.function for each in suite.mistakes if each.of == name]
        # A mistake that a function or a loop made has no `def` of its own to follow.
        used = [f"{f.__module__}.{f.__name__}" if _is_plain(f) else mistakes for f in wrong]
        texts = [each.__doc__ and each.__doc__.split() for each in question.properties]
        found[name] = (
            digest((seed, inputs.reached(home, question.declared_at))),
            digest((whole.reached(home, question.declared_at, used), used, texts)),
        )
    return found


def _is_plain(function: Function) -> bool:
    return function.__code__.co_qualname == function.__name__ != "<lambda>"


if __name__ == "__main__":
    assert isinstance(sys.stderr, io.TextIOWrapper)
    sys.stderr.reconfigure(encoding="utf-8")
    gc.set_threshold(100_000)  # as for any command
    clock = Clock()
    clock.watch()
    try:
        folder, set_name, *flags = sys.argv[1:]
        refreeze(ProblemSet(Course(Path(folder).resolve()), set_name), "--redraw" in flags, clock)
    except (UserError, OSError) as error:
        sys.exit(str(error))
