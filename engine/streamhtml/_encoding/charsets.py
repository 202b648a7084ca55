"""Asks w3lib which encoding a page or a label stands for.

w3lib 2.6 follows the Encoding Standard. Earlier releases use Python's codecs.
"""

from functools import lru_cache

import w3lib.encoding
from w3lib.encoding import html_body_declared_encoding, resolve_encoding, to_unicode

USES_PYTHON_CODECS = not hasattr(w3lib.encoding, "html_encoding")

#: Includes the sequences that would switch a stateful encoding away from ASCII.
_ASCII_SAMPLE = "<a b='c'>\x1b$B\x1b$)C\x0e~{+AOk-</a>"


@lru_cache
def look_up_encoding(label: str) -> str | None:
    encoding = resolve_encoding(label)
    return f"{encoding}-be" if encoding in ("utf-16", "utf-32") else encoding


@lru_cache
def is_ascii_compatible(encoding: str) -> bool:
    return to_unicode(_ASCII_SAMPLE.encode(), encoding) == _ASCII_SAMPLE


def declared_in(start: bytes) -> str | None:
    """The encoding that the start of a page declares, or None.

    Only complete tags count. Otherwise "iso-8859-15", cut short, could be read as "iso-8859-1".
    """
    encoding = html_body_declared_encoding(start[: start.rfind(b">") + 1])
    return "utf-8" if encoding and encoding.startswith(("utf-16", "utf-32")) else encoding


def encoding_of(page: bytes) -> str:
    """What a page without a byte order mark declares, or else a guess."""
    if USES_PYTHON_CODECS:
        return declared_in(page) or _guess(page)
    return w3lib.encoding.html_encoding(None, safe_for_w3lib(page))


def readable(declared: str) -> str:
    """Uses UTF-8 in place of the "replacement" encoding.

    Labels such as ISO-2022-KR map to that encoding, which decodes a whole page to one U+FFFD.
    Before 2.6, w3lib may give HZ or UTF-7 instead. They change the meaning of plain ASCII, which a
    stream has passed on by the time that it meets the declaration.
    """
    return "utf-8" if declared in ("replacement", "hz", "utf-7") else declared


def safe_for_w3lib(page: bytes) -> bytes:
    """Appends a space to a page that ends in "<meta", on which w3lib 2.6 would panic."""
    return page + b" " if page[-5:].lower() == b"<meta" else page


def _guess(page: bytes) -> str:
    """Guesses the encoding with the library that Scrapy 2.19 uses when w3lib makes no guess."""
    from charset_normalizer import from_bytes  # Slow to import, and w3lib 2.6 needs none.

    if page.decode("utf-8", "ignore").encode() == page:
        return "utf-8"
    encodings = filter(None, (look_up_encoding(match.encoding) for match in from_bytes(page)))
    return next(filter(is_ascii_compatible, encodings), "utf-8")
