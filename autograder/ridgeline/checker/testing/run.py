"""Runs a question's tests, and records how each ended."""

import ast
import hashlib
import json
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache
from numbers import Real
from types import CodeType
from typing import Any

import numpy as np

from ...common.errors import GraderFault
from ...common.text import clipped
from ..exam.tested import RNG, Failures, Test, TestedQuestion
from ..session.process import Ended
from ..session.session import Exchange
from ..worker.calls import Stop
from ..worker.clock import Clock
from ..worker.crashes import Crash
from ..worker.encoding import Encoded
from ..worker.libraries import ignore
from ..worker.objects import Objects
from ..worker.values import rounded_for_digest
from .link import Link, Raised, Remote, SecretGenerator
from .tools import TOOLS

_FILE = "<test>"
_LEFT, _RIGHT = "_left_side", "_right_side"
_MOST_STOPS = 2  # each may cost a test's whole time

# Opens the way to an answer for one test, which has so many CPU seconds.
Testing = Callable[[float], AbstractContextManager[Exchange]]


@dataclass(frozen=True)
class TestResult:
    test: Test
    share: float  # of its points
    account: str = ""  # why it failed. It may hold the student's text
    line: int = 0  # within the test
    last_value: str = ""  # a digest
    crash: Crash | None = None
    stop: Stop | None = None
    objects: frozenset[str] = frozenset()

    @property
    def passed(self) -> bool:
        return self.share == 1


def in_this_process(names: dict[str, Any], clock: Clock, files: tuple[str, ...] = ()) -> Testing:
    """For a student's live kernel and the course's own code. `files` are the answer's."""
    return lambda _: nullcontext(Objects(names, clock, files).answer)


def run_tests(
    question: TestedQuestion, testing: Testing, *, public: bool = False, recording: bool = False
) -> list[TestResult]:
    """All the tests with the hidden seed, or else the `public` ones with theirs.

    With `recording`, the answer is the reference, and any step may give an object.
    """
    hidden = None if public else question.hidden
    seed = (hidden or question.public).seed
    results: list[TestResult] = []
    for test in question.tests if hidden else question.public_tests:
        stops = [each for each in results if each.stop]
        if len(stops) >= _MOST_STOPS:
            results.append(replace(stops[-1], test=test))
            continue
        try:
            with testing(question.seconds) as exchange:
                link = Link(exchange, question.seconds, None if recording else test.objects)
                results.append(_run(test, seed, link))
        except Ended as ended:
            results.append(TestResult(test, 0, crash=ended.crash, stop=ended.stop))
    return results


def failures(results: Sequence[TestResult]) -> Failures:
    return {each.test.name: (each.line, each.last_value) for each in results if not each.passed}


def _run(test: Test, seed: int, link: Link) -> TestResult:
    names: dict[str, Any] = {**TOOLS, "print": ignore, "__name__": _FILE}
    error: Exception | None = None
    share = 0.0
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            exec(_compiled(test.source), names)  # afresh, as a student may change its constants
            function = names[test.name]
            rng = SecretGenerator(np.random.PCG64([seed, *test.name.encode()]))
            given = [rng if n == RNG else link.ask("name", n, n) for n in test.parameters]
            share = _share(function(*given))
        except Exception as raised:
            error = raised
        error = link.fatal or error
        if isinstance(error, Ended | GraderFault):
            raise error
        if isinstance(error, ImportError) and not isinstance(error, Raised):
            raise GraderFault(f"The test {test.name} needs a library that is missing: {error}")
        if share == 1 and not error:
            return TestResult(test, 1, objects=frozenset(link.objects))
        last_value = _digest(
            Encoded(str(error.crash), b"") if isinstance(error, Raised) else link.last
        )
        if not error:
            return TestResult(test, share, f"It earns {share:.0%} of the test.", 0, last_value)
        line, account = _account(error, test)
    crash = error.crash if isinstance(error, Raised) else None
    return TestResult(test, 0, account, line, last_value, crash)


def _share(returned: Any) -> float:
    if returned is None:
        return 1.0
    if not isinstance(returned, Real | np.bool_) or not 0 <= float(returned) <= 1:
        raise AssertionError("A test may return only a share of its points, from 0 to 1.")
    return float(returned)


def _account(error: Exception, test: Test) -> tuple[int, str]:
    """The line within the test that failed, and what happened."""
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == _FILE
    ]
    if not frames:
        return 0, "" if isinstance(error, Raised) else clipped(f"{type(error).__name__}: {error}")
    frame, line = frames[-1]
    code = test.source.split("\n")[line - 1].strip()
    place = frames[0][1] - frames[0][0].f_code.co_firstlineno
    if isinstance(error, Raised):
        return place, f"Your code raised an error at: {code}"
    if not isinstance(error, AssertionError):
        text = clipped(f"{type(error).__name__}: {error}")
        return place, f"The test could not use your result ({text}) at: {code}"
    if str(error):
        return place, clipped(str(error), 400)
    sides = frame.f_locals
    if _RIGHT in sides and sides.get("_sides_at") == line:
        left, right = (_shown(sides[each]) for each in (_LEFT, _RIGHT))
        return place, f"The left side is {left} and the right side is {right}, at: {code}"
    return place, f"This is false: {code}"


def _shown(value: Any) -> str:
    value = vars(value)["handle"] if isinstance(value, Remote) else value
    with np.printoptions(legacy="1.25"):  # 2.0, and not np.float64(2.0)
        return clipped(repr(value), 200)


def _digest(value: Encoded) -> str:
    """Its floats if it has any, since the words beside them, such as a plot's, are free."""
    floats = np.frombuffer(value.floats[: len(value.floats) // 8 * 8])
    data = rounded_for_digest(floats) if floats.size else json.dumps(value.text).encode()
    return hashlib.blake2b(data, digest_size=8).hexdigest()


@lru_cache(maxsize=256)
def _compiled(source: str) -> CodeType:
    """With the sides of each asserted comparison kept, for the message."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        match node:
            case ast.Assert(test=ast.Compare(comparators=[right]) as comparison):
                comparison.left = ast.NamedExpr(ast.Name(_LEFT, ast.Store()), comparison.left)
                comparison.comparators = [ast.NamedExpr(ast.Name(_RIGHT, ast.Store()), right)]
                at = ast.NamedExpr(
                    ast.Name("_sides_at", ast.Store()), ast.Constant(comparison.lineno)
                )
                node.test = ast.copy_location(ast.BoolOp(ast.And(), [at, comparison]), comparison)
    return compile(ast.fix_missing_locations(tree), _FILE, "exec", dont_inherit=True, optimize=0)
