"""Decides where a page is cut and in what encoding, the same way however its bytes arrive."""

from typing import NamedTuple

from scrapy.http import TextResponse
from w3lib.encoding import read_bom, to_unicode

from scrapy_streamhtml._compat.text import is_utf8, settled_encoding
from scrapy_streamhtml._engine import declared_in
from scrapy_streamhtml._stopping.conditions import Condition, Finder
from scrapy_streamhtml._stopping.transcoding import TranscodingFinder
from streamhtml import InputTooLarge, Limits

#: Enough for a byte order mark, or for the start of an XML declaration in UTF-16.
_LONGEST_MARK = 6
#: So that a whole body is not copied, nor searched for a declaration, to read its start.
_PIECE = 16_384


class Cut(NamedTuple):
    body: bytes
    encoding: str


class Cutter:
    """Takes a page's decompressed bytes until it returns a Cut.

    A byte order mark or `encoding` settles how they are read. Otherwise they are read as UTF-8,
    and read again if a declaration turns up before the cut. If none does and the cut is not
    UTF-8, the cutter gives up: only the whole page can tell its encoding. It also gives up on a
    page that is plainly in a wider encoding than the one it is read in.
    """

    def __init__(self, condition: Condition, limits: Limits, encoding: str | None) -> None:
        self.gave_up = False
        self._condition = condition
        self._limits = limits
        self._settled = encoding
        self._declared: str | None = None
        self._next_search = 0
        self._page = bytearray()
        self._finder: Finder | None = None

    def feed(self, data: bytes) -> Cut | None:
        room = self._limits.max_input - len(self._page)
        for start in range(0, min(len(data), room), _PIECE):
            cut = self._read(data[start : min(start + _PIECE, room)])
            if cut or self.gave_up:
                return cut
        if len(data) > room:
            raise InputTooLarge(len(self._page) + len(data) - room, self._limits.max_input)
        return None

    def close(self) -> Cut | None:
        if self._finder is None or self.gave_up:
            return None
        return self._cut_at(self._finder.close())

    def _read(self, piece: bytes) -> Cut | None:
        self._page += piece
        if len(self._page) < _LONGEST_MARK:
            return None
        found = self._finder.feed(piece) if self._finder else self._start()
        is_open = not (self._settled or self._declared or self.gave_up)
        if is_open and (found is not None or len(self._page) >= self._next_search):
            # Searching at each doubling keeps this linear, and delays only the stop, not the cut.
            self._next_search = 2 * len(self._page)
            self._declared = declared_in(bytes(self._page[:found]))
            if self._declared not in (None, "utf-8"):
                found = self._start()
        return self._cut_at(found)

    def _start(self) -> int | None:
        """Reads what has come so far with a new finder."""
        page = bytes(self._page)
        marked, _ = read_bom(page)
        self._settled = marked or self._settled
        if _is_misread(page, self._charset):
            self.gave_up = True
            return None
        self._finder = self._condition.new_finder(self._limits)
        if marked or self._charset != "utf-8":
            self._finder = TranscodingFinder(self._finder, self._charset)
        return self._finder.feed(page)

    def _cut_at(self, offset: int | None) -> Cut | None:
        if offset is None:
            return None
        body = bytes(self._page[:offset])
        # A cut body may come back from the cache, and must then tell its encoding by itself.
        self.gave_up = not self._settled and _told_by(body) != self._charset
        return None if self.gave_up else Cut(body, self._charset)

    @property
    def _charset(self) -> str:
        return self._settled or self._declared or "utf-8"


def find_cut(response: TextResponse, condition: Condition, limits: Limits) -> Cut | None:
    """Cuts a whole page as a download of it would have been."""

    def cut_as(encoding: str | None) -> Cut | None:
        cutter = Cutter(condition, limits, encoding)
        return cutter.feed(response.body) or cutter.close()

    if settled := settled_encoding(response):
        return cut_as(settled)
    return cut_as(None) or cut_as(response.encoding)


def encoding_of_cut(response: TextResponse) -> str:
    """The encoding that the Cutter gave to a body that is cut already."""
    return settled_encoding(response) or _told_by(response.body) or response.encoding


def _told_by(body: bytes) -> str | None:
    return declared_in(body) or ("utf-8" if _is_plainly_utf8(body) else None)


def _is_misread(page: bytes, encoding: str) -> bool:
    """UTF-16 or UTF-32 that is taken for something narrower has NULs within all its tags."""
    return "\0" in to_unicode(page[:_LONGEST_MARK], encoding)


def _is_plainly_utf8(body: bytes) -> bool:
    """UTF-16 can be valid UTF-8, and ISO-2022-JP is ASCII but for its escapes."""
    return is_utf8(body) and b"\x1b$" not in body and not _is_misread(body, "utf-8")
