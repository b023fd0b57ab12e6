"""Stand-ins for libraries that change no result: progress bars, compilers and debuggers."""

from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any

import numpy as np


def ignore(*_: object, **__: object) -> None:
    return None


class _StandIn(ModuleType):
    def __init__(self, name: str, **members: Any) -> None:
        super().__init__(name)
        vars(self).update(members)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        raise ModuleNotFoundError(f"The grader does not have {self.__name__}.{name}")


class _Bar:
    write = staticmethod(ignore)

    def __init__(self, iterable: Iterable[Any] = (), *_: object, **options: Any) -> None:
        self._iterable, self.total, self.n = iterable, options.get("total"), 0

    def __iter__(self) -> Iterator[Any]:
        return iter(self._iterable)

    def __len__(self) -> int:
        return len(self._iterable)  # type: ignore[arg-type]

    def __bool__(self) -> bool:
        return True

    def __enter__(self) -> "_Bar":
        return self

    def update(self, n: int = 1) -> None:
        self.n += n

    __exit__ = close = refresh = reset = clear = ignore
    set_description = set_description_str = set_postfix = set_postfix_str = ignore


def _tqdm() -> ModuleType:
    members = {"tqdm": _Bar, "trange": lambda *span, **options: _Bar(range(*span), **options)}
    parts = {name: _StandIn(name, **members) for name in ("auto", "autonotebook", "notebook")}
    return _StandIn("tqdm", tqdm_notebook=_Bar, **members, **parts)


class _NumbaType:
    """Part of a signature, as in `float64[:](float64)`; or else a cast or a dtype."""

    def __init__(self, name: str) -> None:
        self.dtype = np.dtype(name)

    def __getitem__(self, _: object) -> "_NumbaType":
        return self

    def __call__(self, *values: Any) -> Any:
        is_cast = len(values) == 1 and not isinstance(values[0], _NumbaType)
        return self.dtype.type(values[0]) if is_cast else self


def _decorator(wrap: Callable[[Any], Any]) -> Callable[..., Any]:
    """One that may be given a signature and options first."""

    def decorate(first: Any = None, *_: object, **__: object) -> Any:
        return wrap(first) if callable(first) and not isinstance(first, _NumbaType) else wrap

    return decorate


def _numba() -> ModuleType:
    unchanged = _decorator(lambda function: function)
    return _StandIn(
        "numba",
        jit=unchanged,
        njit=unchanged,
        vectorize=_decorator(lambda function: np.vectorize(function, otypes=[float])),
        prange=range,
        **{name: _NumbaType(name) for name in ("float64", "int64", "int32")},
    )


STAND_INS = {
    "tqdm": _tqdm(),
    "numba": _numba(),
    "pdb": _StandIn("pdb", set_trace=ignore),
    "ipdb": _StandIn("ipdb", set_trace=ignore),
}
