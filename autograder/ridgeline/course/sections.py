"""The comments by which a solution.py may say where each of its parts stands in the notebook."""

import re

LESSON = "# lesson"
BEGIN, END = "# BEGIN SOLUTION", "# END SOLUTION"
_SECTION = re.compile(rf"(?m)^(?:# answer: (\w+)|{LESSON})$")


def answer_mark(question: str) -> str:
    return f"# answer: {question}"


def sections(source: str) -> dict[str, str]:
    """Each question's cell. Empty for a solution without these comments."""
    parts = _SECTION.split(source)[1:]
    return {name: code.strip("\n") for name, code in zip(parts[::2], parts[1::2]) if name}


def private_lines(source: str) -> list[str]:
    """Its lines, but with those empty that students are given."""
    lines, inside = source.split("\n"), False
    for index, line in enumerate(lines if sections(source) else []):
        inside = line.strip() == BEGIN or (inside and line.strip() != END)
        lines[index] = line if inside else ""
    return lines
