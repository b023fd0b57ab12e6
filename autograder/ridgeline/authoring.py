"""What a problem set's author calls. `docs/authoring.md` is the guide."""

import inspect
import keyword
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from types import FunctionType
from typing import Any, TypeVar

from hypothesis.strategies import SearchStrategy

from ridgeline.checker.exam.close import close
from ridgeline.checker.exam.model import ShortAnswer, Written
from ridgeline.checker.notebook.written import READS_CODE
from ridgeline.checker.scoring.short_answers import is_within
from ridgeline.checker.testing.tools import assert_same, drawn, raises, replaced, same_distribution
from ridgeline.common.errors import UserError
from ridgeline.common.text import clipped

__all__ = [
    "assert_same",
    "choice",
    "close",
    "drawn",
    "known",
    "mistake",
    "number",
    "own_number",
    "question",
    "raises",
    "replaced",
    "same_distribution",
    "tested",
    "written",
]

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
class QuestionSpec:
    solution: Function
    points: float
    inputs: Inputs | None
    small: Inputs | None
    edges: Mapping[str, Inputs | Arguments]
    hidden: Mapping[str, Arguments]
    known: Sequence[Known]
    returns: tuple[str, ...]
    valid: Function | None
    allowance: Function | None
    properties: Sequence[Function]
    helpers: tuple[str, ...]
    either_sign: tuple[str, ...]
    ordered: bool | None
    draws: int
    seconds: float
    barred: tuple[str, ...]
    declared_at: str

    @property
    def name(self) -> str:
        return self.solution.__name__


@dataclass(frozen=True)
class TestedSpec:
    names: tuple[str, ...]
    public: Mapping[Function, float]
    hidden: Mapping[Function, float]
    prompt: str
    stub: str
    helpers: tuple[str, ...]
    seconds: float
    barred: tuple[str, ...]
    declared_at: str

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def tests(self) -> dict[Function, float]:
        return {**self.public, **self.hidden}


@dataclass(frozen=True)
class Mistake:
    function: Function
    of: str
    hint: str
    minor: bool
    declared_at: str

    @property
    def name(self) -> str:
        return self.function.__name__


