"""Freezes a set: its cases, their right outputs, and the outputs of each named mistake."""

import contextlib
import hashlib
import inspect
import warnings
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ridgeline.authoring import Arguments, Mistake, QuestionSpec, location
from ridgeline.checker.exam.file import encoded
from ridgeline.checker.exam.model import Case, CaseKind, Cases, Exam, FunctionQuestion, Written
from ridgeline.checker.worker.calls import call_all
from ridgeline.checker.worker.clock import Clock
from ridgeline.checker.worker.values import Outputs, describe, flatten, outline, shapes
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.draw import draw_cases, identity, misfit, plain_arguments, steady_draws
from ridgeline.freeze.fingerprint import statement_digests
from ridgeline.freeze.own_numbers import as_graded, freeze_short_answers
from ridgeline.freeze.properties import MOST_NUMBERS, Reference, record_properties
from ridgeline.freeze.snippets import standalone, stub
from ridgeline.freeze.suite import Suite, course_code, load_suite

RELATIVE_ALLOWANCE = 1e-5
ABSOLUTE_ALLOWANCE = 1e-9
_LARGEST_FOR_MISTAKES = 200  # numbers in the input; larger cases add bulk, and tell no more

# By name: the earlier question whose inputs still hold, and whether its outputs hold too.
Kept = dict[str, tuple[FunctionQuestion, bool]]


def course_seed(problem_set: ProblemSet) -> str:
    path = problem_set.course.seed_file
    if not path.is_file():
        raise UserError(f"{path} is missing. Restore it, or write any long random word in it.")
    return path.read_text(encoding="utf-8").strip()


def freeze(problem_set: ProblemSet, seed: str | None = None, clock: Clock | None = None) -> Exam:
    """The exam for `seed`, or for the course's own. `load.with_surroundings` completes it.

    A `clock` that is watching stops a solution or a mistake that never ends.
    """
    suite = load_suite(problem_set)
    return build_exam(problem_set, suite, seed or course_seed(problem_set), clock, {})


def build_exam(
    problem_set: ProblemSet, suite: Suite, seed: str, clock: Clock | None, kept: Kept
) -> Exam:
    functions = {}
    # Mistakes are meant to go wrong, and their warnings would bury a real message.
    with steady_draws(), warnings.catch_warnings(action="ignore"):
        for name, question in suite.questions.items():
            with course_code(problem_set.course, question.declared_at):
                functions[name] = _freeze_question(suite, Reference(question, clock), seed, kept)
    exam = Exam(
        name=problem_set.name,
        title="",
        digest="",
        functions=functions,
        short_answers=freeze_short_answers(problem_set, suite, seed),
        written=suite.written,
        property_source=_property_source(suite, problem_set),
        barred=(),
        changed_argument_credit=0.0,
        edge_credit=0.0,
    )
    return replace(exam, digest=_digest(exam))


def _digest(exam: Exam) -> str:
    """Of all that can change a result: not stubs, prompts, rubrics, comments or order."""
    graded = replace(
        exam,
        functions={
            name: replace(
                each,
                stub="",
                source=" ".join(statement_digests(each.source)),
                public=replace(each.public, variants=None),  # they follow from the rest
            )
            for name, each in sorted(exam.functions.items())
        },
        short_answers={n: as_graded(q) for n, q in sorted(exam.short_answers.items())},
        written={name: Written(name, 0, "") for name in sorted(exam.written)},
        property_source=" ".join(sorted(statement_digests(exam.property_source))),
    )
    return hashlib.sha256(encoded(graded)).hexdigest()


def _freeze_question(suite: Suite, reference: Reference, seed: str, kept: Kept) -> FunctionQuestion:
    question = reference.question
    mistakes = [each for each in suite.mistakes if each.of == question.name]
    earlier, outputs_hold = kept.get(question.name, (None, False))
    taken: set[Hashable] = set()
    frozen = {}
    for audience in ("public", "hidden"):
        if earlier:
            old = frozen[audience] = getattr(earlier, audience)
            if outputs_hold:
                continue
            cases = [case for case in old.cases if case.kind is not CaseKind.RELATED]
            for case in cases:
                plain_arguments(question, case.arguments)  # the signature may have changed
        else:
            # The public draws must not lead back to the course's seed.
            own_seed = hashlib.sha256(f"{audience} {seed}".encode()).hexdigest()
            cases = draw_cases(question, own_seed, taken)
        frozen[audience] = _freeze_cases(reference, cases, mistakes)
        taken.update(identity(case.arguments) for case in cases)
    return FunctionQuestion(
        name=question.name,
        points=question.points,
        stub=stub(question.solution),
        parameters=tuple(inspect.signature(question.solution).parameters),
        returns=question.returns,
        either_sign=question.either_sign,
        helpers=suite.helpers(question.name),
        seconds=question.seconds,
        hints={each.name: each.hint for each in mistakes},
        public=frozen["public"],
        hidden=frozen["hidden"],
        source=_helper_source(suite, question),
    )


