"""Diagnoses a crash from the kind and text of its error."""

import re

from ..exam.results import Diagnosis
from ..worker.crashes import Crash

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
        "A value on that line is None. Where was it last set? It may have been left at None, "
        "or come from a function with no `return`, or from a method that works in place, "
        "such as `sort` or `append`.",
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
    r"KeyError": Diagnosis(
        "missing_key", "It looks up a key or a label that is not there. Where should it come from?"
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
ERROR_MISTAKES = frozenset(each.mistake for each in _ERRORS.values())


def error_pattern(crash: Crash) -> Diagnosis | None:
    return next((found for text, found in _ERRORS.items() if re.match(text, str(crash))), None)
