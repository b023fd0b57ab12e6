"""The suite for the lasso and the elastic net."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from reference.lasso import solution
from ridgeline.authoring import close, known, question
from suites._extremes import WIDE_ALLOWANCE
from suites._inputs import (
    SEVERAL_COLUMNS,
    centred,
    generators,
    matrices,
    small_matrices,
    with_response,
)
from suites._numerics import RELATIVE, fit_allowance, varies
from suites._penalized import (
    Data,
    Designs,
    fit_of,
    glmnet,
    is_whole,
    penalized_gram,
    prepared,
    weights_for,
)

Answer = Callable[..., Any]
Arguments = tuple[Any, ...]
Inputs = st.SearchStrategy[Arguments]
Range = tuple[float, float]

CLEARANCE = 0.05  # a dropped weight's pull stays this share below the threshold
# The least eigenvalue of the Gram matrix of [1 X], with unit-length columns. A descent that does
# not centre needs about 12 over this many sweeps.
LEAST_CURVATURE = 0.01
# Room, three times over, for plain loops that work out every residual for each coordinate of all
# 10,000 sweeps. An endless loop is stopped far sooner, by the limit on the first call.
DESCENT_SECONDS = 240
DESCENT_DRAWS = 5  # each takes dozens of sweeps, and every one of them shows the common mistakes

SMALL = with_response(small_matrices(spare_rows=(1, 2)).filter(lambda X: len(X) > 2))
MTCARS = glmnet("lasso/mtcars/lam1=100,lam2=0")
CREDIT = glmnet("lasso/credit/lam1=1000,lam2=0")


# A result is zero, positive or negative, and most mistakes are right on two of the three. Part
# marks need more than half of the drawn cases, with results that differ. So here and in
# `coordinate_update` most drawn results are zero and the rest negative: a mistake that never
# stops at zero has too few, and one that loses the sign has only zeros. The edges do the rest.
ZERO_SHARE = 0.7


@st.composite
def thresholds(draw: st.DrawFn, ratios: Range, whole: bool = False) -> Arguments:
    """(z, t), with z/t in `ratios`."""
    rng = draw(generators)
    t = float(rng.integers(4, 20)) if whole else rng.uniform(0.2, 6)
    z = t * rng.uniform(*ratios)
    return float(round(z)) if whole else z, t


@st.composite
def mostly(draw: st.DrawFn, zero: Inputs, negative: Inputs) -> Arguments:
    return draw(zero if draw(generators).random() < ZERO_SHARE else negative)


JUST_NEGATIVE, FAR_NEGATIVE, FAR_POSITIVE = (-0.85, -0.15), (-5, -1.2), (1.2, 5)


def zero_within_threshold(soft_threshold: Answer, z: float, t: float) -> bool | None:
    """It is exactly zero when z is within t of zero."""
    return soft_threshold(z, t) == 0 if abs(z) < t else None


def moves_by_threshold(soft_threshold: Answer, z: float, t: float) -> bool | None:
    """A z further out ends up t nearer to zero, on the same side."""
    if abs(z) <= t:
        return None
    moved = soft_threshold(z, t)
    return moved * z > 0 and close(abs(moved) + t, abs(z))


def treats_signs_alike(soft_threshold: Answer, z: float, t: float) -> bool:
    """Changing the sign of z changes only the sign of the result."""
    return close(soft_threshold(-z, t), -soft_threshold(z, t), scale=t)


soft_threshold = question(
    solution.soft_threshold,
    points=1,
    inputs=mostly(thresholds(JUST_NEGATIVE), thresholds(FAR_NEGATIVE)),
    small=thresholds(JUST_NEGATIVE, whole=True),
    edges={
        "z above t": thresholds(FAR_POSITIVE, whole=True),
        "z below -t": thresholds(FAR_NEGATIVE, whole=True),
        "z between 0 and t": thresholds((0.15, 0.85), whole=True),
        "a fraction between 0 and t": thresholds((0.15, 0.85)),
        "a fraction above t": thresholds((1.1, 2)),
        "a fraction far above t": thresholds((2, 20)),
        "a fraction far below -t": thresholds((-20, -5)),
        "a threshold of zero": thresholds(FAR_POSITIVE).map(lambda pair: (pair[0], 0.0)),
        "a negative z and a threshold of zero": (-2.5, 0.0),
        "z is zero": (0.0, 1.5),
        "z and t are both zero": (0.0, 0.0),
        "z equal to t": (2.0, 2.0),
        "z equal to -t": (-2.0, 2.0),
        "z just above t": (1.50004, 1.5),
        "z just below -t": (-1.50004, 1.5),
        "z just below t": (1.49996, 1.5),
        "z just above -t": (-1.49996, 1.5),
        "tiny numbers": (-0.0007, 0.0002),
        "large numbers": (73512.25, 20000.5),
    },
    # At |z| = t, a guarded z·(1 - t/|z|) leaves about 1e-8.
    allowance=lambda moved, z, t: 0.0 if abs(z) < t else RELATIVE * abs(moved) + 1e-7,
    properties=[zero_within_threshold, moves_by_threshold, treats_signs_alike],
)


def pull_on(X: np.ndarray, y: np.ndarray, w: np.ndarray, j: int) -> float:
    """The lam from which weight j is dropped."""
    return 2 * abs(solution.coordinate_update(X, y, w, j, 0.0)) * float(X[:, j] @ X[:, j])


@st.composite
def updates(
    draw: st.DrawFn, data: Data, share: float, j: int | None = None, start: float = 1
) -> Arguments:
    """(X, y, w, j, lam), where lam is `share` of what drops the weight."""
    (X, y), rng = draw(data), draw(generators)
    w = start * weights_for(X, rng) + 0.0
    j = int(rng.integers(len(w))) if j is None else j % len(w)
    lam = share * pull_on(X, y, w, j)
    return X, y, w, j, 2.0 * np.ceil(lam / 2) if is_whole(X) else round(lam, 3)


def downwards(update: Arguments) -> Arguments:
    """The same update, mirrored if need be so that the weight is pulled below zero."""
    X, y, w, j, lam = update
    if solution.coordinate_update(X, y, w, j, 0.0) < 0:
        return update
    return X, 0.0 - y, 0.0 - w, j, lam


def faint(update: Arguments) -> Arguments:
    """The same pull among far larger numbers, so that a miscalculated one is not dropped too."""
    X, y, w, j, lam = update
    explained = solution.coordinate_update(X, y, w, j, 0.0) * X[:, j]
    return X, explained + 1000 * (y - explained), 1000 * w, j, lam


def is_optimal(
    X: np.ndarray, residuals: np.ndarray, w: np.ndarray, lam1: float, lam2: float
) -> bool:
    """No weight can move, either way, without raising the objective."""
    slopes = 2 * (lam2 * w - residuals.dot(X))
    unbalanced = np.where(w == 0, (np.abs(slopes) - lam1).clip(0), slopes + lam1 * np.sign(w))
    scale = np.linalg.norm(residuals) + np.linalg.norm(X.dot(w))
    return close(unbalanced / np.linalg.norm(X, axis=0), 0, scale=scale)


def cannot_be_improved(
    update: Answer, X: np.ndarray, y: np.ndarray, w: np.ndarray, j: int, lam: float
) -> bool:
    """No other value of w_j gives a lower objective."""
    new = np.where(np.arange(len(w)) == j, update(X, y, w, j, lam), w)
    return is_optimal(X[:, [j]], y - X.dot(new), new[[j]], lam, 0)


def ignores_old_value(
    update: Answer, X: np.ndarray, y: np.ndarray, w: np.ndarray, j: int, lam: float
) -> bool:
    """The new w_j does not depend on the old one."""
    other = w + 3 * (np.arange(len(w)) == j)
    return close(update(X, y, other, j, lam), update(X, y, w, j, lam))


def follows_column_length(
    update: Answer, X: np.ndarray, y: np.ndarray, w: np.ndarray, j: int, lam: float
) -> bool:
    """Doubling X and lam, and halving w, halves the result."""
    return close(2 * update(2 * X, y, w / 2, j, 2 * lam), update(X, y, w, j, lam))


def clear_of_threshold(X: np.ndarray, y: np.ndarray, w: np.ndarray, j: int, lam: float) -> bool:
    pull = pull_on(X, y, w, j)
    clear = pull > 0.1 and abs(pull - lam) > CLEARANCE * lam
    return varies(X, least=0.004) and varies(y) and clear


def update_allowance(
    new: float, X: np.ndarray, y: np.ndarray, w: np.ndarray, j: int, lam: float
) -> float:
    """None for a dropped weight. Wide where the column is so short that a guard shows."""
    share = RELATIVE if varies(X[:, j]) else WIDE_ALLOWANCE
    return share * abs(solution.coordinate_update(X, y, w, j, 0.0)) if new else 0.0


DATA = with_response(SEVERAL_COLUMNS)
UNIT_COLUMNS = with_response(matrices().map(lambda X: X / np.linalg.norm(X, axis=0)))
SHORT_COLUMNS = matrices((2, 3), (2, 3)).map(lambda X: 0.05 * X / np.linalg.norm(X, axis=0))
SMALL_PAIRS = with_response(small_matrices(columns=(2, 2), spare_rows=(1, 1)))
SHAPES = prepared(matrices()) | {
    "one column": with_response(matrices(columns=(1, 1))),
    "a square X": with_response(matrices(columns=(3, 5), spare_rows=(0, 0))),
    "more columns than rows": with_response(matrices(columns=(11, 12), spare_rows=(-7, -5))),
    "columns of length 1": UNIT_COLUMNS,
    "columns in very different units": with_response(matrices(units=(0.5, 100))),
}

coordinate_update = question(
    solution.coordinate_update,
    points=3,
    inputs=mostly(updates(DATA, share=1.5).map(faint), updates(DATA, share=0.3)).map(downwards),
    small=updates(SMALL_PAIRS, share=1.3).map(downwards),
    edges={label: updates(data, share=0.4) for label, data in SHAPES.items()}
    | {
        "a weight that is kept": updates(SMALL_PAIRS, share=0.2),
        "a weight that is shrunk by half": updates(SMALL_PAIRS, share=0.5),
        "a light penalty": updates(DATA, share=0.01),
        # Too strong a penalty gives zeros elsewhere, so only this shows how much too strong it is.
        "a light penalty on few rows": updates(SMALL_PAIRS, share=0.03),
        "no penalty": updates(DATA, share=0),
        "a weight that is only just kept": updates(DATA, share=0.93),
        "a weight that is only just dropped": updates(DATA, share=1.07),
        "the first weight": updates(DATA, share=0.4, j=0),
        "the last weight": updates(DATA, share=0.4, j=-1),
        "weights of zero": updates(DATA, share=0.4, start=0),
        "equal weights": updates(DATA, share=0.4).map(
            lambda update: (*update[:2], np.full_like(update[2], 1.5), *update[3:])
        ),
        "short columns": updates(with_response(SHORT_COLUMNS), share=0.4),
    },
    valid=clear_of_threshold,
    allowance=update_allowance,
    properties=[cannot_be_improved, ignores_old_value, follows_column_length],
    helpers=[solution.soft_threshold],
)


@st.composite
def led_by(draw: st.DrawFn, data: Data, negative: float = 0.9) -> Arguments:
    """(X, y), where the column that pulls hardest pulls downwards with chance `negative`."""
    (X, y), rng = draw(data), draw(generators)
    pulls = centred(y) @ X
    downwards = pulls[np.abs(pulls).argmax()] < 0
    return X, y if downwards == (rng.random() < negative) else 0.0 - y


def leader_is_hidden(data: Arguments) -> bool:
    """The column that pulls hardest is not among the first three, nor the most correlated."""
    X, y = data
    pulls = np.abs(centred(y) @ X)
    return bool(3 <= pulls.argmax() != np.argmax(pulls / X.std(axis=0)))


def strongest_first(data: Arguments) -> Arguments:
    X, y = data
    return X[:, np.argsort(-np.abs(centred(y) @ X))], y


def ignores_origins(lambda_max: Answer, X: np.ndarray, y: np.ndarray) -> bool:
    """Shifting X and y changes nothing, because the intercept takes up the shift."""
    return close(lambda_max(X + 3, y + 5), lambda_max(X, y))


def follows_size_of_y(lambda_max: Answer, X: np.ndarray, y: np.ndarray) -> bool:
    """Multiplying y by −3 triples it."""
    return close(lambda_max(X, -3 * y), 3 * lambda_max(X, y))


def set_by_one_column(lambda_max: Answer, X: np.ndarray, y: np.ndarray) -> bool:
    """It is the larger of its values for the first column alone and for the rest."""
    if X.shape[1] == 1:
        return bool(lambda_max(X, y) > 0)
    return close(lambda_max(X, y), max(lambda_max(X[:, :1], y), lambda_max(X[:, 1:], y)))


def related(X: np.ndarray, y: np.ndarray) -> bool:
    if not (varies(X) and varies(y, least=1e-4)):
        return False
    return bool(solution.lambda_max(X, y) > 1e-3 * np.linalg.norm(X) * np.linalg.norm(y))


lambda_max = question(
    solution.lambda_max,
    points=2,
    inputs=led_by(with_response(matrices((6, 8), (1, 6))).filter(leader_is_hidden)),
    small=led_by(SMALL),
    edges=SHAPES
    | {
        "the strongest column falls as y rises": led_by(DATA, negative=1),
        "the strongest column rises with y": led_by(DATA, negative=0),
        "the strongest column first": DATA.map(strongest_first),
        "the strongest column last": DATA.map(strongest_first).map(lambda d: (d[0][:, ::-1], d[1])),
        "columns far from zero": with_response(matrices(offset=30)),
        "a response in tiny units": with_response(matrices(), scale=1e-3),
    },
    known=[
        known(f"R on {name}", (fit.X, fit.y), fit.values["lam1_max"])
        for name, fit in {"mtcars": MTCARS, "the Credit data": CREDIT}.items()
    ],
    valid=related,
    properties=[ignores_origins, follows_size_of_y, set_by_one_column],
)


def quick(
    columns: tuple[int, int] = (2, 4),
    spare_rows: tuple[int, int] = (4, 8),
    correlations: tuple[float, ...] = (0.0, 0.3, -0.3),
    units: tuple[float, ...] = (0.5, 1, 2, 3),
) -> Designs:
    """Small matrices on which descent takes few sweeps, centred or not."""
    return matrices(columns, spare_rows, correlations, units, offset=1.5)


@st.composite
def with_decoy(draw: st.DrawFn) -> Arguments:
    """(X, y), where y follows the first and last columns, and the second is nearly their sum.

    The decoy takes a weight in the first sweep, and gives it back over many.
    """
    rng = draw(generators)
    p = rng.integers(4, 6)
    X = np.linalg.qr(centred(rng.normal(size=(p + rng.integers(2, 5), p))))[0]
    X[:, 1] = rng.uniform(0.5, 0.7) * X[:, 1] + 0.6 * (X[:, 0] + X[:, -1])
    X[:, -1] += rng.uniform(1, 1.4) * X[:, 0]
    y = rng.choice([-1, 1]) * (rng.uniform(60, 90) * X[:, 0] + rng.uniform(60, 90) * X[:, -1])
    X[:, 1] *= -1  # so that weights move both ways in every sweep
    X = (X + rng.uniform(-0.3, 0.3, p)) * rng.uniform(4, 6, p)
    return X.round(3), (y + rng.normal(rng.uniform(-20, 20), 1, len(X))).round(3)


@st.composite
def problems(
    draw: st.DrawFn, data: Data, shares: Range = (0.08, 0.6), ridge: Range | None = None
) -> Arguments:
    """(X, y, lam), with lam a share of lambda_max.

    `ridge` adds lam2, as a share of the columns' mean sum of squares.
    """
    (X, y), rng = draw(data), draw(generators)
    lams = [rng.uniform(*shares) * solution.lambda_max(X, y)]
    if ridge:
        lams.append(rng.uniform(*ridge) * np.mean(np.sum(centred(X) ** 2, axis=0)))
    return X, y, *(float(np.ceil(lam) if is_whole(X) else f"{lam:.3g}") for lam in lams)


def curvature(X: np.ndarray, lam2: float) -> float:
    gram = penalized_gram(X, lam2)
    lengths = np.sqrt(np.diag(gram))
    return float(np.linalg.eigvalsh(gram / np.outer(lengths, lengths))[0])


def settles(X: np.ndarray, y: np.ndarray, lam1: float, lam2: float = 0.0) -> bool:
    """Every honest descent soon reaches the same fit, and drops the same weights."""
    flat = len(X) <= X.shape[1] and lam2 == 0
    if not related(X, y) or not (flat or curvature(X, lam2) >= LEAST_CURVATURE):
        return False
    w, b = solution.elastic_net(X, y, lam1, lam2, max_sweeps=1000)
    kept = w != 0
    slack = np.min(lam1 - 2 * np.abs((y - X @ w - b) @ X[:, ~kept]), initial=np.inf)
    if slack <= CLEARANCE * lam1 or np.any((np.abs(w) * X.std(axis=0))[kept] < 1e-3 * y.std()):
        return False
    if kept.any() and 2 * np.abs(y @ X).max() <= 1.01 * lam1:
        return False  # from w = 0 and b = 0, no weight would move in the first sweep
    # Where the fit is flat, only the penalty draws the weights in, by about this much a sweep.
    drift = slack / (2 * np.sum(X**2, axis=0).max())
    return not flat or bool(drift >= 0.02 and curvature(X[:, kept], 0.0) >= 3 * LEAST_CURVATURE)


def weights_after(sweeps: int, X: np.ndarray, y: np.ndarray, lam1: float, lam2: float = 0.0) -> Any:
    return solution.elastic_net(X, y, lam1, lam2, max_sweeps=sweeps)[0]


def soon_settled(problem: Arguments) -> bool:
    """Keeps the small cases quick. Slow descents are aimed at, among the edges."""
    if not related(*problem[:2]):
        return False
    return bool(np.all(weights_after(15, *problem) == weights_after(16, *problem)))


def overshoots(X: np.ndarray, y: np.ndarray, lam1: float, lam2: float = 0.0) -> bool:
    """Updating all the weights at once, from the last sweep's residuals, never settles."""
    X, w = centred(X), np.zeros(X.shape[1])
    squares = np.sum(X**2, axis=0)
    for _ in range(200):
        before, pulls = w, (y - X @ w) @ X + squares * w
        w = (pulls - pulls.clip(-lam1 / 2, lam1 / 2)) / (squares + lam2)
    return bool(np.abs(w - before).max() > 0.1 * np.abs(w).max())


