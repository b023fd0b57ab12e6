"""Wrong answers that students give on least squares, each with the hint that it earns."""

from typing import Any

import numpy as np

from reference.least_squares import solution
from ridgeline.authoring import mistake

Array = np.ndarray
Scaled = tuple[Array, Any, Any]
Fit = tuple[Array, float]


def _sd(X: Array) -> Array:
    return X.std(axis=0, ddof=1)


def _centred(X: Array) -> Array:
    return X - X.mean(axis=0)


def _scaled(X: Array, mean: Any, sd: Any) -> Scaled:
    return (X - mean) / sd, mean, sd


def _with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def _squares(values: Array) -> float:
    return float(values @ values)


# standardize

_COUNT = "What does the docstring divide by, and what does NumPy by default?"
_ONE_FOR_ALL = "One mean and one sd serve the whole matrix. How many of each should there be"


@mistake(solution.standardize, f"Your standard deviation divides by n. {_COUNT}")
def sd_divides_by_n(X: Array) -> Scaled:
    return _scaled(X, X.mean(axis=0), X.std(axis=0))


@mistake(solution.standardize, "Your sd is right, but Z uses one that divides by n. Why two?")
def z_uses_another_sd(X: Array) -> Scaled:
    return _centred(X) / X.std(axis=0), X.mean(axis=0), _sd(X)


@mistake(solution.standardize, "Z is right, but the sd that you return divides by n. Why two?")
def returned_sd_divides_by_n(X: Array) -> Scaled:
    return _centred(X) / _sd(X), X.mean(axis=0), X.std(axis=0)


@mistake(solution.standardize, f"{_ONE_FOR_ALL}?")
def no_axis(X: Array) -> Scaled:
    return _scaled(X, X.mean(), X.std(ddof=1))


@mistake(solution.standardize, f"{_ONE_FOR_ALL}, and what count should the sd divide by?")
def no_axis_and_divides_by_n(X: Array) -> Scaled:
    return _scaled(X, X.mean(), X.std())


@mistake(solution.standardize, "One sd serves the whole matrix. Do all columns share a unit?")
def sd_has_no_axis(X: Array) -> Scaled:
    return _scaled(X, X.mean(axis=0), X.std(ddof=1))


@mistake(solution.standardize, "One mean serves the whole matrix. How many should there be?")
def mean_has_no_axis(X: Array) -> Scaled:
    return _scaled(X, X.mean(), _sd(X))


@mistake(solution.standardize, "You standardize each row. Along which axis does a predictor run?")
def rows_standardized(X: Array) -> Scaled:
    return _scaled(X, X.mean(axis=1, keepdims=True), X.std(axis=1, ddof=1, keepdims=True))


@mistake(solution.standardize, "You scale by the variance. What units does a variance have?")
def variance_for_sd(X: Array) -> Scaled:
    return _scaled(X, X.mean(axis=0), _sd(X) ** 2)


@mistake(solution.standardize, "Your sd is right, but Z is divided by its square. Which is due?")
def z_divided_by_variance(X: Array) -> Scaled:
    return _centred(X) / _sd(X) ** 2, X.mean(axis=0), _sd(X)


@mistake(solution.standardize, "Z is scaled but not centred. What should its column means be?")
def not_centred(X: Array) -> Scaled:
    _, mean, sd = solution.standardize(X)
    return X / sd, mean, sd


@mistake(solution.standardize, "Z is centred but not scaled. Where do you use sd?")
def not_scaled(X: Array) -> Scaled:
    _, mean, sd = solution.standardize(X)
    return X - mean, mean, sd


@mistake(solution.standardize, "Z is X as it arrived. Where do you use mean and sd?")
def x_returned_as_it_is(X: Array) -> Scaled:
    _, mean, sd = solution.standardize(X)
    return X, mean, sd


@mistake(solution.standardize, "Only the mean gets divided by sd. Which comes first, - or /?")
def centring_without_brackets(X: Array) -> Scaled:
    _, mean, sd = solution.standardize(X)
    return X - mean / sd, mean, sd


@mistake(solution.standardize, "You subtract the mean after scaling. What units is the mean in?")
def scaled_before_centring(X: Array) -> Scaled:
    return X / _sd(X) - X.mean(axis=0), X.mean(axis=0), _sd(X)


@mistake(solution.standardize, "You return the mean and sd of Z. Whose would undo the scaling?")
def statistics_of_z(X: Array) -> Scaled:
    Z = _centred(X) / _sd(X)
    return Z, Z.mean(axis=0), _sd(Z)


