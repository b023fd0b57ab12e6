"""Imports a set's private files, and turns an author's slip into a message."""

import ast
import contextlib
import importlib
import inspect
import io
import os
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from types import ModuleType
from typing import Any

from ridgeline.authoring import Mistake, QuestionSpec, TestedSpec, location
from ridgeline.checker.exam.model import ShortAnswer, Written
from ridgeline.checker.exam.tested import RNG
from ridgeline.checker.session.scratch import Scratch
from ridgeline.checker.worker.clock import TimeUp
from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.course.sections import sections


@dataclass(frozen=True)
class Suite:
    questions: dict[str, QuestionSpec]
    mistakes: list[Mistake]
    short_answers: dict[str, ShortAnswer]
    written: dict[str, Written]
    tested: dict[str, TestedSpec] = field(default_factory=dict)
    solution: dict[str, Any] = field(default_factory=dict)  # the globals of solution.py

    @property
    def code(self) -> dict[str, QuestionSpec | TestedSpec]:
        return {**self.questions, **self.tested}

    def direct_helpers(self, name: str) -> list[str]:
        """Those that are declared, and the other questions whose names its tests take."""
        tests = self.tested[name].tests if name in self.tested else {}
        taken = {each for test in tests for each in inspect.signature(test).parameters}
        others = [n for n in self.code if n != name and not taken.isdisjoint(self.names_of(n))]
        return [*self.code[name].helpers, *others]

    def names_of(self, name: str) -> tuple[str, ...]:
        return self.tested[name].names if name in self.tested else (name,)

    def helpers(self, name: str) -> tuple[str, ...]:
        """A question's direct and indirect helpers, each after its own."""
        found: list[str] = []
        for helper in self.direct_helpers(name):
            found += [*self.helpers(helper), helper]
        return tuple(dict.fromkeys(found))


@contextlib.contextmanager
def course_code(course: Course, doing: str = "") -> Iterator[None]:
    """Blame an error on the course's own file and line."""
    try:
        yield
    except UserError:
        raise
    except (Exception, SystemExit, TimeUp) as error:
        places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno))
        folders = (course.root / "reference", course.root / "autograder" / "suites")
        own = [p for p in places if any(Path(p[0]).is_relative_to(each) for each in folders)]
        where = f"{own[-1][0]}, line {own[-1][1]}" if own else doing
        if not where:
            raise
        also = f" (for the question at {doing})" if own and doing else ""
        raise UserError(f"{where}{also}: {_account(error)}") from error


def _account(error: BaseException) -> str:
    if isinstance(error, TimeUp):
        return "it ran out of time. Make the loop end, or raise the question's `seconds`."
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    cause = f"{type(error).__name__}: {text}".rstrip(":. ")
    if isinstance(error, ModuleNotFoundError):
        return f"{cause}. Install it, or import a course's file from `reference.SET` or `suites`."
    if (
        "'numpy.ndarray' object has no attribute" in cause
        or "Error: only integers, slices" in cause
    ):
        return (
            f"{cause}. An argument arrives as an array, unless the solution annotates it as a "
            "list, a pd.DataFrame or the like. Annotate it, or mend that line."
        )
    return f"{cause}. Mend that line and try again."


def load_suite(problem_set: ProblemSet) -> Suite:
    for path in (problem_set.solution, problem_set.suite):
        if not path.is_file():
            raise UserError(f"{path} is missing. Add it, or remove {problem_set.assignment}.")
    os.environ["MPLBACKEND"] = "agg"  # the course's code may draw, and must open no window
    with course_code(problem_set.course), _importing_from(problem_set.course):
        solution = _import_solution(problem_set)
        suite = importlib.import_module(f"suites.{problem_set.name}")
        optional = {
            name: importlib.import_module(f"reference.{problem_set.name}.{name}")
            for name in ("mistakes", "answers")
            if (problem_set.reference / f"{name}.py").is_file()
        }
    questions = _listed(suite, (QuestionSpec, TestedSpec), "question(...) or tested(...)")
    others = []
    if "answers" in optional:
        others = _listed(
            optional["answers"], (ShortAnswer, Written), "number, choice or written(...)"
        )
    _check_listing(problem_set, suite, questions, others)
    if "mistakes" in optional:
        _check_distinct_names(problem_set.reference / "mistakes.py")
    loaded = Suite(
        questions={each.name: each for each in questions if isinstance(each, QuestionSpec)},
        mistakes=_mistakes(optional["mistakes"]) if "mistakes" in optional else [],
        short_answers={each.name: each for each in others if isinstance(each, ShortAnswer)},
        written={each.name: each for each in others if isinstance(each, Written)},
        tested={each.name: each for each in questions if isinstance(each, TestedSpec)},
        solution=vars(solution),
    )
    _check_tested(loaded, problem_set)
    _check_links(loaded, problem_set)
    return loaded


def _import_solution(problem_set: ProblemSet) -> ModuleType:
    """One that reads `data/`, as an answer may, runs beside the files that students get."""
    name = f"reference.{problem_set.name}.solution"
    if not _follows_the_lesson(problem_set):  # one that does may print and write files
        with contextlib.suppress(FileNotFoundError):
            return importlib.import_module(name)
    with beside_public_files(problem_set), contextlib.redirect_stdout(io.StringIO()):
        return importlib.import_module(name)


def _follows_the_lesson(problem_set: ProblemSet) -> bool:
    return bool(sections(problem_set.solution.read_text("utf-8-sig", "replace")))


@contextlib.contextmanager
def beside_public_files(problem_set: ProblemSet) -> Iterator[None]:
    scratch = Scratch(problem_set.public_files())
    sys.path.append(str(scratch.path))
    try:
        scratch.reset()
        with contextlib.chdir(scratch.path):
            yield
    finally:
        sys.path.remove(str(scratch.path))
        scratch.remove()


