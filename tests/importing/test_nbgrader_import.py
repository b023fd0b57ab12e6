"""One notebook with the usual difficulties, imported, released and graded."""

import base64
import json

import pytest
from IPython.core.interactiveshell import InteractiveShell

from ridgeline.batch.grader import Grader
from ridgeline.checker.notebook.find import find_answers
from ridgeline.checker.notebook.written import find_written
from ridgeline.common.errors import UserError
from ridgeline.course.create import create_course
from ridgeline.freeze.load import load_exam
from ridgeline.sandbox.choose import best_launcher
from ridgeline.student.bundle import UnpackedBundle
from ridgeline.student.live import LiveChecks
from ridgeline.workflows.import_set import import_set
from support import notebook, run_here


def cell(source, kind="code", attachments=None, **grading):
    more = {"attachments": attachments} if attachments else {}
    return {"cell_type": kind, "source": source, "metadata": {"nbgrader": grading}, **more}


def answer(source):
    source = source.replace("<<", "### BEGIN SOLUTION").replace(">>", "### END SOLUTION")
    return cell(source, solution=True)


def graded(name, points, source, hidden=""):
    hidden = hidden and f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return cell(source + hidden, grade=True, grade_id=name, points=points)


PICTURE = {"a.png": {"image/png": base64.b64encode(b"a picture").decode()}}
CELLS = [
    cell("# Prices\n![](attachment:a.png) Do not open `solutions.csv`.", "markdown", PICTURE),
    cell("import numpy as np\nfrom nose.tools import *\nprices = np.loadtxt('raw/prices.txt')"),
    answer(
        "def evens(n):\n    found = []\n    <<\n    if n < 0:\n        raise ValueError('below')\n"
        "    found += range(0, n, 2)\n    >>\n    return found"
    ),
    cell("evens(4)[1]"),
    graded("none", 1, "import pytest\nassert_equal(evens(0), [])\nlimit = 7"),
    graded(
        "more", 2, "assert evens(limit)[0] == 0", "secret = 31337\nassert evens(secret)[-1] > 9"
    ),
    graded("below", 1, "with pytest.raises(ValueError, match='below'):\n    evens(-1)"),
    answer(
        "def low(n):\n    <<\n    return min(evens(n))\n    >>\n"
        "def high(n):\n    <<\n    return max(evens(n))\n    >>"
    ),
    graded("low", 1, "del evens\nassert_raises(NameError, low, 3)"),
    graded("high", 1, "assert high(5) == 4"),
    graded("source", 3, "import inspect\nassert 'for' not in inspect.getsource(high)"),
    graded("mistaken", 0.5, "assert high(5) == 5"),
    answer("total, uneven = 0, [9, [1]]\n<<\ntotal += prices.sum() + limit\n>>"),
    graded("sum", 1, "assert total == pytest.approx(prices.sum() + 7)"),
    answer("<<\ntotal = prices.max()\n>>"),
    graded("max", 2, "assert 0 < total < uneven[0]\n2 if total == 3 else 0.5"),
    cell("Why?", "markdown"),
    cell("Because of the zebra.", "markdown", solution=True, grade=True, grade_id="why", points=2),
    cell(
        "Discuss.\n=== BEGIN MARK SCHEME ===\nA giraffe.\n=== END MARK SCHEME ===",
        "markdown",
        task=True,
        grade_id="talk",
        points=4,
    ),
]
EVENS = "def evens(n):\n    if n < 0: raise ValueError('below')\n    return [*range(n)][::2]"
HIGH = "def low(n):\n    ...\ndef high(n):\n    return evens(n)[-1]"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("import")
    (folder / "raw").mkdir()
    (folder / "raw" / "prices.txt").write_text("1\n2\n3\n")
    (folder / "solutions.csv").write_text("6\n")
    (folder / "hw.ipynb").write_bytes(notebook(*CELLS))
    course = create_course(folder / "course", only=[])
    said = run_here(course.root, "new", "hw", "--from", folder / "hw.ipynb")
    run_here(course.root, "release", "hw", "--out", folder / "out")
    return course.problem_set("hw"), folder / "out" / "hw", said


