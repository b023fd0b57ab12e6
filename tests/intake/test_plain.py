import os
import stat
import zipfile

import pytest

from ridgeline.common.errors import Unreadable, UserError
from ridgeline.intake import download as downloads
from ridgeline.intake.plain import likeness

both_forms = pytest.mark.parametrize("form", ["folder", "zip"])


@both_forms
def test_each_student_has_the_name_of_their_file_or_folder(take, zipped, form):
    attempts, download = take(
        {
            "sample_01.ipynb": b"1",
            "sample_01.pdf": b"%PDF",
            "Sample Two.PY": b"2",
            "s.three/deep/er/hw (1).IPYNB": b"3",
            "s.three/.ipynb_checkpoints/hw-checkpoint.ipynb": b"old",
            "s.three/._hw.ipynb": b"fork",
            "s.three/env/lib/site-packages/numpy.py": b"library",
            "Zoë 山田.zip": zipped({"in.zip": zipped({"hw.ipynb": b"4"}), "__MACOSX/a.py": b""}),
            "mailed.ipynb.txt": b"5",
            "printed.pdf": b"%PDF",
            "blank/": b"",
            "forgot/.ipynb_checkpoints/hw.ipynb": b"old",
            "__MACOSX/._sample_01.ipynb": b"",
            ".DS_Store": b"",
            "roster.csv": b"",
            "check.py": b"",
        },
        form,
        handouts={"check.py"},
    )
    assert {label: download.files.read(each) for label, each in attempts.items()} == {
        "sample_01": {"sample_01.ipynb": b"1", "sample_01.pdf": b"4 bytes"},
        "Sample Two": {"Sample Two.PY": b"2"},
        "s.three": {"s.three/deep/er/hw (1).IPYNB": b"3"},
        "Zoë 山田": {"Zoë 山田.zip/in.zip/hw.ipynb": b"4"},
        "mailed": {"mailed.ipynb": b"5"},
        "printed": {"printed.pdf": b""},
        "blank": {},
        "forgot": {},
    }
    assert download.strays == ["check.py", "roster.csv"]


@both_forms
@pytest.mark.parametrize(
    ("paths", "labels"),
    [
        ("ann/hw.ipynb", "ann"),
        ("ann/bob.ipynb", "ann"),
        ("ann/a.ipynb,ann/b.ipynb", "ann"),
        ("ann/final.ipynb,ann/draft.ipynb,ann/least_squares (1).ipynb", "ann"),
        ("ann/mine.ipynb,ann/mine-Copy1.ipynb,ann/mine (2).ipynb", "ann"),
        ("ann/mine.ipynb,ann/algebra.py,ann/drawing.py,ann/fitting.py", "ann"),
        ("ann/v1/hw.ipynb,ann/v2/hw.ipynb,README.md", "ann"),
        ("submissions/ann.ipynb", "ann"),
        ("hw1/ann/hw.ipynb,README.md,__MACOSX/hw1/._ann", "ann"),
        ("spring/ann.ipynb,spring/bob/hw.ipynb,spring/cy.py", "ann,bob,cy"),
        ("spring/1001.py,spring/1002.py,spring/1003.py", "1001,1002,1003"),
        ("downloads/section 2/s1.ipynb,downloads/section 2/s2.ipynb", "s1,s2"),
        ("spring/sample_4021_88317_hw.ipynb", "sample_4021"),
        ("ann_2031_10_12.ipynb", "ann_2031_10_12"),
        ("ann_31_7_hw.ipynb,bob_31_7_hw.ipynb", "ann_31_7_hw,bob_31_7_hw"),
        ("cs_229_1_ann.ipynb,cs_229_2_bob.ipynb", "cs_229_1_ann,cs_229_2_bob"),
        ("homework_3_1_ann.py,homework_3_2_bob.py", "homework_3_1_ann,homework_3_2_bob"),
        ("sampleone_41_7_fit.ipynb,sampleone_41_8_notes.ipynb", "sampleone_41"),
        (
            "a_1_7_x.py,b_1_7_x.py,c_2_7_x.py,d_3_7_x.py,e_4_7_x.py",
            "a_1_7_x,b_1_7_x,c_2,d_3,e_4",
        ),
        ("sec1/ann.ipynb,sec1/bob/hw.ipynb,Section B/cy.py,di.py", "ann,bob,cy,di"),
        ("ann.py,Resubmissions/bob.py,on time/cy/hw.py,late/hw.py", "ann,bob,cy,late"),
        ("sec1/ann.ipynb,sec2/ann.ipynb", "ann (sec1),ann (sec2)"),
        ("sec1/sampleone_41_7_hw.py,sec2/sampletwo_42_8_hw.py", "sampleone_41,sampletwo_42"),
        ("sec1/hw.ipynb,seca/fit.ipynb,team1/fit.ipynb", "sec1,seca,team1"),
    ],
)
def test_a_lone_folder_is_a_student_unless_it_wraps_a_class(take, form, paths, labels):
    assert list(take(paths.split(","), form)[0]) == labels.split(",")


