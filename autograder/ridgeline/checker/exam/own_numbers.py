"""Each student's own data, and the key that follows from it. `docs/authoring.md` is the guide."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from ...common.errors import GraderFault
from ...common.text import plain_login
from .model import OwnNumbers, ShortAnswer

Data = tuple[np.ndarray, ...]

LOGIN = "my_login"  # the variable in which a student types it
NO_LOGIN = (
    f'Your login is missing. Type it in quotes, as in {LOGIN} = "ab123", in the cell of this '
    "question, and run that cell. Your data are drawn from it."
)
OTHER_TERM = (
    "This own_data line is not this term's, so it does not give your data. "
    "Take the question's cell from this term's notebook."
)
_DATA_DECIMALS = 6  # platforms differ in the last bits of a logarithm or a sum


def draw_data(own: OwnNumbers, login: str) -> Data:
    digest = hashlib.sha256(f"{own.term} {login}".encode(errors="replace")).digest()
    # NumPy promises to keep the streams of RandomState, but not those of default_rng.
    rng = np.random.RandomState(np.frombuffer(digest, "<u4").tolist())
    drawn = _defined(own.data_source)(rng)
    return tuple(np.round(np.asarray(each, dtype=float), _DATA_DECIMALS) for each in drawn)


def key_of(own: OwnNumbers, data: Data) -> float:
    return float(_defined(own.key_source)(*(each.copy() for each in data)))


def with_key(question: ShortAnswer, login: str) -> ShortAnswer:
    """The question as it is put to this login. A student's copy stays without a key."""
    if not (question.own and question.own.key_source and login):
        return question
    return replace(question, answer=_key_for(question.own, login))


def own_cell(question: ShortAnswer, login: str | None = None) -> str:
    """The question's cell in the notebook: blank, or solved for a login."""
    assert question.own
    key = with_key(question, plain_login(login)).answer
    answer = None if key is None else f"{key:.{question.decimals}f}"
    variables = ", ".join(question.own.variables) + "," * (len(question.own.variables) == 1)
    return f"""\
from check import own_data

{LOGIN} = {login!r}  # your login, in quotes
{variables} = own_data(term="{question.own.term}")

{question.name} = {answer}  # a number"""


@lru_cache(maxsize=1)  # one submission asks several times
def _key_for(own: OwnNumbers, login: str) -> float:
    key = key_of(own, draw_data(own, login))
    if not math.isfinite(key):
        raise GraderFault(f"The key for the login {login!r} is {key}. Mend the set's answers.py.")
    return key


@lru_cache(maxsize=32)
def _defined(source: str) -> Callable[..., Any]:
    """The function that the source defines last."""
    names: dict[str, Any] = {}
    exec(source, names)
    return next(reversed(names.values()))
