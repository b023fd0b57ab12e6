"""No grade is final on a guess: the plain reading is taken, or a person is asked."""

import json
import shlex

import pytest

from ridgeline.batch import grader
from ridgeline.checker.exam.results import Doubt
from ridgeline.checker.notebook.written import answer_label, end_mark
from ridgeline.common.errors import UserError
from ridgeline.gradebook import attempts
from ridgeline.gradebook.runs import Answer
from ridgeline.intake import unpack
from ridgeline.workflows import grade_all
from support import exam_of, notebook, read_results, solution_cells, solved

SET = "least_squares"
EXAM = exam_of(SET)
ESSAY = next(iter(EXAM.written))
STUBS = "\n\n".join(each.stub for each in EXAM.functions.values()).encode()
DRAFT = notebook(solution_cells()["predict"])
PENALTY = 'timezone = "UTC"\nwritten = false\n[late]\npercent_per_day = 10\n'


@pytest.fixture
def desk(desk):
    desk.settings("written = false")
    return desk


def attempt(minute, file, who="ann"):
    return f"HW_{who}_attempt_2031-03-04-10-{minute:02}-00_{file}"


def state(desk, who="ann"):
    """The total and the kinds of doubt, on which the gradebook and the folder must agree."""
    grade, row = desk.grades()[who], read_results(desk.out)[who]
    assert (row["total"], row["status"] == "held") == (grade.total, bool(grade.doubts))
    assert not (grade.doubts and grade.final)
    return grade.total, *(each.kind for each in grade.doubts)


def offered(desk, words):
    """Run the command that `review` prints after these words."""
    line = next(line for line in desk.run(f"review {SET}").splitlines() if words in line)
    return desk.run(shlex.join(shlex.split(line.partition(": ridgeline ")[2])))


def unanswered(*more):
    labels = [f"{answer_label(name)}\n{end_mark(name)}" for name in EXAM.written]
    return notebook(*solved(), *({"cell_type": "markdown", "source": s} for s in (*labels, *more)))


def test_another_sets_download_is_refused_and_changes_nothing(desk):
    ours = {attempt(1, "hw.ipynb", who): desk.right for who in ("ann", "bob", "cy")}
    theirs = {attempt(9, "hw.ipynb", who): notebook(*solved("ridge")) for who in ("ann", "di")}
    desk.grade(ours)
    before = desk.grades(), read_results(desk.out)
    with pytest.raises(UserError, match=r"2 of the 3 .* but on ridge"):
        desk.grade(theirs | {attempt(9, "hw.ipynb", "cy"): b"{"})
    assert (desk.grades(), read_results(desk.out)) == before
    desk.grade(theirs | ours)  # a few wrong files are those students' own slips
    assert state(desk) == (desk.full,) and desk.grades()["di"].status == "unreadable"


@pytest.mark.parametrize("downloads", [[[0, 1]], [[0], [1]], [[1], [0]]])
def test_an_untouched_handout_never_replaces_work(desk, downloads):
    files = [(attempt(1, "hw.ipynb"), desk.right), (attempt(2, f"{SET}.py"), STUBS)]
    for some in downloads:
        desk.grade(dict(files[index] for index in some))
    assert state(desk) == (desk.full,)
    assert "2: HW_ann" in desk.run("show ann")


def test_a_cut_short_notebook_beside_a_draft_is_held_and_in_no_export(desk):
    files = {"ann/hw.ipynb": desk.right[:-99], "ann/hw-Copy1.ipynb": DRAFT, "bob.ipynb": DRAFT}
    assert "ann/hw.ipynb is cut short" in desk.grade(files)
    assert state(desk) == (desk.predict, "damaged_file")
    assert "1 held for review" in desk.run("status")
    assert ",held" in (desk.out / "grades.csv").read_text()
    desk.run("export term --out", desk.folder / "term.csv")
    ann = (desk.folder / "term.csv").read_text().splitlines()[1]
    assert "held by a doubt" in ann and f",{desk.predict:g}," not in ann

    assert "(final)" in offered(desk, "To accept")
    desk.grade(files)
    assert state(desk) == (desk.predict,)
    desk.grade(files | {"ann/hw.ipynb": desk.right[:-98]})
    assert state(desk) == (desk.predict, "damaged_file")
    desk.run(f"override {SET} ann 5 --reason 'Read by hand'")
    assert state(desk) == (5,)


