"""Graded files and what grading found. A run belongs to its files, not to a student."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from ridgeline.checker.exam.results import (
    Doubt,
    Outcome,
    OwnAnswer,
    Place,
    QuestionResult,
    Result,
    Status,
)
from ridgeline.gradebook.database import now
from ridgeline.gradebook.store import Gradebook

# Stored runs have only the words of `find_answers` to tell this by.
_OTHER_WORK = re.compile(r" (?:is work on the set (\S+)|has none of this set's functions)\. Hand ")


class QuestionScore(msgspec.Struct, frozen=True, array_like=True, gc=False):
    points: float | None
    max_points: float
    outcome: Outcome
    mistake: str | None
    fingerprint: str
    mistakes: tuple[str, ...] = ()
    line: Place | None = None


class Answer(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """What was found of one written answer."""

    digest: str
    found: bool
    blank: bool


class Summary(msgspec.Struct, frozen=True):
    """The part of a run that grades are derived from. `load_result` has the rest."""

    status: Status
    reason: str
    scores: dict[str, QuestionScore]
    answers: dict[str, Answer]
    doubts: tuple[Doubt, ...] = ()
    candidates: tuple[str, ...] = ()  # the files that hold answers, the graded one first
    own: dict[str, OwnAnswer] = {}  # by question

    @property
    def questions(self) -> list[str]:
        return [*self.scores, *self.answers]

    @property
    def points(self) -> float | None:
        graded = self.status is Status.GRADED
        return sum(each.points or 0.0 for each in self.scores.values()) if graded else None

    @property
    def answered(self) -> set[str]:
        tried = {name for name, s in self.scores.items() if s.outcome is not Outcome.UNATTEMPTED}
        return tried | {name for name, a in self.answers.items() if a.found and not a.blank}

    @property
    def has_work(self) -> bool:
        """False for an untouched handout, and for what cannot be read."""
        return bool(self.answered or any(each.question for each in self.doubts))

    @property
    def has_loose_prose(self) -> bool:
        return not all(each.found for each in self.answers.values())

    @property
    def marks(self) -> object:
        """Equal for two runs that must get one grade."""
        written = {name: each.digest for name, each in self.answers.items()}
        return {name: each.points for name, each in self.scores.items()}, written

    @property
    def other_work(self) -> str | None:
        """For work on something else: its set, or else an empty name."""
        found = _OTHER_WORK.search(self.reason)
        return (found[1] or "") if found else None


class _OwnPart(msgspec.Struct):
    """Of a summary. It is much quicker to read than the whole."""

    own: dict[str, OwnAnswer] = {}


class PackedResult(msgspec.Struct):
    """A result, with each question's still to be decoded. Most of a class has the same few."""

    status: Status
    questions: dict[str, msgspec.Raw] = {}
    notes: list[str] = []
    written: dict[str, str] = {}


decode_summary = msgspec.json.Decoder(Summary).decode
_decode_own_part = msgspec.json.Decoder(_OwnPart).decode
_decode_packed = msgspec.json.Decoder(PackedResult).decode
_decode_result = msgspec.json.Decoder(Result).decode


def file_digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {path: hashlib.sha256(data).hexdigest()[:32] for path, data in sorted(files.items())}


def digest_files(digests: Mapping[str, str], problem: str = "") -> str:
    """Names a set of files, or the `problem` that kept them from being read."""
    return hashlib.sha256(msgspec.json.encode([digests, problem])).hexdigest()[:32]


def save_files(
    book: Gradebook, files_digest: str, files: Mapping[str, bytes], digests: Mapping[str, str]
) -> None:
    for path, digest in digests.items():
        book.insert("contents", "IGNORE", digest=digest, data=files[path])
        book.insert("files", "IGNORE", work=files_digest, path=path, digest=digest)


def load_files(book: Gradebook, files_digest: str) -> dict[str, bytes]:
    """What `find_answers` was given, for a `Submission.files_digest`."""
    query = "SELECT path, data FROM files JOIN contents USING (digest) WHERE work = ?"
    return dict(book.db.execute(query, (files_digest,)))


def problem_of(book: Gradebook, files_digest: str) -> str:
    """The `problem` that `digest_files` was given, for work with no files."""
    if files_digest == digest_files({}):
        return ""
    return load_summary(
        book, book.value("SELECT min(id) FROM runs WHERE work = ?", files_digest)
    ).reason


