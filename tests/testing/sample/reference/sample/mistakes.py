import numpy as np
from reference.sample import solution

from ridgeline.authoring import mistake


@mistake(solution.Line, "The line passes through the origin. What else can a line do?")
class no_intercept(solution.Line):
    def fit(self, x, y):
        super().fit(x, y)
        self._weights = [np.dot(x, y) / np.dot(x, x), 0]
        return self


@mistake(solution.resample, "Every mean is the same. Can a value be drawn twice?")
def without_replacement(values, count, rng):
    return np.full(count, np.mean(values))


@mistake("cleaned", "The names keep their spaces.")
def spaces_kept():
    return solution.clean(solution.raw)
