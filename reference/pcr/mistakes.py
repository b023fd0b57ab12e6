"""Wrong answers that students give on principal components, each with its hint."""

import numpy as np
from numpy import ndarray as Array

from reference.pcr.solution import _standardized, explained_variance, pca, pcr
from ridgeline.authoring import mistake

Components = tuple[Array, Array]
Fit = tuple[Array, float]

_ONLY_CENTRED = (
    "The columns are centred but keep their units, so the widest one takes over. "
    "What else does standardizing do?"
)
_ONLY_SCALED = "The columns are scaled but not centred. Where do the means come in?"
_NOT_STANDARDIZED = "You decompose X as it arrives. Which matrix does the docstring name?"
_UNSORTED = "You take the components in the order that `eig` gives. Does it promise an order?"
_SMALLEST_FIRST = "You start from the smallest variance. In which order do your eigenvalues come?"
_ROWS = (
    "Rows and columns of the eigenvector matrix have changed places. "
    "Along which axis does one direction lie, in what your decomposition returns?"
)
_ROWS_SORTED = "You reorder the rows of the eigenvector matrix. Is an eigenvector a row?"
_RESHAPED = "The directions' entries are scrambled. Does `reshape` do what a transpose does?"


def _sd(X: Array) -> Array:
    return X.std(axis=0, ddof=1)


def _centred(X: Array) -> Array:
    return X - X.mean(axis=0)


def _leading(A: Array, k: int | None = None) -> Components:
    """The components of A just as it is."""
    _, singular_values, rows = np.linalg.svd(A, full_matrices=False)
    return rows[:k].T, singular_values[:k] ** 2 / (len(A) - 1)


def _ascending(X: Array) -> Components:
    values, vectors = np.linalg.eigh(np.cov(_standardized(X).T))
    return vectors, values


def _unsorted(X: Array) -> Components:
    values, vectors = np.linalg.eig(np.cov(_standardized(X).T))
    return vectors.real, values.real


def _first(components: Components, k: int) -> Components:
    return components[0][:, :k], components[1][:k]


@mistake(pca, _UNSORTED)
def never_sorted(X: Array, k: int) -> Components:
    return _first(_unsorted(X), k)


@mistake(pca, _SMALLEST_FIRST)
def smallest_components(X: Array, k: int) -> Components:
    if len(X) <= X.shape[1]:  # the smallest variances tie at zero, so there is no one result
        return np.full((X.shape[1], k), np.nan), np.full(k, np.nan)
    directions, variances = pca(X, X.shape[1])
    return _first((directions[:, ::-1], variances[::-1]), k)


@mistake(pca, "These are the right components, in reverse. Which should come first?")
def largest_last(X: Array, k: int) -> Components:
    directions, variances = pca(X, k)
    return directions[:, ::-1], variances[::-1]


@mistake(
    pca,
    "The variances are the largest, but the directions belong to the smallest. "
    "When you reorder the eigenvalues, what must move with them?",
)
def values_reversed_but_not_vectors(X: Array, k: int) -> Components:
    return _ascending(X)[0][:, :k], pca(X, k)[1]


@mistake(
    pca,
    "The variances are sorted, but the directions are not. What must move with each eigenvalue?",
)
def values_sorted_but_not_vectors(X: Array, k: int) -> Components:
    return never_sorted(X, k)[0], pca(X, k)[1]


@mistake(pca, _ROWS_SORTED)
def rows_sorted(X: Array, k: int) -> Components:
    return _ascending(X)[0][::-1, :k], pca(X, k)[1]


@mistake(
    pca, "Each direction's entries are in reverse. Which axes do you flip, and which should you?"
)
def both_axes_flipped(X: Array, k: int) -> Components:
    directions, variances = pca(X, k)
    return directions[::-1], variances


@mistake(pca, _ROWS)
def rows_of_eigh(X: Array, k: int) -> Components:
    return _ascending(X)[0][::-1][:k].T, pca(X, k)[1]


def _sorted_rows_of_eig(X: Array) -> Array:
    vectors, values = _unsorted(X)
    return vectors[np.argsort(-values)]


@mistake(pca, _ROWS_SORTED)
def rows_of_eig_sorted(X: Array, k: int) -> Components:
    return _sorted_rows_of_eig(X)[:, :k], pca(X, k)[1]


@mistake(pca, _ROWS)
def rows_of_eig(X: Array, k: int) -> Components:
    return _sorted_rows_of_eig(X)[:k].T, pca(X, k)[1]


