"""Gives a set's frozen exam, and freezes it again when the set has changed."""

import ast
import contextlib
import hashlib
import subprocess
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from ridgeline.batch.pool import available_cores
from ridgeline.checker import RULES
from ridgeline.checker.exam import file
from ridgeline.checker.exam.model import LIBRARIES, Exam
from ridgeline.checker.exam.versions import installed_versions
from ridgeline.checker.notebook.usage import Usage
from ridgeline.common.console import say
from ridgeline.common.errors import UserError
from ridgeline.common.text import in_words
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.borrow import with_borrowed
from ridgeline.freeze.cut import cut
from ridgeline.freeze.fingerprint import statement_digests
from ridgeline.freeze.stamp import is_frozen

_IF_INSTALLED = ("scipy", "sklearn", "statsmodels")


def load_exam(problem_set: ProblemSet) -> Exam:
    return with_surroundings(frozen_exam(problem_set), problem_set)


def frozen_exam(problem_set: ProblemSet) -> Exam:
    """The set's own questions, untouched by its set.toml."""
    freeze_sets([problem_set])
    path = problem_set.cases_file
    try:
        exam = file.load_exam(path.read_bytes(), str(path))
    except file.Damaged:
        _freeze(problem_set)
        exam = file.load_exam(path.read_bytes(), str(path))
    return exam


def with_loans(exam: Exam, lenders: Mapping[ProblemSet, list[str]], where: str = "") -> Exam:
    for lender, names in lenders.items():
        lent = frozen_exam(lender)
        try:
            exam = with_borrowed(exam, lent, names)
        except UserError as error:
            raise UserError(f"{where or '--questions'}: {error}") from error
    return exam


def with_surroundings(exam: Exam, problem_set: ProblemSet) -> Exam:
    """Add what can change without the cases being drawn again."""
    settings, files, lesson = problem_set.settings, problem_set.public_files(), problem_set.lesson
    lenders = problem_set.lenders
    exam = cut(with_loans(exam, lenders, f"{problem_set.settings_file}, borrow"), problem_set)
    code = [node for each in (problem_set, *lenders) for node in _body(each.solution)]
    imported = {name.partition(".")[0] for name in Usage(code).imports}
    usual = [name for name in _IF_INSTALLED if name not in settings.barred and find_spec(name)]
    wanted = {*LIBRARIES, *usual, *settings.libraries, *imported}
    libraries = sorted(wanted - sys.stdlib_module_names)
    policy = (settings.barred, libraries, settings.changed_argument_credit, settings.edge_credit)
    rules = (RULES, installed_versions(), policy)
    digest = hashlib.sha256(ascii((exam.digest, rules, list(files))).encode())
    for name, data in files.items():
        meaning = " ".join(statement_digests(data)).encode() if name.endswith(".py") else data
        digest.update(hashlib.sha256(meaning).digest())
    return replace(
        exam,
        title=settings.title,
        digest=digest.hexdigest()[:32],
        barred=settings.barred,
        changed_argument_credit=settings.changed_argument_credit,
        edge_credit=settings.edge_credit,
        other_sets={
            other.name: _public_functions(other.solution, lenders.get(other, []))
            for other in problem_set.course.sets()
            if other.name != problem_set.name
        },
        files=files,
        libraries=tuple(libraries),
        form_only=settings.exam,
        lesson=lesson.read_text("utf-8-sig", "replace") if lesson.is_file() else "",
    )


def freeze_sets(sets: Sequence[ProblemSet], *, force: bool = False) -> list[ProblemSet]:
    """Freeze each set that has changed, and say which. `force` draws every case again."""
    stale = [each for each in sets if force or not is_frozen(each)]
    if new := [each.name for each in stale if not force and not each.cases_file.exists()]:
        say(f"Drawing the cases of {in_words(new)}, for the first time ...", stream=sys.stderr)
    with ThreadPoolExecutor(available_cores()) as pool:
        list(pool.map(partial(_freeze, redraw=force), stale))
    return stale


def _freeze(problem_set: ProblemSet, redraw: bool = False) -> None:
    command = [sys.executable, "-P", "-m", "ridgeline.freeze"]
    done = subprocess.run(
        [*command, str(problem_set.course.root), problem_set.name, *["--redraw"] * redraw],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise UserError(done.stderr.strip())


def _public_functions(solution: Path, lent: list[str]) -> tuple[str, ...]:
    names = (
        node.name for node in _body(solution) if isinstance(node, ast.FunctionDef | ast.ClassDef)
    )
    return tuple(name for name in names if not name.startswith("_") and name not in lent)


def _body(solution: Path) -> list[ast.stmt]:
    with contextlib.suppress(OSError, SyntaxError):  # a set still being written stops no other
        return ast.parse(solution.read_bytes()).body
    return []
