"""Finds the one file, among those handed in, that holds the answers."""

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from ...common.errors import Unreadable
from ...common.text import clipped, in_words
from ..exam.doubts import FILES_DIFFER
from ..exam.model import Exam
from ..exam.results import Doubt
from .misplaced import misplaced_answers, with_text_cells
from .read import Notebook, read_notebook, script_text
from .statements import Role
from .written import find_written

SUFFIXES = (".ipynb", ".py")
CHOICE = "/chosen"  # among the files, it holds the path that staff chose. No file has this name
_MOST_DOUBTS = 20


def find_answers(files: Mapping[str, bytes], exam: Exam) -> Notebook:
    """The notebook or script to grade, with any doubts. `files` are by path."""
    readable: dict[str, Notebook] = {}
    damaged: dict[str, Unreadable] = {}
    for path, data in sorted(files.items()):
        if path.lower().endswith(SUFFIXES) and data != exam.files.get(PurePosixPath(path).name):
            try:
                readable[path] = with_text_cells(read_notebook(path, data), exam)
            except Unreadable as error:
                damaged[path] = error
    ours = {path: each for path, each in readable.items() if not _why_not_ours(each, exam)}
    attempts = {path: each for path, each in ours.items() if _attempts(path, each, exam)}
    # A script that another file imports is that file's helper.
    imported = {name for each in attempts.values() for name in each.imports}
    mains = {p: each for p, each in attempts.items() if _module_name(p) not in imported} or attempts

    # A blank copy must not turn a damaged notebook into a zero.
    lost = {path: error for path, error in damaged.items() if files[path] or not _module_name(path)}
    if not mains and (lost or (damaged and not ours)):
        raise next(iter((lost or damaged).values()))
    if not ours:
        for path, each in readable.items():
            raise Unreadable(
                f"{path} {_why_not_ours(each, exam)}. Hand in the work for {exam.name}."
            )
        found = f", only {', '.join(sorted(files)[:5])}" if files else ""
        raise Unreadable(f"There is no .ipynb or .py file{found}. Hand in the notebook itself.")

    chosen = files.get(CHOICE, b"").decode(errors="replace")
    answers = {path: _answers(each, exam) for path, each in mains.items() if len(mains) > 1}
    misplaced = {
        path: list(misplaced_answers(each, exam)) for path, each in (mains or ours).items()
    }

    def rank(path: str) -> tuple[object, ...]:
        """The fullest first, and then a notebook, and the name that is no copy's."""
        given = answers.get(path, {}).keys()
        counts = len(given - exam.written.keys()), len(given), len(misplaced[path])
        return path != chosen, [-each for each in counts], bool(_module_name(path)), len(path)

    path, *rivals = sorted(mains or ours, key=rank)
    notebook, rivals = readable[path], rivals if mains else []
    doubts = misplaced[path]
    if path != chosen:
        doubts += _damage(path, notebook, lost, files, exam)
        doubts += (doubt for rival in rivals for doubt in _differences(path, rival, answers, exam))
    note = f"{path} was graded, and not {in_words(rivals)}."
    scripts = {_module_name(p): p for p in readable}
    used = own_modules(notebook, lambda name: readable.get(scripts.get(name, "")))
    return replace(
        notebook,
        modules={name: script_text(files[scripts[name]]) for name in used},
        others={
            p: each for p, each in readable.items() if p != path and _may_answer(p, each, exam)
        },
        documents={p: data for p, data in sorted(files.items()) if _is_document(p, exam)},
        candidates=(path, *rivals),
        notes=(*notebook.notes, clipped(note)) if rivals else notebook.notes,
        doubts=tuple(doubts[:_MOST_DOUBTS]),
    )


def own_modules(notebook: Notebook, read: Callable[[str], Notebook | None]) -> list[str]:
    """The student's modules that `notebook` imports, directly or not. `read` finds one by name."""
    found, seen, wanted = list[str](), {"check"}, notebook.imports
    while wanted := wanted - seen:
        seen |= wanted
        modules = {name: module for name in sorted(wanted) if (module := read(name))}
        found += modules
        wanted = {name for each in modules.values() for name in each.imports}
    return found


def _module_name(path: str) -> str:
    return PurePosixPath(path).stem if path.lower().endswith(".py") else ""


