"""The least-squares set's short and written questions, with their answers."""

import numpy as np

from reference.least_squares.solution import normal_equations, predict
from ridgeline.authoring import number, own_number, written


def flats(rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """Each flat's area, age and distance from the centre, and its price."""
    X = rng.uniform([30, 0, 1], [120, 60, 15], size=(40, 3))
    weights = rng.uniform([2, -1, -4], [7, -0.3, -1])
    return X, 120 + X @ weights + rng.normal(0, 25, 40)


def predicted_price(X_own: np.ndarray, y_own: np.ndarray) -> float:
    w, b = normal_equations(X_own, y_own)
    return predict(np.array([[85, 10, 4]]), w, b)[0]


QUESTIONS = [
    written(
        "what_residuals_show",
        prompt=(
            "Describe the clearest pattern in the residual plot. For which cars does the model "
            "predict too few miles per gallon, and for which too many? Suggest one change to "
            "the model that might remove the pattern. Three or four sentences are enough."
        ),
        rubric={
            "Sees the bend: predictions are too low at both ends, and mostly too high between.": 1,
            "Suggests a change that lets the fit curve, such as a square or a logarithm.": 1,
        },
        model_answer=(
            "The residuals bend in a U. They are positive for the cars with the lowest fitted "
            "values and for several with the highest, so the model predicts too few mpg for the "
            "heaviest cars and the most frugal ones, and mostly too many in between. The "
            "relation is curved and the model is not. Adding the square of wt as a column, or "
            "predicting log(mpg) or gallons per mile, would let the fit follow the curve."
        ),
    ),
    number(
        "answer_heavy_r_squared",
        points=1,
        prompt=(
            "Fit `mpg` on `disp`, `hp` and `wt` using the light cars only. What R² do that "
            "fit's predictions score on the heavy cars? Give it to one decimal place."
        ),
        answer=-17.4229,
        within=0.06,
        decimals=1,
        wrong={
            0.8204: "That is the R² on the light cars, which the fit has seen.",
            0.7286: "That fit was made on the heavy cars. Fit on the light ones only.",
            -1.1907: "The arguments of r_squared are swapped. Which comes first?",
        },
    ),
    number(
        "answer_disp_alone_t",
        points=1,
        prompt=(
            "Fit `mpg` on `disp` alone, with all 32 cars. (`X_cars[:, :1]` keeps the shape "
            "`(32, 1)`.) What is the weight's t statistic? Give it with its sign, to one "
            "decimal place."
        ),
        answer=-8.7472,
        within=0.06,
        decimals=1,
        wrong={
            -0.0905: "That is the t statistic of disp beside hp and wt. Fit it alone.",
            24.0704: "That is the intercept's t statistic, not the weight's.",
        },
    ),
    written(
        "why_disp_fades",
        prompt=(
            'A friend sees the interval for `disp` and says, "So engine size has nothing to do '
            'with fuel economy." Use the fit on `disp` alone to reply. Why do the two fits '
            "differ, and what does the interval really say? Four or five sentences are enough."
        ),
        rubric={
            "Uses the fit on disp alone to show that engine size is strongly related to mpg.": 1,
            "Explains that disp moves with wt and hp, which carry much the same information.": 1,
            "Reads the interval as doubt about what disp adds once wt and hp are known.": 1,
        },
        model_answer=(
            "On its own, disp has a t statistic of about -8.7, so larger engines clearly go "
            "with lower mpg. But cars with large engines are also heavy and powerful, so wt and "
            "hp already carry most of what disp knows. The weight in the larger model compares "
            "cars of the same mass and power. Its interval says that these data cannot tell "
            "whether disp adds anything to those two. It does not say that disp is unrelated "
            "to mpg, or even that its weight is exactly zero."
        ),
    ),
    written(
        "derive_the_line",
        prompt=(
            r"Differentiate $\mathrm{RSS} = \sum_i (y_i - b - w x_i)^2$ with respect to $b$, and "
            r"set the result to zero, to show that the best line passes through the point of "
            r"means $(\bar x, \bar y)$. Then do the same for $w$, substitute your $b$, and solve "
            r"for the best slope. A few lines are enough, and plain text such as "
            r"`sum(x_i * y_i)` is as good as typeset mathematics."
        ),
        rubric={
            "Sets the derivative in b to zero, and reaches b = ȳ − w·x̄.": 1,
            "Sets the derivative in w to zero, and reaches w = Σ(x − x̄)(y − ȳ)/Σ(x − x̄)² or an "
            "equal form.": 1,
        },
        model_answer=(
            r"The derivative in $b$ is $-2\sum_i (y_i - b - w x_i)$. Setting it to zero and "
            r"dividing by $-2n$ gives $\bar y = b + w \bar x$, so the line goes through the means. "
            r"The derivative in $w$ is $-2\sum_i x_i (y_i - b - w x_i)$. With "
            r"$b = \bar y - w \bar x$, it vanishes when "
            r"$\sum_i x_i (y_i - \bar y) = w \sum_i x_i (x_i - \bar x)$. Deviations from a mean "
            r"add up to zero, so the leading $x_i$ may be replaced by $x_i - \bar x$ on each side, "
            r"which gives $w = \sum_i (x_i - \bar x)(y_i - \bar y) / \sum_i (x_i - \bar x)^2$."
        ),
    ),
    own_number(
        "answer_own_price",
        points=1,
        prompt=(
            "Fit `y_own` on the three columns of `X_own`. What price, in thousands, does your fit "
            "predict for a flat of 85 m² that is 10 years old and 4 km from the centre? Give four "
            "decimal places."
        ),
        data=flats,
        key=predicted_price,
        within=0.01,
        decimals=4,
    ),
]
