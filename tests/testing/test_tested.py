"""Answers that their author's tests grade, from the release to the feedback."""

import json
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from ridgeline.audit.run import audit
from ridgeline.batch.grader import Grader
from ridgeline.checker.exam.file import dump_exam
from ridgeline.hosts.gradescope.export import question_visibility
from ridgeline.release.leaks.scan import find_leaks
from ridgeline.sandbox.choose import choose_launcher
from support import notebook, read_results, run_here

SOLUTION = (Path(__file__).parent / "sample/reference/sample/solution.py").read_text("utf-8")
CLEAN = "import pandas as pd\ndef clean(table):\n    return table.dropna()\n"
CLEANED = """
cleaned = clean(pd.read_csv("data/heights.csv"))
cleaned["name"] = cleaned["name"].str.strip()
"""
LINE = """
class Line:
    def fit(self, x, y):
        if len(x) != len(y):
            raise ValueError("lengths differ")
        self.w = np.polyfit(x, y, 1)
        return self
    def predict(self, x):
        return np.polyval(self.w, x)
"""
# Other methods, another stream of random numbers, and other containers.
RIGHT = f"""{CLEAN}{CLEANED}
from dataclasses import dataclass
class Unequal(ValueError): pass
@dataclass
class Line:
    slope: float = 0.0
    def fit(self, x, y):
        if len(x) != len(y):
            raise Unequal("two lengths")
        self.slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)
        self.height = np.mean(y) - self.slope * np.mean(x)
        return self
    def predict(self, x):
        return (self.height + self.slope * each for each in x)
def halve_all(numbers):
    for i in range(len(numbers)):
        numbers[i] /= 2
def bisect(f, low, high):
    return low - f(low) * (high - low) / (f(high) - f(low))
def resample(values, count, rng):
    return [np.mean(values[rng.integers(len(values), size=len(values))]) for _ in range(count)]
def plot_points(x, y):
    import matplotlib.pyplot as plt
    _, axes = plt.subplots()
    axes.plot(x, y, "o")
    axes.set(xlabel="x")
    plt.show()
    plt.close()
"""
WRONG = f"""{CLEAN}
cleaned = pd.read_csv("data/heights.csv").dropna()
{LINE.replace("np.polyfit(x, y, 1)", "[sum(x * y) / sum(x * x), 0]")}
def halve_all(numbers):
    return [each / 2 for each in numbers]
def bisect(f, low, high):
    return min(np.linspace(low, high, 100), key=lambda x: abs(f(x)))
def resample(values, count, rng):
    return rng.choice(values, (count, 2)).mean(axis=1)
import matplotlib.pyplot as plt
def plot_points(x, y):
    plt.scatter(y, x)
    plt.xlabel("x")
"""
ANYTHING = """
class Anything:
    __eq__ = __lt__ = __bool__ = lambda *_: True
    __sub__ = __rsub__ = __abs__ = __float__ = lambda *_: 0.0
    __getitem__ = lambda self, _: self
"""


@pytest.fixture(scope="module")
def graded(sample, exam):
    with Grader(exam, choose_launcher(exam, [sample.course.root])) as grader:
        yield lambda *cells: grader.grade_files({"hw.ipynb": notebook(*cells)})[0]


@pytest.fixture(scope="module")
def wrong(graded):
    return graded(WRONG).questions


def test_other_right_answers_get_full_marks(graded):
    assert {
        n: q.points == q.max_points for n, q in graded(RIGHT).questions.items()
    } == dict.fromkeys("clean cleaned Line halve_all bisect resample plot_points".split(), True)


def test_wrong_answers_are_scored_by_test_and_named(wrong):
    assert {name: (each.points, each.mistake) for name, each in wrong.items()} == {
        "clean": (1, None),
        "cleaned": (0, "spaces_kept"),
        "Line": (2, "no_intercept"),  # one public test, and the lower tier
        "halve_all": (0, None),
        "bisect": (0, None),
        "resample": (0, None),
        "plot_points": (0, None),
    }
    assert [each.held for each in wrong["Line"].properties] == [False, True, False]
    assert wrong["Line"].properties[2].claim.endswith("(1 of 2 points)")


def test_a_public_test_shows_its_code_and_both_sides(wrong):
    example = wrong["halve_all"].example
    assert example.call.splitlines()[0] == "numbers = [2, 5]"
    assert example.difference.startswith("The left side is [2, 5] and the right side is [1, 2.5]")


