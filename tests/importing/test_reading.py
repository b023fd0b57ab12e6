"""Both formats, against the tools' own code. No notebook is run."""

import contextlib
import inspect
import math
from pathlib import Path

import jupytext
import nbformat
import nbgrader
import pytest
import yaml
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions
from otter import test_files
from otter.assign.solutions import remove_ignored_lines, replace_solutions

from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.importing.apart import apart
from ridgeline.importing.model import Cell, Kind
from ridgeline.importing.questions import Plan
from ridgeline.importing.read import read_assignment
from ridgeline.importing.suite import refuse_what_cannot_cross, suite_text
from ridgeline.importing.write import write_set
from support import notebook

SAMPLES = Path(nbgrader.__file__).parent


def raw(source):
    return {"cell_type": "raw", "metadata": {}, "source": source}


def saved(source, value=None):
    outputs = [{"data": {"text/plain": value}}] if value else []
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": outputs}


def otter(folder, solution, *tests, settings="", config=""):
    cells = [raw(f"# ASSIGNMENT CONFIG\n{config}"), raw(f"# BEGIN QUESTION\nname: q\n{settings}")]
    cells += [raw("# BEGIN SOLUTION"), solution, raw("# END SOLUTION")]
    cells += [raw("# BEGIN TESTS"), *tests, raw("# END TESTS"), raw("# END QUESTION")]
    (folder / "hw.ipynb").write_bytes(notebook(*cells))
    return read_assignment(folder / "hw.ipynb")


def earned(assignment, **answers):
    """By each generated test, on plain values."""
    plan, names, total = Plan(assignment), {}, 0
    refuse_what_cannot_cross(plan)
    exec(suite_text(plan, "hw", []), names)
    for test, points in names["QUESTIONS"][0].tests.items():
        try:
            test(*(answers[name] for name in inspect.signature(test).parameters))
            total += points
        except AssertionError:
            pass
    return total


def code_lines(text):
    lines = (
        line.partition("#")[0].replace("Error()", "Error").rstrip() for line in text.split("\n")
    )
    return [line for line in lines if line and line != "raise NotImplementedError"]


@pytest.mark.parametrize(
    "sample",
    [
        "docs/source/user_guide/source/ps1/problem1.ipynb",
        "tests/apps/files/test-hidden-tests.ipynb",
    ],
)
def test_students_see_what_nbgrader_shows_them(sample):
    theirs = nbformat.read(SAMPLES / sample, 4)
    total = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in theirs.cells)
    for step in ClearSolutions, ClearHiddenTests, ClearMarkScheme:
        step().preprocess(theirs, {})
    ours = read_assignment(SAMPLES / sample)[0].cells
    assert sum(cell.points for cell in ours) == total
    for cell in (each for each in ours if each.kind in (Kind.ANSWER, Kind.TEST)):
        assert code_lines(cell.shown) == code_lines(theirs.cells[cell.number - 1].source)


def test_autotest_lines_earn_nothing_unseen():
    cells = read_assignment(SAMPLES / "tests/apps/files/autotest-simple.ipynb")[0].cells
    assert {"AUTOTEST" in cell.problem for cell in cells if cell.points} == {True}


def test_a_course_may_have_its_own_delimiters(tmp_path):
    lines = [f"c.ClearHiddenTests.{s}_test_delimeter = '{s} secret'" for s in ("begin", "end")]
    (tmp_path / "nbgrader_config.py").write_text("\n".join(lines))
    solution = saved("x = 1") | {"metadata": {"nbgrader": {"solution": True}}}
    (tmp_path / "a.ipynb").write_bytes(notebook(solution, "# begin secret\n42\n# end secret"))
    assert not any("42" in cell.shown for cell in read_assignment(tmp_path / "a.ipynb")[0].cells)


def test_a_stub_is_otters(tmp_path):
    source = """\
a, b = 1, 2 # SOLUTION
d['k'] = a == b # SOLUTION
print(a, end='') #SOLUTION
c = 3 # SOLUTION NO PROMPT
e = 4 # IGNORE
def f(x):
    # BEGIN IGNORE
    x = 5
    # END IGNORE
    # BEGIN SOLUTION
    x += 6
    # END SOLUTION
    # BEGIN SOLUTION NO PROMPT
    return x
    # END SOLUTION
    ''' # BEGIN PROMPT
    return ...
    '''; # END PROMPT"""
    (cell,) = otter(tmp_path, source)[0].cells
    theirs = replace_solutions(remove_ignored_lines(source.split("\n")), "python")
    assert code_lines(cell.shown) == theirs
    names = {"d": {}}
    exec(cell.source, names)
    assert (names["c"], names["f"](1), "e" in names) == (3, 7, False)


