import pytest

from ridgeline.common.errors import UserError
from ridgeline.gradebook.marking.log import RubricChoice
from ridgeline.gradebook.store import open_gradebook
from ridgeline.web.marking_api import MarkingApi, MarkRequest
from ridgeline.workflows.marking import open_marking
from support import notebook, prose, solved

SET, WRITTEN = "least_squares", "why_disp_fades"


def state(desk):
    """Every recorded row, and every file of the graded folder."""
    unrecorded = "contents files runs output_files output_rules commands changes sqlite_sequence"
    with open_gradebook(desk.course) as book:
        tables = book.columns.keys() - unrecorded.split()
        rows = {each: book.db.execute(f"SELECT * FROM {each}").fetchall() for each in tables}
    return rows, {path: path.read_bytes() for path in desk.out.rglob("*") if path.is_file()}


def test_each_command_is_undone_and_redone_in_turn(desk):
    work = notebook(*solved(), *prose(**{WRITTEN: "It's \0 wt."}))
    marks = desk.download({"m.csv": f"student,{WRITTEN}\nann,0.1\n".encode()}) / "m.csv"
    steps = [
        lambda: desk.grade({"ann.ipynb": work, "b'ob.ipynb": desk.wrong}),
        lambda: desk.roster("username,name\nann,Sample One\nrobert,Sample Two\n"),
        lambda: desk.run("link robert", "b'ob"),
        lambda: desk.run(f"import-marks {SET}", marks),
        lambda: desk.run(f"override {SET} robert 3 --reason Appeal"),
        lambda: desk.run("export term --out", desk.folder / "term.csv"),
        lambda: desk.run(f"group {SET} ann robert"),
        lambda: desk.grade({"ann.ipynb": desk.wrong, "cy.ipynb": desk.right}),
    ]
    states = [state(desk)]
    for step in steps:
        step()
        states.append(state(desk))
        assert states[-1] != states[-2]
    for before in reversed(states[:-1]):
        desk.run("undo")
        assert state(desk) == before
    with pytest.raises(UserError, match="nothing to undo"):
        desk.run("undo")
    for after in states[1:]:
        desk.run("undo --redo")
        assert state(desk) == after


def test_undo_says_what_changed_and_passes_over_commands_that_changed_nothing(desk):
    desk.settings("written = false")
    files = desk.download({"ann.ipynb": desk.right})
    desk.run(f"grade {SET} --out", desk.out, files)
    desk.run(f"override {SET} ann 3 --reason Slip")
    for command in f"regrade {SET}", f"feedback {SET}", "show ann":
        desk.run(command)
    desk.run(f"grade {SET} --out", desk.out, files)
    said, full = desk.run("undo"), f"{desk.full:g}"
    assert f"Undid `override {SET}`" in said and f"ann: 3 / {full} → {full} / {full}" in said
    desk.run(f"excuse {SET} ann")
    with pytest.raises(UserError, match="nothing to redo"):
        desk.run("undo --redo")
    desk.run("undo")
    assert "not in the gradebook" in desk.run("undo") and not list(desk.out.rglob("*.*"))


def test_a_sitting_of_marking_is_one_command(desk):
    desk.grade({f"{n}.ipynb": notebook(*solved(), *prose(**{WRITTEN: n})) for n in ("ann", "bob")})
    with open_marking(desk.course, SET) as store:
        api = MarkingApi(store, "sample_ta")
        for group in api.question(WRITTEN)["groups"]:
            api.mark(WRITTEN, group["id"], MarkRequest(RubricChoice(extra=1), []))
    assert set(desk.totals().values()) == {desk.full + 1}
    assert "Changed (2)" in desk.run("undo")
    assert desk.totals() == {"ann": desk.full, "bob": desk.full}
