"""A set's questions as one `.py` file, for a student who prefers an editor."""

import textwrap

from nbformat import NotebookNode

from ridgeline.checker.exam.model import Exam
from ridgeline.checker.notebook import written
from ridgeline.release import student_text


def script_blocks(notebook: NotebookNode, exam: Exam) -> dict[str, str]:
    """Each question's part of the script, in the lesson's order."""
    tags = (cell.metadata.ridgeline for cell in notebook.cells)
    return {tag.question: _block(tag.question, exam) for tag in tags if tag.role == "answer"}


def build_script(blocks: dict[str, str], exam: Exam, hinted: bool) -> str:
    return "\n\n\n".join([student_text.script_opening(exam, hinted), *blocks.values()]) + "\n"


def _block(name: str, exam: Exam) -> str:
    if name in exam.code:
        return exam.code[name].stub.rstrip()
    if short_answer := exam.short_answers.get(name):
        words = _comment(
            f"{student_text.short_answer_heading(short_answer)}\n{short_answer.prompt}"
        )
        return f"{words}\n{student_text.short_answer_line(short_answer)}"
    question = exam.written[name]
    return "\n".join(
        [
            _comment(f"{written.heading(question)}\n{question.prompt}"),
            f'r"""\n{written.answer_label(name)}\n\n{written.PLACEHOLDER}\n"""',
            f"# {written.end_mark(name)}",
        ]
    )


def _comment(text: str) -> str:
    lines = (
        textwrap.wrap(line, 96, break_long_words=False, break_on_hyphens=False) or [""]
        for line in text.splitlines()
    )
    return "\n".join(f"# {line}".rstrip() for wrapped in lines for line in wrapped)