@mistake(pca, _ROWS)
def columns_of_vt(X: Array, k: int) -> Components:
    return _leading(_standardized(X))[0].T[:, :k], pca(X, k)[1]


@mistake(pca, _RESHAPED)
def reshape_for_transpose(X: Array, k: int) -> Components:
    directions, variances = pca(X, k)
    return directions.T.reshape(-1, k), variances


@mistake(pca, _ONLY_CENTRED)
def only_centred(X: Array, k: int) -> Components:
    return _leading(_centred(X), k)


@mistake(pca, _ONLY_SCALED)
def only_scaled(X: Array, k: int) -> Components:
    return _leading(X / _sd(X), k)


@mistake(pca, _NOT_STANDARDIZED)
def raw_data_decomposed(X: Array, k: int) -> Components:
    return _leading(X, k)


def _times(X: Array, k: int, factor: float) -> Components:
    directions, variances = pca(X, k)
    return directions, variances * factor


@mistake(
    pca,
    "The variances are n/(n − 1) times too large. By what count does your standard deviation "
    "divide? Check NumPy's default.",
)
def sd_divides_by_n(X: Array, k: int) -> Components:
    return _times(X, k, len(X) / (len(X) - 1))


@mistake(pca, "The variances are (n − 1)/n of the right ones. By what count do they divide?")
def variance_divides_by_n(X: Array, k: int) -> Components:
    return _times(X, k, (len(X) - 1) / len(X))


@mistake(pca, "You return the scores' sums of squares. What turns one into a variance?")
def sums_of_squares(X: Array, k: int) -> Components:
    return _times(X, k, len(X) - 1)


@mistake(pca, "You return each component's share of the variance. What does the docstring ask for?")
def shares_for_variances(X: Array, k: int) -> Components:
    return _times(X, k, 1 / X.shape[1])


@mistake(pca, "You return singular values. How does the variance of a score follow from one?")
def singular_values_for_variances(X: Array, k: int) -> Components:
    directions, variances = pca(X, k)
    return directions, np.sqrt(variances * (len(X) - 1))


@mistake(pca, "You divide the singular values by n − 1 as they are. Is a variance in their units?")
def singular_values_not_squared(X: Array, k: int) -> Components:
    directions, variances = pca(X, k)
    return directions, np.sqrt(variances / (len(X) - 1))


@mistake(pca, "Each direction is scaled by its score's standard deviation. How long should it be?")
def loadings_for_directions(X: Array, k: int) -> Components:
    directions, variances = pca(X, k)
    return directions * np.sqrt(variances), variances


@mistake(pca, "You return the scores, a row for each observation. What is X multiplied by?")
def scores_for_directions(X: Array, k: int) -> Components:
    directions, variances = pca(X, k)
    return _standardized(X) @ directions, variances


@mistake(pca, "Your directions have an entry for each row. Which factor of the SVD has p of them?")
def left_singular_vectors(X: Array, k: int) -> Components:
    scores, variances = scores_for_directions(X, k)
    return scores / np.linalg.norm(scores, axis=0), variances


@mistake(pca, "You return the variances of all the components. How many are asked for?")
def variances_not_cut(X: Array, k: int) -> Components:
    return pca(X, k)[0], _ascending(X)[1][::-1]


def _variances(X: Array) -> Array:
    """Read back from the solution, so that the mistakes built on it also serve in pairs."""
    return np.diff(explained_variance(X), prepend=0) * X.shape[1]


def _running_shares(values: Array) -> Array:
    return np.cumsum(values) / values.sum()


@mistake(
    explained_variance, "These are the shares one by one. What do the first two hold together?"
)
def not_cumulative(X: Array) -> Array:
    return _variances(X) / X.shape[1]


@mistake(explained_variance, _SMALLEST_FIRST)
def smallest_summed_first(X: Array) -> Array:
    return _running_shares(_variances(X)[::-1])


@mistake(explained_variance, _UNSORTED)
def shares_never_sorted(X: Array) -> Array:
    return _running_shares(_unsorted(X)[1])


@mistake(
    explained_variance,
    "Your shares start at 1 and fall. Do you put the components in order before adding, or after?",
)
def reversed_after_summing(X: Array) -> Array:
    return smallest_summed_first(X)[::-1]


@mistake(
    explained_variance,
    "You add up singular values, or standard deviations. How does a variance follow from one?",
)
def shares_of_singular_values(X: Array) -> Array:
    return _running_shares(np.sqrt(_variances(X)))


@mistake(explained_variance, "You square numbers that are variances already. Which need squaring?")
def shares_of_squared_eigenvalues(X: Array) -> Array:
    return _running_shares(_variances(X) ** 2)


