import pytest

from ridgeline.common.errors import UserError
from ridgeline.gradebook.store import gradebook_path

SET = "least_squares"


@pytest.fixture
def backup(desk):
    desk.grade({"ann.ipynb": desk.right})
    desk.run(f"override {SET} ann 3 --reason Appeal")
    desk.run("backup --out", desk.folder / "safe")
    desk.run(f"override {SET} ann 4 --reason Later")
    (path,) = (desk.folder / "safe").iterdir()
    return path


def test_a_backup_is_restored_and_what_it_replaced_can_be_too(desk, backup):
    saved = backup.read_bytes()
    desk.run("backup --restore", backup)
    assert desk.totals() == {"ann": 3} and "Appeal" in desk.page("ann")
    assert backup.read_bytes() == saved and not list(desk.out.glob("*-edited*"))
    desk.run("backup --restore", next(desk.course.root.glob("*.before-restore.bak")))
    assert desk.totals() == {"ann": 4}


@pytest.mark.parametrize("loss", [b"not a database" * 99, None], ids=["damaged", "gone"])
def test_a_lost_gradebook_is_restored(desk, backup, loss):
    path = gradebook_path(desk.course)
    path.write_bytes(loss) if loss else path.unlink()
    desk.run("backup --restore", backup)
    assert desk.grades()["ann"].total == 3


def test_a_bad_backup_changes_nothing(desk, backup):
    whole = backup.read_bytes()
    for data in b"", b"student,total\n" * 99, whole[: len(whole) // 2]:
        backup.write_bytes(data)
        with pytest.raises(UserError, match=f"{backup.name} is damaged"):
            desk.run("backup --restore", backup)
    assert desk.grades()["ann"].total == 4


def test_no_output_is_written_over_the_gradebook_or_a_backup(desk, backup):
    for command in "export term", f"report {SET}", f"similar {SET}":
        for path in gradebook_path(desk.course), backup:
            with pytest.raises(UserError, match="Give --out another"):
                desk.run(command, "--out", path)
    assert desk.grades()["ann"].total == 4