@pytest.mark.parametrize("total", [None, 6, [1, 2, 4]])
@pytest.mark.parametrize("stated", [(None, None, None), (0, None, None), (2, None, 1), (0, 0, 0)])
def test_points_are_shared_as_otter_does(tmp_path, total, stated):
    config = '""" # BEGIN TEST CONFIG\npoints: {}\n""" # END TEST CONFIG\nassert x'
    tests = ["assert x" if each is None else config.format(each) for each in stated]
    cells = otter(tmp_path, "x = 1 # SOLUTION", *tests, settings=f"points: {total or ''}")[0].cells
    cases = [test_files.abstract_test.TestCase("", "", False, each, None, None) for each in stated]
    theirs = test_files.abstract_test.TestFile.resolve_test_file_points(total, cases)
    assert [cell.points for cell in cells[1:]] == [each.points for each in theirs]


def test_an_ok_test_must_give_its_saved_output(tmp_path):
    tests = saved("x > 1", "True"), saved("# HIDDEN\nx * 2", "np.int64(6)"), saved("x < 4")
    assignment, _ = otter(tmp_path, "x = 3 # SOLUTION", *tests, settings="points: [1, 2, 4]")
    assert [cell.hidden for cell in assignment.cells[1:]] == [False, True, False]
    assert [earned(assignment, x=x) for x in (3, 2, 1, 9)] == [7, 5, 4, 1]


def test_test_functions_may_be_all_or_nothing(tmp_path):
    tests = [f"def test(x):\n    assert x {claim}\ntest(x)" for claim in ("> 1", "< 4")]
    config, settings = "tests:\n  ok_format: false", "points: 2\nall_or_nothing: true"
    assignment, _ = otter(tmp_path, "x = 3 # SOLUTION", *tests, settings=settings, config=config)
    assert [earned(assignment, x=x) for x in (3, 9)] == [2, 0]


def test_only_public_files_are_taken(tmp_path):
    texts = {"a.csv": "1", "key.csv": "2", "tools.py": "open('b.txt')", "b.txt": "3"}
    for name, text in (texts | {"done.py": "x = 1 # SOLUTION"}).items():
        (tmp_path / name).write_text(text)
    config = "files: [a.csv, tools.py, done.py]\nautograder_files: [key.csv]"
    _, files = otter(tmp_path, "x = open('key.csv') # SOLUTION", config=config)
    assert files == {"data/a.csv": b"1", "data/b.txt": b"3", "tools.py": b"open('data/b.txt')"}


def test_a_test_function_is_called_whatever_the_format(tmp_path):
    test = "def test(x):\n    assert x == 3\ntest(x)  # IGNORE"
    assignment, _ = otter(tmp_path, "x = 3 # SOLUTION", test)
    assert [earned(assignment, x=x) for x in (3, 9)] == [1, 0]


def test_a_module_leaves_its_package(tmp_path):
    (tmp_path / "kit").mkdir()
    texts = {"a": "from kit.b import one", "b": "one = 1", "random": "", "__init__": ""}
    for name, text in texts.items():
        (tmp_path / "kit" / f"{name}.py").write_text(text)
    source = "import kit.a as a\nfrom kit.random import pick\nx = a.one # SOLUTION"
    assignment, files = otter(tmp_path, source, config="files: [kit]")
    assert files == {"a.py": b"from b import one", "b.py": b"one = 1"}
    assert assignment.cells[0].shown.startswith("import a as a\nfrom kit.random import")


@pytest.mark.parametrize("names", ["*", "code_of"])
def test_a_test_brings_what_it_takes_from_a_public_module(tmp_path, names):
    module = "from math import *\nx = 10\ndef code_of(n):\n    return floor(n) * x\nopen('no')"
    (tmp_path / "kit.py").write_text(module)
    source = f"from kit import {names}\nx = 3 # SOLUTION"
    assignment, _ = otter(tmp_path, source, "code_of(x) == 30")
    assert [earned(assignment, x=x) for x in (3, 9)] == [1, 0]


def test_a_module_that_students_lack_stays_out_of_the_suite(tmp_path):
    (tmp_path / "kit.py").write_text("right = 3")
    assignment, _ = otter(tmp_path, "x = 3 # SOLUTION", "from kit import right\nx == right")
    refuse_what_cannot_cross(Plan(assignment))
    assert assignment.cells[1].problem == "the grader lacks kit"


