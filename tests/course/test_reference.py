"""The reference solutions agree with R, NIST, scikit-learn and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge, lars_path
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.weightstats import DescrStatsW
from statsmodels.tools import eval_measures
from statsmodels.tools.numdiff import approx_fprime

from reference.lasso import solution as lasso
from reference.least_squares import solution as ols
from reference.model_selection import solution as selection
from reference.multicollinearity import solution as collinearity
from reference.pcr import solution as pcr
from reference.pls import solution as pls
from reference.ridge import solution as ridge
from suites._known import entries, from_r

COMPONENT_FITS = {"pcr": pcr.pcr, "pls": pls.pls}
KINDS = {"ols", "gram", "collinearity", "singular", "penalized", "pcr", "pls", "cv"}


def assert_close(actual, expected, within=1e-8):
    """To within a share of the largest entry."""
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=within * np.abs(expected).max())


def assert_fit(fit, w, b, within=1e-8):
    assert_close(fit[0], w, within)
    assert_close(fit[1], b, within)


def known_values(*kinds, starting=""):
    keys = [k for k, e in entries().items() if e["kind"] in kinds and k.startswith(starting)]
    assert keys
    return pytest.mark.parametrize("entry", [from_r(key) for key in keys], ids=keys)


def standardized(X):
    return ols.standardize(X)[0]


def held_out_errors(fit, X, y, k, folds):
    """Each fold's mean squared error."""
    errors = []
    for out in selection.kfold_indices(len(y), folds):
        w, b = fit(np.delete(X, out, axis=0), np.delete(y, out), k)
        errors.append(np.mean((y[out] - ols.predict(X[out], w, b)) ** 2))
    return errors


# R and NIST


def test_every_kind_of_known_value_has_a_test():
    assert {entry["kind"] for entry in entries().values()} == KINDS


@known_values("ols")
def test_known_least_squares(entry):
    X, y, values = entry.X, entry.y, entry.values
    w, b = ols.normal_equations(X, y)
    se_w, se_b = ols.standard_errors(X, y)
    y_hat = ols.predict(X, w, b)
    # Entry by entry. Longley and the near copies of disp cost the normal equations some digits.
    np.testing.assert_allclose([b, *w], values["coef"], rtol=1e-6)
    np.testing.assert_allclose([se_b, *se_w], values["se"], rtol=1e-6)
    assert_close(ols.r_squared(y, y_hat), values["r2"])
    assert_close(np.sum((y - y_hat) ** 2), values["rss"])


@known_values("gram")
def test_known_gram_matrices(entry):
    assert_close(collinearity.correlation_matrix(entry.X), entry.values["cor"])
    variances = collinearity.coefficient_variances(entry.X, 3.0)
    np.testing.assert_allclose(variances, 3 * np.diag(entry.values["inverse_gram"]), rtol=1e-6)


@known_values("collinearity")
def test_known_collinearity(entry):
    X, eigenvalues = entry.X, entry.values["cor_eigenvalues"]
    n, p = X.shape
    np.testing.assert_allclose(collinearity.vif(X), entry.values["vif"], rtol=1e-6)
    assert_close(collinearity.condition_number(X), entry.values["cond_standardized"])
    assert_close(pcr.pca(X, p)[1], eigenvalues)
    assert_close(pcr.explained_variance(X), np.cumsum(eigenvalues) / p)
    factors = ridge.shrinkage_factors(standardized(X), 2.0 * (n - 1))
    assert_close(factors, eigenvalues / (eigenvalues + 2))


@known_values("singular")
def test_known_rank(entry):
    variances = pcr.pca(entry.X, entry.X.shape[1])[1]
    assert np.sum(variances > 1e-12) == entry.values["rank"]


def assert_known_penalized_fit(fit, entry, within=1e-8):
    values = entry.values
    assert_fit(fit, values["coef_standardized"], values["intercept_standardized"], within)
    assert np.array_equal(fit[0] == 0, values["coef_standardized"] == 0)
    assert_close(fit[0] / ols.standardize(entry.X)[2], values["coef_original"], within)


@known_values("penalized")
def test_known_elastic_net(entry):
    Z, lam1, lam2 = standardized(entry.X), entry.params["lam1"], entry.params["lam2"]
    assert_known_penalized_fit(lasso.elastic_net(Z, entry.y, lam1, lam2), entry)
    assert_close(lasso.lambda_max(Z, entry.y), entry.values["lam1_max"])


