"""What is made of files that a person might read in more than one way."""

import json
from dataclasses import replace
from functools import cache

import pytest

from ridgeline.checker.exam.results import Doubt, Outcome, QuestionResult, Result, Status
from ridgeline.checker.notebook.find import find_answers
from ridgeline.checker.notebook.written import PLACEHOLDER, find_written
from ridgeline.course.paths import Course
from ridgeline.hosts.gradescope.run import results_json
from ridgeline.marking.answer_view import answer_blocks, open_notebook, written_in
from ridgeline.release.notebook import build_notebook
from ridgeline.release.script import build_script, script_blocks
from support import CHECKOUT, SETS, exam_of, notebook, solved

EXAM = exam_of("ridge")
ESSAY = "why_errors_differ"  # the lesson resumes after it with a ### heading
WORDS = "The training error only rises with the penalty."
RIGHT = "def predict(X, w, b):\n    return X @ w + b"
STUB = exam_of("least_squares").functions["predict"].stub
SHORT = next(iter(exam_of("least_squares").short_answers))


def text(source):
    return {"cell_type": "markdown", "source": source, "metadata": {}}


@cache
def handouts(name):
    built = build_notebook(Course(CHECKOUT).problem_set(name), exam_of(name))
    script = build_script(script_blocks(built, exam_of(name)), exam_of(name), hinted=True)
    return json.dumps(built.cells), script


def released(name="ridge"):
    return json.loads(handouts(name)[0])


def saved(cells, bare=False):
    return notebook(
        *(text(c["source"]) | {"cell_type": c["cell_type"]} if bare else c for c in cells)
    )


def after_answer(cells):
    tag = {"role": "answer", "question": ESSAY}
    return 1 + next(i for i, cell in enumerate(cells) if cell["metadata"]["ridgeline"] == tag)


def written(files, exam=EXAM):
    return find_written(find_answers(files, exam), exam)


def doubts(files):
    found = find_answers(files, exam_of("least_squares"))
    return found.candidates[0], *((each.kind, each.question) for each in found.doubts)


@pytest.mark.parametrize("name", SETS)
def test_an_untouched_release_is_blank_and_raises_no_doubt(name):
    exam, cells = exam_of(name), released(name)
    forms = [{"a.py": handouts(name)[1].encode()}, *({"a.ipynb": saved(cells, b)} for b in (0, 1))]
    for files in forms:
        assert not find_answers(files, exam).doubts
        for lesson in exam.lesson, "", exam_of("pls" if name != "pls" else "pcr").lesson:
            assert all(each.blank for each in written(files, replace(exam, lesson=lesson)).values())


def last_cell(cells):
    cells.append(text(WORDS))


def last_comment(cells):
    cells.append({"cell_type": "code", "source": f"# {WORDS}"})


def in_the_last_cell(cells):
    cells[-1]["source"] += f"\n\n{WORDS}"


def below_the_end_mark(cells):
    cell = cells[after_answer(cells)]
    cell["source"] = cell["source"].replace("-->", f"-->\n{WORDS}")


def above_the_question(cells):
    cells.insert(after_answer(cells) - 2, text(WORDS))


def in_the_lesson(cells):
    cells[after_answer(cells)]["source"] += f"\n\n{WORDS}"


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize("reworded", [False, True])
@pytest.mark.parametrize(
    "edit",
    [
        last_cell,
        last_comment,
        in_the_last_cell,
        below_the_end_mark,
        above_the_question,
        in_the_lesson,
    ],
)
def test_prose_outside_the_marks_reaches_a_marker(edit, reworded, bare):
    exam = replace(EXAM, lesson=EXAM.lesson.replace("A flexible", "Any")) if reworded else EXAM
    edit(cells := released())
    files = {"a.ipynb": saved(cells, bare)}
    answer = written(files, exam)[ESSAY]
    assert (answer.blank, answer.text) == (False, WORDS)
    assert WORDS in answer_blocks(written_in(open_notebook(files, exam), exam)[ESSAY], str)[0].text