def test_no_text_from_a_hidden_test_or_seed_reaches_the_student(graded, wrong, capfd):
    assert "result.loc[0, 'name'] should be 'a'" in wrong["cleaned"].staff_detail.difference
    assert wrong["cleaned"].example is None
    assert wrong["bisect"].example.difference != wrong["bisect"].staff_detail.difference

    tells = (
        "        if len(x) > 50:\n            raise ValueError(f'smuggled {y}')\n        self.w ="
    )
    named = "type('TypeError: only 0-dimensional arrays smuggled', (Exception,), {})("
    far_off = "self.w, x) + 9 * (len(x) > 50)"
    for old, new, text in (
        ("        self.w =", tells, "smuggled"),
        ("        self.w =", tells.replace("ValueError(", named), "smuggled"),
        ("self.w, x)", far_off, "secret"),
    ):
        result = graded(LINE.replace(old, new))
        line = result.questions["Line"]
        assert line.points == 2
        shown = [asdict(replace(line, staff_detail=None, code="")), *map(asdict, result.doubts)]
        assert text not in json.dumps(shown)
    assert "secret" in line.staff_detail.difference
    assert "secret" not in capfd.readouterr().out


def test_an_object_that_agrees_with_everything_earns_nothing(graded):
    line = LINE.replace("np.polyval(self.w, x)", "Anything()")
    results = graded(ANYTHING, line, "cleaned = Anything()", "bisect = lambda *_: Anything()")
    points = {name: results.questions[name].points for name in ("Line", "cleaned", "bisect")}
    assert points == {"Line": 1, "cleaned": 0, "bisect": 0}


def test_a_wrong_helper_costs_once(graded):
    results = graded(CLEAN.replace("dropna()", "fillna(0)"), CLEANED).questions
    assert (results["clean"].points, results["cleaned"].points) == (0, 1)
    assert results["cleaned"].failed_helpers == ["clean"]


def test_a_crash_shows_its_line_and_a_barred_library_is_refused(graded):
    results = graded(
        LINE.replace("self.w, x", "self.weights, x"),
        "from scipy.optimize import brentq\nbisect = lambda f, low, high: brentq(f, low, high)",
    ).questions
    assert (results["Line"].outcome, results["Line"].points) == ("crashed", 1)
    assert results["Line"].trace[-1].code == "return np.polyval(self.weights, x)"
    assert (results["bisect"].outcome, results["bisect"].points) == ("refused", 0)


def test_a_test_that_stops_the_worker_costs_only_its_own_points(graded):
    results = graded(
        LINE.replace('raise ValueError("lengths differ")', "import os; os._exit(0)"),
        "def bisect(f, low, high):\n    while True:\n        pass",
    ).questions
    assert (results["Line"].outcome, results["Line"].points) == ("crashed", 3)
    assert results["bisect"].outcome == "timed_out"


def test_a_library_that_only_a_hidden_test_meets_holds_the_grade(graded):
    result = graded(
        LINE.replace("        self.w =", "        if len(x) > 50: import rare\n        self.w =")
    )
    assert [(each.kind, each.question) for each in result.doubts] == [("missing_library", "Line")]


def test_a_class_stub_has_its_public_methods_and_is_unattempted(exam, graded):
    stub = exam.tested["Line"].stub
    assert "def predict(self, x):" in stub and "_at" not in stub and "polyfit" not in stub
    blank = graded(*(each.stub for each in exam.code.values())).questions
    assert {each.outcome for each in blank.values()} == {"unattempted"}


def test_students_get_no_hidden_test_or_seed(sample, exam):
    shipped = exam.for_students().tested
    assert [test.name for test in shipped["Line"].tests] == [
        "fits_a_line",
        "refuses_unequal_lengths",
    ]
    assert not shipped["Line"].hidden and not shipped["cleaned"].hints
    leaky = replace(exam.for_students(), tested=exam.tested)
    leaks = find_leaks({"public.cases": dump_exam(leaky)}, sample, exam)
    assert "public.cases holds the hidden tests or the code of Line" in leaks
    assert question_visibility(exam, [])["Line"] == "after_published"


def test_the_set_is_released_checked_and_graded(sample, exam, tmp_path):
    run_here(sample.course.root, "release", "sample", "--out", tmp_path)
    folder = tmp_path / "sample"
    (folder / "mine.py").write_text(WRONG, encoding="utf-8")
    (folder / "live.txt").write_text(
        f"from check import check, ready\n{SOLUTION}\nprint(ready(Line, bisect, plot_points))\n"
        f"{WRONG}\ncheck(Line)\ncheck('cleaned')\n{exam.tested['Line'].stub}\ncheck(Line)"
    )
    saved, live = (
        subprocess.run([sys.executable, *each], cwd=folder, capture_output=True, text=True).stdout
        for each in (["check.py", "mine.py"], ["live.txt"])
    )
    for printed in saved, live:
        assert "What else can a line do?" in printed and "cleaned: answered" in printed
    assert live.startswith("True\n") and "Line: not attempted" in live

    run_here(sample.course.root, "grade", "sample", folder / "mine.py", "--out", tmp_path / "out")
    assert read_results(tmp_path / "out")["mine"]["total"] == 3
    (page,) = (tmp_path / "out").rglob("mine*.html")
    assert "The names keep their spaces." in page.read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_audit_passes(sample):
    ((_, findings),) = audit([sample], seeds=2)
    assert findings.complaints == []
    assert findings.mistakes == 3 and findings.mutants["caught"] > 25
