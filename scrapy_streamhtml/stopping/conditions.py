"""What the values of ``streamhtml_stop_after`` mean."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from scrapy import Request

from scrapy_streamhtml.settings import is_left_alone
from streamhtml import Limits
from streamhtml.stream.head import HeadFinder

META_KEY = "streamhtml_stop_after"


class Finder(Protocol):
    """Reads a page's UTF-8. Both methods return the offset to cut it at, once that is known."""

    def feed(self, chunk: bytes) -> int | None: ...

    def close(self) -> int | None: ...


@dataclass(frozen=True)
class Condition:
    #: The same in every process and release, and different for conditions that may cut elsewhere.
    identity: str
    new_finder: Callable[[Limits], Finder]
    #: Why it can never be met before a page ends, if it cannot.
    obstacle: str | None = None


_HEAD = Condition("head", HeadFinder)


def condition_of(request: Request) -> Condition | None:
    """Raises ValueError if the request asks for something that is no condition."""
    value = request.meta.get(META_KEY)
    if value is None or value is False or is_left_alone(request):
        return None
    if value == "head":
        return _HEAD
    raise ValueError(f'{META_KEY} must be "head", not {value!r}')
