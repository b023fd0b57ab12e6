"""The subset selection lesson's short and written questions, with their answers."""

import numpy as np

from reference.subset_selection.solution import best_subset, information_criteria
from ridgeline.authoring import number, own_number, written


def candidates(rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """Five predictors, of which two matter."""
    X = rng.normal(size=(60, 5))
    weights = rng.permutation([2, -1.5, 0, 0, 0])
    return X, (X @ weights + rng.normal(10, 1, 60)) * rng.uniform(2, 40)


def bic_of_best_pair(X_own: np.ndarray, y_own: np.ndarray) -> float:
    design = np.column_stack([np.ones(len(X_own)), X_own[:, best_subset(X_own, y_own, 2)]])
    fitted = design @ np.linalg.lstsq(design, y_own)[0]
    return information_criteria(y_own, fitted, 2, 1.0)[2]


QUESTIONS = [
    written(
        "why_searches_part",
        prompt=(
            "`Rating` is the best single predictor of `Balance`, yet the best four leave it out. "
            "How can that be, and why does forward selection miss those four? A colleague "
            "concludes from the best four that a customer's rating is unrelated to their balance. "
            "What would you reply? Four or five sentences are enough."
        ),
        rubric={
            "Explains that Limit is a near copy of Rating, so with one in, the other adds "
            "little.": 1,
            "Explains that forward selection took Rating first, and can never give a column up.": 1,
            "Rejects the conclusion: a column that is left out may be redundant, not unrelated.": 1,
        },
        model_answer=(
            "Limit and Rating are near copies, so once a model has either of them, the other adds "
            "very little. Rating happens to be slightly better alone, but Limit is better in the "
            "company of Income, Student and Cards. Forward selection takes Rating at its first "
            "step and can never drop it, so it spends two of its four places on the pair and has "
            "no room for Cards. The colleague is wrong, since Rating alone explains about three "
            "quarters of the variation in balance. It is left out because it is redundant beside "
            "Limit, and another sample could easily keep it in Limit's place."
        ),
    ),
    number(
        "answer_cars_adjusted_r_squared",
        points=1,
        prompt=(
            "Find the best subset of four columns of `X_cars` for predicting `mpg`, and fit least "
            "squares to it. What is that model's adjusted R²? Give it to four decimal places."
        ),
        answer=0.83679,
        within=0.00006,
        decimals=4,
        wrong={
            0.85785: "That is the plain R². Adjust it for the number of predictors.",
            0.83051: "You counted the intercept among the p predictors.",
            0.82667: "Those are the four columns of forward selection, which are not the best.",
        },
    ),
    written(
        "derive_entry_thresholds",
        prompt=(
            "Adding one predictor to a model multiplies its RSS by a factor $r < 1$. Starting from "
            "the formulas above, derive how small $r$ must be for AIC to prefer the larger model, "
            "and do the same for BIC. For which numbers of rows $n$ is BIC the stricter of the "
            "two? A few lines of algebra are enough."
        ),
        rubric={
            "Subtracts the two models' scores, and gets r < exp(−2/n) for AIC.": 1,
            "Gets r < n^(−1/n) for BIC, which is stricter when ln n > 2, so from n = 8.": 1,
        },
        model_answer=(
            "With a charge of c for each coefficient, the larger model's score minus the smaller "
            "one's is n·ln(r·RSS/n) − n·ln(RSS/n) + c = n·ln r + c. That is negative exactly when "
            "r < exp(−c/n). AIC has c = 2, so it needs r < exp(−2/n). BIC has c = ln n, so it "
            "needs r < exp(−ln(n)/n) = n^(−1/n). BIC's bound is the lower one when ln n > 2, "
            "which means n > 7.39, or at least 8 rows."
        ),
    ),
    number(
        "answer_backward_test_error",
        points=1,
        prompt=(
            "Train on the *last* 40 rows of `X_credit` and `balance`. Use backward selection to "
            "get a model of each size from 1 to 8, fit each by least squares, and choose the one "
            "with the lowest BIC on those rows. What is its RMSE on the other 360 customers? "
            "Give it in dollars, to one decimal place."
        ),
        answer=115.66,
        within=0.07,
        decimals=1,
        wrong={
            113.46: "That is the error of the size that AIC chooses. Use BIC.",
            77.3: "That is the error on the 40 training rows, not on the other customers.",
            110.5: "That size does best on the test rows, which must have no say in the choice.",
        },
    ),
    own_number(
        "answer_own_bic",
        points=1,
        prompt=(
            "Find the best subset of two columns of `X_own` for predicting `y_own`, and fit least "
            "squares to it, with an intercept. What is that model's BIC, as "
            "`information_criteria` defines it? Give four decimal places."
        ),
        data=candidates,
        key=bic_of_best_pair,
        within=0.01,
        decimals=4,
    ),
]
