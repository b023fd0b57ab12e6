"""Reads dates and times as platforms and people write them."""

import re
import unicodedata
from datetime import datetime
from functools import lru_cache

from dateutil import parser


class _Languages(parser.parserinfo):
    """English, German, French, Spanish, Portuguese, Italian and Dutch, without accents."""

    MONTHS = [  # noqa: RUF012
        tuple(names.split())  # type: ignore[misc]
        for names in (
            "jan january januar janvier enero janeiro gennaio januari",
            "feb february februar fevrier febrero fevereiro febbraio februari",
            "mar march marz mars marzo marco maart",
            "apr april avril abril aprile",
            "may mai mayo maio maggio mei",
            "jun june juni juin junio junho giugno",
            "jul july juli juillet julio julho luglio",
            "aug august aout agosto augustus",
            "sep sept september septembre septiembre setembro settembre",
            "oct october oktober octobre octubre outubro ottobre",
            "nov november novembre noviembre novembro",
            "dec december dezember decembre diciembre dezembro dicembre",
        )
    ]
    JUMP = [*parser.parserinfo.JUMP, "de", "uhr"]  # noqa: RUF012


_LANGUAGES = _Languages()


def read_time(text: str) -> datetime:
    """A date with its time of day, naive unless it gives an offset. Nothing is guessed:
    ValueError says what is missing or ambiguous."""
    # The parser is slow, and a class hands in during a few hundred different hours at most.
    if clock := re.search(r"(?<=\d):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?", text):
        hour = _parse_time(f"{text[: clock.start()]}:00{text[clock.end() :]}")
        return hour.replace(minute=int(clock[1]), second=int(clock[2] or 0))
    return _parse_time(text)


@lru_cache(maxsize=4096)
def _parse_time(text: str) -> datetime:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    plain = re.sub(r"^[^\d\s,]+,? (?=\d{1,2}\.? (de )?[^\W\d])", "", plain.strip())  # the weekday
    year_first = re.match(r"\d{4}", plain) is not None
    dotted = re.match(r"\d\d?\.\d\d?\.", plain) is not None  # which nobody writes month first
    try:
        one, other = (
            parser.parse(plain, _LANGUAGES, default=default, dayfirst=day_first, tzinfos=_offset)
            for default, day_first in (
                (datetime(2000, 1, 1, 0), dotted),
                (datetime(2004, 3, 3, 1), not year_first),
            )
        )
    except (parser.ParserError, OverflowError):
        raise ValueError("is not a date and time that Ridgeline can read") from None
    if (one.year, one.time()) != (other.year, other.time()):
        raise ValueError("lacks the year or the time of day")
    if one != other:
        raise ValueError("does not make clear which is the day and which the month")
    return one


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        raise ValueError(
            f"has the time zone {name}, which means different things in different places"
        )
    return seconds