@mistake(explained_variance, _ONLY_CENTRED)
def shares_only_centred(X: Array) -> Array:
    return _running_shares(_leading(_centred(X))[1])


@mistake(explained_variance, _ONLY_SCALED)
def shares_only_scaled(X: Array) -> Array:
    return _running_shares(_leading(X / _sd(X))[1])


@mistake(explained_variance, _NOT_STANDARDIZED)
def shares_of_raw_data(X: Array) -> Array:
    return _running_shares(_leading(X)[1])


@mistake(explained_variance, "Your last entry is p, not 1. A share of what?")
def not_divided_by_total(X: Array) -> Array:
    return np.cumsum(_variances(X))


@mistake(
    explained_variance,
    "You divide by the sum of the running totals. Which one number is the whole variance?",
)
def divided_by_running_totals(X: Array) -> Array:
    return explained_variance(X) / explained_variance(X).sum()


@mistake(explained_variance, "These are percentages. Between which numbers does a share lie?")
def percentages(X: Array) -> Array:
    return 100 * explained_variance(X)


@mistake(
    explained_variance,
    "Every component gets the same share, as each standardized column would. "
    "Whose variances should you add up?",
)
def columns_for_components(X: Array) -> Array:
    return _running_shares(np.ones(X.shape[1]))


def _with_intercept(X: Array, y: Array, w: Array) -> Fit:
    return w, y.mean() - X.mean(axis=0) @ w


def _slopes(scores: Array, y: Array) -> Array:
    return np.linalg.lstsq(_centred(scores), _centred(y))[0]


def _fit_along(X: Array, y: Array, directions: Array) -> Fit:
    slopes = _slopes(_standardized(X) @ directions, y)
    return _with_intercept(X, y, directions @ slopes / _sd(X))


def _weights_times(X: Array, y: Array, k: int, factor: Array | float) -> Fit:
    return _with_intercept(X, y, pcr(X, y, k)[0] * factor)


@mistake(pcr, "This is the fit for the standardized X. What must change for Xw + b to give it?")
def scaling_not_undone(X: Array, y: Array, k: int) -> Fit:
    return pcr(X, y, k)[0] * _sd(X), y.mean()


@mistake(pcr, "Your weights are per standard deviation. What are they per unit of each column?")
def weights_left_standardized(X: Array, y: Array, k: int) -> Fit:
    return _weights_times(X, y, k, _sd(X))


@mistake(
    pcr,
    "You undo the scaling the wrong way round. If a column's numbers double, what happens to its "
    "weight?",
)
def multiplied_by_sd(X: Array, y: Array, k: int) -> Fit:
    return _weights_times(X, y, k, _sd(X) ** 2)


@mistake(
    pcr,
    "Your weights are √(n/(n − 1)) times too large. Do you scale and unscale by the same sd?",
)
def unscaled_by_smaller_sd(X: Array, y: Array, k: int) -> Fit:
    return _weights_times(X, y, k, np.sqrt(len(X) / (len(X) - 1)))


@mistake(
    pcr,
    "Your weights are √((n − 1)/n) of the right ones. Do you scale and unscale by the same sd?",
)
def unscaled_by_larger_sd(X: Array, y: Array, k: int) -> Fit:
    return _weights_times(X, y, k, np.sqrt((len(X) - 1) / len(X)))


@mistake(pcr, "Your weights are for a standardized y. What brings them back to y's units?")
def response_left_standardized(X: Array, y: Array, k: int) -> Fit:
    return _weights_times(X, y, k, 1 / _sd(y))


@mistake(
    pcr,
    "Your weights are n − 1 times too large. Is a slope divided by its score's variance, or by "
    "its sum of squares?",
)
def slopes_over_variances(X: Array, y: Array, k: int) -> Fit:
    return _weights_times(X, y, k, len(X) - 1)


@mistake(pcr, "Your slopes treat each score as having length 1. How long is it?")
def scores_taken_as_unit(X: Array, y: Array, k: int) -> Fit:
    directions = pca(X, k)[0]
    return _with_intercept(X, y, directions @ (y @ _standardized(X) @ directions) / _sd(X))


@mistake(
    pcr,
    "The weights are right, but b is the mean of y, which suits centred columns. "
    "What does Xw average?",
)
def intercept_is_mean_of_y(X: Array, y: Array, k: int) -> Fit:
    return pcr(X, y, k)[0], y.mean()


@mistake(pcr, "The weights are right, but b is 0. Which point must the fit pass through?")
def no_intercept(X: Array, y: Array, k: int) -> Fit:
    return pcr(X, y, k)[0], 0.0


