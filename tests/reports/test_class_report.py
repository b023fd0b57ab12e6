import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from ridgeline.checker.exam.results import Outcome, Place, QuestionResult, Result, Status
from ridgeline.reports.class_report import class_report
from ridgeline.reports.class_statistics import histogram, questions
from support import copy_course, notebook, ridgeline, solved

SET = "least_squares"
MARKUP = "</pre><img src=x><b id=injected>"


def papers(table):
    def answer(points):
        return QuestionResult(points, 2, Outcome.PASSED if points == 2 else Outcome.WRONG)

    rows = [{f"q{index}": answer(points) for index, points in enumerate(row)} for row in table]
    return [(f"sample_{n}", Result(Status.GRADED, questions=row)) for n, row in enumerate(rows)]


def test_discrimination_is_the_correlation_with_the_other_questions():
    table = np.random.default_rng(0).integers(0, 3, (40, 4))
    table[:, 3] = 2
    found = questions(papers(table.tolist()))
    for question, own in zip(found[:3], table.T):
        assert question.discrimination == pytest.approx(np.corrcoef(own, table.sum(1) - own)[0, 1])
        counts = [len(question.students[each]) for each in ("failed", "partly", "passed")]
        assert counts == np.bincount(own).tolist()
    assert found[3].discrimination is None
    assert questions(papers(table[:9].tolist()))[0].discrimination is None


@given(st.integers(1, 800), st.lists(st.floats(0, 1), max_size=20))
def test_each_score_is_in_the_bin_that_claims_it(quarters, shares):
    maximum = quarters / 4
    scores = [round(share * quarters) / 4 for share in shares]
    *bins, full = histogram(scores, maximum, [*map(str, scores)])
    assert full.count == scores.count(maximum)
    assert [each.count for each in bins] == [sum(b.low <= s < b.high for s in scores) for b in bins]
    assert (bins[0].low, bins[-1].high) == (0, maximum) and len(bins) <= 21


def test_wrong_answers_that_all_differ_are_still_to_be_retaught():
    class_ = papers([[0, 2]] * 5)
    for student, result in class_:
        result.questions["q0"].fingerprint = student
    (row,) = BeautifulSoup(class_report("Sample", class_, {}), "html.parser").select(
        ".mistakes td"
    )[1:2]
    assert "Different mistakes with no name in q0" in " ".join(row.text.split())


def test_a_hint_comes_with_the_line_that_it_speaks_of():
    class_ = papers([[0, 2]])
    answer = class_[0][1].questions["q0"]
    answer.mistake, answer.line = "slip", Place("cell 1, line 2", "w = X.T @ y")
    page = BeautifulSoup(class_report("Sample", class_, {}), "html.parser")
    assert page.select_one(".mistakes td > pre").text == "w = X.T @ y"


def test_a_class_of_one():
    assert "Nobody made a mistake" in class_report("Sample", papers([[2, 2]]), {})


def test_the_report_of_a_graded_class(tmp_path):
    root = copy_course(tmp_path / "course", [SET]).root
    assert "Nothing is graded" in ridgeline("report", SET, cwd=root).stderr
    by_n = "def standardize(X):\n    return (X - X.mean(0)) / X.std(0), X.mean(0), X.std(0)"
    head = f"def r_squared(a, b):\n    note = {MARKUP!r}\n    r = np.mean((a - b) ** 2) / a.var()\n"
    odd, same = f"{head}    return float(np.sin(3 * r))", f"{head}    return np.sin(r + 2 * r)"
    other = f"{head}    return np.cos(3 * r)"
    answers = [{}, {"standardize": by_n}, {"standardize": by_n, "r_squared": other}]
    answers += [{"r_squared": odd}, {"r_squared": same}]
    (root / "in").mkdir()
    for number, each in enumerate(answers):
        (root / "in" / f"sample_{number}.ipynb").write_bytes(notebook(*solved(SET, **each)))
    (root / "in" / "sample_9.ipynb").write_text("{")
    assert ridgeline("grade", SET, "in", "--out", "graded", cwd=root).returncode == 0
    assert ridgeline("report", SET, cwd=root).returncode == 0

    page = BeautifulSoup((root / f"{SET}-report.html").read_bytes(), "html.parser")

    def texts(selector):
        return [" ".join(each.text.split()) for each in page.select(selector)]

    assert not page.select("script, link, [src], [href], #injected")
    assert "Not counted: 1 unreadable." in texts("p")
    nameless, mistake = sorted(texts("#mistakes .mistakes tbody tr"))
    assert nameless.startswith("2 (40%) One mistake with no name in r_squared")
    assert mistake.startswith("2 (40%) sd_divides_by_n in standardize")
    assert sum(int(each.split()[-1]) for each in texts("#scores title")) == 5
    rates = dict(zip(texts("#questions td:first-child"), texts("#questions td:nth-child(3)")))
    assert (rates["standardize"], rates["r_squared"], rates["predict"]) == ("60%", "40%", "100%")
    pair, single = texts("#unnamed .alike")
    assert pair.startswith("2 students") and MARKUP in pair and "sample_3" in pair
    assert single.startswith("1 student:") and "np.cos" in single
