"""The one grading flow: the batch, the hosts and a student's own checks all come through here."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack

from ..common.errors import GraderFault
from .diagnosis.investigate import SecondLook
from .exam.model import Exam
from .exam.results import Doubt, Outcome, QuestionResult, Result, Status
from .exam.versions import installed_versions
from .grading.hidden import HiddenGrading
from .grading.public import Grading
from .grading.session_work import SessionWork
from .notebook.read import Notebook
from .scoring.short_answers import ambiguity
from .selection.plan import RunPlan
from .session.process import Launcher
from .session.session import Session

_MOST_NOTES = 5
_MAY_DO_BETTER = (Outcome.WRONG, Outcome.CRASHED, Outcome.TIMED_OUT)
# Code can tell two runs apart, and a second guess must not be free.
_SECOND_VALUE = (
    "It is right when the whole notebook is run, and wrong with only the statements that it is "
    "seen to need. The mark stands if the answer is worked out, and is not a pair of guesses."
)


def grade(
    notebook: Notebook,
    exam: Exam,
    launcher: Launcher,
    *,
    run_everything: bool = False,
    kept: Mapping[str, QuestionResult] | None = None,
    second_look: SecondLook | None = None,
) -> Result:
    """`run_everything` runs the notebook from top to bottom, not only what the answers need.

    The questions in `kept` have their results already, and are left out of this one.
    A `second_look` takes over the sessions, and can then investigate the result.
    """
    questions: dict[str, QuestionResult] = {}
    doubts: dict[str, Doubt | None] = {}
    kept = kept or {}
    try:
        with ExitStack() as running:
            # Each part has its own workers, so a library that one imports never reaches another.
            for part, asked in exam.parts:
                plan = RunPlan(notebook, part, run_everything=run_everything)
                if wanted := [name for name in asked if name not in kept]:
                    running.close()
                    session = running.enter_context(Session(launcher, plan.program()))
                    results, found = _best_run(notebook, plan, part, session, wanted, kept)
                    questions, doubts = questions | results, doubts | found
                    if second_look:
                        second_look.keep(part, plan, session, wanted)
            if second_look:
                running.pop_all()
    except GraderFault as fault:
        return faulted(exam, str(fault))
    questions = {name: questions[name] for name in exam.automatic_points if name not in kept}
    notes = [
        f"{trace[0].where.capitalize()} cannot be read by Python ({crash}), "
        "so nothing in that cell or block was run."
        for crash, trace in plan.broken_cells()
        if trace
    ]
    faults = [each.message for each in questions.values() if each.outcome is Outcome.GRADER_FAULT]
    return Result(
        status=Status.GRADER_FAULT if faults else Status.GRADED,
        reason=faults[0] if faults else "",
        questions=questions,
        notes=notes[:_MOST_NOTES],
        doubts=[doubt for doubt in doubts.values() if doubt],
        versions=installed_versions(),
    )


def _best_run(
    notebook: Notebook,
    plan: RunPlan,
    exam: Exam,
    session: Session,
    names: Collection[str],
    kept: Mapping[str, QuestionResult],
) -> tuple[dict[str, QuestionResult], dict[str, Doubt | None]]:
    results, doubts = _run(plan, exam, session, names, {})
    for other_plan, failed, notes in _second_tries(notebook, exam, plan, results, kept):
        with session.instead(other_plan.program()) as other_session:
            others, other_doubts = _run(other_plan, exam, other_session, failed, results)
        for name, other in others.items():
            if name in exam.short_answers and results[name].outcome is Outcome.WRONG:
                other_doubts[name] = Doubt("second_value", _SECOND_VALUE, name)
            results[name], doubts[name] = other, other_doubts[name]
            other.notes += notes
    return results, doubts


def _run(
    plan: RunPlan,
    exam: Exam,
    session: Session,
    names: Collection[str],
    to_beat: Mapping[str, QuestionResult],
) -> tuple[dict[str, QuestionResult], dict[str, Doubt | None]]:
    """Leaves out a result that is no better than that in `to_beat`."""
    work = SessionWork(plan, session)
    hidden = any(function.hidden for function in exam.code.values())
    grading = HiddenGrading(exam, work) if hidden else Grading(exam, work)
    results = {
        name: result
        for name, result in grading.results(names).items()
        if name not in to_beat or _worth(result) > _worth(to_beat[name])
    }
    if isinstance(grading, HiddenGrading):
        grading.show_failures(results)
    doubts = {name: work.doubts.get(name) for name in results}
    for name, result in results.items():
        if not doubts[name] and (result.outcome in _MAY_DO_BETTER or result.points is None):
            doubts[name] = doubt = work.doubt(name, grading.shown_crashes.get(name))
            result.notes += [doubt.evidence] if doubt else []
        if not doubts[name] and name in exam.short_answers:
            doubts[name] = ambiguity(exam.short_answers[name], work.value(name), work.login())
    return results, doubts


def _second_tries(
    notebook: Notebook,
    exam: Exam,
    plan: RunPlan,
    results: dict[str, QuestionResult],
    kept: Mapping[str, QuestionResult],
) -> Iterator[tuple[RunPlan, list[str], list[str]]]:
    """Other ways to run the notebook, each with the answers that it may help, and their notes."""
    code = [name for name in results if name in exam.code]
    for name in code:
        if name in exam.variables:
            continue
        if results[name].outcome in _MAY_DO_BETTER or results[name].failed_helpers:
            if reuses := plan.reuses(name):
                yield RunPlan(notebook, exam, without=reuses), [name], [reuses[min(reuses)]]
    failed = {name for name, each in {**results, **kept}.items() if each.outcome in _MAY_DO_BETTER}
    names = [name for name in code if name in failed and plan.may_have_skipped(name)]
    names += [
        name
        for name in exam.short_answers
        if name in results
        and (
            results[name].outcome is Outcome.CRASHED
            or (results[name].outcome is Outcome.WRONG and plan.skips_own_work_above(name))
        )
        and results[name].mistake != "syntax_error"
        and failed.isdisjoint(plan.names_behind(name) - {name})
    ]
    if names and (rest := RunPlan(notebook, exam, the_rest=True)).runs_more_than(plan):
        yield rest, names, []


def _worth(result: QuestionResult) -> tuple[bool, float, bool]:
    """On equal points, a result that needs no excuse or that got to its end says more."""
    passed = result.outcome is Outcome.PASSED
    tells_more = not result.failed_helpers if passed else result.outcome is Outcome.WRONG
    return passed, result.points or 0.0, tells_more


def faulted(exam: Exam, reason: str) -> Result:
    questions = {
        name: QuestionResult(None, points, Outcome.GRADER_FAULT, reason)
        for name, points in exam.automatic_points.items()
    }
    return Result(Status.GRADER_FAULT, reason, questions)
