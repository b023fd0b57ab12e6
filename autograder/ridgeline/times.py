"""Reads dates and times as platforms and people write them, in any language."""

import re
import unicodedata
from collections import defaultdict
from datetime import UTC, datetime, timedelta, timezone
from functools import cache, lru_cache
from typing import NamedTuple

_MOST_CHARACTERS = 300
_YEARS = range(1970, 2200)  # any other is of another calendar
_CLOCK = re.compile(
    r"(?<!\d)(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?P<part>\.\d+)?)?"
    r"(?P<half> ?[AP]M)?"
    r" ?(?P<zone>(?:UTC|GMT)?(?P<hours>[+-]\d\d?):?(?P<minutes>\d\d)?|(?:Z|UTC|GMT)$)?"
)
# A file's name holds no colon, so there the clock is known by coming last: 926 PM, or -21-26-05.
_LAST_CLOCK = re.compile(
    r"(?:\s|(?<=\d{4}-\d\d-\d\d)-)(?P<hour>\d\d?)[-_.]?(?P<minute>\d\d)(?:[-_.](?P<second>\d\d))?"
    r"(?=\D*$)"
)
_O_CLOCK = ("h", "hrs", "uhr", "uur", "e")  # Basque writes 21:26(e)tan
_UNREADABLE = "is not a date and time that Ridgeline can read"
_INCOMPLETE = "lacks the year or the time of day"

Names = dict[str, int]  # as `_words` gives them


class _Calendar(NamedTuple):
    months: Names
    weekdays: Names
    halves: Names  # of the day, with the hours that each adds


def read_time(text: str) -> datetime:
    """A date with its time of day, naive unless it gives an offset. Words may surround it.
    Nothing is guessed: ValueError says what is missing or ambiguous."""
    if len(text) > _MOST_CHARACTERS or not re.search(r"\d", text):
        raise ValueError(_UNREADABLE)
    text = unicodedata.normalize("NFKC", text).strip()
    clock = _CLOCK.search(text) or _LAST_CLOCK.search(text)
    if not clock:
        raise ValueError(_INCOMPLETE)
    parts = clock.groupdict("")
    before, after = text[: clock.start()], f"{parts.get('half', '')} {text[clock.end() :]}"
    if zone := re.search(r"\b[A-Z]{3,5}$", after):
        raise ValueError(
            f"has the time zone {zone[0]}, which means different things in different places"
        )
    year, month, day = _date(f"{before} {after}")
    hour, minute = _hour(parts["hour"], before, after), int(parts["minute"])
    second, micro = int(parts["second"] or 0), int(parts.get("part", "")[1:7].ljust(6, "0"))
    try:
        return datetime(year, month, day, hour, minute, second, micro, _zone(parts))
    except ValueError:
        raise ValueError(_UNREADABLE) from None


def _zone(clock: dict[str, str]) -> timezone | None:
    if hours := clock.get("hours"):
        minutes = int(hours[0] + (clock["minutes"] or "0"))
        return timezone(timedelta(hours=int(hours), minutes=minutes))
    return UTC if clock.get("zone") else None


@lru_cache(maxsize=4096)  # a class hands in on a few days
def _date(text: str) -> tuple[int, int, int]:
    words = _words(text)
    numbers = re.findall(r"\d+", words)
    year_first = bool(numbers) and len(numbers[0]) == 4
    if len(numbers) == 3 and year_first:
        year, month, day = map(int, numbers)
    elif months := _months(words):
        if len({number for _, number in months}) > 1:
            raise ValueError("has a month's name that means different months in different places")
        name, month = min(months)
        numbers = re.findall(r"\d+", words.replace(name, " "))  # Korean months hold a number
        if len(numbers) != 2:
            raise ValueError(_INCOMPLETE)
        year, day = map(int, numbers if year_first else numbers[::-1])
    elif len(numbers) == 3:
        day, month, year = map(int, numbers)
        if month > 12:
            day, month = month, day
        # Nobody writes the month first with dots, and 31-03-04 may start with its year.
        elif not re.search(r"\d\. ?\d", text) and (
            (day <= 12 and day != month) or (year < 100 and "-" in text)
        ):
            raise ValueError("does not make clear which is the day and which the month")
    else:
        raise ValueError(_UNREADABLE)
    year += 2000 * (year < 100)
    if year not in _YEARS:
        raise ValueError(f"has the year {year}, which is not of the Gregorian calendar")
    return year, month, day


@lru_cache(maxsize=4096)
def _hour(digits: str, before: str, after: str) -> int:
    hour, following = int(digits), _words(after)
    if hour > 12:
        return hour
    for half, added in _halves(f"{before} {after}").items():
        if following.startswith(half) or _words(before).endswith(half):
            return hour % 12 + added
    word = next(iter(following.split()), "")
    if word.isalpha() and before and word not in _O_CLOCK and not digits.startswith("0"):
        raise ValueError("does not make clear whether it is before or after noon")
    return hour


def _words(text: str) -> str:
    """Without case, accents or punctuation, and with a space on each side of every word."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    letters = "".join(c for c in letters if not unicodedata.category(c).startswith("M"))
    return " ".join(["", *re.findall(r"\d+|[^\W\d_]+", letters), ""])


def _months(words: str) -> set[tuple[str, int]]:
    """The month that each likely language finds in `words`, by name and by number."""
    tables = (_calendar(language).months for language in _languages(words))
    return {(name, months[name]) for months in tables if (name := _longest(words, months))}


def _halves(text: str) -> Names:
    languages = [*_languages(_words(text)), "en"]
    halves = {name: added for each in languages for name, added in _calendar(each).halves.items()}
    return halves | {" a m ": 0, " p m ": 12}


@lru_cache(maxsize=4096)
def _languages(words: str) -> list[str]:
    """Those whose month and weekday explain most of `words`. Loading all of them is slow."""
    months, weekdays, _ = _calendar("en")
    weekday = _longest(words, weekdays)
    others = words.replace(_longest(words, months) or " ", " ").replace(weekday or " ", " ")
    if len(weekday) > len(" sun ") or not re.search(r"[^\W\d]{3}|[^\0-\x7f]", others):
        return ["en"]
    from babel.localedata import locale_identifiers

    by_fit = defaultdict(list)
    for code in locale_identifiers():
        if len(code) == 2 or code in ("fil", "sr_Latn", "zh_Hant"):
            months, weekdays, _ = _calendar(code)
            by_fit[len(_longest(words, months) + _longest(words, weekdays))].append(code)
    return by_fit[max(by_fit)] if max(by_fit) else []


def _longest(words: str, names: Names) -> str:
    return max((name for name in names if name in words), key=len, default="")


@cache
def _calendar(language: str) -> _Calendar:
    """A language's names, from the Unicode CLDR."""
    from babel import Locale

    locale = Locale.parse(language)
    months, weekdays = (
        {
            _words(name): key
            for context in ("format", "stand-alone")
            for width in ("abbreviated", "wide")
            for key, name in table[context][width].items()
        }
        for table in (locale.months, locale.days)
    )
    if language == "en":
        months[" sept "] = 9
    # A long name may take an ending, as Basque's do.
    months |= {name.rstrip(): key for name, key in months.items() if re.search(r"\D{7}$", name)}
    periods = locale.day_periods["format"]["abbreviated"]
    halves = {_words(periods.get(key, key)): added for key, added in (("am", 0), ("pm", 12))}
    halves |= {_words(name.replace(" ", "")): added for name, added in halves.items()}
    return _Calendar(months, weekdays, halves)
