"""Turns whatever a function returns into plain numbers, read by position.

A result is a *form* and its numbers in row order. The form of a number is "n", of an array its
shape ("4x2"), and of a sequence its parts, each followed by a comma ("3,n,"). A result that has
no numbers has "!" and then a description.

A *structured* result keeps its keys, labels and text. Its numbers are only its floats, and its form
is "=", their count, ":" and the text of its encoding.
"""

import math
import re
import struct
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np

from ...common.text import counted
from .encoding import Encoded, Unsupported, encode, is_pandas

NONE = "!None"
COMPLEX = "!complex numbers"
RAISED = "!an error"
NOT_RUN = "!nothing: it was not run"

Shape = tuple[int, ...]

_SHAPE = r"(?:n|[0-9]{1,9}(?:x[0-9]{1,9}){0,7})"
_FORM = re.compile(rf"{_SHAPE}|(?:{_SHAPE},)+|!.{{1,200}}|=[0-9]{{1,9}}:.+")
_FLOAT = np.dtype(float)
_INTEGERS = {int, np.int64}
_MOST_AXES = 8
_DEEPEST = 6
_LARGEST_SHAPE = 10**12


class _NoNumbers(Exception):
    """Says what was found instead."""


def flatten(value: Any, largest: int) -> tuple[str, bytes]:
    """The form of a result, and its numbers as 64-bit floats."""
    # Nearly every result is floats, arrays of them, or a tuple of those, and takes this short way.
    if plain := _plain(value, largest):
        return plain
    if type(value) is list and 0 < len(value) <= largest and {*map(type, value)} <= _INTEGERS:
        return "n," * len(value), struct.pack(f"{len(value)}d", *value)
    if type(value) is tuple and 0 < len(value) <= 4:
        forms, data = zip(*[_plain(part, largest // 4) or ("", b"") for part in value])
        if all(forms):
            return ",".join(forms) + ",", b"".join(data)
    try:
        items = _items(value := _unlabelled(value), largest)
        parts = [_array(item, largest, 1) for item in items or [value]]
    except _NoNumbers as found:
        return f"!{found}"[:200], b""
    form = "".join(_shape_form(part.shape) + ("," if items else "") for part in parts)
    if sum(part.size for part in parts) > largest:
        return f"!far too many numbers: {describe(form)}"[:200], b""
    return form, b"".join([part.tobytes() for part in parts])


def flatten_structured(value: Any, largest: int) -> tuple[str, bytes]:
    try:
        encoded = encode(value, largest)
    except Unsupported as found:
        return f"!{found}"[:200], b""
    return f"={len(encoded.floats) // 8}:{encoded.text}", encoded.floats


def is_structured(form: str) -> bool:
    return form.startswith("=")


def encoding_of(form: str, numbers: np.ndarray) -> Encoded:
    return Encoded(form.partition(":")[2], numbers.astype(float).tobytes())


def decoded(outputs: "Outputs", case: int) -> Any:
    """A structured result, with Tables in place of Series and DataFrames."""
    return encoding_of(outputs.forms[case], outputs.numbers[outputs.span(case)]).decode(
        pandas=False
    )


def _plain(value: Any, largest: int) -> tuple[str, bytes] | None:
    if isinstance(value, float):
        return "n", struct.pack("d", value)
    if type(value) is np.ndarray and value.dtype is _FLOAT:
        if value.size <= largest and value.ndim <= _MOST_AXES:
            return _shape_form(value.shape), value.tobytes()
    return None


def _unlabelled(value: Any) -> Any:
    """NumPy is slow to convert a Series or a DataFrame, as it first looks for other ways."""
    return value.__array__() if is_pandas(value) else value


def _items(value: Any, largest: int) -> list[Any] | None:
    """The members of a container, or None for anything that is not one."""
    if type(value) is not tuple:
        if hasattr(value, "__array__"):
            array = np.asarray(value)
            return list(array) if array.dtype == object and array.ndim else None
        if isinstance(value, str | bytes | Set) or not isinstance(value, Iterable):
            return None
    items = list(islice(value.values() if isinstance(value, Mapping) else value, largest + 1))
    if len(items) > largest:
        raise _NoNumbers("far too many values")
    return items


def _array(value: Any, largest: int, depth: int) -> np.ndarray:
    if isinstance(value, float):
        return np.asarray(value)
    items = _items(value := _unlabelled(value), largest)
    if items is not None:
        if depth > _DEEPEST:
            raise _NoNumbers("containers nested too deeply")
        members = [_array(item, largest, depth + 1).squeeze() for item in items]
        if len({member.shape for member in members}) > 1:
            raise _NoNumbers("rows of uneven length")
        return np.array(members, dtype=float)
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.dtype.kind in "biufc":
            return _real(array)
        value = array.item() if array.size == 1 else "text"
    if isinstance(value, Number):
        return _real(np.asarray(complex(value)))  # type: ignore[call-overload]
    if value is None:
        raise _NoNumbers("None")
    raise _NoNumbers(f"a value of type {type(value).__name__}")


def _real(array: np.ndarray) -> np.ndarray:
    if array.ndim > _MOST_AXES:
        raise _NoNumbers("an array with too many axes")
    # `eig` can leave rounding noise in the imaginary part.
    if array.dtype.kind == "c" and (abs(array.imag) > 1e-9 * abs(array).max(initial=0)).any():
        raise _NoNumbers(COMPLEX[1:])
    return array.real.astype(float)


@lru_cache(maxsize=1024)
def _shape_form(shape: Shape) -> str:
    return "x".join(map(str, shape)) or "n"


@lru_cache(maxsize=1024)
def shapes(form: str) -> tuple[Shape, ...]:
    """The shape of each part."""
    if not _FORM.fullmatch(form):
        raise ValueError("not a form")
    if form.startswith("!"):
        return ()
    if is_structured(form):
        return ((int(form[1:].partition(":")[0]),),)
    parts = form.rstrip(",").split(",")
    found = tuple(() if part == "n" else tuple(map(int, part.split("x"))) for part in parts)
    if any(math.prod(filter(None, shape)) > _LARGEST_SHAPE for shape in found):
        raise ValueError("no array has this shape")
    return found


@lru_cache(maxsize=1024)
def size(form: str) -> int:
    return sum(map(math.prod, shapes(form)))


@lru_cache(maxsize=1024)
def outline(form: str) -> tuple[Shape, ...]:
    """What is left of a form when containers and axes of length one are ignored."""
    parts = [tuple(n for n in shape if n != 1) for shape in shapes(form)]
    if len(parts) > 1 and len(set(parts)) == 1:
        return ((len(parts), *parts[0]),)
    return tuple(parts)


def describe(form: str) -> str:
    if form.startswith("!"):
        return form[1:]
    names = ["a number" if not shape else f"an array of shape {shape}" for shape in shapes(form)]
    if not form.endswith(","):
        return names[0]
    if len(names) > 4:
        return f"{len(names)} values, starting with {names[0]}"
    return f"{counted(len(names), 'value')}: {', then '.join(names)}"


def split(form: str, numbers: np.ndarray) -> list[np.ndarray]:
    """Cut one result's numbers into its parts."""
    parts, start = [], 0
    for shape in shapes(form):
        end = start + math.prod(shape)
        parts.append(numbers[start:end].reshape(shape))
        start = end
    return parts


def rebuild(form: str, numbers: np.ndarray) -> Any:
    """One result as a float, an array, or a tuple of those; a structured one as it was."""
    if is_structured(form):
        return encoding_of(form, numbers).decode()
    parts = [part.copy() if part.ndim else float(part) for part in split(form, numbers)]
    return tuple(parts) if form.endswith(",") else parts[0]


@dataclass(frozen=True)
class Outputs:
    """One function's results on a list of cases, end to end, so that they compare at once."""

    forms: list[str]
    numbers: np.ndarray

    @classmethod
    def join(cls, results: Sequence[tuple[str, bytes]]) -> "Outputs":
        numbers = np.frombuffer(b"".join([data for _, data in results]))
        return cls([form for form, _ in results], numbers)

    @cached_property
    def starts(self) -> list[int]:
        return [0, *np.cumsum([size(form) for form in self.forms]).tolist()]

    @cached_property
    def case_of(self) -> np.ndarray:
        """For each number, the case that it belongs to."""
        return np.repeat(np.arange(len(self.forms)), np.diff(self.starts))

    @cached_property
    def _part_sizes(self) -> np.ndarray:
        return np.array([math.prod(s) for form in self.forms for s in shapes(form)], dtype=int)

    @cached_property
    def part_of(self) -> np.ndarray:
        """For each number, its part's position in the result."""
        positions = [i for form in self.forms for i in range(len(shapes(form)))]
        return np.repeat(np.array(positions, dtype=int), self._part_sizes)

    @cached_property
    def scale(self) -> np.ndarray:
        """For each number, the size of the largest entry in its part."""
        sizes = self._part_sizes[self._part_sizes > 0]
        largest = np.maximum.reduceat(np.abs(self.numbers), np.cumsum(sizes) - sizes)
        return np.repeat(largest, sizes).astype(float)

    def span(self, case: int) -> slice:
        return slice(self.starts[case], self.starts[case + 1])

    def parts(self, case: int) -> list[np.ndarray]:
        return split(self.forms[case], self.numbers[self.span(case)])

    def all_in_case(self, holds: np.ndarray) -> np.ndarray:
        """For each case, whether `holds` is true of all its numbers."""
        return np.bincount(self.case_of[~holds], minlength=len(self.forms)) == 0


def rounded_for_digest(numbers: np.ndarray) -> bytes:
    """Equal for numbers that differ only by rounding."""
    # The odd offset keeps round values away from the boundaries between steps.
    return np.nan_to_num(np.floor(np.arcsinh(numbers * 1e4) * 1e3 + 0.3183)).tobytes()
