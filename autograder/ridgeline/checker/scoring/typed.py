"""Reads a short answer as people type it. Where it can be read in two ways, both are given."""

import re
import unicodedata
from decimal import Decimal

_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑", "-"))
_NUMBER = re.compile(
    r"(?:[^=≈ ]+ ?[=≈] ?|[=≈] ?|~ ?|about )?([-+]?) ?([\d.,][\d., ]*?)(e[-+]?\d{1,2})? ?(%?)\.?"
)
# Ways to write a number: the mark between thousands, and the decimal mark.
_MARKS = [(",", "."), (" ", "."), (" ", ","), (".", ",")]
_LABEL = re.compile(r"(?:option |choice |answer:? )?[(\[]?(\w+)(?:[)\].:]+(?: (.*))?)?")


def plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    return " ".join(text.casefold().split()).strip("\"'`*$‘’“”").rstrip(".")


def numbers_in(text: str) -> list[Decimal]:
    """Each keeps the decimals that were typed. "1,250" and "5%" have two readings."""
    if not (found := _NUMBER.fullmatch(plain(text))):
        return []
    sign, digits, exponent, percent = found.groups("")
    readings = []
    for between, point in _MARKS if re.search("[, ]", digits) else _MARKS[:1]:
        whole = rf"\d*|[1-9]\d?\d?([{between}]\d\d\d)+"
        if re.fullmatch(rf"(?=.*\d)({whole})([{point}]\d*)?", digits):
            bare = digits.replace(between, "").replace(point, ".")
            readings.append(Decimal(sign + bare + exponent))
    return list(dict.fromkeys(readings + [each.scaleb(-2) for each in readings if percent]))


def options_in(text: str, options: tuple[str, ...]) -> list[str]:
    """The option that the text is; or one that labels it, as in "d) it doubles", and any others."""
    by_text = {plain(option): option for option in options}
    if (text := plain(text)) in by_text:
        return [by_text[text]]
    if numbers := numbers_in(text):
        return [option for option in options if set(numbers) & set(numbers_in(option))]
    if not (found := _LABEL.fullmatch(text)) or found[1] not in by_text:
        return []
    words = dict.fromkeys([found[1], *re.findall(r"\w+", found[2] or "")])
    return [by_text[word] for word in words if word in by_text]
