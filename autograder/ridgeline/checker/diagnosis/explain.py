"""Turns a comparison into a question's result: its outcome, its points and why."""

import hashlib

import numpy as np

from ..exam.model import CaseKind, Exam, FunctionQuestion
from ..exam.results import Diagnosis, Outcome, QuestionResult
from ..scoring.compare import Comparison
from ..worker.calls import Stop
from ..worker.values import NOT_RUN, RAISED, Outputs, is_structured, rounded_for_digest
from .conditions import condition_pattern
from .errors import error_pattern
from .example import changed_parameter
from .named_mistakes import named_mistake
from .properties import check_properties
from .shapes import form_pattern, part_pattern, shape_pattern, zero_part_pattern
from .structure import structure_pattern
from .values import (
    integer_pattern,
    limit_pattern,
    missing_zeros_pattern,
    near_pattern,
    rounding_pattern,
    value_pattern,
)
from .variants import behaves_as

STOPPED = {
    Stop.TIME: "It ran out of time. Is there a loop that never ends?",
    Stop.MEMORY: "It ran out of memory. Does a list or an array grow without end?",
    Stop.DEATH: "It ended the Python process instead of returning.",
}
_VAGUE = frozenset(
    """
    always_zero argument_has_no_effect array_as_condition array_for_number complex_result
    division_by_zero index_out_of_range mean_lost missing_key not_accurate_enough not_finite
    notebook_global part_always_zero row_count_cancels scale_lost shape_mismatch singular_matrix
    wrong_keys wrong_labels wrong_length wrong_order wrong_shape zeros_missing
    """.split()
)


def explain(
    exam: Exam, comparison: Comparison, suspicion: Diagnosis | None = None
) -> QuestionResult:
    """Everything but the example and the trace. It holds no text from the student's process.

    `suspicion` is a cause seen in the code, used when the outputs match no named mistake.
    """
    points = comparison.function.points
    with np.errstate(all="ignore"):
        properties = check_properties(exam, comparison)
        if comparison.passed:
            return QuestionResult(points, points, Outcome.PASSED, properties=properties)
        try:
            found = diagnose(exam, comparison, suspicion)
        except (ArithmeticError, ValueError, LookupError):  # outputs too odd to read cost no score
            found = []
        fingerprint = _fingerprint(comparison.reply.outputs)
    outcome = _outcome(exam, comparison)
    result = QuestionResult(
        points=0.0 if outcome is Outcome.REFUSED else points * comparison.credit(exam),
        max_points=points,
        outcome=outcome,
        message=_message(comparison, outcome),
        properties=properties,
        fingerprint=fingerprint,
    )
    if result.points:
        result.message += f" {_rule(exam, comparison)}"
    if outcome is not Outcome.REFUSED:
        name_mistakes(result, found)
    if comparison.reply.changed and comparison.wrong:
        result.notes.append(f"It also changes its argument {_changed(comparison)}.")
    return result


def name_mistakes(result: QuestionResult, found: list[Diagnosis]) -> None:
    result.mistakes = [each.mistake for each in found]
    result.mistake = next(iter(result.mistakes), None)
    result.hint = " ".join(each.hint for each in found)


def _rule(exam: Exam, comparison: Comparison) -> str:
    """Why part of the points were given."""
    credit = comparison.credit(exam)
    if comparison.reply.changed and (comparison.right.all() or credit < exam.edge_credit):
        most = "" if comparison.right.all() else "at most "
        return f"An answer that changes an argument earns {most}{100 * credit:g}% of the points."
    return (
        "An answer that is right on more than half of the random cases, but not on every case, "
        f"earns {100 * credit:g}% of the points."
    )


def _changed(comparison: Comparison) -> str:
    return changed_parameter(comparison, min(comparison.reply.changed))


