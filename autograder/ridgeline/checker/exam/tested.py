"""A question that is graded by its author's own tests, as frozen data."""

from dataclasses import dataclass, replace

RNG = "rng"  # the parameter of a test that gets a seeded generator

# By each test that an answer fails, in order: the test's line, and a digest of the last value.
Failures = dict[str, tuple[int, str]]


@dataclass(frozen=True)
class Test:
    name: str  # its function, in `source`
    claim: str
    points: float
    hidden: bool
    source: str
    parameters: tuple[str, ...]  # the student's names that it takes, and perhaps `rng`
    objects: tuple[str, ...] = ()  # the steps at which the reference gave more than a plain value


@dataclass(frozen=True)
class TestRound:
    """The seed of `rng`, and how each named mistake fails with it."""

    seed: int
    mistakes: dict[str, Failures]


@dataclass(frozen=True, eq=False)
class TestedQuestion:
    """A class, a function or a variable that the student writes."""

    name: str
    points: float
    stub: str
    names: tuple[str, ...]  # all that the answer defines, its own name first
    variables: tuple[str, ...]  # those of them that are not functions or classes
    tests: tuple[Test, ...]
    helpers: tuple[str, ...]
    seconds: float  # for each test
    hints: dict[str, str]
    public: TestRound
    hidden: TestRound | None = None
    source: str = ""

    @property
    def is_variable(self) -> bool:
        return self.name in self.variables

    @property
    def public_tests(self) -> tuple[Test, ...]:
        return tuple(test for test in self.tests if not test.hidden)

    @property
    def needs(self) -> set[str]:
        """The student's names that its tests take."""
        return {name for test in self.tests for name in test.parameters} - {RNG}

    def for_students(self) -> "TestedQuestion":
        hints = {name: self.hints[name] for name in self.public.mistakes}
        return replace(self, tests=self.public_tests, hints=hints, hidden=None, source="")
