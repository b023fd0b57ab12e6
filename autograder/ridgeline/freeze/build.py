"""Freezes a set: its cases, their right outputs, and the outputs of each named mistake."""

import contextlib
import hashlib
import inspect
import json
import warnings
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from ridgeline.authoring import Arguments, Mistake, QuestionSpec, location
from ridgeline.checker.diagnosis.named_mistakes import LEAST_CASES
from ridgeline.checker.exam.file import encoded
from ridgeline.checker.exam.model import Case, CaseKind, Cases, Exam, FunctionQuestion, Written
from ridgeline.checker.scoring.compare import align
from ridgeline.checker.scoring.structure import paired
from ridgeline.checker.worker.arguments import fresh, identity
from ridgeline.checker.worker.calls import call_all
from ridgeline.checker.worker.clock import Clock
from ridgeline.checker.worker.values import (
    NOT_RUN,
    Outputs,
    decoded,
    describe,
    flatten,
    flatten_structured,
    is_structured,
    shapes,
)
from ridgeline.checker.worker.wire import MOST_HEADER_BYTES
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.draw import draw_cases, misfit, plain_arguments, steady_draws
from ridgeline.freeze.fingerprint import statement_digests
from ridgeline.freeze.kinds import sorts_rows
from ridgeline.freeze.own_numbers import as_graded, freeze_short_answers
from ridgeline.freeze.properties import MOST_NUMBERS, NeedsStructure, Reference, record_properties
from ridgeline.freeze.snippets import standalone, stub
from ridgeline.freeze.suite import Suite, course_code, load_suite
from ridgeline.freeze.tested import freeze_tested, helper_source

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


def freeze(
    problem_set: ProblemSet,
    seed: str | None = None,
    clock: Clock | None = None,
    kept: Kept | None = None,
) -> Exam:
    """The exam for `seed`, or for the course's own. `load.with_surroundings` completes it.

    A `clock` that is watching stops a solution or a mistake that never ends.
    """
    suite = load_suite(problem_set)
    return build_exam(problem_set, suite, seed or course_seed(problem_set), clock, kept or {})


def build_exam(
    problem_set: ProblemSet, suite: Suite, seed: str, clock: Clock | None, kept: Kept
) -> Exam:
    functions = {}
    # Mistakes are meant to go wrong, and their warnings would bury a real message.
    with steady_draws(), warnings.catch_warnings(action="ignore"):
        for name, question in suite.questions.items():
            with course_code(problem_set.course, question.declared_at):
                try:
                    frozen = _freeze_question(suite, Reference(question, clock), seed, kept)
                except NeedsStructure:
                    reference = Reference(question, clock, structured=True)
                    frozen = _freeze_question(suite, reference, seed, kept)
                _check_known(question, frozen)
                functions[name] = frozen
    exam = Exam(
        name=problem_set.name,
        title="",
        digest="",
        functions=functions,
        short_answers=freeze_short_answers(problem_set, suite, seed),
        written=suite.written,
        property_source=_property_source(suite),
        barred=(),
        changed_argument_credit=0.0,
        edge_credit=0.0,
        tested=freeze_tested(problem_set, suite, seed, clock or Clock()),
        barred_in={name: q.barred for name, q in sorted(suite.code.items()) if q.barred},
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
        tested={
            name: replace(
                each,
                stub="",
                source=" ".join(statement_digests(each.source)),
                tests=tuple(
                    replace(t, source=" ".join(statement_digests(t.source))) for t in each.tests
                ),
            )
            for name, each in sorted(exam.tested.items())
        },
        short_answers={n: as_graded(q) for n, q in sorted(exam.short_answers.items())},
        written={name: Written(name, 0, "") for name in sorted(exam.written)},
        property_source=" ".join(sorted(statement_digests(exam.property_source))),
    )
    return hashlib.sha256(encoded(graded)).hexdigest()


def _freeze_question(suite: Suite, reference: Reference, seed: str, kept: Kept) -> FunctionQuestion:
    question = reference.question
    blank = stub(question.solution)  # first, since a slip in the signature leads to others
    mistakes = [each for each in suite.mistakes if each.of == question.name]
    earlier, outputs_hold = kept.get(question.name, (None, False))
    taken: set[Hashable] = set()
    frozen = {}
    for audience in ("public", "hidden"):
        if earlier:
            old = frozen[audience] = getattr(earlier, audience)
            if outputs_hold:
                continue
            cases = [  # the signature may have changed
                replace(case, arguments=plain_arguments(question, case.arguments))
                for case in old.cases
                if case.kind is not CaseKind.RELATED
            ]
        else:
            # The public draws must not lead back to the course's seed.
            own_seed = hashlib.sha256(f"{audience} {seed}".encode()).hexdigest()
            cases = draw_cases(question, own_seed, taken, hidden=audience == "hidden")
        frozen[audience] = _freeze_cases(reference, cases, mistakes)
        taken.update(identity(case.arguments) for case in cases)
    return FunctionQuestion(
        name=question.name,
        points=question.points,
        stub=blank,
        parameters=tuple(inspect.signature(question.solution).parameters),
        returns=question.returns,
        either_sign=question.either_sign,
        helpers=suite.helpers(question.name),
        seconds=question.seconds,
        hints={each.name: each.hint for each in mistakes},
        public=frozen["public"],
        hidden=frozen["hidden"],
        source=helper_source(suite, question.name),
        structured=is_structured(frozen["public"].expected.forms[0]),
        ordered=sorts_rows(question.solution) if question.ordered is None else question.ordered,
    )