@contextlib.contextmanager
def _importing_from(course: Course) -> Iterator[None]:
    """Make `reference` and `suites` mean this course's, as its files are now."""

    def take_loaded() -> dict[str, ModuleType]:
        names = [n for n in sys.modules if n.partition(".")[0] in ("reference", "suites")]
        return {name: sys.modules.pop(name) for name in names}

    others, writes_bytecode = take_loaded(), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # a cache can miss an edit made within the same second
    for name, folder in ("reference", "reference"), ("suites", "autograder/suites"):
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(course.root / folder)]
    importlib.invalidate_caches()
    try:
        yield
    finally:
        take_loaded()
        sys.modules.update(others)
        sys.dont_write_bytecode = writes_bytecode


def _listed(module: ModuleType, kinds: tuple[type, ...], maker: str) -> list[Any]:
    listed = getattr(module, "QUESTIONS", None)
    if not isinstance(listed, list | tuple) or not all(isinstance(q, kinds) for q in listed):
        where = _line_of(Path(str(module.__file__)), "QUESTIONS")
        raise UserError(f"{where}: make QUESTIONS a list of questions, each made with {maker}.")
    return list(listed)


def _mistakes(module: ModuleType) -> list[Mistake]:
    marks = (getattr(value, "__dict__", {}).get("mistake") for value in vars(module).values())
    return [mark for mark in marks if isinstance(mark, Mistake)]


def _line_of(path: Path, name: str) -> str:
    """Where `name` is last assigned or quoted in a file."""
    lines = [
        node.lineno
        for node in ast.walk(ast.parse(path.read_bytes()))
        if (isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store))
        or (isinstance(node, ast.Constant) and node.value == name)
    ]
    return f"{path}, line {max(lines)}" if lines else str(path)


def _check_listing(
    problem_set: ProblemSet, suite: ModuleType, questions: list[Any], others: list[Any]
) -> None:
    """Nothing that the author declared may be lost without a word."""
    for each in vars(suite).values():
        listed = any(each is question for question in questions)
        if isinstance(each, QuestionSpec | TestedSpec) and not listed:
            raise UserError(
                f"{each.declared_at}: {each.name} is not in QUESTIONS, so add this question to "
                f"QUESTIONS. {problem_set.how_to_skip(each.name)}"
            )
    if not questions and not problem_set.settings.borrow:
        raise UserError(f"{_line_of(problem_set.suite, 'QUESTIONS')}: list at least one question.")
    for mistake in _mistakes(suite):
        home = problem_set.reference / "mistakes.py"
        raise UserError(f"{mistake.declared_at}: move this mistake to {home}.")
    for question in (each for each in questions if isinstance(each, QuestionSpec)):
        if Path(question.solution.__code__.co_filename).resolve() != problem_set.solution.resolve():
            raise UserError(
                f"{question.declared_at}: define {question.name} in {problem_set.solution}, "
                "with no decorator, and pass that function."
            )
    seen = set()
    for each in (*questions, *others):
        if each.name in seen:
            answers = problem_set.reference / "answers.py"
            where = getattr(each, "declared_at", None) or _line_of(answers, each.name)
            raise UserError(f"{where}: two questions are called {each.name}. Rename or remove one.")
        seen.add(each.name)
    if not _follows_the_lesson(problem_set):
        _check_distinct_names(problem_set.solution)


def _check_distinct_names(path: Path) -> None:
    """A second `def` would silently take the place of the first."""
    lines: dict[str, int] = {}
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            first = lines.setdefault(node.name, node.lineno)
            if first != node.lineno:
                raise UserError(
                    f"{path}, line {node.lineno}: {node.name} is also defined on line {first}. "
                    "Rename or remove one of them."
                )


def _check_tested(suite: Suite, problem_set: ProblemSet) -> None:
    answers = [name for question in suite.code for name in suite.names_of(question)]
    for question in suite.tested.values():
        for name in question.names:
            if suite.solution.get(name) is None:
                raise UserError(f"{question.declared_at}: define {name} in {problem_set.solution}.")
            if answers.count(name) > 1:
                raise UserError(f"{question.declared_at}: {name} is in two questions. Keep one.")
        for test in question.tests:
            for name in inspect.signature(test).parameters.keys() - {RNG, *answers}:
                raise UserError(
                    f"{location(test)}: {test.__name__} takes {name}, which no question asks for. "
                    f"Name each parameter {RNG} or one of: {', '.join(answers)}."
                )


def _check_links(suite: Suite, problem_set: ProblemSet) -> None:
    links = [(m.declared_at, m.of, f"the mistake {m.name}") for m in suite.mistakes]
    links += [
        (q.declared_at, helper, f"it from the helpers of {q.name}")
        for q in suite.code.values()
        for helper in q.helpers
    ]
    for name in dict.fromkeys(name for _, name, _ in links if name not in suite.code):
        steps = [f"{where}: remove {what}" for where, of, what in links if of == name]
        raise UserError(
            f"{steps[0]}, because {name} is not among this set's QUESTIONS."
            + "".join(f"\n{step}." for step in steps[1:])
            + f"\n{problem_set.how_to_skip(name)}"
        )
    try:
        TopologicalSorter({name: suite.direct_helpers(name) for name in suite.code}).prepare()
    except CycleError as error:
        cycle = error.args[1]
        raise UserError(
            f"{suite.code[cycle[0]].declared_at}: the helpers go round in a circle "
            f"({' → '.join(cycle)}). Remove one of them."
        ) from error
