"""The suite for principal components regression.

X always has two columns or more: with one, np.cov and np.corrcoef give a number and no matrix,
and the textbook route through them stops with an error.
"""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from reference.pcr import solution
from ridgeline.authoring import Known, close, known, question
from suites._components import (
    DESIGNS,
    FIT_PROPERTIES,
    SHAPES,
    SPECTRA,
    Answer,
    Inputs,
    fit_edges,
    fits_from_r,
    most_components,
    with_k,
)
from suites._extremes import TINY_COLUMN, is_extreme, or_extreme, relative
from suites._inputs import generators, matrices, standardized, with_response
from suites._known import from_r
from suites._numerics import RELATIVE, eig_is_unsorted, eig_order, fit_allowance, varies
from suites._standardizing import guard_effects, in_other_units, near_sums, round_matrices

# Ties leave the directions open, and near ties are slow to part by power iteration.
MOST_RATIO = 0.85  # of a component's variance to the one before
LEAST_VARIANCE = 0.01  # keeps a guard on a variance or a singular value harmless
LEAST_VARIANCE_IN_LARGE_UNITS = 0.003  # where a guard on an sd adds little to it
LEAST_ENTRY = 1e-6  # of a direction. NIPALS starts from a column, and misses one with an entry of 0

TYPICAL = matrices(columns=(4, 6), spare_rows=(2, 8))
MANY_COLUMNS = matrices(columns=(8, 8), spare_rows=(3, 6))
SEVEN_COLUMNS = matrices(columns=(7, 7), spare_rows=(2, 4), correlations=(0.0,))
WEAK_COMPONENT = near_sums(terms=1, vif=120)


def clear_components(
    X: np.ndarray, most_ratio: float = MOST_RATIO, least_variance: float = LEAST_VARIANCE
) -> int:
    """How many leading components every method agrees on."""
    if X.shape[1] < 2 or not varies(X):
        return 0
    if varies(X, least=4):
        least_variance = min(least_variance, LEAST_VARIANCE_IN_LARGE_UNITS)
    _, lengths, directions = np.linalg.svd(standardized(X), full_matrices=False)
    variances = np.append(lengths**2 / (len(X) - 1), 0)
    clear = (variances[1:] <= most_ratio * variances[:-1]) & (variances[:-1] >= least_variance)
    clear &= np.abs(directions).min(axis=1) >= LEAST_ENTRY
    return min(int(np.cumprod(clear).sum()), most_components(X))


def widening(X: np.ndarray) -> float:
    """A direction moves by a guard's effect over the gap to its neighbour."""
    if is_extreme(X):
        return 1  # its allowance is wide already
    return 1 + float(guard_effects(X).max()) / (1 - MOST_RATIO) / RELATIVE


def needs_sorting(X: np.ndarray, k: int) -> bool:
    """The first k components from `eig` are not the largest k."""
    return bool(eig_order(np.corrcoef(X.T))[:k].max() >= k)


@st.composite
def with_some_k(draw: st.DrawFn, data: Inputs) -> tuple[Any, ...]:
    """Adds a k below p, and where possible above 1, at which unsorted `eig` output shows."""
    arguments, rng = draw(data), draw(generators)
    X = arguments[0]
    ks = range(2, min(clear_components(X) + 1, X.shape[1]))
    if not ks:
        return *arguments, min(2, X.shape[1] - 1)
    return *arguments, rng.choice([k for k in ks if needs_sorting(X, k)] or ks)


def components_from_r(k: int) -> Known:
    """Each further component changes R's standardized weights along its own direction."""
    fits = [from_r(f"pcr/mtcars/M={m}") for m in range(1, k + 1)]
    X = fits[0].X
    steps = np.diff([fit.values["coef_standardized"] for fit in fits], axis=0, prepend=0).T
    signs = np.sign(np.sum(steps * solution.pca(X, k)[0], axis=0))
    directions = signs * steps / np.linalg.norm(steps, axis=0)
    variances = X.shape[1] * fits[-1].values["x_variance_ratio"]
    return known(f"R's pls package on mtcars, with k = {k}", (X, k), (directions, variances))


def directions_orthonormal(pca: Answer, X: np.ndarray, k: int) -> bool:
    """The directions have length 1, and are orthogonal to each other."""
    directions, _ = pca(X, k)
    return close(directions.T.dot(directions), np.eye(k))


def largest_first(pca: Answer, X: np.ndarray, k: int) -> bool:
    """The variances decrease, and the first is between 1 and p."""
    _, variances = pca(X, k)
    return bool(np.all(np.diff(variances) <= 0) and 1 <= variances[0] <= X.shape[1])


def variances_add_up(pca: Answer, X: np.ndarray, k: int) -> bool | None:
    """The variances of all p components add up to p."""
    return close(pca(X, k)[1].sum(), k) if k == X.shape[1] else None


def scores_uncorrelated(pca: Answer, X: np.ndarray, k: int) -> bool | None:
    """On a standardized X, the scores are uncorrelated, and have the variances returned."""
    if not close(X.var(axis=0, ddof=1), 1):
        return None
    directions, variances = pca(X, k)
    return close(np.cov(X.dot(directions).T), np.diag(variances))


def components_ignore_units(pca: Answer, X: np.ndarray, k: int) -> bool:
    """The components are the same whatever the columns' units and origins."""
    directions, variances = pca(X, k)
    other_directions, other_variances = pca(in_other_units(X), k)
    return close(abs(other_directions), abs(directions)) and close(other_variances, variances)


