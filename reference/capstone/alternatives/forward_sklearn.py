"""Forward selection, as scikit-learn's orthogonal matching pursuit does it.

That adds the column that is most correlated with the residuals. SequentialFeatureSelector is right
too, but takes seconds for each fit, which is too slow for every audit.
"""

from typing import Any

import numpy as np
from sklearn.linear_model import OrthogonalMatchingPursuit
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


class TunedModel:
    def fit(self, X: np.ndarray, y: np.ndarray) -> "TunedModel":
        grid = {"n_nonzero_coefs": [2, 4, 8]}
        search = GridSearchCV(
            OrthogonalMatchingPursuit(), grid, cv=3, scoring="neg_mean_squared_error"
        )
        self.model = make_pipeline(StandardScaler(), search).fit(X, y)
        self.cv_error_ = -search.best_score_
        return self

    def predict(self, X: np.ndarray) -> Any:
        if not hasattr(self, "model"):
            raise ValueError("fit first")
        return self.model.predict(X)
