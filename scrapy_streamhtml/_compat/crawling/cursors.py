"""Lets the links of a follow_all() that is under way be looked at, and passed over."""

from collections.abc import Iterator, Sequence
from types import GeneratorType
from typing import Any
from weakref import WeakKeyDictionary

from scrapy import Request

_CURSORS: WeakKeyDictionary[Any, "Cursor"] = WeakKeyDictionary()


class Cursor(Iterator[Any]):
    """Iterates over URLs or Links, which may be relative to `base_url`."""

    def __init__(self, links: Sequence[Any], base_url: str | None = None) -> None:
        self.links = links
        self.base_url = base_url
        self.position = 0
        #: A copy of the first request that was made from a link, before anything changed it.
        self.first: Request | None = None

    def __next__(self) -> Any:
        if self.position >= len(self.links):
            raise StopIteration
        self.position += 1
        return self.links[self.position - 1]

    def feeds(self, requests: Any) -> None:
        """Says which generator makes a request from each link."""
        _CURSORS[requests] = self


def cursor_behind(generator: Any) -> Cursor | None:
    """If the generator is that of a follow_all(), or is waiting in `yield from` one.

    Either way, the spider's code does not see the requests.
    """
    while type(generator.gi_yieldfrom) is GeneratorType:
        generator = generator.gi_yieldfrom
    return _CURSORS.get(generator)
