"""Runs the real commands."""

import subprocess
import sys

WINE_HICCUP = 1359  # with this error, Wine fails to start about one program in 2,500


def start(folder, *arguments):
    command = [sys.executable, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    try:
        return subprocess.Popen(command, cwd=folder, **pipes)
    except OSError as error:
        if error.winerror != WINE_HICCUP:
            raise
        return subprocess.Popen(command, cwd=folder, **pipes)


def python(folder, *arguments, code=0):
    process = start(folder, *arguments)
    said = process.communicate()[0]
    assert process.returncode == code and "Traceback" not in said, said
    return said


def staff(folder, *arguments, code=0):
    return python(folder, "-m", "ridgeline", *arguments, code=code)
