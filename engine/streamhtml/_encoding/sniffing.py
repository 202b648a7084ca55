"""The one place that decides a page's encoding, whole or in chunks.

The order is w3lib's: a byte order mark, the encoding that the caller gives, the one that the page
declares, and last a guess. https://html.spec.whatwg.org/#encoding-sniffing-algorithm

XML declares its encoding only in its XML declaration. A <meta> in it is part of someone's text.
"""

import codecs
import re

import w3lib.encoding
from w3lib.encoding import html_body_declared_encoding, read_bom

from streamhtml._encoding.charsets import USES_PYTHON_CODECS, is_ascii_compatible, look_up_encoding

#: The first bytes that reveal a page's encoding: byte order marks, and "<?" in UTF-16, which w3lib
#: also recognises.
_MARKS = [codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"<\0?\0", b"\0<\0?"]
if USES_PYTHON_CODECS:
    _MARKS += [codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE]
_UNFINISHED_MARKS = {mark[:length] for mark in _MARKS for length in range(len(mark))}
_STARTS_OF_MARKS = tuple({mark[:2] for mark in _MARKS})
#: How much plain text is kept to look for a declaration in.
_LONGEST_HEAD = 64 * 1024
#: How many bytes are held back, from the first one that is not plain, to find a declaration or make
#: a guess. This doubles, up to _LONGEST_HEAD, while the page does not look like UTF-8 and its head
#: has not ended.
_WINDOW = 1024
_END_OF_HEAD = re.compile(rb"</head|<body", re.IGNORECASE)
#: Sites put text, comments and PHP's messages before it.
_XML_DECLARATION = re.compile(
    rb"[^<]*(?:(?:<!--[^>]*>|<br />|</?b>)[^<]*)*"
    rb"""<\?xml\s[^<>]*?encoding\s*=\s*["']\s*([\w.:-]+)\s*["']"""
)


def choose_encoding(page: bytes, given: str | None, *, is_xml: bool = False) -> tuple[str, bytes]:
    """The encoding of a whole page, and its byte order mark or b""."""
    encoding, mark = choose_at_start(page, given)
    if is_xml and not encoding:
        sniffer = Sniffer(None, is_xml=True)
        sniffer.feed(page, final=True)
        encoding = sniffer.encoding or "utf-8"
    return encoding or _readable(_declared_or_guessed(page)), mark


def choose_at_start(start: bytes, given: str | None) -> tuple[str | None, bytes]:
    """As choose_encoding(), but the encoding is None if it depends on the rest of the page."""
    marked, mark = read_bom(start)
    return marked or given, mark or b""


def is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def is_unmarked_utf8(page: bytes, label: str | None) -> bool:
    """A quick answer, for a caller's label. If it is False, choose_encoding() may still say so."""
    if not isinstance(label, str) or page.startswith(_STARTS_OF_MARKS):
        return False
    return look_up_encoding(label) == "utf-8"


def declared_in(start: bytes) -> str | None:
    """The encoding that the start of a page declares, or None.

    Only complete tags count. Otherwise "iso-8859-15", cut short, could be read as "iso-8859-1".
    """
    return _unless_wide(html_body_declared_encoding(start[: start.rfind(b">") + 1]))


def declared_in_xml(start: bytes) -> str | None:
    declaration = _XML_DECLARATION.match(start)
    return _unless_wide(look_up_encoding(declaration[1].decode())) if declaration else None


def _unless_wide(encoding: str | None) -> str | None:
    """A declaration that could be read as ASCII is not in UTF-16, whatever it says."""
    return "utf-8" if encoding and encoding.startswith(("utf-16", "utf-32")) else encoding


def _declared_or_guessed(page: bytes, *, is_xml: bool = False) -> str:
    if is_xml:
        page = page.replace(b"<", b" ")  # so that no <meta> is found
    if USES_PYTHON_CODECS:
        return declared_in(page) or _guess(page)
    return w3lib.encoding.html_encoding(None, safe_for_w3lib(page))


