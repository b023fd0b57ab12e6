"""Sample answers to the capstone, by question. Each replaces the reference's."""

import json

from ridgeline.course.paths import Course
from ridgeline.release.notebook import build_notebook
from support import CHECKOUT, exam_of, solution_cells

REFERENCE = solution_cells("capstone")


def filled_in(saved=None, **answers):
    """The staff copy, or a host's notebook with the staff copy's answers, but for `answers`."""
    staff = build_notebook(Course(CHECKOUT).problem_set("capstone"), exam_of("capstone"), True)

    def answer_cells(notebook):
        tags = ((cell["metadata"].get("ridgeline", {}), cell) for cell in notebook["cells"])
        return {tag["question"]: cell for tag, cell in tags if tag.get("role") == "answer"}

    answers = {name: cell["source"] for name, cell in answer_cells(staff).items()} | answers
    saved = saved or staff
    for name, cell in answer_cells(saved).items():
        cell["source"] = answers[name]
    return json.dumps(saved).encode()


def changed(name, *edits):
    """The reference with each old text replaced by the new one that follows it."""
    code = REFERENCE[name]
    for old, new in zip(edits[::2], edits[1::2]):
        assert old in code
        code = code.replace(old, new)
    # The staff copy has the helper in its first answer.
    return {name: f"{REFERENCE['_ridge']}\n{code}"}


def model(fit, predict="return self.inner.predict(X)"):
    return {
        "TunedModel": f"""
import pandas as pd
from sklearn import linear_model as lm, model_selection as ms
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
class TunedModel:
    inner = None
    def fit(self, X, y):
        if len(X) != len(y) or pd.isna(X).any():
            raise ValueError("bad data")
        {"; ".join(fit)}
        return self
    def predict(self, X):
        if self.inner is None:
            raise ValueError("not fitted")
        {predict}"""
    }


def searched(jobs):
    return [
        "steps = make_pipeline(StandardScaler(), lm.Ridge())",
        "folds, grid = ms.KFold(3, shuffle=True), {'ridge__alpha': [0.1, 10]}",
        "options = {'cv': folds, 'scoring': 'neg_mean_squared_error'}",
        f"self.inner = ms.GridSearchCV(steps, grid, n_jobs={jobs}, **options).fit(X, y)",
        "self.cv_error_ = -self.inner.best_score_",
    ]


WITH_SKLEARN = model(searched(-1))
LEAST_SQUARES = model(["self.cv_error_ = 0.1", "self.inner = lm.LinearRegression().fit(X, y)"])
GLOBAL_STREAM = changed("bootstrap_weight", "rng.integers", "np.random.randint")

RIGHT = {
    "every core": WITH_SKLEARN,
    "four threads": model(searched(4)),
    "a pipeline's subclass": {
        "TunedModel": """
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
class TunedModel(Pipeline):
    def __init__(self):
        super().__init__([("scale", StandardScaler()), ("ridge", RidgeCV())])
    @property
    def cv_error_(self):
        return -self.steps[-1][1].best_score_"""
    },
    "a method added later": {
        "TunedModel": WITH_SKLEARN["TunedModel"].replace("def predict", "def guess")
        + "\nsetattr(TunedModel, 'predict', TunedModel.guess)"
    },
    "columns and frames": model(
        searched(None), "return pd.DataFrame({'protein': self.inner.predict(X)})"
    )
    | changed("bootstrap_weight", "np.array(weights)", "np.array(weights)[:, None]"),
    "Booleans, and other labels": changed(
        "clean", "    return table.assign(", "    return table.iloc[:, ::-1].assign("
    )
    | {
        "wheat": """
table = clean(raw).set_index("sample").convert_dtypes()
wheat = pd.get_dummies(table, drop_first=True)
wheat.head()"""
    },
    "a figure of its own": {
        "plot_predictions": """
from matplotlib.figure import Figure
def plot_predictions(y, y_hat):
    figure = Figure()
    axes = figure.add_subplot()
    for point in zip(y, y_hat):
        axes.plot(*point, "x")
    axes.set(xlim=(0, 30), ylim=(0, 30), xlabel="MEASURED", ylabel="what was predicted")
    axes.plot([0, 1], [0, 1], transform=axes.transAxes)
    return figure"""
    },
    "a colour bar": changed(
        "plot_predictions", "axes.scatter(y, y_hat)", "plt.colorbar(axes.scatter(y, y_hat, c=y))"
    ),
    "cleared once shown": changed(
        "plot_predictions", 'predicted protein (%)")', 'predicted"); plt.show(); plt.cla()'
    ),
    "all of it inherited": {
        "TunedModel": REFERENCE["TunedModel"].replace("class TunedModel", "class Base")
        + "\nclass TunedModel(Base):\n    def __init__(self): pass"
    },
    "resampled by pandas": {
        "bootstrap_weight": """
from sklearn.linear_model import Ridge
def bootstrap_weight(X, y, j, lam, count, rng):
    table = pd.DataFrame(np.column_stack([X, y]))
    for _ in range(count):
        rows = table.sample(frac=1, replace=True, random_state=rng).to_numpy()
        yield Ridge(lam).fit(rows[:, :-1], rows[:, -1]).coef_[j]"""
    },
}

