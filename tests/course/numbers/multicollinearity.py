import numpy as np

from course.numbers.keys import check_wrong
from course.prose import GIVEN
from reference.least_squares.solution import normal_equations, predict, standardize
from reference.multicollinearity.answers import QUESTIONS
from reference.multicollinearity.solution import condition_number, correlation_matrix, vif


def claims(lesson):
    ran = lesson.run()
    yield from copies(lesson, ran)
    yield from by_hand()
    yield from blood_pressure(ran)
    yield from the_average(ran)
    yield from dropping_columns(ran)
    answers(ran)


def copies(lesson, ran):
    cars = ran.cars
    yield (
        "32 cars, with four extra columns",
        lesson.table("mtcars_collinear.csv", index_col=0).shape,
    )
    yield "exactly 10 times", (cars.disp1 / cars.disp).mean()
    yield "(w - 10c)", (cars.disp1 / cars.disp).mean()
    yield "standard deviation 1 |", (cars.disp2 - cars.disp).std()
    for words in ("raised by 1%", "one cell, by 1%"):
        yield words, (cars.disp31 / cars.disp3 - 1).sum()
    assert ran.gram_rank == len(ran.base_columns)

    yield "10 times as close", (cars.disp2 - cars.disp).std() / (cars.disp3 - cars.disp).std()
    yield "about 100 times as large", ran.inverse_entries["disp3"] / ran.inverse_entries["disp2"]
    fits = lesson.table("near_copy_fits.csv", index_col="added")[["disp", "copy"]]
    yield "weight 4.33 and its copy has $-4.33$", fits.loc["disp3"]
    yield "about four miles", fits.loc["disp3", "disp"]
    assert np.allclose(fits.loc["disp31"] / fits.loc["disp3"], 0.5, atol=0.05)

    tables = [cars[["disp", "hp", "wt", *added]].to_numpy() for added in ([], ["disp2"], ["disp3"])]
    yield "The cars' three predictors", tables[0].shape[1]
    conditions = [condition_number(table) for table in tables]
    yield "5.5$. With `disp2` it is 359, and with `disp3` it is 3594", conditions


def by_hand():
    X = np.array([[1.0, 1], [2, 3], [3, 2]])
    Z, R = standardize(X)[0], correlation_matrix(X)
    yield "$(1, 2, 3)$ and $(1, 3, 2)$", X.T
    yield "$(-1, 0, 1)$ and $(-1, 1, 0)$, so their correlation is 0.5", Z.T, R[0, 1]
    yield "A VIF of 9 makes the standard error 3 times", GIVEN, np.sqrt(9)
    yield "0.25) = 1.33$ for both", R[0, 1] ** 2, vif(X)[0]
    yield r"values 1.73 and 1, so $\kappa = 1.73$", np.linalg.svdvals(Z), condition_number(X)
    (small, large), vectors = np.linalg.eigh(R)
    share = vectors[0, 0] ** 2
    assert np.allclose(vectors**2, share)
    yield "eigenvalues 1.5 and 0.5, and every $v_{jl}^2$ is 0.5", large, small, share
    yield "$0.5/1.5 + 0.5/0.5 = 1.33$", share, large, share, small, share / large + share / small

    system = np.array([[1, 1], [1, 1.001]])
    yield r"w_2 = 2, \qquad w_1 + 1.001\,w_2 = 2.001", GIVEN, system[1, 1], GIVEN
    yield "$w = (1, 1)$", np.linalg.solve(system, [2, 2.001])
    yield "2.002, and the solution jumps to $(0, 2)$", GIVEN, np.linalg.solve(system, [2, 2.002])
    yield "about 4000", np.linalg.cond(system)
    yield r"$\kappa = 100$, a change of 1%", GIVEN, 1 / 100
    yield "up to 0.99", GIVEN


