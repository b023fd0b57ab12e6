"""What each set adds to a student's term, and which sets are dropped."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import NamedTuple

from ridgeline.common.errors import UserError
from ridgeline.common.text import in_words
from ridgeline.course.policy import Policy


class Part(NamedTuple):
    """Exact, so that equal choices compare as equal."""

    earned: Fraction
    possible: Fraction


def weights(policy: Policy, names: Collection[str]) -> dict[str, float]:
    """By set. It is empty where the course gives none, and a set weighs as much as its points."""
    given = {name: weight for name in names if (weight := policy.weight(name)) is not None}
    has_weights = given or any(each.weight is not None for each in policy.sets.values())
    if has_weights and (lacking := [name for name in names if name not in given]):
        raise UserError(
            f"ridgeline.toml gives some sets a weight, but not {in_words(lacking)}. Give each "
            "one under [sets.NAME], or give a weight under [term] for all the others."
        )
    return given


def part(total: float, maximum: float, weight: float | None) -> Part:
    possible = Fraction(maximum if weight is None else weight)
    return Part(possible * Fraction(total) / Fraction(maximum), possible)


def to_drop(parts: Mapping[str, Part], count: int) -> list[str]:
    """The sets whose loss leaves the highest percentage. One set is always kept.

    With unequal weights these need not be the lowest scores. Each round drops the sets that fall
    furthest below the percentage reached so far, until that stops rising (Dinkelbach's method).
    """
    count, share = max(min(count, len(parts) - 1), 0), Fraction(0)
    while count:
        ranked = sorted(parts, key=lambda name: parts[name].earned - share * parts[name].possible)
        kept = [parts[name] for name in ranked[count:]]
        reached = Fraction(sum(each.earned for each in kept), sum(each.possible for each in kept))
        if reached == share:
            return [name for name in parts if name in ranked[:count]]
        share = reached
    return []
