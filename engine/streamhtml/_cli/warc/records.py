"""Splits a WARC file into records, and finds the next one after damage.

A record's Content-Length is believed only if the record does end there. Otherwise the next record
is searched for from the start of this one's block, so a wrong length takes no other record with it.
"""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from typing import NamedTuple

from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeaders

from streamhtml._cli.warc.members import Break

END_OF_HEADER = re.compile(rb"\n\r?\n")
LONGEST_HEADER = 2**20
#: It need not start a line, since a crawler that was killed may have gone on in the same file.
_RECORD_START = re.compile(rb"WARC/[01]\.\d{1,2}\r?\n[\w-]{1,40}:")
#: Enough to match that, after the blank lines that end a record.
_LOOK_AHEAD = 64
_END_OF_RECORD = b"\r\n\r\n"
#: A block up to this size is held while its end is checked. A larger one is read in pieces.
_LARGEST_HELD = 4 * 2**20
_WRONG_LENGTH = "its record is cut short, or has a wrong Content-Length"

# It warns of a space in a URL, which it puts right.
logging.getLogger("warcio").setLevel(logging.ERROR)


class Record(NamedTuple):
    headers: StatusAndHeaders
    #: For a record that was not to be kept whole, only its start.
    block: bytes
    length: int

    @property
    def url(self) -> str:
        return str(self.headers.get_header("WARC-Target-URI", ""))


class Damage(NamedTuple):
    url: str | None
    reason: str


class _Damaged(Exception):
    pass


class Records:
    """Yields each Record or Damage. It keeps a block whole if `is_kept` says so of its start."""

    def __init__(
        self,
        pieces: Iterable[bytes | Break],
        is_kept: Callable[[Record], bool],
        largest_block: int,
    ) -> None:
        self._pieces = iter(pieces)
        self._is_kept = is_kept
        self._largest_block = max(largest_block, _LARGEST_HELD)
        self._loader = ArcWarcRecordLoader()
        #: What has been read and not used. It never goes past a Break.
        self._data = bytearray()
        #: The Break that follows `_data`, once it has been met.
        self._break: Break | None = None
        self._has_ended = False

    def __iter__(self) -> Iterator[Record | Damage]:
        while True:
            if self._skip_blank_lines():
                yield self._record()
            elif reason := self._take_damage():
                yield Damage(None, reason)
            elif self._has_ended:
                return
            else:
                self._break = None

    def _record(self) -> Record | Damage:
        url = None
        try:
            headers = self._header()
            url = headers.get_header("WARC-Target-URI")
            return self._block(headers)
        except _Damaged as error:
            while self._take_before_record(_LARGEST_HELD):
                pass
            return Damage(url, self._take_damage() or str(error))

    def _header(self) -> StatusAndHeaders:
        self._fill(_LOOK_AHEAD)
        if not _RECORD_START.match(self._data):
            raise _Damaged("it is not a WARC record")
        searched = 0
        while not (end := END_OF_HEADER.search(self._data, searched, LONGEST_HEADER)):
            searched = len(self._data) - 2
            if searched > LONGEST_HEADER or not self._fill(len(self._data) + 1):
                break
        header = bytes(self._data[: end.end()]) if end else b""
        inner = _RECORD_START.search(header, 1)
        if not header or (inner and b"\nwarc-type:" in header[inner.start() :].lower()):
            del self._data[:1]
            raise _Damaged("its header is cut short")
        del self._data[: len(header)]
        try:
            record = self._loader.parse_record_stream(
                BytesIO(header), known_format="warc", no_record_parse=True
            )
        except ArchiveLoadFailed:
            raise _Damaged("its version of WARC is unknown") from None
        return record.rec_headers

    def _block(self, headers: StatusAndHeaders) -> Record:
        kind, declared = (headers.get_header(name, "") for name in ("WARC-Type", "Content-Length"))
        if not (re.fullmatch(r"[\w.-]+", kind) and re.fullmatch("[0-9]{1,18}", declared)):
            raise _Damaged("its header lacks a valid WARC-Type or Content-Length")
        length = int(declared)
        if length > _LARGEST_HELD:
            self._fill(LONGEST_HEADER)
            start = Record(headers, bytes(self._data[:LONGEST_HEADER]), length)
            if length > self._largest_block or not self._is_kept(start):
                self._pass_over(length)
                return start
        self._check_end(length)
        block = bytes(self._data[:length])
        del self._data[:length]
        return Record(headers, block, length)

    def _pass_over(self, length: int) -> None:
        """Holds only what comes after something in the block that may be the next record."""
        while taken := self._take_before_record(min(length, _LARGEST_HELD)):
            length -= taken
        if length > self._largest_block:
            raise _Damaged(_WRONG_LENGTH)
        self._check_end(length)
        del self._data[:length]

    def _check_end(self, length: int) -> None:
        """Looking past the end also has the checksum of the record's gzip member checked."""
        is_last = not self._fill(length + _LOOK_AHEAD)
        after = self._data[length : length + _LOOK_AHEAD]
        rest = after.lstrip(b"\r\n")
        doubtful = self._break.doubtful if is_last and self._break else 0
        if len(self._data) - doubtful < length:
            raise _Damaged(_WRONG_LENGTH)
        if rest and not _RECORD_START.match(rest):
            # Either this record or the next is damaged.
            has_swallowed_next = _RECORD_START.search(self._data, 0, length)
            if has_swallowed_next or not after.startswith(_END_OF_RECORD):
                raise _Damaged(_WRONG_LENGTH)

    def _take_before_record(self, most: int) -> int:
        """Drops up to `most` bytes, but no start of a record. Returns how many that was."""
        self._fill(most + _LOOK_AHEAD)
        found = _RECORD_START.search(self._data, 0, most + _LOOK_AHEAD)
        length = min(found.start() if found else len(self._data), most)
        del self._data[:length]
        return length

    def _skip_blank_lines(self) -> bool:
        """Returns whether there is more before the next Break."""
        while self._fill(1) and self._data[0] in b"\r\n\0":
            start = self._data[:_LOOK_AHEAD]
            del self._data[: len(start) - len(start.lstrip(b"\r\n\0"))]
        return bool(self._data)

    def _take_damage(self) -> str | None:
        """What is wrong with the gzip data, if all that came before that has been used."""
        if self._data or self._break is None:
            return None
        damage, self._break = self._break.damage, Break()
        return damage

    def _fill(self, length: int) -> bool:
        while len(self._data) < length and self._break is None:
            piece = next(self._pieces, None)
            if piece is None:
                self._break, self._has_ended = Break(), True
            elif isinstance(piece, Break):
                self._break = piece
            else:
                self._data += piece
        return len(self._data) >= length