def test_prose_in_another_file_reaches_a_marker():
    cells, script = released(), "\n\n".join([*solved("ridge"), handouts("ridge")[1]]).encode()
    cell = cells[after_answer(cells) - 1]
    cell["source"] = cell["source"].replace(f"*{PLACEHOLDER}*", WORDS)
    answers = written({"ridge.py": script, "ridge.ipynb": saved(cells)})
    assert answers.pop(ESSAY) == written({"a.ipynb": saved(cells)})[ESSAY]
    assert all(each.blank for each in answers.values())
    for files, shown in (
        ({"ridge.py": script + f'\n"""\n{WORDS}\n"""'.encode()}, WORDS),
        ({"notes.ipynb": notebook(text(WORDS))}, WORDS),
        ({"notes.md": WORDS.encode()}, WORDS),
        ({"notes.pdf": b"9 bytes"}, "notes.pdf"),
    ):
        assert shown in written({"ridge.py": script} | files)[ESSAY].text


def test_the_lessons_heading_is_no_answer_once_the_end_mark_is_deleted():
    cells = released()
    cell = cells[after_answer(cells)]
    cell["source"] = cell["source"].partition("-->")[2].strip()
    assert cell["source"].startswith("### ")
    assert written({"a.ipynb": saved(cells, bare=True)})[ESSAY].blank
    cells.insert(after_answer(cells), text(f"### My view\n{WORDS}"))
    assert written({"a.ipynb": saved(cells, bare=True)})[ESSAY].text == f"### My view\n{WORDS}"


@pytest.mark.parametrize(
    ("cell", "kind"),
    [
        (RIGHT.replace("predict", "Predict"), "other_name"),
        (RIGHT.replace("predict", "predcit"), "other_name"),
        (RIGHT.replace("predict", "fitted"), "other_name"),
        ("\n".join(f"# {line}" for line in RIGHT.split("\n")), "not_code"),
        (f"{STUB}\n    # return X @ w + b", "not_code"),
        (text(f"Mine:\n```python\n{RIGHT}\n```"), "not_code"),
        (f"{STUB}\n    # To do.\npredicted = 1", None),
    ],
)
def test_an_answer_that_is_there_but_cannot_be_graded_is_a_doubt(cell, kind):
    found = doubts({"a.ipynb": notebook(*solved("least_squares", predict=cell))})[1:]
    assert found == ((kind, "predict"),) * bool(kind)


@pytest.mark.parametrize("line", [f"# {SHORT} = 1", f"{SHORT.upper()} = 1", f"{SHORT[7:]} = 1"])
def test_so_is_a_short_answer(line):
    assert doubts({"a.ipynb": notebook(*solved(**{SHORT: line}))})[1][1] == SHORT


def test_the_fuller_file_is_graded_and_a_draft_matters_only_where_it_differs():
    full, script = notebook(*solved(predict=RIGHT)), "\n".join(solved(predict=RIGHT)).encode()
    assert doubts({"a.ipynb": notebook(RIGHT), "b.ipynb": full}) == ("b.ipynb",)
    assert doubts({"a.py": script + b"\nprint(1)", "b.ipynb": full}) == ("b.ipynb",)
    draft = notebook(RIGHT.replace("+", "-"))
    assert doubts({"a.ipynb": draft, "b.ipynb": full}) == ("b.ipynb", ("draft_differs", "predict"))


def test_gradescope_flags_a_doubt_and_gives_no_hidden_verdict_away():
    def status(points, when):
        questions = {"q": QuestionResult(points, 1, Outcome.PASSED if points else Outcome.WRONG)}
        result = Result(Status.GRADED, "", questions, doubts=[Doubt("any", "It is odd.", "q")])
        report = results_json(result, {"q": when})
        return report["extra_data"]["ridgeline_status"], report["tests"][0]["name"]

    assert status(1, "visible") == ("graded", "q")
    assert status(0, "visible") == status(1, "hidden") == ("held", "NOT FINAL")
