"""Freezes a question about each student's own data: the code for the data, and for the key."""

import ast
import hashlib
import inspect
import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ridgeline.authoring import OwnNumberSpec, location
from ridgeline.checker.exam.model import OwnNumbers, ShortAnswer
from ridgeline.checker.exam.own_numbers import draw_data, key_of
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.fingerprint import statement_digests
from ridgeline.freeze.snippets import standalone
from ridgeline.freeze.suite import Suite, course_code

# Streams that NumPy may change, and factorizations whose signs depend on the platform.
_UNSTEADY = re.compile(r"\b(default_rng|Generator|multivariate_normal|svd|eigh?|qr)\b")


def freeze_short_answers(
    problem_set: ProblemSet, suite: Suite, seed: str
) -> dict[str, ShortAnswer]:
    specs = [each for each in suite.short_answers.values() if isinstance(each, OwnNumberSpec)]
    for extra in specs[1:]:
        raise UserError(
            f"{extra.declared_at}: a set can have one own_number, and {specs[0].name} is that "
            "one. Remove one of them, or ask it with number(...)."
        )
    frozen = dict(suite.short_answers)
    for spec in specs:
        with course_code(problem_set.course, spec.declared_at):
            own = _own_numbers(problem_set, spec, seed)
            _try_out(spec, own)
        frozen[spec.name] = ShortAnswer(
            spec.name, spec.points, spec.prompt, (), None, spec.within, spec.decimals, own=own
        )
    return frozen


def as_graded(question: ShortAnswer) -> ShortAnswer:
    """Without its prompt, or the comments and docstrings of its code, which change no result."""
    if own := question.own:
        data, key = (" ".join(statement_digests(s)) for s in (own.data_source, own.key_source))
        own = replace(own, data_source=data, key_source=key)
    return replace(question, prompt="", own=own)


def _own_numbers(problem_set: ProblemSet, spec: OwnNumberSpec, seed: str) -> OwnNumbers:
    def derived(purpose: str) -> str:
        """Neither the seed nor another purpose's word can be worked out from it."""
        return hashlib.sha256(f"{purpose} {seed}".encode()).hexdigest()[:10]

    data_source, used = standalone([spec.data])
    for function in used:
        if Path(function.__code__.co_filename).name == problem_set.solution.name:
            raise UserError(
                f"{location(spec.data)}: {spec.data.__name__} uses {function.__name__} from the "
                "reference, and students get its code. Draw the data without it."
            )
    data_source = ast.unparse(ast.parse(data_source))  # a comment may say what the key is
    if found := _UNSTEADY.search(data_source):
        raise UserError(
            f"{location(spec.data)}: {found[0]} may give a student's machine other numbers than "
            "the grader's. Use plain draws, such as rng.normal and rng.uniform, and arithmetic."
        )
    return OwnNumbers(
        term=derived(f"term of {problem_set.name}"),
        variables=tuple(inspect.signature(spec.key).parameters),
        data_source=data_source,
        key_source=standalone([spec.key])[0],
        sample_login=f"sample-{derived('sample login')}",
    )


def _try_out(spec: OwnNumberSpec, own: OwnNumbers) -> None:
    drawn = spec.data(np.random.RandomState(0))  # the author's own, so an error has its line
    if not isinstance(drawn, tuple) or len(drawn) != len(own.variables):
        raise UserError(
            f"{location(spec.data)}: make {spec.data.__name__} return a tuple, with one array for "
            f"each parameter of {spec.key.__name__}."
        )
    spec.key(*drawn)
    data, again = (draw_data(own, own.sample_login) for _ in range(2))
    if not all(map(np.array_equal, data, again)):
        raise UserError(
            f"{location(spec.data)}: {spec.data.__name__} gives one student other data each time. "
            "Draw only from the generator that it is given, and return finite numbers."
        )
    if not math.isfinite(key_of(own, data)):
        raise UserError(f"{location(spec.key)}: make {spec.key.__name__} return a finite number.")
