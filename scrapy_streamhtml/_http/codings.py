"""Undoes content codings as their bytes arrive, a bounded piece at a time."""

import gzip
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain

from scrapy.downloadermiddlewares.httpcompression import ACCEPTED_ENCODINGS
from scrapy.http import Headers

from scrapy_streamhtml._compat.decompressors import brotli, zstd

#: Takes the next bytes, and yields what they decode to.
Stage = Callable[[bytes], Iterator[bytes]]

#: Little is decoded past a cut, and a compression bomb never goes off at once.
_PIECE = 16_384
#: How much is given to a decoder at a time. For each piece, zlib copies all that it has not read.
_INPUT = 65_536
_MOST_CODINGS = 8
_GZIP_WINDOW = 16 + zlib.MAX_WBITS
GZIP_MAGIC = b"\x1f\x8b"
_LONGEST_TRAILER = 8
_ZSTD_CHECKSUM_LENGTH = 4
#: Servers also send names that are no coding, such as "none" and "UTF-8", with a plain body.
_COMPRESSIONS = frozenset(
    b"aes128gcm br bzip2 compress dcb dcz deflate exi gzip lzma lzw pack200-gzip sdch x-bzip2 "
    b"x-compress x-gzip xz zstd".split()
)


class TooLarge(Exception):
    """A body went past its size limit, as it was sent or after a coding was undone."""

    def __init__(self, *, decompressed: bool) -> None:
        self.decompressed = decompressed


class _Zlib:
    """Ignores what follows the compressed data, as Scrapy does, unless it is another member."""

    def __init__(self) -> None:
        self._stream: zlib._Decompress | None = None
        #: The first bytes after the last member, or None until one has ended.
        self._after: bytes | None = None

    @property
    def is_midway(self) -> bool:
        return self._stream is not None and not _lacks_only_checksum(self._stream.copy())

    def __call__(self, data: bytes) -> Iterator[bytes]:
        while self._stream or (data := self._begin_member(data)):
            assert self._stream
            stream, before = self._stream, self._stream.copy()
            try:
                piece = stream.decompress(data, _PIECE)
            except zlib.error:
                yield _before_damage(before, data)
                raise
            data = stream.unused_data if stream.eof else stream.unconsumed_tail
            if stream.eof:
                self._stream, self._after = None, b""
            yield piece
            if not (data or piece):
                return

    def _begin_member(self, data: bytes) -> bytes:
        """Returns the member's first bytes, or none if no member begins yet."""
        raise NotImplementedError


def _lacks_only_checksum(stream: "zlib._Decompress") -> bool:
    """Some servers leave it out. Only zlib's error tells that the data itself has ended."""
    try:
        for _ in range(_LONGEST_TRAILER):
            if stream.decompress(b"\0"):
                return False
    except zlib.error as error:
        return str(error).endswith(("incorrect data check", "incorrect length check"))
    return stream.eof


def _before_damage(stream: "zlib._Decompress", data: bytes) -> bytes:
    """A call that fails returns nothing, though only the checksum at its end may be wrong."""
    pieces = []
    with suppress(zlib.error):
        for index in range(len(data)):
            pieces.append(stream.decompress(data[index : index + 1]))
    return b"".join(pieces)


class _Gzip(_Zlib):
    def _begin_member(self, data: bytes) -> bytes:
        if self._after is not None:
            data = (self._after + data).lstrip(b"\0")
            if not data.startswith(GZIP_MAGIC):
                self._after = data[: len(GZIP_MAGIC)]
                return b""
        if data:
            self._stream = zlib.decompressobj(_GZIP_WINDOW)
        return data


class _Deflate(_Zlib):
    def _begin_member(self, data: bytes) -> bytes:
        """Like Scrapy, takes it with or without zlib's header, which names the method first."""
        if not data or self._after is not None:
            return b""
        self._stream = zlib.decompressobj(15 if data[0] & 0x0F == zlib.DEFLATED else -15)
        return data


class _Brotli:
    def __init__(self) -> None:
        self._stream = brotli.Decompressor()
        self._has_begun = False

    @property
    def is_midway(self) -> bool:
        return self._has_begun and not self._stream.is_finished()

    def __call__(self, data: bytes) -> Iterator[bytes]:
        self._has_begun |= bool(data)
        while piece := self._stream.process(data, output_buffer_limit=_PIECE):
            data = b""
            yield piece