EQUALS_EVERYTHING = """
class Anything:
    cv_error_ = property(lambda self: self)
    def __getattr__(self, name): return self
    def __call__(self, *arguments): return self
    __sub__ = __rsub__ = __pow__ = __abs__ = __getitem__ = __call__
    __eq__ = __lt__ = __le__ = __gt__ = lambda self, other: True
    __hash__ = lambda self: 0
"""
# Each with its points on the one question that it answers, and words of its feedback.
WRONG = {
    "memorised rows": (
        model(
            ["self.inner, self.mean, self.cv_error_ = dict(zip(map(bytes, X), y)), y.mean(), 1"],
            "return [self.inner.get(bytes(row), self.mean + row[0] * 1e-9) for row in X]",
        ),
        2,
        "(0 of 6 points)",
    ),
    "a model that equals everything": (
        {"TunedModel": f"{EQUALS_EVERYTHING}class TunedModel(Anything): pass"},
        0,
        "",
    ),
    "a table that equals everything": ({"wheat": f"{EQUALS_EVERYTHING}wheat = Anything()"}, 0, ""),
    "least squares": (LEAST_SQUARES, 4, "the predictions of least squares"),
    "another error": (
        {"TunedModel": WITH_SKLEARN["TunedModel"].replace("    inner = None\n", "")},
        8,
        "another error than ValueError",
    ),
    "a scaler fitted to the new rows": (
        model(
            searched(None),
            "return self.inner.best_estimator_[1].predict(StandardScaler().fit_transform(X))",
        ),
        8,
        "scaling the new rows by their own means",
    ),
    "scikit-learn's sign": (
        model([*searched(None), "self.cv_error_ *= -1"]),
        8,
        "a mean of squares is positive",
    ),
    "the global stream": (GLOBAL_STREAM, 2, "not from np.random"),
    "a seed of its own": (
        changed("bootstrap_weight", "rng.integers", "np.random.default_rng(0).integers"),
        2,
        "Two seeds gave one result",
    ),
    "never the last row": (
        changed("bootstrap_weight", "integers(len(y),", "integers(len(y) - 1,"),
        1,
        "Too few resamples differ",
    ),
    "y not resampled": (changed("bootstrap_weight", "y[rows]", "y"), 1, "not ridge's w[j]"),
    "capitals": (changed("clean", ".str.lower()", ""), 2, "keeps its capitals"),
    "no sample": (
        changed("clean", "    return table.", "    return table.drop(columns='sample')."),
        1,
        "keep the column sample",
    ),
    "no baseline": (
        {"wheat": "wheat = pd.get_dummies(clean(raw).drop(columns='sample'))"},
        0,
        "Which is the baseline?",
    ),
    "a line of another slope": (
        changed("plot_predictions", "plot(np.sort(y), np.sort(y),", "axline((0, 0), slope=2,"),
        0,
        "the line on which y_hat equals y",
    ),
    "axes swapped": (
        {"plot_predictions": "def plot_predictions(y, y_hat):\n    plt.plot(y_hat, y, 'o')"},
        0,
        "The axes are swapped",
    ),
    "no labels": (changed("plot_predictions", "xlabel=", "title="), 1, "The labels are ''"),
}
