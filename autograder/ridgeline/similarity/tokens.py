"""Reads text as words, and code as statements in which no name or layout is left to change."""

import builtins
import keyword
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

# Not `ast` or `tokenize`, since broken code is copied too. Parentheses and commas are layout.
_CODE = re.compile(
    r"(?P<gap>\n\n(?=\S)|# ?%%.*|\A# ---\n(?:#.*\n)*|\Z)"  # with jupytext's cell marks and header
    r"""|(?P<words>#.*|"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"[^"\n]*"|'[^'\n]*')"""
    r"|(?P<end>(?<!\\)\n|;)|(?P<open>[(\[{])|(?P<close>[)\]}])"
    r"|(?P<number>\d+\.?\d*)|\.?\w+|\*\*|[-+*/@<>%=]=?"
)
# A word that touches an operator is part of a formula, which all right derivations share.
_WORD = re.compile(r"(?<![\w\\^/={.])[^\W\d_]{2,}(?![\w^/={(])")
_PARAMETER = re.compile(r"[(,]\s*(\w+)")
_FIXED_NAMES = {*keyword.kwlist, *dir(builtins)}


class Token(NamedTuple):
    text: str
    start: int
    end: int


def words_in(text: str, start: int, end: int) -> list[Token]:
    return [Token(each[0].lower(), *each.span()) for each in _WORD.finditer(text, start, end)]


def split_code(text: str) -> tuple[list[list[Token]], list[list[Token]]]:
    """The words of the comments and strings in each block, and the statements.

    In a script, a run of words across two cells would not be the handout's.
    """
    blocks: list[list[Token]] = [[]]
    statements: list[list[Token]] = [[]]
    depth = 0
    for match in _CODE.finditer(text):
        kind = match.lastgroup
        if kind == "gap":
            blocks.append([])
        depth = 0 if kind == "gap" else depth + (kind == "open") - (kind == "close")
        if kind is None or match[0] == "[":
            statements[-1].append(Token(match[0], *match.span()))
        elif kind == "number":
            statements[-1].append(Token(str(float(match[0])), *match.span()))
        elif kind == "words":
            blocks[-1] += words_in(text, *match.span())
        elif kind in ("end", "gap") and depth <= 0:
            statements.append([])
    return list(filter(None, blocks)), list(filter(None, statements))


def without_names(
    text: str, statements: list[list[Token]], functions: Collection[str]
) -> Iterator[tuple[str, list[Token]]]:
    """Each statement, and which of the set's `functions` it is in, if any.

    In a function, a name becomes its place among the parameters, or the shape of the statement
    that last set it. So renaming changes nothing, and nor does the order of the statements.
    """
    function = ""
    origins: dict[str, str] = {}
    for tokens in statements:
        texts, start = [each.text for each in tokens], tokens[0].start
        is_top_level = start == 0 or text[start - 1] == "\n"
        if is_top_level:
            function, origins = "", {}
        if texts[0] == "def" and len(texts) > 1:
            function = texts[1] if texts[1] in functions else function
            parameters = _PARAMETER.findall(text, start, tokens[-1].end)
            origins |= {name: f"parameter {place}" for place, name in enumerate(parameters)}
            continue
        shape = ["_" if _is_name(each) else each for each in texts]
        targets = texts[: texts.index("=")] if "=" in texts else []
        targets = targets if all(map(_is_name, targets)) else []
        plain = shape[: len(targets)]
        plain += [origins.get(texts[at], shape[at]) for at in range(len(targets), len(texts))]
        yield function, [Token(new, old.start, old.end) for new, old in zip(plain, tokens)]
        if not is_top_level:
            origin = hash(tuple(shape))
            origins |= {name: f"{place} of {origin}" for place, name in enumerate(targets)}


def _is_name(text: str) -> bool:
    return text.isidentifier() and text not in _FIXED_NAMES
