"""Tells which results of an earlier run still hold, so that only changed questions are run."""

import hashlib
from dataclasses import replace

from ridgeline.checker import RULES
from ridgeline.checker.exam.file import encoded
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Result, Status
from ridgeline.checker.exam.versions import installed_versions


def question_digests(exam: Exam) -> dict[str, str]:
    """For each automatic question, a digest of all that its result can depend on."""

    def digest(*parts: object) -> str:
        return hashlib.sha256(encoded(parts)).hexdigest()[:16]

    rest = replace(exam, functions={}, tested={}, short_answers={}, written={})
    rest = replace(rest, title="", digest="", lesson="", other_sets={})
    # The answers' names decide which statements run.
    common = digest(rest, RULES, installed_versions(), exam.definitions, exam.variables)
    own = {name: digest(each) for name, each in exam.code.items()}
    digests = {
        name: digest(common, own[name], *map(own.get, each.helpers))
        for name, each in exam.code.items()
    }
    # A short answer may be computed with any function.
    return digests | {name: digest(common, own, each) for name, each in exam.short_answers.items()}


def still_holding(earlier: Result | None, digests: dict[str, str]) -> Result:
    """The part of a run on the same files whose questions have not changed."""
    if earlier is None or earlier.status is not Status.GRADED:
        return Result(Status.GRADED)
    kept = {name: q for name, q in earlier.questions.items() if q.digest == digests.get(name)}
    doubts = [each for each in earlier.doubts if each.question in kept]
    return Result(Status.GRADED, questions=kept, doubts=doubts)