def _readable(declared: str) -> str:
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

    if is_utf8(page):
        return "utf-8"
    encodings = filter(None, (look_up_encoding(match.encoding) for match in from_bytes(page)))
    return next(filter(is_ascii_compatible, encodings), "utf-8")


class Sniffer:
    """Chooses a stream's encoding, holding bytes back only while their meaning depends on it.

    *Plain* bytes are ASCII that means the same in every encoding that a page can declare. They are
    passed on before the choice is made. A byte order mark is removed. The choice depends on the
    bytes alone, never on how they were split into chunks.
    """

    def __init__(self, encoding: str | None, *, is_xml: bool = False) -> None:
        #: None while all that has passed is plain.
        self.encoding: str | None = None
        self.mark = b""
        self._given = encoding
        self._is_xml = is_xml
        self._past_mark = False
        self._head = b""
        self._plain = 0
        self._held = b""
        self._window = _WINDOW
        #: A cache for encoding_at(): a length of `_head`, and the encoding declared within it.
        self._declared: tuple[int, str | None] = (0, None)

    def feed(self, data: bytes, *, final: bool) -> bytes:
        if self.encoding:
            return data
        if self._window > _WINDOW and not final and len(self._held) + len(data) < self._window:
            self._held += data
            return b""
        data, self._held = self._held + data, b""
        if not self._past_mark:
            if not final and data[:4] in _UNFINISHED_MARKS:
                self._held = data
                return b""
            self._past_mark = True
            self.encoding, self.mark = choose_at_start(data, self._given)
            if self.encoding:
                return data[len(self.mark) :]

        if self._plain < _WINDOW <= self._plain + len(data):
            # Most pages declare UTF-8 early. Then there is no need to find where the plain bytes
            # end.
            start = self._head + data[: _WINDOW - self._plain]
            if _plain_length(start) == _WINDOW and self._declared_in(start) == "utf-8":
                self._head, self._plain, self.encoding = start, _WINDOW, "utf-8"
                return data

        plain = _plain_length(data)
        self._plain += plain
        self._head += data[: min(plain, _LONGEST_HEAD - len(self._head))]
        if plain < len(data):
            chosen = self._choose(data[plain : plain + _LONGEST_HEAD], final)
            self.encoding = chosen and _readable(chosen)
        if self.encoding:
            return data
        self._held = data[plain:]
        return data[:plain]

    def encoding_at(self, offset: int) -> str | None:
        """What is known of the encoding from the first `offset` bytes that have passed."""
        if self.encoding and (offset > self._plain or not self._plain):
            return self.encoding
        length = min(offset, len(self._head))
        if length != self._declared[0]:
            self._declared = length, self._declared_in(self._head[:length])
        return self._declared[1]

    def _declared_in(self, start: bytes) -> str | None:
        return declared_in_xml(start) if self._is_xml else declared_in(start)

    def _choose(self, held: bytes, final: bool) -> str | None:
        sample = self._head + held[: self._window]
        if declared := self._declared_in(sample):
            return declared
        if len(held) < self._window:
            return _declared_or_guessed(sample, is_xml=self._is_xml) if final else None
        # UTF-8 that is cut inside a character would not be recognised.
        _, whole_characters = codecs.utf_8_decode(sample, "replace", False)
        guess = _declared_or_guessed(sample[:whole_characters], is_xml=self._is_xml)
        if guess == "utf-8" or self._window == _LONGEST_HEAD or _END_OF_HEAD.search(sample):
            return guess
        self._window *= 2
        return self._choose(held, final)


def _plain_length(data: bytes) -> int:
    """How many bytes at the start are ASCII, other than the shifts and escapes of ISO-2022-JP."""
    length = len(data)
    for start in range(0, length, _LONGEST_HEAD):
        try:
            data[start : start + _LONGEST_HEAD].decode("ascii")
        except UnicodeDecodeError as error:
            length = start + error.start
            break
    for control in b"\x0e\x0f\x1b":
        found = data.find(control, 0, length)
        length = length if found < 0 else found
    return length
