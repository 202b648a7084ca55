"""Decides where a page is cut, the same way however its bytes arrive."""

from typing import NamedTuple

from scrapy.http import TextResponse

from scrapy_streamhtml._crawl.conditions import Condition, Finder
from scrapy_streamhtml._http.codings import GZIP_MAGIC
from scrapy_streamhtml._http.encodings import LONGEST_MARK, EncodingSoFar, settled_encoding
from scrapy_streamhtml._stopping.transcoding import TranscodingFinder
from streamhtml import InputTooLarge, Limits

#: So that a whole body is not copied, nor searched for a declaration, to read its start.
_PIECE = 16_384


class Cut(NamedTuple):
    body: bytes
    encoding: str


class Cutter:
    """Takes a page's decompressed bytes until it returns a Cut.

    They are read again if a declaration of their encoding turns up before the cut. The cutter gives
    up on a gzip file, and if only the whole page can tell its encoding. `encoding` is one that is
    settled already.
    """

    def __init__(self, condition: Condition, limits: Limits, encoding: str | None) -> None:
        self.gave_up = False
        self._condition = condition
        self._limits = limits
        self._encoding_so_far = EncodingSoFar(encoding, is_xml=condition.reads_xml)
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
        if len(self._page) < LONGEST_MARK:
            return None
        found = self._finder.feed(piece) if self._finder else self._start()
        is_open = self._encoding_so_far.is_open and not self.gave_up
        if is_open and (found is not None or len(self._page) >= self._next_search):
            # Searching at each doubling keeps this linear, and delays only the stop, not the cut.
            self._next_search = 2 * len(self._page)
            if self._encoding_so_far.is_changed_by(bytes(self._page[:found])):
                found = self._start()
        return self._cut_at(found)

    def _start(self) -> int | None:
        """Reads what has come so far with a new finder."""
        page, encoding = bytes(self._page), self._encoding_so_far
        if page.startswith(GZIP_MAGIC) or not encoding.fits_start(page):
            self.gave_up = True
            return None
        self._finder = self._condition.new_finder(self._limits)
        if encoding.needs_transcoding:
            self._finder = TranscodingFinder(self._finder, encoding.name)
        return self._finder.feed(page)

    def _cut_at(self, offset: int | None) -> Cut | None:
        if offset is None:
            return None
        body = bytes(self._page[:offset])
        self.gave_up = not self._encoding_so_far.fits_cut(body)
        return None if self.gave_up else Cut(body, self._encoding_so_far.name)


def find_cut(response: TextResponse, condition: Condition, limits: Limits) -> Cut | None:
    """Cuts a whole page as a download of it would have been."""

    def cut_as(encoding: str | None) -> Cut | None:
        cutter = Cutter(condition, limits, encoding)
        return cutter.feed(response.body) or cutter.close()

    if settled := settled_encoding(response):
        return cut_as(settled)
    return cut_as(None) or cut_as(response.encoding)