def needs_a_true_descent(problem: Arguments) -> bool:
    """Ten sweeps are too few, a weight enters only to be dropped, and forty sweeps are enough."""
    first, tenth, late, last = (weights_after(n, *problem) for n in (1, 10, 40, 41))
    unfinished = np.abs(tenth - last).max() > 2e-4 * np.abs(last).max()
    dropped = np.any(first[last == 0])
    return bool(unfinished and dropped and np.all(late == last)) and overshoots(*problem)


def descent_allowance(
    fit: tuple[np.ndarray, float], X: np.ndarray, y: np.ndarray, *_: float
) -> tuple[np.ndarray, float]:
    """Wider than for a closed form, as a descent stops short. Dropped weights get none."""
    for_w, for_b = fit_allowance(fit, X, y)
    return np.where(fit[0] == 0, 0.0, 10 * for_w), 10 * for_b


def residuals_sum_to_zero(fit: Answer, X: np.ndarray, y: np.ndarray, *lams: float) -> bool:
    """The residuals sum to zero, because the intercept is not penalized."""
    w, b = fit(X, y, *lams)
    return close(np.mean(y - b - X.dot(w)), 0, scale=np.abs(y).max())


def meets_optimality_conditions(fit: Answer, X: np.ndarray, y: np.ndarray, *lams: float) -> bool:
    """The optimality conditions hold: no weight can move without raising the objective."""
    w, b = fit(X, y, *lams)
    return is_optimal(X, y - b - X.dot(w), w, lams[0], sum(lams[1:]))


