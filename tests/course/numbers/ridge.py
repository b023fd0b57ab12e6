import numpy as np
import pytest

from course.numbers.keys import check_wrong, keys_of
from reference.ridge import solution as ridge
from reference.ridge.answers import QUESTIONS


def claims(lesson):
    ran = lesson.run()
    yield from overfitting(lesson, ran)
    yield from by_hand()
    yield from real_predictors(ran)
    yield from tuning(ran)
    yield from descent(lesson, ran)
    check_keys(ran)


def overfitting(lesson, ran):
    # The sample's noise is drawn as its script draws it, which recovers the scale.
    noise = ran.y_sample - np.sin(np.pi * ran.X_sample[:, 0])
    sd = np.mean(noise / np.random.default_rng(2).normal(size=len(noise)))

    def fitted(degree, lam):
        fit = ridge.ridge_closed_form(ran.X_sample[:, :degree], ran.y_sample, lam)
        error = ran.error_of(fit, ran.X_grid[:, :degree], ran.grid["truth"].to_numpy())
        return np.abs(fit[0]).max(), error + sd**2

    (wild_weight, wild_error), (_, cubic_error) = fitted(9, 0), fitted(3, 0)
    start = lesson.setting(r"curve_fits, start=([\d.]+)")
    yield "Ten points lie", len(ran.sample)
    yield "standard deviation 0.3", sd
    yield "test error of 0.09", sd**2
    yield "degree-9 polynomial", ran.X_sample.shape[1]
    yield "test error is 0.85, against 0.12", wild_error, cubic_error
    yield "as large as 279", wild_weight
    yield (
        r"\lambda = 0.01$ the largest weight is 3.1 and the test error is 0.11",
        start,
        fitted(9, start),
    )


def by_hand():
    X, y, lam = np.array([[0.0], [1], [2]]), np.array([1.0, 2, 6]), 3
    x_c, y_c = X[:, 0] - X.mean(), y - y.mean()
    (w, b), (free, _) = ridge.ridge_closed_form(X, y, lam), ridge.ridge_closed_form(X, y, 0)
    yield r"$x = (0, 1, 2)$, $y = (1, 2, 6)$ and $\lambda = 3$", X, y, lam
    yield "$(-1, 0, 1)$ and $(-2, -1, 3)$", x_c, y_c
    yield r"$(2 + 3)\,w = 5$, which gives $w = 1$ and $b = 2$", x_c @ x_c, lam, x_c @ y_c, w, b
    yield "has $w = 2.5$", free
    factor = ridge.shrinkage_factors(X, lam)
    yield "$d = 2$, so the factor is 0.4, and the weight 2.5 becomes 1", x_c @ x_c, factor, free, w
    e = X @ w + b - y
    yield "$w = 1$ and $b = 2$ predict $(2, 3, 4)$", w, b, X @ w + b
    yield r"$(1, 1, -2)$, so with $\lambda = 3$", e, lam
    yield "$(6 + 3)/6 = 1.5$", e @ e, lam * w @ w, 2 * len(y), ridge.ridge_cost(X, y, w, b, lam)
    yield r"$(-1, -2, -6)$, so $X^\top e = -14$ and $\bar e = -3$", -y, X.T @ -y, -y.mean()
    step = ridge.ridge_gradient_step(X, y, np.zeros(1), 0, 0.3, lam)
    yield r"$\alpha = 0.3$ arrives at $w = 1.4$ and $b = 0.9$", 0.3, *step


def real_predictors(ran):
    yield "32 cars, in miles per gallon, and there are ten", ran.Z_cars.shape
    yield "400 card holders", len(ran.Z_credit)
    yield "eleven columns", ran.Z_credit.shape[1]
    twins = [ran.scaled_credit.columns.get_loc(name) for name in ("Limit", "Rating")]
    free, shared = (ridge.ridge_closed_form(ran.Z_credit, ran.balance, lam)[0] for lam in (0, 100))
    yield "correlation of 0.997", np.corrcoef(ran.Z_twins.T)[0, 1]
    yield "gives them 440.7 and 175.8", free[twins]
    yield r"\lambda = 100$ they have 211.5 and 209.7", 100, shared[twins]
    yield "$-3.88$ with the mass in pounds", ran.mass_weights["pounds"]
    yield "$-1.15$ with it in tons", ran.mass_weights["short tons"]
    d, factors = ran.car_eigenvalues, ran.car_factors[10]
    yield "ten axes", len(d)
    yield r"\lambda = 10$ the widest, with $d = 178.6$, keeps 95%", 10, d[0], factors[0]
    yield "$d = 0.74$, keeps 7%", d[-1], factors[-1]


