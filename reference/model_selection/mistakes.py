"""Wrong answers that students give on model selection, each with the hint that it earns."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from reference.model_selection import solution
from ridgeline.authoring import mistake

Array = np.ndarray
Pair = tuple[Any, Any]
Folds = list[Array]

# polynomial_features


def _powers(x: Array, powers: Iterable[int]) -> Array:
    return x[:, None] ** np.array(list(powers))


@mistake(solution.polynomial_features, "You add a column of ones. Which power comes first?")
def column_of_ones(x: Array, degree: int) -> Array:
    return _powers(x, range(degree + 1))


@mistake(solution.polynomial_features, "Every power is one too low. Where does your count start?")
def powers_from_zero(x: Array, degree: int) -> Array:
    return _powers(x, range(degree))


@mistake(solution.polynomial_features, "Every power is one too high. Which power comes first?")
def powers_from_two(x: Array, degree: int) -> Array:
    return _powers(x, range(2, degree + 2))


@mistake(solution.polynomial_features, "The highest power is missing. Where does your count stop?")
def highest_power_missing(x: Array, degree: int) -> Array:
    return np.column_stack([x**power for power in range(1, degree)])


@mistake(solution.polynomial_features, "There is one power too many. Where does your count stop?")
def one_power_too_many(x: Array, degree: int) -> Array:
    return _powers(x, range(1, degree + 2))


@mistake(solution.polynomial_features, "Your powers run downwards. Which should come first?")
def highest_power_first(x: Array, degree: int) -> Array:
    return _powers(x, range(degree, 0, -1))


@mistake(solution.polynomial_features, "Your powers run down to 0. Which come first and last?")
def powers_down_to_zero(x: Array, degree: int) -> Array:
    return np.vander(x, degree)


@mistake(solution.polynomial_features, "Your columns are x, 2x, 3x. How do * and ** differ?")
def multiples_for_powers(x: Array, degree: int) -> Array:
    return np.outer(x, range(1, degree + 1))


@mistake(solution.polynomial_features, "Each column squares the last. What should the third be?")
def repeated_squaring(x: Array, degree: int) -> Array:
    return _powers(x, 2 ** np.arange(degree))


@mistake(solution.polynomial_features, "Every column has the top power. What should vary?")
def same_power_throughout(x: Array, degree: int) -> Array:
    return _powers(x, [degree] * degree)


@mistake(solution.polynomial_features, "The values are right but jumbled. Does reshape transpose?")
def reshaped_not_transposed(x: Array, degree: int) -> Array:
    return solution.polynomial_features(x, degree).T.reshape(len(x), degree)


@mistake(solution.polynomial_features, "Your powers lie end to end. How do they become columns?")
def powers_end_to_end(x: Array, degree: int) -> Array:
    return solution.polynomial_features(x, degree).T.ravel()


@mistake(solution.polynomial_features, "The fractions are cut off. What dtype has your array?")
def whole_number_array(x: Array, degree: int) -> Array:
    return np.trunc(solution.polynomial_features(x, degree))


# bias_variance

_OVER_FITS = "What varies at one fixed point?"


def _bias(predictions: Array, truth: Array) -> Array:
    return predictions.mean(axis=0) - truth


def _with_bias(predictions: Array, bias2: Any) -> Pair:
    return bias2, predictions.var(axis=0).mean()


def _with_variance(predictions: Array, truth: Array, variance: Any) -> Pair:
    return np.mean(_bias(predictions, truth) ** 2), variance


@mistake(solution.bias_variance, "Your variance divides by fits - 1. Do the two parts add up?")
def variance_divides_by_one_less(predictions: Array, truth: Array) -> Pair:
    return _with_variance(predictions, truth, predictions.var(axis=0, ddof=1).mean())


@mistake(solution.bias_variance, f"Your variance runs along each fit. {_OVER_FITS}")
def variance_across_points(predictions: Array, truth: Array) -> Pair:
    return _with_variance(predictions, truth, predictions.var(axis=1).mean())


@mistake(solution.bias_variance, f"Your variance pools all the predictions. {_OVER_FITS}")
def variance_of_everything(predictions: Array, truth: Array) -> Pair:
    return _with_variance(predictions, truth, predictions.var())


@mistake(solution.bias_variance, f"Your variance pools the errors at all points. {_OVER_FITS}")
def variance_of_all_errors(predictions: Array, truth: Array) -> Pair:
    return _with_variance(predictions, truth, np.var(predictions - truth))


@mistake(solution.bias_variance, f"You take the variance of the average fit. {_OVER_FITS}")
def variance_of_the_mean_fit(predictions: Array, truth: Array) -> Pair:
    return _with_variance(predictions, truth, predictions.mean(axis=0).var())


@mistake(solution.bias_variance, "You average the sds and then square. Which should come first?")
def mean_sd_squared(predictions: Array, truth: Array) -> Pair:
    return _with_variance(predictions, truth, predictions.std(axis=0).mean() ** 2)


@mistake(solution.bias_variance, "Your variance is taken about the truth. What do the fits circle?")
def variance_about_the_truth(predictions: Array, truth: Array) -> Pair:
    return _with_variance(predictions, truth, np.mean((predictions - truth) ** 2))


@mistake(
    solution.bias_variance, "You average standard deviations. Which units must the parts have?"
)
def sd_for_variance(predictions: Array, truth: Array) -> Pair:
    return _with_variance(predictions, truth, predictions.std(axis=0).mean())


@mistake(
    solution.bias_variance,
    "You average the sizes of the biases, and then square. Which should come first?",
)
def mean_absolute_bias_squared(predictions: Array, truth: Array) -> Pair:
    return _with_bias(predictions, np.abs(_bias(predictions, truth)).mean() ** 2)


@mistake(solution.bias_variance, "Your variance is a sum over the fits. What should it divide by?")
def variance_summed_over_fits(predictions: Array, truth: Array) -> Pair:
    return _with_variance(predictions, truth, len(predictions) * predictions.var(axis=0).mean())


@mistake(solution.bias_variance, "Your bias is not squared. Should high and low points cancel?")
def bias_not_squared(predictions: Array, truth: Array) -> Pair:
    return _with_bias(predictions, _bias(predictions, truth).mean())


@mistake(solution.bias_variance, "You average the bias's size. Which units must the parts have?")
def absolute_bias(predictions: Array, truth: Array) -> Pair:
    return _with_bias(predictions, np.abs(_bias(predictions, truth)).mean())


@mistake(solution.bias_variance, "You square the average bias. Should high and low points cancel?")
def bias_averaged_before_squaring(predictions: Array, truth: Array) -> Pair:
    return _with_bias(predictions, _bias(predictions, truth).mean() ** 2)


@mistake(solution.bias_variance, "Your bias² is the whole error. Do you average the fits first?")
def whole_error_for_bias(predictions: Array, truth: Array) -> Pair:
    return _with_bias(predictions, np.mean((predictions - truth) ** 2))


@mistake(solution.bias_variance, "Your bias uses one mean for all points. How many are there?")
def bias_from_the_grand_mean(predictions: Array, truth: Array) -> Pair:
    return _with_bias(predictions, np.mean((predictions.mean() - truth) ** 2))


@mistake(solution.bias_variance, "Both parts use one mean for all points. How many are there?")
def grand_mean_throughout(predictions: Array, truth: Array) -> Pair:
    return np.mean((predictions.mean() - truth) ** 2), predictions.var()


@mistake(solution.bias_variance, "You add up over the points. Should more points mean more bias?")
def summed_over_points(predictions: Array, truth: Array) -> Pair:
    return np.sum(_bias(predictions, truth) ** 2), predictions.var(axis=0).sum()


@mistake(solution.bias_variance, "You return values for each point. What makes them two numbers?")
def not_averaged_over_points(predictions: Array, truth: Array) -> Pair:
    return _bias(predictions, truth) ** 2, predictions.var(axis=0)


# kfold_indices

_LEFTOVERS = "Which folds should get the n mod k extra rows, and how many each?"
_SHUFFLED = "Your rows are shuffled. Which rows does the docstring put in the first fold?"


def _between(edges: Sequence[int] | Array) -> Folds:
    return [np.arange(edges[fold], edges[fold + 1]) for fold in range(len(edges) - 1)]


def _of_sizes(sizes: Sequence[int]) -> Folds:
    return _between(np.cumsum([0, *sizes]))


def _sizes(n: int, k: int) -> list[int]:
    return [len(fold) for fold in solution.kfold_indices(n, k)]


@mistake(solution.kfold_indices, f"The last rows are in no fold. {_LEFTOVERS}")
def leftover_rows_dropped(n: int, k: int) -> Folds:
    return _of_sizes([n // k] * k)


@mistake(solution.kfold_indices, f"The last fold takes every extra row. {_LEFTOVERS}")
def leftovers_in_last_fold(n: int, k: int) -> Folds:
    return _of_sizes([n // k] * (k - 1) + [n // k + n % k])


@mistake(solution.kfold_indices, f"The first fold takes every extra row. {_LEFTOVERS}")
def leftovers_in_first_fold(n: int, k: int) -> Folds:
    return _of_sizes([n // k + n % k] + [n // k] * (k - 1))


@mistake(solution.kfold_indices, f"The extra rows make more than k folds. {_LEFTOVERS}")
def leftovers_in_extra_folds(n: int, k: int) -> Folds:
    return _between([*range(0, n, n // k), n])


@mistake(solution.kfold_indices, "The extra rows come from the end. Is each fold one unbroken run?")
def leftovers_dealt_out(n: int, k: int) -> Folds:
    rest = np.arange(n - n % k, n)
    return [np.append(fold, rest[i : i + 1]) for i, fold in enumerate(leftover_rows_dropped(n, k))]


@mistake(solution.kfold_indices, "Your longer folds come last. Where should they be?")
def longer_folds_last(n: int, k: int) -> Folds:
    return _of_sizes(_sizes(n, k)[::-1])


@mistake(solution.kfold_indices, f"You cut at multiples of n/k, rounded down. {_LEFTOVERS}")
def cuts_rounded_down(n: int, k: int) -> Folds:
    return _between([fold * n // k for fold in range(k + 1)])


@mistake(solution.kfold_indices, f"You cut at the rows nearest to multiples of n/k. {_LEFTOVERS}")
def cuts_rounded(n: int, k: int) -> Folds:
    return _between([round(fold * n / k) for fold in range(k + 1)])


@mistake(solution.kfold_indices, f"You round the size up, so the end runs short. {_LEFTOVERS}")
def size_rounded_up(n: int, k: int) -> Folds:
    return _between(np.minimum(np.arange(k + 1) * -(-n // k), n))


@mistake(solution.kfold_indices, f"You round the size up, and can run out of rows. {_LEFTOVERS}")
def steps_of_size_rounded_up(n: int, k: int) -> Folds:
    return _between([*range(0, n, -(-n // k)), n])


@mistake(solution.kfold_indices, "One fold too many is longer, and passes row n - 1. Is it < or ≤?")
def one_longer_fold_too_many(n: int, k: int) -> Folds:
    return _of_sizes([n // k + (fold <= n % k) for fold in range(k)])


@mistake(solution.kfold_indices, "One fold too many is longer, so the last is short. Is it < or ≤?")
def last_fold_cut_short(n: int, k: int) -> Folds:
    return [fold[fold < n] for fold in one_longer_fold_too_many(n, k)]


@mistake(solution.kfold_indices, "Your folds overlap. Where does one start, after a longer one?")
def starts_ignore_longer_folds(n: int, k: int) -> Folds:
    return [fold * (n // k) + np.arange(size) for fold, size in enumerate(_sizes(n, k))]


@mistake(solution.kfold_indices, "Every fold starts at row 0. Where should the second one start?")
def start_never_moves(n: int, k: int) -> Folds:
    return [np.arange(size) for size in _sizes(n, k)]


@mistake(solution.kfold_indices, "Each fold takes every k-th row. What does contiguous mean?")
def rows_interleaved(n: int, k: int) -> Folds:
    return [np.arange(fold, n, k) for fold in range(k)]


@mistake(solution.kfold_indices, "Your rows run from 1 to n. What is the index of the first row?")
def rows_counted_from_one(n: int, k: int) -> Folds:
    return [fold + 1 for fold in solution.kfold_indices(n, k)]


@mistake(solution.kfold_indices, "You return the training rows. Which rows make up a fold?")
def training_rows_returned(n: int, k: int) -> Folds:
    return [np.delete(np.arange(n), fold) for fold in solution.kfold_indices(n, k)]


@mistake(solution.kfold_indices, "You return where folds start and stop. What lies between?")
def bounds_returned(n: int, k: int) -> list[Pair]:
    return [(fold[0], fold[-1] + 1) for fold in solution.kfold_indices(n, k)]


# A shuffle is known by its outputs only when its seed is, so these are the commonest seeds.
@mistake(solution.kfold_indices, _SHUFFLED)
def shuffled_by_rng_0(n: int, k: int) -> Folds:
    return np.array_split(np.random.default_rng(0).permutation(n), k)


@mistake(solution.kfold_indices, _SHUFFLED)
def shuffled_by_rng_42(n: int, k: int) -> Folds:
    return np.array_split(np.random.default_rng(42).permutation(n), k)


@mistake(solution.kfold_indices, _SHUFFLED)
def shuffled_by_seed_0(n: int, k: int) -> Folds:
    return np.array_split(np.random.RandomState(0).permutation(n), k)


@mistake(solution.kfold_indices, _SHUFFLED)
def shuffled_by_seed_42(n: int, k: int) -> Folds:
    return np.array_split(np.random.RandomState(42).permutation(n), k)


# ridge_cv

_TRAINING_STATISTICS = "Whose mean and sd may a fold's model know?"
_POOLED = "What does the docstring add up, and what does it divide by?"


def _scaled(X: Array, by: Array, ddof: int = 1) -> Array:
    mean = by.sum(axis=0) / len(by)
    return (X - mean) / np.sqrt(((by - mean) ** 2).sum(axis=0) / (len(by) - ddof))


def _by_training(train: Array, test: Array, ddof: int = 1) -> Pair:
    Z = _scaled(np.concatenate([train, test]), train, ddof)
    return Z[: len(train)], Z[len(train) :]


def _weights(Z: Array, y: Array, lams: Array) -> Array:
    """Ridge with no intercept: a column for each penalty."""
    grams = Z.T @ Z + lams[:, None, None] * np.eye(Z.shape[1])
    return np.linalg.solve(grams, Z.T @ y).T


def _ridge(Z: Array, y: Array, lams: Array) -> Pair:
    mean = Z.sum(axis=0) / len(Z)
    w = _weights(Z - mean, y, lams)
    return w, y.sum() / len(y) - mean @ w


def _residuals(
    X: Array,
    y: Array,
    lams: Array,
    k: int,
    scale: Callable[[Array, Array], Pair] = _by_training,
    fit: Callable[[Array, Array, Array], Pair] = _ridge,
    folds: Callable[[int, int], Folds] = solution.kfold_indices,
) -> list[Array]:
    """For each fold, (held-out rows, penalties)."""
    residuals = []
    for out in folds(len(y), k):
        kept = np.ones(len(y), bool)
        kept[out] = False
        Z_train, Z_test = scale(X[kept], X[out])
        w, b = fit(Z_train, y[kept], lams)
        residuals.append(y[out, None] - Z_test @ w - b)
    return residuals


def _cv(X: Array, y: Array, lams: Array, k: int, **steps: Any) -> Array:
    return np.sum(np.concatenate(_residuals(X, y, lams, k, **steps)) ** 2, axis=0) / len(y)


def _fold_means(X: Array, y: Array, lams: Array, k: int, **steps: Any) -> Array:
    return np.array([np.mean(fold**2, axis=0) for fold in _residuals(X, y, lams, k, **steps)])


@mistake(solution.ridge_cv, f"The held-out rows help to set the scale. {_TRAINING_STATISTICS}")
def scaled_before_the_split(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(_scaled(X, X), y, lams, k, scale=lambda *parts: parts)


@mistake(solution.ridge_cv, f"Your sd uses all rows, and divides by n. {_TRAINING_STATISTICS}")
def scaled_before_the_split_dividing_by_n(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(_scaled(X, X, ddof=0), y, lams, k, scale=lambda *parts: parts)


@mistake(solution.ridge_cv, f"You scale and centre on all the rows. {_TRAINING_STATISTICS}")
def scaled_before_the_split_and_not_recentred(X: Array, y: Array, lams: Array, k: int) -> Array:
    def fit(Z: Array, y: Array, lams: Array) -> Pair:
        return _weights(Z, y - y.mean(), lams), y.mean()

    return _cv(_scaled(X, X), y, lams, k, scale=lambda *parts: parts, fit=fit)


@mistake(solution.ridge_cv, "Held-out rows get their own mean and sd. Which scale did w learn on?")
def held_out_rows_scaled_alone(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(X, y, lams, k, scale=lambda *parts: [_scaled(part, part) for part in parts])


@mistake(solution.ridge_cv, "The held-out rows are not scaled. Which scale did w learn on?")
def held_out_rows_not_scaled(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(X, y, lams, k, scale=lambda train, test: (_scaled(train, train), test))


@mistake(solution.ridge_cv, "X is never scaled. Is the penalty then fair to every column?")
def columns_not_scaled(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(X, y, lams, k, scale=lambda *parts: parts)


@mistake(solution.ridge_cv, "Your sd divides by the number of training rows. What should it be?")
def sd_divides_by_n(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(X, y, lams, k, scale=lambda train, test: _by_training(train, test, ddof=0))


@mistake(solution.ridge_cv, "Your fits have no intercept. What do they predict for an average row?")
def no_intercept(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(X, y, lams, k, fit=lambda *data: (_weights(*data), 0))


@mistake(solution.ridge_cv, "Your intercept is being shrunk. Which parameters does λ cover?")
def intercept_penalized(X: Array, y: Array, lams: Array, k: int) -> Array:
    def fit(Z: Array, y: Array, lams: Array) -> Pair:
        return _weights(Z, y, lams), y.sum() / (len(y) + lams)

    return _cv(X, y, lams, k, fit=fit)


@mistake(solution.ridge_cv, "Your intercept is the mean of all of y. Which rows may a fit see?")
def intercept_from_all_rows(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(X, y, lams, k, fit=lambda *data: (_weights(*data), y.mean()))


@mistake(solution.ridge_cv, "Each fold's intercept comes from its held-out y. May a fit see that?")
def intercept_from_held_out_rows(X: Array, y: Array, lams: Array, k: int) -> Array:
    folds = solution.kfold_indices(len(y), k)
    means = np.concatenate([np.full(len(out), y[out].mean()) for out in folds])
    residuals = _residuals(X, y, lams, k, fit=lambda *data: (_weights(*data), 0))
    return np.mean((np.concatenate(residuals) - means[:, None]) ** 2, axis=0)


@mistake(solution.ridge_cv, "Your penalty grows with the training rows. Is the RSS a sum or mean?")
def penalty_times_rows(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(X, y, lams, k, fit=lambda Z, y, lams: _ridge(Z, y, lams * len(y)))


@mistake(solution.ridge_cv, "λ is added to every entry of ZᵀZ. Which entries should get it?")
def penalty_on_every_entry(X: Array, y: Array, lams: Array, k: int) -> Array:
    def fit(Z: Array, y: Array, lams: Array) -> Pair:
        return np.linalg.solve(Z.T @ Z + lams[:, None, None], Z.T @ y).T, y.mean()

    return _cv(X, y, lams, k, fit=fit)


@mistake(solution.ridge_cv, "You score the rows that the fit has seen. Which should it be denied?")
def fitted_on_all_rows(X: Array, y: Array, lams: Array, k: int) -> Array:
    Z = _scaled(X, X)
    w, b = _ridge(Z, y, lams)
    return np.mean((y[:, None] - Z @ w - b) ** 2, axis=0)


@mistake(
    solution.ridge_cv, "You train on the wrong rows. What does ~ do to indices, unlike a mask?"
)
def indices_negated(X: Array, y: Array, lams: Array, k: int) -> Array:
    total = np.zeros(len(lams))
    for out in solution.kfold_indices(len(y), k):
        if len(out) <= X.shape[1] and not lams.all():  # too few rows to have one fit
            return total + np.nan
        Z_train, Z_test = _by_training(X[~out], X[out])
        w, b = _ridge(Z_train, y[~out], lams)
        total += np.sum((y[out, None] - Z_test @ w - b) ** 2, axis=0)
    return total / len(y)


_UNEVEN = "You average the folds' means. Do rows count alike in uneven folds?"


@mistake(solution.ridge_cv, _UNEVEN)
def mean_of_fold_means(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _fold_means(X, y, lams, k).mean(axis=0)


# These pairs are written out, since neither half can be a call of the solution.
@mistake(solution.ridge_cv, f"{_UNEVEN} And should your sd divide by the number of training rows?")
def fold_means_and_sd_divides_by_n(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _fold_means(X, y, lams, k, scale=partial(_by_training, ddof=0)).mean(axis=0)


@mistake(solution.ridge_cv, f"{_UNEVEN} And your scale comes from all rows. {_TRAINING_STATISTICS}")
def fold_means_and_scaled_before_the_split(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _fold_means(_scaled(X, X, ddof=0), y, lams, k, scale=lambda *parts: parts).mean(axis=0)


@mistake(solution.ridge_cv, f"You divide by a fold's size, and again by n. {_POOLED}")
def fold_means_divided_by_n(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _fold_means(X, y, lams, k).sum(axis=0) / len(y)


@mistake(solution.ridge_cv, f"You divide the total by the number of folds. {_POOLED}")
def divided_by_k(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(X, y, lams, k) * len(y) / k


@mistake(solution.ridge_cv, "Only the last fold counts. Does each error add on, or overwrite?")
def last_fold_only(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(X, y, lams, k, folds=lambda n, k: solution.kfold_indices(n, k)[-1:])


@mistake(solution.ridge_cv, "Each error includes the earlier penalties'. When is your total reset?")
def total_never_reset(X: Array, y: Array, lams: Array, k: int) -> Array:
    return np.cumsum(_cv(X, y, lams, k))


@mistake(solution.ridge_cv, f"You add up absolute errors. {_POOLED}")
def absolute_errors(X: Array, y: Array, lams: Array, k: int) -> Array:
    return np.abs(np.concatenate(_residuals(X, y, lams, k))).mean(axis=0)


@mistake(solution.ridge_cv, "Your errors go by increasing penalty. Did lams arrive sorted?")
def penalties_sorted(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(X, y, np.sort(lams), k)


@mistake(solution.ridge_cv, "You return the best penalty. What is due for each of the penalties?")
def best_penalty_returned(X: Array, y: Array, lams: Array, k: int) -> float:
    return lams[_cv(X, y, lams, k).argmin()]


@mistake(solution.ridge_cv, f"The last rows are never held out. {_LEFTOVERS}")
def leftover_rows_never_held_out(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(X, y, lams, k, folds=leftover_rows_dropped)


@mistake(solution.ridge_cv, f"The last fold holds out every extra row. {_LEFTOVERS}")
def last_fold_holds_out_leftovers(X: Array, y: Array, lams: Array, k: int) -> Array:
    return _cv(X, y, lams, k, folds=leftovers_in_last_fold)


@mistake(solution.ridge_cv, "Each fold holds out every k-th row. Which folds are asked for?")
def folds_interleaved(X: Array, y: Array, lams: Array, k: int) -> Array:
    order = np.concatenate(rows_interleaved(len(y), k))
    return solution.ridge_cv(X[order], y[order], lams, k)


@mistake(solution.ridge_cv, f"The last rows are never held out, or trained on. {_LEFTOVERS}")
def leftover_rows_never_used(X: Array, y: Array, lams: Array, k: int) -> Array:
    used = len(y) // k * k
    return solution.ridge_cv(X[:used], y[:used], lams, k)


# one_standard_error_rule

_rule = solution.one_standard_error_rule
_ROOT_OF_FOLDS = "How does the sd of a mean shrink with the number of folds?"
_WHOSE = "Whose fold errors does the docstring take it from?"


def _best(errors: Array) -> Array:
    return errors[errors.mean(axis=1).argmin()]


def _standard_error(values: Array) -> Any:
    return values.std(axis=-1, ddof=1) / np.sqrt(values.shape[-1])


def _within(errors: Array, margin: Any) -> Array:
    means = errors.mean(axis=1)
    return np.flatnonzero(means <= means.min() + margin)


def _good_enough(errors: Array) -> Array:
    return _within(errors, _standard_error(_best(errors)))


@mistake(_rule, "You always pick the lowest mean. Which simpler models are nearly as good?")
def lowest_mean(fold_errors: Array) -> int:
    return int(fold_errors.mean(axis=1).argmin())


@mistake(_rule, "You pick the last model within the limit. Which end is the simplest?")
def most_complex_within_limit(fold_errors: Array) -> int:
    return _good_enough(fold_errors)[-1]


@mistake(_rule, "You pick the highest mean within the limit. Must that be the simplest?")
def highest_mean_within_limit(fold_errors: Array) -> int:
    return max(_good_enough(fold_errors), key=lambda model: fold_errors[model].mean())


@mistake(_rule, "You pick the mean nearest to the limit. May it be above, and is it the simplest?")
def nearest_to_limit(fold_errors: Array) -> int:
    best = _best(fold_errors)
    return int(np.abs(fold_errors.mean(axis=1) - best.mean() - _standard_error(best)).argmin())


@mistake(
    _rule, "You stop at a bump above the limit. Can a still simpler model be within it?", minor=True
)
def stops_at_a_bump(fold_errors: Array) -> int:
    model, good = lowest_mean(fold_errors), _good_enough(fold_errors)
    while model - 1 in good:
        model -= 1
    return model


@mistake(
    _rule, "A mean exactly at the limit is turned away. What does 'at most' allow?", minor=True
)
def limit_itself_excluded(fold_errors: Array) -> int:
    best = _best(fold_errors)
    return int(np.argmax(fold_errors.mean(axis=1) < best.mean() + _standard_error(best)))


@mistake(
    _rule,
    "You pass over a simpler model exactly at the limit. What does 'at most' allow?",
    minor=True,
)
def limit_excluded_but_for_the_best(fold_errors: Array) -> int:
    best = _best(fold_errors)
    below = np.flatnonzero(fold_errors.mean(axis=1) < best.mean() + _standard_error(best))
    return int(below[0]) if len(below) else lowest_mean(fold_errors)


@mistake(_rule, "Your margin is a little narrow, as when the sd divides by folds. What should it?")
def sd_divides_by_folds(fold_errors: Array) -> int:
    best = _best(fold_errors)
    return _within(fold_errors, best.std() / np.sqrt(len(best)))[0]


@mistake(_rule, "Your margin is a little wide, as with √(folds - 1). Where does the - 1 belong?")
def root_of_one_less(fold_errors: Array) -> int:
    best = _best(fold_errors)
    return _within(fold_errors, best.std(ddof=1) / np.sqrt(len(best) - 1))[0]


@mistake(_rule, f"Your margin is a whole standard deviation. {_ROOT_OF_FOLDS}")
def sd_for_standard_error(fold_errors: Array) -> int:
    return _within(fold_errors, _best(fold_errors).std(ddof=1))[0]


@mistake(_rule, f"Your margin is a whole sd, and one that divides by folds. {_ROOT_OF_FOLDS}")
def plain_sd_for_standard_error(fold_errors: Array) -> int:
    return _within(fold_errors, _best(fold_errors).std())[0]


@mistake(_rule, f"You divide the sd by the number of folds. {_ROOT_OF_FOLDS}")
def folds_without_root(fold_errors: Array) -> int:
    return _within(fold_errors, _best(fold_errors).std(ddof=1) / fold_errors.shape[1])[0]


@mistake(_rule, "You divide by the root of the number of models. Which axis holds the folds?")
def root_of_models(fold_errors: Array) -> int:
    return _within(fold_errors, _best(fold_errors).std(ddof=1) / np.sqrt(len(fold_errors)))[0]


@mistake(_rule, "Your margin comes from a variance. Is it in the same units as the means?")
def variance_for_sd(fold_errors: Array) -> int:
    best = _best(fold_errors)
    return _within(fold_errors, best.var(ddof=1) / np.sqrt(len(best)))[0]


@mistake(_rule, f"Each model gets its own standard error. {_WHOSE}")
def each_models_own_error(fold_errors: Array) -> int:
    return _within(fold_errors, _standard_error(fold_errors))[0]


@mistake(_rule, f"You average all the models' standard errors. {_WHOSE}")
def average_standard_error(fold_errors: Array) -> int:
    return _within(fold_errors, _standard_error(fold_errors).mean())[0]


@mistake(_rule, f"You use the smallest of the models' standard errors. {_WHOSE}")
def smallest_standard_error(fold_errors: Array) -> int:
    return _within(fold_errors, _standard_error(fold_errors).min())[0]


@mistake(_rule, f"Your standard error comes from the spread of the models' means. {_WHOSE}")
def spread_of_the_means(fold_errors: Array) -> int:
    spread = fold_errors.mean(axis=1).std(ddof=1) if len(fold_errors) > 1 else 0
    return _within(fold_errors, spread / np.sqrt(fold_errors.shape[1]))[0]


@mistake(_rule, f"Your standard error comes from the whole table. {_WHOSE}")
def spread_of_the_table(fold_errors: Array) -> int:
    return _within(fold_errors, fold_errors.std(ddof=1) / np.sqrt(fold_errors.shape[1]))[0]


@mistake(_rule, "You compare the folds, not the models. What does a row of fold_errors hold?")
def folds_taken_for_models(fold_errors: Array) -> int:
    return _rule(fold_errors.T) if len(fold_errors) > 1 else lowest_mean(fold_errors.T)


@mistake(_rule, "You return the chosen model's mean error. What does the docstring ask for?")
def error_returned(fold_errors: Array) -> float:
    return fold_errors[_rule(fold_errors)].mean()
