"""Adds a set to an nbgrader course, which may have assignments and settings of its own."""

import ast
import re
from pathlib import Path

import nbformat

from ridgeline.checker.exam.file import dump_exam
from ridgeline.checker.exam.model import Exam
from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.course.paths import ProblemSet
from ridgeline.hosts.bundle import for_host
from ridgeline.hosts.nbgrader.settings import cases_file
from ridgeline.hosts.nbgrader.source import source_notebook
from ridgeline.release.publish import prepare, publish

# The classes are named, not imported: nbgrader would carry on past a failed import here, and
# execute the submissions itself.
_BLOCK = """\
# Ridgeline: begin. `ridgeline export nbgrader` writes these lines.
c.Autograde.exporter_class = "ridgeline.hosts.nbgrader.autograde.Exporter"
c.ExportApp.setdefault("plugin_class", "ridgeline.hosts.nbgrader.grades.CsvExport")
c.Ridgeline.sets = {sets}
c.Ridgeline.unconfined = {unconfined}
# Ridgeline: end
"""
_OLD_BLOCK = re.compile(r"(?ms)^# Ridgeline: begin.*?^# Ridgeline: end\n?")


def export_nbgrader(
    problem_set: ProblemSet, exam: Exam, out: Path, *, sandbox: bool = True
) -> Path:
    """Gives the source notebook's path."""
    name, source, config_file = exam.name, out / "source", out / "nbgrader_config.py"
    config = _configuration(config_file, name, sandbox)
    changes = {
        f"{name}.ipynb": nbformat.v4.writes(source_notebook(problem_set, exam)).encode(),
        # These are for working and handing in without nbgrader.
        **dict.fromkeys(["README.md", f"{name}.py", f"test_{name}.py"]),
    }
    bundle = for_host(prepare(problem_set, exam, source), changes)
    write_whole(cases_file(out, name), dump_exam(exam))
    config_file.write_text(config, encoding="utf-8")  # in place, to keep its owner and mode
    publish(problem_set, bundle, source)
    (source / f"{name}.zip").unlink()  # here it would hold the solutions
    return source / name / f"{name}.ipynb"


def _configuration(path: Path, name: str, sandbox: bool) -> str:
    text = path.read_text(encoding="utf-8") if path.exists() else "c = get_config()\n"
    theirs = _OLD_BLOCK.sub("", text)
    if re.search(r"(?m)^[^#\n]*Autograde\.exporter_class", theirs):
        raise UserError(
            f"{path} sets Autograde.exporter_class, which Ridgeline needs for itself. "
            "Remove that line, or export into a course of its own."
        )

    def listed(setting: str) -> set[str]:
        found = re.search(rf"(?m)^c\.Ridgeline\.{setting} = (\[[^]]*\])", text)
        return set(ast.literal_eval(found[1])) - {name} if found else set()

    sets = listed("sets") | {name}
    unconfined = listed("unconfined") | (set() if sandbox else {name})
    return f"{theirs.rstrip()}\n\n{_BLOCK.format(sets=sorted(sets), unconfined=sorted(unconfined))}"
