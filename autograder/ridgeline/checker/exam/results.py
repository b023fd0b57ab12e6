"""What grading one submission finds. Everything here may be shown to the student, except
`QuestionResult.staff_detail` and `own`. Any string may hold a student's text."""

from dataclasses import dataclass, field
from enum import StrEnum


class Outcome(StrEnum):
    PASSED = "passed"
    WRONG = "wrong"
    UNATTEMPTED = "unattempted"
    CRASHED = "crashed"
    TIMED_OUT = "timed_out"
    REFUSED = "refused"
    GRADER_FAULT = "grader_fault"


class Status(StrEnum):
    GRADED = "graded"
    UNREADABLE = "unreadable"
    GRADER_FAULT = "grader_fault"


@dataclass(frozen=True)
class Place:
    """A line of the student's own code."""

    where: str  # "cell 7, line 3", or "line 40" in a script
    code: str


@dataclass(frozen=True)
class Example:
    """One failing call, or a failing test's code with no `expected` or `actual`."""

    label: str  # what kind of input it is, or where the expected value comes from
    call: str  # Python that repeats the call, ready to paste
    expected: str
    actual: str
    difference: str  # the first place where the two differ


@dataclass(frozen=True)
class Diagnosis:
    mistake: str
    hint: str


@dataclass(frozen=True)
class Doubt:
    """Something that a person might read differently. It keeps the grade from being final."""

    kind: str
    evidence: str  # whole sentences, for staff and for the student
    question: str = ""  # empty if it bears on the whole submission


@dataclass(frozen=True)
class OwnAnswer:
    """What the gradebook compares with classmates', of an answer about a student's own data."""

    login: str
    key: float | None  # None with no login
    wrong_number: float | None
    decimals: int


@dataclass(frozen=True)
class PropertyResult:
    claim: str
    held: bool


@dataclass
class QuestionResult:
    points: float | None  # None after a grader fault
    max_points: float
    outcome: Outcome
    message: str = ""  # what was observed
    mistake: str | None = None
    hint: str = ""
    example: Example | None = None
    trace: list[Place] = field(default_factory=list)  # outermost first
    properties: list[PropertyResult] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failed_helpers: list[str] = field(default_factory=list)  # that this answer calls
    code: str = ""  # the definition that was graded, when it lost marks
    fingerprint: str = ""  # equal for wrong answers with equal outputs
    staff_detail: Example | None = None  # the smallest failing hidden case
    mistakes: list[str] = field(default_factory=list)  # all that are named; `mistake` is the first
    line: Place | None = None  # the student's line that is at fault, where that is known
    own: OwnAnswer | None = None
    digest: str = ""  # of the question as it was graded


@dataclass
class Result:
    status: Status
    reason: str = ""  # why there is no score
    questions: dict[str, QuestionResult] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)  # each answer's text, for feedback
    versions: dict[str, str] = field(default_factory=dict)  # of Python and the libraries that ran

    @property
    def total(self) -> float | None:
        if self.status is not Status.GRADED:
            return None
        return sum(question.points or 0.0 for question in self.questions.values())
