r"""Checks the numbers in a lesson's prose against values computed from the data.

Each set has a file `tests/course/numbers/SET.py` with one generator:

    from course.prose import GIVEN

    def claims(lesson):
        ran = lesson.run()  # the variables of the solved lesson
        w, _ = ridge_closed_form(ran.Z_credit, ran.balance, 0)
        yield "gives them 440.7 and 175.8", w[1], w[2]
        yield r"By $\lambda = 100$ it keeps 95%", GIVEN, factor
        yield "over 100 such splits", lesson.setting(r"for split in range\((\d+)\)")
        assert w[1] > w[2]  # a claim that has no number

A claim is a quotation, then a value for each number in it, in order. An array or a list stands for
its entries. Compute each value: `GIVEN` is only for a number that the prose chooses as a premise.
Line breaks in the lesson count as spaces, and a quotation covers every place where it occurs.

A value must round to the number as printed. After "about", "roughly", "nearly" or "almost", a
whole number's trailing zeros are not significant. `95%` is 0.95, and `10^{16}` alone is an order of
magnitude. The words from "three" to "twenty" are numbers too.

Every number must be in a quotation, except that:

- these are not read at all: code, links, the numbers of headings, list items and sections, years of
  citations, the opening's three labelled paragraphs, the `*Data:` credit, digits in a name (L1),
  and a formula's subscripts and exponents;
- 0 and 1, and a 2 beside a symbol in a formula, need no quotation, but are checked inside one.

`pytest tests/course/test_lesson_numbers.py -k SET` lists what is wrong or not yet covered.
"""

import contextlib
import importlib
import io
import math
import re
import sys
from dataclasses import dataclass
from types import SimpleNamespace
from unittest import mock

import jupytext
import numpy as np
import pandas as pd

from ridgeline.course.paths import Course
from support import CHECKOUT

GIVEN = object()

WORDS = (
    "three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
).split()
UNREAD = re.compile(
    r"""(?mx)
    ^\*(?:Before\ you\ start|Time|Reading|Data):(?:.+\n?)+
    | `[^`]*` | \]\([^)]*\) | <!--.*?-->
    | ^\#+\ [\d.]+\  | ^\ *\d+\.\ (?=[A-Z*$`])
    | \b(?i:sections?|chapters?|steps?)\s\d+(?:\.\d+)*(?:\s(?:and|to)\s\d+)?
    | (?:\(|\bin\s|,\s)(?:1[89]|20)\d\d(?=\)) | \b[Ii]n\s(?:1[89]|20)\d\d\b(?=[,.]|\s[A-Z])
    """
)
FORMULA = re.compile(r"(?<!\\)(\$\$?)(.+?)(?<!\\)\1", re.DOTALL)
SCRIPT = re.compile(r"(?:_|(?<!\b10)\^)(?:\{[^{}]*\}|\d)")
RELATION = re.compile(r"[=<>]|\\(?:approx|le|ge|ne)q?\b")
SYMBOL = re.compile(r"(?<![\\A-Za-z])[A-Za-z]|\\(?!times|cdot|[dt]?frac|sqrt|q?quad)[A-Za-z]")
NUMBER = re.compile(
    rf"""(?x)
    (?<![\w.]) (?P<sign>(?<![)}}\]%])[-−])?
    (?: 10\^\{{?(?P<order>-?\d+)\}}?
      | (?P<digits>\d{{1,3}}(?:(?:,|\{{,\}}|\\,)\d{{3}})+(?!\d)|\d+) (?:\.(?P<decimals>\d+))?
        (?: (?:e|\s*(?:\\times|\\cdot|×)\s*10\^\{{?) (?P<power>[-+]?\d+) \}}? )?
        (?P<percent>\\?%)?
    )
    | \b(?P<word>(?i:{"|".join(WORDS)}))\b
    """
)
HEDGE = re.compile(r"(?i)(?:about|roughly|nearly|almost|\\approx) (?:\\?\$)?$")