def dropped_exactly(fit: Answer, X: np.ndarray, y: np.ndarray, *lams: float) -> bool:
    """A weight is exactly zero when the residuals pull on it too weakly to pay its penalty."""
    w, b = fit(X, y, *lams)
    weak = np.abs((y - b - X.dot(w)).dot(X)) < 0.48 * lams[0]
    return bool(np.all(w[weak] == 0))


def mirrors_y(fit: Answer, X: np.ndarray, y: np.ndarray, *lams: float) -> bool:
    """Changing the sign of y changes only the signs of w and b."""
    return close(np.append(*fit(X, -y, *lams)), -np.append(*fit(X, y, *lams)))


def copies_share_equally(
    fit: Answer, X: np.ndarray, y: np.ndarray, lam1: float, lam2: float
) -> bool | None:
    """Two copies of a column get the same weight."""
    if X.shape[1] == 1 or np.any(X[:, 0] != X[:, -1]):
        return None
    w, _ = fit(X, y, lam1, lam2)
    return close(w[0], w[-1], scale=10 * np.abs(w).max())


FIT_PROPERTIES = [residuals_sum_to_zero, meets_optimality_conditions, dropped_exactly, mirrors_y]
QUICK = with_response(quick())
PAIRS = quick(columns=(2, 2))
# The first two columns are correlated, and the third is unrelated to them and to y.
PAIR_X = np.array([[0.0, 2, 0], [1, 0, 1], [2, 3, 1], [3, 3, 1], [4, 2, 0]])
PAIR_Y = np.array([7.0, 3, 15, 18, 17])
# Updating all the weights at once overshoots here for ever, yet stays finite, and so can be named.
GROUP_X = np.array([[0.0, 0, 0], [3, 3, 3], [2, 1, 1], [1, 2, 1], [1, 1, 2]])
GROUP_Y = np.array([1.0, 19, 8, 9, 10])
SLOW_X = np.array([[-2.0, -2], [-1, -1], [0, 1], [1, 1], [2, 1], [3, 3], [4, 4]])
SLOW_Y = np.array([-9.0, -5, 3, 4, 5, 13, 17])
# The lasso keeps the last two columns and one more. The net keeps more columns than there are rows.
WIDE_X = np.array(
    [
        [3.0, -1, -1, 3, 0, -1, 3, -3, -3, 1, -3, -1],
        [-1, -1, -3, 3, -1, -3, 2, -1, 1, 1, 3, 3],
        [-1, 0, 2, 0, 2, -3, 3, 3, -1, -3, 3, -3],
        [0, 2, 1, -3, -2, -1, 3, -3, -3, -2, 0, 0],
    ]
)
WIDE_Y = np.array([-3.0, 15, 6, 24])


