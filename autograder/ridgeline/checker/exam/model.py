"""A problem set as frozen data: all that grading needs, with no suite or reference to import."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np

from ..worker.values import Outputs, is_structured
from .close import load_properties
from .tested import TestedQuestion
from .variants import Variants

LEAST_CALL_SECONDS = 2.0
# Ridgeline depends on these, so every grader has them.
LIBRARIES = ("numpy", "pandas", "matplotlib", "mpl_toolkits", "pylab", "IPython")
KINDS = ("functions", "tested", "short_answers", "written")  # an exam's fields that hold questions


class CaseKind(StrEnum):
    DRAWN = "drawn"
    EDGE = "edge"
    KNOWN = "known"
    RELATED = "related"  # a further call that a property makes


@dataclass(frozen=True)
class Case:
    kind: CaseKind
    label: str
    arguments: tuple[Any, ...]  # as `worker.arguments.fresh` takes them

    @property
    def size(self) -> int:
        return sum(np.size(argument) for argument in self.arguments)


@dataclass(frozen=True)
class Property:
    name: str  # its function, in the exam's `property_source`
    claim: str
    trials: list[list[int]]  # for each: the case it starts from, then the case of each call


@dataclass(frozen=True, eq=False)
class Cases:
    """One question's cases, smallest first, with the right and the known wrong outputs."""

    cases: list[Case]
    expected: Outputs
    allowance: np.ndarray  # the absolute error allowed in each of `expected.numbers`
    mistakes: dict[str, Outputs]
    properties: list[Property]
    variants: Variants | None = None  # only public cases have them

    @cached_property
    def drawn(self) -> np.ndarray:
        return np.array([case.kind is CaseKind.DRAWN for case in self.cases])

    @cached_property
    def largest_result(self) -> int:
        """More numbers than this in one result cannot be right, and are not worth sending."""
        most = int(np.diff(self.expected.starts).max())
        if is_structured(self.expected.forms[0]):  # another container can take far more text
            return 4000 + 16 * (most + max(map(len, self.expected.forms)))
        return 1000 + 4 * most

    @cached_property
    def requests(self) -> dict[range, bytes]:
        """Requests for workers, kept once they are packed."""
        return {}

    def call_limits(self, seconds: float) -> list[float]:
        """CPU seconds for each call, so that an endless loop is stopped on the smallest case."""
        sizes = np.array([case.size for case in self.cases])
        return (LEAST_CALL_SECONDS + 2 * seconds * sizes / max(sizes.sum(), 1)).tolist()


@dataclass(frozen=True, eq=False)
class FunctionQuestion:
    """A function that the student writes."""

    name: str
    points: float
    stub: str
    parameters: tuple[str, ...]
    returns: tuple[str, ...]  # the names of a tuple's parts; empty for any other result
    either_sign: tuple[str, ...]
    helpers: tuple[str, ...]  # direct and indirect, each after its own helpers
    seconds: float
    hints: dict[str, str]  # by the mistake's name
    public: Cases
    hidden: Cases | None = None
    source: str = ""  # a correct version that stands alone, kept where another answer may use it
    structured: bool = False  # results are matched by their structure, not as numbers by position
    ordered: bool = False  # the order of a table's rows counts

    @property
    def graded_cases(self) -> Cases:
        """The hidden cases; a student's copy has only the public ones."""
        return self.hidden or self.public

    @property
    def part_names(self) -> list[str]:
        """What a hint calls each thing that the function returns."""
        return [f"result `{name}`" for name in self.returns] or ["result"]


@dataclass(frozen=True)
class OwnNumbers:
    """How a short answer's data and key follow from a student's login."""

    term: str  # the public salt
    variables: tuple[str, ...]  # what the notebook calls the parts of the data
    data_source: str
    key_source: str = ""
    sample_login: str = ""  # the staff copy's. It raises no doubt, so it is private


@dataclass(frozen=True)
class ShortAnswer:
    """A number or a choice that the student assigns to a variable."""

    name: str
    points: float
    prompt: str
    options: tuple[str, ...]  # empty for a number
    answer: float | str | None = None
    within: float = 0.0
    decimals: int | None = None  # how many the prompt asks for
    wrong: dict[Any, str] = field(default_factory=dict)  # a likely wrong answer: its reason
    own: OwnNumbers | None = None  # then `answer` is computed for each student

    def for_students(self) -> "ShortAnswer":
        own = replace(self.own, key_source="", sample_login="") if self.own else None
        return ShortAnswer(
            self.name, self.points, self.prompt, self.options, decimals=self.decimals, own=own
        )


