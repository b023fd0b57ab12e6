"""The lasso set's short and written questions, with their answers."""

import numpy as np

from reference.lasso.solution import lambda_max, lasso_coordinate_descent
from ridgeline.authoring import choice, number, own_number, written


def sparse(rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """Five predictors, of which two matter."""
    X = rng.normal(size=(50, 5))
    weights = rng.permutation([3, -2, 0, 0, 0])
    return X, (X @ weights + rng.normal(10, 1, 50)) * rng.uniform(5, 100)


def size_of_weights(X_own: np.ndarray, y_own: np.ndarray) -> float:
    w, _ = lasso_coordinate_descent(X_own, y_own, lambda_max(X_own, y_own) / 4)
    return np.abs(w).sum()


QUESTIONS = [
    written(
        "derive_coordinate_update",
        prompt=(
            "Derive that formula. Drop the index j, and show that a·w² − 2ρ·w + λ·|w|, with a > 0, "
            "is least at w = S(ρ, λ/2)/a. Cover a positive, a negative and a zero answer. Show "
            "your steps, in plain text or LaTeX."
        ),
        rubric={
            "Derives w = (ρ − λ/2)/a for ρ > λ/2, and w = (ρ + λ/2)/a for ρ < −λ/2.": 1,
            "Shows that w = 0 is the minimum when |ρ| ≤ λ/2, by slopes or a like argument.": 1,
        },
        model_answer=(
            "For w > 0 the slope is 2aw − 2ρ + λ, which vanishes at w = (ρ − λ/2)/a, and that is "
            "positive only if ρ > λ/2. For w < 0 the slope is 2aw − 2ρ − λ, which vanishes at "
            "w = (ρ + λ/2)/a, and that is negative only if ρ < −λ/2. At w = 0 the subgradients "
            "run from −2ρ − λ to −2ρ + λ, and include zero exactly when |ρ| ≤ λ/2. The function "
            "is convex, so in each case this point is the minimum, and together the cases are "
            "S(ρ, λ/2)/a."
        ),
    ),
    choice(
        "answer_third_to_enter",
        points=1,
        prompt=(
            "As λ falls from λ_max on the cars, which predictor is the third to enter? The "
            "picture does not name it, so find out with your own functions."
        ),
        options=["am", "carb", "cyl", "hp"],
        answer="hp",
        wrong={
            "cyl": "It enters earlier than third.",
            "am": "It enters later than third. Are your penalties close enough together?",
        },
    ),
    number(
        "answer_credit_survivors",
        points=1,
        prompt=(
            "Fit the lasso to `Z_credit` and `balance` with λ = 20,000. How many of the eleven "
            "weights are not zero? Give a whole number."
        ),
        answer=4,
        within=0,
        decimals=0,
        wrong={6: "That is the count for λ = 10,000."},
    ),
    number(
        "answer_lasso_test_error",
        points=1,
        prompt=(
            "Split `Z_credit` and `balance` in their given order: the first 30 rows for training, "
            "the next 30 for validation, and the other 340 for the test. Choose λ from 30, 300, "
            "3000 and 30,000 by validation error, and refit the lasso on the first 60 rows. Use "
            "the columns as they are. What is the mean squared error on the test rows, to the "
            "nearest whole number?"
        ),
        answer=10734.6,
        within=1,
        decimals=0,
        wrong={
            15631.8: "That is the validation error, which helped to choose λ.",
            13691.8: "That fit has only the first 30 rows. Refit on the first 60.",
            11198.4: "That is the error for λ = 30. Compare the validation errors again.",
        },
    ),
    written(
        "why_corners_give_zeros",
        prompt=(
            "Use the picture to explain why the lasso sets a weight to exactly zero and ridge "
            "does not. What would happen to each fit if new data moved the ellipses' centre a "
            "little? Three or four sentences are enough."
        ),
        rubric={
            "Says that the ellipse meets the diamond at a corner, where a weight is zero.": 1,
            "Says that after a small move the corner still holds, but the disc's point slides.": 1,
        },
        model_answer=(
            "The fit is where the growing ellipse first touches the region. The diamond's "
            "corners stick out along the axes, and the ellipse meets the one at which the "
            "weight on drat is zero. Ellipses of many slopes touch that same corner, so after a "
            "small move the weight would still be exactly zero. The disc is smooth, so its point "
            "of contact slides with every move, and lands on an axis only by coincidence."
        ),
    ),
    written(
        "why_limit_is_dropped",
        prompt=(
            "A manager sees the lasso's weights and says, \"So the credit limit tells us nothing "
            "about a customer's balance.\" Is that right? Explain what the lasso did, and why "
            "the elastic net treats the pair differently. Four or five sentences are enough."
        ),
        rubric={
            "Rejects the claim: Limit is dropped as a near copy of Rating, not as unrelated.": 1,
            "Explains that the lasso gains nothing by sharing, so a slight edge decides.": 1,
            "Explains that the squared penalty is least for equal shares, which keeps both.": 1,
        },
        model_answer=(
            "No. Limit is almost a copy of Rating, so it predicts Balance almost as well, and "
            "merely adds little once Rating is in. The lasso's penalty is the same however a "
            "total is split between the two, so Rating's slight edge in this sample wins it "
            "everything, and another sample might favour Limit. The elastic net also charges "
            "for squares, and two halves have a smaller sum of squares than one whole. So it "
            "gives the pair similar weights, while its absolute penalty still drops others."
        ),
    ),
    own_number(
        "answer_own_lasso_size",
        points=1,
        prompt=(
            "Fit the lasso to `X_own` and `y_own`, with the columns as they are, and with λ a "
            "quarter of your data's λ_max. What is the sum of the weights' absolute values? Give "
            "four decimal places."
        ),
        data=sparse,
        key=size_of_weights,
        within=0.01,
        decimals=4,
    ),
]
