"""Each slip that an author might make is reported with its file, its line and a remedy."""

import pytest

from new_sets import ANSWERS, MISTAKES, SOLUTION, SUITE, edit, new_set
from ridgeline.common.errors import UserError
from ridgeline.freeze.build import freeze
from support import ridgeline

QUESTION = (SUITE, "    question(")
FUNCTION = (SOLUTION, "def root_mean")
PROPERTY = (SUITE, "def keeps_units")
RETURN = "return float(np.sqrt(np.mean(errors**2)))"
CLAIM = "return close(score(3 * y, 3 * y_hat), 3 * score(y, y_hat))"
SOLVED = "solution.root_mean_squared_error"


def argument(text):
    return SUITE, "points=2,", f"points=2, {text},"


# The edit; the file and the text of the line to blame; words of the remedy.
SLIPS = {
    "syntax error": ((SOLUTION, "y - y_hat", "y -"), (SOLUTION, "errors ="), "SyntaxError"),
    "misspelt name": ((SOLUTION, "errors**", "erors**"), (SOLUTION, "erors"), "NameError"),
    "no return": ((SOLUTION, "return float", "float"), FUNCTION, "returned None"),
    "not finite": ((SOLUTION, RETURN, "return np.nan"), FUNCTION, "Return finite numbers"),
    "changed argument": ((SOLUTION, "errors = y -", "errors = y; y -="), FUNCTION, "on a copy"),
    "type that students lack": (
        (
            SOLUTION,
            "\ndef root_mean_squared_error(y: np.ndarray",
            "A = list\ndef root_mean_squared_error(y: A",
        ),
        FUNCTION,
        "has no A",
    ),
    "defined twice": (
        (SOLUTION, "", 'def root_mean_squared_error(a):\n    "Again."'),
        (SOLUTION, "error(a)"),
        "also defined on line 6",
    ),
    "no docstring": (
        (SOLUTION, '    """Give', '    pass; """Give'),
        QUESTION,
        "solution.py, line 6",
    ),
    "wrong import": ((SUITE, "import solution", "import soln"), (SUITE, "soln"), "ImportError"),
    "import without its package": (
        (SUITE, "from reference.demo import", "import"),
        (SUITE, "import solution"),
        "from `reference.SET`",
    ),
    "exit": ((SUITE, "", "raise SystemExit"), (SUITE, "raise"), "SystemExit. Mend"),
    "edge with no label": ((SUITE, '"one row"', "1"), QUESTION, "write a label"),
    "no such function": ((SUITE, SOLVED, "solution.rmse"), (SUITE, ".rmse"), "no attribute"),
    "function's name": ((SUITE, SOLVED, '"rmse"'), QUESTION, "pass a function"),
    "function from elsewhere": ((SUITE, SOLVED, "keeps_units"), QUESTION, "define keeps_units in"),
    "misspelt keyword": ((SUITE, "points=", "point="), QUESTION, "'point'"),
    "negative points": ((SUITE, "points=2", "points=-1"), QUESTION, "0 points or more"),
    "strategy not called": ((SUITE, "=predictions()", "=predictions"), QUESTION, "must be called"),
    "input not a tuple": ((SUITE, "y, y + rng.normal", "y + rng.normal"), QUESTION, "a tuple"),
    "too few arguments": ((SUITE, "y + rng.normal(1, 2, n)", ""), QUESTION, "one for each"),
    "argument not numbers": ((SUITE, "y + rng.normal(1, 2, n)", "{}"), QUESTION, "`y_hat: dict`"),
    "strategy crashes": ((SUITE, "3, n)", "3, m)"), (SUITE, "3, m)"), "NameError"),
    "strategy crashes later": ((SUITE, "3, n)", "3, 6 - n)"), (SUITE, "6 - n"), "ValueError"),
    "strategy misused": ((SUITE, "(3, 20)", "(30, 20)"), (SUITE, "(30, 20)"), "max_value"),
    "strategy too narrow": (
        (SUITE, "=predictions()", "=st.just(([1.0], [2.0]))"),
        QUESTION,
        "Widen the strategy",
    ),
    "edge not a tuple": ((SUITE, "([2.0], [5.0])", "[2.0]"), QUESTION, "'one row' a tuple"),
    "invalid edge": (argument("valid=lambda y, _: len(y) > 1"), QUESTION, "rejects the case"),
    "valid not a function": (argument("valid=True"), QUESTION, "make valid a function"),
    "valid's arguments": (argument("valid=lambda y: True"), QUESTION, "`valid` cannot be called"),
    "known disagrees": ((SUITE, "), 5.0)", "), 4.0)"), QUESTION, "disagrees with errors of 1"),
    "allowance a number": (argument("allowance=1e-6"), QUESTION, "make allowance a function"),
    "allowance's arguments": (argument("allowance=abs"), QUESTION, "`allowance` cannot be called"),
    "allowance's shape": (argument("allowance=lambda *_: (1, 2)"), QUESTION, "result is a number"),
    "allowance negative": (argument("allowance=lambda *_: -1"), QUESTION, "0 or more"),
    "returns a string": (argument('returns="w"'), QUESTION, "make returns a list"),
    "returns too many": (argument('returns=("w", "b")'), QUESTION, "the 2 parts"),
    "helpers not a list": (argument(f"helpers={SOLVED}"), QUESTION, "make helpers a list"),
    "helper in a circle": (argument(f"helpers=[{SOLVED}]"), QUESTION, "round in a circle"),
    "helper not a question": (argument("helpers=[keeps_units]"), QUESTION, "from the helpers of"),
    "property false": ((SUITE, "3 * score", "2 * score"), PROPERTY, "false of the solution"),
    "property's arguments": ((SUITE, "(score, y,", "(y,"), PROPERTY, "function under test"),
    "property with no return": ((SUITE, "return close", "close"), PROPERTY, "return its verdict"),
    "property gives an array": ((SUITE, CLAIM, "return y > 0"), PROPERTY, "np.all"),
    "property uses the reference": (
        (SUITE, "3 * score(", f"3 * {SOLVED}("),
        PROPERTY,
        "from the reference",
    ),
    "question not listed": (
        (SUITE, "", f"extra = question({SOLVED}, points=1, inputs=predictions())"),
        (SUITE, "extra ="),
        "add this question to QUESTIONS",
    ),
    "no questions": ((SUITE, "", "QUESTIONS = []"), (SUITE, "= []"), "at least one"),
    "list of functions": ((SUITE, "", "QUESTIONS = [close]"), (SUITE, "[close]"), "question(...)"),
    "no hint": (
        (MISTAKES, '"Your result is in squared units. What undoes that?"', '""'),
        (MISTAKES, "@mistake"),
        "write a hint",
    ),
    "mistake's arguments": (
        (MISTAKES, "no_root(y: np.ndarray, ", "no_root("),
        (MISTAKES, "@mistake"),
        "Give it the parameters of root_mean",
    ),
    "mistakes share a name": (
        (MISTAKES, "def sum_for_mean(y:", "def no_root( y:"),
        (MISTAKES, "no_root( y"),
        "Rename or remove",
    ),
    "mistake in the suite": (
        (
            SUITE,
            "",
            f'from ridgeline.authoring import mistake\n@mistake({SOLVED}, "?")\ndef f(): 1',
        ),
        (SUITE, "@mistake"),
        "move this mistake",
    ),
    "answer not an option": ((ANSWERS, '="steady"', '="x"'), (ANSWERS, "  choice("), "one of the"),
    "options a string": (
        (ANSWERS, '["bold", "steady"]', '"bold, steady"'),
        (ANSWERS, "  choice("),
        "make options a list",
    ),
    "name with spaces": ((ANSWERS, "why_one_", "why one "), (ANSWERS, "  written("), "Python name"),
    "rubric points as text": ((ANSWERS, ": 2}", ': "2"}'), (ANSWERS, "  written("), "its points"),
    "questions share a name": (
        (ANSWERS, '"why_one_miss_matters",', '"answer_better_forecaster",  # again'),
        (ANSWERS, "# again"),
        "two questions",
    ),
}


