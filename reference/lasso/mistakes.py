"""Named mistakes for the lasso and the elastic net."""

import math
from collections.abc import Callable
from operator import mul, sub

import numpy as np
from numpy import ndarray as Array

from reference.lasso import solution
from ridgeline.authoring import mistake

Fit = tuple[Array, float]

_SOFT = solution.soft_threshold


@mistake(_SOFT, "A z within t of zero is carried past zero. Where should it stop?")
def no_dead_zone(z: float, t: float) -> float:
    return z - t * np.sign(z)


@mistake(_SOFT, "A z between −t and t comes out as z + t. Below what value is that right?")
def middle_treated_as_negative(z: float, t: float) -> float:
    return z - t if z > t else z + t if z < t else 0.0


@mistake(_SOFT, "A large z comes back unchanged. How far should it move towards zero?")
def hard_threshold(z: float, t: float) -> float:
    return z if abs(z) > t else 0.0


@mistake(_SOFT, "Every negative z becomes zero. What should happen when z is below −t?")
def negatives_zeroed(z: float, t: float) -> float:
    return max(z - t, 0.0)


@mistake(_SOFT, "A negative z comes out positive. Which side of zero should it stay on?")
def sign_dropped(z: float, t: float) -> float:
    return abs(_SOFT(z, t))


@mistake(_SOFT, "A negative z moves away from zero. Which way is towards zero, from below?")
def negatives_pushed_away(z: float, t: float) -> float:
    return z - t if abs(z) > t else 0.0


@mistake(_SOFT, "A large z moves away from zero. Should it end up larger or smaller in size?")
def pushed_away(z: float, t: float) -> float:
    return z + math.copysign(t, z) if abs(z) > t else 0.0


@mistake(_SOFT, "A z within t of zero comes back unchanged. What should it become?")
def small_values_kept(z: float, t: float) -> float:
    return _SOFT(z, t) if abs(z) > t else z


@mistake(_SOFT, "You move z by only half of t. Whose job is it to halve lam?")
def threshold_halved(z: float, t: float) -> float:
    return _SOFT(z, t / 2)


@mistake(_SOFT, "You return the part of z that should be taken away. What is left of z?")
def clipped(z: float, t: float) -> float:
    return z - _SOFT(z, t)


@mistake(_SOFT, "z and t have changed places. Which is moved, and which says how far?")
def arguments_swapped(z: float, t: float) -> float:
    return np.sign(t) * max(t - z, 0.0)


def _pull(X: Array, y: Array, w: Array, j: int) -> tuple[float, float]:
    """Column j's product with what the other columns leave of y, and with itself."""
    length = X[:, j] @ X[:, j]
    return X[:, j] @ (y - X @ w) + length * w[j], length


def _centred(X: Array) -> Array:
    return X - X.mean(axis=0)


def _standardized(X: Array, ddof: int = 1) -> Array:
    return _centred(X) / X.std(axis=0, ddof=ddof)


_UPDATE = solution.coordinate_update
_FULL_LAM = "Your threshold is twice too large. What factor does differentiating the squares bring?"
_MEAN_SCALE = "Your penalty is 2n times too strong, as if RSS were divided by 2n. Is it, here?"
_N_SCALE = "Your penalty is n times too strong, as if RSS were divided by n. Is it, here?"
_CUT_LAST = "You divide by the column's sum of squares and then cut. Which should come first?"
_UNIT = "You rescale the columns to length 1. Which columns do the weights belong to?"
# Pairs that drop most weights are written out: a variant cannot be known by its zeros.
_AT_LAM = "And is the cut at lam, or at lam/2?"


