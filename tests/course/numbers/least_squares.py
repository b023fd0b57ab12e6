import numpy as np
from scipy import stats

from course.numbers.keys import check_wrong
from course.prose import GIVEN
from reference.least_squares.answers import QUESTIONS
from reference.least_squares.solution import (
    normal_equations,
    predict,
    r_squared,
    standard_errors,
    standardize,
)
from support import exam_of


def claims(lesson):
    ran = lesson.run()
    yield "five short functions", len(exam_of(lesson.name).functions)
    yield from by_hand()
    yield from the_fit(ran)
    yield from held_out(lesson, ran)
    yield from inference(lesson, ran)
    yield from longley(ran)
    short_answers(ran)


def rss(X, y):
    return np.sum((y - predict(X, *normal_equations(X, y))) ** 2)


def by_hand():
    prediction = predict(np.array([[3, 4]]), np.array([2, -1]), 10)
    yield "$w = (2, -1)$ and $b = 10$, the row $(3, 4)$", [GIVEN] * 5
    yield "$10 + 6 - 4 = 12$", 10, 2 * 3, 1 * 4, prediction

    x, y = np.array([[0.0], [1], [2]]), np.array([1.0, 2, 6])
    A = np.column_stack([np.ones(3), x])
    w, b = normal_equations(x, y)
    fitted = predict(x, w, b)
    yield "$x = (0, 1, 2)$ and $y = (1, 2, 6)$", x, y
    yield r"1 & 0 \\ 1 & 1 \\ 1 & 2", A
    yield r"3 & 3 \\ 3 & 5", A.T @ A
    yield r"9 \\ 14", A.T @ y
    yield r"b = 0.5 \text{ and } w = 2.5", b, w
    yield "in three dimensions", len(y)
    yield "residuals, $(0.5, -1, 0.5)$", y - fitted
    yield "are $(0.5, 3, 5.5)$, so the RSS is 1.5", fitted, rss(x, y)
    yield "TSS is 14, and $R^2 = 0.893$", 3 * y.var(), r_squared(y, fitted)

    Z, mean, sd = standardize(np.array([[1.0], [3], [5]]))
    yield "$(1, 3, 5)$ has mean 3 and standard deviation 2", [1, 3, 5], mean, sd
    yield "becomes $(-1, 0, 1)$", Z


def the_fit(ran):
    X, y = ran.X_cars, ran.mpg
    yield "32 cars", len(y)
    yield "three other measurements", X.shape[1]
    yield "1000 lb", GIVEN

    wt = X[:, 2:]
    w, b = normal_equations(wt, y)
    yield "RSS below 300", GIVEN
    assert rss(wt, y) < np.sum((y - 37 + 5.3 * wt[:, 0]) ** 2) < 300  # the sliders can get there
    yield "$b = 37.3$ and $w = -5.34$, and its RSS is 278", b, w, rss(wt, y)
    yield "about 5 fewer miles", -w
    yield "had the weight $-5.34$", w

    w, b = normal_equations(X, y)
    yield r"37.1 - 0.0009\,\mathrm{disp} - 0.031\,\mathrm{hp} - 3.8", b, -w
    yield "3.8 fewer miles", -w[2]
    yield "means $10^{-12}$", 1e-12
    assert np.allclose(ran.car_residuals @ np.column_stack([np.ones(len(X)), X]), 0, atol=1e-6)
    yield "over 100 times", GIVEN
    assert w[2] / w[1] > 100
    yield "`wt` has $-3.72$ and `hp` has $-2.14$", ran.scaled_weights[[2, 1]]
    yield "The fit scores 0.8268. If we add 10", r_squared(y, ran.fitted_mpg), GIVEN
    assert r_squared(y, ran.fitted_mpg + 10) < 0


def held_out(lesson, ran):
    def mse(*columns):
        fit = normal_equations(ran.train_cars[list(columns)].to_numpy(), ran.mpg_train)
        return np.mean((ran.mpg_test - predict(ran.test_cars[list(columns)].to_numpy(), *fit)) ** 2)

    yield "22 to train on and 10 to test on", len(ran.mpg_train), len(ran.mpg_test)
    yield "MSE is 8.65. Adding `hp` lowers it to 6.13", mse("wt"), mse("wt", "hp")
    assert mse("wt", "hp", "disp") >= mse("wt", "hp")
    yield "experiment 30 times", len(ran.noise_tables)
    assert (np.diff(ran.train_scores) >= 0).all()
    assert (np.diff(ran.test_scores.mean(axis=0)) < 0).all()
    yield "under 3000 lb", 1000 * lesson.setting(r"to_numpy\(\) < (\d+)")


