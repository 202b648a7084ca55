"""What the start tag of an <input> decides: https://html.spec.whatwg.org/multipage/input.html"""

import re
from collections.abc import Callable
from datetime import date
from math import isfinite

from streamhtml._css.states.tree import Element, Tree
from streamhtml._css.writing import ascii_lower

TEXT_TYPES = frozenset(["text", "search", "tel", "url", "email", "password"])
_DATE_TYPES = frozenset(["date", "month", "week", "time", "datetime-local"])
TAKE_READONLY = TEXT_TYPES | _DATE_TYPES | {"number"}
TAKE_REQUIRED = TAKE_READONLY | {"checkbox", "radio", "file"}
_TYPES = TAKE_REQUIRED | {"hidden", "range", "color", "submit", "image", "reset", "button"}

_NUMBER = re.compile(r"-?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_YEAR = "(?=[0-9]{4})0*([1-9][0-9]{0,5})"
_DATE = re.compile(_YEAR + "-([0-9]{2})-([0-9]{2})")
_WEEK = re.compile(_YEAR + "-W([0-9]{2})")
_TIME = re.compile(r"([01][0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]{1,3})?))?")
#: Where JavaScript's dates end, and so a browser's.
_LAST_DAY = (275760, 9, 13)

#: A value as something to compare with others of its type.
Amount = tuple[float, ...]


def type_of(tree: Tree, element: Element) -> str:
    written = ascii_lower(tree.attribute(element, "type") or "")
    return written if written in _TYPES else "text"


def shows_placeholder(tree: Tree, element: Element) -> bool:
    """Whether the type has a placeholder, and the value is empty once a browser has cleaned it."""
    kind, value = type_of(tree, element), tree.attribute(element, "value") or ""
    if kind == "number":
        return _number(value) is None
    return kind in TEXT_TYPES and not value.strip(
        " \t\n\f\r" if kind in ("url", "email") else "\r\n"
    )


def range_state(tree: Tree, element: Element) -> str | None:
    """Whether the value is "in" or "out" of its range. None for an input that has no range."""
    kind = type_of(tree, element)
    if kind == "range":
        return "in"  # A slider moves its value into range.
    if kind not in _READERS:
        return None
    value, low, high = (
        _READERS[kind](tree.attribute(element, name) or "") for name in ("value", "min", "max")
    )
    if value is None:
        return "in"  # Chromium says so even where there is no range.
    if low is None and high is None:
        return None
    too_low = low is not None and value < low
    too_high = high is not None and value > high
    if kind == "time" and low and high and high < low:  # The range includes midnight.
        return "out" if too_low and too_high else "in"
    return "out" if too_low or too_high else "in"


def _number(text: str) -> Amount | None:
    return (float(text),) if _NUMBER.fullmatch(text) and isfinite(float(text)) else None


def _like_year(year: int) -> int:
    """A year with the same calendar that `date` can hold. The calendar repeats every 400 years."""
    return 2000 + year % 400


def _date(text: str) -> Amount | None:
    if not (found := _DATE.fullmatch(text)):
        return None
    year, month, day = map(int, found.groups())
    try:
        date(_like_year(year), month, day)
    except ValueError:
        return None
    return (year, month, day) if (year, month, day) <= _LAST_DAY else None


def _week(text: str) -> Amount | None:
    if not (found := _WEEK.fullmatch(text)):
        return None
    year, week = map(int, found.groups())
    try:
        monday = date.fromisocalendar(_like_year(year), week, 1)
    except ValueError:
        return None
    start = (year + monday.year - _like_year(year), monday.month, monday.day)
    return start if start <= _LAST_DAY else None


def _time(text: str) -> Amount | None:
    found = _TIME.fullmatch(text)
    return tuple(map(float, found.groups("0"))) if found else None


def _date_and_time(text: str) -> Amount | None:
    date_text, _, time_text = text.replace(" ", "T").partition("T")
    day, time = _date(date_text), _time(time_text)
    return day + time if day and time and day + time <= (*_LAST_DAY, 0, 0, 0) else None


#: Each gives None for text that is not valid for its type.
_READERS: dict[str, Callable[[str], Amount | None]] = {
    "number": _number,
    "date": _date,
    "month": lambda text: _date(f"{text}-01"),
    "week": _week,
    "time": _time,
    "datetime-local": _date_and_time,
}
