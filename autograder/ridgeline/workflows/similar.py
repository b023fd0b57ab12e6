"""`similar`: the pairs of submissions that share what is rare, and one page that shows them."""

import json
from collections import defaultdict
from pathlib import Path

from ridgeline.checker.diagnosis.explain import is_vague
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Outcome
from ridgeline.checker.notebook.find import find_answers
from ridgeline.checker.notebook.read import Notebook, read_notebook
from ridgeline.common.errors import Unreadable, UserError
from ridgeline.common.files import write_whole
from ridgeline.course.git import keep_out_of_git
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.freeze.load import load_exam
from ridgeline.gradebook.database import check_output
from ridgeline.gradebook.grades import graded_submissions
from ridgeline.gradebook.groups import groups_of
from ridgeline.gradebook.people.ids import PER_SET
from ridgeline.gradebook.people.students import Student, name_key, students
from ridgeline.gradebook.runs import Summary, load_files, load_summary
from ridgeline.gradebook.sets import graded_set
from ridgeline.gradebook.store import Gradebook, gradebook_path, open_gradebook
from ridgeline.release.notebook import build_notebook
from ridgeline.release.student_text import script_opening
from ridgeline.similarity.evidence import Comparison, explain, page
from ridgeline.similarity.pairs import Work, find_matches
from ridgeline.similarity.traits import Handout, traits_of
from ridgeline.workflows.transactions import viewing


def similar(course: Course, set_name: str, path: Path, against: str | None = None) -> Comparison:
    """`against` is an archived term's name or folder."""
    check_output(path)
    problem_set = course.problem_set(set_name)
    archive = _archive(course, against) if against else None
    exam = load_exam(problem_set)
    handout = handout_of(problem_set, exam, archive)
    with viewing(course) as book:
        graded_set(book, set_name)
        works, unread = _works(book, exam, handout)
    if not works:
        raise UserError(
            f"No submission to {set_name} can be read, so there is nothing to compare. "
            f"Run `ridgeline grade {set_name} PATH`, and see what it lists."
        )
    old: list[Work] = []
    if archive:
        with open_gradebook(archive) as book:  # `viewing` would rewrite its graded folders
            old, old_unread = _works(book, exam, handout, archive.root.name)
        if not old:
            raise UserError(f"{archive.root} has no readable work on {set_name}. Try another term.")
        unread += [f"{label} ({archive.root.name})" for label in old_unread]
    pairs = [explain(each) for each in find_matches(works + old, handout.traits)]
    comparison = Comparison(exam.title, len(works), len(old), unread, pairs)
    keep_out_of_git(course, path)
    write_whole(path, page(comparison).encode())
    return comparison


def _archive(course: Course, term: str) -> Course:
    terms = course.root / "terms"
    for each in (Course((terms / term).resolve()), Course(Path(term).resolve())):
        if each.root == course.root.resolve():
            raise UserError(f"{term} is this course. Give --against an earlier term.")
        if gradebook_path(each).is_file():
            return each
    names = ", ".join(sorted(each.name for each in terms.glob("*/"))) or "none yet"
    raise UserError(
        f"There is no gradebook in {term}. Give --against a course's folder, "
        f"or the name of an archived term ({names})."
    )


def handout_of(problem_set: ProblemSet, exam: Exam, archive: Course | None = None) -> Handout:
    """The notebook, helpers and hints, with the lesson and hints of an archived term."""
    notebook = json.dumps(build_notebook(problem_set, exam)).encode()
    sets = [problem_set, *([ProblemSet(archive, exam.name)] if archive else [])]
    paths = [path for each in sets for path in (each.lesson, each.assignment / "hints.toml")]
    files = [path.read_bytes() for path in paths if path.is_file()]
    files += [data for name, data in exam.files.items() if name.endswith(".py")]
    texts = [script_opening(exam, hinted=True), *(data.decode(errors="replace") for data in files)]
    texts += [hint for each in exam.code.values() for hint in each.hints.values()]
    return Handout(read_notebook("handout.ipynb", notebook), exam.functions, texts)


def _works(
    book: Gradebook, exam: Exam, handout: Handout, term: str = ""
) -> tuple[list[Work], list[str]]:
    """One for each attempt that counts, and the labels of those that cannot be read."""
    everyone, group_of = students(book, exam.name), groups_of(book, exam.name)
    groups = defaultdict(list)
    for student, group in group_of.items():
        groups[group].append(student)
    counted = {  # a group's files count once, even if each member handed them in
        (group_of.get(student, student), each.files_digest): each
        for student, each in graded_submissions(book, exam.name).items()
    }
    works, unread = [], []
    for (author, _), submission in counted.items():
        members = groups[author] if isinstance(author, str) else [author]
        label = ", ".join(sorted(everyone[each].key for each in members))
        summary = load_summary(book, submission.run)
        try:
            notebook = _graded_file(load_files(book, submission.files_digest), summary, exam)
        except Unreadable:
            unread.append(label)
            continue
        wrong = _unusual_wrong_outputs(summary, exam)
        passages = handout.own_passages(notebook)
        known_as = frozenset(name for each in members for name in _names(everyone[each]))
        traits = traits_of(passages, wrong)
        works.append(Work(label, term, frozenset(members), known_as, passages, wrong, traits))
    return works, sorted(unread)


def _graded_file(files: dict[str, bytes], summary: Summary, exam: Exam) -> Notebook:
    """Choosing among files parses all their code, which takes longer than comparing them."""
    if len(files) == 1 and summary.candidates:
        return read_notebook(*next(iter(files.items())))
    return find_answers(files, exam)


def _unusual_wrong_outputs(summary: Summary, exam: Exam) -> list[tuple[str, str]]:
    """A mistake whose cause has a name is a usual one."""
    return [
        (name, each.fingerprint)
        for name, each in summary.scores.items()
        if each.outcome is Outcome.WRONG and each.fingerprint and name in exam.functions
        if is_vague(exam.functions[name], each.mistake)
    ]


def _names(student: Student) -> set[str]:
    ids = [value for kind, value in student.ids.items() if kind not in PER_SET]
    return {name_key(each) for each in (student.key, student.name, *ids)} - {""}