@pytest.fixture(scope="module")
def grader(made):
    exam = load_exam(made[0])
    with Grader(exam, best_launcher(exam, [made[0].course.root])) as grader:
        yield grader


def handed_in(made, **changes):
    """The released notebook, with each answer's stub changed by a function."""
    saved = json.loads((made[1] / "hw.ipynb").read_bytes())
    for each in saved["cells"]:
        tag = each["metadata"]["ridgeline"]
        if tag["role"] == "answer" and tag["question"] in changes:
            each["source"] = changes[tag["question"]]("".join(each["source"]))
    return {"hw.ipynb": json.dumps(saved).encode()}


def points(grader, files):
    return {name: q.points for name, q in grader.grade_files(files)[0].questions.items()}


def writing(code):
    return lambda stub: stub.replace("# YOUR CODE HERE", code)


def test_the_points_are_kept_and_what_is_left_is_listed(made, grader):
    assert grader.exam.automatic_points == {"evens": 4, "low": 2, "total_1": 1, "total_2": 2}
    left = {name: each.points for name, each in grader.exam.written.items()}
    assert left == {"marked_cell_8": 3.5, "answer_why": 2, "answer_talk": 4}
    assert "worth 18.5 points" in made[2]
    assert "Cell 11, 3 points: it reads the student's source" in made[2]
    assert "Cell 12, 0.5 points: the solution fails it here" in made[2]


def test_students_get_the_side_files_and_nothing_private(made):
    files = {p.relative_to(made[1]).as_posix(): p for p in made[1].rglob("*.*") if p.is_file()}
    assert {"data/prices.txt", "images/cell_1.png"} <= files.keys()
    assert not any("solutions" in name for name in files)
    public = [repr(UnpackedBundle(made[1]).exam.tested), made[0].lesson.read_text("utf-8")]
    public += [path.read_text("utf-8") for name, path in files.items() if "hw." in name]
    for private in "31337", "zebra", "giraffe", "range(0, n, 2)", "prices.max":
        assert private not in "".join(public)


def test_other_right_answers_earn_the_points_though_a_name_is_reused(made, grader):
    files = handed_in(
        made,
        evens=lambda _: EVENS,
        low=lambda _: HIGH.replace("...", "return evens(n)[0]"),
        total_1=writing("total = sum(prices) + limit"),
        total_2=writing("total = prices[-1]"),
    )
    assert points(grader, files) == grader.exam.automatic_points


def test_wrong_and_partial_answers_earn_what_they_did(made, grader):
    files = handed_in(
        made,
        evens=lambda _: "def evens(n):\n    return [0, 2, 4][:n]",
        low=lambda _: HIGH,
        total_1=writing("total = 13.001"),
        total_2=writing("total = 1"),
    )
    assert points(grader, files) == {"evens": 1, "low": 1, "total_1": 0, "total_2": 0.5}


def test_an_untouched_stub_is_unattempted_and_replaces_no_attempt(made, grader):
    result, _ = grader.grade_files(handed_in(made, total_1=lambda stub: f"# later\n{stub}"))
    assert {str(each.outcome) for each in result.questions.values()} == {"unattempted"}
    assert not result.doubts
    assert (
        points(grader, {"a.ipynb": notebook(EVENS, grader.exam.code["evens"].stub)})["evens"] == 4
    )


def test_a_later_answer_may_use_a_skipped_stubs_code(made, grader):
    assert points(grader, handed_in(made, total_2=writing("total = uneven[0] / 3")))["total_2"] == 2


