"""Grades the submission in Gradescope's container, and writes its results.json."""

import json
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ridgeline.batch.grader import Grader
from ridgeline.checker.display import question_text
from ridgeline.checker.exam.doubts import holding
from ridgeline.checker.exam.file import load_exam
from ridgeline.checker.exam.results import Outcome, Result, Status
from ridgeline.common.files import write_whole
from ridgeline.hosts.folder import CASES, grade_folder, remarks
from ridgeline.sandbox.choose import choose_launcher

VISIBILITY = "visibility.json"


def results_json(result: Result, visibility: Mapping[str, str]) -> dict[str, Any]:
    """Gradescope has no way to withhold a score, so a missing one is a failed test of its own."""
    tests: list[dict[str, Any]] = [
        {
            "name": name,
            "score": question.points or 0.0,
            "max_score": question.max_points,
            "status": "passed" if question.outcome is Outcome.PASSED else "failed",
            "output": question_text(name, question, points=False),
            "visibility": visibility[name],
        }
        for name, question in result.questions.items()
    ]
    unseen = [name for name, when in visibility.items() if when != "visible"]
    graded, text = result.status is Status.GRADED, remarks(result, unseen)
    status = "held" if graded and holding(result, unseen) else result.status
    if status != Status.GRADED:
        notice = {"score": 0.0, "status": "failed", "visibility": "visible", "output": text}
        tests.insert(0, {"name": "NOT FINAL" if graded else "NOT GRADED"} | notice)
    return {
        "score": sum(question.points or 0.0 for question in result.questions.values()),
        "output": text,
        # The default would render a student's text as HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"ridgeline_status": status},
        "tests": tests,
    }


def main(root: Path) -> None:
    began = time.monotonic()
    source, submission, results = root / "source", root / "submission", root / "results"
    exam = load_exam((source / CASES).read_bytes())
    # Chosen inside the grader, so that a refusal to run unconfined is reported as its fault.
    private = [root, source, submission, results]
    with Grader(exam, lambda: choose_launcher(exam, private)()) as grader:
        result, _ = grade_folder(grader, submission)
    report = results_json(result, json.loads((source / VISIBILITY).read_bytes()))
    report["execution_time"] = round(time.monotonic() - began)
    write_whole(results / "results.json", json.dumps(report, indent=1).encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
