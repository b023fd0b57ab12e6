"""The capstone's report and its short question, with their answers."""

import numpy as np

from reference.capstone.solution import _ridge
from ridgeline.authoring import own_number, written


def small_harvest(rng: np.random.RandomState) -> tuple[np.ndarray, ...]:
    """Rows to fit, of which four were not measured, and new rows to test."""
    factor = rng.normal(size=(50, 1))
    X = factor + rng.normal(0, 0.5, (50, 8))
    y = 500 + (factor[:, 0] + rng.normal(0, 0.5, 50)) * rng.uniform(3, 40)
    y[rng.permutation(30)[:4]] = -999
    return X[:30], y[:30], X[30:], y[30:]


def error_on_new_rows(
    X_own: np.ndarray, y_own: np.ndarray, X_later: np.ndarray, y_later: np.ndarray
) -> float:
    own_w, own_b = _ridge(X_own[y_own > 0], y_own[y_own > 0], 5)
    return float(np.mean((y_later - X_later @ own_w - own_b) ** 2))


QUESTIONS = [
    written(
        "report_to_the_mill",
        prompt=(
            "Write to the mill's manager, in about 200 words. Say what you did to the table. Name "
            "your method, say why it suits these data, and say how you tuned it. Give the error to "
            "expect on a new delivery, in points of protein, beside a baseline's. Say what the "
            "bootstrap shows about nitrogen, and what it does not. End with one situation in which "
            "the model should not be trusted."
        ),
        rubric={
            "You say which rows you dropped and why, and how the farm was encoded.": 1,
            "You justify your method by the many correlated columns and few rows, and your code "
            "tunes it by cross-validation on the training rows alone.": 1,
            "You give the error on the test rows in points of protein, beside a baseline's.": 1,
            "You give the interval for nitrogen's weight, and read it as uncertainty about a "
            "penalized weight, not as the effect of fertilizer.": 1,
            "You name a real limit, such as a new farm, season or instrument.": 1,
        },
        model_answer=(
            "I removed five repeated entries and six samples whose protein was never measured, "
            "which left 120. I made the spellings of the farms agree, and coded them as three "
            "indicators with east as the baseline. With 46 columns, most of them near copies of "
            "their neighbours, and only 60 training rows, least squares follows the noise. So I "
            "used ridge regression on standardized columns, and chose its penalty by five-fold "
            "cross-validation within the training rows. On 60 samples that played no part in "
            "that, its root mean squared error is about 0.3 points of protein, against about 1 "
            "for guessing the mean. The bootstrap interval for nitrogen's standardized weight "
            "includes zero, so these data do not show that it adds anything to the spectrum. That "
            "is no evidence that fertilizer is useless: the spectrum already shows the protein "
            "that it made, the weight is shrunk, and nobody assigned the doses at random. All the "
            "samples come from four farms and one instrument, so I would check the model against "
            "the laboratory before using it on another farm, or after the lamp is changed."
        ),
    ),
    own_number(
        "answer_own_test_error",
        points=1,
        prompt=(
            "Drop the rows of `X_own` and `y_own` whose response is -999. Fit ridge to the rest "
            "with λ = 5, without rescaling, as in `bootstrap_weight`. What is its mean squared "
            "error on `X_later` and `y_later`? Give four decimal places."
        ),
        data=small_harvest,
        key=error_on_new_rows,
        within=0.02,
        decimals=4,
    ),
]
