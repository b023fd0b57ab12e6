"""What an audit finds."""

from collections import Counter
from dataclasses import dataclass, field

MOST_SHARE = 0.5  # of the allowance or of a time limit, which a right answer may use


@dataclass(frozen=True)
class Complaint:
    where: str  # a file, with its line if there is one
    fault: str
    remedy: str
    evidence: str = field(default="", compare=False)  # differs from seed to seed


@dataclass(frozen=True, order=True)
class LimitUse:
    """How much of a limit one answer used."""

    used: float = 0.0
    by: str = ""


@dataclass
class Findings:
    complaints: list[Complaint] = field(default_factory=list)
    solutions: int = 0
    mistakes: int = 0
    mutants: Counter[str] = field(default_factory=Counter)  # counts, by what became of them
    allowance: LimitUse = LimitUse()
    time: LimitUse = LimitUse()
    own_keys: str = ""  # what was seen of the students' own keys
    keys: set[str] = field(default_factory=set)  # of the questions that it speaks for
    unchanged: int = 0  # how many of those had passed as they are, and were not tried again

    def complain(self, where: object, fault: str, remedy: str, evidence: str = "") -> None:
        self.complaints.append(Complaint(str(where), fault, remedy, evidence))

    def include(self, other: "Findings") -> None:
        """Add the findings of another seed."""
        self.complaints = list(dict.fromkeys([*self.complaints, *other.complaints]))
        self.solutions = max(self.solutions, other.solutions)
        self.mistakes = max(self.mistakes, other.mistakes)
        self.mutants += other.mutants
        self.allowance = max(self.allowance, other.allowance)
        self.time = max(self.time, other.time)
        self.keys |= other.keys
        self.unchanged = max(self.unchanged, other.unchanged)
        self.own_keys = self.own_keys or other.own_keys