@mistake(
    solution.standardize, "Each sd includes the earlier columns' squares. When is your sum reset?"
)
def squares_never_reset(X: Array) -> Scaled:
    mean, sd = X.mean(axis=0), np.sqrt(np.cumsum(X.var(axis=0, ddof=1)))
    return (X - mean) / sd, mean, sd


@mistake(solution.standardize, "The mean that you return is zero. Do you take it after centring?")
def mean_taken_after_centring(X: Array) -> Scaled:
    return _scaled(_centred(X), np.zeros(X.shape[1]), _sd(X))


@mistake(solution.standardize, "Your sd is the root of a plain sum of squares. Where is the count?")
def squares_not_averaged(X: Array) -> Scaled:
    return _scaled(X, X.mean(axis=0), np.linalg.norm(_centred(X), axis=0))


@mistake(solution.standardize, "Your variance divides by n and then loses 1. Are brackets missing?")
def n_minus_1_without_brackets(X: Array) -> Scaled:
    return _scaled(X, X.mean(axis=0), np.sqrt(X.var(axis=0) - 1))


@mistake(solution.standardize, "Your sd measures distance from zero. From what should it?")
def sd_about_zero(X: Array) -> Scaled:
    return _scaled(X, X.mean(axis=0), np.sqrt(np.sum(X**2, axis=0) / (len(X) - 1)))


@mistake(solution.standardize, "You divide by each column's range. Which spread is asked for?")
def range_for_sd(X: Array) -> Scaled:
    return _scaled(X, X.mean(axis=0), np.ptp(X, axis=0))


@mistake(solution.standardize, "Your Z runs from 0 to 1. What should its mean and sd be?")
def min_max_scaled(X: Array) -> Scaled:
    return (X - X.min(axis=0)) / np.ptp(X, axis=0), X.mean(axis=0), _sd(X)


@mistake(solution.standardize, "You centre on the median. Which centre does the docstring name?")
def median_for_mean(X: Array) -> Scaled:
    return _scaled(X, np.median(X, axis=0), _sd(X))


def _first_columns(X: Array, count: int) -> Scaled:
    return solution.standardize(X[:, list(range(count))])


@mistake(solution.standardize, "You always handle two columns. Where can you read off how many?")
def always_two_columns(X: Array) -> Scaled:
    return _first_columns(X, 2)


@mistake(solution.standardize, "You always handle three columns. Where can you read off how many?")
def always_three_columns(X: Array) -> Scaled:
    return _first_columns(X, 3)


# normal_equations

_THROUGH_ORIGIN = "Your weights are those of a fit through the origin"
_WRONG_END = "Your coefficients are right, but b is taken from the wrong end. Where are the ones?"


def _solved(A: Array, y: Array) -> Array:
    return np.linalg.solve(A.T @ A, A.T @ y)


def _with_intercept(X: Array, y: Array, w: Array) -> Fit:
    return w, y.mean() - X.mean(axis=0) @ w


def _split(coefficients: Array) -> Fit:
    return coefficients[1:], coefficients[0]


@mistake(solution.normal_equations, f"{_THROUGH_ORIGIN}, and b is 0. Which column would carry b?")
def no_intercept(X: Array, y: Array) -> Fit:
    return _solved(X, y), 0.0


@mistake(solution.normal_equations, f"{_THROUGH_ORIGIN}. Can b be added after w is settled?")
def intercept_added_afterwards(X: Array, y: Array) -> Fit:
    return _with_intercept(X, y, _solved(X, y))


@mistake(solution.normal_equations, f"{_THROUGH_ORIGIN}, with mean(y) as b. Are they fit together?")
def mean_of_y_added_afterwards(X: Array, y: Array) -> Fit:
    return _solved(X, y), y.mean()


@mistake(solution.normal_equations, "You centre y but not X. Which means does an intercept absorb?")
def only_y_centred(X: Array, y: Array) -> Fit:
    return _with_intercept(X, y, _solved(X, _centred(y)))


@mistake(solution.normal_equations, "You take mean(y) for b and fit the rest. Is X centred?")
def mean_of_y_taken_out_first(X: Array, y: Array) -> Fit:
    return _solved(X, _centred(y)), y.mean()


@mistake(solution.normal_equations, "w is right, but b is the mean of y. For which X is that true?")
def intercept_is_mean_of_y(X: Array, y: Array) -> Fit:
    return _solved(_centred(X), y), y.mean()


