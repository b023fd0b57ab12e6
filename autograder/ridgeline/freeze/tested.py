"""Freezes the questions that their author's tests grade, by running those on the reference."""

import contextlib
import hashlib
import inspect
import textwrap
from dataclasses import replace

from ridgeline.authoring import Function, Mistake, TestedSpec, location
from ridgeline.checker.exam.tested import Failures, Test, TestedQuestion, TestRound
from ridgeline.checker.testing.run import TestResult, failures, in_this_process, run_tests
from ridgeline.checker.worker.clock import Clock
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.snippets import Copy, stub_in
from ridgeline.freeze.suite import Suite, beside_public_files, course_code


def freeze_tested(
    problem_set: ProblemSet, suite: Suite, seed: str, clock: Clock
) -> dict[str, TestedQuestion]:
    frozen: dict[str, TestedQuestion] = {}
    if not suite.tested:
        return frozen
    source = problem_set.solution.read_text(encoding="utf-8-sig")
    with beside_public_files(problem_set):
        for name, spec in suite.tested.items():
            with course_code(problem_set.course, spec.declared_at):
                question = _recorded(_as_declared(spec, suite, source, seed), suite, clock)
                frozen[name] = _with_mistakes(question, suite, clock)
    return frozen


def _as_declared(spec: TestedSpec, suite: Suite, source: str, seed: str) -> TestedQuestion:
    def round_for(audience: str) -> TestRound:
        digest = hashlib.sha256(f"{audience} {spec.name} {seed}".encode()).hexdigest()
        return TestRound(int(digest, 16), {})

    stubs = {name: stub_in(source, name) for name in spec.names}
    variables = tuple(name for name, stub in stubs.items() if not stub)
    prompt = textwrap.indent(textwrap.fill(spec.prompt, 96), "# ") + "\n" * bool(spec.prompt)
    stub = prompt + "\n".join(stub or f"{name} = None\n" for name, stub in stubs.items())
    return TestedQuestion(
        name=spec.name,
        points=float(sum(spec.tests.values())),
        stub=f"{spec.stub.strip()}\n" if spec.stub else stub,
        names=spec.names,
        variables=variables,
        tests=tuple(_test(test, spec, suite) for test in spec.tests),
        helpers=suite.helpers(spec.name),
        seconds=spec.seconds,
        hints={each.name: each.hint for each in suite.mistakes if each.of == spec.name},
        public=round_for("public"),
        hidden=round_for("hidden"),
        source=helper_source(suite, spec.name),
    )


def _test(function: Function, spec: TestedSpec, suite: Suite) -> Test:
    name, hidden, copy = function.__name__, function in spec.hidden, Copy(suite.solution)
    copy.add(name, function, location(function))
    answers = {each for question in suite.code for each in suite.names_of(question)}
    private = [
        each.__name__ for each in copy.definitions if each.__module__.startswith("reference.")
    ]
    private += sorted(copy.names & answers)
    if private and not hidden:
        raise UserError(
            f"{location(function)}: {name} uses {private[0]} from the reference, and students get "
            "a public test's code. Make it hidden, or write it without that."
        )
    claim = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
    unnamed = f"Hidden test {[*spec.hidden].index(function) + 1}" if hidden else f"The test {name}"
    parameters = tuple(inspect.signature(function).parameters)
    return Test(
        name, claim or unnamed, float(spec.tests[function]), hidden, copy.source, parameters
    )


def _recorded(question: TestedQuestion, suite: Suite, clock: Clock) -> TestedQuestion:
    """With the steps at which the reference gives an object."""
    spec, testing = suite.tested[question.name], in_this_process(suite.solution, clock)
    results = [
        result
        for public in (True, False)
        for result in run_tests(question, testing, public=public, recording=True)
    ]
    for function in spec.tests:
        own = [each for each in results if each.test.name == function.__name__]
        if not all(each.passed for each in own):
            raise UserError(
                f"{location(function)}: the solution fails {function.__name__}. Mend one of them."
                f"\n{first_failure(own)}"
            )
    tests = tuple(
        replace(
            test, objects=tuple(sorted({s for r in results if r.test is test for s in r.objects}))
        )
        for test in question.tests
    )
    return replace(question, tests=tests)


def first_failure(results: list[TestResult]) -> str:
    """In words for the author."""
    first = next(each for each in results if not each.passed)
    if first.stop:
        return f"It ran out of {first.stop}, where a test has the question's `seconds`."
    return f"{first.account}\n{first.crash or ''}".strip()


def _with_mistakes(question: TestedQuestion, suite: Suite, clock: Clock) -> TestedQuestion:
    def known(public: bool) -> dict[str, Failures]:
        found = {
            each.name: failures(run_mistake(each, question, suite, clock, public=public))
            for each in suite.mistakes
            if each.of == question.name
        }
        return {name: failed for name, failed in found.items() if failed}

    assert question.hidden
    return replace(
        question,
        public=replace(question.public, mistakes=known(public=True)),
        hidden=replace(question.hidden, mistakes=known(public=False)),
    )


def run_mistake(
    mistake: Mistake, question: TestedQuestion, suite: Suite, clock: Clock, *, public: bool
) -> list[TestResult]:
    wrong = mistake.function() if question.is_variable else mistake.function
    names = suite.solution | {question.name: wrong}
    return run_tests(question, in_this_process(names, clock), public=public)


def helper_source(suite: Suite, name: str) -> str:
    """A correct answer that stands alone, if another question may build on it."""
    users = [other for other in suite.code if name in suite.helpers(other)]
    place, copy = suite.code[name].declared_at, Copy(suite.solution)
    # Without a user, a short answer may still be computed with it.
    with contextlib.suppress(*() if users else (UserError,)):
        for each in suite.names_of(name) if users or suite.short_answers else ():
            copy.add(each, suite.solution[each], place)
        for user in copy.names & {each for other in users for each in suite.names_of(other)}:
            raise UserError(
                f"{place}: {name} uses {user}, so as its helper it would hand over the answer. "
                "Remove that helper or that call."
            )
        return copy.source if copy.names else ""
    return ""
