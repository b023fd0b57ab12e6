"""`python check.py`: grades the saved file on the public cases, or moves to a new release."""

import argparse
import sys
import time
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ..checker.display import question_text
from ..checker.exam.model import Exam
from ..checker.exam.results import Outcome, Result
from ..checker.notebook.written import WrittenAnswer, find_written
from ..common.console import say
from ..common.errors import UserError, error_message
from ..common.text import counted, in_words
from .bundle import UnpackedBundle
from .saved_work import SavedWork, find_work


def main(path: Path) -> int:
    """The exit code is 0 if every function passes, 1 if not, and 2 if nothing could be checked."""
    parser = argparse.ArgumentParser(
        prog="python check.py", description="Check your saved work as the grader will."
    )
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a notebook or .py file; by default, the one here that holds your answers",
    )
    choice.add_argument(
        "--update",
        type=Path,
        metavar="ZIP",
        help="move to a new release of this set, keeping your work",
    )
    options = parser.parse_args()
    try:
        if options.update:
            from .update import update

            say(*update(UnpackedBundle(path), options.update))
            return 0
        return _check(UnpackedBundle(path), options.file)
    except (UserError, OSError) as error:
        say(error_message(error), stream=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _check(folder: UnpackedBundle, named: Path | None) -> int:
    exam, work = folder.exam, find_work(folder, named)
    saved = time.strftime("%d %b at %H:%M", time.localtime(work.path.stat().st_mtime))
    say(f"{exam.title}, release {folder.manifest.release}")
    say(f"Checking {work.path.name}, as saved on {saved}.\n")
    result = work.grade(exam)
    for name, question in result.questions.items():
        if question.outcome is Outcome.PASSED:
            say(question_text(name, replace(question, properties=[]), points=False))
        elif question.outcome is Outcome.UNATTEMPTED:
            say(question_text(name, replace(question, message=""), points=False))
        else:
            say(question_text(name, question, points=False) + "\n")
    written = find_written(work.notebook, exam)
    for name, answer in written.items():
        say(_written_line(name, answer))
    lines = [*result.notes, *_remarks(work), *_summary(exam, result, written), *_hand_in(work)]
    say("", *lines)
    return 0 if _passing(result) >= set(exam.code) else 1


def _remarks(work: SavedWork) -> list[str]:
    return [*work.notebook.notes, *(each.evidence for each in work.notebook.doubts)]


def _passing(result: Result) -> set[str]:
    return {name for name, each in result.questions.items() if each.outcome is Outcome.PASSED}


def _written_line(name: str, answer: WrittenAnswer) -> str:
    if answer.elsewhere:
        return f"○ {name}: not answered under its heading, where a marker looks first"
    if not answer.found:
        return f"✗ {name}: not found. Start your answer with the line: Your answer to {name}:"
    return f"○ {name}: not answered" if answer.blank else f"✓ {name}: answered"


def _summary(exam: Exam, result: Result, written: dict[str, WrittenAnswer]) -> list[str]:
    done = _passing(result) | {n for n, each in written.items() if each.given}
    points = {name: each.points for name, each in exam.questions.items()}
    passing = "run, and return the right form" if exam.form_only else "pass the public cases"
    tested = "are there" if exam.form_only else "pass the public tests"
    groups: list[tuple[Collection[str], str, str, str]] = [
        (exam.functions, "Functions", passing, "hidden cases of the same kinds"),
        (exam.tested, "Tested answers", tested, "those and any hidden tests"),
        (exam.short_answers, "Short answers", "have the right form", "a hidden answer key"),
        (exam.written, "Written answers", "are filled in", "a marker"),
    ]
    lines = [
        f"{title}: {len(done.intersection(names))} of {len(names)} {state}. "
        f"Their {counted(sum(points[name] for name in names), 'point')} will be decided by {who}."
        for names, title, state, who in groups
        if names
    ]
    if exam.form_only:
        return [*lines, "This is an exam, so nothing here says whether an answer is right."]
    return lines if points.keys() - done else [*lines, "Nothing is left to do."]


def _hand_in(work: SavedWork) -> list[str]:
    lines = ["", f"Hand in: {work.path.resolve()}"]
    if modules := [f"{name}.py" for name in work.notebook.modules]:
        lines.append(f"It imports {in_words(modules)}, so hand them in together, in one zip.")
    if rivals := [path.name for path in work.rivals]:
        lines.append(f"Not checked, and not to be handed in: the answers in {in_words(rivals)}.")
    return lines
