"""Writes a value of any ordinary kind as JSON and raw floats, and reads it back. No pickle is used.

None, booleans, integers and strings are themselves. `[]` stands for the next of the raw floats, and
any other list starts with a tag, as in `["tuple", 1, "a", []]`. A float that must match exactly
stays in the JSON: a key, a label, a member of a set, NaN or infinity.
"""

import json
import math
import re
import sys
from array import array as Floats
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from numbers import Number
from typing import Any

import numpy as np

LARGEST = 10**7  # characters and floats in one value, where the caller sets no limit
_DEEPEST = 50
_MOST_AXES = 8
_MOST_BITS = 14_000  # Python does not write out a much longer integer
_SCALARS = {float, int, bool, str}
_CONTAINERS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_DTYPE = re.compile(
    r"bool|u?int(8|16|32|64)|float(16|32|64)|complex(64|128)|str|bytes|object"
    r"|(datetime|timedelta)64\[([YMWDhms]|[mun]s)\]"
)
_PANDAS_DTYPE = re.compile(
    rf"{_DTYPE.pattern}|U?Int(8|16|32|64)|Float(32|64)|boolean|string|category"
)


class Unsupported(ValueError):
    """A value that cannot be encoded. Says what was found."""


@dataclass(frozen=True, repr=False)
class Handle:
    """Stands for an object that stays in the other process. Nothing can be done with it."""

    number: int
    kind: str

    def __repr__(self) -> str:
        return f"<an object of type {self.kind}>"


@dataclass(frozen=True)
class Table:
    """A DataFrame, or a Series as its one column, which can be read without importing pandas."""

    is_series: bool
    index: list[Any]
    index_names: list[Any]
    labels: list[Any]
    dtypes: list[str]
    columns: list[Any]  # each a list or an array

    def to_pandas(self) -> Any:
        import pandas as pd

        index: pd.Index
        if len(self.index_names) > 1:
            index = pd.MultiIndex.from_tuples(self.index, names=self.index_names)
        else:
            index = pd.Index(self.index, name=self.index_names[0], tupleize_cols=False)
        if self.index == list(range(len(index))) and (index.empty or index.dtype == np.int64):
            index = pd.RangeIndex(len(index), name=index.name)
        columns = [
            # A Series takes long to make, and an array of floats needs none.
            each if _is_floats(each, dtype) else pd.Series(each, dtype=dtype)
            for each, dtype in zip(self.columns, self.dtypes)
        ]
        if self.is_series:
            return pd.Series(columns[0]).set_axis(index).rename(self.labels[0])
        frame = pd.DataFrame(dict(enumerate(columns)), index=pd.RangeIndex(len(index)))
        return frame.set_axis(index).set_axis(pd.Index(self.labels), axis=1)


