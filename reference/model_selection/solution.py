"""Model selection: bias against variance, and cross-validation."""

import numpy as np


def polynomial_features(x: np.ndarray, degree: int) -> np.ndarray:
    """Give the powers x¹, x², …, x^degree as columns, in that order.

    x is (n,) and degree ≥ 1. There is no column of ones.

    Return an (n, degree) array.
    Leave x unchanged, and do not round.
    """
    return np.column_stack([x**power for power in range(1, degree + 1)])


def bias_variance(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """Split the mean squared error of several fits into squared bias and variance.

    predictions is (fits, points): a row holds one fit's predictions. truth is (points,).
    At one point, the bias is the mean prediction minus the truth, and the variance is that of
    the predictions. This variance divides by the number of fits, not by one less.

    Return (squared bias, variance), two numbers, each averaged over the points.
    Leave the arguments unchanged, and do not round.
    """
    bias = predictions.mean(axis=0) - truth
    variance = predictions.var(axis=0)
    return float(np.mean(bias**2)), float(np.mean(variance))


def kfold_indices(n: int, k: int) -> list[np.ndarray]:
    """Cut the rows 0, 1, …, n - 1 into k test folds.

    2 ≤ k ≤ n. The folds are contiguous and in order, with no shuffling. When k does not
    divide n, the first n mod k folds are one row longer than the others.

    Return a list of k arrays of row numbers.
    """
    return np.array_split(np.arange(n), k)


def ridge_cv(X: np.ndarray, y: np.ndarray, lams: np.ndarray, k: int) -> np.ndarray:
    """Estimate the test error of ridge regression at each penalty, by k-fold cross-validation.

    X is (n, p) and y is (n,). lams is an array of penalties, in any order. The folds are those
    of kfold_indices(n, k). For each fold, scale both the training rows and the held-out rows
    by the training rows' mean and standard deviation (which divides by their count minus one).
    Do not scale y. On the scaled training rows Z, minimize ‖y - Zw - b‖² + lam·‖w‖², and
    predict the held-out rows. p may exceed the number of training rows when lam > 0.

    Return one error for each penalty, in the order of lams: the squared error summed over
    all n held-out rows, divided by n.
    Leave the arguments unchanged, and do not round.
    """
    n, p = X.shape
    squared_errors = np.zeros(len(lams))
    for held_out in kfold_indices(n, k):
        X_train, y_train = np.delete(X, held_out, axis=0), np.delete(y, held_out)
        mean, sd = X_train.mean(axis=0), X_train.std(axis=0, ddof=1)
        Z_train, Z_test = (X_train - mean) / sd, (X[held_out] - mean) / sd
        b = y_train.mean()  # the training columns are centred
        for i, lam in enumerate(lams):
            w = np.linalg.solve(Z_train.T @ Z_train + lam * np.eye(p), Z_train.T @ y_train)
            squared_errors[i] += np.sum((y[held_out] - (Z_test @ w + b)) ** 2)
    return squared_errors / n


def one_standard_error_rule(fold_errors: np.ndarray) -> int:
    """Choose the simplest model whose error is within one standard error of the best.

    fold_errors is (models, folds), simplest model first. The best model has the lowest mean
    error. Its standard error is the standard deviation of its own fold errors (which divides
    by folds - 1), divided by √folds.

    Return the index, from 0, of the first model whose mean error is at most the lowest mean
    plus that standard error.
    Leave fold_errors unchanged.
    """
    means = fold_errors.mean(axis=1)
    best = fold_errors[means.argmin()]
    standard_error = best.std(ddof=1) / np.sqrt(len(best))
    good_enough = np.flatnonzero(means <= means.min() + standard_error)
    return int(good_enough[0])