@mistake(solution.normal_equations, "w is right, but b is 0. Which point must the fit go through?")
def intercept_is_zero(X: Array, y: Array) -> Fit:
    return _solved(_centred(X), y), 0.0


@mistake(
    solution.normal_equations,
    "w is right, but X's means enter b with the wrong sign. What should you predict at the means?",
)
def means_added_to_intercept(X: Array, y: Array) -> Fit:
    return _with_intercept(-X, y, _solved(_centred(X), y))


@mistake(solution.normal_equations, _WRONG_END)
def intercept_read_from_the_end(X: Array, y: Array) -> Fit:
    return _split(np.roll(_solved(_with_ones(X), y), 1))


@mistake(solution.normal_equations, _WRONG_END)
def intercept_read_from_the_start(X: Array, y: Array) -> Fit:
    return _split(np.roll(_solved(_with_ones(X), y), -1))


@mistake(solution.normal_equations, "Your w still holds the intercept. How long should w be?")
def intercept_left_in_weights(X: Array, y: Array) -> Fit:
    coefficients = _solved(_with_ones(X), y)
    return coefficients, coefficients[0]


@mistake(solution.normal_equations, "You return all the coefficients as one. Which of them is b?")
def coefficients_not_split(X: Array, y: Array) -> Array:
    return _solved(_with_ones(X), y)


@mistake(
    solution.normal_equations,
    "You treat X's first column as the column of ones. Does X arrive with one?",
)
def first_column_taken_for_ones(X: Array, y: Array) -> Fit:
    return _split(_solved(X, y))


@mistake(solution.normal_equations, "That is the fit to the standardized X. Which X gets your w?")
def standardized_units(X: Array, y: Array) -> Fit:
    return _solved(_centred(X) / _sd(X), y), y.mean()


@mistake(
    solution.normal_equations,
    "Each weight is the slope on its column alone. What if two columns are correlated?",
)
def one_column_at_a_time(X: Array, y: Array) -> Fit:
    return _with_intercept(X, y, _centred(X).T @ y / np.sum(_centred(X) ** 2, axis=0))


@mistake(solution.normal_equations, "You invert AᵀA entry by entry. Is that its matrix inverse?")
def inverse_entry_by_entry(X: Array, y: Array) -> Fit:
    A = _with_ones(X)
    return _split((1 / (A.T @ A)) @ A.T @ y)


@mistake(solution.normal_equations, "You multiply by AᵀA. On which side of the equations is it?")
def gram_not_inverted(X: Array, y: Array) -> Fit:
    A = _with_ones(X)
    return _split(A.T @ A @ A.T @ y)


# predict


@mistake(solution.predict, "The intercept is missing. What should a row of zeros predict?")
def intercept_left_out(X: Array, w: Array, b: float) -> Array:
    return X @ w


@mistake(solution.predict, "You subtract b. What should a row of zeros predict?")
def intercept_subtracted(X: Array, w: Array, b: float) -> Array:
    return X @ w - b


@mistake(solution.predict, "b is added once for every column. How often should a row get it?")
def intercept_added_per_column(X: Array, w: Array, b: float) -> Array:
    return np.sum(X * w + b, axis=1)


@mistake(solution.predict, "b is added to the weights. Should it be multiplied by X at all?")
def intercept_added_to_weights(X: Array, w: Array, b: float) -> Array:
    return X @ (w + b)


@mistake(solution.predict, "You multiply by b. What should a row of zeros predict?")
def intercept_multiplied(X: Array, w: Array, b: float) -> Array:
    return X @ w * b


@mistake(solution.predict, "You get a value for each entry of X. How do * and @ differ?")
def products_not_summed(X: Array, w: Array, b: float) -> Array:
    return X * w + b


@mistake(solution.predict, "You get a value for each column. Along which axis should you add?")
def summed_down_the_columns(X: Array, w: Array, b: float) -> Array:
    return np.sum(X * w, axis=0) + b


@mistake(solution.predict, "You add up all the rows together. How many predictions are due?")
def summed_over_everything(X: Array, w: Array, b: float) -> float:
    return np.sum(X * w) + b


@mistake(solution.predict, "You average a row's products. Does the model divide by anything?")
def products_averaged(X: Array, w: Array, b: float) -> Array:
    return np.mean(X * w, axis=1) + b


@mistake(solution.predict, "Only the first column counts. What about the other weights?")
def first_column_only(X: Array, w: Array, b: float) -> Array:
    return X[:, 0] * w[0] + b


