"""A notebook's answers as code: where each is, what it needs, and why it may be missing."""

import ast
import builtins
import re
import sys
from collections.abc import Collection, Iterable
from functools import cached_property

from ...common.text import clipped
from ..exam.model import Exam, FunctionQuestion
from ..exam.results import Diagnosis, Place
from ..notebook.login import TypedLogin
from ..notebook.read import Cell, Notebook
from ..notebook.statements import Role, Statement
from ..worker.crashes import Crash
from ..worker.program import Program, Step
from .mutations import left_unfinished
from .names import Names
from .select import everything, may_have_effects, may_need, select

Cause = tuple[Crash, list[Place]]  # a failure, and its place

_LONGEST_CHAIN = 50
_TYPED_NUMBER = r" *= *([-+−–]?\d[\d.,]{0,30}(?<!,)%?)\s*(?:#.*)?"
# What a release adds to the lesson's own cells.
_LESSON_CELL = re.compile(r"\b(ready|own_data)\(|google\.colab")
# What shows in the error or its line, by the Python that brought the syntax in.
_NEWER_SYNTAX = {
    (3, 12): r"^f-string|^type \w+(\[.*\])? =|^(def|class) \w+\[",
    (3, 14): r"^except [\w.]+(, [\w.]+)+:|[ (]t[\"'].*\{",
    (3, 15): r"^lazy (import|from) |^(iterable|dict) unpacking cannot be used in",
}
# What a size or an argument is usually called, whatever the subject.
_LOCAL_NAMES = frozenset(["m", "n", "p", "k", "d", "N", "M", "x", "X", "y", "Y"])


