"""Matches a decoded result with the right one: sequences by position, the rest by key or label.

All but floats must be equal. The floats are paired up, and then judged as any other numbers are.
"""

import cmath
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...common.text import clipped, counted
from ..worker.encoding import Table, builtin
from .literal import literal

_WHOLE = 1e-9  # how far a float may be from the integer that it stands for
_MOST_NAMED = 5  # keys


class Mismatch(Exception):
    """The first difference that is not in a float. It may quote the student's result."""

    def __init__(self, mistake: str | None, sentence: str) -> None:
        super().__init__(sentence)
        self.mistake = mistake


class Pair(NamedTuple):
    place: str
    right: float
    got: float
    scale: float  # the largest entry of its array or column, or else its own size


@dataclass(frozen=True)
class _Spot:
    place: str
    ordered: bool
    scale: float = 0.0
    in_table: bool = False  # where None and NaN both mean a missing value

    def at(self, step: str) -> "_Spot":
        return _Spot(self.place + step, self.ordered, self.scale, self.in_table)


def paired(right: Any, got: Any, ordered: bool = False) -> list[Pair]:
    """Each of the right value's finite floats, in the order of its encoding. Raises Mismatch.

    With `ordered`, a table's rows must also come in the same order.
    """
    return list(_pairs(right, got, _Spot("result", ordered)))


def _pairs(right: Any, got: Any, spot: _Spot) -> Iterator[Pair]:
    right, got = builtin(right), builtin(got)
    if isinstance(right, Table):
        yield from _table(right, got, spot)
    elif isinstance(right, dict):
        found = _by_key(right, got, spot)
        _require_same("key", right, found, spot)
        for key, value in right.items():
            yield from _pairs(value, found[key], spot.at(f"[{_shown(key)}]"))
    elif isinstance(right, set | frozenset):
        members = got if isinstance(got, set | frozenset) else _by_position(right, got, spot)
        try:
            _require_same("member", right, map(builtin, members), spot)
        except TypeError:  # a member that no set can hold
            raise _wrong_kind(right, got, spot) from None
    elif isinstance(right, list | tuple | np.ndarray):
        yield from _sequence(right, got, spot)
    else:
        yield from _scalar(right, got, spot)


def _scalar(right: Any, got: Any, spot: _Spot) -> Iterator[Pair]:
    if isinstance(got, np.ndarray) and got.size == 1:
        got = builtin(got.flat[0])
    if isinstance(got, list | tuple | set | frozenset | dict | np.ndarray | Table):
        raise _wrong_kind(right, got, spot)
    if spot.in_table and _is_missing(right) and _is_missing(got):
        return
    number = isinstance(got, float | complex) or (isinstance(got, int) and got.bit_length() < 1000)
    if number and isinstance(right, float | complex) and cmath.isfinite(right):
        scale = max(spot.scale, abs(right))
        if isinstance(right, complex):
            yield Pair(f"{spot.place}.real", right.real, float(got.real), scale)
            yield Pair(f"{spot.place}.imag", right.imag, float(got.imag), scale)
            return
        if abs(got.imag) <= 1e-9 * scale:
            yield Pair(spot.place, right, float(got.real), scale)
            return
    elif right == got or (right != right and got != got):
        return
    elif number and isinstance(right, int) and abs(right) < 2**53:
        if max(abs(got.real - right), abs(got.imag)) <= _WHOLE:
            return
    raise Mismatch(None, f"{spot.place} should be {_shown(right)}, but is {_shown(got)}.")


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def _sequence(right: Any, got: Any, spot: _Spot) -> Iterator[Pair]:
    if isinstance(got, np.ndarray) and (isinstance(right, np.ndarray) or len(got) != len(right)):
        shape = right.shape if isinstance(right, np.ndarray) else (len(right),)
        if got.squeeze().shape == tuple(n for n in shape if n != 1):  # these axes are ignored
            got = got.reshape(shape)
    items = _by_position(right, got, spot)
    if len(items) != len(right):
        raise Mismatch(
            "wrong_length",
            f"{spot.place} should have {counted(len(right), 'item')}, but has {len(items)}.",
        )
    spot = _scaled(right, spot)
    for position, (wanted, found) in enumerate(zip(right, items)):
        yield from _pairs(wanted, found, spot.at(f"[{position}]"))


