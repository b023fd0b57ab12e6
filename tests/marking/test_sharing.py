import sqlite3
from contextlib import closing, contextmanager

import pytest

from marking.samples import CLASS, FIRST, SECOND, SET, edit, give, group_of, handed_in, points
from ridgeline.common.errors import UserError
from ridgeline.marking import pack_shares
from ridgeline.marking.share_file import open_share
from ridgeline.web.marking_api import MarkingApi
from ridgeline.workflows.marking import take_rubric


def share(office, *markers, flags=("--names",)):
    office.run("share-marking", SET, *markers, *flags, "--out", office.root)
    return [office.root / f"{SET}-{marker}.marking" for marker in markers]


@contextmanager
def away(path):
    with open_share(path) as store:
        yield MarkingApi(store, store.marker)


def test_shares_cover_what_is_unmarked_once_and_merging_can_be_repeated(office):
    with office.api() as api:
        give(api, "sample_01", 1, 2)
    paths, dealt = share(office, "second", "third"), []
    for path in paths:
        with away(path) as api:
            for student in filter(lambda each: group_of(api, each), CLASS):
                dealt.append(student)
                give(api, student, 1)
    assert sorted(dealt) == [f"sample_0{n}" for n in (2, 3, 5, 6, 7)]
    assert f"{FIRST}: all marked." in office.run("merge-marking", SET, *paths)
    assert [points(office, student) for student in CLASS] == [2, 1, 1, 0, 1, 1, 1]
    assert "+1: Sees" in office.feedback("sample_06")
    with office.api() as api:
        give(api, "sample_06", zero=True)
    history = office.run("show", "sample_06")
    assert office.run("merge-marking", SET, *reversed(paths)).count("nothing new") == 2
    assert office.run("show", "sample_06") == history


def test_a_conflict_holds_the_mark_and_keeps_both_sides(office):
    (path,) = share(office, "second")
    with office.api() as home, away(path) as api:
        for each in home, api:
            give(each, "sample_02", 1)
        give(home, "sample_01", 1, comment="Half.")
        give(api, "sample_01", 1, 2)
        give(home, "sample_05", 2)
        give(api, "sample_05", 1)
        api.undo()
        said = office.run("merge-marking", SET, path)
        assert "(1):" in said and "first: 1 'Half.' | second: 2" in said
        assert [points(office, f"sample_0{n}") for n in (1, 2, 5)] == [None, 1, 1]
        give(home, "sample_01", 2, settles=True)
        home.undo()
        assert len(group_of(home, "sample_01")["versions"]) == 2
        give(home, "sample_01", 2, settles=True)
        give(api, "sample_02", 1, 2)  # the same file comes back again, with more in it
    said = office.run("merge-marking", SET, path)
    assert "first: 1 | second: 2" in said and points(office, "sample_01") == 1


def test_rubric_changes_merge_and_their_conflicts_hold_marks(office):
    (path,) = share(office, "second")
    with office.api() as home, away(path) as api:
        give(home, "sample_01", 1)
        edit(home, 1, 0.75, "Sees a bend.")
        edit(home, 2, 1, "Unwanted.", removed=True)
        edit(api, 1, 0.5, "Sees a curve.")
        edit(api, None, 0.25, "Tries.")
        give(api, "sample_02", 2, 3)
        said = office.run("merge-marking", SET, path)
        assert "rubric: first: +0.75 'Sees a bend.' | second: +0.5 'Sees a curve.'" in said
        assert (points(office, "sample_01"), points(office, "sample_02")) == (None, None)
        assert "first: removed +1 'Unwanted.', which holds 1 answer" in said
        with pytest.raises(UserError, match="Choose the version"):
            edit(home, 1, 0.5, "Sees a curve.")
        edit(home, 1, 0.5, "Sees a curve.", settles=True)
        edit(home, 2, 1, "Unwanted.", removed=True, settles=True)
    assert (points(office, "sample_01"), points(office, "sample_02")) == (0.5, 0.25)


