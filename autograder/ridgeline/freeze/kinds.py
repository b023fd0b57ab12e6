"""Reads from a solution's annotations how its arguments are passed and its result is matched."""

import contextlib
import inspect
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from ridgeline.authoring import Arguments, Function, QuestionSpec
from ridgeline.checker.worker.encoding import Encoded, Unsupported, builtin, encode, is_pandas
from ridgeline.common.errors import UserError

_SEQUENCES = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_PASSED_WHOLE = {*_SEQUENCES, "dict", "DataFrame", "Series", "object", "bytes", "complex"}
_FLOATS = {"float", "float32", "float64", "floating", "ndarray", "NDArray", "ArrayLike", "dtype"}
_SORTS_ROWS = {"sort_values", "nlargest", "nsmallest"}
_LARGEST_AS_FLOAT = 10_000  # an integer for which the default allowance is still well below 1


@cache
def _annotations(solution: Function) -> tuple[list[tuple[str, str]], str]:
    """Each parameter's name and annotation, and the result's, as text with no module names."""

    def text(annotation: Any) -> str:
        if annotation is inspect.Signature.empty:
            return ""
        written = annotation if type(annotation) is str else inspect.formatannotation(annotation)
        return re.sub(r"\w+\.", "", written)

    signature = inspect.signature(solution)
    parameters = [(name, text(each.annotation)) for name, each in signature.parameters.items()]
    return parameters, text(signature.return_annotation)


def _names(annotation: str) -> set[str]:
    return set(re.findall(r"\w+", annotation))


@cache
def _outer_names(annotation: str) -> set[str]:
    """`list[int] | None` gives list and None."""
    while (shorter := re.sub(r"\[[^][]*\]", "", annotation)) != annotation:
        annotation = shorter
    return _names(annotation)


def stored_argument(question: QuestionSpec, position: int, value: Any) -> Any:
    """An argument as a case keeps it."""
    value = value.decode() if isinstance(value, Encoded) else value
    value = builtin(value) if isinstance(value, np.generic) else value
    if isinstance(value, int | float | str | None):
        return value
    parameters = _annotations(question.solution)[0]
    name, annotation = parameters[min(position, len(parameters) - 1)]
    kinds = _outer_names(annotation) - {"None"}
    where = f"{question.declared_at}: the argument {name} of {question.name}"
    if "ndarray" in kinds or not kinds & _PASSED_WHOLE:
        with contextlib.suppress(ValueError):  # rows of uneven length
            array = np.array(value, order="C")
            if array.dtype.kind in "bif":
                return array
            if isinstance(value, np.ndarray) or ("ndarray" in kinds and array.dtype != object):
                return encode(array)
        kind = f"{'pd.' * is_pandas(value)}{type(value).__name__}"
        raise UserError(
            f"{where} is a {kind}, which makes no array of numbers. To pass it as it is, write "
            f"`{name}: {kind}` in the solution's signature."
        )
    if len(kinds) == 1 and kinds != {"object"}:
        (kind,) = kinds
        if kind in _SEQUENCES and isinstance(value, list | tuple | range | np.ndarray):
            as_lists = isinstance(value, np.ndarray) and "ndarray" not in annotation
            value = _SEQUENCES[kind](np.asarray(value).tolist() if as_lists else value)
        elif kind not in [each.__name__ for each in type(value).__mro__]:
            raise UserError(
                f"{where} is a {type(value).__name__}, but its annotation says {kind}. "
                "Make the two agree."
            )
    try:
        return encode(value)
    except Unsupported as found:
        raise UserError(
            f"{where} holds {found}. Keep to numbers, strings, None, lists, tuples, sets, dicts, "
            "arrays, Series and DataFrames."
        ) from None


def may_return_none(solution: Function) -> bool:
    return bool(_outer_names(_annotations(solution)[1]) & {"None", "object"})


def sorts_rows(solution: Function) -> bool:
    return not _SORTS_ROWS.isdisjoint(solution.__code__.co_names)


def needs_structure(question: QuestionSpec, arguments: Arguments, result: Any) -> bool:
    """Whether this call shows that results cannot be read as numbers by position."""
    annotation = _annotations(question.solution)[1]
    names = _names(annotation)
    if names == {"float"}:
        return isinstance(result, Mapping)
    if not names <= _FLOATS | {"int", "list", "tuple"}:
        return True
    if _has_structure(result, tables=names <= {"list", "tuple"}):
        return True
    parts = result if isinstance(result, list | tuple) else [result]
    only_floats = bool(names & _FLOATS) and not names & {"int", "list"}
    if only_floats or question.either_sign or question.allowance:
        return False
    if any(isinstance(argument, Encoded) for argument in arguments):
        floats = parts and all(isinstance(part, float | np.ndarray) for part in parts)
        return isinstance(result, list) or not floats
    # In a question about numbers alone, a flat list and a small integer are numbers too.
    return bool(names) and (
        not parts
        or any(isinstance(part, list | tuple) for part in parts)
        or any(isinstance(p, int | np.integer) and abs(int(p)) > _LARGEST_AS_FLOAT for p in parts)
    )


def _has_structure(value: Any, tables: bool) -> bool:
    """Whether it holds keys, labels, text or the like, which positions would lose."""
    if isinstance(value, list | tuple):
        return any(_has_structure(each, tables) for each in value)
    if isinstance(value, np.ndarray):
        kind = value.dtype.kind
        if kind == "O":
            return _has_structure(list(value.flat), tables)
        return kind in "USMm" or (kind == "c" and not np.allclose(value.imag, 0))
    return isinstance(value, Mapping | set | frozenset | str) or (tables and is_pandas(value))
