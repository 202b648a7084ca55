"""How Scrapy gets from a response's body to its text. The plugin decides encodings only here."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from scrapy.http import Headers, HtmlResponse, TextResponse
from w3lib.encoding import http_content_type_encoding, read_bom, resolve_encoding, to_unicode

from scrapy_streamhtml._compat.parts import RESPONSE_TEXT
from scrapy_streamhtml._compat.single_byte import ByteTable
from scrapy_streamhtml._engine import look_up_encoding, safe_for_w3lib

#: The `text` properties that decode the body as Scrapy does. Our response class adds its own.
STOCK_TEXTS: list[Any] = [vars(TextResponse).get("text")]
#: Encodings in which each byte is one character, whatever stands around it.
_SINGLE_BYTE = re.compile(r"cp125\d|cp874|iso8859-\d+|koi8-[ru]")


class Decoding(NamedTuple):
    """Says that `response.text` is `response.body[start:]`, decoded from `encoding`."""

    encoding: str
    start: int


def decoding_of(response: TextResponse) -> Decoding | None:
    """None if the text cannot be had from the bytes, so that only `response.text` gives it."""
    if not RESPONSE_TEXT.works or type(response).text not in STOCK_TEXTS:
        return None
    marked, mark = read_bom(response.body)
    label = marked or response.encoding
    if label == "ascii":
        # Scrapy's last resort, when it can make no guess. Here the name does not mean cp1252.
        return None
    # For a name that it does not know, w3lib detects the encoding from the whole body.
    encoding = marked or look_up_encoding(label)
    return None if encoding is None else Decoding(encoding, len(mark or b""))


def utf8_of(response: TextResponse) -> tuple[bytes, int]:
    """Bytes that stand for `response.text` in UTF-8, and where in them it starts.

    A body in UTF-8 is given as it is, so it may have invalid bytes.
    """
    if decoding := decoding_of(response):
        if decoding.encoding == "utf-8":
            return response.body, decoding.start
        if table := _table_of(decoding.encoding):
            return table.to_utf8(response.body), 0
    return response.text.encode(), 0


@lru_cache
def _table_of(encoding: str) -> ByteTable | None:
    if not _SINGLE_BYTE.fullmatch(encoding):
        return None
    return ByteTable(to_unicode(bytes(range(256)), encoding))


def header_encoding(headers: Headers) -> str | None:
    return http_content_type_encoding((headers.get("Content-Type") or b"").decode("latin-1"))


def settled_encoding(response: TextResponse) -> str | None:
    """The encoding if something other than the page's markup decides it.

    That is a byte order mark, an encoding that a handler or a middleware set, or the headers. The
    cache and replace() set one too, but only to what Scrapy had found, and that settles nothing.
    """
    if marked := read_bom(response.body)[0]:
        return marked
    if _may_have_given_encoding(response) and response.encoding != _found_by_scrapy(response):
        return resolve_encoding(response.encoding)
    return header_encoding(response.headers)


def make_readable(response: TextResponse) -> None:
    """Sets the encoding of a body on which w3lib's search for one would panic.

    A panic is not an Exception, so Scrapy would never finish the request or the crawl.
    """
    would_panic = safe_for_w3lib(response.body) is not response.body
    if would_panic and not _may_have_given_encoding(response):
        response._encoding = _found_by_scrapy(response)


def is_utf8(data: bytes) -> bool:
    if not data.isascii():
        try:
            data.decode()
        except UnicodeDecodeError:
            return False
    return True


def _may_have_given_encoding(response: TextResponse) -> bool:
    return not RESPONSE_TEXT.works or response._encoding is not None


def _found_by_scrapy(response: TextResponse) -> str:
    """From the headers and the body alone, whatever encoding the response was given."""
    body = safe_for_w3lib(response.body)
    return HtmlResponse(response.url, headers=response.headers, body=body).encoding
