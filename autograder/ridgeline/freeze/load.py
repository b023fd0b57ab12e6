"""Gives a set's frozen exam, and freezes it again when the set has changed."""

import ast
import contextlib
import hashlib
import subprocess
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ridgeline.batch.pool import available_cores
from ridgeline.checker.exam import file
from ridgeline.checker.exam.model import Exam
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.stamp import is_frozen


def load_exam(problem_set: ProblemSet) -> Exam:
    freeze_sets([problem_set])
    path = problem_set.cases_file
    return with_surroundings(file.load_exam(path.read_bytes(), str(path)), problem_set)


def with_surroundings(exam: Exam, problem_set: ProblemSet) -> Exam:
    """Add what can change without the cases being drawn again."""
    settings, files = problem_set.settings, problem_set.public_files()
    policy = (settings.barred, settings.changed_argument_credit, settings.edge_credit)
    digest = hashlib.sha256(repr((exam.digest, policy, list(files))).encode())
    for data in (*files.values(), *_checker_source()):
        digest.update(data.replace(b"\r\n", b"\n"))
    return replace(
        exam,
        title=settings.title,
        digest=digest.hexdigest()[:32],
        barred=settings.barred,
        changed_argument_credit=settings.changed_argument_credit,
        edge_credit=settings.edge_credit,
        other_sets={
            other.name: _public_functions(other.solution)
            for other in problem_set.course.sets()
            if other.name != problem_set.name
        },
        files=files,
    )


def freeze_sets(sets: Sequence[ProblemSet], *, force: bool = False) -> list[ProblemSet]:
    """Draw the cases of each set that needs it, and say which those were."""
    stale = [each for each in sets if force or not is_frozen(each)]
    with ThreadPoolExecutor(available_cores()) as pool:
        list(pool.map(_freeze, stale))
    return stale


def _freeze(problem_set: ProblemSet) -> None:
    # In a process of its own, because whatever else is imported changes Hypothesis's draws.
    command = [sys.executable, "-P", "-m", "ridgeline.freeze"]
    done = subprocess.run(
        [*command, str(problem_set.course.root), problem_set.name],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise UserError(done.stderr.strip())


def _checker_source() -> Iterable[bytes]:
    """A mended grader must grade again, too."""
    return (path.read_bytes() for path in sorted(Path(file.__file__).parents[1].rglob("*.py")))


def _public_functions(solution: Path) -> tuple[str, ...]:
    with contextlib.suppress(OSError, SyntaxError):  # a set still being written stops no other
        body = ast.parse(solution.read_bytes()).body
        names = (node.name for node in body if isinstance(node, ast.FunctionDef))
        return tuple(name for name in names if not name.startswith("_"))
    return ()
