"""Who handed in which files, and which attempt and run count."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime

import msgspec

from ridgeline.gradebook.store import Gradebook, now

ANY_SUBMISSION = 0  # in place of an id: whichever counts


class Origin(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the download said about a submission."""

    platform: str  # "canvas", "moodle", "blackboard", "brightspace", "gradescope", "plain"...
    names: tuple[str, ...] = ()  # its files as the platform named them, the likeliest answer first
    submitted: datetime | None = None  # with no zone, it is in the course's zone
    late: bool = False  # Canvas says so, and gives no time
    order: int = 0  # ranks attempts where there is no time: Canvas's attachment id
    label: str = ""  # what the download called the student

    def is_later_than(self, other: "Origin") -> bool:
        """False unless one platform's own stamps show it."""
        if self.platform != other.platform:
            return False
        if self.submitted and other.submitted and self.submitted != other.submitted:
            return _comparable(self.submitted) > _comparable(other.submitted)
        return self.order > other.order > 0


def _comparable(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Submission(msgspec.Struct, frozen=True):
    id: int
    student: int
    work: str  # for `runs.load_files`
    origin: Origin
    run: int  # for `runs.load_result`
    prior_run: int | None  # what counted until `grade` met a changed suite
    checked: str  # the digest of the last exam that `run` was held against
    released: bool  # its grade has been exported
    at: str


_COLUMNS = "id, student, work, origin, run, prior_run, checked, released, at"
_decode_origin = msgspec.json.Decoder(Origin).decode


def _select(book: Gradebook, where: str, *arguments: object) -> list[Submission]:
    query = f"SELECT {_COLUMNS} FROM submissions WHERE {where} ORDER BY id"
    return [
        Submission(id, student, work, _decode_origin(origin), run, prior, checked, bool(out), at)
        for id, student, work, origin, run, prior, checked, out, at in book.db.execute(
            query, arguments
        )
    ]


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
    book: Gradebook, set_name: str, student: int, work: str, origin: Origin, run: int, exam: str
) -> int:
    """Record an attempt, as the one that counts."""
    with book.transaction():
        book.db.execute(
            "UPDATE submissions SET current = 0 WHERE student = ? AND set_name = ?",
            (student, set_name),
        )
        return book.value(
            "INSERT INTO submissions VALUES (NULL, ?, ?, 1, ?, ?, ?, NULL, ?, 0, ?) RETURNING id",
            *(set_name, student, work, msgspec.json.encode(origin), run, exam, now()),
        )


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


def mark_released(book: Gradebook, submissions: Iterable[int]) -> None:
    """Every export calls this. From then on only `regrade` changes these automatic marks."""
    with book.transaction():
        query = "UPDATE submissions SET released = 1 WHERE id = ?"
        book.db.executemany(query, ((each,) for each in submissions))


def teams(book: Gradebook, set_name: str) -> dict[int, str]:
    """Each group member's group."""
    return dict(book.db.execute("SELECT student, team FROM teams WHERE set_name = ?", (set_name,)))


def set_team(book: Gradebook, set_name: str, members: Collection[int], team: str | None) -> None:
    """Put students in a group, to share a submission; None takes them out."""
    rows = [(set_name, each) for each in members]
    book.db.executemany("DELETE FROM teams WHERE set_name = ? AND student = ?", rows)
    if team is not None:
        book.db.executemany("INSERT INTO teams VALUES (?, ?, ?)", [(*row, team) for row in rows])


def forget_sheet_time(book: Gradebook, set_name: str, student: int) -> None:
    query = "DELETE FROM sheet_times WHERE set_name = ? AND student = ?"
    book.db.execute(query, (set_name, student))


def sheet_times(book: Gradebook, set_name: str) -> dict[int, datetime]:
    """Times of submission that a platform's sheet gave, where its download has none."""
    query = "SELECT student, submitted FROM sheet_times WHERE set_name = ?"
    return {id: datetime.fromisoformat(at) for id, at in book.db.execute(query, (set_name,))}
