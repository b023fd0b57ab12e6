"""Named mistakes for ridge regression."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray as Array

from reference.ridge import solution
from ridgeline.authoring import mistake

Fit = tuple[Array, float]
Step = Callable[[Array, Array, Array, float, float, float], Fit]


def _centred(X: Array) -> Array:
    return X - X.mean(axis=0)


def _standardized(X: Array, ddof: int = 1) -> Array:
    return _centred(X) / X.std(axis=0, ddof=ddof)


def _with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def _solve(X: Array, y: Array, lam: float) -> Array:
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


def _with_intercept(X: Array, y: Array, w: Array) -> Fit:
    return w, y.mean() - X.mean(axis=0) @ w


def _in_original_units(X: Array, y: Array, lam: float, ddof: int) -> Fit:
    return _with_intercept(X, y, _solve(_standardized(X, ddof), y, lam) / X.std(axis=0, ddof=ddof))


_RESCALED = (
    "This is the fit for standardized columns. What does the docstring say about rescaling X, "
    "and why would it change what the penalty does?"
)
_CLOSED = solution.ridge_closed_form


@mistake(_CLOSED, "Your intercept is being shrunk. Which parameters does the penalty cover?")
def intercept_penalized(X: Array, y: Array, lam: float) -> Fit:
    coefficients = _solve(_with_ones(X), y, lam)
    return coefficients[1:], coefficients[0]


@mistake(
    _CLOSED,
    "Your intercept is being shrunk, and the last weight is not. Where in your matrix is the "
    "column of ones, and which entry of the penalty did you clear?",
)
def wrong_entry_spared(X: Array, y: Array, lam: float) -> Fit:
    A = _with_ones(X)
    coefficients = np.linalg.solve(A.T @ A + np.diag([lam] * X.shape[1] + [0]), A.T @ y)
    return coefficients[1:], coefficients[0]


@mistake(
    _CLOSED,
    "Your intercept is being shrunk, and the first weight is not. Where in your matrix is the "
    "column of ones, and which entry of the penalty did you clear?",
)
def first_weight_spared(X: Array, y: Array, lam: float) -> Fit:
    w, b = wrong_entry_spared(X[:, ::-1], y, lam)
    return w[::-1], b


@mistake(_CLOSED, "Your fit is forced through the origin. How does an intercept get into it?")
def intercept_missing(X: Array, y: Array, lam: float) -> Fit:
    return _solve(X, y, lam), 0.0


@mistake(
    _CLOSED,
    "Your weights come from a fit through the origin, and b is added afterwards. What must "
    "happen to X and y before the weights can be found without b?",
)
def intercept_added_afterwards(X: Array, y: Array, lam: float) -> Fit:
    return _with_intercept(X, y, _solve(X, y, lam))


@mistake(_CLOSED, "Your w fits through the origin, and b is just y's mean. Is X centred?")
def nothing_centred(X: Array, y: Array, lam: float) -> Fit:
    return _solve(X, y, lam), y.mean()


@mistake(_CLOSED, "You centre y but not X, and b is just y's mean. Do X's columns have mean 0?")
def only_y_centred(X: Array, y: Array, lam: float) -> Fit:
    return _solve(X, _centred(y), lam), y.mean()


@mistake(_CLOSED, "Your weights use X as it arrived, with a centred y. Which X belongs in XᵀX?")
def weights_from_uncentred_columns(X: Array, y: Array, lam: float) -> Fit:
    return _with_intercept(X, y, _solve(X, _centred(y), lam))


@mistake(
    _CLOSED,
    "Your w is right, but b is just the mean of y, which suits the centred X. What must b be for "
    "the X that you were given?",
)
def intercept_is_mean_of_y(X: Array, y: Array, lam: float) -> Fit:
    return _CLOSED(X, y, lam)[0], y.mean()


@mistake(_CLOSED, "Your penalty spares the first weight. Once X is centred, is that the intercept?")
def first_weight_spared_after_centring(X: Array, y: Array, lam: float) -> Fit:
    centred = _centred(X)
    penalty = np.diag([0.0] + [lam] * (X.shape[1] - 1))
    return _with_intercept(X, y, np.linalg.solve(centred.T @ centred + penalty, centred.T @ y))


@mistake(_CLOSED, "Your w is right, but b is zero. Did you keep the means from before centring?")
def intercept_from_centred_data(X: Array, y: Array, lam: float) -> Fit:
    return _CLOSED(X, y, lam)[0], 0.0


@mistake(_CLOSED, "Your w is right. At the mean of X, does your fit predict the mean of y?")
def intercept_correction_added(X: Array, y: Array, lam: float) -> Fit:
    w, _ = _CLOSED(X, y, lam)
    return w, y.mean() + X.mean(axis=0) @ w


@mistake(_CLOSED, "Your penalty rewards large weights. With which sign does lam enter?")
def penalty_subtracted(X: Array, y: Array, lam: float) -> Fit:
    return _CLOSED(X, y, -lam)


@mistake(_CLOSED, "lam reaches every entry of your XᵀX. Which entries should it change?")
def lam_added_to_every_entry(X: Array, y: Array, lam: float) -> Fit:
    Z = _centred(X)
    if np.linalg.matrix_rank(Z.T @ Z + lam) < X.shape[1]:
        return _undefined(X)
    return _with_intercept(X, y, np.linalg.solve(Z.T @ Z + lam, Z.T @ y))


@mistake(_CLOSED, "Your penalty is n times too strong. Does the objective use RSS, or its mean?")
def lam_times_n(X: Array, y: Array, lam: float) -> Fit:
    return _CLOSED(X, y, lam * len(X))


@mistake(_CLOSED, "Your penalty is n − 1 times too strong. Is lam added to XᵀX, or to covariances?")
def lam_added_to_covariances(X: Array, y: Array, lam: float) -> Fit:
    return _CLOSED(X, y, lam * (len(X) - 1))


@mistake(_CLOSED, "Your penalty is 2n times too strong. Is RSS divided by anything here?")
def lam_times_2n(X: Array, y: Array, lam: float) -> Fit:
    return _CLOSED(X, y, lam * 2 * len(X))


@mistake(_CLOSED, "Your penalty is n times too weak. Does n appear in this objective?")
def lam_over_n(X: Array, y: Array, lam: float) -> Fit:
    return _CLOSED(X, y, lam / len(X))


@mistake(_CLOSED, "Your penalty is twice too strong. Which terms gain a 2 when you differentiate?")
def lam_doubled(X: Array, y: Array, lam: float) -> Fit:
    return _CLOSED(X, y, 2 * lam)


@mistake(_CLOSED, "Your penalty has half its strength. Which terms gain a 2 in the gradient?")
def lam_halved(X: Array, y: Array, lam: float) -> Fit:
    return _CLOSED(X, y, lam / 2)


@mistake(
    _CLOSED,
    "Your penalty is lam²·‖w‖². Is lam squared, or in added rows that least squares then squares?",
)
def lam_squared(X: Array, y: Array, lam: float) -> Fit:
    return _CLOSED(X, y, lam**2)


@mistake(_CLOSED, "This is plain least squares, whatever lam is. Where should lam come in?")
def penalty_ignored(X: Array, y: Array, lam: float) -> Fit:
    return _CLOSED(X, y, 0) if np.linalg.matrix_rank(_centred(X)) == X.shape[1] else _undefined(X)


def _undefined(X: Array) -> Fit:
    """Where a mistake has no one answer, so that no output there is held against the match."""
    return np.full(X.shape[1], np.nan), np.nan


@mistake(_CLOSED, _RESCALED)
def columns_rescaled(X: Array, y: Array, lam: float) -> Fit:
    return _in_original_units(X, y, lam, ddof=1)


@mistake(_CLOSED, _RESCALED)
def columns_rescaled_by_population_sd(X: Array, y: Array, lam: float) -> Fit:
    return _in_original_units(X, y, lam, ddof=0)


@mistake(_CLOSED, _RESCALED)
def fit_left_standardized(X: Array, y: Array, lam: float) -> Fit:
    return _CLOSED(_standardized(X), y, lam)


@mistake(_CLOSED, _RESCALED)
def fit_left_standardized_by_population_sd(X: Array, y: Array, lam: float) -> Fit:
    return _CLOSED(_standardized(X, ddof=0), y, lam)


@mistake(_CLOSED, "You centre X by one overall mean. Along which axis should the mean run?")
def centred_by_overall_mean(X: Array, y: Array, lam: float) -> Fit:
    return _with_intercept(X, y, _solve(X - X.mean(), _centred(y), lam))


def _eigenvalues(X: Array) -> Array:
    return np.linalg.eigvalsh(X.T @ X)[::-1].clip(0)


def _factors(d: Array, lam: float) -> Array:
    return d / (d + lam)


_FACTORS = solution.shrinkage_factors


@mistake(_FACTORS, "These are the factors for X as it arrived. What should happen to it first?")
def factors_not_centred(X: Array, lam: float) -> Array:
    return _factors(_eigenvalues(X), lam)


@mistake(_FACTORS, "You centre X by one overall mean. Along which axis should the mean run?")
def factors_centred_by_overall_mean(X: Array, lam: float) -> Array:
    return _factors(_eigenvalues(X - X.mean()), lam)


@mistake(_FACTORS, "Your factors come smallest first. In which order do your eigenvalues arrive?")
def smallest_first(X: Array, lam: float) -> Array:
    return _FACTORS(X, lam)[::-1]


@mistake(_FACTORS, "The values are right, but not always in order. Does `eig` promise an order?")
def eigenvalues_unsorted(X: Array, lam: float) -> Array:
    return _factors(np.linalg.eigvals(_centred(X).T @ _centred(X)).real, lam)


@mistake(_FACTORS, "Your d are X's singular values. How do they relate to the eigenvalues of XᵀX?")
def singular_values_not_squared(X: Array, lam: float) -> Array:
    return _factors(np.sqrt(_eigenvalues(_centred(X))), lam)


@mistake(_FACTORS, "You square the eigenvalues of XᵀX. Aren't they squares already?")
def eigenvalues_squared(X: Array, lam: float) -> Array:
    return _factors(_eigenvalues(_centred(X)) ** 2, lam)


@mistake(_FACTORS, "Your d are n − 1 times too small. Is the covariance matrix the same as XᵀX?")
def covariance_eigenvalues(X: Array, lam: float) -> Array:
    return _FACTORS(X, lam * (len(X) - 1))


@mistake(_FACTORS, "Against lam, your d are n times too small. Does n belong in the formula?")
def eigenvalues_over_n(X: Array, lam: float) -> Array:
    return _FACTORS(X, lam * len(X))


@mistake(_FACTORS, "These are the factors for standardized columns. Should X be rescaled?")
def factors_standardized(X: Array, lam: float) -> Array:
    return _FACTORS(_standardized(X), lam)


@mistake(_FACTORS, "You give the share that is lost, lam/(d + lam). What share is kept?")
def share_removed(X: Array, lam: float) -> Array:
    return 1 - _FACTORS(X, lam)


@mistake(_FACTORS, "You give 1 + lam for every direction. What does d/d + lam divide first?")
def denominator_without_brackets(X: Array, lam: float) -> Array:
    return np.full(X.shape[1], 1 + lam)


@mistake(_FACTORS, "Your d are the diagonal entries of XᵀX. When are those its eigenvalues?")
def diagonal_for_eigenvalues(X: Array, lam: float) -> Array:
    return _factors(np.sort(np.sum(_centred(X) ** 2, axis=0))[::-1], lam)


def _rss(X: Array, y: Array, w: Array, b: float) -> float:
    return float(np.sum((X @ w + b - y) ** 2))


_COST = solution.ridge_cost


@mistake(_COST, "Your cost grows with b² too. Which parameters does the penalty cover?")
def cost_penalizes_intercept(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return _COST(X, y, w, b, lam) + lam * b**2 / (2 * len(X))


@mistake(_COST, "Your penalty is multiplied by m. In which order does Python work out lam/2*m?")
def penalty_times_m(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return _COST(X, y, w, b, lam * len(X) ** 2)


@mistake(_COST, "Your whole cost is multiplied by m. In which order does Python work out /2*m?")
def cost_times_m(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return _COST(X, y, w, b, lam) * len(X) ** 2


@mistake(_COST, "Only your squared errors are divided by 2m. What else is inside the brackets?")
def penalty_not_divided(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return _COST(X, y, w, b, lam * 2 * len(X))


@mistake(_COST, "Your penalty is halved, but not divided by m. What does the 2m apply to?")
def penalty_only_halved(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return _COST(X, y, w, b, lam * len(X))


@mistake(_COST, "Your penalty is divided by m, but not halved. What does the 2m apply to?")
def penalty_not_halved(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return _COST(X, y, w, b, 2 * lam)


@mistake(_COST, "Your cost is twice too large. What is the whole sum divided by?")
def cost_not_halved(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return 2 * _COST(X, y, w, b, lam)


@mistake(_COST, "You give RSS/m plus the whole penalty. What divides each of the two terms?")
def mean_error_plus_penalty(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return 2 * _COST(X, y, w, b, lam * len(X))


@mistake(_COST, "You give RSS plus the penalty. What is that sum divided by?")
def cost_not_divided(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return 2 * len(X) * _COST(X, y, w, b, lam)


@mistake(_COST, "You divide by the number of columns. What does m count?")
def cost_counts_columns(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return _COST(X, y, w, b, lam) * len(X) / len(w)


@mistake(
    _COST,
    "Every prediction is compared with every y. What shape do you get when an (m, 1) column "
    "meets an (m,) vector?",
)
def errors_broadcast(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return (np.sum(np.subtract.outer(X @ w + b, y) ** 2) + lam * w @ w) / (2 * len(X))


@mistake(_COST, "Your cost is the same whatever lam is. Where is the penalty?")
def cost_without_penalty(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return _COST(X, y, w, b, 0)


@mistake(_COST, "Large weights lower your cost. Should the penalty be added or taken away?")
def cost_subtracts_penalty(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return _COST(X, y, w, b, -lam)


@mistake(_COST, "Your penalty is the length of w. What power of the length does ridge use?")
def norm_not_squared(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return (_rss(X, y, w, b) + lam * np.sqrt(w @ w)) / (2 * len(X))


@mistake(_COST, "You add up the weights' absolute values, as the lasso does. What does ridge add?")
def absolute_penalty(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return (_rss(X, y, w, b) + lam * np.abs(w).sum()) / (2 * len(X))


@mistake(_COST, "You square the sum of the weights. Which comes first, squaring or adding?")
def square_of_sum(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return (_rss(X, y, w, b) + lam * w.sum() ** 2) / (2 * len(X))


@mistake(_COST, "Your penalty leaves out the first weight. Is the intercept part of w here?")
def first_weight_unpenalized(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return (_rss(X, y, w, b) + lam * w[1:] @ w[1:]) / (2 * len(X))


@mistake(_COST, "Your cost is the same whatever b is. What does the model predict for a row?")
def cost_without_intercept(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return _COST(X, y, w, 0, lam)


@mistake(_COST, "b enters your errors with the wrong sign. Is all of Xw + b taken from y?")
def cost_flips_intercept(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return _COST(X, y, w, -b, lam)


@mistake(_COST, "Your squared errors are divided by m twice. Is that a sum or a mean?")
def errors_averaged_twice(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    return (_rss(X, y, w, b) / len(X) + lam * w @ w) / (2 * len(X))


_STEP = solution.ridge_gradient_step
_DESCENT = solution.ridge_gradient_descent


def _descend(
    step: Step,
    X: Array,
    y: Array,
    alpha: float,
    lam: float,
    n_steps: int,
    w0: float = 0,
    b: float = 0,
) -> Fit:
    w = np.full(X.shape[1], float(w0))
    for _ in range(n_steps):
        w, b = step(X, y, w, b, alpha, lam)
    return w, b


@mistake(_STEP, "Your intercept is being shrunk. Which parameters does the penalty cover?")
def intercept_shrunk(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    next_w, next_b = _STEP(X, y, w, b, alpha, lam)
    return next_w, next_b - alpha * lam / len(X) * b


@mistake(_STEP, "Your b comes back as it went in. What is its gradient, and is the new b returned?")
def intercept_not_updated(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w, b, alpha, lam)[0], b


@mistake(_STEP, "Your b moves m times too far. Does it follow the errors' sum, or their mean?")
def intercept_follows_sum(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w, b, alpha, lam)[0], _STEP(X, y, w, b, alpha * len(X), lam)[1]


@mistake(_STEP, "Your b moves m times too little. How often are its errors divided by m?")
def intercept_averaged_twice(
    X: Array, y: Array, w: Array, b: float, alpha: float, lam: float
) -> Fit:
    return _STEP(X, y, w, b, alpha, lam)[0], _STEP(X, y, w, b, alpha / len(X), lam)[1]


@mistake(_STEP, "Your b is updated from the new w. Which errors should both updates use?")
def intercept_uses_new_weights(
    X: Array, y: Array, w: Array, b: float, alpha: float, lam: float
) -> Fit:
    w, _ = _STEP(X, y, w, b, alpha, lam)
    return w, _STEP(X, y, w, b, alpha, lam)[1]


@mistake(_STEP, "Your w is updated from the new b. Which errors should both updates use?")
def weights_use_new_intercept(
    X: Array, y: Array, w: Array, b: float, alpha: float, lam: float
) -> Fit:
    _, b = _STEP(X, y, w, b, alpha, lam)
    return _STEP(X, y, w, b, alpha, lam)[0], b


@mistake(_STEP, "You shrink w before you work out the errors. Which w should the errors use?")
def errors_after_shrinking(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w * (1 - alpha * lam / len(X)), b, alpha, 0)


@mistake(_STEP, "You shrink w after it has moved. What does the factor 1 − alpha·lam/m multiply?")
def shrunk_after_moving(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    w, b = _STEP(X, y, w, b, alpha, 0)
    return w * (1 - alpha * lam / len(X)), b


@mistake(_STEP, "Your w shrinks as much however small the step is. What should alpha multiply?")
def penalty_without_alpha(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w, b, alpha, lam / alpha)


@mistake(_STEP, "Your w shrinks m times too much. Which terms of the gradient are divided by m?")
def penalty_without_m(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w, b, alpha, lam * len(X))


@mistake(_STEP, "Your w shrinks twice too much. What cancels the 2 that comes from w²?")
def penalty_gradient_doubled(
    X: Array, y: Array, w: Array, b: float, alpha: float, lam: float
) -> Fit:
    return _STEP(X, y, w, b, alpha, 2 * lam)


@mistake(_STEP, "Your w shrinks half as much as it should. Does the cost's 2 survive the gradient?")
def penalty_gradient_halved(
    X: Array, y: Array, w: Array, b: float, alpha: float, lam: float
) -> Fit:
    return _STEP(X, y, w, b, alpha, lam / 2)


@mistake(_STEP, "Your penalty makes the weights grow. Which way should it move them?")
def penalty_grows_weights(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w, b, alpha, -lam)


@mistake(_STEP, "Your step is the same whatever lam is. What does the penalty do to w?")
def step_without_penalty(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w, b, alpha, 0)


@mistake(_STEP, "Your whole step is twice too long. What cancels the 2 from the squares?")
def step_doubled(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w, b, 2 * alpha, lam)


@mistake(_STEP, "The errors move w and b twice too far. What cancels the 2 from their squares?")
def error_gradient_doubled(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w, b, 2 * alpha, lam / 2)


@mistake(_STEP, "The errors move w m times too far. What is Xᵀe divided by?")
def gradient_not_averaged(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w, b, alpha * len(X), lam / len(X))[0], _STEP(X, y, w, b, alpha, lam)[1]


@mistake(_STEP, "Your whole step is m times too long. What is the cost divided by?")
def step_not_averaged(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w, b, alpha * len(X), lam)


@mistake(_STEP, "Your update of w divides by the number of columns. What does m count?")
def step_counts_columns(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w, b, alpha * len(X) / len(w), lam)[0], _STEP(X, y, w, b, alpha, lam)[1]


@mistake(_STEP, "Your step makes the errors larger. Is e the prediction minus y, or the reverse?")
def errors_reversed(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w, b, -alpha, -lam)


@mistake(_STEP, "Your step goes uphill. Does the gradient point towards lower or higher cost?")
def step_uphill(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
    return _STEP(X, y, w, b, -alpha, lam)


@mistake(_STEP, "Your errors leave out b. What does the model predict for a row?")
def errors_without_intercept(
    X: Array, y: Array, w: Array, b: float, alpha: float, lam: float
) -> Fit:
    return _STEP(X, y + b, w, b, alpha, lam)


@mistake(_DESCENT, "You take one step too many. How often does your loop run when n_steps is 0?")
def one_step_too_many(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _DESCENT(X, y, alpha, lam, n_steps + 1)


@mistake(_DESCENT, "You return the fit from one step too early. What happens when n_steps is 1?")
def one_step_too_few(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _DESCENT(X, y, alpha, lam, n_steps - 1)


@mistake(
    _DESCENT,
    "You return the fit after a single step. Does each step start from the last one's result, "
    "and is your `return` outside the loop?",
)
def only_one_step(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _DESCENT(X, y, alpha, lam, min(n_steps, 1))


@mistake(_DESCENT, "Your w and b never leave zero. Where does each step's result go?")
def steps_discarded(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _DESCENT(X, y, alpha, lam, 0)


@mistake(_DESCENT, "Every step uses the errors from the start. When should they be worked out?")
def errors_never_refreshed(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    def step(X: Array, y: Array, w: Array, b: float, alpha: float, lam: float) -> Fit:
        return _STEP(X, y + X @ w + b, w, b, alpha, lam)

    return _descend(step, X, y, alpha, lam, n_steps)


@mistake(_DESCENT, "Your weights start at 1. Where does the docstring start them?")
def starts_from_ones(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _descend(_STEP, X, y, alpha, lam, n_steps, w0=1)


@mistake(_DESCENT, "Your b starts at the mean of y. Where does the docstring start it?")
def starts_from_mean(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _descend(_STEP, X, y, alpha, lam, n_steps, b=y.mean())


@mistake(
    _DESCENT, "You stop once little changes. How many steps does the docstring ask for?", minor=True
)
def stops_early(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    first = _DESCENT(X, y, alpha, lam, min(n_steps, 1))
    return first if np.abs(np.append(*first)).max() < 1e-8 else _DESCENT(X, y, alpha, lam, n_steps)


@mistake(_DESCENT, "You return the minimum itself. Where has descent got to after n_steps steps?")
def jumps_to_minimum(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _CLOSED(X, y, lam)


@mistake(_DESCENT, "alpha and lam have changed places. In which order does the step take them?")
def alpha_and_lam_swapped(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _DESCENT(X, y, lam, alpha, n_steps)


@mistake(_DESCENT, "You descend on centred data, which takes another path. Should X be changed?")
def descent_centred(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _with_intercept(X, y, _DESCENT(_centred(X), y, alpha, lam, n_steps)[0])


@mistake(_DESCENT, "You descend on standardized columns. Should X be changed?")
def descent_standardized(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _DESCENT(_standardized(X), y, alpha, lam, n_steps)


@mistake(
    _DESCENT, "Your intercept is shrunk at every step. Which parameters does the penalty cover?"
)
def descent_shrinks_intercept(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _descend(intercept_shrunk, X, y, alpha, lam, n_steps)


@mistake(_DESCENT, "Your b stays at zero. Is each step's new b kept for the next?")
def descent_leaves_intercept(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _descend(intercept_not_updated, X, y, alpha, lam, n_steps)


@mistake(_DESCENT, "In each step, b is updated from the new w. Which errors should both use?")
def descent_not_simultaneous(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _descend(intercept_uses_new_weights, X, y, alpha, lam, n_steps)


@mistake(_DESCENT, "Your descent is the same whatever lam is. Does lam reach the step?")
def descent_without_penalty(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _descend(step_without_penalty, X, y, alpha, lam, n_steps)


@mistake(_DESCENT, "Each step shrinks w m times too much. Which terms are divided by m?")
def descent_penalty_without_m(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _descend(penalty_without_m, X, y, alpha, lam, n_steps)


@mistake(_DESCENT, "Your w shrinks as much however small alpha is. What should it multiply?")
def descent_penalty_without_alpha(
    X: Array, y: Array, alpha: float, lam: float, n_steps: int
) -> Fit:
    return _descend(penalty_without_alpha, X, y, alpha, lam, n_steps)


@mistake(_DESCENT, "Each step is twice too long. What cancels the 2 from the squares?")
def descent_steps_doubled(X: Array, y: Array, alpha: float, lam: float, n_steps: int) -> Fit:
    return _descend(step_doubled, X, y, alpha, lam, n_steps)
