"""A set's hints, folded so that a student opens one at a time."""

from ridgeline.checker.exam.model import Exam
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.course.settings import read_settings

HINTS_FILE = "hints.md"  # for students who answer in the script


def read_hints(problem_set: ProblemSet, exam: Exam) -> dict[str, list[str]]:
    """By function. A function may have none."""
    path = problem_set.hints
    table = read_settings(path, dict) if path.is_file() else {}
    for name, hints in table.items():
        if name not in exam.code:
            raise UserError(
                f"{path}: there is no function {name!r}. Choose one of: {', '.join(exam.code)}."
            )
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
    return {name: hints for name, hints in table.items() if hints}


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
