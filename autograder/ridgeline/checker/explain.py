"""Turns a comparison into a question's result: its outcome, its points and why."""

import hashlib
import re

import numpy as np

from .calls import Stop
from .conditions import condition_pattern
from .crashes import Crash
from .diagnosis import Diagnosis, named_mistake
from .exam import Exam, Kind
from .examples import changed_parameter
from .judge import Comparison
from .patterns import (
    form_pattern,
    integer_pattern,
    limit_pattern,
    near_pattern,
    part_pattern,
    shape_pattern,
    value_pattern,
)
from .properties import check_properties
from .results import Outcome, QuestionResult
from .values import NOT_RUN, RAISED, Outputs

# A pattern for the error's text, and what it usually means.
_ERRORS = {
    r"NotImplementedError": Diagnosis(
        "unfinished",
        "It reached `raise NotImplementedError`. Is that line left over from the stub, "
        "or in a function that you have yet to write?",
    ),
    r"NameError|UnboundLocalError": Diagnosis(
        "undefined_name",
        "It uses a name that has no value there. Is it misspelt, or left over from a cell "
        "that you have since changed?",
    ),
    r"RecursionError": Diagnosis("endless_recursion", "It calls itself. What makes that stop?"),
    r"TypeError: .*positional argument": Diagnosis(
        "wrong_arguments",
        "A call has too many or too few arguments. Does each `def` line match its stub, "
        "and each call its `def`?",
    ),
    r"TypeError: only \S+ arrays can be converted": Diagnosis(
        "array_for_number",
        "An array stands where one number is needed. What is its shape on that line?",
    ),
    r"TypeError: (ufunc 'bitwise_xor'|unsupported operand type\(s\) for \^)": Diagnosis(
        "caret_for_power", "In Python, ^ is not a power. Which operator is?"
    ),
    r"(Type|Attribute)Error: .*'NoneType'": Diagnosis(
        "none_used_as_value",
        "A value on that line is None. Does it come from a function with no `return`, "
        "or from a method such as `sort` or `append`, which works in place?",
    ),
    r"TypeError: .*(float\d*' object cannot be interpreted as an int|indices must be int)"
    r"|IndexError: (only integers|arrays used as indices)": Diagnosis(
        "integer_needed",
        "An index, a size or an axis on that line is not an integer. Does it come from / "
        "instead of //? Or is a value taken for the axis, as the second one is in `np.max(a, b)`?",
    ),
    r"ValueError: The truth value of": Diagnosis(
        "array_as_condition",
        "An `if`, `max` or `min` gets a whole array where it needs one value. Which one is meant?",
    ),
    r"ValueError: array split does not": Diagnosis(
        "unequal_split", "`np.split` makes equal parts only. What if they cannot be equal?"
    ),
    r"ZeroDivisionError": Diagnosis(
        "division_by_zero", "It divides by zero. For which input is that divisor 0?"
    ),
    r"(Value|LinAlg)Error: .*(broadcast|matmul|not aligned|dimension|reshape|square)": Diagnosis(
        "shape_mismatch",
        "Two arrays do not fit together. Write down the shape of each one on that line.",
    ),
    r"LinAlgError: Singular": Diagnosis(
        "singular_matrix",
        "The matrix that you solve with has no inverse. Is it the one in the formula?",
    ),
    r"IndexError: .*out of (bounds|range)": Diagnosis(
        "index_out_of_range",
        "An index runs past the end. Does it count rows or columns, and does it start from 0?",
    ),
}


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
        diagnosis = _diagnose(comparison, suspicion)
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
    if diagnosis and outcome is not Outcome.REFUSED:
        result.mistake, result.hint = diagnosis.mistake, diagnosis.hint
    if comparison.reply.changed and comparison.wrong:
        result.notes.append(f"It also changes its argument {_changed(comparison)}.")
    return result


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
        return {
            Stop.TIME: "It ran out of time. Is there a loop that never ends?",
            Stop.MEMORY: "It ran out of memory. Does a list or an array grow without end?",
            Stop.DEATH: "It ended the Python process instead of returning.",
        }[reply.stop]
    if not comparison.wrong and not reply.changed:
        return "It gave no result for some cases."
    if not comparison.wrong:
        return f"The values are right, but it changes its argument {_changed(comparison)}."
    verb = "stops with an error" if outcome is Outcome.CRASHED else "is wrong"
    count, tried = len(comparison.wrong), comparison.ran.sum()
    message = f"It {verb} on {'all' if count == tried else f'{count} of'} {tried} cases tried."
    if all(cases[case].kind is Kind.EDGE for case in comparison.wrong):
        labels = list(dict.fromkeys(cases[case].label for case in comparison.wrong))
        message += f" These are edge cases: {'; '.join(labels[:3])}."
    return message


def refusal(library: str) -> str:
    return f"It uses {library}, which is not allowed in graded code. Write this one with NumPy."


def _diagnose(comparison: Comparison, suspicion: Diagnosis | None) -> Diagnosis | None:
    if comparison.reply.stop or not (comparison.wrong or comparison.reply.changed):
        return None
    if not comparison.wrong:
        hint = (
            f"After the call, the caller's {_changed(comparison)} is different. Which line writes "
            "into it, or into another name for the same array?"
        )
        return Diagnosis("changed_argument", hint)
    crash = comparison.reply.crash if _mostly_raised(comparison) else None
    return (
        named_mistake(comparison)
        or form_pattern(comparison)
        or value_pattern(comparison)
        or suspicion
        or (None if crash else shape_pattern(comparison))
        or integer_pattern(comparison)
        or limit_pattern(comparison)
        or condition_pattern(comparison)
        or (_error_pattern(crash) if crash else part_pattern(comparison))
        or near_pattern(comparison)
    )


def _error_pattern(crash: Crash) -> Diagnosis | None:
    return next((found for text, found in _ERRORS.items() if re.match(text, str(crash))), None)


def _fingerprint(outputs: Outputs) -> str:
    if set(outputs.forms) <= {RAISED, NOT_RUN}:
        return ""
    # The odd offset keeps round values away from the boundaries between steps.
    steps = np.floor(np.arcsinh(outputs.numbers * 1e4) * 1e3 + 0.3183)
    digest = hashlib.blake2b(np.nan_to_num(steps).tobytes(), digest_size=8)
    return digest.hexdigest()
