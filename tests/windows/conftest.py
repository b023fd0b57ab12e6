"""A course in a folder whose name Windows' code page 1252 cannot spell. All output is piped."""

import shutil

import pytest

from support import CHECKOUT
from windows.programs import staff


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("windows") / "Łódź kurs").mkdir()
    return folder


@pytest.fixture(scope="session")
def course(home):
    """With the set `small`, as `new` makes it, and the set `sample` of tested answers."""
    root = home / "course"
    assert str(root) in staff(home, "init", root)
    staff(root, "new", "small")
    shutil.copytree(CHECKOUT / "tests/testing/sample", root, dirs_exist_ok=True)
    return root
