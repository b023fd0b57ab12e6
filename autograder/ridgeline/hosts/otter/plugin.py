"""Takes grading over from `otter run`, which is left an empty notebook to execute."""

import shutil
import sys
from pathlib import Path
from typing import Any

import nbformat
from otter.plugins import AbstractOtterPlugin
from otter.run.run_autograder.utils import OtterRuntimeError
from otter.test_files import ExceptionTestFile, GradingResults, TestCase, TestCaseResult

from ridgeline.batch.grader import Grader
from ridgeline.checker.display import question_text
from ridgeline.checker.exam.doubts import holding
from ridgeline.checker.exam.file import load_exam
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Outcome, QuestionResult, Status
from ridgeline.hosts.folder import CASES, grade_folder, remarks
from ridgeline.sandbox.choose import LauncherFactory, NoConfinement, choose_launcher, has_landlock


class Ridgeline(AbstractOtterPlugin):
    def before_grading(self, config: Any) -> None:
        submission = Path(self.submission_path)
        root = submission.parents[1]
        exam = load_exam((root / "source" / CASES).read_bytes())
        (submission.parent / "__init__.py").unlink()  # otter's own
        try:
            make_launcher = _launcher(exam, root, sandbox=self.plugin_config["sandbox"])
        except NoConfinement as refusal:
            raise OtterRuntimeError(f"NOT GRADED. {refusal}") from None
        with Grader(exam, make_launcher) as grader:
            self._result, _ = grade_folder(grader, submission.parent)
        if self._result.status is not Status.GRADED:
            raise OtterRuntimeError(remarks(self._result))
        if holding(self._result):  # otter has no way to mark a score as unsure
            scores = (question_text(*each) for each in self._result.questions.items())
            raise OtterRuntimeError("\n".join([remarks(self._result), *scores]))
        _leave_nothing_to_run(submission)

    def after_grading(self, results: GradingResults) -> None:
        notes = self._result.notes
        results.results = {
            name: _test_file(name, question, notes)
            for name, question in self._result.questions.items()
        }

    def generate_report(self) -> str:
        questions = self._result.questions.items()
        return "\n".join([*self._result.notes, *(question_text(*each) for each in questions)])


def _launcher(exam: Exam, root: Path, *, sandbox: bool) -> LauncherFactory:
    # otter does not tell a plugin where the zip and the other submissions lie, so there is
    # no checking that their permissions would keep the user nobody out.
    if sandbox and sys.platform == "linux" and not has_landlock():
        raise NoConfinement(
            "This kernel lacks Landlock, which `otter run` needs to confine students' code. "
            "Use `ridgeline grade`, or, for code that you trust, export with --no-sandbox."
        )
    return choose_launcher(exam, [root], sandbox=sandbox)


def _leave_nothing_to_run(submission: Path) -> None:
    """otter goes on to unpickle .OTTER_LOG, and to start a kernel that imports from this folder.

    The folder is otter's own temporary copy.
    """
    for path in submission.parent.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    (submission.parent / "tests").mkdir()
    empty = "" if submission.suffix == ".py" else nbformat.writes(nbformat.v4.new_notebook())
    submission.write_text(empty, encoding="utf-8")


def _test_file(name: str, question: QuestionResult, notes: list[str]) -> ExceptionTestFile:
    passed = question.outcome is Outcome.PASSED
    text = "\n".join([question_text(name, question), *(() if passed else notes)])
    # otter prints only the success message of a test that passed.
    case = TestCase(name, None, False, question.max_points, text if passed else None, None)
    test_file = ExceptionTestFile(name, f"tests/{name}.py", [case], all_or_nothing=False)
    test_file.test_case_results = [TestCaseResult(case, text, passed)]
    test_file.update_score(question.points)
    return test_file
