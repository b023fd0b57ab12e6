"""The files that a student receives."""

import hashlib
import json
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

import nbformat

from ridgeline.checker import RULES
from ridgeline.checker.exam.file import dump_exam, encoded
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.tested import TestRound
from ridgeline.checker.grading.form import with_forms_only
from ridgeline.common.errors import UserError
from ridgeline.common.files import file_digest
from ridgeline.common.shipping import engine_files
from ridgeline.course.paths import ProblemSet
from ridgeline.course.releases import Release, release_for
from ridgeline.freeze.cut import self_contained
from ridgeline.release import student_text
from ridgeline.release.hints import HINTS_FILE, hints_page, read_hints
from ridgeline.release.needs import lesson_images, requirements
from ridgeline.release.notebook import build_notebook
from ridgeline.release.script import build_script, script_blocks
from ridgeline.student.bundle import CASES, FORMAT, MANIFEST, Manifest

# One level down, so that a worker's import path reaches the checker but not the student's files.
PACKAGE = "checker/selfcheck"
_TAKEN = {"check", "numpy", "pandas", "matplotlib", "pytest", *sys.stdlib_module_names}


@dataclass(frozen=True)
class Bundle:
    release: Release
    files: dict[str, bytes]  # by path inside the set's folder

    def changed(self, changes: Mapping[str, bytes | None]) -> "Bundle":
        """The same release, with files added, replaced or (for None) removed."""
        wanted = {**self.files, **changes, MANIFEST: None}
        files = {path: data for path, data in sorted(wanted.items()) if data is not None}
        # The digests are how an update, or the next release, tells its files from someone's edits.
        digests = {path: file_digest(data) for path, data in files.items()}
        manifest = replace(Manifest.parse(self.files[MANIFEST], MANIFEST), files=digests)
        return Bundle(self.release, files | {MANIFEST: json.dumps(asdict(manifest)).encode()})


def bundle_files(problem_set: ProblemSet, exam: Exam) -> dict[str, bytes]:
    """What `release` would write, but for the expected pictures. Nothing is run or recorded."""
    return build_bundle(problem_set, exam).files


def build_bundle(problem_set: ProblemSet, exam: Exam) -> Bundle:
    notebook, hints = build_notebook(problem_set, exam), read_hints(problem_set, exam)
    exam, name = _students_copy(exam), exam.name
    blocks, images = script_blocks(notebook, exam), lesson_images(notebook, problem_set, exam)
    contracts = {each.name: each.stub for each in exam.code.values()}
    contracts |= {each.name: each.prompt for each in exam.short_answers.values()}
    contracts |= {each.name: each.prompt for each in exam.written.values()}
    unnumbered = {
        "check.py": student_text.CHECK_SCRIPT.encode(),
        "requirements.txt": requirements(notebook, problem_set, exam).encode(),
        f"{name}.py": build_script(blocks, exam, bool(hints)).encode(),
        f"test_{name}.py": student_text.PYTEST_FILE.encode(),
    }
    if hints:
        unnumbered[HINTS_FILE] = hints_page(hints).encode()
    if name in _TAKEN:
        raise UserError(f"{name}.py would hide the module {name} from students. Rename the set.")
    for path in unnumbered.keys() & exam.files.keys():
        raise UserError(f"A release writes its own {path}. Rename {problem_set.assignment / path}.")

    def numbered(number: int, checker: dict[str, bytes]) -> dict[str, bytes]:
        notebook.metadata.ridgeline.release = number
        files = {
            **exam.files,
            **images,
            **unnumbered,
            **checker,
            f"{name}.ipynb": nbformat.v4.writes(notebook).encode() + b"\n",
            "README.md": student_text.readme(exam, number).encode(),
        }
        digests = {path: file_digest(data) for path, data in sorted(files.items())}
        cells = json.loads(json.dumps(notebook.cells))
        manifest = Manifest(FORMAT, name, number, digests, cells, contracts, blocks)
        return dict(sorted((files | {MANIFEST: json.dumps(asdict(manifest)).encode()}).items()))

    # The checker counts by its rules and the cases by their contents, not by their bytes.
    meaning = numbered(0, {PACKAGE: b"%d" % RULES, CASES: encoded(exam)})
    digest = hashlib.sha256(meaning[MANIFEST]).hexdigest()[:32]
    questions = {each: file_digest(words.encode()) for each, words in contracts.items()}
    release = release_for(problem_set, digest, questions)
    return Bundle(release, numbered(release.number, checker_files() | {CASES: dump_exam(exam)}))


def _students_copy(exam: Exam) -> Exam:
    exam = self_contained(exam).for_students()
    if not exam.form_only:
        return exam
    functions = {name: with_forms_only(each) for name, each in exam.functions.items()}
    tested = {  # a public test says what is right
        name: replace(each, tests=(), hints={}, public=TestRound(0, {}))
        for name, each in exam.tested.items()
    }
    return replace(exam, functions=functions, tested=tested, property_source="")


def checker_files(*more: str) -> dict[str, bytes]:
    """The engine's portable packages, under a name of their own."""
    files = engine_files("common", "checker", "student", *more)
    return {f"{PACKAGE}/{path}": source for path, source in files.items()}
