"""The process pool, from the main thread and from a server's."""

import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from ridgeline.batch.grader import Grader
from ridgeline.batch.pool import run_batch, run_pool
from ridgeline.common.errors import GraderFault
from ridgeline.sandbox.choose import choose_launcher
from support import CHECKOUT, exam_of, notebook, solved

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def test_a_servers_thread_grades_while_another_holds_the_database(tmp_path):
    exam = exam_of("least_squares")
    assert exam.property_functions  # now cached on the exam, as in a server that has graded
    items = [{"hw.ipynb": notebook(*cells)} for cells in (solved(), ["def predict(*_): return 0"])]

    def serve():
        totals = {}
        launcher = choose_launcher(exam, [CHECKOUT])
        for item, (result, _) in run_batch(Grader.grade_files, items, exam, launcher, jobs=1):
            totals[items.index(item)] = result.total
            graders = [each for each in psutil.Process().children() if each not in before]
            held = [file.path for each in graders for file in each.open_files()]
            assert graders and str(tmp_path / "book") not in held
        return totals

    before = psutil.Process().children()
    with closing(sqlite3.connect(tmp_path / "book")) as book, ThreadPoolExecutor() as server:
        book.executescript("CREATE TABLE marks (points); BEGIN; INSERT INTO marks VALUES (1)")
        assert server.submit(serve).result() == {0: sum(exam.automatic_points.values()), 1: 0}
        book.commit()


def test_a_process_that_dies_is_a_fault():
    with pytest.raises(GraderFault, match="was killed"):
        list(run_pool(os._exit, [1]))


def hold_a_grader(note):
    """As a round of the audit does, it makes a grader of its own."""
    if note.name == "quick":
        while not note.with_name("slow").exists():
            time.sleep(0.01)
        return
    exam = exam_of("least_squares")
    with Grader(exam, choose_launcher(exam, [], sandbox=False)) as grader:
        note.symlink_to(grader.launcher._scratch.path)
        time.sleep(600)


def test_leaving_early_stops_the_rest_and_removes_their_scratch_folders(tmp_path):
    with closing(run_pool(hold_a_grader, [tmp_path / "quick", tmp_path / "slow"], 2)) as answers:
        next(answers)
        scratch = Path(os.readlink(tmp_path / "slow"))
        assert scratch.exists()
    assert not scratch.exists()
