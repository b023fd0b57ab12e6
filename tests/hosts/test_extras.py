import subprocess
import sys

import pytest

from support import CHECKOUT


@pytest.mark.parametrize("extra", ["nbgrader", "otter"])
def test_a_missing_extra_is_named(extra, tmp_path):
    without = f"import sys; sys.modules[{extra!r}] = None; from ridgeline.cli import main; main()"
    command = [sys.executable, "-c", without, "export", extra, "least_squares", "--out", tmp_path]
    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    assert done.returncode == 2
    assert f'pip install ".[{extra}]"' in done.stderr
    assert not list(tmp_path.iterdir())