def _freeze_cases(reference: Reference, cases: list[Case], mistakes: list[Mistake]) -> Cases:
    question = reference.question
    properties = record_properties(reference, cases)
    expected = Outputs.join([reference.flat(case.arguments) for case in cases])
    if reference.structured:
        _check_structured(question, expected)
    elif question.returns and any(len(shapes(f)) != len(question.returns) for f in expected.forms):
        raise UserError(
            f"{question.declared_at}: {question.name} does not return the {len(question.returns)} "
            "parts that `returns` names. Name each part of its tuple, or leave `returns` out."
        )
    allowance = np.concatenate([_allowance(reference, case) for case in cases])
    frozen = Cases(cases, expected, allowance.astype(np.float32), {}, properties)
    most = max(_LARGEST_FOR_MISTAKES, *sorted(case.size for case in cases)[:LEAST_CASES])
    inputs = [case.arguments if case.size <= most else None for case in cases]
    largest = frozen.largest_result if reference.structured else 2000
    wrong = {each.name: _wrong_outputs(each, inputs, reference, largest) for each in mistakes}
    return replace(frozen, mistakes=wrong)


def _check_structured(question: QuestionSpec, expected: Outputs) -> None:
    if question.either_sign:
        raise UserError(
            f"{question.declared_at}: `either_sign` needs a result that is arrays of numbers. "
            "Leave it out, and fix the sign in the docstring."
        )
    if len(json.dumps(expected.forms)) + len(expected.numbers) > MOST_HEADER_BYTES // 4:
        raise UserError(
            f"{question.declared_at}: the results of {question.name} hold over a million "
            "characters and floats in all. Use smaller inputs, or fewer `draws`."
        )


def _wrong_outputs(
    mistake: Mistake, inputs: list[Arguments | None], reference: Reference, largest: int
) -> Outputs:
    for count in {len(arguments) for arguments in inputs if arguments is not None}:
        if problem := misfit(mistake.function, count):
            raise UserError(
                f"{mistake.declared_at}: {mistake.name} cannot be called ({problem}). "
                f"Give it the parameters of {mistake.of}."
            )
    seconds, clock = reference.question.seconds, reference.clock
    reply = call_all(
        mistake.function,
        inputs,
        largest=largest,
        structured=reference.structured,
        seconds=seconds,
        clock=clock,
    )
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
    if reference.structured:  # its floats are its one part
        right = decoded(Outputs.join([reference.flat(case.arguments)]), 0)
        parts = (np.array([pair.scale for pair in paired(right, right)]),)
    allowed: Any
    if question.allowance is None and reference.structured:
        allowed = RELATIVE_ALLOWANCE * parts[0] + ABSOLUTE_ALLOWANCE
    elif question.allowance is None:
        allowed = tuple(
            RELATIVE_ALLOWANCE * np.abs(p).max(initial=0) + ABSOLUTE_ALLOWANCE for p in parts
        )
    elif problem := misfit(question.allowance, 1 + len(case.arguments)):
        raise UserError(
            f"{question.declared_at}: `allowance` cannot be called ({problem}). "
            f"Make it take the expected result, and then the arguments of {question.name}."
        )
    else:
        allowed = question.allowance(result, *fresh(case.arguments))
    if not isinstance(allowed, tuple):
        allowed = (allowed,) * len(parts)
    with contextlib.suppress(ValueError, TypeError):
        pairs = zip(allowed, parts, strict=True)
        spread = np.concatenate([np.broadcast_to(a, np.shape(part)).ravel() for a, part in pairs])
        if np.isfinite(spread).all() and (spread >= 0).all():
            return spread
    if reference.structured:
        raise UserError(
            f"{question.declared_at}: `allowance` gave {allowed!r:.100}. Give one finite error of "
            "0 or more, which holds for every float in the result."
        )
    raise UserError(
        f"{question.declared_at}: `allowance` gave {allowed!r:.100}, where the result is "
        f"{describe(reference.flat(case.arguments)[0])}. Give a finite error of 0 or more: one "
        "number, an array of the result's shape, or a tuple with one of those for each part."
    )


def _check_known(question: QuestionSpec, function: FunctionQuestion) -> None:
    sources = {known.source: known.result for known in question.known}
    if len(sources) < len(question.known):
        raise UserError(f"{question.declared_at}: give each known result its own source text.")
    cases, read = function.public, flatten_structured if function.structured else flatten
    results = [
        read(sources[case.label], MOST_NUMBERS) if case.kind is CaseKind.KNOWN else (NOT_RUN, b"")
        for case in cases.cases
    ]
    fits, numbers = align(replace(function, either_sign=()), Outputs.join(results), cases.expected)
    near = np.abs(numbers - cases.expected.numbers) <= cases.allowance / 2
    for case, agrees in zip(cases.cases, fits & cases.expected.all_in_case(near)):
        if case.kind is CaseKind.KNOWN and not agrees:
            raise UserError(
                f"{question.declared_at}: {question.name} disagrees with {case.label}. "
                "Mend the solution, or check that both use the same conventions."
            )


def _property_source(suite: Suite) -> str:
    properties = [each for question in suite.questions.values() for each in question.properties]
    for prop in dict.fromkeys(properties):
        for used in standalone([prop])[1]:
            if used.__module__.startswith("reference."):
                raise UserError(
                    f"{location(prop)}: {prop.__name__} uses {used.__name__} from the reference, "
                    "and students get the properties' code. State the property without it."
                )
    return standalone(properties)[0]
