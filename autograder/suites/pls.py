"""The suite for partial least squares."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from reference.pls import solution
from ridgeline.authoring import Known, close, known, question
from suites._components import (
    DESIGNS,
    FIT_PROPERTIES,
    SHAPES,
    Answer,
    Inputs,
    fit_edges,
    fits_from_r,
    most_components,
    residuals,
    with_k,
)
from suites._extremes import WIDE_ALLOWANCE, or_extreme
from suites._inputs import (
    SEVERAL_COLUMNS,
    centred,
    generators,
    matrices,
    small_matrices,
    standardized,
    with_response,
)
from suites._known import from_r
from suites._numerics import RELATIVE, fit_allowance, varies
from suites._standardizing import GUARD, round_matrices

# Floors that keep a guard on a norm or a denominator harmless. `pls_direction` and `deflate` are
# also tried below them, with a wide allowance.
LEAST_COVARIANCE = 0.02  # at any step of a fit
LEAST_LENGTH = 0.2  # of the covariances, where the direction itself is graded
LEAST_SQUARES = 0.1  # of a score
LEAST_SHARE = 0.01  # of the first step's covariance, left at each later one

MOST_CONDITION = 1e4  # of the powers of ZZᵀ times y, another basis for the scores

ONE_COLUMN = matrices(columns=(1, 1))
TYPICAL = matrices(columns=(2, 4), spare_rows=(2, 8))

# Random data seldom has enough covariance left after five steps. This has.
DEEP_X = np.array(
    [
        [9.0, 5, 1, 8, 7, 2, 3],
        [0, 5, 5, 0, 1, 4, 0],
        [7, 7, 7, 8, 8, 3, 4],
        [2, 1, 2, 7, 3, 9, 5],
        [6, 5, 7, 3, 6, 6, 8],
        [6, 5, 5, 0, 3, 3, 6],
        [3, 5, 4, 3, 5, 3, 2],
        [5, 9, 6, 6, 6, 8, 3],
        [4, 5, 5, 9, 1, 4, 2],
    ]
)
DEEP_Y = np.array([25.0, 16, 2, 5, 26, 13, 28, 2, 7])


def covariance(X: np.ndarray, y: np.ndarray) -> float:
    return float(np.linalg.norm(X.T @ y)) / (len(X) - 1)


def centred_data(strategy: st.SearchStrategy[np.ndarray]) -> Inputs:
    return with_response(strategy).map(lambda data: tuple(map(centred, data)))


def in_small_units(data: tuple[np.ndarray, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """X and y, with y scaled so that Xᵀy is short enough for a floor on its length to show."""
    X, y = map(standardized, data)
    return X, 0.005 * y / (np.linalg.norm(X.T @ y) + GUARD)


def split_off_y(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return table[:, :-1], table[:, -1]


def direction_from_r(dataset: str) -> Known:
    """With one component, the standardized weights point along the direction."""
    fit = from_r(f"pls/{dataset}/M=1")
    weights = fit.values["coef_standardized"]
    arguments = standardized(fit.X), centred(fit.y)
    return known(f"R's pls package on {dataset}", arguments, weights / np.linalg.norm(weights))


def unit_length(pls_direction: Answer, X: np.ndarray, y: np.ndarray) -> bool:
    """The direction has length 1."""
    return close(np.linalg.norm(pls_direction(X, y)), 1)


def no_better_neighbour(pls_direction: Answer, X: np.ndarray, y: np.ndarray) -> bool:
    """The score's covariance with y is positive, and turning the direction never raises it."""
    direction = pls_direction(X, y)
    nudges = 0.05 * np.eye(len(direction))
    rivals = np.vstack([direction, direction + nudges, direction - nudges])
    scores = [X.dot(rival) / np.linalg.norm(rival) for rival in rivals]
    covariances = [np.cov(score, y)[0, 1] for score in scores]
    return bool(covariances[0] > 0) and close(covariances[0], max(covariances))


def follows_the_sign_of_y(pls_direction: Answer, X: np.ndarray, y: np.ndarray) -> bool:
    """Multiplying y by -3 reverses the direction, and changes nothing else."""
    return close(pls_direction(X, -3 * y), -pls_direction(X, y))


pls_direction = question(
    solution.pls_direction,
    points=2,
    inputs=centred_data(SEVERAL_COLUMNS),
    small=round_matrices(columns=(3, 3)).map(centred).map(split_off_y),
    edges={label: centred_data(X) for label, X in SHAPES.items()}
    | {
        "one column": centred_data(ONE_COLUMN),
        "standardized columns": centred_data(DESIGNS["standardized columns"]),
        "columns in very different units": centred_data(DESIGNS["columns in very different units"]),
        "a y in tiny units": with_response(matrices((2, 2), (2, 2))).map(in_small_units),
        "a y that falls as every column rises": centred_data(TYPICAL).map(
            lambda data: (-data[0] * np.sign(data[1] @ data[0]), data[1])
        ),
        "columns that have been deflated": centred_data(matrices(columns=(3, 4))).map(
            lambda data: (solution.deflate(data[0], data[0][:, 0] + data[0][:, 1]), data[1])
        ),
    },
    known=[direction_from_r("mtcars")],
    valid=lambda X, y: varies(X) and covariance(X, y) >= 0.001,
    allowance=lambda _, X, y: RELATIVE if covariance(X, y) >= LEAST_LENGTH else WIDE_ALLOWANCE,
    properties=[unit_length, no_better_neighbour, follows_the_sign_of_y],
)


