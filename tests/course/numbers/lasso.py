import numpy as np
import pytest
from sklearn.linear_model import lars_path

from course.numbers.keys import check_wrong, keys_of
from reference.lasso import solution as lasso
from reference.lasso.answers import QUESTIONS


def claims(lesson):
    ran = lesson.run()
    yield from by_hand(lesson)
    yield from cars(ran)
    yield from wide_data(ran)
    yield from groups(lesson, ran)
    check_keys(ran)


def by_hand(lesson):
    examples = [(z, 2, lasso.soft_threshold(z, 2)) for z in (5, -5, 1)]
    yield "$S(5, 2) = 3$, $S(-5, 2) = -3$ and $S(1, 2) = 0$", examples
    yield r"both, with $\lambda = 2$", lesson.setting(r"soft_threshold\(each, (\d+) / 2\)")
    X, y, w = np.array([[1.0, 1], [2, 0]]), np.array([4.0, 5]), np.array([7.0, 1])
    lam, column, left = 6, X[:, 0], y - X[:, 1] * w[1]
    rho, a = column @ left, column @ column
    yield "$(1, 2)$ and $(1, 0)$, with $y = (4, 5)$, $w = (7, 1)$", X.T, y, w
    yield r"and $\lambda = 6$", lam
    yield r"$(3, 5)$. So $\rho = 13$ and $a = 5$", left, rho, a
    update = lasso.coordinate_update(X, y, w, 0, lam)
    yield "$(13 - 3)/5 = 2$. Its old value, 7", rho, lam / 2, a, update, w[0]
    # An L2 penalty is the same as one more row, which holds its square root.
    net = lasso.coordinate_update(np.vstack([X, [np.sqrt(5), 0]]), np.append(y, 0), w, 0, lam)
    yield r"$\lambda_1 = 6$ and $\lambda_2 = 5$ give a new weight of 1", lam, 5, net
    X, y = np.array([[0.0], [1], [2]]), np.array([6.0, 2, 1])
    yield "$x = (0, 1, 2)$ and $y = (6, 2, 1)$", X, y
    yield r"\lambda_{\max} = 10$", lasso.lambda_max(X, y)


def entries(ran):
    """The cars' predictors in order of entry, each with the penalty at which it enters."""
    alphas, _, weights = lars_path(ran.Z_cars, ran.mpg_centred, method="lasso")
    knots = (weights != 0).argmax(axis=1) - 1
    return {
        ran.scaled_cars.columns[j]: 2 * len(ran.mpg) * alphas[knots[j]] for j in knots.argsort()
    }


def cars(ran):
    yield "32 cars, in miles per gallon, with ten", ran.Z_cars.shape
    yield "400 card holders", len(ran.Z_credit)
    yield "eleven columns", ran.Z_credit.shape[1]
    yield r"$\rho = 78.2$", ran.Z_cars[:, ran.qsec_index] @ ran.mpg_centred
    yield r"\lambda = 30$, four of the ten", 30, len(ran.dropped[30]), ran.Z_cars.shape[1]
    yield r"\lambda_{\max} = 324.2$", ran.car_limit
    correlations = ran.scaled_cars.apply(lambda column: np.corrcoef(column, ran.mpg)[0, 1])
    yield "is $-0.85$, against $-0.87$", correlations["disp"], correlations["wt"]
    first, *_, last = entered = entries(ran)
    assert (first, last) == ("wt", "disp")
    yield r"near $\lambda = 2$", entered[last]
    yield r"$\sigma = 5.5$", np.sqrt(ran.noise_variance)
    assert ran.peaks[0.3] == 0 < ran.peaks[1.0]


def wide_data(ran):
    real, kept = set(np.flatnonzero(ran.true_weights)), set(np.flatnonzero(ran.final_fit[0]))
    yield "60 independent predictors", ran.X_wide.shape[1]
    yield "only four have", len(real)
    sizes = [len(rows) for rows in (ran.training, ran.validation, ran.testing)]
    yield "30 for training, 15 for validation, and 215", sizes
    yield "choice of 11", min(ran.wide_errors, key=ran.wide_errors.get)
    yield "of 11 has a test error of 1.33", ran.chosen_penalty, ran.final_error
    yield "the mean has 23.1", ran.mean_error
    yield "all four true predictors, and 13 false", len(kept & real), len(kept - real)
    assert ran.weight_gap < 1e-6
    sparse, dense = ran.contest[["lasso", "ridge"]].to_numpy()
    yield "the lasso has a test error of 1.3 and ridge has 10.7", sparse
    yield "the lasso has 15.0 and ridge has 9.5", dense
    assert sparse.argmin() == 0 and dense.argmin() == 1


def groups(lesson, ran):
    sensors = ran.sensors.shape[1]
    yield "Three sensors", sensors
    yield "three sensors", sensors
    yield "three more columns", ran.X_study.shape[1] - sensors
    yield "eight times", len(ran.sensor_studies)
    yield "correlation of 0.997", ran.scaled_credit["Limit"].corr(ran.scaled_credit["Rating"])
    yield "of 25 card holders", len(ran.studied)
    yield "other 375", len(ran.others)

    def error(fit):
        return ran.error_of(fit, ran.Z_credit[ran.others], ran.balance[ran.others])

    Z, y = ran.Z_credit[ran.studied], ran.balance[ran.studied]
    _, _, corners = lars_path(Z - Z.mean(axis=0), y - y.mean(), method="lasso")
    path = np.linspace(corners.T[:-1], corners.T[1:]).reshape(
        -1, Z.shape[1]
    )  # it is linear between
    errors = [error((w, y.mean() - Z.mean(axis=0) @ w)) for w in path]
    of_lasso, of_net = (error(fit) for fit in ran.credit_fits.values())
    yield r"\lambda_1 = 300$", lesson.setting(r"balance\[studied\], (\d+)\.0")
    yield "about 12,800, only 3% above", of_lasso, of_lasso / min(errors) - 1
    yield "least squares has about 13,800", errors[-1]
    yield r"\lambda_2 = 0.3$", lesson.setting(r"300\.0, ([\d.]+)\)")
    yield "has about 12,300", of_net
    limit = ran.scaled_credit.columns.get_loc("Limit")
    assert ran.credit_fits["lasso"][0][limit] == 0 < ran.credit_fits["elastic net"][0][limit]


def check_keys(ran):
    Z, y = ran.Z_credit, ran.balance

    def error(lam, fitted, end):
        fit = lasso.lasso_coordinate_descent(Z[:fitted], y[:fitted], lam)
        return ran.error_of(fit, Z[fitted:end], y[fitted:end])

    best = min((30, 300, 3000, 30_000), key=lambda lam: error(lam, 30, 60))
    computed = {
        "answer_credit_survivors": np.count_nonzero(lasso.lasso_coordinate_descent(Z, y, 2e4)[0]),
        "answer_lasso_test_error": error(best, 60, 400),
    }
    keys = keys_of(QUESTIONS)
    assert keys.pop("answer_third_to_enter") == list(entries(ran))[2]
    assert keys == pytest.approx(computed, abs=0.05)
    check_wrong(
        QUESTIONS,
        answer_third_to_enter=[list(entries(ran))[place] for place in (1, 3)],
        answer_credit_survivors=[np.count_nonzero(lasso.lasso_coordinate_descent(Z, y, 1e4)[0])],
        answer_lasso_test_error=[
            error(best, 30, 60),
            ran.error_of(lasso.lasso_coordinate_descent(Z[:30], y[:30], best), Z[60:], y[60:]),
            error(30, 60, 400),
        ],
    )