def test_a_late_folder_is_its_students_and_any_other_is_a_doubt(desk):
    desk.settings(PENALTY)
    names = "bob", "cy", "di", "ed"
    files = {f"late/{who}.ipynb": desk.right for who in names}
    desk.grade(files | {f"{p}.ipynb": desk.right for p in ("ann", "friday/fay", "friday/gus")})
    assert set(desk.totals()) == {"ann", "friday", *names}
    assert [key for key, each in desk.grades().items() if each.final] == ["ann"]
    assert "days-late" in desk.run("show bob")
    assert state(desk, "friday") == (desk.full, "several_students")


def test_files_that_differ_are_held_until_one_is_chosen(desk):
    files = {"ann/a.ipynb": desk.wrong, "ann/b.ipynb": desk.right}
    desk.grade(files)
    assert state(desk) == (desk.full - desk.predict, "files_differ")
    for options, cause in ("--file c.py", "Give one of"), ("--attempt 4", "no attempt 4"):
        with pytest.raises(UserError, match=cause):
            desk.run(f"review {SET} ann {options}")
    offered(desk, "To grade the other file")
    assert state(desk) == (desk.full,)
    desk.grade(files)
    desk.run(f"regrade {SET} --apply")
    assert state(desk) == (desk.full,)


def test_a_chosen_attempt_stays_until_new_files_come(desk):
    first, second = {attempt(1, "a.ipynb"): desk.right}, {attempt(2, "a.ipynb"): desk.wrong}
    desk.grade(first | second)
    assert state(desk) == (desk.full - desk.predict,)
    desk.run(f"review {SET} ann --attempt 1")
    assert state(desk) == (desk.full,)
    for download in second, {attempt(0, "a.ipynb"): DRAFT}, first | second:
        desk.grade(download)
        assert state(desk) == (desk.full,)
    desk.grade({attempt(3, "a.ipynb"): desk.right[:-9]})
    assert state(desk) == (desk.full,)  # no reading of the damaged file could add a point
    desk.grade({attempt(4, "b.ipynb"): DRAFT})
    assert set(state(desk)) == {desk.predict, "fewer_answers"}


def test_a_damaged_last_attempt_is_a_doubt_and_all_of_a_kind_can_be_accepted(desk):
    people = "ann", "bob"
    desk.grade({attempt(1, "a.ipynb", who): desk.wrong for who in people})
    desk.grade({attempt(2, "a.ipynb", who): desk.right[:-9] for who in people})
    assert state(desk) == (desk.full - desk.predict, "later_attempt")
    offered(desk, "To accept all 2")
    assert all(each.final for each in desk.grades().values())


def test_an_old_download_with_no_times_is_a_doubt(desk):
    old, new = {"ann.ipynb": desk.wrong}, {"ann.ipynb": desk.right}
    for download in old, new, old:
        desk.grade(download)
    assert state(desk) == (desk.full - desk.predict, "which_attempt")
    offered(desk, "To make it count")
    desk.grade(old)
    assert state(desk) == (desk.full,)


def test_names_that_look_alike_are_held_and_so_are_their_attempts_once_linked(desk):
    desk.grade({"ann.ipynb": desk.wrong, "ann (1).ipynb": desk.right})
    assert state(desk)[1:] == state(desk, "ann (1)")[1:] == ("alike_names",)
    desk.run("link ann 'ann (1)'")
    assert [each.kind for each in desk.grades()["ann"].doubts] == ["which_attempt"]


def test_a_choice_reaches_the_whole_group(desk):
    desk.grade({"red_41_7_hw.ipynb": desk.right, "blue_42_8_hw.py": STUBS})
    desk.run(f"group {SET} 41 42")
    assert state(desk, "red_41") == (0, "fewer_answers")
    offered(desk, "To make it count")
    assert state(desk, "red_41") == state(desk, "blue_42") == (desk.full,)