def orthogonal_to_z(deflate: Answer, X: np.ndarray, z: np.ndarray) -> bool:
    """Every column of the result is orthogonal to z."""
    return close(z.dot(deflate(X, z)), 0, scale=np.linalg.norm(z) * np.linalg.norm(X))


def removes_multiples_of_z(deflate: Answer, X: np.ndarray, z: np.ndarray) -> bool:
    """What each column loses is a multiple of z."""
    lost = X - deflate(X, z)
    scale = np.abs(X).max() * np.abs(z).max()
    return all(close(lost * z[i], z[:, None] * lost[i], scale=scale) for i in range(len(z)))


def ignores_length_of_z(deflate: Answer, X: np.ndarray, z: np.ndarray) -> bool:
    """The length and the sign of z make no difference."""
    return close(deflate(X, -3 * z), deflate(X, z), scale=np.abs(X).max())


deflate = question(
    solution.deflate,
    points=2,
    inputs=with_response(matrices(columns=(4, 5), spare_rows=(1, 3))),
    small=small_matrices(columns=(3, 3), spare_rows=(0, 1)).map(split_off_y),
    edges={label: with_response(X) for label, X in SHAPES.items()}
    | {
        "one column": with_response(ONE_COLUMN),
        "centred X and z": centred_data(TYPICAL),
        "a centred z": with_response(TYPICAL).map(lambda data: (data[0], centred(data[1]))),
        "a z of length 1": with_response(TYPICAL).map(
            lambda data: (data[0], data[1] / np.linalg.norm(data[1]))
        ),
        "a short z": with_response(TYPICAL).map(
            lambda data: (data[0], 0.05 * data[1] / np.linalg.norm(data[1]))
        ),
        "a z that is a column of X": TYPICAL.map(lambda X: (X, X[:, 0])),
    },
    valid=lambda X, z: varies(X) and varies(z, least=0.001),
    allowance=lambda _, X, z: (
        (RELATIVE if z @ z >= LEAST_SQUARES else WIDE_ALLOWANCE) * np.linalg.norm(X, axis=0)
    ),
    properties=[orthogonal_to_z, removes_multiples_of_z, ignores_length_of_z],
)


def clear_components(X: np.ndarray, y: np.ndarray) -> int:
    """How many steps have enough covariance left for every method to agree on the direction."""
    if not (varies(X) and varies(y)):
        return 0
    Z, y = standardized(X), centred(y)
    left, powers = Z, [y]
    least = max(LEAST_COVARIANCE, LEAST_SHARE * covariance(left, y))
    for step in range(most_components(X)):
        if covariance(left, y) < least:
            return step
        score = left @ solution.pls_direction(left, y)
        power = Z @ (Z.T @ powers[-1])
        powers.append(power / np.linalg.norm(power))
        if score @ score < LEAST_SQUARES or np.linalg.cond(powers[1:]) > MOST_CONDITION:
            return step
        left = solution.deflate(left, score)
    return most_components(X)


@st.composite
def with_some_k(draw: st.DrawFn, data: Inputs) -> tuple[Any, ...]:
    """Adds a k below p, and where possible above 1, so that deflation counts and OLS is wrong."""
    (X, y), rng = draw(data), draw(generators)
    ks = range(2, min(clear_components(X, y) + 1, X.shape[1], 5))
    return X, y, rng.choice(ks) if ks else min(2, X.shape[1] - 1)


def scales_with_y(pls: Answer, X: np.ndarray, y: np.ndarray, k: int) -> bool:
    """Tripling y, and shifting it, triples the residuals."""
    return close(residuals(pls, X, 3 * y + 7, k), 3 * residuals(pls, X, y, k), scale=y.std())


pls = question(
    solution.pls,
    points=4,
    returns=("w", "b"),
    inputs=with_some_k(with_response(matrices(columns=(5, 6), spare_rows=(2, 5)))),
    small=with_some_k(with_response(round_matrices())),
    edges=fit_edges(with_some_k)
    | {
        "one column": with_k(with_response(ONE_COLUMN)),
        "two components of two columns": with_k(with_response(round_matrices(columns=(2, 2))), 2),
        "six components": (DEEP_X, DEEP_Y, 6),
    },
    known=[
        *fits_from_r("pls", "mtcars", "mtcars", (1, 2, 3)),
        *fits_from_r("pls", "credit", "the Credit data", (3,)),
    ],
    valid=or_extreme(lambda X, y, k: 1 <= k <= clear_components(X, y)),
    allowance=fit_allowance,
    properties=[*FIT_PROPERTIES, scales_with_y],
    helpers=[solution.pls_direction, solution.deflate],
)

QUESTIONS = [pls_direction, deflate, pls]
