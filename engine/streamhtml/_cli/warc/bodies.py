"""Undoes the chunking and the content codings of a saved response."""

import re
import struct
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from io import BytesIO
from typing import Any

from streamhtml._cli.pages import Unreadable
from streamhtml._cli.reading import check_start, is_binary
from streamhtml._cli.warc.members import GZIP_START, GZIP_WINDOW
from streamhtml._encoding.charsets import is_ascii_compatible
from streamhtml.errors import InputTooLarge
from streamhtml.extraction._iterating import PIECE

_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\n]*)?\r?\n")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]")
_MOST_CODINGS = 8
#: Enough of a body to decode some of it. zstd gives nothing before it has a block of 128 KiB.
_OPENING = 2**18
#: How much compressed data is decompressed at a time. zlib makes at most 1,032 times as much of it.
_STEP = 4096


@dataclass(frozen=True, kw_only=True)
class Body:
    """It is decoded whole before its first chunk is given, so a damaged page gives no values."""

    #: As it was saved. Of a large record that is not kept, this is only the start.
    data: bytes
    length: int
    declared_length: int
    #: In the order in which they were applied, with "chunked" last.
    codings: list[str]
    #: Whether the crawler says that it saved only the start.
    may_be_cut: bool
    charset: str | None
    #: The one that --encoding names.
    forced_encoding: str | None
    limit: int

    def __iter__(self) -> Iterator[bytes]:
        page = self._decoded()
        # Servers name a charset whatever they send, so only UTF-16 excuses what looks binary.
        wide = None if is_ascii_compatible(self.charset or "utf-8") else self.charset
        unknown = [each for each in self.codings if each not in (*_DECODERS, "", "identity")]
        if unknown and not wide and is_binary(page):
            raise Unreadable(f"its content coding, {unknown[0]}, is unknown")
        check_start(page, self.forced_encoding or wide)
        for start in range(0, len(page), PIECE):
            yield page[start : start + PIECE]

    def opening(self) -> bytes:
        start = replace(self, data=self.data[:_OPENING], may_be_cut=True, limit=sys.maxsize)
        return start._decoded(enough=_OPENING)

    def _decoded(self, enough: int = sys.maxsize) -> bytes:
        # Servers also send names that are no coding, such as "none" and "UTF-8", with a plain body.
        codings = [coding for coding in self.codings if coding in _DECODERS]
        if len(codings) > _MOST_CODINGS:
            raise Unreadable(f"it has more than {_MOST_CODINGS} content codings")
        if not codings and self.length < self.declared_length and not self.may_be_cut:
            raise Unreadable(f"it has only {self.length:,} of its {self.declared_length:,} bytes")
        data = self.data
        for coding in reversed(codings):
            data = self._undo(coding, data, enough)
        # A sitemap.xml.gz is sent as a file, with no coding.
        return self._undo("gzip", data, enough) if data.startswith(GZIP_START) else data

    def _undo(self, coding: str, data: bytes, enough: int) -> bytes:
        decoded = BytesIO()
        try:
            for piece in _DECODERS[coding](data) if data else ():
                if (size := decoded.tell() + len(piece)) > self.limit:
                    raise InputTooLarge(size, self.limit)
                decoded.write(piece)
                if size >= enough:
                    break
        except (EOFError, ValueError, zlib.error) as error:
            # Some crawlers save a body decoded, and leave its headers as they were.
            if _MARKUP.match(data) and not is_binary(data):
                return data
            if not isinstance(error, EOFError):
                raise Unreadable(f"its {coding} coding is damaged: {error}") from None
            if not self.may_be_cut:
                raise Unreadable(f"its {coding} coding is cut short") from None
        return decoded.getvalue()


# Each of these raises EOFError if the data ends too soon.


def _unchunk(data: bytes) -> Iterator[bytes]:
    if not _CHUNK_SIZE.match(data):  # The crawler's HTTP client has undone it.
        yield data
        return
    position = 0
    while line := _CHUNK_SIZE.match(data, position):
        if not (size := int(line[1], 16)):
            return
        position = min(line.end() + size, len(data))
        yield data[line.end() : position]
    if b"\n" in data[position + 2 :]:
        raise ValueError("a chunk has a wrong size")
    raise EOFError


def _inflate(data: bytes, window: int) -> Iterator[bytes]:
    """As browsers and Scrapy do, it ignores what follows the data, and a missing gzip checksum."""
    position = 0
    while not position or data.startswith(GZIP_START, position):
        stream, checksum, size = zlib.decompressobj(window), 0, 0
        while not stream.eof and position < len(data):
            step = data[position : position + _STEP]
            piece = stream.decompress(step)
            position += len(step) - len(stream.unused_data)
            checksum, size = zlib.crc32(piece, checksum), size + len(piece)
            yield piece
        with suppress(zlib.error):
            stream.decompress(struct.pack("<II", checksum, size))
        if not stream.eof:
            raise EOFError


def _gunzip(data: bytes) -> Iterator[bytes]:
    return _inflate(data, GZIP_WINDOW)


def _undeflate(data: bytes) -> Iterator[bytes]:
    """Servers send it with or without zlib's header, which names the method first."""
    return _inflate(data, zlib.MAX_WBITS if data[0] & 0x0F == zlib.DEFLATED else -zlib.MAX_WBITS)


def _unbrotli(data: bytes) -> Iterator[bytes]:
    brotli = _optional("brotli", "brotli>=1.2")
    stream = brotli.Decompressor()
    if not hasattr(stream, "can_accept_more_data"):  # Before 1.2, it cannot limit its output.
        raise _needs("brotli>=1.2")
    try:
        while piece := stream.process(data, output_buffer_limit=PIECE):
            data = b""
            yield piece
    except brotli.error as error:
        raise ValueError(error) from None
    if not stream.is_finished():
        raise EOFError


def _unzstd(data: bytes) -> Iterator[bytes]:
    name = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    zstd = _optional(name, "backports.zstd")
    try:
        with zstd.open(BytesIO(data)) as file:
            yield from iter(lambda: file.read1(PIECE), b"")
    except zstd.ZstdError as error:
        raise ValueError(error) from None


def _optional(module: str, package: str) -> Any:
    """Scrapy installs these from 2.18 on."""
    try:
        return import_module(module)
    except ImportError:
        raise _needs(package) from None


def _needs(package: str) -> Unreadable:
    return Unreadable(f"to undo its content coding, install {package}")


_DECODERS = {
    "chunked": _unchunk,
    "gzip": _gunzip,
    "x-gzip": _gunzip,
    "deflate": _undeflate,
    "br": _unbrotli,
    "zstd": _unzstd,
}
