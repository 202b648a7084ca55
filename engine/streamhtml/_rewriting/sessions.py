"""One page on its way through a Scanner or a Rewriter."""

from streamhtml._base.guard import FeedGuard
from streamhtml._encoding.transcoding import Chunk, Transcoder, frozen
from streamhtml._rewriting.dispatcher import Pass
from streamhtml._rewriting.original_bytes import OriginalBytes


class _Session:
    def __init__(self, source: Transcoder, page_pass: Pass) -> None:
        self._guard = FeedGuard("session")
        self._source = source
        self._pass = page_pass

    @property
    def done(self) -> bool:
        """Whether a handler has called `stop()`."""
        return self._pass.stopped


class ScanSession(_Session):
    """Scans one page that arrives in chunks. `Scanner.session()` creates it."""

    def feed(self, chunk: Chunk) -> None:
        """Reads the next chunk and calls the handlers. It is ignored once the session is `done`.

        The chunks of one page must be all `str` or all bytes.
        """
        chunk = frozen(chunk)
        with self._guard:
            if not self.done:
                self._read(self._source.feed(chunk), final=False)

    def close(self) -> None:
        """Ends the page, and the elements that are still open. A second call does nothing."""
        if not self._guard.closed:
            with self._guard:
                self._guard.closed = True
                self._read(self._source.close(), final=True)

    def _read(self, data: bytes, *, final: bool) -> None:
        self._pass.read(data, final=final, from_str=bool(self._source.from_str))


class RewriteSession(_Session):
    """Rewrites one page that arrives in chunks. `Rewriter.session()` creates it.

    Keep feeding it after it is `done`: no more handlers are called, but the rest of the page still
    has to pass through to the output.
    """

    _source: OriginalBytes

    def feed(self, chunk: Chunk) -> bytes:
        """Reads the next chunk, and returns the output that is ready, which may be empty.

        The chunks of one page must be all `str` or all bytes.
        """
        chunk = frozen(chunk)
        with self._guard:
            return rewritten(self._source, self._pass, self._source.feed(chunk), final=False)

    def close(self) -> bytes:
        """Ends the page and any elements that are still open, and returns the rest of the output.

        A second call returns `b""`.
        """
        if self._guard.closed:
            return b""
        with self._guard:
            self._guard.closed = True
            return rewritten(self._source, self._pass, self._source.close(), final=True)


def rewritten(source: OriginalBytes, page_pass: Pass, data: bytes, *, final: bool) -> bytes:
    """The output for `data`, which `source` has just let through."""
    return source.take_mark() + page_pass.read(
        data, final=final, from_str=bool(source.from_str), legacy_encoding=source.legacy_encoding
    )
