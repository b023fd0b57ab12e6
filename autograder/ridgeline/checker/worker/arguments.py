"""A case's arguments are numbers, strings, None and arrays, or else they are kept Encoded."""

import contextlib
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from .encoding import Encoded, encode


def fresh(arguments: Iterable[Any]) -> list[Any]:
    """The values to call a function with, which it is free to change."""
    return [
        a.copy() if type(a) is np.ndarray else a.decode() if type(a) is Encoded else a
        for a in arguments
    ]


def identity(arguments: Iterable[Any]) -> Hashable:
    return tuple((a.shape, a.tobytes()) if isinstance(a, np.ndarray) else a for a in arguments)


def is_unchanged(copy: Any, argument: np.ndarray | Encoded) -> bool:
    # Code that changes an entry and puts it back may turn -0.0 into 0.0, or reorder a dict.
    if isinstance(argument, np.ndarray):
        if copy.shape != argument.shape:
            return False
        return copy.tobytes() == argument.tobytes() or bool((copy == argument).all())
    with contextlib.suppress(Exception):  # it may now hold anything
        after = encode(copy, 1000 + 4 * (len(argument.text) + len(argument.floats)))
        if after == argument:
            return True
        before = argument.decode()  # another version of pandas may give it other dtypes
        return after == encode(before) or (copy == before) is True
    return False