@mistake(solution.predict, "Only the last column counts. Does each term add on, or overwrite?")
def last_column_only(X: Array, w: Array, b: float) -> Array:
    return X[:, -1] * w[-1] + b


@mistake(solution.predict, "Each coefficient meets its neighbour's column. Do b and the ones meet?")
def ones_and_intercept_at_opposite_ends(X: Array, w: Array, b: float) -> Array:
    return _with_ones(X) @ np.append(w, b)


@mistake(solution.predict, "You standardize X first. In which units are the given w and b?")
def standardized_before_predicting(X: Array, w: Array, b: float) -> Array:
    return _centred(X) / _sd(X) @ w + b


@mistake(solution.predict, "You centre X first. For which X are the given w and b meant?")
def centred_before_predicting(X: Array, w: Array, b: float) -> Array:
    return _centred(X) @ w + b


# r_squared

_ANY_PREDICTIONS = "That equals R² for a least-squares fit. Can it go negative for a bad one?"
_SUM_AND_MEAN = "Are RSS and TSS both sums, or both divided by the same count?"


def _rss(y: Array, y_hat: Array) -> float:
    return _squares(y - y_hat)


def _tss(y: Array) -> Any:
    return np.sum(_centred(y) ** 2)


@mistake(solution.r_squared, f"You divide explained by total variation. {_ANY_PREDICTIONS}")
def explained_over_total(y: Array, y_hat: Array) -> float:
    return _squares(y_hat - y.mean()) / _tss(y)


@mistake(solution.r_squared, f"You divide the variance of y_hat by y's. {_ANY_PREDICTIONS}")
def ratio_of_variances(y: Array, y_hat: Array) -> float:
    return y_hat.var() / y.var()


@mistake(solution.r_squared, f"You square the correlation of y and y_hat. {_ANY_PREDICTIONS}")
def squared_correlation(y: Array, y_hat: Array) -> float:
    return np.corrcoef(y, y_hat)[0, 1] ** 2


@mistake(solution.r_squared, f"Your total is explained plus residual. {_ANY_PREDICTIONS}")
def total_as_explained_plus_residual(y: Array, y_hat: Array) -> float:
    return 1 - _rss(y, y_hat) / (_rss(y, y_hat) + _squares(y_hat - y.mean()))


@mistake(solution.r_squared, "You centre the residuals. Should always being 10 too high be free?")
def residuals_centred(y: Array, y_hat: Array) -> float:
    return 1 - np.var(y - y_hat) / y.var()


@mistake(solution.r_squared, "That is the share left unexplained. What should a perfect fit score?")
def unexplained_share(y: Array, y_hat: Array) -> float:
    return _rss(y, y_hat) / _tss(y)


@mistake(solution.r_squared, "Your ratio is upside down. What happens as RSS nears 0?")
def ratio_upside_down(y: Array, y_hat: Array) -> float:
    return 1 - _tss(y) / _rss(y, y_hat)


@mistake(solution.r_squared, "You divide 1 - RSS by TSS. Which part belongs in the fraction?")
def one_inside_the_fraction(y: Array, y_hat: Array) -> float:
    return (1 - _rss(y, y_hat)) / _tss(y)


@mistake(solution.r_squared, "Your TSS is taken about zero. Which baseline should score 0?")
def total_about_zero(y: Array, y_hat: Array) -> float:
    return 1 - _rss(y, y_hat) / _squares(y)


@mistake(solution.r_squared, "Your TSS uses the mean of y_hat. Should it depend on the model?")
def total_about_mean_prediction(y: Array, y_hat: Array) -> float:
    return 1 - _rss(y, y_hat) / _squares(y - y_hat.mean())


@mistake(solution.r_squared, "Your TSS is that of y_hat. Which argument holds the true values?")
def total_of_predictions(y: Array, y_hat: Array) -> float:
    return 1 - _rss(y, y_hat) / _tss(y_hat)


@mistake(solution.r_squared, "Your TSS compares y_hat with y's mean. Whose spread should it be?")
def explained_for_total(y: Array, y_hat: Array) -> float:
    return 1 - _rss(y, y_hat) / _squares(y_hat - y.mean())


@mistake(
    solution.r_squared, "You stop at 0. What should doing worse than the mean score?", minor=True
)
def clipped_at_zero(y: Array, y_hat: Array) -> float:
    return max(0.0, solution.r_squared(y, y_hat))


