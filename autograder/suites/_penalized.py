"""What the suites for ridge and the lasso share."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from suites._inputs import centred, standardized, with_response
from suites._known import Entry, from_r

Designs = st.SearchStrategy[np.ndarray]
Data = st.SearchStrategy[tuple[np.ndarray, np.ndarray]]


def glmnet(key: str) -> Entry:
    """One of R's penalized fits, with X standardized as it was there."""
    entry = from_r(key)
    return replace(entry, X=standardized(entry.X))


def fit_of(entry: Entry) -> tuple[np.ndarray, float]:
    return entry.values["coef_standardized"], entry.values["intercept_standardized"]


def is_whole(X: np.ndarray) -> bool:
    return bool(np.all(X.round() == X))


def weights_for(X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Nonzero weights, whole where X is."""
    p = len(X.T)
    return rng.choice([-2.0, -1, 2, 3], p) if is_whole(X) else rng.normal(0, 2, p)


def penalized_gram(X: np.ndarray, lam2: float) -> np.ndarray:
    """The Gram matrix of [1 X], with lam2 added for each weight."""
    design = np.column_stack([np.ones(len(X)), X])
    return design.T @ design + np.diag([0.0] + [lam2] * X.shape[1])


def prepared(designs: Designs) -> dict[str, Data]:
    """Edges on which an answer that forgets to centre, or that rescales, is right."""
    return {
        "centred columns": with_response(designs.map(centred)),
        "standardized columns": with_response(designs.map(standardized)),
        "centred X and y": with_response(designs).map(lambda d: (centred(d[0]), centred(d[1]))),
    }
