"""DataFrames, Series and a dict, with QR auxiliary fits and guarded denominators."""

from typing import Any

import numpy as np
import pandas as pd

EPSILON = 1e-8


def standardized(X: Any) -> pd.DataFrame:
    frame = pd.DataFrame(X).add_prefix("x")
    return (frame - frame.mean()) / (frame.std() + EPSILON)


def correlation_matrix(X: Any) -> pd.DataFrame:
    Z = standardized(X)
    return Z.T @ Z / (len(Z) - 1)


def vif(X: Any) -> dict[str, float]:
    Z = standardized(X)
    factors = {}
    for name in Z.columns:
        Q, _ = np.linalg.qr(Z.drop(columns=name).assign(intercept=1.0))
        target = Z[name].to_numpy()
        rss = np.sum((target - Q @ (Q.T @ target)) ** 2)
        r2 = 1 - rss / (np.sum(target**2) + EPSILON)
        factors[name] = 1 / (1 - r2 + EPSILON)
        print(f"{name}: R² = {r2:.4f}, VIF = {factors[name]:.2f}")
    return factors


def condition_number(X: Any) -> float:
    singular_values = np.linalg.svd(standardized(X), compute_uv=False)
    return singular_values[0] / (singular_values[-1] + EPSILON)


def coefficient_variances(X: Any, sigma2: float) -> Any:
    R = correlation_matrix(X)
    values, vectors = np.linalg.eigh(R)
    shares = pd.DataFrame(vectors**2 / (values + EPSILON), index=R.columns)
    return sigma2 / (len(X) - 1) * shares.sum(axis=1)
