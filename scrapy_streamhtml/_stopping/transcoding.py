"""Runs a finder, which reads UTF-8, over a page in any encoding."""

from bisect import bisect_left

from scrapy_streamhtml._crawl.conditions import Finder
from scrapy_streamhtml._engine import Transcoder

#: How much may have to be transcoded again, byte by byte, to trace an offset back.
_PIECE = 512


class TranscodingFinder:
    """A finder whose offsets count the page's own bytes, and never split a character."""

    def __init__(self, finder: Finder, encoding: str) -> None:
        self._finder = finder
        self._charset = encoding
        self._transcoder = Transcoder(encoding)
        self._pieces: list[bytes] = []
        self._utf8_ends = [0]

    def feed(self, chunk: bytes) -> int | None:
        for start in range(0, len(chunk), _PIECE):
            self._pieces.append(chunk[start : start + _PIECE])
            utf8 = self._transcoder.feed(self._pieces[-1])
            self._utf8_ends.append(self._utf8_ends[-1] + len(utf8))
            if (found := self._finder.feed(utf8)) is not None:
                return self._trace_back(found)
        return None

    def close(self) -> int | None:
        found = self._finder.close()
        return None if found is None else self._trace_back(found)

    def _trace_back(self, utf8_offset: int) -> int:
        """The length of the shortest start of the page that decodes to that much UTF-8."""
        if utf8_offset == 0:
            return 0
        index = bisect_left(self._utf8_ends, utf8_offset) - 1
        before = b"".join(self._pieces[:index])
        transcoder = Transcoder(self._charset)
        length, utf8 = len(before), bytearray(transcoder.feed(before))
        for byte in self._pieces[index]:
            length += 1
            utf8 += transcoder.feed(bytes([byte]))
            if len(utf8) >= utf8_offset:
                break
        # Broken bytes are decoded only along with the "<" or "<b" after them, which is not wanted.
        unwanted = len(utf8[utf8_offset:].decode("utf-8", "replace"))
        return length - unwanted * {"utf-16": 2, "utf-32": 4}.get(self._charset[:6], 1)