def test_names_that_look_alike_are_kept_apart(take):
    names = ["Ann", "ann", "ann (sec1)", "bob", "bob (1)", "Zoe", "Zoë", "s1", "s2"]
    assert list(take([f"{name}.py" for name in names], "zip")[0]) == sorted(names)
    assert set(map(likeness, names)) == {"ann", "bob", "zoe", "s1", "s2"}


def test_late_work_is_another_attempt_by_the_same_student(take):
    attempts, _ = take(["ann.py", "bob.py", "hw1 (late)/ann.py", "sec1/di.py", "sec1/late/cy.py"])
    assert {k: [a.late for a in (*v.others, v)] for k, v in attempts.items()} == {
        "ann": [False, True],
        "bob": [False],
        "cy": [True],
        "di": [False],
    }


def test_a_student_who_is_named_like_the_set_is_pointed_out(take):
    _, download = take(["hw1.ipynb", "hw1-ann.ipynb"])
    assert [note.partition(" was")[0] for note in download.notes] == ["hw1"]


def test_one_file_is_one_student(take, lay_out):
    assert list(take(lay_out(["ann.ipynb", "bob.ipynb"]) / "ann.ipynb")[0]) == ["ann"]


@pytest.mark.parametrize("out", [".", "graded", "results/first"])
def test_our_own_folders_are_no_students(take, lay_out, out):
    ours = ["grades.csv", "results.jsonl", "feedback/ann.html"]
    files = ["ann.ipynb", *(f"{folder}/{name}" for folder in (out, "old") for name in ours)]
    root = lay_out(files + [f"{out}/mine.py"] * (out != "."))
    assert list(take(root, out=root / out)[0]) == ["ann"]


def test_links_and_pipes_are_never_read(take, lay_out):
    root = lay_out(["ann/hw.ipynb", "bob/"])
    (root / "bob" / "hw.ipynb").symlink_to(root / "ann" / "hw.ipynb")
    (root / "cy").symlink_to(root / "ann")
    (root / "ann" / "loop").symlink_to(root)
    os.mkfifo(root / "di.ipynb")
    attempts, download = take(root)
    assert list(download.files.read(attempts.pop("ann"))) == ["ann/hw.ipynb"]
    assert list(attempts) == ["bob", "cy", "di"]
    for each in attempts.values():
        with pytest.raises(Unreadable, match="is a link"):
            download.files.read(each)


def test_a_link_in_a_zip_is_not_a_notebook(take, tmp_path):
    link = zipfile.ZipInfo("ann.ipynb")
    link.external_attr = stat.S_IFLNK << 16
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr(link, "bob.ipynb")
    attempts, download = take(tmp_path / "all.zip")
    with pytest.raises(Unreadable, match="is a link"):
        download.files.read(attempts["ann"])


def test_a_name_in_another_encoding_is_spelled_out(take, lay_out):
    root = lay_out([])
    (root / os.fsdecode(b"ren\xe9.ipynb")).write_bytes(b"1")
    attempts, download = take(root)
    assert list(download.files.read(attempts["ren\\xe9"]).values()) == [b"1"]


def test_a_bad_inner_zip_is_that_students_problem(take, zipped):
    nested = zipped({"hw.ipynb": b"1"})
    for _ in range(5):
        nested = zipped({"more.zip": nested})
    cases = {
        "cut short": zipped({"hw.ipynb": b"1" * 999})[:-30],
        "leads out": zipped({"../hw.ipynb": b"1"}),
        "over 64 MB": zipped({"hw.ipynb": bytes(65 * 2**20)}),
        "500 files": zipped({f"{n}.py": b"" for n in range(501)}),
        "other zips": nested,
    }
    attempts, download = take({f"{n}.zip": data for n, data in enumerate(cases.values())})
    for n, cause in enumerate(cases):
        with pytest.raises(Unreadable, match=cause):
            download.files.read(attempts[str(n)])


@pytest.mark.parametrize("name", ["../a.py", "a/../../b.py", "/etc/a.py", "..\\a.py", "C:\\a.py"])
def test_an_escaping_download_is_refused(take, name):
    with pytest.raises(UserError, match="leads out"):
        take(["ann.ipynb", name], "zip")


def test_a_damaged_download_is_refused_and_blames_no_student(take, lay_out):
    path = lay_out({"ann.ipynb": os.urandom(500)}, "zip")
    data = path.read_bytes()
    path.write_bytes(data[:100] + bytes(8) + data[108:])
    attempts, download = take(path)
    with pytest.raises(UserError, match="Download it again") as refusal:
        download.files.read(attempts["ann"])
    assert not isinstance(refusal.value, Unreadable)
    path.write_bytes(data[:300])
    with pytest.raises(UserError, match="damaged"):
        take(path)


def test_missing_empty_and_oversized_downloads(take, tmp_path, monkeypatch):
    with pytest.raises(UserError, match="no file or folder"):
        take(tmp_path / "absent")
    with pytest.raises(UserError, match="holds no submissions"):
        take(["README.md"])
    monkeypatch.setattr(downloads, "MOST_DOWNLOAD_BYTES", 10)
    with pytest.raises(UserError, match="unpacked"):
        take({"ann.ipynb": bytes(11)}, "zip")
