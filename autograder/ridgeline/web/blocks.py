"""Shows an answer, or a whole notebook, on a page."""

import html
import re
from collections.abc import Sequence

from ridgeline.common.text import clipped
from ridgeline.marking.model import Block
from ridgeline.reports.markdown import markdown_html

_FOLDS = re.compile(r"</?(?:details|summary|code)>")  # the HTML around a lesson's hints


def blocks_html(blocks: Sequence[Block], *, prose_first: bool = True) -> str:
    """A whole notebook starts with the student's own prose, where a lost answer is likeliest."""
    shown = [_block(each) for each in blocks]
    own = [text for block, text in zip(blocks, shown) if block.kind == "prose"]
    if own and prose_first:
        caption = '<p class="caption">{}</p>'.format
        shown[:0] = caption("Text that is not the lesson's"), *own, caption("The whole notebook")
    return "".join(shown)


def _block(block: Block) -> str:
    if block.kind == "code":
        return f'<pre class="code">{html.escape(block.text)}</pre>'
    if block.kind == "lesson":
        text = _FOLDS.sub("", block.text).strip()
        start = html.escape(clipped(text.lstrip("# ").partition("\n")[0].replace("**", ""), 70))
        inside = markdown_html(text, block.pictures)
        return f'<details class="lesson"><summary>Lesson: {start}</summary>{inside}</details>'
    return f'<div class="{block.kind}">{markdown_html(block.text, block.pictures)}</div>'
