"""What a problem set's author calls. `docs/authoring.md` is the guide."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from hypothesis.strategies import SearchStrategy

from ridgeline.checker.claims import close
from ridgeline.checker.errors import UserError
from ridgeline.checker.exam import Reading, Written

__all__ = ["choice", "close", "known", "mistake", "number", "question", "written"]

Function = Callable[..., Any]
Arguments = tuple[Any, ...]
Inputs = SearchStrategy[Arguments]
AnyFunction = TypeVar("AnyFunction", bound=Function)


@dataclass(frozen=True)
class Known:
    source: str
    arguments: Arguments
    result: Any


@dataclass(frozen=True)
class Question:
    solution: Function
    points: float
    inputs: Inputs
    small: Inputs | None
    edges: Mapping[str, Inputs | Arguments]
    known: Sequence[Known]
    returns: tuple[str, ...]
    valid: Function | None
    allowance: Function | None
    properties: Sequence[Function]
    helpers: tuple[str, ...]
    either_sign: tuple[str, ...]
    draws: int
    seconds: float
    declared_at: str

    @property
    def name(self) -> str:
        return self.solution.__name__


@dataclass(frozen=True)
class Mistake:
    function: Function
    of: str
    hint: str
    declared_at: str

    @property
    def name(self) -> str:
        return self.function.__name__


def question(
    solution: Function,
    *,
    points: float,
    inputs: Inputs,
    small: Inputs | None = None,
    edges: Mapping[str, Inputs | Arguments] | None = None,
    known: Sequence[Known] = (),
    returns: Sequence[str] = (),
    valid: Function | None = None,
    allowance: Function | None = None,
    properties: Sequence[Function] = (),
    helpers: Sequence[Function] = (),
    either_sign: Sequence[str] = (),
    draws: int = 50,
    seconds: float = 20,
) -> Question:
    """Declare a function that students write. List these in the suite's `QUESTIONS`.

    inputs: a Hypothesis strategy for tuples of arguments. `draws` cases are drawn in all.
    small: the same, for inputs small and round enough to work by hand. A quarter of the draws.
    edges: aimed cases, under labels that students read: a tuple of arguments, or a strategy
        from which two are drawn.
    known: results from an outside source, which the solution must reproduce.
    returns: the names of the parts, when the solution returns a tuple.
    valid: `valid(*arguments)` says whether all right methods agree on an input.
    allowance: `allowance(expected, *arguments)` gives the absolute error allowed, as a number
        or array, or a tuple with one for each part. The default is 1e-5 of each part's largest
        entry, plus 1e-9.
    properties: functions `claim(f, *arguments)` that call `f` and say whether a claim holds, or
        return None where it does not apply. Students read the docstring, and get the code.
    helpers: the set's functions that an answer may build on.
    either_sign: the parts whose columns are right with either sign.
    seconds: the CPU time for all the cases together.
    """
    _require(inspect.isfunction(solution), f"Pass the solution's function, not {solution!r}.")
    _require(bool(solution.__doc__), f"Give {solution.__name__} a docstring: it is the contract.")
    _require_points(points)
    for strategy in (inputs,) if small is None else (inputs, small):
        _require(
            isinstance(strategy, SearchStrategy),
            f"Inputs must be a Hypothesis strategy, such as st.tuples(...), not {strategy!r}.",
        )
    for label, edge in (edges or {}).items():
        _require(
            isinstance(edge, SearchStrategy | tuple),
            f"Make the edge {label!r} a tuple of arguments or a strategy, not {edge!r}.",
        )
    for each in (*properties, *helpers):
        _require(inspect.isfunction(each), f"Properties and helpers are functions, not {each!r}.")
    for claim in properties:
        _require(bool(claim.__doc__), f"Give {claim.__name__} a docstring for students to read.")
    _require(
        not isinstance(returns, str), f'Make returns a tuple like ("w", "b"), not {returns!r}.'
    )
    _require(set(either_sign) <= set(returns), f"Name {either_sign!r} in returns too.")
    _require(draws >= 4 and seconds > 0, "Ask for at least 4 draws, and more than 0 seconds.")
    return Question(
        solution=solution,
        points=float(points),
        inputs=inputs,
        small=small,
        edges=edges or {},
        known=known,
        returns=tuple(returns),
        valid=valid,
        allowance=allowance,
        properties=properties,
        helpers=tuple(helper.__name__ for helper in helpers),
        either_sign=tuple(either_sign),
        draws=draws,
        seconds=seconds,
        declared_at=_author_line(),
    )


def known(source: str, arguments: Arguments, result: Any) -> Known:
    """A result from outside the course. Students read `source`, such as "R's lm on mtcars"."""
    _require(isinstance(arguments, tuple), f"Make the arguments of {source!r} a tuple.")
    return Known(source, arguments, result)


def mistake(of: Function, hint: str) -> Callable[[AnyFunction], AnyFunction]:
    """Mark a function in `mistakes.py` as a wrong version of `of`. Its name names the mistake."""
    _require(inspect.isfunction(of), f"Pass the solution's function, not {of!r}.")
    _require(bool(hint.strip()), "Write a hint that prompts the student's next thought.")
    declared_at = _author_line()

    def mark(function: AnyFunction) -> AnyFunction:
        vars(function)["mistake"] = Mistake(function, of.__name__, hint, declared_at)
        return function

    return mark


def number(name: str, *, points: float, prompt: str, answer: float, within: float) -> Reading:
    """Ask for a number in the variable `name`. List these in `QUESTIONS` in `answers.py`."""
    _require_name(name)
    _require_points(points)
    _require(within >= 0, f"within is the error allowed, so it cannot be {within}.")
    return Reading(name, float(points), prompt, (), float(answer), float(within))


def choice(
    name: str, *, points: float, prompt: str, options: Sequence[str], answer: str
) -> Reading:
    """Ask for one of `options`, as a string in the variable `name`."""
    _require_name(name)
    _require_points(points)
    _require(answer in options, f"Make the answer {answer!r} one of the options {options!r}.")
    return Reading(name, float(points), prompt, tuple(options), answer, 0.0)


def written(name: str, *, prompt: str, rubric: Mapping[str, float], model_answer: str) -> Written:
    """Ask for prose, which a person marks. `rubric` maps each item's comment to its points."""
    _require_name(name)
    points = float(sum(rubric.values()))
    _require_points(points)
    return Written(name, points, prompt, dict(rubric), model_answer)


def _require_name(name: str) -> None:
    _require(name.isidentifier(), f"Make the question's name a Python name, not {name!r}.")


def _require_points(points: float) -> None:
    _require(
        isinstance(points, int | float) and points > 0, f"Give points above 0, not {points!r}."
    )


def _require(condition: bool, remedy: str) -> None:
    if not condition:
        raise UserError(f"{_author_line()}: {remedy}")


def _author_line() -> str:
    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename == __file__:
        frame = frame.f_back
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}" if frame else "the suite"
