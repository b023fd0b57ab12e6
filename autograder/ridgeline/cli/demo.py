"""`demo`."""

from ridgeline.cli.app import app


@app.command()
def demo() -> None:
    """Grade a sample class in a new folder here, and say what to open."""
    from ridgeline.course.create import create_course
    from ridgeline.freeze.load import load_exam
    from ridgeline.sandbox.choose import NoConfinement, choose_launcher
    from ridgeline.workflows.demo import SET, unused_folder, write_sample_class

    folder = unused_folder("ridgeline-demo").resolve()
    print(f"Making a course and a sample class in {folder} ...", flush=True)
    problem_set = create_course(folder, only=[SET]).problem_set(SET)
    exam = load_exam(problem_set)
    write_sample_class(problem_set, exam, folder / "submissions")
    flags = []
    try:
        choose_launcher(exam, [folder])
    except NoConfinement:
        flags.append("--no-sandbox")  # the samples are our own code

    graded, report = folder / "graded", folder / "report.html"
    for command in (
        ["grade", SET, str(folder / "submissions"), "--out", str(graded), *flags],
        ["report", SET, "--out", str(report)],
    ):
        print(f"\n$ ridgeline {' '.join(command)}", flush=True)
        if failed := app([*command, "--course", str(folder)], standalone_mode=False):
            raise SystemExit(failed)
    print("\nOpen these:")
    print(f"  {graded / 'feedback' / 'sample_shrinks_the_intercept.html'}  (a named mistake)")
    print(f"  {graded / 'grades.csv'}  (the grades)")
    print(f"  {report}  (what to reteach)")
