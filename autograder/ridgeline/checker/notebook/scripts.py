"""Cuts a script into blocks that play the part of cells, so that an error spoils only its own."""

import re

from .statements import read_code

_CELL_MARK = re.compile(r"# ?%%(?:\s|$)|# In\[")
_BLOCK_START = re.compile(r"(?!(?:else|elif|except|finally|return)\b)[A-Za-z_@%!\"']")
_DEFINITION_START = re.compile(r"(?:def|class|import) \w|from \S+ import |@\w")
_TOKEN = re.compile(r"\"\"\"|'''|\"[^\"]*\"|'[^']*'|#.*|[][(){}]")
_COLAB_MAGIC_CELL = re.compile(r"^# %%(?:time|capture)\b.*\n(?:#.*(?:\n|\Z))*", re.MULTILINE)


def script_blocks(text: str) -> list[tuple[int, str]]:
    """Each block's first line number and text. A script that parses is one block."""
    # Colab's export comments out the whole of a cell that starts with a magic.
    text = _COLAB_MAGIC_CELL.sub(lambda cell: re.sub(r"(?m)^# ?", "", cell[0]), text)
    if not read_code(text).broken:
        return [(1, text)]
    lines = text.split("\n")
    starts = _block_starts(lines)
    ends = [*starts[1:], len(lines)]
    return [(start + 1, "\n".join(lines[start:end])) for start, end in zip(starts, ends)]


def _block_starts(lines: list[str]) -> list[int]:
    starts, quote, depth, previous = [0], "", 0, ""
    for index, line in enumerate(lines):
        in_prose = bool(quote) and lines[starts[-1]].startswith(quote)
        # An unclosed bracket or docstring must not swallow the definitions that follow it.
        begins = (
            _CELL_MARK.match(line)
            or (_DEFINITION_START.match(line) and not in_prose)
            or (_BLOCK_START.match(line) and not quote and depth <= 0)
        )
        if begins and index and not previous.startswith("@") and not previous.endswith("\\"):
            starts.append(index)
            quote, depth = "", 0
        if quote:
            _, closed, line = line.partition(quote)
            quote = "" if closed else quote
        for token in _TOKEN.findall(line):
            if token in ('"""', "'''"):
                quote = "" if quote == token else quote or token
            elif not quote and len(token) == 1:
                depth += (token in "([{") - (token in ")]}")
        previous = lines[index] if lines[index].strip() else previous
    return starts
