"""An exception in a student's code, as plain data."""

import traceback
from dataclasses import dataclass
from typing import Any

from ...common.text import clipped

CELL_PREFIX = "<cell "
ONE_NUMBER = "__one_number__"  # a name in compiled cells: see notebook/portable.py


class BarredImport(ModuleNotFoundError):
    """Graded code asked for a library that the set does not allow."""


@dataclass(frozen=True)
class Crash:
    kind: str  # the exception's class
    text: str = ""
    lines: tuple[tuple[str, int], ...] = ()  # (file, line) of the student's frames
    missing: str = ""  # the name that was not defined
    barred: str = ""  # the library that was refused

    def __str__(self) -> str:
        return f"{self.kind}: {self.text}" if self.kind and self.text else self.kind or self.text

    @classmethod
    def of(cls, error: BaseException, files: tuple[str, ...] = (CELL_PREFIX,)) -> "Crash":
        """Describe `error`, keeping the frames whose file name starts with one of `files`."""
        lines = [
            (frame.f_code.co_filename, line or 0)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename.startswith(files)
        ]
        try:
            text = clipped(str(error))
        except Exception:  # the student's own exception class may be broken too
            text = ""
        barred = [e.name for e in (error, error.__cause__) if isinstance(e, BarredImport)]
        return cls(
            kind=type(error).__name__,
            text=text,
            lines=tuple(dict.fromkeys(lines))[-6:],
            missing=(error.name or "") if isinstance(error, NameError) else "",
            barred=(barred[0] or "") if barred else "",
        )

    @classmethod
    def parse(cls, fields: Any) -> "Crash":
        """Rebuild a crash from a worker's reply, which may hold anything."""
        return cls(
            kind=clipped(str(fields["kind"]), 80),
            text=clipped(str(fields["text"]), 400),
            lines=tuple((str(file), int(line)) for file, line in fields["lines"][-6:]),
            missing=clipped(str(fields["missing"]), 80),
            barred=clipped(str(fields["barred"]), 80),
        )
