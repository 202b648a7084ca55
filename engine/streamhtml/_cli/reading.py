"""Reads a file in chunks, and refuses one that is clearly neither HTML nor XML."""

import gzip
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import BinaryIO, cast

from streamhtml._cli.arguments import STANDARD_INPUT
from streamhtml._encoding.sniffing import choose_at_start
from streamhtml.extraction._iterating import chunks_of

#: Any bytes at all parse as HTML, so these would give an empty result with no hint of why.
_MISTAKES = {
    b"\x1f\x8b": "compressed with gzip; pipe it through zcat, or end its name in .gz",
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


class Unreadable(Exception):
    """A file cannot be read as a page. The message says why, and is printed after its name."""


def opened(path: str) -> AbstractContextManager[BinaryIO]:
    if path == STANDARD_INPUT:
        if sys.stdin is None:
            raise Unreadable("it is closed")
        return nullcontext(sys.stdin.buffer)
    try:
        return cast("BinaryIO", (gzip.open if path.lower().endswith(".gz") else open)(path, "rb"))
    except OSError as error:
        hint = "; to read a URL, pipe it in from curl" if "://" in path else ""
        raise Unreadable(f"{error.strerror}{hint}") from None


def size_of(file: BinaryIO) -> int:
    """How many bytes there are to read, or 0 if that is unknown."""
    is_known = not isinstance(file, gzip.GzipFile) and file.seekable()
    return os.fstat(file.fileno()).st_size if is_known else 0


def page_chunks(file: BinaryIO, encoding: str | None) -> Iterator[bytes]:
    chunks = _chunks(file)
    start = next(chunks, b"")
    _check_start(start[:_SAMPLE], has_encoding=choose_at_start(start, encoding)[0] is not None)
    yield start
    yield from chunks


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    try:
        yield from cast("Iterator[bytes]", chunks_of(file))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Unreadable(f"it cannot be decompressed with gzip: {error}") from None
    except OSError as error:
        raise Unreadable(error.strerror) from None


def _check_start(start: bytes, *, has_encoding: bool) -> None:
    if not start:
        raise Unreadable("it is empty")
    for signature, what in _MISTAKES.items():
        if start.startswith(signature):
            raise Unreadable(f"it is {what}")
    if not has_encoding and len(_BINARY.findall(start)) > 1 + len(start) / 25:
        raise Unreadable(
            "it is binary, or UTF-16 without a byte order mark; if it is a page, name its "
            "encoding, as in --encoding utf-16le"
        )
