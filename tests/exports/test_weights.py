import random
from itertools import combinations

from ridgeline.exports.weights import part, to_drop


def share(parts, dropped):
    kept = [each for name, each in parts.items() if name not in dropped]
    return sum(each.earned for each in kept) / sum(each.possible for each in kept)


def test_a_heavy_set_goes_before_a_lower_light_one():
    parts = {"light": part(5, 10, 1), "heavy": part(6, 10, 10), "good": part(10, 10, 10)}
    assert to_drop(parts, 1) == ["heavy"]
    assert to_drop(parts, 5) == ["light", "heavy"]
    assert to_drop(parts, 0) == to_drop({}, 1) == []


def test_no_other_drop_is_better():
    draw = random.Random(0)
    for _ in range(100):
        parts = {n: part(draw.randint(0, 4), 4, draw.choice([0.1, 1, 7])) for n in "abcde"}
        count = draw.randint(1, 4)
        best = max(share(parts, each) for each in combinations(parts, count))
        assert share(parts, to_drop(parts, count)) == best
