"""A login or a number that is a classmate's is a doubt for a person."""

import pytest

from ridgeline.checker.exam.own_numbers import own_cell
from support import exam_of, notebook, read_results, solved

SET = "least_squares"
QUESTION = exam_of(SET).own_question


@pytest.fixture
def desk(desk):
    desk.settings("written = false")
    return desk


def work(login, number_of=None):
    cell = own_cell(QUESTION, number_of or login).replace(repr(number_of or login), repr(login))
    return notebook(*solved(**{QUESTION.name: cell}))


def states(desk):
    """The points lost, and the kinds of doubt."""
    return {
        who: (desk.full - grade.total, *(each.kind for each in grade.doubts))
        for who, grade in desk.grades().items()
        if grade.submission
    }


def test_only_those_with_a_classmates_login_or_number_are_held(desk):
    desk.roster("name,email\nAnn Sample,ann@example.edu\nHal Sample,hal@example.edu\n")
    files = {
        "bob": work("ANN"),
        "cy": work("cy", number_of="ann"),
        "di": work("dii"),
        "ed": work("made-up"),
        "flo": work("made-up"),
        "gus": work("gus", number_of="nobody"),
        "ivy": work("hal"),
    }
    desk.grade({f"{who}.ipynb": data for who, data in files.items()})
    desk.grade({"ann@example.edu.ipynb": work("ann")}, out=desk.folder / "later")
    found = states(desk)
    (ann,) = found.keys() - files.keys()
    assert found == {
        ann: (0,),
        "bob": (0, "classmates_login"),
        "cy": (1, "classmates_number"),
        "di": (0,),
        "ed": (0, "classmates_login"),
        "flo": (0, "classmates_login"),
        "gus": (1,),
        "ivy": (0, "classmates_login"),
    }
    assert f"is that of {ann}" in desk.run(f"review {SET} bob")
    assert "also typed" not in desk.page("ed")

    desk.run(f"review {SET} bob --accept")
    desk.run(f"override {SET} ivy 0 --question {QUESTION.name} --reason copied")
    desk.run(f"group {SET} ed flo")
    assert [who for who, state in states(desk).items() if state[1:]] == ["cy"]


def test_a_later_download_reaches_the_graded_folder(desk):
    desk.grade({"cy.ipynb": work("cy", number_of="ann"), "bob.ipynb": work("bob")})
    assert read_results(desk.out)["cy"]["status"] == "graded"
    desk.grade({"ann.ipynb": work("ann")}, out=desk.folder / "later")
    assert read_results(desk.out)["cy"]["status"] == "held"
