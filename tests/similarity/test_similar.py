import ast
import copy
import json
import random
import shutil
from functools import cache
from itertools import groupby

import jupytext
import numpy as np
import pytest
from bs4 import BeautifulSoup

from benchmarks.disguises import padded, rewritten, scrubbed
from ridgeline.checker.notebook.read import read_notebook
from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course
from ridgeline.release.notebook import build_notebook
from ridgeline.release.script import build_script, script_blocks
from ridgeline.similarity.evidence import explain
from ridgeline.similarity.operations import operations_in, spans
from ridgeline.similarity.pairs import Work, find_matches
from ridgeline.similarity.traits import traits_of
from ridgeline.workflows.similar import handout_of, similar
from support import CHECKOUT, copy_course, exam_of, notebook, read_results, run_here, solved

SET = "ridge"
RIDGE = Course(CHECKOUT).problem_set(SET)
MARKUP = "</pre><img src=x><b id=injected>"
LONG_CODE = """
def spare(X, y, lam):
    rows, total = [], 0.0
    for i, row in enumerate(X.tolist()):
        if abs(y[i]) > 3 * lam and not any(v < 0 for v in row):
            rows.append([v ** 2 / (1 + lam) for v in reversed(row)])
        while total < len(rows) - 7:
            total += max(rows[-1]) % 5 - min(row) * y[i - 1]
    table = np.vstack(rows).cumsum(axis=1).clip(-9, 9)
    order = sorted(range(len(table)), key=lambda i: table[i].std() / 4)
    return table[order[::2]].T @ np.ones(len(order) // 2), round(total, 6)
"""


@cache
def handout():
    return handout_of(RIDGE, exam_of(SET))


def words(seed, count=45):
    draw = random.Random(seed)
    return " ".join("".join(draw.choices("abcdefgh", k=6)) for _ in range(count))


def text(source, **more):
    return {"cell_type": "markdown", "source": source, **more}


def explained(*files, size=12, wrong=(), name="hw.ipynb"):
    """The pairs in a class that is filled up to `size`."""
    works = []
    for place in range(size):
        if place < len(files):
            read = read_notebook(name, files[place])
        else:
            read = read_notebook("hw.ipynb", notebook(text(words(place))))
        passages, outputs = handout().own_passages(read), wrong if place < len(files) else []
        traits = traits_of(passages, outputs)
        works.append(Work(place, "", frozenset([place]), frozenset(), passages, outputs, traits))
    return [explain(each) for each in find_matches(works, handout().traits)]


def listed(*files, **options):
    """Each pair's reasons, by its places."""
    pairs = explained(*files, **options)
    return {(each.first.label, each.second.label): each.reasons for each in pairs}


def test_prose_is_found_in_comments_in_another_case_and_layout():
    comment = "\n".join(f"# {word.upper()}," for word in words("a").split())
    answer = notebook(text(f"**Your answer to `why_prior_fades`:**\n\n{words('a')}"))
    pairs = listed(answer, answer, notebook(comment))
    assert pairs[0, 1] == pairs[0, 2] == ["45 words of comments or prose"]


def test_a_shared_phrase_or_short_function_is_not_enough():
    short = "def f(X, lam):\n    s = np.linalg.svd(X - X.mean(0))[1] ** 2\n    return s / (s + lam)"
    assert not listed(*[notebook(short, text(words("a", 10)))] * 2)


def test_long_code_is_found_with_other_names_and_layout_even_if_broken():
    disguised = LONG_CODE.replace("row", "line").replace("total", "t").replace(", ", " ,\n ") + "("
    assert "tokens of other code" in listed(notebook(LONG_CODE), notebook(disguised))[0, 1][0]


def functions(seed):
    """Three short functions, each made of choices that others make too."""
    draw = random.Random(seed)

    def choice():
        return f"{draw.choice('Xy')} {draw.choice('+-*/@')} {draw.choice(['lam', 'X.T', '2'])}"

    body = "(X, y, lam):\n    a = {}\n    b = {}\n    return a.dot(b) / ({})"
    names = list(exam_of(SET).functions)[:3]
    return [f"def {name}{body.format(choice(), choice(), choice())}" for name in names]


