"""Wrong answers that students give on subset selection, each with its hint."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from numpy import ndarray as Array

from reference.subset_selection.solution import (
    _rss,
    adjusted_r_squared,
    backward_selection,
    best_subset,
    forward_selection,
    information_criteria,
)
from ridgeline.authoring import mistake

Columns = list[int]
Criteria = tuple[Any, Any, Any]
Loss = Callable[[Array, Array], float]  # of some columns and y; a search prefers the lowest


def _centred(values: Array) -> Array:
    return values - values.mean(axis=0)


def _squares(values: Array) -> float:
    return float(np.sum(values**2))


# adjusted_r_squared

_DEGREES = "How many coefficients does a model with p predictors have?"


def _unexplained(y: Array, y_hat: Array) -> float:
    return _squares(y - y_hat) / _squares(_centred(y))


def _adjusted(share: float, y: Array, p: int) -> float:
    return 1 - share * (len(y) - 1) / (len(y) - p - 1)


@mistake(adjusted_r_squared, "This is the plain R². Where does the number of predictors come in?")
def not_adjusted(y: Array, y_hat: Array, p: int) -> float:
    return 1 - _unexplained(y, y_hat)


@mistake(adjusted_r_squared, f"You divide the RSS by n − p. {_DEGREES}")
def intercept_not_counted(y: Array, y_hat: Array, p: int) -> float:
    return adjusted_r_squared(y, y_hat, p - 1)


@mistake(adjusted_r_squared, f"You divide the RSS by n − p − 2. {_DEGREES}")
def intercept_counted_twice(y: Array, y_hat: Array, p: int) -> float:
    return 1 - _unexplained(y, y_hat) * (len(y) - 1) / np.float64(len(y) - p - 2)


@mistake(adjusted_r_squared, "You divide the RSS by n − p + 1. What does a minus do to a bracket?")
def intercept_added_back(y: Array, y_hat: Array, p: int) -> float:
    return adjusted_r_squared(y, y_hat, p - 2)


@mistake(adjusted_r_squared, "You divide the RSS by n − 2 whatever p is. Where should p come in?")
def always_one_predictor(y: Array, y_hat: Array, p: int) -> float:
    return adjusted_r_squared(y, y_hat, 1)


@mistake(adjusted_r_squared, "You divide the TSS by n. If you use `var`, what is its default?")
def total_divided_by_n(y: Array, y_hat: Array, p: int) -> float:
    return 1 - _unexplained(y, y_hat) * len(y) / (len(y) - p - 1)


@mistake(adjusted_r_squared, "The TSS is not divided by anything. What makes it a variance?")
def total_not_divided(y: Array, y_hat: Array, p: int) -> float:
    return 1 - _unexplained(y, y_hat) / (len(y) - p - 1)


@mistake(
    adjusted_r_squared,
    "Your score rises with p. Which sum of squares goes with n − p − 1, and which with n − 1?",
)
def divisors_swapped(y: Array, y_hat: Array, p: int) -> float:
    return 1 - _unexplained(y, y_hat) * (len(y) - p - 1) / (len(y) - 1)


@mistake(adjusted_r_squared, "The TSS ends up multiplied by n − 1. How does Python read a/b/c?")
def divisions_not_bracketed(y: Array, y_hat: Array, p: int) -> float:
    return 1 - _unexplained(y, y_hat) / (len(y) - p - 1) / (len(y) - 1)


@mistake(adjusted_r_squared, "You return the ratio of the variances. What does a perfect fit earn?")
def not_taken_from_one(y: Array, y_hat: Array, p: int) -> float:
    return 1 - adjusted_r_squared(y, y_hat, p)


@mistake(adjusted_r_squared, "You use R² where 1 − R² belongs. Which of the two is RSS/TSS?")
def explained_share_adjusted(y: Array, y_hat: Array, p: int) -> float:
    return _adjusted(1 - _unexplained(y, y_hat), y, p)


@mistake(adjusted_r_squared, "Your TSS is measured from zero. From what should it be measured?")
def total_not_centred(y: Array, y_hat: Array, p: int) -> float:
    return _adjusted(_squares(y - y_hat) / _squares(y), y, p)


@mistake(adjusted_r_squared, "Your TSS is the spread of y_hat. Whose spread is to be explained?")
def total_of_the_predictions(y: Array, y_hat: Array, p: int) -> float:
    return adjusted_r_squared(y_hat, y, p)


@mistake(adjusted_r_squared, "Your TSS is measured from the mean of y_hat. Is that the mean of y?")
def total_about_mean_prediction(y: Array, y_hat: Array, p: int) -> float:
    return _adjusted(_squares(y - y_hat) / _squares(y - y_hat.mean()), y, p)


@mistake(
    adjusted_r_squared,
    "Your R² is the explained sum of squares over the total, which holds only for a least-squares "
    "fit. Where do the residuals come in?",
)
def explained_over_total(y: Array, y_hat: Array, p: int) -> float:
    return _adjusted(1 - _squares(y_hat - y.mean()) / _squares(_centred(y)), y, p)


@mistake(
    adjusted_r_squared,
    "Your R² is a squared correlation. Would it notice if every prediction were 100 too high?",
)
def squared_correlation(y: Array, y_hat: Array, p: int) -> float:
    return _adjusted(1 - np.corrcoef(y, y_hat)[0, 1] ** 2, y, p)


@mistake(adjusted_r_squared, "You centre the residuals, as `var` does. Must their mean be zero?")
def residuals_centred(y: Array, y_hat: Array, p: int) -> float:
    return adjusted_r_squared(_centred(y), _centred(y_hat), p)


@mistake(
    adjusted_r_squared, "You never go below 0. What if a model is worse than the mean?", minor=True
)
def never_negative(y: Array, y_hat: Array, p: int) -> float:
    return max(0.0, adjusted_r_squared(y, y_hat, p))


# information_criteria

_NATURAL = "Which base does ln have?"


def _criteria(
    y: Array,
    y_hat: Array,
    p: int,
    sigma2: float,
    *,
    misfit: Callable[[float, int], Any] = lambda rss, n: n * np.log(rss / n),
    log_n: Callable[[int], Any] = np.log,
) -> Criteria:
    """The right Cp, with an AIC and a BIC that are made of these terms."""
    n, shared = len(y), misfit(_squares(y - y_hat), len(y))
    cp = information_criteria(y, y_hat, p, sigma2)[0]
    return cp, shared + 2 * (p + 1), shared + log_n(n) * (p + 1)


def _charged(y: Array, y_hat: Array, p: int, sigma2: float, more: int) -> Criteria:
    """With an AIC and a BIC that count `more` coefficients than they should."""
    cp, aic, bic = information_criteria(y, y_hat, p, sigma2)
    return cp, aic + 2 * more, bic + np.log(len(y)) * more


def _with_cp(y: Array, y_hat: Array, p: int, cp: float) -> Criteria:
    return cp, *information_criteria(y, y_hat, p, 0)[1:]


@mistake(information_criteria, f"Your AIC and BIC charge for p coefficients. {_DEGREES}")
def intercept_free_of_charge(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _charged(y, y_hat, p, sigma2, more=-1)


@mistake(
    information_criteria,
    "Your AIC and BIC charge for p + 2 parameters, as some programs do. What does the docstring "
    "count?",
)
def variance_charged_too(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _charged(y, y_hat, p, sigma2, more=1)


@mistake(information_criteria, "The 1 is added after multiplying by p. What belongs in brackets?")
def count_not_bracketed(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    cp, aic, bic = _charged(y, y_hat, p, sigma2, more=-1)
    return cp, aic + 1, bic + 1


@mistake(information_criteria, f"Your logarithms are to base 10. {_NATURAL}")
def base_ten(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _criteria(y, y_hat, p, sigma2, misfit=lambda r, n: n * np.log10(r / n), log_n=np.log10)


@mistake(information_criteria, f"Your logarithms are to base 2. {_NATURAL}")
def base_two(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _criteria(y, y_hat, p, sigma2, misfit=lambda r, n: n * np.log2(r / n), log_n=np.log2)


@mistake(information_criteria, "You take the logarithm of the RSS itself. What divides it first?")
def log_of_rss(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _criteria(y, y_hat, p, sigma2, misfit=lambda rss, n: n * np.log(rss))


@mistake(information_criteria, "You divide by n outside the logarithm. Where does its bracket end?")
def divided_outside_the_log(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _criteria(y, y_hat, p, sigma2, misfit=lambda rss, _: np.log(rss))


@mistake(information_criteria, "ln(RSS/n) counts only once. Should more rows give it more say?")
def log_not_times_n(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _criteria(y, y_hat, p, sigma2, misfit=lambda rss, n: np.log(rss / n))


@mistake(information_criteria, "Your AIC and BIC fall as the RSS grows. Is lower better, or worse?")
def misfit_negated(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _criteria(y, y_hat, p, sigma2, misfit=lambda rss, n: -n * np.log(rss / n))


@mistake(information_criteria, "Inside the logarithm you divide by n − p − 1. What belongs there?")
def log_of_unbiased_variance(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _criteria(y, y_hat, p, sigma2, misfit=lambda rss, n: n * np.log(rss / (n - p - 1)))


@mistake(information_criteria, "Your AIC and BIC take the logarithm of σ². Do they need σ² at all?")
def log_of_sigma2(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _criteria(y, y_hat, p, sigma2, misfit=lambda _, n: n * np.log(sigma2))


@mistake(
    information_criteria,
    "Your AIC and BIC include the likelihood's constant, n·(1 + ln 2π), as statsmodels' do. "
    "Is it in the docstring's formulas?",
)
def likelihood_constant_kept(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _criteria(y, y_hat, p, sigma2, misfit=lambda r, n: n * (np.log(2 * np.pi * r / n) + 1))


@mistake(
    information_criteria,
    "Your AIC and BIC have the form of Cp, as in some books. Which form does the docstring give?",
)
def criteria_in_the_form_of_cp(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    cp = information_criteria(y, y_hat, p, sigma2)[0]
    return cp, cp, (_squares(y - y_hat) + np.log(len(y)) * p * sigma2) / len(y)


@mistake(information_criteria, "Your BIC charges 2·ln(n) for each coefficient. Whose is the 2?")
def bic_charge_doubled(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _criteria(y, y_hat, p, sigma2, log_n=lambda n: 2 * np.log(n))


@mistake(information_criteria, "Your BIC equals your AIC. What does each charge for a coefficient?")
def bic_same_as_aic(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _criteria(y, y_hat, p, sigma2, log_n=lambda _: 2)


@mistake(information_criteria, "Your AIC and BIC have changed places. Which comes second?")
def aic_and_bic_swapped(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    cp, aic, bic = information_criteria(y, y_hat, p, sigma2)
    return cp, bic, aic


@mistake(information_criteria, "Your Cp charges for p + 1 coefficients. Does its formula?")
def cp_counts_the_intercept(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _with_cp(y, y_hat, p, information_criteria(y, y_hat, p + 1, sigma2)[0])


@mistake(information_criteria, "Your Cp squares sigma2. Is that argument σ, or already σ²?")
def sigma2_squared(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return information_criteria(y, y_hat, p, sigma2**2)


@mistake(information_criteria, "Your Cp charges p·σ², half of what is due. What is missing?")
def cp_charge_halved(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return information_criteria(y, y_hat, p, sigma2 / 2)


@mistake(information_criteria, "Your Cp estimates σ² from this model's RSS. What is sigma2 for?")
def own_noise_estimate(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return information_criteria(y, y_hat, p, _squares(y - y_hat) / (len(y) - p - 1))


@mistake(information_criteria, "Your Cp is n times too large. Is it a total, or an error per row?")
def cp_not_divided(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _with_cp(y, y_hat, p, _squares(y - y_hat) + 2 * p * sigma2)


@mistake(information_criteria, "Your Cp divides only 2·p·σ² by n. What belongs in brackets?")
def cp_not_bracketed(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _with_cp(y, y_hat, p, _squares(y - y_hat) + 2 * p * sigma2 / len(y))


@mistake(information_criteria, "Your Cp divides only the RSS by n. What belongs in brackets?")
def cp_charge_not_divided(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return information_criteria(y, y_hat, p, len(y) * sigma2)


@mistake(
    information_criteria,
    "Your Cp is RSS/σ² − n + 2(p + 1), which is Mallows's own scale. Which does the docstring use?",
)
def cp_on_mallows_scale(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return _with_cp(y, y_hat, p, _squares(y - y_hat) / sigma2 - len(y) + 2 * (p + 1))


@mistake(information_criteria, "Your RSS is n times too small. Is it a mean, or a sum?")
def mean_for_sum(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    return information_criteria(y / np.sqrt(len(y)), y_hat / np.sqrt(len(y)), p, sigma2)


@mistake(information_criteria, "You use the square root of the RSS. What does a norm return?")
def norm_for_rss(y: Array, y_hat: Array, p: int, sigma2: float) -> Criteria:
    shrink = _squares(y - y_hat) ** -0.25
    return information_criteria(shrink * y, shrink * y_hat, p, sigma2)


# What the three searches share

_ORIGIN = "Your fits are forced through the origin. What does every fit need?"
_HALF_CENTRED = "You centre y, but not the columns. Does that stand in for an intercept?"
_LEFT_OUT = "Your fits have an intercept, but their residuals leave it out. Where does it go?"
_ABSOLUTE = "You compare the fits by their absolute residuals. What does the RSS add up?"
_ALONE = (
    "You rank the columns by how well each predicts y alone. "
    "What if two of the best say the same thing?"
)
_RAW_WEIGHTS = (
    "You rank the columns by the size of their weights in one fit. Would that survive a change "
    "of units? What should a subset be judged by?"
)
_SCALED_WEIGHTS = (
    "You rank the columns by their standardized weights in one fit. Does a weight stay the same "
    "when other columns leave? What should a subset be judged by?"
)
_FROM_ONE = "Every index is one too high. Do you count from 1, or count a column of ones?"
_ONE_SHORT = "You return k − 1 columns. Does the intercept count towards k? Where do you stop?"
_ONE_OVER = "You return k + 1 columns. Where do you stop?"
_RETURNS_COLUMNS = "You return the right columns themselves. What does the docstring ask for?"
_RETURNS_MASK = "You return a yes or no for each column. What does the docstring ask for?"


def _weights(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(_centred(X), y)[0]


def _scaled_weights(X: Array, y: Array) -> Array:
    return _weights(X, y) * X.std(axis=0)


def _residuals(X: Array, y: Array) -> Array:
    return _centred(y) - _centred(X) @ _weights(X, y)


def _correlations(X: Array, y: Array) -> Array:
    return _centred(X).T @ y / (len(y) * X.std(axis=0) * y.std())


def _without_each(X: Array, y: Array, loss: Loss = _rss) -> Array:
    return np.array([loss(np.delete(X, j, axis=1), y) for j in range(X.shape[1])])


def _largest(scores: Array, k: int) -> Columns:
    return np.argsort(-np.abs(scores))[:k].tolist()


def _rss_through_origin(X: Array, y: Array) -> float:
    return _squares(y - X @ np.linalg.lstsq(X, y)[0])


def _rss_of_centred_y(X: Array, y: Array) -> float:
    return _rss_through_origin(X, _centred(y))


def _rss_without_b(X: Array, y: Array) -> float:
    return _squares(y - X @ _weights(X, y))


def _absolute_error(X: Array, y: Array) -> float:
    return np.abs(_residuals(X, y)).sum()


def _negated_rss(X: Array, y: Array) -> float:
    return -_rss(X, y)


def _lowest(X: Array, y: Array, subsets: Iterable[Sequence[int]], loss: Loss = _rss) -> Columns:
    return list(min(subsets, key=lambda subset: loss(X[:, subset], y)))


def _mask(X: Array, columns: Columns) -> Array:
    return np.isin(np.arange(X.shape[1]), columns)


# best_subset


def _best(X: Array, y: Array, k: int, loss: Loss) -> Columns:
    return _lowest(X, y, combinations(range(X.shape[1]), k), loss)


@mistake(
    best_subset,
    "This is what forward selection finds. Must the best pair contain the best single column?",
)
def best_by_forward_selection(X: Array, y: Array, k: int) -> Columns:
    return sorted(forward_selection(X, y, k))


@mistake(
    best_subset,
    "This is what backward selection finds. Must the best pair lie within the best three?",
)
def best_by_backward_selection(X: Array, y: Array, k: int) -> Columns:
    return backward_selection(X, y, k)


@mistake(best_subset, _ALONE)
def best_by_correlation(X: Array, y: Array, k: int) -> Columns:
    return sorted(_largest(_correlations(X, y), k))


@mistake(best_subset, _RAW_WEIGHTS)
def best_by_weight(X: Array, y: Array, k: int) -> Columns:
    return sorted(_largest(_weights(X, y), k))


@mistake(best_subset, _SCALED_WEIGHTS)
def best_by_standardized_weight(X: Array, y: Array, k: int) -> Columns:
    return sorted(_largest(_scaled_weights(X, y), k))


@mistake(
    best_subset,
    "You keep the columns that the full model would miss most, those with the largest |t|. "
    "Does that try every subset of k columns?",
)
def best_by_t_statistic(X: Array, y: Array, k: int) -> Columns:
    return sorted(_largest(_without_each(X, y), k))


@mistake(
    best_subset,
    "Every subset reuses the full model's weights. Are they still the best once columns have left?",
)
def subsets_not_refitted(X: Array, y: Array, k: int) -> Columns:
    w = _weights(X, y)
    b = y.mean() - X.mean(axis=0) @ w
    return _best(X * w, y - b, k, lambda terms, rest: _squares(rest - terms.sum(axis=1)))


@mistake(best_subset, _ORIGIN)
def best_without_intercept(X: Array, y: Array, k: int) -> Columns:
    return _best(X, y, k, _rss_through_origin)


@mistake(best_subset, _HALF_CENTRED)
def best_with_only_y_centred(X: Array, y: Array, k: int) -> Columns:
    return _best(X, y, k, _rss_of_centred_y)


@mistake(best_subset, _LEFT_OUT)
def best_with_intercept_left_out(X: Array, y: Array, k: int) -> Columns:
    return _best(X, y, k, _rss_without_b)


@mistake(best_subset, _ABSOLUTE, minor=True)
def best_by_absolute_error(X: Array, y: Array, k: int) -> Columns:
    return _best(X, y, k, _absolute_error)


@mistake(best_subset, "You find the subset that fits worst. Is your score better high, or low?")
def worst_subset(X: Array, y: Array, k: int) -> Columns:
    return _best(X, y, k, _negated_rss)


@mistake(best_subset, "You try only runs of neighbouring columns. Is (0, 2) ever a candidate?")
def neighbouring_columns_only(X: Array, y: Array, k: int) -> Columns:
    return _lowest(X, y, [range(start, start + k) for start in range(X.shape[1] - k + 1)])


@mistake(best_subset, "The last column is never tried. Where does your range stop?", minor=True)
def best_skips_last_column(X: Array, y: Array, k: int) -> Columns:
    return best_subset(X[:, :-1], y, k)


@mistake(best_subset, "Column 0 is never tried. Does X come with a column of ones?", minor=True)
def best_skips_first_column(X: Array, y: Array, k: int) -> Columns:
    return [j + 1 for j in best_subset(X[:, 1:], y, k)]


@mistake(
    best_subset,
    "You always return the first k columns. Is `return` inside the loop? Do the subsets get "
    "different scores?",
)
def first_subset(X: Array, y: Array, k: int) -> Columns:
    return list(range(k))


@mistake(
    best_subset,
    "You always return the last k columns. Do you remember the lowest RSS so far, and return the "
    "subset that had it?",
)
def last_subset(X: Array, y: Array, k: int) -> Columns:
    return list(range(X.shape[1]))[-k:]


@mistake(best_subset, "You always return every column. Which sizes of subset should compete?")
def every_size_competes(X: Array, y: Array, k: int) -> Columns:
    return list(range(X.shape[1]))


@mistake(best_subset, _FROM_ONE)
def best_counted_from_one(X: Array, y: Array, k: int) -> Columns:
    return [j + 1 for j in best_subset(X, y, k)]


@mistake(best_subset, _ONE_SHORT)
def best_one_short(X: Array, y: Array, k: int) -> Columns:
    return best_subset(X, y, k - 1)


@mistake(best_subset, "You return the best subset's RSS. What does the docstring ask for?")
def best_returns_rss(X: Array, y: Array, k: int) -> float:
    return _rss(X[:, best_subset(X, y, k)], y)


@mistake(best_subset, _RETURNS_COLUMNS)
def best_returns_columns(X: Array, y: Array, k: int) -> Array:
    return X[:, best_subset(X, y, k)]


@mistake(best_subset, _RETURNS_MASK)
def best_returns_mask(X: Array, y: Array, k: int) -> Array:
    return _mask(X, best_subset(X, y, k))


# forward_selection

_REFIT = "Do the earlier weights stay the same when a column joins them?"


def _others(X: Array, columns: Columns) -> Columns:
    return [j for j in range(X.shape[1]) if j not in columns]


def _forward(X: Array, y: Array, k: int, loss: Loss) -> Columns:
    chosen: Columns = []
    for _ in range(k):
        chosen = _lowest(X, y, [[*chosen, j] for j in _others(X, chosen)], loss)
    return chosen


@mistake(forward_selection, "These are the right columns, but sorted. Which order is asked for?")
def entries_sorted(X: Array, y: Array, k: int) -> Columns:
    return sorted(forward_selection(X, y, k))


@mistake(forward_selection, "These are the right columns, the last to enter first. Which leads?")
def entries_reversed(X: Array, y: Array, k: int) -> Columns:
    return forward_selection(X, y, k)[::-1]


@mistake(forward_selection, _ALONE)
def forward_by_correlation(X: Array, y: Array, k: int) -> Columns:
    return _largest(_correlations(X, y), k)


@mistake(forward_selection, _RAW_WEIGHTS)
def forward_by_weight(X: Array, y: Array, k: int) -> Columns:
    return _largest(_weights(X, y), k)


@mistake(forward_selection, _SCALED_WEIGHTS)
def forward_by_standardized_weight(X: Array, y: Array, k: int) -> Columns:
    return _largest(_scaled_weights(X, y), k)


@mistake(
    forward_selection,
    "This is the best subset of k columns. May forward selection give up a column that it has "
    "chosen?",
)
def forward_by_best_subset(X: Array, y: Array, k: int) -> Columns:
    return best_subset(X, y, k)


@mistake(forward_selection, "This is what backward selection leaves. Which model comes first here?")
def forward_by_backward_selection(X: Array, y: Array, k: int) -> Columns:
    return backward_selection(X, y, k)


@mistake(
    forward_selection,
    f"You judge a candidate by how well it alone fits the current residuals. {_REFIT}",
)
def candidate_fitted_to_residuals(X: Array, y: Array, k: int) -> Columns:
    return _forward(X, y, k, lambda tried, y: _rss(tried[:, -1:], _residuals(tried[:, :-1], y)))


@mistake(
    forward_selection,
    f"Each column is fitted alone to what the one before left over, and never again. {_REFIT}",
)
def earlier_weights_frozen(X: Array, y: Array, k: int) -> Columns:
    chosen: Columns = []
    for _ in range(k):
        chosen += _lowest(X, y, [[j] for j in _others(X, chosen)])
        y = _residuals(X[:, chosen[-1:]], y)
    return chosen


@mistake(
    forward_selection,
    "A candidate is fitted with the latest column only. Which columns belong in its fit?",
)
def only_latest_column_kept(X: Array, y: Array, k: int) -> Columns:
    return _forward(X, y, k, lambda tried, y: _rss(tried[:, -2:], y))


@mistake(
    forward_selection,
    "You return the first column to enter, k times over. Do later fits include it, and is it "
    "still a candidate?",
)
def same_column_each_time(X: Array, y: Array, k: int) -> Columns:
    return forward_selection(X, y, 1) * k


@mistake(
    forward_selection,
    "You record each winner's position among the remaining candidates. Is that its index in X?",
)
def positions_for_indices(X: Array, y: Array, k: int) -> Columns:
    chosen = forward_selection(X, y, k)
    return [_others(X, chosen[:step]).index(j) for step, j in enumerate(chosen)]


@mistake(forward_selection, _ORIGIN)
def forward_without_intercept(X: Array, y: Array, k: int) -> Columns:
    return _forward(X, y, k, _rss_through_origin)


@mistake(forward_selection, _HALF_CENTRED)
def forward_with_only_y_centred(X: Array, y: Array, k: int) -> Columns:
    return _forward(X, y, k, _rss_of_centred_y)


@mistake(forward_selection, _LEFT_OUT)
def forward_with_intercept_left_out(X: Array, y: Array, k: int) -> Columns:
    return _forward(X, y, k, _rss_without_b)


@mistake(forward_selection, _ABSOLUTE, minor=True)
def forward_by_absolute_error(X: Array, y: Array, k: int) -> Columns:
    return _forward(X, y, k, _absolute_error)


@mistake(forward_selection, "You add the column that helps least. Is a high score good, or bad?")
def least_helpful_added(X: Array, y: Array, k: int) -> Columns:
    return _forward(X, y, k, _negated_rss)


@mistake(
    forward_selection, "Column 0 is never tried. Does X come with a column of ones?", minor=True
)
def forward_skips_first_column(X: Array, y: Array, k: int) -> Columns:
    return [j + 1 for j in forward_selection(X[:, 1:], y, k)]


@mistake(
    forward_selection, "The last column is never tried. Where does your range stop?", minor=True
)
def forward_skips_last_column(X: Array, y: Array, k: int) -> Columns:
    return forward_selection(X[:, :-1], y, k)


@mistake(forward_selection, "You return only the first column to enter. Is `return` in the loop?")
def one_column_added(X: Array, y: Array, k: int) -> Columns:
    return forward_selection(X, y, 1)


@mistake(forward_selection, "You go on until every column has entered. Where does k come in?")
def every_column_added(X: Array, y: Array, k: int) -> Columns:
    return forward_selection(X, y, X.shape[1])


@mistake(forward_selection, _FROM_ONE)
def forward_counted_from_one(X: Array, y: Array, k: int) -> Columns:
    return [j + 1 for j in forward_selection(X, y, k)]


@mistake(forward_selection, _ONE_SHORT)
def forward_one_short(X: Array, y: Array, k: int) -> Columns:
    return forward_selection(X, y, k - 1)


@mistake(forward_selection, _ONE_OVER)
def forward_one_over(X: Array, y: Array, k: int) -> Columns:
    return forward_selection(X, y, k + 1)


# backward_selection

_BY_RSS = "What does the docstring judge a column's loss by?"


def _backward(X: Array, y: Array, k: int, worth: Callable[[Array, Array], Array]) -> Columns:
    """Drops the column of least worth, where `worth` gives a value for each column kept."""
    kept = list(range(X.shape[1]))
    while len(kept) > k:
        del kept[worth(X[:, kept], y).argmin()]
    return kept


@mistake(
    backward_selection,
    "You rank the columns once, in the full model, and drop several together. Does a column "
    "matter as little once its near copy has gone?",
)
def ranked_only_once(X: Array, y: Array, k: int) -> Columns:
    return best_by_t_statistic(X, y, k)


@mistake(
    backward_selection,
    "This is the best subset of k columns. May backward selection take back a column that it has "
    "dropped?",
)
def backward_by_best_subset(X: Array, y: Array, k: int) -> Columns:
    return best_subset(X, y, k)


@mistake(backward_selection, "This is what forward selection finds. Which model comes first here?")
def backward_by_forward_selection(X: Array, y: Array, k: int) -> Columns:
    return best_by_forward_selection(X, y, k)


@mistake(backward_selection, _ALONE)
def backward_by_correlation(X: Array, y: Array, k: int) -> Columns:
    return best_by_correlation(X, y, k)


@mistake(backward_selection, _RAW_WEIGHTS)
def backward_by_weight(X: Array, y: Array, k: int) -> Columns:
    return best_by_weight(X, y, k)


@mistake(backward_selection, _SCALED_WEIGHTS)
def backward_by_standardized_weight(X: Array, y: Array, k: int) -> Columns:
    return best_by_standardized_weight(X, y, k)


@mistake(
    backward_selection,
    f"Each step drops the smallest weight, which depends on the columns' units. {_BY_RSS}",
)
def smallest_weight_dropped(X: Array, y: Array, k: int) -> Columns:
    return _backward(X, y, k, lambda X, y: np.abs(_weights(X, y)))


@mistake(
    backward_selection,
    "Each step drops the smallest standardized weight, but a column with a large one may be easy "
    f"to replace. {_BY_RSS}",
)
def smallest_standardized_weight_dropped(X: Array, y: Array, k: int) -> Columns:
    return _backward(X, y, k, lambda X, y: np.abs(_scaled_weights(X, y)))


@mistake(
    backward_selection,
    "You drop the column whose loss raises the RSS most. Which one would the fit hardly miss?",
)
def most_useful_dropped(X: Array, y: Array, k: int) -> Columns:
    return _backward(X, y, k, partial(_without_each, loss=_negated_rss))


@mistake(backward_selection, _ORIGIN)
def backward_without_intercept(X: Array, y: Array, k: int) -> Columns:
    return _backward(X, y, k, partial(_without_each, loss=_rss_through_origin))


@mistake(backward_selection, _HALF_CENTRED)
def backward_with_only_y_centred(X: Array, y: Array, k: int) -> Columns:
    return _backward(X, y, k, partial(_without_each, loss=_rss_of_centred_y))


@mistake(backward_selection, _LEFT_OUT)
def backward_with_intercept_left_out(X: Array, y: Array, k: int) -> Columns:
    return _backward(X, y, k, partial(_without_each, loss=_rss_without_b))


@mistake(backward_selection, _ABSOLUTE, minor=True)
def backward_by_absolute_error(X: Array, y: Array, k: int) -> Columns:
    return _backward(X, y, k, partial(_without_each, loss=_absolute_error))


@mistake(
    backward_selection,
    "After the first drop you take a column's index in X for its position among those kept. "
    "Are the two still the same?",
)
def index_taken_for_position(X: Array, y: Array, k: int) -> Columns:
    kept = list(range(X.shape[1]))
    while len(kept) > k:
        del kept[kept[_without_each(X[:, kept], y).argmin()]]
    return kept


@mistake(
    backward_selection,
    "After the first drop you take a column's position among those kept for its index in X. "
    "Are the two still the same?",
)
def position_taken_for_index(X: Array, y: Array, k: int) -> Columns:
    kept = list(range(X.shape[1]))
    while len(kept) > k:
        kept.remove(int(_without_each(X[:, kept], y).argmin()))
    return kept


@mistake(
    backward_selection,
    "You always return 0 to k − 1. If you delete columns from X, what remembers their old indices?",
)
def columns_renumbered(X: Array, y: Array, k: int) -> Columns:
    return list(range(k))


@mistake(backward_selection, "You drop k columns. Does k count those that go, or those that stay?")
def k_columns_dropped(X: Array, y: Array, k: int) -> Columns:
    return backward_selection(X, y, X.shape[1] - k)


@mistake(backward_selection, "You return the columns that were dropped. Which ones are asked for?")
def dropped_returned_sorted(X: Array, y: Array, k: int) -> Columns:
    return _others(X, backward_selection(X, y, k))


@mistake(backward_selection, "You return the columns as they were dropped. Which are asked for?")
def dropped_returned_in_order(X: Array, y: Array, k: int) -> Columns:
    sizes = range(X.shape[1] - 1, k - 1, -1)
    return list(dict.fromkeys(j for size in sizes for j in dropped_returned_sorted(X, y, size)))


@mistake(backward_selection, "You drop just one column, whatever k is. Is `return` in the loop?")
def one_column_dropped(X: Array, y: Array, k: int) -> Columns:
    return backward_selection(X, y, max(k, X.shape[1] - 1))


@mistake(backward_selection, _FROM_ONE)
def backward_counted_from_one(X: Array, y: Array, k: int) -> Columns:
    return [j + 1 for j in backward_selection(X, y, k)]


@mistake(backward_selection, _ONE_SHORT)
def backward_one_short(X: Array, y: Array, k: int) -> Columns:
    return backward_selection(X, y, k - 1)


@mistake(backward_selection, _ONE_OVER)
def backward_one_over(X: Array, y: Array, k: int) -> Columns:
    return backward_selection(X, y, k + 1)


@mistake(backward_selection, _RETURNS_COLUMNS)
def backward_returns_columns(X: Array, y: Array, k: int) -> Array:
    return X[:, backward_selection(X, y, k)]


@mistake(backward_selection, _RETURNS_MASK)
def backward_returns_mask(X: Array, y: Array, k: int) -> Array:
    return _mask(X, backward_selection(X, y, k))
