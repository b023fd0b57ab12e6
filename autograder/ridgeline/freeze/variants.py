"""Derives wrong versions of a function from the set's mistakes, and sketches their results.

A mistake that calls the solution is combined with another by having it call that one instead.
The same puts a helper's mistake inside each function that calls the helper.
"""

import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from types import FrameType
from typing import Any

import numpy as np

from ridgeline.authoring import Arguments, Function
from ridgeline.checker.diagnosis.named_mistakes import LEAST_CASES, sample_of
from ridgeline.checker.diagnosis.probes import probe_inputs, probes, responses
from ridgeline.checker.diagnosis.variants import CHANGES, Change, Sketch, change_name, read_parts
from ridgeline.checker.exam.model import Exam, FunctionQuestion
from ridgeline.checker.exam.variants import Variants
from ridgeline.checker.worker.arguments import fresh
from ridgeline.checker.worker.values import flatten
from ridgeline.freeze.suite import Suite

# Work is counted in lines of the course's code, not in seconds, so every machine freezes the same.
_MOST_LINES = 1_500_000  # for one question; the pairs that come last are then left out
_LINES_PER_CALL = 1000  # and ten times the solution's: a wrong loop may never settle
_MOST_VARIANTS = 1000
_LARGEST_INPUT = 200  # numbers


class _TooLong(BaseException):
    """Not an Exception, so that a course's own `except` lets it through."""


@dataclass(frozen=True)
class _Variant:
    names: tuple[str, ...]
    function: Function


class _Meter:
    """Runs a course's code, and counts its lines."""

    def __init__(self, namespaces: list[dict[str, Any]]) -> None:
        self._namespaces = {id(each) for each in namespaces}
        self.lines, self._limit = 0, 0

    def run(self, function: Function, arguments: Arguments, most: int) -> tuple[str, bytes]:
        copies = fresh(arguments)
        self._limit, tracing = self.lines + most, sys.gettrace()
        sys.settrace(self._enter)
        try:
            return flatten(function(*copies), 2000)
        except (Exception, _TooLong):
            return flatten(None, 0)
        finally:
            sys.settrace(tracing)

    def _enter(self, frame: FrameType, *_: Any) -> Any:
        return self._count if id(frame.f_globals) in self._namespaces else None

    def _count(self, *_: Any) -> Any:
        self.lines += 1
        if self.lines > self._limit:
            raise _TooLong
        return self._count


