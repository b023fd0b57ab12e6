"""Packs the engine and one set as a Gradescope autograder."""

import json
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from ridgeline.checker.exam.file import dump_exam
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Result, Status
from ridgeline.common.errors import UserError
from ridgeline.common.shipping import engine_files
from ridgeline.hosts.bundle import write_private_zip
from ridgeline.hosts.folder import CASES
from ridgeline.hosts.gradescope.run import VISIBILITY, results_json

WHEN = ("visible", "after_due_date", "after_published", "hidden")

_HERE = Path(__file__).parent
_ENGINE = """
    common checker sandbox batch intake/containers.py intake/unpack.py hosts/folder.py
    hosts/gradescope/run.py
""".split()
_SCRIPTS = ("setup.sh", "run_autograder")
_LIBRARIES = ("numpy", "pandas", "matplotlib", "ipython", "landlockpy", "seccompy")


def export_gradescope(exam: Exam, out: Path, choices: Sequence[str] = ()) -> Path:
    unfinished = Result(Status.GRADER_FAULT, "The grader stopped before it had finished.")
    texts = {
        VISIBILITY: json.dumps(question_visibility(exam, choices), indent=1),
        "unfinished.json": json.dumps(results_json(unfinished, {}), indent=1),
        "python-version": f"{sys.version_info.major}.{sys.version_info.minor}\n",
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(exam)),
        # Read as text, so that a Windows checkout's line ends do not reach bash.
        **{name: (_HERE / name).read_text(encoding="utf-8") for name in _SCRIPTS},
    }
    files = {name: text.encode() for name, text in texts.items()} | {CASES: dump_exam(exam)}
    files |= {f"ridgeline/{name}": source for name, source in engine_files(*_ENGINE).items()}
    path = out / f"{exam.name}-gradescope.zip"
    write_private_zip(path, files, executable=_SCRIPTS)
    return path


def question_visibility(exam: Exam, choices: Sequence[str]) -> dict[str, str]:
    """Each choice is WHEN or WHICH=WHEN, and a later one overrides an earlier."""
    # A short answer that was marked at once could be answered by handing in each option.
    # A hidden test could be probed in the same way.
    probed = [name for name, each in exam.tested.items() if each.tests != each.public_tests]
    chosen = dict.fromkeys(exam.code, "after_published" if exam.form_only else "visible")
    chosen |= dict.fromkeys([*probed, *exam.short_answers], "after_published")
    groups = {name: [name] for name in chosen}
    groups |= {
        "functions": [*exam.code],
        "short_answers": [*exam.short_answers],
        "readings": [*exam.short_answers],  # an older spelling, which scripts may still use
        "all": [*chosen],
    }
    for choice in choices:
        which, _, when = choice.rpartition("=")
        if when not in WHEN:
            raise UserError(f"--visibility {choice}: choose one of {', '.join(WHEN)}.")
        if (which or "all") not in groups:
            raise UserError(
                f"--visibility {choice}: {exam.name} has no automatic question {which!r}. "
                f"Choose one of: {', '.join(groups)}."
            )
        chosen |= dict.fromkeys(groups[which or "all"], when)
    return chosen


def _requirements(exam: Exam) -> list[str]:
    """The versions that `ridgeline grade` uses here, so that the marks are the same there."""
    packages = metadata.packages_distributions()
    allowed = [name for module in exam.libraries for name in packages.get(module, ())]
    lines = []
    for name in dict.fromkeys((*_LIBRARIES, *allowed)):
        try:
            lines.append(f"{name}=={metadata.version(name)}")
        except metadata.PackageNotFoundError:
            # The sandbox's libraries are installed only on Linux: take the versions that we pin.
            wanted = (each.partition(";")[0] for each in metadata.requires("ridgeline") or ())
            lines += [each for each in wanted if name in _LIBRARIES and each.startswith(name)]
    return lines