def question(
    solution: Function,
    *,
    points: float,
    inputs: Inputs | None = None,
    small: Inputs | None = None,
    edges: Mapping[str, Inputs | Arguments] | None = None,
    hidden: Mapping[str, Arguments] | None = None,
    known: Sequence[Known] = (),
    returns: Sequence[str] = (),
    valid: Function | None = None,
    allowance: Function | None = None,
    properties: Sequence[Function] = (),
    helpers: Sequence[Function | str] = (),
    either_sign: Sequence[str] = (),
    ordered: bool | None = None,
    draws: int = 50,
    seconds: float = 20,
    barred: Sequence[str] = (),
) -> QuestionSpec:
    """Declare a function that students write. List these in the suite's `QUESTIONS`.

    inputs: a Hypothesis strategy for tuples of arguments. `draws` cases are drawn in all.
        Without it, the question has only the cases in `edges`, `hidden` and `known`.
    small: the same, for inputs small and round enough to work by hand. A quarter of the draws.
    edges: aimed cases, under labels that students read: a tuple of arguments, or a strategy
        from which two are drawn.
    hidden: fixed cases for grading alone. Students read only the label of one that they fail.
    known: results from an outside source, which the solution must reproduce.
    returns: the names of the parts, when the solution returns a tuple.
    valid: `valid(*arguments)` says whether all right methods agree on an input.
    allowance: `allowance(expected, *arguments)` gives the absolute error allowed, as a number
        or array, or a tuple with one for each part. The default is 1e-5 of each part's largest
        entry, plus 1e-9.
    properties: functions `holds(f, *arguments)` that call `f` and say whether the property
        holds, or return None where it does not apply. Students get the docstring and the code.
    helpers: the set's functions that an answer may build on.
    either_sign: the parts whose columns are right with either sign.
    ordered: whether the order of the rows counts in a Series or DataFrame that is returned. By
        default it does if the solution calls sort_values, nlargest or nsmallest.
    seconds: the CPU time for all the cases together.
    barred: libraries that this answer may not use, beyond those that the set bars.
    """
    _require_solution(solution)
    _require(
        bool(solution.__doc__),
        f"give {solution.__name__} a docstring, at {location(solution)}. It is the contract.",
    )
    _require_points(points)
    _require(
        inputs is not None or (small is None and bool(edges or known)),
        "give inputs, a Hypothesis strategy. Or leave small out, and give cases in edges or known.",
    )
    for strategy in inputs, small:
        _require(
            isinstance(strategy, SearchStrategy | None),
            f"give a Hypothesis strategy, such as st.tuples(...), not {_shown(strategy)}. "
            "One made with @st.composite must be called.",
        )
    _require(
        isinstance(edges or {}, Mapping),
        "make edges a dict from each label to its case",
        edges,
    )
    for label, edge in (edges or {}).items():
        _require_text("a label for students to read", label)
        _require(
            isinstance(edge, SearchStrategy | tuple),
            f"make the edge {label!r} a tuple of arguments or a strategy",
            edge,
        )
    _require(
        isinstance(hidden or {}, Mapping)
        and all(isinstance(k, str) and isinstance(v, tuple) for k, v in (hidden or {}).items()),
        "make hidden a dict from each label to a tuple of arguments",
        hidden,
    )
    _require(isinstance(ordered, bool | None), "make ordered True or False", ordered)
    _require_list("known", known, Known, "results made with known(...)")
    _require_list("returns", returns, str, 'names, such as ("w", "b")')
    _require_list("either_sign", either_sign, str, "names from returns")
    _require_list("properties", properties, FunctionType, "functions")
    _require_list("helpers", helpers, object, "functions from solution.py")
    for name, function in ("valid", valid), ("allowance", allowance):
        _require(
            function is None or callable(function),
            f"make {name} a function, such as a lambda",
            function,
        )
    for each in properties:
        _require(
            bool(each.__doc__),
            f"give {each.__name__} a docstring for students to read, at {location(each)}.",
        )
    _require(set(either_sign) <= set(returns), f"name {either_sign!r} in returns too.")
    _require(isinstance(draws, int) and draws >= 4, f"ask for 4 draws or more, not {draws!r}.")
    _require(_is_number(seconds) and seconds > 0, f"give seconds above 0, not {seconds!r}.")
    return QuestionSpec(
        solution=solution,
        points=float(points),
        inputs=inputs,
        small=small,
        edges=edges or {},
        hidden=hidden or {},
        known=known,
        returns=tuple(returns),
        valid=valid,
        allowance=allowance,
        properties=properties,
        helpers=tuple(map(_answer_name, helpers)),
        either_sign=tuple(either_sign),
        ordered=ordered,
        draws=draws,
        seconds=float(seconds),
        barred=_barred(barred),
        declared_at=_author_line(),
    )


def tested(
    answer: Function | str,
    *,
    public: Mapping[Function, float] | None = None,
    hidden: Mapping[Function, float] | None = None,
    prompt: str = "",
    also: Sequence[Function | str] = (),
    stub: str = "",
    helpers: Sequence[Function | str] = (),
    seconds: float = 5,
    barred: Sequence[str] = (),
) -> TestedSpec:
    """Declare an answer that your own tests grade. `docs/tests.md` is the guide.

    answer: a class or a function of solution.py, or the name of one of its variables.
    public, hidden: each test, with its points. Students get the code of the public ones.
    prompt: what a variable should hold. It becomes the comment in its stub.
    also: other names that the same answer defines, and that the tests take.
    stub: the code that students start from, in place of the generated stub.
    helpers: other questions that an answer may build on. Those that a test takes count already.
    seconds: the CPU time for each test.
    barred: libraries that this answer may not use, beyond those that the set bars.
    """
    _require_list("also", also, object, "names or definitions from solution.py")
    _require_list("helpers", helpers, object, "names or definitions from solution.py")
    for tests in public or {}, hidden or {}:
        _require(
            isinstance(tests, Mapping) and all(map(inspect.isfunction, tests)),
            "give a dict from each test function to its points",
            tests,
        )
        for points in tests.values():
            _require_points(points)
    named = [test.__name__ for test in (*(public or ()), *(hidden or ()))]
    _require(bool(named), "give it a test, in public or hidden.")
    _require(len(set(named)) == len(named), "list each test once, under a name of its own.")
    _require(isinstance(prompt, str) and isinstance(stub, str), "make prompt and stub strings.")
    _require(_is_number(seconds) and seconds > 0, f"give seconds above 0, not {seconds!r}.")
    return TestedSpec(
        names=tuple(map(_answer_name, (answer, *also))),
        public=public or {},
        hidden=hidden or {},
        prompt=prompt,
        stub=stub,
        helpers=tuple(map(_answer_name, helpers)),
        seconds=float(seconds),
        barred=_barred(barred),
        declared_at=_author_line(),
    )


