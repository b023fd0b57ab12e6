"""`check.py` and the grader agree, on the oldest versions that a bundle allows and the newest."""

import json
import re
import shutil
import sys

import pytest

from installs import run
from ridgeline.checker.exam.file import dump_exam
from support import CHECKOUT, solution_cells, solved

pytestmark = pytest.mark.skipif(
    not shutil.which("micromamba") or sys.version_info[:2] != (3, 11),
    reason="needs Python 3.11 as the oldest, and micromamba for the newest",
)

GRADE = """
import dataclasses, json, pathlib, sys
from ridgeline.batch.grader import Grader
from ridgeline.checker.exam.file import load_exam
from ridgeline.sandbox.choose import choose_launcher
cases, *scripts = map(pathlib.Path, sys.argv[1:])
exam = load_exam(cases.read_bytes())
with Grader(exam, choose_launcher(exam, [cases])) as grader:
    results = [grader.grade_files({"hw.py": each.read_bytes()})[0] for each in scripts]
print(json.dumps(list(map(dataclasses.asdict, results))))
"""
RIGHT = solution_cells()
# Each of these runs, as it stands, on only some versions or with a further library.
MIXED = solved(
    r_squared="def r_squared(y, y_hat):\n    e = (y - y_hat)[:, None]\n"
    "    return 1 - float(e.T @ e) / np.sum((y - y.mean()) ** 2)",
    predict='def predict(X, w, b):\n    print(f"{dict(b=b)["b"]}")\n    return X @ w + b',
    normal_equations=f"from numba import njit\n@njit\n{RIGHT['normal_equations']}",
    standardize=f"import dateutil\n{RIGHT['standardize']}".replace("=1", "=bool(dateutil)"),
    answer_heavy_r_squared='answer_heavy_r_squared = "−17,4"',
    answer_disp_alone_t="import pandas as pd\nanswer_disp_alone_t = 0\n"
    "for t in pd.Series([-8.7, 'end']):\n    answer_disp_alone_t += t",
)
# Right on the version named, and beyond the reach of the other.
ONLY_ON = {
    "oldest": solved(
        predict="def predict(X, w, b):\n    out = np.empty(len(X))\n"
        "    for i, x in enumerate(X):\n        out[i] = x @ w[:, None] + b\n    return out",
        r_squared=RIGHT["r_squared"].replace("return ", "return np.trapz([1, 1]) * "),
    ),
    "newest": solved(
        predict="def predict(X, w, b):\n    return np.matvec(X, w) + b",
        r_squared=RIGHT["r_squared"].replace("return ", "f\"{'\\n'.join([])}\"; return "),
    ),
}


@pytest.fixture(scope="module")
def pythons(tmp_path_factory, files):
    home, uv = tmp_path_factory.mktemp("versions"), [sys.executable, "-m", "uv"]
    run("micromamba", "create", "-y", "-p", home / "conda", "-c", "conda-forge", "python")
    bounds = re.findall(r"(?m)^(?:numpy|pandas)\S+", files["requirements.txt"].decode())
    for name, python, resolution in (
        ("oldest", sys.executable, "lowest-direct"),
        ("newest", home / "conda/bin/python", "highest"),
    ):
        run(*uv, "venv", "--python", python, home / name)
        install = [*uv, "pip", "install", "--python", home / name, "--only-binary", ":all:"]
        needed = [*bounds, "ipython>=8.20", "landlockpy==0.2.0", "seccompy==0.2.0"]
        run(*install, "--resolution", resolution, *needed)
    return {name: home / name / "bin/python" for name in ONLY_ON}


@pytest.mark.parametrize(("student", "grader"), [("oldest", "newest"), ("newest", "oldest")])
def test_the_check_and_the_grader_agree(pythons, laptop, folder, exam, tmp_path, student, grader):
    (tmp_path / "exam.cases").write_bytes(dump_exam(exam))
    scripts, ticked = [tmp_path / "mixed.py", tmp_path / "only.py"], []
    for script, cells in zip(scripts, [MIXED, ONLY_ON[student]]):
        script.write_text("\n\n".join(cells), encoding="utf-8")
        said = laptop.run(folder, "check.py", script, python=pythons[student]).stdout
        ticked.append(set(re.findall(r"(?m)^✓ (\w+)", said)))
    done = run(
        pythons[grader], "-c", GRADE, tmp_path / "exam.cases", *scripts, cwd=CHECKOUT / "autograder"
    )
    mixed, only = results = json.loads(done.stdout)
    oldest = mixed["versions"]["NumPy"].startswith("2.0.")
    assert oldest == mixed["versions"]["Python"].startswith("3.11.") == (grader == "oldest")
    passed = [{n for n, q in each["questions"].items() if q["points"]} for each in results]
    held = [{doubt["question"] for doubt in each["doubts"]} for each in results]

    assert held[0] == {"standardize", "answer_disp_alone_t"}
    assert ticked[0] == passed[0] == exam.automatic_points.keys() - held[0]
    assert held[1] == {"predict", "r_squared"}, only
    assert ticked[1] == passed[1] | held[1] == set(exam.automatic_points)
