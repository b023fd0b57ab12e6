import numpy as np

from course.numbers.keys import check_wrong
from course.prose import GIVEN
from reference.model_selection.answers import QUESTIONS
from reference.model_selection.saved_results import gasoline_training_rows, sparse_problem
from reference.model_selection.solution import (
    bias_variance,
    kfold_indices,
    one_standard_error_rule,
    polynomial_features,
)
from support import CHECKOUT

KEYS = {each.name: each for each in QUESTIONS}


def claims(lesson):
    ran = lesson.run()
    yield from _polynomials(lesson, ran)
    yield from _many_columns(lesson, ran)
    yield from _ridge(lesson, ran)
    yield from _contest(ran)

    yield "study of 100 patients, with 2,000 measurements", ran.measurements.shape
    explored = len(ran.outcome[ran.halves["patients we explored"]])
    yield "put 50 patients away, and explore the other 50", len(ran.outcome) - explored, explored
    yield "the ten measurements", ran.X_study.shape[1]
    assert ran.study_errors["patients we explored"].min() < 0.5
    assert ran.study_errors["patients we put away"].min() > 0.95


def _polynomials(lesson, ran):
    points, laboratories = ran.samples.shape
    for table, quotation in [(ran.samples, "0.03"), (ran.precise_samples, "0.001")]:
        noise = table.to_numpy().T - np.sin(1 + table.index.to_numpy() ** 2)
        yield rf"$\sigma = {quotation}$", noise.std()
    yield "seven laboratories", laboratories
    yield "same ten values of $x$. They get seven", points, laboratories
    yield "$x = (2, 3)$ and degree 3", [GIVEN] * 3
    yield "$(2, 4, 8)$ and $(3, 9, 27)$", polynomial_features(np.array([2, 3]), 3)
    yield "degree from 1 to 9", min(ran.curves), max(ran.curves)
    exact = ran.parts.index[ran.parts["training error"] < 1e-15][0]
    yield "At degree 9 it overfits: each curve has ten coefficients", exact, exact + 1
    yield "all ten of its points", points
    yield "at degree 9 it is zero", exact
    two_parts = bias_variance(np.array([[1], [3]]), np.zeros(1))
    yield "predict 1 and 3", GIVEN, GIVEN
    yield "error is 5. Confirm", sum(two_parts)
    yield "squared bias is 4 and the variance is 1", two_parts
    yield "simulate 1,000 laboratories", ran.many_samples.shape[1]
    yield "lowest at degree 3", (ran.parts["squared bias"] + ran.parts["variance"]).idxmin()
    assert ran.parts["variance"].is_monotonic_increasing

    precise = [ran.fitted_curves(ran.precise_samples, degree, ran.grid) for degree in range(1, 10)]
    leads = [np.less(*bias_variance(curves, ran.true_curve)) for curves in precise]
    assert KEYS["answer_degree_where_variance_leads"].answer == 1 + leads.index(True)
    at_first = (ran.parts["variance"] > ran.parts["squared bias"]).idxmax()
    check_wrong(QUESTIONS, answer_degree_where_variance_leads=[at_first, leads.index(True)])


def _many_columns(lesson, ran):
    yield "describes 400 simulated", len(ran.customers)
    yield "makes eleven predictors", ran.customers.shape[1]
    table = lesson.table("credit_noise_features.csv")
    first, last = table.iloc[0], table.iloc[-1]
    rows = last["noise columns"] + 3  # it interpolates with these, two real columns and b
    yield "first 30 customers", rows
    yield "27 noise columns there are 30 coefficients for 30", last["noise columns"], rows, rows
    yield "from 0.89 to exactly 1", first["training R2"], last["training R2"]
    yield "is 27 times", last["test error"] / first["test error"]

    X, _, true_w = sparse_problem()
    errors = lesson.table("lasso_among_noise.csv", index_col="lam")
    yield "100 training rows, and the response depends on 20", len(X), np.count_nonzero(true_w)
    yield "to 50, and then to 2,000", [int(name[4:].replace(",", "")) for name in errors][1:]
    yield "from 1.2 to 1.4, and then to 5.0", errors.min()
    yield "mean gives 6.0", errors.iloc[-1, -1]

    octane = np.loadtxt(CHECKOUT / "datasets/gasoline.csv", delimiter=",", skiprows=1, usecols=0)
    training = gasoline_training_rows()
    uses = lesson.table("gasoline_lasso_choices.csv")["wavelength"].value_counts()
    yield "fitted six times", len(training)
    yield "random 40 of the 60", len(training[0]), len(octane)
    yield "deviation of 1.53", octane.std(ddof=1)
    yield "use 22 different", len(uses)
    assert sum(uses == len(training)) == 1
    yield "In 500, every", max(ran.distances)


