"""Runs the course's own code the way a student's is run."""

import contextlib
from collections.abc import Iterator

from ridgeline.batch import Grader
from ridgeline.checker.answers import Answers
from ridgeline.checker.examples import first_example
from ridgeline.checker.judge import Comparison
from ridgeline.checker.notebook import read_notebook
from ridgeline.checker.session import Session


@contextlib.contextmanager
def handed_in(name: str, source: bytes, grader: Grader) -> Iterator[Session]:
    """A worker that holds `source`, as if a student had handed it in as a script."""
    program = Answers(read_notebook(name, source), grader.exam).program()
    with Session(grader.host, program) as session:
        yield session


def first_failure(comparison: Comparison) -> str:
    example = first_example(comparison)
    lines = [f"On {example.label}: {example.difference}", example.call] if example else []
    return "\n".join([*lines, str(comparison.reply.crash or "")]).strip()