class RunPlan:
    def __init__(
        self,
        notebook: Notebook,
        exam: Exam,
        *,
        run_everything: bool = False,
        the_rest: bool = False,
        without: Collection[int] = (),
    ) -> None:
        """`the_rest` is everything but plots and prints. `without` holds statements' positions."""
        self._notebook, self._exam = notebook, exam
        self.typed_login = TypedLogin(notebook, exam)
        self._cells = [cell for cell in notebook.code_cells for _ in cell.code.statements]
        statements = notebook.statements
        self.names = Names(statements, {*exam.definitions, *exam.variables})
        chosen = (
            everything(self.names)
            if run_everything
            else select(self.names, exam.definitions, exam.variables, the_rest=the_rest)
        )
        self._chosen = [position for position in chosen if position not in without]
        self._steps = [statements[position] for position in self._chosen]
        self._needs: dict[str, set[int]] = {}

    def program(self) -> Program:
        modules = dict(self._notebook.modules)
        for cell in self._notebook.code_cells:
            modules |= cell.code.modules
        libraries = {name.partition(".")[0] for each in self._steps for name in each.usage.imports}
        for name in list(libraries):  # what the lesson's or the student's own modules import
            source = modules.get(name) or self._exam.files.get(f"{name}.py", b"").decode()
            libraries.update(re.findall(r"(?m)^\s*(?:import|from) +(\w+)", source))
        called = {name for each in self._steps for name in each.usage.later_calls}
        return Program(
            steps=self._program_steps(),
            functions=frozenset([*self._exam.definitions, *called]),
            short_answers=tuple(self._exam.variables),
            barred=self._exam.barred,
            modules=modules,
            libraries=frozenset(libraries),
            importable=frozenset([*self._exam.libraries, *modules, *self._exam.modules]),
            own_data=self.typed_login.data(),
        )

    @cached_property
    def _changes(self) -> list[frozenset[str]]:
        return [left_unfinished(self.names, each) for each in self._steps]

    def _program_steps(self) -> list[Step]:
        steps, used_below = [], set[str]()
        for each, changes in zip(reversed(self._steps), reversed(self._changes)):
            # An import below all the code that uses its name is there for something else, such as
            # a comparison with a barred library. If it fails, the name keeps its older meaning.
            used = (each.usage.binds & used_below).difference(self._exam.definitions)
            needed_import = each.role is Role.IMPORT and bool(used)
            steps.append(
                Step(
                    code=each.compiled,
                    binds=frozenset(each.usage.binds - {"*"}),
                    changes=changes,
                    defines=each.role is Role.DEFINITION or needed_import,
                    cheap=each.role is not Role.OTHER,
                    certain=each.certain and (needed_import or each.role is not Role.IMPORT),
                )
            )
            used_below |= each.usage.reads | each.usage.later_reads
        return steps[::-1]

    @cached_property
    def _cell_of_file(self) -> dict[str, Cell]:
        return {cell.code.file: cell for cell in self._notebook.code_cells}

    def trace(self, crash: Crash) -> list[Place]:
        """The lines of the student's own that a crash passed through."""
        cells = self._cell_of_file
        places = (_place(cells[file], line) for file, line in crash.lines if file in cells)
        return [place for place in places if place]

    def _where(self, position: int) -> str:
        return self._cells[position].where(self.names.statements[position].node.lineno)

    def statement(self, step: int) -> Statement:
        return self._steps[step]

    def source(self, step: int) -> str:
        return clipped(self._text(self._chosen[step]), 4000)

    def _text(self, position: int) -> str:
        node, lines = self.names.statements[position].node, self._cells[position].source.split("\n")
        return "\n".join(lines[node.lineno - 1 : node.end_lineno])

    def _may_need(self, answer: str) -> set[int]:
        if answer not in self._needs:
            self._needs[answer] = {
                position
                for name in self._exam.names_of(answer)
                for position in may_need(self.names, name, is_value=name in self._exam.variables)
            }
        return self._needs[answer]

    def steps_behind(self, answer: str) -> list[int]:
        needed = self._may_need(answer)
        return [step for step, position in enumerate(self._chosen) if position in needed]

    def names_behind(self, answer: str) -> set[str]:
        usages = [self._steps[step].usage for step in self.steps_behind(answer)]
        return {name for usage in usages for name in usage.reads | usage.later_reads}

    def reachable(self, answer: str) -> set[str]:
        """The global names that grading a function, a class or a variable may read."""
        if answer not in self._exam.tested:
            return self.names.reachable(answer)
        taken = self._exam.tested[answer].needs
        return self.names_behind(answer).union(*map(self.names.reachable, taken))

    def calls(self, step: int, function: str) -> bool:
        return any(function in self.names.reachable(name) for name in self._steps[step].usage.calls)

    def may_have_skipped(self, answer: str) -> bool:
        return not self._may_need(answer).issubset(self._chosen)

    def skips_own_work_above(self, answer: str) -> bool:
        """Whether a computed value comes after a skipped statement that the student wrote."""
        statements, binders = self.names.statements, self.names.binders[answer]
        if not binders or not self.names_behind(answer):
            return False
        return any(
            statements[position].role is Role.OTHER
            and may_have_effects(statements[position])
            and statements[position].usage.binds.isdisjoint(self._exam.short_answers)
            and self._text(position) not in self._exam.lesson
            and not _LESSON_CELL.search(self._cells[position].source)
            for position in set(range(binders[-1])).difference(self._chosen)
        )

    def runs_more_than(self, other: "RunPlan") -> bool:
        return not set(self._chosen).issubset(other._chosen)

    def failed_steps(self, name: str, failures: dict[int, Crash]) -> list[tuple[str, int]]:
        """The chain that left `name` with no value: each missing name, and the step that failed."""
        chain: dict[str, int] = {}
        reader = len(self._steps)
        while name and name not in chain and len(chain) < _LONGEST_CHAIN:
            steps = [i for i in failures if name in self._steps[i].usage.binds | self._changes[i]]
            if not steps and not self.names.binders[name]:
                steps = [step for step in failures if "*" in self._steps[step].usage.binds]
                steps = [] if name in self._exam.automatic_points else steps
            if not steps:
                break
            chain[name] = reader = max([step for step in steps if step < reader] or steps)
            name = failures[reader].missing
        return list(chain.items())

    def cause(self, name: str, failures: dict[int, Crash]) -> Cause | None:
        """The first failure in the chain that left `name` with no value, and where it was."""
        chain = self.failed_steps(name, failures)
        return self.located(chain[-1][1], failures) if chain else None

    def located(self, step: int, failures: dict[int, Crash]) -> Cause:
        crash, statement = failures[step], self._steps[step]
        own_line = Crash("", lines=((statement.file, statement.node.lineno),))
        return crash, self.trace(crash) or self.trace(own_line)

    def typed(self, short_answer: str) -> str:
        """The number as it is typed, if it is: Python makes little of `4.40`, `4,4` or `−4.4`."""
        for position in self.names.binders[short_answer][-1:]:
            number = self.names.statements[position].node.lineno
            for line in self._cells[position].source.split("\n")[number - 1 : number]:
                if found := re.fullmatch(short_answer + _TYPED_NUMBER, line):
                    reset = any(short_answer in each.usage.later_stores for each in self._steps)
                    return "" if reset else found[1]
        return ""

    def reuses(self, function: str) -> dict[int, str]:
        """The statements that change a function's variables below it, each with a note."""
        names, statements, reuses = self.names, self.names.statements, {}
        reached = names.reachable(function)
        definitions = [
            i for name in reached for i in names.binders[name] if statements[i].usage.later_reads
        ]
        for name in sorted(reached):
            readers = [i for i in definitions if name in statements[i].usage.later_reads]
            if not readers or not names.binders[name] or names.is_function(name):
                continue
            first = 0 if name in vars(builtins) else names.binders[name][0]
            settled = max(first, *readers)
            for position, each in zip(self._chosen, self._steps):
                changes = name in each.usage.binds or name in each.usage.stores
                if changes and position > settled and each.role in (Role.OTHER, Role.STUB):
                    reuses[position] = (
                        f"The name {name} is used for something else at {self._where(position)}. "
                        f"{function} was graded with the value that {name} had before that."
                    )
        return reuses

    def redefinitions(self, name: str, step: int) -> list[str]:
        """Notes that say which definition was graded, where there was any doubt."""
        graded, statements = self._chosen[step], self.names.statements
        binders = self.names.binders[name]
        count = sum(statements[position].role is Role.DEFINITION for position in binders)
        later = [i for i in binders if i > graded and statements[i].role is not Role.DEFINITION]
        notes = []
        if count > 1:
            notes.append(
                f"{name} is defined {count} times. The definition in force at the end, "
                f"at {self._where(graded)}, was graded."
            )
        if later:
            notes.append(
                f"The name {name} is used for something else at {self._where(later[0])}. "
                f"The definition at {self._where(graded)} was graded."
            )
        return notes

    def stray_global(self, function: FunctionQuestion, step: int) -> Diagnosis | None:
        """A notebook variable that seems to stand in for an argument, or for its size."""
        usage = self._steps[step].usage
        ignored = usage.unused_parameters - set(
            function.parameters[len(function.public.cases[0].arguments) :]
        )
        for name in sorted(filter(self.names.is_data, usage.later_reads - usage.later_calls)):
            typed = all(map(_sets_constant, self.names.bound_by(name)))
            constant = typed or (name.isupper() and len(name) > 1)
            if name in _LOCAL_NAMES or name in function.parameters or (ignored and not constant):
                hint = (
                    f"It reads {name} from the notebook, not from its arguments, so it works only "
                    "on that one data set. How can it get that from what it is given?"
                )
                return Diagnosis("notebook_global", hint)
        return None

    def broken_cells(self) -> Iterable[Cause]:
        for cell in self._notebook.code_cells:
            if cell.code.broken:
                yield cell.code.broken, self.trace(cell.code.broken)

    def needs_newer_python(self, crash: Crash, trace: list[Place]) -> str | None:
        """The notebook's Python version, if this error may come of our running an older one."""
        language = self._notebook.metadata.get("language_info")
        version = (
            re.match(r"3\.(\d\d)\b", str(language.get("version")))
            if isinstance(language, dict)
            else None
        )
        if version and int(version[1]) > sys.version_info.minor and crash.kind == "SyntaxError":
            if "f-string" in crash.text or may_be_newer_syntax(crash, trace):
                return version[0]
        return None


def may_be_newer_syntax(crash: Crash, trace: list[Place]) -> bool:
    text = "\n".join([crash.text, *(place.code for place in trace)])
    unknown = [pattern for since, pattern in _NEWER_SYNTAX.items() if sys.version_info < since]
    return crash.kind == "SyntaxError" and any(re.search(each, text, re.M) for each in unknown)


def _sets_constant(statement: Statement) -> bool:
    """The like of `eps = 1e-12`."""
    return isinstance(getattr(statement.node, "value", None), ast.Constant)


def _place(cell: Cell, line: int) -> Place | None:
    lines = cell.source.split("\n")
    if line < 1:
        return None
    line = min(line, len(lines))
    return Place(cell.where(line), clipped(lines[line - 1].strip(), 200))
