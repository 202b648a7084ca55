"""EXSLT's regular expressions as lxml defines them, on Python's `re`."""

import re
from collections.abc import Iterable
from itertools import accumulate, islice
from typing import NamedTuple

from streamhtml._xpath.syntax import in_query
from streamhtml.errors import ResultTooLarge, XPathError

#: An escape in a replacement. For a reference to a group, it captures the name or the number.
_ESCAPE = re.compile(r"\\(?:g<(\w+)>|0[0-7]{0,2}|[0-7]{3}|([0-9]{1,2})|.)", re.DOTALL)
_WIDEST_CHARACTER = 4
#: What `re` raises for a bad pattern, a huge repeat count and a replacement's unknown group.
#: parsel lets these through, so the evaluator does too. Our own API raises invalid() instead.
ERRORS = (re.error, OverflowError, IndexError)


class Matched(NamedTuple):
    """An element that re:match() made: the <match> at `position`, or their parent for None."""

    texts: list[str]
    position: int | None


def invalid(error: Exception, query: str) -> ValueError:
    """The documented error for one of ERRORS. It quotes the pattern, which may be the page's."""
    pattern = f" {error.pattern!r:.100}" if isinstance(error, re.error) and error.pattern else ""
    return in_query(XPathError(f"Invalid regular expression{pattern}: {error}"), query)


def _compile(pattern: str, flags: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE if "i" in flags else 0)


def search(text: str, pattern: str, flags: str = "") -> bool:
    return _compile(pattern, flags).search(text) is not None


def match(limit: int, text: str, pattern: str, flags: str = "") -> list[str]:
    """Every match with the flag "g", otherwise the first one and its groups."""
    compiled = _compile(pattern, flags)
    if "g" in flags:
        if _WIDEST_CHARACTER * _most_captured(text, pattern) * compiled.groups > limit:
            groups = range(1, compiled.groups + 1)
            sizes = (_captured(found, groups) for found in compiled.finditer(text))
            _check(sizes, _width(text), limit)
        return ["".join(found) for found in compiled.findall(text)]
    first = compiled.search(text)
    return [first[0], *first.groups("")] if first else []


def replace(limit: int, text: str, pattern: str, flags: str, replacement: str) -> str:
    """A page can supply the text and the replacement, which multiply. So it may measure first."""
    compiled, count = _compile(pattern, flags), 0 if "g" in flags else 1
    most = (2 * len(text) + 1) * len(replacement)
    if "\\" in replacement:
        most += replacement.count("\\") * _most_captured(text, pattern)
    if _WIDEST_CHARACTER * most > limit:
        compiled.sub(replacement, "")  # raises if the replacement is invalid
        names = filter(None, map("".join, _ESCAPE.findall(replacement)))
        groups = [int(name) if name.isdigit() else name for name in names]
        literal = len(_ESCAPE.sub("", replacement))
        matches = islice(compiled.finditer(text), count or None)
        sizes = (literal + _captured(found, groups) for found in matches)
        _check(sizes, _width(replacement + (text if groups else "")), limit)
    return compiled.sub(replacement, text, count=count)


def _most_captured(text: str, pattern: str) -> int:
    """A bound on one group's characters in all matches. Only a lookaround makes them overlap."""
    return len(text) * (2 * len(text) + 1 if "(?=" in pattern or "(?<=" in pattern else 1)


def _captured(found: re.Match[str], groups: Iterable[int | str]) -> int:
    return sum(found.end(group) - found.start(group) for group in groups)


def _width(text: str) -> int:
    """The bytes in which Python stores each character."""
    widest = max(text, default="")
    return 1 if widest <= "\xff" else 2 if widest <= "\uffff" else _WIDEST_CHARACTER


def _check(lengths: Iterable[int], width: int, limit: int) -> None:
    for length in accumulate(lengths):
        if length * width > limit:
            raise ResultTooLarge(length * width, limit)
