import numpy as np
import pandas as pd

from course.numbers.keys import check_wrong
from course.numbers.pcr import simulated_formula
from course.prose import GIVEN
from reference.pcr.saved_results import SIMULATED_SAMPLES
from reference.pcr.solution import pca, pcr
from reference.pls.answers import QUESTIONS
from reference.pls.saved_results import shortest_least_squares
from reference.pls.solution import deflate, pls, pls_direction


def claims(lesson):
    ran = lesson.run()
    yield from _cars(lesson, ran)
    yield from _gasoline(lesson, ran)
    _check_questions(ran)


def _cars(lesson, ran):
    yield "the 32 cars", len(ran.cars)
    yield "all ten columns", ran.cars.shape[1]
    X, y = np.array([[1, 0], [0, 2], [-1, -2]]), np.array([2, 1, -3])
    yield r"1 & 0 \\ 0 & 2 \\ -1 & -2", X
    yield "$y = (2, 1, -3)$", y
    yield r"(5, 8)/\sqrt{89}", pls_direction(X, y) * 89**0.5, np.sum((X.T @ y) ** 2)
    yield "column $(3, 1)$ by $z = (1, 1)$", [GIVEN] * 4
    yield "get $(1, -1)$", deflate(np.array([[3], [1]]), np.ones(2))

    pair = ran.pair.to_numpy()
    directions = pca(pair, 1)[0][:, 0], pls_direction(pair, ran.mpg_centred)
    assert abs(np.dot(*directions)) < 0.1
    r = [abs(np.corrcoef(pair @ each, ran.mpg)[0, 1]) for each in directions]
    yield "only 0.04, in size, with `mpg`. The PLS scores reach 0.72", r
    assert set(ran.cars.columns[ran.remainder.var(axis=0).argsort()[:3]]) == {"cyl", "disp", "wt"}
    assert ran.car_weights.loc[1, "disp"] < 0 < ran.car_weights.loc[10, "disp"]

    yield r"$37 - 4\,\mathtt{wt} - 0.03\,\mathtt{hp}$", simulated_formula(ran.cars)
    yield "to 24 cars, with 200 fresh", len(ran.cars) * 3 / 4, SIMULATED_SAMPLES
    parts = lesson.table("cars_bias_variance.csv", index_col=["method", "k"])
    gaps = (parts.loc["PLS"] - parts.loc["PCR"]).loc[:9]
    assert all(gaps["squared bias"] < 0) and all(gaps["variance"] > 0)


def _gasoline(lesson, ran):
    spectra, octane = ran.spectra, ran.octane
    yield "hold 60 samples", len(spectra)
    yield "the 401 predictors", spectra.shape[1]
    yield "from 900 to 1700", ran.wavelengths[[0, -1]]
    yield "correlation is 0.998", np.median(np.diag(np.corrcoef(spectra.T), 1))
    yield "leaves 45 to", len(ran.X_train)
    yield "$K = 10$ folds", lesson.setting(r"len\(response\)\) % (\d+)")
    yield "deviation of 1.53", octane.std(ddof=1)
    yield "hold 88% of", pca(ran.X_train, 2)[1].sum() / spectra.shape[1]

    misses = []
    for quarter in range(4):
        test = np.arange(len(octane)) % 4 == quarter
        X, y = spectra[~test], octane[~test]
        k = 1 + np.argmin([ran.cv_rmse(pls, X, y, k) for k in range(1, 16)])
        models = pls(X, y, k), shortest_least_squares(X, y)
        misses.append([octane[test] - ran.predictions(each, spectra[test]) for each in models])
    squares = np.square(misses)  # by quarter, model and sample
    yield "is about 0.2, against 0.42", np.sqrt(squares[ran.is_test.argmax()].mean(axis=1))
    yield "0.29 against 0.36", np.sqrt(squares.mean(axis=(0, 2)))


def _check_questions(ran):
    keys = {each.name: each for each in QUESTIONS}
    of_pcr, of_pls = (ran.cv_rmse(fit, ran.spectra, ran.octane, 2) for fit in (pcr, pls))
    gap = keys["answer_gap_at_two_components"]
    assert f"{of_pcr:.3f}" in gap.prompt and abs(of_pcr - of_pls - gap.answer) < 0.001
    plotted = (ran.pcr_errors - ran.pls_errors).loc[2, "cross-validated"]
    assert abs(plotted - gap.answer) > 3 * gap.within

    band = keys["answer_quietest_band"]
    bands = pd.cut(ran.wavelengths, [0, 1100, 1300, 1500, 2000], labels=band.options)
    peaks = ran.spectrum_weights[5].abs().groupby(bands, observed=True).max()
    assert peaks.idxmin() == band.answer
    check_wrong(
        QUESTIONS,
        answer_gap_at_two_components=[of_pls, plotted],
        answer_quietest_band=[peaks.idxmax()],
    )
