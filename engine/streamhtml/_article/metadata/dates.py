"""Reads a date as sites write it. Nothing here looks at the clock."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from streamhtml._article.metadata.months import month_named

#: Earlier years are placeholders, such as 1970-01-01, or the dates of events in a text.
YEARS = range(1990, 2100)
BUDDHIST_ERA = 543
#: The year before the first of each of Japan's recent eras.
_JAPANESE_ERAS = {"平成": 1988, "令和": 2018}

_THAI_ABBREVIATION = r"[ก-๎]{1,3}\.[ก-๎]"
_MONTH = rf"{_THAI_ABBREVIATION}|[^\W\d_][^\s\d.,/|:;()-]{{1,14}}"
_DAY = r"(?<![\d:])\d\d?"
_ORDINAL = r"(?:\ ?(?:st|nd|rd|th|er)\b|[º°.])?"
_DATE = re.compile(
    rf"""
    (?<!\d)(?P<y1>\d{{4}})\s?[-/.年년]\s?(?P<m1>\d\d?)\s?[-/.月월]\s?(?P<d1>\d\d?)(?!\d(?!\d?:))
  | (?<![\d.])(?P<d2>\d\d?)(?P<mark>[-/.])\ ?(?P<m2>\d\d?)(?P=mark)
    (?P<y2>\ ?(?:19|20)\d\d|\d\d(?![.:]?\d))
  | (?P<d3>{_DAY}){_ORDINAL}[\s/-]*(?:(?:de|of)\s|d['’])?(?P<m3>{_MONTH})[.,]*[\s/-]*(?:del?\s)?
    (?P<y3>\d{{4}}|['’]\d\d\b)
  | \b(?P<m4>{_MONTH})\.?[\s/-]*(?P<d4>\d\d?){_ORDINAL}[\s,/-]+(?P<y4>\d{{4}}|['’]\d\d\b)
  | (?P<y5>\d{{4}})\.?[\s-](?P<m5>{_MONTH})\.?[\s-](?P<d5>\d\d?)(?![\d:])
  | (?P<d6>{_DAY})\ tháng\ (?P<m6>\d\d?),?\ (?:năm\ )?(?P<y6>\d{{4}})
  | \b(?P<m7>[a-z]{{3}})\ +(?P<d7>\d\d?)\ [\d:]{{8}}\ (?:\S{{3,5}}\ )?(?P<y7>\d{{4}})
  | (?P<era>平成|令和)\s?(?P<y8>\d\d?|元)\s?年\s?(?P<m8>\d\d?)\s?月\s?(?P<d8>\d\d?)
    """,
    re.VERBOSE | re.IGNORECASE,
)
has_number = re.compile(r"\d[\d月]").search
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:$|T|\d{4})")
_IN_PATH = re.compile(
    r"""(?<![^/_-])(\d{4})
    (?: /(\d\d?|[a-z]{3})/(\d\d?)(?![^/.]) | [_-]?(\d\d)[_-]?(\d\d)(?![^/_.-]) )""",
    re.VERBOSE,
)
#: Languages in which some sites put the month first, so that "03/04/2020" could be either day.
_MIXED_ORDERS = re.compile(r"|en(?:-(?:us|ca|ph))?|es-us|(?:fil|tl|zh|ja|ko)(?:-.*)?")


class Found(NamedTuple):
    day: str
    start: int
    end: int


def find_dates(text: str, language: str) -> Iterator[Found]:
    """Leaves out a date whose day and month could be swapped, unless `language` says which."""
    position = 0
    while has_number(text, position) and (match := _DATE.search(text, position)):
        if day := _day_of(match, language.lower()):
            yield Found(day, *match.span())
        position = match.end() if day else match.start() + 1


def read_date(value: str, language: str) -> str | None:
    """The day in a value that is meant for programs, in the time zone that it is written in."""
    if compact := _COMPACT.match(value):
        return _day(*map(int, compact.groups()))
    return next((found.day for found in find_dates(value[:100], language)), None)


def date_in_path(path: str) -> str | None:
    for year, month, day, packed_month, packed_day in _IN_PATH.findall(path):
        if found := _day(int(year), _month(month or packed_month, "en"), int(day or packed_day)):
            return found
    return None


def _day_of(match: re.Match[str], language: str) -> str | None:
    form = (match.lastgroup or "")[1:]
    year, day = _year_of(match, form), int(match[f"d{form}"])
    month = _month(match[f"m{form}"], language.partition("-")[0])
    if match["mark"] in (".", "-") and len(match[0]) < len("02.03.26"):
        return None  # It is more likely a version's number.
    if not (match["mark"] and month) or day > 12 or day == month:
        return _day(year, month, day)
    if month > 12 or (language == "en-us" and match["mark"] != "."):
        return _day(year, day, month)
    is_day_first = not _MIXED_ORDERS.fullmatch(language) or (match["mark"] == "." and not language)
    return _day(year, month, day) if is_day_first else None


def _year_of(match: re.Match[str], form: str) -> int:
    written = match[f"y{form}"].lstrip("'’ ")
    if match["era"]:
        return _JAPANESE_ERAS[match["era"]] + (1 if written == "元" else int(written))
    year = int(written)
    if len(written) == 2:
        return year + (2000 if year < 70 else 1900)
    is_thai = "ก" <= match[f"m{form}"][0] <= "๎"
    return year - BUDDHIST_ERA if is_thai and year - BUDDHIST_ERA in YEARS else year


def _month(written: str, language: str) -> int | None:
    return int(written) if written.isdecimal() else month_named(written, language)


def _day(year: int, month: int | None, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat() if month and year in YEARS else None
    except ValueError:
        return None
