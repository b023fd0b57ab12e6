"""Turns a student's Markdown and mathematics into HTML that runs nothing and loads nothing."""

import base64
import html
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import tostring

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ridgeline.reports.picture import Picture

MOST_FORMULA_CHARACTERS = 2000
# A longer text is shown as typed, since each `$$` that is never closed scans all the rest.
MOST_CHARACTERS = 25_000
MOST_DOUBLE_DOLLARS = 200
_MATHML = nh3.Cleaner(
    tags=set(
        "math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder "
        "munderover mtable mtr mtd mstyle menclose".split()
    ),
    attributes={
        "math": {"display"},
        "mspace": {"width"},
        "mtd": {"columnalign"},
        "*": set(
            "accent displaystyle fence form linethickness mathvariant movablelimits "
            "stretchy".split()
        ),
    },
)
# Macros let a short formula grow without bound.
_MACRO = re.compile(r"\\(?:newcommand|newenvironment|def|DeclareMathOperator)")
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|align|eqnarray\*?)\}")
_EQUATION = re.compile(r"\\(?:begin|end)\{equation\*?\}")


@lru_cache(1024)
def formula_html(latex: str, display: bool) -> str:
    as_typed = f"<code>{html.escape(latex)}</code>"
    if len(latex) > MOST_FORMULA_CHARACTERS or _MACRO.search(latex):
        return as_typed
    try:
        plain = _ALIGNED.sub(r"\1{align*}", _EQUATION.sub("", latex))
        tree = convert_to_element(plain, display="block" if display else "inline")
    except Exception:  # the library has no common class for a formula that it cannot read
        return as_typed
    for element in tree.iter():  # it writes symbols as entities, and \text as it was typed
        element.text = html.unescape(element.text or "")
    return _MATHML.clean(tostring(tree, encoding="unicode", short_empty_elements=False))


def _image(_: Any, tokens: Sequence[Token], index: int, __: Any, env: dict[str, Any]) -> str:
    """Only the notebook's own pictures, and each of them once."""
    source = unquote(str(tokens[index].attrs["src"]))
    for picture in env["pictures"]:
        if source == f"attachment:{picture.name}":
            env["pictures"].remove(picture)
            return _picture(picture)
    about = html.escape(f"{tokens[index].content} {source[:100]}".strip())
    return f'<span class="absent">Picture not shown: {about}</span>'


def _picture(picture: Picture) -> str:
    data = base64.b64encode(picture.data).decode()
    return f'<img alt="The student\'s picture" src="data:{picture.media_type};base64,{data}">'


# Links stay as typed: there is nothing to click, and nothing is hidden from the marker.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .disable(["link", "autolink", "reference"])
    .use(
        dollarmath_plugin,
        allow_labels=False,
        allow_blank_lines=False,
        double_inline=True,
        renderer=lambda latex, options: formula_html(latex, options["display_mode"]),
    )
    .use(amsmath_plugin, renderer=lambda latex: formula_html(latex, True))
)
_MARKDOWN.add_render_rule("image", _image)


def markdown_html(text: str, pictures: Iterable[Picture] = ()) -> str:
    """Pictures that the text does not place come after it."""
    env = {"pictures": list(pictures)}
    too_long = len(text) > MOST_CHARACTERS or text.count("$$") > MOST_DOUBLE_DOLLARS
    shown = f"<pre>{html.escape(text)}</pre>" if too_long else _MARKDOWN.render(text, env)
    return shown + "".join(map(_picture, env["pictures"]))
