"""Calls a function that runs the notebook's code, in a process of its own with a time limit."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from ridgeline.common.errors import UserError

MOST_SECONDS = 900
Returned = TypeVar("Returned")


def apart(function: Callable[..., Returned], *arguments: Any) -> Returned:
    with tempfile.TemporaryDirectory() as scratch:
        call = Path(scratch, "call")
        call.write_bytes(pickle.dumps((function, arguments)))
        variables = {"MPLBACKEND": "agg", "IPYTHONDIR": scratch, "TMPDIR": scratch}
        os.chmod(scratch, 0o711)  # a confined worker's folder is in it
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-m", __name__, str(call)],
                cwd=scratch,
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                timeout=MOST_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise UserError(f"It ran for over {MOST_SECONDS} s. Shorten its slow cells.") from None
        if done.returncode or not call.with_name("result").is_file():
            last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise UserError(last or "Its code ended Python. Remove the cell that does so.")
        result: Returned = pickle.loads(call.with_name("result").read_bytes())
        return result


if __name__ == "__main__":
    path = Path(sys.argv[1])
    called, given = pickle.loads(path.read_bytes())
    try:
        path.with_name("result").write_bytes(pickle.dumps(called(*given)))
    except Exception as error:  # on one line, since only the last is read
        kind = "" if isinstance(error, UserError) else f"{type(error).__name__}: "
        sys.exit(kind + " ".join(str(error).split()))