def inference(lesson, ran):
    X, y = ran.X_cars, ran.mpg
    n, p = X.shape
    freedom = n - p - 1
    noise_variance = rss(X, y) / freedom
    multiplier = stats.t.ppf(0.975, freedom)
    for level in ("A 95%", "in 95% of", "95% confidence", "the 95% interval"):
        yield level, GIVEN
    yield "our 28 degrees of freedom it is 2.05", freedom, multiplier
    assert lesson.setting(r"([\d.]+) \* np\.(?:array|ravel)") == round(multiplier, 2)
    yield "deviation of 2.64", np.sqrt(noise_variance)
    yield "2.64, and fit again, 1000 times", lesson.setting(r"scale=([\d.]+)"), len(ran.studies)

    estimates = np.append(*normal_equations(X, y)[::-1])
    errors = np.append(*standard_errors(X, y)[::-1])
    yield "standard error of 1.07", errors[3]
    assert abs(np.std(ran.wt_weights) / errors[3] - 1) < 0.05
    captures = abs(ran.wt_weights - estimates[3]) <= multiplier * np.array(ran.wt_errors)
    yield "about 95% of all the studies", captures.mean()

    t = estimates / errors
    p_values = 2 * stats.t.sf(abs(t), freedom)
    margins = multiplier * errors
    rows = np.column_stack(
        [estimates, errors, t, p_values, estimates - margins, estimates + margins]
    )
    yield "37.11 | 2.11 | 17.58 | below 0.001 | 32.78 to 41.43", rows[0, :3], GIVEN, rows[0, 4:]
    assert p_values[0] < 0.001
    yield "−0.0009 | 0.0103 | −0.09 | 0.929 | −0.022 to 0.020", rows[1]
    yield "−0.0312 | 0.0114 | −2.72 | 0.011 | −0.055 to −0.008", rows[2]
    yield "−3.80 | 1.07 | −3.56 | 0.001 | −5.98 to −1.62", rows[3]
    yield "only 1.1% of studies", p_values[2]
    yield "below 0.05", GIVEN

    tss = n * y.var()
    F = (tss - rss(X, y)) / p / noise_variance
    yield "is 0.808, a little under", 1 - noise_variance / y.var(ddof=1)
    yield "the plain 0.827", 1 - rss(X, y) / tss
    yield "44.6, with a p-value of about $10^{-10}$", F, stats.f.sf(F, p, freedom)


def longley(ran):
    yield "about 16 significant digits", -np.log10(np.finfo(float).eps)
    yield "16 years", len(ran.employment)
    yield "five recipes", len(ran.longley_answers)
    yield "that eight digits", -np.log10(1e-08)

    wrong = {name: abs(b / ran.certified - 1).max() for name, b in ran.longley_answers.items()}
    unmet = {
        name: abs(ran.longley_gram @ b / ran.longley_right_side - 1).max()
        for name, b in ran.longley_answers.items()
    }
    on_gram = [wrong["solve on AᵀA"], wrong["inv of AᵀA"]]
    assert max(wrong["lstsq on A"], wrong["pinv of A"]) < min(on_gram)
    assert all(1e-10 < each < 1e-6 for each in on_gram)
    assert 1000 * unmet["solve on AᵀA"] < unmet["inv of AᵀA"]
    assert wrong["pinv of AᵀA"] > 0.5


def short_answers(ran):
    light_fit = normal_equations(ran.X_light, ran.mpg_light)
    disp = ran.X_cars[:, :1]
    computed = {
        "answer_heavy_r_squared": r_squared(ran.mpg_heavy, predict(ran.X_heavy, *light_fit)),
        "answer_disp_alone_t": normal_equations(disp, ran.mpg)[0][0]
        / standard_errors(disp, ran.mpg)[0][0],
    }
    keys = {each.name: each.answer for each in QUESTIONS if each.name in computed}
    assert keys == {name: round(value, 4) for name, value in computed.items()}

    heavy_fit = normal_equations(ran.X_heavy, ran.mpg_heavy)
    check_wrong(
        QUESTIONS,
        answer_heavy_r_squared=[
            r_squared(ran.mpg_light, predict(ran.X_light, *light_fit)),
            r_squared(ran.mpg_heavy, predict(ran.X_heavy, *heavy_fit)),
            r_squared(predict(ran.X_heavy, *light_fit), ran.mpg_heavy),
        ],
        answer_disp_alone_t=[
            normal_equations(ran.X_cars, ran.mpg)[0][0]
            / standard_errors(ran.X_cars, ran.mpg)[0][0],
            normal_equations(disp, ran.mpg)[1] / standard_errors(disp, ran.mpg)[1],
        ],
    )
