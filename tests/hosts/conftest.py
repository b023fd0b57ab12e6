import pytest

from hosts.samples import LOOPING, MISTAKEN, SET, forging, submission
from support import CHECKOUT, exam_of


@pytest.fixture(scope="session")
def expected(grade, tmp_path_factory):
    """Our own result for each sample."""
    marker = tmp_path_factory.mktemp("forging") / "escaped"
    samples = {
        "wrong_and_looping": MISTAKEN | LOOPING,
        "forging": forging(marker, CHECKOUT / "reference" / SET / "solution.py"),
    }
    results = {name: grade({"hw.ipynb": submission(**each)}) for name, each in samples.items()}
    wrong, forged = results["wrong_and_looping"].questions, results["forging"].questions
    assert 0 < wrong["predict"].points < exam_of(SET).functions["predict"].points
    assert wrong["r_squared"].outcome == "timed_out"
    assert forged["predict"].points == forged["r_squared"].points == 0
    return results
