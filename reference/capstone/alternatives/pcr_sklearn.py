"""Principal components regression, with scikit-learn."""

from typing import Any

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


class TunedModel:
    def fit(self, X: np.ndarray, y: np.ndarray) -> "TunedModel":
        pcr = make_pipeline(StandardScaler(), PCA(), LinearRegression())
        grid = {"pca__n_components": [2, 4, 8]}
        self.model = GridSearchCV(pcr, grid, cv=3, scoring="neg_mean_squared_error", n_jobs=-1)
        self.cv_error_ = -self.model.fit(X, y).best_score_
        return self

    def predict(self, X: np.ndarray) -> Any:
        if not hasattr(self, "model"):
            raise ValueError("fit first")
        return self.model.predict(X)
