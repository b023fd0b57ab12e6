"""Finds one fault among several, by comparing a student's code with itself."""

import ast
from collections.abc import Sequence

import numpy as np

from ..exam.model import Exam
from ..exam.results import Diagnosis
from ..exam.variants import Variants
from ..notebook.usage import called_name
from .named_mistakes import LEAST_CASES, is_blank
from .probes import (
    MOVED,
    STILL,
    Arguments,
    Parts,
    lacking_response,
    named_parts,
    needless_response,
    nudged,
    probe_inputs,
    probes,
    responses,
)
from .search import longer_loops
from .trials import Edit, Trials
from .variants import behaves_as, read_parts

_MOST_STEPS, _MOST_STEPS_IF_LONGER = 100_000, 300_000  # in one call
_WITNESSES = 4  # cases on which a loop is made longer
_MOST_GROWTH = 100  # a result that grows by more than this factor diverges
_SEEDING = frozenset({"seed", "default_rng", "RandomState", "Random"})
_SEED_MATTERS = Diagnosis(
    "depends_on_seed",
    "With another seed it gives another result, so its random draws matter. "
    "Does the docstring ask for a shuffle, or for anything else that is random?",
)
_UNSETTLED = Diagnosis(
    "stops_too_early",
    "A loop stops before it has settled: with more rounds, it gives another result. "
    "What ends it, and what does the docstring say about the method and when to stop?",
)


class Probing:
    def __init__(self, exam: Exam, trials: Trials, variants: Variants, may_edit: bool) -> None:
        self._exam, self._trials, self._variants = exam, trials, variants
        self._function, self._may_edit = trials.function, may_edit
        self._inputs = probe_inputs(self._function, variants.sample)
        self._before = self._results(self._inputs, range(len(self._inputs)))
        finished = [case for case, parts in enumerate(self._before) if parts]
        noise = self._response(self._results(list(map(nudged, self._inputs)), finished))
        self._cases = [case for case in finished if (noise[case] < STILL).all()]

    def findings(self) -> list[Diagnosis]:
        if len(self._cases) < LEAST_CASES:
            return []
        if self._may_edit and self._seed_matters():
            return [_SEED_MATTERS]
        if not (self._may_edit and (longer := self._unsettling_edit())):
            return self._first_wrong_response(settled=True)
        sample = self._variants.sample
        seen = self._trials.run([longer], sample, _MOST_STEPS_IF_LONGER)
        found = behaves_as(self._exam, self._variants, seen, range(len(sample)))
        return [*(found or self._first_wrong_response(settled=False)), _UNSETTLED]

    def _first_wrong_response(self, settled: bool) -> list[Diagnosis]:
        """A result that has not settled responds to much that it would ignore in the end."""
        function, comparable = self._function, self._comparable()
        telling = np.array(
            [not is_blank(parts) and any(np.any(x % 1) for x in parts) for parts in self._before]
        )
        for probe in probes(function):
            if (right := self._variants.responses.get(probe.name)) is None:
                continue  # an earlier release froze the cases
            after = self._results(list(map(probe.change, self._inputs)), self._cases)
            got = responses(function, self._before, after, self._inputs, probe)
            got[:, ~comparable] = np.nan
            needless = needless_response(function, probe, right, got) if settled else None
            if found := needless or lacking_response(probe, right, got, telling):
                return [found]
        return []

    def _results(
        self,
        inputs: Sequence[Arguments],
        cases: Sequence[int],
        edit: Edit | None = None,
        steps: int = _MOST_STEPS,
    ) -> list[Parts]:
        """For each input, with no parts unless it is among `cases`."""
        results: list[Parts] = [[] for _ in inputs]
        if cases:
            outputs = self._trials.outputs(edit or {}, [inputs[case] for case in cases], steps)
            for call, case in enumerate(cases):
                right_form = self._function.public.expected.forms[self._variants.sample[case]]
                numbers = outputs.numbers[outputs.span(call)]
                results[case] = read_parts(outputs.forms[call], numbers, right_form)
        return results

    def _response(self, after: list[Parts]) -> np.ndarray:
        return responses(self._function, self._before, after)

    def _comparable(self) -> np.ndarray:
        """By part, whether it has the right size. If not, it may be something else altogether."""
        function, fits = self._function, []
        for case in self._cases:
            got = named_parts(function, self._before[case])
            due = named_parts(function, function.public.expected.parts(self._variants.sample[case]))
            fits.append([ours.size == theirs.size for ours, theirs in zip(got, due)])
        return np.all(fits, axis=0)

    def _seed_matters(self) -> bool:
        edit = {
            number: f"({ast.unparse(site.node)}) + 1"
            for number, site in enumerate(self._trials.sites)
            if isinstance(site.parent, ast.Call) and called_name(site.parent) in _SEEDING
        }
        after = self._results(self._inputs, self._cases if edit else [], edit)
        return bool(2 * (self._response(after) > MOVED).any(axis=1).sum() >= len(self._cases))

    def _unsettling_edit(self) -> Edit:
        """One that makes the loops run for longer, if that changes the result."""
        if any(type(each) is int for each in self._inputs[0]):
            return {}  # a loop may run for that count, under another name
        cases, longer = self._cases[-_WITNESSES:], Edit()  # the largest settle last
        for edit in longer_loops(self._trials):
            if any(self._results(self._inputs, cases[:1], edit, _MOST_STEPS_IF_LONGER)):
                longer |= edit  # a loop over the columns would have run past their end
        after = self._results(self._inputs, cases if longer else [], longer, _MOST_STEPS_IF_LONGER)
        moved = np.flatnonzero((self._response(after) > MOVED).any(axis=1))
        bounded = all(_size(after[i]) <= _MOST_GROWTH * _size(self._before[i]) for i in moved)
        return longer if len(moved) and bounded else {}


def _size(parts: Parts) -> float:
    return max(float(np.abs(part).max(initial=0)) for part in parts)