def tuning(ran):
    yield "fit 20 cars", len(ran.seen)
    yield "other 12, and average over 100", len(ran.unseen), len(ran.split_errors)
    held_out = ran.split_errors.mean(axis=0)[:, 1]
    yield "down to 8.3, from 26.0", held_out.min(), held_out[0]
    yield "60 samples and 401 predictors", ran.spectra.shape
    sizes = [len(rows) for rows in (ran.training, ran.validation, ran.testing)]
    yield "30 rows for training, 15 for validation and 15", sizes
    yield "choice of 0.003", min(ran.octane_errors, key=ran.octane_errors.get)
    yield "of 0.003 has a test error of 0.026", ran.chosen_penalty, ran.final_error
    yield "the mean has 2.07", ran.mean_error
    yield "about 0.16 of", np.sqrt(ran.final_error)
    assert ran.weight_gap < 1e-6


def descent(lesson, ran):
    step_size = lesson.setting(r"np.ones\(1\), 5.0, ([\d.]+), 1.0")
    yield r"With $\alpha = 0.01$", step_size
    yield "$m = 50$, the factor is 0.9998", len(ran.perfect_inputs), ran.decayed[0]
    yield "$b = 5$ fit", ran.decayed[1]
    limits = [largest_step(Z, 10) for Z in (ran.Z_pair, ran.Z_cars)]
    yield r"\lambda = 10$, that limit is 0.93 for the pair above, and 0.339", 10, limits
    yield "all ten predictors", ran.Z_cars.shape[1]
    slow, steady, fast, wild = ran.excess_costs
    yield "At 0.01 the descent crawls. At 0.1 it", slow, steady
    yield "at 0.3 it is faster still. At 0.35", fast, wild
    ends = [curve[-1] for curve in ran.excess_costs.values()]
    assert ends[2] < ends[1] < ends[0] < ends[3]
    assert ran.excess_costs[wild].min() < ran.excess_costs[wild][0] < ends[3]
    yield r"$\sigma = 3$ and $\tau = 1$", ran.noise_sd, ran.prior_sd
    yield "weight, $-5.23$", ridge.ridge_closed_form(ran.Z_mass, ran.mpg, 0)[0]
    lam = (ran.noise_sd / ran.prior_sd) ** 2
    yield r"$-4.05$, just where ridge with $\lambda = 9$", ran.map_weight, lam
    assert abs(ran.candidates[np.argmax(ran.prior * ran.likelihood)] - ran.map_weight[0]) < 0.02


def largest_step(Z, lam):
    return 2 * len(Z) / (np.linalg.eigvalsh(Z.T @ Z).max() + lam)


def check_keys(ran):
    Z, y = ran.Z_credit, ran.balance

    def error(lam, fitted, end):
        fit = ridge.ridge_closed_form(Z[:fitted], y[:fitted], lam)
        return ran.error_of(fit, Z[fitted:end], y[fitted:end])

    best = min((0.001, 0.01, 0.1, 1, 10, 100), key=lambda lam: error(lam, 20, 40))
    computed = {
        "answer_effective_freedom": ridge.shrinkage_factors(ran.Z_cars, 10).sum(),
        "answer_ridge_test_error": error(best, 40, 400),
        "answer_largest_stable_step": largest_step(ran.Z_cars, 100),
    }
    keys = keys_of(QUESTIONS)
    assert keys == pytest.approx(computed, rel=5e-5)
    check_wrong(
        QUESTIONS,
        answer_effective_freedom=[
            ridge.shrinkage_factors(ran.Z_cars, 1).sum(),
            computed["answer_effective_freedom"] + 1,
        ],
        answer_ridge_test_error=[
            error(best, 20, 40),
            ran.error_of(ridge.ridge_closed_form(Z[:20], y[:20], best), Z[40:], y[40:]),
            min(error(lam, 40, 400) for lam in (0.001, 0.01, 0.1, 1, 10, 100)),
        ],
        answer_largest_stable_step=[
            largest_step(ran.Z_cars, 10),
            largest_step(ran.Z_cars, 0),
            largest_step(ran.Z_cars, 100) / len(ran.Z_cars),
        ],
    )
