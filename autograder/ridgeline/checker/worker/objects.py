"""Does to a student's objects what an author's test asks. The test itself runs in the grader.

Ordinary values cross as copies. Any other object stays here, and the test gets a handle to it.
"""

import builtins
import operator
import pickle
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from .clock import Clock
from .crashes import CELL_PREFIX, Crash
from .encoding import Encoded, Handle, Unsupported, encode, is_pandas
from .figures import drawn_by

LARGEST = 2_000_000  # characters and floats in one message
_ABSENT = object()


@dataclass(frozen=True)
class Request:
    operation: str  # one of `Objects`' own, or a function of `operator` or `builtins`
    values: Encoded  # its arguments and keywords
    lazy: bool = False  # an iterable in the result stays an object, and does not become a list
    seconds: float = 0.0  # the CPU time of a test, in its first request


# Runs a function that the test passed in. It gets (its number, arguments, keywords).
CallBack = Callable[[Encoded], Encoded | Exception]


class Objects:
    def __init__(
        self, names: dict[str, Any], clock: Clock, files: tuple[str, ...] = (CELL_PREFIX,)
    ) -> None:
        self._names, self._clock, self._files = names, clock, files
        self._kept: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}  # by id
        self._deadline = 0.0
        self._call_back: CallBack

    def answer(self, request: Request, call_back: CallBack) -> Encoded:
        """(The result, the error, the arguments that changed.) An error is (crash, its classes)."""
        self._call_back = call_back
        if request.seconds:
            self._kept, self._numbers = {}, {}
            self._deadline = self._clock.now() + request.seconds
        arguments, keywords = request.values.decode(handles=self._object)
        watched = {
            place: (value, self._encode(value, lazy=True))
            for place, value in [*enumerate(arguments), *keywords.items()]
            if isinstance(value, list | dict | set | np.ndarray) or is_pandas(value)
        }

        def message(result: Any, error: Any) -> Encoded:
            changed = {
                place: value
                for place, (value, before) in watched.items()
                if self._encode(value, lazy=True) != before
            }
            return self._encode((result, error, changed), request.lazy)

        try:
            try:
                self._clock.allow(self._deadline - self._clock.now())
                try:
                    result = self._operation(request.operation)(*arguments, **keywords)
                except Exception as error:
                    return message(None, self._described(error))
                return message(result, None)
            finally:
                self._clock.stop()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return encode((None, self._described(error), {}))

    def _described(self, error: BaseException) -> tuple[dict[str, Any], list[str]]:
        classes = [each.__name__ for each in type(error).__mro__]
        return asdict(Crash.of(error, self._files)), classes

    def _operation(self, name: str) -> Callable[..., Any]:
        own: dict[str, Callable[..., Any]] = {
            "name": self._named,
            "replace": self._replace,
            "keep": pickle.loads,
            "copy": lambda value: value,
            "draw": drawn_by,
        }
        return own.get(name) or getattr(builtins, name, None) or getattr(operator, name)

    def _named(self, name: str) -> Any:
        if name not in self._names:
            raise NameError(f"name {name!r} is not defined", name=name)
        return self._names[name]

    def _replace(self, function: Any, name: str, value: Any = _ABSENT) -> Callable[[], Any]:
        """Gives the function that puts the old value back."""
        names = getattr(function, "__globals__", self._names)
        old = names.pop(name, _ABSENT)
        if value is not _ABSENT:
            names[name] = value
        return lambda: self._replace(function, name, old)

    def _encode(self, value: Any, lazy: bool) -> Encoded:
        def handle(part: Any) -> Handle | None:
            if not lazy and isinstance(part, Iterable):
                return None
            number = self._numbers.setdefault(id(part), len(self._numbers))
            self._kept[number] = part
            return Handle(number, type(part).__name__)

        try:
            return encode(value, LARGEST, handle)
        except Unsupported:  # such as an estimator's endless stream of batches
            if lazy:
                raise
        return self._encode(value, lazy=True)

    def _object(self, handle: Handle) -> Any:
        """A negative number stands for a function of the test's."""
        if handle.number not in self._kept:

            def passed_in(*arguments: Any, **keywords: Any) -> Any:
                message = self._encode((handle.number, arguments, keywords), lazy=False)
                self._clock.stop()
                answer = self._call_back(message)
                self._clock.allow(self._deadline - self._clock.now())
                if isinstance(answer, Exception):
                    raise answer
                return answer.decode(handles=self._object)

            self._kept[handle.number] = passed_in
        return self._kept[handle.number]
