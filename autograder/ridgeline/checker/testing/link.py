"""One test's way to the student's objects. Nothing that comes back is believed."""

import builtins
import hashlib
import operator
import pickle
import sys
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from ...common.errors import GraderFault
from ..session.process import FORGED, Ended
from ..session.session import Exchange
from ..worker.calls import Stop
from ..worker.crashes import Crash
from ..worker.encoding import Encoded, Handle, encode, is_pandas
from ..worker.objects import LARGEST, Request

# For one test, so that no answer can use up the grader's own time or memory.
MOST_MESSAGES = 30_000
MOST_SIZE = 4 * LARGEST

_STOPS = {"TimeUp": Stop.TIME, "MemoryError": Stop.MEMORY}
_ERRORS: dict[str, type] = {"LinAlgError": np.linalg.LinAlgError} | {
    name: kind
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, Exception) and name != "ExceptionGroup"
}


class SecretGenerator(np.random.Generator):
    """A test's `rng`. Its state would give away all that the test draws, so it never crosses."""


class Raised(Exception):
    """An error in the student's code. Each is also of the built-in classes that it had there."""

    crash: Crash
    classes: list[str]

    def __str__(self) -> str:
        return self.crash.text


class Link:
    def __init__(self, exchange: Exchange, seconds: float, objects: Collection[str] | None) -> None:
        """`objects` are the steps that may give one. With None, any may, as for the reference."""
        self._exchange, self._seconds, self._allowed = exchange, seconds, objects
        self._remotes: dict[int, Remote] = {}
        self._sent: dict[int, tuple[Handle, Any]] = {}  # by id; the object is kept alive
        self._functions: dict[int, Callable[..., Any]] = {}
        self._messages = self._size = 0
        self.objects: set[str] = set()  # the steps that gave one
        self.last = Encoded("", b"")  # the latest answer
        self.fatal: Exception | None = None  # it ends the test, even if the test catches it

    def ask(self, operation: str, step: str, /, *arguments: Any, **keywords: Any) -> Any:
        """`step` names the operation as the test sees it, such as "fit()" or "coef_"."""
        if self.fatal:
            raise self.fatal
        values = encode((arguments, keywords), handle=self._handle)
        expects_object = self._allowed is None or step in (
            s.partition("[")[0] for s in self._allowed
        )
        lazy = {"copy": False, "keep": True}.get(operation, expects_object)
        request, self._seconds = Request(operation, values, lazy, self._seconds), 0.0
        try:
            self.last = message = self._exchange(request, self._call_back)
            result, error, changed = self._read(message, self._parse_answer)
            if error and (stop := _STOPS.get(error.crash.kind)):
                raise Ended(stop, crash=error.crash)
        except (Ended, GraderFault) as fatal:
            self.fatal = fatal
            raise
        given: dict[Any, Any] = dict(enumerate(arguments)) | keywords
        for place in changed.keys() & given.keys():
            _overwrite(given[place], self._adopt(changed[place], f"{step}[argument]"))
        if error:
            raise error
        return self._adopt(result, step)

    def _read(self, message: Encoded, parse: Callable[..., Any]) -> Any:
        self._messages += 1
        self._size += len(message.text) + len(message.floats) // 8
        if self._messages > MOST_MESSAGES or self._size > MOST_SIZE:
            raise Ended(Stop.TIME)
        try:
            return parse(*message.decode(LARGEST, handles=lambda handle: handle))
        except Exception:  # pandas raises all sorts
            raise Ended(Stop.DEATH, FORGED) from None

    def _parse_answer(self, result: Any, error: Any, changed: Any) -> Any:
        return result, None if error is None else _raised(*error), dict(changed)

    def _call_back(self, message: Encoded) -> Encoded | Exception:
        function, arguments, keywords = self._read(
            message, lambda number, given, named: (self._functions[number], [*given], {**named})
        )
        arguments, keywords = self._adopt((arguments, keywords), "a function's arguments")
        try:
            return encode(function(*arguments, **keywords), handle=self._handle)
        except (Ended, GraderFault):
            raise
        except Exception as error:
            if isinstance(error, AssertionError):  # the student's code could swallow it
                self.fatal = self.fatal or error
            kind: Any = next(each for each in type(error).__mro__ if each in _ERRORS.values())
            return (ValueError if issubclass(kind, UnicodeError) else kind)(str(error))

    def _handle(self, value: Any) -> Handle:
        """The handle of something that the test passes, and that is not a plain value."""
        if isinstance(value, Remote):
            return vars(value)["handle"]
        if isinstance(value, Handle):
            return value
        if id(value) not in self._sent:
            if callable(value) and not _has_a_name(value):
                handle = Handle(-1 - len(self._functions), "function")
                self._functions[handle.number] = value
            else:
                handle = self._handle(self.ask("keep", "kept", pickle.dumps(_unlinked(value))))
            self._sent[id(value)] = handle, value
        return self._sent[id(value)][0]

    def _adopt(self, value: Any, step: str) -> Any:
        """Make its handles usable, but only where the reference gave an object too.

        Elsewhere the test expects a plain value, and an object could claim to equal or cancel any.
        """
        if isinstance(value, Handle):
            if self._allowed is not None and step not in self._allowed:
                return value
            self.objects.add(step)
            return self._remotes.setdefault(value.number, Remote(self, value, step))
        if isinstance(value, tuple):
            return tuple(self._adopt(each, f"{step}[{i}]") for i, each in enumerate(value))
        if isinstance(value, dict):
            return {key: self._adopt(each, f"{step}[{key!r}]") for key, each in value.items()}
        if isinstance(value, list):
            return [self._adopt(each, f"{step}[]") for each in value]
        if isinstance(value, np.ndarray) and value.dtype == object:
            return np.fromiter(self._adopt([*value.flat], step), object).reshape(value.shape)
        return value