def blood_pressure(ran):
    X, y, R = ran.X_patients, ran.patients.BP.to_numpy(), ran.patients.corr()
    yield "20 people", len(X)
    yield "all six predictors", X.shape[1]
    yield "0.95 with `Weight` and 0.87 with `BSA`", R.BP.Weight, R.BP.BSA
    yield "have 0.88 with each other", R.Weight.BSA

    fits = ran.pressure_fits.set_index(["model", "predictor"])
    alone, paired = fits.loc["BSA alone", "BSA"], fits.loc["Weight and BSA", "BSA"]
    yield "four saved fits", ran.pressure_fits.model.nunique()
    yield "34.4, which is 7.3 standard errors", alone.weight, alone.weight / alone.standard_error
    yield "it has 5.8, and its interval includes zero", paired.weight
    assert paired.weight < 2 * paired.standard_error
    yield "from 0.093 to 0.193", fits.standard_error[:, "Weight"].iloc[:2]
    yield "$R^2 = 0.996$", fits.r_squared["all six", "Age"]

    yield "has 8.4 and `BSA` has 5.3", vif(X)[1:3]
    yield "at 4.4, since", vif(X)[4]
    yield "is only 0.66", R.Pulse.drop(["BP", "Pulse"]).max()
    yield "5 or 10 as a warning level", GIVEN, GIVEN

    yield "Here are three for the same people", GIVEN
    yield "has 4017", np.linalg.cond(ran.raw_design)
    yield "have 6.80", condition_number(X)
    yield "has 46.2", np.linalg.cond(correlation_matrix(X))
    yield "is over 1000", GIVEN
    assert "condition number" not in ran.library_fit.summary().extra_txt
    raw_fit = ran.sm.OLS(y, ran.raw_design).fit()
    assert "strong multicollinearity or other numerical problems" in raw_fit.summary().extra_txt
    assert np.allclose(*ran.beside_library.values())

    residuals = y - predict(X, *normal_equations(X, y))
    yield "as 0.1658", residuals @ residuals / (len(X) - X.shape[1] - 1)
    yield "as 0.1658", ran.pressure_noise
    yield "500 studies", len(ran.simulated_weights)
    assert np.allclose(ran.simulated_weights.var(), ran.predicted_variances, rtol=0.2)
    assert ran.simulated_weights.corr().Weight.BSA < 0
    assert np.allclose(*ran.two_routes.values())


def the_average(ran):
    parts = ran.three_columns.shape[1]
    yield "three independent columns", parts
    yield r"\sqrt{3} = 0.58$", parts, parts**-0.5
    yield "has rank 3", np.linalg.matrix_rank(ran.X_average)
    assert vif(ran.X_blurred).min() > 30


def dropping_columns(ran):
    n, p = ran.X_cars.shape
    errors = ran.held_out_mse
    yield "seven more predictors", p - 3
    yield "ten predictors", p
    yield "the other 31", n - 1
    yield "keeps eight predictors", GIVEN
    yield "Try 10, then 5", ran.vif_limit, GIVEN
    yield "A limit of 10 drops `disp` and `cyl`", ran.vif_limit
    assert set(ran.car_predictors) - set(ran.kept_columns) == {"disp", "cyl"}
    yield "from 12.2 to 9.7", errors.keep_10, errors.keep_8

    kept = ran.car_predictors[ran.kept_columns]
    while (factors := vif(kept.to_numpy())).max() >= 5:
        kept = kept.drop(columns=kept.columns[factors.argmax()])
    assert set(ran.kept_columns) - set(kept) == {"wt", "hp"}
    yield "A limit of 5", GIVEN
    yield "back to 10.8", errors[f"keep_{kept.shape[1]}"]

    X, y = ran.mtcars[["wt", "hp"]].to_numpy(), ran.mtcars.mpg.to_numpy()
    fits = [normal_equations(np.delete(X, i, axis=0), np.delete(y, i)) for i in range(n)]
    pair_error = np.mean([(y[i] - predict(X[i], *fit)) ** 2 for i, fit in enumerate(fits)])
    yield "scores 7.7", pair_error
    assert pair_error < errors.min()
    yield "three families", GIVEN


def answers(ran):
    computed = {
        "answer_largest_vif": vif(ran.X_cars).max(),
        "answer_condition_without_bsa": condition_number(np.delete(ran.X_patients, 2, axis=1)),
    }
    keys = {each.name: each.answer for each in QUESTIONS if each.name in computed}
    assert keys == {name: round(value, 4) for name, value in computed.items()}
    five = np.delete(ran.X_patients, 2, axis=1)
    check_wrong(
        QUESTIONS,
        answer_largest_vif=[vif(ran.X_patients).max(), np.sqrt(vif(ran.X_cars).max())],
        answer_condition_without_bsa=[
            condition_number(ran.X_patients),
            condition_number(five) ** 2,
            np.linalg.cond(five),
        ],
    )

    rng = np.random.default_rng(0)  # the table in the model answer to why_pairs_are_not_enough
    parts = rng.normal(size=(5000, 16))
    table = np.column_stack([parts, parts.mean(axis=1) + rng.normal(0, 0.01, 5000)])
    assert 0.26 < abs(correlation_matrix(table) - np.eye(17)).max() < 0.29
    assert round(vif(table)[-1], -2) == 600