@mistake(solution.r_squared, f"Your ratio is n times too small. {_SUM_AND_MEAN}")
def mean_error_over_total(y: Array, y_hat: Array) -> float:
    return 1 - _rss(y, y_hat) / len(y) / _tss(y)


@mistake(solution.r_squared, f"Your ratio is n times too large. {_SUM_AND_MEAN}")
def rss_over_variance(y: Array, y_hat: Array) -> float:
    return 1 - _rss(y, y_hat) / y.var()


@mistake(solution.r_squared, f"Your ratio is n - 1 times too large. {_SUM_AND_MEAN}")
def rss_over_sample_variance(y: Array, y_hat: Array) -> float:
    return 1 - _rss(y, y_hat) / y.var(ddof=1)


@mistake(solution.r_squared, f"Your ratio is off by (n - 1)/n. {_SUM_AND_MEAN}")
def counts_do_not_cancel(y: Array, y_hat: Array) -> float:
    return 1 - _rss(y, y_hat) / len(y) / y.var(ddof=1)


@mistake(solution.r_squared, "That is adjusted R² for one predictor. Does the formula use counts?")
def adjusted(y: Array, y_hat: Array) -> float:
    return 1 - _rss(y, y_hat) / (len(y) - 2) / y.var(ddof=1)


@mistake(solution.r_squared, "You compare lengths, not squared lengths. What does SS stand for?")
def norms_not_squared(y: Array, y_hat: Array) -> float:
    return 1 - np.sqrt(_rss(y, y_hat) / _tss(y))


@mistake(solution.r_squared, "You add up absolute differences. What does SS stand for?")
def absolute_differences(y: Array, y_hat: Array) -> float:
    return 1 - np.abs(y - y_hat).sum() / np.abs(_centred(y)).sum()


@mistake(solution.r_squared, "You square the residuals' sum, where they cancel. Which comes first?")
def summed_before_squaring(y: Array, y_hat: Array) -> float:
    return 1 - np.sum(y - y_hat) ** 2 / _tss(y)


# standard_errors

_FREEDOM = "How many coefficients did the fit use up, with the intercept?"
_UNITS = "If y doubles, what should the standard errors do?"


def _fit_rss(X: Array, y: Array) -> float:
    return _rss(y, solution.predict(X, *solution.normal_equations(X, y)))


def _freedom(X: Array) -> int:
    return len(X) - X.shape[1] - 1


def _sigma2(X: Array, y: Array) -> float:
    return _fit_rss(X, y) / _freedom(X)


def _inverse_diagonal(A: Array) -> Array:
    return np.diag(np.linalg.inv(A.T @ A))


def _errors(X: Array, sigma2: float) -> Array:
    """The intercept's first."""
    return np.sqrt(sigma2 * _inverse_diagonal(_with_ones(X)))


def _dividing_by(X: Array, y: Array, count: int) -> Fit:
    return _split(_errors(X, np.divide(_fit_rss(X, y), count)))


@mistake(solution.standard_errors, f"Your σ² divides RSS by n. {_FREEDOM}")
def rss_over_n(X: Array, y: Array) -> Fit:
    return _dividing_by(X, y, len(X))


@mistake(solution.standard_errors, f"Your σ² divides RSS by n - 1. {_FREEDOM}")
def rss_over_n_minus_1(X: Array, y: Array) -> Fit:
    return _dividing_by(X, y, len(X) - 1)


@mistake(solution.standard_errors, f"Your σ² divides RSS by n - 2, whatever p is. {_FREEDOM}")
def rss_over_n_minus_2(X: Array, y: Array) -> Fit:
    return _dividing_by(X, y, len(X) - 2)


@mistake(solution.standard_errors, f"Your σ² divides RSS by n - p. {_FREEDOM}")
def intercept_not_counted(X: Array, y: Array) -> Fit:
    return _dividing_by(X, y, _freedom(X) + 1)


@mistake(solution.standard_errors, "Your σ² divides RSS by n - p - 2. Does your p count the ones?")
def intercept_counted_twice(X: Array, y: Array) -> Fit:
    return _dividing_by(X, y, _freedom(X) - 1)


@mistake(solution.standard_errors, f"Your σ² divides RSS by n - p + 1. {_FREEDOM}")
def intercept_adds_freedom(X: Array, y: Array) -> Fit:
    return _dividing_by(X, y, _freedom(X) + 2)


