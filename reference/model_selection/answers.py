"""The model selection lesson's short and written questions, with their answers."""

import numpy as np

from reference.model_selection.solution import ridge_cv
from ridgeline.authoring import number, own_number, written


def small_study(rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """Six predictors in their own units, which all matter a little."""
    Z = rng.normal(size=(30, 1)) + rng.normal(size=(30, 6))
    signal = Z @ rng.normal(0.3, 0.3, 6)
    return Z * rng.uniform(1, 20, 6), 100 + (signal + rng.normal(0, 2, 30)) * rng.uniform(3, 10)


def lowest_cv_error(X_own: np.ndarray, y_own: np.ndarray) -> float:
    return ridge_cv(X_own, y_own, np.array([1.0, 10.0, 100.0]), 5).min()


QUESTIONS = [
    number(
        "answer_degree_where_variance_leads",
        points=1,
        prompt=(
            "For `precise_samples`, what is the lowest degree at which the variance is larger than "
            "the squared bias, over the points of `grid`? Use `fitted_curves` and your "
            "`bias_variance`, and give a whole number."
        ),
        answer=6,
        within=0,
        decimals=0,
        wrong={
            3: "That is so for the first simulation. Use precise_samples.",
            5: "There the squared bias still leads. Did you give an index, counted from 0?",
        },
    ),
    number(
        "answer_subset_size_chosen",
        points=1,
        prompt=(
            "For best subset selection on Credit, how many columns does the one-standard-error "
            "rule choose? Apply your function to the fold errors in `entrants`. Give the number "
            "of columns, a whole number, and not its index."
        ),
        answer=4,
        within=0,
        decimals=0,
        wrong={
            3: "That is the index of the chosen model. How many columns has it?",
            6: "That size has the lowest mean error. The rule may choose a simpler one.",
        },
    ),
    written(
        "derive_decomposition",
        prompt=(
            r"Derive the decomposition at one point, in two steps. First prove the identity that "
            r"opens this section. Then let $y = f + \varepsilon$ be a new measurement, whose noise "
            r"has mean 0 and variance $\sigma^2$, and show that for any one fit the expected value "
            r"of $(y - \hat f_r)^2$ is $(\hat f_r - f)^2 + \sigma^2$. Each step has a cross term: "
            r"say why it vanishes. A few lines are enough, in plain text or LaTeX."
        ),
        rubric={
            "You add and subtract the mean fit, and drop the cross term because deviations from a "
            "mean sum to zero.": 1,
            "You expand the new error, and drop the cross term because the new noise has mean "
            "zero whatever the fit.": 1,
        },
        model_answer=(
            r"Write $\hat f_r - f = (\hat f_r - \bar f) + (\bar f - f)$, square, and average over "
            r"the fits. The squares give the variance and the squared bias, and the cross term is "
            r"$2(\bar f - f)$ times the mean of $\hat f_r - \bar f$, which is zero. Next, "
            r"$(y - \hat f_r)^2 = (f - \hat f_r)^2 + 2\varepsilon (f - \hat f_r) + \varepsilon^2$. "
            r"The new noise played no part in the fit and has mean zero, so the middle term has "
            r"expected value 0, and the last has $\sigma^2$. Averaging over the fits and using the "
            r"first step gives all three parts."
        ),
    ),
    written(
        "why_test_error_turns_up",
        prompt=(
            "In the figure, the test error turns up again at high degrees. Suppose that every "
            "laboratory measured 1,000 points in place of ten, over the same range and with the "
            "original instruments. In three or four sentences, say what would happen to the parts "
            "of the bars at degrees 1 and 9, and why. Which way would the best degree move?"
        ),
        rubric={
            "You explain that degree 1 stays poor, because its error is bias, which more data "
            "cannot remove.": 1,
            "You explain that degree 9's variance shrinks as the noise averages out, so its error "
            "nears σ².": 1,
            "You conclude that the best degree rises, because flexibility now costs less "
            "variance.": 1,
        },
        model_answer=(
            "Degree 1 would gain little: its error is almost all bias, and the best line is still "
            "a line. Degree 9's error is mostly variance, because with ten points it follows every "
            "sample's noise. With 1,000 points that noise would average out, and its bar would "
            "fall almost to the irreducible error, which stays the same. Each extra degree would "
            "cost much less variance while removing the same bias, so the best degree would rise."
        ),
    ),
    written(
        "why_noise_seemed_to_predict",
        prompt=(
            "Your `ridge_cv` never fits on a held-out row, yet its estimate for the patients we "
            "explored is far too good. In three or four sentences, say which step leaked and how "
            "that lowers the error. How would you get an honest estimate from those 50 patients "
            "alone, and roughly what would it show?"
        ),
        rubric={
            "You identify the leak: the ten columns were chosen using all 50 outcomes, the "
            "held-out ones included.": 1,
            "You explain that among 2,000 columns some match those outcomes by chance, in the "
            "held-out rows too.": 1,
            "You redo the selection inside each fold, and expect no gain over guessing the "
            "mean.": 1,
        },
        model_answer=(
            "The leak is the choice of the ten columns, which used the outcomes of all 50 "
            "patients before any fold was held out. Among 2,000 random columns some are "
            "correlated with those outcomes by chance, and we picked the ones that match in "
            "every fold, so the held-out rows were not new. For an honest estimate, choose the "
            "ten columns afresh from each fold's training rows, fit ridge there, and then predict "
            "the held-out rows. The error would be about the variance of the outcome, or worse."
        ),
    ),
    own_number(
        "answer_own_cv_error",
        points=1,
        prompt=(
            "Cross-validate ridge on `X_own` and `y_own` with five folds, at λ = 1, 10 and 100. "
            "What is the lowest of the three errors? Give four decimal places."
        ),
        data=small_study,
        key=lowest_cv_error,
        within=0.05,
        decimals=4,
    ),
]
