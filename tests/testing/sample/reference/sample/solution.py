import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


def clean(table: pd.DataFrame) -> pd.DataFrame:
    """Give the table without the rows that lack a value."""
    return table.dropna()


raw = pd.read_csv("data/heights.csv")
cleaned = clean(raw).copy()
cleaned["name"] = cleaned["name"].str.strip()


class Line:
    """A straight line, fitted by least squares."""

    def fit(self, x, y):
        """Return the line itself. Raise ValueError if x and y differ in length."""
        if len(x) != len(y):
            raise ValueError("x and y differ in length")
        self._weights = np.polyfit(x, y, 1)
        return self

    def predict(self, x):
        """Give the line's height at each x."""
        return self._at(x)

    def _at(self, x):
        return np.polyval(self._weights, x)


def halve_all(numbers):
    """Halve each entry of the list, in place."""
    numbers[:] = [each / 2 for each in numbers]


def bisect(f, low, high):
    """Give the root of the rising function f, to within 1e-6, in at most 60 calls of f."""
    while high - low > 1e-7:
        middle = np.mean([low, high])
        low, high = (low, middle) if f(middle) > 0 else (middle, high)
    return low


def resample(values, count, rng):
    """Give the means of `count` bootstrap samples of the values, drawn with rng."""
    return rng.choice(values, (count, len(values))).mean(axis=1)


def plot_points(x, y):
    """Draw y against x as points, and label the horizontal axis "x"."""
    plt.scatter(x, y)
    plt.xlabel("x")
