"""Finds the pairs that share far more than either of the two shares with the rest of the class."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ridgeline.similarity.traits import Kind, Passage, Traits, stretches

LARGEST_RING = 20  # what a student shares with so many classmates is usual for that student
_WORTH_TELLING = 0.1  # the strength of one kind of evidence
_SMALL_CLASS = 5  # added to the size, so that a trait has some weight in a class of two
_LITTLE_CODE = 5  # added to the whole, since a large share of a few lines proves nothing
_DOUBT = 500  # over the size, and added too: in a small class, a textbook's operations look rare
_MOST_IN_ONE_FUNCTION = 0.8  # of the shared runs. Two students often write one short answer alike


class Bar(NamedTuple):
    """What lists a pair, beyond what is usual for the two. docs/similar.md measures these."""

    least: float
    times_usual: float


BARS = {
    Kind.WORDS: Bar(18, 1),
    Kind.FUNCTIONS: Bar(100, 4),
    Kind.OTHER_CODE: Bar(100, 4),
    Kind.CELL_ID: Bar(0.5, 1),
    Kind.WRONG_OUTPUT: Bar(4, 1),
}
# Two readings of the set's functions, of which only the stronger counts.
SHARE_BARS = {Kind.FUNCTIONS: Bar(0.55, 1), Kind.OPERATIONS: Bar(0.55, 0.5)}


@dataclass(frozen=True)
class Work:
    """One submission."""

    label: str  # its student's key, or those of a group's members
    term: str  # empty for the present one
    students: frozenset[int]  # in that term's gradebook, with the rest of a declared group
    known_as: frozenset[str]  # their names and ids, which last from term to term
    passages: list[Passage]
    wrong: list[tuple[str, str]]  # each unusual wrong answer's question and fingerprint
    traits: Traits

    def shares_an_author(self, other: "Work") -> bool:
        if self.term == other.term:
            return not self.students.isdisjoint(other.students)
        return not self.known_as.isdisjoint(other.known_as)


@dataclass(frozen=True)
class Match:
    first: Work
    second: Work
    strength: float  # 1 is just enough to be listed
    shared: Traits  # those that count, of the kinds that add to the strength
    share_of_functions: float  # by weight, of what either has


def find_matches(works: Sequence[Work], handout: Traits) -> list[Match]:
    """The strongest first. The present term's works come first in `works`, and in each match."""
    indexes = {kind: _Index([each.traits[kind] for each in works], handout[kind]) for kind in Kind}
    strengths: defaultdict[tuple[int, int], dict[Kind, float]] = defaultdict(dict)
    for kind, index in indexes.items():
        if kind in SHARE_BARS and len(works) < 3:  # two cannot show what is usual in an answer
            continue
        seen = {
            (one, other): strength
            for one in range(len(works))
            for other, strength in _strengths(kind, index, one)
        }
        for (one, other), strength in seen.items():
            if one < other and (other, one) in seen:  # it must stand out for both
                strengths[one, other][kind] = min(strength, seen[other, one])
    matches = []
    for (one, other), by_kind in strengths.items():
        by_kind.pop(min(reversed(SHARE_BARS), key=lambda kind: by_kind.get(kind, 0)), None)
        first, second, strength = works[one], works[other], round(sum(by_kind.values()), 6)
        if strength >= 1 and not first.term and not first.shares_an_author(second):
            told = [kind for kind, each in by_kind.items() if each >= _WORTH_TELLING]
            shared = {kind: indexes[kind].shared_traits(one, other) for kind in told}
            share = 0
            if reading := next((kind for kind in told if kind in SHARE_BARS), None):
                length = indexes[Kind.FUNCTIONS].shared_weights(one)[other]
                is_short = length < BARS[Kind.FUNCTIONS].least
                if len(told) == 1 and is_short and _in_one_function(first, shared[reading]):
                    continue
                share = indexes[reading].shares(one, indexes[reading].shared_weights(one))[other]
            matches.append(Match(first, second, strength, shared, share))
    return sorted(matches, key=lambda each: (-each.strength, each.first.label, each.second.label))


def _in_one_function(work: Work, shared: np.ndarray) -> bool:
    traits, counts = set(shared.tolist()), Counter[str]()
    for passage in work.passages:
        for stretch in stretches(passage):
            counts[stretch.function] += len(traits.intersection(stretch.runs()))
        for operation in passage.operations():
            counts[operation.function] += len(traits.intersection(operation.traits))
    return max(counts.values()) >= _MOST_IN_ONE_FUNCTION * counts.total()


class _Index:
    """Each trait's holders, by their places among the works, and its weight.

    A trait weighs 1 if two hold it, and less as more do. It weighs nothing if it is the handout's,
    or if most of the class holds it.
    """

    def __init__(self, held: list[np.ndarray], given: np.ndarray) -> None:
        size, lengths = len(held), list(map(len, held))
        self._traits, numbers, self._counts = np.unique(
            np.concatenate(held), return_inverse=True, return_counts=True
        )
        surprise = np.log((size + _SMALL_CLASS) / np.maximum(self._counts, 2))
        self._weights = surprise / np.log((size + _SMALL_CLASS) / 2)
        self._weights[(self._counts > max(2, size // 2)) | np.isin(self._traits, given)] = 0
        holders = np.repeat(np.arange(size), lengths)
        self._totals = np.bincount(holders, self._weights[numbers], size)
        self._holders, self._ends = holders[np.argsort(numbers)], np.cumsum(self._counts)
        is_shared = (self._weights > 0) & (self._counts > 1)
        self._held = [each[is_shared[each]] for each in np.split(numbers, np.cumsum(lengths)[:-1])]

    def shared_traits(self, one: int, other: int) -> np.ndarray:
        return self._traits[np.intersect1d(self._held[one], self._held[other])]

    def shared_weights(self, one: int) -> np.ndarray:
        """With each other work."""
        held = self._held[one]
        counts, ends = self._counts[held], self._ends[held]
        spans = zip((ends - counts).tolist(), ends.tolist())
        holders = np.concatenate([self._holders[:0], *(self._holders[a:b] for a, b in spans)])
        shared = np.bincount(holders, np.repeat(self._weights[held], counts), len(self._held))
        shared[one] = 0
        return shared

    def shares(self, one: int, shared: np.ndarray, added: float = 0) -> np.ndarray:
        """The `shared` weights, as shares of what either work has."""
        return shared / (self._totals[one] + self._totals - shared + added)


def _strengths(kind: Kind, index: _Index, one: int) -> Iterator[tuple[int, float]]:
    """With the few nearest works. Tokens of functions count by amount or by share.

    Operations count only by share, since one long formula makes many of their traits.
    """
    shared = index.shared_weights(one)
    strengths = _beyond_usual(shared, BARS[kind]) if kind in BARS else np.zeros(len(shared))
    if kind in SHARE_BARS:
        doubt = _DOUBT / len(shared) if kind is Kind.OPERATIONS else 0
        shares = index.shares(one, shared, _LITTLE_CODE + doubt)
        strengths = np.maximum(strengths, _beyond_usual(shares, SHARE_BARS[kind]))
    nearest = np.flatnonzero(strengths > 0)
    return zip(nearest.tolist(), strengths[nearest].tolist())


def _beyond_usual(likeness: np.ndarray, bar: Bar) -> np.ndarray:
    """The usual likeness grows with the class, as the chance of a coincidence does."""
    rank = min(LARGEST_RING, len(likeness) // 2 + 1)
    usual = np.partition(likeness, -rank)[-rank]
    return (likeness - usual) / (bar.least + bar.times_usual * usual)