def _outcome(exam: Exam, comparison: Comparison) -> Outcome:
    reply = comparison.reply
    if reply.stop is Stop.TIME:
        return Outcome.TIMED_OUT
    if reply.crash and reply.crash.barred in exam.barred:
        return Outcome.REFUSED
    return Outcome.CRASHED if reply.stop or _mostly_raised(comparison) else Outcome.WRONG


def _mostly_raised(comparison: Comparison) -> bool:
    return 2 * comparison.reply.outputs.forms.count(RAISED) >= max(len(comparison.wrong), 1)


def _message(comparison: Comparison, outcome: Outcome) -> str:
    reply, cases = comparison.reply, comparison.cases.cases
    if outcome is Outcome.REFUSED and reply.crash:
        return refusal(reply.crash.barred)
    if reply.stop:
        return STOPPED[reply.stop]
    if not comparison.wrong and not reply.changed:
        return "It gave no result for some cases."
    if not comparison.wrong:
        return f"The values are right, but it changes its argument {_changed(comparison)}."
    verb = "stops with an error" if outcome is Outcome.CRASHED else "is wrong"
    count, tried = len(comparison.wrong), comparison.ran.sum()
    message = f"It {verb} on {'all' if count == tried else f'{count} of'} {tried} cases tried."
    if all(cases[case].kind is CaseKind.EDGE for case in comparison.wrong):
        labels = list(dict.fromkeys(cases[case].label for case in comparison.wrong))
        message += f" These are edge cases: {'; '.join(labels[:3])}."
    return message


def refusal(library: str) -> str:
    return f"It uses {library}, which is not allowed in graded code. Write this one with NumPy."


def diagnose(exam: Exam, comparison: Comparison, suspicion: Diagnosis | None) -> list[Diagnosis]:
    """Whatever accounts for all of the outputs comes before what only describes them."""
    if comparison.reply.stop or not (comparison.wrong or comparison.reply.changed):
        return []
    if not comparison.wrong:
        case, which = min(comparison.reply.changed.items())
        is_array = isinstance(comparison.cases.cases[case].arguments[which], np.ndarray)
        noun = "array" if is_array else "value"
        hint = (
            f"After the call, the caller's {_changed(comparison)} is different. Which line writes "
            f"into it, or into another name for the same {noun}?"
        )
        return [Diagnosis("changed_argument", hint)]
    found = named_mistake(comparison) or rounding_pattern(comparison)
    if not comparison.function.structured:
        found = found or form_pattern(comparison) or value_pattern(comparison)
    if (variants := comparison.cases.variants) and (
        not found or is_vague(comparison.function, found.mistake)
    ):
        if mistakes := behaves_as(exam, variants, comparison, variants.sample):
            return mistakes
    found = found or suspicion or _description(comparison)
    return [found] if found else []


def is_vague(function: FunctionQuestion, mistake: str | None) -> bool:
    """Whether a diagnosis leaves the cause to be found."""
    if mistake is None:
        return True
    describes = mistake in _VAGUE or mistake.startswith(("only_", "depends_on_"))
    return describes and mistake not in function.hints


def _description(comparison: Comparison) -> Diagnosis | None:
    crash = comparison.reply.crash if _mostly_raised(comparison) else None
    if comparison.function.structured:
        return error_pattern(crash) if crash else structure_pattern(comparison)
    return (
        (None if crash else shape_pattern(comparison))
        or zero_part_pattern(comparison)
        or integer_pattern(comparison)
        or limit_pattern(comparison)
        or condition_pattern(comparison)
        or (error_pattern(crash) if crash else part_pattern(comparison))
        or missing_zeros_pattern(comparison)
        or near_pattern(comparison)
    )


def _fingerprint(outputs: Outputs) -> str:
    if set(outputs.forms) <= {RAISED, NOT_RUN}:
        return ""
    digest = hashlib.blake2b(rounded_for_digest(outputs.numbers), digest_size=8)
    digest.update("".join(filter(is_structured, outputs.forms)).encode(errors="replace"))
    return digest.hexdigest()
