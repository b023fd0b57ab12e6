"""The multicollinearity set's short and written questions, with their answers."""

import numpy as np

from reference.multicollinearity.solution import vif
from ridgeline.authoring import number, own_number, written


def budgets(rng: np.random.RandomState) -> tuple[np.ndarray]:
    """Five columns, of which one is nearly the sum of three others."""
    parts = rng.normal(50, 10, size=(60, 4))
    total = parts[:, :3].sum(axis=1) + rng.normal(0, rng.uniform(0.9, 2), 60)
    return (np.column_stack([parts, total])[:, rng.permutation(5)],)


def largest_vif(X_own: np.ndarray) -> float:
    return vif(X_own).max()


QUESTIONS = [
    written(
        "why_weights_swing",
        prompt=(
            "Why can one changed cell halve two weights, while R² hardly moves? Then say which "
            "new car the model with `disp3` would predict badly: one whose `disp` and `disp3` "
            "agree as closely as usual, or one where they differ by 5. Use the table's weights "
            "to say roughly how badly. Four or five sentences are enough."
        ),
        rubric={
            "Explains that the data fix the sum of the two weights, and so the fitted values.": 1,
            "Explains that the split rests on tiny differences, which one cell can dominate.": 1,
            "Picks the car whose columns differ by 5, and puts the error at about 20 mpg.": 1,
        },
        model_answer=(
            "The columns are almost equal, so raising one weight and lowering the other by the "
            "same amount barely changes the fitted values or R²: the data fix only the sum. The "
            "split is learned from the columns' differences, of about 0.1, and the changed cell "
            "adds a difference of 1.6 that outweighs all the rest. For a car whose columns "
            "agree, the two weights still cancel. If they differ by 5, the prediction moves by "
            "about 5 × 4.33, or 22 mpg, which is as much as a typical car's whole economy."
        ),
    ),
    number(
        "answer_largest_vif",
        points=1,
        prompt=(
            "What is the largest variance inflation factor among the ten columns of `X_cars`? "
            "Give it to one decimal place."
        ),
        answer=21.6202,
        within=0.06,
        decimals=1,
        wrong={
            8.417: "That is for the blood-pressure table. Use the cars.",
            4.6498: "That is the factor for the standard error. The VIF is for the variance.",
        },
    ),
    number(
        "answer_condition_without_bsa",
        points=1,
        prompt=(
            "Leave `BSA` out of the six blood-pressure predictors. What is the condition number "
            "of the other five, standardized? Give it to two decimal places."
        ),
        answer=3.8576,
        within=0.006,
        decimals=2,
        wrong={
            6.7992: "That is the value with BSA still in the table.",
            14.8808: "That is a ratio of eigenvalues. How are singular values related to them?",
            85.6869: "That is for the columns in their own units. Standardize them first.",
        },
    ),
    written(
        "why_pairs_are_not_enough",
        prompt=(
            'A colleague sees the average of three columns and proposes a stricter rule: "If '
            'every correlation between predictors is within ±0.3, there is no multicollinearity." '
            "In a new cell, build a table that passes this rule and is still badly collinear. "
            "Say how you built it, and report its largest correlation and a measure that exposes "
            "it. Why does your measure see what the rule cannot? Three or four sentences are "
            "enough."
        ),
        rubric={
            "Builds a table with strong dependence, and reports correlations within ±0.3.": 1,
            "Reports a large VIF or condition number, and says that it uses all the columns at "
            "once.": 1,
        },
        model_answer=(
            "I drew 16 independent columns of 5000 rows, and added their average, blurred by "
            "noise with standard deviation 0.01. The largest correlation is about 0.27, so the "
            "table passes the rule, yet the average has a VIF of about 600. A correlation sees "
            "two columns at a time, and each part explains only a sixteenth of the average's "
            "variance. The VIF regresses a column on all the others together, so it finds a "
            "dependence however thinly that is spread."
        ),
    ),
    written(
        "derive_sum_and_difference",
        prompt=(
            r"Two standardized predictors have correlation $r$. Multiply their $2 \times 2$ "
            r"matrix $R$ by $(1, 1)/\sqrt2$ and by $(1, -1)/\sqrt2$, to show that these are "
            r"eigenvectors for every $r$, and find their eigenvalues. Then derive "
            r"$\mathrm{Var}(w_1 + w_2)$ and $\mathrm{Var}(w_1 - w_2)$ in terms of $\sigma^2$, $n$ "
            r"and $r$, and say what happens to each as $r$ approaches 1. You may use the rule "
            r"$\mathrm{Var}(a^\top w) = a^\top \mathrm{Cov}(w)\, a$, for any fixed vector $a$."
        ),
        rubric={
            "Multiplies out both products, and finds the eigenvalues 1 + r and 1 − r.": 1,
            "Derives 2σ²/((n − 1)(1 ± r)), and sees that only the difference's grows without "
            "limit.": 1,
        },
        model_answer=(
            r"$R$ has rows $(1, r)$ and $(r, 1)$, so it sends $(1, 1)$ to $(1 + r)(1, 1)$ and "
            r"$(1, -1)$ to $(1 - r)(1, -1)$. Hence $d_1 = 1 + r$ and $d_2 = 1 - r$. For the sum, "
            r"$a = \sqrt2\, v_1$, and $R^{-1} v_1 = v_1/d_1$, so "
            r"$\mathrm{Var}(w_1 + w_2) = 2\sigma^2/((n - 1)(1 + r))$. For the difference, "
            r"$a = \sqrt2\, v_2$, so $\mathrm{Var}(w_1 - w_2) = 2\sigma^2/((n - 1)(1 - r))$. As "
            r"$r$ approaches 1, the variance of the sum falls to $\sigma^2/(n - 1)$, while that "
            r"of the difference grows without limit."
        ),
    ),
    own_number(
        "answer_own_largest_vif",
        points=1,
        prompt=(
            "What is the largest variance inflation factor among the five columns of `X_own`? "
            "Give four decimal places."
        ),
        data=budgets,
        key=largest_vif,
        within=0.02,
        decimals=4,
    ),
]
