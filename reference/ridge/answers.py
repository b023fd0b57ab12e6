"""The ridge set's short and written questions, with their answers."""

import numpy as np

from reference.ridge.solution import ridge_closed_form
from ridgeline.authoring import number, own_number, written


def overlapping(rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """Eight predictors that share one factor, and all matter a little."""
    X = rng.normal(size=(40, 1)) + rng.normal(0, 0.5, size=(40, 8))
    signal = X @ rng.normal(0.5, 0.3, 8)
    return X, 100 + (signal + rng.normal(0, 2, 40)) * rng.uniform(3, 10)


def held_out_error(X_own: np.ndarray, y_own: np.ndarray) -> float:
    w, b = ridge_closed_form(X_own[:20], y_own[:20], 5)
    return float(np.mean((y_own[20:] - X_own[20:] @ w - b) ** 2))


QUESTIONS = [
    number(
        "answer_effective_freedom",
        points=1,
        prompt=(
            "How many effective degrees of freedom does ridge have on `Z_cars` at λ = 10? Leave "
            "the intercept out of the count, and give two decimal places."
        ),
        answer=4.4485,
        within=0.006,
        decimals=2,
        wrong={8.1325: "That is the value for λ = 1.", 5.4485: "That counts the intercept too."},
    ),
    written(
        "derive_best_shrinkage",
        prompt=(
            "Take one axis, with θ ≠ 0 and σ² > 0, and drop the index l. Find the factor f that "
            "minimizes the expected squared error above, and the λ that gives this factor. What "
            "does your result say about least squares? Show your steps, in plain text or LaTeX."
        ),
        rubric={
            "Sets the derivative in f to zero, and reaches f = θ²/(θ² + σ²/d).": 1,
            "Finds λ = σ²/θ² > 0, and concludes that some shrinkage beats least squares.": 1,
        },
        model_answer=(
            "The derivative in f is −2(1 − f)θ² + 2fσ²/d. It is zero at f = θ²/(θ² + σ²/d), which "
            "is the minimum because the error is a parabola that opens upwards. Multiplying above "
            "and below by d/θ² gives f = d/(d + σ²/θ²), so the best penalty is λ = σ²/θ². That is "
            "positive whenever there is noise, so least squares, with f = 1, never has the least "
            "expected squared error along this axis."
        ),
    ),
    written(
        "why_errors_differ",
        prompt=(
            "Explain the shape of both curves. Why does the error on the fitted cars only rise "
            "with λ, and why does the error on the held-out cars fall and then rise? Use the "
            "words bias and variance. Four or five sentences are enough."
        ),
        rubric={
            "Explains that λ = 0 already minimizes the fitted error, so a penalty raises it.": 1,
            "Ties the fall to less variance: the weights follow the sample's noise less.": 1,
            "Ties the later rise to bias: real effects are shrunk away too.": 1,
        },
        model_answer=(
            "Least squares has the least possible error on the rows that it fits, and a larger "
            "penalty pulls the weights further from it, so that curve can only rise. But with "
            "ten overlapping predictors and 20 cars, those weights follow the noise, and their "
            "high variance makes them poor on other cars. A moderate penalty removes much of "
            "that variance for little bias, so the held-out error falls. A large one shrinks "
            "the real effects too, until the model predicts little but the mean, and the bias "
            "drives the error up again."
        ),
    ),
    number(
        "answer_ridge_test_error",
        points=1,
        prompt=(
            "Split `Z_credit` and `balance` in their given order: the first 20 rows for training, "
            "the next 20 for validation, and the other 360 for the test. Choose λ from 0.001, "
            "0.01, 0.1, 1, 10 and 100 by validation error, and refit on the first 40 rows. Use "
            "the columns as they are. What is the mean squared error on the test rows, to the "
            "nearest whole number?"
        ),
        answer=13400.3,
        within=1,
        decimals=0,
        wrong={
            11740.7: "That is the validation error, which helped to choose λ.",
            16405.1: "That fit has only the first 20 rows. Refit on the first 40.",
            13027.0: "That λ does best on the test rows, which must have no say in the choice.",
        },
    ),
    number(
        "answer_largest_stable_step",
        points=1,
        prompt=(
            "Raise the penalty on `Z_cars` to λ = 100. Above what step size does the descent "
            "now diverge? Give it to three decimal places. You can test your answer by running "
            "your descent a little to each side of it."
        ),
        answer=0.22975,
        within=0.001,
        decimals=3,
        wrong={
            0.3394: "That is the limit for λ = 10.",
            0.35841: "That is the limit with no penalty. What does λ add to each eigenvalue?",
            0.00718: "The cost is divided by the number of rows. Where is m in your limit?",
        },
    ),
    written(
        "why_prior_fades",
        prompt=(
            "Suppose that we had 100 times as many cars, much like these, and kept the same σ "
            "and τ. What would happen to λ, and where would the ridge weight lie compared with "
            "the least-squares one? Explain by the shrinkage factor, or by the curves above. "
            "Three or four sentences are enough."
        ),
        rubric={
            "Says that λ = σ²/τ² stays the same, while the weight moves close to least squares.": 1,
            "Explains why: d grows with the rows, or the likelihood narrows and wins.": 1,
        },
        model_answer=(
            "λ = σ²/τ² does not depend on the number of rows, so it stays at 9. The eigenvalue "
            "d is a sum of squares over the rows, and grows from 31 to about 3200. The factor "
            "d/(d + λ) goes from 0.78 to 0.997, so ridge almost equals least squares. In the "
            "picture, the likelihood is ten times as narrow while the prior is unchanged, so "
            "the data decide where the posterior peaks."
        ),
    ),
    own_number(
        "answer_own_ridge_error",
        points=1,
        prompt=(
            "Fit ridge with λ = 5 to the first 20 rows of `X_own` and `y_own`, with the columns "
            "as they are. What is the mean squared error on the other 20 rows? Give four decimal "
            "places."
        ),
        data=overlapping,
        key=held_out_error,
        within=0.05,
        decimals=4,
    ),
]
