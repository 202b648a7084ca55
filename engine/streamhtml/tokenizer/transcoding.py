"""Turns a page, whole or in chunks, into the UTF-8 that the tokenizer reads.

The text is what w3lib, and so Scrapy, gives. Bytes that are UTF-8 already are neither copied nor
checked, because the engine validates what it decodes.
"""

import codecs
import re
from functools import lru_cache
from typing import NamedTuple

from w3lib.encoding import read_bom, resolve_encoding, to_unicode

from streamhtml.tokenizer.sniffing import Sniffer, encoding_of

Chunk = str | bytes | bytearray | memoryview

_ISO_2022_JP_ESCAPE = re.compile(rb".*(\x1b(?:\([BIJ]|\$[@B]))(.?)", re.DOTALL)
_resolve_label = lru_cache(resolve_encoding)


class Utf8Page(NamedTuple):
    data: bytes
    #: Where the page starts in `data`, past a byte order mark.
    start: int
    #: What the page was decoded from, or None for a str, whose lone surrogates are in `data`.
    encoding: str | None


def to_utf8(page: Chunk, encoding: str | None = None) -> Utf8Page:
    """A whole page, read by its byte order mark, else `encoding`, else what it declares."""
    page, encoding = frozen(page), resolve(encoding)
    if isinstance(page, str):
        return Utf8Page(page.encode("utf-8", "surrogatepass"), 0, None)
    marked, mark = read_bom(page)
    encoding = marked or encoding or encoding_of(page)
    start = len(mark or b"")
    if encoding == "utf-8":
        return Utf8Page(page, start, encoding)
    return Utf8Page(to_unicode(page[start:], encoding).encode(), 0, encoding)


def frozen(chunk: Chunk) -> str | bytes:
    """The chunk as an object that nobody can change while the engine reads it."""
    if type(chunk) is bytes or isinstance(chunk, str):
        return chunk
    try:
        return memoryview(chunk).tobytes()
    except TypeError:
        raise TypeError(f"HTML must be str or bytes, not {type(chunk).__name__}") from None


def resolve(label: str | None) -> str | None:
    """w3lib's name for an encoding."""
    if label is None:
        return None
    if not isinstance(label, str):
        raise TypeError(f"encoding must be a str or None, not {label!r}")
    encoding = _resolve_label(label)
    if encoding is None:
        raise LookupError(
            f"unknown encoding {label!r}: use one that browsers read, or decode the page yourself"
        )
    return encoding


class Transcoder:
    """Chunks in, UTF-8 out. The output, once joined, does not depend on how the input was split."""

    def __init__(self, encoding: str | None = None) -> None:
        #: Whether the chunks are str. None until one that is not empty has come.
        self.from_str: bool | None = None
        self._sniffer = Sniffer(resolve(encoding))
        self._decoder: codecs.IncrementalDecoder | None = None

    @property
    def passes_bytes_on(self) -> bool:
        """Whether feed() would from now on return any bytes unchanged."""
        return self._sniffer.encoding == "utf-8"

    def feed(self, chunk: Chunk) -> bytes:
        chunk = frozen(chunk)
        if not chunk:
            return b""
        if self.from_str is None:
            self.from_str = isinstance(chunk, str)
        if self.from_str != isinstance(chunk, str):
            raise TypeError("the chunks of one page must be all str or all bytes")
        if isinstance(chunk, str):
            return chunk.encode("utf-8", "surrogatepass")
        return self._transcode(chunk, final=False)

    def close(self) -> bytes:
        """What was held back."""
        return self._transcode(b"", final=True)

    def _transcode(self, data: bytes, *, final: bool) -> bytes:
        data = self._sniffer.feed(data, final=final)
        encoding = self._sniffer.encoding
        if encoding is None or encoding == "utf-8":
            return data
        if self._decoder is None:
            self._decoder = decoder_for(encoding)
        return self._decoder.decode(data, final).encode()


def decode_whole_characters(data: bytes, encoding: str) -> tuple[str, int]:
    """The text and the length of `data`, less an unfinished character of a legacy encoding."""
    size = len(data)
    while True:
        text = to_unicode(data[:size], encoding)
        # An unfinished character decodes as an error. It would swallow a following 0xFF, which
        # after any other error is one character more.
        if (
            text[-1:] != "\ufffd"
            or len(to_unicode(data[:size] + b"\xff", encoding)) == len(text) + 1
        ):
            return text, size
        size -= 1


def decoder_for(encoding: str) -> codecs.IncrementalDecoder:
    if encoding in ("utf-16-le", "utf-16-be", "replacement"):
        return codecs.getincrementaldecoder(encoding)("replace")
    return _Iso2022JpDecoder() if encoding == "iso2022_jp" else _LegacyDecoder(encoding)


class _LegacyDecoder(codecs.BufferedIncrementalDecoder):
    """Python's own legacy codecs differ from the standard's, and w3lib's take whole characters."""

    def __init__(self, encoding: str) -> None:
        super().__init__()
        self._encoding = encoding

    def _buffer_decode(self, data: bytes, errors: str, final: bool) -> tuple[str, int]:  # type: ignore[override]
        if final:
            return to_unicode(data, self._encoding), len(data)
        return decode_whole_characters(data, self._encoding)


class _Iso2022JpDecoder(_LegacyDecoder):
    """Restores the decoder's state by putting the last escape sequence before each chunk."""

    def __init__(self) -> None:
        super().__init__("iso2022_jp")
        self._context = b""

    def _buffer_decode(self, data: bytes, errors: str, final: bool) -> tuple[str, int]:  # type: ignore[override]
        context = self._context
        escape = -1 if final else data.rfind(b"\x1b", -2)
        data = context + (data if escape < 0 else data[:escape])
        text, size = super()._buffer_decode(data, errors, final or escape >= 0)
        if last := _ISO_2022_JP_ESCAPE.match(data, 0, size):
            # An escape straight after another is an error, so one byte stands for what followed.
            self._context = last[1] + b"\xff" * len(last[2])
        return text[context.count(b"\xff") :], size - len(context)
