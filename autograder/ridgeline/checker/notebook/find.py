"""Finds the one file, among those handed in, that holds the answers."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from ...common.errors import Unreadable
from ..exam.model import Exam
from .read import Notebook, read_notebook, script_text
from .statements import Role

SUFFIXES = (".ipynb", ".py")


def find_answers(files: Mapping[str, bytes], exam: Exam) -> Notebook:
    """The notebook or script to grade. `files` are by path; other kinds need no contents."""
    readable: dict[str, Notebook] = {}
    damaged: dict[str, Unreadable] = {}
    for path, data in sorted(files.items()):
        if path.lower().endswith(SUFFIXES) and data != exam.files.get(PurePosixPath(path).name):
            try:
                readable[path] = read_notebook(path, data)
            except Unreadable as error:
                damaged[path] = error
    ours = {path: each for path, each in readable.items() if not _why_not_ours(each, exam)}
    attempts = {path: each for path, each in ours.items() if _attempts(path, each, exam)}
    # A script that another file imports is that file's helper.
    imported = {name for each in attempts.values() for name in each.imports}
    mains = {p: each for p, each in attempts.items() if _module_name(p) not in imported} or attempts

    if len(mains) > 1 and len({_code(each) for each in mains.values()}) > 1:
        raise Unreadable(
            f"{' and '.join(mains)} each hold answers, and they differ. "
            "Keep the one that should count, and grade again."
        )
    # A blank copy must not turn a damaged notebook into a zero.
    lost = [error for path, error in damaged.items() if files[path] or not _module_name(path)]
    if not mains and (lost or (damaged and not ours)):
        raise (lost or list(damaged.values()))[0]
    if not ours:
        for path, each in readable.items():
            raise Unreadable(
                f"{path} {_why_not_ours(each, exam)}. Hand in the work for {exam.name}."
            )
        found = f", only {', '.join(sorted(files)[:5])}" if files else ""
        raise Unreadable(f"There is no .ipynb or .py file{found}. Hand in the notebook itself.")

    path = min(mains or ours, key=lambda each: bool(_module_name(each)))  # a notebook, if any
    scripts = {_module_name(p): p for p in readable}
    used = own_modules(readable[path], lambda name: readable.get(scripts.get(name, "")))
    return replace(readable[path], modules={n: script_text(files[scripts[n]]) for n in used})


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


def _code(notebook: Notebook) -> tuple[str, ...]:
    lines = (line for cell in notebook.code_cells for line in cell.source.split("\n"))
    return tuple(line.rstrip() for line in lines if line.strip() and line.lstrip()[0] != "#")


def _bound(notebook: Notebook, *ignored: Role) -> set[str]:
    kept = (each for each in notebook.statements if each.role not in ignored)
    return {name for each in kept for name in each.usage.binds}


def _attempts(path: str, notebook: Notebook, exam: Exam) -> bool:
    """A script that only imports the functions is there to try them out."""
    ignored = (Role.STUB, Role.IMPORT) if _module_name(path) else (Role.STUB,)
    return not _bound(notebook, *ignored).isdisjoint(exam.automatic_points)


def _why_not_ours(notebook: Notebook, exam: Exam) -> str:
    """Why this is not work on this set at all; empty when it is."""
    bound = _bound(notebook)

    def share(names: tuple[str, ...]) -> float:
        return sum(name in bound for name in names) / max(len(names), 1)

    own = share(tuple(exam.functions))
    other = max(exam.other_sets, key=lambda name: share(exam.other_sets[name]), default=None)
    # Another set's notebook may well have a helper that is named like one of ours.
    if other and own <= 0.5 and share(exam.other_sets[other]) > (0.75 if own else 0):
        return f"is work on the set {other}"
    text = "" if own else "\n".join(cell.source for cell in notebook.code_cells)
    if own or any(name in text for name in exam.automatic_points):
        return ""
    return "has none of this set's functions" if text else "has no code"
