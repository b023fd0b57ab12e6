from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from ridgeline.batch.grader import Grader
from ridgeline.checker.exam.file import load_exam
from ridgeline.checker.grading.form import form_result, with_forms_only
from ridgeline.checker.worker.calls import Reply
from ridgeline.checker.worker.values import Outputs, flatten_structured
from ridgeline.hosts.gradescope.export import question_visibility
from ridgeline.release.bundle import bundle_files
from ridgeline.sandbox.choose import choose_launcher
from ridgeline.student.bundle import CASES
from ridgeline.student.live import LiveChecks
from support import CHECKOUT, exam_of, notebook, outcomes, solution_cells, solved

COST = "def ridge_cost(X, y, w, b, lam):\n    return "


def live(exam, code, call):
    checks = LiveChecks(SimpleNamespace(exam=exam))
    names = {"np": np, "check": checks.check, "ready": checks.ready, "__name__": "__main__"}
    exec(code, names)
    return eval(call, names)


def graded(exam, **answers):
    with Grader(exam, choose_launcher(exam, [CHECKOUT])) as grader:
        return grader.grade_files({"hw.ipynb": notebook(*solved("ridge", **answers))})[0]


def test_an_exam_tells_only_the_form_and_grades_as_before(with_settings, capsys):
    ridge, exam = with_settings("exam = true")
    assert exam.digest == exam_of("ridge").digest
    assert "visible" not in question_visibility(exam, ()).values()
    files = bundle_files(ridge, exam)
    assert "hints.md" not in files
    assert b"Hint 1" not in files["ridge.ipynb"] and b"show_expected" not in files["ridge.ipynb"]
    public = load_exam(files[CASES])
    assert not public.property_source
    for each in public.functions.values():
        cases = each.public
        assert not (each.hints or cases.mistakes or cases.properties or cases.variants)
        assert not cases.expected.numbers.any() and not cases.allowance.any()

    said = []
    for code in solution_cells("ridge")["ridge_cost"], COST + "0.0", COST + "w", COST + "1 / 0":
        said.append((live(public, code, "ready(ridge_cost)"), capsys.readouterr().out))
        live(public, code, "check(ridge_cost)")
        said.append(capsys.readouterr().out)
    assert said[:2] == said[2:4] and said[0][0] and "only the form is checked" in said[1]
    assert not said[4][0] and "should give a number, but gives an array" in said[5]
    assert "ZeroDivisionError" in said[7]
    assert not outcomes(graded(public, ridge_cost=COST + "0.0"))
    assert outcomes(graded(exam, ridge_cost=COST + "0.0")) == {"ridge_cost": "wrong"}


@pytest.mark.parametrize(
    "value, outcome", [("maybe" * 500, "passed"), (None, "passed"), ({"a": 1}, "wrong")]
)
def test_an_exam_keeps_only_the_kind_of_a_structured_result(value, outcome):
    function = exam_of("ridge").functions["ridge_cost"]
    count = len(function.public.cases)
    results = [flatten_structured("secret" if i % 2 else None, 99) for i in range(count)]
    public = replace(function.public, expected=Outputs.join(results))
    blank = with_forms_only(replace(function, structured=True, public=public))
    assert "secret" not in "".join(blank.public.expected.forms)
    reply = Reply(Outputs.join([flatten_structured(value, blank.public.largest_result)] * 3))
    assert form_result(blank, reply).outcome == outcome


@pytest.mark.parametrize("use", ["stats.fmean", "importlib.import_module('pandas').Series"])
def test_a_library_that_one_answer_may_use_is_kept_from_another(use):
    exam = replace(exam_of("ridge"), barred_in={"ridge_cost": ("statistics", "pandas")})
    cells = solution_cells("ridge")
    answers = {
        name: cells[name].replace("    return", f"    {use}([1.0])\n    return")
        for name in ("ridge_cost", "shrinkage_factors")
    }
    top = "import importlib\nimport numpy as np\nimport statistics as stats"
    if "pandas" in use:
        top += "\nimport pandas as pd"  # used below, so the zygote loads it for every worker
        answers["shrinkage_factors"] = answers["shrinkage_factors"].replace(use, "pd.Series")
    assert outcomes(graded(exam, np=top, **answers)) == {"ridge_cost": "refused"}
    if "stats" in use:
        code, public = "\n".join([top, *answers.values()]), exam.for_students()
        assert live(public, code, "ready(shrinkage_factors), ready(ridge_cost)") == (True, False)