def find_run(book: Gradebook, files_digest: str, exam: str) -> int | None:
    """An earlier run of these files on this exam. A grader fault is always tried again."""
    query = "SELECT min(id) FROM runs WHERE work = ? AND exam = ? AND status != ?"
    return book.value(query, files_digest, exam, Status.GRADER_FAULT.value)


def latest_result(book: Gradebook, files_digest: str) -> Result | None:
    """Of these files, on any exam. One that was put together from two runs does not count."""
    query = "SELECT max(id) FROM runs WHERE work = ? AND status = ? AND exam NOT LIKE 'runs %'"
    run = book.value(query, files_digest, Status.GRADED.value)
    return run and load_result(book, run)


class NewRun(NamedTuple):
    """A run, ready to be saved."""

    files_digest: str
    exam: str
    status: str
    summary: bytes
    result: bytes
    code_digest: str = ""


def new_run(
    files_digest: str,
    exam: str,
    result: Result,
    answers: Mapping[str, Answer],
    candidates: Sequence[str],
) -> NewRun:
    scores = {
        name: QuestionScore(
            q.points, q.max_points, q.outcome, q.mistake, q.fingerprint, tuple(q.mistakes), q.line
        )
        for name, q in result.questions.items()
    }
    own = {name: q.own for name, q in result.questions.items() if q.own}
    found = dict(answers), tuple(result.doubts), tuple(candidates), own
    summary = Summary(result.status, result.reason, scores, *found)
    return NewRun(files_digest, exam, result.status.value, _encode(summary), _encode(result))


class SavedRun(NamedTuple):
    files_digest: str
    run: int
    fresh: bool  # graded just now
    code_digest: str = ""  # of the notebooks and scripts alone, which is all that version 1 kept


def save_run(book: Gradebook, run: NewRun) -> int:
    """Gives its id, or that of the same run if another command was quicker."""
    with book.transaction():
        return find_run(book, run.files_digest, run.exam) or book.insert(
            "runs",
            work=run.files_digest,
            exam=run.exam,
            status=run.status,
            summary=run.summary,
            result=run.result,
            at=now(),
        )


def _encode(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # a student's text may hold half of a surrogate pair
        return json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode(errors="replace")


def load_summary(book: Gradebook, run: int) -> Summary:
    return decode_summary(book.value("SELECT summary FROM runs WHERE id = ?", run))


def answers_in(book: Gradebook, files_digest: str) -> list[dict[str, Answer]]:
    """The written answers as each run of these files found them, oldest first."""
    rows = book.db.execute("SELECT summary FROM runs WHERE work = ? ORDER BY id", (files_digest,))
    return [decode_summary(summary).answers for (summary,) in rows]


def own_answers(book: Gradebook, set_name: str) -> list[tuple[int, OwnAnswer]]:
    """Each student's answers about their own data, in all their attempts."""
    query = """SELECT student, summary FROM submissions JOIN runs ON runs.id = run
               WHERE set_name = ? ORDER BY submissions.id"""
    rows = book.db.execute(query, (set_name,))
    return [(student, own) for student, row in rows for own in _decode_own_part(row).own.values()]


def load_result(book: Gradebook, run: int) -> Result:
    """The whole result of a `Submission.run`, with messages, code and staff detail."""
    return _decode_result(book.value("SELECT result FROM runs WHERE id = ?", run))


def load_packed_result(book: Gradebook, run: int) -> PackedResult:
    return _decode_packed(book.value("SELECT result FROM runs WHERE id = ?", run))


def load_question_results(book: Gradebook, runs: Iterable[int]) -> list[Result]:
    """Each run's status and questions alone. Equal answers, as most are, share one object."""
    decode = cache(msgspec.json.Decoder(QuestionResult).decode)
    parts = (load_packed_result(book, run) for run in runs)
    return [
        Result(each.status, questions={q: decode(bytes(raw)) for q, raw in each.questions.items()})
        for each in parts
    ]


def with_new_questions(book: Gradebook, old: int, new: int) -> int:
    """The old run, or a copy that takes from the new one the questions that it lacks."""
    kept, fresh = load_result(book, old), load_result(book, new)
    if not kept.questions or fresh.questions.keys() <= kept.questions.keys():
        return old
    kept.questions = fresh.questions | kept.questions
    files = book.value("SELECT work FROM runs WHERE id = ?", new)
    found = load_summary(book, new)
    kept.doubts = fresh.doubts
    return save_run(
        book, new_run(files, f"runs {old} and {new}", kept, found.answers, found.candidates)
    )
