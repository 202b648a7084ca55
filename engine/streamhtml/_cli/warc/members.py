"""Decompresses a .warc.gz, and after damage goes on at the next member that starts a record."""

import zlib
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from streamhtml.extraction._iterating import PIECE

_inflater: Any
try:
    from isal import isal_zlib as _inflater
except ImportError:  # It is a dependency only on the processors that it has wheels for.
    _inflater = zlib

GZIP_START = b"\x1f\x8b\x08"
GZIP_WINDOW = 16 + zlib.MAX_WBITS
WARC_START = b"WARC/"
#: Enough of a member for a record's header.
PROBE_LENGTH = 1024
_PROBE_STEP = 8
#: Fewer zeros than this cannot be what is left of a record.
_SHORTEST_MEMBER = 100
#: A member that was cut short is decompressed on into the next ones, until that fails. So the
#: search for the next starts this far back.
_LOOK_BACK = 256 * 1024


class Break(NamedTuple):
    """No record goes on past this place."""

    #: What is wrong with the bytes before it, if anything is.
    damage: str | None = None
    #: How many of those bytes came from the damaged member.
    doubtful: int = 0


def starts_record(member: bytes | bytearray) -> bool:
    return _before_damage(member, len(WARC_START)).startswith(WARC_START)


def _before_damage(member: bytes | bytearray, enough: int) -> bytes:
    """The start of a member's content. The steps are small, as one that fails gives nothing."""
    stream, content = zlib.decompressobj(GZIP_WINDOW), b""
    with suppress(zlib.error):
        for start in range(0, PROBE_LENGTH, _PROBE_STEP):
            content += stream.decompress(member[start : start + _PROBE_STEP])
            if len(content) >= enough:
                break
    return content


class Members:
    """Yields pieces of the content, and a Break before each member that starts a record."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        #: The file from the start of the current member, or at least its last _LOOK_BACK bytes.
        self._data = bytearray()
        #: Where in the file `_data` starts.
        self._offset = 0
        #: How much content the current member has given.
        self._given = 0

    def __iter__(self) -> Iterator[bytes | Break]:
        while True:
            zeros = self._skip_zeros()
            if not self._data:
                return
            if zeros >= _SHORTEST_MEMBER:
                yield Break(f"{zeros:,} bytes are zeros; reading goes on at byte {self._offset:,}")
            if problem := (yield from self._member()):
                self._drop(1)
                if self._find_record():
                    yield Break(f"{problem}; reading goes on at byte {self._offset:,}", self._given)
                else:
                    yield Break(f"{problem}; nothing after that can be read", self._given)

    def _member(self) -> Generator[bytes | Break, None, str | None]:
        """Returns what is wrong with it, or None after dropping it."""
        stream = _inflater.decompressobj(GZIP_WINDOW)
        fed = self._given = 0
        while not stream.eof:
            if fed > 2 * _LOOK_BACK:
                self._drop(fed - _LOOK_BACK)
                fed = _LOOK_BACK
            data = stream.unconsumed_tail
            if not data and self._fill(fed + 1):
                data = self._data[fed : fed + PIECE]
                fed += len(data)
            try:
                piece = stream.decompress(data, 4 * PIECE)
            except _inflater.error:
                if not self._given:  # The record's header may be there, to name it by.
                    yield from self._give(_before_damage(self._data, PIECE))
                return "its gzip data is damaged"
            if not (data or piece or stream.eof):
                return "its gzip data is cut short"
            yield from self._give(piece)
        self._drop(fed - len(stream.unused_data))
        return None

    def _give(self, piece: bytes) -> Iterator[bytes | Break]:
        if not self._given and piece.startswith(WARC_START):
            yield Break()
        self._given += len(piece)
        yield piece

    def _skip_zeros(self) -> int:
        """Returns how many there were. At the end of a file they are padding."""
        start = self._offset
        while self._fill(1) and self._data[0] == 0:
            self._drop(len(self._data) - len(self._data.lstrip(b"\0")))
        self._fill(PROBE_LENGTH)
        return self._offset - start

    def _find_record(self) -> bool:
        while self._fill(len(GZIP_START)):
            found = self._data.find(GZIP_START)
            if found < 0:
                self._drop(len(self._data) - len(GZIP_START) + 1)
                continue
            self._drop(found)
            self._fill(PROBE_LENGTH)
            if starts_record(self._data):
                return True
            self._drop(1)
        self._drop(len(self._data))
        return False

    def _fill(self, length: int) -> bool:
        while len(self._data) < length and (chunk := next(self._chunks, b"")):
            self._data += chunk
        return len(self._data) >= length

    def _drop(self, length: int) -> None:
        del self._data[:length]
        self._offset += length
