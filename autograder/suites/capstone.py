"""The capstone's tests. Each draws its data from `rng`, whose seed for grading is secret.

The model is scored on simulated studies, so there are no rows to look up. With 46 columns for 60
rows, least squares should score about 1 + 47/12, and a tuned method little above 1. About once in a
thousand studies, honest cross-validation picks next to no penalty. So the score leaves out the
worst of six studies. The margins were found by calling `predicts_new_rows` with many seeds.
"""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from reference.capstone import solution
from ridgeline.authoring import assert_same, close, drawn, raises, same_distribution, tested

Answer = Callable[..., Any]
Rng = np.random.Generator
Score = tuple[float, str]  # the share of the points, and why

NOISE = 0.3
TIERS = (8, 3, 2)

# Cleaning


def tidy_table(rng: Rng) -> pd.DataFrame:
    table = pd.DataFrame(rng.uniform(0.2, 0.9, (8, 2)).round(4), columns=["nm850", "nm855"])
    return table.assign(
        sample=[f"S{number}" for number in rng.permutation(8)],
        farm=rng.permutation(["east", "north", "long acre", "west"] * 2),
        nitrogen=rng.permutation([7.5, 60, 60, 85, 92.5, 110, 140.5, 200]),
        protein=rng.choice(rng.uniform(9, 15, 4).round(2), 8),
    )


