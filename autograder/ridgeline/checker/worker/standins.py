"""What a worker offers in place of the notebook's surroundings: output, IPython, imports."""

import builtins
import io
import sys
from functools import partial, reduce
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

from .crashes import ONE_NUMBER, BarredImport
from .libraries import STAND_INS, ignore
from .program import Program


def _one_number(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return value
    if value.size != 1:  # a mistake on every version, in the words of NumPy 2.0
        raise TypeError("only length-1 arrays can be converted to Python scalars")
    return value.item()


def _print(*values: object, file: Any = None, **options: Any) -> None:
    """Skips the formatting too, which can cost more than the fit that it reports on."""
    if file is not None and not isinstance(file, _Sink):
        builtins.print(*values, file=file, **options)


class _Sink(io.TextIOWrapper):
    def write(self, text: str) -> int:
        return len(text)


class _Shell:
    """Magics and shell escapes do nothing."""

    def __getattr__(self, name: str) -> Any:
        return ignore


NOTEBOOK_BUILTINS = {
    "print": _print,
    "display": ignore,
    "get_ipython": _Shell,
    "exit": sys.exit,
    "quit": sys.exit,
    ONE_NUMBER: _one_number,
}


class _Finder:
    """Refuses the barred libraries, and supplies the student's own modules."""

    def __init__(self, barred: tuple[str, ...], modules: dict[str, str]) -> None:
        self._barred, self._modules = barred, modules

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name in self._barred:
            raise BarredImport(f"{name} is not allowed in graded code", name=name)
        return ModuleSpec(name, self) if name in self._modules else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(compile(self._modules[module.__name__], module.__name__, "exec"), vars(module))


def _limit_imports(program: Program) -> None:
    """A student's code gets the same libraries on every machine, whatever else is installed."""
    real_import, students = builtins.__import__, {"__main__", *program.modules}
    known = {*program.importable, "check", "__main__"}

    def limited(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if globals and not level and globals.get("__name__") in students:
            library, *parts = name.split(".")
            if library in program.barred:  # the finder never sees one that is loaded already
                raise BarredImport(f"{library} is not allowed in graded code", name=library)
            if library in STAND_INS and library not in program.modules:
                return reduce(getattr, parts if fromlist else [], STAND_INS[library])
            if library not in known and library not in sys.stdlib_module_names:
                raise ModuleNotFoundError(f"The grader does not have {library}", name=library)
        return real_import(name, globals, locals, fromlist, level)

    builtins.__import__ = limited


def _own_data(program: Program, term: str) -> tuple[np.ndarray, ...]:
    """No argument or variable chooses the data: the grader has read the notebook's text."""
    if not program.own_data:
        raise LookupError("own_data needs a typed login, and this term's notebook")
    return tuple(each.copy() for each in program.own_data)


def install(program: Program) -> None:
    sys.stdout = sys.stderr = _Sink(io.FileIO(1, "w", closefd=False), encoding="utf-8")
    # One that a single question bars may have been loaded for another.
    if loaded := (sys.modules.keys() & program.barred) - sys.stdlib_module_names - {"numpy"}:
        for name in [each for each in sys.modules if each.partition(".")[0] in loaded]:
            del sys.modules[name]
    sys.meta_path.insert(0, _Finder(program.barred, program.modules))
    sys.breakpointhook = ignore
    _limit_imports(program)
    check = sys.modules["check"] = ModuleType("check")
    vars(check).update(check=ignore, ready=lambda *_: True, own_data=partial(_own_data, program))
    vars(check).update(show_expected=ignore)
