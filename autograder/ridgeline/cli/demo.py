"""`demo`."""

import shutil
import sysconfig
from contextlib import chdir
from pathlib import Path

from ridgeline.cli.app import app
from ridgeline.common.console import quoted, say
from ridgeline.common.files import unused_path


@app.command()
def demo() -> None:
    """Grade a sample class in a new folder here, and say how to open its pages."""
    folder = unused_path(Path("ridgeline-demo")).resolve()
    say(f"Making a course and a sample class in {folder} ...")
    from ridgeline.workflows.demo import SET, can_confine, make_course, write_sample_class

    course = make_course(folder)
    sample = write_sample_class(course, folder)
    flags = "" if can_confine(course) else " --no-sandbox"  # the samples are our own code
    with chdir(folder):
        _run(f"grade {SET} {sample.early_download.name} --out graded{flags}")
        _run(f"grade {SET} {sample.download.name} --out graded{flags}")
        _run(f"roster {sample.sheet.name}")
        _run(f"days-late {SET} --sheet {sample.days_late.name} --author sample_ta")
        _run(f"similar {SET} --out similar.html")
        _run(f"report {SET} --out report.html")
    say(
        f"\nThe course is ready for review, marking and export. These are in {folder}:",
        "  graded/feedback/samplealder_4102.html  A student's page, with a named mistake",
        "  report.html, similar.html              What to reteach, and the copied pair",
        "  submissions.zip, gradebook.csv         Canvas's files, to drop on the pages",
        "\nTo open the pages:",
        f"  cd {quoted(str(folder))}",
        f"  {_program()} serve{flags}",
    )


def _program() -> str:
    """After `run.py demo`, the command is in an environment that nobody has activated."""
    ours = shutil.which("ridgeline", path=sysconfig.get_path("scripts"))
    return quoted(ours) if ours and ours != shutil.which("ridgeline") else "ridgeline"


def _run(command: str) -> None:
    say(f"\n$ ridgeline {command}")
    if failed := app(command.split(), standalone_mode=False):
        raise SystemExit(failed)
