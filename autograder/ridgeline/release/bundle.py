"""The files that a student receives."""

import hashlib
import io
import json
import sys
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path

import nbformat

import ridgeline
from ridgeline.checker.exam.file import dump_exam
from ridgeline.checker.exam.model import Exam
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.release import student_text
from ridgeline.release.history import Release, release_for
from ridgeline.release.notebook import build_notebook
from ridgeline.release.script import build_script, script_blocks
from ridgeline.student.bundle import CASES, FORMAT, MANIFEST, Manifest, file_digest

# One level down, so that a worker's import path reaches the checker but not the student's files.
PACKAGE = "checker/selfcheck"
_TAKEN = {"check", "numpy", "pandas", "matplotlib", "pytest", *sys.stdlib_module_names}


@dataclass(frozen=True)
class Bundle:
    release: Release
    files: dict[str, bytes]  # by path inside the set's folder


def bundle_files(problem_set: ProblemSet, exam: Exam) -> dict[str, bytes]:
    """What `ridgeline release` would write now. Nothing is checked, scanned or recorded."""
    return build_bundle(problem_set, exam).files


def build_bundle(problem_set: ProblemSet, exam: Exam) -> Bundle:
    exam = exam.for_students()
    name = exam.name
    notebook = build_notebook(problem_set, exam)
    blocks = script_blocks(notebook, exam)
    contracts = {each.name: each.stub for each in exam.functions.values()}
    contracts |= {each.name: each.prompt for each in exam.readings.values()}
    contracts |= {each.name: each.prompt for each in exam.written.values()}
    unnumbered = checker_files() | {
        CASES: dump_exam(exam),
        "check.py": student_text.CHECK_SCRIPT.encode(),
        "requirements.txt": student_text.REQUIREMENTS.encode(),
        f"{name}.py": build_script(blocks, exam).encode(),
        f"test_{name}.py": student_text.PYTEST_FILE.encode(),
    }
    if name in _TAKEN:
        raise UserError(f"{name}.py would hide the module {name} from students. Rename the set.")
    for path in unnumbered.keys() & exam.files.keys():
        raise UserError(f"A release writes its own {path}. Rename {problem_set.assignment / path}.")

    def numbered(number: int) -> dict[str, bytes]:
        notebook.metadata.ridgeline.release = number
        files = {
            **exam.files,
            **unnumbered,
            f"{name}.ipynb": nbformat.v4.writes(notebook).encode() + b"\n",
            "README.md": student_text.readme(exam, number).encode(),
        }
        digests = {path: file_digest(data) for path, data in sorted(files.items())}
        cells = json.loads(json.dumps(notebook.cells))
        manifest = Manifest(FORMAT, name, number, digests, cells, contracts, blocks)
        return dict(sorted((files | {MANIFEST: json.dumps(asdict(manifest)).encode()}).items()))

    digest = hashlib.sha256(numbered(0)[MANIFEST]).hexdigest()[:32]
    questions = {each: file_digest(words.encode()) for each, words in contracts.items()}
    release = release_for(problem_set, digest, questions)
    return Bundle(release, numbered(release.number))


def checker_files() -> dict[str, bytes]:
    """The engine's portable packages, under a name of their own."""
    engine = Path(ridgeline.__file__).parent
    paths = [
        path for part in ("common", "checker", "student") for path in (engine / part).rglob("*.py")
    ]
    return {f"{PACKAGE}/__init__.py": b""} | {
        f"{PACKAGE}/{path.relative_to(engine).as_posix()}": path.read_text("utf-8").encode()
        for path in paths
    }


def zipped(folder: str, files: dict[str, bytes]) -> bytes:
    """With no trace of the clock or the system, so that equal files give equal bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{folder}/{path}", (2000, 1, 1, 0, 0, 0))
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
