"""Tells which questions are as they were when they passed, so that an audit can leave them out."""

import ast
from importlib.metadata import version

from ridgeline.audit.equivalents import read_equivalents
from ridgeline.audit.passed import alternatives, passed_questions
from ridgeline.batch.reuse import question_digests
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.borrow import needed
from ridgeline.freeze.cut import only, self_contained
from ridgeline.freeze.fingerprint import digest
from ridgeline.freeze.load import frozen_exam, with_surroundings
from ridgeline.freeze.stamp import read_stamp


def question_keys(problem_set: ProblemSet) -> dict[str, str]:
    """For each of the set's own answers in code, a digest of all that its audit reads."""
    frozen = frozen_exam(problem_set)
    exam = with_surroundings(frozen, problem_set).with_skipped
    stamp = read_stamp(problem_set)
    listed, keys = read_equivalents(problem_set), {}
    others = {path.name: _statements(path.read_bytes()) for path in alternatives(problem_set)}
    for name in frozen.code:
        own = exam.names_of(name)
        entries = [k for k in listed if k.function in own or k.function not in exam.definitions]
        right = {file: list(map(ast.dump, needed(body, own))) for file, body in others.items()}
        code = stamp.questions.get(name, stamp.files)  # a test may use any of them
        alone = question_digests(self_contained(only(exam, [name])))  # `code` has what it calls
        keys[name] = digest((version("ridgeline"), alone, code, entries, right))
    return keys


def _statements(source: bytes) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:  # every key then changes, and the audit names the line
        return []


def unchanged(problem_set: ProblemSet, keys: dict[str, str], seeds: float) -> set[str]:
    passed = passed_questions(problem_set)
    return {name for name, key in keys.items() if passed.get(key, 0) >= seeds}
