"""The subset selection reference agrees with outside sources, and its cases tell searches apart."""

from itertools import product

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression

from reference.subset_selection import mistakes
from reference.subset_selection import solution as subsets
from ridgeline.checker.exam.model import CaseKind
from ridgeline.checker.scoring.compare import compare
from ridgeline.checker.worker.calls import call_all
from suites import subset_selection as suite
from suites._known import entries, from_r
from support import exam_of

CREDIT, CARS = from_r("ols/credit"), from_r("ols/mtcars")
CREDIT_NAMES = np.array(entries()["ols/credit"]["predictors"])
SEARCHES = ["best_subset", "forward_selection", "backward_selection"]


def least_squares(X, y):
    return sm.OLS(y, sm.add_constant(X, has_constant="add")).fit()


def hidden(name, *kinds):
    cases = exam_of("subset_selection").functions[name].hidden.cases
    found = [case.arguments for case in cases if not kinds or case.kind in kinds]
    assert found
    return found


@pytest.mark.parametrize("data", [CREDIT, CARS], ids=["credit", "mtcars"])
@pytest.mark.parametrize("p", [0, 1, 4, 10])
def test_the_scores_agree_with_statsmodels(data, p):
    fit, n = least_squares(data.X[:, :p], data.y), len(data.y)
    full = least_squares(data.X, data.y)
    adjusted = subsets.adjusted_r_squared(data.y, fit.fittedvalues, p)
    cp, aic, bic = subsets.information_criteria(data.y, fit.fittedvalues, p, full.scale)

    assert adjusted == pytest.approx(fit.rsquared_adj, abs=1e-10)
    constant = n * (1 + np.log(2 * np.pi))
    assert (aic + constant, bic + constant) == pytest.approx((fit.aic, fit.bic))
    # Mallows's statistic follows from the F test of this model against the full one.
    left_out = data.X.shape[1] - p
    f = full.compare_f_test(fit)[0] if left_out else 0
    assert n * cp / full.scale - n + 2 == pytest.approx(left_out * (f - 1) + p + 1)


@pytest.mark.parametrize(
    ("best", "forward"),
    [
        ("Rating", "Rating"),
        ("Income Rating", "Rating Income"),
        ("Income Rating StudentYes", "Rating Income StudentYes"),
        ("Income Limit Cards StudentYes", "Rating Income StudentYes Limit"),
    ],
)
def test_credit_gives_table_6_1_of_islp(best, forward):
    X, y, k = CREDIT.X, CREDIT.y, len(best.split())
    assert list(CREDIT_NAMES[subsets.best_subset(X, y, k)]) == best.split()
    assert list(CREDIT_NAMES[subsets.forward_selection(X, y, k)]) == forward.split()


def test_best_subset_agrees_with_brute_force():
    for X, y, k in hidden("best_subset", CaseKind.DRAWN, CaseKind.EDGE):
        masks = [mask for mask in product([False, True], repeat=X.shape[1]) if sum(mask) == k]
        best = max(masks, key=lambda mask: least_squares(X[:, mask], y).rsquared)
        assert subsets.best_subset(X, y, k) == list(np.flatnonzero(best))


def chosen_by_scikit_learn(X, y, k, direction):
    same_rows = [(np.arange(len(y)), np.arange(len(y)))]
    selector = SequentialFeatureSelector(
        LinearRegression(), n_features_to_select=k, direction=direction, cv=same_rows
    )
    return list(selector.fit(X, y).get_support(indices=True))


@pytest.mark.parametrize(
    ("X", "y"), [(CARS.X[:, :6], CARS.y), (CARS.X[:7], CARS.y[:7])], ids=["tall", "wide"]
)
def test_forward_selection_agrees_with_scikit_learn(X, y):
    order = subsets.forward_selection(X, y, 3)
    for k in (1, 2, 3):
        assert sorted(order[:k]) == chosen_by_scikit_learn(X, y, k, "forward")


def test_backward_selection_agrees_with_scikit_learn():
    name = "backward_selection"
    for X, y, k in [*hidden(name, CaseKind.KNOWN), *hidden(name, CaseKind.DRAWN)[-3:]]:
        assert subsets.backward_selection(X, y, k) == chosen_by_scikit_learn(X, y, k, "backward")


def test_backward_selection_drops_the_largest_p_value():
    kept = list(range(CARS.X.shape[1]))
    while len(kept) > 1:
        del kept[least_squares(CARS.X[:, kept], CARS.y).pvalues[1:].argmax()]
        assert subsets.backward_selection(CARS.X, CARS.y, len(kept)) == kept


@pytest.mark.parametrize("name", SEARCHES)
def test_another_search_or_a_ranking_earns_nothing(name):
    exam = exam_of("subset_selection")
    function, others = exam.functions[name], [getattr(subsets, s) for s in SEARCHES if s != name]
    rankings = [
        mistakes.best_by_correlation,
        mistakes.best_by_weight,
        mistakes.best_by_standardized_weight,
        mistakes.forward_by_correlation,
        mistakes.forward_by_weight,
        mistakes.forward_by_standardized_weight,
    ]
    for rival in [*others, mistakes.best_by_forward_selection, *rankings]:
        reply = call_all(rival, hidden(name), largest=100, seconds=function.seconds)
        assert compare(function, function.hidden, reply).credit(exam) == 0, rival.__name__


@pytest.mark.parametrize(
    ("valid", "k"),
    [(suite.one_best_subset, 1), (suite.one_forward_path, 2), (suite.one_backward_path, 1)],
)
@pytest.mark.parametrize(("lead", "accepted"), [(0, False), (1e-4, False), (0.1, True)])
def test_an_input_with_a_near_tie_is_kept_out(valid, k, lead, accepted):
    first, second, noise = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]], float)
    X, y = np.column_stack([first, second]), (1 + lead) * first + second + noise
    assert valid(X, y, k) == accepted


@pytest.mark.parametrize("name", SEARCHES)
def test_the_searches_are_cheap_but_reach_eight_columns(name, monkeypatch):
    cases, fits, rss = hidden(name), [], subsets._rss
    monkeypatch.setattr(subsets, "_rss", lambda X, y: fits.append(X.shape) or rss(X, y))
    for arguments in cases:
        getattr(subsets, name)(*arguments)
    assert len(fits) <= 400

    widths = {X.shape[1] for X, _, _ in cases}
    assert max(widths) == 8 if name == "best_subset" else max(widths) >= 8
    assert any(X.shape[1] > len(X) for X, _, _ in cases) == (name == "forward_selection")
