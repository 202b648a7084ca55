"""Reads a page in chunks, and refuses one that is clearly neither HTML nor XML."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from typing import cast

from streamhtml._cli.files import File
from streamhtml._cli.pages import Unreadable
from streamhtml._encoding.sniffing import choose_at_start
from streamhtml.extraction._iterating import chunks_of

#: Any bytes at all parse as HTML, so these would give an empty result with no hint of why.
_MISTAKES = {
    b"\x1f\x8b": "compressed with gzip; pipe it through zcat, or end its name in .gz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; pipe it through zstdcat",
    b"filedesc://": "an ARC file; make a WARC file of it with warcio recompress",
    b"%PDF-": "a PDF, not HTML",
    b"PK\x03\x04": "a zip archive, not HTML",
    b"\x89PNG": "an image, not HTML",
    b"\xff\xd8\xff": "an image, not HTML",
    b"GIF8": "an image, not HTML",
    b"{\\rtf": "rich text; save it as plain text",
    b"From: <Saved by ": "an MHTML archive; save the page as HTML only",
    b"\xff\xfe\0\0": "UTF-32, which browsers do not read; convert it with iconv",
    b"\0\0\xfe\xff": "UTF-32, which browsers do not read; convert it with iconv",
}
#: The MIME Sniffing Standard's binary data bytes. About a tenth of the bytes in compressed data are
#: among them.
_BINARY = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 1024


def page_chunks(file: File, encoding: str | None, *, is_gzipped: bool) -> Iterator[bytes]:
    buffered = io.BufferedReader(file)
    source = gzip.GzipFile(fileobj=buffered) if is_gzipped else buffered
    chunks = cast("Iterator[bytes]", chunks_of(source))
    try:
        if not (start := next(chunks, b"")):
            raise Unreadable("it is empty")
        check_start(start, encoding)
        yield start
        yield from chunks
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Unreadable(f"it cannot be decompressed with gzip: {error}") from None


def check_start(chunk: bytes, encoding: str | None) -> None:
    start = chunk[:_SAMPLE]
    for signature, what in _MISTAKES.items():
        if start.startswith(signature):
            raise Unreadable(f"it is {what}")
    if choose_at_start(start, encoding)[0] is None and is_binary(start):
        raise Unreadable(
            "it is binary, or UTF-16 without a byte order mark; if it is a page, name its "
            "encoding, as in --encoding utf-16le"
        )


def is_binary(chunk: bytes) -> bool:
    start = chunk[:_SAMPLE]
    return len(_BINARY.findall(start)) > 1 + len(start) / 25