class Lesson:
    def __init__(self, name):
        self.name = name
        self._set = Course(CHECKOUT).problem_set(name)
        cells = jupytext.reads(self._set.lesson.read_text(encoding="utf-8"), "md").cells
        self.prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        self.code = [cell.source for cell in cells if cell.cell_type == "code"]

    def table(self, file, **options):
        """A table that the student finds under data/."""
        return pd.read_csv(io.BytesIO(self._set.public_files()[f"data/{file}"]), **options)

    def setting(self, pattern):
        """The number that the pattern's one group finds in the code cells."""
        found = set(re.findall(pattern, "\n".join(self.code)))
        assert len(found) == 1, f"{pattern!r} should find one number in the code, but finds {found}"
        return float(found.pop())

    def run(self):
        """The variables that the cells leave, run with the reference solution and no plots."""
        read_csv, files = pd.read_csv, self._set.public_files()
        with (
            mock.patch("pandas.read_csv", lambda at, **how: read_csv(io.BytesIO(files[at]), **how)),
            mock.patch("matplotlib.pyplot.show"),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            names = dict(vars(importlib.import_module(f"reference.{self.name}.solution")))
            sys.modules["plots"] = mock.Mock()
            sys.modules["check"] = SimpleNamespace(check=None, ready=lambda *_: True)
            try:
                for cell in self.code:
                    exec(cell, names)
            finally:
                del sys.modules["plots"], sys.modules["check"]
        return SimpleNamespace(**names)


@dataclass(frozen=True)
class Number:
    start: int
    end: int
    low: float  # the values that round to it
    high: float
    needs_cover: bool


def complaints(prose, claims):
    """What is wrong with the claims, and which numbers they leave out."""
    text, numbers = read(prose)
    found, covered = [], set()
    for quotation, *given in claims:
        quotation = " ".join(quotation.split())
        values = [value for each in given for value in np.ravel(np.array(each, dtype=object))]
        places = list(re.finditer(re.escape(quotation), text))
        if not places:
            found.append(f"not in the lesson: {quotation}")
        for place in places:
            inside = [n for n in numbers if n.start < place.end() and place.start() < n.end]
            covered.update(inside)
            if len(inside) != len(values):
                printed = [text[n.start : n.end] for n in inside]
                found.append(f"{len(values)} values for the numbers {printed}: {quotation}")
                continue
            found += [
                f"{text[n.start : n.end]} is computed as {float(value):.6g}: {quotation}"
                for n, value in zip(inside, values)
                if value is not GIVEN and not n.low <= value <= n.high
            ]
    return found + [
        f"no quotation covers {text[n.start : n.end]}: {text[max(n.start - 30, 0) : n.end + 30]}"
        for n in numbers
        if n.needs_cover and n not in covered
    ]


def read(prose):
    """The prose on one line, and the numbers in it."""
    masked = UNREAD.sub(_mask, prose)
    masked = FORMULA.sub(lambda formula: SCRIPT.sub(_mask, formula[0]), masked)
    text, masked = " ".join(prose.split()), " ".join(masked.split())
    symbolic = set()  # the positions in those sides of a formula that have a symbol
    for formula in FORMULA.finditer(masked):
        cuts = [each.end() for each in RELATION.finditer(masked, *formula.span(2))]
        for start, end in zip([formula.start(2), *cuts], [*cuts, formula.end(2)]):
            if SYMBOL.search(RELATION.sub("", masked[start:end])):
                symbolic.update(range(start, end))
    numbers = []
    for match in NUMBER.finditer(masked):
        start, end = match.span()
        constants = ("0", "1", "2") if start in symbolic else ("0", "1")
        low, high = _interval(match, hedged=bool(HEDGE.search(masked[max(start - 12, 0) : start])))
        numbers.append(Number(start, end, low, high, match[0].lstrip("-−") not in constants))
    return text, numbers


def _mask(match):
    """Hide the text, but keep its length and its spaces, so that positions stay the same."""
    return re.sub(r"\S", "§", match[0])


def _interval(match, hedged):
    if match["word"]:
        value, unit = WORDS.index(match["word"].lower()) + 3, 1
    elif match["order"]:
        return tuple(10.0 ** (int(match["order"]) + half) for half in (-0.5, 0.5))
    else:
        digits, decimals = re.sub(r"\D", "", match["digits"]), match["decimals"] or ""
        zeros = len(digits) - len(digits.rstrip("0") or "0") if hedged and not decimals else 0
        scale = 10.0 ** int(match["power"] or 0) / (100 if match["percent"] else 1)
        value = math.copysign(float(f"{digits}.{decimals}") * scale, -1 if match["sign"] else 1)
        unit = 10.0 ** (zeros - len(decimals)) * scale
    return value - 0.500001 * unit, value + 0.500001 * unit