def fit_edges(ridge: Range | None = None) -> dict[str, Inputs]:
    light = (0.05, 0.2)
    return {label: problems(data, ridge=ridge) for label, data in prepared(PAIRS).items()} | {
        "one column": problems(with_response(quick(columns=(1, 1))), ridge=ridge),
        "a penalty that drops every weight": problems(QUICK, (1.1, 2), ridge),
        "a penalty that only just keeps a weight": problems(QUICK, (0.9, 0.95), ridge),
        "a light penalty": problems(with_response(PAIRS), (0.003, 0.02), ridge),
        "a response in tiny units": problems(with_response(PAIRS, scale=1e-3), light, ridge),
    }


def stopping_edges(*lam2: float) -> dict[str, Arguments]:
    return {
        # A stopping test that misses some of the moves ends early on one of these three.
        "negative weights": (PAIR_X[:, :2], -PAIR_Y, 4.0, *lam2),
        "negative weights and a dropped one": (PAIR_X, -PAIR_Y, 4.0, *lam2),
        "positive weights and a dropped one": (PAIR_X, PAIR_Y, 4.0, *lam2),
    }


lasso_coordinate_descent = question(
    solution.lasso_coordinate_descent,
    points=4,
    returns=("w", "b"),
    inputs=problems(with_decoy(), (0.05, 0.25)).filter(needs_a_true_descent),
    small=problems(SMALL).filter(soon_settled),
    edges=fit_edges()
    | stopping_edges()
    | {
        "no penalty": problems(with_response(PAIRS), shares=(0, 0)),
        "columns so alike that it takes hundreds of sweeps": (SLOW_X, SLOW_Y, 2.0),
        "more columns than rows": (WIDE_X, WIDE_Y, 40.0),
        "a group of strongly correlated columns": (GROUP_X, GROUP_Y, 24.0),
    },
    known=[known("R's glmnet on mtcars", (MTCARS.X, MTCARS.y, 100.0), fit_of(MTCARS))],
    valid=settles,
    allowance=descent_allowance,
    properties=FIT_PROPERTIES,
    helpers=[solution.soft_threshold, solution.coordinate_update, solution.lambda_max],
    draws=DESCENT_DRAWS,
    seconds=DESCENT_SECONDS,
)

