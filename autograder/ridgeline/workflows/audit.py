"""`audit`: tries the suites, and records which sets passed."""

from collections.abc import Iterator

from ridgeline.audit import passed, run
from ridgeline.audit.findings import Findings
from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course, ProblemSet


def audit(
    course: Course, name: str | None, seeds: int, jobs: int | None, *, record: bool, afresh: bool
) -> Iterator[tuple[ProblemSet, Findings]]:
    sets = [course.problem_set(name)] if name else course.sets()
    if not sets:
        raise UserError("This course has no sets. Make one with `ridgeline new SET`.")
    # Taken first, so that an edit made during the audit does not count as audited.
    stamps = {each.name: passed.audit_stamp(each) for each in sets}
    for problem_set, findings in run.audit(sets, seeds, jobs, afresh=afresh):
        if findings.complaints:
            passed.record_failure(problem_set)
        else:
            passed.record_questions(problem_set, findings.keys, seeds)
            if record:
                passed.record_pass(problem_set, stamps[problem_set.name])
        yield problem_set, findings
