"""Wrong answers that learners give in the capstone."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from reference.capstone import solution
from ridgeline.authoring import mistake

# Cleaning


@mistake(solution.clean, "A farm keeps its capitals. Would pandas count East and east as one farm?")
def capitals_kept(raw: pd.DataFrame) -> pd.DataFrame:
    return solution.clean(raw).assign(farm=lambda table: raw["farm"][table.index].str.strip())


@mistake(solution.clean, "A farm keeps a space at one end. Printing a table hides those.")
def spaces_kept(raw: pd.DataFrame) -> pd.DataFrame:
    return solution.clean(raw).assign(farm=lambda table: raw["farm"][table.index].str.lower())


@mistake(solution.clean, "A farm's name has lost the space inside it. Which spaces are stray?")
def inner_space_removed(raw: pd.DataFrame) -> pd.DataFrame:
    return solution.clean(raw).assign(farm=lambda table: table["farm"].str.replace(" ", ""))


@mistake(solution.clean, "The unit is gone, but nitrogen is still text. What is its dtype?")
def nitrogen_still_text(raw: pd.DataFrame) -> pd.DataFrame:
    amounts = raw["nitrogen"].str.removesuffix(" kg")
    return solution.clean(raw).assign(nitrogen=lambda table: amounts[table.index])


@mistake(solution.clean, "An amount of nitrogen has lost its decimals. Is each a whole number?")
def decimals_lost(raw: pd.DataFrame) -> pd.DataFrame:
    return solution.clean(raw).astype({"nitrogen": int})


@mistake(
    solution.clean,
    "The rows with no measurement are still there. To pandas, -999 is a number like any other.",
)
def unmeasured_rows_kept(raw: pd.DataFrame) -> pd.DataFrame:
    table = solution.clean(raw.assign(protein=0))
    return table.assign(protein=raw["protein"][table.index])


@mistake(
    solution.clean,
    "A sample is still there twice. Need its two rows agree in every column to be one sample?",
)
def only_exact_copies_dropped(raw: pd.DataFrame) -> pd.DataFrame:
    table = solution.clean(raw.drop_duplicates().assign(sample=lambda rows: rows.index))
    return table.assign(sample=raw["sample"][table.index])


@mistake(solution.clean, "Your caller's table is changed. Does `table = raw` make a copy?")
def raw_changed(raw: pd.DataFrame) -> pd.DataFrame:
    table = solution.clean(raw)
    raw["nitrogen"] = raw["nitrogen"].str.removesuffix(" kg").astype(float)
    return table


@mistake(
    "wheat",
    "Every farm has an indicator, so they add up to the intercept's column. Which is the baseline?",
)
def no_baseline() -> pd.DataFrame:
    return solution.wheat.assign(farm_east=1 - solution.wheat.filter(like="farm_").sum(axis=1))


@mistake("wheat", "The sample's name is still a column. Could it help to predict a new sample?")
def sample_kept() -> pd.DataFrame:
    return solution.wheat.assign(sample="W001")


@mistake("wheat", "The farm is still one column. As a number, it would put the farms in an order.")
def farm_in_one_column() -> pd.DataFrame:
    farms = solution.wheat.filter(like="farm_")
    return solution.wheat.drop(columns=farms.columns).assign(farm=farms.dot([1, 2, 3]))


# The model


@mistake(
    solution.TunedModel,
    "These are the predictions of least squares, which has too few rows for so many columns. Is "
    "anything shrunk or left out? A choice by training error always ends at least squares.",
)
class least_squares(solution.TunedModel):
    def fit(self, X: np.ndarray, y: np.ndarray) -> solution.TunedModel:
        super().fit(X, y)
        self._fit_ridge(X, y, 0)
        return self


@mistake(solution.TunedModel, "fit gives None, so `TunedModel().fit(X, y).predict(X)` would fail.")
class fit_returns_nothing(solution.TunedModel):
    def fit(self, X: np.ndarray, y: np.ndarray) -> Any:
        super().fit(X, y)


@mistake(
    solution.TunedModel,
    "A row on its own is predicted as the mean of y. Are you scaling the new rows by their own "
    "means? Keep the training rows' scaling from fit.",
)
class scaler_refitted(solution.TunedModel):
    def fit(self, X: np.ndarray, y: np.ndarray) -> solution.TunedModel:
        self.level = y.mean()
        return super().fit(X, y)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return super().predict(X) if len(X) > 1 else np.array([self.level])


@mistake(
    solution.TunedModel,
    "A row on its own is predicted as NaN. Are you dividing the new rows by their own standard "
    "deviations? Keep the training rows' scaling from fit.",
)
class new_rows_scale_themselves(solution.TunedModel):
    def predict(self, X: np.ndarray) -> np.ndarray:
        return super().predict(X) if len(X) > 1 else np.array([np.nan])


@mistake(solution.TunedModel, "fit accepts a NaN. NumPy raises nothing for one, so look for it.")
class nan_accepted(solution.TunedModel):
    def fit(self, X: np.ndarray, y: np.ndarray) -> solution.TunedModel:
        return super().fit(np.nan_to_num(X), y)


# The plot


@mistake(solution.plot_predictions, "The axes are swapped. Which argument of a plot goes across?")
def axes_swapped(y: np.ndarray, y_hat: np.ndarray) -> None:
    solution.plot_predictions(y_hat, y)


@mistake(solution.plot_predictions, "No point has a marker. What does `plot` draw by default?")
def points_joined(y: np.ndarray, y_hat: np.ndarray) -> None:
    plt.plot(y, y_hat)


# The bootstrap


@mistake(
    solution.bootstrap_weight,
    "Every weight is that of the whole table. Can a row be drawn twice, and do you fit the rows "
    "that you drew?",
)
def without_replacement(
    X: np.ndarray, y: np.ndarray, j: int, lam: float, count: int, rng: np.random.Generator
) -> np.ndarray:
    return np.full(count, solution._ridge(X, y, lam)[0][j])