def test_rubric_edits_reach_shares_that_are_out(office):
    sent_back, still_out = share(office, "second", "third")
    with office.api() as home:
        edit(home, None, -0.5, "From home.")
    with away(sent_back) as api:
        edit(api, 1, 0.5, "From a share.")
    assert "now has the class's rubric" in office.run("merge-marking", SET, sent_back)
    office.run("share-marking", SET, "--rubric", "--out", office.root)
    rubric = office.root / f"{SET}-rubric.marking"
    assert [take_rubric(still_out, rubric) for _ in range(2)] == [2, 0]
    for path in sent_back, still_out:
        with away(path) as api:
            comments = [each["value"].comment for each in api.question(FIRST)["items"]]
            assert comments[::2] == ["From a share.", "From home."]
    with pytest.raises(UserError, match="only a rubric"):
        office.run("mark", rubric)


def test_a_merge_meets_a_resubmission_and_a_csv(office):
    (path,) = share(office, "second")
    with away(path) as api:
        give(api, "sample_01", 1)
        give(api, "sample_05", 1)
    office.grade({"sample_01": handed_in("sample_01", "Something new.")})
    (office.root / "marks.csv").write_text(f"student,{FIRST}\nsample_05,2\n")
    office.run("import-marks", SET, office.root / "marks.csv", "--author", "sheet")
    said = office.run("merge-marking", SET, path)
    assert "Kept but not counted" in said and "sheet: 2 | second: 1" in said
    assert points(office, "sample_01") is None


def test_a_class_that_is_read_in_batches_gets_the_same_shares(office, monkeypatch):
    def contents(path):
        with open_share(path) as store:
            return [
                (store.answer(question, group), store.notebook(question, group))
                for question in store.questions.values()
                for group in question.groups.values()
            ]

    at_once = contents(*share(office, "second", flags=()))
    office.run("share-marking", SET, "second", "--recall")
    monkeypatch.setattr(pack_shares, "_ANSWERS_TO_A_BATCH", 3)
    assert contents(*share(office, "third", flags=())) == at_once and len(at_once) > 3


def test_a_share_has_no_names_and_is_never_overwritten(office):
    (path,) = share(office, "second", flags=())
    with away(path) as api:
        everything = [
            (api.read(question, group["id"], whole), api.names(question, group["id"]))
            for question in (FIRST, SECOND)
            for group in api.question(question)["groups"]
            for whole in (False, True)
        ]
    assert "Signed, [student]." in repr(everything) and "sample_0" not in repr(everything)
    before = path.read_bytes()
    with pytest.raises(UserError, match="--recall"):
        share(office, "second")
    assert "took back 6 answers" in office.run("share-marking", SET, "second", "--recall")
    share(office, "second")
    assert path.read_bytes() == before and path.with_stem(f"{path.stem}-2").exists()


def test_one_bad_file_merges_nothing(office):
    (good,) = share(office, "second")
    with away(good) as api:
        give(api, "sample_01", 1)
    bad, data = office.root / "bad.marking", good.read_bytes()

    def refused(words):
        with pytest.raises(UserError, match=words):
            office.run("merge-marking", SET, good, bad)

    refused("There is no file")
    with pytest.raises(UserError, match="not a share"):
        office.run("merge-marking", SET, good, office.root / "gradebook.sqlite")
    for contents in b"", b"student,points\n" * 20, data[: len(data) // 2]:
        bad.write_bytes(contents)
        refused("not a share")
    cover = "UPDATE cover SET data = CAST({} AS BLOB)"
    for change, words in {
        "PRAGMA user_version = 3": "newer Ridgeline",
        cover.format(f"replace(CAST(data AS TEXT), '{SET}', 'ridge')"): "share of ridge",
        cover.format("json_set(CAST(data AS TEXT), '$.topics', json('[]'))"): "no answer from",
    }.items():
        bad.write_bytes(data)
        with closing(sqlite3.connect(bad, isolation_level=None)) as db:
            db.execute(change)
        refused(words)
    assert points(office, "sample_01") is None
