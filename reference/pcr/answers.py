"""The PCR lesson's short and written questions, with their answers."""

import numpy as np

from reference.pcr.solution import pcr
from ridgeline.authoring import choice, number, own_number, written


def two_factors(rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """Six measurements of two hidden factors, each in its own units."""
    factors = rng.normal(size=(31, 2))
    loadings = np.array([[1, 1, 1, 1, 0.3, 0], [0, 0.3, 0, -0.3, 1, 1]])
    X = (5 + factors @ loadings + rng.normal(0, 0.4, size=(31, 6))) * rng.uniform(1, 30, 6)
    return X, rng.uniform(200, 600) + factors @ [60, -40] + rng.normal(0, 20, 31)


def last_prediction(X_own: np.ndarray, y_own: np.ndarray) -> float:
    w, b = pcr(X_own[:30], y_own[:30], 2)
    return X_own[30] @ w + b


QUESTIONS = [
    number(
        "answer_components_for_90_percent",
        points=1,
        prompt=(
            "What is the smallest number of components that together hold at least 90% of the "
            "variance of Credit's eleven standardized predictors? Use your own function on "
            "`X_credit`, and give a whole number."
        ),
        answer=8,
        within=0,
        decimals=0,
        wrong={7: "That many hold less than 90%. Did you give an index, which counts from 0?"},
    ),
    choice(
        "answer_leader_of_tenth_direction",
        points=1,
        prompt=(
            "Which predictor has the largest loading, ignoring sign, in Credit's tenth principal "
            "component?"
        ),
        options=["age", "income", "limit", "student"],
        answer="income",
        wrong={
            "age": "Age leads the sixth component.",
            "student": "Student leads the third component.",
        },
    ),
    written(
        "derive_slope_variance",
        prompt=(
            r"Derive the formula for $\operatorname{Var}(\theta_l)$ from "
            r"$\theta_l = z_l^\top y / z_l^\top z_l$. Treat $X$ as fixed, and the $y_i$ as "
            r"independent, each with variance $\sigma^2$. A few lines are enough, in plain text or "
            "LaTeX."
        ),
        rubric={
            "You write the slope as a weighted sum of the independent responses, and get the "
            "variance σ²/(z_lᵀz_l).": 1,
            "You show that z_lᵀz_l = (n − 1)·d_l, from the eigenvector or from the variance of "
            "the centred scores.": 1,
        },
        model_answer=(
            r"The slope is $\sum_i c_i y_i$, with the fixed numbers $c_i = z_{il}/z_l^\top z_l$. "
            r"Independent terms have variances that add, so $\operatorname{Var}(\theta_l) = "
            r"\sigma^2 \sum_i c_i^2 = \sigma^2 z_l^\top z_l/(z_l^\top z_l)^2 = "
            r"\sigma^2/z_l^\top z_l$. Since $v_l$ is a unit eigenvector of $R$, the denominator is "
            r"$v_l^\top Z^\top Z v_l = (n - 1)\, v_l^\top R v_l = (n - 1)\, d_l$."
        ),
    ),
    written(
        "why_error_drops_late",
        prompt=(
            "Credit's tenth component holds only 2.4% of the predictors' variance, yet adding it "
            "removes most of the held-out error. Look at the signs of its three largest loadings, "
            "and at the same three columns' weights from your `pcr` with `k = 10`. In three or "
            "four sentences, say what the component measures, why its variance is small, and why "
            "`Balance` cannot be predicted well without it."
        ),
        rubric={
            "You read the tenth direction as a contrast: Income against Limit and Rating.": 1,
            "You explain that those columns are strongly and positively correlated, so the "
            "contrast varies little.": 1,
            "You point out that Balance falls with Income but rises with Limit and Rating, which "
            "the earlier components cannot express.": 1,
        },
        model_answer=(
            "The tenth direction sets Income (0.84) against Limit and Rating (about -0.38 each): "
            "it measures how high a customer's income is for their credit limit. The three columns "
            "rise and fall together, so this contrast varies little, and PCA, which never sees "
            "Balance, ranks it late. But Income's weight is negative while the other two are "
            "positive: at a given limit, richer customers owe less. The first nine components "
            "move the three columns almost entirely together, so they cannot give them large "
            "weights of opposite signs."
        ),
    ),
    written(
        "why_measure_every_column",
        prompt=(
            'A colleague says: "PCR with three components predicts mpg well, so from now on we '
            'need only take three measurements of each car." In two or three sentences, say what '
            "is wrong with this, and which method from the course would suit their aim better."
        ),
        rubric={
            "You explain that each component mixes all ten columns, so all must be measured.": 1,
            "You name a method that drops predictors, such as the lasso, and say that it does.": 1,
        },
        model_answer=(
            "Each score is a weighted sum of all ten standardized columns, so even one component "
            "needs all ten measurements, and none of the weights in w is zero. PCR reduces the "
            "number of slopes to estimate, not the number of variables. The lasso suits the aim "
            "better, because it sets some weights exactly to zero and those columns need not be "
            "measured."
        ),
    ),
    own_number(
        "answer_own_pcr_prediction",
        points=1,
        prompt=(
            "Fit PCR with two components to the first 30 rows of `X_own` and `y_own`. What "
            "response does it predict for the one row that is left? Give four decimal places."
        ),
        data=two_factors,
        key=last_prediction,
        within=0.02,
        decimals=4,
    ),
]
