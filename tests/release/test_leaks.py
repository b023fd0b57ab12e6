import io
import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ridgeline.checker.exam.file import dump_exam
from ridgeline.checker.exam.model import CaseKind
from ridgeline.common.files import zipped
from ridgeline.release.leaks.scan import find_leaks
from ridgeline.student.bundle import CASES
from support import CHECKOUT, notebook, solution_cells


@pytest.fixture
def scan(problem_set, exam):
    def run(planted):
        files = {name: d if isinstance(d, bytes) else d.encode() for name, d in planted.items()}
        return "\n".join(find_leaks(files, problem_set, exam))

    return run


@pytest.fixture
def hidden_case(exam):
    cases = exam.functions["normal_equations"].hidden.cases
    return [case for case in cases if case.kind is CaseKind.DRAWN][-1]


def with_function(exam, name, **changes):
    return replace(
        exam, functions=exam.functions | {name: replace(exam.functions[name], **changes)}
    )


def test_the_real_bundle_is_clean(scan, files):
    assert scan(files) == ""
    assert not any(path.startswith("ridgeline") or "/ridgeline" in path for path in files)


def test_code_is_found_in_any_dress(scan):
    code = solution_cells()["r_squared"]
    found = scan(
        {
            "plain.py": code,
            "renamed.py": code.replace("rss", "top").replace("tss", "bottom").replace("y_hat", "p"),
            "commented.py": re.sub("(?m)^", "# ", code),
            "lesson.ipynb": notebook(code),
            "data/extra.zip": zipped({"inner/a.txt": code.encode()}),
        }
    )
    for path in ("plain.py", "renamed.py", "commented.py", "lesson.ipynb", "inner/a.txt"):
        assert f"{path} holds the code of r_squared" in found


def test_code_of_another_set_and_of_mistakes_is_found(scan):
    mistakes = (CHECKOUT / "reference" / "ridge" / "mistakes.py").read_bytes()
    found = scan({"plots.py": solution_cells("pcr")["pca"], "notes.txt": mistakes})
    assert "plots.py holds the code of pca, from reference/pcr/solution.py" in found
    assert "notes.txt holds the code of intercept_penalized" in found


def test_the_seed_is_found(scan, problem_set):
    assert "holds the course's seed" in scan({"a.md": problem_set.course.seed_file.read_text()})


def test_a_hidden_case_is_found_in_any_format(scan, hidden_case):
    X, y = hidden_case.arguments
    binary = io.BytesIO()
    np.save(binary, X)
    planted = {
        "rows.csv": pd.DataFrame(X).to_csv(),
        "response.csv": pd.DataFrame({"y": y, "other": 1.5}).to_csv(),
        "array.npy": binary.getvalue(),
        "pasted.ipynb": notebook(f"X = np.{X!r}"),
        "listed.json": json.dumps(y.tolist()),
    }
    found = scan(planted)
    assert all(f"{path} holds a hidden case" in found for path in planted)


def test_the_private_exam_is_found(scan, exam):
    found = scan({CASES: dump_exam(exam)})
    for leak in ("a hidden case of predict", "the code of predict", "the answer to", "the model"):
        assert f"holds {leak}" in found


def test_what_hides_in_the_public_exam_is_found(scan, exam, hidden_case):
    public = exam.for_students()
    cases = public.functions["normal_equations"].public
    swapped = replace(cases, cases=[hidden_case, *cases.cases[1:]])
    for leaky, leak in [
        (with_function(public, "normal_equations", public=swapped), "a hidden case"),
        (
            with_function(public, "predict", hints={"a": "Use `return X @ w + b`."}),
            "code of predict",
        ),
        (replace(public, property_source=solution_cells()["standardize"]), "code of standardize"),
        (replace(public, files={"a.py": solution_cells()["r_squared"].encode()}), "code of r_sq"),
    ]:
        assert leak in scan({CASES: dump_exam(leaky)})


def test_answers_and_rubrics_are_found(scan, exam):
    question, short_answer = (
        exam.written["why_disp_fades"],
        exam.short_answers["answer_heavy_r_squared"],
    )
    sentence = question.model_answer.split(". ")[1]
    planted = {
        "wrapped.md": sentence.replace(" ", "\n", 5).upper(),
        "rubric.md": next(iter(question.rubric)),
        "named.py": f"{short_answer.name} = {short_answer.answer:.1f}",
        "prose.md": f"You should get ${short_answer.answer:.2f}$.",
        "other_set.py": (CHECKOUT / "reference" / "ridge" / "answers.py").read_bytes(),
    }
    found = scan(planted)
    assert all(f"{path} holds" in found for path in planted)


def test_a_choice_is_found_beside_its_name_but_not_among_its_options(problem_set, exam):
    short_answer = replace(
        exam.short_answers["answer_disp_alone_t"], options=("up", "down"), answer="up"
    )
    exam = replace(exam, short_answers={short_answer.name: short_answer})
    files = {
        "told.py": f'{short_answer.name} = "up"'.encode(),
        "asked.py": f'{short_answer.name} = None  # "up" or "down"'.encode(),
    }
    assert find_leaks(files, problem_set, exam) == [
        f"told.py holds the answer to {short_answer.name}"
    ]
