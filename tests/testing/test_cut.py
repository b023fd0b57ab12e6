import json

import msgspec
import pytest

from ridgeline.batch.grader import Grader
from ridgeline.checker.exam.file import load_exam
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze import load
from ridgeline.freeze.stamp import read_stamp
from ridgeline.release.bundle import bundle_files
from ridgeline.release.notebook import build_notebook
from ridgeline.sandbox.choose import choose_launcher
from ridgeline.student.bundle import CASES
from support import outcomes


def with_settings(sample, **settings):
    changed = ProblemSet(sample.course, sample.name)
    vars(changed)["settings"] = msgspec.structs.replace(sample.settings, **settings)
    return changed, load.load_exam(changed)


@pytest.mark.parametrize("skip", ["clean", "cleaned"])
def test_a_tested_answer_or_its_helper_can_be_skipped(sample, skip):
    others = ("plot_points", "resample", "bisect")
    changed, exam = with_settings(sample, skip=(skip, *others), points={"Line": 8})
    saved = json.dumps(build_notebook(changed, exam, solved=True))
    assert ("cleaned.index" in saved) == (skip == "clean")
    with Grader(exam, choose_launcher(exam, [sample.course.root])) as grader:
        result, _ = grader.grade_files({"sample.ipynb": saved.encode()})
    assert not outcomes(result) and skip not in result.questions
    assert result.questions["Line"].points == 8


def test_an_exam_ships_no_test_and_its_settings_bear_on_no_case(sample):
    public = load_exam(bundle_files(*with_settings(sample, exam=True))[CASES])
    assert public.tested and not any(each.tests or each.hints for each in public.tested.values())
    assert "assignments/sample/set.toml" not in read_stamp(sample).files
