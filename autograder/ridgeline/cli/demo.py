"""`demo`."""

from pathlib import Path

from ridgeline.cli.app import app
from ridgeline.common.console import say
from ridgeline.common.files import unused_path


@app.command()
def demo() -> None:
    """Grade a sample class in a new folder here, and say what to open."""
    from ridgeline.workflows.demo import SET, make_demo

    folder = unused_path(Path("ridgeline-demo")).resolve()
    say(f"Making a course and a sample class in {folder} ...")
    flags = [] if make_demo(folder) else ["--no-sandbox"]  # the samples are our own code
    graded, report = folder / "graded", folder / "report.html"
    for command in (
        ["grade", SET, str(folder / "submissions"), "--out", str(graded), *flags],
        ["report", SET, "--out", str(report)],
    ):
        say(f"\n$ ridgeline {' '.join(command)}")
        if failed := app([*command, "--course", str(folder)], standalone_mode=False):
            raise SystemExit(failed)
    say("\nOpen these:")
    say(f"  {graded / 'feedback' / 'sample_shrinks_the_intercept.html'}  (a named mistake)")
    say(f"  {graded / 'grades.csv'}  (the grades)")
    say(f"  {report}  (what to reteach)")
