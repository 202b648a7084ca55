"""Turns a page, whole or in chunks, into the UTF-8 that the tokenizer reads.

The text is what w3lib gives. Bytes that are UTF-8 already are neither copied nor checked, because
the engine validates what it decodes.
"""

import codecs
from typing import NamedTuple, TypeGuard

from w3lib.encoding import read_bom, to_unicode

from streamhtml._encoding.charsets import encoding_of, look_up_encoding, readable
from streamhtml._encoding.decoders import decoder_for
from streamhtml._encoding.sniffing import MARK_STARTS, Sniffer

Chunk = str | bytes | bytearray | memoryview
STR_MARK = "\ufeff"
_SHORT = 100_000


class Utf8Page(NamedTuple):
    data: bytes
    #: Where the page starts in `data`, past a byte order mark.
    start: int
    #: What the page was decoded from, or None for a str, whose lone surrogates are in `data`.
    encoding: str | None


def is_ready(page: Chunk, encoding: str | None) -> TypeGuard[bytes]:
    """Whether a page, or its first chunk, is sure to be just what the tokenizer reads.

    A caller can then skip to_utf8() or a Transcoder, which cost as much as parsing a small page.
    """
    return (
        type(page) is bytes
        and type(encoding) is str
        and (encoding == "utf-8" or look_up_encoding(encoding) == "utf-8")
        and page[:2] not in MARK_STARTS
    )


def short_str_as_utf8(page: Chunk, encoding: str | None) -> bytes | None:
    """Another way past to_utf8(), for a str with no byte order mark. None for any other page.

    A long str is left out, since its size must be checked before it is copied.
    """
    if type(page) is str and encoding is None and len(page) < _SHORT and page[:1] != STR_MARK:
        return page.encode("utf-8", "surrogatepass")
    return None


def short_page_as_utf8(page: Chunk, encoding: str | None) -> bytes | None:
    """The UTF-8 of a short page with no byte order mark and no `encoding`. None for any other."""
    if type(page) is not bytes:
        return short_str_as_utf8(page, encoding)
    if encoding is not None or len(page) >= _SHORT or page[:2] in MARK_STARTS:
        return None
    encoding = readable(encoding_of(page))
    return page if encoding == "utf-8" else to_unicode(page, encoding).encode()


def to_utf8(page: Chunk, encoding: str | None = None) -> Utf8Page:
    """A whole page, read by its byte order mark, else `encoding`, else what it declares."""
    page, encoding = frozen(page), resolve(encoding)
    if isinstance(page, str):
        return Utf8Page(page.encode("utf-8", "surrogatepass"), 0, None)
    marked, mark = read_bom(page)
    encoding = marked or encoding or readable(encoding_of(page))
    start = len(mark or b"")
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


def resolve(label: str | None) -> str | None:
    """w3lib's name for an encoding."""
    if label is None:
        return None
    if not isinstance(label, str):
        raise TypeError(f"encoding must be a str or None, not {label!r}")
    encoding = look_up_encoding(label)
    if encoding is None:
        raise LookupError(
            f"unknown encoding {label!r}: use one that browsers read, or decode the page yourself"
        )
    return encoding


class Transcoder:
    """Chunks in, UTF-8 out. The output, once joined, does not depend on how the input was split."""

    def __init__(self, encoding: str | None = None, *, drops_str_mark: bool = False) -> None:
        """With `drops_str_mark`, a leading U+FEFF in a str is dropped, as the tree builders do.

        A str has one if it was decoded from a file with a byte order mark.
        """
        #: Whether the chunks are str. None until one that is not empty has come.
        self.from_str: bool | None = None
        self._drops_str_mark = drops_str_mark
        self._sniffer = Sniffer(resolve(encoding))
        self._decoder: codecs.IncrementalDecoder | None = None

    def skip_start(self) -> None:
        """Goes on from a first chunk that was not fed, because is_ready() accepted it."""
        self.from_str, self._sniffer.encoding = False, "utf-8"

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