def components_allowance(parts: Any, X: np.ndarray, k: int) -> tuple[float, float]:
    share = relative(X, RELATIVE)
    return share * widening(X), share * parts[1][0]


pca = question(
    solution.pca,
    points=3,
    returns=("directions", "variances"),
    either_sign=("directions",),
    inputs=with_some_k(st.tuples(TYPICAL)).filter(lambda drawn: needs_sorting(*drawn)),
    small=with_k(st.tuples(round_matrices())),
    edges={label: with_some_k(st.tuples(X)) for label, X in (DESIGNS | SHAPES).items()}
    | {
        "one component": with_k(st.tuples(TYPICAL), 1),
        "as many components as columns": with_k(st.tuples(matrices(columns=(4, 5)))),
        "many columns": with_some_k(st.tuples(MANY_COLUMNS)),
        "six components": with_k(st.tuples(SEVEN_COLUMNS), 6),
        "a component with very little variance": with_k(st.tuples(WEAK_COMPONENT)),
        "a column in tiny units": (TINY_COLUMN, 2),
        "part of the gasoline spectra": (SPECTRA[0], 2),
    },
    known=[components_from_r(1), components_from_r(3)],
    valid=or_extreme(lambda X, k: 1 <= k <= clear_components(X)),
    allowance=components_allowance,
    properties=[
        directions_orthonormal,
        largest_first,
        variances_add_up,
        scores_uncorrelated,
        components_ignore_units,
    ],
)


def ends_at_one(explained_variance: Answer, X: np.ndarray) -> bool:
    """All p components together hold all the variance: the last share is 1."""
    return close(explained_variance(X)[-1], 1)


def gains_shrink(explained_variance: Answer, X: np.ndarray) -> bool:
    """Each component adds to the share, and none adds more than the one before."""
    gains = np.diff(explained_variance(X), prepend=0)
    return close(gains, np.sort(np.abs(gains))[::-1])


def shares_ignore_units(explained_variance: Answer, X: np.ndarray) -> bool:
    """The shares are the same whatever the columns' units and origins."""
    return close(explained_variance(in_other_units(X)), explained_variance(X))


EIGENVALUES = {
    "mtcars": from_r("collinearity/mtcars"),
    "the blood pressure data": from_r("collinearity/blood_pressure"),
}


def has_all_components(X: np.ndarray) -> bool:
    """An answer may call pca(X, p), but uses only the variances, which need smaller gaps."""
    return clear_components(X, most_ratio=0.95, least_variance=1e-4) == X.shape[1]


explained_variance = question(
    solution.explained_variance,
    points=2,
    inputs=st.tuples(matrices((4, 7), (2, 8)).filter(lambda X: eig_is_unsorted(np.corrcoef(X.T)))),
    small=st.tuples(round_matrices()),
    edges={label: st.tuples(X) for label, X in DESIGNS.items()}
    | {
        "two columns": st.tuples(matrices(columns=(2, 2))),
        "many columns": st.tuples(matrices(columns=(11, 12), spare_rows=(2, 4))),
        "strongly correlated columns": st.tuples(matrices(correlations=(0.99,))),
        "a column in tiny units": (TINY_COLUMN,),
    },
    known=[
        known(f"R on {name}", (r.X,), np.cumsum(r.values["cor_eigenvalues"]) / r.X.shape[1])
        for name, r in EIGENVALUES.items()
    ],
    valid=or_extreme(has_all_components),
    allowance=lambda _, X: relative(X, RELATIVE),
    properties=[ends_at_one, gains_shrink, shares_ignore_units],
    helpers=[solution.pca],
)


def components_ignore_y(pcr: Answer, X: np.ndarray, y: np.ndarray, k: int) -> bool:
    """The components ignore y, so the weights for a sum of responses are the sum of the weights."""
    return close(pcr(X, y + y[::-1], k)[0] - pcr(X, y[::-1], k)[0], pcr(X, y, k)[0])


def pcr_allowance(fit: Any, X: np.ndarray, y: np.ndarray, k: int) -> tuple[Any, ...]:
    # A direction that moves picks up some of the weight on the components that were left out.
    return tuple(2 * widening(X) * part for part in fit_allowance(fit, X, y))


def tells_choices_apart(drawn: tuple[Any, ...]) -> bool:
    """The largest k components are neither the first from `eig`, nor those that fit y best."""
    X, y, k = drawn
    scores = np.linalg.svd(standardized(X), full_matrices=False)[0]
    fits = np.abs(y @ scores)
    return needs_sorting(X, k) and bool(fits[:k].min() < fits[k:].max())


pcr = question(
    solution.pcr,
    points=4,
    returns=("w", "b"),
    inputs=with_some_k(with_response(matrices(columns=(6, 7), spare_rows=(2, 6)))).filter(
        tells_choices_apart
    ),
    small=with_some_k(with_response(round_matrices())),
    edges=fit_edges(with_some_k)
    | {
        "many columns": with_some_k(with_response(MANY_COLUMNS)),
        "six components": with_k(with_response(SEVEN_COLUMNS), 6),
        "a component with very little variance": with_k(with_response(WEAK_COMPONENT)),
    },
    known=[
        *fits_from_r("pcr", "mtcars", "mtcars", (1, 2, 3, 4)),
        *fits_from_r("pcr", "credit", "the Credit data", (2,)),
    ],
    valid=or_extreme(lambda X, y, k: 1 <= k <= clear_components(X) and varies(y)),
    allowance=pcr_allowance,
    properties=[*FIT_PROPERTIES, components_ignore_y],
    helpers=[solution.pca],
)

QUESTIONS = [pca, explained_variance, pcr]
