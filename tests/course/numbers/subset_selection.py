import numpy as np
import pytest

from course.numbers.keys import check_wrong, keys_of
from course.prose import GIVEN
from reference.least_squares.solution import normal_equations, predict
from reference.subset_selection import solution as subsets
from reference.subset_selection.answers import QUESTIONS


def claims(lesson):
    ran = lesson.run()
    yield from by_hand(ran)
    yield from searches_on_credit(ran)
    yield from criteria_on_credit(ran)
    yield from wide_table(ran)
    check_keys(ran)


def by_hand(ran):
    X, y = ran.X_toy, ran.y_toy
    columns = [[0], [1], [2], [0, 1], [0, 2], [1, 2], [0, 1, 2]]
    yield "five rows and three columns", X.shape
    yield (
        "| RSS | 34.7 | 25.4 | 20.7 | 12.6 | 16.0 | 18.1 | 7.0 |",
        [subsets._rss(X[:, each], y) for each in columns],
    )
    yield "for $k = 2$ the order", GIVEN
    assert [subsets.best_subset(X, y, k) for k in (1, 2)] == [[2], [0, 1]]
    assert subsets.forward_selection(X, y, 2) == [2, 0]
    assert [subsets.backward_selection(X, y, k) for k in (2, 1)] == [[0, 1], [1]]

    yield "With 20 predictors there are about a million", GIVEN
    assert round(2**20, -6) == 1e6
    yield "with 40 there are about $10^{12}$", GIVEN, 2**40
    yield "For 20 predictors that is 210 fits", GIVEN, sum(range(21))

    y, y_hat = np.array([1.0, 2, 3, 6]), np.array([1.0, 3, 3, 5])
    yield r"$y = (1, 2, 3, 6)$ and $\hat y = (1, 3, 3, 5)$", y, y_hat
    yield "an RSS of 2 and a TSS of 14", np.sum((y - y_hat) ** 2), len(y) * y.var()
    yield "the adjusted $R^2$ is 0.786", subsets.adjusted_r_squared(y, y_hat, 1)
    criteria = subsets.information_criteria(y, y_hat, 1, 3)
    yield r"$\sigma^2 = 3$, they are $C_p = 2$, AIC 1.23 and BIC 0", GIVEN, criteria
    yield "a charge of 2 for each", subsets.information_criteria(y, y_hat, 2, 3)[1] - criteria[1]


def searches_on_credit(ran):
    n, p = ran.X_credit.shape
    yield "describe 400 simulated", n
    yield "We use eight predictors", p
    yield "Credit has 255", len(ran.credit_rss)
    for kept, rss in ran.credit_rss.items():
        assert rss == pytest.approx(subsets._rss(ran.X_credit[:, list(kept)], ran.balance))

    best, forward, backward = (
        np.array([ran.credit_rss[frozenset(kept)] for kept in path])
        for path in ran.credit_choices.values()
    )
    sizes = np.arange(1, p + 1)
    yield "steeply as far as three predictors", sizes[1:][best[1:] < 0.9 * best[:-1]].max()
    assert np.all(np.diff(best) < 0)
    yield "All three searches", len(ran.searches)
    (forward_misses,) = sizes[forward > best]
    assert list(sizes[backward > best]) == list(range(1, forward_misses))
    yield "Up to three predictors, forward", forward_misses - 1
    yield "At four it is the other way round", forward_misses
    yield "is 4.03 million, and the best is 3.92 million", forward[3] / 1e6, best[3] / 1e6
    yield "From five on, all three agree", forward_misses + 1, len(ran.searches)
    yield "3% above the best", np.max([forward / best, backward / best]) - 1
    assert ran.best_columns[1] == [2] and 2 not in ran.best_columns[4]  # Rating


