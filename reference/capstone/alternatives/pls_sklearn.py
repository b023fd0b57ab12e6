"""Partial least squares, with scikit-learn, which standardizes for it."""

from typing import Any

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import GridSearchCV


class TunedModel:
    def fit(self, X: np.ndarray, y: np.ndarray) -> "TunedModel":
        grid = {"n_components": [1, 2, 3, 5]}
        self.model = GridSearchCV(PLSRegression(), grid, cv=3, scoring="neg_mean_squared_error")
        self.cv_error_ = -self.model.fit(X, y).best_score_
        return self

    def predict(self, X: np.ndarray) -> Any:
        if not hasattr(self, "model"):
            raise ValueError("fit first")
        return self.model.predict(X)