def _freeze_cases(reference: Reference, cases: list[Case], mistakes: list[Mistake]) -> Cases:
    question = reference.question
    properties = record_properties(reference, cases)
    expected = Outputs.join([reference.flat(case.arguments) for case in cases])
    if question.returns and any(len(shapes(f)) != len(question.returns) for f in expected.forms):
        raise UserError(
            f"{question.declared_at}: {question.name} does not return the {len(question.returns)} "
            "parts that `returns` names. Name each part of its tuple, or leave `returns` out."
        )
    allowance = np.concatenate([_allowance(reference, case) for case in cases])
    _check_known(question, cases, expected, allowance)
    inputs = [case.arguments if case.size <= _LARGEST_FOR_MISTAKES else None for case in cases]
    wrong = {each.name: _wrong_outputs(each, inputs, reference) for each in mistakes}
    return Cases(cases, expected, allowance.astype(np.float32), wrong, properties)


def _wrong_outputs(
    mistake: Mistake, inputs: list[Arguments | None], reference: Reference
) -> Outputs:
    for count in {len(arguments) for arguments in inputs if arguments is not None}:
        if problem := misfit(mistake.function, count):
            raise UserError(
                f"{mistake.declared_at}: {mistake.name} cannot be called ({problem}). "
                f"Give it the parameters of {mistake.of}."
            )
    seconds, clock = reference.question.seconds, reference.clock
    reply = call_all(mistake.function, inputs, largest=2000, seconds=seconds, clock=clock)
    if reply.stop:
        raise UserError(
            f"{mistake.declared_at}: {mistake.name} ran out of {reply.stop}. "
            "Make it finish quickly, for instance by capping its loop."
        )
    # Single precision is enough to recognize a mistake, and halves the file.
    return Outputs(reply.outputs.forms, reply.outputs.numbers.astype(np.float32))


def _allowance(reference: Reference, case: Case) -> np.ndarray:
    question = reference.question
    result = reference(*case.arguments)
    parts = result if isinstance(result, tuple) else (result,)
    allowed: Any
    if question.allowance is None:
        allowed = tuple(
            RELATIVE_ALLOWANCE * np.abs(p).max(initial=0) + ABSOLUTE_ALLOWANCE for p in parts
        )
    elif problem := misfit(question.allowance, 1 + len(case.arguments)):
        raise UserError(
            f"{question.declared_at}: `allowance` cannot be called ({problem}). "
            f"Make it take the expected result, and then the arguments of {question.name}."
        )
    else:
        allowed = question.allowance(result, *case.arguments)
    if not isinstance(allowed, tuple):
        allowed = (allowed,) * len(parts)
    with contextlib.suppress(ValueError, TypeError):
        pairs = zip(allowed, parts, strict=True)
        spread = np.concatenate([np.broadcast_to(a, np.shape(part)).ravel() for a, part in pairs])
        if np.isfinite(spread).all() and (spread >= 0).all():
            return spread
    raise UserError(
        f"{question.declared_at}: `allowance` gave {allowed!r:.100}, where the result is "
        f"{describe(reference.flat(case.arguments)[0])}. Give a finite error of 0 or more: one "
        "number, an array of the result's shape, or a tuple with one of those for each part."
    )


def _check_known(
    question: QuestionSpec, cases: list[Case], expected: Outputs, allowance: np.ndarray
) -> None:
    sources = {known.source: known.result for known in question.known}
    if len(sources) < len(question.known):
        raise UserError(f"{question.declared_at}: give each known result its own source text.")
    for position, case in enumerate(cases):
        if case.kind is CaseKind.KNOWN:
            form, data = flatten(sources[case.label], MOST_NUMBERS)
            span = expected.span(position)
            if outline(form) != outline(expected.forms[position]) or np.any(
                np.abs(np.frombuffer(data) - expected.numbers[span]) > allowance[span] / 2
            ):
                raise UserError(
                    f"{question.declared_at}: {question.name} disagrees with {case.label}. "
                    "Mend the solution, or check that both use the same conventions."
                )


def _helper_source(suite: Suite, question: QuestionSpec) -> str:
    users = [other for other in suite.questions if question.name in suite.helpers(other)]
    if not users:  # a short answer may still be computed with it
        with contextlib.suppress(UserError):
            return standalone([question.solution])[0] if suite.short_answers else ""
        return ""
    source, included = standalone([question.solution])
    for function in included:
        if function.__name__ in users:
            raise UserError(
                f"{location(question.solution)}: {question.name} calls {function.__name__}, so as "
                "its helper it would hand over the answer. Remove that helper or that call."
            )
    return source


def _property_source(suite: Suite, problem_set: ProblemSet) -> str:
    properties = [each for question in suite.questions.values() for each in question.properties]
    private = problem_set.course.root / "reference"
    for prop in dict.fromkeys(properties):
        for used in standalone([prop])[1]:
            if Path(used.__code__.co_filename).is_relative_to(private):
                raise UserError(
                    f"{location(prop)}: {prop.__name__} uses {used.__name__} from the reference, "
                    "and students get the properties' code. State the property without it."
                )
    return standalone(properties)[0]