def test_short_functions_add_up_though_scrubbed_and_beside_other_code():
    copied = [scrubbed(each, random.Random(0)) for each in reversed(functions(0))]
    files = [notebook(*copied, LONG_CODE), *(notebook(*functions(seed)) for seed in range(12))]
    pairs = listed(*files, size=13)
    assert list(pairs) == [(0, 1)]
    assert pairs[0, 1][0].startswith("100% of what is unusual in their functions")


def operations(body):
    code = f"def f(X, y, lam):\n    {body}"
    return {trait for each in operations_in(code, ["f"]) for trait in each.traits}


@pytest.mark.parametrize(
    ("one", "same", "different"),
    [
        ("X.T @ y", "np.dot(np.transpose(X), y)", "y @ X.T"),
        ("X.transpose().dot(y)", "numpy.matmul(X.T, (y))", "X.dot(y)"),
        ("X.mean(axis=0)", "np.mean(X, 0)", "X.mean(1)"),
        ("y / len(X)", "n = X.shape[0]; np.divide(y, n)", "y / X.shape[1]"),
        ("n, d = X.shape; np.eye(d) / n", "np.identity(X.shape[1]) / len(X)", "np.eye(len(X))"),
        ("y -= lam * X; abs(y)", "step: float = X * lam; np.abs(y - step)", "abs(lam * X - y)"),
        ("2 * lam * y + X", "X + y * (lam * 2.0)", "2 * lam * (y + X)"),
        ("1 / 2 * np.sum(y**2)", "np.square(y).sum() * 0.5", "0.5 * np.sum(y) ** 2"),
        ("for i in range(lam): y[i] = i", "for k in range(0, lam): y[k] = k", "y[lam] = lam"),
    ],
)
def test_spellings_of_one_operation_are_the_same(one, same, different):
    assert operations(one) == operations(same) != operations(different)


def test_code_that_is_broken_or_too_deep_has_no_operations_and_a_long_product_has_few():
    assert not operations("y + (") and not operations("y" + " - y" * 2000)
    assert 0 < len(operations("y = y * y; " * 200)) < 2000


def test_an_operation_s_place_is_counted_in_characters():
    code = "%matplotlib inline\ndef f(λ, y):\r\n    é = 'ü'; return λ @ y  # end"
    nodes = [each.node for each in operations_in(code, ["f"])]
    assert [code[start:end] for start, end in spans(code, nodes)] == ["λ @ y"]


OWN_WAY = [
    """def ridge_closed_form(X, y, lam):
    scale = np.sqrt(np.sum(X**2) / len(X))
    gram = X.T @ X + lam * np.eye(X.shape[1])
    inverse = np.linalg.inv(gram / scale)
    return inverse @ (X.T @ y) / scale""",
    """def ridge_cost(X, y, lam):
    total = y.T @ y
    for step in range(len(y)):
        miss = X[step] @ X.T - y
        total += lam * np.mean(miss**2) + step
    return total / (2 * len(y))""",
]


def test_a_copy_that_is_rewritten_throughout_is_found_and_marked():
    copied = [rewritten(each, random.Random(0)) for each in OWN_WAY]
    (pair,) = explained(notebook(*OWN_WAY), notebook(*copied))
    assert pair.reasons == [
        "100% of what is unusual in their functions (names, spelling and temporaries aside)"
    ]
    marked = [piece for piece, is_shared in pair.first.excerpts[0].pieces if is_shared]
    assert marked[1] == "X.T @ X + lam * np.eye(X.shape[1])"


def test_a_few_rare_operations_count_only_in_a_large_class():
    one = [
        "def ridge_cost(X, y):\n return X.T @ y / len(y)",
        "def ridge_closed_form(X, y):\n return X.T @ y / len(y)",
    ]
    files = [notebook(*one), notebook(*(each.replace("X.T @ y", "np.dot(X.T, y)") for each in one))]
    assert not listed(*files) and list(listed(*files, size=200)) == [(0, 1)]