def _scaled(right: Any, spot: _Spot) -> _Spot:
    if not isinstance(right, np.ndarray) or right.dtype.kind not in "fc":
        return spot
    largest = float(np.abs(right[np.isfinite(right)]).max(initial=0))
    return replace(spot, scale=max(spot.scale, largest))


def _by_position(right: Any, got: Any, spot: _Spot) -> list[Any]:
    if isinstance(got, Table):
        return list(got.columns[0] if len(got.columns) == 1 else zip(*got.columns))
    if isinstance(got, list | tuple | np.ndarray | dict):
        return list(got.values() if isinstance(got, dict) else got)
    raise _wrong_kind(right, got, spot)


def _by_key(right: Any, got: Any, spot: _Spot) -> dict[Any, Any]:
    if isinstance(got, Table) and got.is_series and len(set(got.index)) == len(got.index):
        return dict(zip(got.index, got.columns[0]))
    if not isinstance(got, dict):
        raise _wrong_kind(right, got, spot)
    return got


def _table(right: Table, got: Any, spot: _Spot) -> Iterator[Pair]:
    if right.is_series and isinstance(got, dict):
        got = replace(right, index=list(got), columns=[list(got.values())])
    elif right.is_series and isinstance(got, list | tuple | np.ndarray):
        if right.index == list(range(len(right.index))):  # its labels are only positions
            got = replace(right, index=list(range(len(got))), columns=[got])
    if not isinstance(got, Table) or got.is_series != right.is_series:
        raise _wrong_kind(right, got, spot)
    columns = [0] if right.is_series else _positions("column", right.labels, got.labels, spot)
    rows = _positions("row label", right.index, got.index, spot)
    if spot.ordered and rows != sorted(rows):
        raise Mismatch(
            "wrong_order", f"{spot.place} should have its rows in the order {_shown(right.index)}."
        )
    for label, column, position in zip(right.labels, right.columns, columns):
        inside = _scaled(column, replace(spot, in_table=True))
        of_column = "" if right.is_series else f", {_shown(label)}"
        for name, wanted, row in zip(right.index, column, rows):
            step = f".loc[{_shown(name)}{of_column}]"
            yield from _pairs(wanted, got.columns[position][row], inside.at(step))


def _positions(what: str, right: list[Any], got: list[Any], spot: _Spot) -> list[int]:
    """Where each of the right labels is. One that is repeated is matched in order."""
    right, got = ([None if _is_missing(x) else x for x in labels] for labels in (right, got))
    _require_same(what, right, got, spot)
    places: dict[Any, list[int]] = {}
    for position in reversed(range(len(got))):
        places.setdefault(got[position], []).append(position)
    return [places[label].pop() for label in right]


def _require_same(what: str, right: Iterable[Any], got: Iterable[Any], spot: _Spot) -> None:
    wanted, found = Counter(iter(right)), Counter(iter(got))
    faults = []
    for words, keys in ("lacks the", wanted - found), ("has the extra", found - wanted):
        if names := sorted(map(_shown, keys)):
            listed = ", ".join(names[:_MOST_NAMED]) + ", …" * (len(names) > _MOST_NAMED)
            faults.append(f"{words} {what}{'s' * (len(names) > 1)} {listed}")
    if faults:
        mistake = {"key": "wrong_keys", "member": None}.get(what, "wrong_labels")
        raise Mismatch(mistake, f"{spot.place} {', and '.join(faults)}.")


def _wrong_kind(right: Any, got: Any, spot: _Spot) -> Mismatch:
    sentence = f"{spot.place} should be {_kind(right)}, but is {_kind(got)}."
    return Mismatch("wrong_kind_of_result", sentence)


def _kind(value: Any) -> str:
    if isinstance(value, Table):
        return "a Series" if value.is_series else "a DataFrame"
    if isinstance(value, list | tuple | set | frozenset | dict):
        return f"a {type(value).__name__}"
    return "an array" if isinstance(value, np.ndarray) else _shown(value)


def _shown(value: Any) -> str:
    return clipped(literal(value), 80)
