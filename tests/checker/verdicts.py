"""Records the corpus's verdicts under the checker's `RULES`. From the checkout's root:

    python -m tests.checker.verdicts

The exam is one that version 1 froze, so no change to the starter course moves a verdict.
"""

import json
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

from ridgeline.batch.grader import Grader
from ridgeline.checker import RULES
from ridgeline.checker.exam.file import load_exam
from ridgeline.checker.notebook.written import find_written
from ridgeline.sandbox.choose import best_launcher

from .corpus import CORPUS

RECORD = Path(__file__).with_name("verdicts.json")


def pinned_exam():
    with zipfile.ZipFile(RECORD.parents[1] / "released/version-1.zip") as archive:
        exam = load_exam(archive.read("course/autograder/cases/errors.cases"))
    quick = {name: replace(each, seconds=0.2) for name, each in exam.functions.items()}
    exam = replace(exam, changed_argument_credit=0.75, edge_credit=0.5)
    return replace(exam, functions=quick, barred=("scipy",), other_sets={"ridge": ("ridge",)})


def verdict(grader, files):
    result, notebook = grader.grade_files({name: text.encode() for name, text in files.items()})
    found = {"status": str(result.status)}
    for name, each in result.questions.items():
        if (each.outcome, each.points) != ("unattempted", 0):
            found[name] = [each.points, str(each.outcome), each.mistake]
    for name, each in find_written(notebook, grader.exam).items() if notebook else ():
        if each.found:  # marks are kept under the digest
            found[name] = ["blank" if each.blank else "answered", each.text, each.digest]
    return found


def verdicts():
    exam = pinned_exam()
    with Grader(exam, best_launcher(exam, [])) as grader:
        return {name: verdict(grader, files) for name, files in CORPUS.items()}


def record(path, rules, found):
    old = json.loads(path.read_bytes()) if path.exists() else {"rules": 0, "verdicts": {}}
    changed = [name for name, each in old["verdicts"].items() if found.get(name) != each]
    if rules < old["rules"] or (changed and rules == old["rules"]):
        sys.exit(
            f"Raise RULES in ridgeline/checker/__init__.py to {old['rules'] + 1}, or restore "
            f"these verdicts: {'; '.join(changed)}"
        )
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(each)}" for name, each in found.items())
    path.write_text(f'{{"rules": {rules}, "verdicts": {{\n{lines}\n}}}}\n', encoding="utf-8")


if __name__ == "__main__":
    record(RECORD, RULES, verdicts())
