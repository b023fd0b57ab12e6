"""The capstone: from a raw table to a defended model."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


def clean(raw: pd.DataFrame) -> pd.DataFrame:
    """Mend the four faults of a table like the mill's.

    1. Some samples were entered twice. Keep only the first row of each `sample`.
    2. A `protein` of -999 means "not measured". Drop those rows.
    3. `farm` has stray capitals, and spaces at its ends. Make it lower case, without those.
    4. `nitrogen` is text, such as "92.5 kg". Make it a number, such as 92.5.

    The table may have other rows, farms and bands than the mill's.

    Return a DataFrame with the same columns, and the remaining rows in their order. The row
    labels and the order of the columns do not matter. Leave raw unchanged.
    """
    table = raw.drop_duplicates("sample")
    table = table[table["protein"] != -999]
    return table.assign(
        farm=table["farm"].str.strip().str.lower(),
        nitrogen=table["nitrogen"].str.removesuffix(" kg").astype(float),
    )


wheat = pd.get_dummies(clean(pd.read_csv("data/wheat.csv")), columns=["farm"], dtype=float)
wheat = wheat.drop(columns=["sample", "farm_east"])


def _ridge(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    """Give the (w, b) that minimizes RSS + lam·‖w‖²."""
    means = X.mean(axis=0)
    centred = X - means
    w = np.linalg.solve(centred.T @ centred + lam * np.eye(len(means)), centred.T @ y)
    return w, y.mean() - means @ w


class TunedModel:
    """A linear model that chooses its own tuning parameter, by cross-validation.

    The method is yours to choose, and scikit-learn is allowed. TunedModel() takes no arguments.
    It is graded by its error on new rows of new studies, which the lesson describes.
    """

    def fit(self, X: np.ndarray, y: np.ndarray) -> "TunedModel":
        """Choose the tuning parameter, and then refit with it on all the rows.

        X is (n, p) and y is (n,), with n ≥ 60 and p = 46. The columns may be in any units.
        Set self.cv_error_ to the cross-validated mean squared error of your choice, a number.
        Raise ValueError if X and y differ in length, or if X holds a NaN.

        Return self. Leave the arguments unchanged, and take at most 10 seconds.
        """
        if len(X) != len(y):
            raise ValueError("X and y differ in length.")
        if np.isnan(X).any():
            raise ValueError("X holds a NaN.")
        penalties = np.geomspace(0.01, 1000, 6)
        errors = [self._cv_error(X, y, lam) for lam in penalties]
        best = np.argmin(errors)
        self.cv_error_ = errors[best]
        self._fit_ridge(X, y, penalties[best])
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Predict y for the m ≥ 1 rows of X, which is (m, p).

        A row's prediction must not depend on the rows that come with it.
        Raise ValueError if this model has not been fitted.

        Return an (m,) array. Leave X unchanged.
        """
        if not hasattr(self, "w_"):
            raise ValueError("Call fit before predict.")
        return X @ self.w_ + self.b_

    def _fit_ridge(self, X: np.ndarray, y: np.ndarray, lam: float) -> None:
        """Penalize the standardized columns, and keep the weights in X's own units."""
        sd = X.std(axis=0, ddof=1)
        w, b = _ridge(X / sd, y, lam)
        self.w_, self.b_ = w / sd, b

    def _cv_error(self, X: np.ndarray, y: np.ndarray, lam: float) -> float:
        """Give the mean squared error when each of five folds is predicted from the others."""
        y_hat = np.zeros(len(y))
        for fold in np.array_split(np.arange(len(y)), 5):
            self._fit_ridge(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
            y_hat[fold] = self.predict(X[fold])
        return float(np.mean((y - y_hat) ** 2))


def plot_predictions(y: np.ndarray, y_hat: np.ndarray) -> None:
    """Draw the predictions y_hat, upwards, against the measurements y, across. Both are (m,).

    On one axes, draw a point for each row, and the line on which y_hat equals y. The horizontal
    axis needs a label with the word "measured", and the vertical one a label with "predicted",
    in any letter case. Use matplotlib, directly or through pandas. The rest is up to you.
    """
    _, axes = plt.subplots()
    axes.scatter(y, y_hat)
    axes.plot(np.sort(y), np.sort(y), color="grey")
    axes.set(xlabel="measured protein (%)", ylabel="predicted protein (%)")


def bootstrap_weight(
    X: np.ndarray, y: np.ndarray, j: int, lam: float, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Give the ridge weight of column j in each of `count` resamples of the rows.

    X is (n, p), y is (n,) and lam > 0. A resample is n rows, drawn with replacement, each with
    its own y. On each, minimize ‖y - Xw - b‖² + lam·‖w‖², without rescaling X, and keep w[j].
    Take all your randomness from rng, in any way, so that a seed repeats the result.

    Return a (count,) array, in the order drawn. Leave X and y unchanged, and do not round.
    """
    weights = []
    for rows in rng.integers(len(y), size=(count, len(y))):
        w, _ = _ridge(X[rows], y[rows], lam)
        weights.append(w[j])
    return np.array(weights)
