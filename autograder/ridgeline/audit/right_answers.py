"""Right answers must get full marks, with room to spare, and blank ones none."""

import json
from pathlib import Path

from ridgeline.audit.findings import MOST_SHARE, Findings, LimitUse
from ridgeline.audit.tested import check_right_answer
from ridgeline.audit.trial import first_failure, handed_in
from ridgeline.batch.grader import Grader
from ridgeline.checker.exam.model import FunctionQuestion
from ridgeline.checker.exam.results import Outcome, Result, Status
from ridgeline.checker.scoring.compare import Comparison, compare
from ridgeline.checker.session.session import Session
from ridgeline.checker.worker.calls import Stop
from ridgeline.common.errors import GraderFault
from ridgeline.course.paths import ProblemSet
from ridgeline.release.notebook import build_notebook

_LESS_WORK = "Raise the question's `seconds`, or make its inputs smaller or quicker to solve."
_MORE_ROOM = "widen the question's `allowance`, or keep such inputs out with `valid`."


def check_notebooks(problem_set: ProblemSet, grader: Grader, findings: Findings) -> None:
    """Grade the notebook that a release would make, both solved and blank."""
    for name, question in _grade_notebook(problem_set, grader, solved=True).questions.items():
        if question.outcome is not Outcome.PASSED:
            findings.complain(
                problem_set.lesson,
                f"with the reference filled in, {name} loses marks.",
                f"Mend {problem_set.solution}, or the lesson's cell that reuses one of its names.",
                question.message,
            )
    for name, question in _grade_notebook(problem_set, grader, solved=False).questions.items():
        if question.points:
            findings.complain(
                problem_set.lesson,
                f"the blank notebook earns marks for {name}.",
                f"Rename or remove whatever in the lesson sets {name}.",
            )


def _grade_notebook(problem_set: ProblemSet, grader: Grader, *, solved: bool) -> Result:
    saved = json.dumps(build_notebook(problem_set, grader.exam, solved)).encode()
    result, _ = grader.grade_files({f"{problem_set.name}.ipynb": saved})
    if result.status is not Status.GRADED:
        raise GraderFault(f"The notebook of {problem_set.name} was not graded. {result.reason}")
    return result


def check_solution(path: Path, grader: Grader, findings: Findings, *, public: bool) -> None:
    """Run a right solution on the hidden cases, and on the `public` ones too if asked."""
    findings.solutions += 1
    with handed_in(str(path), path.read_bytes(), grader) as session:
        for function in grader.exam.functions.values():
            if function.name not in session.setup.defined:
                findings.complain(
                    path,
                    f"it does not define {function.name}.",
                    "Write that function there, or mend the error that stops it.",
                    "\n".join(map(str, session.setup.failures.values())),
                )
            else:
                _check_function(path, function, session, findings, public)
        for question in grader.exam.tested.values():
            check_right_answer(path, question, session, findings, public)


def _check_function(
    path: Path, function: FunctionQuestion, session: Session, findings: Findings, public: bool
) -> None:
    for cases in (function.graded_cases, function.public)[: 1 + public]:
        comparison = compare(function, cases, session.call(function, cases))
        if not comparison.passed:
            causes = [first_failure(comparison), *map(str, session.setup.failures.values())]
            findings.complain(
                path, f"its {function.name} loses marks.", _remedy(comparison), "\n".join(causes)
            )
            return
        by = f"{function.name} in {path.name}"
        allowance = LimitUse(comparison.allowance_used, by)
        time = LimitUse(comparison.reply.time_used, by)
        findings.allowance = max(findings.allowance, allowance)
        findings.time = max(findings.time, time)
        for share, limit, remedy in (
            (allowance, "allowance", f"Leave room for other right answers: {_MORE_ROOM}"),
            (time, "time limit", _LESS_WORK),
        ):
            if share.used > MOST_SHARE:
                fault = f"its {function.name} uses over {MOST_SHARE:.0%} of the {limit}."
                findings.complain(path, fault, remedy, f"It used {share.used:.0%}.")


def _remedy(comparison: Comparison) -> str:
    reply = comparison.reply
    if reply.stop is Stop.TIME:
        return _LESS_WORK
    if reply.crash:
        return (
            "Mend the error. Like a student's answer, the file can import nothing private to "
            "the course, and no library that set.toml bars."
        )
    return f"If it is wrong, mend it. If it is right, {_MORE_ROOM}"