@known_values("penalized", starting="lasso")
def test_known_lasso(entry):
    Z, y, lam = standardized(entry.X), entry.y, entry.params["lam1"]
    assert_known_penalized_fit(lasso.lasso_coordinate_descent(Z, y, lam), entry)
    w = entry.values["coef_standardized"]
    assert_close([lasso.coordinate_update(Z, y, w, j, lam) for j in range(len(w))], w)


@known_values("penalized", starting="ridge")
def test_known_ridge(entry):
    Z, y, lam = standardized(entry.X), entry.y, entry.params["lam2"]
    assert_known_penalized_fit(ridge.ridge_closed_form(Z, y, lam), entry)
    assert_known_penalized_fit(ridge.ridge_gradient_descent(Z, y, 0.2, lam, 20_000), entry)
    w, b = entry.values["coef_standardized"], entry.values["intercept_standardized"]
    assert_close(ridge.ridge_cost(Z, y, w, b, lam), entry.values["objective"] / (2 * len(y)))
    assert_fit(ridge.ridge_gradient_step(Z, y, w, b, 0.2, lam), w, b)


def assert_known_component_fit(fit, entry):
    assert_fit(fit, entry.values["coef_original"], entry.values["intercept_original"])
    assert_close(ols.r_squared(entry.y, ols.predict(entry.X, *fit)), entry.values["r2"])


@known_values("pcr")
def test_known_pcr(entry):
    X, k = entry.X, entry.params["M"]
    assert_known_component_fit(pcr.pcr(X, entry.y, k), entry)
    assert_close(pcr.pca(X, k)[1] / X.shape[1], entry.values["x_variance_ratio"])


@known_values("pls")
def test_known_pls(entry):
    X, y, k = entry.X, entry.y, entry.params["M"]
    assert_known_component_fit(pls.pls(X, y, k), entry)
    left = Z = standardized(X)
    for _ in range(k):
        left = pls.deflate(left, left @ pls.pls_direction(left, y - y.mean()))
    assert_close(1 - np.sum(left**2) / np.sum(Z**2), entry.values["x_variance_cumulative"])


@known_values("cv")
def test_known_cross_validation(entry):
    X, y, folds, mse = entry.X, entry.y, entry.params["folds"], entry.values["mse"]
    fit = COMPONENT_FITS[entry.params["method"]]
    # Leaving one out takes 400 fits for each number of components, so it tries only some.
    for k in range(1, 12) if folds == 10 else (1, 5, 10):
        assert_close(np.mean(held_out_errors(fit, X, y, k, folds)), mse[k - 1])
    # All eleven components give least squares, and so does a penalty of 0.
    assert_close(selection.ridge_cv(X, y, np.zeros(1), folds), mse[-1:])


# scikit-learn and statsmodels


def random_data(n, p):
    """Correlated columns, each with its own mean and scale."""
    rng = np.random.default_rng([n, p])
    Z = rng.normal(size=(n, p)) + 0.7 * rng.normal(size=(n, 1))
    X = (Z + rng.uniform(-3, 3, p)) * rng.uniform(0.5, 4, p)
    return X, Z @ rng.normal(size=p) + 4 + rng.normal(size=n)


def on_data(*shapes):
    ids = [f"{n}x{p}" for n, p in shapes]
    return pytest.mark.parametrize(("X", "y"), [random_data(*shape) for shape in shapes], ids=ids)


several_columns = on_data((9, 2), (23, 5), (61, 8))
tall = on_data((7, 1), (23, 5), (61, 8))
tall_and_wide = on_data((7, 1), (23, 5), (61, 8), (11, 16))


def sample_scaled(X):
    """StandardScaler divides by n."""
    return StandardScaler().fit_transform(X) * np.sqrt(1 - 1 / len(X))


