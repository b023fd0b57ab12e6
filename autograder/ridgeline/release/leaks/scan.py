"""Searches a finished bundle for anything private."""

import ast
import contextlib
import hashlib
import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ridgeline.checker.exam.file import MAGIC, load_exam
from ridgeline.checker.exam.model import Exam, ShortAnswer
from ridgeline.checker.worker.arguments import identity
from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.release.bundle import checker_files
from ridgeline.release.leaks.cases import HiddenNumbers, hidden_texts, secret_cases, words
from ridgeline.release.leaks.code import PrivateCode

_SHORTEST_SEED = 8
_SHORTEST_SENTENCE = 8  # words; shorter ones recur by chance
_TELLING_DIGITS = 4


def find_leaks(files: Mapping[str, bytes], problem_set: ProblemSet, exam: Exam) -> list[str]:
    """One line for each thing in `files` that students must not get. `exam` is the private one."""
    course, exam = problem_set.course, exam.with_skipped
    code, numbers = PrivateCode(course), HiddenNumbers(exam)
    seeds, sentences = _seeds(course), _private_sentences(course, exam)
    texts = hidden_texts(exam)
    engine = set(checker_files().values())
    found = []
    for path, content in _contents(files):
        if isinstance(content, Exam):
            leaks = [*_private_fields(content, exam), *numbers.among(list(_arrays(content)))]
        elif isinstance(content, bytes):
            leaks = [] if content in engine else numbers.in_file(content)
        else:
            found_words = words(content)
            leaks = ["the course's seed" for seed in seeds if seed in content.lower()]
            leaks += [what for sentence, what in sentences.items() if sentence in found_words]
            if content.encode(errors="replace") not in engine:
                leaks += code.in_text(content)
                leaks += [what for text, what in texts.items() if text in found_words]
                data = path.lower().endswith(".csv")
                leaks += [
                    f"the answer to {name}"
                    for name, short_answer in exam.short_answers.items()
                    if _gives_away(content, short_answer, by_name_only=data)
                ]
        found += [f"{path} holds {leak}" for leak in leaks]
    return list(dict.fromkeys(found))


def require_no_leaks(files: Mapping[str, bytes], problem_set: ProblemSet, exam: Exam) -> None:
    if leaks := find_leaks(files, problem_set, exam):
        lines = "".join(f"\n  {leak}" for leak in leaks[:10])
        raise UserError(
            f"{exam.name} was not released, because students would get what is private:{lines}\n"
            f"Take it out of {problem_set.assignment}, or of the suite's properties, hints and "
            "docstrings, and try again."
        )


def _contents(files: Mapping[str, bytes]) -> Iterator[tuple[str, Exam | bytes | str]]:
    """Each file as bytes and as text, and whatever is packed inside it."""
    for path, data in files.items():
        if data.startswith(MAGIC):
            exam = load_exam(data, path)
            yield path, exam
            yield path, "\n".join(each for each in _leaves(exam) if isinstance(each, str))
            inner = {name: each for name, each in exam.files.items() if files.get(name) != each}
            yield from _contents({f"{path}: {name}": each for name, each in inner.items()})
        elif zipfile.is_zipfile(io.BytesIO(data)):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                yield from _contents({f"{path}: {n}": archive.read(n) for n in archive.namelist()})
        else:
            text = data.decode(errors="replace")
            if path.endswith((".ipynb", ".json")):
                with contextlib.suppress(ValueError):
                    text = "\n".join(map(str, _leaves(json.loads(text))))
            yield path, data
            yield path, text


def _leaves(value: Any) -> Iterator[Any]:
    if is_dataclass(value):
        value = [getattr(value, each.name) for each in fields(value)]
    elif isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        for each in value:
            yield from _leaves(each)
    else:
        yield value


def _arrays(exam: Exam) -> Iterator[np.ndarray]:
    return (each for each in _leaves(exam) if isinstance(each, np.ndarray))


def _private_fields(shipped: Exam, private: Exam) -> Iterator[str]:
    for name, function in shipped.functions.items():
        hidden = secret_cases(private.functions[name]) if name in private.functions else []
        secret = {identity(case.arguments) for case in hidden}
        if function.hidden or any(identity(c.arguments) in secret for c in function.public.cases):
            yield f"a hidden case of {name}"
        if function.source:
            yield f"the code of {name}"
    for name, tested in shipped.tested.items():
        if tested.hidden or tested.source or tested.tests != tested.public_tests:
            yield f"the hidden tests or the code of {name}"
    for name, short_answer in shipped.short_answers.items():
        if short_answer != short_answer.for_students():
            yield f"the answer to {name}"
    for name, question in shipped.written.items():
        if question.model_answer or question.rubric:
            yield f"the model answer or rubric of {name}"


def _seeds(course: Course) -> list[str]:
    seed = course.seed_file.read_text(encoding="utf-8").strip()
    hidden = hashlib.sha256(f"hidden {seed}".encode()).hexdigest()
    return [each.lower() for each in (seed, hidden) if len(each) >= _SHORTEST_SEED]


def _private_sentences(course: Course, exam: Exam) -> dict[str, str]:
    texts = [
        (text, f"the model answer or rubric of {name}")
        for name, question in exam.written.items()
        for text in (question.model_answer, *question.rubric)
    ]
    for other in course.sets():
        if other.name != exam.name:
            what = f"a model answer or rubric of the set {other.name}"
            texts += [(text, what) for text in _marking_texts(other.reference / "answers.py")]
    return {
        words(sentence): what
        for text, what in texts
        for sentence in re.split(r"(?<=[.?!])\s", text)
        if len(sentence.split()) >= _SHORTEST_SENTENCE
    }


def _marking_texts(path: Path) -> Iterator[str]:
    """Read, not run, so that another set need not be frozen, or even finished."""
    with contextlib.suppress(OSError, SyntaxError):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.keyword) and node.arg in ("model_answer", "rubric"):
                constants = (each for each in ast.walk(node) if isinstance(each, ast.Constant))
                yield from (each.value for each in constants if isinstance(each.value, str))


def _gives_away(text: str, short_answer: ShortAnswer, *, by_name_only: bool) -> bool:
    """The answer beside the question's name, or a number too exact to be there by chance."""
    named = rf"\b{short_answer.name}\b[`*\"']* ?(?:==?|:|,| is) ?[`*\"'$]*"
    if isinstance(short_answer.answer, str):
        return bool(re.search(rf"(?i){named}{re.escape(short_answer.answer)}(?!\w)", text))
    if short_answer.answer is None:
        return False
    answer, number = short_answer.answer, r"-?\d+(?:\.\d+)?"
    text = text.replace("−", "-")
    if any(
        abs(float(n) - answer) <= short_answer.within
        for n in re.findall(f"{named}({number})", text)
    ):
        return True
    return not by_name_only and any(
        len(quoted.replace(".", "").strip("-0")) >= _TELLING_DIGITS
        and float(quoted) == round(answer, len(quoted.partition(".")[2]))
        for quoted in re.findall(r"(?<![\w.])-?\d+\.\d+", text)
    )