@pytest.mark.parametrize("disguise", [rewritten, padded])
def test_a_disguise_keeps_what_the_code_computes(disguise):
    def result(code):
        names = {"np": np}
        exec(code, names)
        return names[ast.parse(code).body[0].name](np.vander([1.0, 2, 4], 2), np.arange(3), 0.3)

    for code in OWN_WAY:
        copies = [disguise(code, random.Random(seed)) for seed in range(10)]
        assert all(np.allclose(result(each), result(code)) for each in copies)


def test_a_large_class_s_coincidences_are_not_listed():
    draw, ways = random.Random(0), list(zip(*map(functions, range(8))))
    files = [notebook(*map(draw.choice, ways)) for _ in range(100)]
    assert len(set(files)) < 100 and not listed(*files, size=100)


def test_one_short_function_is_not_enough_where_the_rest_of_the_class_agrees():
    usual, odd = functions(0), functions(1)
    rest = [notebook(*usual)] * 10
    assert not listed(*[notebook(odd[0], *usual[1:])] * 2, *rest)
    assert list(listed(*[notebook(*odd)] * 2, *rest)) == [(0, 1)]


def test_two_right_answers_alone_are_not_listed():
    assert not listed(*[notebook(*solved(SET))] * 2, size=2)


def test_a_ring_of_five_is_found_but_not_what_most_of_the_class_has():
    same = notebook(LONG_CODE, text(words("a")))
    assert len(listed(*[same] * 5)) == 10
    assert not listed(*[same] * 7)


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        ({"id": "5f3a9c1e"}, True),
        ({"id": "0b9e3f52-7c1d-4a8e-9f10-2d6c5b4a3e21"}, True),
        ({"metadata": {"id": "Xq3_kP9-aB7z"}}, True),
        ({"id": "cell-12"}, False),
        ({"id": "00000012"}, False),
        ({"id": "7"}, False),
        ({"id": ["odd"], "metadata": 3}, False),
    ],
)
def test_only_a_random_cell_id_counts(cell, found):
    pairs = listed(notebook(text("one", **cell)), notebook(text("two", **cell)))
    assert pairs == ({(0, 1): ["the random id of 1 added cell"]} if found else {})


def test_one_wrong_output_adds_to_other_evidence_but_is_not_enough():
    files, wrong = [notebook(text(words("a", 18)))] * 2, [("ridge_cost", "abc")]
    assert not listed(*files) and not listed(notebook(), notebook(), wrong=wrong)
    assert listed(*files, wrong=wrong)[0, 1][1] == "unusual wrong outputs of ridge_cost"


def test_the_handout_and_its_hints_are_no_evidence():
    hints = (RIDGE.assignment / "hints.toml").read_text(encoding="utf-8")
    pasted = notebook(text(hints), text(RIDGE.lesson.read_text(encoding="utf-8")))
    assert not listed(pasted, pasted)


@pytest.mark.parametrize("tagged", [True, False])
def test_an_earlier_release_is_no_evidence(tagged):
    old = copy.deepcopy(build_notebook(RIDGE, exam_of(SET)))
    for number, cell in enumerate(old.cells):
        role = cell.metadata.ridgeline.role
        if role == "answer":
            cell.source = cell.source.replace('"""', f'"""{words(number)}', 1)
        elif role != "check":
            cell.source += f"\n# {words(number)}"
            cell.id = f"{number:012x}" if role != "prompt" else cell.id
        if not tagged:
            cell.metadata = {}
    assert not listed(*[json.dumps(old).encode()] * 2)


def test_an_earlier_release_s_script_is_no_evidence():
    exam = exam_of(SET)
    script = build_script(script_blocks(build_notebook(RIDGE, exam), exam), exam, hinted=True)
    old = script.replace("points)\n", f"points)\n# {words('a')}\n")
    assert old != script and not listed(*[old.encode()] * 2, name="hw.py")
    answered = old.replace("Replace this line with your answer.", words("b"))
    assert listed(*[answered.encode()] * 2, name="hw.py")


