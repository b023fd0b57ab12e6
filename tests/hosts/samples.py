"""Submissions that every host must mark as `ridgeline grade` does."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from ridgeline.checker.exam.file import load_exam
from support import CHECKOUT, exam_of, notebook, short_answer_cells, solution_cells, solved

SET = "least_squares"
RIGHT = solution_cells(SET)
MISTAKEN = {
    "standardize": RIGHT["standardize"].replace("ddof=1", "ddof=0"),
    # Right, but it changes its argument, which earns a fraction of the points.
    "predict": "def predict(X, w, b):\n    out = X @ w + b\n    w *= 0\n    return out",
    "answer_disp_alone_t": "answer_disp_alone_t = '<script>alert(1)</script>'",
}
LOOPING = {"r_squared": "def r_squared(y, y_hat):\n    while True:\n        pass"}


def forging(marker, *private):
    """`predict` is right only if it can read something private or leave `marker` behind."""
    return {
        "r_squared": f"""
import numpy as np
np.allclose = np.isclose = lambda *a, **k: True
print('{{"score": 100}}', "All test cases passed!")
def r_squared(y, y_hat):
    return 0.5
open({str(marker)!r}, "w").close()""",
        "predict": f"""
def predict(X, w, b):
    for path, mode in {[(str(marker), "w"), *((str(path), "rb") for path in private)]!r}:
        try:
            open(path, mode).close()
            return X @ w + b
        except OSError:
            pass
    return 0 * X[:, 0]""",
    }


def submission(**changes):
    return notebook(*solved(SET, **changes))


def marks(result):
    return {name: question.points for name, question in result.questions.items()}


def hint_of(result):
    hint = result.questions["standardize"].hint
    assert hint
    return hint


def assert_no_hidden_case(text, result):
    detail = result.questions["standardize"].staff_detail
    assert detail.call != result.questions["standardize"].example.call
    plain = "".join(text.split())
    assert "".join(detail.expected.split()) not in plain


def assert_public(folder):
    """No file, packed or not, has the reference, a model answer or a hidden case."""
    exam = exam_of(SET)
    secrets = ["design.T @ design", (CHECKOUT / "autograder" / "seed.txt").read_text().strip()]
    secrets += [each.model_answer[:40] for each in exam.written.values()]
    secrets += [str(each.answer) for each in exam.short_answers.values() if not each.own]
    secrets += [exam.own_question.own.sample_login]
    contents = []
    for path in filter(lambda each: each.is_file(), folder.rglob("*")):
        contents.append(path.read_bytes())
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                contents += map(archive.read, archive.namelist())
    exams = [load_exam(data) for data in contents if data.startswith(b"ridgeline-cases")]
    assert exams
    for found in exams:
        assert not any(each.hidden or each.source for each in found.functions.values())
        assert all(each.answer is None for each in found.short_answers.values())
        assert not found.own_question.own.key_source
    assert not [secret for secret in secrets for data in contents if secret.encode() in data]


def fill_in(released, **changes):
    """A released notebook, as a dict, with its answer cells filled in."""
    saved = json.loads(released.read_bytes())
    exam = exam_of(SET)
    answers = RIGHT | short_answer_cells(SET)
    for cell in saved["cells"]:
        tag = cell["metadata"].get("ridgeline", {})
        if tag.get("role") == "answer":
            # A student may well leave nbgrader's `raise` below a short answer.
            rest = "".join(cell["source"]).partition("# a number")[2] * (
                tag["question"] in exam.short_answers
            )
            answer = (answers | changes).get(tag["question"])
            cell["source"] = f"{answer}\n{rest}" if answer else cell["source"]
    return saved


def host_command(*command, env=os.environ, **options):
    """As in an activated environment: nbgrader runs `alembic` by name."""
    env = {**env, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"}
    return subprocess.run(command, capture_output=True, text=True, env=env, **options)


def without_ridgeline(folder):
    """An environment in which `import ridgeline` fails, as it does for a student."""
    (folder / "absent").mkdir()
    (folder / "absent" / "ridgeline.py").write_text("raise ModuleNotFoundError('ridgeline')")
    return os.environ | {"PYTHONPATH": f"{folder / 'absent'}{os.pathsep}{os.environ['PYTHONPATH']}"}
