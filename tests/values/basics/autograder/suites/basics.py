import numpy as np
import pandas as pd
from hypothesis import strategies as st
from reference.basics import solution

from ridgeline.authoring import known, question

generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
numbers = generators.map(lambda rng: (rng.integers(-999, 999, 8),))


def labels(rng):
    return tuple(np.append(rng.integers(0, 2, 12), 1) for _ in range(2))


def sales(rng):
    return (pd.DataFrame({"shop": list("bacabc"), "price": rng.uniform(1, 9, 6).round(3)}),)


def only_even(evens, numbers):
    """Every number in the result is even."""
    return all(number % 2 == 0 for number in evens(numbers))


def low_below_high(summary, sales):
    """No shop's low is above its high."""
    result = summary(sales)
    return bool((result["low"] <= result["high"]).all())


QUESTIONS = [
    question(
        solution.evens,
        points=2,
        inputs=numbers,
        edges={"no numbers": ([],), "a repeat": ([2, 2],)},
        properties=[only_even],
        draws=6,
    ),
    question(solution.total, points=1, inputs=numbers, edges={"huge": ((2**70, 1),)}, draws=4),
    question(
        solution.longest,
        points=1,
        edges={"no words": ([],), "a tie": (["to", "be", "a"],)},
        hidden={"many words": ("six quiet herons waded past our boat".split(),)},
    ),
    question(
        solution.chunks,
        points=1,
        edges={"mixed": ([1, "a", None, 2.5, [3]],), "threes": ([1, 2, 3, 4], 3)},
        known=[known("nothing to cut", ([],), [])],
    ),
    question(solution.has_repeats, points=0, edges={"yes": ([1, 2, 1],), "no": (["a", "b"],)}),
    question(solution.scores, points=2, inputs=generators.map(labels), draws=6),
    question(
        solution.summary,
        points=2,
        inputs=generators.map(sales),
        properties=[low_below_high],
        draws=4,
    ),
]