RIDGE = (0.15, 0.8)
MTCARS_NET = glmnet("enet/mtcars/lam1=100,lam2=20")
COPIED_COLUMN = with_response(PAIRS.map(lambda X: np.column_stack([X, X[:, 0]])))

elastic_net = question(
    solution.elastic_net,
    points=3,
    returns=("w", "b"),
    inputs=problems(with_decoy(), (0.1, 0.3), (0.01, 0.05)).filter(needs_a_true_descent),
    small=problems(SMALL, ridge=RIDGE),
    edges=fit_edges(RIDGE)
    | stopping_edges(1.0)
    | {
        "lam1 is zero": problems(with_response(PAIRS), (0, 0), RIDGE),
        "lam2 is zero": problems(with_response(PAIRS), ridge=(0, 0)),
        "no penalty": problems(with_response(PAIRS), (0, 0), (0, 0)),
        "two copies of a column": problems(COPIED_COLUMN, (0.05, 0.2), (0.6, 1)),
        "columns so alike that it takes hundreds of sweeps": (SLOW_X, SLOW_Y, 2.0, 0.1),
        "more columns than rows": (WIDE_X, WIDE_Y, 40.0, 20.0),
        "a group of strongly correlated columns": (GROUP_X, GROUP_Y, 24.0, 0.5),
    },
    known=[
        known("R's glmnet on mtcars", (MTCARS_NET.X, MTCARS_NET.y, 100.0, 20.0), fit_of(MTCARS_NET))
    ],
    valid=settles,
    allowance=descent_allowance,
    properties=[*FIT_PROPERTIES, copies_share_equally],
    helpers=[
        solution.soft_threshold,
        solution.coordinate_update,
        solution.lambda_max,
        solution.lasso_coordinate_descent,
    ],
    draws=DESCENT_DRAWS,
    seconds=DESCENT_SECONDS,
)

QUESTIONS = [soft_threshold, coordinate_update, lasso_coordinate_descent, lambda_max, elastic_net]