def some_components(X):
    most = min(len(X) - 2, X.shape[1], 6)
    return sorted({1, (most + 1) // 2, most})


@tall_and_wide
def test_standardize(X, y):
    Z, mean, sd = ols.standardize(X)
    described = DescrStatsW(X, ddof=1)
    assert_close(Z, sample_scaled(X))
    assert_close(mean, described.mean)
    assert_close(sd, described.std)


@tall
def test_least_squares(X, y):
    model = sm.OLS(y, sm.add_constant(X)).fit()
    w, b = ols.normal_equations(X, y)
    assert_fit((w, b), model.params[1:], model.params[0])
    assert_fit(ols.standard_errors(X, y), model.bse[1:], model.bse[0])
    assert_close(ols.predict(X + 1, w, b), LinearRegression().fit(X, y).predict(X + 1))


@tall
def test_r_squared_of_bad_predictions(X, y):
    assert ols.r_squared(y, -y) < 0
    assert_close(ols.r_squared(y, -y), r2_score(y, -y))


@several_columns
def test_multicollinearity(X, y):
    design = sm.add_constant(X)
    factors = [variance_inflation_factor(design, j) for j in range(1, design.shape[1])]
    assert_close(collinearity.vif(X), factors)
    assert_close(collinearity.correlation_matrix(X), DescrStatsW(X).corrcoef)
    model = sm.OLS(y, sample_scaled(X)).fit()
    assert_close(collinearity.condition_number(X), model.condition_number)
    assert_close(collinearity.coefficient_variances(X, model.scale), model.bse**2)


@tall_and_wide
@pytest.mark.parametrize("lam", [0.1, 30.0])
def test_ridge_closed_form(X, y, lam):
    model = Ridge(alpha=lam).fit(X, y)
    assert_fit(ridge.ridge_closed_form(X, y, lam), model.coef_, model.intercept_)


@tall
def test_shrinkage_factors_are_what_ridge_does_to_each_component(X, y):
    scores = PCA().fit_transform(X)
    shrunk, free = Ridge(alpha=20).fit(scores, y), LinearRegression().fit(scores, y)
    assert_close(ridge.shrinkage_factors(X, 20.0), shrunk.coef_ / free.coef_)


@tall_and_wide
def test_ridge_steps_go_down_the_numerical_gradient(X, y):
    def cost(point):
        w, b = point[:-1], point[-1]
        return mean_squared_error(y, X @ w + b) / 2 + 3 * np.sum(w**2) / (2 * len(y))

    points = [np.zeros(X.shape[1] + 1)]
    for _ in range(3):
        gradient = approx_fprime(points[-1], cost, epsilon=0.1, centered=True)  # exact: a quadratic
        points.append(points[-1] - 0.002 * gradient)
    (w, b), after = (points[2][:-1], points[2][-1]), (points[3][:-1], points[3][-1])
    assert_close(ridge.ridge_cost(X, y, w, b, 3.0), cost(points[2]))
    assert_fit(ridge.ridge_gradient_step(X, y, w, b, 0.002, 3.0), *after)
    assert_fit(ridge.ridge_gradient_descent(X, y, 0.002, 3.0, 3), *after)


def one_weight_lasso(column, y, lam):
    model = Lasso(alpha=lam / (2 * len(y)), fit_intercept=False, tol=1e-14)
    return model.fit(column[:, None], y).coef_[0]


@pytest.mark.parametrize("z", [-4.0, -1.5, -0.2, 0.0, 1.0, 1.5, 2.25])
def test_soft_threshold_is_the_lasso_on_a_unit_column(z):
    column = np.array([1.0, 0.0])
    assert_close(lasso.soft_threshold(z, 1.5), one_weight_lasso(column, z * column, 3.0))


@tall_and_wide
@pytest.mark.parametrize("lam", [2.0, 400.0])
def test_coordinate_update(X, y, lam):
    w = np.linspace(-0.5, 0.5, X.shape[1])
    for j in range(len(w)):
        left = y - np.delete(X, j, axis=1) @ np.delete(w, j)
        assert_close(lasso.coordinate_update(X, y, w, j, lam), one_weight_lasso(X[:, j], left, lam))


@tall_and_wide
def test_lambda_max_is_where_the_lasso_path_starts(X, y):
    alphas = lars_path(X - X.mean(axis=0), y - y.mean(), max_iter=1)[0]
    assert_close(lasso.lambda_max(X, y), 2 * len(y) * alphas[0])


@tall_and_wide
@pytest.mark.parametrize("share", [0.05, 0.4, 1.1])
@pytest.mark.parametrize("lam2", [0.0, 7.0])
def test_lasso_and_elastic_net(X, y, share, lam2):
    lam1 = share * lasso.lambda_max(X, y)
    alpha, l1_ratio = (lam1 / 2 + lam2) / len(y), lam1 / (lam1 + 2 * lam2)
    model = ElasticNet(alpha=alpha, l1_ratio=l1_ratio, tol=1e-13, max_iter=100_000).fit(X, y)
    fits = [lasso.elastic_net(X, y, lam1, lam2)]
    if lam2 == 0:
        fits.append(lasso.lasso_coordinate_descent(X, y, lam1))
    for fit in fits:
        assert_fit(fit, model.coef_, model.intercept_, within=1e-6)
        assert np.array_equal(fit[0] == 0, model.coef_ == 0)


@tall_and_wide
def test_pca(X, y):
    for k in some_components(X):
        model = PCA(k, svd_solver="full").fit(sample_scaled(X))
        directions, variances = pcr.pca(X, k)
        signs = np.sign(np.sum(directions * model.components_.T, axis=0))
        assert_close(directions * signs, model.components_.T)
        assert_close(variances, model.explained_variance_)


@tall
def test_explained_variance(X, y):
    shares = PCA().fit(sample_scaled(X)).explained_variance_ratio_
    assert_close(pcr.explained_variance(X), np.cumsum(shares))


@tall_and_wide
def test_pcr_and_pls_predict_new_rows(X, y):
    # As many rows as coefficients and more, so that equal predictions mean equal fits.
    new = np.random.default_rng(0).normal(size=(30, X.shape[1]))
    for k in some_components(X):
        model = make_pipeline(StandardScaler(), PCA(k, svd_solver="full"), LinearRegression())
        assert_close(ols.predict(new, *pcr.pcr(X, y, k)), model.fit(X, y).predict(new))
        assert_close(ols.predict(new, *pls.pls(X, y, k)), PLSRegression(k).fit(X, y).predict(new))


@tall_and_wide
def test_pls_direction(X, y):
    model = PLSRegression(1, scale=False).fit(X, y)
    expected = model.x_weights_[:, 0] * np.sign(model.x_scores_[:, 0] @ y)
    assert_close(pls.pls_direction(X - X.mean(axis=0), y - y.mean()), expected)


@tall_and_wide
def test_deflate(X, y):
    residuals = [sm.OLS(column, y).fit().resid for column in X.T]
    assert_close(pls.deflate(X, y), np.transpose(residuals))


@pytest.mark.parametrize("degree", [1, 2, 9])
def test_polynomial_features(degree):
    x = np.linspace(-1.5, 1, 6)
    expected = PolynomialFeatures(degree, include_bias=False).fit_transform(x[:, None])
    assert_close(selection.polynomial_features(x, degree), expected)


@tall_and_wide
def test_bias_variance(X, y):
    predictions, truth = X[1:], X[0]
    bias2, variance = selection.bias_variance(predictions, truth)
    assert_close(bias2, np.mean(eval_measures.bias(predictions, truth) ** 2))
    assert_close(variance, np.mean(eval_measures.vare(predictions, truth)))


def test_kfold_indices():
    for n in range(2, 24):
        for k in range(2, n + 1):
            expected = [test.tolist() for _, test in KFold(k).split(np.zeros(n))]
            assert [fold.tolist() for fold in selection.kfold_indices(n, k)] == expected


class SampleScaler(StandardScaler):
    """Divides by n - 1."""

    def fit(self, X, y=None):
        super().fit(X)
        self.scale_ *= np.sqrt(len(X) / (len(X) - 1))
        return self


@tall_and_wide
@pytest.mark.parametrize("k", [2, 5])
def test_ridge_cv(X, y, k):
    lams = np.array([5.0, 0.1, 40.0])
    models = [make_pipeline(SampleScaler(), Ridge(alpha=lam)) for lam in lams]
    errors = [mean_squared_error(y, cross_val_predict(each, X, y, cv=k)) for each in models]
    assert_close(selection.ridge_cv(X, y, lams, k), errors)


@pytest.mark.parametrize(("height", "chosen"), [(0.99, 1), (1.01, 2)])
def test_one_standard_error_rule_cuts_at_statsmodels_standard_error(height, chosen):
    best = np.array([3.0, 5.0, 4.5, 9.0, 2.0])
    heights = np.array([3, height, 0.5, 0, 0.2])[:, None]
    fold_errors = best.mean() + heights * DescrStatsW(best).std_mean + np.zeros(len(best))
    fold_errors[3] = best
    assert selection.one_standard_error_rule(fold_errors) == chosen


def test_one_standard_error_rule_keeps_ten_components_of_credit():
    credit = from_r("cv/pcr/credit/10fold")
    errors = [held_out_errors(pcr.pcr, credit.X, credit.y, k, 10) for k in range(1, 12)]
    assert credit.values["best_M"] == 11
    assert selection.one_standard_error_rule(np.array(errors)) + 1 == 10
