"""Finds the pairs that share enough rare traits, by an index from each trait to its holders."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ridgeline.similarity.traits import Kind, Passage, Traits

RING = 5
MOST_HOLDERS = 20  # this also bounds the work for each trait, whatever the class's size
# How many traits of a kind, held by a ring at most, list a pair. docs/similar.md measures these.
ENOUGH = {Kind.WORDS: 20, Kind.CODE: 75, Kind.CELL_ID: 1, Kind.WRONG_OUTPUT: 4}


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
    shared: Traits  # the rare traits that both have


def find_matches(works: Sequence[Work], handout: Traits) -> list[Match]:
    """The strongest first. The present term's works come first in `works`, and in each match."""
    index = {kind: _rare_traits(works, kind, handout[kind]) for kind in Kind}
    matches = []
    for place, work in enumerate(works):
        if work.term:
            break
        rare = {kind: index[kind].keys() & work.traits[kind].tolist() for kind in Kind}
        for other, strength in _strengths(place, rare, index):
            if strength >= 1 and not work.shares_an_author(works[other]):
                shared = {
                    kind: np.intersect1d(np.fromiter(held, np.int64), works[other].traits[kind])
                    for kind, held in rare.items()
                }
                matches.append(Match(work, works[other], strength, shared))
    return sorted(matches, key=lambda each: (-each.strength, each.first.label, each.second.label))


Index = dict[int, list[int]]  # each trait's holders, by their places among the works


def _rare_traits(works: Sequence[Work], kind: Kind, given: np.ndarray) -> Index:
    """What at least two hold, but neither many nor most of the class, and not the handout."""
    most = min(MOST_HOLDERS, max(2, len(works) // 2))
    held = [each.traits[kind] for each in works]
    traits, counts = np.unique(np.concatenate(held), return_counts=True)
    rare = np.setdiff1d(traits[(counts >= 2) & (counts <= most)], given)
    index: Index = {trait: [] for trait in rare.tolist()}
    for place, each in enumerate(held):
        for trait in index.keys() & each.tolist():
            index[trait].append(place)
    return index


def _strengths(
    place: int, rare: dict[Kind, set[int]], index: dict[Kind, Index]
) -> Iterator[tuple[int, float]]:
    """With each later work. Past the size of a ring, a trait counts for less as more hold it."""
    strengths: defaultdict[int, float] = defaultdict(float)
    for kind, traits in rare.items():
        for holders, count in Counter(tuple(index[kind][each]) for each in traits).items():
            weight = count / ENOUGH[kind] * min(1, RING / len(holders))
            for other in holders[holders.index(place) + 1 :]:
                strengths[other] += weight
    return ((other, round(strength, 6)) for other, strength in strengths.items())