def test_a_handout_that_was_exported_as_a_script_is_no_evidence():
    given = build_notebook(RIDGE, exam_of(SET))
    as_colab_does = [
        ('"""{}\n"""' if kind == "markdown" else "{}").format("\n\n".join(c.source for c in cells))
        for kind, cells in groupby(given.cells, lambda cell: cell.cell_type)
    ]
    for script in (jupytext.writes(given, "py:percent"), "\n\n".join(as_colab_does)):
        assert not listed(*[script.encode()] * 2, name="hw.py")


def hand_in(root, **cells):
    shutil.rmtree(root / "in", ignore_errors=True)
    (root / "in").mkdir()
    for name, own in cells.items():
        data = notebook(*solved(SET), *own) if own else b"{"
        (root / "in" / f"sample_{name}.ipynb").write_bytes(data)
    run_here(root, "grade", SET, root / "in", "--out", root / "graded", "--jobs", 1)


def labels(comparison):
    return {(each.first.label, each.second.label, each.second.term) for each in comparison.pairs}


def test_a_graded_class_with_a_group_a_second_attempt_and_an_archived_term(tmp_path):
    course, old = copy_course(tmp_path / "course", [SET]), copy_course(tmp_path / "old", [SET])
    root, path = course.root, course.root / "pages" / "similar.html"
    with pytest.raises(UserError, match="Nothing is graded"):
        similar(course, SET, path)
    copied, team, kept, again = (text(f"{words(seed)} {MARKUP}") for seed in "abcd")
    odd = "def ridge_cost(X, y, w, b, lam):\n    return np.sin(sum(y + X @ w) + b + lam)"
    hand_in(old.root, e=[again], senior=[kept], other=[kept])
    hand_in(root, e=[again, "first = 1"])
    hand_in(root, a=[copied, odd], b=[odd, copied], c=[team], d=[team, "x = 1"], e=[again])
    hand_in(root, f=[kept], damaged=[])
    run_here(root, "group", SET, "sample_c", "sample_d")
    results = (root / "graded" / "results.jsonl").read_bytes()

    printed = run_here(root, "similar", SET, "--out", path)
    assert "1 pair to look at" in printed and "wrong outputs of ridge_cost" in printed
    page = BeautifulSoup(path.read_bytes(), "html.parser")
    assert not page.select("script, link, [src], [href], #injected")
    assert "cannot be read: sample_damaged" in page.text
    left, right = page.select(".pair > div")
    for side, name in [(left, "sample_a"), (right, "sample_b")]:
        assert side.h3.text == name and MARKUP in side.text and "np.sin" in side.text
        assert any(words("a") in each.text for each in side.select("mark"))
    assert "/pages/similar.html" in (root / ".gitignore").read_text(encoding="utf-8")
    assert (root / "graded" / "results.jsonl").read_bytes() == results

    archive = shutil.copytree(old.root, root / "terms" / "old")
    for against in ("old", str(old.root)):
        assert labels(similar(course, SET, path, against)) == {
            ("sample_a", "sample_b", ""),
            ("sample_f", "sample_senior", "old"),
            ("sample_f", "sample_other", "old"),
        }
    with pytest.raises(UserError, match=r"archived term \(old\)"):
        similar(course, SET, path, "spring")
    with pytest.raises(UserError, match="is this course"):
        similar(course, SET, path, str(archive.parents[1]))


def test_a_wrong_output_counts_unless_its_cause_has_a_name(tmp_path):
    course = copy_course(tmp_path, [SET])
    vague = "def ridge_cost(X, y, w, b, lam):\n    return np.sin(y + X @ w + b + lam)"
    named = "def shrinkage_factors(X, lam):\n    return 1 - right(X, lam)"
    own = [text(words("a")), vague, "right = shrinkage_factors", named]
    hand_in(course.root, a=own, b=[*own, "x = 1"])
    scores = read_results(course.root / "graded")["sample_a"]["questions"]
    assert scores["ridge_cost"]["mistake"] and scores["shrinkage_factors"]["mistake"]
    (pair,) = similar(course, SET, tmp_path / "similar.html").pairs
    assert "unusual wrong outputs of ridge_cost" in pair.reasons
