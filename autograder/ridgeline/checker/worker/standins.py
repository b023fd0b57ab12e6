"""What a worker offers in place of the notebook's surroundings: output, IPython, imports."""

import builtins
import io
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .crashes import BarredImport


def _ignore(*_: object, **__: object) -> None:
    return None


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
        return _ignore


NOTEBOOK_BUILTINS = {
    "print": _print,
    "display": _ignore,
    "get_ipython": _Shell,
    "exit": sys.exit,
    "quit": sys.exit,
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


def install(barred: tuple[str, ...], modules: dict[str, str]) -> None:
    sys.stdout = sys.stderr = _Sink(io.FileIO(1, "w", closefd=False), encoding="utf-8")
    sys.meta_path.insert(0, _Finder(barred, modules))
    check = sys.modules["check"] = ModuleType("check")
    vars(check).update(check=_ignore, ready=lambda *_: True)
