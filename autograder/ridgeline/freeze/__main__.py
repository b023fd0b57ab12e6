"""`python -m ridgeline.freeze COURSE SET`: freeze one set, in a process that holds nothing else."""

import io
import sys
from pathlib import Path

from ridgeline.checker.exam.file import dump_exam
from ridgeline.checker.worker.clock import Clock
from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.freeze.build import freeze
from ridgeline.freeze.stamp import source_stamp

if __name__ == "__main__":
    assert isinstance(sys.stderr, io.TextIOWrapper)
    sys.stderr.reconfigure(encoding="utf-8")
    problem_set = ProblemSet(Course(Path(sys.argv[1]).resolve().resolve()), sys.argv[2])
    clock = Clock()
    clock.watch()
    try:
        stamp = source_stamp(problem_set)
        write_whole(problem_set.cases_file, dump_exam(freeze(problem_set, clock=clock), stamp))
    except (UserError, OSError) as error:
        sys.exit(str(error))
