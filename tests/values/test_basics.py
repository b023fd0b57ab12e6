"""A first-year set on lists, tuples, a dict and a frame, from its audit to its grades."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ridgeline.audit.run import audit
from ridgeline.batch.grader import Grader
from ridgeline.checker.diagnosis.explain import explain
from ridgeline.checker.scoring.compare import compare
from ridgeline.checker.scoring.literal import literal
from ridgeline.checker.worker.calls import Reply, call_all
from ridgeline.course.create import create_course
from ridgeline.freeze.load import load_exam
from ridgeline.release.leaks.scan import find_leaks
from ridgeline.sandbox.choose import choose_launcher
from support import notebook, read_results, run_here

BASICS = Path(__file__).parent / "basics"
SOLUTION = (BASICS / "reference/basics/solution.py").read_text(encoding="utf-8")
# Other methods, containers and orders, and no import of pandas.
RIGHT = """
def evens(numbers):
    assert type(numbers) is list
    return (n for n in numbers if not n & 1)
def total(numbers):
    assert type(numbers) is tuple
    return sum(reversed(numbers))
def longest(words):
    return sorted(words, key=lambda word: -len(word))[0] if words else None
def chunks(items, size=2):
    return [items[:size], *chunks(items[size:], size)] if items else ()
def has_repeats(items):
    return np.any([items.count(item) > 1 for item in items])
def scores(truth, guess):
    return {"recall": guess[truth == 1].mean(), "precision": truth[guess == 1].mean()}
def summary(sales):
    return sales.groupby("shop", sort=False)["price"].agg(high="max", low="min")
"""
WRONG = """
def evens(numbers):
    return [n for n in numbers if n % 2 == 1]
def total(numbers):
    return float(sum(numbers))
def longest(words):
    return max(words, key=len, default=None) if len(words) < 5 else words[0]
def chunks(items, size=2):
    return [items[i : i + size] for i in range(1, len(items), size)]
def has_repeats(items):
    len(set(items)) < len(items)
def scores(truth, guess):
    return {"recall": truth[guess == 1].mean(), "precision": guess[truth == 1].mean()}
def summary(sales):
    return sales.groupby("shop")["price"].agg(high="min", low="max")
