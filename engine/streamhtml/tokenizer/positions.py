"""Lines and columns, which the tokenizer does not count, from byte offsets in UTF-8."""

from typing import NamedTuple

_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_STRIDE = 512


class Position(NamedTuple):
    """A byte offset from 0, and a line and a column, in characters, from 1."""

    offset: int
    line: int
    column: int


START = Position(0, 1, 1)


def advance(position: Position, text: bytes) -> Position:
    """Where `text` ends if it starts at `position`, which must not be inside a CRLF."""
    offset, line, column = position
    line_start = max(text.rfind(b"\n"), text.rfind(b"\r")) + 1
    if line_start:
        line += text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")
        column = 1
    column += len(text[line_start:].translate(None, _CONTINUATION_BYTES))
    return Position(offset + len(text), line, column)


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
            end -= self._page.startswith(b"\r\n", end - 1)
            self._checkpoints.append(self._advance(self._checkpoints[-1], end))
        return self._advance(self._checkpoints[index], offset)

    def _advance(self, position: Position, end: int) -> Position:
        return advance(position, self._page[position.offset : end])
