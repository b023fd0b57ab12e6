"""The elastic net, with scikit-learn."""

from typing import Any

import numpy as np
from sklearn.linear_model import ElasticNetCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


class TunedModel:
    def fit(self, X: np.ndarray, y: np.ndarray) -> "TunedModel":
        net = ElasticNetCV(l1_ratio=0.5, alphas=[1, 0.3, 0.1, 0.03, 0.01], tol=1e-3)
        self.model = make_pipeline(StandardScaler(), net).fit(X, y)
        self.cv_error_ = net.mse_path_.mean(axis=1).min()
        return self

    def predict(self, X: np.ndarray) -> Any:
        if not hasattr(self, "model"):
            raise ValueError("fit first")
        return self.model.predict(X)