def _barred(libraries: Sequence[str]) -> tuple[str, ...]:
    _require_list("barred", libraries, str, 'libraries, such as ["scipy"]')
    _require(
        all(name.isidentifier() and name != "numpy" for name in libraries),
        f"bar whole libraries other than numpy, by the names that import them, not {libraries!r}.",
    )
    return tuple(sorted(set(libraries)))


def known(source: str, arguments: Arguments, result: Any) -> Known:
    """A result from outside the course. Students read `source`, such as "R's lm on mtcars"."""
    _require(isinstance(arguments, tuple), f"make the arguments of {source!r} a tuple.")
    return Known(source, arguments, result)


def mistake(
    of: Function | str, hint: str, *, minor: bool = False
) -> Callable[[AnyFunction], AnyFunction]:
    """Mark a definition in `mistakes.py` as a wrong version of `of`. Its name names the mistake.

    For a variable, `of` is its name, and the function returns the wrong value.
    minor: it is a slip that may earn part marks. The audit complains of any other that does.
    """
    name = _answer_name(of)
    _require_text("a hint that prompts the student's next thought", hint)
    _require(isinstance(minor, bool), "make minor True or False", minor)
    declared_at = _author_line()

    def mark(function: AnyFunction) -> AnyFunction:
        _require(
            "mistake" not in vars(function),
            f"{function.__name__} is already a mistake. Write one function for each.",
        )
        function.mistake = Mistake(function, name, hint, minor, declared_at)  # type: ignore[attr-defined]
        return function

    return mark


def number(
    name: str,
    *,
    points: float,
    prompt: str,
    answer: float,
    within: float,
    decimals: int | None = None,
    wrong: Mapping[float, str] | None = None,
) -> ShortAnswer:
    """Ask for a number in the variable `name`. List these in `QUESTIONS` in `answers.py`.

    decimals: how many the prompt asks for. The student's check looks for that many.
    wrong: likely wrong values, each with the reason that a student who gave it will read.
    """
    _require_name(name)
    _require_points(points)
    _require_text("a prompt", prompt)
    _require(_is_number(answer), "make the answer one finite number", answer)
    _require(
        _is_number(within) and within >= 0,
        "make within the error allowed, which is 0 or more",
        within,
    )
    _require(
        decimals is None or (type(decimals) is int and decimals >= 0),
        "make decimals a whole number, 0 or more",
        decimals,
    )
    _require(
        decimals is None or is_within(round(answer, decimals), answer, within),
        f"raise within or decimals: the answer to {decimals} decimals would be marked wrong.",
    )
    reasons = _reasons(wrong)
    for value in reasons:
        _require(
            _is_number(value) and not is_within(value, answer, within),
            "make each key of wrong a number that is marked wrong",
            value,
        )
    reasons = {float(value): reason for value, reason in reasons.items()}
    return ShortAnswer(
        name, float(points), prompt, (), float(answer), float(within), decimals, reasons
    )


@dataclass(frozen=True, kw_only=True)
class OwnNumberSpec(ShortAnswer):
    data: Function
    key: Function
    declared_at: str


def own_number(
    name: str,
    *,
    points: float,
    prompt: str,
    data: Function,
    key: Function,
    within: float,
    decimals: int,
) -> ShortAnswer:
    """Ask for a number about data that are drawn for each student. See `docs/authoring.md`.

    data: `data(rng)` draws a tuple of arrays from a `np.random.RandomState`. Students get its code.
    key: `key(*arrays)` gives the right number. The notebook names the arrays as its parameters.
    decimals: how many the prompt asks for. A classmate's key is recognized by all of them.
    """
    # The freeze drops this answer.
    plain = number(name, points=points, prompt=prompt, answer=0, within=within, decimals=decimals)
    for role, function in ("data", data), ("key", key):
        _require(
            inspect.isfunction(function) and function.__name__.isidentifier(),
            f"make {role} a function that is written with def",
            function,
        )
    _require(
        decimals is not None and within >= 10.0**-decimals,
        "raise within or decimals: a right answer to that many decimals could be marked wrong.",
    )
    return OwnNumberSpec(**vars(plain), data=data, key=key, declared_at=_author_line())