@dataclass(frozen=True)
class Encoded:
    text: str
    floats: bytes

    @property
    def size(self) -> int:
        """About how many items it holds."""
        return 1 + self.text.count(",") - self.text.count("[]") + len(self.floats) // 8

    def decode(
        self,
        largest: int = LARGEST,
        *,
        pandas: bool = True,
        handles: Callable[[Handle], Any] | None = None,
    ) -> Any:
        """A fresh value. Without `pandas`, a Series or a DataFrame comes as a Table.

        `handles` gives what to put in the place of each Handle. Without it, there may be none.
        The text and the floats may be forged: anything malformed or too large is a ValueError.
        """
        try:
            _Budget(largest).spend(len(self.text) + len(self.floats) // 8)
            reader = _Reader(np.frombuffer(self.floats), _Budget(largest), pandas, handles)
            with np.errstate(all="ignore"):
                value = reader.read(json.loads(self.text), 0)
        except (TypeError, LookupError, ArithmeticError, RecursionError) as error:
            raise ValueError("not an encoded value") from error
        if reader.floats.size:
            raise ValueError("floats are left over")
        return value


def encode(
    value: Any, largest: int = LARGEST, handle: Callable[[Any], Handle | None] | None = None
) -> Encoded:
    """Raises Unsupported. A range, a generator or any other iterable becomes a list.

    `handle` is first offered each part that is not of an ordinary kind.
    """
    writer = _Writer(_Budget(largest), handle)
    text = json.dumps(writer.write(value, 0), separators=(",", ":"))
    _Budget(largest).spend(len(text) + len(writer.floats))
    return Encoded(text, writer.floats.tobytes())


def is_pandas(value: Any) -> bool:
    pd = sys.modules.get("pandas")  # with no pandas loaded, there is no such value
    return pd is not None and isinstance(value, pd.Series | pd.DataFrame)


def builtin(value: Any) -> Any:
    """A NumPy scalar, or an array with no axes, as Python's own. Anything else is unchanged."""
    if not isinstance(value, np.generic | np.ndarray) or value.ndim:
        return value
    return (value.astype(f"{value.dtype.kind}8[us]") if value.dtype.kind in "Mm" else value).item()


def _is_floats(column: Any, dtype: str) -> bool:
    return dtype == "float64" and getattr(column, "dtype", None) == np.float64 and column.ndim == 1


def _is_ordinary(container: Any) -> bool:
    if isinstance(container, list | tuple | set | frozenset | dict):  # a class of theirs is not
        return type(container).__module__ in ("builtins", "collections")
    return isinstance(container, np.ndarray) or is_pandas(container)


class _Budget:
    def __init__(self, largest: int) -> None:
        self._left = largest

    def spend(self, amount: int, depth: int = 0) -> None:
        self._left -= amount
        if self._left < 0:
            raise Unsupported("far too large a value")
        if depth > _DEEPEST:
            raise Unsupported("containers nested too deeply")


class _Writer:
    def __init__(self, budget: _Budget, handle: Callable[[Any], Handle | None] | None) -> None:
        self._budget, self._handle = budget, handle
        self.floats = Floats("d")

    def write(self, value: Any, depth: int, exact: bool = False) -> Any:
        value = value if type(value) in _SCALARS else builtin(value)
        self._budget.spend(1 + (len(value) if isinstance(value, (str, bytes)) else 0), depth)
        if isinstance(value, int) and value.bit_length() > _MOST_BITS:
            raise Unsupported("far too large an integer")
        if value is None or isinstance(value, (int, str)):
            return value
        if isinstance(value, complex):
            return ["complex", *self._each([value.real, value.imag], depth, exact)]
        if isinstance(value, (float, Number)):
            number = float(value)  # type: ignore[arg-type]
            if exact or not math.isfinite(number):
                return number
            self.floats.append(number)
            return []
        if type(value).__name__ in ("NAType", "NaTType"):
            return None
        if isinstance(value, bytes):
            return ["bytes", value.hex()]
        if isinstance(value, date):
            return ["datetime" if isinstance(value, datetime) else "date", value.isoformat()]
        if isinstance(value, timedelta):
            return ["timedelta", value // timedelta(microseconds=1)]
        if self._handle and not _is_ordinary(value) and (handle := self._handle(value)):
            return ["handle", handle.number, handle.kind]
        return self._container(value, depth, exact)

    def _each(self, items: Iterable[Any], depth: int, exact: bool = False) -> list[Any]:
        return [self.write(item, depth + 1, exact) for item in items]

    def _container(self, value: Any, depth: int, exact: bool) -> list[Any]:
        if isinstance(value, np.ndarray):
            return self._array(np.asarray(value), depth)
        if is_pandas(value):
            return self._table(value, depth)
        if isinstance(value, Mapping):
            return ["dict", self._each(value, depth, True), self._each(value.values(), depth)]
        if isinstance(value, set | frozenset):
            members = sorted(self._each(value, depth, True), key=json.dumps)
            return ["set" if isinstance(value, set) else "frozenset", *members]
        if isinstance(value, Iterable):
            tag = "tuple" if isinstance(value, tuple) else "list"
            return [tag, *self._each(value, depth, exact)]
        raise Unsupported(f"a value of type {type(value).__name__}")

    def _array(self, array: np.ndarray, depth: int) -> list[Any]:
        if array.ndim > _MOST_AXES:
            raise Unsupported("an array with too many axes")
        self._budget.spend(math.prod(filter(None, array.shape)))
        name = {"U": "str", "S": "bytes"}.get(array.dtype.kind, array.dtype.name)
        name = name if _DTYPE.fullmatch(name) else "object"
        if name.startswith("float") and np.isfinite(array).all():
            self.floats.frombytes(array.astype(float).tobytes())
            return ["floats", name, array.shape]
        return ["array", name, array.shape, self._items(array.ravel(), name, depth)]

    def _items(self, flat: np.ndarray, dtype: str, depth: int) -> list[Any]:
        """As `_each`, which is far slower on numbers."""
        if not dtype.startswith(("bool", "int", "uint", "float")):
            return self._each(flat, depth)
        self._budget.spend(len(flat), depth + 1)
        raw = np.isfinite(flat) & dtype.startswith("float")
        self.floats.frombytes(flat[raw].astype(float).tobytes())
        return [[] if is_raw else item for item, is_raw in zip(flat.tolist(), raw.tolist())]

    def _table(self, table: Any, depth: int) -> list[Any]:
        pairs = [(table.name, table)] if table.ndim == 1 else list(table.items())
        names = [str(column.dtype) for _, column in pairs]
        cells = [c.to_numpy() if n.startswith("float") else c for n, (_, c) in zip(names, pairs)]
        return [
            "series" if table.ndim == 1 else "frame",
            self._each(table.index, depth, True),
            self._each(table.index.names, depth, True),
            self._each([label for label, _ in pairs], depth, True),
            [name if _PANDAS_DTYPE.fullmatch(name) else "object" for name in names],
            self._each([each if type(each) is np.ndarray else list(each) for each in cells], depth),
        ]


class _Reader:
    def __init__(
        self,
        floats: np.ndarray,
        budget: _Budget,
        pandas: bool,
        handles: Callable[[Handle], Any] | None,
    ) -> None:
        self.floats, self._budget, self._pandas, self._handles = floats, budget, pandas, handles

    def read(self, node: Any, depth: int) -> Any:
        self._budget.spend(0, depth)
        match node:
            case None | int() | float() | str():
                return node
            case []:
                return float(self._take(1)[0])
            case [str(tag), *items] if tag in _CONTAINERS:
                return _CONTAINERS[tag](self._each(items, depth))
            case ["dict", list(keys), list(values)]:
                return dict(zip(self._each(keys, depth), self._each(values, depth), strict=True))
            case ["floats", "float16" | "float32" | "float64" as dtype, list(shape)]:
                return self._take(self._count(shape)).astype(dtype).reshape(shape)
            case ["array", str(dtype), list(shape), list(items)] if _DTYPE.fullmatch(dtype):
                return self._array(dtype, self._count(shape), items, depth).reshape(shape)
            case ["series" | "frame" as tag, list(), list(), list(), list(), list()]:
                return self._table(tag, [self._each(each, depth) for each in node[1:]])
            case ["complex", real, imaginary]:
                return complex(*self._each([real, imaginary], depth))
            case ["bytes", str(digits)]:
                return bytes.fromhex(digits)
            case ["datetime" | "date" as tag, str(text)]:
                return (datetime if tag == "datetime" else date).fromisoformat(text)
            case ["timedelta", int(microseconds)]:
                return timedelta(microseconds=microseconds)
            case ["handle", int(number), str(kind)] if self._handles:
                return self._handles(Handle(number, kind[:80]))
        raise ValueError("not an encoded value")

    def _each(self, nodes: list[Any], depth: int) -> list[Any]:
        return [self.read(node, depth + 1) for node in nodes]

    def _take(self, count: int) -> np.ndarray:
        if count > len(self.floats):
            raise ValueError("floats are missing")
        taken, self.floats = self.floats[:count], self.floats[count:]
        return taken

    def _count(self, shape: list[Any]) -> int:
        if not 0 < len(shape) <= _MOST_AXES or not all(type(n) is int and n >= 0 for n in shape):
            raise ValueError("no array has this shape")
        self._budget.spend(math.prod(filter(None, shape)))  # an empty array can have many rows
        return int(math.prod(shape))

    def _array(self, dtype: str, count: int, nodes: list[Any], depth: int) -> np.ndarray:
        items = self._each(nodes, depth)
        if len(items) != count:
            raise ValueError("the items do not fit the shape")
        if dtype not in ("str", "bytes"):
            return np.fromiter(items, dtype, count)
        if not all(type(item).__name__ == dtype for item in items):
            raise ValueError("the items do not fit the dtype")
        self._budget.spend(count * max(map(len, items), default=0) // 16)  # all are padded
        return np.array(items, dtype)

    def _table(self, tag: str, fields: list[list[Any]]) -> Any:
        table = Table(tag == "series", *fields)
        hash((*table.index, *table.index_names, *table.labels))
        counts = {len(table.labels), len(table.dtypes), len(table.columns)}
        if (
            len(counts | ({1} if table.is_series else set())) > 1
            or not table.index_names
            or not all(map(_PANDAS_DTYPE.fullmatch, table.dtypes))
            or not all(isinstance(each, list | np.ndarray) for each in table.columns)
            or any(len(each) != len(table.index) for each in table.columns)
        ):
            raise ValueError("not a table")
        return table.to_pandas() if self._pandas else table
