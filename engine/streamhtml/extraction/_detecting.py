"""Whether a page is XML, for a query that names no tree."""

from streamhtml._encoding.transcoding import Chunk, Transcoder, frozen
from streamhtml._stream.prolog import PrologReader, starts_as_html

#: How many bytes or characters are searched for the root element.
_LONGEST_PROLOG = 65_536
#: How many are transcoded at a time, so that few are in vain.
_STEP = 1024


def is_xml(page: Chunk, encoding: str | None) -> bool:
    if starts_as_html(page):
        return False
    detector = Detector(encoding)
    detector.feed(page)
    return detector.close()


class Detector:
    """Reads a page's first chunks. Its answer does not depend on how they were split."""

    def __init__(self, encoding: str | None) -> None:
        #: The chunks for which feed() has returned False. It keeps no others.
        self.held: list[str | bytes] = []
        # What matters is ASCII, and so reads the same in any encoding that a page can declare.
        self._transcoder = Transcoder("utf-8" if encoding is None else encoding)
        self._reader = PrologReader()
        self._room = _LONGEST_PROLOG

    def feed(self, chunk: Chunk) -> bool:
        """Returns whether it has read enough."""
        chunk = frozen(chunk[: self._room] if isinstance(chunk, Chunk) else chunk)[: self._room]
        self._room -= len(chunk)
        for start in range(0, len(chunk), _STEP):
            if self._reader.feed(self._transcoder.feed(chunk[start : start + _STEP])):
                return True
        if chunk and self._room:
            self.held.append(chunk)
        return not self._room

    def close(self) -> bool:
        """Returns whether the page is XML."""
        return self._reader.close()
