"""Turns an author's Markdown and mathematics into HTML that needs no network."""

import base64
import mimetypes
import re
from collections.abc import Mapping

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ridgeline.release.needs import image_path
from ridgeline.reports.markdown import formula_html

_PLAIN_BAR = re.compile(r'<mo(?![^>]*fence="true")[^>]*>([‖|])</mo>')


def _formula(latex: str, display: bool) -> str:
    """Mends what the converter sets badly: it lacks arg, and stretches bars that TeX leaves be."""
    latex = re.sub(r"\\arg(?![a-z])", r"\\operatorname{arg}", latex)
    latex = re.sub(r"\\big[lr]?(?=[()])", "", latex)
    html = formula_html(latex, display).replace(">¯</mo>", ">‾</mo>")
    return _PLAIN_BAR.sub(r'<mo stretchy="false" lspace="0" rspace="0">\1</mo>', html)


# Unlike a student's text, an author's keeps its links and its HTML, as it does in the notebook.
MARKDOWN = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(
        dollarmath_plugin,
        allow_labels=False,
        double_inline=True,
        renderer=lambda latex, options: _formula(latex, options["display_mode"]),
    )
    .use(amsmath_plugin, renderer=lambda latex: _formula(latex, True))
)


def as_html(text: str, images: Mapping[str, bytes] | None = None) -> Markup:
    """The lesson's `images`, by path, are put inside the page."""
    html = MARKDOWN.render(text)
    if not images or "<img" not in html:
        return Markup(html)
    page = BeautifulSoup(html, "html.parser")
    for image in page.select("img[src]"):
        if (path := str(image_path(str(image["src"])))) in images:
            image["src"] = data_address(images[path], path)
    return Markup(page)


def as_inline_html(text: str) -> Markup:
    return Markup(MARKDOWN.renderInline(text))


def data_address(image: bytes, name: str = "figure.png") -> str:
    return f"data:{mimetypes.guess_type(name)[0]};base64,{base64.b64encode(image).decode()}"
