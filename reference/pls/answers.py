"""The PLS lesson's short and written questions, with their answers."""

import numpy as np

from reference.pls.solution import pls
from ridgeline.authoring import choice, number, own_number, written


def mixtures(rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """The spectra of mixtures of three substances, and the amount of the faintest."""
    amounts = rng.uniform(0, 1, size=(21, 3))
    pure_spectra = rng.uniform(0, [[3], [2], [1]], size=(3, 40))
    X = amounts @ pure_spectra + rng.normal(0, 0.05, size=(21, 40))
    return X, rng.uniform(100, 400) + 300 * amounts[:, 2] + rng.normal(0, 5, 21)


def last_prediction(X_own: np.ndarray, y_own: np.ndarray) -> float:
    w, b = pls(X_own[:20], y_own[:20], 3)
    return X_own[20] @ w + b


QUESTIONS = [
    number(
        "answer_gap_at_two_components",
        points=1,
        prompt=(
            "The plot uses only the training samples. On *all* the samples, `spectra` and "
            "`octane`, `cv_rmse` gives 1.420 for PCR with two components. How much larger is that "
            "than what it gives for your `pls` with two components? Give the difference, in octane "
            "numbers, to two decimal places."
        ),
        answer=0.655,
        within=0.011,
        decimals=2,
        wrong={
            0.765: "That is the error of PLS itself. Give the difference.",
            0.727: "That is the gap in the plot, which uses only the training samples.",
        },
    ),
    choice(
        "answer_quietest_band",
        points=1,
        prompt=(
            "Fit five components to all the samples, and multiply each weight by its column's "
            "standard deviation. Plot or search the whole spectrum, to find the tallest peak, up "
            "or down, in each of these bands of wavelengths, in nanometres. In which band is it "
            "smallest?"
        ),
        options=["below 1100", "1100 to 1300", "1300 to 1500", "above 1500"],
        answer="below 1100",
        wrong={"1100 to 1300": "That band has the tallest peak of the four."},
    ),
    written(
        "derive_orthogonal_scores",
        prompt=(
            r"Let $X_2$ be $X$ deflated by the first score $z_1$, and let $z_2 = X_2\varphi_2$. "
            r"Show that $z_1^\top z_2 = 0$. Then settle a difference between textbooks: many "
            r"deflate the response too, replacing $y$ by $y - c\,z_1$ for a number $c$. Show that "
            r"this leaves $\varphi_2$ as it was. A few lines are enough, in plain text or LaTeX."
        ),
        rubric={
            "You show from the formula for c_j that each deflated column is orthogonal to z_1, "
            "and so is their combination z_2.": 1,
            "You show that X_2ᵀ(y − c·z_1) = X_2ᵀy, so the direction is the same.": 1,
        },
        model_answer=(
            r"For each column, $z_1^\top (x_j - c_j z_1) = z_1^\top x_j - z_1^\top x_j = 0$, "
            r"because $c_j = z_1^\top x_j / z_1^\top z_1$. So $X_2^\top z_1 = 0$, and "
            r"$z_1^\top z_2 = (X_2^\top z_1)^\top \varphi_2 = 0$. For the same reason "
            r"$X_2^\top (y - c\,z_1) = X_2^\top y - c\,X_2^\top z_1 = X_2^\top y$, and scaling "
            r"the same vector to length 1 gives the same $\varphi_2$."
        ),
    ),
    written(
        "why_training_error_misleads",
        prompt=(
            "With 15 components, PLS's training error is far below PCR's. In three or four "
            "sentences, explain why, say whether that makes it the better model, and say how many "
            "PLS components you would use and on what evidence."
        ),
        rubric={
            "You explain that PLS chooses its directions using the response, so it fits the "
            "training rows, noise included, faster than PCR.": 1,
            "You point out that its cross-validated error is no better, so the gain is "
            "overfitting.": 1,
            "You choose about 3 to 7 components, and justify that by cross-validated error.": 1,
        },
        model_answer=(
            "Each PLS direction is chosen to match what is still unexplained in the training "
            "octane numbers, and with 401 columns there is always one that matches their noise; "
            "PCR's directions ignore octane, so they cannot chase it. That does not make PLS the "
            "better model: at 15 components its cross-validated error is 0.27, the same as PCR's. "
            "I would use four components, where the cross-validated error has levelled off at "
            "0.24. Further ones lower only the training error."
        ),
    ),
    written(
        "why_directions_need_refitting",
        prompt=(
            "To save time, a colleague computes the PLS scores once, from all 60 samples, and then "
            "cross-validates only the regression of octane on those scores. In two or three "
            "sentences, say how their estimate of the error will be off and why, and what they "
            "should do instead."
        ),
        rubric={
            "You explain that the held-out octane numbers helped to choose the directions, so the "
            "estimated error is too low.": 1,
            "You say that the whole fit, directions included, must be redone on each fold's "
            "training rows.": 1,
        },
        model_answer=(
            "The estimate will be too low, because the directions were computed from every "
            "sample's octane number, so the scores of the held-out rows already carry their "
            "answers. Even pure noise would seem to predict well. They should standardize, find "
            "the directions and fit the slopes from each fold's training rows alone, and only "
            "then predict the held-out rows."
        ),
    ),
    own_number(
        "answer_own_pls_prediction",
        points=1,
        prompt=(
            "Fit PLS with three components to the first 20 rows of `X_own` and `y_own`. What "
            "concentration does it predict for the one mixture that is left? Give four decimal "
            "places."
        ),
        data=mixtures,
        key=last_prediction,
        within=0.02,
        decimals=4,
    ),
]
