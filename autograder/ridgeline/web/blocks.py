"""Shows an answer, or a whole notebook, on the marking page."""

import html
from collections.abc import Sequence

from ridgeline.marking.model import Block
from ridgeline.reports.markdown import markdown_html


def blocks_html(blocks: Sequence[Block]) -> str:
    """A whole notebook starts with the student's own prose, where a lost answer is likeliest."""
    shown = [_block(each) for each in blocks]
    own = [text for block, text in zip(blocks, shown) if block.kind == "prose"]
    if own:
        caption = '<p class="caption">{}</p>'.format
        shown[:0] = caption("Text that is not the lesson's"), *own, caption("The whole notebook")
    return "".join(shown)


def _block(block: Block) -> str:
    if block.kind == "code":
        return f'<pre class="code">{html.escape(block.text)}</pre>'
    inside = markdown_html(block.text, block.pictures)
    if block.kind == "lesson":
        start = html.escape(block.text.lstrip("# ").partition("\n")[0][:70])
        return f'<details class="lesson"><summary>Lesson: {start}</summary>{inside}</details>'
    return f'<div class="{block.kind}">{inside}</div>'
