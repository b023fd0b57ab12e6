"""Recognizes the inputs of hidden cases, in text or in binary files."""

import contextlib
import re

import numpy as np

from ridgeline.checker.exam.model import Case, CaseKind, Exam, FunctionQuestion
from ridgeline.checker.scoring.literal import literal
from ridgeline.checker.worker.arguments import identity
from ridgeline.checker.worker.encoding import Encoded

_NUMBER = re.compile(rb"(?<![\w.])-?\d+\.?\d*(?:[eE][-+]?\d+)?")
_RUN = 6  # this many numbers in a row, not all round, are no coincidence
_TELLING_WORDS, _TELLING_LENGTH = 6, 24  # different words or integers, and characters
_MIXERS = np.random.default_rng(0).integers(1, 2**63, _RUN, dtype=np.uint64) | np.uint64(1)


def _runs(values: np.ndarray) -> np.ndarray:
    """A hash of each run of numbers, to three decimals."""
    if values.size < _RUN:
        return np.empty(0, np.uint64)
    with np.errstate(all="ignore"):
        whole = np.rint(values.astype(float).ravel() * 1000).astype(np.int64).view(np.uint64)
    return np.lib.stride_tricks.sliding_window_view(whole, _RUN) @ _MIXERS


def _arrays(case: Case) -> list[np.ndarray]:
    """Its array arguments, by rows and by columns, and the floats in the others."""
    arrays = [each for each in case.arguments if isinstance(each, np.ndarray)]
    arrays += [np.frombuffer(each.floats) for each in case.arguments if isinstance(each, Encoded)]
    return arrays + [each.T for each in arrays if each.ndim > 1]


def _all_runs(arrays: list[np.ndarray]) -> np.ndarray:
    return np.concatenate([_runs(np.empty(0)), *map(_runs, arrays)])


def secret_cases(function: FunctionQuestion) -> list[Case]:
    """The hidden cases that were drawn, or that the author fixed for grading alone."""
    labels = {case.label for case in function.public.cases}
    public = {identity(case.arguments) for case in function.public.cases}
    return [
        case
        for case in (function.hidden.cases if function.hidden else [])
        if case.kind is CaseKind.DRAWN
        or (case.label not in labels and identity(case.arguments) not in public)
    ]


def words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def hidden_texts(exam: Exam) -> dict[str, str]:
    """The words of each hidden string or container that is too varied to recur by chance."""

    def texts(cases: list[Case]) -> set[str]:
        kept = [a for case in cases for a in case.arguments if isinstance(a, str | Encoded)]
        return {words(a if isinstance(a, str) else literal(a.decode(pandas=False))) for a in kept}

    public = "\n".join(t for each in exam.functions.values() for t in texts(each.public.cases))
    return {
        text: f"a hidden case of {name}"
        for name, function in exam.functions.items()
        for text in sorted(texts(secret_cases(function)))
        if len(set(text.split())) >= _TELLING_WORDS and len(text) >= _TELLING_LENGTH
        if text not in public
    }


class HiddenNumbers:
    """The start of each array that was drawn for the hidden cases alone."""

    def __init__(self, exam: Exam) -> None:
        public = [a for f in exam.functions.values() for c in f.public.cases for a in _arrays(c)]
        public += [function.public.expected.numbers for function in exam.functions.values()]
        public += [
            outputs.numbers
            for f in exam.functions.values()
            for outputs in f.public.mistakes.values()
        ]
        owners: dict[int, str] = {}
        for name, function in exam.functions.items():
            for start in (a.flat[:_RUN] for case in secret_cases(function) for a in _arrays(case)):
                if start.size == _RUN and len(set(start[start.round(1) != start.round(3)])) > 3:
                    owners[int(_runs(start)[0])] = name
        starts = np.array(list(owners), np.uint64)
        self._starts, self._owners = starts[~np.isin(starts, _all_runs(public))], owners

    def among(self, arrays: list[np.ndarray]) -> list[str]:
        found = self._starts[np.isin(self._starts, _all_runs(arrays))]
        return sorted({f"a hidden case of {self._owners[each]}" for each in found.tolist()})

    def in_file(self, data: bytes) -> list[str]:
        if b"\0" in data:
            return self.among(
                [np.frombuffer(data, float, (len(data) - at) // 8, at) for at in range(8)]
                if len(data) > 8
                else []
            )
        rows = [_NUMBER.findall(line) for line in data.replace(b"\\n", b"\n").splitlines()]
        arrays = [np.array([number for row in rows for number in row], float)]
        with contextlib.suppress(ValueError):  # a table is read down its columns too
            arrays.append(np.array([row for row in rows[1:] if row], float).T)
            arrays.append(np.array([row for row in rows if row], float).T)
        return self.among(arrays)
