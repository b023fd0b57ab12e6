"""The PCR lesson's short and written questions, with their answers."""

from ridgeline.authoring import choice, number, written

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
]
