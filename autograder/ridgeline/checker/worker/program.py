"""What a worker is asked to run before any case: the chosen statements, as plain data."""

from dataclasses import dataclass, field

import numpy as np

from .crashes import Crash

STEP_SECONDS = 5.0
SETUP_SECONDS = 20.0


@dataclass(frozen=True)
class Step:
    code: bytes | Crash  # marshalled, or the reason that it cannot run
    binds: frozenset[str]
    changes: frozenset[str]  # the variables that it leaves unfinished if it fails
    defines: bool  # a def, a class, a named lambda, or an import that code below it uses
    cheap: bool  # a definition or an import
    certain: bool  # if it fails, its names must not keep their older values


@dataclass(frozen=True)
class Program:
    steps: list[Step]
    functions: frozenset[str]  # names that keep their last function when rebound to a value
    short_answers: tuple[str, ...]  # and the variables that tests look at
    barred: tuple[str, ...]
    modules: dict[str, str]  # the student's own, by name
    libraries: frozenset[str]  # every module that the steps import
    importable: frozenset[str]  # all that they may import, but for the standard library
    helpers: dict[str, bytes] = field(default_factory=dict)  # correct code, marshalled, by name
    own_data: tuple[np.ndarray, ...] = ()  # drawn by the grader, for the login that is typed
    report_each_step: bool = False