def _ridge(lesson, ran):
    yield "Five or ten folds are usual", GIVEN, GIVEN
    yield "Seven rows in three folds", GIVEN, GIVEN
    assert [list(fold) for fold in kfold_indices(7, 3)] == [[0, 1, 2], [3, 4], [5, 6]]
    yield "five folds of 23", lesson.setting(r"\(23, (\d+)\)"), lesson.setting(r"\((\d+), 5\)")
    yield "each of ten folds", len(ran.credit_folds)

    many, few = (int(name.split()[0]) for name in ran.ridge_curves)
    gains = [1 - curve.min() / curve[0] for curve in ran.ridge_curves.values()]
    yield "all 400 customers, and on only the first 20", many, few
    yield "only 0.1%. With 20 the U", gains[0], few
    yield "error by 21%", gains[1]
    yield "20 customers", few
    yield "other 380 customers", many - few
    best = ran.penalties[ran.ridge_curves[f"{few} customers"].argmin()]
    refits = ran.refits.iloc[[np.abs(ran.refits.index - best).argmin(), 0]].to_numpy()
    errors = [np.mean((ran.balance - ran.X_credit @ w - b)[few:] ** 2) for b, *w in refits]
    yield "is 15,856, against 17,929", errors
    assert ran.my_lam > best
    training = few - len(kfold_indices(few, 10)[0])
    yield "here 18, where we divide by 17", training, training - 1
    yield "$18/17$", training, training - 1

    yield "six numeric columns", ran.credit.select_dtypes("number").shape[1] - 1
    moves = ran.leaky["error"] / ran.honest - 1
    yield "up to 4.5%", moves.abs().max()
    assert moves.min() < 0 < moves.max()


def _contest(ran):
    paper = np.array([[9, 11], [4, 7], [4, 6]])
    error = paper[-1].std(ddof=1) / 2**0.5
    yield "Three models, simplest first", len(paper)
    yield "$(9, 11)$, $(4, 7)$ and $(4, 6)$", paper
    yield r"mean 5 and standard deviation $\sqrt2$", paper[-1].mean()
    yield "standard error is 1. The threshold is 6", error, paper[-1].mean() + error
    yield "at index 1", one_standard_error_rule(paper)

    yield "Five methods", len(ran.entrants)
    yield "same ten folds", ran.contest.shape[1]
    pcr, chosen = ran.entrants["PCR"].mean(axis=1), ran.choices["PCR"] + 1
    yield "with eleven components, at 10,124", pcr.idxmin(), pcr.min()
    yield "ten give 10,132", chosen, pcr[chosen]
    yield "is 883. The rule takes ten", ran.entrants["PCR"].loc[pcr.idxmin()].sem(), chosen
    assert ran.choices["PLS"] + 1 < chosen / 2
    subsets = ran.entrants["best subset"].to_numpy()
    assert KEYS["answer_subset_size_chosen"].answer == one_standard_error_rule(subsets) + 1
    slips = one_standard_error_rule(subsets), subsets.mean(axis=1).argmin() + 1
    check_wrong(QUESTIONS, answer_subset_size_chosen=slips)

    means = ran.contest.mean(axis=1)
    full, best = ran.rivals.values()
    assert means.idxmin() == ("best subset", best.name)
    yield "is 9,936, for the best subset of six", means.min(), best.name
    yield "gives 10,124", full.mean()
    yield "about 880", np.mean([full.sem(), best.sem()])
    yield "is 187, and its standard error is 90", ran.differences.mean(), ran.differences.sem()
    yield "nine of the ten folds", sum(ran.differences > 0), len(ran.differences)
    yield "best of 49", len(means)
    yield "only 2% of", ran.differences.mean() / full.mean()
    others = means.groupby("method").min().drop("best subset")
    yield "within 12 of", (others - full.mean()).abs().max()