def test_check_knows_an_untouched_stub(made, grader, capsys):
    shell = InteractiveShell(user_ns={"check": LiveChecks(UnpackedBundle(made[1])).check})
    stub, said = grader.exam.code["total_1"].stub, []
    for source in stub, writing("total = [5, [6]]")(stub):
        shell.run_cell(source, store_history=True)
        shell.run_cell("check('total_1')")
        said.append(capsys.readouterr().out)
    assert ["Write it in the cell above" in each for each in said] == [True, False]


def test_the_marker_sees_the_code_and_never_a_blank(made, grader):
    def found(**changes):
        work = find_answers(handed_in(made, **changes), grader.exam)
        return find_written(work, grader.exam)["marked_cell_8"]

    assert found(low=lambda _: HIGH).text == f"````python\n{HIGH}\n````"
    assert not found().found and not found().blank


def test_a_failed_audit_says_how_to_release_anyway(made):
    made[0].failed_audit.parent.mkdir()
    made[0].failed_audit.touch()
    with pytest.raises(UserError, match=r"delete .*hw\.failed"):
        run_here(made[0].course.root, "release", "hw", "--out", made[1].parent)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["x = 1"], "neither nbgrader's"),
        ([answer("<<\nx = 1")], "Cell 1 has BEGIN SOLUTION with no END SOLUTION"),
        ([cell("Prose.", "markdown", solution=True, grade=True, points=1)], "no code cell"),
        ([cell("import not_there"), answer("<<\nx = 1\n>>")], "Cell 1 cannot run.*not_there"),
    ],
)
def test_a_refusal_names_the_cause_and_writes_nothing(made, tmp_path, cells, cause):
    course = made[0].course
    before = sorted(course.root.rglob("*"))
    (tmp_path / "bad.ipynb").write_bytes(notebook(*cells))
    with pytest.raises(UserError, match=cause):
        import_set(course, "bad", tmp_path / "bad.ipynb")
    assert sorted(course.root.rglob("*")) == before


@pytest.mark.slow
def test_an_answer_too_large_to_test_costs_only_its_own_tests(tmp_path):
    cells = [answer("<<\ntext = 'ab' * 2_000_000\n>>"), graded("text", 1, "assert text[0] == 'a'")]
    cells += [answer("<<\nsize = len(text)\n>>"), graded("size", 2, "assert size == 4e6")]
    (tmp_path / "hw.ipynb").write_bytes(notebook(*cells))
    made = import_set(create_course(tmp_path / "course", only=[]), "hw", tmp_path / "hw.ipynb")
    assert made.tested == {"text": 0, "size": 2}
    assert [each.cell for each in made.left] == [2]


def test_a_skipped_answer_costs_once_though_it_is_reached_indirectly(tmp_path):
    cells = [
        answer("<<\nstep = 2\n>>"),
        graded("step", 1, "assert step == 2"),
        answer("<<\nsteps = [step, step]\n>>"),  # it has no points, so it cannot stand in
        answer("<<\nway = sum(steps)\n>>"),
        graded("way", 2, "assert way == 4"),
        answer("def up(n):\n    <<\n    return n + step\n    >>"),
        graded("up", 4, "assert up(1) == 3"),
        answer("def down(n):\n    <<\n    return n - 2\n    >>"),
        graded("down", 8, "assert down(up(5)) == 5"),
    ]
    course = create_course(tmp_path / "course", only=[])
    (tmp_path / "hw.ipynb").write_bytes(notebook(*cells))
    import_set(course, "walk", tmp_path / "hw.ipynb")
    exam = load_exam(course.problem_set("walk"))
    work = notebook(
        "step = None", *(each["source"] for each in cells[2:] if "SOL" in each["source"])
    )
    with Grader(exam, best_launcher(exam, [course.root])) as grader:
        result, _ = grader.grade_files({"hw.ipynb": work})
    points = {name: each.points for name, each in result.questions.items()}
    assert points == {"step": 0, "steps": 0, "way": 2, "up": 4, "down": 8}
