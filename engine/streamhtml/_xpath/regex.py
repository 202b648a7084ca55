"""EXSLT's regular expressions as lxml defines them, on Python's `re`."""

import re
from typing import NamedTuple

HTML_SPACES = re.compile("[ \t\n\r\f]+")


class Matched(NamedTuple):
    """An element that re:match() made: the <match> at `position`, or their parent for None."""

    texts: list[str]
    position: int | None


def _compile(pattern: str, flags: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE if "i" in flags else 0)


def search(text: str, pattern: str, flags: str = "") -> bool:
    return _compile(pattern, flags).search(text) is not None


def match(text: str, pattern: str, flags: str = "") -> list[str]:
    """Every match with the flag "g", otherwise the first one and its groups."""
    if "g" in flags:
        return ["".join(found) for found in _compile(pattern, flags).findall(text)]
    first = _compile(pattern, flags).search(text)
    return [first[0], *first.groups("")] if first else []


def replace(text: str, pattern: str, flags: str, replacement: str) -> str:
    return _compile(pattern, flags).sub(replacement, text, count=0 if "g" in flags else 1)