def place(problem_set, name, text):
    path = problem_set.course.root / name
    before = path.read_text(encoding="utf-8").partition(text)[0]
    return f"{path}, line {before.count(chr(10)) + 1}"


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_placed_and_explained(slip, tmp_path):
    change, blamed, remedy = SLIPS[slip]
    problem_set = new_set(tmp_path)
    edit(problem_set, *change)
    edit(problem_set, SUITE, "        small=", "        draws=8, small=")
    with pytest.raises(UserError) as caught:
        freeze(problem_set)
    message = str(caught.value)
    assert message.split(": ")[0].split(" (for")[0] == place(problem_set, *blamed), message
    assert remedy in message
    assert len(message) < 700


@pytest.mark.parametrize(
    ("name", "before", "blamed"),
    [(SOLUTION, "    errors =", "    while"), (MISTAKES, "    return np.mean", "@mistake")],
)
def test_the_command_stops_an_endless_loop_and_shows_no_traceback(name, before, blamed, tmp_path):
    problem_set = new_set(tmp_path)
    edit(problem_set, *argument("seconds=0.1"))
    edit(problem_set, name, before, f"    while abs(1): y.sum()\n{before}")
    done = ridgeline("freeze", cwd=tmp_path)
    assert done.returncode == 2
    assert done.stderr.startswith(f"ridgeline: {place(problem_set, name, blamed)}")
    assert "ran out of time" in done.stderr
    assert done.stderr.count("\n") == 1
