"""Wrong answers that students give on multicollinearity, each with its hint."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray as Array

from reference.multicollinearity.solution import (
    _standardized,
    coefficient_variances,
    condition_number,
    correlation_matrix,
    vif,
)
from ridgeline.authoring import mistake


def _centred(X: Array) -> Array:
    return X - X.mean(axis=0)


def _sd(X: Array) -> Array:
    return X.std(axis=0, ddof=1)


def _with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def _gram(X: Array) -> Array:
    return X.T @ X


@mistake(correlation_matrix, "These are covariances. What frees them of the columns' units?")
def covariance_matrix(X: Array) -> Array:
    return np.cov(X.T)


@mistake(
    correlation_matrix,
    "These are covariances, divided by n. What frees them of the columns' units?",
)
def covariance_over_n(X: Array) -> Array:
    return np.cov(X.T, ddof=0)


@mistake(correlation_matrix, "You are correlating the rows. Which axis holds the variables?")
def rows_correlated(X: Array) -> Array:
    return np.corrcoef(X)


@mistake(
    correlation_matrix,
    "Your diagonal is n/(n − 1), not 1. Do your standard deviations and your covariances divide "
    "by the same count? Check NumPy's defaults.",
)
def sd_divides_by_n(X: Array) -> Array:
    return correlation_matrix(X) * len(X) / (len(X) - 1)


@mistake(
    correlation_matrix,
    "Your diagonal is (n − 1)/n, not 1. Do your covariances and your standard deviations divide "
    "by the same count?",
)
def covariance_divides_by_n(X: Array) -> Array:
    return correlation_matrix(X) * (len(X) - 1) / len(X)


@mistake(correlation_matrix, "Your diagonal is n − 1, not 1. What turns a sum into a covariance?")
def products_not_averaged(X: Array) -> Array:
    return _gram(_standardized(X))


@mistake(
    correlation_matrix,
    "These are the cosines between the raw columns, so they change when a column is shifted. "
    "Where do the means come in?",
)
def cosines_of_raw_columns(X: Array) -> Array:
    return _gram(X / np.linalg.norm(X, axis=0))


@mistake(correlation_matrix, "The columns are scaled but not centred. Where do the means come in?")
def correlation_not_centred(X: Array) -> Array:
    return _gram(X / _sd(X)) / (len(X) - 1)


@mistake(
    correlation_matrix,
    "Each covariance is divided by two variances. What has the same units as a column?",
)
def divided_by_variances(X: Array) -> Array:
    return np.cov(X.T) / np.outer(_sd(X), _sd(X)) ** 2


@mistake(
    correlation_matrix,
    "Entry (i, j) is divided by column j's standard deviation twice. What shape is your divisor?",
)
def one_sd_used_twice(X: Array) -> Array:
    return np.cov(X.T) / _sd(X) ** 2


@mistake(
    correlation_matrix,
    "One mean and one standard deviation serve the whole table. Along which axis should they run?",
)
def correlation_without_axis(X: Array) -> Array:
    return _gram((X - X.mean()) / X.std(ddof=1)) / (len(X) - 1)


@mistake(correlation_matrix, "Only the upper triangle is filled. What belongs in entry (j, i)?")
def upper_triangle_only(X: Array) -> Array:
    return np.triu(correlation_matrix(X))


@mistake(correlation_matrix, "Your diagonal is 0. How does a column correlate with itself?")
def diagonal_left_empty(X: Array) -> Array:
    return correlation_matrix(X) - np.eye(X.shape[1])


def _residuals(design: Array, column: Array) -> Array:
    return column - design @ np.linalg.lstsq(design, column)[0]


def _rss(X: Array, design: Callable[[int], Array]) -> Array:
    return np.array([np.sum(_residuals(design(j), x) ** 2) for j, x in enumerate(X.T)])


def _tss(X: Array) -> Array:
    return np.sum(_centred(X) ** 2, axis=0)


def _r_squared(X: Array) -> Array:
    return 1 - 1 / vif(X)


@mistake(vif, "Your auxiliary fits are forced through the origin. What do they lack?")
def auxiliary_fit_without_intercept(X: Array) -> Array:
    return _tss(X) / _rss(X, lambda j: np.delete(X, j, axis=1))


@mistake(
    vif,
    "Neither your auxiliary fits nor their R² allow for the columns' means. "
    "Should shifting a column change its VIF?",
)
def uncentred_vif(X: Array) -> Array:
    return np.sum(X**2, axis=0) * np.diag(np.linalg.inv(_gram(X)))


@mistake(vif, "Your total sum of squares is measured from zero. From what should it be measured?")
def total_not_centred(X: Array) -> Array:
    return vif(X) * np.sum(X**2, axis=0) / _tss(X)


@mistake(vif, "Your fits have an intercept, but their residuals leave it out. Where does it go?")
def intercept_left_out_of_residuals(X: Array) -> Array:
    fits = [
        np.linalg.lstsq(_with_ones(np.delete(X, j, axis=1)), x)[0][0] for j, x in enumerate(X.T)
    ]
    return _tss(X) / (_tss(X) / vif(X) + len(X) * np.square(fits))


@mistake(vif, "These are the R² of the auxiliary fits. How does a VIF follow from one?")
def returns_r_squared(X: Array) -> Array:
    return _r_squared(X)


@mistake(vif, "You return 1 − R², the tolerance. Is a division missing, or a pair of brackets?")
def returns_tolerance(X: Array) -> Array:
    return 1 / vif(X)


@mistake(vif, "You return 1/R². Which share of the column's variation is RSS/TSS?")
def one_over_r_squared(X: Array) -> Array:
    return 1 / _r_squared(X)


@mistake(vif, "Your R² is squared once more. Is the number that you square already R²?")
def r_squared_squared(X: Array) -> Array:
    return 1 / (1 - _r_squared(X) ** 2)


@mistake(vif, "You return the first column's VIF alone. Is `return` inside the loop?")
def first_vif_only(X: Array) -> Array:
    return vif(X)[:1]


@mistake(vif, "You use the correlation R where R² belongs. How are the two related?")
def r_not_squared(X: Array) -> Array:
    return 1 / (1 - np.sqrt(abs(_r_squared(X))))


@mistake(vif, "You use the adjusted R². Does the plain one count degrees of freedom?")
def adjusted_r_squared(X: Array) -> Array:
    return vif(X) * (len(X) - X.shape[1]) / (len(X) - 1)


@mistake(
    vif,
    "Each column is compared with its closest partner alone. "
    "Could several columns together predict it better?",
)
def largest_pairwise_correlation(X: Array) -> Array:
    return 1 / (1 - np.max((correlation_matrix(X) - np.eye(X.shape[1])) ** 2, axis=0))


@mistake(
    vif,
    "Column j is regressed only on the columns after it. Which ones does each fit leave out?",
)
def earlier_columns_dropped(X: Array) -> Array:
    return _tss(X) / _rss(X, lambda j: _with_ones(X[:, j + 1 :]))


@mistake(
    vif,
    "Column j is regressed only on the columns before it. Which ones does each fit leave out?",
)
def later_columns_dropped(X: Array) -> Array:
    return _tss(X) / _rss(X, lambda j: _with_ones(X[:, :j]))


@mistake(
    vif,
    "Each value is the VIF over that column's variance. Which matrix is free of the units?",
)
def covariance_inverted(X: Array) -> Array:
    return vif(X) / _sd(X) ** 2


@mistake(vif, "Your values are n − 1 times too small. How does ZᵀZ differ from the correlations?")
def gram_matrix_inverted(X: Array) -> Array:
    return vif(X) / (len(X) - 1)


@mistake(
    vif,
    "Every VIF comes out as 1, as if the other columns explained nothing. Where do they come in? "
    "If you invert a matrix, is it inverted as a whole?",
)
def always_one(X: Array) -> Array:
    return np.ones(X.shape[1])


@mistake(vif, "The last column gets no VIF. Where does your loop stop?")
def last_column_skipped(X: Array) -> Array:
    return vif(X)[:-1]


@mistake(vif, "The first column gets no VIF. Does X come with a column of ones?")
def first_column_skipped(X: Array) -> Array:
    return vif(X)[1:]


@mistake(condition_number, "This is for X in its own units. Which matrix does the docstring name?")
def raw_columns(X: Array) -> float:
    return np.linalg.cond(X)


@mistake(
    condition_number,
    "This is for the raw X with a column of ones. Which matrix does the docstring name?",
)
def raw_columns_with_ones(X: Array) -> float:
    return np.linalg.cond(_with_ones(X))


@mistake(
    condition_number,
    "A column of ones is counted among the columns. Is it part of the standardized X?",
    minor=True,
)
def standardized_with_ones(X: Array) -> float:
    return np.linalg.cond(_with_ones(_standardized(X)))


@mistake(condition_number, "The columns are centred but keep their units. What else is needed?")
def columns_only_centred(X: Array) -> float:
    return np.linalg.cond(_centred(X))


@mistake(condition_number, "The columns are scaled but not centred. Where do the means come in?")
def columns_only_scaled(X: Array) -> float:
    return np.linalg.cond(X / _sd(X))


@mistake(condition_number, "The columns get length 1, but are not centred. Is that standardizing?")
def unit_length_columns(X: Array) -> float:
    return np.linalg.cond(X / np.linalg.norm(X, axis=0))


@mistake(condition_number, "Each column is divided by its variance. Does that remove its units?")
def scaled_by_variance(X: Array) -> float:
    return np.linalg.cond(_standardized(X) / _sd(X))


@mistake(
    condition_number,
    "One mean and one standard deviation serve the whole table. Along which axis should they run?",
)
def standardized_without_axis(X: Array) -> float:
    return np.linalg.cond(X - X.mean())


@mistake(
    condition_number,
    "You get the square: the condition number of ZᵀZ, or of the correlation matrix. "
    "How do their eigenvalues relate to Z's singular values?",
)
def eigenvalue_ratio(X: Array) -> float:
    return condition_number(X) ** 2


@mistake(
    condition_number,
    "This is the condition number of the raw XᵀX. Which matrix does the docstring name?",
)
def raw_gram_matrix(X: Array) -> float:
    return np.linalg.cond(X) ** 2


@mistake(
    condition_number,
    "This is the condition number of the covariance matrix. Which matrix does the docstring name?",
)
def covariance_eigenvalue_ratio(X: Array) -> float:
    return np.linalg.cond(np.cov(X.T))


@mistake(
    condition_number,
    "You get the square root of the right value. Is it eigenvalues or singular values that need "
    "a root?",
)
def root_of_singular_values(X: Array) -> float:
    return condition_number(X) ** 0.5


@mistake(condition_number, "You scale each column to run from 0 to 1. What does standardizing do?")
def columns_scaled_to_unit_range(X: Array) -> float:
    return np.linalg.cond((X - X.min(axis=0)) / np.ptp(X, axis=0))


@mistake(
    condition_number,
    "You divide the smallest by the largest. In which order do your values arrive?",
)
def smallest_over_largest(X: Array) -> float:
    return 1 / condition_number(X)


@mistake(
    condition_number,
    "You divide the first eigenvalue by the last, as `eig` gives them. Does it promise an order?",
)
def ends_of_unsorted_eigenvalues(X: Array) -> float:
    values = np.linalg.eigvals(correlation_matrix(X)).real
    return np.sqrt(values[0] / values[-1])


def _eigenpairs(X: Array) -> tuple[Array, Array]:
    return np.linalg.eigh(correlation_matrix(X))


def _summed(X: Array, sigma2: float, terms: Array) -> Array:
    return sigma2 / (len(X) - 1) * terms.sum(axis=1)


@mistake(
    coefficient_variances,
    "Your variances are (n − 1)/n of the right ones. What multiple of the correlation matrix is "
    "ZᵀZ, when standard deviations divide by n − 1?",
)
def n_for_n_minus_1(X: Array, sigma2: float) -> Array:
    return sigma2 * vif(X) / len(X)


@mistake(coefficient_variances, "You return σ² times the VIF. Where does the number of rows enter?")
def not_divided_by_rows(X: Array, sigma2: float) -> Array:
    return sigma2 * vif(X)


@mistake(
    coefficient_variances,
    "You divide by n − 1 once too often. Does the matrix that you decompose hold that factor too?",
)
def divided_by_rows_twice(X: Array, sigma2: float) -> Array:
    return sigma2 * vif(X) / (len(X) - 1) ** 2


@mistake(
    coefficient_variances,
    "You divide by n − p − 1, which belongs to estimating σ². Does it need estimating here?",
)
def residual_degrees_of_freedom(X: Array, sigma2: float) -> Array:
    return sigma2 * vif(X) / (len(X) - X.shape[1] - 1)


@mistake(coefficient_variances, "Your factor is σ²/n, less 1. Which is done first, / or -?")
def brackets_missing(X: Array, sigma2: float) -> Array:
    return (sigma2 / len(X) - 1) * vif(X)


@mistake(coefficient_variances, "You square sigma2. Is it σ, or σ² already?")
def noise_variance_squared(X: Array, sigma2: float) -> Array:
    return coefficient_variances(X, sigma2**2)


@mistake(coefficient_variances, "You use σ where σ² belongs. What does sigma2 hold?")
def noise_sd_for_variance(X: Array, sigma2: float) -> Array:
    return coefficient_variances(X, sigma2**0.5)


@mistake(coefficient_variances, "Your result does not depend on sigma2. Where does noise enter?")
def noise_ignored(X: Array, sigma2: float) -> Array:
    return coefficient_variances(X, 1.0)


@mistake(coefficient_variances, "These are standard errors. How is a variance related to one?")
def returns_standard_errors(X: Array, sigma2: float) -> Array:
    return np.sqrt(coefficient_variances(X, sigma2))


@mistake(
    coefficient_variances,
    "These are the variances of the weights in X's own units. "
    "Does your matrix hold covariances, or correlations?",
)
def variances_in_own_units(X: Array, sigma2: float) -> Array:
    return coefficient_variances(X, sigma2) / _sd(X) ** 2


@mistake(
    coefficient_variances,
    "You work from the raw XᵀX. Which matrix's eigenpairs does the formula use?",
)
def raw_gram_inverted(X: Array, sigma2: float) -> Array:
    return sigma2 * np.diag(np.linalg.inv(_gram(X)))


_PER_EIGENVALUE = (
    "You get one value for each eigenvalue, and the eigenvectors cancel out. "
    "Which index does the sum run over, and which index does d carry?"
)


@mistake(coefficient_variances, _PER_EIGENVALUE)
def summed_over_wrong_axis(X: Array, sigma2: float) -> Array:
    return sigma2 / (len(X) - 1) / _eigenpairs(X)[0]


@mistake(coefficient_variances, _PER_EIGENVALUE)
def summed_over_wrong_axis_of_eig(X: Array, sigma2: float) -> Array:
    return sigma2 / (len(X) - 1) / np.linalg.eigvals(correlation_matrix(X)).real


_ROWS_AS_VECTORS = "You use v_lj where v_jl belongs. Is an eigenvector a row, or a column?"


@mistake(coefficient_variances, _ROWS_AS_VECTORS)
def eigenvectors_read_as_rows(X: Array, sigma2: float) -> Array:
    values, vectors = _eigenpairs(X)
    return _summed(X, sigma2, vectors.T**2 / values)


@mistake(coefficient_variances, _ROWS_AS_VECTORS)
def eigenvectors_of_eig_read_as_rows(X: Array, sigma2: float) -> Array:
    values, vectors = np.linalg.eig(correlation_matrix(X))
    return _summed(X, sigma2, vectors.real.T**2 / values.real)


@mistake(
    coefficient_variances,
    "Eigenvalues are paired with the wrong eigenvectors. Did you reorder one and not the other?",
)
def eigenpairs_mismatched(X: Array, sigma2: float) -> Array:
    values, vectors = _eigenpairs(X)
    return _summed(X, sigma2, vectors**2 / values[::-1])


@mistake(
    coefficient_variances,
    "The eigenvectors' entries keep their signs in your sum. Can a variance be negative?",
)
def entries_not_squared(X: Array, sigma2: float) -> Array:
    values, vectors = _eigenpairs(X)
    return _summed(X, sigma2, vectors / values)


@mistake(coefficient_variances, "You divide by d_l². Which part of each term is squared?")
def eigenvalues_squared(X: Array, sigma2: float) -> Array:
    values, vectors = _eigenpairs(X)
    return _summed(X, sigma2, (vectors / values) ** 2)


@mistake(
    coefficient_variances,
    "Every weight gets σ²/(n − 1), as if the columns were uncorrelated. "
    "What should a small eigenvalue do to its term?",
)
def no_inflation(X: Array, sigma2: float) -> Array:
    return np.full(X.shape[1], sigma2 / (len(X) - 1))