@mistake(solution.standard_errors, "Your σ² divides by n and then subtracts. Are brackets missing?")
def freedom_without_brackets(X: Array, y: Array) -> Fit:
    return _split(_errors(X, _fit_rss(X, y) / len(X) - X.shape[1] - 1))


@mistake(solution.standard_errors, "Your σ² is the whole RSS. What turns a sum into a variance?")
def rss_not_divided(X: Array, y: Array) -> Fit:
    return _dividing_by(X, y, 1)


@mistake(solution.standard_errors, "Those are variances. How does a standard error relate to one?")
def no_square_root(X: Array, y: Array) -> Fit:
    return _split(_errors(X, _sigma2(X, y)) ** 2)


@mistake(solution.standard_errors, f"You use σ where the covariance has σ². {_UNITS}")
def sigma_under_the_root(X: Array, y: Array) -> Fit:
    return _split(_errors(X, np.sqrt(_sigma2(X, y))))


@mistake(solution.standard_errors, f"Your square root misses σ². {_UNITS}")
def sigma2_outside_the_root(X: Array, y: Array) -> Fit:
    return _split(_errors(X, _sigma2(X, y) ** 2))


@mistake(solution.standard_errors, "You take the root of σ² alone. What else is in the variance?")
def diagonal_outside_the_root(X: Array, y: Array) -> Fit:
    return _split(np.sqrt(_sigma2(X, y)) * _inverse_diagonal(_with_ones(X)))


@mistake(solution.standard_errors, f"Your result does not depend on y. {_UNITS}")
def noise_left_out(X: Array, y: Array) -> Fit:
    return _split(_errors(X, 1))


@mistake(solution.standard_errors, "Your σ² is the variance of y. How much of that is noise?")
def variance_of_y_for_noise(X: Array, y: Array) -> Fit:
    return _split(_errors(X, y.var(ddof=1)))


@mistake(solution.standard_errors, "Your RSS is taken about the mean of y. Where is the fit?")
def tss_for_rss(X: Array, y: Array) -> Fit:
    return _split(_errors(X, _tss(y) / _freedom(X)))


@mistake(solution.standard_errors, "Your residuals leave out b. Do they sum to zero?")
def residuals_without_intercept(X: Array, y: Array) -> Fit:
    w, _ = solution.normal_equations(X, y)
    return _split(_errors(X, _rss(y, X @ w) / _freedom(X)))


@mistake(solution.standard_errors, "AᵀA is not inverted. Should more rows mean larger errors?")
def covariance_not_inverted(X: Array, y: Array) -> Fit:
    return _split(np.sqrt(_sigma2(X, y) * np.sum(_with_ones(X) ** 2, axis=0)))


@mistake(solution.standard_errors, "You invert AᵀA's diagonal alone. Is that its inverse's, too?")
def diagonal_inverted(X: Array, y: Array) -> Fit:
    return _split(np.sqrt(_sigma2(X, y) / np.sum(_with_ones(X) ** 2, axis=0)))


@mistake(solution.standard_errors, "Your se_w comes from XᵀX, with no ones. What is A?")
def covariance_without_ones(X: Array, y: Array) -> Fit:
    return np.sqrt(_sigma2(X, y) * _inverse_diagonal(X)), np.sqrt(_sigma2(X, y) / len(X))


@mistake(solution.standard_errors, "se_w is right, but se_b is σ/√n. For which X is that true?")
def intercept_error_as_if_centred(X: Array, y: Array) -> Fit:
    return solution.standard_errors(_centred(X), y)


@mistake(solution.standard_errors, "Those errors are for the standardized X. Which X is asked for?")
def errors_in_standardized_units(X: Array, y: Array) -> Fit:
    return solution.standard_errors(_centred(X) / _sd(X), y)


_ERROR_AT_WRONG_END = "The errors are right, but se_b is from the wrong end. Where are the ones?"


@mistake(solution.standard_errors, _ERROR_AT_WRONG_END)
def intercept_error_read_from_the_end(X: Array, y: Array) -> Fit:
    return _split(np.roll(_errors(X, _sigma2(X, y)), 1))


@mistake(solution.standard_errors, _ERROR_AT_WRONG_END)
def intercept_error_read_from_the_start(X: Array, y: Array) -> Fit:
    return _split(np.roll(_errors(X, _sigma2(X, y)), -1))


@mistake(solution.standard_errors, "se_w still holds the intercept's error. How long should it be?")
def intercept_error_left_in(X: Array, y: Array) -> Fit:
    errors = _errors(X, _sigma2(X, y))
    return errors, errors[0]
