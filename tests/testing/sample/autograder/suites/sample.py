import numpy as np
import pandas as pd
from reference.sample import solution

from ridgeline.authoring import (
    assert_same,
    close,
    drawn,
    question,
    raises,
    same_distribution,
    tested,
)


def has_the_right_rows(cleaned):
    """It holds the complete rows, with the names stripped."""
    assert_same(cleaned, solution.cleaned)


def fits_a_line(Line, rng):
    """It passes through the points' centre."""
    x, y = rng.normal(size=(2, 5))
    line = Line()
    assert line.fit(x, y) is line, "fit should return the line itself."
    assert abs(line.predict(np.array([x.mean()]))[0] - y.mean()) < 1e-6


def refuses_unequal_lengths(Line):
    """It raises ValueError when the lengths differ."""
    with raises(ValueError, match="length"):
        Line().fit([1, 2, 3], [1, 2])


def predicts_new_points(Line, rng):
    """Its error on new points is below 1, and better still below 0.2."""
    x = rng.normal(size=200)
    y = 0.5 + 3 * x + rng.normal(0, 0.1, 200)
    error = np.abs(Line().fit(x[:100], y[:100]).predict(x[100:]) - y[100:]).mean()
    print("a secret of the hidden test")
    assert error < 5, "a secret of the hidden test"
    return np.mean([error < 1, error < 0.2])


def halves_in_place(halve_all):
    numbers = [2, 5]
    halve_all(numbers)
    assert numbers == [1, 2.5]


def finds_the_root(bisect, rng):
    """It finds the root, in few calls."""
    root, tried = rng.uniform(2, 8), []

    def f(x):
        tried.append(x)
        return x - root

    assert abs(bisect(f, 1, 9) - root) < 1e-6
    assert len(tried) <= 60


def follows_the_bootstrap(resample, rng):
    """The means vary as a bootstrap's do."""
    values = rng.exponential(size=6)
    means = resample(values, 2000, rng)
    assert np.shape(means) == (2000,)
    assert same_distribution(means, rng.choice(values, (20_000, 6)).mean(axis=1))


def shows_the_points(plot_points, rng):
    """It draws the points, and labels the axis."""
    x, y = rng.normal(size=(2, 5))
    (plot,) = drawn(plot_points, x, y)
    assert close(plot.points, np.column_stack([x, y]))
    assert plot.xlabel == "x"


GAPS = pd.DataFrame({"a": [1.0, None, 3.0]})
QUESTIONS = [
    question(solution.clean, points=1, edges={"a gap": (GAPS,), "no gap": (GAPS[:1],)}),
    tested(
        "cleaned",
        prompt="Clean data/heights.csv with your function, and strip the names.",
        hidden={has_the_right_rows: 1},
        helpers=[solution.clean],
    ),
    tested(
        solution.Line,
        public={fits_a_line: 1, refuses_unequal_lengths: 1},
        hidden={predicts_new_points: 2},
        seconds=1,
    ),
    tested(solution.halve_all, public={halves_in_place: 1}),
    tested(solution.bisect, public={finds_the_root: 1}, seconds=1),
    tested(solution.resample, public={follows_the_bootstrap: 2}),
    tested(solution.plot_points, public={shows_the_points: 1}),
]
