"""The process that `jobs.start` starts. It runs one workflow, and records how that goes."""

import sys
import time
from collections.abc import Iterable
from pathlib import Path

from ridgeline.common.errors import GraderFault, UserError
from ridgeline.common.text import counted
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.reports.sentences import Said
from ridgeline.workflows import jobs
from ridgeline.workflows.grade import grade
from ridgeline.workflows.grade_all import Options
from ridgeline.workflows.regrade import regrade
from ridgeline.workflows.text.grade import grade_summary, regrade_summary
from ridgeline.workflows.uploads import set_folder

_SECONDS_BETWEEN_SAVES = 0.25


def run(problem_set: ProblemSet, job: jobs.Job) -> None:
    saved = 0.0

    def progress(done: int, count: int) -> None:
        nonlocal saved
        job.done, job.count = done, count
        if done == count or time.monotonic() - saved > _SECONDS_BETWEEN_SAVES:
            saved = time.monotonic()
            jobs.save(problem_set, job)

    try:
        options = Options(job.task.sandbox, job.task.cores, progress)
        job.summary, job.state = list(_work(problem_set, job.task, options)), "done"
    except (UserError, GraderFault, OSError) as error:
        job.summary, job.state = [str(error)], "failed"
    jobs.save(problem_set, job)


def _work(problem_set: ProblemSet, task: jobs.Task, options: Options) -> Iterable[Said]:
    name = problem_set.name
    if task.kind == "grade":
        graded = grade(problem_set, set_folder(problem_set) / task.upload, None, options)
        return grade_summary(graded, name, None)
    if task.kind == "regrade":
        done = regrade(
            problem_set, options, apply=task.apply, never_lower=task.never_lower, author=task.author
        )
        return regrade_summary(done, name, task.apply)
    if task.kind == "similar":
        from ridgeline.workflows.similar import similar  # slow to import, as is `release`

        found = similar(problem_set.course, name, jobs.similar_page(problem_set), task.against)
        return [f"{counted(len(found.pairs), 'pair')} to look at."]
    from ridgeline.workflows.release import release

    new = release([problem_set], jobs.release_zip(problem_set).parent)[name].new
    return [f"Release {new.number} is ready. It runs, and nothing private was found in it."]


if __name__ == "__main__":
    root, set_name, kind = sys.argv[1:]
    own_set = Course(Path(root)).problem_set(set_name)
    own_job = jobs.last_job(own_set, kind)
    assert own_job is not None
    run(own_set, own_job)
