"""Decides which names each answer is graded by, and writes its stub."""

import ast
import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from ridgeline.checker.exam.tested import RNG
from ridgeline.checker.notebook.usage import Usage
from ridgeline.importing.flow import Flow, body_of
from ridgeline.importing.model import TO_WRITE, Assignment, Cell, Kind
from ridgeline.release.lesson_code import without_magics


@dataclass(eq=False)
class Question:
    cell: Cell
    # Each name in the notebook, with the name that is graded. A reused one is graded by a copy.
    names: dict[str, str] = field(default_factory=dict)
    tests: list[Cell] = field(default_factory=list)
    stub: str = ""
    solution: str = ""
    helpers: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return next(iter(self.names.values()))

    @property
    def carried(self) -> list[Cell]:
        return [test for test in self.tests if not test.problem]


def keep_what_tests_define(assignment: Assignment) -> None:
    """Test cells leave the lesson, but for the public statements that its other cells need."""
    flow = Flow(assignment.cells, assignment.tests_share_names)
    users = [cell for cell in flow.steps if cell.kind is not Kind.TEST]
    needed = {step for cell in users for step, _ in flow.needs(cell)}
    for cell, steps in flow.steps.items():
        code = "\n".join(step.code for step in steps if step in needed)
        if cell.kind is Kind.TEST and code:
            code = "from unittest import TestCase\n" * ("TestCase()" in code) + code
            place = max(i for i, each in enumerate(assignment.cells) if each.number == cell.number)
            assignment.cells.insert(place + 1, Cell(Kind.CODE, cell.number, code, code))


