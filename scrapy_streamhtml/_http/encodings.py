"""The encoding of a body, be it whole, cut or still arriving. The plugin decides that only here."""

import codecs

from scrapy.http import Headers, HtmlResponse, Response, TextResponse
from w3lib.encoding import http_content_type_encoding, read_bom, resolve_encoding, to_unicode

from scrapy_streamhtml._compat.text import decoding_of, give_encoding, may_have_given_encoding
from scrapy_streamhtml._engine import (
    declared_in,
    declared_in_xml,
    is_ascii_compatible,
    is_utf8,
    look_up_encoding,
    safe_for_w3lib,
)

#: Enough for a byte order mark, or for the start of an XML declaration in UTF-16.
LONGEST_MARK = 6


def utf8_of(response: TextResponse) -> tuple[bytes, int]:
    """Bytes that stand for `response.text` in UTF-8, and where in them it starts.

    A body in UTF-8 is given as it is, so it may have invalid bytes.
    """
    decoding = decoding_of(response)
    if decoding and decoding.encoding == "utf-8":
        return response.body, decoding.start
    if decoding and is_ascii_compatible(decoding.encoding) and response.body.isascii():
        return response.body, 0
    return response.text.encode(), 0


def rewritable_body(response: TextResponse) -> tuple[bytes, str]:
    """The page for a Rewriter, and its encoding. That is the response's own where it can be."""
    decoding = decoding_of(response)
    if decoding and is_ascii_compatible(decoding.encoding):
        return response.body, decoding.encoding
    return response.text.encode(), "utf-8"


def names_utf8(label: str) -> bool:
    return codecs.lookup(label).name == "utf-8"


def header_encoding(headers: Headers) -> str | None:
    return http_content_type_encoding((headers.get("Content-Type") or b"").decode("latin-1"))


def given_encoding(response: Response) -> str | None:
    """What the engine is told when it decodes a body itself: one that is still arriving, or XML.

    Scrapy's own search would miss an XML declaration after blank lines, or heed a <meta> in CDATA.
    """
    if isinstance(response, TextResponse):
        label = settled_encoding(response)
    else:
        label = header_encoding(response.headers)
    return look_up_encoding(label) if label else None


def make_readable(response: TextResponse) -> None:
    """Sets the encoding of a body on which w3lib's search for one would panic.

    A panic is not an Exception, so Scrapy would never finish the request or the crawl.
    """
    would_panic = safe_for_w3lib(response.body) is not response.body
    if would_panic and not may_have_given_encoding(response):
        give_encoding(response, _found_by_scrapy(response))


def settled_encoding(response: TextResponse) -> str | None:
    """The encoding if something other than the page's markup decides it.

    That is a byte order mark, an encoding that a handler or a middleware set, or the headers. The
    cache and replace() set one too, but only to what Scrapy had found, and that settles nothing.
    """
    if marked := read_bom(response.body)[0]:
        return marked
    if may_have_given_encoding(response) and response.encoding != _found_by_scrapy(response):
        return resolve_encoding(response.encoding)
    return header_encoding(response.headers)


def encoding_of_cut(response: TextResponse, *, is_xml: bool = False) -> str:
    """What an EncodingSoFar chose for a body that is cut already."""
    return settled_encoding(response) or _told_by(response.body, is_xml) or response.encoding


class EncodingSoFar:
    """The encoding of a page that will be cut, going by the bytes up to the cut alone.

    A byte order mark or `settled` decides it. Otherwise it is UTF-8 until a declaration turns up.
    """

    def __init__(self, settled: str | None, *, is_xml: bool) -> None:
        self._settled = settled
        self._is_xml = is_xml
        self._declared: str | None = None
        self._has_mark = False

    @property
    def name(self) -> str:
        return self._settled or self._declared or "utf-8"

    @property
    def is_open(self) -> bool:
        return not (self._settled or self._declared)

    @property
    def needs_transcoding(self) -> bool:
        return self._has_mark or self.name != "utf-8"

    def fits_start(self, page: bytes) -> bool:
        """Reads a byte order mark. False if the page is plainly in a wider encoding."""
        marked, _ = read_bom(page)
        self._settled, self._has_mark = marked or self._settled, bool(marked)
        return not _is_misread(page, self.name)

    def is_changed_by(self, page: bytes) -> bool:
        """Looks for a declaration."""
        self._declared = _declared_in(page, self._is_xml)
        return self.name != "utf-8"

    def fits_cut(self, body: bytes) -> bool:
        """A cut body may come back from the cache, and must then tell its encoding by itself."""
        return bool(self._settled) or _told_by(body, self._is_xml) == self.name


def _found_by_scrapy(response: TextResponse) -> str:
    """From the headers and the body alone, whatever encoding the response was given."""
    body = safe_for_w3lib(response.body)
    return HtmlResponse(response.url, headers=response.headers, body=body).encoding


def _declared_in(page: bytes, is_xml: bool) -> str | None:
    return declared_in_xml(page) if is_xml else declared_in(page)


def _told_by(body: bytes, is_xml: bool) -> str | None:
    # UTF-16 can be valid UTF-8, and ISO-2022-JP is ASCII but for its escapes.
    is_plain = is_utf8(body) and b"\x1b$" not in body and not _is_misread(body, "utf-8")
    return _declared_in(body, is_xml) or ("utf-8" if is_plain else None)


def _is_misread(page: bytes, encoding: str) -> bool:
    """UTF-16 or UTF-32 that is taken for something narrower has NULs within all its tags."""
    return "\0" in to_unicode(page[:LONGEST_MARK], encoding)