def as_entered(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(nitrogen=[f"{amount:g} kg" for amount in table["nitrogen"]])


def assert_table(table: pd.DataFrame, expected: pd.DataFrame) -> None:
    assert isinstance(table, pd.DataFrame), "It should be a DataFrame."
    assert "sample" in table.columns, "It should keep the column sample."
    assert_same(list(table["sample"]), set(expected["sample"]))
    assert_same(table.reset_index(drop=True), expected.reset_index(drop=True))


def mends_the_text(clean: Answer, rng: Rng) -> None:
    """It tidies farm, and makes nitrogen a number."""
    tidy = tidy_table(rng)
    spellings = [str.upper, str.title, " {}".format, "{}  ".format] * 2
    raw = as_entered(tidy).assign(farm=[spell(f) for spell, f in zip(spellings, tidy["farm"])])
    assert_table(clean(raw), tidy)


def drops_rows(clean: Answer, rng: Rng) -> None:
    """It keeps each sample's first row, and drops the rows whose protein was not measured."""
    tidy = tidy_table(rng)
    tidy.loc[[1, 5, 6], "protein"] = -999
    repeats = tidy.loc[[4, 2]].assign(nm850=[tidy["nm850"].iloc[4], 0.5])
    raw = as_entered(pd.concat([tidy, repeats], ignore_index=True))
    assert_table(clean(raw), tidy.drop([1, 5, 6]))


def leaves_raw_unchanged(clean: Answer, rng: Rng) -> None:
    """It gives a new table, and leaves raw unchanged."""
    tidy = tidy_table(rng)
    raw = as_entered(tidy)
    table = clean(raw)
    assert raw.equals(as_entered(tidy)), "It changed raw. Work on a copy."
    assert table["nitrogen"].tolist() == tidy["nitrogen"].tolist()


def is_all_numbers(wheat: Any) -> None:
    """It has a row for each measured sample, and the right columns, all of numbers."""
    assert isinstance(wheat, pd.DataFrame), "It should be a DataFrame."
    farms = ["farm_north", "farm_south", "farm_west"]
    others = {name for name in wheat.columns if not name.startswith("nm")}
    assert_same(others, {*farms, "nitrogen", "protein"})
    assert wheat.to_numpy(float).shape == (120, 47)
    assert set(wheat[farms].to_numpy(float).sum(axis=1)) == {0, 1}


def totals(table: pd.DataFrame) -> dict[Any, float]:
    """Each column's sum, weighted by position so that order counts. It is quick to compare."""
    return dict(zip(table.columns, (np.arange(1, 121) @ table.to_numpy(float)).tolist()))


TOTALS = totals(solution.wheat)


def has_the_mills_values(wheat: Any) -> None:
    """Its values are those of the mill's table, in their order."""
    assert_same(totals(wheat), TOTALS)


# The model


def study(rng: Rng, rows: int, unit: float = 1.0) -> tuple[np.ndarray, ...]:
    """(X, y, X_new, y_new). A few hidden factors drive both the columns and the response."""
    count = rng.integers(2, 5)
    factors = rng.normal(size=(rows + 300, count))
    X = factors @ rng.normal(size=(count, 46)) + rng.normal(0, 0.2, (rows + 300, 46))
    X = (X + rng.uniform(5, 10, 46)) * rng.uniform(0.5, 2, 46) * unit
    weights = rng.normal(size=count)
    y = rng.uniform(10, 14) + factors @ weights / np.linalg.norm(weights)
    y += rng.normal(0, NOISE, rows + 300)
    return X[:rows], y[:rows], X[rows:], y[rows:]


def predictions(model: Any, X: np.ndarray) -> np.ndarray:
    y_hat = np.ravel(model.predict(X.copy()))
    assert len(y_hat) == len(X), f"predict gave {len(y_hat)} values for {len(X)} rows."
    return y_hat


def follows_the_interface(TunedModel: Answer, rng: Rng) -> None:
    """fit returns the model, no argument changes, and each row is predicted on its own."""
    X, y, X_new, _ = study(rng, 60)
    model, given = TunedModel(), [X.copy(), y.copy(), X_new[:20].copy()]
    assert model.fit(given[0], given[1]) is model, "fit should return self."
    together = np.ravel(model.predict(given[2]))
    assert all(map(np.array_equal, given, [X, y, X_new[:20]])), "It changed an argument."
    alone = predictions(model, X_new[:1])
    assert close(alone, together[:1]), "A row's prediction changes with the rows beside it."
    assert np.ptp(together) > 0, "Every row gets the same prediction."


def refuses_misuse(TunedModel: Answer, rng: Rng) -> None:
    """It raises ValueError for unequal lengths, for a NaN, and for predict before fit."""
    X, y, _, _ = study(rng, 61)
    model = TunedModel()
    model.fit(X.copy(), y.copy())
    assert np.isfinite(predictions(model, X[:5])).all()
    with raises(ValueError):
        TunedModel().predict(X)
    with raises(ValueError):
        TunedModel().fit(X[:-1], y)
    with raises(ValueError):
        TunedModel().fit(X, y[:-1])
    X[7, 3] = np.nan
    with raises(ValueError):
        TunedModel().fit(X, y)


def knows_its_error(TunedModel: Answer, rng: Rng) -> None:
    """With 200 rows, cv_error_ is within a factor of 2.5 of the mean squared error on new ones."""
    X, y, X_new, y_new = study(rng, 200)
    for noise in (0, 4):  # more of it, so that no fixed number will do
        model = TunedModel()
        model.fit(X.copy(), rng.normal(y, noise))
        error = np.mean((rng.normal(y_new, noise) - predictions(model, X_new)) ** 2)
        estimate = float(np.squeeze(model.cv_error_))
        assert estimate > 0, f"cv_error_ is {estimate:.3g}, but a mean of squares is positive."
        assert 1 / 2.5 < estimate / error < 2.5, (
            f"cv_error_ is {estimate:.3g}, but the mean squared error on new rows is {error:.3g}."
        )


def predicts_new_rows(TunedModel: Answer, rng: Rng) -> Score:
    """Its error on new rows is below 8, 3 and 2 times the noise, for a third of the points each."""
    ratios = []
    for unit in (1e-4, 1, 1e4) * 2:
        X, y, X_new, y_new = study(rng, 60, unit)
        model = TunedModel()
        model.fit(X, y)
        ratios.append(np.mean((y_new - predictions(model, X_new)) ** 2) / NOISE**2)
    score = np.mean(np.sort(ratios)[:-1])  # without the worst
    by_unit = np.reshape(ratios, (2, 3)).mean(axis=0)
    each = "{:.2f} in tiny units, {:.2f} in ordinary ones and {:.2f} in huge ones".format(*by_unit)
    return np.mean(score < np.array(TIERS)), f"Your score is {score:.2f}. It has {each}."


# The plot


def shows_the_predictions(plot_predictions: Answer, rng: Rng) -> Score:
    """It draws the points and the line of perfect predictions, and labels both axes."""
    y, y_hat = rng.normal(12, 1, 10), rng.normal(13, 2, 10)
    plots = drawn(plot_predictions, y.copy(), y_hat.copy())
    assert plots, "It draws nothing."
    plot, rows = plots[0], sorted(zip(y, y_hat))
    if not all(any(close(point, row) for point in plot.points) for row in rows):  # more may show
        assert_same({"points": sorted(plot.points.tolist())}, {"points": rows})
    diagonal = any(close(*line.T) and np.ptp(line) > 0 for line in plot.lines)
    assert diagonal, "It should draw the line on which y_hat equals y."
    labelled = "measured" in plot.xlabel.lower() and "predicted" in plot.ylabel.lower()
    return (1 + labelled) / 2, f"The labels are {plot.xlabel!r} across and {plot.ylabel!r} upwards."


# The bootstrap


def every_weight(X: np.ndarray, y: np.ndarray, j: int, lam: float) -> np.ndarray:
    """Ridge's w[j] in each of the nⁿ equally likely resamples."""
    rows = np.array(list(product(range(len(y)), repeat=len(y))))
    tables = X[rows] - X[rows].mean(axis=1, keepdims=True)
    grams = tables.mT @ tables + lam * np.eye(X.shape[1])
    return np.linalg.solve(grams, tables.mT @ y[rows, None])[:, j, 0]


def follows_the_bootstrap(bootstrap_weight: Answer, rng: Rng) -> None:
    """Each weight is that of a resample, and each comes about as often as it should."""
    X, y = rng.normal(3, 2, (5, 3)), rng.normal(10, 3, 5)
    j, lam = int(rng.integers(1, 3)), rng.uniform(2, 4)
    weights = np.ravel(bootstrap_weight(X.copy(), y.copy(), j, lam, 400, rng))
    assert weights.shape == (400,)
    every = every_weight(X, y, j, lam).round(9)
    possible = np.unique(every)
    nearest = possible[np.abs(weights[:, None] - possible).argmin(axis=1)]
    assert close(weights, nearest), "Some weights are not ridge's w[j] for any resample of n rows."
    # About 100 weights are possible, or 40 without one row. A right answer shows 95 ± 2.
    assert len(set(nearest)) > 50, "Too few resamples differ. Can any row be drawn, and redrawn?"
    assert same_distribution(nearest, every), "Some resamples come far too often."


def repeats_with_its_seed(bootstrap_weight: Answer, rng: Rng) -> None:
    """The same seed gives the same weights, another gives others, and X and y are unchanged."""
    X, y = rng.normal(size=(12, 2)), rng.normal(size=12)
    given = X.copy(), y.copy()
    first, again, other = (
        np.ravel(bootstrap_weight(*given, 0, 1.0, 6, np.random.default_rng(seed)))
        for seed in (1, 1, 2)
    )
    assert all(map(np.array_equal, given, (X, y))), "It changed an argument."
    assert first.shape == (6,)
    assert close(first, again), "One seed gave two results. Draw from rng, not from np.random."
    assert not close(first, other), "Two seeds gave one result. Do the resamples come from rng?"


QUESTIONS = [
    tested(solution.clean, public={mends_the_text: 1, drops_rows: 1, leaves_raw_unchanged: 1}),
    tested(
        "wheat",
        prompt=(
            "Make wheat a DataFrame: the cleaned table, without sample, and with farm replaced by "
            "the indicators farm_north, farm_south and farm_west, as 0 and 1 or as Booleans. Keep "
            "the other values, and the order of the rows. The row labels and the order of the "
            "columns do not matter."
        ),
        public={is_all_numbers: 1},
        hidden={has_the_mills_values: 1},
        helpers=[solution.clean],
    ),
    tested(
        solution.TunedModel,
        public={
            follows_the_interface: 1,
            refuses_misuse: 1,
            knows_its_error: 1,
            predicts_new_rows: 6,
        },
        seconds=65,
    ),
    tested(solution.plot_predictions, public={shows_the_predictions: 2}),
    tested(solution.bootstrap_weight, public={follows_the_bootstrap: 2, repeats_with_its_seed: 1}),
]
