"""Runs the course's own code the way a student's is run."""

import contextlib
from collections.abc import Iterator

from ridgeline.batch.grader import Grader
from ridgeline.checker.diagnosis.example import first_example
from ridgeline.checker.notebook.read import read_notebook
from ridgeline.checker.scoring.compare import Comparison
from ridgeline.checker.selection.plan import RunPlan
from ridgeline.checker.session.session import Session


@contextlib.contextmanager
def handed_in(name: str, source: bytes, grader: Grader) -> Iterator[Session]:
    """A worker that holds `source`, as if a student had handed it in as a script."""
    program = RunPlan(read_notebook(name, source), grader.exam).program()
    with Session(grader.launcher, program) as session:
        yield session


def first_failure(comparison: Comparison) -> str:
    example = first_example(comparison)
    lines = [f"On {example.label}: {example.difference}", example.call] if example else []
    return "\n".join([*lines, str(comparison.reply.crash or "")]).strip()