def choice(
    name: str,
    *,
    points: float,
    prompt: str,
    options: Sequence[str],
    answer: str,
    wrong: Mapping[str, str] | None = None,
) -> ShortAnswer:
    """Ask for one of `options`, as a string in the variable `name`.

    wrong: other options, each with the reason that a student who chose it will read.
    """
    _require_name(name)
    _require_points(points)
    _require_text("a prompt", prompt)
    _require_list("options", options, str, "strings")
    _require(
        len({option.casefold() for option in options}) == len(options) > 1,
        f"give two or more options that differ in more than letter case, not {options!r}.",
    )
    _require(answer in options, f"make the answer {answer!r} one of the options {options!r}.")
    reasons = _reasons(wrong)
    for option in reasons:
        _require(
            option in options and option != answer,
            "make each key of wrong an option other than the answer",
            option,
        )
    return ShortAnswer(name, float(points), prompt, tuple(options), answer, wrong=reasons)


def _reasons(wrong: Mapping[Any, str] | None) -> dict[Any, str]:
    _require(
        wrong is None or isinstance(wrong, Mapping),
        "make wrong a dict from each wrong answer to its reason",
        wrong,
    )
    for reason in (wrong or {}).values():
        _require_text("a reason for students to read", reason)
    return dict(wrong or {})


def written(
    name: str, *, prompt: str, rubric: Mapping[str, float], model_answer: str, code: bool = False
) -> Written:
    """Ask for prose, which a person marks. `rubric` maps each item's comment to its points.

    code: the marker also sees the student's code in the cells just above the question.
    """
    _require_name(name)
    _require_text("a prompt", prompt)
    _require_text("a model answer", model_answer)
    _require(
        isinstance(rubric, Mapping) and all(map(_is_number, rubric.values())),
        "make the rubric a dict from each comment to its points",
        rubric,
    )
    items = {str(comment): float(points) for comment, points in rubric.items()}
    points = sum(items.values())
    _require(points > 0, "give points above 0", points)
    return Written(
        name, points, f"{prompt}\n\n{READS_CODE}" if code else prompt, items, model_answer
    )


def _require_solution(function: Any) -> None:
    _require(
        inspect.isfunction(function),
        "pass a function of solution.py, such as solution.predict",
        function,
    )


def _answer_name(answer: Any) -> str:
    _require(
        inspect.isfunction(answer) or inspect.isclass(answer) or isinstance(answer, str),
        "pass a function or a class of solution.py, such as solution.predict, or a variable's "
        "name in quotes",
        answer,
    )
    name = answer if isinstance(answer, str) else answer.__name__
    _require_name(name)
    return name


def location(function: Function) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


def _require_name(name: Any) -> None:
    _require(
        isinstance(name, str) and name.isidentifier() and not keyword.iskeyword(name),
        "make the question's name a Python name, such as answer_best_fit",
        name,
    )


def _require_points(points: Any) -> None:
    _require(_is_number(points) and points >= 0, "give 0 points or more", points)


def _require_text(what: str, text: Any) -> None:
    _require(isinstance(text, str) and bool(text.strip()), f"write {what}", text)


def _require_list(name: str, items: Any, kind: type, what: str) -> None:
    _require(
        isinstance(items, list | tuple) and all(isinstance(item, kind) for item in items),
        f"make {name} a list of {what}",
        items,
    )


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _shown(value: Any) -> str:
    return clipped(" ".join(repr(value).split()), 60)


def _require(condition: bool, remedy: str, *given: Any) -> None:
    """What was `given` ends the remedy's sentence."""
    if not condition:
        remedy += "".join(f", not {_shown(each)}." for each in given)
        raise UserError(f"{_author_line()}: {remedy}")


def _author_line() -> str:
    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename == __file__:
        frame = frame.f_back
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}" if frame else "the suite"
