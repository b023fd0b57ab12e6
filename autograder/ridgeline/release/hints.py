"""A set's hints, folded so that a student opens one at a time."""

from pathlib import Path

from ridgeline.checker.exam.model import Exam
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.course.settings import read_settings

HINTS_FILE = "hints.md"  # for students who answer in the script


def read_hints(problem_set: ProblemSet, exam: Exam) -> dict[str, list[str]]:
    """By function. A function may have none. The set's own take the place of a lender's."""
    found: dict[str, list[str]] = {}
    for lender, names in problem_set.lenders.items():
        found |= {name: hints for name, hints in _read(lender.hints).items() if name in names}
    for name, hints in _read(path := problem_set.hints).items():
        found[name] = hints
        if name not in exam.with_skipped.code:
            raise UserError(
                f"{path}: there is no function {name!r}. "
                f"Choose one of: {', '.join(exam.code)}. {problem_set.how_to_skip(name)}"
            )
    asked = () if exam.form_only else exam.code
    return {name: hints for name, hints in found.items() if hints and name in asked}


def _read(path: Path) -> dict[str, list[str]]:
    table = read_settings(path, dict) if path.is_file() else {}
    for name, hints in table.items():
        if not isinstance(hints, list) or not all(isinstance(h, str) and h.strip() for h in hints):
            raise UserError(
                f"{path}: {name} needs a list of hints, none of them empty, "
                f'as in {name} = ["The idea.", "The shapes."].'
            )
        if any(set(hint) & set("\b\f\t\r") for hint in hints):
            raise UserError(
                f"{path}: in a hint of {name}, TOML has read a backslash as a control character. "
                r"Put a hint with LaTeX in single quotes, as in '$\beta$'."
            )
    return table


def folded(name: str, hints: list[str]) -> str:
    """Each hint holds the next. Without the blank lines, a hint would not be read as Markdown."""
    opened = (
        f"<details>\n<summary>Hint {number} of {len(hints)} for <code>{name}</code></summary>\n\n"
        f"{hint.strip()}\n\n"
        for number, hint in enumerate(hints, 1)
    )
    return "".join(opened) + "\n".join(["</details>"] * len(hints))


def hints_page(hints: dict[str, list[str]]) -> str:
    opening = "# Hints\n\nRead this in your editor's Markdown preview, where the hints are folded."
    return "\n\n".join([opening, *(folded(name, each) for name, each in hints.items())]) + "\n"