def _is_document(path: str, exam: Exam) -> bool:
    handed_out = any(f"/{path}".endswith(f"/{name}") for name in exam.files)
    return not (path == CHOICE or path.lower().endswith(SUFFIXES) or handed_out)


def _may_answer(path: str, notebook: Notebook, exam: Exam) -> bool:
    """Whether to look for prose in it. The checker's scripts and other sets' lessons have none."""
    if PurePosixPath(path).name in ("check.py", f"test_{exam.name}.py", *exam.files):
        return False
    return not _why_not_ours(notebook, exam).startswith("is work on")


def _answers(notebook: Notebook, exam: Exam) -> dict[str, object]:
    """For each question that is answered, what is equal in two files that answer it alike."""
    binders: dict[str, list[tuple[str, set[str]]]] = {}
    for each in notebook.statements:
        for name in each.usage.binds if each.role is not Role.STUB else ():
            code = each.file if each.error else ast.dump(each.node)
            binders.setdefault(name, []).append((code, each.usage.reads | each.usage.later_reads))
    found: dict[str, object] = {}
    for question in binders.keys() & exam.automatic_points.keys():
        needed, fresh = set[str](), {question}
        while fresh:
            needed |= fresh
            fresh = {read for name in fresh for _, reads in binders[name] for read in reads}
            # A helper that is a question is compared by itself, and `np` needs no import.
            fresh = (fresh & binders.keys()) - needed - {"np", *exam.code}
        found[question] = {name: [code for code, _ in binders[name]] for name in needed}
    written = find_written(notebook, exam)
    return found | {name: each.digest for name, each in written.items() if each.given}


def _differences(
    path: str, rival: str, answers: Mapping[str, Mapping[str, object]], exam: Exam
) -> Iterator[Doubt]:
    ours, theirs = answers[path], answers[rival]
    # A written answer that only the rival has is taken from there.
    compared = [*exam.automatic_points, *(name for name in exam.written if name in ours)]
    differing = [name for name in compared if name in theirs and theirs[name] != ours.get(name)]
    if theirs.keys() < ours.keys():  # a draft, which matters only where it may have done better
        for name in (name for name in differing if name not in exam.written):
            evidence = f"{path} was graded. {rival} has fewer answers, but another one to {name}."
            yield Doubt("draft_differs", clipped(evidence), name)
    elif differing:
        evidence = f"{path} and {rival} differ on {in_words(differing)}. The first was graded."
        yield Doubt(FILES_DIFFER, clipped(evidence, 1000))


def _damage(
    path: str,
    notebook: Notebook,
    lost: Mapping[str, Unreadable],
    files: Mapping[str, bytes],
    exam: Exam,
) -> Iterator[Doubt]:
    """A damaged file may be the finished one. So may an empty one, beside unfinished work."""
    for other, error in lost.items():
        if files[other] or not notebook.bound(Role.STUB).issuperset(exam.automatic_points):
            evidence = f"{path} was graded, but may be only a draft. {error}"
            yield Doubt("damaged_file", clipped(evidence, 1000))


def _attempts(path: str, notebook: Notebook, exam: Exam) -> bool:
    """A script that only imports the functions is there to try them out."""
    ignored = (Role.STUB, Role.IMPORT) if _module_name(path) else (Role.STUB,)
    return not notebook.bound(*ignored).isdisjoint(exam.automatic_points)


def _why_not_ours(notebook: Notebook, exam: Exam) -> str:
    """Why this is not work on this set at all; empty when it is."""
    bound = notebook.bound()

    def share(names: tuple[str, ...]) -> float:
        return sum(name in bound for name in names) / max(len(names), 1)

    own = share(tuple(exam.definitions))
    other = max(exam.other_sets, key=lambda name: share(exam.other_sets[name]), default=None)
    # Another set's notebook may well have a helper that is named like one of ours.
    if other and own <= 0.5 and share(exam.other_sets[other]) > (0.75 if own else 0):
        return f"is work on the set {other}"
    text = "" if own else "\n".join(cell.source for cell in notebook.code_cells)
    if own or any(name in text for name in exam.automatic_points):
        return ""
    return "has none of this set's functions" if text else "has no code"
