import io
import shutil
from contextlib import redirect_stderr, redirect_stdout

import pytest

from exports.platforms import SET
from ridgeline.cli import main
from support import copy_course, ridgeline


class Desk:
    """A graded course, and the commands run in this process to save their start-up."""

    def __init__(self, folder, monkeypatch):
        self.folder, self._monkeypatch = folder, monkeypatch
        monkeypatch.chdir(folder)

    def run(self, *arguments, status=0):
        self._monkeypatch.setattr("sys.argv", ["ridgeline", *map(str, arguments)])
        said = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
        with redirect_stdout(said), redirect_stderr(said), pytest.raises(SystemExit) as ended:
            main()
        text = said.buffer.getvalue().decode()
        assert ended.value.code == status, text
        return text

    def export(self, platform, sheet, *flags, status=0):
        (self.folder / f"sheet{platform.suffix}").write_bytes(sheet)
        return self.run(
            "export", platform.name, SET, f"sheet{platform.suffix}", *flags, status=status
        )

    def upload(self, platform):
        return self.folder / f"{SET}-{platform.name}-grades{platform.suffix}"

    def feedback(self, platform):
        return self.folder / f"{SET}-{platform.name}-feedback.zip"


@pytest.fixture(scope="session")
def _graded_courses():
    return {}


@pytest.fixture
def desk(_graded_courses, tmp_path, tmp_path_factory, monkeypatch):
    """desk(platform, hand_ins) grades each download once, and gives every test its own copy."""

    def make(platform, hand_ins, *, written=False):
        key = platform.name, tuple(hand_ins)
        if key not in _graded_courses:
            root = copy_course(tmp_path_factory.mktemp("graded") / "course", [SET]).root
            download = platform.download(root / "download.zip", hand_ins)
            done = ridgeline("grade", SET, download, "--out", "graded", cwd=root)
            assert done.returncode == 0, done.stderr
            _graded_courses[key] = root
        folder = shutil.copytree(_graded_courses[key], tmp_path / "course")
        (folder / "ridgeline.toml").write_text(f"format = 1\nwritten = {str(written).lower()}\n")
        return Desk(folder, monkeypatch)

    return make
