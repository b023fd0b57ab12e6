"""Wrong answers that students give on partial least squares, each with its hint."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray as Array

from reference.pls.solution import deflate, pls, pls_direction
from ridgeline.authoring import mistake

Fit = tuple[Array, float]
Step = Callable[[Array, Array], Array]


def _unit(vector: Array) -> Array:
    return vector / np.linalg.norm(vector)


def _centred(X: Array) -> Array:
    return X - X.mean(axis=0)


def _sd(X: Array) -> Array:
    return X.std(axis=0, ddof=1)


def _standardized(X: Array) -> Array:
    return _centred(X) / _sd(X)


@mistake(pls_direction, "It points the right way. How long is it, and how long should it be?")
def not_normalized(X: Array, y: Array) -> Array:
    return X.T @ y


@mistake(pls_direction, "These are the covariances themselves. How long should the direction be?")
def covariances_not_normalized(X: Array, y: Array) -> Array:
    return X.T @ y / (len(X) - 1)


@mistake(pls_direction, "It is the score Xφ that has length 1 here. Which vector should?")
def score_normalized(X: Array, y: Array) -> Array:
    return X.T @ y / np.linalg.norm(X @ X.T @ y)


@mistake(pls_direction, "You divide by the squared length. How long does that leave the vector?")
def divided_by_squared_length(X: Array, y: Array) -> Array:
    return X.T @ y / np.sum((X.T @ y) ** 2)


@mistake(pls_direction, "Your entries add up to 1. What adds up to 1 in a unit vector?")
def divided_by_sum(X: Array, y: Array) -> Array:
    return X.T @ y / np.sum(X.T @ y)


@mistake(pls_direction, "Your entries' sizes add up to 1. What adds up to 1 in a unit vector?")
def divided_by_absolute_sum(X: Array, y: Array) -> Array:
    return X.T @ y / np.abs(X.T @ y).sum()


@mistake(pls_direction, "Your largest entry has size 1. Does that make the length 1?")
def divided_by_largest_entry(X: Array, y: Array) -> Array:
    return X.T @ y / np.abs(X.T @ y).max()


@mistake(
    pls_direction,
    "Your entries follow the slopes of y on each column alone. "
    "Does a covariance divide by the column's sum of squares?",
)
def simple_regression_slopes(X: Array, y: Array) -> Array:
    return _unit(X.T @ y / np.sum(X**2, axis=0))


@mistake(
    pls_direction,
    "Your entries follow the correlations with y, as if the columns were rescaled. "
    "Which quantity should be largest?",
)
def correlations_for_covariances(X: Array, y: Array) -> Array:
    return _unit(X.T @ y / _sd(X))


@mistake(
    pls_direction,
    "This is the least-squares direction, which maximizes the correlation. "
    "What is the covariance of Xφ with y, written out?",
)
def least_squares_direction(X: Array, y: Array) -> Array:
    return _unit(np.linalg.lstsq(X, y)[0])


@mistake(pls_direction, "This direction maximizes the variance of Xφ. Where does y come in?")
def principal_direction(X: Array, y: Array) -> Array:
    return np.linalg.svd(X, full_matrices=False)[2][0]


@mistake(pls_direction, "You return the score Xφ, an entry for each row. What is asked for?")
def returns_score(X: Array, y: Array) -> Array:
    return X @ pls_direction(X, y)


@mistake(deflate, "Your slopes are right only if z has length 1. What does a slope divide by?")
def z_taken_as_unit(X: Array, z: Array) -> Array:
    return X - np.outer(z, z @ X)


@mistake(deflate, "Your slopes divide by the length of z. Should doubling z change the result?")
def divided_by_length(X: Array, z: Array) -> Array:
    return X - np.outer(_unit(z), z @ X)


@mistake(
    deflate,
    "Your slopes divide by each column's sum of squares. Which is the predictor here, the column "
    "or z?",
)
def z_regressed_on_columns(X: Array, z: Array) -> Array:
    return X - np.outer(z, z @ X / np.sum(X**2, axis=0))


@mistake(deflate, "Your slopes divide by the number of rows. Should doubling z change the result?")
def divided_by_rows(X: Array, z: Array) -> Array:
    return X - np.outer(z, z @ X / len(z))


@mistake(deflate, "You return the part of each column that z explains. What is left over?")
def returns_fitted_part(X: Array, z: Array) -> Array:
    return X - deflate(X, z)


@mistake(deflate, "You add the part that z explains. Is the result orthogonal to z?")
def fitted_part_added(X: Array, z: Array) -> Array:
    return 2 * X - deflate(X, z)


@mistake(deflate, "Your regression has an intercept, or centres X and z. Should it?")
def regression_with_intercept(X: Array, z: Array) -> Array:
    return deflate(_centred(X), _centred(z))


@mistake(deflate, "You regress on the centred z. Is the result orthogonal to z as it was given?")
def z_centred(X: Array, z: Array) -> Array:
    return deflate(X, _centred(z))


@mistake(deflate, "You centre the columns first. Whose residuals does the docstring ask for?")
def columns_centred(X: Array, z: Array) -> Array:
    return deflate(_centred(X), z)


@mistake(
    deflate,
    "Your slopes are covariance over variance, which suits a line with an intercept. "
    "What is the slope of a line through the origin?",
)
def slopes_from_covariances(X: Array, z: Array) -> Array:
    return X - np.outer(z, _centred(z) @ X / np.sum(_centred(z) ** 2))


@mistake(deflate, "Every column loses z itself. How much of z does each column hold?")
def z_subtracted(X: Array, z: Array) -> Array:
    return X - z[:, None]


@mistake(deflate, "All columns share one slope, the sum of theirs. Along which axis do you sum?")
def one_slope_for_all(X: Array, z: Array) -> Array:
    return X - z[:, None] * np.sum(z @ X) / (z @ z)


@mistake(deflate, "Each entry is only rescaled. Where does a slope add up over the rows?")
def elementwise_product(X: Array, z: Array) -> Array:
    return X - (z * z)[:, None] * X / (z @ z)


@mistake(deflate, "You subtract each column's slope alone. What are its fitted values?")
def slopes_subtracted(X: Array, z: Array) -> Array:
    return X - z @ X / (z @ z)


@mistake(deflate, "You return X as it came. Do the residuals reach the array that you return?")
def nothing_removed(X: Array, z: Array) -> Array:
    return X


def _components(Z: Array, y: Array, k: int, direction: Step = pls_direction) -> tuple[Array, Array]:
    """The directions and the scores, a column each."""
    directions, scores = [], []
    for _ in range(k):
        directions.append(direction(Z, _centred(y)))
        scores.append(Z @ directions[-1])
        Z = deflate(Z, scores[-1])
    return np.array(directions).T, np.array(scores).T


def _slopes(scores: Array, y: Array) -> Array:
    return _centred(y) @ scores / np.sum(scores**2, axis=0)


def _with_intercept(X: Array, y: Array, w: Array) -> Fit:
    return w, y.mean() - X.mean(axis=0) @ w


def _unscaled(X: Array, y: Array, weights: Array) -> Fit:
    return _with_intercept(X, y, weights / _sd(X))


def _fit_along(X: Array, y: Array, directions: Array) -> Fit:
    directions = np.nan_to_num(directions)  # LAPACK prints a complaint when it meets NaN
    slopes = np.linalg.lstsq(_standardized(X) @ directions, _centred(y))[0]
    return _unscaled(X, y, directions @ slopes)


def _weights_times(X: Array, y: Array, k: int, factor: Array | float) -> Fit:
    return _with_intercept(X, y, pls(X, y, k)[0] * factor)


@mistake(
    pls,
    "You get the one-component fit whatever k is. Does each pass start from what the last one "
    "left, take its score from that, and pass it on to the fit?",
)
def deflated_x_never_used(X: Array, y: Array, k: int) -> Fit:
    return pls(X, y, 1)


@mistake(
    pls,
    "You add up the first component k times. Which matrix does the second pass work on?",
)
def first_component_repeated(X: Array, y: Array, k: int) -> Fit:
    return _with_intercept(X, y, k * pls(X, y, 1)[0])


@mistake(
    pls,
    "You deflate y, but take every score from the whole standardized X. "
    "Are those scores orthogonal?",
)
def only_y_deflated(X: Array, y: Array, k: int) -> Fit:
    Z, weights = _standardized(X), np.zeros(X.shape[1])
    for _ in range(k):
        left = _centred(y) - Z @ weights
        direction = pls_direction(Z, left)
        weights += direction * _slopes(Z @ direction, left)
    return _unscaled(X, y, weights)


@mistake(
    pls,
    "Your weights are the directions times the scores' slopes. But each later direction acts on a "
    "deflated X: does it give the same score on the standardized X?",
)
def directions_times_slopes(X: Array, y: Array, k: int) -> Fit:
    directions, scores = _components(_standardized(X), y, k)
    return _unscaled(X, y, directions @ _slopes(scores, y))


@mistake(
    pls,
    "Your weights are the loadings times the scores' slopes. Loadings rebuild X from the scores: "
    "what builds the scores from X?",
)
def loadings_times_slopes(X: Array, y: Array, k: int) -> Fit:
    Z = _standardized(X)
    scores = _components(Z, y, k)[1]
    return _unscaled(X, y, Z.T @ scores / np.sum(scores**2, axis=0) @ _slopes(scores, y))


@mistake(
    pls,
    "The k × k matrix that corrects your directions is transposed. "
    "Does the standardized X, times the corrected directions, give your scores?",
)
def correction_transposed(X: Array, y: Array, k: int) -> Fit:
    Z = _standardized(X)
    directions, scores = _components(Z, y, k)
    overlaps = directions.T @ Z.T @ scores / np.sum(scores**2, axis=0)
    return _unscaled(X, y, directions @ np.linalg.solve(overlaps, _slopes(scores, y)))


@mistake(
    pls,
    "Your directions follow the slopes of y on each column. After deflation the columns differ in "
    "length: do slopes still maximize the covariance?",
)
def directions_from_slopes(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, _components(_standardized(X), y, k, simple_regression_slopes)[0])


@mistake(
    pls,
    "Your directions follow the correlations with y. After deflation the columns differ in "
    "length: do correlations still maximize the covariance?",
)
def directions_from_correlations(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, _components(_standardized(X), y, k, correlations_for_covariances)[0])


@mistake(pls, "This is principal components regression. How should y shape the directions?")
def principal_components_used(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, _components(_standardized(X), y, k, principal_direction)[0])


@mistake(pls, "This is least squares on all the columns. What should y be regressed on?")
def plain_least_squares(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, np.eye(X.shape[1]))


@mistake(pls, "This is the fit with k + 1 components. How many times does your loop run?")
def one_component_too_many(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, _components(_standardized(X), y, k + 1)[0])


@mistake(pls, "This is the fit with k − 1 components. How many times does your loop run?")
def one_component_too_few(X: Array, y: Array, k: int) -> Fit:
    return pls(X, y, k - 1)


@mistake(pls, "Only component k reaches your weights. What becomes of the ones before it?")
def last_component_only(X: Array, y: Array, k: int) -> Fit:
    return _with_intercept(X, y, pls(X, y, k)[0] - pls(X, y, k - 1)[0])


@mistake(
    pls,
    "The columns are centred but keep their units, so the widest one takes over. "
    "What else does standardizing do?",
)
def only_centred(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, _components(_centred(X), y, k)[0] * _sd(X)[:, None])


@mistake(pls, "You return a slope for each score. How do k slopes become p weights?")
def slopes_not_mapped_back(X: Array, y: Array, k: int) -> Fit:
    return _slopes(_components(_standardized(X), y, k)[1], y), y.mean()


@mistake(pls, "This is the fit for the standardized X. What must change for Xw + b to give it?")
def scaling_not_undone(X: Array, y: Array, k: int) -> Fit:
    return pls(X, y, k)[0] * _sd(X), y.mean()


@mistake(pls, "Your weights are per standard deviation. What are they per unit of each column?")
def weights_left_standardized(X: Array, y: Array, k: int) -> Fit:
    return _weights_times(X, y, k, _sd(X))


@mistake(
    pls,
    "You undo the scaling the wrong way round. If a column's numbers double, what happens to its "
    "weight?",
)
def multiplied_by_sd(X: Array, y: Array, k: int) -> Fit:
    return _weights_times(X, y, k, _sd(X) ** 2)


@mistake(
    pls,
    "Your weights are √(n/(n − 1)) times too large. Do you scale and unscale by the same sd?",
)
def unscaled_by_smaller_sd(X: Array, y: Array, k: int) -> Fit:
    return _weights_times(X, y, k, np.sqrt(len(X) / (len(X) - 1)))


@mistake(
    pls,
    "Your weights are √((n − 1)/n) of the right ones. Do you scale and unscale by the same sd?",
)
def unscaled_by_larger_sd(X: Array, y: Array, k: int) -> Fit:
    return _weights_times(X, y, k, np.sqrt((len(X) - 1) / len(X)))


@mistake(pls, "Your weights are for a standardized y. What brings them back to y's units?")
def response_left_standardized(X: Array, y: Array, k: int) -> Fit:
    return _weights_times(X, y, k, 1 / _sd(y))


@mistake(
    pls,
    "The weights are right, but b is the mean of y, which suits centred columns. "
    "What does Xw average?",
)
def intercept_is_mean_of_y(X: Array, y: Array, k: int) -> Fit:
    return pls(X, y, k)[0], y.mean()


@mistake(pls, "The weights are right, but b is 0. Which point must the fit pass through?")
def no_intercept(X: Array, y: Array, k: int) -> Fit:
    return pls(X, y, k)[0], 0.0


@mistake(pls, "The weights are right, but your fitted values average 0. Where did y's mean go?")
def mean_of_y_not_restored(X: Array, y: Array, k: int) -> Fit:
    return pls(X, _centred(y), k)


@mistake(pls, "The weights are right. In b, should the columns' means be added, or taken away?")
def means_added_to_intercept(X: Array, y: Array, k: int) -> Fit:
    w, b = pls(X, y, k)
    return w, 2 * y.mean() - b


@mistake(
    pls,
    "The weights are right, but b is worked out from the standardized ones. "
    "Which weights go with X's own means?",
)
def intercept_from_standardized_weights(X: Array, y: Array, k: int) -> Fit:
    return pls(X, y, k)[0], weights_left_standardized(X, y, k)[1]
