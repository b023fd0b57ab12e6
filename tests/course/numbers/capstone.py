import numpy as np

from course.prose import GIVEN
from reference.capstone.saved_results import NOISE, TRAINING_ROWS


def claims(lesson):
    ran = lesson.run()
    yield from _table(ran)
    yield from _score(ran)

    errors = ran.baseline_errors
    yield "with an error of 0.02", errors["least squares, training"]
    crossed = [errors[f"{name}, cross-validated"] for name in ("least squares", "the mean")]
    yield "puts it at 1.07, and the mean at 1.05", crossed
    five = lesson.table("five_methods.csv")["test error"]
    yield "five of the course's methods", len(five)
    yield "The five methods lie between 0.07 and 0.10", len(five), five.min(), five.max()
    yield "least squares is at 0.26", ran.test_errors["least squares"]
    yield "variance of 0.09", NOISE**2
    assert five.min() < NOISE**2
    # The model answer's figures.
    assert [round(ran.test_errors[name] ** 0.5, 1) for name in ("your model", "the mean")] == [
        0.3,
        1,
    ]

    yield (
        r"\approx 0.36",
        (1 - 1 / TRAINING_ROWS) ** TRAINING_ROWS,
    )
    yield "the four equally likely", 2**2
    yield "The 95% **percentile interval** is the range that holds the middle 95%", GIVEN, GIVEN
    yield "in three models", len(ran.resampled)
    alone, loose, tight = (np.percentile(each, [2.5, 97.5]) for each in ran.resampled.values())
    assert alone[0] > 0 and loose[0] < 0 < loose[1] and tight[0] < 0 < tight[1]
    assert np.ptp(tight) < np.ptp(loose) / 2


def _table(ran):
    raw, bands = ran.raw, ran.wheat.filter(like="nm")
    yield "The 42 columns", bands.shape[1]
    yield "131 rows but only 126 samples", len(raw), raw["sample"].nunique()
    farms = ran.clean(raw)["farm"].nunique()
    yield "The four farms are spelled in 15 ways", farms, raw["farm"].nunique()
    yield "all four farms", farms
    lowest = raw["protein"].min()
    yield "the six points at $-999$", (raw["protein"] == lowest).sum(), lowest
    yield "from 11.7 down to $-34.6$", ran.wheat["protein"].mean(), raw["protein"].mean()
    yield "the first 60 and put the other 60", len(ran.y_train), len(ran.y_test)
    assert len(ran.y_train) == TRAINING_ROWS
    yield "46 predictors for 60 rows", ran.X_train.shape[::-1]
    yield "typically 0.96", np.median(np.diag(bands[:TRAINING_ROWS].corr(), 1))


def _score(ran):
    from suites import capstone as suite  # it needs the solution, which the lesson has imported

    rng = np.random.default_rng(0)
    studies = [suite.study(rng, 60) for _ in range(120)]
    X, _, X_new, _ = studies[0]
    yield "six new simulated studies", GIVEN
    yield "Each has 60 rows and 46 columns", X.shape
    yield "predicts 300 more rows", len(X_new)
    yield "Below 2 | All | | Below 3 | Two thirds | | Below 8", sorted(suite.TIERS)
    yield "the six methods, standardized and tuned, gets below 2", GIVEN, min(suite.TIERS)
    errors = [
        [np.mean((y1 - model.fit(X, y).predict(X1)) ** 2) for X, y, X1, y1 in studies]
        for model in (ran.LinearRegression(), ran.DummyRegressor())
    ]
    scores = np.sort(np.reshape(errors, (2, -1, 6)))[..., :-1].mean(axis=(1, 2))
    yield "scores about 4, and the mean about 12", scores / suite.NOISE**2
    yield "from 0.01 to 1,000 for ridge, and from 0.3 to 30", [GIVEN] * 4
    yield "up to ten components", GIVEN
    yield "after 20 sweeps", GIVEN