def nbgrader_cells(folder, *sources):
    """One with an assertion is a test for a point, and the others are answers."""
    kinds = {True: {"grade": True, "points": 1}, False: {"solution": True}}
    cells = [saved(each) | {"metadata": {"nbgrader": kinds["assert" in each]}} for each in sources]
    (folder / "hw.ipynb").write_bytes(notebook(*cells))
    return read_assignment(folder / "hw.ipynb")[0]


def test_a_name_that_a_test_deletes_is_gone_for_the_test_too(tmp_path):
    test = "f(), g()\ndel g\ntry:\n    g()\nexcept NameError:\n    pass\nelse:\n    assert False"
    plan = Plan(nbgrader_cells(tmp_path, "def f(): return g()\ndef g(): return 1", test))
    names = {}
    exec(suite_text(plan, "hw", []), names)
    names["replaced"] = lambda *_: contextlib.nullcontext()
    names["test_cell_2"](f=int, g=int)


def test_a_misspelt_delimiter_is_named(tmp_path):
    test = "### BEGIN HIDDEN TEST\nassert x\n### END HIDDEN TEST"
    (note,) = nbgrader_cells(tmp_path, "x = 1", test).notes
    assert note.startswith("Students can read all of cell 2")


def test_a_rule_at_the_top_is_not_front_matter(tmp_path):
    assignment = nbgrader_cells(tmp_path, "x = 1", "assert x")
    assignment.cells.insert(0, Cell(Kind.TEXT, 0, "---\n\nKeep: this: text\n\n---"))
    new = ProblemSet(Course(tmp_path), "hw")
    write_set(new, Plan(assignment), {}, 1)
    assert "Keep: this" in jupytext.read(new.lesson).cells[0].source


def test_a_crash_is_named_whole():
    with pytest.raises(UserError, match=r"^ParserError: while parsing"):
        apart(yaml.safe_load, "[1")


def test_the_solution_gets_all_that_a_modules_star_gives(tmp_path):
    (tmp_path / "kit.py").write_text("from math import *\none = 1")
    solution = saved("x = floor(one)") | {"metadata": {"nbgrader": {"solution": True}}}
    (tmp_path / "a.ipynb").write_bytes(notebook("from kit import *", solution, "x"))
    assignment, files = read_assignment(tmp_path / "a.ipynb")
    new = ProblemSet(Course(tmp_path), "hw")
    write_set(new, Plan(assignment), files, 1)
    assert "from kit import *" in new.solution.read_text("utf-8")


@pytest.mark.parametrize("config", ["files: a.csv", "autograder_files: keys", "tests: true"])
def test_a_setting_of_the_wrong_kind_is_named(tmp_path, config):
    with pytest.raises(UserError, match=rf"cell 1 .*{config.partition(':')[0]}"):
        otter(tmp_path, "x = 1 # SOLUTION", config=config)


def test_a_private_folder_is_private_outside_the_notebooks_folder_too(tmp_path):
    for folder in "hw", "solutions", "tables":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{folder[0]}.csv").write_text("1")
    source = "x = open('../tables/t.csv'), open('../solutions/s.csv') # SOLUTION"
    assert list(otter(tmp_path / "hw", source)[1]) == ["data/t.csv"]


@pytest.mark.parametrize(
    "damage",
    [
        {"cell_type": "Code"},
        {"metadata": None},
        {"outputs": [{"data": {"text/plain": 1}}]},
        {"attachments": {"a.png": None}},
        *({"metadata": {"nbgrader": {"grade": True, "points": p}}} for p in (math.nan, -1, [1])),
    ],
)
def test_a_damaged_cell_is_named(tmp_path, damage):
    solution = saved("x = 1") | {"metadata": {"nbgrader": {"solution": True}}}
    (tmp_path / "a.ipynb").write_bytes(notebook(solution, saved("assert x") | damage))
    with pytest.raises(UserError, match=r"(?i)cell 2 "):
        read_assignment(tmp_path / "a.ipynb")


def test_a_damaged_picture_is_left_out(tmp_path):
    text = raw("![](attachment:a.png)") | {"attachments": {"a.png": {"image/png": "x"}}}
    solution = saved("x = 1") | {"metadata": {"nbgrader": {"solution": True}}}
    (tmp_path / "a.ipynb").write_bytes(notebook(text, solution))
    assert "Cell 1 loses the image a.png" in read_assignment(tmp_path / "a.ipynb")[0].notes[0]
