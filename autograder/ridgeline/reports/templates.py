"""The templates of pages that stand alone. Students' text stays text in each."""

import re
from functools import cache, lru_cache

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from ridgeline.checker.display import STYLE
from ridgeline.common.text import counted, printable
from ridgeline.reports import sentences
from ridgeline.sheets.cells import show_number


@cache
def template(name: str) -> Template:
    return make_environment().get_template(name)


def make_environment(*loaders: BaseLoader) -> Environment:
    """`loaders` find further templates, which may build on these."""
    environment = Environment(
        loader=ChoiceLoader([*loaders, PackageLoader("ridgeline.reports", "pages")]),
        auto_reload=False,
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"sentences": sentences, "question_style": Markup(STYLE)}
    environment.filters |= {
        "counted": counted,
        "markdown": _markdown,
        "number": show_number,
        "points": "{:g}".format,
        "percent": _percent,
        "with_code": _with_code,
        "without_docstring": _without_docstring,
    }
    return environment


def _markdown(text: str) -> Markup:
    from ridgeline.reports.markdown import markdown_html  # slow to import, and not needed to grade

    return Markup(markdown_html(printable(text)))


@lru_cache(256)  # most are the prompts
def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(printable(text))))


def _without_docstring(code: str) -> str:
    """It is the stub's, and pushes the student's own lines out of sight."""
    return re.sub(r'(?s)\A(def [^"]*?:\n) +""".*?"""\n', r"\1", code)


def _percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"
