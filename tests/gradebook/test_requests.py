import os

import pytest

from ridgeline.common.errors import UserError

ANN = "request least_squares ann"


def test_a_request_is_open_until_its_answer_is_on_the_students_page(desk):
    desk.grade({"ann.ipynb": desk.wrong, "bob.ipynb": desk.wrong})
    with pytest.raises(UserError, match="no such request"):
        desk.run(f"{ANN} --answer No")
    desk.run(f"{ANN} --question predict --ask 'Is <b> needed?'")
    desk.run(f"{ANN} --question r_squared --ask Why?")
    assert "least_squares, ann, predict: Is <b> needed?" in desk.run("request")
    with pytest.raises(UserError, match="predict or r_squared"):
        desk.run(f"{ANN} --answer No")

    desk.run(f"{ANN} --question predict --answer 'Yes, <b> is.'")
    assert "predict" not in desk.run("request least_squares")
    page = desk.page("ann")
    assert "Is &lt;b&gt; needed?" in page and "Yes, &lt;b&gt; is." in page
    assert "request" not in desk.page("bob")
    desk.run(f"{ANN} --answer 'It has full marks.'")
    assert "No request is open." in desk.run("request")
    desk.run("undo")
    assert "r_squared: Why?" in desk.run("request") and "full marks." not in desk.page("ann")


def test_bytes_that_are_not_utf8_are_spelled_out_in_text_and_kept_in_paths(desk):
    odd = os.fsdecode(b"caf\xe9")
    desk.grade({f"{odd}.ipynb": desk.right}, out=desk.folder / odd)
    desk.run("request least_squares", odd, "--ask", f"Zoë {odd}", "--author", odd)
    assert r"Zoë caf\xe9" in desk.run("request")
    assert (desk.folder / odd / "grades.csv").exists()
    (desk.folder / f"{odd}.marking").touch()
    with pytest.raises(UserError, match="not a share"):
        desk.run("mark", desk.folder / f"{odd}.marking")
