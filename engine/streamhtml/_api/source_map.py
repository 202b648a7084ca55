"""Positions in the input as it was given, from offsets in the UTF-8 that was parsed."""

import re
from bisect import bisect_left, bisect_right
from codecs import IncrementalDecoder
from copy import copy
from operator import itemgetter

from streamhtml._dom.arena import Arena
from streamhtml._encoding.decoders import decoder_for
from streamhtml._encoding.sniffing import choose_at_start
from streamhtml._encoding.transcoding import Utf8Page
from streamhtml._tokenizer.positions import LineIndex, Position

_STRIDE = 256
#: The runs of bytes that are deleted before each tree is built.
_DELETED = {"lxml": re.compile(b"\0+"), "xml": re.compile(b"[\0-\x08\x0b\x0c\x0e-\x1f]+")}


class SourceMap:
    """Maps offsets back through the transcoding, stripping and deleting done before parsing.

    Each index is built when it is first needed. No lock is held meanwhile, as cached_property would
    hold one for all instances on Python 3.11, so two threads that race both build it.
    """

    def __init__(self, original: str | bytes, page: Utf8Page, arena: Arena) -> None:
        self._page = page
        self._skipped = arena.source_start
        self._deleted = _DELETED.get(arena.tree)
        self._lines = LineIndex(page.data, page.start if arena.tree == "lxml" else self._skipped)
        self._gaps: list[tuple[int, int]] | None = None
        self._transcoded = None
        if isinstance(original, bytes) and page.encoding not in (None, "utf-8"):
            self._transcoded = _Transcoded(original, page)

    def position(self, offset: int) -> Position:
        offset += self._skipped
        if self._deleted:
            gaps = self._gaps = self._gaps or self._find_gaps(self._deleted)
            offset += gaps[bisect_right(gaps, offset, key=itemgetter(0)) - 1][1]
        position = self._lines.position(offset)
        if self._transcoded is None:
            return position
        return position._replace(offset=self._transcoded.original_offset(offset))

    def _find_gaps(self, deleted: re.Pattern[bytes]) -> list[tuple[int, int]]:
        """Pairs of an offset and how many bytes were deleted before it."""
        runs = [(0, 0)]
        for run in deleted.finditer(self._page.data):
            missing = runs[-1][1]
            runs.append((run.start() - missing, missing + len(run[0])))
        return runs


class _Transcoded:
    """Maps offsets in the UTF-8 to the original bytes, by decoding again from a checkpoint."""

    def __init__(self, original: bytes, page: Utf8Page) -> None:
        assert page.encoding is not None
        self._original = original
        self._utf8 = page.data
        self._encoding = page.encoding
        self._checkpoints: list[tuple[int, int, IncrementalDecoder]] | None = None

    def _make_checkpoints(self) -> list[tuple[int, int, IncrementalDecoder]]:
        """Every _STRIDE bytes: the UTF-8 bytes written, the bytes read, and the decoder's state."""
        decoder = decoder_for(self._encoding)
        checkpoints = []
        written = 0
        _, mark = choose_at_start(self._original, self._encoding)
        for read in range(len(mark), len(self._original), _STRIDE):
            checkpoints.append((written, read, copy(decoder)))
            written += len(decoder.decode(self._original[read : read + _STRIDE]).encode())
        return checkpoints

    def original_offset(self, offset: int) -> int:
        if offset >= len(self._utf8):
            return len(self._original)
        if self._utf8[offset] >= 0x80:
            return self._read_for(offset)
        # Measured from the character's end, since an escape or an error may come just before it.
        return self._read_for(offset + 1) - (2 if self._encoding.startswith("utf-16") else 1)

    def _read_for(self, wanted: int) -> int:
        """The fewest bytes of the original that decode to `wanted` bytes of UTF-8."""
        checkpoints = self._checkpoints = self._checkpoints or self._make_checkpoints()
        index = max(bisect_left(checkpoints, wanted, key=itemgetter(0)) - 1, 0)
        written, read, decoder = checkpoints[index]

        def output(size: int) -> int:
            return written + len(copy(decoder).decode(self._original[read : read + size]).encode())

        return min(read + bisect_left(range(_STRIDE), wanted, key=output), len(self._original))
