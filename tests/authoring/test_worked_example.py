"""docs/authoring.md, followed word for word with the installed wheel."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from ridgeline.audit.run import audit
from ridgeline.common.files import write_whole
from ridgeline.course.create import create_course
from ridgeline.course.new_set import create_set
from support import CHECKOUT

GUIDE = (CHECKOUT / "docs" / "authoring.md").read_text(encoding="utf-8")
BLOCK = r'(?ms)^(`{3,})(\w+)(?: title="(.+?)")?\n(.*?)^\1$'
BLOCKS = re.findall(BLOCK, GUIDE)

STUDENT = """
import numpy as np

def sigmoid(z):
    return 0.5 * (1 + np.tanh(z / 2))

def logistic_cost(X, y, w, b, lam):
    f = sigmoid(X.dot(w) + b)
    return -np.mean(np.log(np.where(y == 1, f, 1 - f) + 1e-8)) + lam * sum(w**2) / 2 / len(y)

def logistic_step(X, y, w, b, lam, alpha):
    e, keep = sigmoid(X.dot(w) + b) - y, 1 - alpha * lam / len(y)
    return w * keep - alpha * e.dot(X) / len(y), b * keep - alpha * np.mean(e)
"""


def test_the_example_is_short():
    code = [text for _, language, path, text in BLOCKS if path and language == "python"]
    (lesson,) = [text for _, language, path, text in BLOCKS if path and language == "markdown"]
    code += re.findall(r"(?s)```python\n(.*?)```", lesson)
    assert 50 < len([line for text in code for line in text.splitlines() if line.strip()]) < 100


def test_the_example_is_audited_released_and_graded(installed_wheel, tmp_path):
    course = create_course(tmp_path / "course", only=[]).root
    search_path = f"{Path(installed_wheel).parent}{os.pathsep}{os.environ['PATH']}"

    def shell(commands):
        done = subprocess.run(
            ["sh", "-ec", commands],
            cwd=course,
            env=os.environ | {"PATH": search_path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    for _, language, path, text in BLOCKS:
        if path:
            (course / path).write_text(text, encoding="utf-8")
        elif language == "sh":
            shell(text)
    assert (course / "release" / "logistic.zip").is_file()
    assert re.search(r"logistic +yes +\S+ \(release 1\)", shell("ridgeline status"))

    (course / "release" / "logistic" / "mine.py").write_text(STUDENT, encoding="utf-8")
    feedback = shell("cd release/logistic; python check.py mine.py || true")
    assert "Your intercept is being shrunk" in feedback
    assert "sigmoid: passed" in feedback
    assert "logistic_cost: passed" in feedback


def test_the_first_question_and_the_first_tests_pass_the_audit(tmp_path):
    course = create_course(tmp_path, only=[])
    for name in "basics", "shop":
        create_set(course, name)
    basics, shop = course.sets()
    for path, (*_, text) in zip((basics.solution, basics.suite, basics.lesson), BLOCKS):
        path.write_text(f"{path.read_text('utf-8')}\n{text}", encoding="utf-8")

    shutil.rmtree(basics.reference / "alternatives")
    shutil.rmtree(shop.reference)
    shop.hints.unlink()
    shop.lesson.write_text("# Shop\n\n```python\n# question: Till\n```\n", encoding="utf-8")
    for *_, path, text in re.findall(BLOCK, (CHECKOUT / "docs/tests.md").read_text("utf-8"))[:2]:
        write_whole(course.root / path, text.encode())
    found = {each.name: findings for each, findings in audit(course.sets(), seeds=1)}
    assert [each.complaints for each in found.values()] == [[], []]
    assert all(each.mutants["caught"] for each in found.values())
