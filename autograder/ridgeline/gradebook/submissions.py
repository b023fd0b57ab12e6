"""Who handed in which files, and which attempt and run count."""

from collections.abc import Iterable
from datetime import UTC, date, datetime

import msgspec

from ridgeline.gradebook.database import now
from ridgeline.gradebook.runs import SavedRun
from ridgeline.gradebook.store import Gradebook
from ridgeline.platforms import Platform


class Origin(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """What the download said about a submission."""

    platform: Platform
    names: tuple[str, ...] = ()  # its files as the platform named them, the likeliest answer first
    submitted: datetime | None = None  # with no zone, it is in the course's zone
    late: bool = False  # Canvas says so, and gives no time
    order: int = 0  # ranks attempts where there is no time: Canvas's attachment id
    label: str = ""  # what the download called the student
    documents_kept: bool = False  # version 1 kept no PDF's name, or text, beside a notebook
    due: date | None = None  # the set's, when these files were first graded
    time_damaged: bool = False  # it has a time that could not be read, or mends work with none

    def is_later_than(self, other: "Origin") -> bool:
        """False unless one platform's own stamps show it. A mended file has its original's time."""
        if len({self.platform, other.platform} - {Platform.PLAIN}) > 1:
            return False
        if self.submitted and other.submitted and self.submitted != other.submitted:
            return _comparable(self.submitted) > _comparable(other.submitted)
        return self.order > other.order > 0


def _comparable(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Submission(msgspec.Struct, frozen=True, gc=False):
    id: int
    student: int
    files_digest: str  # for `runs.load_files`
    origin: Origin
    run: int  # for `runs.load_result`
    prior_run: int | None  # what counted until `grade` met a changed suite
    exam_digest: str  # the digest of the last exam that `run` was held against
    exported: bool  # its grade has been exported
    at: str

    @property
    def attempt(self) -> object:
        """Equal for the copies that a group's members have of one attempt."""
        return self.files_digest, self.origin.submitted, self.origin.order

    def is_after(self, other: "Submission") -> bool:
        """By the platform's stamps, or else by when each was first graded."""
        if other.origin.is_later_than(self.origin):
            return False
        return self.origin.is_later_than(other.origin) or self.id > other.id


_decode_origin = msgspec.json.Decoder(Origin).decode


def _select(book: Gradebook, where: str, *arguments: object) -> list[Submission]:
    query = f"""SELECT id, student, work, origin, run, prior_run, checked, released, at
                FROM submissions WHERE {where} ORDER BY id"""
    return [
        Submission(id, student, files, _decode_origin(origin), run, prior, exam, bool(out), at)
        for id, student, files, origin, run, prior, exam, out, at in book.db.execute(
            query, arguments
        )
    ]


def submission(book: Gradebook, id: int) -> Submission:
    return _select(book, "id = ?", id)[0]


def current_submissions(book: Gradebook, set_name: str) -> dict[int, Submission]:
    """The attempt that counts, by student."""
    return {each.student: each for each in _select(book, "set_name = ? AND current", set_name)}


def all_submissions(book: Gradebook, set_name: str) -> dict[int, Submission]:
    """Every attempt ever recorded, by its own id, oldest first."""
    return {each.id: each for each in _select(book, "set_name = ?", set_name)}


def submissions_of(book: Gradebook, student: int, set_name: str) -> list[Submission]:
    """One student's attempts, oldest first."""
    return _select(book, "student = ? AND set_name = ?", student, set_name)


def sets_of(book: Gradebook, student: int) -> set[str]:
    query = "SELECT set_name FROM submissions WHERE student = ?"
    return {name for (name,) in book.db.execute(query, (student,))}


def add_submission(
    book: Gradebook, set_name: str, student: int, saved: SavedRun, origin: Origin, exam: str
) -> Submission:
    """Record an attempt. It counts only after `make_current`."""
    new = Submission(0, student, saved.files_digest, origin, saved.run, None, exam, False, "")
    return add_copy(book, set_name, new)


def add_copy(book: Gradebook, set_name: str, model: Submission) -> Submission:
    at = now()
    id = book.insert(
        "submissions",
        set_name=set_name,
        student=model.student,
        current=False,
        work=model.files_digest,
        origin=msgspec.json.encode(model.origin),
        run=model.run,
        prior_run=model.prior_run,
        checked=model.exam_digest,
        released=model.exported,
        at=at,
    )
    return msgspec.structs.replace(model, id=id, at=at)


def make_current(book: Gradebook, set_name: str, counts: Submission) -> None:
    query = "UPDATE submissions SET current = (id = ?) WHERE student = ? AND set_name = ?"
    book.db.execute(query, (counts.id, counts.student, set_name))


def correct_origin(book: Gradebook, submission: int, origin: Origin) -> None:
    """The same files came again, at another time or under other names."""
    query = "UPDATE submissions SET origin = ? WHERE id = ?"
    book.db.execute(query, (msgspec.json.encode(origin), submission))


def count_run(
    book: Gradebook, submission: int, run: int, exam: str, prior_run: int | None = None
) -> None:
    book.db.execute(
        "UPDATE submissions SET run = ?, checked = ?, prior_run = ? WHERE id = ?",
        (run, exam, prior_run, submission),
    )


def mark_exported(book: Gradebook, submissions: Iterable[Submission | None]) -> None:
    """From then on only `regrade` changes these automatic marks."""
    query = "UPDATE submissions SET released = 1 WHERE id = ?"
    book.db.executemany(query, ((each.id,) for each in submissions if each))


def save_sheet_time(book: Gradebook, set_name: str, student: int, submitted: datetime) -> None:
    at = submitted.isoformat()
    book.insert("sheet_times", "REPLACE", set_name=set_name, student=student, submitted=at)


def forget_sheet_time(book: Gradebook, set_name: str, student: int) -> None:
    query = """DELETE FROM sheet_times WHERE set_name = ?1 AND (student = ?2 OR student IN
               (SELECT mate.student FROM teams own JOIN teams mate USING (set_name, team)
                WHERE own.student = ?2 AND set_name = ?1))"""
    book.db.execute(query, (set_name, student))


def sheet_times(book: Gradebook, set_name: str) -> dict[int, datetime]:
    """Times of submission that a platform's sheet gave, where its download has none."""
    query = "SELECT student, submitted FROM sheet_times WHERE set_name = ?"
    return {id: datetime.fromisoformat(at) for id, at in book.db.execute(query, (set_name,))}
