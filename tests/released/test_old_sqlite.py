"""The gradebook's commands run on a real SQLite no newer than 3.31, as Ubuntu 20.04 has."""

import os
import shutil
import subprocess
import sys

import pytest

from installs import run

# Lazy binding lets this Python's sqlite3 load, though it was built for a newer library.
TERM = """
import os, shlex, sys
sys.setdlopenflags(os.RTLD_LAZY)
import sqlite3
assert sqlite3.sqlite_version_info < (3, 32), sqlite3.sqlite_version
from ridgeline.cli import commands
for line in sys.stdin:
    assert not commands(shlex.split(line), standalone_mode=False), line
"""
COMMANDS = """\
merge-marking errors ../errors-second_marker.marking
grade errors ../student/errors.ipynb --out again
roster ../term.csv
link sample12 errors
link sample12 errors --clear
group errors sample9 sample10
override errors sample3 7 --reason Appeal
import-marks errors ../marks.csv
share-marking errors third_marker
regrade errors --apply
feedback errors --out whole
export term
report errors
status
show sample3
"""


@pytest.mark.skipif(not shutil.which("micromamba"), reason="micromamba supplies the old SQLite")
def test_a_term_runs_on_an_old_sqlite(version_1):
    old = version_1 / "sqlite"
    run("micromamba", "create", "-y", "-p", old, "--no-deps", "-c", "conda-forge", "sqlite=3.30")
    (version_1 / "marks.csv").write_text("student,why_one_miss_matters\nsample6,1\n")
    done = subprocess.run(
        [sys.executable, "-c", TERM],
        input=COMMANDS,
        cwd=version_1 / "course",
        env=os.environ | {"LD_LIBRARY_PATH": str(old / "lib")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "errors: 7 / 8 (final)" in done.stdout