class _Table:
    """The variants so far. One that acts like a simpler one, or like the solution, is left out."""

    def __init__(self, question: FunctionQuestion, solution: Function, meter: _Meter) -> None:
        self._question, self._meter = question, meter
        cases = question.public.cases
        costs = {}
        for position, case in enumerate(cases):
            if case.size <= _LARGEST_INPUT:
                before = meter.lines
                meter.run(solution, case.arguments, _MOST_LINES // len(cases))
                costs[position] = meter.lines - before
        usual = sorted(costs.values())[len(costs) // 2] if costs else 0
        self.sample = sample_of([position for position in costs if costs[position] <= usual])
        self._most = _LINES_PER_CALL + 10 * usual
        self._names: list[tuple[str, ...]] = [()]
        self._inputs = [cases[position].arguments for position in self.sample]
        self._responses = self._probed(solution)
        right = self._sketch(solution)
        self._sketches, self._outlines = right.sums[None], right.outlines[None]

    @property
    def is_full(self) -> bool:
        return self._meter.lines > _MOST_LINES or len(self._names) > _MOST_VARIANTS

    def add(self, variant: _Variant) -> tuple[str, ...] | None:
        """The names of the first variant that acts like it, or None if it tells nothing."""
        sketch = self._sketch(variant.function)
        known = ~np.isnan(sketch.sums).any(axis=-1)
        if known.sum() < LEAST_CASES:
            return None
        same = (sketch.agrees(self._sketches, self._outlines) | ~known).all(axis=1)
        twins = [self._names[i] for i in np.flatnonzero(same)]
        # Rivals that are as simple stay, so that the diagnosis can see the tie.
        names = variant.names
        if not any(
            len(twin) < len(names)
            or {*twin} == {*names}
            or self._is_own(twin) > self._is_own(names)
            for twin in twins
        ):
            self._names.append(variant.names)
            self._sketches = np.concatenate([self._sketches, sketch.sums[None]])
            self._outlines = np.concatenate([self._outlines, sketch.outlines[None]])
        return (twins[0] or None) if twins else variant.names

    def _is_own(self, names: tuple[str, ...]) -> bool:
        return all(name in self._question.hints for name in names)

    def _results(self, function: Function, inputs: Sequence[Arguments]) -> list[list[np.ndarray]]:
        forms = self._question.public.expected.forms
        results, start = [], self._meter.lines
        for case, arguments in zip(self.sample, inputs):
            most = min(self._most, start + 3 * self._most - self._meter.lines)
            form, data = self._meter.run(function, arguments, most)
            results.append(read_parts(form, np.frombuffer(data), forms[case]))
        return results

    def _sketch(self, function: Function) -> Sketch:
        return Sketch.of(self._question, self._results(function, self._inputs))

    def repeats(self, variant: _Variant) -> bool:
        """Whether it starts out as the same two mistakes in the other order, which is common."""
        if (other := variant.names[::-1]) not in self._names:
            return False
        row, first = self._names.index(other), slice(LEAST_CASES)
        sketch = Sketch.of(self._question, self._results(variant.function, self._inputs[first]))
        return bool(sketch.agrees(self._sketches[row, first], self._outlines[row, first]).all())

    def _probed(self, solution: Function) -> dict[str, np.ndarray]:
        question, inputs = self._question, probe_inputs(self._question, self.sample)
        before, found = self._results(solution, inputs), {}
        for probe in probes(question):
            after = self._results(solution, list(map(probe.change, inputs)))
            found[probe.name] = responses(question, before, after, inputs, probe).astype(np.float32)
        return found

    def frozen(self) -> Variants:
        sketches = self._sketches[1:].astype(np.float32)
        return Variants(self.sample, self._names[1:], sketches, self._outlines[1:], self._responses)


def with_variants(exam: Exam, suite: Suite, unchanged: dict[str, FunctionQuestion]) -> Exam:
    """`unchanged` has the earlier questions whose solution, mistakes and cases still hold."""
    functions = dict(exam.functions)
    for name, question in exam.functions.items():
        if question.structured:  # a sketch is of numbers by position
            continue
        old = unchanged.get(name)
        holds = (
            old
            and (old.helpers, old.either_sign) == (question.helpers, question.either_sign)
            and unchanged.keys() >= set(question.helpers)
        )
        variants = (holds and question.public.variants) or _variants(suite, question)
        functions[name] = replace(question, public=replace(question.public, variants=variants))
    return replace(exam, functions=functions)


def _variants(suite: Suite, question: FunctionQuestion) -> Variants:
    solutions = {
        name: suite.questions[name].solution
        for name in (question.name, *question.helpers)
        if name in suite.questions
    }
    solution = solutions[question.name]
    mistakes = {
        name: [_Variant((each.name,), each.function) for each in suite.mistakes if each.of == name]
        for name in solutions
    }
    functions = [solution, *(each.function for each in suite.mistakes)]
    namespaces = list({id(each.__globals__): each.__globals__ for each in functions}.values())
    meter, own = _Meter(namespaces), mistakes[question.name]

    def inside(outer: _Variant, name: str, inner: _Variant) -> _Variant:
        function = _calling(outer.function, solutions[name], inner.function, namespaces)
        return _Variant((*outer.names, *inner.names), function)

    def calls(outer: _Variant, name: str, as_helper: bool = False) -> bool:
        seen = []

        def spy(*arguments: Any, **options: Any) -> Any:
            seen.append(name)
            raise _TooLong

        watched = inside(outer, name, _Variant((), spy))
        function = (inside(right, name, watched) if as_helper else watched).function
        for case in table.sample[-LEAST_CASES:]:
            meter.run(function, question.public.cases[case].arguments, _LINES_PER_CALL)
        return bool(seen)

    def distinct(variants: list[_Variant], added: list[_Variant]) -> list[_Variant]:
        """Those that show, each under the author's name for it where there is one."""
        names = [table.add(each) for each in added]
        return [_Variant(name, each.function) for name, each in zip(names, variants) if name]

    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        table, right = _Table(question, solution, meter), _Variant((), solution)
        own = distinct(own, own)
        lifted = {
            name: distinct(mistakes[name], [inside(right, name, each) for each in mistakes[name]])
            for name in reversed(question.helpers)  # the nearest first
            if calls(right, name)
        }
        for_pairs = []
        for name, position, change in _changes(question):
            shown = table.add(_Variant((name,), _changing(solution, position, change)))
            if shown and change.common:
                for_pairs.append((shown, position, change))

        def pairs() -> Iterator[_Variant]:
            for (names, position, change), each in product(for_pairs, own):
                yield _Variant((*each.names, *names), _changing(each.function, position, change))
            for name, inners in {question.name: own, **lifted}.items():
                outers = [each for each in own if calls(each, name)]
                yield from (inside(outer, name, inner) for outer, inner in product(outers, inners))
            for name, inners in lifted.items():
                outers = [each for each in inners if calls(each, name, as_helper=True)]
                for outer, inner in product(outers, inners):
                    yield inside(right, name, inside(outer, name, inner))

        for pair in pairs():
            if table.is_full:
                break
            if len(set(pair.names)) == 2 and not table.repeats(pair):
                table.add(pair)
        return table.frozen()


def _changes(question: FunctionQuestion) -> Iterator[tuple[str, int, Change]]:
    """Each change that suits an argument: its name, the argument's position, and the change."""
    columns = zip(*(case.arguments for case in question.public.cases))
    for position, (parameter, values) in enumerate(zip(question.parameters, columns)):
        kinds = set(map(type, values))
        for key, change in CHANGES.items():
            if kinds == {change.kind} or (change.kind is float and kinds == {int, float}):
                yield change_name(parameter, key), position, change


def _changing(function: Function, position: int, change: Change) -> Function:
    def changed(*arguments: Any) -> Any:
        rows = next((len(a) for a in arguments if np.ndim(a)), 1)
        new = change.apply(arguments[position], rows)
        return function(*arguments[:position], new, *arguments[position + 1 :])

    return changed


def _calling(
    outer: Function, solution: Function, inner: Function, namespaces: list[dict[str, Any]]
) -> Function:
    """`outer`, with `inner` in the place of `solution`. `inner` itself still gets the solution."""
    places = [(each, name) for each in namespaces for name in each if each[name] is solution]

    def bound_to(value: Function, function: Function) -> Function:
        def call(*arguments: Any, **options: Any) -> Any:
            before = [namespace[name] for namespace, name in places]
            for namespace, name in places:
                namespace[name] = value
            try:
                return function(*arguments, **options)
            finally:
                for (namespace, name), old in zip(places, before):
                    namespace[name] = old

        return call

    return bound_to(bound_to(solution, inner), outer)
