"""Lines and columns, which the tokenizer does not count, from byte offsets in UTF-8."""

import re
from typing import NamedTuple

# A lone surrogate from a str. It reaches the tokenizer as three bytes that UTF-8 does not allow.
_SURROGATE = re.compile(rb"\xed[\xa0-\xbf][\x80-\xbf]")
# A CR or a multi-byte character at the end, which the next byte may continue.
_UNFINISHED = re.compile(rb"\r\Z|[\xc2-\xf4][\x80-\xbf]{0,2}\Z")
_STRIDE = 512


class Position(NamedTuple):
    """A place in the input: a byte `offset` from 0, and a `line` and a `column` from 1.

    Columns count UTF-16 code units, as JavaScript does, so a character past U+FFFF takes two.
    """

    offset: int
    line: int
    column: int


START = Position(0, 1, 1)


def advance(position: Position, text: bytes) -> Position:
    """Where `text` ends if it starts at `position`, which is not within a CRLF or a character."""
    offset, line, column = position
    line_start = max(text.rfind(b"\n"), text.rfind(b"\r")) + 1
    if line_start:
        line += text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")
        column = 1
    return Position(offset + len(text), line, column + _columns(text[line_start:]))


def _columns(text: bytes) -> int:
    if text.isascii():
        return len(text)
    return len(_SURROGATE.sub(b"?", text).decode("utf-8", "replace").encode("utf-16-le")) // 2


class LineIndex:
    """Finds positions in a whole page, in any order, each in constant time after one pass."""

    def __init__(self, page: bytes, start: int = 0) -> None:
        """The first line begins at `start`, past a byte order mark."""
        self._page = page
        self._start = start
        self._checkpoints = [Position(start, 1, 1)]

    def position(self, offset: int) -> Position:
        """`offset` counts from the start of `page`."""
        index = (offset - self._start) // _STRIDE
        while len(self._checkpoints) <= index:
            end = self._start + len(self._checkpoints) * _STRIDE
            if unfinished := _UNFINISHED.search(self._page, end - 3, end):
                end = unfinished.start()
            self._checkpoints.append(self._advance(self._checkpoints[-1], end))
        return self._advance(self._checkpoints[index], offset)

    def _advance(self, position: Position, end: int) -> Position:
        return advance(position, self._page[position.offset : end])