@dataclass(frozen=True)
class Written:
    """Prose that a person marks."""

    name: str
    points: float
    prompt: str
    rubric: dict[str, float] = field(default_factory=dict)  # comment: points
    model_answer: str = ""


@dataclass(frozen=True)
class Exam:
    name: str
    title: str
    digest: str  # changes exactly when a result could
    functions: dict[str, FunctionQuestion]
    short_answers: dict[str, ShortAnswer]
    written: dict[str, Written]
    property_source: str
    barred: tuple[str, ...]
    changed_argument_credit: float
    edge_credit: float
    other_sets: dict[str, tuple[str, ...]] = field(default_factory=dict)  # their functions
    files: dict[str, bytes] = field(default_factory=dict)  # what lies beside the notebook
    lesson: str = ""  # its text, where the course is at hand. It is not frozen
    libraries: tuple[str, ...] = LIBRARIES  # what graded code may import
    tested: dict[str, TestedQuestion] = field(default_factory=dict)
    barred_in: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by question, on top
    skipped: dict[str, Any] = field(default_factory=dict)  # questions that are not asked
    form_only: bool = False  # the students' copy checks only the form of an answer

    @property
    def questions(self) -> dict[str, Any]:
        return {name: each for kind in KINDS for name, each in getattr(self, kind).items()}

    @cached_property
    def with_skipped(self) -> "Exam":
        """With the skipped code back, for an answer may still use it as a helper."""
        if not self.skipped:
            return self
        functions = {n: q for n, q in self.skipped.items() if isinstance(q, FunctionQuestion)}
        tested = {n: q for n, q in self.skipped.items() if isinstance(q, TestedQuestion)}
        rest = {n: q for n, q in self.skipped.items() if n not in functions | tested}
        return replace(
            self, functions=self.functions | functions, tested=self.tested | tested, skipped=rest
        )

    @cached_property
    def parts(self) -> list[tuple["Exam", list[str]]]:
        """The automatic questions, grouped by what they bar, each with the exam that grades it."""
        groups: dict[tuple[str, ...], list[str]] = {}
        for name in self.automatic_points:
            groups.setdefault(self.barred_in.get(name, ()), []).append(name)
        whole = self.with_skipped
        return [
            (replace(whole, barred=(*self.barred, *more)) if more else whole, names)
            for more, names in groups.items() or [((), [])]
        ]

    @cached_property
    def code(self) -> dict[str, FunctionQuestion | TestedQuestion]:
        """The questions that are answered by filling in a stub."""
        return {**self.functions, **self.tested}

    @cached_property
    def variables(self) -> list[str]:
        """The names of the answers that are values."""
        return [*self.short_answers, *(name for q in self.tested.values() for name in q.variables)]

    @cached_property
    def definitions(self) -> list[str]:
        """The names of the answers that are functions or classes."""
        tested = (name for each in self.tested.values() for name in each.names)
        return [*self.functions, *(name for name in tested if name not in self.variables)]

    def names_of(self, question: str) -> tuple[str, ...]:
        return self.tested[question].names if question in self.tested else (question,)

    @property
    def modules(self) -> list[str]:
        """The lesson's own, which lie beside the notebook."""
        return [name.partition("/")[0].removesuffix(".py") for name in self.files if ".py" in name]

    @property
    def own_question(self) -> ShortAnswer | None:
        """The one about each student's own data."""
        return next((each for each in self.short_answers.values() if each.own), None)

    @cached_property
    def property_functions(self) -> dict[str, Any]:
        return load_properties(self.property_source)

    @property
    def points(self) -> float:
        return sum(self.automatic_points.values()) + sum(q.points for q in self.written.values())

    @property
    def automatic_points(self) -> dict[str, float]:
        points = {name: each.points for name, each in self.code.items()}
        return points | {name: each.points for name, each in self.short_answers.items()}

    def for_students(self) -> "Exam":
        """The same exam with nothing private in it, and nothing of other sets."""
        return replace(
            self,
            digest="",
            other_sets={},
            skipped={},
            functions={
                name: replace(each, hidden=None, source="") for name, each in self.functions.items()
            },
            tested={name: each.for_students() for name, each in self.tested.items()},
            short_answers={name: each.for_students() for name, each in self.short_answers.items()},
            written={
                name: Written(name, each.points, each.prompt) for name, each in self.written.items()
            },
        )