def test_days_late_outlast_a_file_that_is_saved_again_or_mended(desk):
    desk.settings(PENALTY)
    desk.grade({"ann.ipynb": desk.right, "bob_LATE_41_7_hw.ipynb": b"{"} | {"cy_42_8_hw.py": STUBS})
    for who in "ann", "41":
        desk.run(f"days-late {SET} {who} 3")
    for name in "ann", "bob_41":
        path = desk.download({f"{name}.ipynb": desk.right + b"\n"}) / f"{name}.ipynb"
        desk.run(f"grade {SET}", path, "--out", desk.out)
        assert state(desk, name) == (pytest.approx(0.7 * desk.full),)
    assert len(desk.totals()) == 3  # one mended file leaves the class in its folder
    desk.grade({attempt(1, "a.ipynb"): desk.right})
    assert "days_late" in [each.kind for each in desk.grades()["ann"].doubts]


def test_any_kind_of_doubt_holds_a_grade_only_if_it_could_change_it(desk, monkeypatch):
    def doubting(*arguments, real=grader.grade, **options):
        result = real(*arguments, **options)
        result.doubts.append(Doubt("new_kind", "Something is odd.", "predict"))
        return result

    monkeypatch.setattr(grader, "grade", doubting)
    desk.grade({"ann.ipynb": desk.wrong, "bob.ipynb": desk.right})
    assert (state(desk)[1:], state(desk, "bob")[1:]) == (("new_kind",), ())
    assert read_results(desk.out)["ann"]["reason"] == "Something is odd."
    desk.run(f"override {SET} ann 0 --question predict --reason 'Read by hand'")
    assert desk.grades()["ann"].final


def test_prose_in_a_pdf_waits_for_a_marker_even_from_another_attempt(desk):
    desk.settings("")
    files = {attempt(1, "hw.ipynb", who): unanswered() for who in ("ann", "bob", "cy")}
    desk.grade(files | {attempt(1, "a.pdf", "bob"): b"%PDF", attempt(2, "a.pdf"): b"%PDF"})
    assert desk.grades()["cy"].final and ESSAY in desk.grades()["bob"].unmarked
    assert state(desk) == (desk.full, "fewer_answers")
    offered(desk, "To join the two")
    assert state(desk) == (desk.full,) and ESSAY in desk.grades()["ann"].unmarked


def test_a_mark_on_an_answer_that_was_taken_for_blank_still_counts(desk, monkeypatch):
    desk.settings("")
    files = dict.fromkeys(["ann.ipynb", "bob.ipynb"], unanswered("They bend."))
    with monkeypatch.context() as patch:  # as version 1 read them
        blank = dict.fromkeys(EXAM.written, Answer("blank", found=True, blank=True))
        patch.setattr(grade_all, "_written_answers", lambda *_: blank)
        desk.grade(files)
    marks = desk.download({"m.csv": f"student,{ESSAY}\nann,1\n".encode()}) / "m.csv"
    desk.run(f"import-marks {SET}", marks)
    desk.credit(0.5)
    desk.run(f"regrade {SET} --apply")
    assert [each.questions[ESSAY].points for each in desk.grades().values()] == [1, None]


def test_files_that_version_1_took_in_without_their_pdf_are_the_same_attempt(desk, monkeypatch):
    def origin(*facts, real=attempts.Origin, documents_kept):
        return real(*facts)

    files = {"ann.ipynb": desk.wrong, "ann.pdf": b"%PDF"}
    with monkeypatch.context() as patch:
        patch.setattr(unpack, "MOST_DOCUMENTS", 0)
        patch.setattr(attempts, "Origin", origin)
        desk.grade(files)
    desk.run(f"override {SET} ann 5 --reason Appeal")
    desk.grade(files)
    assert desk.grades()["ann"].final


def test_a_function_in_a_text_cell_and_an_old_format_are_graded(desk):
    lines = [{"cell_type": "code", "input": cell.splitlines()} for cell in solved()]
    files = {"old.ipynb": json.dumps({"nbformat": 2, "worksheets": [{"cells": lines}]}).encode()}
    for kind in "markdown", "raw":
        cell = {"cell_type": kind, "source": solution_cells()["predict"]}
        files[f"{kind}.ipynb"] = notebook(*solved(predict=cell))
    desk.grade(files)
    assert {state(desk, who) for who in ("old", "markdown", "raw")} == {(desk.full,)}
