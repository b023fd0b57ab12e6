"""The lasso, with scikit-learn. It asks for every core, and a worker has one."""

from typing import Any

import numpy as np
from sklearn.linear_model import LassoCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


class TunedModel:
    def fit(self, X: np.ndarray, y: np.ndarray) -> "TunedModel":
        lasso = LassoCV(alphas=[0.3, 0.1, 0.03, 0.01, 0.003], tol=1e-3, n_jobs=-1)
        self.model = make_pipeline(StandardScaler(), lasso).fit(X, y)
        self.cv_error_ = lasso.mse_path_.mean(axis=1).min()
        return self

    def predict(self, X: np.ndarray) -> Any:
        if not hasattr(self, "model"):
            raise ValueError("fit first")
        return self.model.predict(X)
