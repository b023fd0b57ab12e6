"""Writes a decoded value as Python that can be pasted."""

import math
from datetime import date, timedelta
from typing import Any

import numpy as np

from ..worker.encoding import Table, builtin

_USUAL_DTYPES = ("float64", "int64", "bool", "str")  # which the items imply, if there are any


def literal(value: Any) -> str:
    match builtin(value):
        case float(number) if not math.isfinite(number):
            return f"float('{number}')"
        case list(items):
            return f"[{_joined(items)}]"
        case tuple(items):
            return f"({_joined(items)}{',' * (len(items) == 1)})"
        case set() | frozenset():
            members = "{" + ", ".join(sorted(map(literal, value))) + "}" if value else ""
            plain = members and isinstance(value, set)
            return members if plain else f"{type(value).__name__}({members})"
        case dict():
            return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
        case np.ndarray():
            return _array(value)
        case Table():
            return _table(value)
        case date() as moment:
            return f"np.datetime64('{moment.isoformat()}').item()"
        case timedelta() as span:
            return f"np.timedelta64({span // timedelta(microseconds=1)}, 'us').item()"
        case other:
            return repr(other)


def _joined(items: Any) -> str:
    return ", ".join(map(literal, items))


def _rows(array: np.ndarray) -> str:
    return f"[{', '.join(map(_rows if array.ndim > 1 else literal, array))}]"


def _array(array: np.ndarray) -> str:
    dtype = {"U": "str", "S": "bytes"}.get(array.dtype.kind, array.dtype.name)
    if not array.size:
        return f"np.empty({array.shape}, dtype={dtype!r})"
    return f"np.array({_rows(array)}{'' if dtype in _USUAL_DTYPES else f', dtype={dtype!r}'})"


def _table(table: Table) -> str:
    options, names = "", table.index_names
    if len(names) > 1:
        options = f", index=pd.MultiIndex.from_tuples({literal(table.index)}, names={names!r})"
    elif names != [None]:
        options = f", index=pd.Index({literal(table.index)}, name={literal(names[0])})"
    elif table.index != list(range(len(table.index))) or not table.columns:
        options = f", index={literal(table.index)}"
    columns = [f"[{_joined(column)}]" for column in table.columns]
    stated = [not table.index or dtype not in _USUAL_DTYPES for dtype in table.dtypes]
    if table.is_series:
        options += f", dtype={table.dtypes[0]!r}" * stated[0]
        options += f", name={literal(table.labels[0])}" * (table.labels[0] is not None)
        return f"pd.Series({columns[0]}{options})"
    distinct = len(set(table.labels)) == len(table.labels)
    keys = table.labels if distinct else list(range(len(columns)))
    lines = "".join(f"    {literal(key)}: {column},\n" for key, column in zip(keys, columns))
    dtypes = {key: dtype for key, dtype, needed in zip(keys, table.dtypes, stated) if needed}
    return (
        f"pd.DataFrame({{\n{lines}}}{options})"
        + f".astype({literal(dtypes)})" * bool(dtypes)
        + f".set_axis({literal(table.labels)}, axis=1)" * (not distinct)
    )
