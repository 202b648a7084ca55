"""What passes between the parts of the command: pages go in, and lines and complaints come out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from streamhtml.errors import LimitExceeded

#: The tags by which the MIME Sniffing standard knows HTML, and two more that pages start with.
_HTML_TAG = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?"
    rb"<(?:html|head|body|script|iframe|h1|div|font|table|a|style|title|b|br|p|meta|link)[\s/>]",
    re.IGNORECASE,
)


class Unreadable(Exception):
    """A file or a page cannot be read. The message says why, and is printed after its name."""


class Complaint(NamedTuple):
    """A line for standard error."""

    name: str
    reason: str
    #: Whether it makes the exit status 1.
    is_failure: bool = True
    #: Whether the same reason is left out for later pages, since a crawl may have millions.
    is_said_once: bool = False


@dataclass(frozen=True, kw_only=True)
class Page:
    #: What complaints call it.
    name: str
    #: Its URL or path, for the output.
    source: str
    #: It can be read once, and only until the next page is asked for. It may raise Unreadable.
    chunks: Iterable[bytes]
    #: The bytes that `chunks` holds, or None if it reads them from an open file.
    size: int | None = None
    #: Whether it comes from a pipe, which may keep us waiting.
    is_piped: bool = False
    #: Its place among the pages of a folder or a WARC file. None for a file that the user named.
    number: int | None = None
    url: str | None = None
    #: What its Content-Type says.
    encoding: str | None = None
    sent_as: Literal["HTML", "XML"] | None = None


def starts_with_html_tag(page: bytes) -> bool:
    """An XML declaration may come first, as when PHP prints a warning after that of XHTML."""
    return _HTML_TAG.match(page) is not None


def reason_for(error: Exception) -> str:
    if isinstance(error, LimitExceeded):
        return f"{error._problem.format(error)}; to allow more, add --limit {error.name}=NUMBER"
    if isinstance(error, RecursionError):
        return "the result is nested too deeply to be written as JSON"
    return "there is not enough memory" if isinstance(error, MemoryError) else str(error)