def _raised(crash: Any, classes: Any) -> Raised:
    names = list(map(str, classes[:50]))
    known = [_ERRORS[name] for name in dict.fromkeys(names) if name in _ERRORS]
    bases = [kind for kind in known if not any(kind in each.__mro__[1:] for each in known)]
    kind: Any = type("Raised", (Raised, *(each for each in bases if each is not Exception)), {})
    error: Raised = kind.__new__(kind)
    error.crash, error.classes = Crash.parse(crash), names
    return error


def _has_a_name(function: Any) -> bool:
    """Whether the worker can import it, as it can `np.median` or `float`."""
    module = sys.modules.get(getattr(function, "__module__", None) or "numpy")
    return getattr(module, getattr(function, "__name__", ""), None) is function


def _unlinked(value: Any) -> Any:
    if not isinstance(value, SecretGenerator):
        return value
    return np.random.default_rng(list(hashlib.sha256(value.bytes(32)).digest()))


def _overwrite(argument: Any, new: Any) -> None:
    """Give the test's own argument the change that the student's code made to its copy."""
    if isinstance(argument, np.ndarray):
        assert np.shape(new) == argument.shape, "It changed the shape of an argument."
        argument[...] = new
    elif isinstance(argument, list):
        argument[:] = new
    elif isinstance(argument, dict | set):
        argument.clear()
        argument.update(new)
    elif is_pandas(argument):
        type(argument).__init__(argument, new)


class Remote:
    """Stands in a test for one of the student's objects, and passes on what is done to it."""

    def __init__(self, link: Link, handle: Handle, step: str) -> None:
        vars(self).update(link=link, handle=handle, step=step)

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__doc__", "__name__"):
            return object.__getattribute__(self, name)  # NumPy and Python probe for these
        return link_of(self).ask("getattr", name, self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        link_of(self).ask("setattr", "setattr", self, name, value)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return link_of(self).ask("call", vars(self)["step"] + "()", self, *arguments, **keywords)

    def __instancecheck__(self, value: Any) -> bool:
        return isinstance(value, Remote) and link_of(self).ask("isinstance", "", value, self)

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.asarray(_copy(self), dtype)


def link_of(remote: Any) -> Link:
    if not isinstance(remote, Remote):
        raise TypeError(f"This needs a function of the student's, and got {remote!r:.60}.")
    link: Link = vars(remote)["link"]
    return link


def _copy(value: Any) -> Any:
    return link_of(value).ask("copy", "a copy", value)


def _passed_on(operation: str, reflected: bool = False) -> Callable[..., Any]:
    def method(*operands: Any) -> Any:
        ordered = operands[::-1] if reflected else operands
        return link_of(operands[0]).ask(operation, operation, *ordered)

    return method


def _compared(operation: str) -> Callable[..., Any]:
    """Two of the student's objects compare as they like. A plain value is compared here."""

    def method(remote: Remote, other: Any) -> Any:
        if isinstance(other, Remote):
            return link_of(remote).ask(operation, operation, remote, other)
        copy = _copy(remote)
        return (
            NotImplemented
            if isinstance(copy, Remote)
            else getattr(operator, operation)(copy, other)
        )

    return method


for _name in """
    len iter next reversed str repr bool float int hash abs neg getitem setitem delitem contains
    """.split():
    setattr(Remote, f"__{_name}__", _passed_on(_name))
for _name in "add sub mul matmul truediv floordiv mod pow".split():
    setattr(Remote, f"__{_name}__", _passed_on(_name))
    setattr(Remote, f"__r{_name}__", _passed_on(_name, reflected=True))
for _name in "eq ne lt le gt ge".split():
    setattr(Remote, f"__{_name}__", _compared(_name))
