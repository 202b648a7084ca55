"""Turns a page, whole or in chunks, into the UTF-8 that the tokenizer reads.

The text is what w3lib gives. Bytes that are UTF-8 already are neither copied nor checked, because
the engine validates what it decodes.
"""

import codecs
from typing import NamedTuple

from w3lib.encoding import to_unicode

from streamhtml._encoding.charsets import check_encoding
from streamhtml._encoding.decoders import decoder_for
from streamhtml._encoding.sniffing import Sniffer, choose_encoding

Chunk = str | bytes | bytearray | memoryview
STR_MARK = "\ufeff"


class Utf8Page(NamedTuple):
    data: bytes
    #: Where the page starts in `data`, past a byte order mark.
    start: int
    #: What the page was decoded from, or None for a str, whose lone surrogates are in `data`.
    encoding: str | None


def to_utf8(page: Chunk, encoding: str | None = None, *, is_xml: bool = False) -> Utf8Page:
    page, encoding = frozen(page), check_encoding(encoding)
    if isinstance(page, str):
        return Utf8Page(page.encode("utf-8", "surrogatepass"), 0, None)
    encoding, mark = choose_encoding(page, encoding, is_xml=is_xml)
    start = len(mark)
    if encoding == "utf-8":
        return Utf8Page(page, start, encoding)
    return Utf8Page(to_unicode(page[start:], encoding).encode(), 0, encoding)


def frozen(chunk: Chunk) -> str | bytes:
    """Returns the chunk as str or bytes, copying a buffer that could change while it is read."""
    if type(chunk) is bytes or isinstance(chunk, str):
        return chunk
    try:
        return memoryview(chunk).tobytes()
    except TypeError:
        raise TypeError(f"HTML must be str or bytes, not {type(chunk).__name__}") from None


class Transcoder:
    """Chunks in, UTF-8 out. The output, once joined, does not depend on how the input was split."""

    def __init__(
        self, encoding: str | None = None, *, drops_str_mark: bool = False, is_xml: bool = False
    ) -> None:
        """With `drops_str_mark`, a leading U+FEFF in a str is dropped, as the tree builders do.

        A str has one if it was decoded from a file with a byte order mark.
        """
        #: Whether the chunks are str. None until one that is not empty has come.
        self.from_str: bool | None = None
        self._drops_str_mark = drops_str_mark
        self._sniffer = Sniffer(check_encoding(encoding), is_xml=is_xml)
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
            if self._drops_str_mark and isinstance(chunk, str) and chunk.startswith(STR_MARK):
                chunk, self._sniffer.mark = chunk[1:], codecs.BOM_UTF8
        if self.from_str != isinstance(chunk, str):
            raise TypeError("the chunks of one page must be all str or all bytes")
        if isinstance(chunk, str):
            return chunk.encode("utf-8", "surrogatepass")
        return self._transcode(chunk, final=False)

    def close(self) -> bytes:
        """Ends the input, and returns the UTF-8 for any bytes that were held back."""
        return self._transcode(b"", final=True)

    def _transcode(self, data: bytes, *, final: bool) -> bytes:
        data = self._sniffer.feed(data, final=final)
        encoding = self._sniffer.encoding
        if encoding is None or encoding == "utf-8":
            return data
        if self._decoder is None:
            self._decoder = decoder_for(encoding)
        return self._decoder.decode(data, final).encode()