@mistake(_UPDATE, _FULL_LAM)
def lam_not_halved(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return _UPDATE(X, y, w, j, 2 * lam)


@mistake(_UPDATE, _MEAN_SCALE)
def rss_over_2n(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return _UPDATE(X, y, w, j, 2 * len(X) * lam)


@mistake(_UPDATE, _N_SCALE)
def rss_over_n(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return _UPDATE(X, y, w, j, len(X) * lam)


@mistake(_UPDATE, "Your result is the same whatever lam is. Where does the threshold come in?")
def update_without_penalty(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return _UPDATE(X, y, w, j, 0)


@mistake(_UPDATE, "Your result is right only for a column of length 1. What if it is longer?")
def assumes_unit_columns(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return _SOFT(_pull(X, y, w, j)[0], lam / 2)


@mistake(_UPDATE, "You divide by the number of rows. Is that this column's sum of squares?")
def divides_by_n(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return assumes_unit_columns(X, y, w, j, lam) / len(X)


@mistake(_UPDATE, "You divide by the column's length. What power of it multiplies w_j²?")
def divides_by_length(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return _UPDATE(X, y, w, j, lam) * math.hypot(*X[:, j])


@mistake(_UPDATE, _CUT_LAST)
def divides_before_cutting(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return _SOFT(_UPDATE(X, y, w, j, 0), lam / 2)


@mistake(_UPDATE, f"{_CUT_LAST} {_AT_LAM}")
def divides_and_then_cuts_at_lam(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return divides_before_cutting(X, y, w, j, 2 * lam)


@mistake(_UPDATE, _UNIT)
def columns_made_unit(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return _UPDATE(X / np.linalg.norm(X, axis=0), y, w, j, lam)


@mistake(_UPDATE, f"{_UNIT} {_AT_LAM}")
def unit_columns_cut_at_lam(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return columns_made_unit(X, y, w, j, 2 * lam)


@mistake(_UPDATE, "Your residual still has column j's own part taken out. Which weights are fixed?")
def own_part_not_restored(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return _UPDATE(X, y - X[:, j] * w[j], w, j, lam)


@mistake(_UPDATE, "Column j's own part is taken out of y twice. Should it be taken out at all?")
def own_part_removed_twice(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return _UPDATE(X, y - 2 * X[:, j] * w[j], w, j, lam)


@mistake(_UPDATE, "You fit column j to all of y. What do the other columns already explain?")
def other_weights_ignored(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return _UPDATE(X, y, 0 * w, j, lam)


@mistake(_UPDATE, "You centre the data. Is there an intercept in this function's objective?")
def update_centred(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return _UPDATE(_centred(X), _centred(y), w, j, lam)


@mistake(_UPDATE, "A weight that should be dropped is carried past zero. Where should it stop?")
def update_without_dead_zone(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    pull, length = _pull(X, y, w, j)
    return no_dead_zone(pull, lam / 2) / length


@mistake(_UPDATE, "A weight that you keep is not shrunk at all. What does the penalty do to it?")
def update_with_hard_threshold(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    return _UPDATE(X, y, w, j, 0) if _UPDATE(X, y, w, j, lam) else 0.0


@mistake(_UPDATE, "This is ridge's update, which never reaches zero. How does ‖w‖₁ act instead?")
def ridge_update(X: Array, y: Array, w: Array, j: int, lam: float) -> float:
    pull, length = _pull(X, y, w, j)
    return pull / (length + lam)


@mistake(_UPDATE, "You return all the weights. What does the docstring ask for?")
def returns_every_weight(X: Array, y: Array, w: Array, j: int, lam: float) -> Array:
    return np.where(np.arange(len(w)) == j, _UPDATE(X, y, w, j, lam), w)


# A new weight, from its column's pull and sum of squares. None leaves the weight as it was.
Rule = Callable[[float, float], float | None]
# Whether to stop, from a sweep's moves.
Stop = Callable[[list[float]], bool]

_TOL = 1e-10
_MOST_SWEEPS = 1500
_DIVERGED = 1e6


def _settled(moves: list[float]) -> bool:
    return max(map(abs, moves)) <= _TOL


def _rule(lam1: float, lam2: float = 0) -> Rule:
    return lambda pull, length: _SOFT(pull, lam1 / 2) / (length + lam2)


def _never_zero(rule: Rule) -> Rule:
    return lambda pull, length: rule(pull, length) or None


def _sweeps(
    X: Array, y: Array, rule: Rule, stop: Stop = _settled, most: int = 10_000, stale: bool = False
) -> Array:
    """The weights after descent from zero with no intercept, or NaN if they never settle.

    `stale` updates every weight from the previous sweep's. Plain lists keep freezing quick.
    """
    gram = X.T @ X
    lengths = np.diag(gram).tolist()
    columns = list(zip((X.T @ y).tolist(), (gram - np.diag(lengths)).tolist(), lengths))
    w, before = [0.0] * len(columns), None
    for sweep in range(1, _MOST_SWEEPS):
        earlier, before = before, w.copy()
        others = before if stale else w
        for j, (moment, row, length) in enumerate(columns):
            new = rule(moment - sum(map(mul, row, others)), length)
            w[j] = w[j] if new is None else new
        if stop(list(map(sub, w, before))) or sweep == most:
            return np.array(w)
        if w == earlier:  # it alternates between two fits until the sweeps run out
            return np.array(before if (most - sweep) % 2 else w)
        if abs(w[0]) > _DIVERGED:
            break
    return np.full(len(w), np.nan)


def _with_intercept(X: Array, y: Array, w: Array) -> Fit:
    return w, y.mean() - X.mean(axis=0) @ w


def _descend(
    X: Array, y: Array, rule: Rule, stop: Stop = _settled, most: int = 10_000, stale: bool = False
) -> Fit:
    return _with_intercept(X, y, _sweeps(_centred(X), _centred(y), rule, stop, most, stale))


def _rescaled(X: Array, y: Array, rule: Rule, ddof: int) -> Fit:
    w, _ = _descend(_standardized(X, ddof), y, rule)
    return _with_intercept(X, y, w / X.std(axis=0, ddof=ddof))


def _intercept_as_weight(X: Array, y: Array, rule: Rule) -> Fit:
    coefficients = _sweeps(np.column_stack([np.ones(len(X)), X]), y, rule)
    return coefficients[1:], coefficients[0]


def _nearly_zero(fit: Fit) -> Fit:
    return np.where(fit[0] == 0, 1e-9, fit[0]), fit[1]


_LASSO = solution.lasso_coordinate_descent
_PENALIZED = "Your intercept is being shrunk. Which parameters does the penalty cover?"
_ORIGIN = "Your fit is forced through the origin. How does an intercept get into it?"
_AFTERWARDS = (
    "Your weights come from a fit through the origin, and b is added afterwards. What must "
    "happen to X and y before the weights can be found without b?"
)
_MEAN_OF_Y = (
    "Your w is right, but b is just the mean of y, which suits the centred X. What must b be for "
    "the X that you were given?"
)
_ZERO_B = "Your w is right, but b is zero. Did you keep the means from before centring?"
_RESCALED = (
    "This is the fit for standardized columns. What does the docstring say about rescaling X, "
    "and why would it change what the penalty does?"
)
_ONE_SWEEP = (
    "You stop after one sweep. Are the old weights a copy, or another name for the same array? "
    "Is your `return` outside the loop?"
)
_FALLING = (
    "You stop while weights are still falling. Does your test see a move in either direction?"
)
_STALE = (
    "On strongly correlated columns your weights overshoot together, and never settle. Does each "
    "update see the weights that were changed earlier in the same sweep?"
)
_RISING = "You stop while weights are still rising. Does your test see a move either way?"
_ABS_LAST = "You stop while weights are still falling. Which comes first, abs or max?"
_LAST_STILL = "You stop once the last weight is still. What about the others in that sweep?"
_ANY_STILL = "You stop once any one weight is still. How many of them must be?"
_UNCENTRED = "Your sweeps use a centred y, but X as it arrived. What else needs centring?"
_MEANS_ADDED = "Your w is right. In b, should the columns' means be added, or taken away?"
_NEVER_DROPPED = (
    "A weight that has left zero never goes back to it. What do you store when a column's pull "
    "is within the threshold?"
)
_INEXACT = (
    "Weights that should be dropped are tiny, but not zero. A step along sign(w), or a smooth "
    "penalty, never lands on zero exactly: which operation does?"
)


@mistake(_LASSO, _PENALIZED)
def intercept_penalized(X: Array, y: Array, lam: float) -> Fit:
    return _intercept_as_weight(X, y, _rule(lam))


@mistake(_LASSO, _ORIGIN)
def intercept_missing(X: Array, y: Array, lam: float) -> Fit:
    return _sweeps(X, y, _rule(lam)), 0.0


@mistake(_LASSO, _AFTERWARDS)
def intercept_added_afterwards(X: Array, y: Array, lam: float) -> Fit:
    return _with_intercept(X, y, _sweeps(X, y, _rule(lam)))


@mistake(_LASSO, "Your b stays at the mean of y while w is fitted. Do X's columns have mean 0?")
def only_y_centred(X: Array, y: Array, lam: float) -> Fit:
    return _sweeps(X, _centred(y), _rule(lam)), y.mean()


@mistake(_LASSO, _UNCENTRED)
def weights_from_uncentred_columns(X: Array, y: Array, lam: float) -> Fit:
    return _with_intercept(X, y, only_y_centred(X, y, lam)[0])


@mistake(_LASSO, _MEAN_OF_Y)
def intercept_is_mean_of_y(X: Array, y: Array, lam: float) -> Fit:
    return _descend(_centred(X), y, _rule(lam))


@mistake(_LASSO, _ZERO_B)
def intercept_from_centred_data(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(lam))[0], 0.0


@mistake(_LASSO, _MEANS_ADDED)
def means_added_to_intercept(X: Array, y: Array, lam: float) -> Fit:
    return _with_intercept(-X, y, _descend(X, y, _rule(lam))[0])


@mistake(_LASSO, _RESCALED)
def columns_rescaled(X: Array, y: Array, lam: float) -> Fit:
    return _rescaled(X, y, _rule(lam), ddof=1)


@mistake(_LASSO, _RESCALED)
def columns_rescaled_by_population_sd(X: Array, y: Array, lam: float) -> Fit:
    return _rescaled(X, y, _rule(lam), ddof=0)


@mistake(_LASSO, _FULL_LAM)
def descent_lam_not_halved(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(2 * lam))


@mistake(_LASSO, "Your threshold is half of what it should be. How many times is lam halved?")
def lam_halved_twice(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(lam / 2))


@mistake(
    _LASSO,
    "Your weights are dropped as if the penalty were 2n times as strong. Is RSS divided by 2n "
    "here, and do your updates reach the w that you return?",
)
def descent_rss_over_2n(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(2 * len(X) * lam))


@mistake(_LASSO, _N_SCALE)
def descent_rss_over_n(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(len(X) * lam))


@mistake(_LASSO, "This is plain least squares, whatever lam is. Where should lam come in?")
def penalty_ignored(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(0))


@mistake(_LASSO, _CUT_LAST)
def descent_divides_before_cutting(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, lambda pull, length: _SOFT(pull / length, lam / 2))


@mistake(_LASSO, f"{_CUT_LAST} {_AT_LAM}")
def descent_divides_and_then_cuts_at_lam(X: Array, y: Array, lam: float) -> Fit:
    return descent_divides_before_cutting(X, y, 2 * lam)


@mistake(_LASSO, _ONE_SWEEP)
def one_sweep_only(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(lam), most=1)


@mistake(_LASSO, _FALLING, minor=True)
def stopping_test_without_abs(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(lam), lambda moves: max(moves) <= _TOL)


@mistake(_LASSO, _RISING, minor=True)
def stopping_test_misses_rises(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(lam), lambda moves: min(moves) >= -_TOL)


@mistake(_LASSO, _ABS_LAST, minor=True)
def stopping_test_abs_after_max(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(lam), lambda moves: abs(max(moves)) <= _TOL)


@mistake(_LASSO, _LAST_STILL, minor=True)
def stops_on_last_weight(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(lam), lambda moves: abs(moves[-1]) <= _TOL)


@mistake(_LASSO, _ANY_STILL)
def stops_on_any_weight(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(lam), lambda moves: min(map(abs, moves)) <= _TOL)


@mistake(_LASSO, _NEVER_DROPPED)
def weights_never_dropped(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _never_zero(_rule(lam)))


@mistake(_LASSO, _STALE)
def residual_refreshed_once_a_sweep(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(lam), stale=True)


@mistake(_LASSO, _INEXACT)
def no_exact_zeros(X: Array, y: Array, lam: float) -> Fit:
    return _nearly_zero(_descend(X, y, _rule(lam)))


@mistake(
    _LASSO,
    "You cut the least-squares weights at lam/2. That is the lasso only when XᵀX = I: what must "
    "happen to the other weights when one is cut?",
)
def least_squares_thresholded(X: Array, y: Array, lam: float) -> Fit:
    w = np.linalg.lstsq(_centred(X), _centred(y))[0]
    return _with_intercept(X, y, np.array([_SOFT(weight, lam / 2) for weight in w]))


@mistake(_LASSO, "This is the ridge fit, which drops no weight. How does ‖w‖₁ act instead?")
def ridge_for_lasso(X: Array, y: Array, lam: float) -> Fit:
    return _descend(X, y, _rule(0, lam))


def _pulls(X: Array, y: Array) -> Array:
    return 2 * _centred(y) @ X


_MAX = solution.lambda_max


@mistake(_MAX, "You give half the right value. Is a column's pull compared with lam, or lam/2?")
def factor_two_missing(X: Array, y: Array) -> float:
    return _MAX(X, y) / 2


@mistake(_MAX, "You give a quarter of the right value. If lam/2 equals the pull, what is lam?")
def halved_for_doubled(X: Array, y: Array) -> float:
    return _MAX(X, y) / 4


@mistake(_MAX, "This is the value for RSS/(2n). Is RSS divided by anything here?")
def lambda_max_for_rss_over_2n(X: Array, y: Array) -> float:
    return _MAX(X, y) / (2 * len(X))


@mistake(_MAX, "This is the value for RSS/n. Is RSS divided by anything here?")
def lambda_max_for_rss_over_n(X: Array, y: Array) -> float:
    return _MAX(X, y) / len(X)


@mistake(_MAX, "You leave out the intercept. With every weight zero, what are the residuals?")
def lambda_max_not_centred(X: Array, y: Array) -> float:
    return 2 * np.abs(y @ X).max()


@mistake(
    _MAX,
    "Two things differ. With every weight zero, what are the residuals? And is a column's pull "
    "compared with lam, or lam/2?",
)
def neither_centred_nor_doubled(X: Array, y: Array) -> float:
    return np.abs(y @ X).max()


@mistake(_MAX, "You miss a column that falls as y rises. Can a weight be pulled below zero?")
def largest_without_abs(X: Array, y: Array) -> float:
    return _pulls(X, y).max()


@mistake(_MAX, "You take the largest pull and then its size. Which should come first?")
def abs_after_max(X: Array, y: Array) -> float:
    return abs(_pulls(X, y).max())


@mistake(_MAX, "You pick the column most correlated with y. Does that one always pull hardest?")
def most_correlated_column(X: Array, y: Array) -> float:
    pulls = np.abs(_pulls(X, y))
    return pulls[np.argmax(pulls / X.std(axis=0))]


@mistake(_MAX, "You use the column that pulls least. Which weight is the last to be dropped?")
def weakest_column(X: Array, y: Array) -> float:
    return np.abs(_pulls(X, y)).min()


@mistake(_MAX, "You add up the columns' pulls. How many of them decide when the last weight goes?")
def pulls_summed(X: Array, y: Array) -> float:
    return np.abs(_pulls(X, y)).sum()


@mistake(_MAX, "You take the Euclidean length of all the pulls. Which single one matters?")
def length_of_pulls(X: Array, y: Array) -> float:
    return math.hypot(*_pulls(X, y))


@mistake(_MAX, "This is the value for standardized columns. Should X be rescaled?")
def lambda_max_standardized(X: Array, y: Array) -> float:
    return _MAX(_standardized(X), y)


@mistake(_MAX, "You divide each pull by its column's sum of squares. Is the cut before or after?")
def pulls_divided(X: Array, y: Array) -> float:
    return np.abs(_pulls(X, y) / np.sum(_centred(X) ** 2, axis=0)).max()


@mistake(
    _MAX, "You never look at the first column. Where does your loop or slice start?", minor=True
)
def first_column_skipped(X: Array, y: Array) -> float:
    return np.abs(_pulls(X, y)[1:]).max(initial=0)


@mistake(_MAX, "You never look at the last column. Where does your loop or slice end?", minor=True)
def last_column_skipped(X: Array, y: Array) -> float:
    return first_column_skipped(X[:, ::-1], y)


@mistake(
    _MAX,
    "You use the largest least-squares weight, which works only when XᵀX = I. With every weight "
    "at zero, what does a column's update compare with lam/2?",
)
def largest_least_squares_weight(X: Array, y: Array) -> float:
    return 2 * np.abs(np.linalg.lstsq(_centred(X), _centred(y))[0]).max()


_NET = solution.elastic_net


@mistake(_NET, "This is the lasso, whatever lam2 is. What does lam2·w_j² add to the update?")
def lam2_ignored(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(lam1))


@mistake(_NET, "This is ridge, whatever lam1 is. Where does the threshold come in?")
def lam1_ignored(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(0, lam2))


@mistake(_NET, "lam1 and lam2 have changed places. Which one cuts, and which one scales?")
def penalties_swapped(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(lam2, lam1))


@mistake(_NET, _FULL_LAM)
def lam1_not_halved(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(2 * lam1, lam2))


@mistake(_NET, "Your lam2 acts twice too strongly. Which terms gain a 2 when you differentiate?")
def lam2_doubled(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(lam1, 2 * lam2))


@mistake(_NET, "Your lam2 has half its strength. lam1 is halved, but is w_j² like |w_j| in that?")
def lam2_halved(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(lam1, lam2 / 2))


@mistake(_NET, "Both penalties act twice too strongly. Is RSS halved in this objective?")
def both_penalties_doubled(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(2 * lam1, 2 * lam2))


@mistake(_NET, "Both penalties act n times too strongly. Is RSS divided by n in this objective?")
def net_rss_over_n(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(len(X) * lam1, len(X) * lam2))


@mistake(_NET, "Your penalties act as if RSS were divided by 2n. Is it, in this objective?")
def net_rss_over_2n(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(2 * len(X) * lam1, len(X) * lam2))


@mistake(_NET, "Your lam2 acts squared. Is it in added rows, which the fit then squares?")
def lam2_squared(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(lam1, lam2**2))


@mistake(
    _NET,
    "You divide each lasso update by 1 + lam2, which suits a column of length 1. What should "
    "lam2 be added to?",
)
def update_scaled_by_lam2(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, lambda pull, length: _SOFT(pull, lam1 / 2) / length / (1 + lam2))


@mistake(_NET, "You fit the lasso and then scale its weights. Where in each update does lam2 act?")
def lasso_scaled_afterwards(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _with_intercept(X, y, _descend(X, y, _rule(lam1))[0] / (1 + lam2))


@mistake(_NET, "lam2 is added to each weight. What does a/b + c divide by?")
def denominator_without_brackets(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, lambda pull, length: _SOFT(pull, lam1 / 2) / length + lam2)


@mistake(_NET, _CUT_LAST)
def net_divides_before_cutting(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, lambda pull, length: _SOFT(pull / (length + lam2), lam1 / 2))


@mistake(_NET, _PENALIZED)
def net_intercept_penalized(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _intercept_as_weight(X, y, _rule(lam1, lam2))


@mistake(_NET, _ORIGIN)
def net_intercept_missing(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _sweeps(X, y, _rule(lam1, lam2)), 0.0


@mistake(_NET, _AFTERWARDS)
def net_intercept_added_afterwards(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _with_intercept(X, y, _sweeps(X, y, _rule(lam1, lam2)))


@mistake(_NET, _MEAN_OF_Y)
def net_intercept_is_mean_of_y(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(_centred(X), y, _rule(lam1, lam2))


@mistake(_NET, _ZERO_B)
def net_intercept_from_centred_data(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(lam1, lam2))[0], 0.0


@mistake(_NET, _MEANS_ADDED)
def net_means_added_to_intercept(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _with_intercept(-X, y, _descend(X, y, _rule(lam1, lam2))[0])


@mistake(_NET, _UNCENTRED)
def net_weights_from_uncentred_columns(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _with_intercept(X, y, _sweeps(X, _centred(y), _rule(lam1, lam2)))


@mistake(_NET, _RESCALED)
def net_columns_rescaled(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _rescaled(X, y, _rule(lam1, lam2), ddof=1)


@mistake(_NET, _ONE_SWEEP)
def net_one_sweep_only(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(lam1, lam2), most=1)


@mistake(_NET, _FALLING, minor=True)
def net_stopping_test_without_abs(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(lam1, lam2), lambda moves: max(moves) <= _TOL)


@mistake(_NET, _RISING, minor=True)
def net_stopping_test_misses_rises(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(lam1, lam2), lambda moves: min(moves) >= -_TOL)


@mistake(_NET, _ABS_LAST, minor=True)
def net_stopping_test_abs_after_max(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(lam1, lam2), lambda moves: abs(max(moves)) <= _TOL)


@mistake(_NET, _LAST_STILL, minor=True)
def net_stops_on_last_weight(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(lam1, lam2), lambda moves: abs(moves[-1]) <= _TOL)


@mistake(_NET, _ANY_STILL)
def net_stops_on_any_weight(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(lam1, lam2), lambda moves: min(map(abs, moves)) <= _TOL)


@mistake(_NET, _NEVER_DROPPED)
def net_weights_never_dropped(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _never_zero(_rule(lam1, lam2)))


@mistake(_NET, _STALE)
def net_residual_refreshed_once_a_sweep(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _descend(X, y, _rule(lam1, lam2), stale=True)


@mistake(_NET, _INEXACT)
def net_no_exact_zeros(X: Array, y: Array, lam1: float, lam2: float) -> Fit:
    return _nearly_zero(_descend(X, y, _rule(lam1, lam2)))