class Plan:
    def __init__(self, assignment: Assignment) -> None:
        self.cells = cells = assignment.cells
        self.modules = assignment.modules
        self.flow = Flow(cells, assignment.tests_share_names)
        self._words = {w for cell in cells for w in re.findall(r"\w+", cell.source + cell.shown)}
        self._given: dict[tuple[Cell, str], str] = {}
        self.answers = {cell: Question(cell) for cell in cells if cell.kind is Kind.ANSWER}
        for cell in (each for each in cells if each.kind is Kind.TEST and self.flow.steps[each]):
            self._give_to_its_answer(cell)
        for cell in cells:
            if cell.kind is Kind.TEST and not any(cell in q.tests for q in self.answers.values()):
                self._nearest(cell).tests.append(cell)
                cell.problem = cell.problem or "it has no code that Python can read"
        for question in self.answers.values():
            if not question.cell.problem:
                self._name(question)
            self._write(question)
        self.questions = [each for each in self.answers.values() if each.names]
        for question in self.questions:
            question.helpers = self._helpers(question)

    def taken(self, cell: Cell) -> dict[Cell, list[str]]:
        """The answers that a cell uses, in order, each with the names."""
        found: dict[Cell, list[str]] = {}
        for step, names in self.flow.needs(cell):
            if step.cell.kind is Kind.ANSWER and not step.is_import:
                found[step.cell] = [*dict.fromkeys([*found.get(step.cell, []), *sorted(names)])]
        return found

    def identifier(self, cell: Cell, prefix: str) -> str:
        """A name for a test or a written question, which nothing else has."""
        if (cell, prefix) not in self._given:
            name = re.sub(r"\W+", "_", cell.name, flags=re.ASCII).strip("_")
            if not name or re.fullmatch(r"cell_[0-9a-f]{8,}(_hidden)?", name):
                name = f"cell_{cell.number}" + "_hidden" * cell.hidden
            self._given[cell, prefix] = self._unused(prefix + name.removeprefix(prefix))
        return self._given[cell, prefix]

    def _unused(self, stem: str, first: int = 0) -> str:
        names = (f"{stem}_{number}" if number else stem for number in count(first))
        name = next(n for n in names if n not in self._words and not keyword.iskeyword(n))
        self._words.add(name)
        return name

    def _nearest(self, test: Cell) -> Question:
        above = [each for each in self.answers if self.flow.is_after(test, each)]
        return self.answers[above[-1] if above else next(iter(self.answers))]

    def _give_to_its_answer(self, test: Cell) -> None:
        taken = self.taken(test)
        for answer, names in taken.items():
            if answer.problem:
                test.problem = (
                    test.problem or f"the solution in cell {answer.number} {answer.problem}"
                )
            else:
                self.answers[answer].names |= dict.fromkeys(names, "")
        if not taken:
            test.problem = test.problem or "it uses no function or variable of an answer"
        (self.answers[[*taken][-1]] if taken else self._nearest(test)).tests.append(test)

    def _name(self, question: Question) -> None:
        cell, flow = question.cell, self.flow
        steps = [step for step in flow.steps[cell] if not step.is_import]
        given = {ast.unparse(node) for node in body_of(cell.shown)}
        written = {name for step in steps if step.code not in given for name in flow.changes(step)}
        names = list(question.names)
        if not names:  # with no test, it is asked for by what its stub names or later cells use
            later = [c for c in flow.steps if c.kind is not Kind.TEST and flow.is_after(c, cell)]
            names = sorted(written & Usage(body_of(cell.shown)).binds)
            names += [name for other in later for name in self.taken(other).get(cell, [])]
        for name in sorted(dict.fromkeys(names), key=lambda each: each not in written):
            question.names.pop(name, None)
            question.names[name] = self._unused(name, 1) if self._is_reused(name, cell) else name

    def _is_reused(self, name: str, answer: Cell) -> bool:
        """Answers are graded at the notebook's end, when the name may hold something else."""
        return name == RNG or any(
            name in self.flow.changes(step)
            for cell, steps in self.flow.steps.items()
            if cell is not answer and cell.kind is not Kind.TEST
            for step in steps
        )

    def _helpers(self, question: Question) -> list[str]:
        """Where an answer that it uses cannot stand in, that one's helpers do."""
        found: list[str] = []
        for used in (self.answers[cell] for cell in self.taken(question.cell)):
            found += [used.name] if self._can_stand_in(used) else used.helpers
        return list(dict.fromkeys(found))

    def _can_stand_in(self, question: Question) -> bool:
        """A wrong helper costs its own points and no more, so it must have some."""
        plain = all(name == graded for name, graded in question.names.items())
        return plain and not question.cell.alone and any(each.points for each in question.carried)

    def _write(self, question: Question) -> None:
        cell, stub = question.cell, question.cell.shown.strip("\n")
        if not body_of(stub) and re.search(r"(?m)^\s*[^#\s%!]", stub):  # it does not parse
            stub = "\n".join([*(f"# {line}".rstrip() for line in stub.split("\n")), TO_WRITE])
        earlier = (
            s
            for c, steps in self.flow.steps.items()
            if self.flow.is_after(cell, c) and c.kind is not Kind.TEST
            for s in steps
        )
        there = Usage([*body_of(stub), *(step.node for step in earlier)]).binds
        blanks = "\n".join(self._blank(name, cell) for name in question.names if name not in there)
        if blanks:
            stub, placed = re.subn(
                rf"(?m)^{TO_WRITE}$", lambda at: f"{blanks}\n{at[0]}", stub, count=1
            )
            stub = stub if placed else f"{blanks}\n\n{stub}"
        solution = cell.source.strip("\n")
        try:
            ast.parse(solution)
        except SyntaxError:
            solution = without_magics(solution)
        copies = "\n".join(_copies(question.names))
        question.stub, question.solution = stub + copies, solution + copies

    def _blank(self, name: str, answer: Cell) -> str:
        for step in reversed(self.flow.steps[answer]):
            match step.node:
                case ast.FunctionDef(name=found, args=parameters) if found == name:
                    return f"def {name}({ast.unparse(parameters)}):\n    raise NotImplementedError"
                case ast.ClassDef(name=found) if found == name:
                    return f"class {name}:\n    ..."
        return f"{name} = None"


def _copies(names: dict[str, str]) -> Iterator[str]:
    if copied := {name: graded for name, graded in names.items() if graded != name}:
        yield "\n\n# Keep these lines last. They save your answer, as other cells use its name too."
        yield "from copy import deepcopy"
        yield from (f"{graded} = deepcopy({name})" for name, graded in copied.items())