def criteria_on_credit(ran):
    scores = ran.credit_scores
    yield "The four scores", scores.shape[1]
    yield "the 32 cars", len(ran.mpg)
    yield "For all three, lower", scores.shape[1] - 1
    yield "The plots start at three predictors", GIVEN
    assert scores.loc[2, "Cp"] > 2 * scores.loc[3, "Cp"]
    yield "BIC keeps four predictors", scores["BIC"].idxmin()
    yield "$C_p$ and AIC keep six", scores["Cp"].idxmin()
    assert scores["AIC"].idxmin() == scores["Cp"].idxmin()
    yield "keeps seven", scores["adjusted R²"].idxmax()
    level = scores.loc[4:, "Cp"]
    yield "from four predictors on, $C_p$ varies by only 1.4%", GIVEN, level.max() / level.min() - 1
    for name, value in ran.library_scores.items():
        assert scores.loc[4, name] == pytest.approx(value)


def wide_table(ran):
    groups = ran.training_rows, ran.validation_rows, ran.test_rows
    training, validation, test = (len(ran.balance[rows]) for rows in groups)
    p, scores = ran.X_wide.shape[1], ran.path_scores
    yield "With 400 rows and eight predictors", ran.X_credit.shape
    yield "add 52 columns of random numbers, which makes $p = 60$", ran.noise_columns.shape[1], p
    yield "only 40 customers", training
    yield "the next 60 customers. The last 300", validation, test
    assert list(ran.wide_names[ran.entry_order[:4]]) == ["Limit", "Income", "Student", "noise"]
    for size, predicted in ran.path_models.items():
        X = ran.X_wide[:, ran.entry_order[:size]]
        assert predicted == pytest.approx(refitted(X, ran.balance, ran.training_rows), abs=1e-3)

    errors, largest = scores["validation"], scores.index.max()
    yield "lowest with three predictors, at 110 dollars", errors.idxmin(), errors.min()
    yield "With 30 it is 202 dollars", largest, errors[largest]
    yield "training error is only 2.5", scores.loc[largest, "training"]
    assert scores["BIC"].idxmin() == largest

    _, full, chosen = (ran.balance_rmse(each, ran.test_rows) for each in ran.finalists.values())
    yield "all 100 customers used so far", training + validation
    yield "100 rows are enough for least squares on all 60 columns", training + validation, p
    yield "the three chosen predictors miss by 108 dollars", ran.chosen_size, chosen
    yield "all 60 by 161", p, full
    assert list(ran.selector.get_support(indices=True)) == sorted(ran.chosen_columns)
    assert ran.balance_rmse(ran.library_values, ran.test_rows) == pytest.approx(chosen)


def refitted(X, y, rows):
    return predict(X, *normal_equations(X[rows], y[rows]))


def check_keys(ran):
    X = ran.X_cars[:, subsets.best_subset(ran.X_cars, ran.mpg, 4)]
    adjusted = subsets.adjusted_r_squared(ran.mpg, refitted(X, ran.mpg, slice(None)), 4)

    X, y, last, others = ran.X_credit, ran.balance, slice(360, None), slice(360)
    models = {
        k: refitted(X[:, subsets.backward_selection(X[last], y[last], k)], y, last)
        for k in range(1, 9)
    }
    size = min(
        models, key=lambda k: subsets.information_criteria(y[last], models[k][last], k, 1)[2]
    )
    computed = {
        "answer_cars_adjusted_r_squared": adjusted,
        "answer_backward_test_error": ran.balance_rmse(models[size], others),
    }
    keys = keys_of(QUESTIONS)
    assert keys == pytest.approx(computed, rel=5e-5)

    best, forward = (
        refitted(ran.X_cars[:, search(ran.X_cars, ran.mpg, 4)], ran.mpg, slice(None))
        for search in (subsets.best_subset, subsets.forward_selection)
    )
    errors = {k: ran.balance_rmse(model, others) for k, model in models.items()}
    by_aic = min(
        models, key=lambda k: subsets.information_criteria(y[last], models[k][last], k, 1)[1]
    )
    check_wrong(
        QUESTIONS,
        answer_cars_adjusted_r_squared=[
            subsets.adjusted_r_squared(ran.mpg, fitted, p)
            for fitted, p in ((best, 0), (best, 5), (forward, 4))
        ],
        answer_backward_test_error=[
            errors[by_aic],
            ran.balance_rmse(models[size], last),
            min(errors.values()),
        ],
    )
