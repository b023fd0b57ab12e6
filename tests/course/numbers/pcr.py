import numpy as np

from course.numbers.keys import check_wrong
from course.prose import GIVEN
from reference.pcr import saved_results
from reference.pcr.answers import QUESTIONS
from reference.pcr.solution import explained_variance, pca, pcr


def claims(lesson):
    ran = lesson.run()
    yield from _components(ran)
    yield from _cars(lesson, ran)
    yield from _failures(ran)


def _components(ran):
    cars, patients = ran.cars, ran.patients
    yield "these 32 cars", len(cars)
    yield "there are ten predictors", cars.shape[1]
    across, up = pca(cars[["wt", "disp"]].to_numpy(), 1)[0][:, 0]
    yield "largest at 45°", np.degrees(np.arctan(up / across))
    yield "$r = 0.888$", cars["wt"].corr(cars["disp"])
    yield "variance of 15,361 and `wt` of 0.96", cars["disp"].var(), cars["wt"].var()
    assert list(ran.first_direction.idxmax()[:2]) == ["disp", "hp"]
    yield "the 20 patients of the blood pressure data. Their six predictors", patients.shape
    shares = [explained_variance(X)[1] for X in (ran.X_cars, ran.X_patients)]
    yield "hold 84% of the variance of the cars, and 73%", shares

    scores = dict(zip(cars.index, ran.car_scores))
    by_size = sorted(scores, key=lambda car: scores[car][0])
    assert "Lincoln Continental" in (by_size[0], by_size[-1])
    assert "Honda Civic" in (by_size[0], by_size[-1])
    assert max(scores, key=lambda car: abs(scores[car][1])) == "Maserati Bora"
    r = patients.corr()
    yield "their correlation is 0.88", r.loc["Weight", "BSA"]
    yield "with `Weight` is 0.03", r.loc["Weight", "Stress"]
    yield "just 0.31", r.loc["Dur", "Stress"]
    held = ran.patient_directions**2 @ ran.patient_variances
    assert patients.columns[held.argmin()] == "Dur"
    yield "only 46% of its variance", held.min()


def _cars(lesson, ran):
    yield "24 cars to learn from, and eight", len(ran.X_train), len(ran.X_test)
    yield "$K = 10$ groups", lesson.setting(r"len\(response\)\) % (\d+)")

    assert ran.train_weights[10]["disp"] > 0 > ran.train_weights[10]["wt"]

    def test_error(k):
        model = pcr(ran.X_train, ran.mpg_train, k)
        return np.mean((ran.mpg_test - ran.predictions(model, ran.X_test)) ** 2)

    chosen = min(ran.train_errors, key=ran.train_errors.get)
    yield "test error is 8.3, against 21.0", test_error(chosen), test_error(10)
    errors = {k: ran.cv_error(pcr, ran.X_cars, ran.mpg, k) for k in range(1, 11)}
    best = min(errors, key=errors.get)
    yield "on all 32 tells", len(ran.cars)
    yield "three components give 7.1, and all ten give 12.7", best, errors[best], 10, errors[10]

    yield r"$37 - 4\,\mathtt{wt} - 0.03\,\mathtt{hp}$", simulated_formula(ran.cars)
    yield r"$\sigma = 2.5$", saved_results.SIMULATED_NOISE_SD
    assert lesson.setting(r"([\d.]+)\*\*2\)") == saved_results.SIMULATED_NOISE_SD
    yield "cars 200 times", saved_results.SIMULATED_SAMPLES
    parts = lesson.table("cars_bias_variance.csv", index_col="k")
    assert parts["variance"].is_monotonic_increasing and 1 < parts.sum(axis=1).idxmin() < 10
    ridge = ran.kept["ridge, λ = 15"]
    yield r"$\lambda = 15$, ridge keeps 92% of the first slope and 5%", GIVEN, ridge.iloc[[0, -1]]


def simulated_formula(cars):
    """The numbers of the simulated truth, as a formula prints them: its minus signs stand apart."""
    design = np.column_stack([np.ones(len(cars)), -cars["wt"], -cars["hp"]])
    return np.linalg.lstsq(design, saved_results.simulated_truth(cars))[0]


def _failures(ran):
    yield "weighing 100 sheep", len(ran.feed)
    yield "holds 99% of the variance", explained_variance(ran.X_sheep)[0]
    assert ran.sheep_errors["PCR, k = 1"] >= ran.feed.var()

    yield "describes 400 simulated", len(ran.customers)
    yield "makes eleven predictors", ran.customers.shape[1]
    errors, weights = ran.credit_errors, ran.credit_weights
    drop = next(k for k in errors if errors[k] < errors[1] / 2)
    best = min(errors, key=errors.get)
    yield "through nine components, then drops sharply at ten", drop - 1, drop
    yield "to 10,126. It is lowest at eleven, 10,069", errors[drop], best, errors[best]
    yield "correlation of 0.997", ran.customers["Limit"].corr(ran.customers["Rating"])
    directions, variances = pca(ran.X_credit, 11)
    yield "is only 0.002", variances[-1]
    twins = ["Limit", "Rating"]
    yield "from 309 and 308 to 441 and 176", weights[10][twins], weights[11][twins]

    keys = {each.name: each for each in QUESTIONS}
    enough = np.argmax(explained_variance(ran.X_credit) >= 0.9) + 1
    assert keys["answer_components_for_90_percent"].answer == enough
    leader = ran.customers.columns[np.abs(directions[:, 9]).argmax()]
    assert keys["answer_leader_of_tenth_direction"].answer == leader.lower()
    leaders = ran.customers.columns[np.abs(directions).argmax(axis=0)]
    check_wrong(
        QUESTIONS,
        answer_components_for_90_percent=[enough - 1],
        answer_leader_of_tenth_direction=[leaders[at].lower().partition("_")[0] for at in (5, 2)],
    )
    assert f"only {variances[9] / 11:.1%}" in keys["why_error_drops_late"].prompt
    assert weights[10]["Income"] < 0 < weights[9]["Income"]