class _Zstd:
    def __init__(self) -> None:
        self._frame = zstd.ZstdDecompressor()
        self.is_midway = False

    def __call__(self, data: bytes) -> Iterator[bytes]:
        # A wrong checksum would take with it what the same call had decoded.
        yield from self._frames(data[:-_ZSTD_CHECKSUM_LENGTH])
        yield from self._frames(data[-_ZSTD_CHECKSUM_LENGTH:])

    def _frames(self, data: bytes) -> Iterator[bytes]:
        while data or not self._frame.needs_input:
            yield self._frame.decompress(data, _PIECE)
            data = self._frame.unused_data
            self.is_midway = not self._frame.eof
            if self._frame.eof:
                self._frame = zstd.ZstdDecompressor()


_STAGES: dict[bytes, Callable[[], Stage]] = {b"gzip": _Gzip, b"x-gzip": _Gzip, b"deflate": _Deflate}
CODING_ERRORS: tuple[type[Exception], ...] = (zlib.error,)
if brotli:
    _STAGES[b"br"] = _Brotli
    CODING_ERRORS += (brotli.error,)
if zstd:
    _STAGES[b"zstd"] = _Zstd
    CODING_ERRORS += (zstd.ZstdError,)

#: What to install for the codings that need a package.
PACKAGES = {b"br": "brotli 1.2 or later", b"zstd": "backports.zstd"}


def _size_limit(limit: float, *, decompressed: bool) -> Stage:
    """Lets through all that is within the limit first, so that chunking decides nothing."""
    room = int(min(limit or sys.maxsize, sys.maxsize))

    def pass_on(data: bytes) -> Iterator[bytes]:
        nonlocal room
        allowed = data[:room]
        room -= len(allowed)
        yield allowed
        if len(allowed) < len(data):
            raise TooLarge(decompressed=decompressed)

    return pass_on


def codings_of(headers: Headers) -> list[bytes]:
    values = headers.getlist("Content-Encoding")
    return [coding.strip().lower() for value in values for coding in value.split(b",")]


def real_codings(headers: Headers) -> list[bytes]:
    return [coding for coding in codings_of(headers) if coding in _COMPRESSIONS]


def can_decode(codings: list[bytes]) -> bool:
    return len(codings) <= _MOST_CODINGS and all(coding in _STAGES for coding in codings)


def scrapy_decodes(codings: list[bytes]) -> bool:
    """Before 2.18, that depends on other packages than can_decode() does."""
    return all(coding in ACCEPTED_ENCODINGS or coding == b"x-gzip" for coding in codings)


def encode(body: bytes, codings: list[bytes]) -> bytes:
    """Applies codings that can_decode() accepts, as quickly as each allows."""
    for coding in codings:
        if coding == b"br":
            body = brotli.compress(body, quality=0)
        elif coding == b"zstd":
            body = zstd.compress(body, level=1)
        elif coding == b"deflate":
            body = zlib.compress(body, level=1)
        else:
            body = gzip.compress(body, compresslevel=1, mtime=0)
    return body


class Decoder:
    """Holds the body to `max_size` bytes (0 for any) as sent, and after each coding."""

    def __init__(self, codings: list[bytes], max_size: float) -> None:
        self._stages = [_size_limit(max_size, decompressed=False)]
        for coding in reversed(codings):
            self._stages += [_STAGES[coding](), _size_limit(max_size, decompressed=True)]

    @property
    def is_midway(self) -> bool:
        """Whether a coding has begun and not ended, once all that was decoded has been taken."""
        return any(getattr(stage, "is_midway", False) for stage in self._stages)

    def decode(self, data: bytes) -> Iterable[bytes]:
        """Lazy: what is not taken from the result is never decoded."""
        starts = range(0, len(data) or 1, _INPUT)
        pieces: Iterable[bytes] = (data[start : start + _INPUT] for start in starts)
        for stage in self._stages:
            pieces = chain.from_iterable(map(stage, pieces))
        return pieces