"""


@pytest.fixture(scope="module")
def basics(tmp_path_factory):
    course = create_course(tmp_path_factory.mktemp("basics") / "course", only=[])
    course.seed_file.write_text("a seed for the tests\n", encoding="utf-8")
    shutil.copytree(BASICS, course.root, dirs_exist_ok=True)
    return course.problem_set("basics")


@pytest.fixture(scope="module")
def exam(basics):
    return load_exam(basics)


@pytest.fixture(scope="module")
def graded(basics, exam):
    with Grader(exam, choose_launcher(exam, [basics.course.root])) as grader:
        yield lambda *cells: grader.grade_files({"hw.ipynb": notebook(*cells)})[0].questions


@pytest.fixture(scope="module")
def wrong(graded):
    return graded(WRONG)


def test_the_audit_passes(basics, exam):
    ((_, findings),) = audit([basics], seeds=1, jobs=1)
    assert findings.complaints == []
    assert findings.mistakes == 3 and findings.mutants["caught"] > 20


def test_right_answers_pass_in_any_container_or_order(graded):
    assert {each.outcome for each in graded(RIGHT).values()} == {"passed"}


def test_wrong_answers_are_scored_and_named(wrong):
    assert {name: (each.points, each.mistake) for name, each in wrong.items()} == {
        "evens": (0, "odds_kept"),
        "total": (0.5, None),
        "longest": (0, None),
        "chunks": (0, "wrong_length"),
        "has_repeats": (0, "missing_return"),
        "scores": (0, "scores_confused"),
        "summary": (0, "columns_confused"),
    }
    assert [each.held for name in ("evens", "summary") for each in wrong[name].properties] == [0, 0]
    assert "range(1," in wrong["chunks"].line.code


def test_other_keys_and_labels_are_named(graded):
    questions = graded(RIGHT.replace('"recall"', '"Recall"').replace("high=", "top="))
    assert questions["scores"].mistake == "wrong_keys"
    assert questions["summary"].mistake == "wrong_labels"


def test_rows_in_another_order_are_named_where_the_order_counts(exam):
    function = replace(exam.functions["summary"], ordered=True)
    names = {"np": np, "pd": pd}
    exec(SOLUTION, names)
    inputs = [case.arguments for case in function.public.cases]
    reply = call_all(lambda x: names["summary"](x)[::-1], inputs, largest=9999, structured=True)
    assert explain(exam, compare(function, function.public, reply)).mistake == "wrong_order"


def test_a_difference_names_its_key_or_label(wrong):
    assert "result['precision'] should be" in wrong["scores"].example.difference
    assert "result.loc['a', 'low'] should be" in wrong["summary"].example.difference
    assert f"result should be {2**70 + 1}" in wrong["total"].example.difference


def test_an_example_can_be_pasted(wrong):
    names = {"np": np, "pd": pd}
    exec(SOLUTION, names)
    for name in "evens", "total", "chunks", "has_repeats", "scores":
        assert eval(wrong[name].example.call, names) == eval(wrong[name].example.expected, names)
    frames = wrong["summary"].example.call, wrong["summary"].example.expected
    pd.testing.assert_frame_equal(*(eval(text, names) for text in frames))


def test_a_hidden_fixed_case_shows_only_its_label(wrong):
    assert wrong["longest"].example is None and "many words" in wrong["longest"].message
    assert "herons" in wrong["longest"].staff_detail.call


def test_a_changed_list_or_frame_costs_a_quarter(graded):
    changing = SOLUTION.replace(
        "    return [number for", "    numbers.append(1)\n    return [number for"
    ).replace("    return sales.", '    sales["seen"] = True\n    return sales.')
    results = graded(changing)
    for name in "evens", "summary":
        assert (results[name].points, results[name].mistake) == (1.5, "changed_argument")


def test_a_slow_answer_to_fixed_cases_is_not_cut_short(exam):
    function = exam.functions["longest"]
    so_far = Reply(function.hidden.expected).up_to(1)
    assert compare(function, function.hidden, so_far).cases_until_nothing_is_earned() is None


@pytest.mark.parametrize("name", ["evens", "longest", "summary"])
def test_the_leak_scan_finds_a_hidden_case(name, basics, exam):
    (argument,) = exam.functions[name].hidden.cases[-1].arguments
    text = literal(argument.decode(pandas=False))
    leaks = find_leaks({"notes.txt": text.encode()}, basics, exam)
    assert f"notes.txt holds a hidden case of {name}" in leaks


def test_the_set_is_released_checked_and_graded(basics, exam, tmp_path):
    run_here(basics.course.root, "release", "basics", "--out", tmp_path)
    folder = tmp_path / "basics"
    (folder / "mine.py").write_text(WRONG, encoding="utf-8")
    live = (
        f"from check import check, ready\n{SOLUTION}\ncheck(summary)\nprint(ready(scores, evens))"
    )
    printed = [
        subprocess.run([sys.executable, *each], cwd=folder, capture_output=True, text=True).stdout
        for each in (["check.py", "mine.py"], ["-c", live])
    ]
    assert "Which column holds the lowest price?" in printed[0]
    assert "longest: passed" in printed[0]
    assert "summary: passed" in printed[1] and printed[1].endswith("True\n")

    run_here(basics.course.root, "grade", "basics", folder / "mine.py", "--out", tmp_path / "out")
    assert read_results(tmp_path / "out")["mine"]["total"] == 0.5
    (page,) = (tmp_path / "out").rglob("mine*.html")
    assert "result.loc[&#x27;a&#x27;, &#x27;low&#x27;]" in page.read_text(encoding="utf-8")