@mistake(pcr, "The weights are right, but your fitted values average 0. Where did y's mean go?")
def mean_of_y_not_restored(X: Array, y: Array, k: int) -> Fit:
    return pcr(X, _centred(y), k)


@mistake(pcr, "The weights are right. In b, should the columns' means be added, or taken away?")
def means_added_to_intercept(X: Array, y: Array, k: int) -> Fit:
    w, b = pcr(X, y, k)
    return w, 2 * y.mean() - b


@mistake(
    pcr,
    "The weights are right, but b is worked out from the standardized ones. "
    "Which weights go with X's own means?",
)
def intercept_from_standardized_weights(X: Array, y: Array, k: int) -> Fit:
    return pcr(X, y, k)[0], weights_left_standardized(X, y, k)[1]


@mistake(pcr, _ONLY_CENTRED)
def fit_only_centred(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, only_centred(X, k)[0] * _sd(X)[:, None])


@mistake(
    pcr,
    "You decompose X as it arrives, and fit through the origin. Which matrix does the docstring "
    "name, and where does b come from?",
)
def fit_on_raw_data(X: Array, y: Array, k: int) -> Fit:
    directions = raw_data_decomposed(X, k)[0]
    return directions @ np.linalg.lstsq(X @ directions, y)[0], 0.0


@mistake(
    pcr,
    "Your directions are those of the unscaled columns, but your scores use the standardized "
    "ones. Which matrix do you decompose?",
)
def directions_of_unscaled_columns(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, only_centred(X, k)[0])


_RAW_SCORES = (
    "The directions are for the standardized X, but your scores come from columns in their own "
    "units. Which matrix do you project?"
)


@mistake(pcr, _RAW_SCORES)
def raw_data_projected(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, pca(X, k)[0] * _sd(X)[:, None])


@mistake(pcr, _RAW_SCORES)
def raw_data_projected_then_unscaled(X: Array, y: Array, k: int) -> Fit:
    return _with_intercept(X, y, raw_data_projected(X, y, k)[0] / _sd(X))


@mistake(pcr, _RAW_SCORES)
def raw_data_projected_without_intercept(X: Array, y: Array, k: int) -> Fit:
    directions = pca(X, k)[0]
    slopes = np.linalg.lstsq(X @ directions, _centred(y))[0]
    return _with_intercept(X, y, directions @ slopes / _sd(X))


@mistake(pcr, "You return a slope for each score. How do k slopes become p weights?")
def slopes_not_mapped_back(X: Array, y: Array, k: int) -> Fit:
    return _slopes(scores_for_directions(X, k)[0], y), y.mean()


@mistake(pcr, "This is least squares on all the components. Where does k come in?")
def all_components_kept(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, np.eye(X.shape[1]))


@mistake(pcr, "This is the fit with k + 1 components. Where does your slice or loop end?")
def one_component_too_many(X: Array, y: Array, k: int) -> Fit:
    return pcr(X, y, k + 1)


@mistake(pcr, "This is the fit with k − 1 components. Where does your slice or loop end?")
def one_component_too_few(X: Array, y: Array, k: int) -> Fit:
    return pcr(X, y, k - 1)


@mistake(pcr, "Only component k reaches your weights. What becomes of the ones before it?")
def last_component_only(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, pca(X, k)[0][:, -1:])


@mistake(pcr, "You keep the k scores that fit y best. Does y have a say in which come first?")
def components_chosen_by_y(X: Array, y: Array, k: int) -> Fit:
    directions = pca(X, min(len(X) - 1, X.shape[1]))[0]
    scores = _standardized(X) @ directions
    return _fit_along(X, y, directions[:, np.argsort(-np.abs(y @ scores) / _sd(scores))[:k]])


@mistake(pcr, _SMALLEST_FIRST)
def fit_on_smallest_components(X: Array, y: Array, k: int) -> Fit:
    if len(X) <= X.shape[1]:  # the smallest variances tie at zero, so there is no one result
        return np.full(X.shape[1], np.nan), np.nan
    return _fit_along(X, y, smallest_components(X, k)[0])


@mistake(pcr, _UNSORTED)
def fit_on_unsorted_components(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, never_sorted(X, k)[0])


@mistake(pcr, _ROWS)
def fit_on_columns_of_vt(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, columns_of_vt(X, k)[0])


@mistake(pcr, _RESHAPED)
def fit_on_reshaped_directions(X: Array, y: Array, k: int) -> Fit:
    return _fit_along(X, y, reshape_for_transpose(X, k)[0])
