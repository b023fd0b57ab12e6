"""Searches a student's code for the line that is at fault, and for a loop that stops too early.

Budgets count steps, which are expressions evaluated, so a busy machine finds the same line.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from ..exam.results import Diagnosis
from ..notebook.usage import Usage
from ..worker.edit_runner import INTEGER, OTHER
from .edits import additions, assignment_slips, corrections, longer_runs
from .named_mistakes import sample_of
from .trials import Edit, GaveUp, Trials

_CORRECTION_STEPS, _ADDITION_STEPS = 400_000, 120_000  # for all such edits, on the first case
_STEPS_PER_TRIAL = 100  # what a call costs before its first step
_MOST_STEPS_IN_A_CALL = 500_000
_MOST_CONFIRMED = 6  # edits that are run on every case
_WITNESSES = 4  # wrong cases

_STOPS_TOO_EARLY = Diagnosis(
    "stops_too_early",
    "A loop stops too early. When it is made to run for longer, your code is right on the cases "
    "that were tried again. What ends it, and what does the docstring say about when to stop?",
)


def early_stop(trials: Trials, wrong: list[int]) -> tuple[Diagnosis, int | None] | None:
    """The diagnosis if running for longer mends the code, and the site that ends its loop."""
    singles = longer_loops(trials)
    together = {site: text for edit in singles for site, text in edit.items()}
    for edits in singles, [together] * (len(singles) > 1):
        for number, case in enumerate(sample_of(wrong, _WITNESSES), 1):  # each is larger
            edits = trials.passing(edits, [case], number * _MOST_STEPS_IN_A_CALL)
        if edits:
            on_one_line = len(edits) == 1 and edits[0] in singles
            return _STOPS_TOO_EARLY, min(edits[0]) if on_one_line else None
    return None


def longer_loops(trials: Trials) -> list[Edit]:
    """For each line that ends a loop, an edit that makes it end later."""
    site_of = {id(site.node): number for number, site in enumerate(trials.sites)}
    given = trials.function.parameters[: len(trials.function.public.cases[0].arguments)]
    by_line: defaultdict[tuple[str, int], Edit] = defaultdict(dict)
    for definition in trials.definitions:
        for loop in _outer_loops(definition.node):
            for node, text in longer_runs(loop):
                # A count that the caller gives, such as of components, is no matter of patience.
                if id(node) in site_of and Usage([node]).reads.isdisjoint(given):
                    by_line[definition.file, node.lineno][site_of[id(node)]] = text
    return list(by_line.values())


def _outer_loops(node: ast.AST) -> Iterator[ast.For | ast.While]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.For | ast.While):
            yield child
        elif isinstance(child, ast.stmt):
            yield from _outer_loops(child)


def faulty_site(trials: Trials, wrong: list[int], sample: list[int]) -> int | None:
    """A site on the one line where an edit passes every public case, if there is just one."""
    steps, kinds = trials.survey(wrong[0], _CORRECTION_STEPS // _STEPS_PER_TRIAL)
    # A step that was left out could be put in on many lines, so corrections are heard first.
    for edits, budget in (_corrections, _CORRECTION_STEPS), (_additions, _ADDITION_STEPS):
        most = budget // (steps + _STEPS_PER_TRIAL)
        listed = list(islice(edits(trials, kinds), most + 1))
        if len(listed) > most:
            return None
        listed = trials.passing(listed, wrong[:1], 3 * steps + 1000)
        for case in sample_of(wrong[:0:-1], _WITNESSES):
            listed = trials.passing(listed, [case], 30 * steps + 10_000)
        if sites := _mending_sites(trials, listed, sample):
            return sites[0] if len(sites) == 1 else None
    return None


def _mending_sites(trials: Trials, edits: Sequence[Edit], sample: list[int]) -> list[int]:
    """One for each line where an edit passes every case, up to two."""
    every = range(len(trials.function.public.cases))
    by_line: dict[tuple[str, int], int] = {}
    confirmed = 0
    for edit in edits:
        site = trials.sites[min(edit)]
        line = site.definition.file, site.node.lineno
        if line in by_line or not trials.passing([edit], sample, _MOST_STEPS_IN_A_CALL):
            continue
        if (confirmed := confirmed + 1) > _MOST_CONFIRMED:
            raise GaveUp
        if trials.passing([edit], every, _MOST_STEPS_IN_A_CALL):
            by_line[line] = min(edit)
        if len(by_line) == 2:
            break
    return list(by_line.values())


def _sizes(trials: Trials, definition: ast.stmt) -> list[str]:
    """The rows and columns of a definition's first parameter, if that is an array."""
    parameters = definition.args.args if isinstance(definition, ast.FunctionDef) else []
    if not parameters or not np.ndim(trials.function.public.cases[0].arguments[0]):
        return []
    return [f"len({parameters[0].arg})", f"_np.shape({parameters[0].arg})[1]"]


def _corrections(trials: Trials, kinds: list[int]) -> Iterator[Edit]:
    names: defaultdict[tuple[int, int], set[str]] = defaultdict(set)  # by definition and kind
    for site, kind in zip(trials.sites, kinds):
        if isinstance(site.node, ast.Name) and kind > OTHER:
            names[id(site.definition), kind].add(site.node.id)
    for number, (site, kind) in enumerate(zip(trials.sites, kinds)):
        sizes = _sizes(trials, site.definition.node) if kind == INTEGER else []
        alike = {*names[id(site.definition), kind], *_unread(site.definition.node) * (kind > OTHER)}
        texts = list(corrections(site.node, sorted(alike), sizes))
        if site.node is getattr(site.parent, "value", None):
            texts += assignment_slips(site.parent)
        yield from ({number: text} for text in dict.fromkeys(texts))


@lru_cache(maxsize=16)
def _unread(definition: ast.stmt) -> list[str]:
    """Names that are given a value and never used, as happens when another is used instead."""
    nodes = [each for each in ast.walk(definition) if isinstance(each, ast.Name)]
    read = {each.id for each in nodes if isinstance(each.ctx, ast.Load)}
    return sorted({each.id for each in nodes} - read - {"_"})


def _additions(trials: Trials, kinds: list[int]) -> Iterator[Edit]:
    for number, (site, kind) in enumerate(zip(trials.sites, kinds)):
        rows = next(iter(_sizes(trials, site.definition.node)), "1")
        if not isinstance(site.node, ast.Constant):
            yield from ({number: text} for text in additions(site.node, kind, rows))
